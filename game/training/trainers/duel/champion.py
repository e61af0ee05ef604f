"""Our fighters: bred against the bots, their own past, and the habits that beat them."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from evolution import Genome, NeatSettings
from evolution.bounds import bounded, check_bounds
from evolution.genome import Link
from evolution.innovation import action_id, sense_id
from evolution.multiobjective.variation import child_of
from game.control.duel import instincts, reading
from game.control.duel.contenders import Contender, ContenderKind
from game.control.duel.habits import DuelHabit
from game.modes.duel import BOTS, FightScore, FightTerms
from game.training.habit_search import HabitSearch
from game.training.trainers.duel.trainer import DuelTrainer, ScoredFighter
from game.training.trainers.trainer import Map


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

    style = ContenderKind.INSTINCT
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
        sentry = Contender("sentry", ContenderKind.SENTRY)
        quick, quick_sentry = lookahead._replace(delay=0), sentry._replace(delay=0)
        turtle = Contender(
            "turtle", ContenderKind.TURTLE
        )  # or waiting for the foe would always pay
        return [
            [BOTS["random"], famous[0], turtle, lookahead, sentry, quick_sentry],
            [BOTS["script"], *famous[1:], turtle, quick, sentry, quick_sentry, *weak],
            [lookahead, turtle, sentry, quick_sentry, full, full],
        ]

    def _merit(self, scores: Sequence[FightScore]) -> float:
        """A lead counts for less and less, so its hardest opponent counts most."""
        rounds = FightScore._make(np.array(scores, float).T)
        leads = np.array([_lead(score) for score in scores])
        close = np.sum(rounds.close_damage) / max(np.sum(rounds.dealt), 1)
        return float(-np.exp(-3 * leads).mean() - 2 * max(self.settings.close_share - close, 0))


@dataclass(frozen=True, kw_only=True)
class GrandmasterSettings(ChampionSettings):
    """The size of a coevolution, and of its search for habits."""

    tries: int = bounded(150, 6, 10_000)  # new habits that each generation's best is tried against


class GrandmasterTrainer(ChampionTrainer):
    """Networks that can read a habit. Each heat also holds habits that have beaten the best."""

    style, also_takes = ContenderKind.READER, (ContenderKind.INSTINCT,)
    defaults = GrandmasterSettings()
    budget = 40
    _MOST_HABITS, _IN_EACH_HEAT, _SEARCHES = 120, (6, 14, 40), 8
    _TRUST = 3.0  # the first weight from each move's gain to that move

    def finish(self, map_: Map = map) -> None:
        """A longer last heat, of habits and the full search, picks the one who fights."""
        if self.scored:
            strays = [DuelHabit.drawn(self._rng) for _ in range(self.settings.tries)]
            habits = list(map(Contender.with_habit, self._hunt.found + strays))
            genomes, opponents = self.result().genomes, habits + [BOTS["mcts"]] * len(strays)
            rows = self._fight(genomes, opponents, FightTerms(rounds=1), map_)
            losses = [sum(score.outcome <= 0 for score in row) for row in rows]
            self.scored = [self.scored[index] for index in np.argsort(losses, kind="stable")]

    def _equipped(self, genome: Genome) -> Genome:
        if reading.SENSES[0] in genome.senses:
            return genome
        pairs = zip(map(sense_id, reading.SENSES), map(action_id, instincts.ACTIONS), strict=True)
        driven = set(genome.neurons["id"].tolist())
        links = [Link.between(gain, move, self._TRUST) for gain, move in pairs if move in driven]
        linked = genome.with_genes(genome.neuron_genes(), genome.link_genes() + links)
        return linked.aware_of(reading.SENSES)

    @cached_property
    def _hunt(self) -> HabitSearch[DuelHabit]:
        return HabitSearch(DuelHabit, self._MOST_HABITS, self._rng)

    def _work(self, map_: Map) -> None:
        best = self.result().genomes[:1]

        def harm(habits: Sequence[DuelHabit]) -> list[float]:
            opponents = list(map(Contender.with_habit, habits))
            [scores] = self._fight(best, opponents, FightTerms(rounds=1), map_)
            return [-_lead(score) for score in scores]

        self._hunt.search(harm, self.settings.tries)
        super()._work(map_)

    def _heats(self) -> list[list[Contender]]:
        heats = super()._heats()
        heats[-1] += [BOTS["mcts"]] * self._SEARCHES  # or so many habits would drown it out
        return [
            [*bots, *map(Contender.with_habit, self._hunt.opponents(count))]
            for bots, count in zip(heats, self._IN_EACH_HEAT, strict=True)
        ]


def _lead(score: FightScore) -> float:
    """From -1 to 1."""
    return (score.dealt - score.taken) / (score.dealt + score.taken + 100)
