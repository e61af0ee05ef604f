"""An experiment on what ANNBot, the fighting network of a 2020 paper, needs in order to win.

It compares a forecast that makes up for the delay in its senses with the cheap projectiles of the
paper's game.
"""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass

from msgspec.structs import replace

from game.lab.experiment import ConditionRuns, Experiment, Figure, Findings, Run, plot_pairs
from game.modes.duel import BOTS, DuelJob, FightTerms, tally, warm_up_duel
from game.storage.moves import load_moves
from game.training.trainers.duel.annbot import AnnBotSettings, AnnBotTrainer
from game.worlds.duel.moves import Action, MoveSet

_PAPER_SETTINGS = AnnBotSettings(forecast=0, steep=1, random_fights=0)
VARIANTS = {
    "paper": (_PAPER_SETTINGS, False),
    "forecast": (dataclasses.replace(_PAPER_SETTINGS, forecast=1), False),
    "cheap-shots": (_PAPER_SETTINGS, True),
    "both": (dataclasses.replace(_PAPER_SETTINGS, forecast=1), True),
    "ours": (AnnBotSettings(), False),
}
"""Each variant's training settings, and whether projectiles are as cheap as in the nNEAT paper."""

_TESTS = {"random": 100, "mcts": 20}  # the number of full-length test fights against each bot


def with_cheap_shots(moves: MoveSet) -> MoveSet:
    """Return a copy of `moves` in which light projectiles cost what they did in the paper's game.

    There, the light projectile earned back its energy, and in the air it was free.
    """
    entries = dict(moves.entries)
    entries[Action.SPARK] = replace(entries[Action.SPARK], cost=2, gain=(3, 5))
    entries[Action.AIR_SPARK] = replace(entries[Action.AIR_SPARK], cost=0)
    return MoveSet({action.name.lower(): move for action, move in entries.items()})


@dataclass(frozen=True)
class AnnBotStudy(Experiment):
    """An experiment in which each run trains one ANNBot, and then tests it.

    Training uses the short fights that are the trainer's default.
    """

    name = "annbot"
    runs = 3
    variants: tuple[str, ...]
    generations: int

    def warm_up(self) -> None:
        list(warm_up_duel(load_moves()))

    @property
    def conditions(self) -> Sequence[str]:
        return self.variants

    def options_of(self, condition: str) -> object:
        return self.generations

    def run(self, condition: str, seed: int) -> Run:
        settings, cheap = VARIANTS[condition]
        moves = with_cheap_shots(load_moves()) if cheap else load_moves()
        trainer = AnnBotTrainer(moves, seed, settings)
        for _ in range(self.generations):
            trainer.step()
        trainer.finish()
        fighter, result = trainer.result().contender, Run()
        for name, count in _TESTS.items():
            fights = (DuelJob(moves, fighter, BOTS[name], FightTerms(), n) for n in range(count))
            record = tally([each.fight() for each in fights])
            result |= {name: record["won"] / count, f"close_v_{name}": record["close_share"]}
        return result

    def summarise(self, runs: dict[str, ConditionRuns]) -> Findings:
        table = [["Fights won by each run", *(f"Against {name}" for name in _TESTS)]]
        for variant, group in runs.items():
            shares = (", ".join(map("{:.0%}".format, group.column(name))) for name in _TESTS)
            table.append([variant, *shares])
        means = {v: {name: group.mean(name) for name in _TESTS} for v, group in runs.items()}
        return Findings({"variants": means}, table)

    def plot(self, runs: dict[str, ConditionRuns], figure: Figure) -> None:
        shares = {name: [group.mean(name) for group in runs.values()] for name in _TESTS}
        plot_pairs(figure, runs, shares, "of fights won")
