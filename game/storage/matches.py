"""A `MatchSpec` as JSON, the form in which a battle can be handed to another program."""

from typing import Annotated

from game.control.brains import Soldier
from game.limits import RawName, Word, at_most, check_count
from game.modes.commands import Commander
from game.modes.plans import Plan
from game.modes.spec import MAX_SIDE_SIZE, MatchSpec, Side, battle_map
from game.names import safe_name
from game.records import FileRecord
from game.storage.decoding import reading
from game.storage.documents import MAX_BYTES, copy_as, encode_document
from game.storage.genomes import StoredGenomes, restore_genomes, store_genomes
from game.storage.json_parsing import RawTable, parse_json, parse_table, raw_table
from game.storage.levels import level_from, level_table
from game.storage.soldiers import StoredRoles, restore_roles, safe_soldier_name
from game.worlds.arena.rules import MAX_SOLDIERS


class _StoredSide(FileRecord, frozen=True, kw_only=True):
    name: RawName
    genomes: StoredGenomes
    roles: StoredRoles
    soldier_names: Annotated[tuple[RawName, ...], at_most(MAX_SIDE_SIZE)]
    stations: Annotated[dict[RawName, Word], at_most(MAX_SOLDIERS)]
    player_kit: Word | None
    plan: Plan | None
    commander: Commander


class _StoredMatch(FileRecord, frozen=True):
    level: RawTable
    sides: tuple[_StoredSide, _StoredSide]
    seed: int


def encode_match(spec: MatchSpec) -> bytes:
    """Return a battle's description as JSON. Raises `ValueError` if it is too large to read."""
    first, second = map(_store_side, spec.sides)
    level = raw_table(level_table(spec.level))
    return encode_document(_StoredMatch(level, (first, second), spec.seed))


def decode_match(data: bytes) -> MatchSpec:
    """Return the battle that `encode_match` wrote. Raises `InputError` if it is not valid."""
    with reading("the battle"):
        check_count(len(data), MAX_BYTES, "bytes")
        stored = parse_json(data, _StoredMatch)
        with reading("level"):
            level = battle_map(level_from(parse_table(stored.level)))
        first, second = map(_restore_side, stored.sides)
        return MatchSpec(level, (first, second), stored.seed)


def _store_side(side: Side) -> _StoredSide:
    genomes = store_genomes(soldier.genome for soldier in side.soldiers)
    roles = tuple((soldier.kit, soldier.group) for soldier in side.soldiers)
    return copy_as(_StoredSide, side, genomes=genomes, roles=roles)


def _restore_side(stored: _StoredSide) -> Side:
    genomes = restore_genomes(stored.genomes) if stored.roles else ()
    if len(genomes) != len(stored.roles):
        raise ValueError(f"{stored.name!r} must have one role for each genome")
    roles = restore_roles(stored.roles)
    return copy_as(
        Side,
        stored,
        name=stored.name and safe_name(stored.name),
        soldiers=tuple(Soldier(genome, *role) for genome, role in zip(genomes, roles, strict=True)),
        soldier_names=tuple(map(safe_soldier_name, stored.soldier_names)),
        stations={group and safe_name(group): place for group, place in stored.stations.items()},
    )
