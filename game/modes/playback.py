"""A recording, wound to any tick."""

import math
from bisect import bisect_left

import numpy as np

from evolution.kernels import Table, table
from game.modes.recording import (
    HEADING,
    HEALTH,
    PLACES,
    SHOT_LENGTH,
    STEPS,
    VICTIM,
    Frame,
    Props,
    Recording,
    X,
    Y,
)
from game.worlds.arena.kits import outfit
from game.worlds.arena.rules import SOLDIER
from game.worlds.arena.units import FlagPlace, Unit
from game.worlds.physics.solids import CrateState
from game.worlds.tactics.ground import Floor, floor_of
from game.worlds.tactics.weapons import Bolt
from game.worlds.world import NEVER, NOBODY, Event, EventKind, EventLog


class Playback:
    """A recording at one tick, in the form of an arena, for the views."""

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.level, self.radius, self.split = recording.level, recording.radius, recording.split
        self.flags: Table = table(FlagPlace, 0)
        self.units: Table = table(Unit, recording.frames[0].shape[1])
        self.events, props = EventLog(8 * len(self.units)), recording.props
        carried = props.kits if props else [None] * len(self.units)
        self.loadouts = [SOLDIER._replace(kit=kit) for kit in carried]
        self.rules = self.level.rule_set
        self.units["weapon"] = [outfit(self.rules, loadout)[1] for loadout in self.loadouts]
        self.bolts: Table = table(Bolt, (len(self.units), props.bolts if props else 0))
        self.crates: Table = table(CrateState, (1, len(self.level.crate)))
        self.floors: Table = table(Floor, 1)
        self.units["full_health"] = np.maximum(recording.frames[0][HEALTH], 1)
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
        length, angle = max(self.level.size) / STEPS, math.pi / STEPS
        for prefix, frame in (("", now), ("last_", before)):
            units[f"{prefix}x"], units[f"{prefix}y"] = frame[X] * length, frame[Y] * length
            units[f"{prefix}heading"] = frame[HEADING] * angle
        units["health"] = now[HEALTH]
        units["hurt_at"][now[HEALTH] < before[HEALTH]] = tick
        self.floors[0] = floor_of(self.level, tick)
        if props := self.recording.props:
            self._place_props(props, length, angle)
        if later and props:
            self._replay_events(props, length)
        elif later:
            self._log_events(now, before[HEALTH] - now[HEALTH], length)

    def _place_props(self, props: Props, length: float, angle: float) -> None:
        bolts, crates = self.bolts.reshape(-1), self.crates[0]
        scales = [[length], [length], [angle]]
        now, before = (props.frames[tick] * scales for tick in (self.tick, max(self.tick - 1, 0)))
        bolts["x"], bolts["y"], heading = now[:, : len(bolts)]
        bolts["ahead_x"], bolts["ahead_y"] = np.cos(heading), np.sin(heading)
        bolts["left"] = bolts["x"] >= 0
        for prefix, frame in (("", now), ("last_", before)):
            for name, row in zip(("x", "y", "heading"), frame[:, len(bolts) :], strict=True):
                crates[prefix + name] = row
        crates["sunk"], units = crates["x"] < 0, self.units
        places = zip(units["health"].tolist(), units[["x", "y"]].tolist(), strict=True)
        units["sunk"] = [not health and self.level.pit_at(place) for health, place in places]

    def _replay_events(self, props: Props, length: float) -> None:
        column = Event._fields.index("tick")
        first = bisect_left(props.events, self.tick, key=lambda batch: batch[-1, column])
        for batch in props.events[first : first + 1]:
            for event in map(Event._make, batch[batch[:, column] == self.tick].tolist()):
                places = {name: getattr(event, name) * length for name in PLACES}
                self.events.add(event._replace(**places))

    def _log_events(self, frame: Frame, damages: Frame, length: float) -> None:
        """Work out one frame's events, without props. It does not say who dealt a hit."""
        for index in np.flatnonzero((frame[VICTIM] >= NOBODY) | (damages > 0)).tolist():
            unit, victim = self.units[index], int(frame[VICTIM, index])
            if victim >= NOBODY:
                x, y, flown = unit.last_x, unit.last_y, frame[SHOT_LENGTH, index] * length
                end = x + flown * np.cos(unit.last_heading), y + flown * np.sin(unit.last_heading)
                self.events.add(Event(EventKind.SHOT, self.tick, index, victim, x, y, *end))
            if (damage := int(damages[index])) > 0:
                hit = Event(EventKind.HIT, self.tick, index, NOBODY, unit.x, unit.y, damage=damage)
                self.events.add(hit)
                if unit.health <= 0:
                    self.events.add(hit._replace(kind=EventKind.FALL, damage=0))
