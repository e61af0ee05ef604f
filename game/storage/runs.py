"""The stored form of a generational training run at Fight or Flight, inside a team file."""

from typing import Annotated, Any

import msgspec

from evolution import Goals
from game.errors import check_choice
from game.modes.trials import BOT_SPEEDS, objectives_of
from game.records import FileRecord
from game.storage.decoding import Count, convert
from game.storage.documents import copy_as
from game.storage.genomes import decode_genomes, encode_genomes
from game.training.curriculum import CurriculumMethod, CurriculumRun
from game.worlds.levels import SCENARIOS, MeleeLevel

_TASKS = {name: kind.tasks for name, kind in SCENARIOS.items() if issubclass(kind, MeleeLevel)}
_KEYS = {"spent": "generations", "stage": "rung", "fixed_speed": "bot_speed", "usage": "mode_usage"}

Stage = Annotated[int, msgspec.Meta(ge=0, lt=len(BOT_SPEEDS))]


class StoredRun(FileRecord, frozen=True, kw_only=True, rename=_KEYS):
    """A `CurriculumRun` as a team file stores it.

    It has its own copy of the parents, since the team's genomes may have been trained further.
    """

    active: bool
    trainer: str
    scenario: str
    method: dict[str, Any]
    seed: Annotated[int, msgspec.Meta(ge=0)]
    spent: Annotated[
        tuple[Count, ...], msgspec.Meta(min_length=len(BOT_SPEEDS), max_length=len(BOT_SPEEDS))
    ]
    stage: Stage
    waited: Count
    averages: tuple[float, ...]
    fixed_speed: Annotated[float, msgspec.Meta(ge=0, le=1)] | None = None
    won: bool = False
    steps: Count = 0
    usage: tuple[tuple[Count, ...], ...] = ()
    parents: msgspec.Raw


def store_run(run: CurriculumRun, active: bool) -> StoredRun:
    """Return the stored form of `run`. `active` says whether the team is still in this run."""
    return copy_as(
        StoredRun,
        run,
        active=active,
        scenario=next(name for name, tasks in _TASKS.items() if tasks == run.tasks),
        method=msgspec.to_builtins(run.method),
        averages=run.goals.averages,
        parents=encode_genomes(run.parents),
    )


def restore_run(stored: StoredRun) -> CurriculumRun:
    """Return the run that `store_run` stored. Raises `ValueError` if its parts do not agree."""
    check_choice("scenario", stored.scenario, _TASKS)
    tasks, parents = _TASKS[stored.scenario], decode_genomes(stored.parents)
    if len(stored.averages) != len(objectives_of(tasks)):
        raise ValueError("averages must have one number for each objective")
    if stored.usage and (len(stored.usage) != len(parents) or not all(stored.usage)):
        raise ValueError("mode_usage must have one list of counts for each parent")
    method, goals = convert(stored.method, CurriculumMethod), Goals(stored.averages)
    return copy_as(CurriculumRun, stored, method=method, tasks=tasks, parents=parents, goals=goals)
