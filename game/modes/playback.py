"""Plays back a recorded battle, from any tick."""

import math

import numpy as np

from evolution.kernels import Table, table
from game.modes.fire_teams import FireTeamStatus, statuses_of
from game.modes.recording import HEADING, HEALTH, LEG, PLACES, STEPS, Recording, X, Y
from game.modes.territory import PointContest
from game.worlds.arena.kits import SOLDIER, outfit
from game.worlds.arena.units import FlagPlace, Unit
from game.worlds.physics.solids import CrateState
from game.worlds.tactics.armouries import places_of
from game.worlds.tactics.ground import Floor, floor_of
from game.worlds.tactics.weapons import Bolt
from game.worlds.world import NEVER, Event, EventKind, EventLog


class Playback:
    """A recording at one tick, with the attributes of an `ArenaWorld` that the views draw from."""

    def __init__(self, recording: Recording) -> None:
        self.recording = recording
        self.level, self.split = recording.level, recording.split
        rules, count = self.level.rule_set, len(recording.kits)
        self.radius, self.events = rules.radius, EventLog(8 * count)
        self.loadouts = [SOLDIER._replace(kit=kit) for kit in recording.kits]
        self.flags: Table = table(FlagPlace, 0)
        self.units: Table = table(Unit, count)
        self.bolts: Table = table(Bolt, (count, recording.bolt_slots))
        self.crates: Table = table(CrateState, (1, len(self.level.crate)))
        self.floors: Table = table(Floor, 1)
        self.units["weapon"] = [outfit(rules, loadout)[1] for loadout in self.loadouts]
        self.handed_out = np.zeros((1, len(self.level.armoury)), np.int64)
        self._suits: list[Event] = []  # the armour that was taken in the ticks scanned so far
        self._scanned = 0
        self.points = PointContest(self.level) if self.level.point else None
        """The points and the score on a territory map, worked out from where the units stood."""
        self.tick = 0
        self.seek(0)

    @property
    def survivors(self) -> tuple[int, int]:
        """How many units of each side are standing."""
        standing = self.units["health"] > 0
        return int(standing[: self.split].sum()), int(standing[self.split :].sum())

    def seek(self, tick: int) -> None:
        """Go to `tick`, or to the nearest tick that has been recorded."""
        frames, units = self.recording.frames, self.units
        tick = min(max(tick, 0), len(frames) - 1)
        if tick != self.tick + 1:
            units["hurt_at"] = NEVER
        later = tick > self.tick
        self._contest_points(tick)
        self.tick, now, before = tick, frames[tick], frames[max(tick - 1, 0)]
        length, angle = max(self.level.size) / STEPS, math.pi / STEPS
        for prefix, frame in (("", now), ("last_", before)):
            units[f"{prefix}x"], units[f"{prefix}y"] = frame[X] * length, frame[Y] * length
            units[f"{prefix}heading"] = frame[HEADING] * angle
        units["health"] = now[HEALTH]
        units["hurt_at"][now[HEALTH] < before[HEALTH]] = tick
        self.floors[0] = floor_of(self.level, tick)
        self._place_props(length, angle)
        self._put_on_armour(length)
        for event in map(Event._make, self.recording.events[tick].tolist()) if later else ():
            self.events.add(
                event._replace(**{name: getattr(event, name) * length for name in PLACES})
            )

    def fire_teams(self) -> list[FireTeamStatus]:
        """Return what each fire team is doing at this tick."""
        recording = self.recording
        given = (command for command in recording.commands if command.tick < self.tick)
        legs = recording.frames[self.tick][LEG]
        return statuses_of(self.units, self.split, recording.fire_teams, legs, given)

    def _contest_points(self, tick: int) -> None:
        """Bring the `points` from the present tick to another one."""
        if self.points is None:
            return
        start, length = self.tick, max(self.level.size) / STEPS
        if tick < start:
            start, self.points = 0, PointContest(self.level)
        for frame in self.recording.frames[start + 1 : tick + 1]:
            self.points.contest(frame[X] * length, frame[Y] * length, frame[HEALTH] > 0, self.split)

    def _put_on_armour(self, length: float) -> None:
        """Work out who has armour, and what the armouries have left, from the events so far."""
        recording, units, places = self.recording, self.units, places_of(self.level)
        units["full_health"], units["armoured"] = np.maximum(recording.frames[0][HEALTH], 1), False
        if not len(places):
            return
        for events in recording.events[self._scanned : self.tick + 1]:
            self._suits += (
                e for e in map(Event._make, events.tolist()) if e.kind == EventKind.ARMOUR
            )
        self._scanned, self.handed_out[:] = max(self._scanned, self.tick + 1), 0
        for suit in (each for each in self._suits if each.tick <= self.tick):
            away = np.hypot(*(places - (suit.to_x * length, suit.to_y * length)).T)
            self.handed_out[0, away.argmin()] += 1
            since = recording.frames[suit.tick : self.tick + 1] if self.points else ()
            if all(frame[HEALTH, suit.unit] > 0 for frame in since):  # the fallen come back bare
                units["full_health"][suit.unit] += suit.damage
                units["armoured"][suit.unit] = True

    def _place_props(self, length: float, angle: float) -> None:
        """Place the bolts and crates. `length` and `angle` scale the recording's integers."""
        bolts, crates = self.bolts.reshape(-1), self.crates[0]
        frames, scales = self.recording.props, [[length], [length], [angle]]
        now, before = (frames[tick] * scales for tick in (self.tick, max(self.tick - 1, 0)))
        bolts["x"], bolts["y"], heading = now[:, : len(bolts)]
        bolts["ahead_x"], bolts["ahead_y"] = np.cos(heading), np.sin(heading)
        bolts["left"] = bolts["x"] >= 0
        for prefix, frame in (("", now), ("last_", before)):
            for name, row in zip(("x", "y", "heading"), frame[:, len(bolts) :], strict=True):
                crates[prefix + name] = row
        crates["sunk"], units = crates["x"] < 0, self.units
        places = zip(units["health"].tolist(), units[["x", "y"]].tolist(), strict=True)
        units["sunk"] = [not health and self.level.pit_at(place) for health, place in places]
