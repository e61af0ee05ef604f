"""Films: replays in the form that the web pages' player takes.

A film is a script, since a page that is opened from a folder may load no other kind of file. It
calls `showFilm` with the replay file's own JSON, and with what the player cannot work out from it.
"""

from typing import Any

import msgspec

from game.modes.recording import STEPS
from game.modes.territory import CAPTURE_TICKS
from game.worlds.levels import ArenaLevel
from game.worlds.measures import POINT_RADIUS
from game.worlds.tactics.ground import floor_of
from game.worlds.terrains import terrain_of
from game.worlds.world import TICKS_PER_SECOND, EventKind

FILM_SUFFIX = ".js"


def encode_film(replay: bytes, level: ArenaLevel) -> bytes:
    """Return the film of a replay file's contents. `level` is the map as it was played."""
    return b"showFilm(%b, %b);\n" % (replay.strip(), msgspec.json.encode(_setting(level)))


def _setting(level: ArenaLevel) -> dict[str, Any]:
    return {
        "size": level.size,
        "terrain": terrain_of(level.name)._asdict(),
        "walls": [(*wall.start, *wall.end) for wall in level.wall],
        "wallThickness": 2 * level.rule_set.wall_radius,
        "pits": [pit.bounds for pit in level.pit],
        "spawns": [spawn.at for spawn in level.spawn],
        "flags": [flag.at for flag in level.flag],
        "points": [point.at for point in level.point],
        "armouries": [armoury.at for armoury in level.armoury],
        "crates": len(level.crate),
        "floor": floor_of(level)._asdict() if level.closes else None,
        "radius": level.rule_set.radius,
        "pointRadius": POINT_RADIUS,
        "captureTicks": CAPTURE_TICKS,
        "ticksPerSecond": TICKS_PER_SECOND,
        "steps": STEPS,
        "eventKinds": {kind.name: kind.value for kind in EventKind},
    }
