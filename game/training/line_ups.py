"""The contest for a squad's line-up, which keeps training from ever making a squad worse.

The *holder* is the proven line-up that battles field. While the squad scrimmages, its present best
*challenge* the holder in whole battles off screen, and take its place only by beating it. A *test*
is either a battle between the two, or a battle of each against one of the scrimmage's opponents on
the same seed.
"""

from collections.abc import Callable
from typing import cast

from game.modes.match import Match
from game.modes.spec import MatchSpec, Side, draw_seed
from game.training.bouts import fight, foes_in, side_of, side_size
from game.training.scheduled_jobs import ScheduledJob
from game.training.squad import Squad
from game.training.team import ProvenLineUp, Team
from game.worlds.levels import BattleMap, Level, ScrimmageLevel
from game.worlds.measures import WIN
from game.worlds.world import TICKS_PER_SECOND

RECRUIT_TICKS = 600 * TICKS_PER_SECOND
"""How long a squad scrimmages before it stops being new to battles."""

_STALL_ROUNDS = 16  # a squad has stopped improving when its line-up has held for this many rounds

# A challenger wins when it is `WINNING_MARGIN` tests ahead. One that wins 40% of its tests gets
# there one time in 45, and one that wins 70% gets there four times in five.
WINNING_MARGIN, _LOSING_MARGIN, _MOST_TESTS = 8, -2, 48
_ROUND_SHARE = 0.5  # a round of training lasts this share of a whole battle's time limit


def round_ticks(level: ScrimmageLevel) -> int:
    """Return the ticks between batches of whole battles. Longer battles come less often."""
    return max(round(_ROUND_SHARE * level.time_limit * TICKS_PER_SECOND), TICKS_PER_SECOND)


def best_soldiers(squad: Squad, size: int) -> ProvenLineUp:
    """Return the squad's best `size` soldiers as a line-up."""
    soldiers, profiles = squad.soldiers, squad.profiles
    best = tuple(soldiers[slot] for slot in squad.ranking()[:size])
    return ProvenLineUp(best, {each.genome: profiles[each.genome] for each in best})


def trial_battle(team: Team, former_self: Team) -> MatchSpec | None:
    """Return a battle that shows how good the line-up of a `team` in a scrimmage is.

    It is against the scrimmage's first named opponent, or else against `former_self`.
    """
    level = team.level
    if not isinstance(level, ScrimmageLevel) or not (whole := level.whole_battle()):
        return None
    name, size = next(iter(level.teams), None), side_size(whole)
    foes = side_of(f"{former_self.name} as it was", former_self.fighters, size)
    if name:
        foes = foes_in(level, name, team.rivals[name])
    ours = side_of(team.name, team.fighters, size).under(team.plans.get(whole.name), whole)
    return MatchSpec(whole, (ours, foes), 0)


