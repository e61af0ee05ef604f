"""Training a fighter: its population's front, and its latest champion in action."""

import contextlib
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor
from pathlib import Path

import numpy as np
import pygame

from evolution.multiobjective.sorters import non_dominated
from game.control.duel.contenders import Contender, Style
from game.errors import InputError
from game.jobs.background import Stepper
from game.modes.duel import BOTS, Duel, FightTerms
from game.storage.fighters import new_fighter_path, save_fighter
from game.storage.moves import load_moves
from game.training.trainers.duel import DuelTrainer, ScoredFighter
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.pace import Pace
from game.ui.screen_stack import ScreenStack
from game.ui.screens.chrome import status_bar, top_bar
from game.ui.screens.dialogs import Dialog, ask_name, tell
from game.ui.screens.duel.fight import FightScreen
from game.ui.views.duel import DuelView
from game.ui.widgets.base import Cutter, Picture, Widget
from game.ui.widgets.controls import Button, label
from game.ui.widgets.layer import Help, Key, Layer
from game.ui.widgets.scatter import Dot, Scatter
from game.worlds.duel.state import FRAMES_PER_SECOND

_SHOW = FightTerms(rounds=1, frames=15 * FRAMES_PER_SECOND)
_AXES = ("Damage dealt in a round (more is better)", "Damage taken (less is better)")
_HINTS = "Click a dot to watch that network  ·  Space pauses  ·  Ctrl+S saves  ·  Esc goes back"


class DuelTrainingScreen(Layer):
    """The champion is on show, unless the player has picked another."""

    dojo: DuelTrainer

    def __init__(self, stack: ScreenStack, dojo: DuelTrainer, title: str) -> None:
        super().__init__()
        self.dojo, self.paused = dojo, False
        self._stack, self._title = stack, title
        self._stepper: Stepper[DuelTrainer, DuelTrainer] = Stepper(DuelTrainer.next_generation)
        self._picked: ScoredFighter | None = None
        self._saved_at, self._name = 0, "Fighter"
        self._pace = Pace(rate=FRAMES_PER_SECOND)
        self._plot = Scatter(self._dots, _AXES, self._pick, form="{:.0f}")
        self._front: list[int] = []
        self._exhibit()

    def update(self, seconds: float) -> None:
        self._pace.run(seconds, lambda: self._view.duel.advance(1))
        self._view.update(seconds, None)
        if self._view.duel.over:
            self._picked = None
            self._exhibit()
        try:
            if not self.paused and (dojo := self._stepper.advance(self.dojo)):
                self.dojo, self.paused = dojo, dojo.generations == dojo.usual_generations
                self._front = non_dominated(np.array([(-p.dealt, p.taken) for p in dojo.scored]))
        except BrokenExecutor:
            self.paused = True
            self._stack.toast("The training process died. Press Resume to carry on from here.")

    def shortcuts(self) -> dict[Key, Callable[[], object]]:
        return {
            Key(pygame.K_ESCAPE): self._leave,
            Key(pygame.K_SPACE): self._toggle_pause,
            Key(pygame.K_s, command=True): self._save,
        }

    def help(self) -> Help:
        about = (
            "Each dot is a network, and the solid ones are the front. On the right, the latest "
            "champion spars with MCTS. Training runs in another process, and takes some minutes."
        )
        return Help(about, {"Space": "Pause the training", "Ctrl+S": "Save the fighter"})

    def before_leaving(self, leave: Callable[[], object]) -> None:
        def close() -> None:
            self._stepper.stop()
            leave()

        if self.dojo.generations == self._saved_at:
            close()
            return
        choices = {"Save": lambda: self._save(close), "Don't save": close}
        self._stack.open(Dialog(self._stack, "Save the fighter first?", "", choices))

    def rescue(self) -> list[Path]:
        self._stepper.stop()
        with contextlib.suppress(InputError):
            return [self._write("Rescued")] if self.dojo.generations != self._saved_at else []
        return []

    def build(self, canvas: Canvas) -> Iterator[Widget]:
        page = Cutter(canvas.rect)
        row = yield from top_bar(page, self._leave)
        status = page.bottom(28)
        save, fight, pause = (row.right(90, 6) for _ in range(3))
        yield Button(pause, lambda: "Resume" if self.paused else "Pause", self._toggle_pause)
        yield Button(fight, "Fight it", self._fight, primary=True)
        yield Button(save, "Save", self._save)
        yield label(row.right(280, 8), self._totals, theme.SMALL, theme.MUTED, anchor="midright")
        yield label(row.rest, self._title, 15, bold=True)
        body = Cutter(page.rest, 10)
        self._plot.rect = body.left(0.36 * body.rest.width, 10)
        yield self._plot
        yield Picture(body.rest, lambda canvas, rect: self._view.draw(canvas, rect))
        yield from status_bar(self._stack, status, _HINTS)

    def _contender(self) -> Contender:
        if self._picked:
            return Contender.of(self._picked.genome, "Your pick")
        return self.dojo.fighter(f"Generation {self.dojo.generations}").contender

    def _exhibit(self) -> None:
        sides, seed = (self._contender(), BOTS["mcts"]), int(self._stack.rng.integers(2**31))
        self._view = DuelView(Duel(load_moves(), sides, _SHOW, seed))

    def _dots(self) -> list[Dot[ScoredFighter]]:
        scored = self.dojo.scored
        picked = self._picked and any(p is self._picked for p in scored) and self._picked
        shown = picked or (scored[0] if scored else None)
        return [
            Dot(fighter, fighter.dealt, fighter.taken, index in self._front, shown=fighter is shown)
            for index, fighter in enumerate(scored)
        ]

    def _pick(self, fighter: ScoredFighter) -> None:
        self._picked = fighter
        self._exhibit()

    def _fight(self) -> None:
        sides = Contender("You", Style.PERSON), self._contender()
        self._stack.visit(FightScreen(self._stack, sides, FightTerms(knock_out=True)))

    def _save(self, then: Callable[[], object] = lambda: None) -> None:
        def write(name: str) -> None:
            try:
                self._write(name)
            except InputError as error:
                tell(self._stack, "The fighter was not saved", f"{error}\nIt is still here.")
                return
            self._saved_at, self._name = self.dojo.generations, name
            self._stack.toast(f"Saved “{name}”.")
            then()

        text = "The whole population is kept, so it can be trained further."
        ask_name(self._stack, "Save the fighter", text, self._name, "Save", write)

    def _write(self, name: str) -> Path:
        save_fighter(self.dojo.fighter(name), path := new_fighter_path(name))
        return path

    def _totals(self) -> str:
        return f"Generation {self.dojo.generations}  ·  {self.dojo.evaluations:,} networks tried"

    def _toggle_pause(self) -> None:
        self.paused = not self.paused

    def _leave(self) -> None:
        self.before_leaving(self._stack.go_home)
