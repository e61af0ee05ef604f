"""Nemesis: waves that learn how you play."""

from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from dataclasses import replace
from functools import partial
from pathlib import Path

import pygame
from pygame import FRect

from game.control import imitation
from game.errors import InputError
from game.jobs.background import Stepper
from game.modes.waves import HITS, WAVE_TICKS, WEAPONS, BatWave, GunWave, Wave
from game.storage import library, nemeses
from game.storage.files import is_file
from game.training import warmup
from game.training.nemesis import HEALING, Nemesis
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.pace import Pace
from game.ui.screen_stack import ScreenStack
from game.ui.screens import pickers
from game.ui.screens.chrome import status_bar, top_bar
from game.ui.screens.dialogs import Dialog, ask_name
from game.ui.screens.loading import Loading
from game.ui.screens.playing import PlayingScreen
from game.ui.sound import Sounds
from game.ui.views.arena import ArenaView, draw_meter
from game.ui.views.ground import Camera
from game.ui.views.hud import draw_banner, draw_hud
from game.ui.views.melee import MeleeView
from game.ui.widgets.aiming import AimingField
from game.ui.widgets.base import Cutter, Picture, Widget
from game.ui.widgets.controls import Button, Switch, heading, label, panel
from game.ui.widgets.layer import Help, Key
from game.worlds.arena.rules import TICKS_PER_SECOND
from game.worlds.melee.state import NPCS

LONGEST_PAUSE = 14.5  # seconds. On a slow machine, the training is cut short
_SHORTEST_PAUSE = 6.0  # to see the stand-in
_ABOUT = (
    "Survive as many waves as you can. Each wave is filmed, a stand-in is fitted to your play, "
    f"and the squad trains against it. So change your habits. You heal {HEALING} between waves."
)


def open_nemesis(stack: ScreenStack) -> None:
    """Go to the screen, compiling the stand-in first if this is its first time."""
    stack.show(Loading(warmup.warm_up_nemesis(), 1, lambda: _face(stack, "bat")))


def _face(stack: ScreenStack, weapon: str) -> None:
    fresh = partial(nemeses.new_nemesis, weapon, int(stack.rng.integers(2**31)))
    try:
        stack.show(NemesisScreen(stack, nemeses.own_nemesis(weapon) or fresh()))
    except InputError as error:
        stack.go_home()
        choices = {"Start a new one": partial(_reset, stack, weapon)}
        text = f"{error}\nA new one would move that file to the trash folder."
        stack.open(Dialog(stack, "Your nemesis cannot be opened", text, choices))


def _reset(stack: ScreenStack, weapon: str) -> None:
    try:
        library.discard(nemeses.nemesis_path(weapon))
    except InputError as error:
        stack.toast(str(error))
    else:
        _face(stack, weapon)


class _WaveView:
    """The view that suits the weapon."""

    def __init__(self, wave: Wave) -> None:
        self.wave = wave
        assert isinstance(wave, BatWave | GunWave)
        self._view = (
            MeleeView(wave.melee) if isinstance(wave, BatWave) else ArenaView(wave.battle.arena)
        )

    def camera(self, rect: FRect) -> Camera:
        view = self._view
        if isinstance(view, MeleeView):
            return view.camera(rect)
        return Camera.fitting(view.arena.level.size, rect)

    def update(self, seconds: float, sounds: Sounds | None) -> None:
        if isinstance(self._view, MeleeView):
            self._view.update(0, seconds, sounds)
        else:
            self._view.update(seconds, sounds)

    def draw(self, canvas: Canvas, rect: FRect, blend: float, name: str) -> None:
        if isinstance(self._view, MeleeView):
            self._view.draw(canvas, rect, blend)
        else:
            self._view.draw(canvas, self.camera(rect), blend, [theme.BLUE] * NPCS)
            x, y = self._view.place_of(NPCS)
            canvas.text(name, (x, y - 22), 10, theme.YELLOW, anchor="center", bold=True)


