"""The speed measurements of `drillyard bench` that need no window.

Workloads that are compared take turns to run, so that a busy machine slows them all alike.
"""

import contextlib
import itertools
import os
import time
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import cache, partial

import numpy as np

from evolution import (
    Genome,
    NeatSettings,
    NNeat,
    episode_reward,
    evolve,
    evolver_for,
    r2_contributions,
)
from evolution.kernels import fuse
from evolution.scoring import workers_for
from evolution.tasks import poles
from game.competition.series import series
from game.jobs.processes import ProcessPool
from game.jobs.workers import ready_workers
from game.lab.experiment import run_for
from game.modes.duel import BOTS, DuelJob, FightTerms
from game.modes.trials import run_trials
from game.storage.levels import built_in_arena, built_in_level
from game.storage.library import built_in_team
from game.storage.moves import load_moves
from game.training.drills.arena import ArenaDrill
from game.training.drills.drill import Drill
from game.training.drills.starting import drill_recruits, start_drill
from game.training.learners import MIRRORED, PAPER
from game.training.squad import Squad
from game.training.team import Judge, Team
from game.worlds.levels import ArenaLevel, BattleMap
from game.worlds.melee.state import Task
from game.worlds.physics.native import PUBLIC_QUERY_SWITCH
from game.worlds.world import TICKS_PER_SECOND

_ROUNDS = 8
_ROUND_SECONDS = 0.4
_TURNS = 5


def rates_of(workloads: Mapping[str, Callable[[], object]]) -> dict[str, float]:
    """Return how many times a second each workload runs, giving each the same amount of time."""
    calls = dict.fromkeys(workloads, 0)
    seconds = dict.fromkeys(workloads, 0.0)
    for _ in range(_ROUNDS):
        for name, work in workloads.items():
            start = time.perf_counter()
            while (spent := time.perf_counter() - start) < _ROUND_SECONDS:
                work()
                calls[name] += 1
            seconds[name] += spent
    return {name: calls[name] / seconds[name] for name in workloads}


def yardstick_level() -> ArenaLevel:
    """Return the level on which a drill's speed is measured."""
    return built_in_arena("yardstick")


def yardstick_drill(seed: int, soldiers: int = 50) -> ArenaDrill:
    """Return a drill on the yardstick level that has run long enough for births to begin."""
    level = yardstick_level()
    settings = replace(PAPER, population=soldiers)  # dense brains, as the baseline has
    drill = drill_recruits("Yardstick", level, settings, np.random.default_rng(seed))
    assert isinstance(drill, ArenaDrill)
    for _ in range(2 * level.life_ticks):
        drill.tick()
    return drill


@contextlib.contextmanager
def public_rays() -> Iterator[None]:
    """Make the arenas that are built inside this block use pymunk's public ray query."""
    already_set = bool(os.environ.get(PUBLIC_QUERY_SWITCH))
    os.environ[PUBLIC_QUERY_SWITCH] = "1"
    try:
        yield
    finally:
        if not already_set:
            del os.environ[PUBLIC_QUERY_SWITCH]


def drill_costs(seed: int) -> dict[str, float]:
    """Time a drill beside the same with pymunk's public ray query, and pymunk's step alone."""
    drill = yardstick_drill(seed)
    with public_rays():
        public = yardstick_drill(seed)
    arena = yardstick_drill(seed).arena
    bare = fuse(arena.mechanics.moving(arena.tables))
    rates = rates_of({"drill": drill.tick, "public": public.tick, "bare": bare})
    return {
        "public_rays_share": rates["public"] / rates["drill"],
        "bare_steps_per_second": rates["bare"],
        "share_of_bare_step": rates["drill"] / rates["bare"],
    }


def with_four_milestones(seed: int, rehearsing: bool = True) -> Drill:
    """Return a drill on the maze, for a squad that has a milestone from each of four other drills.

    The squad has trained for two minutes on each of the four.
    """
    squad = Squad(_team_with_milestones(seed), np.random.default_rng(seed))
    return start_drill(squad, built_in_level("maze"), rehearsing=rehearsing)


