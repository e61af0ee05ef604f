"""The arena drill that judges soldiers: each has a unit of its own, and is scored by its life."""

from collections.abc import Sequence

from msgspec.structs import replace

from game.control.brains import BrainActivity
from game.control.person import ArenaPerson
from game.training.breeding import settling
from game.training.drills.arena import ArenaDrill
from game.training.drills.field import DrillField, as_fielded, grouping_for, judged_relatively
from game.training.drills.schedules import (
    GroupSchedule,
    IndividualSchedule,
    LifeSchedule,
    ShuffleSchedule,
)
from game.training.drills.scrimmage import ScrimmageField, ScrimmageSchedule, field_kind
from game.training.learners import senses_to_learn, wants_trigger
from game.training.progress import share_failing, shortfall
from game.training.rewiring import learn_actions, learn_senses
from game.training.squad import Squad
from game.worlds.arena.groups import Grouping
from game.worlds.arena.kits import PLAYER
from game.worlds.arena.shuffling import shuffled
from game.worlds.levels import ArenaLevel
from game.worlds.measures import Life, Needs
from game.worlds.pieces import SELF_PLAY, Enemy, EnemyKind
from game.worlds.world import EventKind, EventReader, of_kind

# The share of the squad that breeding assumes to fail in a scrimmage. It is fixed, because the
# opponents improve too.
_SCRIMMAGE_FAILING = 0.4


