"""Plan files, which are TOML that a player can type."""

from collections.abc import Sequence
from pathlib import Path

import msgspec
import tomlkit

from game.control.brains import Soldier
from game.errors import check_choice
from game.modes.plans import FireTeamPlan, Plan
from game.storage.decoding import convert, reading, reading_toml
from game.storage.files import free_path, write_file
from game.storage.level_writing import without_decimal_zeros
from game.storage.migrations import PLAN_FORMAT
from game.storage.places import files_in, home
from game.worlds.levels import ArenaLevel

_KEY = "fire_team"


def plans_folder() -> Path:
    """Return the folder in which the window saves plan files."""
    return home() / "plans"


def saved_plans() -> list[Path]:
    """Return the player's plan files."""
    return files_in(plans_folder(), ".toml")


def new_plan_path(name: str) -> Path:
    """Return an unused path in the plans folder."""
    return free_path(plans_folder(), name, ".toml")


def load_plan(path: Path) -> Plan:
    """Read a plan. Raises `InputError`, which names the fire team, if it is not valid."""
    with reading_toml(path) as data:
        PLAN_FORMAT.upgrade(data, data.pop("format", 1))
        for key in data:
            check_choice("key", key, [_KEY])
        tables = data.get(_KEY, [])
        if not (tables := tables if isinstance(tables, list) else [tables]):
            raise ValueError(f"a plan needs a [[{_KEY}]] table")
        fire_teams = []
        for number, table in enumerate(tables, 1):
            with reading(f"fire team {number}"):
                fire_teams.append(convert(table, FireTeamPlan))
        return Plan(tuple(fire_teams))


def open_plan(path: Path, level: ArenaLevel, soldiers: Sequence[Soldier]) -> Plan:
    """Read a plan, and raise `InputError` unless it suits this map and this line-up."""
    plan = load_plan(path)
    with reading(path):
        plan.members(soldiers)
        plan.check_inside(level.size)
    return plan


def save_plan(plan: Plan, path: Path) -> None:
    """Write a plan as a person would type it."""
    table = {"format": PLAN_FORMAT.version, **msgspec.to_builtins(plan)}
    write_file(path, tomlkit.dumps(without_decimal_zeros(table)))
