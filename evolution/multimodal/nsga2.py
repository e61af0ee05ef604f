"""The paper's (mu + lambda) NSGA-II, steered by goals."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from evolution.bounds import bounded, check_bounds
from evolution.genome import Genome
from evolution.innovation import BIAS, sense_id
from evolution.kernels import Floats, Ints
from evolution.multimodal import modes
from evolution.multimodal.goals import Goals
from evolution.mutation import MutationSettings, add_link, add_neuron, change_weights, remove_link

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
    """The chance of each change to a child. Unlike NEAT's, they are independent of each other.

    The defaults are the paper's with one mode.
    """

    mutation: MutationSettings = field(default=_PAPER_MUTATION)
    merge: float = bounded(0.1, 0, 1)
    mode_from_previous: float = bounded(0.0, 0, 1)  # MM(P)
    mode_at_random: float = bounded(0.0, 0, 1)  # MM(R)
    mode_by_duplication: float = bounded(0.0, 0, 1)  # MM(D)
    delete_mode: float = bounded(0.0, 0, 1)
    most_modes: int = bounded(10, 1, 100)
    crossover: float = bounded(0.0, 0, 1)
    crossover_links: int = bounded(120, 1, 20_000)  # a child gains no links from a mate past this
    # Above 0, all objectives stay on, but attainment past this counts for no more.
    attainment_cap: float = bounded(0.0, 0, 100)

    def __post_init__(self) -> None:
        check_bounds(self)


def select(scores: Floats, count: int, rng: np.random.Generator) -> list[int]:
    """The best `count` rows of `scores`, by Pareto front. Higher is better.

    A front that does not fit is sorted again without the last objective, and so on; in the end
    chance decides. So list the most important objective first.
    """
    import moocore  # here, since it adds a twentieth of a second to every start

    chosen: list[int] = []
    left = rng.permutation(len(scores))
    for objectives in range(scores.shape[1], 0, -1):
        ranks = moocore.pareto_rank(scores[left, :objectives], maximise=True)
        for rank in np.unique(ranks):
            front = left[ranks == rank]
            if len(chosen) + len(front) > count:
                left = front
                break
            chosen += front.tolist()
        else:
            return chosen
    chosen += left[: count - len(chosen)].tolist()
    return chosen


class GoalNsga2:
    """`ask` for genomes, evaluate them all, and `tell` their scores.

    Scores are attainments: each objective on a scale where its floor is 0 and its goal is 1.
    `usage` says how often each parent's modes acted, for `delete_mode`.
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
        self.goals = goals
        self.rng = rng
        self.settings = settings or Nsga2Settings()
        self.usage = usage
        self._asked: list[Genome] = []

    def ask(self) -> list[Genome]:
        """The parents, since noisy scores must be earned again, and then a child of each."""
        self._asked = self.parents + [self._child(index) for index in range(len(self.parents))]
        return list(self._asked)

    def tell(self, scores: Floats, usage: Ints | None = None) -> Floats:
        """Keep the better half, best all-rounder first, and return their scores."""
        if scores.shape != (len(self._asked), len(self.goals.averages)):
            raise ValueError("expected a score for each objective of each genome from `ask`")
        if self.settings.attainment_cap:
            judged = np.minimum(scores, self.settings.attainment_cap)
        else:  # an objective rests while its goal is met
            wanted = np.logical_not(self.goals.met)
            judged = scores[:, wanted] if wanted.any() else scores
        kept = select(judged, len(self.parents), self.rng)
        kept.sort(key=lambda index: (-scores[index].min(), -scores[index].sum(), index))
        self.parents = [self._asked[index] for index in kept]
        self.usage = () if usage is None else usage[kept].tolist()
        self.goals = self.goals.after(scores[kept].mean(axis=0))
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
        """Take half of the mate's links that fit between the child's own nodes.

        NEAT's crossover would pass on little here, as sparse networks share few links.
        """
        if mate.activation != child.activation:
            return child
        neurons = child.neuron_genes()
        targets = {neuron.id for neuron in neurons}
        sources = targets | {BIAS, *map(sense_id, child.senses)}
        links = {link.id: link for link in child.link_genes()}
        for link, die in zip(mate.link_genes(), self.rng.random(len(mate.links)), strict=True):
            room = link.id in links or len(links) < self.settings.crossover_links
            if die < 0.5 and room and link.source in sources and link.target in targets:
                links[link.id] = link
        return child.with_genes(neurons, links.values())
