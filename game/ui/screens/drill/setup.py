"""The Set-up page, which holds a drill's settings other than its rewards and its arena's layout."""

from functools import partial

from game.play.session import TrainingSession
from game.training.drills.arena import ArenaDrill
from game.training.drills.melee import MeleeDrill
from game.training.drills.soldiers import SoldierDrill
from game.ui.editing.properties import FRIENDLY_FIRE_TIP, SHUFFLE_TIP
from game.ui.screen_stack import ScreenStack
from game.ui.screens.dialogs import pick
from game.ui.screens.drill import trainers
from game.ui.screens.pickers import stand_in_items
from game.ui.screens.senses import show_senses
from game.ui.widgets.base import Callback, LayoutPart
from game.ui.widgets.controls import Button, Switch
from game.ui.widgets.layout import Column
from game.ui.widgets.listing import ListItem
from game.ui.widgets.slider import SECONDS, SHARE, Slider, SliderScale

_ABOUT_SENSES = (
    "What the squad can sense in this drill. Taking a group away cuts it out of every brain. "
    "Giving one wires it in at random, so the score may dip. Afterwards, Ctrl+Z undoes either."
)
_EVOLUTION_TIP = "While on, the worst keep being replaced by children of the best. (E)"
_TRADE_OFFS_TIP = (
    "Train without guessing weights: tick what matters, and pick from the results. (T)"
)

_DROP_TIP = (
    "Battles field the proven line-up until a challenger beats it. Drop it to field the squad's "
    "present best instead, such as for a new style."
)


def page(stack: ScreenStack, session: TrainingSession, trade_offs: Callback) -> LayoutPart:
    """Return the Set-up page. `trade_offs` opens the screen of the trade-offs trainer."""
    drill, own = session.drill, []
    if isinstance(drill, MeleeDrill):
        own = _melee_controls(stack, session, drill)
    elif isinstance(drill, ArenaDrill):
        own = _arena_controls(stack, session, drill)
    evolution = Switch("Evolution", lambda: drill.evolving, session.set_evolving, _EVOLUTION_TIP)
    other = None if session.timed else Button("Trade-offs…", trade_offs, tip=_TRADE_OFFS_TIP)
    drop = Button("Drop the line-up", session.drop_line_up, tip=_DROP_TIP)
    return Column(evolution, *own, drop if session.squad.proven else None, other)


def _arena_controls(
    stack: ScreenStack, session: TrainingSession, drill: ArenaDrill
) -> list[LayoutPart]:
    senses = partial(show_senses, stack, _ABOUT_SENSES, drill.sensing, session.set_sensing)
    lifetime = Slider(
        "Lifetime",
        lambda: drill.level.lifetime,
        lambda seconds: session.change(lifetime=seconds),
        SliderScale(2.0, 60.0, 1.0, SECONDS),
        tip="How long a soldier has to prove itself. Short lives breed faster.",
    )
    return [
        Switch(
            "Shuffle",
            lambda: drill.level.shuffle,
            lambda on: session.change(shuffle=on),
            SHUFFLE_TIP,
        ),
        Switch(
            "Friendly fire",
            lambda: drill.arena.rules.friendly_fire,
            lambda on: session.change(friendly_fire=on),
            FRIENDLY_FIRE_TIP,
        ),
        *[lifetime] * isinstance(drill, SoldierDrill),  # a side fights a whole battle
        Button("Senses…", senses, tip="Take a group of senses away, or give one"),
    ]


def _melee_controls(
    stack: ScreenStack, session: TrainingSession, drill: MeleeDrill
) -> list[LayoutPart]:
    def choose_bot() -> None:
        usual = ListItem(
            "The usual bot", "It chases, or it runs.", lambda: session.change(stand_in=())
        )
        own = stand_in_items(lambda each: drill.edit(each.placed_in(drill.level)))
        note = "" if own else "Play a wave of Nemesis, and your stand-in appears here."
        pick(stack, "Whom do they face?", [usual, *own], text=note)

    return [
        Switch(
            "Speed climbs",
            lambda: drill.level.bot_speed is None,
            lambda on: session.change(bot_speed=None if on else drill.bot_speed),
            "While on, the bot speeds up by itself whenever the squad meets its goals.",
        ),
        Slider(
            "Bot's speed",
            lambda: drill.bot_speed,
            lambda speed: session.change(bot_speed=speed),
            SHARE._replace(step=0.01),
            tip="At 100% it is as fast as your soldiers. Moving this stops the climb.",
        ),
        Button(
            lambda: "Against your stand-in…" if drill.level.stand_in else "Against the usual bot…",
            choose_bot,
            enabled=lambda: drill.run is None,
            name="Bot",
        ),
        Button(
            lambda: f"Trainer: {trainers.current(session)}…",
            partial(trainers.choose, stack, session, drill.tasks),
            tip="Live is rtNEAT, which follows your sliders. The others have four fixed goals.",
            name="Trainer",
        ),
    ]