class SoldierDrill(ArenaDrill):
    """A drill in an arena, in which the brain in slot `n` commands unit `n`.

    A player who joins in takes over the first enemy. If that enemy is a team, or there is none, an
    enemy is added for the player.
    """

    simulation: DrillField
    _schedule: LifeSchedule

    def __init__(self, squad: Squad, level: ArenaLevel, evolving: bool = True) -> None:
        super().__init__(squad, level, evolving)
        self._layout, self._scheduled_for = level, object()
        self.simulation = field_kind(level)(
            self._fielded(), squad.soldiers, squad.rivals, squad.rng, self._grouping(), True
        )
        self.arena, self.simulation.plan = self.simulation.world, self.plan
        self._scored_under = self._scoring_key()
        squad.set_failing_share(0.5)
        self._judge_afresh()
        self.contest.open()  # before any brain is rewired
        self._wire_brains()
        self._apply_rewards()

    def play(self, ticks: int = 1) -> int:
        start = self.arena.tick
        self.simulation.play_until(start + ticks)
        if self.person and self.arena.falls:
            for fall in of_kind(self._events.read(), EventKind.FALL):
                self.player_kills += fall.other == self.seat and fall.unit < self.seat
                self.player_deaths += fall.unit == self.seat
        return self.arena.tick - start

    @property
    def features(self) -> Needs:
        return self.arena.features

    def unit_of(self, slot: int) -> int | None:
        return slot

    def slots_on_show(self) -> Sequence[int]:
        return range(len(self.squad))

    def activity(self, slot: int) -> BrainActivity:
        return self.brains.activity(slot)

    def as_played(self) -> ArenaLevel:
        """Return the level to store with a milestone. A runner replaces the player, if any."""
        return _with_first_enemy(self.level, EnemyKind.RUNNER) if self.person else self.level

    def _senses_to_learn(self) -> list[str]:
        return self._wired_for[0]

    def _fielded(self) -> ArenaLevel:
        """Return the level as the arena runs it, with its present layout and any player."""
        level = as_fielded(self.level.changed(**self._layout.layout()), self.squad.rules)
        return _with_first_enemy(level, EnemyKind.PLAYER) if self.person else level

    def _grouping(self) -> Grouping | None:
        """Return the squad's grouping. While the player plays, all groups share the enemies."""
        squad = self.squad
        grouping = grouping_for(as_fielded(self.level, squad.rules), squad.settings, len(squad))
        return grouping._replace(own_enemies=False) if grouping and self.person else grouping

    def _seat_player(self, playing: bool) -> None:
        self.person = self.simulation.person = ArenaPerson() if playing else None
        self._events = EventReader(self.arena.events)
        self.edit(self.level)

    def _follow_level(self) -> None:
        if not (self.level.shuffle and self._scheduled_for == self._schedule_key()):
            self._layout = self.level
        self._rearrange()
        if (key := self._scoring_key()) != self._scored_under:
            self._scored_under = key
            self._judge_afresh()
        if self._wired_for != self._wiring():
            self._wire_brains()
        self._reschedule()

    def _rearrange(self) -> None:
        """Update the arena to the present level, and its controllers too if they are affected."""
        arena = self.arena
        before, grouping = arena.level, arena.grouping
        level = self._fielded()
        ours, theirs = level.sides([soldier.kit for soldier in self.squad.soldiers])
        if self.person:
            theirs = [theirs[0]._replace(loadout=PLAYER._replace(kit=self.player_kit)), *theirs[1:]]
        arena.rearrange(level, (ours, theirs), self._grouping() or Grouping(len(self.squad)))
        keys = "enemy", "stand_in", "size", "rules", "against"
        changed = arena.grouping != grouping or self.simulation.plan != self.plan
        if changed or any(getattr(level, key) != getattr(before, key) for key in keys):
            self.simulation.plan = self.plan
            self.simulation.reseat()

    def _redraw(self) -> None:
        self._layout = shuffled(self.level, self.squad.rng)
        self._rearrange()

    def _scoring_key(self) -> object:
        """Return a key that stays equal for as long as the scores of lives can be compared."""
        idle = {name for name, weight in self.level.rewards.items() if weight} - {*self.sliders}
        return idle, self._relative, self.squad.kit, self.squad.rules

    @property
    def _relative(self) -> bool:
        return judged_relatively(self.level, self.arena.grouping, len(self.squad))

    def _judge_afresh(self) -> None:
        self.squad.forget_scores()
        self.last_lives = [None] * len(self.squad)
        self.arena.lives[: len(self.squad)] = Life()

    def _wiring(self) -> tuple[list[str], bool, object]:
        """Return the senses to learn, whether a trigger is needed, and what limits the senses."""
        level = self.arena.level
        return (
            senses_to_learn(level, self.squad.settings),
            wants_trigger(level.rewards),
            (level.without, self.features, self._mostly_luck),
        )

    def _wire_brains(self) -> None:
        self._wired_for = senses, _, _ = self._wiring()
        if self.evolving:
            learn_senses(self.squad, senses)
            learn_actions(self.squad, self.arena.level, blending=self._mostly_luck)
        self.simulation.enlist(self.squad.genomes)
        self.brains = self.simulation.brains
        self._reschedule()

    def _schedule_key(self) -> object:
        """Return a key that changes whenever a new `LifeSchedule` is needed."""
        level = self.level
        return level.life_ticks, self._grouping(), level.shuffle and level.layout(), self.evolving

    def _reschedule(self) -> None:
        if (timing := self._schedule_key()) == self._scheduled_for:
            return
        self._scheduled_for, self._life_ticks = timing, self.level.life_ticks
        parts = self.simulation, self.squad, self._life_ticks, self._judge
        if self.level.shuffle:
            self._schedule = ShuffleSchedule(*parts, self._redraw)
        elif isinstance(self.simulation, ScrimmageField) and not self.person:
            self._schedule = ScrimmageSchedule(self.simulation, *parts[1:])
        else:
            self._schedule = (
                GroupSchedule(*parts) if self._grouping() else IndividualSchedule(*parts)
            )

    def _judge(self, slots: Sequence[int]) -> None:
        """Score the lives that `slots` have just finished, and adjust how boldly to mutate."""
        lives = {slot: self.arena.life(slot) for slot in slots}
        for slot, life in lives.items():
            self.last_lives[slot] = life
        self.squad.record(lives, self._relative, Needs.BATTLE in self.features)
        if self.evolving and self.squad.settings.boldness:
            self._adjust_breeding()

    @property
    def _mostly_luck(self) -> bool:
        """Whether one life says so little that the squad breeds by blending many parents."""
        settings, under_fire = self.squad.settings, Needs.TACTICS | Needs.DANGER in self.features
        chancy = (under_fire or self.level.shuffle) and Needs.BATTLE not in self.features
        # A person's seat comes and goes, and the squad must keep changing while it is taken.
        return chancy and not self.person and settings.mirrored and settings.boldness > 0

    def _adjust_breeding(self) -> None:
        squad = self.squad
        if self._mostly_luck:
            tried = zip(self.last_lives, squad.scorecard.trials.tolist(), strict=True)
            veterans = [life for life, trials in tried if life and trials > 1]
            squad.breed_by(settling(squad.settings, shortfall(veterans, self.level, self.rewards)))
        elif Needs.BATTLE in self.features:
            squad.set_failing_share(_SCRIMMAGE_FAILING)
        else:
            squad.set_failing_share(share_failing(self.latest_lives(), self.level, self.rewards))

    def _breed(self, rehearsal_ticks: int) -> None:
        self._schedule.breed(rehearsal_ticks)

    def _ticks_to_next_life(self) -> int:
        tick = self.arena.tick
        return min(self._schedule.next_due - tick, self._life_ticks - tick % self._life_ticks)

    def _end_lives(self) -> None:
        self._schedule.end_lives()
        if self.arena.tick % self._life_ticks == 0:
            if self.learning and any(enemy.team == SELF_PLAY for enemy in self.level.enemy):
                self.squad.add_champion(self.squad.soldiers[self.squad.ranking()[0]])
            if not self.level.shuffle:
                self.simulation.renew_shared()

    def _start_newcomer(self, slot: int) -> None:
        self.brains.install(slot, self.squad.genomes[slot])
        self._schedule.welcome(slot)
        if not self.evolving and isinstance(self._schedule, GroupSchedule):
            self._schedule.hurry(slot)


def _with_first_enemy(level: ArenaLevel, kind: EnemyKind) -> ArenaLevel:
    """Return `level` with a first enemy of this `kind`.

    If the first enemy is a team, or there is none, a new one is put in the corner furthest from the
    spawn.
    """
    if level.enemy and level.enemy[0].team is None:
        return replace(level, enemy=(replace(level.enemy[0], kind=kind), *level.enemy[1:]))
    (width, height), (x, y) = level.size, level.spawn[0].at
    far_x, far_y = 0.15 if x > width / 2 else 0.85, 0.15 if y > height / 2 else 0.85
    return replace(level, enemy=(Enemy((width * far_x, height * far_y), kind=kind), *level.enemy))
