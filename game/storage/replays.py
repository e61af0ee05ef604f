"""Replay files: a JSON object, with the frames packed in it."""

import math
import time
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np

from evolution.bounds import check_range
from game.errors import InputError, check_choice
from game.modes.battle import BattleResult
from game.modes.recording import COLUMNS, Frame, Props, Recording
from game.records import FileRecord
from game.storage.decoding import Count, reading
from game.storage.documents import MAX_BYTES, Document, copy_as, reading_document
from game.storage.files import MEGABYTE, free_path, write_file
from game.storage.levels import level_from
from game.storage.places import files_in, home
from game.training.profiles import LONGEST_NAME
from game.worlds.arena.kits import kits
from game.worlds.arena.rules import MAX_SOLDIERS
from game.worlds.levels import LIFETIMES, ArenaLevel
from game.worlds.world import NOBODY, TICKS_PER_SECOND, Event

FORMAT = 2  # only with props
SUFFIX = ".replay"
_MOST_UNPACKED = 256 * MEGABYTE
_TOO_LARGE = "not saved, as the battle is too large for a replay"
_Side = Annotated[int, msgspec.Meta(ge=1, le=MAX_SOLDIERS)]


class _Props(FileRecord, frozen=True, kw_only=True):
    kits: tuple[str, ...]
    bolts: Annotated[int, msgspec.Meta(ge=0, le=100)]
    frames: bytes  # as a replay's own: (ticks + 1, 3, units × bolts + crates)
    event_count: Count
    events: bytes  # the same way: (event_count, the fields of an `Event`)
    soldiers: tuple[Annotated[str, msgspec.Meta(max_length=LONGEST_NAME)], ...] = ()


class _Replay(Document, frozen=True, kw_only=True):
    names: tuple[str, str]
    level: dict[str, Any]
    radius: Annotated[float, msgspec.Meta(gt=0, le=100)]
    sides: tuple[_Side, _Side]
    result: BattleResult
    frames: bytes  # zlib, of little-endian int16 (ticks + 1, COLUMNS, units), each less the last
    props: _Props | None = None


def replays_folder() -> Path:
    """Where the window saves replays."""
    return home() / "replays"


def saved_replays() -> list[Path]:
    """The player's saved replay files, newest first."""
    return files_in(replays_folder(), SUFFIX)[::-1]


def new_replay_path(recording: Recording) -> Path:
    """An unused path in the replays folder, named after the time and the two teams."""
    name = f"{time.strftime('%Y-%m-%d %H%M')} {recording.names[0][:14]} v {recording.names[1][:14]}"
    return free_path(replays_folder(), name, SUFFIX)


def save_replay(recording: Recording, path: Path) -> None:
    """Write the recording of a finished battle to `path`."""
    with reading(path):
        data = encode_replay(recording)
    write_file(path, data)


def encode_replay(recording: Recording) -> bytes:
    """The bytes of a finished battle's replay file. Raises `InputError` if there are too many."""
    assert recording.result is not None
    props, units = recording.props, recording.frames[0].shape[1]
    document = _Replay(
        format=FORMAT if props else 1,
        kind="replay",
        names=recording.names,
        level=msgspec.to_builtins(recording.level),
        radius=recording.radius,
        sides=(recording.split, units - recording.split),
        result=recording.result,
        frames=_pack(recording.frames),
        props=_pack_props(props, recording.soldiers) if props else None,
    )
    data = msgspec.json.encode(document)
    if len(data) > MAX_BYTES:
        raise InputError(_TOO_LARGE)
    return data


def load_replay(path: Path) -> Recording:
    """The recording in the file at `path`. Raises `InputError` if it cannot be used."""
    with reading_document(path, _Replay, "replay", FORMAT) as document:
        _check_result(document.result)
        frames = _unpack(
            document.frames, document.result.ticks + 1, len(COLUMNS), sum(document.sides)
        )
        if document.result.winner not in (0, 1, None):
            raise ValueError("the frames and the result do not agree")
        with reading("level"):
            if not isinstance(level := level_from(document.level), ArenaLevel):
                raise ValueError("a battle needs an arena")
        with reading("props"):
            props = document.props and _unpack_props(document.props, frames.shape, level)
    split, soldiers = document.sides[0], document.props.soldiers if document.props else ()
    played = {"frames": list(frames), "props": props, "soldiers": soldiers}
    return copy_as(Recording, document, level=level, split=split, **played)


def _pack(rows: Sequence[Frame]) -> bytes:
    values = np.array(rows, "<i2")
    if values.nbytes > _MOST_UNPACKED:
        raise InputError(_TOO_LARGE)
    values[1:] -= values[:-1].copy()
    return zlib.compress(values.tobytes(), 3)


def _unpack(packed: bytes, *shape: int) -> Frame:
    if (size := 2 * math.prod(shape)) > _MOST_UNPACKED:
        raise ValueError(f"the frames must unpack to at most {_MOST_UNPACKED // MEGABYTE} MB")
    try:
        data = zlib.decompressobj().decompress(packed, size + 1)
    except zlib.error as error:
        raise ValueError(f"the frames are damaged ({error})") from None
    if len(data) != size:
        raise ValueError("the frames and the result do not agree")
    return np.frombuffer(data, "<i2").reshape(shape).cumsum(axis=0, dtype=np.int16)


def _pack_props(props: Props, soldiers: tuple[str, ...]) -> _Props:
    events = [event for batch in props.events for event in batch]
    packed = {"frames": _pack(props.frames), "events": _pack(events)}
    return copy_as(_Props, props, event_count=len(events), soldiers=soldiers, **packed)


def _unpack_props(stored: _Props, shape: tuple[int, ...], level: ArenaLevel) -> Props:
    ticks, _, units = shape
    for kit in set(stored.kits):
        check_choice("kit", kit, kits())
    events = _unpack(stored.events, stored.event_count, len(Event._fields))
    actors = events[:, [Event._fields.index(name) for name in ("unit", "other")]]
    if len(stored.kits) != units or ((actors < (0, NOBODY)) | (actors >= units)).any():
        raise ValueError("the kits, the events and the sides do not agree")
    frames = _unpack(stored.frames, ticks, 3, units * stored.bolts + len(level.crate))
    return copy_as(Props, stored, frames=list(frames), events=[events] if len(events) else [])


def _check_result(result: BattleResult) -> None:
    check_range("the battle's ticks", result.ticks, 0, LIFETIMES[1] * TICKS_PER_SECOND)
    for name in ("damage_dealt", "survivors", "shots", "hits", "friendly_hits"):
        if not all(0 <= count < 2**63 for count in getattr(result, name)):
            raise ValueError(f"the result's {name} are out of range")
