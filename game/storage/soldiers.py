"""The stored form of what is known about soldiers besides their genomes: roles and profiles."""

from collections.abc import Sequence
from typing import Annotated

from msgspec.structs import replace

from evolution import Genome
from game.limits import RawName, Word, at_most
from game.names import safe_name
from game.training.profiles import LONGEST_NAME, Profiles, SoldierProfile
from game.training.team import SoldierRole
from game.worlds.arena.rules import MAX_SOLDIERS

StoredRoles = Annotated[tuple[tuple[Word, RawName], ...], at_most(MAX_SOLDIERS)]
"""A kit and a group's name for each genome. The name is empty for a soldier in no group."""

StoredProfiles = Annotated[tuple[SoldierProfile, ...], at_most(MAX_SOLDIERS)]
"""A profile for each genome."""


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
