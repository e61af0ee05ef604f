"""The screen for training a fighter: a plot of its population, and its best network sparring."""

import contextlib
from dataclasses import replace
from pathlib import Path

import numpy as np

from evolution.multiobjective.sorters import non_dominated
from game.control.duel.contenders import Contender, ContenderKind
from game.errors import InputError
from game.modes.duel import BOTS, Duel, FightTerms
from game.play.backups import set_aside
from game.storage.fighters import new_fighter_path, save_fighter
from game.storage.moves import load_moves
from game.training.trainers.duel.trainer import DuelTrainer, FighterPopulation, ScoredFighter
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.pace import Pace
from game.ui.screen_stack import ScreenStack
from game.ui.screens.background_training import BackgroundTrainingScreen
from game.ui.screens.dialogs import ask_name, errors_in_dialog, save_first
from game.ui.screens.duel.fight import FightScreen
from game.ui.views.duel import DuelView
from game.ui.views.duel_bars import duel_bars
from game.ui.views.motion_policy import MotionPolicy
from game.ui.widgets.base import Callback, LayoutPart, Picture
from game.ui.widgets.controls import Button
from game.ui.widgets.layer import Help, Shortcuts
from game.ui.widgets.layout import Column, Row, Stretch
from game.ui.widgets.panel import Panel
from game.ui.widgets.scatter import Scatter, ScatterPoint
from game.ui.widgets.text import aside
from game.worlds.duel.state import FRAMES_PER_SECOND

_DEMO_TERMS = FightTerms(rounds=1, frames=15 * FRAMES_PER_SECOND)
_AXES = ("Damage dealt in a round (more is better)", "Damage taken (less is better)")
_HINTS = "Click a dot to watch that network  ·  Space pauses  ·  Ctrl+S saves  ·  Esc goes back"


class DuelTrainingScreen(BackgroundTrainingScreen[DuelTrainer]):
    """A screen that plots each network's damage dealt and taken, and marks the Pareto front.

    Beside the plot, the best network fights a demonstration, unless the player has picked another.
    """

    def __init__(self, stack: ScreenStack, trainer: DuelTrainer, title: str) -> None:
        super().__init__(stack)
        self.trainer = trainer
        self._title = title
        self._picked: ScoredFighter | None = None
        self._saved_at, self._name = 0, "Fighter"
        self._pace = Pace(rate=FRAMES_PER_SECOND)
        self._plot = Scatter(self._dots, _AXES, self._pick, form="{:.0f}")
        self._front: list[int] = []
        self._start_demo()

    def update(self, seconds: float) -> None:
        self._pace.run(seconds, lambda: self._view.duel.tick())
        self._view.update(seconds)
        if self._view.duel.over:
            self._picked = None
            self._start_demo()
        super().update(seconds)

    def shortcuts(self) -> Shortcuts:
        return super().shortcuts() | {"ctrl+s": self._save}

    def help(self) -> Help:
        about = (
            "Each dot is a network, and the solid ones are the front. On the right, the latest "
            "champion spars with the Planner. Training takes some minutes."
        )
        return Help(about, {"Space": "Pause the training", "Ctrl+S": "Save the fighter"})

    def before_leaving(self, leave: Callback) -> None:
        def close() -> None:
            self._runner.stop()
            if self.trainer.steps != self._saved_at:
                set_aside(replace(self.trainer.result(), name=self._name), self._stack.notify)
            self._autosave.clear()
            leave()

        if self.trainer.steps == self._saved_at:
            close()
        else:
            text = "Training that you do not save goes to the trash."
            save_first(self._stack, "fighter", self._save, close, text)

    def rescue(self) -> list[Path]:
        self._runner.stop()
        with contextlib.suppress(InputError):
            return [self._write("Rescued")] if self.trainer.steps != self._saved_at else []
        return []

    def build(self, canvas: Canvas) -> LayoutPart:
        stage = Column(duel_bars(self._view), Stretch(Panel(Picture(self._view.draw), 6)))
        body = Row(Stretch(self._plot), Stretch(stage, 2), gap=theme.PAD)
        fight = Button("Fight it", self._fight, primary=True, size="small")
        tools = (
            aside(self._totals),
            self._pause_button(),
            Button("Save", self._save, size="small"),
            fight,
        )
        return self.page(f"Training: {self._title.lower()}", body, *tools, hints=_HINTS)

    def _contender(self) -> Contender:
        """Return the network that the player picked, or else the best one so far."""
        if self._picked:
            return Contender.of(self._picked.genome, "Your pick")
        return Contender.of(self.trainer.result().genomes[0], f"Generation {self.trainer.steps}")

    def _start_demo(self) -> None:
        """Start a new demonstration fight against the tree search bot."""
        sides = (self._contender(), BOTS["mcts"]._replace(name="Planner"))
        seed = self._stack.new_seed()
        self._view = DuelView(
            Duel(load_moves(), sides, _DEMO_TERMS, seed), MotionPolicy(self._pace)
        )
        self.rebuild()

    def _dots(self) -> list[ScatterPoint[ScoredFighter]]:
        scored = self.trainer.scored
        picked = self._picked and any(p is self._picked for p in scored) and self._picked
        shown = picked or (scored[0] if scored else None)
        return [
            ScatterPoint(
                fighter, fighter.dealt, fighter.taken, index in self._front, shown=fighter is shown
            )
            for index, fighter in enumerate(scored)
        ]

    def _pick(self, fighter: ScoredFighter) -> None:
        self._picked = fighter
        self._start_demo()

    def _fight(self) -> None:
        sides = Contender("You", ContenderKind.PERSON), self._contender()
        self._stack.visit(FightScreen(self._stack, sides, FightTerms(knock_out=True)))

    def _save(self, on_done: Callback = lambda: None) -> None:
        def write(name: str) -> None:
            with errors_in_dialog(self._stack, "The fighter was not saved", "It is still here."):
                self._write(name)
                self._saved_at, self._name = self.trainer.steps, name
                self._stack.toast(f"Saved “{name}”.")
                on_done()

        text = "The whole population is kept, so it can be trained further."
        ask_name(self._stack, "Save the fighter", text, self._name, "Save", write)

    def _write(self, name: str) -> Path:
        save_fighter(replace(self.trainer.result(), name=name), path := new_fighter_path(name))
        self._autosave.clear()
        return path

    def _unsaved(self) -> FighterPopulation | None:
        unsaved = self.trainer.steps != self._saved_at
        return replace(self.trainer.result(), name="Rescued") if unsaved else None

    def _totals(self) -> str:
        return f"Generation {self.trainer.steps}  ·  {self.trainer.evaluations:,} networks tried"

    def _replot(self) -> None:
        costs = np.array([(-each.dealt, each.taken) for each in self.trainer.scored])
        self._front = non_dominated(costs)
