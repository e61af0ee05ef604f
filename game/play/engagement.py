"""A battle between two teams, and the drill that can be made of any moment of it."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np

from game.control.brains import Soldier
from game.modes.battle import Battle, BattleResult, Group
from game.modes.playback import Playback
from game.modes.recording import HEALTH, Recorder, Recording
from game.training.team import Team
from game.worlds.arena.kits import RIFLE, USUAL_SLIDERS
from game.worlds.levels import BattleMap, ScrimmageLevel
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


class Engagement(NamedTuple):
    """So many of each team on a map. `stations` says where each side's groups start."""

    level: BattleMap
    teams: tuple[Team, Team]
    counts: tuple[int, int]
    stations: tuple[Mapping[str, str], Mapping[str, str]] = ({}, {})

    def battle(self, rng: np.random.Generator) -> Battle:
        """With a new draw of luck."""
        sides = map(Team.line_up, self.teams, self.counts)
        first, second = map(Group.of, sides, self.stations)
        return Battle(self.level, [first], [second], rng)

    def record(
        self, rng: np.random.Generator, on_end: Callable[[BattleResult], object] = lambda _: None
    ) -> Recorder:
        """Such a battle, to watch."""
        first, second = self.teams
        recorder = Recorder(self.battle(rng), (first.name, second.name), on_end)
        rosters = map(Team.profiles_in_order, self.teams, self.counts)
        recorder.recording.soldiers = tuple(each.name for roster in rosters for each in roster)
        return recorder

    def win_share(self, rng: np.random.Generator, battles: int) -> float:
        """The first side's, over so many."""
        return sum(self.battle(rng).finish().winner == 0 for _ in range(battles)) / battles

    def situation(self, moment: Playback, side: int) -> MomentDrill:
        """Everyone who is standing starts where they stood, and so do the crates."""
        units, split = moment.units, moment.split
        standing = np.flatnonzero(units["health"] > 0).tolist()
        ours, theirs = ([n for n in standing if (n >= split) == each] for each in (side, 1 - side))
        soldiers = [*self.teams[0].line_up(split), *self.teams[1].line_up(len(units) - split)]
        seconds, corner = moment.tick // TICKS_PER_SECOND, self.level.size
        name = f"{self.teams[1 - side].name} at {seconds} s"

        def places(rows: np.typing.NDArray[np.void]) -> list[tuple[float, float]]:
            points = np.column_stack([rows["x"], rows["y"]]).round().clip(0, corner)
            return [(x, y) for x, y in points.tolist()]

        drill = self.level.under(moment.rules.tactical).as_kind(
            ScrimmageLevel,
            name=f"{self.level.name} at {seconds} s",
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
