"""Training fighters: the paper's ANNBot, and our coevolved champion."""

from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, NamedTuple

import numpy as np

from evolution import Activation, Genome, NeatSettings, NNeat
from evolution.bounds import bounded, check_bounds
from evolution.multiobjective.variation import child_of
from game.control.brains import fill_slots
from game.control.duel import annbot, instincts
from game.control.duel.contenders import Contender, Style
from game.modes.duel import BOTS, ROUND_FRAMES, FightScore, FightTerms, Pairing
from game.training.trainers.trainer import Map, Summary, Trainer
from game.worlds.duel.moves import MoveSet


@dataclass(frozen=True, eq=False, kw_only=True)
class FighterPopulation:
    """A population, as a fighter's file holds it. Its first genome is the one that fights."""

    name: str
    genomes: tuple[Genome, ...]
    hall_of_fame: tuple[Genome, ...] = ()
    evaluations: int = 0

    @property
    def contender(self) -> Contender:
        """The first network as a contender in a duel."""
        return Contender.of(self.genomes[0], self.name)


class ScoredFighter(NamedTuple):
    """A network, and how it did in its latest trials."""

    genome: Genome
    dealt: float  # in a full round
    taken: float


class DuelTrainer(Trainer[FighterPopulation]):
    """Evolves networks of one `style`, new or from `start`. `scored` has them best first."""

    style: ClassVar[Style]
    defaults: ClassVar[Any]
    log_columns = ("generation", "evaluations", "dealt", "taken")

    def __init__(
        self,
        moves: MoveSet,
        seed: int,
        settings: Any = None,
        start: FighterPopulation | None = None,
    ) -> None:
        if start and start.contender.style != self.style:
            raise ValueError(f"{start.name} has the controls of the other trainer")
        self.settings = settings or self.defaults
        self.scored: list[ScoredFighter] = []
        self.hall_of_fame = list(start.hall_of_fame if start else ())
        self.evaluations = start.evaluations if start else 0
        self.frames, self.name, self._earlier = 0, "", self.evaluations
        self._moves, self._rng = moves, np.random.default_rng(seed)
        size = self.settings.population
        self._founders = (
            fill_slots(size, start.genomes) if start else [self._recruit() for _ in range(size)]
        )

    def status(self) -> str:
        return f"the best deals {self.scored[0].dealt:.0f} and takes {self.scored[0].taken:.0f}"

    def log_row(self) -> list[object]:
        _, dealt, taken = self.scored[0]
        return [self.steps, self.evaluations, round(dealt), round(taken)]

    def summary(self) -> Summary:
        figures = {"ticks": self.frames, "births": self.evaluations - self._earlier}
        return super().summary()._replace(figures=figures | {"generations": self.steps})

    def result(self) -> FighterPopulation:
        return FighterPopulation(
            name=self.name,
            genomes=tuple([fighter.genome for fighter in self.scored] or self._founders),
            hall_of_fame=tuple(self.hall_of_fame),
            evaluations=self.evaluations,
        )

    @abstractmethod
    def _recruit(self) -> Genome:
        """A random network."""

    def _fight(
        self,
        genomes: Sequence[Genome],
        opponents: Sequence[Contender],
        terms: FightTerms,
        map_: Map,
    ) -> list[list[FightScore]]:
        """Each genome's score against each opponent. All get the same seeds."""
        seeds = self._rng.integers(2**31, size=len(opponents)).tolist()
        pairings = [
            Pairing(self._moves, Contender.of(genome), opponent, terms, seed)
            for genome in genomes
            for opponent, seed in zip(opponents, seeds, strict=True)
        ]
        self.frames += len(pairings) * terms.rounds * terms.frames
        scores = iter(map_(Pairing.fight, pairings))
        return [[next(scores) for _ in opponents] for _ in genomes]


