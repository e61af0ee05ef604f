"""The trainer for ANNBot, the fighting network of Künzel and Meyer-Nieberg's paper (2020)."""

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
    """The settings for evolving ANNBot, the nNEAT paper's fighter.

    That paper used fights of 3 rounds of 3,600 frames, and 212 iterations.
    """

    population: int = bounded(50, 2, 2_000)
    fights: int = bounded(5, 1, 1_000)  # against each of the two tree search bots
    # Fights against the random bot. People attack wildly, and the tree search bots never do.
    random_fights: int = bounded(5, 0, 1_000)
    rounds: int = bounded(1, 1, 99)
    frames: int = bounded(ROUND_FRAMES // 2, 60, 10 * ROUND_FRAMES)  # in each round
    iterations: int = bounded(40, 1, 100_000)  # of the opponents' tree search
    # With 1, new networks sense a forecast of the present. With 0, they sense the delayed game.
    forecast: int = bounded(1, 0, 1)
    steep: int = bounded(0, 0, 1)  # 1 gives new networks the paper's steep sigmoid
    final: int = bounded(1, 0, 1)  # 1 ranks the last population by fresh fights, as the paper does
    neat: NeatSettings = field(default_factory=NeatSettings)

    def __post_init__(self) -> None:
        check_bounds(self)


class AnnBotTrainer(DuelTrainer):
    """A trainer that runs nNEAT on the paper's four objectives, against two tree search bots.

    nNEAT is a multi-objective NEAT. Here it ranks networks with its QD (quality times diversity)
    sorter.
    """

    style = ContenderKind.ANNBOT
    defaults = AnnBotSettings()
    budget = 331  # generations, which come to 5,000 evaluations
    _evolver: NNeat | None = None

    def _random_genome(self) -> Genome:
        channels = (
            annbot.FORECAST_SENSES if self.settings.forecast else annbot.SENSES,
            annbot.ACTIONS,
        )
        # Close attacks need a middling value of one output, which a steep sigmoid seldom gives.
        activation = Activation.STEEP if self.settings.steep else Activation.SIGMOID
        return Genome.dense(*channels, self._rng, activation, strength=2.5, bias=False)

    def finish(self, map_: Map = map) -> None:
        """Rank the last population by fresh fights, if the `final` setting asks for it.

        Each network was evaluated only once, so the leader may only have been lucky.
        """
        if self.settings.final and self._evolver:
            self._rank(self._evolver.genomes, self._evaluate(self._evolver.genomes, map_))

    def _work(self, map_: Map) -> None:
        evolver = self._evolver or NNeat(self._founders, self._rng, self.settings.neat)
        evolver.tell(objectives := self._evaluate(evolver.ask(), map_))
        self._evolver, self.evaluations = evolver, self.evaluations + len(objectives)
        self._rank(evolver.genomes, evolver.objectives)

    def _evaluate(self, genomes: Sequence[Genome], map_: Map) -> Floats:
        """Return each genome's objectives, averaged over its fights, with shape (genomes, 4)."""
        settings: AnnBotSettings = self.settings
        searches = [
            BOTS[n]._replace(iterations=settings.iterations) for n in ("mcts", "mcts-ranged")
        ]
        terms = FightTerms(settings.rounds, settings.frames)
        opponents = searches * settings.fights + [BOTS["random"]] * settings.random_fights
        scores = self._fight(genomes, opponents, terms, map_)
        return np.asarray(np.mean([[s.objectives(terms.frames) for s in row] for row in scores], 1))

    def _rank(self, genomes: Sequence[Genome], objectives: Floats) -> None:
        """Fill `scored`, best first: by rounds won, and then by damage dealt less damage taken."""
        rows = zip(genomes, objectives.tolist(), strict=True)
        by_rounds_won = sorted(rows, key=lambda row: (row[1][0], row[1][1] + row[1][2]))
        self.scored = [
            ScoredFighter(genome, 1_000 * (1 - f[1]), 1_000 * f[2]) for genome, f in by_rounds_won
        ]
