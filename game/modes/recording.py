"""What happened in a battle, tick by tick. A recording holds no brains, so it always plays."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from evolution.kernels import Floats
from game.modes.commands import Command
from game.modes.match import BattleResult, Match
from game.worlds.arena.kits import RIFLE
from game.worlds.levels import ArenaLevel
from game.worlds.world import Event, EventReader

Frame = NDArray[np.int16]
"""One tick's worth of something, as 16-bit integers."""

UNIT_ROWS = X, Y, HEADING, HEALTH, LEG = range(5)
"""The rows of a frame of units. A frame of props has only the first three.

`LEG` is the point of its route that a unit is going to, counted from 1, or 0 if it has no order.
"""
STEPS = 16_000  # across the arena's longer side, or round half a circle
_TURN_STEP = 64  # a unit's heading is rounded to this, under a degree, which shrinks a replay
ABSENT = -1  # as the x of a bolt that is not in the air, or of a crate that has sunk
PLACES = ("x", "y", "to_x", "to_y")  # the fields of an event that are measured in `STEPS`


@dataclass(kw_only=True)
class Recording:
    """A battle as it can be watched. Frame `t` of each list is for the end of tick `t`."""

    names: tuple[str, str]
    level: ArenaLevel
    split: int  # the number of units on the first side
    kits: tuple[str, ...]  # each unit's
    soldier_names: tuple[str, ...] = ()  # each unit's, or none if they are not known
    fire_teams: tuple[int, ...] = ()  # each unit's, counted from 1; 0 for a unit that is in none
    bolt_slots: int = 0  # the most bolts that one unit can have in the air
    seed: int | None = None
    blue: int = 0  # the side that is drawn in the player's colour
    frames: list[Frame] = field(default_factory=list)  # each is (`UNIT_ROWS`, units)
    props: list[Frame] = field(default_factory=list)  # each is (3, units × bolt_slots + crates)
    events: list[Frame] = field(default_factory=list)  # each is (events, the fields of an `Event`)
    commands: list[Command] = field(default_factory=list)
    result: BattleResult | None = None  # until the battle is over


class Recorder:
    """Plays a match and keeps its `recording`. `on_end` is called with the result."""

    def __init__(
        self, match: Match, on_end: Callable[[BattleResult], object] = lambda _: None
    ) -> None:
        spec, world = match.spec, match.world
        self.match, self._events, self._on_end = match, EventReader(world.events), on_end
        self.recording = Recording(
            names=spec.names,
            level=spec.level,
            split=world.split,
            kits=tuple(each.kit if world.rules.tactical else RIFLE for each in world.loadouts),
            soldier_names=spec.soldier_names,
            bolt_slots=world.bolts.shape[1],
            seed=spec.seed,
            fire_teams=match.fire_teams.numbers,
            commands=match.fire_teams.commands,
        )
        self._add_frames()

    def tick(self, commands: Sequence[Command] = ()) -> None:
        """Play and record one more tick, as `Match.tick` does."""
        self.match.tick(commands)
        self._add_frames()
        if self.match.over:
            self.recording.result = self.match.result()
            self._on_end(self.recording.result)

    def finish(self) -> Recording:
        """Play and record the rest of the battle."""
        while not self.match.over:
            self.tick()
        return self.recording

    def _add_frames(self) -> None:
        world, recording, events = self.match.world, self.recording, self._events.read()
        units, bolts, crates = world.units, world.bolts.reshape(-1), world.crates[0]
        length, angle, props = STEPS / max(recording.level.size), STEPS / math.pi, []
        headings = np.rint(units["heading"] * (angle / _TURN_STEP)) * _TURN_STEP
        rows = units["x"] * length, units["y"] * length, headings, units["health"]
        recording.frames.append(
            _rounded(np.array([*rows, self.match.fire_teams.obedience.duties["leg"]]))
        )
        for things, there in ((bolts, bolts["left"] > 0), (crates, ~crates["sunk"])):
            heading = np.arctan2(things["ahead_y"], things["ahead_x"]) * angle
            x, y = (np.maximum(things[axis], 0) * length for axis in "xy")
            props.append(np.where(there, [x, y, heading], ABSENT))
        recording.props.append(_rounded(np.hstack(props)))
        fields = [events[name] * (length if name in PLACES else 1) for name in Event._fields]
        recording.events.append(_rounded(np.column_stack(fields)))


def _rounded(values: Floats) -> Frame:
    return np.rint(values).astype(np.int16)