class LineUpContest:
    """Lets one challenger after another fight a squad's proven line-up.

    `level` returns the level that the squad is on. `challenger(size)` returns its present best.
    """

    def __init__(
        self, squad: Squad, level: Callable[[], Level], challenger: Callable[[int], ProvenLineUp]
    ) -> None:
        self._squad, self._level, self._next_challenger = squad, level, challenger
        self._rng = squad.rng.spawn(1)[0]
        self.wins = self.losses = 0
        """How the present challenger has done."""
        # A new map, plan or opponent has new things to teach, so it restarts the count of stalls.
        self._task: object = None
        self._began = squad.battle_ticks
        self._challenger: ProvenLineUp | None = None
        self._terms: object = None  # the holder and the map of the present challenge
        self._job: ScheduledJob[tuple[list[int], list[int]]] | None = None
        self._tests = self.ticks_left = self._head_to_head = 0

    @property
    def stalls(self) -> int:
        """For how many spells in a row no challenger has won. It is 0 while the squad improves."""
        squad, level = self._squad, self._level()
        if not (squad.proven and isinstance(level, ScrimmageLevel)):
            return 0
        return max(squad.battle_ticks - max(squad.proven.since, self._began), 0) // (
            _STALL_ROUNDS * round_ticks(level)
        )

    @property
    def waiting(self) -> bool:
        """Whether the next `tick` would have to wait for a worker."""
        return self.ticks_left <= 1 and self._job is not None and self._job.away

    def open(self) -> None:
        """Make the squad's best soldiers the holder, if it has none and is training to win.

        Raw recruits have nothing worth keeping, so they go without while they are new to battles.
        """
        squad, level = self._squad, self._map()
        new = squad.raw and squad.ticks == squad.battle_ticks < RECRUIT_TICKS
        if level and not (squad.proven or new) and self._level().rewards.get(WIN, 0) > 0:
            squad.proven = best_soldiers(squad, side_size(level))._replace(since=squad.battle_ticks)

    def tick(self, ticks: int = 1) -> None:
        """Advance by some ticks of a scrimmage, which must not go past `ticks_left`."""
        self.ticks_left -= ticks
        if self.ticks_left <= 0 and isinstance(level := self._level(), ScrimmageLevel):
            self.ticks_left = round_ticks(level)
            if (task := (level.whole_battle(), level.rivals, self._squad.plans)) != self._task:
                self._task, self._began = task, self._squad.battle_ticks
            self.open()
            self._collect()
            self._schedule()

    def settle(self) -> None:
        """Fight a whole challenge now by the squad as it stands, as at the end of its training."""
        self._challenger = None
        while self._schedule() and not self._collect():
            pass

    def _map(self) -> BattleMap | None:
        level = self._level()
        return level.whole_battle() if isinstance(level, ScrimmageLevel) else None

    def _schedule(self) -> bool:
        """Schedule the next few battles, and return False if there is no contest to fight."""
        holder, level, self._job = self._squad.proven, self._map(), None
        if not (holder and level):
            return False
        size = side_size(level)
        if self._challenger is None or self._terms != (holder.soldiers, level):
            self._challenger, self._terms = self._next_challenger(size), (holder.soldiers, level)
            self.wins = self.losses = self._tests = self._head_to_head = 0
        plan = self._squad.plans.get(level.name)
        challenging, holding = (
            side_of("", each.soldiers, size).under(plan, level)
            for each in (self._challenger, holder)
        )
        scrimmage, foes = cast(ScrimmageLevel, self._level()), None
        if names := scrimmage.teams:
            name = names[self._rng.integers(len(names))]
            foes = foes_in(scrimmage, name, self._squad.rivals[name])
        spec = MatchSpec(level, (challenging, holding), draw_seed(self._rng))
        self._job = ScheduledJob(_run_tests, spec, foes, scrimmage.draws_opponents)
        return True

    def _collect(self) -> bool:
        """Count the last job's battles, and return whether they decided the challenge."""
        squad, challenger = self._squad, self._challenger
        holder, job, self._job = squad.proven, self._job, None
        if not (job and holder and challenger) or self._terms != (holder.soldiers, self._map()):
            return False
        head_to_head, against_foes = job.result()
        points = head_to_head + against_foes
        self.wins, self.losses = self.wins + points.count(1), self.losses + points.count(-1)
        self._tests += len(points)
        self._head_to_head += sum(head_to_head)
        if self.wins - self.losses >= WINNING_MARGIN and self._head_to_head >= 0:
            squad.proven = challenger._replace(since=squad.battle_ticks)
        elif self.wins - self.losses > _LOSING_MARGIN and self._tests < _MOST_TESTS:
            return False
        self._challenger = None
        return True


def _run_tests(spec: MatchSpec, foes: Side | None, self_play: bool) -> tuple[list[int], list[int]]:
    """Play four battles, and return the points from the tests head to head and against `foes`.

    A point is 1 if the first side of `spec` did better than the second, and -1 if it did worse.
    Without `self_play` the squad is training only to beat `foes`, so only that is tested.
    """
    level, (ours, theirs) = spec.level, spec.sides
    paired = 0 if foes is None else 1 if self_play else 2
    head_to_head, against_foes = [], []
    for number in range(4 - 2 * paired):
        sides = (theirs, ours) if number % 2 else (ours, theirs)
        winner = Match(MatchSpec(level, sides, spec.seed + number)).finish().winner
        head_to_head.append(0 if winner is None else 1 if winner == number % 2 else -1)
    for number in range(paired):
        assert foes is not None
        first, second = (
            fight(MatchSpec(level, (side, foes), spec.seed + number)) for side in spec.sides
        )
        gap = (first.life.won - second.life.won) or (first.life.lead - second.life.lead)
        against_foes.append((gap > 0) - (gap < 0))
    return head_to_head, against_foes