@cache
def _team_with_milestones(seed: int) -> Team:
    """Return a team that has trained, and set a milestone, on each of four drills."""
    levels = list(map(built_in_level, ("flag", "enemy", "range", "turret")))
    squad = drill_recruits("", levels[0], MIRRORED, np.random.default_rng(seed)).squad
    for level in levels:
        run_for(start_drill(squad, level), 120)
        squad.set_milestone(level)
    return squad.team(None)


def milestone_cost(seed: int) -> dict[str, float]:
    """Return how many times slower full-speed training is with four milestones than with none.

    The ratio is measured on all cores, and then on one.
    """

    def cost() -> float:
        turns = [partial(with_four_milestones, seed, each) for each in (True, False)]
        four, none = np.sum(
            [[_seconds_for(start, 600) for start in turns] for _ in range(_TURNS)], 0
        )
        return float(four / none)

    _team_with_milestones(seed)
    with ready_workers():
        on_all_cores = cost()
    return {"milestone_cost": on_all_cores, "milestone_cost_on_one_core": cost()}


def sides_scaling(seed: int) -> dict[str, float]:
    """Time a scrimmage of sides on `depot` with two workers, beside the same run with none.

    The control is two separate runs at once, which shows how much this machine's second core is
    worth.
    """
    seconds = np.zeros(3)
    with ProcessPool(2) as pool:
        pool.map_in_chunks(_sides_seconds, [seed] * 2)  # loads the kernels
        for each in range(seed, seed + _TURNS):
            with ready_workers(2):
                shared = _sides_seconds(each)
            separate = np.mean([*pool.map_in_chunks(_sides_seconds, [each] * 2)]) / 2
            seconds += _sides_seconds(each), shared, separate
    one, two, separate = seconds.tolist()
    return {"sides_two_core_speedup": one / two, "sides_two_core_ceiling": one / separate}


def _sides_seconds(seed: int) -> float:
    team = replace(built_in_team("rifles"), judge=Judge.SIDE)
    squad = Squad(team, np.random.default_rng(seed))
    return _seconds_for(partial(start_drill, squad, built_in_level("depot")), 900)


def _seconds_for(start: Callable[[], Drill], game_seconds: int) -> float:
    """Return how long it takes to start a drill and run it for some game time."""
    began = time.perf_counter()
    run_for(start(), game_seconds)
    return time.perf_counter() - began


def scrimmage(battle_map: str, seed: int) -> Drill:
    """Return a scrimmage in which the built-in rifles have trained on `battle_map` for a minute."""
    squad = Squad(
        replace(built_in_team("rifles"), judge=Judge.SOLDIER), np.random.default_rng(seed)
    )
    run_for(drill := start_drill(squad, built_in_level(battle_map)), 60)
    return drill


def scrimmage_speed(seed: int) -> dict[str, float]:
    """Time scrimmages, births included, beside the yardstick drill."""
    drills = {name: scrimmage(name, seed) for name in ("parade", "depot")}
    drills["yardstick"] = yardstick_drill(seed)
    rates = rates_of({name: partial(run_for, drill, 1) for name, drill in drills.items()})
    return {
        "scrimmage_ticks_per_second": rates["depot"] * TICKS_PER_SECOND,
        "scrimmage_share_of_drill": rates["depot"] / rates["yardstick"],
        "open_scrimmage_share_of_drill": rates["parade"] / rates["yardstick"],
    }


def drill_scaling(seed: int) -> dict[str, float]:
    """Return the cost of one soldier's tick in large squads, relative to a squad of 50."""
    figures = {}
    for prefix, rays in (("", contextlib.nullcontext), ("public_rays_", public_rays)):
        with rays():
            drills = {str(size): yardstick_drill(seed, size) for size in (50, 500, 2_000)}
        rates = rates_of({size: drill.tick for size, drill in drills.items()})
        for size in ("500", "2000"):
            figures[f"{prefix}soldier_cost_{size}"] = 50 * rates["50"] / (int(size) * rates[size])
    return figures


def melee_speed(seed: int) -> dict[str, float]:
    """Time the evaluation of a Fight or Flight generation.

    Each of 100 evolved networks plays five trials of each task.
    """
    genomes, rng = 2 * built_in_team("wolves").genomes, np.random.default_rng(seed)
    start = time.perf_counter()
    steps = sum(run_trials(genomes, list(Task), 5, 1.0, rng).steps for _ in range(3))
    return {"bout_steps_per_second": steps / (time.perf_counter() - start)}


