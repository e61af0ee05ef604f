"""“Drill this”, which turns any moment of a battle into a drill."""

from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from evolution.kernels import Table
from game.control.brains import Soldier
from game.modes.playback import Playback
from game.modes.recording import HEALTH, Recording
from game.modes.spec import MatchSpec
from game.training.team import Team
from game.worlds.arena.kits import RIFLE, USUAL_SLIDERS
from game.worlds.geometry import Point
from game.worlds.levels import ScrimmageLevel
from game.worlds.pieces import Crate, Enemy, EnemyKind, Spawn
from game.worlds.world import TICKS_PER_SECOND

# Each start is scattered by this many world units, so that the squad learns the situation and not
# one run of it.
_JITTER = 12.0
_LIFETIME = 20  # seconds
# A side is not yet losing while its share of health left is at least this times the other side's.
_EVEN = 0.9
# A side is fit while it has this share of its health. Its last few soldiers have nothing to learn.
_FIGHTING_FIT = 0.5
_RUN_UP = TICKS_PER_SECOND  # how long before the turning point the drill starts


class MomentDrill(NamedTuple):
    """A moment of a battle as a drill. `foes` is its enemy team, which `level` calls `name`."""

    level: ScrimmageLevel
    name: str
    foes: tuple[Soldier, ...]


def drill_of_moment(spec: MatchSpec, moment: Playback, side: int) -> MomentDrill:
    """Turn a `moment` of a battle's replay into a drill for the squad that fought as `side`.

    The soldiers who were still standing, and the crates, start where they were at that moment.
    """
    units, split, level = moment.units, moment.split, moment.level
    standing = np.flatnonzero(units["health"] > 0).tolist()
    ours, theirs = ([n for n in standing if (n >= split) == each] for each in (side, 1 - side))
    soldiers, seconds = (
        spec.sides[0].soldiers + spec.sides[1].soldiers,
        moment.tick // TICKS_PER_SECOND,
    )
    name = f"{spec.names[1 - side]} at {seconds} s"

    def places(rows: Table) -> list[Point]:
        points = np.column_stack([rows["x"], rows["y"]]).round().clip(0, level.size)
        return [(x, y) for x, y in points.tolist()]

    drill = level.as_kind(
        ScrimmageLevel,
        name=f"{level.name} at {seconds} s",
        about=f"{len(ours)} against {len(theirs)}, from a battle that was lost.",
        rewards=USUAL_SLIDERS[RIFLE],
        lifetime=_LIFETIME,
        closing=False,
        group=len(ours),
        spawn=tuple(Spawn(at, _JITTER) for at in places(units[ours])),
        enemy=tuple(
            Enemy(at, _JITTER, kind=EnemyKind.TEAM, team=name, count=1)
            for at in places(units[theirs])
        ),
        crate=tuple(map(Crate, places(moment.crates[0][~moment.crates[0]["sunk"]]))),
    )
    return MomentDrill(drill, name, tuple(soldiers[n] for n in theirs))


def rematch(spec: MatchSpec, side: int, team: Team) -> MatchSpec:
    """Return the battle `spec` with the best soldiers of `team` in the place of one `side`."""
    old, other = spec.sides[side], spec.sides[1 - side]
    new = team.side(len(old.soldiers), old.stations).under(old.plan, spec.level)
    return replace(spec, sides=(other, new) if side else (new, other))


def turning_point(recording: Recording, side: int) -> int:
    """Return a tick shortly before the last one at which `side` was fit and not yet losing."""
    healths = np.array([frame[HEALTH] for frame in recording.frames], float)
    halves = np.hsplit(healths, [recording.split])
    ours, theirs = (halves[n].sum(1) / halves[n][0].sum() for n in (side, 1 - side))
    even = np.flatnonzero((ours >= _EVEN * theirs) & (ours >= _FIGHTING_FIT) & (theirs > 0))
    return max(int(even[-1]) - _RUN_UP, 0)
