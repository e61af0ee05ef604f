"""The fighter's actions, and the table that says what each one does."""

from collections.abc import Mapping
from enum import IntEnum, StrEnum, auto
from typing import NamedTuple

import msgspec

from evolution.kernels import Table, table
from game.limits import Word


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


NOTHING = -1  # in place of an action: no command
FIRST_ON_GROUND, FIRST_IN_AIR, END = Action.WALK.value, Action.AIR_GUARD.value, len(Action)
COMMANDS = tuple(Action)[FIRST_ON_GROUND:]  # the 40 moves, without states such as STAND and STUN


class Height(StrEnum):
    """An attack's height, which decides the guards that it gets past."""

    HIGH = auto()  # gets past no guard
    MIDDLE = auto()  # gets past a low guard
    LOW = auto()  # gets past a standing guard
    THROW = auto()  # gets past any guard, but misses anyone in the air


class MoveSpec(msgspec.Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """One state or move, as `assets/moves.toml` has it. Lengths are pixels and times are frames."""

    frames: int
    input: Word = ""  # the directions and button that make the move, such as "down back"
    entry: int = 1  # frames to enter the command
    control: bool = False  # the move can be broken off at any time
    crouching: bool = False
    speed: tuple[int, int] = (0, 0)  # forwards and up
    limb: Word = ""  # the part of the body that strikes, which decides the pose that is drawn
    height: Height = Height.HIGH
    startup: int = 0  # frames before the hitbox or projectile appears
    active: int = 0  # frames for which the hitbox or projectile lasts
    # The hitbox's near, far, low and high edges, measured from the fighter's feet.
    box: tuple[int, int, int, int] = (0, 0, 0, 0)
    shot: tuple[int, int] = (0, 0)  # the speed of a projectile
    damage: int = 0
    chip: int = 0  # damage through a guard
    knockback: tuple[int, int] = (0, 0)
    knocks_down: bool = False
    guard_stun: int = 0  # frames for which a victim who blocks cannot act
    cost: int = 0  # in energy
    gain: tuple[int, int] = (0, 0)  # energy earned when the move hits, and when it is blocked
    gift: int = 0  # energy given to the victim
    level: int = 10
    # Once this move has connected and has lasted `cancel_from` frames, any move whose `level` is
    # at most `cancel_level` can cut it short.
    cancel_level: int = 0
    cancel_from: int = 0


class Move(NamedTuple):
    """A `MoveSpec` flattened into numbers: one row of the move table that the kernels read."""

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
    """The definitions of all actions: `entries` for Python code, and `table` for the kernels.

    Both are indexed by `Action`. The constructor takes entries by lower-case action name, and
    raises ValueError if a name is missing or unknown.
    """

    def __init__(self, entries: Mapping[str, MoveSpec]) -> None:
        if wrong := entries.keys() ^ {action.name.lower() for action in Action}:
            raise ValueError(f"these moves are missing or unknown: {', '.join(sorted(wrong))}")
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
