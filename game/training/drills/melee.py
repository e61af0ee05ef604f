"""Fight or Flight as a drill. Each genome controls a team of four on a field of its own."""

from dataclasses import replace

import numpy as np

from evolution import Goals
from evolution.kernels import table
from game.control.brains import BrainActivity
from game.control.melee_brains import MeleeBrains
from game.control.person import MeleePerson
from game.modes.melee import Melee, bot_of, life_of
from game.modes.trials import BOT_SPEEDS, attainment, objectives_of, scores_of
from game.training.curriculum import CurriculumRun
from game.training.drills.drill import Drill
from game.training.progress import ChartReading, objective_readings
from game.training.rewiring import learn_senses
from game.training.squad import Squad
from game.training.team import Team
from game.training.trainers.curriculum import CurriculumTrainer
from game.worlds.levels import MeleeLevel
from game.worlds.melee.senses import OFFERED_SENSES, STARTING_SENSES
from game.worlds.melee.state import BOT, NPCS, Task, Trial

_DAMAGE_GOALS = ("fight_dealt", "flight_dealt")


class MeleeDrill(Drill):
    """A drill of Fight or Flight, in which slot `n` plays on field `n`.

    A life is one trial of each of the level's tasks. One extra field is for the player, and is
    never scored.
    """

    level: MeleeLevel
    simulation: Melee
    brains: MeleeBrains

    def __init__(self, squad: Squad, level: MeleeLevel, evolving: bool = True) -> None:
        super().__init__(squad, level, evolving)
        self.tasks = level.tasks
        self.player_field = len(squad)
        self.opponent: int | None = None
        """The slot that the player is to face. None means the best."""
        self.npc = 0
        """Which of a team's four NPCs `activity` shows."""
        self.steps = 0
        """The total ticks of all the finished trials."""
        self._trials: list[list[Trial]] = [[] for _ in range(len(squad))]  # in each present life
        self._results = table(Trial, (len(self.tasks), len(squad)))  # from each last life
        self._goals = Goals.unmet(len(objectives_of(self.tasks)))
        self._lives = 0
        squad.forget_scores()
        self._wire_brains()
        self.simulation = Melee([*squad.genomes, squad.genomes[0]], len(squad) + 1)
        self.world, self.brains = self.simulation.world, self.simulation.brains
        self.edit(level)
        for slot in range(len(squad)):
            self._start_life(slot)

    @property
    def bot_speed(self) -> float:
        """The speed of the bot in the trials that start now."""
        return BOT_SPEEDS[self.stage] if self.level.bot_speed is None else self.level.bot_speed

    @property
    def stage(self) -> int:
        """The index in `BOT_SPEEDS` that the squad has reached on this scenario."""
        return self.squad.stages.get(self.level.scenario, 0)

    def as_played(self) -> MeleeLevel:
        """Return the level to store with a milestone, with the bot fixed at its present speed."""
        return self.level.changed(bot_speed=self.bot_speed)

    def as_tested(self) -> MeleeLevel:
        return self.as_played()

    def watched_npc(self, field: int) -> int:
        """Return `npc`, or the healthiest NPC on `field` if that one has fallen."""
        health = self.world.units["health"][field, :NPCS]
        return self.npc if health[self.npc] > 0 else int(health.argmax())

    def activity(self, slot: int) -> BrainActivity:
        return self.brains.activity(slot, self.watched_npc(slot))

    def _wire_brains(self) -> None:
        if self.evolving and self.run is None:
            learn_senses(self.squad, STARTING_SENSES)
            learn_senses(self.squad, OFFERED_SENSES, linked=False)

    def _follow_level(self) -> None:
        own = self.player_field
        seating = {self.brains: slice(0, own + 1), bot_of(self.level): slice(0, own + 1)}
        self.simulation.seat(seating | ({self.person: slice(own, own + 1)} if self.person else {}))

    def _seat_player(self, playing: bool) -> None:
        self.person = MeleePerson() if playing else None
        self._follow_level()
        if playing:
            self._begin_players_trial(self.tasks[0])
        else:
            self.world.stop(self.player_field)

    def _end_lives(self) -> None:
        if not self.world.ended:
            return
        for field in np.flatnonzero(~self.world.trials["live"]).tolist():
            if field != self.player_field:
                self._end_trial(field, self.world.trial(field))
            elif self.person:
                self._end_players_trial(self.world.trial(field))

    def _end_trial(self, slot: int, trial: Trial) -> None:
        self.steps += trial.tick
        trials = self._trials[slot]
        trials.append(trial)
        if len(trials) < len(self.tasks):
            self._begin(slot, self.tasks[len(trials)])
        else:
            self._score_life(slot, trials)
            self._start_life(slot)

    def _score_life(self, slot: int, trials: list[Trial]) -> None:
        self.last_lives[slot] = life = life_of(trials)
        self.squad.record({slot: life})
        self._results[:, slot] = trials
        self._lives += 1
        if self._lives % len(self.squad) == 0:
            self._review_stage()

    def _end_players_trial(self, trial: Trial) -> None:
        health = self.world.units["health"][self.player_field]
        self.player_kills += trial.escaped or not health[:NPCS].any()
        self.player_deaths += int(health[BOT] <= 0)
        following = self.tasks.index(Task(trial.task)) + 1
        self._begin_players_trial(self.tasks[following % len(self.tasks)])

    def _begin_players_trial(self, task: Task) -> None:
        slot = self.squad.ranking()[0] if self.opponent is None else self.opponent
        field = self.player_field
        self.brains.install(field, self.squad.genomes[slot])
        self.simulation.begin(field, Trial(field, task, 1.0, self._seed(), one_life=True))

    def _review_stage(self) -> None:
        """Speed the bot up by a stage if the squad meets the goals for damage dealt.

        The Fight or Flight paper's other goals are ignored, because here the sliders say what else
        matters.
        """
        if self.level.bot_speed is not None or not self.learning:
            return
        judged = self._results[:, self._results["tick"][0] > 0]
        attained = attainment(scores_of(judged, self.tasks), self.tasks)
        self._goals = self._goals.after(attained)
        met = zip(objectives_of(self.tasks), self._goals.met, strict=True)
        passed = all(done for objective, done in met if objective.name in _DAMAGE_GOALS)
        if passed and self.stage < len(BOT_SPEEDS) - 1:
            self.squad.stages[self.level.scenario] = self.stage + 1
            self._goals = Goals.unmet(len(attained))

    def _breed(self, rehearsal_ticks: int) -> None:
        if self.world.ended:
            self.squad.keep_young()

    def _start_newcomer(self, slot: int) -> None:
        self._start_life(slot)

    def _start_life(self, slot: int) -> None:
        if self.brains.genomes[slot] is not self.squad.genomes[slot]:
            self.brains.install(slot, self.squad.genomes[slot])
        self._trials[slot] = []
        self._begin(slot, self.tasks[0])

    def _begin(self, slot: int, task: Task) -> None:
        self.simulation.begin(slot, Trial(slot, task, self.bot_speed, self._seed()))

    def _seed(self) -> int:
        return int(self.squad.rng.random() * 2**31)