def battle_speed(seed: int) -> dict[str, float]:
    """Time whole battles between built-in teams, set-up included, at 50 and 500 a side."""
    one, other = map(built_in_team, ("chargers", "marksmen"))
    figures, rng, level = {}, np.random.default_rng(seed), built_in_level("pillars")
    assert isinstance(level, BattleMap)
    for size, battles in ((50, 10), (500, 1)):
        sides, start = (one.side(size), other.side(size)), time.perf_counter()
        ticks = sum(result.ticks for result in series(level, sides, battles, rng))
        figures[f"battle_{size}_ticks_per_second"] = ticks / (time.perf_counter() - start)
    return figures


def pole_speed(seed: int) -> dict[str, float]:
    """Time pole balancing against neat-python with a Python simulator.

    Both run the same 50 evolved controllers.
    """
    from game.lab import peer  # needs the `dev` extra

    rng, settings = np.random.default_rng(seed), NeatSettings(add_neuron=0, add_link=0)
    evolver = NNeat([poles.founder(rng) for _ in range(50)], rng, settings)
    while evolver.evaluations < 2_000:
        evolver.tell(poles.balance(evolver.ask()))
    networks = itertools.cycle(map(peer.network_like, evolver.genomes))
    ours = (poles.DECISIONS * (1 - evolver.objectives[:, 0])).sum()
    theirs: list[int] = []
    rates = rates_of(
        {
            "ours": lambda: poles.balance(evolver.genomes),
            "theirs": lambda: theirs.append(peer.decisions_survived(next(networks))),
        }
    )
    steps, usual = rates["ours"] * ours, rates["theirs"] * float(np.mean(theirs))
    return {"pole_steps_per_second": steps, "pole_speedup": steps / usual}


def r2_growth(seed: int) -> dict[str, float]:
    """Time `r2_contributions` on 50, 500 and 5,000 points, and fit an exponent (1 is linear)."""
    points, sizes = np.random.default_rng(seed).random((5_000, 3)), (50, 500, 5_000)
    r2_contributions(points)
    rates = rates_of({f"r2_{n}_us": partial(r2_contributions, points[:n]) for n in sizes})
    times = {name: 1e6 / rate for name, rate in rates.items()}
    slope = np.polyfit(np.log(sizes), np.log(list(times.values())), 1)[0]
    return times | {"r2_exponent": float(slope)}


def evolve_scaling(seed: int) -> dict[str, float]:
    """Time ten runs of `evolve` on Acrobot with two jobs, beside the same runs with one.

    Starting the workers is included. The control is two separate runs at once, which shows how
    much this machine's second core is worth.
    """
    seconds = np.zeros(3)
    for each in range(seed, seed + 10):
        seconds[:2] += _evolve_seconds(each, 1), _evolve_seconds(each, 2)
        with workers_for(2) as pool:
            assert pool
            seconds[2] += np.mean([*pool.map(_evolve_seconds, [each] * 2, [1] * 2)]) / 2
    one, two, separate = seconds.tolist()
    return {"evolve_two_core_speedup": one / two, "two_core_ceiling": one / separate}


def _evolve_seconds(seed: int, jobs: int) -> float:
    import gymnasium  # needs the `envs` extra

    def score(genome: Genome, rng: np.random.Generator) -> float:
        env = gymnasium.make("Acrobot-v1")
        return -sum(episode_reward(genome, env, rng) for _ in range(2))  # as in `lab gym`

    start = time.perf_counter()
    evolve(evolver_for([*"abcdef"], [*"xyz"], seed), score, 8, jobs=jobs, progress=False)
    return time.perf_counter() - start


def duel_speed(seed: int) -> dict[str, float]:
    """Time whole rounds of the duel between two random bots.

    This includes making every decision, and keeping the past states that the reaction delay needs.
    """
    fight = DuelJob(load_moves(), BOTS["random"], BOTS["random"], FightTerms(rounds=30), seed).fight
    fight()
    return {"duel_frames_per_second": rates_of({"duel": fight})["duel"] * 30 * FightTerms().frames}
