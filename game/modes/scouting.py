"""How the computer chooses its opening: by lot, by a rule of thumb, or by trial battles.

A trial knows the enemy's army, as a player's forecast does. It knows neither the enemy's plan nor
the luck of the real battle.
"""

import itertools
import statistics
from collections.abc import Callable, Sequence

import numpy as np

from game.modes.commands import Commander
from game.modes.openings import KEY_PLACES, opening_plan, openings_for
from game.modes.plans import Plan
from game.modes.spec import MatchSpec, Side, draw_seed
from game.worlds.levels import BattleMap

# In each round, so many of the plans that have done best so far, and so many new blends of those,
# each fight so many more trials.
_ROUNDS = (8, 0, 3), (3, 7, 3), (5, 0, 4), (2, 0, 6)

TrialLead = Callable[[MatchSpec], float]
"""A function that plays a battle, and returns how well its first side did."""


def commander_of(spec: MatchSpec, number: int) -> Commander:
    """Return who commands one side, with `Commander.AUTO` worked out."""
    side = spec.sides[number]
    if side.commander != Commander.AUTO:
        return side.commander
    return Commander.CORPORAL if spec.level.point and not side.plan else Commander.NOBODY


def needs_trials(spec: MatchSpec) -> bool:
    """Return whether `with_openings` would fight trial battles, which takes a few seconds."""
    return any(side.commander == Commander.GENERAL and not side.plan for side in spec.sides)


def with_openings(spec: MatchSpec, lead: TrialLead) -> MatchSpec:
    """Return the battle with a plan for each computer commander that has none."""
    planned = spec
    for number, side in enumerate(spec.sides):
        commander = commander_of(spec, number)
        if commander.is_computer and side.soldiers and not side.plan:
            plan = _choose(spec, number, commander, lead)
            planned = planned.with_side(number, plan=plan, commander=commander)
    return planned


def best_opening(
    level: BattleMap,
    sides: Sequence[Side],
    names: Sequence[str],
    seeds: Sequence[int],
    lead: TrialLead,
) -> tuple[str, Side]:
    """Return which of the openings `names` suits the first side best, and that side with it.

    Unlike a general's trials, these are against the second side as it is, with any plan.
    """
    ours, theirs = sides
    split = Plan.by_groups(ours.soldiers)
    planned = {n: ours.under(opening_plan(n, level, split, ours.soldiers), level) for n in names}

    def total(name: str) -> float:
        return sum(lead(MatchSpec(level, (planned[name], theirs), seed)) for seed in seeds)

    return (best := max(names, key=total)), planned[best]


def _choose(spec: MatchSpec, number: int, commander: Commander, lead: TrialLead) -> Plan:
    level, soldiers = spec.level, spec.sides[number].soldiers
    rng, split = np.random.default_rng([spec.seed, number, 1]), Plan.by_groups(soldiers)
    plans = {name: opening_plan(name, level, split, soldiers) for name in openings_for(level)}
    if level.point:
        return plans[KEY_PLACES]
    if commander == Commander.CORPORAL:
        return [*plans.values()][rng.integers(len(plans))]
    if commander == Commander.CAPTAIN or any(side.player_kit for side in spec.sides):
        return plans.get(KEY_PLACES, plans["line"])  # nobody can try out a person
    return _best_in_trials(spec, number, [split, *plans.values()], rng, lead)


def _best_in_trials(
    spec: MatchSpec, number: int, plans: list[Plan], rng: np.random.Generator, lead: TrialLead
) -> Plan:
    first, second = (Side("", s.soldiers, stations=s.stations) for s in spec.in_miniature().sides)
    ours, size = (first, second)[number].soldiers, spec.level.size
    leads: dict[Plan, list[float]] = {plan: [] for plan in plans}
    for kept, blends, trials in _ROUNDS:
        plans = plans[:kept]
        plans = list(dict.fromkeys([*plans, *(_blend(plans, rng) for _ in range(blends))]))
        for seed, plan in itertools.product([draw_seed(rng) for _ in range(trials)], plans):
            trial = MatchSpec(spec.level, (first, second), seed).with_side(
                number, plan=plan.fitted(ours, size), commander=Commander.GENERAL
            )
            leads.setdefault(plan, []).append((1 - 2 * number) * lead(trial))
        plans.sort(key=lambda plan: -statistics.fmean(leads[plan]))
    return plans[0]


def _blend(plans: list[Plan], rng: np.random.Generator) -> Plan:
    """Return a plan in which each fire team has its order from one of `plans`, drawn by lot."""
    choices = zip(*(plan.fire_teams for plan in plans), strict=True)
    return Plan(tuple(each[rng.integers(len(each))] for each in choices))
