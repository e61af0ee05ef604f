"""The curriculum of Fight or Flight: NSGA-II against a bot that speeds up, stage by stage."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from evolution import Genome, GoalNsga2, Goals, Nsga2Settings
from evolution.bounds import bounded, check_bounds
from evolution.genome import PREFERENCE
from game.control.brains import fill_slots
from game.control.melee_brains import MELEE_ACTIONS
from game.modes.trials import BOT_SPEEDS, attainment, objectives_of, run_trials
from game.worlds.melee.senses import EXTRA_SENSES, PAPER_SENSES, STARTING_SENSES
from game.worlds.melee.state import Task

_SIFTING_TRIALS = 20
_FINALISTS = 4
_FINAL_TRIALS = 150


@dataclass(frozen=True, kw_only=True)
class CurriculumMethod:
    """The settings of one method of training through the curriculum."""

    trials: int = bounded(5, 1, 1_000)  # trials of each task, per genome and generation
    extra_senses: int = bounded(0, 0, 1)  # 1 adds the senses that the Fight or Flight paper lacks
    # 1 starts with networks that are fully linked to `STARTING_SENSES`, as a drill does.
    dense_start: int = bounded(0, 0, 1)
    # If above 0, the last stage also needs one network that beats every goal by this share.
    champion_margin: float = bounded(0.0, 0, 10)
    # The run starts over after this many generations on one stage. 0 means never.
    patience: int = bounded(0, 0, 10_000)
    nsga2: Nsga2Settings = field(default_factory=Nsga2Settings)

    def __post_init__(self) -> None:
        check_bounds(self)

    @property
    def senses(self) -> list[str]:
        """The senses that this method's networks may link to."""
        return [*PAPER_SENSES, *(EXTRA_SENSES if self.extra_senses else ())]

    def recruit(self, rng: np.random.Generator) -> Genome:
        """Return a random genome for the first generation."""
        if self.dense_start:
            return Genome.dense(STARTING_SENSES, MELEE_ACTIONS, rng)
        return Genome.sparse(self.senses, self.actions, rng)

    @property
    def actions(self) -> list[str]:
        """The outputs of a sparse starting network.

        If mutation can add output modes, they include the bid that decides which mode acts.
        """
        nsga2 = self.nsga2
        rates = nsga2.mode_from_previous, nsga2.mode_at_random, nsga2.mode_by_duplication
        return [*MELEE_ACTIONS, *([PREFERENCE] if any(rates) else [])]


METHODS = {
    "1mode": CurriculumMethod(),
    "mode-mutation": CurriculumMethod(nsga2=Nsga2Settings(mode_from_previous=0.1)),
    "mm-r": CurriculumMethod(nsga2=Nsga2Settings(mode_at_random=0.02, delete_mode=0.01)),
    "mm-d": CurriculumMethod(nsga2=Nsga2Settings(mode_by_duplication=0.02)),
    "best": CurriculumMethod(
        trials=2,
        extra_senses=1,
        dense_start=1,
        champion_margin=0.15,
        patience=40,
        nsga2=Nsga2Settings(
            mutation=replace(
                Nsga2Settings().mutation,
                add_neuron=0.05,
                add_link=0.2,
                weight_share=0.2,
                weight_step=0.5,
            ),
            mode_by_duplication=0.02,
            crossover=0.5,
            crossover_links=60,
            attainment_cap=1.5,
        ),
    ),
}


