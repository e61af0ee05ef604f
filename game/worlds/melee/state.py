"""The rules of Fight or Flight, and the rows of the tables that its kernels share.

Four NPCs surround one opponent, the bot. The paper is Schrum and Miikkulainen (2009).
"""

import math
from enum import IntEnum
from typing import NamedTuple

NPCS = 4
BOT = NPCS
"""The bot's index among a trial's fighters. It comes after the NPCs."""


class MeleeRules(NamedTuple):
    """The constants of Fight or Flight. Lengths are arena units, angles radians and times ticks.

    Change them with care: simple tactics fail only narrowly, and a test checks that they do fail.
    """

    radius: float = 10.0
    speed: float = 2.0
    npc_turn: float = math.radians(15)
    bot_turn: float = math.radians(10)
    start_distance: float = 60.0
    health: int = 50
    damage: int = 10
    time_limit: int = 1000
    knockback: float = 4.0  # the victim's speed while it is knocked back
    knockback_ticks: int = 5  # during these the victim can neither act nor be hurt
    bat_start: float = 10.0  # measured from the bot's centre, as is `bat_end`
    bat_end: float = 30.0
    bat_reach: float = 12.0  # the bat hits an NPC whose centre is this close to it
    swing: float = math.radians(60)  # how far the bat swings to each side
    swing_ticks: int = 12
    # The bot escapes by getting this far outside the NPCs' bounding box.
    escape_margin: float = 20.0
    stray_distance: float = 140.0  # an NPC farther than this from the bot may be off the screen


RULES = MeleeRules()


class Task(IntEnum):
    """Whether the bot attacks with a bat or tries to escape. The paper's senses do not say."""

    FIGHT = 0
    FLIGHT = 1


class MeleeUnit(NamedTuple):
    """The state of an NPC or the bot. The field names match those of an arena's `Unit`."""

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
    hurt_at: int  # the tick of the trial at which it was last hit
    scored_at: int  # the tick at which it last touched the bot
    born_at: int  # the tick at which the fighters were last put in their starting places


class Trial(NamedTuple):
    """One game of four NPCs against the bot: its settings, and from `live` on, its state."""

    team: int  # the index of the genome that controls all four NPCs
    task: int
    bot_speed: float  # as a share of the full walking speed
    seed: int
    resting: bool = False  # the bat is not swinging; only the scripted bot starts in mid-swing
    one_life: bool = False  # the trial ends when the bot dies; otherwise it respawns
    extra_health: int = 0  # added to the bot's health
    extra_npc_health: int = 0  # added to each NPC's health
    extra_distance: float = 0.0  # added to the NPCs' starting distance
    extra_margin: float = 0.0  # added to the margin by which the bot must escape
    pen: float = 0.0  # if above 0, the bot cannot get farther than this from where it started
    cut_short: int = 0  # ticks taken off the time limit
    longer_bat: float = 0.0  # added to the bat's length
    habit: int = 0  # an index into the list of habits, if `MeleeHabits` controls the bot
    live: bool = False
    number: int = 0  # the trial's index in the queue that it came from
    tick: int = 0
    phase: float = 0.0  # the phase of the bat's swing at tick 0, in radians
    bat_x: float = 0.0  # the bat's direction, as a unit vector
    bat_y: float = 0.0
    quarry: int = 0  # the NPC that the bot is turning to
    escaped: bool = False
    touches: int = 0  # times that an NPC has hit the bot
    blows: int = 0  # times that the bat has hit an NPC
    standing: int = 0  # ticks alive, summed over the NPCs
    enclosed: int = 0  # ticks with the bot inside the NPCs' bounding box
    strayed: int = 0  # ticks with a living NPC beyond `stray_distance` + `extra_distance`
    # Each tick, each living NPC adds from 0 to 1 to the next three totals, as in a `Life`.
    moved: float = 0.0
    spread: float = 0.0
    near_bot: float = 0.0
    reached_bot: bool = False
