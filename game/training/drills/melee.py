"""Fight or Flight as a drill: each genome plays as four copies, on a field of its own."""

import math
from collections.abc import Sequence

import numpy as np

from evolution import Brains, Goals
from evolution.kernels import Floats, table
from game.control.person import bat_orders_for
from game.modes.trials import BOT_SPEEDS, attainment, objectives_of, scores_of
from game.training.drills.drill import BrainActivity, Drill
from game.training.progress import Reading
from game.training.squad import Squad
from game.worlds.levels import Level
from game.worlds.measures import Life, Needs
from game.worlds.melee.senses import CHANNELS, STARTING_SENSES
from game.worlds.melee.state import BOT, NPCS, RULES, Task, Trial
from game.worlds.melee.world import ACTIONS, MeleeWorld

_DAMAGE_GOALS = ("fight_dealt", "flight_dealt")


def melee_features(level: Level) -> Needs:
    """What a level of Fight or Flight has to offer."""
    return Needs.ENEMY | Needs.BOT | (Needs.DANGER if Task.FIGHT in level.tasks else Needs.NOTHING)


def life_of(trials: Sequence[Trial]) -> Life:
    """One trial of each task as a life. It lasts the full time, so ending early earns nothing."""

    def mean(field: str, per: int = 1) -> float:
        return sum(getattr(trial, field) for trial in trials) / (per * len(trials))

    fights = [trial for trial in trials if trial.task == Task.FIGHT]
    return Life(
        ticks=RULES.time_limit,
        standing=fights[0].standing // NPCS if fights else RULES.time_limit,
        moved=mean("moved", NPCS),
        spread=mean("spread", NPCS),
        near_enemy=mean("near_bot", NPCS),
        enclosed=mean("enclosed"),
        # A geometric mean, or Flight's easy damage would be all that the squad went for.
        hits=round(math.prod(trial.touches + 1 for trial in trials) ** (1 / len(trials)) - 1),
        wounds=fights[0].blows if fights else 0,
        reached_enemy=any(trial.reached_bot for trial in trials),
    )


