"""The fighter's actions, and the table that says what each one does."""

from collections.abc import Mapping
from enum import IntEnum, StrEnum, auto
from typing import NamedTuple

import msgspec

from evolution.kernels import Table, table


class Action(IntEnum):
    """The rows of the move table: states, then 25 moves on the ground, then 15 in the air."""

    STAND, CROUCH, FALL, LAND, STUN, BLOCK, TOPPLE, DOWN, RISE, THROWN, THROWING = range(11)
    WALK, DASH, BACK_STEP, JUMP, JUMP_FORWARD, JUMP_BACK, GUARD, LOW_GUARD = range(11, 19)
    GRAB, SLAM, JAB, KICK, STRAIGHT, AXE_KICK = range(19, 25)
    LOW_JAB, SWEEP, RISING_PALM, LONG_KICK = range(25, 29)
    SPARK, BOLT, UPPERCUT, SKY_UPPERCUT, LUNGE, SLIDE, NOVA = range(29, 36)
    AIR_GUARD, AIR_JAB, AIR_KICK, HAMMER, DIVE_KICK = range(36, 41)
    AIR_STRAIGHT, FLYING_KICK, FLICK, FLIP_KICK = range(41, 45)
    AIR_SPARK, AIR_BOLT, SPIRAL, GREAT_SPIRAL, SWOOP, METEOR = range(45, 51)

    @property
    def title(self) -> str:
        """The action's name, as the move list shows it."""
        return self.name.replace("_", " ").capitalize()


NOTHING = -1
FIRST_ON_GROUND, FIRST_IN_AIR, END = Action.WALK.value, Action.AIR_GUARD.value, len(Action)
COMMANDS = tuple(Action)[FIRST_ON_GROUND:]


class Height(StrEnum):
    """An attack's height, which decides the guards that it gets past."""

    HIGH = auto()  # nothing
    MIDDLE = auto()  # a low guard
    LOW = auto()  # a standing guard
    THROW = auto()  # any guard, but it misses anyone in the air


class MoveSpec(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """One move as the file has it."""

    frames: int
    input: str = ""
    entry: int = 1  # frames to enter the command
    control: bool = False  # it can be broken off at any time
    crouching: bool = False
    speed: tuple[int, int] = (0, 0)  # forwards and up
    limb: str = ""  # what strikes, for the pose
    height: Height = Height.HIGH
    startup: int = 0
    active: int = 0
    box: tuple[int, int, int, int] = (0, 0, 0, 0)  # near, far, low, high: from the body's foot
    shot: tuple[int, int] = (0, 0)  # the speed of a projectile
    damage: int = 0
    chip: int = 0  # damage through a guard
    knockback: tuple[int, int] = (0, 0)
    knocks_down: bool = False
    guard_stun: int = 0
    cost: int = 0
    gain: tuple[int, int] = (0, 0)  # energy for a hit, and for a block
    gift: int = 0  # energy for the victim
    level: int = 10
    cancel_level: int = 0  # moves up to this level can cut it short, once it has connected...
    cancel_from: int = 0  # ...and this many frames have passed


class Move(NamedTuple):
    """A `MoveSpec` as the kernels read it."""

    frames: int
    entry: int
    control: bool
    crouching: bool
    speed_x: int
    speed_y: int
    overhead: bool
    low: bool
    throw: bool
    startup: int
    active: int
    near: int
    far: int
    bottom: int
    top: int
    shot_x: int
    shot_y: int
    damage: int
    chip: int
    knock_x: int
    knock_y: int
    knocks_down: bool
    guard_stun: int
    cost: int
    hit_gain: int
    block_gain: int
    gift: int
    level: int
    cancel_level: int
    cancel_from: int


class MoveSet:
    """The `entries` by action, and the same as a `table`."""

    def __init__(self, entries: Mapping[str, MoveSpec]) -> None:
        if odd := entries.keys() ^ {action.name.lower() for action in Action}:
            raise ValueError(f"these moves are missing or unknown: {', '.join(sorted(odd))}")
        self.entries = {action: entries[action.name.lower()] for action in Action}
        self.table: Table = table(Move, len(Action))
        for action, e in self.entries.items():
            heights = (e.height == each for each in (Height.MIDDLE, Height.LOW, Height.THROW))
            self.table[action] = (
                *(e.frames, e.entry, e.control, e.crouching, *e.speed, *heights),
                *(e.startup, e.active, *e.box, *e.shot, e.damage, e.chip, *e.knockback),
                *(e.knocks_down, e.guard_stun, e.cost, *e.gain, e.gift),
                *(e.level, e.cancel_level, e.cancel_from),
            )
