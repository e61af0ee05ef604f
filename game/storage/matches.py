"""A `MatchSpec` as JSON, the form in which a battle can be handed to another program."""

from typing import Any

import msgspec

from game.control.brains import Soldier
from game.modes.spec import MatchSpec, Side, battle_map
from game.records import FileRecord
from game.storage.decoding import reading
from game.storage.documents import copy_as
from game.storage.genomes import decode_genomes, encode_genomes
from game.storage.levels import level_from, level_table


class _StoredSide(FileRecord, frozen=True, kw_only=True):
    name: str
    genomes: msgspec.Raw
    roles: tuple[tuple[str, str], ...]  # a kit and a group for each genome
    soldier_names: tuple[str, ...]
    stations: dict[str, str]
    player_kit: str | None
    computer_commands: bool


class _StoredMatch(FileRecord, frozen=True):
    level: dict[str, Any]
    sides: tuple[_StoredSide, _StoredSide]
    seed: int


def encode_match(spec: MatchSpec) -> bytes:
    """Return a battle's description as JSON."""
    first, second = map(_store_side, spec.sides)
    return msgspec.json.encode(_StoredMatch(level_table(spec.level), (first, second), spec.seed))


def decode_match(data: bytes) -> MatchSpec:
    """Return the battle that `encode_match` wrote. Raises `InputError` if it is not valid."""
    with reading("the battle"):
        stored = msgspec.json.decode(data, type=_StoredMatch)
        with reading("level"):
            level = battle_map(level_from(stored.level))
        first, second = map(_restore_side, stored.sides)
        return MatchSpec(level, (first, second), stored.seed)


def _store_side(side: Side) -> _StoredSide:
    genomes = encode_genomes([soldier.genome for soldier in side.soldiers])
    roles = tuple((soldier.kit, soldier.group) for soldier in side.soldiers)
    return copy_as(_StoredSide, side, genomes=genomes, roles=roles)


def _restore_side(stored: _StoredSide) -> Side:
    genomes = decode_genomes(stored.genomes) if stored.roles else ()
    if len(genomes) != len(stored.roles):
        raise ValueError(f"{stored.name!r} must have one role for each genome")
    soldiers = (Soldier(genome, *role) for genome, role in zip(genomes, stored.roles, strict=True))
    return copy_as(Side, stored, soldiers=tuple(soldiers))
