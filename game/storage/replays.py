"""Saving and loading replay files, which are JSON objects that hold compressed frames."""

import time
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np

from evolution.bounds import check_range
from game.errors import InputError, check_choice
from game.modes.commands import Command
from game.modes.match import BattleResult
from game.modes.recording import UNIT_ROWS, Frame, Recording
from game.storage.decoding import Count, reading
from game.storage.documents import MAX_BYTES, Document, copy_as, reading_document
from game.storage.files import free_path, saved_at, write_file
from game.storage.levels import level_from, level_table
from game.storage.migrations import REPLAY_FORMAT
from game.storage.packing import pack, unpack
from game.storage.places import files_in, home
from game.training.profiles import LONGEST_NAME
from game.worlds.arena.kits import kits
from game.worlds.arena.rules import MAX_SOLDIERS
from game.worlds.levels import LIFETIMES, ArenaLevel
from game.worlds.world import NOBODY, TICKS_PER_SECOND, Event

SUFFIX = ".replay"
_TOO_LARGE = "not saved, as the battle is too large for a replay"
_Side = Annotated[int, msgspec.Meta(ge=1, le=MAX_SOLDIERS)]


class _Replay(Document, frozen=True, kw_only=True):
    """A `Recording` as a file stores it. `pack` compresses `frames`, `props` and `events`."""

    names: tuple[str, str]
    level: dict[str, Any]
    seed: Annotated[int, msgspec.Meta(ge=0)] | None = None
    sides: tuple[_Side, _Side]
    kits: tuple[str, ...]
    soldier_names: tuple[Annotated[str, msgspec.Meta(max_length=LONGEST_NAME)], ...] = ()
    result: BattleResult
    commands: list[Command] = []  # noqa: RUF012 (msgspec copies it)
    bolt_slots: Annotated[int, msgspec.Meta(ge=0, le=100)]
    event_count: Count
    frames: bytes
    props: bytes
    events: bytes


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


def save_replay(recording: Recording, path: Path) -> None:
    """Write the recording of a finished battle to `path`."""
    with reading(path):
        data = encode_replay(recording)
    write_file(path, data)


def encode_replay(recording: Recording) -> bytes:
    """Return the contents of a finished battle's replay file. Raises `InputError` if too large."""
    assert recording.result is not None
    events = np.concatenate(recording.events)
    with reading(_TOO_LARGE):
        packed = {
            "frames": pack(recording.frames),
            "props": pack(recording.props),
            "events": pack(events),
        }
    document = copy_as(
        _Replay,
        recording,
        format=REPLAY_FORMAT.version,
        kind=REPLAY_FORMAT.kind,
        level=level_table(recording.level),
        sides=(recording.split, len(recording.kits) - recording.split),
        event_count=len(events),
        **packed,
    )
    data = msgspec.json.encode(document)
    if len(data) > MAX_BYTES:
        raise InputError(_TOO_LARGE)
    return data


def load_replay(path: Path) -> Recording:
    """Return the recording in the file at `path`. Raises `InputError` if it cannot be used."""
    with reading_document(path, _Replay, REPLAY_FORMAT) as document:
        _check_result(document.result)
        with reading("level"):
            if not isinstance(level := level_from(document.level), ArenaLevel):
                raise ValueError("a battle needs an arena")
        ticks, units = document.result.ticks + 1, sum(document.sides)
        frames = unpack(document.frames, ticks, len(UNIT_ROWS), units)
        props = unpack(document.props, ticks, 3, units * document.bolt_slots + len(level.crate))
        for kit in set(document.kits):
            check_choice("kit", kit, kits())
        events = _events_by_tick(document, ticks, units)
    played = {"frames": list(frames), "props": list(props), "events": events}
    return copy_as(Recording, document, level=level, split=document.sides[0], **played)


def _events_by_tick(document: _Replay, ticks: int, units: int) -> list[Frame]:
    events = unpack(document.events, document.event_count, len(Event._fields))
    fields = Event._make(events.T)
    actors = np.array([fields.unit, fields.other])
    if len(document.kits) != units or ((actors < [[0], [NOBODY]]) | (actors >= units)).any():
        raise ValueError("the kits, the events and the sides do not agree")
    return np.split(events, np.searchsorted(fields.tick, np.arange(1, ticks)))


def _check_result(result: BattleResult) -> None:
    check_range("the battle's ticks", result.ticks, 0, LIFETIMES[1] * TICKS_PER_SECOND)
    if result.winner not in (0, 1, None):
        raise ValueError("the result's winner must be 0, 1 or null")
    for name in ("damage_dealt", "survivors", "shots", "hits", "friendly_hits"):
        if not all(0 <= count < 2**63 for count in getattr(result, name)):
            raise ValueError(f"the result's {name} are out of range")
