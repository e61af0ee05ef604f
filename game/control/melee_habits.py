"""Scripts for the tactics that people try first in Fight or Flight, cheap to train against."""

import math
from collections.abc import Sequence
from enum import IntEnum
from typing import Any, NamedTuple, Self

import numpy as np

from evolution.kernels import Floats, Ints, Row, Table, kernel, row_dtype, table
from game.control.controller import Controller
from game.control.person import BAT_ASSIST_REACH, walk_facing
from game.worlds.geometry import angle_of, length
from game.worlds.melee.state import BOT, NPCS, RULES, MeleeUnit, Task
from game.worlds.melee.terms import person_terms
from game.worlds.melee.world import MeleeWorld
from game.worlds.world import Observation

REACTION = 0.25
"""The seconds by which a habit sees the NPCs late, as a person does."""

_EIGHTH = math.tau / 8


class MovementStyle(IntEnum):
    """The rule by which a `MeleeHabit` picks its direction, once every `beat` ticks."""

    LOOP = 0  # turns by `angle` each time
    WEAVE = 1  # goes half of `angle` to the left and to the right of `way`, in turn
    GAP = 2  # runs for the widest gap between the NPCs, off its middle by a tenth of `angle`
    CIRCLE = 3  # moves at `angle` to the nearest NPC's direction: 0 charges, and π backs away


class MeleeHabit(NamedTuple):
    """A scripted way of moving and of using the bat. The default habit runs straight."""

    manner: int = MovementStyle.LOOP
    way: float = 0.0  # the direction at the start, in radians
    angle: float = 0.0  # in radians; `MovementStyle` says how each style uses it
    beat: int = 1  # ticks between choices of direction
    pace: float = 1.0  # a share of full speed; 0 stands still
    keys: bool = False  # it moves only in the eight directions of a keyboard
    aims: bool = False  # it faces the nearest NPC even when it is not swinging
    swings_within: float = math.inf  # it swings while an NPC is nearer than this

    @classmethod
    def drawn(cls, rng: np.random.Generator) -> Self:
        """Return a random habit to train against."""
        side = 1 if rng.random() < 0.5 else -1
        return cls(
            manner=int(rng.integers(len(MovementStyle))),
            way=rng.uniform(0, math.tau),
            angle=side * math.pi * rng.random() ** 2,
            beat=int(rng.integers(3, rng.choice([8, 40]))),
            pace=float(rng.random() < 0.95),
            keys=rng.random() < 0.5,
            aims=rng.random() < 0.3,
            swings_within=float(rng.choice([50, 70, math.inf])),
        )

    def varied(self, rng: np.random.Generator) -> Self:
        """Return a copy in which each field has a 30% chance of being drawn again at random."""
        pairs = zip(self, self.drawn(rng), strict=True)
        fields: list[Any] = [new if rng.random() < 0.3 else old for old, new in pairs]
        return type(self)(*fields)


HELD_KEYS = [MeleeHabit(pace=0.0), *(MeleeHabit(way=n * math.tau / 8) for n in range(8))]
"""Holding down the swing, with none or one of the keyboard's eight directions."""


class MeleeHabits(Controller[MeleeWorld]):
    """Controls the bot of each trial by the habit `habits[trial.habit]`."""

    def __init__(self, habits: Sequence[MeleeHabit]) -> None:
        self._habits = np.array(list(habits), row_dtype(MeleeHabit))

    def take_seat(self, world: MeleeWorld, units: slice, orders: Table) -> None:
        super().take_seat(world, units, orders)
        self._directions = np.zeros(len(orders))
        self._lags = np.array([math.ceil(REACTION * person_terms(task).rate) for task in Task])
        self._sights = table(MeleeUnit, (len(orders), self._lags.max() + 1, NPCS))

    def decide(self, seen: Observation) -> None:
        trials, units = self.world.trials[self.units], seen.units[self.units]
        state = self._directions, self._lags, self._sights
        _follow_habits(trials, units, self._habits, *state, self.orders)


@kernel
def _follow_habits(
    trials: Table,
    units: Table,
    habits: Table,
    ways: Floats,
    lags: Ints,
    sights: Table,
    orders: Table,
) -> None:
    """Write each bot's order. `sights` (fields, ticks, NPCS) is a ring of the NPCs' last states."""
    for field, trial in enumerate(trials):
        if not trial.live:
            continue
        habit, me, ring = habits[trial.habit], units[field, BOT], sights[field]
        for number in range(NPCS):
            ring[trial.tick % len(ring), number] = units[field, number]
        npcs = ring[max(trial.tick - lags[trial.task], 0) % len(ring)]
        number, away = _nearest(me, npcs)
        nearest = npcs[number]
        if trial.tick % habit.beat == 0:
            way = _choose_direction(habit, trial.tick // habit.beat, me, nearest, npcs)
            ways[field] = _EIGHTH * round(way / _EIGHTH) if habit.keys else way
        move = habit.pace * math.cos(ways[field]), habit.pace * math.sin(ways[field])
        swings = trial.task == Task.FIGHT and away < habit.swings_within
        at = (nearest.x, nearest.y) if habit.aims else (me.x + move[0], me.y + move[1])
        number, gap = _nearest(me, units[field, :NPCS])  # the aim assist is never late
        if swings and gap < BAT_ASSIST_REACH:
            at = units[field, number].x, units[field, number].y
        walk_facing(me, orders[field, BOT], move, at, RULES.bot_turn, swings)


@kernel
def _nearest(me: Row, npcs: Table) -> tuple[int, float]:
    """Return the index of the nearest NPC that is standing, and its distance."""
    nearest, away = 0, math.inf
    for number, npc in enumerate(npcs):
        if npc.health > 0 and length(npc.x - me.x, npc.y - me.y) < away:
            nearest, away = number, length(npc.x - me.x, npc.y - me.y)
    return nearest, away


@kernel
def _choose_direction(habit: Row, beats: int, me: Row, nearest: Row, npcs: Table) -> float:
    """Return the direction to move in, in radians, once `beats` whole beats have passed."""
    if habit.manner == MovementStyle.LOOP.value:
        return float(habit.way + beats * habit.angle)
    if habit.manner == MovementStyle.WEAVE.value:
        return float(habit.way + (0.5 - beats % 2) * habit.angle)
    if habit.manner == MovementStyle.CIRCLE.value:
        return float(_bearing(me, nearest) + habit.angle)
    middle, widest = 0.0, 0.0
    for npc in npcs:
        start, gap = _bearing(me, npc), math.tau
        for other in npcs:
            if other.health > 0 and _bearing(me, other) != start:
                gap = min(gap, (_bearing(me, other) - start) % math.tau)
        gap += 0.01 * math.cos(start - habit.way)  # ties go to the gap nearest `way`
        if npc.health > 0 and gap > widest:
            middle, widest = start + gap / 2, gap
    return float(middle + habit.angle / 10)


@kernel
def _bearing(me: Row, npc: Row) -> float:
    return angle_of(npc.x - me.x, npc.y - me.y)
