"""The rules of a trial, and the tables that its kernels share."""

import math
from enum import IntEnum
from typing import NamedTuple

NPCS = 4
BOT = NPCS
"""A trial's fighters are its NPCs, and then the bot."""


class MeleeRules(NamedTuple):
    """Lengths are arena units, angles radians and times ticks.

    The margins by which simple tactics fail are narrow, and a test holds them.
    """

    radius: float = 10.0
    speed: float = 2.0
    npc_turn: float = math.radians(15)
    bot_turn: float = math.radians(10)
    start_distance: float = 60.0
    health: int = 50
    damage: int = 10
    time_limit: int = 1000
    knockback: float = 4.0
    knockback_ticks: int = 5  # in which the victim can neither act nor be hurt
    bat_start: float = 10.0  # from the bot's centre
    bat_end: float = 30.0
    bat_reach: float = 12.0  # from the bat to an NPC's centre
    swing: float = math.radians(60)  # to each side
    swing_ticks: int = 12
    escape_margin: float = 20.0  # outside the box round the NPCs
    stray_distance: float = 140.0  # from the bot. Beyond it, an NPC may be off the screen


RULES = MeleeRules()


class Task(IntEnum):
    """What the bot is up to. The paper's senses do not tell the NPCs."""

    FIGHT = 0
    FLIGHT = 1


class MeleeUnit(NamedTuple):
    """An NPC or the bot. The names match those of an arena's `Unit`."""

    x: float
    y: float
    heading: float
    ahead_x: float
    ahead_y: float
    last_x: float
    last_y: float
    last_heading: float
    drive_x: float
    drive_y: float
    health: int
    reeling: int  # ticks of knockback left
    hurt_at: int  # the trial's tick
    scored_at: int  # when it last touched the bot
    born_at: int  # when it was last lined up


class Trial(NamedTuple):
    """Four NPCs against the bot on one field: what is asked for, and then how it stands."""

    team: int  # which of the teams on trial plays; all four NPCs are copies of one
    task: int
    bot_speed: float  # the share of its walking speed
    seed: int
    resting: bool = False  # the bat is held still. Only the scripted bot starts in mid-swing
    one_life: bool = False  # the trial ends when the bot dies; otherwise it respawns
    extra_health: int = 0  # the bot's
    pen: float = 0.0  # above 0, the bot cannot get farther than this from where it started
    cut_short: int = 0  # ticks off the time limit
    longer_bat: float = 0.0
    habit: int = 0  # which it has, if the bot plays by some list of habits
    live: bool = False
    number: int = 0  # its place in a queue
    tick: int = 0
    phase: float = 0.0  # of the swing
    bat_x: float = 0.0  # the bat's direction
    bat_y: float = 0.0
    quarry: int = 0  # the NPC that the bot is turning to
    escaped: bool = False
    touches: int = 0  # of the bot by an NPC
    blows: int = 0  # of the bat on an NPC
    standing: int = 0  # ticks, summed over the NPCs
    enclosed: int = 0  # ticks with the bot inside the box round the NPCs
    strayed: int = 0  # ticks with a standing NPC out of the bout
    moved: float = 0.0  # these three are summed over ticks and NPCs, like those of a `Life`
    spread: float = 0.0
    near_bot: float = 0.0
    reached_bot: bool = False
