"""How boldly a squad breeds, which depends on how much of it fails and on how much luck counts."""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from evolution import Genome, RtNeat, RtNeatSettings
from evolution.innovation import action_id
from game.training.team import TrainingSettings

# When the whole squad fails at a boldness of 1, these are added to the share of the squad that is
# young, to a child's number of mutations, and to the factor that scales the weight step and the
# chances of structural mutations.
_MORE_YOUNG, _MORE_MUTATIONS, _MORE_CHANGE = 0.35, 1.2, 1.5
_BLENDED_PARENTS = 6
_BLENDED_GROWTH = 0.2  # blended brains already have every direct link, so they add fewer
_BLENDED_REACH = 2.5  # scales `weight_share`, so that by default every weight of a blend moves
# A blend's weights are never redrawn. Instead `redraw_share` times these numbers is the share of a
# step by which each is pulled towards 0: the first for most links, and the second for aiming ones.
_PULL, _AIM_PULL = 0.6, 2.6
_AIM_STEP = 0.4  # the share of a step by which an aiming link moves


@lru_cache(maxsize=256)  # it is asked after every life, and making settings checks all their bounds
def spurred(settings: TrainingSettings, failing: float) -> RtNeatSettings:
    """Return rtNEAT's settings for a squad in which the share `failing` fails.

    A squad that is stuck breeds many heavily mutated children, and so finds a way out. A squad that
    has the skill breeds a few lightly mutated ones, so that its newborns have the skill too.
    """
    calm, mutation, spur = settings.rtneat, settings.rtneat.mutation, settings.boldness * failing
    scale = 1.0 + spur * _MORE_CHANGE
    bold = replace(
        mutation,
        weight_step=min(mutation.weight_step * scale, 100.0),
        add_neuron=min(mutation.add_neuron * scale, 1.0),
        add_link=min(mutation.add_link * scale, 1.0),
        remove_link=min(mutation.remove_link * scale, 1.0),
    )
    return replace(
        calm,
        young_share=min(calm.young_share + spur * _MORE_YOUNG, 0.9),
        extra_mutations=min(calm.extra_mutations + spur * _MORE_MUTATIONS, 100.0),
        mutation=bold,
    )


@lru_cache(maxsize=256)
def blending(settings: TrainingSettings, young: float, step: float) -> RtNeatSettings:
    """Return rtNEAT's settings for a task in which one life is mostly luck.

    A child is then the mean of several good parents, in which their luck cancels out, and every one
    of its weights moves. `young` and `step` scale the usual share of newborns and size of a move.
    """
    usual, mutation = settings.rtneat, settings.rtneat.mutation
    return replace(
        usual,
        young_share=min(max(usual.young_share * young, 0.01), 0.9),
        blended_parents=usual.blended_parents if usual.blended_parents > 1 else _BLENDED_PARENTS,
        mutation=replace(
            mutation,
            add_link=mutation.add_link * _BLENDED_GROWTH,
            remove_link=0.0,
            change_weights=0.0,  # a blend's weights always change, and once is enough
            weight_share=min(mutation.weight_share * _BLENDED_REACH, 1.0),
            weight_step=min(mutation.weight_step * step, 100.0),
        ),
    )


def settling(settings: TrainingSettings, shortfall: float) -> RtNeatSettings:
    """Return `blending` settings for a squad whose veterans are this far from their goal.

    As they near the goal, the newborns get fewer and more like their parents, so they pass too.
    """
    spur = round(settings.boldness * shortfall, 2)
    return blending(settings, young=(1 + 4 * spur) / 3, step=0.5 + 1.5 * spur)


class SquadPopulation(RtNeat):
    """rtNEAT with a way of varying blends that suits soldiers."""

    def vary_blend(self, genome: Genome) -> Genome:
        """Return `genome` with its weights drawn a little towards 0, and then moved at random.

        Without the pull, weights that hardly matter would wander until together they did. Any stray
        link into `turn` spoils the aim, so those links are pulled harder and moved less.
        """
        links, settings = genome.links.copy(), self.settings.mutation
        aims, weights = links["target"] == action_id("turn"), links["weight"]
        pull = settings.weight_step * settings.redraw_share * np.where(aims, _AIM_PULL, _PULL)
        steps = self.rng.normal(0.0, settings.weight_step * np.where(aims, _AIM_STEP, 1.0))
        steps -= np.clip(weights, -pull, pull)
        if settings.weight_share < 1:
            steps *= self.rng.random(len(links)) < settings.weight_share
        limits = np.maximum(np.abs(weights), settings.weight_limit)
        links["weight"] = np.clip(weights + steps, -limits, limits)
        return replace(genome, links=links)
