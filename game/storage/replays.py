"""Saving and loading replay files, which are JSON objects that hold compressed frames."""

import re
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np

from evolution.bounds import check_range
from game.errors import check_choice
from game.limits import RawName, Word, at_most
from game.modes.commands import FIRE_TEAMS, Command
from game.modes.match import BattleResult
from game.modes.recording import UNIT_ROWS, Frame, Recording
from game.names import safe_name
from game.storage.decoding import reading
from game.storage.documents import (
    MAX_BYTES,
    Document,
    copy_as,
    decode_document,
    encode_document,
    reading_document,
)
from game.storage.files import free_path, saved_at, write_file
from game.storage.json_parsing import RawTable, parse_json, parse_table, raw_table
from game.storage.levels import level_from, level_table
from game.storage.migrations import REPLAY_FORMAT
from game.storage.packing import MAX_EVENTS, Shape, check_shapes, pack, unpack
from game.storage.places import files_in, home
from game.storage.soldiers import safe_soldier_name
from game.storage.text import read_utf8
from game.worlds.arena.kits import kits
from game.worlds.arena.rules import MAX_SOLDIERS
from game.worlds.levels import LIFETIMES, ArenaLevel
from game.worlds.pieces import MAX_SIDE
from game.worlds.world import NOBODY, TICKS_PER_SECOND, Event

SUFFIX = ".replay"
_TOO_LARGE = "not saved, as the battle is too large for a replay"
MAX_COMMANDS = 1_000  # the longest battle has time for 906
_Packed = Annotated[bytes, at_most(MAX_BYTES)]
_FireTeam = Annotated[int, msgspec.Meta(ge=0, le=FIRE_TEAMS)]
_SideNumber = Annotated[int, msgspec.Meta(ge=0, le=1)]
_Side = Annotated[int, msgspec.Meta(ge=1, le=MAX_SOLDIERS)]


class _Replay(Document, frozen=True, kw_only=True):
    """A `Recording` as a file stores it. `pack` compresses `frames`, `props` and `events`."""

    names: tuple[RawName, RawName]
    level: RawTable
    seed: Annotated[int, msgspec.Meta(ge=0)] | None = None
    sides: tuple[_Side, _Side]
    blue: _SideNumber = 0
    kits: Annotated[tuple[Word, ...], at_most(MAX_SOLDIERS)]
    soldier_names: Annotated[tuple[RawName, ...], at_most(MAX_SOLDIERS)] = ()
    fire_teams: Annotated[tuple[_FireTeam, ...], at_most(MAX_SOLDIERS)] = ()
    result: BattleResult
    commands: Annotated[list[Command], at_most(MAX_COMMANDS)] = []  # noqa: RUF012
    bolt_slots: Annotated[int, msgspec.Meta(ge=0, le=100)]
    event_count: Annotated[int, msgspec.Meta(ge=0, le=MAX_EVENTS)]
    frames: _Packed
    props: _Packed
    events: _Packed

    def shapes(self, level: ArenaLevel) -> tuple[Shape, Shape, Shape]:
        """Return the shapes of the frames, the props and the events."""
        ticks, units = self.result.ticks + 1, sum(self.sides)
        props = units * self.bolt_slots + len(level.crate)
        return (
            (ticks, len(UNIT_ROWS), units),
            (ticks, 3, props),
            (self.event_count, len(Event._fields)),
        )


def replays_folder() -> Path:
    """Return the folder in which the window saves replays."""
    return home() / "replays"


def saved_replays() -> list[Path]:
    """Return the player's saved replay files, newest first."""
    return sorted(files_in(replays_folder(), SUFFIX), key=saved_at, reverse=True)


def new_replay_path(recording: Recording) -> Path:
    """Return an unused path in the replays folder, named after the time and the two teams."""
    name = f"{time.strftime('%Y-%m-%d %H%M')} {recording.names[0][:14]} v {recording.names[1][:14]}"
    return free_path(replays_folder(), name, SUFFIX)


def has_own_name(path: Path) -> bool:
    """Return whether a replay's name is the player's choice, and not from `new_replay_path`."""
    return not re.match(r"\d{4}-\d\d-\d\d-\d{4}-", path.stem)


def save_replay(recording: Recording, path: Path) -> None:
    """Write the recording of a finished battle to `path`."""
    with reading(path):
        data = encode_replay(recording)
    write_file(path, data)


