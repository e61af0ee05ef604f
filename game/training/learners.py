"""Learners, which are presets of `TrainingSettings`, and the senses and actions of their brains."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from evolution import Activation, Genome, MutationSettings, RtNeatSettings, Symmetry
from evolution.genome import HIDDEN, MAX_LINKS, Link, Neuron
from evolution.innovation import BIAS, sense_id
from game.training.team import TrainingSettings
from game.worlds.arena.sense_groups import SENSE_GROUPS, senses_in
from game.worlds.arena.senses import SIDEWAYS, UNPAIRED, senses_offered
from game.worlds.levels import ArenaLevel, ScrimmageLevel
from game.worlds.measures import REWARDS, Needs

PAPER = TrainingSettings()
"""NERO's learner: dense brains that only grow, trained in a crowd. Format 1 team files use it."""

MIRRORED = TrainingSettings(
    mirrored=True,
    fair=True,
    boldness=1.0,
    lives_remembered=6,
    rtneat=RtNeatSettings(
        young_share=0.3,
        tournament=5,
        averaging_share=0.0,
        mutation=MutationSettings(add_neuron=0.008, add_link=0.1, remove_link=0.08, new_weight=2.0),
    ),
)
"""The learner of new squads: sparse brains with left-right symmetry, trained in small groups."""

LEARNERS = {"mirrored": MIRRORED, "paper": PAPER}

MIRROR = Symmetry(
    odd=frozenset({"turn", "strafe", *SIDEWAYS}), either=frozenset({"wall.front", *UNPAIRED})
)
"""How the senses and actions change when left and right are swapped.

`wall.front` may be linked to anything, so that a brain can pick a way round a wall dead ahead.
"""

# This link makes a recruit walk forwards. A squad that starts out going backwards, at half speed,
# often never turns round.
_MARCH = Link.between(BIAS, Neuron.output("thrust").id, 2.5)
_SIDESTEP_DENSITY = 0.8  # the chance that a sideways sense is linked to a new `strafe` action
# Every random link disturbs aim or movement, so these senses are linked in only a share of new
# brains, `_FINER_SHARE`.
_FINER_POINTS = {
    "foe.reloading",
    "foe.in_reach",
    "foe.back_right",
    "foe.facing",
    "self.reloading",
    "self.sliding_right",
    "floor.ahead",
    "floor.right",
}
_FINER_SHARE = 0.25


def adopted(learner: TrainingSettings, own: TrainingSettings) -> TrainingSettings:
    """Return `learner`, but with the population and milestone settings of a squad's `own`."""
    kept = "population", "milestone_pool", "milestone_chance"
    return replace(learner, **{name: getattr(own, name) for name in kept})


def new_brain(
    senses: Sequence[str], settings: TrainingSettings, rng: np.random.Generator
) -> Genome:
    """Return a random genome. A mirrored one walks forwards, and its gun fires automatically."""
    if not settings.mirrored:
        return Genome.dense(senses, ("thrust", "turn", "fire"), rng)
    linked = [
        sense for sense in senses if sense not in _FINER_POINTS or rng.random() < _FINER_SHARE
    ]
    genome = MIRROR.recruit(linked, ("thrust", "turn"), rng).aware_of(senses)
    links = [link for link in genome.link_genes() if link.id != _MARCH.id]
    return genome.with_genes(genome.neuron_genes(), [*links, _MARCH])


def widened(
    genome: Genome, senses: Sequence[str], settings: TrainingSettings, rng: np.random.Generator
) -> Genome:
    """Return `genome` with any of `senses` that it lacks added, and linked at random."""
    return (
        MIRROR.extend(genome, senses, rng) if settings.mirrored else genome.with_senses(senses, rng)
    )


