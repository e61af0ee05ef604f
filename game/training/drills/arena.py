"""The drill: a squad lives, is judged and breeds in one arena."""

from collections.abc import Sequence

from msgspec.structs import replace

from evolution import Genome
from game.control.brains import ArenaBrains, BrainActivity
from game.control.controller import Controller, Simulation
from game.control.person import ArenaPerson
from game.control.scripts import SCRIPTS, ArenaScripts, Script
from game.control.stand_in import ArenaStandIn
from game.training.drills.drill import Drill
from game.training.progress import Reading, readings
from game.training.squad import Squad
from game.worlds.arena.senses import senses_offered
from game.worlds.arena.world import ArenaWorld
from game.worlds.levels import ArenaLevel
from game.worlds.measures import Life, Needs
from game.worlds.pieces import SELF_PLAY, Enemy, EnemyKind
from game.worlds.world import EventKind, EventReader, of_kind


class ArenaDrill(Drill):
    """A drill in an arena. The player's seat is the first enemy's, or else a new one."""

    level: ArenaLevel
    brains: ArenaBrains

    def __init__(self, squad: Squad, level: ArenaLevel, evolving: bool = True) -> None:
        super().__init__(squad, level, evolving)
        self._luck = int(squad.rng.integers(2**31)) if level.stand_in else 0
        fielded = self._fielded()
        self.arena = ArenaWorld(fielded, fielded.sides(len(squad)), squad.rng)
        self.simulation = Simulation(self.arena, {})
        self._watch_lives()
        self._judge_afresh()
        self._wire_brains()
        self._apply_rewards()

    def play(self) -> None:
        self.simulation.tick()
        if self.arena.falls:
            for fall in of_kind(self._events.read(), EventKind.FALL) if self.person else ():
                self.player_kills += fall.other == self.seat and fall.unit < self.seat
                self.player_deaths += fall.unit == self.seat
            for index in self.arena.fallen(self.seat):
                self._respawn(index)

    @property
    def features(self) -> Needs:
        return self.arena.features

    @property
    def seat(self) -> int:
        """The unit that the player takes over."""
        return self.arena.split

    def readings(self) -> list[Reading]:
        return readings(self.latest_lives(), self.level, self.features)

    def activity(self, slot: int) -> BrainActivity:
        return self.brains.activity(slot)

    def as_played(self) -> ArenaLevel:
        """The level to remember for a milestone, with a runner in the player's seat."""
        return _with_first_enemy(self.level, EnemyKind.RUNNER) if self.person else self.level

    def _fielded(self) -> ArenaLevel:
        """The level as the arena runs it. A player's place that nobody fills goes to a runner."""
        enemies = tuple(
            replace(enemy, kind=EnemyKind.RUNNER) if enemy.kind == EnemyKind.PLAYER else enemy
            for enemy in self.level.enemy
        )
        level = replace(self.level, enemy=enemies)
        return _with_first_enemy(level, EnemyKind.PLAYER) if self.person else level

    def _seat_player(self, playing: bool) -> None:
        self.person = ArenaPerson() if playing else None
        self._events = EventReader(self.arena.events)
        self.edit(self.level)

    def _follow_level(self) -> None:
        arena = self.arena
        before, features, idle = arena.level, arena.features, self._idle_rewards()
        arena.rearrange(level := self._fielded())
        self._watch_lives()
        if self._idle_rewards() != idle:
            self._judge_afresh()
        if arena.features != features:
            self._wire_brains()
        elif any(
            getattr(level, key) != getattr(before, key) for key in ("enemy", "stand_in", "size")
        ):
            self._seat_everyone()

    def _watch_lives(self) -> None:
        """Take a fresh view of the arena's table, which an edit may have replaced."""
        self._life_ticks, self._ages = self.level.life_ticks, self.arena.lives["ticks"][: self.seat]
        self._next_ending = 0  # no life ends before this tick

    def _idle_rewards(self) -> set[str]:
        """The sliders that are set, but have nothing to measure in the arena as it stands."""
        return {name for name, weight in self.level.rewards.items() if weight} - {*self.sliders}

    def _judge_afresh(self) -> None:
        """Lives without a rewarded target cannot be compared with lives that had one."""
        self.squad.forget_scores()
        self.last_lives = [None] * len(self.squad)
        self.arena.lives[: len(self.squad)] = Life()

    def _wire_brains(self) -> None:
        if self.evolving:
            self.squad.learn_senses(senses_offered(self.features))
        self.brains = ArenaBrains(self.squad.genomes)
        self._seat_everyone()

    def _seat_everyone(self) -> None:
        """Give each enemy the controller that its kind calls for."""
        level, start = self.arena.level, self.seat
        self._roster, self._rivals = level.roster(), dict[int, ArenaBrains]()
        seating: dict[Controller[ArenaWorld], slice] = {self.brains: slice(0, start)}
        scripts = [SCRIPTS.get(enemy.kind, Script()) for enemy in self._roster]
        if any(script != Script() for script in scripts):
            seating[ArenaScripts(scripts, self.squad.rng)] = slice(start, start + len(scripts))
        for enemy in level.enemy:
            units, start = range(start, start + enemy.size), start + enemy.size
            if enemy.team is not None:
                team = ArenaBrains(list(map(self._rival, units)), self._pool(enemy.team))
                seating[team] = slice(units.start, units.stop)
                self._rivals |= dict.fromkeys(units, team)
            elif enemy.kind == EnemyKind.STAND_IN:
                seating[ArenaStandIn(level.habits, self._luck)] = slice(units.start, units.stop)
        if self.person:
            seating[self.person] = slice(self.seat, self.seat + 1)
        self.simulation.seat(seating)

    def _pool(self, team: str) -> Sequence[Genome]:
        """An enemy team's brains. Self-play meets the squad itself until it has champions."""
        rivals = self.squad.rivals
        return rivals.get(SELF_PLAY) or self.squad.genomes if team == SELF_PLAY else rivals[team]

    def _rival(self, index: int) -> Genome:
        """A brain for a unit of an enemy team: the next in order, or in self-play one at random."""
        enemy = self._roster[index - self.seat]
        pool = self._pool(enemy.team or "")
        if enemy.team == SELF_PLAY:
            return pool[int(self.squad.rng.random() * len(pool))]
        return pool[(index - self.seat - self._roster.index(enemy)) % len(pool)]

    def _breed(self, rehearsal_ticks: int) -> None:
        self.squad.evolve(max(self._life_ticks, rehearsal_ticks))

    def _end_lives(self) -> None:
        arena = self.arena
        while arena.tick >= self._next_ending:
            oldest = int(self._ages.argmax())
            if (left := self._life_ticks - self._ages.item(oldest)) > 0:
                self._next_ending = arena.tick + left
            else:
                self.last_lives[oldest] = life = arena.life(oldest)
                self.squad.record(oldest, life)
                self._respawn(oldest)
        if arena.tick % self._life_ticks == 0:
            arena.scatter()
            if self.learning and any(enemy.team == SELF_PLAY for enemy in arena.level.enemy):
                self.squad.crown()
            for index in self._rivals:  # a team's soldiers have a lifetime too
                self._respawn(index)

    def _start_newcomer(self, slot: int) -> None:
        self.arena.respawn(slot, EventKind.BIRTH)

    def _respawn(self, index: int) -> None:
        self.arena.respawn(index)
        if team := self._rivals.get(index):
            team.install(index - team.units.start, self._rival(index))
        self.simulation.reset(index)


def _with_first_enemy(level: ArenaLevel, kind: EnemyKind) -> ArenaLevel:
    if level.enemy and level.enemy[0].team is None:
        return replace(level, enemy=(replace(level.enemy[0], kind=kind), *level.enemy[1:]))
    (width, height), (x, y) = level.size, level.spawn[0].at
    far_x, far_y = 0.15 if x > width / 2 else 0.85, 0.15 if y > height / 2 else 0.85
    return replace(level, enemy=(Enemy((width * far_x, height * far_y), kind=kind), *level.enemy))
