"""A generational run as it stands in a team file."""

from typing import Annotated, Any

import msgspec

from evolution import Goals
from game.errors import check_choice
from game.modes.trials import BOT_SPEEDS, objectives_of
from game.records import FileRecord
from game.storage.decoding import Count, convert
from game.storage.genomes import decode_genomes, encode_genomes
from game.training.curriculum import CurriculumMethod, CurriculumRun
from game.worlds.levels import SCENARIOS, MeleeLevel

_TASKS = {name: kind.tasks for name, kind in SCENARIOS.items() if issubclass(kind, MeleeLevel)}


class StoredRun(FileRecord, frozen=True, kw_only=True, rename={"stage": "rung"}):
    """It has its own genomes: the team's are in another order, and may have trained on since."""

    active: bool
    trainer: str
    scenario: str
    method: dict[str, Any]
    seed: Annotated[int, msgspec.Meta(ge=0)]
    generations: Annotated[
        tuple[Count, ...], msgspec.Meta(min_length=len(BOT_SPEEDS), max_length=len(BOT_SPEEDS))
    ]
    stage: Annotated[int, msgspec.Meta(ge=0, lt=len(BOT_SPEEDS))]
    waited: Count
    averages: tuple[float, ...]
    bot_speed: Annotated[float, msgspec.Meta(ge=0, le=1)] | None = None
    won: bool = False
    steps: Count = 0
    mode_usage: tuple[tuple[Count, ...], ...] = ()
    parents: msgspec.Raw


def store_run(run: CurriculumRun, active: bool) -> StoredRun:
    """The record to write."""
    return StoredRun(
        active=active,
        trainer=run.trainer,
        scenario=next(name for name, tasks in _TASKS.items() if tasks == run.tasks),
        method=msgspec.to_builtins(run.method),
        seed=run.seed,
        generations=run.spent,
        stage=run.stage,
        waited=run.waited,
        averages=run.goals.averages,
        bot_speed=run.fixed_speed,
        won=run.won,
        steps=run.steps,
        mode_usage=run.usage,
        parents=encode_genomes(run.parents),
    )


def restore_run(stored: StoredRun) -> CurriculumRun:
    """The run that was written."""
    check_choice("scenario", stored.scenario, _TASKS)
    tasks, parents = _TASKS[stored.scenario], decode_genomes(stored.parents)
    if len(stored.averages) != len(objectives_of(tasks)):
        raise ValueError("averages must have one number for each objective")
    if stored.mode_usage and (len(stored.mode_usage) != len(parents) or not all(stored.mode_usage)):
        raise ValueError("mode_usage must have one list of counts for each parent")
    return CurriculumRun(
        trainer=stored.trainer,
        method=convert(stored.method, CurriculumMethod),
        tasks=tasks,
        seed=stored.seed,
        parents=parents,
        usage=stored.mode_usage,
        goals=Goals(stored.averages),
        fixed_speed=stored.bot_speed,
        spent=stored.generations,
        stage=stored.stage,
        waited=stored.waited,
        won=stored.won,
        steps=stored.steps,
    )
