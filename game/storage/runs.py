"""The stored form of a generational training run at Fight or Flight, inside a team file."""

from typing import Annotated

import msgspec

from evolution import Goals
from evolution.genome import MAX_NEURONS
from game.errors import check_choice
from game.limits import MAX_ENTRIES, Word, at_most
from game.modes.trials import BOT_SPEEDS, objectives_of
from game.records import FileRecord
from game.storage.decoding import Count, convert
from game.storage.documents import copy_as
from game.storage.genomes import StoredGenomes, restore_genomes, store_genomes
from game.storage.json_parsing import RawTable, parse_table, raw_table
from game.training.curriculum import CurriculumMethod, CurriculumRun
from game.worlds.arena.rules import MAX_SOLDIERS
from game.worlds.levels import SCENARIOS, MeleeLevel

_TASKS = {name: kind.tasks for name, kind in SCENARIOS.items() if issubclass(kind, MeleeLevel)}
_KEYS = {"spent": "generations", "stage": "rung", "fixed_speed": "bot_speed", "usage": "mode_usage"}

Stage = Annotated[int, msgspec.Meta(ge=0, lt=len(BOT_SPEEDS))]
_ModeUsage = Annotated[tuple[Count, ...], at_most(MAX_NEURONS)]


class StoredRun(FileRecord, frozen=True, kw_only=True, rename=_KEYS):
    """A `CurriculumRun` as a team file stores it.

    It has its own copy of the parents, since the team's genomes may have been trained further.
    """

    active: bool
    trainer: Word
    scenario: Word
    method: RawTable
    seed: Annotated[int, msgspec.Meta(ge=0)]
    spent: Annotated[
        tuple[Count, ...], msgspec.Meta(min_length=len(BOT_SPEEDS), max_length=len(BOT_SPEEDS))
    ]
    stage: Stage
    waited: Count
    averages: Annotated[tuple[float, ...], at_most(MAX_ENTRIES)]
    fixed_speed: Annotated[float, msgspec.Meta(ge=0, le=1)] | None = None
    won: bool = False
    steps: Count = 0
    usage: Annotated[tuple[_ModeUsage, ...], at_most(MAX_SOLDIERS)] = ()
    parents: StoredGenomes


def store_run(run: CurriculumRun, active: bool) -> StoredRun:
    """Return the stored form of `run`. `active` says whether the team is still in this run."""
    return copy_as(
        StoredRun,
        run,
        active=active,
        scenario=next(name for name, tasks in _TASKS.items() if tasks == run.tasks),
        method=raw_table(run.method),
        averages=run.goals.averages,
        parents=store_genomes(run.parents),
    )


def restore_run(stored: StoredRun) -> CurriculumRun:
    """Return the run that `store_run` stored. Raises `ValueError` if its parts do not agree."""
    check_choice("scenario", stored.scenario, _TASKS)
    tasks, method = _TASKS[stored.scenario], convert(parse_table(stored.method), CurriculumMethod)
    if len(stored.averages) != len(objectives_of(tasks)):
        raise ValueError("averages must have one number for each objective")
    if stored.usage and (len(stored.usage) != len(stored.parents) or not all(stored.usage)):
        raise ValueError("mode_usage must have one list of counts for each parent")
    parents, goals = restore_genomes(stored.parents), Goals(stored.averages)
    return copy_as(CurriculumRun, stored, method=method, tasks=tasks, parents=parents, goals=goals)
