"""Replay files: a JSON object, with the frames packed in it."""

import time
import zlib
from pathlib import Path
from typing import Annotated, Any

import msgspec
import numpy as np

from game.errors import InputError
from game.modes.battle import BattleResult
from game.modes.recording import COLUMNS, Recording
from game.records import FileRecord
from game.storage.decoding import read_document, reading
from game.storage.files import MEGABYTE, free_path, writing_bytes
from game.storage.levels import level_from
from game.storage.places import files_in, home
from game.worlds.arena.rules import MAX_SOLDIERS
from game.worlds.levels import ArenaLevel

FORMAT = 1
SUFFIX = ".replay"
MAX_BYTES = 64 * MEGABYTE
_MOST_UNPACKED = 256 * MEGABYTE
_Side = Annotated[int, msgspec.Meta(ge=1, le=MAX_SOLDIERS)]


class _Replay(FileRecord, frozen=True, kw_only=True):
    format: int
    kind: str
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
    """The files there, newest first."""
    return files_in(replays_folder(), SUFFIX)[::-1]


def new_replay_path(recording: Recording) -> Path:
    """A free name in that folder."""
    name = f"{time.strftime('%Y-%m-%d %H%M')} {recording.names[0][:14]} v {recording.names[1][:14]}"
    return free_path(replays_folder(), name, SUFFIX)


def save_replay(recording: Recording, path: Path) -> None:
    """Write a finished battle."""
    with reading(path):
        data = encode_replay(recording)
    write_replay(data, path)


def encode_replay(recording: Recording) -> bytes:
    """What the file of a finished battle holds."""
    assert recording.result is not None
    frames = np.array(recording.frames, "<i2")
    frames[1:] -= frames[:-1].copy()
    document = _Replay(
        format=FORMAT,
        kind="replay",
        names=recording.names,
        level=msgspec.to_builtins(recording.level),
        radius=recording.radius,
        sides=(recording.split, frames.shape[2] - recording.split),
        result=recording.result,
        frames=zlib.compress(frames.tobytes(), 3),
    )
    data = msgspec.json.encode(document)
    if len(data) > MAX_BYTES or frames.nbytes > _MOST_UNPACKED:
        raise InputError("not saved, as the battle is too large for a replay")
    return data


def write_replay(data: bytes, path: Path) -> None:
    """Write what `encode_replay` gave."""
    with writing_bytes(path) as file:
        file.write(data)


def load_replay(path: Path) -> Recording:
    """Read a replay."""
    document = read_document(path, _Replay, "replay", FORMAT, MAX_BYTES)
    with reading(path):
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
    return Recording(
        names=document.names,
        level=level,
        radius=document.radius,
        split=document.sides[0],
        frames=list(frames),
        result=document.result,
    )
