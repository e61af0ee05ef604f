"""Training the paper's ANNBot."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from evolution import Activation, Genome, NeatSettings, NNeat
from evolution.bounds import bounded, check_bounds
from evolution.kernels import Floats
from game.control.duel import annbot
from game.control.duel.contenders import ContenderKind
from game.modes.duel import BOTS, ROUND_FRAMES, FightTerms
from game.training.trainers.duel.trainer import DuelTrainer, ScoredFighter
from game.training.trainers.trainer import Map


@dataclass(frozen=True, kw_only=True)
class AnnBotSettings:
    """The size of a run. The paper has three rounds of 3,600 frames, and 212 iterations."""

    population: int = bounded(50, 2, 2_000)
    fights: int = bounded(5, 1, 1_000)  # against each of the two searches
    random_fights: int = bounded(5, 0, 1_000)  # the searches never attack wildly, as people do
    rounds: int = bounded(1, 1, 99)
    frames: int = bounded(ROUND_FRAMES // 2, 60, 10 * ROUND_FRAMES)
    iterations: int = bounded(40, 1, 100_000)
    forecast: int = bounded(1, 0, 1)  # 0 leaves new networks to see the game a delay late
    steep: int = bounded(0, 0, 1)  # 1 gives new networks the paper's sigmoid
    final: int = bounded(1, 0, 1)  # 1 ranks the last population by fresh fights, as the paper does
    neat: NeatSettings = field(default_factory=NeatSettings)

    def __post_init__(self) -> None:
        check_bounds(self)


class AnnBotTrainer(DuelTrainer):
    """nNEAT with QD on the paper's four objectives, against two variants of MCTS."""

    style = ContenderKind.ANNBOT
    defaults = AnnBotSettings()
    budget = 331  # 5,000 evaluations
    _evolver: NNeat | None = None

    def _recruit(self) -> Genome:
        channels = (
            annbot.FORECAST_SENSES if self.settings.forecast else annbot.SENSES,
            annbot.ACTIONS,
        )
        # Close attacks lie in a middle band of one output, which a steep sigmoid hardly ever gives.
        activation = Activation.STEEP if self.settings.steep else Activation.SIGMOID
        return Genome.dense(*channels, self._rng, activation, strength=2.5, bias=False)

    def finish(self, map_: Map = map) -> None:
        """Each was judged once, so the leader may only have been lucky."""
        if self.settings.final and self._evolver:
            self._rank(self._evolver.genomes, self._judge(self._evolver.genomes, map_))

    def _work(self, map_: Map) -> None:
        evolver = self._evolver or NNeat(self._founders, self._rng, self.settings.neat)
        evolver.tell(objectives := self._judge(evolver.ask(), map_))
        self._evolver, self.evaluations = evolver, self.evaluations + len(objectives)
        self._rank(evolver.genomes, evolver.objectives)

    def _judge(self, genomes: Sequence[Genome], map_: Map) -> Floats:
        """(genomes, the four objectives): the means over their fights."""
        settings: AnnBotSettings = self.settings
        searches = [
            BOTS[n]._replace(iterations=settings.iterations) for n in ("mcts", "mcts-ranged")
        ]
        terms = FightTerms(settings.rounds, settings.frames)
        opponents = searches * settings.fights + [BOTS["random"]] * settings.random_fights
        scores = self._fight(genomes, opponents, terms, map_)
        return np.asarray(np.mean([[s.objectives(terms.frames) for s in row] for row in scores], 1))

    def _rank(self, genomes: Sequence[Genome], objectives: Floats) -> None:
        rows = zip(genomes, objectives.tolist(), strict=True)
        by_rounds_won = sorted(rows, key=lambda row: (row[1][0], row[1][1] + row[1][2]))
        self.scored = [
            ScoredFighter(genome, 1_000 * (1 - f[1]), 1_000 * f[2]) for genome, f in by_rounds_won
        ]
