"""Rule sets. Levels name them, so a released one never changes: add a new name instead."""

import math
from typing import NamedTuple

from evolution.kernels import Table, table

TICKS_PER_SECOND = 30
MAX_SOLDIERS = 2_000


class Rules(NamedTuple):
    """Bodies, guns and health. Lengths are arena units and times are ticks.

    pymunk has no swept collisions, so `speed + knockback` must stay below `radius + wall_radius`.
    """

    radius: float = 8.0
    speed: float = 3.0
    # The share of that speed at which a brain backs up. At 1, half of all squads learn to run
    # everywhere backwards, and then cannot learn to shoot.
    reverse: float = 0.5
    turn: float = 0.2  # radians
    health: int = 5  # hits
    reload: int = 15
    gun_range: float = 300.0
    knockback: float = 4.0  # the speed that a hit gives, and the most that several can
    knockback_decay: float = 0.7  # what is left of it after a tick
    friendly_fire: bool = False  # if not, a shot counts the friend it meets and flies on
    wall_radius: float = 3.0  # half an inner wall's thickness
    edge: float = 0.0  # how far the outer wall stands in from the level's size
    # Above 0, guns fire by themselves at any foe within this angle of the heading, and a shot
    # lands with the chance (near_accuracy + distance / gun_range) squared.
    aim_cone: float = 0.0
    near_accuracy: float = 1.0
    wall_slide: float = 1.0  # the share of its speed that a body keeps while it presses on a wall
    last_stand: bool = False  # the mortally hit fight on, and draw fire, for one more tick
    grid_start: bool = False  # soldiers start on whole offsets within a square, not in a disc
    most_damage_wins: bool = False  # at a battle's time limit; otherwise most survivors
    # A drill's enemies face a whole squad, so they are tougher and shoot faster.
    enemy_health: int = 20
    enemy_reload: int = 5
    player_damage: int = 5  # in a crowd, lesser hits would be spread too thin to down anyone
    player_reload: int = 10
    player_grace: int = 8  # the player cannot be hurt for this long after a hit...
    player_protection: int = 60  # ...or for this long after respawning

    def packed(self) -> Table:
        """The same fields as a table of one row, which a kernel takes far faster than a tuple."""
        rows = table(Rules, 1)
        rows[0] = self
        return rows


RULE_SETS = {
    "drill": Rules(),
    "live-fire": Rules(friendly_fire=True),
    "battle": Rules(
        health=10,
        friendly_fire=True,
        enemy_health=15,
        player_damage=1,
        player_grace=0,
        player_protection=0,
    ),
    # The tournament of December 2011, as OpenNERO's source has it, with discs for its ellipses.
    "nero-2011": Rules(
        radius=5.0,
        speed=1.0,
        reverse=1.0,
        health=20,
        reload=1,
        gun_range=1200.0,
        knockback=0.0,
        wall_radius=2.0,
        edge=2.0,
        aim_cone=math.radians(2),
        near_accuracy=0.5,
        wall_slide=0.5,
        last_stand=True,
        grid_start=True,
        most_damage_wins=True,
        enemy_reload=1,
        player_damage=1,
        player_reload=1,
        player_grace=0,
        player_protection=0,
    ),
}
