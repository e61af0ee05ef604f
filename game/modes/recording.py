"""What happened in a battle, tick by tick. It holds no brains and no rules, so it always plays."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from evolution.kernels import Table, table
from game.modes.battle import Battle, BattleResult
from game.worlds.arena.rules import SOLDIER
from game.worlds.arena.units import FlagPlace, Unit
from game.worlds.levels import ArenaLevel, DrillLevel, TerritoryMap
from game.worlds.world import NEVER, NOBODY, Event, EventKind, EventLog, EventReader

Frame = NDArray[np.int16]
"""(COLUMNS, units)."""

COLUMNS = ("x", "y", "heading", "health", "victim", "shot_length")
NO_SHOT = -2
_X, _Y, _HEADING, _HEALTH, _VICTIM, _SHOT_LENGTH = range(len(COLUMNS))
_STEPS = 16_000  # across the arena's longer side, or round half a circle


@dataclass(kw_only=True)
class Recording:
    """`frames[t]` is the state after `t` ticks. The `result` is there once the battle is over."""

    names: tuple[str, str]
    level: ArenaLevel  # only its name, size, spawns, points and walls matter
    radius: float
    split: int
    frames: list[Frame] = field(default_factory=list)
    result: BattleResult | None = None


class Recorder:
    """Plays a battle and keeps its `recording`. `on_end` is given the result, once there is one."""

    def __init__(
        self,
        battle: Battle,
        names: tuple[str, str],
        on_end: Callable[[BattleResult], object] = lambda _: None,
    ) -> None:
        arena, level = battle.world, battle.world.level
        kind = TerritoryMap if level.point else DrillLevel
        ground = kind(
            name=level.name, size=level.size, spawn=level.spawn, wall=level.wall, point=level.point
        )
        self.battle, self._events, self._on_end = battle, EventReader(arena.events), on_end
        self.recording = Recording(
            names=names, level=ground, radius=arena.radius, split=arena.split
        )
        self._add_frame()

    def tick(self) -> None:
        """Play and record one more tick."""
        self.battle.tick()
        self._add_frame()
        if self.battle.over:
            self.recording.result = self.battle.result()
            self._on_end(self.recording.result)

    def _add_frame(self) -> None:
        units, scale = self.battle.world.units, _STEPS / max(self.recording.level.size)
        events, frame = self._events.read(), np.zeros((len(COLUMNS), len(units)))
        shots = events[events["kind"] == EventKind.SHOT]
        flown = np.hypot(shots["to_x"] - shots["x"], shots["to_y"] - shots["y"])
        frame[_X], frame[_Y] = units["x"] * scale, units["y"] * scale
        frame[_HEADING], frame[_HEALTH] = units["heading"] * (_STEPS / math.pi), units["health"]
        frame[_VICTIM] = NO_SHOT
        frame[_VICTIM:, shots["unit"]] = shots["other"], flown * scale
        self.recording.frames.append(np.rint(frame).astype(np.int16))


class Playback:
    """A recording at one tick, in the form of an arena, for the views."""

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.level, self.radius, self.split = recording.level, recording.radius, recording.split
        self.flags: Table = table(FlagPlace, 0)
        self.units: Table = table(Unit, recording.frames[0].shape[1])
        self.bodies, self.events = [SOLDIER.body] * len(self.units), EventLog(8 * len(self.units))
        self.units["full_health"] = np.maximum(recording.frames[0][_HEALTH], 1)
        self.tick = 0
        self.seek(0)

    @property
    def survivors(self) -> tuple[int, int]:
        """How many of each side are standing."""
        standing = self.units["health"] > 0
        return int(standing[: self.split].sum()), int(standing[self.split :].sum())

    def seek(self, tick: int) -> None:
        """Go to a tick, or as near as has been recorded."""
        frames, units = self.recording.frames, self.units
        tick = min(max(tick, 0), len(frames) - 1)
        if tick != self.tick + 1:
            units["hurt_at"] = NEVER
        later = tick > self.tick
        self.tick, now, before = tick, frames[tick], frames[max(tick - 1, 0)]
        length, angle = max(self.level.size) / _STEPS, math.pi / _STEPS
        for prefix, frame in (("", now), ("last_", before)):
            units[f"{prefix}x"], units[f"{prefix}y"] = frame[_X] * length, frame[_Y] * length
            units[f"{prefix}heading"] = frame[_HEADING] * angle
        units["health"] = now[_HEALTH]
        units["hurt_at"][now[_HEALTH] < before[_HEALTH]] = tick
        if later:
            self._log_events(now, before[_HEALTH] - now[_HEALTH], length)

    def _log_events(self, frame: Frame, damages: Frame, length: float) -> None:
        """Unpack one frame's events. A replay does not say who dealt a hit."""
        for index in np.flatnonzero((frame[_VICTIM] >= NOBODY) | (damages > 0)).tolist():
            unit, victim = self.units[index], int(frame[_VICTIM, index])
            if victim >= NOBODY:
                x, y, flown = unit.last_x, unit.last_y, frame[_SHOT_LENGTH, index] * length
                end = x + flown * np.cos(unit.last_heading), y + flown * np.sin(unit.last_heading)
                self.events.add(Event(EventKind.SHOT, self.tick, index, victim, x, y, *end))
            if (damage := int(damages[index])) > 0:
                hit = Event(EventKind.HIT, self.tick, index, NOBODY, unit.x, unit.y, damage=damage)
                self.events.add(hit)
                if unit.health <= 0:
                    self.events.add(hit._replace(kind=EventKind.FALL, damage=0))