def encode_replay(recording: Recording) -> bytes:
    """Return the contents of a finished battle's replay file. Raises `InputError` if too large."""
    assert recording.result is not None
    events = np.concatenate(recording.events)
    document = copy_as(
        _Replay,
        recording,
        format=REPLAY_FORMAT.version,
        kind=REPLAY_FORMAT.kind,
        level=raw_table(level_table(recording.level)),
        sides=(recording.split, len(recording.kits) - recording.split),
        event_count=len(events),
        frames=pack(recording.frames),
        props=pack(recording.props),
        events=pack(events),
    )
    with reading(_TOO_LARGE):
        check_shapes(*document.shapes(recording.level))
        return encode_document(document)


def load_replay(path: Path) -> Recording:
    """Return the recording in the file at `path`. Raises `InputError` if it cannot be used."""
    with reading_document(path, _Replay, REPLAY_FORMAT) as document:
        return _restore(document)


def decode_replay(data: bytes) -> Recording:
    """Return the recording in a replay file's contents. Raises `InputError` if it is not valid."""
    with reading("the replay"):
        return _restore(decode_document(data, _Replay, REPLAY_FORMAT))


def _restore(document: _Replay) -> Recording:
    check_result(document.result)
    _check_kits(document)
    if len(document.fire_teams) not in (0, len(document.kits)):
        raise ValueError("the fire teams and the sides do not agree")
    with reading("level"):
        if not isinstance(level := level_from(parse_table(document.level)), ArenaLevel):
            raise ValueError("a battle needs an arena")
    check_commands(document.commands)
    frames_shape, props_shape, events_shape = document.shapes(level)
    check_shapes(frames_shape, props_shape, events_shape)
    ticks = range(document.result.ticks + 1)
    events = events_by_tick(unpack(document.events, events_shape), len(document.kits), ticks)
    frames, props = unpack(document.frames, frames_shape), unpack(document.props, props_shape)
    return copy_as(
        Recording,
        document,
        names=tuple(map(safe_name, document.names)),
        soldier_names=tuple(map(safe_soldier_name, document.soldier_names)),
        level=level,
        split=document.sides[0],
        frames=list(frames),
        props=list(props),
        events=events,
    )


class _Winner(msgspec.Struct):
    winner: _SideNumber | None


class _Map(msgspec.Struct):
    name: RawName


class _Headline(msgspec.Struct):
    """The keys that say who won and where, which are the same in every version of the format."""

    names: tuple[RawName, RawName]
    level: _Map
    result: _Winner


def outcome_of(path: Path) -> str:
    """Return who won a replay, and on which map. Raises `InputError` if that cannot be read."""
    data = read_utf8(path, MAX_BYTES)
    with reading(path):
        headline = parse_json(data, _Headline)
    names, winner = list(map(safe_name, headline.names)), headline.result.winner
    where = f" on {safe_name(headline.level.name)}"
    if winner is None:
        return "{} and {} tied".format(*names) + where
    return f"{names[winner]} beat {names[1 - winner]}{where}"


def _check_kits(document: _Replay) -> None:
    if len(document.kits) != sum(document.sides):
        raise ValueError("the kits and the sides do not agree")
    for kit in set(document.kits):
        check_choice("kit", kit, kits())


def events_by_tick(events: Frame, units: int, ticks: range) -> list[Frame]:
    """Return the events of each of the `ticks`. Raises `ValueError` if one names no known unit."""
    fields = Event._make(events.T)
    actors = np.array([fields.unit, fields.other])
    if ((actors < [[0], [NOBODY]]) | (actors >= units)).any():
        raise ValueError("the events and the sides do not agree")
    return np.split(events, np.searchsorted(fields.tick, ticks[1:]))


def check_commands(commands: Iterable[Command]) -> None:
    """Raise `ValueError` if a route has a point that could be on no map."""
    for x, y in (at for each in commands for at in each.order.route):
        check_range("each point of a route", max(abs(x), abs(y)), 0, MAX_SIDE)


def check_result(result: BattleResult) -> None:
    """Raise `ValueError` if no battle could have had this result."""
    check_range("the battle's ticks", result.ticks, 0, LIFETIMES[1] * TICKS_PER_SECOND)
    if result.winner not in (0, 1, None):
        raise ValueError("the result's winner must be 0, 1 or null")
    for name in ("damage_dealt", "survivors", "shots", "hits", "friendly_hits"):
        if not all(0 <= count < 2**63 for count in getattr(result, name)):
            raise ValueError(f"the result's {name} are out of range")