class MeleeDrill(Drill):
    """Field `n` belongs to slot `n`. One more field is the player's, and is never scored.

    While the squad is on a `CurriculumRun`, this only shows its latest generation.
    """

    def __init__(self, squad: Squad, level: Level, evolving: bool = True) -> None:
        super().__init__(squad, level, evolving)
        self.tasks = level.tasks
        self.player_field = len(squad)
        self.opponent: int | None = None
        """The slot that the player is to face; by default the best."""
        self.npc = 0
        """Which of a team's four `activity` shows."""
        self.steps = 0
        """The ticks of all the finished trials together."""
        self._trials: list[list[Trial]] = [[] for _ in range(len(squad))]  # of the present life
        self._results = table(Trial, (len(self.tasks), len(squad)))  # of the last life
        self._goals = Goals.unmet(len(objectives_of(self.tasks)))
        self._lives = 0
        self._ended = 0
        squad.forget_scores()
        self._learn_senses()
        self.brains = Brains([*squad.genomes, squad.genomes[0]], CHANNELS, ACTIONS)
        self.melee = MeleeWorld(len(squad) + 1, self.brains, level.habits)
        self._live = self.melee.trials["live"]
        self._apply_rewards()
        for slot in range(len(squad)):
            self._respawn(slot)

    def play(self) -> None:
        melee = self.melee
        melee.think()
        if self.intent is not None:
            fighters = melee.fighters[self.player_field]
            melee.orders[self.player_field, BOT] = bat_orders_for(fighters, self.intent)
        self._ended = melee.step()

    @property
    def features(self) -> Needs:
        return melee_features(self.level)

    @property
    def learning(self) -> bool:
        return super().learning and not self.squad.climbing

    @property
    def bot_speed(self) -> float:
        """The speed of the bot in the trials that start now."""
        if self.level.bot_speed is not None:
            return self.level.bot_speed
        return BOT_SPEEDS[self.stage]

    @property
    def stage(self) -> int:
        """How far up the ladder the squad has come on this scenario."""
        if climb := self.squad.active_climb:
            return climb.stage
        return self.squad.stages.get(self.level.scenario, 0)

    def edit(self, level: Level) -> None:
        if level.stand_in and level.stand_in != self.level.stand_in:
            self.melee.habits = level.habits
        self.level = level
        self._apply_rewards()

    def set_evolving(self, evolving: bool) -> None:
        self.evolving = evolving
        self._learn_senses()

    def take_seat(self) -> None:
        super().take_seat()
        self._seat_player(self.tasks[0])

    def leave_seat(self) -> None:
        super().leave_seat()
        self.melee.stop(self.player_field)

    def as_played(self) -> Level:
        """The bot keeps the speed that it has now."""
        return self.level.changed(bot_speed=self.bot_speed)

    def readings(self) -> list[Reading]:
        climb = self.squad.active_climb
        attained = np.array(climb.goals.averages) if climb else self._mean_attainment()
        if attained is None:
            return []
        pairs = zip(objectives_of(self.tasks), attained.tolist(), strict=True)
        return [Reading(each.name, min(share, 1.0), each.describe(share)) for each, share in pairs]

    def watched_npc(self, field: int) -> int:
        """`npc`, or another if that one has fallen on this field."""
        health = self.melee.fighters["health"][field, :NPCS]
        return self.npc if health[self.npc] > 0 else int(health.argmax())

    def activity(self, slot: int) -> BrainActivity:
        npc = self.watched_npc(slot)
        values = self.brains.activity(slot, self.melee.memory[slot, :, npc])
        mode = int(self.melee.fighters["mode"][slot, npc])
        return BrainActivity(self.brains.genomes[slot], CHANNELS, values, mode)

    def _learn_senses(self) -> None:
        if self.evolving and not self.squad.climbing:
            self.squad.learn_senses(STARTING_SENSES)
            self.squad.learn_senses(CHANNELS, linked=False)

    def _end_lives(self) -> None:
        if not self._ended:
            return
        for field in np.flatnonzero(~self._live).tolist():
            if field != self.player_field:
                self._end_trial(field, self.melee.trial(field))
            elif self.intent is not None:
                self._end_players_trial(self.melee.trial(field))

    def _end_trial(self, slot: int, trial: Trial) -> None:
        self.steps += trial.tick
        trials = self._trials[slot]
        trials.append(trial)
        if len(trials) < len(self.tasks):
            self._begin(slot, self.tasks[len(trials)])
            return
        if not self.squad.climbing:
            self.last_lives[slot] = life = life_of(trials)
            self.squad.record(slot, life)
            for row, trial in enumerate(trials):
                self._results[row, slot] = trial
            self._lives += 1
            if self._lives % len(self.squad) == 0:
                self._review_ladder()
        self._respawn(slot)

    def _end_players_trial(self, trial: Trial) -> None:
        health = self.melee.fighters["health"][self.player_field]
        self.player_kills += trial.escaped or not health[:NPCS].any()
        self.player_deaths += int(health[BOT] <= 0)
        self._seat_player(self.tasks[(self.tasks.index(Task(trial.task)) + 1) % len(self.tasks)])

    def _seat_player(self, task: Task) -> None:
        slot = self.squad.ranking()[0] if self.opponent is None else self.opponent
        field = self.player_field
        self.brains.install(field, self.squad.genomes[slot])
        self.melee.begin(field, Trial(field, task, 1.0, self._seed(), human=True, one_life=True))

    def _review_ladder(self) -> None:
        """Only the damage goals count: the sliders, not the paper, say what else matters here."""
        attained = self._mean_attainment()
        if attained is None or self.level.bot_speed is not None or not self.learning:
            return
        self._goals = self._goals.after(attained)
        met = zip(objectives_of(self.tasks), self._goals.met, strict=True)
        passed = all(done for objective, done in met if objective.name in _DAMAGE_GOALS)
        if passed and self.stage < len(BOT_SPEEDS) - 1:
            self.squad.stages[self.level.scenario] = self.stage + 1
            self._goals = Goals.unmet(len(attained))

    def _mean_attainment(self) -> Floats | None:
        judged = self._results[:, self._results["tick"][0] > 0]
        return attainment(scores_of(judged, self.tasks), self.tasks) if judged.size else None

    def _breed(self, rehearsal_ticks: int) -> None:
        if self._ended:
            self.squad.keep_young()

    def _respawn(self, slot: int) -> None:
        if self.brains.genomes[slot] is not self.squad.genomes[slot]:
            self.brains.install(slot, self.squad.genomes[slot])
        self._trials[slot] = []
        self._begin(slot, self.tasks[0])

    def _begin(self, slot: int, task: Task) -> None:
        trial, copied = Trial(slot, task, self.bot_speed, self._seed()), bool(self.level.stand_in)
        self.melee.begin(slot, trial._replace(human=copied, stand_in=copied))

    def _seed(self) -> int:
        return int(self.squad.rng.random() * 2**31)
