"""The totals of a life, and the rewards and skills that are computed from them.

A life is one unit's time from one spawn to the next.
"""

from collections.abc import Callable
from dataclasses import dataclass
from enum import Flag, auto
from typing import NamedTuple

from evolution.kernels import Floats, Table, kernel
from game.worlds.arena.units import centre_of, nearest_flag, nearest_foe
from game.worlds.geometry import length
from game.worlds.world import NOBODY

REACH = 30.0
"""A soldier has reached a target once it has come this close."""

POINT_RADIUS = 70.0
"""A soldier this close to a control point or a flag is holding it."""

_HALF_CLOSENESS = 150.0  # the distance that earns half of an approach reward
# The distance from its group's centre at which a soldier earns all of `disperse`.
FULL_SPREAD = 400.0


class Life(NamedTuple):
    """One unit's running totals since it spawned."""

    ticks: int = 0
    standing: int = 0  # ticks alive
    moved: float = 0.0  # the distance covered, counted in ticks at top speed
    # Each tick adds from 0 to 1 to each of the next three totals.
    spread: float = 0.0
    near_flag: float = 0.0
    near_enemy: float = 0.0
    holding: int = 0  # ticks standing on a flag
    enclosed: float = 0.0  # ticks with the bot of Fight or Flight surrounded
    shots: int = 0
    hits: int = 0
    friendly_hits: int = 0
    damage: int = 0  # the health taken from foes
    kills: int = 0
    wounds: int = 0  # times that it was hurt, by anything
    reached_flag: bool = False
    reached_enemy: bool = False
    # Each tick adds from 0 to 1: the most when the nearest enemy is only just in range.
    at_range: float = 0.0
    covered: int = 0  # ticks spent in cover
    from_side: int = 0  # hits that it landed on a foe's side or back
    blunted: float = 0.0  # how many hits' worth of its damage the enemy's shields absorbed
    parried: float = 0.0  # how many hits' worth of damage its own shield absorbed
    attacked: int = 0  # attacks made by foes for whom it was the nearest enemy in sight
    struck: int = 0  # times that a foe hit it
    won: bool = False  # whether its side won, in a scrimmage
    # The health that it took from foes less the health that it lost, in whole soldiers.
    lead: float = 0.0


class Needs(Flag):
    """What a level must contain for a sense, a reward or a skill to mean anything."""

    NOTHING = 0
    FLAG = auto()
    ENEMY = auto()
    ENEMIES = auto()  # more than one enemy
    DANGER = auto()  # something that can hurt a soldier
    GUNS = auto()
    FRIENDLY_FIRE = auto()
    BOT = auto()  # the bot of Fight or Flight
    COVER = auto()  # an inner wall, or a crate
    TACTICS = auto()  # the `tactics` rule set
    CLOSING = auto()  # a floor that closes in
    BATTLE = auto()  # a battle that can be won


@dataclass(frozen=True)
class Reward:
    """A behaviour that the player can reward or punish with a slider.

    `total(life)`, divided by the ticks of the life, should come to between about 0 and 1.
    """

    label: str
    tip: str
    needs: Needs
    total: Callable[[Life], float]
    teaches: tuple[str, ...] = ()  # the skills that result from rewarding it
    while_standing: bool = False  # in a battle, divide only by the ticks before the soldier fell
    tallied: bool = False  # a side is judged by its total in a battle, and not by its rate


_SHOT = 15.0  # ticks of credit for one shot, so that a gun which never rests earns about 1
_OUTCOME = 150.0  # ticks of credit for a lead of one soldier's health, as for ten hits
_VICTORY = 0.25  # the lead that a win is worth by itself

_ENOUGH_HITS = 3


def _hit_and_live(life: Life) -> float:
    """Return a life's ticks, scaled by its first three hits and mostly by whether it survived."""
    lasting = 0.25 * life.standing + 0.75 * life.ticks * (life.standing == life.ticks)
    return lasting * min(life.hits, _ENOUGH_HITS) / _ENOUGH_HITS