@dataclass(frozen=True, kw_only=True)
class CurriculumRun:
    """The whole state of a run between two generations.

    Each generation seeds its own random generator, so stopping and resuming changes nothing.
    """

    trainer: str  # the name of the method that the run began with
    method: CurriculumMethod
    tasks: tuple[Task, ...]
    seed: int
    parents: tuple[Genome, ...]  # the best all-rounder first
    usage: tuple[tuple[int, ...], ...] = ()  # for each parent, the ticks that each mode acted
    goals: Goals
    fixed_speed: float | None = None  # a bot speed set by the user, which overrides the stage's
    stage: int = 0
    waited: int = 0  # generations since the run reached this stage
    spent: tuple[int, ...] = (0,) * len(BOT_SPEEDS)  # generations on each stage, over all restarts
    won: bool = False
    steps: int = 0  # the ticks of every generation's trials together

    @classmethod
    def start(
        cls,
        trainer: str,
        method: CurriculumMethod,
        tasks: Sequence[Task],
        seed: int,
        parents: Sequence[Genome] | int = 50,
    ) -> Self:
        """Return a new run. `parents` is either the first genomes, or how many to create."""
        rng = np.random.default_rng([seed, 0])
        if isinstance(parents, int):
            parents = [method.recruit(rng) for _ in range(parents)]
        return cls(
            trainer=trainer,
            method=method,
            tasks=tuple(tasks),
            seed=seed,
            parents=tuple(genome.aware_of(method.senses) for genome in parents),
            goals=Goals.unmet(len(objectives_of(tasks))),
        )

    @property
    def generation(self) -> int:
        """How many generations are done."""
        return sum(self.spent)

    @property
    def bot_speed(self) -> float:
        """The speed of the bot that the next generation will face."""
        return BOT_SPEEDS[self.stage] if self.fixed_speed is None else self.fixed_speed

    def at_speed(self, fixed_speed: float | None) -> Self:
        """Return the run with the bot's speed fixed, or following the stages if it is None."""
        if fixed_speed == self.fixed_speed:
            return self
        goals = Goals.unmet(len(self.goals.averages))
        return replace(self, fixed_speed=fixed_speed, goals=goals, waited=0, won=False)

    def resized(self, population: int) -> Self:
        """Return the run with `population` parents, by dropping the worst or by repeating some."""
        if population == len(self.parents):
            return self
        return replace(self, parents=tuple(fill_slots(population, self.parents)), usage=())

    def next_generation(self) -> Self:
        """Return the run one generation later, and a stage higher if the goals are met."""
        rng = np.random.default_rng([self.seed, self.generation + 1])
        nsga2 = GoalNsga2(self.parents, self.goals, rng, self.method.nsga2, self.usage)
        results = run_trials(nsga2.ask(), self.tasks, self.method.trials, self.bot_speed, rng)
        nsga2.tell(attainment(results.scores, self.tasks), results.usage)
        run = replace(
            self,
            parents=tuple(nsga2.parents),
            usage=tuple(map(tuple, nsga2.usage)),
            goals=nsga2.goals,
            waited=self.waited + 1,
            spent=tuple(count + (stage == self.stage) for stage, count in enumerate(self.spent)),
            steps=self.steps + results.steps,
        )
        if self.won:
            return run
        if all(run.goals.met):
            if self.fixed_speed is None and self.stage < len(BOT_SPEEDS) - 1:
                return run._on_stage(self.stage + 1)
            margin = self.method.champion_margin
            if not margin or run.contest()[1] >= 1 + margin:
                return replace(run, won=True)
        if run.waited == self.method.patience:
            # A population that has settled on a poor tactic seldom leaves it.
            recruits = tuple(
                self.method.recruit(rng).aware_of(self.method.senses) for _ in self.parents
            )
            return replace(run._on_stage(0), parents=recruits, usage=())
        return run

    def _on_stage(self, stage: int) -> Self:
        return replace(self, stage=stage, waited=0, goals=Goals.unmet(len(self.goals.averages)))

    def contest(self) -> tuple[tuple[Genome, ...], float]:
        """Rank the parents by many more trials, since a generation's few trials reward luck.

        A parent is judged by its attainment on its weakest objective, where the goal is 1. Return
        the parents, best first, and that attainment for the best.
        """
        rng = np.random.default_rng([self.seed, self.generation, 1])

        def ranked(genomes: Sequence[Genome], trials: int) -> tuple[list[Genome], float]:
            scores = run_trials(genomes, self.tasks, trials, self.bot_speed, rng).scores
            worst = attainment(scores, self.tasks).min(axis=1)
            return [genomes[index] for index in np.argsort(-worst, kind="stable")], worst.max()

        sifted, _ = ranked(self.parents, _SIFTING_TRIALS)
        finalists, best = ranked(sifted[:_FINALISTS], _FINAL_TRIALS)
        return (*finalists, *sifted[_FINALISTS:]), float(best)
