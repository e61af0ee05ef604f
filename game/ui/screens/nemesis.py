"""The Nemesis mode, in which the player fights waves of a squad that learns how they play.

Between waves, the squad trains against a stand-in, which is a model fitted to the player's moves.
"""

from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path

from game.control.person import PlayerIntent
from game.errors import InputError
from game.modes.upgrades import HEALING, UPGRADES, UPGRADES_OFFERED
from game.modes.waves import WAVE_KINDS, WAVE_TICKS
from game.play.nemesis import NemesisSession
from game.storage import nemeses
from game.training import warmup
from game.training.nemesis import Nemesis
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.pace import Pace
from game.ui.screen_stack import ScreenStack
from game.ui.screens import pickers
from game.ui.screens.dialogs import Dialog, ask_name, discard
from game.ui.screens.loading import LoadingScreen
from game.ui.screens.playing import PlayingScreen
from game.ui.views.arena import ArenaView
from game.ui.views.hud import vitals
from game.ui.views.melee import view_of
from game.ui.views.motion_policy import MotionPolicy
from game.ui.views.result import result_card
from game.ui.widgets.base import Callback, LayoutPart, Picture
from game.ui.widgets.controls import Button, Switch
from game.ui.widgets.layer import Help, Shortcuts
from game.ui.widgets.layout import Column, FixedWidth, Grid, Pinned, Row, Stretch
from game.ui.widgets.panel import Panel
from game.ui.widgets.text import Label, Paragraph, aside, heading, note, title
from game.worlds.world import TICKS_PER_SECOND

_ABOUT = (
    "Survive as many waves as you can. After each, the squad practises against a copy of how you "
    f"move, so change your habits. You heal {HEALING}, and pick an upgrade."
)


def open_nemesis(stack: ScreenStack) -> None:
    """Open the Nemesis screen, after compiling the stand-in's kernels if they are not ready."""
    stack.visit(
        LoadingScreen(stack, warmup.warm_up_nemesis(), 1, lambda: _show_nemesis(stack, "bat"))
    )


def _show_nemesis(stack: ScreenStack, weapon: str) -> None:
    """Show the screen for this weapon's nemesis, or offer a new one if its file is damaged."""
    fresh = partial(nemeses.new_nemesis, weapon, stack.new_seed())
    try:
        stack.show(NemesisScreen(stack, nemesis := nemeses.own_nemesis(weapon) or fresh()))
        pickers.warn(stack, nemesis.team("Nemesis"))
    except InputError as error:
        stack.go_home()
        choices = {"Start a new one": partial(_reset, stack, weapon)}
        text = f"{error}\nA new one would move that file to the trash folder."
        Dialog(stack, "Your nemesis cannot be opened", text, choices).show()


def _reset(stack: ScreenStack, weapon: str) -> None:
    """Move this weapon's nemesis to the trash, and start against a new one."""
    discard(stack, nemeses.nemesis_path(weapon), partial(_show_nemesis, stack, weapon))


