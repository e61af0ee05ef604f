"""A battle's recording, cut into messages by the room and put together again by each visitor.

A frame travels as its difference from the one before, which the WebSocket compresses well. No
message holds the orders or the fire teams of a side that is not the visitor's own.
"""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from game.limits import check_count
from game.modes.match import BattleResult
from game.modes.recording import LEG, UNIT_ROWS, Frame, Recording
from game.net.live.messages import MOST_SOLDIERS, Snapshot
from game.storage import replays
from game.storage.packing import MAX_EVENTS, check_shapes
from game.worlds.world import Event

_NO_RESULT = BattleResult(None, (0, 0), (0, 0), 0, (0, 0), (0, 0), (0, 0))
_FIELDS = len(Event._fields)
_MOST_EVENTS_EACH = 10  # for one unit in one tick


def first_tick(recording: Recording, seat: int | None) -> bytes:
    """Return a replay file that holds only a battle's first tick, as one seat may know it."""
    shown = np.array(recording.fire_teams) * ~_hidden_from(seat, recording)
    start = {name: getattr(recording, name)[:1] for name in ("frames", "props", "events")}
    known = replace(recording, seed=None, commands=[], fire_teams=tuple(shown.tolist()), **start)
    return replays.encode_replay(replace(known, result=_NO_RESULT, blue=seat or 0))


def recording_from(replay: bytes) -> Recording:
    """Return the unfinished recording that `first_tick` began. Raises `InputError` if it is bad."""
    recording = replace(replays.decode_replay(replay), result=None)
    check_count(len(recording.kits), 2 * MOST_SOLDIERS, "soldiers")
    check_shapes((recording.level.life_ticks + 1, len(_row(recording, 0))))
    return recording


def snapshot(recording: Recording, seat: int | None, after: int, until: int) -> Snapshot:
    """Return the ticks from `after`, which the visitor has, up to and including `until`."""
    rows = np.array([_row(recording, tick) for tick in range(after, until + 1)])
    units = len(recording.kits)
    rows[:, LEG * units : (LEG + 1) * units][:, _hidden_from(seat, recording)] = 0
    ended = recording.result is not None and until == recording.result.ticks
    return Snapshot(
        after=after,
        frames=np.diff(rows, axis=0).T.astype("<i2").tobytes(),
        events=np.concatenate(recording.events[after + 1 : until + 1]).astype("<i2").tobytes(),
        commands=tuple(c for c in recording.commands if c.side == seat and after <= c.tick < until),
        result=recording.result if ended else None,
        seed=recording.seed if ended else None,
    )


def extend(recording: Recording, news: Snapshot) -> None:
    """Add a snapshot's ticks to a recording. If it is bad, raise `ValueError` and add none."""
    last, units = _row(recording, -1), len(recording.kits)
    steps = np.frombuffer(news.frames, "<i2").reshape(len(last), -1).T
    until = news.after + len(steps)
    if recording.result or not len(recording.frames) - 1 == news.after < until:
        raise ValueError("the ticks are out of order")
    check_count(until, recording.level.life_ticks, "ticks")
    events = np.frombuffer(news.events, "<i2").reshape(-1, _FIELDS)
    check_count(len(events), min(_MOST_EVENTS_EACH * units * len(steps), MAX_EVENTS), "events")
    by_tick = replays.events_by_tick(events, units, range(news.after + 1, until + 1))
    check_count(len(recording.commands) + len(news.commands), replays.MAX_COMMANDS, "commands")
    replays.check_commands(news.commands)
    if news.result:
        replays.check_result(news.result)
        if news.result.ticks != until:
            raise ValueError("the result and the ticks do not agree")
    for row in last + steps.cumsum(axis=0, dtype=np.int16):
        recording.frames.append(row[: len(UNIT_ROWS) * units].reshape(-1, units))
        recording.props.append(row[len(UNIT_ROWS) * units :].reshape(3, -1))
    recording.events += by_tick
    recording.commands += news.commands
    recording.result, recording.seed = news.result, news.seed


def _row(recording: Recording, tick: int) -> Frame:
    return np.concatenate([recording.frames[tick].ravel(), recording.props[tick].ravel()])


def _hidden_from(seat: int | None, recording: Recording) -> NDArray[np.bool_]:
    """Return a mask of the units whose orders a seat must not see. A watcher sees nobody's."""
    second_side = np.arange(len(recording.kits)) >= recording.split
    return np.ones_like(second_side) if seat is None else second_side != seat