WIN = "win"
"""The name of the reward for winning, which a scrimmage has unless its level says otherwise."""

REWARDS = {
    WIN: Reward(
        "Win the battle",
        "Winning, and by how much health. Beside it, the other sliders set the style.",
        Needs.BATTLE,
        lambda life: _OUTCOME * (life.lead + _VICTORY * life.won),
        ("win",),
        tallied=True,
    ),
    "approach_flag": Reward(
        "Approach the flag",
        "Being a short walk from the nearest flag, averaged over a life.",
        Needs.FLAG,
        lambda life: life.near_flag,
        ("reach_flag", "hold_flag"),
    ),
    "approach_enemy": Reward(
        "Approach the enemy",
        "Being close to the nearest enemy. Punish it to teach running away.",
        Needs.ENEMY,
        lambda life: life.near_enemy,
        ("reach_enemy",),
    ),
    "hit_target": Reward(
        "Hit the enemy",
        "Hits that land on an enemy: shots, or in Fight or Flight, touches.",
        Needs.ENEMY,
        lambda life: _SHOT * (life.hits - life.blunted),
        ("hit_enemy",),
        while_standing=True,
        tallied=True,
    ),
    "get_hit": Reward(
        "Get hit",
        "Hits taken. Punish it to teach dodging and taking cover.",
        Needs.DANGER,
        lambda life: _SHOT * (life.wounds - life.parried),
        while_standing=True,
        tallied=True,
    ),
    "stay_alive": Reward(
        "Stay alive",
        "The share of a life spent standing.",
        Needs.DANGER,
        lambda life: life.standing,
        ("survive",),
    ),
    "hit_and_live": Reward(
        "Hit, and live",
        "Landing three hits and then staying alive. Hiding earns nothing, and nor do further hits.",
        Needs.ENEMY | Needs.DANGER | Needs.GUNS,
        _hit_and_live,
        ("hit_enemy", "survive"),
    ),
    "surround": Reward(
        "Surround",
        "Time with the bot inside the box round the team.",
        Needs.BOT,
        lambda life: life.enclosed,
    ),
    "move": Reward(
        "Keep moving",
        "Ground covered. Punish it to teach standing still.",
        Needs.NOTHING,
        lambda life: life.moved,
        while_standing=True,
    ),
    "disperse": Reward(
        "Spread out",
        "Distance from the middle of its group. Punish it to teach sticking together.",
        Needs.NOTHING,
        lambda life: life.spread,
    ),
    "fire_rapidly": Reward(
        "Fire rapidly",
        "Shots fired, whatever they hit. Punish it to teach holding fire.",
        Needs.GUNS,
        lambda life: _SHOT * life.shots,
        while_standing=True,
    ),
    "hit_friends": Reward(
        "Hit friends",
        "Shots with a friend in the way. They count even while friendly fire does no harm.",
        Needs.GUNS,
        lambda life: _SHOT * life.friendly_hits,
    ),
    "keep_distance": Reward(
        "Keep your distance",
        "Time with the nearest enemy only just in range.",
        Needs.TACTICS | Needs.ENEMY,
        lambda life: life.at_range,
        while_standing=True,
    ),
    "take_cover": Reward(
        "Stay in cover",
        "Time close behind a wall or a crate, with the nearest enemy on its far side.",
        Needs.TACTICS | Needs.ENEMY | Needs.COVER,
        lambda life: life.covered,
        while_standing=True,
    ),
    "flank": Reward(
        "Hit from the side",
        "Hits on an enemy that is facing another way.",
        Needs.TACTICS | Needs.DANGER,
        lambda life: _SHOT * life.from_side,
        while_standing=True,
    ),
}


@dataclass(frozen=True)
class Skill:
    """Something that a soldier does or fails to do in a life. `phrase` completes "34 of 50 ..."."""

    phrase: str
    needs: Needs
    shown_by: Callable[[Life], bool]


