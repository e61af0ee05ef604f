"""A generational run as it stands in a team file."""

from typing import Annotated, Any

import msgspec

from evolution import Goals
from game.arena.level import SCENARIOS, Record
from game.errors import check_choice
from game.scenarios.ladder import Climb, Method
from game.scenarios.trials import LADDER, objectives_of
from game.storage.decoding import Count, convert
from game.storage.genomes import decode_genomes, encode_genomes


class StoredClimb(Record, frozen=True, kw_only=True):
    """It has its own genomes: the team's are in another order, and may have trained on since."""

    active: bool
    trainer: str
    scenario: str
    method: dict[str, Any]
    seed: Annotated[int, msgspec.Meta(ge=0)]
    generations: Annotated[
        tuple[Count, ...], msgspec.Meta(min_length=len(LADDER), max_length=len(LADDER))
    ]
    rung: Annotated[int, msgspec.Meta(ge=0, lt=len(LADDER))]
    waited: Count
    averages: tuple[float, ...]
    bot_speed: Annotated[float, msgspec.Meta(ge=0, le=1)] | None = None
    won: bool = False
    steps: Count = 0
    mode_usage: tuple[tuple[Count, ...], ...] = ()
    parents: msgspec.Raw


def store_climb(climb: Climb, active: bool) -> StoredClimb:
    """The record to write."""
    return StoredClimb(
        active=active,
        trainer=climb.trainer,
        scenario=next(name for name, tasks in SCENARIOS.items() if tasks == climb.tasks),
        method=msgspec.to_builtins(climb.method),
        seed=climb.seed,
        generations=climb.spent,
        rung=climb.rung,
        waited=climb.waited,
        averages=climb.goals.averages,
        bot_speed=climb.fixed_speed,
        won=climb.won,
        steps=climb.steps,
        mode_usage=climb.usage,
        parents=encode_genomes(climb.parents),
    )


def restore_climb(stored: StoredClimb) -> Climb:
    """The run that was written."""
    check_choice("scenario", stored.scenario, [name for name in SCENARIOS if SCENARIOS[name]])
    tasks, parents = SCENARIOS[stored.scenario], decode_genomes(stored.parents)
    if len(stored.averages) != len(objectives_of(tasks)):
        raise ValueError("averages must have one number for each objective")
    if stored.mode_usage and (len(stored.mode_usage) != len(parents) or not all(stored.mode_usage)):
        raise ValueError("mode_usage must have one list of counts for each parent")
    return Climb(
        trainer=stored.trainer,
        method=convert(stored.method, Method),
        tasks=tasks,
        seed=stored.seed,
        parents=parents,
        usage=stored.mode_usage,
        goals=Goals(stored.averages),
        fixed_speed=stored.bot_speed,
        spent=stored.generations,
        rung=stored.rung,
        waited=stored.waited,
        won=stored.won,
        steps=stored.steps,
    )
