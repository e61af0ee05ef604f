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

# Selection soon leaves one family, so a large one buds: this many generations from its founder,
# a child of a family with more than this share of the squad founds another.
_GENERATIONS, _CROWDED = 6, 0.4

_Name = Annotated[str, msgspec.Meta(min_length=1, max_length=LONGEST_NAME)]
_Tally = Annotated[int, msgspec.Meta(ge=0, lt=2**62)]


class SoldierProfile(FileRecord, frozen=True):
    """One soldier. Its record is of the lives that it has finished in training."""

    name: _Name
    family: _Name
    parents: Annotated[tuple[_Name, ...], msgspec.Meta(max_length=2)] = ()  # none for a recruit
    generation: _Tally = 0  # counted from the family's founder
    favourite: bool = False  # so it is never replaced
    lives: _Tally = 0
    flags: _Tally = 0  # the lives in which it reached one
    hits: _Tally = 0
    kills: _Tally = 0
    wins: _Tally = 0  # of battles
    children: _Tally = 0


Profiles = Mapping[Genome, SoldierProfile]


class SquadRoster:
    """The `profiles` of a squad, by slot. No two have the same name, unless a player says so."""

    def __init__(self, genomes: Sequence[Genome], known: Profiles) -> None:
        """Those who are not `known` found families, and a second copy of a brain joins its own."""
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
        """Their slots."""
        return {slot for slot, each in enumerate(self.profiles) if each.favourite}

    def families(self) -> Counter[str]:
        """The size of each."""
        return Counter(each.family for each in self.profiles)

    def by_genome(self, genomes: Sequence[Genome]) -> Profiles:
        """Given each slot's genome. Where slots share one, a favourite speaks for it."""
        pairs = list(zip(genomes, self.profiles, strict=True))
        return dict(reversed(pairs)) | {genome: each for genome, each in pairs if each.favourite}

    def amend(self, slot: int, **fields: object) -> None:
        """Change some fields of one dossier."""
        self.profiles[slot] = replace(self.profiles[slot], **fields)

    def add_life(self, slot: int, life: Life) -> None:
        """Put a finished life on a soldier's record."""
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
        """Christen a newborn, in its first parent's family. A parent in the squad is its slot."""
        elders = [self.profiles[each] if isinstance(each, int) else each for each in parents]
        for each in parents:
            if isinstance(each, int):
                self.amend(each, children=self.profiles[each].children + 1)
        family, generation = elders[0].family, elders[0].generation + 1
        if generation >= _GENERATIONS:
            families = [each.family for each in self.profiles]
            if families.count(family) > _CROWDED * len(families):
                family, generation = family_name(genome, families), 0
        name = soldier_name(genome, family, [each.name for each in self.profiles])
        self.profiles[slot] = SoldierProfile(
            name, family, tuple(e.name for e in elders), generation
        )
