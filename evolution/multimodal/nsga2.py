"""The (mu + lambda) NSGA-II of Schrum and Miikkulainen (2009), which is steered by goals."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from evolution.arguments import check_type
from evolution.bounds import bounded, check_bounds
from evolution.genome import Genome, check_population
from evolution.innovation import BIAS, sense_id
from evolution.kernels import Floats, Ints
from evolution.multimodal import modes
from evolution.multimodal.goals import Goals
from evolution.mutation import MutationSettings, add_link, add_neuron, change_weights, remove_link
from evolution.penalties import check_scores, tamed

# Goals average the scores over generations, so a score far past this size would count for ages.
_LARGEST_SCORE = 100.0
_PAPER_MUTATION = MutationSettings(
    add_neuron=0.2,
    add_link=0.4,
    change_weights=0.8,
    weight_share=0.05,
    weight_step=1.0,
    redraw_share=0.0,
    weight_limit=1_000.0,
)


@dataclass(frozen=True, kw_only=True)
class Nsga2Settings:
    """The settings of `GoalNsga2`.

    The defaults are the Fight or Flight paper's, for networks with one mode. A mode is one full set
    of output neurons. Each change to a child has its own independent chance, including those in
    `mutation`, so one child may get several.

    - `mutation`: the chances and sizes of the changes to weights, links and neurons.
    - `merge`: the chance of merging two hidden neurons.
    - `mode_from_previous`: the chance of adding a mode that the newest mode feeds, MM(P).
    - `mode_at_random`: the chance of adding a mode with random links, MM(R).
    - `mode_by_duplication`: the chance of adding a copy of a mode, MM(D).
    - `delete_mode`: the chance of deleting the least used mode. It needs `GoalNsga2.usage`.
    - `most_modes`: a genome with this many modes gains no more.
    - `crossover`: the chance of copying links from a second, random parent.
    - `crossover_links`: a child with this many links gains no more from crossover.
    - `attainment_cap`: at 0, selection ignores an objective while its goal is met. Above 0, every
      objective always counts, but scores are capped at this value.

    Raises `ValueError` if a setting is out of its range.
    """

    mutation: MutationSettings = field(default=_PAPER_MUTATION)
    merge: float = bounded(0.1, 0, 1)
    mode_from_previous: float = bounded(0.0, 0, 1)
    mode_at_random: float = bounded(0.0, 0, 1)
    mode_by_duplication: float = bounded(0.0, 0, 1)
    delete_mode: float = bounded(0.0, 0, 1)
    most_modes: int = bounded(10, 1, 100)
    crossover: float = bounded(0.0, 0, 1)
    crossover_links: int = bounded(120, 1, 20_000)
    attainment_cap: float = bounded(0.0, 0, 100)

    def __post_init__(self) -> None:
        check_bounds(self)


def select(scores: Floats, count: int, rng: np.random.Generator) -> list[int]:
    """Return the indices of the best `count` rows of `scores`, taking whole Pareto fronts first.

    `scores` has shape (genomes, objectives), and higher is better. A front that does not fit is
    sorted again without the last objective, and so on, and any ties that remain are broken at
    random. List the most important objective first.
    """
    import moocore  # at the top of the file, this would add 50 ms to every start-up

    chosen: list[int] = []
    remaining = rng.permutation(len(scores))
    for objectives in range(scores.shape[1], 0, -1):
        ranks = moocore.pareto_rank(scores[remaining, :objectives], maximise=True)
        for rank in np.unique(ranks):
            front = remaining[ranks == rank]
            if len(chosen) + len(front) > count:
                remaining = front
                break
            chosen += front.tolist()
        else:
            return chosen
    chosen += remaining[: count - len(chosen)].tolist()
    return chosen


class GoalNsga2:
    """NSGA-II that concentrates on the objectives whose goals are not yet met.

    In each generation, call `ask`, evaluate every genome, and pass the scores to `tell`. Scores are
    maximised, and each objective must be scaled so that 0 is its floor and 1 is its goal. List the
    most important objective first. A new run starts with `Goals.unmet(objectives)`.

    The attributes are:

    - `parents`: the current population, whose size never changes.
    - `goals`: the progress towards each goal, which `tell` updates.
    - `usage`: for each parent, how often each of its modes (sets of outputs) acted. While it is
      empty, no mode is deleted.
    """

    def __init__(
        self,
        parents: Sequence[Genome],
        goals: Goals,
        rng: np.random.Generator,
        settings: Nsga2Settings | None = None,
        usage: Sequence[Sequence[int]] = (),
    ) -> None:
        self.parents = list(parents)
        check_population(self.parents, rng)
        if not self.parents:
            raise ValueError("a population needs at least one genome")
        check_type("goals", goals, Goals, "Goals.unmet(2)")
        self.goals = goals
        self.rng = rng
        self.settings = settings or Nsga2Settings()
        check_type("settings", self.settings, Nsga2Settings, "Nsga2Settings(merge=0.2)")
        self.usage = usage
        self._asked: list[Genome] = []

    def ask(self) -> list[Genome]:
        """Return the genomes to evaluate: the parents, followed by one new child of each.

        The parents are evaluated again because scores are noisy. Each call breeds new children.
        """
        self._asked = self.parents + [self._child(index) for index in range(len(self.parents))]
        return list(self._asked)

    def tell(self, scores: Floats, usage: Ints | None = None) -> Floats:
        """Keep the better half of the genomes from the latest `ask` as the new `parents`.

        `scores` has shape (genomes, objectives). `usage`, if given, has shape (genomes, modes), and
        counts how often each mode of each genome acted.

        Return the scores of the new parents, with shape (parents, objectives). The parents are
        sorted by their worst objective, so the best all-rounder comes first. Raises `ValueError` if
        `scores` or `usage` has the wrong shape, or if a score is NaN or plus infinity.
        """
        scores = np.asarray(scores, np.float64)
        if scores.shape != (len(self._asked), len(self.goals.averages)):
            raise ValueError("expected a score for each objective of each genome from `ask`")
        if usage is not None and (usage.ndim != 2 or len(usage) != len(scores)):
            raise ValueError("expected a row of usage for each genome from `ask`")
        check_scores(scores, worst=-np.inf)
        if self.settings.attainment_cap:
            compared = np.minimum(scores, self.settings.attainment_cap)
        else:  # ignore each objective whose goal is met, unless all are met
            wanted = np.logical_not(self.goals.met)
            compared = scores[:, wanted] if wanted.any() else scores
        kept = select(tamed(compared), len(self.parents), self.rng)
        clipped = scores.clip(-_LARGEST_SCORE, _LARGEST_SCORE)
        kept.sort(key=lambda index: (-scores[index].min(), -clipped[index].sum(), index))
        self.parents = [self._asked[index] for index in kept]
        self.usage = () if usage is None else usage[kept].tolist()
        self.goals = self.goals.after(clipped[kept].mean(axis=0))
        return scores[kept]

    def _child(self, index: int) -> Genome:
        child, rng, settings = self.parents[index], self.rng, self.settings
        mutation = settings.mutation

        def happens(chance: float) -> bool:
            return rng.random() < chance

        def gains_mode(chance: float) -> bool:
            return happens(chance) and len(child.modes) < settings.most_modes

        if happens(settings.delete_mode) and self.usage:
            child = modes.delete_mode(child, self.usage[index])
        if happens(settings.crossover):
            child = self._crossed(child, self.parents[rng.integers(len(self.parents))])
        if happens(mutation.change_weights):
            child = change_weights(child, rng, mutation)
        if happens(mutation.add_link):
            child = add_link(child, rng, mutation)
        if happens(mutation.remove_link):
            child = remove_link(child, rng)
        if happens(mutation.add_neuron):
            child = add_neuron(child, rng)
        if happens(settings.merge):
            child = modes.merge_neurons(child, rng)
        if gains_mode(settings.mode_from_previous):
            child = modes.add_mode_from_previous(child)
        if gains_mode(settings.mode_at_random):
            child = modes.add_random_mode(child, rng)
        if gains_mode(settings.mode_by_duplication):
            child = modes.duplicate_mode(child, rng)
        return child

    def _crossed(self, child: Genome, mate: Genome) -> Genome:
        """Copy into `child` about half of the mate's links whose ends the child also has.

        NEAT's crossover would pass on little here, as sparse networks share few links.
        """
        if mate.activations != child.activations:
            return child
        neurons = child.neuron_genes()
        targets = {neuron.id for neuron in neurons}
        sources = targets | {BIAS, *map(sense_id, child.senses)}
        links = {link.id: link for link in child.link_genes()}
        for link, draw in zip(mate.link_genes(), self.rng.random(len(mate.links)), strict=True):
            fits = link.id in links or len(links) < self.settings.crossover_links
            if draw < 0.5 and fits and link.source in sources and link.target in targets:
                links[link.id] = link
        return child.with_genes(neurons, links.values())
