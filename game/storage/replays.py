"""Replay files: a JSON object, with the frames packed in it."""

import time
import zlib
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np

from evolution.bounds import check_range
from game.errors import InputError
from game.modes.battle import BattleResult
from game.modes.recording import COLUMNS, Recording
from game.storage.decoding import reading
from game.storage.documents import MAX_BYTES, Document, copy_as, reading_document
from game.storage.files import MEGABYTE, free_path, write_file
from game.storage.levels import level_from
from game.storage.places import files_in, home
from game.worlds.arena.rules import MAX_SOLDIERS
from game.worlds.levels import LIFETIMES, NO_LEVERS, ArenaLevel
from game.worlds.world import TICKS_PER_SECOND

FORMAT = 1
SUFFIX = ".replay"
_MOST_UNPACKED = 256 * MEGABYTE
_Side = Annotated[int, msgspec.Meta(ge=1, le=MAX_SOLDIERS)]


class _Replay(Document, frozen=True, kw_only=True):
    names: tuple[str, str]
    level: dict[str, Any]
    radius: Annotated[float, msgspec.Meta(gt=0, le=100)]
    sides: tuple[_Side, _Side]
    result: BattleResult
    frames: bytes  # zlib, of little-endian int16 (ticks + 1, COLUMNS, units), each less the last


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
    frames = np.array(recording.frames, "<i2")
    frames[1:] -= frames[:-1].copy()
    document = _Replay(
        format=FORMAT,
        kind="replay",
        names=recording.names,
        level=msgspec.to_builtins(recording.level.changed(**NO_LEVERS)),
        radius=recording.radius,
        sides=(recording.split, frames.shape[2] - recording.split),
        result=recording.result,
        frames=zlib.compress(frames.tobytes(), 3),
    )
    data = msgspec.json.encode(document)
    if len(data) > MAX_BYTES or frames.nbytes > _MOST_UNPACKED:
        raise InputError("not saved, as the battle is too large for a replay")
    return data


def load_replay(path: Path) -> Recording:
    """The recording in the file at `path`. Raises `InputError` if it cannot be used."""
    with reading_document(path, _Replay, "replay", FORMAT) as document:
        _check_result(document.result)
        shape = document.result.ticks + 1, len(COLUMNS), sum(document.sides)
        size = 2 * shape[0] * shape[1] * shape[2]
        if not 0 < size <= _MOST_UNPACKED:
            raise ValueError(f"the frames must unpack to at most {_MOST_UNPACKED // MEGABYTE} MB")
        try:
            data = zlib.decompressobj().decompress(document.frames, size + 1)
        except zlib.error as error:
            raise ValueError(f"the frames are damaged ({error})") from None
        if len(data) != size or document.result.winner not in (0, 1, None):
            raise ValueError("the frames and the result do not agree")
        frames = np.frombuffer(data, "<i2").reshape(shape).cumsum(axis=0, dtype=np.int16)
        with reading("level"):
            if not isinstance(level := level_from(document.level), ArenaLevel):
                raise ValueError("a battle needs an arena")
    return copy_as(Recording, document, level=level, split=document.sides[0], frames=list(frames))


def _check_result(result: BattleResult) -> None:
    check_range("the battle's ticks", result.ticks, 0, LIFETIMES[1] * TICKS_PER_SECOND)
    for name in ("damage_dealt", "survivors", "shots", "hits", "friendly_hits"):
        if not all(0 <= count < 2**63 for count in getattr(result, name)):
            raise ValueError(f"the result's {name} are out of range")
