"""Nemesis: waves that learn how you play."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from pygame import FRect

from game.control.person import Intent
from game.errors import InputError
from game.modes.waves import HITS, WAVE_KINDS, WAVE_TICKS
from game.play.nemesis import NemesisSession
from game.storage import nemeses
from game.training import warmup
from game.training.trainers.nemesis import HEALING, Nemesis
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.pace import Pace
from game.ui.player_input import AimingField
from game.ui.screen_stack import ScreenStack
from game.ui.screens import pickers
from game.ui.screens.chrome import side_panel, status_bar, top_bar
from game.ui.screens.dialogs import Dialog, ask_name, discard
from game.ui.screens.loading import Loading
from game.ui.screens.playing import PlayingScreen
from game.ui.views.arena import ArenaView
from game.ui.views.hud import draw_banner, draw_hud, draw_meter
from game.ui.views.melee import view_of
from game.ui.widgets.base import Callback, Cutter, Picture, Widget
from game.ui.widgets.controls import Button, Switch, heading, label
from game.ui.widgets.layer import Help
from game.worlds.melee.state import NPCS
from game.worlds.world import TICKS_PER_SECOND

_ABOUT = (
    "Survive as many waves as you can. Each wave is filmed, a stand-in is fitted to your play, "
    f"and the squad trains against it. So change your habits. You heal {HEALING} between waves."
)


def open_nemesis(stack: ScreenStack) -> None:
    """Go to the screen, compiling the stand-in first if this is its first time."""
    stack.show(Loading(warmup.warm_up_nemesis(), 1, lambda: _face(stack, "bat")))


def _face(stack: ScreenStack, weapon: str) -> None:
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
    discard(stack, nemeses.nemesis_path(weapon), partial(_face, stack, weapon))


class NemesisScreen(PlayingScreen):
    """The player fights a wave, watches the squad train on their stand-in, and fights again."""

    def __init__(self, stack: ScreenStack, nemesis: Nemesis) -> None:
        super().__init__(stack)
        self.session = NemesisSession(nemesis, stack.rng, stack.notify)
        self._verdict, self._show_pace = "", Pace(1.5)
        self._watch_wave()

    @property
    def over(self) -> bool:
        return self.session.studied is not None or self._wave.over

    def tick(self, intent: Intent) -> None:
        self._wave.tick(intent)

    def finish(self) -> None:
        before = self.session.nemesis.survived
        self.session.end_wave()
        survived = self.session.nemesis.survived
        lost = f"They got you. You survived {pickers.count(before, 'wave')}"
        self._verdict = f"Wave {survived} survived" if survived else lost
        self._stack.sounds.play("milestone" if survived else "bell")
        self.rebuild()

    def update(self, seconds: float) -> None:
        if self.session.studied is None:
            super().update(seconds)
        else:
            self._show_pace.run(seconds, self._wave.tick)
            self.view.update(seconds, None)
            self.session.pause(seconds)
        if self._wave is not self.session.wave:
            self._watch_wave()

    def help(self) -> Help:
        return Help(_ABOUT, self.keys_of_play)

    def before_leaving(self, leave: Callback) -> None:
        self.rescue()
        leave()

    def rescue(self) -> list[Path]:
        self.session.close()
        return []

    def build(self, canvas: Canvas) -> Iterator[Widget]:
        page, nemesis = Cutter(canvas.rect), self.session.nemesis
        row = yield from top_bar(page, self.leave, "Menu")
        for weapon in WAVE_KINDS:
            switch = partial(self.before_leaving, partial(_face, self._stack, weapon))
            tip = "Each weapon has a nemesis of its own."
            current = weapon == nemesis.weapon
            yield Button(row.left(64, 4), weapon.title(), switch, selected=current, tip=tip)
        row.left(12)
        yield label(row.rest, "Nemesis", 15, bold=True)
        status = page.bottom(28, 1)
        column = yield from side_panel(page)
        self._field = page.rest.inflate(-16, -16)
        yield Picture(self._field, self._paint_field)
        yield AimingField(self._field, self.player_input)
        reset, save, gentle = column.bottom(32, 8), column.bottom(32, 8), column.bottom(28, 8)
        yield heading(column.top(18, 6), "This run")
        yield Picture(column.rest, self._paint_notes)
        tip = "It trains to hurt you only about as much as you heal."
        session = self.session
        yield Switch(gentle, "Gentle", lambda: session.nemesis.gentle, session.set_gentle, tip)
        yield Button(save, "Save it as a team", self._save_team)
        yield Button(reset, "Make it forget you", self._ask_reset, enabled=bool(nemesis.waves))
        verb = "swings" if nemesis.weapon == "bat" else "shoots"
        yield from status_bar(self._stack, status, self.hints(verb))

    def _paint_field(self, canvas: Canvas, rect: FRect) -> None:
        wave, studying = self._wave, self.session.studied is not None
        blend = (self._show_pace if studying else self.pace).blend
        self.view.show(canvas, rect, blend)
        if isinstance(self.view, ArenaView):
            self.view.name_tag(canvas, NPCS, "YOUR STAND-IN" if studying else "YOU")
        if studying:
            news = self._verdict or "It is studying you"
            draw_banner(canvas, (rect.centerx, rect.top + 12), news)
            draw_banner(canvas, (rect.centerx, rect.bottom - 48), "They practise on your stand-in")
            return
        left = (WAVE_TICKS - wave.ticks) // TICKS_PER_SECOND
        score = f"Wave {self.session.nemesis.survived + 1}  ·  {left} s left"
        draw_hud(canvas, (rect.centerx, rect.top + 10), wave.health - wave.hits, HITS, score)
        self.draw_prompt(canvas, (rect.centerx, rect.bottom - 60), begun=wave.ticks > 0)

    def _paint_notes(self, canvas: Canvas, rect: FRect) -> None:
        nemesis, rows = self.session.nemesis, Cutter(rect)

        def meter(title: str, figure: str, share: float, ink: theme.Colour) -> None:
            line = rows.top(20, 2)
            canvas.text(title, line.midleft, width=line.width - 60)
            canvas.text(figure, line.midright, colour=ink, anchor="midright", bold=True)
            draw_meter(canvas, rows.top(5, 12), share, ink)

        survived = pickers.count(nemesis.survived, "wave")
        canvas.text(f"{survived} survived", rows.top(26).midleft, 18, bold=True)
        known = f"Best {nemesis.best}  ·  it has seen {pickers.count(nemesis.waves, 'wave')}"
        canvas.text(known, rows.top(20, 16).midleft, colour=theme.MUTED)
        if self.session.likeness is None:
            canvas.paragraph(_ABOUT, rows.rest)
            return
        guessed, blind = self.session.likeness
        meter("Your moves that it predicts", f"{guessed:.0%}", guessed, theme.YELLOW)
        meter("By guessing the commonest", f"{blind:.0%}", blind, theme.MUTED)
        hits = nemesis.expected
        meter("Hits on your stand-in", f"{hits:.0f}", hits / HITS, theme.ORANGE)
        done = 1 - nemesis.owed / WAVE_KINDS[nemesis.weapon].generations
        meter("Training", f"{done:.0%}", done, theme.BLUE)
        canvas.paragraph(self.session.habit, rows.rest, colour=theme.TEXT)

    def _watch_wave(self) -> None:
        self._wave, self.view = self.session.wave, view_of(self.session.wave.simulation)
        if self.session.studied is None:
            self.line_up()

    def _save_team(self) -> None:
        def save(name: str) -> None:
            pickers.save_new(self._stack, self.session.nemesis.team(name))

        ask_name(self._stack, "Save it as a team", "", "Nemesis", "Save", save)

    def _ask_reset(self) -> None:
        reset = partial(_reset, self._stack, self.session.nemesis.weapon)
        forget = partial(self.before_leaving, reset)
        text = "It goes to the trash, under Teams, with your best score. A new one takes its place."
        Dialog(self._stack, "Make it forget you?", text, {"Forget": forget}).show()
