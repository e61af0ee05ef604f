"""The kinds of ground. They change how a level looks, and nothing about how it plays."""

from typing import NamedTuple


class Terrain(NamedTuple):
    """A kind of ground."""

    floor: tuple[int, int, int]
    verge: tuple[int, int, int]  # the ground outside the arena
    slab: float  # the distance between seams, or the width of a stripe
    litter: tuple[str, ...]  # the names of the small drawings scattered over the floor
    mown: bool = False  # whether the floor has mown stripes instead of seams


SAND = Terrain((216, 197, 158), (140, 176, 100), 160, ("pebbles", "pebbles", "tuft", "crack"))
LAWN = Terrain((168, 200, 124), (122, 162, 92), 80, ("tuft", "tuft", "daisies"), mown=True)
CONCRETE = Terrain((190, 193, 194), (196, 174, 130), 100, ("crack", "pebbles"))

_LEVELS_BY_TERRAIN = {
    LAWN: "Flag, Not a sound, Maze, Any maze, Hold, Hold the point, Parade ground, Outposts",
    CONCRETE: "Range, The far target, Sentry, Crossfire, Rooftop, Warren, Gates, The marksmen",
}
_TERRAINS = {name: kind for kind, names in _LEVELS_BY_TERRAIN.items() for name in names.split(", ")}


def terrain_of(level_name: str) -> Terrain:
    """Return the terrain of the named level. This is sand, except for some built-in levels."""
    return _TERRAINS.get(level_name, SAND)
