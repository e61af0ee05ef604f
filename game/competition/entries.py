"""A tournament's entries: what identifies each one, and how people tell them apart."""

import hashlib
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import NamedTuple

import msgspec

from game.control.brains import Soldier
from game.modes.spec import MatchSpec, Side
from game.storage.genomes import store_genomes
from game.storage.library import built_in_team, built_in_teams
from game.training.team import Team
from game.worlds.levels import BattleMap

BUILT_IN = "built in"


@dataclass(frozen=True, eq=False)
class Entrant:
    """A team in a tournament. Its `number` and its `file` have no effect on any game."""

    number: int
    file: Path
    team: Team
    side: Side
    soldiers_key: str  # equal for two entries that field the same brains and kits, in one order
    names_key: str  # equal for two entries whose teams and soldiers have the same names


class EntryLabel(NamedTuple):
    """What an entry is called, where it must not be mistaken for any other."""

    name: str
    source: str  # the entry's file, or `BUILT_IN`; it differs between namesakes
    ambiguous: bool  # whether another entry, or a built-in team, has the same name

    def __str__(self) -> str:
        return f"{self.name} ({self.source})" if self.ambiguous else self.name


def enter(number: int, file: Path, team: Team, level: BattleMap, size: int) -> Entrant:
    """Return a team's entry. Raises `ValueError` if it cannot field `size` soldiers on `level`."""
    side = team.side(size, on=level)
    MatchSpec(level, (side, side), 0)
    names_key = digest(side.name, side.soldier_names)
    return Entrant(number, file, team, side, _soldiers_key(side.soldiers), names_key)


def digest(*parts: object) -> str:
    """Return a hash of some values, which is the same in every process."""
    data = msgspec.json.encode(parts, order="deterministic")
    return hashlib.blake2b(data, digest_size=16).hexdigest()


def labels(entries: Sequence[Entrant]) -> dict[int, EntryLabel]:
    """Return each entry's label, by entry number."""
    uses = Counter(as_read(entry.team.name) for entry in entries)
    reserved, found = set(map(as_read, built_in_teams())), {}
    for entry, source in zip(entries, _sources(entries), strict=True):
        name = as_read(entry.team.name)
        borrowed = name in reserved and not is_built_in(entry)
        found[entry.number] = EntryLabel(entry.team.name, source, uses[name] > 1 or borrowed)
    return found


class Likeness(NamedTuple):
    """Some entries that field the same soldiers, and the built-in team that does too, if any."""

    entries: list[int]
    built_in: str | None


def likenesses(entries: Sequence[Entrant]) -> list[Likeness]:
    """Return the entries that are copies of each other or of a built-in team, in groups."""
    groups: dict[str, list[int]] = defaultdict(list)
    for entry in entries:
        if not is_built_in(entry):
            groups[entry.soldiers_key].append(entry.number)
    originals: dict[str, str] = {}
    for size in {entry.side.size for entry in entries if not is_built_in(entry)}:
        originals |= {_soldiers_key(team.line_up(size)): name for name, team in _built_in().items()}
    return [
        Likeness(numbers, originals.get(key))
        for key, numbers in groups.items()
        if len(numbers) > 1 or key in originals
    ]


def is_built_in(entry: Entrant) -> bool:
    """Return whether an entry is one of the game's own teams, and not just a copy of one."""
    return entry.file in built_in_teams().values()


@cache
def _built_in() -> dict[str, Team]:
    return {name: built_in_team(name) for name in built_in_teams()}


def _soldiers_key(soldiers: Sequence[Soldier]) -> str:
    genomes = store_genomes([soldier.genome for soldier in soldiers])
    return digest(genomes, [soldier.kit for soldier in soldiers])


def as_read(name: str) -> str:
    """Return a name without the differences that a reader might overlook."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKC", name).casefold()))


def _sources(entries: Sequence[Entrant]) -> list[str]:
    """Return a text for each entry that says where it came from.

    That is the file's name, with its folder if the entries are in several, since course websites
    give each student a folder. If namesakes still share it, the entry's number is added.
    """
    depth = min(len({entry.file.parent for entry in entries if not is_built_in(entry)}), 2)
    sources = [
        BUILT_IN if is_built_in(entry) else "/".join(entry.file.parts[-depth:]) for entry in entries
    ]
    uses = Counter(zip(sources, (as_read(entry.team.name) for entry in entries), strict=True))
    return [
        source + f" #{entry.number}" * (uses[source, as_read(entry.team.name)] > 1)
        for entry, source in zip(entries, sources, strict=True)
    ]
