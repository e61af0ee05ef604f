"""The basic skills of battle: how to lend each to a brain for a trial, and how to teach it."""

from collections.abc import Mapping
from dataclasses import replace
from typing import NamedTuple

from evolution import Activation, Genome
from evolution.genome import Link, Neuron
from evolution.innovation import action_id, sense_id
from game.worlds.arena.kits import USUAL_SLIDERS
from game.worlds.measures import WIN

# Lent links are added to a brain's own, or replace all of its own into the same actions.
ADDING, REPLACING = "adding", "replacing"


class BattleSkill(NamedTuple):
    """A skill, as hand-wired links and as the sliders that teach it."""

    noun: str  # completes "With good ..."
    links: Mapping[str, Mapping[str, float]]  # the weights into each action, by sense
    ways: tuple[str, ...]  # of lending it; a review uses whichever suits the squad best
    sliders: Mapping[str, float]  # these are set on top of the usual ones for the kit


BATTLE_SKILLS = {
    "aim": BattleSkill(
        "aim", {"turn": {"foe.aim": 2, "foe.lead": 2}}, (REPLACING,), {"get_hit": -0.4}
    ),
    "dodge": BattleSkill(
        "dodging",
        {"strafe": {"bolt.out_right": 4}},
        (ADDING,),
        {"hit_target": 0.7, "get_hit": -1.0},
    ),
    "range": BattleSkill(
        "range-keeping",
        {"thrust": {"foe.far": 4, "floor.ahead": 4}},
        (REPLACING, ADDING),
        {"keep_distance": 0.4},
    ),
    "floor": BattleSkill(
        "floor sense",
        {"thrust": {"floor.ahead": 5}, "strafe": {"floor.right": 5}},
        (ADDING,),
        {"stay_alive": 0.4},
    ),
}


def with_skill(genome: Genome, skill: BattleSkill, way: str) -> Genome:
    """Return a copy of a brain that has been lent a skill. Such a copy must never join a squad."""
    missing = [action for action in skill.links if action not in genome.actions]
    neurons = [*genome.neuron_genes(), *map(Neuron.output, missing)]
    gain = 1.0 if genome.activation == Activation.TANH else 2.0  # a sigmoid is half as steep
    lent = [
        Link.between(sense_id(sense), neuron.id, gain * weight)
        for action, weights in skill.links.items()
        for neuron in neurons
        if neuron.action == action_id(action)
        for sense, weight in weights.items()
    ]
    ids, replaced = {link.id for link in lent}, {link.target for link in lent if way == REPLACING}
    own = [
        each for each in genome.link_genes() if each.id not in ids and each.target not in replaced
    ]
    aware = genome.aware_of([sense for weights in skill.links.values() for sense in weights])
    return replace(aware, actions=(*genome.actions, *missing)).with_genes(neurons, own + lent)


def sliders_for(kit: str, skill: BattleSkill | None = None) -> dict[str, float]:
    """Return the sliders of a scrimmage that teaches a kit to win, with any `skill` stressed."""
    return {WIN: 1.0, **USUAL_SLIDERS[kit], **(skill.sliders if skill else {})}
