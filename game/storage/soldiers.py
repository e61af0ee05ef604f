"""The stored form of soldiers' roles and profiles, and of a proven line-up."""

from collections.abc import Sequence
from typing import Annotated

from msgspec.structs import replace

from evolution import Genome
from game.errors import check_choice
from game.limits import RawName, Word, at_most
from game.names import safe_name
from game.records import FileRecord
from game.storage.decoding import Count
from game.storage.genomes import StoredGenomes, restore_genomes, store_genomes
from game.training.profiles import LONGEST_NAME, Profiles, SoldierProfile, SquadRoster
from game.training.team import ProvenLineUp, SoldierRole, soldiers_of
from game.worlds.arena.kits import RIFLE, kits
from game.worlds.arena.rules import MAX_SOLDIERS

StoredRoles = Annotated[tuple[tuple[Word, RawName], ...], at_most(MAX_SOLDIERS)]
"""A kit and a group's name for each genome. The name is empty for a soldier in no group."""

StoredProfiles = Annotated[tuple[SoldierProfile, ...], at_most(MAX_SOLDIERS)]
"""A profile for each genome."""


class StoredLineUp(FileRecord, frozen=True):
    """A `ProvenLineUp` as a team file stores it."""

    genomes: StoredGenomes
    roles: StoredRoles
    soldiers: StoredProfiles = ()
    since: Count = 0


def store_line_up(line_up: ProvenLineUp) -> StoredLineUp:
    """Return the stored form of a proven line-up."""
    genomes = [each.genome for each in line_up.soldiers]
    roles = tuple((each.kit, each.group) for each in line_up.soldiers)
    profiles = tuple(SquadRoster(genomes, line_up.profiles).profiles)
    return StoredLineUp(store_genomes(genomes), roles, profiles, line_up.since)


def restore_line_up(stored: StoredLineUp) -> ProvenLineUp:
    """Build a stored line-up. Raises `ValueError` or `InputError` if it cannot fight."""
    if len(stored.roles) != len(stored.genomes):
        raise ValueError(f"roles must have one entry for each of the {len(stored.genomes)} genomes")
    for kit, _ in stored.roles:
        check_choice("kit", kit, kits())
    genomes = restore_genomes(stored.genomes)
    soldiers = soldiers_of(genomes, RIFLE, restore_roles(stored.roles))
    return ProvenLineUp(soldiers, restore_profiles(genomes, stored.soldiers), stored.since)


def restore_roles(stored: StoredRoles) -> tuple[SoldierRole, ...]:
    """Return the roles, with the groups' names made safe."""
    return tuple(SoldierRole(kit, group and safe_name(group)) for kit, group in stored)


def restore_profiles(genomes: Sequence[Genome], stored: StoredProfiles) -> Profiles:
    """Pair genomes with profiles. The counts may differ if the file has been edited by hand."""
    return dict(zip(genomes, map(_with_safe_names, stored), strict=False))


def safe_soldier_name(name: str) -> str:
    """Return the `safe_name` of a soldier or a family, whose names are shorter than others."""
    return safe_name(name, LONGEST_NAME)


def _with_safe_names(profile: SoldierProfile) -> SoldierProfile:
    names = profile.name, profile.family, *profile.parents
    name, family, *parents = map(safe_soldier_name, names)
    return replace(profile, name=name, family=family, parents=tuple(parents))
