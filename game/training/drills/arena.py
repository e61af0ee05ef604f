"""The drill: a squad lives, is judged and breeds in one arena."""

from msgspec.structs import replace

from evolution import Brains, Genome
from game.control.brains import NO_BRAIN, fires_by_itself
from game.control.person import orders_for
from game.training.drills.drill import BrainActivity, Drill
from game.training.progress import Reading, readings
from game.training.squad import Squad
from game.worlds.arena.senses import Perception, senses_offered
from game.worlds.arena.units import ACTIONS
from game.worlds.arena.world import ArenaWorld
from game.worlds.levels import SELF_PLAY, Enemy, EnemyKind, Level
from game.worlds.measures import REWARDS, Life, Needs


class ArenaDrill(Drill):
    """The player's seat is the first enemy's, or a new one if there is none."""

    def __init__(self, squad: Squad, level: Level, evolving: bool = True) -> None:
        super().__init__(squad, level, evolving)
        self.arena = ArenaWorld(self._fielded(), len(squad), squad.rng)
        self._life_ticks = level.life_ticks
        self._judge_afresh()
        self._wire_brains()
        self._apply_rewards()

    def play(self) -> None:
        arena = self.arena
        self.brains.think(self.perception.read(), arena.controls)
        if self.intent is not None:
            arena.orders[self.seat] = orders_for(arena, self.seat, self.intent)
        arena.step()
        if self.intent is not None:
            self.player_kills += arena.life(self.seat).kills
            self.player_deaths += int(arena.units[self.seat].health <= 0)
            arena.lives[self.seat].kills = 0
        for index in arena.fallen_enemies():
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
        brains = self.brains
        return BrainActivity(
            brains.genomes[slot], brains.senses, brains.activity(slot), brains.mode(slot)
        )

    def edit(self, level: Level) -> None:
        features, idle, teams = self.features, self._idle_rewards(level), self._teams()
        self.level, self._life_ticks = level, level.life_ticks
        self.arena.rearrange(self._fielded())
        if self._idle_rewards(level) != idle:
            self._judge_afresh()
        if self.features != features or self._teams() != teams:
            self._wire_brains()
        else:
            self._watch_arena()
        self._apply_rewards()

    def set_evolving(self, evolving: bool) -> None:
        self.evolving = evolving
        self._wire_brains()

    def take_seat(self) -> None:
        super().take_seat()
        self.edit(self.level)

    def leave_seat(self) -> None:
        super().leave_seat()
        self.edit(self.level)

    def as_played(self) -> Level:
        """A runner stands in for the player."""
        return (
            self.level if self.intent is None else _with_first_enemy(self.level, EnemyKind.RUNNER)
        )

    def _fielded(self) -> Level:
        """The level as the arena runs it. A player's place that nobody fills goes to a runner."""
        enemies = tuple(
            replace(enemy, kind=EnemyKind.RUNNER) if enemy.kind == EnemyKind.PLAYER else enemy
            for enemy in self.level.enemy
        )
        level = replace(self.level, enemy=enemies)
        return level if self.intent is None else _with_first_enemy(level, EnemyKind.PLAYER)

    def _teams(self) -> list[str | None]:
        """The team of each enemy unit; nothing if there are no teams."""
        teams = [enemy.team for enemy in self.arena.roster]
        return teams if any(team is not None for team in teams) else []

    def _idle_rewards(self, level: Level) -> set[str]:
        """The sliders that are set, but have nothing to measure in the arena as it stands."""
        rewards = (name for name, weight in level.rewards.items() if weight)
        return {name for name in rewards if REWARDS[name].needs not in self.features}

    def _judge_afresh(self) -> None:
        """Lives without a rewarded target cannot be compared with lives that had one."""
        self.squad.forget_scores()
        self.last_lives = [None] * len(self.squad)
        self.arena.lives[: len(self.squad)] = Life()

    def _wire_brains(self) -> None:
        squad, roster = self.squad, self.arena.roster
        if self.evolving:
            squad.learn_senses(senses_offered(self.features))
        names = {enemy.team for enemy in roster if enemy.team is not None}
        rivals = [genome for name in names for genome in squad.rivals.get(name, ())]
        wanted = {sense for genome in (*squad.genomes, *rivals) for sense in genome.senses}
        genomes = squad.genomes + [
            self._rival(number) for number in range(len(roster) * bool(names))
        ]
        self.perception = Perception(self.arena, len(genomes), wanted)
        self.brains = Brains(genomes, self.perception.channels, ACTIONS)
        self._watch_arena()

    def _rival(self, number: int) -> Genome:
        """A brain for an enemy unit: a team's in order, or for self-play a champion at random."""
        enemy, squad = self.arena.roster[number], self.squad
        if enemy.team is None:
            return NO_BRAIN
        if enemy.team == SELF_PLAY:
            pool = squad.rivals.get(SELF_PLAY) or squad.genomes
            return pool[int(squad.rng.random() * len(pool))]
        pool = squad.rivals[enemy.team]
        return pool[(number - self.arena.roster.index(enemy)) % len(pool)]

    def _watch_arena(self) -> None:
        """Take fresh views of the arena's tables, which an edit may have replaced."""
        self._ages = self.arena.lives["ticks"][: len(self.squad)]
        self._next_ending = 0  # no life ends before this tick
        self._auto_fire = self.arena.units["auto_fire"]
        self._auto_fire[:] = False
        self._auto_fire[: len(self.brains)] = list(map(fires_by_itself, self.brains.genomes))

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
            for number, enemy in enumerate(arena.roster):  # a team's soldiers have a lifetime too
                if enemy.team is not None:
                    self._respawn(self.seat + number)

    def _respawn(self, slot: int) -> None:
        self.arena.respawn(slot)
        if slot < len(self.brains):
            if slot >= self.seat:
                self.brains.install(slot, self._rival(slot - self.seat))
            self.brains.reset(slot)
            self._auto_fire[slot] = fires_by_itself(self.brains.genomes[slot])


def _with_first_enemy(level: Level, kind: EnemyKind) -> Level:
    if level.enemy and level.enemy[0].team is None:
        return replace(level, enemy=(replace(level.enemy[0], kind=kind), *level.enemy[1:]))
    (width, height), (x, y) = level.size, level.spawn[0].at
    far_corner = (
        width * (0.15 if x > width / 2 else 0.85),
        height * (0.15 if y > height / 2 else 0.85),
    )
    return replace(level, enemy=(Enemy(far_corner, kind=kind), *level.enemy))
