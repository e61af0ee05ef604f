"""Three of Gymnasium's classic tasks, run with both our `evolve` and neat-python."""

import itertools
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from evolution import Brains, Genome, evolve, evolver_for
from evolution.kernels import Floats
from game.lab.experiment import (
    ConditionRuns,
    Experiment,
    Figure,
    Findings,
    Run,
    panels,
    plot_solved,
)

TASKS = {"cartpole": "CartPole-v1", "acrobot": "Acrobot-v1", "mountaincar": "MountainCar-v0"}

_LIBRARIES = ("drillyard", "neat-python")
_POPULATION = 50
# Episodes in an evaluation, a quick check and the full test.
_TRAINING, _SCREENING, _TEST = 2, 10, 100

Policy = Callable[[Floats], Sequence[float] | Floats]
"""A function from an observation to a value for each action. The top-valued action is taken."""
NewPolicy = Callable[[], Policy]
"""A function that returns a policy with its memory cleared, for a new episode."""


class _Judge:
    """Evaluates policies on one task, and counts the evaluations.

    A policy that reaches the task's reward threshold is tested on more episodes. The task is
    `solved` if the policy reaches the threshold on those too.
    """

    def __init__(self, task: str, seed: int, budget: int) -> None:
        import gymnasium  # needs the `envs` extra

        self._env = cast(Any, gymnasium.make(TASKS[task], disable_env_checker=True))
        self._env.reset(seed=seed)  # seeded only once, so that every episode differs
        low, high = self._env.observation_space.low, self._env.observation_space.high
        bounded = np.abs(high) < 1e6
        low, high = np.where(bounded, low, -1.0), np.where(bounded, high, 1.0)
        self._middle, self._half_range = (high + low) / 2, (high - low) / 2
        self.senses, self.actions = len(low), int(self._env.action_space.n)
        self.evaluations, self.solved, self.testing_time = 0, False, 0.0
        self._budget = budget

    @property
    def done(self) -> bool:
        return self.solved or self.evaluations >= self._budget

    def __call__(self, new_policy: NewPolicy) -> float:
        if self.done:
            return 0.0
        self.evaluations += 1
        score, threshold = self._mean_return(new_policy, _TRAINING), self._env.spec.reward_threshold
        start = time.perf_counter()
        tests = (self._mean_return(new_policy, count) >= threshold for count in (_SCREENING, _TEST))
        self.solved = score >= threshold and all(tests)
        self.testing_time += time.perf_counter() - start
        return score

    def _mean_return(self, new_policy: NewPolicy, episodes: int) -> float:
        total = 0.0
        for _ in range(episodes):
            policy, (seen, _), over = new_policy(), self._env.reset(), False
            while not over:
                action = int(np.argmax(policy((seen - self._middle) / self._half_range)))
                seen, reward, terminated, truncated, _ = self._env.step(action)
                total, over = total + reward, terminated or truncated
        return total / episodes


@dataclass(frozen=True)
class GymStudy(Experiment):
    """Compares how many evaluations the two libraries need to solve each task.

    Both get the same population size, episodes and scaled observations, and otherwise use their
    default settings.
    """

    name = "gym"
    tasks: tuple[str, ...]
    evaluations: int

    def warm_up(self) -> None:
        _run_drillyard(_Judge("mountaincar", 0, 2 * _POPULATION), 0)

    @property
    def conditions(self) -> Sequence[str]:
        return [f"{task}-{library}" for task, library in itertools.product(self.tasks, _LIBRARIES)]

    def options_of(self, condition: str) -> object:
        return self.evaluations

    def run(self, condition: str, seed: int) -> Run:
        task, library = condition.split("-", 1)
        judge, start = _Judge(task, seed, self.evaluations), time.perf_counter()
        (_run_drillyard if library == "drillyard" else _run_neat_python)(judge, seed)
        seconds = time.perf_counter() - start - judge.testing_time
        spent = judge.evaluations if judge.solved else None
        # The time is in a list to keep it out of the CSV, which must be the same on every machine.
        return {"success": judge.solved, "evaluations": spent, "time": [seconds]}

    def summarise(self, runs: dict[str, ConditionRuns]) -> Findings:
        table = [["Task", "Library", "Solved", "Median evaluations", "Median seconds"]]
        figures: dict[str, Run] = {task: {} for task in self.tasks}
        for condition, group in runs.items():
            (task, library), solved = condition.split("-", 1), len(group.successes())
            spent, seconds = group.median("evaluations"), float(np.median(group.column("time")))
            figures[task][library] = {"successes": solved, "evaluations": spent, "seconds": seconds}
            effort = f"Over {self.evaluations:,}" if spent is None else f"{spent:,.0f}"
            table.append(
                [TASKS[task], library, f"{solved} of {len(group)}", effort, f"{seconds:.1f}"]
            )
        note = (
            f"An evaluation is {_TRAINING} episodes. Solved is the task's mark over {_TEST} more."
        )
        return Findings({"tasks": figures}, table, [note])

    def plot(self, runs: dict[str, ConditionRuns], figure: Figure) -> None:
        for axes, task in panels(figure, self.tasks):
            plot_solved(axes, {library: runs[f"{task}-{library}"] for library in _LIBRARIES})
            axes.set(title=TASKS[task])


def _run_drillyard(judge: _Judge, seed: int) -> None:
    senses, actions = ([str(n) for n in range(count)] for count in (judge.senses, judge.actions))

    def score(genome: Genome, _: np.random.Generator) -> float:
        return -judge(lambda: Brains([genome], senses, actions).think)

    evolver = evolver_for(senses, actions, seed, size=_POPULATION)
    evolve(evolver, score, until=lambda _: judge.done, progress=False)


def _run_neat_python(judge: _Judge, seed: int) -> None:
    import neat  # needs the `lab` extra

    from game.lab import peer

    def score(genome: Any) -> float:
        network = neat.nn.FeedForwardNetwork.create(genome, config)
        return judge(lambda: lambda seen: network.activate(seen.tolist()))

    def score_all(genomes: list[tuple[int, Any]], _: object) -> None:
        for _, genome in genomes:
            if genome.fitness is None:  # as in our nNEAT, a survivor is not evaluated again
                genome.fitness = score(genome)

    with peer.seeded(seed):
        shape = {"num_inputs": judge.senses, "num_outputs": judge.actions}
        config = peer.config(pop_size=_POPULATION, reset_on_extinction=True, **shape)
        population = neat.Population(config)
        while not judge.done:
            population.run(score_all, 1)
