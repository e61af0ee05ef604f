"""What happened in a battle, tick by tick. It holds no brains, so it always plays."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from evolution.kernels import Floats, Table
from game.modes.battle import Battle, BattleResult
from game.worlds.arena.kits import RIFLE
from game.worlds.levels import ArenaLevel, DrillLevel, TerritoryMap
from game.worlds.world import Event, EventKind, EventReader

Frame = NDArray[np.int16]
"""(COLUMNS, units)."""

COLUMNS = ("x", "y", "heading", "health", "victim", "shot_length")
NO_SHOT = -2
X, Y, HEADING, HEALTH, VICTIM, SHOT_LENGTH = range(len(COLUMNS))
STEPS = 16_000  # across the arena's longer side, or round half a circle
ABSENT = -1  # as the x of a bolt that is not in the air, or of a crate that has sunk
PLACES = ("x", "y", "to_x", "to_y")  # the columns of an event that are scaled


@dataclass(kw_only=True)
class Props:
    """What a battle under `tactics` has besides its soldiers' frames."""

    kits: tuple[str, ...]  # each unit's
    bolts: int  # the slots that each unit has for them
    frames: list[Frame] = field(default_factory=list)  # (x, y, heading) of the bolts, then crates
    events: list[Frame] = field(default_factory=list)  # (events, `Event` fields), in any batches


@dataclass(kw_only=True)
class Recording:
    """`frames[t]` is the state after `t` ticks. The `result` is there once the battle is over."""

    names: tuple[str, str]
    level: ArenaLevel  # only its name and its ground matter
    radius: float
    split: int
    frames: list[Frame] = field(default_factory=list)
    soldiers: tuple[str, ...] = ()  # each unit's name, if they are known
    props: Props | None = None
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
        props = None
        if arena.rules.tactical:
            more = {"crate": level.crate, "pit": level.pit, "lifetime": level.lifetime}
            ground = ground.changed(rules=level.rule_set_name, closing=level.closes, **more)
            carried = tuple(loadout.kit or RIFLE for loadout in arena.loadouts)
            props = Props(kits=carried, bolts=arena.bolts.shape[1])
        self.battle, self._events, self._on_end = battle, EventReader(arena.events), on_end
        self.recording = Recording(
            names=names, level=ground, radius=arena.radius, split=arena.split, props=props
        )
        self._add_frame()

    def tick(self) -> None:
        """Play and record one more tick."""
        self.battle.tick()
        self._add_frame()
        if self.battle.over:
            self.recording.result = self.battle.result()
            self._on_end(self.recording.result)

    def finish(self) -> Recording:
        """Play and record what is left."""
        while not self.battle.over:
            self.tick()
        return self.recording

    def _add_frame(self) -> None:
        units, scale = self.battle.world.units, STEPS / max(self.recording.level.size)
        events, frame = self._events.read(), np.zeros((len(COLUMNS), len(units)))
        shots = events[events["kind"] == EventKind.SHOT]
        flown = np.hypot(shots["to_x"] - shots["x"], shots["to_y"] - shots["y"])
        frame[X], frame[Y] = units["x"] * scale, units["y"] * scale
        frame[HEADING], frame[HEALTH] = units["heading"] * (STEPS / math.pi), units["health"]
        frame[VICTIM] = NO_SHOT
        frame[VICTIM:, shots["unit"]] = shots["other"], flown * scale
        self.recording.frames.append(_packed(frame))
        if props := self.recording.props:
            self._add_props(props, events, scale)

    def _add_props(self, props: Props, events: Table, scale: float) -> None:
        world, columns = self.battle.world, []
        bolts, crates = world.bolts.reshape(-1), world.crates[0]
        for things, there in ((bolts, bolts["left"] > 0), (crates, ~crates["sunk"])):
            heading = np.arctan2(things["ahead_y"], things["ahead_x"]) * (STEPS / math.pi)
            x, y = (np.maximum(things[axis], 0) * scale for axis in "xy")
            columns.append(np.where(there, [x, y, heading], ABSENT))
        props.frames.append(_packed(np.hstack(columns)))
        if len(events):
            rows = [events[name] * (scale if name in PLACES else 1) for name in Event._fields]
            props.events.append(_packed(np.column_stack(rows)))


def _packed(values: Floats) -> Frame:
    return np.rint(values).astype(np.int16)
