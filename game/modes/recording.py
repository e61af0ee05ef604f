"""What happened in a battle, tick by tick. It holds no brains and no rules, so it always plays."""

import math
from collections import deque
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from evolution.kernels import Table, table
from game.modes.battle import Battle, BattleResult
from game.worlds.arena.units import NEVER, NOBODY, FlagPlace, Unit
from game.worlds.arena.world import ArenaWorld, Fall
from game.worlds.levels import Level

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
    level: Level  # only its name, size, spawns, points and walls matter
    radius: float
    split: int
    frames: list[Frame] = field(default_factory=list)
    result: BattleResult | None = None

    @classmethod
    def of(cls, battle: Battle, names: tuple[str, str]) -> "Recording":
        """The start of a battle."""
        arena, level = battle.arena, battle.arena.level
        ground = Level(name=level.name, size=level.size, spawn=level.spawn, wall=level.wall)
        if level.point:
            ground = ground.changed(scenario=level.scenario, point=level.point)
        recording = cls(names=names, level=ground, radius=arena.rules.radius, split=arena.split)
        recording.frames.append(_frame(arena))
        return recording

    def extend(self, battle: Battle) -> None:
        """Play and record one more tick."""
        battle.tick()
        self.frames.append(_frame(battle.arena))
        if battle.over:
            self.result = battle.result()


def _frame(arena: ArenaWorld) -> Frame:
    units, scale = arena.units, _STEPS / max(arena.level.size)
    fired = units["shot_at"] == arena.tick
    flown = np.hypot(units["shot_x"] - units["last_x"], units["shot_y"] - units["last_y"])
    columns = [
        units["x"] * scale,
        units["y"] * scale,
        units["heading"] * (_STEPS / math.pi),
        units["health"],
        np.where(fired, units["shot_victim"], NO_SHOT),
        flown * fired * scale,
    ]
    return np.rint(columns).astype(np.int16)


class Playback:
    """A recording at one tick, in the form of an arena, for the views."""

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.level, self.radius, self.split = recording.level, recording.radius, recording.split
        self.flags: Table = table(FlagPlace, 0)
        self.falls: deque[Fall] = deque(maxlen=64)
        self.units: Table = table(Unit, recording.frames[0].shape[1])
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
            units["shot_at"] = units["hurt_at"] = NEVER
            self.falls.clear()
        self.tick, now, before = tick, frames[tick], frames[max(tick - 1, 0)]
        length, angle = max(self.level.size) / _STEPS, math.pi / _STEPS
        for prefix, frame in (("", now), ("last_", before)):
            units[f"{prefix}x"], units[f"{prefix}y"] = frame[_X] * length, frame[_Y] * length
            units[f"{prefix}heading"] = frame[_HEADING] * angle
        units["health"] = now[_HEALTH]
        hurt, fired = now[_HEALTH] < before[_HEALTH], now[_VICTIM] >= NOBODY
        units["hurt_at"][hurt], units["shot_at"][fired] = tick, tick
        units["shot_victim"][fired] = now[_VICTIM, fired]
        flown, heading = now[_SHOT_LENGTH, fired] * length, units["last_heading"][fired]
        units["shot_x"][fired] = units["last_x"][fired] + flown * np.cos(heading)
        units["shot_y"][fired] = units["last_y"][fired] + flown * np.sin(heading)
        for index in np.flatnonzero(hurt & (now[_HEALTH] <= 0)).tolist():
            self.falls.append(Fall(tick, index, units[index].x, units[index].y))
