"""“Drill this”: the drill that can be made of any moment of a battle."""

from typing import NamedTuple

import numpy as np

from evolution.kernels import Table
from game.control.brains import Soldier
from game.modes.playback import Playback
from game.modes.recording import HEALTH, Recording
from game.modes.spec import MatchSpec
from game.worlds.arena.kits import RIFLE, USUAL_SLIDERS
from game.worlds.geometry import Point
from game.worlds.levels import ScrimmageLevel
from game.worlds.pieces import Crate, Enemy, EnemyKind, Spawn
from game.worlds.world import TICKS_PER_SECOND

_JITTER = 12.0  # round each place, so that they learn the situation and not one run of it
_LIFETIME = 20
_EVEN = 0.9  # of the share of its health that the other side has left
_FIGHTING_FIT = 0.5  # of its own. The last few of a side have nothing to learn from
_RUN_UP = TICKS_PER_SECOND


class MomentDrill(NamedTuple):
    """A moment as a drill. Its enemies are one team, `foes`, which has that `name` in it."""

    level: ScrimmageLevel
    name: str
    foes: tuple[Soldier, ...]


def drill_of_moment(spec: MatchSpec, moment: Playback, side: int) -> MomentDrill:
    """Return a drill for one side in which the survivors and the crates start where they stood."""
    units, split, level = moment.units, moment.split, spec.level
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


def turning_point(recording: Recording, side: int) -> int:
    """A little before the last tick at which this side was fit, and not yet losing."""
    healths = np.array([frame[HEALTH] for frame in recording.frames], float)
    halves = np.hsplit(healths, [recording.split])
    ours, theirs = (halves[n].sum(1) / halves[n][0].sum() for n in (side, 1 - side))
    even = np.flatnonzero((ours >= _EVEN * theirs) & (ours >= _FIGHTING_FIT) & (theirs > 0))
    return max(int(even[-1]) - _RUN_UP, 0)