class CurriculumDrill(MeleeDrill):
    """A drill that only displays a generational run, which its `trainer` advances elsewhere.

    No slider applies and no life is scored. The slots are in the run's order, best first.
    """

    def __init__(self, squad: Squad, level: MeleeLevel, evolving: bool, run: CurriculumRun) -> None:
        self.trainer = CurriculumTrainer(run, level)
        super().__init__(squad, level, evolving)

    def adopt(self, trainer: CurriculumTrainer) -> None:
        """Switch to a later state of the `trainer`. Each new genome starts when a life ends."""
        self.squad.follow(trainer.run, trainer.ranked, self.run)
        self.trainer = trainer

    @property
    def run(self) -> CurriculumRun:
        return self.trainer.run

    @property
    def sliders(self) -> list[str]:
        return []

    @property
    def stage(self) -> int:
        return self.run.stage

    def readings(self) -> list[ChartReading]:
        """Return the run's own averages, by which its goals are judged."""
        return objective_readings(np.array(self.run.goals.averages), self.tasks)

    def ready_for_milestone(self, after_ticks: int = 0) -> bool:
        return True

    def best(self) -> int:
        return self.squad.ranking()[0]

    def newborn(self) -> list[bool]:
        return [False] * len(self.squad)

    def team(self) -> Team:
        return replace(super().team(), run=self.run, past_run=None)

    def _follow_level(self) -> None:
        super()._follow_level()
        self.squad.past_run = run = self.run.at_speed(self.level.bot_speed)
        if run is not self.run:
            self.trainer = CurriculumTrainer(run, self.level)

    def _score_life(self, slot: int, trials: list[Trial]) -> None:
        pass
