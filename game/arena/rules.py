"""Rule sets. Levels name them, so a released one never changes: add a new name instead."""

from typing import NamedTuple, Self, cast

from evolution.arrays import table

TICKS_PER_SECOND = 30
WALL_RADIUS = 3.0  # half an inner wall's thickness
MAX_SOLDIERS = 2_000


class Rules(NamedTuple):
    """Bodies, guns and health. Lengths are arena units and times are ticks.

    pymunk has no swept collisions, so `speed + knockback` must stay below `radius + WALL_RADIUS`.
    """

    radius: float = 8.0
    speed: float = 3.0
    turn: float = 0.2  # radians
    health: int = 5  # hits
    reload: int = 15
    gun_range: float = 300.0
    knockback: float = 4.0  # the speed that a hit gives, and the most that several can
    knockback_decay: float = 0.7  # what is left of it after a tick
    friendly_fire: bool = False  # if not, a shot counts the friend it meets and flies on
    # A drill's enemies face a whole squad, so they are tougher and shoot faster.
    enemy_health: int = 20
    enemy_reload: int = 5
    player_damage: int = 5  # in a crowd, lesser hits would be spread too thin to down anyone
    player_reload: int = 10
    player_grace: int = 8  # the player cannot be hurt for this long after a hit...
    player_protection: int = 60  # ...or for this long after respawning

    def packed(self) -> Self:
        """The same fields as one record, which a kernel takes in a tenth of the time."""
        record = table(Rules, 1)
        record[0] = self
        return cast(Self, record[0])


RULE_SETS = {
    "drill": Rules(),
    "live-fire": Rules(friendly_fire=True),
}