SKILLS = {
    "reach_flag": Skill("reach the flag", Needs.FLAG, lambda life: life.reached_flag),
    "hold_flag": Skill("hold the flag", Needs.FLAG, lambda life: 2 * life.holding > life.ticks),
    "reach_enemy": Skill("reach the enemy", Needs.ENEMY, lambda life: life.reached_enemy),
    "hit_enemy": Skill("land three hits", Needs.ENEMY, lambda life: life.hits >= _ENOUGH_HITS),
    "survive": Skill("survive", Needs.DANGER, lambda life: life.standing == life.ticks),
    "win": Skill("wipe out the enemy", Needs.BATTLE, lambda life: life.won),
    "hold_fire": Skill("hold their fire", Needs.GUNS | Needs.ENEMY, lambda life: not life.shots),
}


def rates(life: Life, in_battle: bool = False) -> list[float]:
    """Return the life's rate per tick for each of the `REWARDS`, in their order.

    With `in_battle`, rewards marked `while_standing` are divided only by the ticks that the soldier
    was alive. Divided by the whole battle, every one of them would reward lasting long, and all the
    fallen would seem to have been hit equally often.
    """
    ticks = life.ticks or 1
    standing = (life.standing or 1) if in_battle else ticks
    return [
        each.total(life) / (_OUTCOME if name == WIN else standing if each.while_standing else ticks)
        for name, each in REWARDS.items()
    ]


def side_measures(life: Life) -> list[float]:
    """Return what one life of a whole battle adds to its side's score for each of the `REWARDS`.

    Hits are totals here, so that hitting and not getting hit add up to winning. As rates they would
    reward a quick fight whatever its result.
    """
    return [
        each.total(life) / _OUTCOME if each.tallied else rate
        for each, rate in zip(REWARDS.values(), rates(life, in_battle=True), strict=True)
    ]


@kernel
def measure(
    units: Table, lives: Table, split: int, flags: Table, detours: Floats, cell: float
) -> None:
    """Add one tick to the `lives` of the first `split` units, which are the first side.

    `detours` is a grid of how much the walls add to the walk to a flag, with cells `cell` wide.

    A fallen soldier goes on earning for the place where it lies. If it earned nothing, dying would
    be the best way to escape any punishment for being close.
    """
    centre_x = centre_y = 0.0
    for index in range(split):
        unit, life = units[index], lives[index]
        if index == unit.friends.start:
            centre_x, centre_y = centre_of(units[unit.friends.start : unit.friends.stop])
        life.ticks += 1
        if unit.health > 0:
            life.standing += 1
            step = length(unit.x - unit.last_x, unit.y - unit.last_y)
            life.moved += min(step / unit.body.speed, 1.0)
        life.spread += min(length(unit.x - centre_x, unit.y - centre_y) / FULL_SPREAD, 1.0)
        flag = nearest_flag(unit, flags)
        if flag != NOBODY:
            away = length(flags[flag].x - unit.x, flags[flag].y - unit.y)
            column = min(max(int(unit.x / cell), 0), detours.shape[0] - 1)
            row = min(max(int(unit.y / cell), 0), detours.shape[1] - 1)
            life.near_flag += closeness(away + detours[column, row])
            life.reached_flag |= away <= REACH
            life.holding += away <= POINT_RADIUS and unit.health > 0
        foe = nearest_foe(units, index)
        if foe != NOBODY:
            away = length(units[foe].x - unit.x, units[foe].y - unit.y)
            life.near_enemy += closeness(away)
            life.reached_enemy |= away <= REACH


@kernel
def closeness(distance: float) -> float:
    """Return 1 at distance 0, falling towards 0 far away.

    The curve is steepest at the target, so that touching the target clearly beats circling it.
    """
    return _HALF_CLOSENESS / (_HALF_CLOSENESS + distance)
