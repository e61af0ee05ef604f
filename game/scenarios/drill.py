"""The drill: a squad lives, is judged and breeds in one arena."""

from msgspec.structs import replace

from evolution import Brains
from game.arena.arena import Arena
from game.arena.level import Enemy, EnemyKind, Level
from game.arena.measures import REWARDS, Life, Needs
from game.arena.pilot import orders_for
from game.arena.senses import Perception, senses_offered
from game.arena.units import ACTIONS
from game.scenarios.progress import Reading, readings
from game.scenarios.squad import Squad
from game.scenarios.training import Mind, Training


class Drill(Training):
    """The player's seat is the first enemy's, or a new one if there is none."""

    def __init__(self, squad: Squad, level: Level, evolving: bool = True) -> None:
        super().__init__(squad, level, evolving)
        self.arena = Arena(self._fielded(), len(squad), squad.rng)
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
        arena.revive_enemies()

    @property
    def features(self) -> Needs:
        return self.arena.features

    @property
    def seat(self) -> int:
        """The unit that the player takes over."""
        return self.arena.split

    def readings(self) -> list[Reading]:
        return readings(self.latest_lives(), self.level, self.features)

    def mind(self, slot: int) -> Mind:
        brains = self.brains
        return Mind(brains.genomes[slot], brains.senses, brains.activity(slot), brains.mode(slot))

    def edit(self, level: Level) -> None:
        features, idle = self.features, self._idle_rewards(level)
        self.level, self._life_ticks = level, level.life_ticks
        self.arena.rearrange(self._fielded())
        if self._idle_rewards(level) != idle:
            self._judge_afresh()
        if self.features != features:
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
        squad = self.squad
        if self.evolving:
            squad.learn_senses(senses_offered(self.features))
        wanted = {sense for genome in squad.genomes for sense in genome.senses}
        self.perception = Perception(self.arena, len(squad), wanted)
        self.brains = Brains(squad.genomes, self.perception.channels, ACTIONS)
        self._watch_arena()

    def _watch_arena(self) -> None:
        """Take fresh views of the arena's tables, which an edit may have replaced."""
        self._ages = self.arena.lives["ticks"][: len(self.squad)]
        self._auto_fire = self.arena.units["auto_fire"]
        self._auto_fire[: len(self.squad)] = ["fire" not in g.actions for g in self.brains.genomes]

    def _breed(self) -> None:
        self.squad.evolve(self._life_ticks)

    def _end_lives(self) -> None:
        arena = self.arena
        while self._ages[oldest := int(self._ages.argmax())] >= self._life_ticks:
            self.last_lives[oldest] = life = arena.life(oldest)
            self.squad.record(oldest, life)
            self._respawn(oldest)
        if arena.tick % self._life_ticks == 0:
            arena.scatter()

    def _respawn(self, slot: int) -> None:
        self.arena.respawn(slot)
        self.brains.reset(slot)
        self._auto_fire[slot] = "fire" not in self.brains.genomes[slot].actions


def _with_first_enemy(level: Level, kind: EnemyKind) -> Level:
    if level.enemy:
        return replace(level, enemy=(replace(level.enemy[0], kind=kind), *level.enemy[1:]))
    (width, height), (x, y) = level.size, level.spawn[0].at
    far_corner = (
        width * (0.15 if x > width / 2 else 0.85),
        height * (0.15 if y > height / 2 else 0.85),
    )
    return replace(level, enemy=(Enemy(far_corner, kind=kind),))
