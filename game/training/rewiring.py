"""Gives a squad's brains the senses, actions and links that a level calls for, or cuts them."""

from collections.abc import Collection, Sequence

from evolution import Genome
from evolution.mutation import remove_senses
from game.training.learners import (
    fully_linked,
    wants_trigger,
    widened,
    with_sidestep,
    with_trigger,
)
from game.training.squad import Squad
from game.worlds.arena.sense_groups import senses_in
from game.worlds.levels import ArenaLevel
from game.worlds.measures import Needs


def learn_senses(squad: Squad, senses: Sequence[str], linked: bool = True) -> None:
    """Give every brain any of `senses` that it lacks.

    With `linked`, the new senses get random links, because mutation adds links only slowly. In a
    mirrored squad those links are strong enough to spoil a skill, so only half the brains get them.
    """

    def wider(slot: int, genome: Genome) -> Genome:
        if not linked or (squad.settings.mirrored and slot % 2):
            return genome.aware_of(senses)
        return widened(genome, senses, squad.settings, squad.rng)

    squad.rewire(wider)
    squad.population.species.regroup()


def learn_actions(squad: Squad, level: ArenaLevel, blending: bool) -> None:
    """Give every brain a trigger if a slider is about firing, and a sidestep if bolts fly.

    A squad that breeds by `blending` also gets each link from a sense to an action, with weight 0.
    """
    if squad.settings.mirrored and wants_trigger(level.rewards):
        squad.rewire(lambda _, genome: with_trigger(genome))
    if Needs.TACTICS | Needs.DANGER in level.features:
        squad.rewire(lambda _, genome: with_sidestep(genome, squad.rng))
    if blending:
        squad.rewire(lambda _, genome: fully_linked(genome, squad.settings))


def lose_senses(squad: Squad, groups: Collection[str]) -> None:
    """Cut every link from these `SENSE_GROUPS`, and clear the scores of the brains changed."""

    def without(genome: Genome) -> Genome:
        return remove_senses(genome, senses_in(groups, genome.senses))

    for slot, genome in enumerate(squad.genomes):
        if (blind := without(genome)) is not genome:
            squad.enlist(slot, blind)
    if line_up := squad.proven:
        cut = {each.genome: without(each.genome) for each in line_up.soldiers}
        squad.proven = line_up._replace(
            soldiers=tuple(each._replace(genome=cut[each.genome]) for each in line_up.soldiers),
            profiles={cut[g]: each for g, each in line_up.profiles.items() if g in cut},
        )