class NemesisScreen(PlayingScreen):
    """Waves and pauses take turns. The nemesis is saved after each of both."""

    nemesis: Nemesis
    view: _WaveView

    def __init__(self, stack: ScreenStack, nemesis: Nemesis) -> None:
        super().__init__(stack)
        self.nemesis = nemesis
        self.studied: float | None = None
        """Seconds that the pause has lasted; None during a wave."""
        self._stepper: Stepper[Nemesis, Nemesis] = Stepper(Nemesis.next_generation)
        self._stepper.prepare(warmup.ready_for_nemesis)
        self._field, self._verdict = FRect(), ""
        self._show_pace = Pace(1.5)
        self._likeness: imitation.Likeness | None = None
        self._habit = ""
        if nemesis.owed:
            self._study()
        else:
            self._next_wave()

    @property
    def over(self) -> bool:
        return self.studied is not None or self.view.wave.over

    def tick(self) -> None:
        self.view.wave.tick(self.player_input.intent(self.view.camera(self._field)))

    def finish(self) -> None:
        wave, before = self.view.wave, self.nemesis
        self.nemesis = before.after(wave)
        self._verdict = f"Wave {before.survived + 1} survived"
        if not self.nemesis.survived:
            self._verdict = f"They got you. You survived {pickers.count(before.survived, 'wave')}"
        self._stack.sounds.play("milestone" if self.nemesis.survived else "bell")
        self._save()
        self._study()

    def update(self, seconds: float) -> None:
        if self.studied is None:
            super().update(seconds)
            self.view.update(seconds, self._stack.sounds)
            return
        self.studied += seconds
        self._show_pace.run(seconds, self.view.wave.tick)
        self.view.update(seconds, None)
        if self.view.wave.over:
            self.view = _WaveView(self.nemesis.wave(self._stack.rng, stand_in=True))
        self._train()
        if self.studied >= (LONGEST_PAUSE if self.nemesis.owed else _SHORTEST_PAUSE):
            self.nemesis = replace(self.nemesis, owed=0)
            self._save()
            self._next_wave()

    def shortcuts(self) -> dict[Key, Callable[[], object]]:
        return {Key(pygame.K_p): self.let_go, Key(pygame.K_ESCAPE): self._leave}

    def help(self) -> Help:
        return Help(_ABOUT, self.keys_of_play)

    def before_leaving(self, leave: Callable[[], object]) -> None:
        self.rescue()
        leave()

    def rescue(self) -> list[Path]:
        self._stepper.stop()
        self._save()
        return []

    def build(self, canvas: Canvas) -> Iterator[Widget]:
        page, nemesis = Cutter(canvas.rect), self.nemesis
        row = yield from top_bar(page, self._leave, "Menu")
        for weapon in WEAPONS:
            switch = partial(self.before_leaving, partial(_face, self._stack, weapon))
            tip = "Each weapon has a nemesis of its own."
            current = weapon == nemesis.weapon
            yield Button(row.left(64, 4), weapon.title(), switch, selected=current, tip=tip)
        row.left(12)
        yield label(row.rest, "Nemesis", 15, bold=True)
        status, side = page.bottom(28, 1), page.right(290)
        self._field = page.rest.inflate(-16, -16)
        yield AimingField(self._field, self._paint_field, self.player_input)
        yield panel(side)
        column = Cutter(side, 16)
        reset, save, gentle = column.bottom(32, 8), column.bottom(32, 8), column.bottom(28, 8)
        yield heading(column.top(18, 6), "This run")
        yield Picture(column.rest, self._paint_notes)
        tip = "It trains to hurt you only about as much as you heal."
        yield Switch(gentle, "Gentle", lambda: self.nemesis.gentle, self._set_gentle, tip=tip)
        yield Button(save, "Save it as a team", self._save_team)
        yield Button(reset, "Make it forget you", self._ask_reset, enabled=bool(nemesis.waves))
        verb = "swings" if nemesis.weapon == "bat" else "shoots"
        yield from status_bar(self._stack, status, self.hints(verb))

    def _paint_field(self, canvas: Canvas, rect: FRect) -> None:
        wave, studying = self.view.wave, self.studied is not None
        blend = (self._show_pace if studying else self.pace).blend
        self.view.draw(canvas, rect, blend, "YOUR STAND-IN" if studying else "YOU")
        if studying:
            draw_banner(
                canvas, (rect.centerx, rect.top + 12), self._verdict or "It is studying you"
            )
            draw_banner(canvas, (rect.centerx, rect.bottom - 48), "They practise on your stand-in")
            return
        left = (WAVE_TICKS - wave.ticks) // TICKS_PER_SECOND
        score = f"Wave {self.nemesis.survived + 1}  ·  {left} s left"
        hud = FRect(rect.centerx - 200, rect.top + 10, 400, 30)
        draw_hud(canvas, hud, wave.health - wave.hits, HITS, score)
        if self.pace.paused:
            verb = "go on" if wave.ticks else "begin"
            draw_banner(canvas, (rect.centerx, rect.bottom - 60), f"Move to {verb}")

    def _paint_notes(self, canvas: Canvas, rect: FRect) -> None:
        nemesis, rows = self.nemesis, Cutter(rect)

        def meter(title: str, figure: str, share: float, ink: theme.Colour) -> None:
            line = rows.top(20, 2)
            canvas.text(title, line.midleft, width=line.width - 60)
            canvas.text(figure, line.midright, colour=ink, anchor="midright", bold=True)
            draw_meter(canvas, rows.top(5, 12), share, ink)

        canvas.text(
            f"{pickers.count(nemesis.survived, 'wave')} survived",
            rows.top(26).midleft,
            18,
            bold=True,
        )
        known = f"Best {nemesis.best}  ·  it has seen {pickers.count(nemesis.waves, 'wave')}"
        canvas.text(known, rows.top(20, 16).midleft, colour=theme.MUTED)
        if self._likeness is None:
            canvas.paragraph(_ABOUT, rows.rest)
            return
        guessed, blind = self._likeness
        meter("Your moves that it predicts", f"{guessed:.0%}", guessed, theme.YELLOW)
        meter("By guessing the commonest", f"{blind:.0%}", blind, theme.MUTED)
        hits = nemesis.expected
        meter("Hits on your stand-in", f"{hits:.0f}", hits / HITS, theme.ORANGE)
        done = 1 - nemesis.owed / WEAPONS[nemesis.weapon].generations
        meter("Training", f"{done:.0%}", done, theme.BLUE)
        canvas.paragraph(self._habit, rows.rest, colour=theme.TEXT)

    def _study(self) -> None:
        nemesis, self.studied = self.nemesis, 0.0
        assert nemesis.habits is not None
        self._likeness = nemesis.likeness()
        self._habit = imitation.describe(nemesis.habits, nemesis.footage[-1])
        self.view = _WaveView(nemesis.wave(self._stack.rng, stand_in=True))
        self.rebuild()

    def _train(self) -> None:
        try:
            if self.nemesis.owed and (later := self._stepper.advance(self.nemesis)):
                self.nemesis = later
        except BrokenExecutor:
            self._stack.toast("The training process died, and is being started again.")

    def _next_wave(self) -> None:
        self.studied, self.view = None, _WaveView(self.nemesis.wave(self._stack.rng))
        self.line_up()

    def _set_gentle(self, gentle: bool) -> None:
        self.nemesis = replace(self.nemesis, gentle=gentle)

    def _save(self) -> None:
        nemesis = self.nemesis
        try:
            if nemesis.waves or nemesis.gentle or is_file(nemeses.nemesis_path(nemesis.weapon)):
                nemeses.save_nemesis(nemesis)
        except InputError as error:
            self._stack.toast(f"The nemesis will not be remembered. {error}")

    def _save_team(self) -> None:
        def save(name: str) -> None:
            pickers.save_new(self._stack, self.nemesis.team(name))

        ask_name(self._stack, "Save it as a team", "", "Nemesis", "Save", save)

    def _ask_reset(self) -> None:
        forget = partial(self.before_leaving, partial(_reset, self._stack, self.nemesis.weapon))
        text = "It goes to the trash folder with your best score, and a new one takes its place."
        self._stack.open(Dialog(self._stack, "Make it forget you?", text, {"Forget": forget}))

    def _leave(self) -> None:
        self.before_leaving(self._stack.go_home)