class NemesisScreen(PlayingScreen):
    """A screen that alternates the player's waves with the squad's training on their stand-in."""

    def __init__(self, stack: ScreenStack, nemesis: Nemesis) -> None:
        super().__init__(stack)
        self.session = NemesisSession(nemesis, stack.rng, stack.notify)
        self._verdict, self._stand_in_pace = "", Pace(1.5)
        # While a lost run's result is on show, the nemesis as it was before the last wave.
        self._lost_run: Nemesis | None = None
        self._watch_wave()

    @property
    def over(self) -> bool:
        return self.session.studied is not None or self._wave.over or bool(self._lost_run)

    @property
    def still(self) -> bool:
        return self._wave.over and (self.session.studied is None or bool(self._lost_run))

    def tick(self, intent: PlayerIntent) -> None:
        self._wave.tick(intent)
        if self._wave.ticks == 1:
            self.rebuild()

    def finish(self) -> None:
        before = self.session.nemesis
        self.session.end_wave()
        survived = self.session.nemesis.survived
        self._verdict = f"Wave {survived} survived" if survived else ""
        self._lost_run = None if survived else before
        self._stack.sounds.play("victory" if survived else "defeat")
        self.rebuild()
        self.focus = self.first_choice() if self._lost_run else None

    def update(self, seconds: float) -> None:
        if self.session.studied is None:
            super().update(seconds)
        else:
            self._stand_in_pace.run(seconds, self._wave.tick)
            self.view.update(seconds)
            self.session.pause(seconds)
        if self._wave is not self.session.wave and not self._lost_run:
            self._watch_wave()

    def shortcuts(self) -> Shortcuts:
        picks = {
            str(number): partial(self._upgrade, number) for number in range(1, UPGRADES_OFFERED + 1)
        }
        return super().shortcuts() | picks

    def help(self) -> Help:
        return Help(_ABOUT, self.keys_of_play | {"1, 2, 3": "Pick an upgrade, between waves"})

    def before_leaving(self, leave: Callback) -> None:
        self.rescue()
        leave()

    def rescue(self) -> list[Path]:
        self.session.close()
        return []

    def build(self, canvas: Canvas) -> LayoutPart:
        wave, nemesis, studying = self._wave, self.session.nemesis, self.session.studied is not None

        def caption() -> str:
            left = (WAVE_TICKS - wave.ticks) // TICKS_PER_SECOND
            return f"Wave {(self._lost_run or nemesis).survived + 1}  ·  {left} s left"

        top = vitals(lambda: wave.health - wave.hits, wave.gear.health, caption)
        if studying and not self._lost_run:
            top = Label(
                f"{self._verdict or 'It is studying you'}. They practise on your stand-in.",
                15,
                theme.YELLOW,
                bold=True,
            )
        notes = None
        if self._lost_run:
            notes = self._defeat_card(self._lost_run)
        elif studying or not wave.ticks:
            offer = Pinned("midbottom", self._offer()) if studying and nemesis.offer else None
            notes = Row(
                Stretch(offer),
                FixedWidth(290, Pinned("center", FixedWidth(290, Panel(self._notes())))),
            )
        return self.field(
            Panel(top, 10), "swings" if nemesis.weapon == "bat" else "shoots", card=notes
        )

    def _defeat_card(self, run: Nemesis) -> LayoutPart:
        """Return the result card for a run that the player has lost."""
        best = "That is your best." if run.survived == run.best else f"Your best is {run.best}."
        tally = f"You survived {pickers.count(run.survived, 'wave')}. {best * bool(run.best)}"
        noticed = f"It will remember this: {' '.join(self.session.noticed)}"
        parts = [Label(tally, 18, theme.YELLOW, bold=True), Paragraph(noticed, 15)]
        buttons = [Button("Go again", self._go_again, primary=True), Button("Done", self.leave)]
        return result_card("They got you", 1, parts, buttons)

    def _go_again(self) -> None:
        self._lost_run = self.focus = None
        self._watch_wave()

    def _offer(self) -> LayoutPart:
        """Return the panel of upgrades that the player picks from between waves."""
        nemesis = self.session.nemesis

        def card(number: int, name: str) -> LayoutPart:
            label, about, _ = UPGRADES[name]
            button = Button(f"{label} ({number})", partial(self._upgrade, number), name=label)
            return Column(button, note(about), gap=4)

        cards = Grid(card(number, name) for number, name in enumerate(nemesis.offer, 1))
        health = aside(f"Health {nemesis.health} of {nemesis.gear.health}")
        head = Row(Stretch(title("Pick one to go on")), health)
        return FixedWidth(580, Panel(Column(head, cards), outline=theme.YELLOW))

    def _upgrade(self, number: int) -> None:
        if self.session.studied is not None and number <= len(offer := self.session.nemesis.offer):
            self.session.upgrade(offer[number - 1])
            self._stack.sounds.play("milestone")
            self.rebuild()

    def _notes(self) -> LayoutPart:
        """Return the side panel's contents: the state of the run, and the options between waves."""
        session, nemesis = self.session, self.session.nemesis

        def weapon_button(weapon: str) -> LayoutPart:
            switch = partial(self.before_leaving, partial(_show_nemesis, self._stack, weapon))
            tip = "Each weapon has a nemesis of its own."
            return Button(
                weapon.title(), switch, selected=weapon == nemesis.weapon, tip=tip, size="small"
            )

        def trained() -> float:
            return 1 - session.nemesis.owed / WAVE_KINDS[nemesis.weapon].generations

        def harm() -> float | None:
            now = session.nemesis
            return None if now.expected is None else min(now.expected / now.gear.health, 1)

        findings: list[LayoutPart] = [note(_ABOUT)]
        if prediction_accuracy := session.prediction_accuracy:
            findings = [
                heading("What it has noticed"),
                Paragraph(" ".join(session.noticed), colour=theme.YELLOW),
                _gauge(
                    "Your moves that it predicts",
                    lambda: prediction_accuracy.stand_in,
                    theme.YELLOW,
                ),
                _gauge("Health it takes off your stand-in", harm, theme.ORANGE),
                _gauge("Training for the next wave", trained, theme.BLUE),
            ]
        tip = "It trains to hurt you only about as much as you heal."
        return Column(
            title(
                f"{pickers.count(nemesis.survived, 'wave')} survived"
                if nemesis.survived
                else "A new run"
            ),
            aside(f"Best {nemesis.best}  ·  it has seen {pickers.count(nemesis.waves, 'wave')}"),
            note(f"You have: {_carried(nemesis)}") if _carried(nemesis) else None,
            *findings,
            Grid(map(weapon_button, WAVE_KINDS)),
            Switch("Gentle", lambda: session.nemesis.gentle, session.set_gentle, tip),
            Button("Save it as a team", self._save_team, size="small"),
            Button(
                "Make it forget you", self._ask_reset, enabled=bool(nemesis.waves), size="small"
            ),
        )

    def _watch_wave(self) -> None:
        """Show the session's current wave, which is the stand-in's while the squad trains."""
        self._wave, studying = self.session.wave, self.session.studied is not None
        motion_policy = (
            MotionPolicy(self._stand_in_pace, calm=self._motion_policy.calm)
            if studying
            else self._motion_policy
        )
        self.view = view_of(self._wave.simulation, motion_policy, ours=1)
        if isinstance(self.view, ArenaView) and studying:
            self.view.person_name = "STAND-IN"
        self.rebuild() if studying else self.line_up()

    def _save_team(self) -> None:
        def save(name: str) -> None:
            pickers.save_new(self._stack, self.session.nemesis.team(name))

        ask_name(self._stack, "Save it as a team", "", "Nemesis", "Save", save)

    def _ask_reset(self) -> None:
        reset = partial(_reset, self._stack, self.session.nemesis.weapon)
        forget = partial(self.before_leaving, reset)
        text = "It goes to the trash, under Teams, with your best score. A new one takes its place."
        Dialog(self._stack, "Make it forget you?", text, {"Forget": forget}).show()


def _carried(nemesis: Nemesis) -> str:
    """Return a phrase that lists the player's lasting upgrades."""
    counts = Counter(UPGRADES[name].label.lower() for name in nemesis.upgrades if name != "repairs")
    return ", ".join(label + f" ×{count}" * (count > 1) for label, count in counts.items())


def _gauge(name: str, share: Callable[[], float | None], colour: theme.Colour) -> LayoutPart:
    figure = Label(lambda: "–" if share() is None else f"{share():.0%}", colour=colour, bold=True)
    bar = Picture(lambda canvas, rect: canvas.meter(rect, share() or 0, colour), (0, 5))
    return Column(Row(Stretch(Label(name)), figure), bar, gap=2)
