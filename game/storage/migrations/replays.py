"""The upgrade steps for replay files."""

import math
import zlib
from typing import Annotated

import msgspec
import numpy as np
from numpy.typing import NDArray

from game.limits import at_most, check_count
from game.storage.json_parsing import NO_TABLE, parse_table, raw_table
from game.storage.migrations.chain import Keys, parsed
from game.storage.packing import MAX_EVENTS, MOST_UNPACKED, Shape, decompress, pack

# The rows of a frame in versions 1 and 2. Version 3 drops the last two: whom each unit's shot hit,
# and how far the shot flew.
_X, _Y, _HEADING, _HEALTH, _VICTIM, _SHOT_LENGTH = _ROWS = range(6)
_NOBODY, _NO_SHOT = -1, -2
_SHOT, _HIT, _FALL = 1, 2, 4  # kinds of event
_EVENT_FIELDS = 9
_HALF_TURN = 16_000
_RADIUS_IN_2011 = 5.0
_MOST_POSITIONS = 22_400_000  # the frames of versions 1 and 2 took at most 256 MB

_Packed = Annotated[bytes, at_most(MOST_UNPACKED)]
_Size = Annotated[int, msgspec.Meta(ge=1, le=2_000)]


class _Result(msgspec.Struct):
    ticks: Annotated[int, msgspec.Meta(ge=0, le=18_000)] = 0


class _Props(msgspec.Struct):
    """The arrays in the `props` of version 2, and the counts that give their shapes."""

    frames: _Packed
    events: _Packed
    bolts: Annotated[int, msgspec.Meta(ge=0, le=100)]
    event_count: Annotated[int, msgspec.Meta(ge=0, le=MAX_EVENTS)]


def add_props(replay: Keys) -> None:
    """Upgrade version 1 to 2: work out the events from the frames, and name the papers' rules.

    Version 1 has only battles in which shots land at once, so there are no props (bolts or crates).
    """
    level, frames = parse_table(replay.get("level", NO_TABLE)), _frames(replay)
    events, in_2011 = _events(frames), parsed(replay, "radius", float, 0.0) == _RADIUS_IN_2011
    replay["level"] = level | {"rules": "nero-2011" if in_2011 else "drill"}
    replay["props"] = {
        "kits": ["rifle"] * frames.shape[2],
        "bolts": 0,
        "frames": zlib.compress(b""),
        "event_count": len(events),
        "events": zlib.compress(np.diff(events, axis=0, prepend=np.int16(0)).tobytes(), 1),
    }


def merge_props(replay: Keys) -> None:
    """Upgrade version 2 to 3: move the keys of `props` to the top level of the file.

    The frames also lose their two rows about shots, since the events hold the same facts. They gain
    a row of zeros, which says that nobody has an order. Every array is packed again, by columns.
    """
    frames = _frames(replay)[:, :_SHOT_LENGTH]
    frames[:, _VICTIM] = 0
    replay["frames"] = pack(frames)
    ticks, _, units = frames.shape
    del frames  # it may be large
    props: Keys = parsed(replay, "props", dict[str, msgspec.Raw], {})
    if props:
        old = parsed(replay, "props", _Props, _Props(b"", b"", 0, 0))
        crates = parse_table(raw_table(replay.get("level"))).get("crate")
        count = units * old.bolts + (len(crates) if isinstance(crates, list) else 0)
        props["frames"] = pack(_unpack_rows(old.frames, (ticks, 3, count)))
        props["events"] = pack(_unpack_rows(old.events, (old.event_count, _EVENT_FIELDS)))
    replay.pop("props", None)
    replay.pop("radius", None)  # the level's rules give it
    renamed = {"frames": "props", "bolts": "bolt_slots", "soldiers": "soldier_names"}
    replay |= {renamed.get(key, key): value for key, value in props.items()}


def _frames(replay: Keys) -> NDArray[np.int16]:
    """Return the frames of version 1 or 2, whose shape is (ticks + 1, rows, units)."""
    ticks = parsed(replay, "result", _Result, _Result()).ticks
    units = sum(parsed(replay, "sides", tuple[_Size, _Size], (1, 1)))
    check_count((ticks + 1) * units, _MOST_POSITIONS, "positions of soldiers")
    return _unpack_rows(parsed(replay, "frames", bytes, b""), (ticks + 1, len(_ROWS), units))


def _unpack_rows(packed: bytes, shape: Shape) -> NDArray[np.int16]:
    """Return an array of version 1 or 2, which stored each row's difference from the last."""
    rows = decompress(packed, shape)
    return rows.cumsum(axis=0, dtype=np.int16, out=rows)


def _events(frames: NDArray[np.int16]) -> NDArray[np.int16]:
    """Return the shots, hits and falls that the frames show, as rows of an `Event`'s fields.

    The frames do not record each shot's damage, so a unit's loss of health in a tick is divided
    among those who hit it.
    """
    units = frames.shape[2]
    fired = frames[1:, _VICTIM] > _NO_SHOT
    check_count(int(np.count_nonzero(fired)), MAX_EVENTS // 4, "shots")
    ticks, shooters = np.nonzero(fired)
    before, after = frames[ticks, :, shooters].T, frames[ticks + 1, :, shooters].T
    victims = np.where(after[_VICTIM] < units, after[_VICTIM], _NOBODY)
    heading, flown = before[_HEADING] * (math.pi / _HALF_TURN), after[_SHOT_LENGTH]
    start = before[_X], before[_Y]
    end = start[0] + flown * np.cos(heading), start[1] + flown * np.sin(heading)
    shots = _rows(_SHOT, ticks + 1, shooters, victims, *start, *end, 0)

    landed = victims != _NOBODY
    ticks, shooters, victims = ticks[landed], shooters[landed], victims[landed]
    _, first, wound, sharing = np.unique(
        ticks * units + victims, return_index=True, return_inverse=True, return_counts=True
    )
    x, y, _, health = frames[ticks + 1, :_VICTIM, victims].T
    lost = frames[ticks, _HEALTH, victims] - health
    damage = lost // sharing[wound]
    damage[first] += lost[first] % sharing
    hits = _rows(_HIT, ticks + 1, victims, shooters, x, y, x, y, damage)[damage > 0]

    # A unit that makes a last stand falls a tick after it is hit, so falls are found separately.
    last_hitter = np.full(frames[:, _HEALTH].shape, _NOBODY, np.int16)
    last_hitter[np.minimum(ticks + 2, len(frames) - 1), victims] = shooters
    last_hitter[ticks + 1, victims] = shooters
    fell = (frames[:-1, _HEALTH] > 0) & (frames[1:, _HEALTH] <= 0)
    check_count(int(np.count_nonzero(fell)), MAX_EVENTS // 4, "falls")
    ticks, fallen = np.nonzero(fell)
    x, y = frames[ticks + 1, :_HEADING, fallen].T
    falls = _rows(_FALL, ticks + 1, fallen, last_hitter[ticks + 1, fallen], x, y, x, y, 0)

    events = np.concatenate([shots, hits, falls])
    return events[events[:, 1].argsort(kind="stable")]


def _rows(*fields: object) -> NDArray[np.int16]:
    return np.column_stack(np.broadcast_arrays(*map(np.asarray, fields))).astype(np.int16)
