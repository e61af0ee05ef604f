"""The screen of the trade-offs trainer, which treats each chosen reward as a separate objective.

The player ticks the rewards that matter, watches the Pareto front grow, and picks soldiers from it.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from pygame import FRect

from evolution import Genome
from game.play.session import TrainingSession
from game.training.team import Team
from game.training.trainers.trade_offs import EVOLVERS, ScoredSoldier, TradeOffTrainer
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens import pickers
from game.ui.screens.background_training import BackgroundTrainingScreen
from game.ui.screens.dialogs import Dialog, ask_name
from game.ui.views.showcase import DrillShow
from game.ui.widgets.base import Callback, LayoutPart, Picture
from game.ui.widgets.controls import Button
from game.ui.widgets.layer import Help
from game.ui.widgets.layout import Column, FixedWidth, Grid, Row, Stretch
from game.ui.widgets.panel import Panel
from game.ui.widgets.scatter import Scatter, ScatterPoint
from game.ui.widgets.text import Label, Paragraph, aside, heading, note
from game.worlds.measures import REWARDS

_ABOUT = (
    "No weights to guess. Each dot is a soldier, and the solid ones are the front: "
    "nobody beats them at everything that you ticked."
)
_HINTS = (
    "Click a dot to watch it  ·  Drag a box or Shift-click to choose  ·  "
    "In the plot, arrows move and Enter chooses  ·  Space pauses"
)


class TradeOffScreen(BackgroundTrainingScreen[TradeOffTrainer]):
    """A screen that trains a copy of the session's squad, and plots each soldier as a dot.

    On leaving, the player may replace the session's squad with soldiers from here.
    """

    def __init__(self, stack: ScreenStack, session: TrainingSession) -> None:
        super().__init__(stack)
        drill = session.drill
        self.chosen: dict[Genome, ScoredSoldier] = {}
        self.shown: ScoredSoldier | None = None
        self._session, self._level = session, drill.as_played()
        self._offered = [name for name in REWARDS if REWARDS[name].needs in drill.features]
        self._showcase: DrillShow | None = None
        self._dots: list[ScatterPoint[ScoredSoldier]] = []
        self._plot = Scatter(lambda: self._dots, self._axis_titles, self._show, self._choose)
        wishes = drill.rewards or {self._offered[0]: 1.0}
        if len(wishes) < 2:  # one objective has no trade-off to show
            wishes |= {"fire_rapidly" if "move" in wishes else "move": -1.0}
        wishes = {name: sign for name, sign in wishes.items() if name in self._offered}
        self._restart(drill.team(), wishes, next(iter(EVOLVERS)))

    def update(self, seconds: float) -> None:
        if self._showcase:
            self._showcase.update(seconds)
        super().update(seconds)

    def help(self) -> Help:
        keys = {"Click a dot": "Watch that soldier", "Drag, Shift-click": "Choose soldiers"}
        return Help(_ABOUT, keys | {"Space": "Pause the training"})

    def before_leaving(self, leave: Callback) -> None:
        def close(genomes: Sequence[Genome]) -> None:
            self._runner.stop()
            self._session.end_trade_offs(self.trainer.result(), genomes)
            self._session.keep_autosaved(math.inf)
            self._autosave.clear()
            leave()

        if not self._dots:
            close(())
            return
        choices: dict[str, Callback] = {
            "Everyone here": lambda: close(self.trainer.result().genomes),
            "My selection": lambda: close(self._selection()),
            "The old squad": lambda: close(()),
        }
        text = (
            "Who goes back to the drill? There, Ctrl+Z brings the old squad back. "
            "Training that is left behind goes to the trash."
        )
        Dialog(self._stack, "Leave?", text, choices, width=560).show()

    def rescue(self) -> list[Path]:
        self._runner.stop()
        if team := self._unsaved():
            self._session.end_trade_offs(team, team.genomes)  # the drill screen saves it next
        self._autosave.clear()
        return []

    def _unsaved(self) -> Team | None:
        team = self.trainer.result()
        return team if team.births > self._session.squad.population.births else None

    def build(self, canvas: Canvas) -> LayoutPart:
        tip = "With three or more rewards ticked, plot another one on this axis"
        axes = (
            Button(
                name,
                partial(self._cycle_axis, axis),
                enabled=len(self.trainer.wishes) > 2,
                tip=tip,
                size="small",
            )
            for axis, name in enumerate(("Change across", "Change up"))
        )
        plot = Column(Stretch(self._plot), Panel(Grid(axes), 7))
        show = Column(
            Stretch(Picture(self._paint_showcase)), Paragraph(self._description), self._actions()
        )
        wishes = Column(
            heading("What matters"), *map(self._wish, self._offered), note(_ABOUT), gap=4
        )
        body = Row(FixedWidth(262, Column(Panel(wishes))), Stretch(plot), Stretch(Panel(show, 7)))
        tip = "The algorithm. Trade-offs is nNEAT; the others are its rivals from the same paper."
        trainer = Button(
            f"Trainer: {self.trainer.algorithm}",
            self._next_trainer,
            tip=tip,
            size="small",
            name="Trainer",
        )
        tools = aside(self._totals), trainer, self._pause_button()
        return self.page(f"Trade-offs on {self._level.name}", body, *tools, hints=_HINTS)

    def _wish(self, name: str) -> LayoutPart:
        """Return a reward's row, with buttons that ask for less or more of it."""

        def button(word: str, sign: int) -> LayoutPart:
            ticked, title = self.trainer.wishes.get(name) == sign, f"{reward.label}: {word.lower()}"
            return Button(
                word,
                partial(self._toggle_wish, name, sign),
                selected=ticked,
                size="small",
                name=title,
            )

        reward = REWARDS[name]
        return Row(
            Stretch(Label(reward.label, tip=reward.tip)),
            button("Less", -1),
            button("More", 1),
            gap=3,
        )

    def _actions(self) -> LayoutPart:
        front = Button("Choose the front", self._choose_front, size="small")
        none = Button("Choose none", lambda: self._choose(list(self.chosen.values())), size="small")
        save = Button(
            lambda: f"Save {len(self._selection())} as a team",
            self._save,
            primary=True,
            enabled=lambda: bool(self._selection()),
            name="Save",
        )
        return Column(Grid([front, none]), save, gap=4)

    def _paint_showcase(self, canvas: Canvas, rect: FRect) -> None:
        if self._showcase:
            self._showcase.draw(canvas, rect)

    def _restart(self, team: Team, wishes: dict[str, float], trainer: str) -> None:
        rng = self._stack.rng.spawn(1)[0]
        self.trainer = TradeOffTrainer(team, self._level, wishes, rng, trainer)
        self._axes = [*self.trainer.wishes, *self._offered][:2]
        if self._axes[0] == self._axes[1]:
            self._axes[1] = self._offered[1]
        self._replot()
        self.rebuild()

    def _toggle_wish(self, name: str, sign: int) -> None:
        """Ask for more (`sign` 1) or less (-1) of a reward, or untick it if that is already set."""
        wishes: dict[str, float] = {**self.trainer.wishes}
        wishes[name] = 0 if wishes.get(name) == sign else sign
        if any(wishes.values()):
            self._restart(self.trainer.result(), wishes, self.trainer.algorithm)
        else:
            self._stack.toast("Something must matter. Tick another reward first.")

    def _next_trainer(self) -> None:
        names = list(EVOLVERS)
        following = names[(names.index(self.trainer.algorithm) + 1) % len(names)]
        self._restart(self.trainer.result(), {**self.trainer.wishes}, following)

    def _cycle_axis(self, axis: int) -> None:
        free = [name for name in self.trainer.wishes if name != self._axes[1 - axis]]
        self._axes[axis] = free[(free.index(self._axes[axis]) + 1) % len(free)]
        self._replot()

    def _replot(self) -> None:
        """Rebuild the dots. Chosen or watched soldiers stay, even if the population drops them."""
        front = self.trainer.front()
        if self.shown is None and front:
            self._show(front[0])
        everyone = [*self.trainer.candidates(), *self.chosen.values(), *filter(None, [self.shown])]
        best, (x, y) = {each.genome for each in front}, self._axes
        shown = self.shown.genome if self.shown else None
        self._dots = [
            ScatterPoint(
                each,
                each.measure(x),
                each.measure(y),
                genome in best,
                genome in self.chosen,
                genome is shown,
            )
            for genome, each in {each.genome: each for each in everyone}.items()
        ]

    def _show(self, candidate: ScoredSoldier) -> None:
        self.shown, team = candidate, self.trainer.result([candidate.genome])
        self._showcase = DrillShow(team, self._level)
        self._replot()

    def _choose(self, candidates: list[ScoredSoldier]) -> None:
        """Add `candidates` to the chosen soldiers, or remove them if all are already chosen."""
        these = {each.genome: each for each in candidates}
        if these.keys() <= self.chosen.keys():
            self.chosen = {
                genome: each for genome, each in self.chosen.items() if genome not in these
            }
        else:
            self.chosen |= these
        self._replot()

    def _choose_front(self) -> None:
        self.chosen = {}
        self._choose(self.trainer.front())

    def _selection(self) -> list[Genome]:
        return list(self.chosen) or [each.genome for each in filter(None, [self.shown])]

    def _save(self) -> None:
        team = self.trainer.result(self._selection())

        def save(name: str) -> None:
            pickers.save_new(self._stack, replace(team, name=name))

        text = "A battle or a drill fills its places with copies of these."
        ask_name(self._stack, "Save the team", text, f"{team.name} picks", "Save", save)

    def _axis_titles(self) -> tuple[str, str]:
        words = {1: " (more is better)", -1: " (less is better)", 0: ""}
        x, y = (
            REWARDS[name].label + words[self.trainer.wishes.get(name, 0)] for name in self._axes
        )
        return x, y

    def _totals(self) -> str:
        front = sum(dot.on_front for dot in self._dots)
        return f"Generation {self.trainer.steps}  ·  {front} on the front"

    def _description(self) -> str:
        if (shown := self.shown) is None:
            return ""
        parts = [f"{REWARDS[name].label} {shown.measure(name):.0%}" for name in self.trainer.wishes]
        return "Copies of the ringed soldier:  " + "  ·  ".join(parts)
