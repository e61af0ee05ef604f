"""Who each soldier is: its name, its family, its parents and its record."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Annotated

import msgspec
from msgspec.structs import replace

from evolution import Genome
from game.records import FileRecord
from game.training.naming import family_name, soldier_name
from game.worlds.measures import Life

LONGEST_NAME = 60

# Selection would soon leave only one family, so large families split. A child founds a new family
# if it is at least this many generations from the founder, and its family has more than this share
# of the squad.
_SPLIT_GENERATION, _SPLIT_SHARE = 6, 0.4

_Name = Annotated[str, msgspec.Meta(min_length=1, max_length=LONGEST_NAME)]
_Tally = Annotated[int, msgspec.Meta(ge=0, lt=2**62)]


class SoldierProfile(FileRecord, frozen=True):
    """One soldier's name, ancestry and totals over the lives that it has finished in training."""

    name: _Name
    family: _Name
    parents: Annotated[tuple[_Name, ...], msgspec.Meta(max_length=2)] = ()  # empty if not bred
    generation: _Tally = 0  # counted from the family's founder
    favourite: bool = False  # evolution never replaces a favourite
    lives: _Tally = 0
    flags: _Tally = 0  # lives in which it reached a flag
    hits: _Tally = 0
    kills: _Tally = 0
    wins: _Tally = 0  # battles won
    children: _Tally = 0


Profiles = Mapping[Genome, SoldierProfile]


class SquadRoster:
    """The profiles of a squad's soldiers, indexed by slot (a soldier's place in the squad).

    No two soldiers have the same name, unless the player renames one.
    """

    def __init__(self, genomes: Sequence[Genome], known: Profiles) -> None:
        """Give each genome its `known` profile, or else a new profile in a new family.

        A repeated genome, or one whose name is already in use, gets a new profile in its family.
        """
        self.profiles: list[SoldierProfile] = []
        first: dict[Genome, SoldierProfile] = {}
        names, families = set[str](), {each.family for each in known.values()}
        for genome in genomes:
            profile = first.get(genome) or known.get(genome)
            if profile is None or genome in first or profile.name in names:
                family = profile.family if profile else family_name(genome, families)
                profile = SoldierProfile(soldier_name(genome, family, names), family)
            self.profiles.append(profile)
            first.setdefault(genome, profile)
            names.add(profile.name)
            families.add(profile.family)

    def __getitem__(self, slot: int) -> SoldierProfile:
        return self.profiles[slot]

    @property
    def favourites(self) -> set[int]:
        """The slots of the soldiers that are marked as favourites."""
        return {slot for slot, each in enumerate(self.profiles) if each.favourite}

    def families(self) -> Counter[str]:
        """Return the number of soldiers in each family."""
        return Counter(each.family for each in self.profiles)

    def by_genome(self, genomes: Sequence[Genome]) -> Profiles:
        """Return the profiles keyed by genome, given the genome in each slot.

        Where several slots share a genome, a favourite's profile is used, or else the first slot's.
        """
        pairs = list(zip(genomes, self.profiles, strict=True))
        return dict(reversed(pairs)) | {genome: each for genome, each in pairs if each.favourite}

    def amend(self, slot: int, **fields: object) -> None:
        """Change some fields of one soldier's profile."""
        self.profiles[slot] = replace(self.profiles[slot], **fields)

    def add_life(self, slot: int, life: Life) -> None:
        """Add a finished life to a soldier's totals."""
        past = self.profiles[slot]
        self.profiles[slot] = replace(
            past,
            lives=past.lives + 1,
            flags=past.flags + life.reached_flag,
            hits=past.hits + life.hits,
            kills=past.kills + life.kills,
            wins=past.wins + life.won,
        )

    def add_child(self, slot: int, genome: Genome, parents: Sequence[int | SoldierProfile]) -> None:
        """Give the newborn in `slot` a profile, normally in its first parent's family.

        Each parent is given as its slot if it is in the squad, and otherwise as its profile.
        """
        parent_profiles = [
            self.profiles[each] if isinstance(each, int) else each for each in parents
        ]
        for each in parents:
            if isinstance(each, int):
                self.amend(each, children=self.profiles[each].children + 1)
        family, generation = parent_profiles[0].family, parent_profiles[0].generation + 1
        if generation >= _SPLIT_GENERATION:
            families = [each.family for each in self.profiles]
            if families.count(family) > _SPLIT_SHARE * len(families):
                family, generation = family_name(genome, families), 0
        name = soldier_name(genome, family, [each.name for each in self.profiles])
        named = tuple(each.name for each in parent_profiles[:2])  # a blend has more
        self.profiles[slot] = SoldierProfile(name, family, named, generation)
