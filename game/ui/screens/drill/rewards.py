"""The left panel: the sliders, the lifetime and the switches."""

from collections.abc import Iterator
from functools import partial

from pygame import FRect

from game.play.session import TrainingSession
from game.training.drills.arena import ArenaDrill
from game.training.drills.drill import Drill
from game.training.drills.melee import MeleeDrill
from game.ui import theme
from game.ui.editing.properties import FRIENDLY_FIRE_TIP, SHUFFLE_TIP
from game.ui.screen_stack import ScreenStack
from game.ui.screens.senses import show_senses
from game.ui.widgets.base import Callback, Cutter, Widget, columns
from game.ui.widgets.controls import Button, Switch, aside, heading, panel
from game.ui.widgets.slider import SECONDS, SHARE, WEIGHT, Scale, Slider
from game.worlds.measures import REWARDS, Needs

_ABOUT_SENSES = (
    "What the squad can sense in this drill. Taking a group away cuts it out of every brain. "
    "Giving one wires it in at random, so the score may dip. Afterwards, Ctrl+Z undoes either."
)
_ROOM = 10  # sliders, in the smallest window
_WANTS = {
    Needs.FLAG: "place a flag",
    Needs.ENEMY: "place an enemy",
    Needs.DANGER: "place a turret or a rover, or press Play",
}


def suggested_reward(session: TrainingSession) -> str | None:
    """The slider to try, while none that applies is set."""
    drill = session.drill
    return None if drill.rewarded else next(iter(drill.sliders), None)


def build(
    rect: FRect, stack: ScreenStack, session: TrainingSession, trade_offs: Callback
) -> Iterator[Widget]:
    """The panel's widgets, in `rect`. `trade_offs` opens that trainer's screen."""
    yield panel(rect)
    column = Cutter(rect, theme.PAD + 2)
    names = _shown(session.drill)
    pitch = (column.rest.height - 178) / (len(names) + 1)
    height, gap = min(pitch, 33), min(max(pitch - 33, 0), 12)
    title = column.top(16, 8)
    tip = (
        "Each slider weighs one measure of a life. Only the ratios matter. Right-click resets one."
    )
    yield heading(title, "Rewards", tip)
    yield aside(title, "‹ punish   reward ›")  # noqa: RUF001
    for name in names:
        yield _reward_slider(column.top(height, gap), session, name)
    column.top(8)
    slider, switch = column.top(height, gap + 4), column.top(28)
    drill, buttons = session.drill, [column.bottom(26)]
    if isinstance(drill, MeleeDrill):
        yield from _bot_controls(slider, switch, session, drill)
    elif isinstance(drill, ArenaDrill):
        yield from _arena_controls(slider, switch, session, drill)
        yield Switch(
            column.top(28),
            "Shuffle",
            lambda: drill.level.shuffle,
            lambda on: session.change(shuffle=on),
            SHUFFLE_TIP,
        )
        buttons = list(columns(buttons[0], 2, 6))
    tip = "While on, the trainer keeps replacing the worst with children of the best. (E)"
    yield Switch(column.top(28), "Evolution", lambda: drill.evolving, drill.set_evolving, tip)
    tip = "Train without guessing weights: tick what matters, and pick from the results. (T)"
    yield Button(buttons[0], "Trade-offs…", trade_offs, tip=tip)
    if isinstance(drill, ArenaDrill):
        show = partial(show_senses, stack, _ABOUT_SENSES, drill.sensing, session.set_sensing)
        yield Button(buttons[1], "Senses…", show, tip="Take a group of senses away, or give one")


def _shown(drill: Drill) -> list[str]:
    """The sliders that apply or are set, and as many of the rest as there is room for."""
    needed = {*drill.sliders, *(name for name, weight in drill.level.rewards.items() if weight)}
    spare = [name for name in REWARDS if name not in needed][: max(_ROOM - len(needed), 0)]
    return [name for name in REWARDS if name in needed or name in spare]


def _arena_controls(
    slider: FRect, switch: FRect, session: TrainingSession, drill: ArenaDrill
) -> Iterator[Widget]:
    yield Slider(
        slider,
        "Lifetime",
        lambda: drill.level.lifetime,
        lambda seconds: session.change(lifetime=seconds),
        Scale(2.0, 60.0, 1.0, SECONDS),
        tip="How long a soldier has to prove itself. Short lives breed faster.",
    )
    yield Switch(
        switch,
        "Friendly fire",
        lambda: drill.arena.rules.friendly_fire,
        lambda on: session.change(friendly_fire=on),
        tip=FRIENDLY_FIRE_TIP,
    )


def _bot_controls(
    slider: FRect, switch: FRect, session: TrainingSession, drill: MeleeDrill
) -> Iterator[Widget]:
    yield Slider(
        slider,
        "Bot's speed",
        lambda: drill.bot_speed,
        lambda speed: session.change(bot_speed=speed),
        SHARE._replace(step=0.1),
        tip="At 100% it is as fast as your soldiers. Moving this stops the climb.",
    )
    yield Switch(
        switch,
        "Speed climbs",
        lambda: drill.level.bot_speed is None,
        lambda on: session.change(bot_speed=None if on else drill.bot_speed),
        tip="While on, the bot speeds up by itself whenever the squad meets its goals.",
    )


def _reward_slider(rect: FRect, session: TrainingSession, name: str) -> Slider:
    reward = REWARDS[name]

    def idle() -> bool:
        return name not in session.drill.sliders

    def tip() -> str:
        remedy = "choose another drill"
        if session.drill.run:
            remedy = "choose the rtNEAT trainer"
        elif isinstance(session.drill, ArenaDrill):
            remedy = _WANTS.get(reward.needs, remedy)
        return f"{reward.tip}\nIt does nothing here: {remedy}." if idle() else reward.tip

    return Slider(
        rect,
        reward.label,
        lambda: session.drill.level.rewards.get(name, 0.0),
        partial(session.set_reward, name),
        WEIGHT,
        tip=tip,
        dimmed=idle,
        beckoning=lambda: suggested_reward(session) == name,
    )