def with_trigger(genome: Genome) -> Genome:
    """Return `genome` with a `fire` action, unless it has one.

    The action fires on target, as an automatic gun does, but its links are weak and easily changed.
    """
    if "fire" in genome.actions:
        return genome
    fire, sense = Neuron.output("fire"), "enemy.on_target"
    links = Link.between(sense_id(sense), fire.id, 0.6), Link.between(BIAS, fire.id, -0.2)
    armed = replace(genome.aware_of([sense]), actions=(*genome.actions, "fire"))
    return armed.with_genes([*genome.neuron_genes(), fire], [*genome.link_genes(), *links])


def with_sidestep(genome: Genome, rng: np.random.Generator) -> Genome:
    """Return `genome` with a `strafe` action, linked at random to some of its sideways senses.

    A genome that already has the action, or that does not use tanh, is returned unchanged.
    """
    if "strafe" in genome.actions or genome.activation != Activation.TANH:
        return genome
    strafe, senses = Neuron.output("strafe"), sorted(SIDEWAYS.intersection(genome.senses))
    links = [
        Link.between(sense_id(sense), strafe.id, rng.uniform(-2.0, 2.0))
        for sense in senses
        if rng.random() < _SIDESTEP_DENSITY * (_FINER_SHARE if sense in _FINER_POINTS else 1)
    ]
    nimble = replace(genome, actions=(*genome.actions, "strafe"))
    return nimble.with_genes([*genome.neuron_genes(), strafe], [*genome.link_genes(), *links])


def fully_linked(genome: Genome, settings: TrainingSettings) -> Genome:
    """Return `genome` with a link of weight 0 wherever a sense does not yet feed an action.

    It behaves as before, but any mutation of its weights can now use any sense. A mirrored brain
    gets only the links that keep the symmetry.
    """
    links, signs = genome.link_genes(), MIRROR.signs(genome)
    present = {link.id for link in links}
    wanted = (
        Link.between(source, neuron.id, 0.0)
        for source in (*map(sense_id, genome.senses), BIAS)
        for neuron in genome.neuron_genes()
        if neuron.action != HIDDEN
        and not (settings.mirrored and signs[source] * signs[neuron.id] < 0)
    )
    missing = [link for link in wanted if link.id not in present][: MAX_LINKS - len(links)]
    return genome.with_genes(genome.neuron_genes(), links + missing) if missing else genome


def senses_to_learn(level: ArenaLevel, settings: TrainingSettings) -> list[str]:
    """Return the names of the senses that a squad is given on a level."""
    senses = senses_offered(level.features, settings.mirrored)
    gone = senses_in(_left_out(level, settings), senses)
    return [sense for sense in senses if sense not in gone]


def sensed_by_recruits(level: ArenaLevel) -> dict[str, bool]:
    """Return, for each of the `SENSE_GROUPS`, whether a new squad may have it on `level`."""
    left_out = _left_out(level, MIRRORED)
    return {name: name not in left_out for name in SENSE_GROUPS}


def _left_out(level: ArenaLevel, settings: TrainingSettings) -> set[str]:
    """Return the names of the sense groups that a squad does not get on `level`.

    Besides the groups that the level takes away, a `fair` squad goes without those that would only
    be a crutch or noise there.
    """
    rewarded = {name for name, weight in level.rewards.items() if weight}
    crowd_fight = any(enemy.team for enemy in level.enemy) and not level.rule_set.tactical
    wanted = {
        "friends": rewarded & {"disperse", "hit_friends"}
        or crowd_fight
        or level.rule_set.friendly_fire,
        "cover": "take_cover" in rewarded,
        "mates": False,  # until sides are judged, helping a mate earns nothing
        # In a scrimmage under `tactics`, `foe.aim` already leads round the walls.
        "wall": level.flag or not (isinstance(level, ScrimmageLevel) and level.rule_set.tactical),
    }
    idle = {name for name in wanted if not wanted[name] and name not in level.given}
    return {*level.without, *(idle if settings.fair else ())}


def wants_trigger(rewards: Mapping[str, float]) -> bool:
    """Return whether any reward that is set is about firing.

    Until one is, a mirrored brain has no `fire` action, and its gun fires automatically.
    """
    return any(weight and REWARDS[name].needs == Needs.GUNS for name, weight in rewards.items())