@dataclass(frozen=True, kw_only=True)
class AnnBotSettings:
    """The size of a run. The paper has three rounds of 3,600 frames, and 212 iterations."""

    population: int = bounded(50, 2, 2_000)
    fights: int = bounded(5, 1, 1_000)  # against each of the two searches
    rounds: int = bounded(1, 1, 99)
    frames: int = bounded(ROUND_FRAMES // 2, 60, 10 * ROUND_FRAMES)
    iterations: int = bounded(40, 1, 100_000)
    neat: NeatSettings = field(default_factory=NeatSettings)

    def __post_init__(self) -> None:
        check_bounds(self)


class AnnBotTrainer(DuelTrainer):
    """nNEAT with QD on the paper's four objectives, against two variants of MCTS."""

    style = Style.ANNBOT
    defaults = AnnBotSettings()
    budget = 331  # 5,000 evaluations
    _evolver: NNeat | None = None

    def _recruit(self) -> Genome:
        channels = annbot.SENSES, annbot.ACTIONS
        return Genome.dense(*channels, self._rng, Activation.STEEP, strength=2.5, bias=False)

    def _work(self, map_: Map) -> None:
        settings: AnnBotSettings = self.settings
        evolver = self._evolver = self._evolver or NNeat(self._founders, self._rng, settings.neat)
        searches = [
            BOTS[n]._replace(iterations=settings.iterations) for n in ("mcts", "mcts-ranged")
        ]
        terms = FightTerms(settings.rounds, settings.frames)
        scores = self._fight(evolver.ask(), searches * settings.fights, terms, map_)
        evolver.tell([np.mean([s.objectives(terms.frames) for s in row], axis=0) for row in scores])
        self.evaluations += len(scores)
        rows = zip(evolver.genomes, evolver.objectives.tolist(), strict=True)
        by_rounds_won = sorted(rows, key=lambda row: (row[1][0], row[1][1] + row[1][2]))
        self.scored = [
            ScoredFighter(genome, 1_000 * (1 - f[1]), 1_000 * f[2]) for genome, f in by_rounds_won
        ]


@dataclass(frozen=True, kw_only=True)
class ChampionSettings:
    """The size of a coevolution."""

    population: int = bounded(8, 2, 2_000)
    children: int = bounded(88, 1, 2_000)
    close_share: float = bounded(0.45, 0, 1)  # of its damage; less than this is punished
    neat: NeatSettings = field(
        default=NeatSettings(
            weight_range=1.0, weight_share=0.03, add_link=0, crossover=0.3, mutation=0.9
        )
    )

    def __post_init__(self) -> None:
        check_bounds(self)


class ChampionTrainer(DuelTrainer):
    """Parents and children race through ever costlier heats, and the worst drop out of each.

    Until the leaders are winning one heat, no costlier one is held. The predictor is never an
    opponent: it is kept for testing.
    """

    style = Style.INSTINCT
    defaults = ChampionSettings()
    budget = 80
    _CROWNING, _MOST_FAMOUS, _WEAK_SEARCH = 5, 40, 50

    def _recruit(self) -> Genome:
        return Genome.dense(instincts.SENSES, instincts.ACTIONS, self._rng, strength=0.3)

    def _work(self, map_: Map) -> None:
        settings, rng = self.settings, self._rng
        parents = list(self.result().genomes)
        pairs = np.sort(rng.integers(len(parents), size=(settings.children, 2))).tolist()
        field = parents + [child_of(parents[a], parents[b], rng, settings.neat) for a, b in pairs]
        self.evaluations += settings.children
        scores: dict[Genome, list[FightScore]] = {genome: [] for genome in field}
        for opponents in self._heats():
            results = self._fight(field, opponents, FightTerms(rounds=1), map_)
            for genome, row in zip(field, results, strict=True):
                scores[genome] += row
            field.sort(key=lambda genome: -self._merit(scores[genome]))
            leaders = [row for genome in field[: len(parents)] for row in scores[genome]]
            if sum(score.dealt - score.taken for score in leaders) < 0:
                break
            field = field[: max(len(field) // 3 + 2, len(parents))]
        if self.steps % self._CROWNING == 0:
            hall = self.hall_of_fame
            self.hall_of_fame = [*(hall[::2] if len(hall) >= self._MOST_FAMOUS else hall), field[0]]
        means = {g: FightScore._make(np.mean(scores[g], axis=0)) for g in field[: len(parents)]}
        self.scored = [
            ScoredFighter(genome, mean.dealt, mean.taken) for genome, mean in means.items()
        ]

    def _heats(self) -> list[list[Contender]]:
        hall = self.hall_of_fame or self._founders
        famous = [Contender.of(hall[index]) for index in self._rng.integers(len(hall), size=3)]
        lookahead, full, ranged = BOTS["lookahead"], BOTS["mcts"], BOTS["mcts-ranged"]
        weak = [search._replace(iterations=self._WEAK_SEARCH) for search in (full, ranged)]
        # Networks are predictable, so they also meet partners who see each move as it begins.
        sentry = Contender("sentry", Style.SENTRY)
        quick, quick_sentry = lookahead._replace(delay=0), sentry._replace(delay=0)
        turtle = Contender("turtle", Style.TURTLE)  # or waiting for the foe would always pay
        return [
            [BOTS["random"], famous[0], turtle, lookahead, sentry, quick_sentry],
            [BOTS["script"], *famous[1:], turtle, quick, sentry, quick_sentry, *weak],
            [lookahead, turtle, sentry, quick_sentry, full, full],
        ]

    def _merit(self, scores: Sequence[FightScore]) -> float:
        """A lead counts for less and less, so its hardest opponent counts most."""
        rounds = FightScore._make(np.array(scores, float).T)
        leads = np.asarray(rounds.dealt - rounds.taken) / (rounds.dealt + rounds.taken + 100)
        close = np.sum(rounds.close_damage) / max(np.sum(rounds.dealt), 1)
        return float(-np.exp(-3 * leads).mean() - 2 * max(self.settings.close_share - close, 0))


DUEL_TRAINERS: dict[str, type[DuelTrainer]] = {"annbot": AnnBotTrainer, "champion": ChampionTrainer}


def trainer_of(fighter: FighterPopulation) -> str:
    """The name of the trainer that has this fighter's controls."""
    style = fighter.contender.style
    return next(name for name, trainer in DUEL_TRAINERS.items() if trainer.style == style)
