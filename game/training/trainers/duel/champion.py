"""The trainers of our own fighters.

Networks evolve against the bots, a hall of fame of earlier champions, and the habits (fixed loops
of moves) that beat them.
"""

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
    """The settings of a `ChampionTrainer` run."""

    population: int = bounded(8, 2, 2_000)
    children: int = bounded(88, 1, 2_000)  # in each generation
    # A network loses fitness if less than this share of its damage comes from close attacks.
    close_share: float = bounded(0.45, 0, 1)
    neat: NeatSettings = field(
        default=NeatSettings(
            weight_range=1.0, weight_share=0.03, add_link=0, crossover=0.3, mutation=0.9
        )
    )

    def __post_init__(self) -> None:
        check_bounds(self)


class ChampionTrainer(DuelTrainer):
    """A trainer that selects each generation in three heats, each costlier than the last.

    In a heat, parents and children all fight the same opponents, and then the worst drop out. The
    next heat is held only if the leaders have dealt at least as much damage as they took. The
    predictor bot is never an opponent, because it is kept for testing.
    """

    style = ContenderKind.INSTINCT
    defaults = ChampionSettings()
    budget = 80
    _HALL_INTERVAL = 5  # generations between additions to the hall of fame
    _HALL_CAPACITY = 40  # a hall of fame of this size drops every second member
    _WEAK_ITERATIONS = 50  # for the cheaper tree search opponents

    def _random_genome(self) -> Genome:
        return Genome.dense(instincts.SENSES, instincts.ACTIONS, self._rng, strength=0.3)

    def _work(self, map_: Map) -> None:
        settings, rng = self.settings, self._rng
        parents = list(self.result().genomes)
        pairs = np.sort(rng.integers(len(parents), size=(settings.children, 2))).tolist()
        candidates = parents + [
            child_of(parents[a], parents[b], rng, settings.neat) for a, b in pairs
        ]
        self.evaluations += settings.children
        scores: dict[Genome, list[FightScore]] = {genome: [] for genome in candidates}
        for opponents in self._heats():
            results = self._fight(candidates, opponents, FightTerms(rounds=1), map_)
            for genome, row in zip(candidates, results, strict=True):
                scores[genome] += row
            candidates.sort(key=lambda genome: -self._fitness(scores[genome]))
            leaders = [row for genome in candidates[: len(parents)] for row in scores[genome]]
            if sum(score.dealt - score.taken for score in leaders) < 0:
                break
            candidates = candidates[: max(len(candidates) // 3 + 2, len(parents))]
        if self.steps % self._HALL_INTERVAL == 0:
            hall = self.hall_of_fame
            self.hall_of_fame = [
                *(hall[::2] if len(hall) >= self._HALL_CAPACITY else hall),
                candidates[0],
            ]
        means = {
            g: FightScore._make(np.mean(scores[g], axis=0)) for g in candidates[: len(parents)]
        }
        self.scored = [
            ScoredFighter(genome, mean.dealt, mean.taken) for genome, mean in means.items()
        ]

    def _heats(self) -> list[list[Contender]]:
        """Return the opponents of each heat, cheapest heat first."""
        hall = self.hall_of_fame or self._founders
        past_champions = [
            Contender.of(hall[index]) for index in self._rng.integers(len(hall), size=3)
        ]
        lookahead, full, ranged = BOTS["lookahead"], BOTS["mcts"], BOTS["mcts-ranged"]
        weak = [search._replace(iterations=self._WEAK_ITERATIONS) for search in (full, ranged)]
        # Networks are predictable, so they also meet partners who see each move as it begins.
        sentry = Contender("sentry", ContenderKind.SENTRY)
        quick, quick_sentry = lookahead._replace(delay=0), sentry._replace(delay=0)
        # Without a partner that only guards, waiting for the foe to attack would always pay.
        turtle = Contender("turtle", ContenderKind.TURTLE)
        return [
            [BOTS["random"], past_champions[0], turtle, lookahead, sentry, quick_sentry],
            [BOTS["script"], *past_champions[1:], turtle, quick, sentry, quick_sentry, *weak],
            [lookahead, turtle, sentry, quick_sentry, full, full],
        ]

    def _fitness(self, scores: Sequence[FightScore]) -> float:
        """Return a network's fitness from the scores of its fights. Higher is better.

        A lead in damage has diminishing returns, so the hardest opponent counts most. Dealing too
        little damage with close attacks is penalised.
        """
        rounds = FightScore._make(np.array(scores, float).T)
        leads = np.array([_lead(score) for score in scores])
        close = np.sum(rounds.close_damage) / max(np.sum(rounds.dealt), 1)
        return float(-np.exp(-3 * leads).mean() - 2 * max(self.settings.close_share - close, 0))


@dataclass(frozen=True, kw_only=True)
class GrandmasterSettings(ChampionSettings):
    """The settings of a `GrandmasterTrainer` run."""

    tries: int = bounded(150, 6, 10_000)  # new habits tried against each generation's best network


class GrandmasterTrainer(ChampionTrainer):
    """A trainer of networks that also have the `reading` senses, which predict a foe's habit.

    Each generation searches for habits that beat the best network, and adds them to every heat.
    """

    style, also_takes = ContenderKind.READER, (ContenderKind.INSTINCT,)
    defaults = GrandmasterSettings()
    budget = 40
    _MOST_HABITS = 120  # the most habits that the habit search keeps
    _HABITS_IN_EACH_HEAT = (6, 14, 40)
    _EXTRA_MCTS_FIGHTS = 8  # extra fights against the tree search bot in the last heat
    _GAIN_WEIGHT = 3.0  # the initial weight of the link from each move's `gain` sense to its output

    def finish(self, map_: Map = map) -> None:
        """Rank the population by one longer heat, against habits and the full tree search.

        The network that fails to win the fewest fights goes first, and so is the one that fights.
        """
        if self.scored:
            random_habits = [DuelHabit.drawn(self._rng) for _ in range(self.settings.tries)]
            habits = list(map(Contender.with_habit, self._habit_search.found + random_habits))
            genomes, opponents = self.result().genomes, habits + [BOTS["mcts"]] * len(random_habits)
            rows = self._fight(genomes, opponents, FightTerms(rounds=1), map_)
            losses = [sum(score.outcome <= 0 for score in row) for row in rows]
            self.scored = [self.scored[index] for index in np.argsort(losses, kind="stable")]

    def _with_needed_senses(self, genome: Genome) -> Genome:
        """Return the genome with the `gain` senses, each linked to its move, if it lacks them."""
        if reading.SENSES[0] in genome.senses:
            return genome
        pairs = zip(map(sense_id, reading.SENSES), map(action_id, instincts.ACTIONS), strict=True)
        driven = set(genome.neurons["id"].tolist())
        links = [
            Link.between(gain, move, self._GAIN_WEIGHT) for gain, move in pairs if move in driven
        ]
        linked = genome.with_genes(genome.neuron_genes(), genome.link_genes() + links)
        return linked.aware_of(reading.SENSES)

    @cached_property
    def _habit_search(self) -> HabitSearch[DuelHabit]:
        return HabitSearch(DuelHabit, self._MOST_HABITS, self._rng)

    def _work(self, map_: Map) -> None:
        best = self.result().genomes[:1]

        def harm(habits: Sequence[DuelHabit]) -> list[float]:
            opponents = list(map(Contender.with_habit, habits))
            [scores] = self._fight(best, opponents, FightTerms(rounds=1), map_)
            return [-_lead(score) for score in scores]

        self._habit_search.search(harm, self.settings.tries)
        super()._work(map_)

    def _heats(self) -> list[list[Contender]]:
        heats = super()._heats()
        # Without extra fights against the tree search, the many habits would outweigh it.
        heats[-1] += [BOTS["mcts"]] * self._EXTRA_MCTS_FIGHTS
        return [
            [*bots, *map(Contender.with_habit, self._habit_search.opponents(count))]
            for bots, count in zip(heats, self._HABITS_IN_EACH_HEAT, strict=True)
        ]


def _lead(score: FightScore) -> float:
    """Return the damage dealt less the damage taken, scaled to lie between -1 and 1."""
    return (score.dealt - score.taken) / (score.dealt + score.taken + 100)
