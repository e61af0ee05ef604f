"""Arguments that several commands share, and how they are read."""

import importlib.util
import logging
import os
import secrets
import shlex
import subprocess
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import Annotated

import typer

from game.errors import InputError, check_choice
from game.storage.decoding import folded, reading
from game.storage.entries import open_any_team
from game.storage.fighters import load_fighter, unknown_senses
from game.storage.teams import team_warning
from game.training.team import Team
from game.training.trainers.duel.trainer import FighterPopulation
from game.worlds.arena.sense_groups import SENSE_GROUPS
from game.worlds.levels import Level, MeleeLevel

_log = logging.getLogger(__name__)

LevelName = Annotated[
    str, typer.Argument(metavar="LEVEL", help="A level file, or the name of a built-in level.")
]
TeamName = Annotated[
    str, typer.Argument(metavar="TEAM", help="A team file, or a built-in or saved team's name.")
]
Seed = Annotated[int | None, typer.Option(min=0, help="The same seed gives the same run.")]
Json = Annotated[bool, typer.Option("--json", help="Print one JSON object and nothing else.")]
Shuffle = Annotated[
    bool | None,
    typer.Option(
        "--shuffle/--no-shuffle",
        help="Redraw the walls and places for each life.",
        show_default=False,
    ),
]
Without = Annotated[
    list[str] | None,
    typer.Option(metavar="SENSES", help=f"Take away a group: {', '.join(SENSE_GROUPS)}."),
]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="The folder for the results.")]


def chosen_seed(seed: int | None) -> int:
    """Return `seed`, or if it is None a random seed, which the command can then report."""
    return secrets.randbelow(10**9) if seed is None else seed


def command_line(context: typer.Context, changes: Mapping[str, object]) -> str:
    """Return the running command as one would type it, with `changes` to parameters by name."""
    words, values = context.command_path.split(), {**context.params, **changes}
    for parameter in context.command.params:
        value = values.get(parameter.name or "")
        if parameter.param_type_name == "argument":
            words.append(str(value))
        elif isinstance(value, bool):
            words += (parameter.opts if value else parameter.secondary_opts)[:1]
        elif value != parameter.default:
            for each in value if isinstance(value, list | tuple) else [value]:
                words += [parameter.opts[0], str(each)]
    return subprocess.list2cmdline(words) if os.name == "nt" else shlex.join(words)


def open_team(path: Path) -> Team:
    """Load a Drillyard or OpenNERO team, and warn of anything in it that cannot be used."""
    team, skipped = open_any_team(path)
    for reason in skipped:
        warn(f"{path}: skipped {reason}")
    if warning := team_warning(team):
        warn(f"{path}: {warning}")
    return team


def open_fighter(path: Path) -> FighterPopulation:
    """Load a fighter, and warn of any of its senses that this game lacks."""
    fighter = load_fighter(path)
    if senses := unknown_senses(fighter):
        warn(f"{path}: these senses are unknown, and read 0: {', '.join(senses[:20])}")
    return fighter


def warn(advice: str | None) -> None:
    """Log a warning, which the terminal shows, unless `advice` is None."""
    if advice:
        _log.warning("%s", advice)


def require_extra(extra: str, module: str) -> None:
    """Raise an `InputError` that says to install the optional `extra`, if `module` is missing."""
    if importlib.util.find_spec(module) is None:
        raise InputError(
            f"this command needs the '{extra}' extra. "
            f'In a copy of Drillyard\'s source, run: pip install ".[{extra}]"'
        )


def choices(noun: str, names: Iterable[str], known: Collection[str]) -> tuple[str, ...]:
    """Return the `names` given to the option `--<what>`, in lower case and without repeats.

    Raises `InputError` if a name is not among the `known`.
    """
    chosen = tuple(dict.fromkeys(name.lower() for name in names))
    with reading(f"--{noun}"):
        for name in chosen:
            check_choice(noun, name, known)
    return chosen


def with_level_options(
    level: Level, shuffle: bool | None, without: Sequence[str], added_senses: Sequence[str] = ()
) -> Level:
    """Return a copy of `level` with the options `--shuffle`, `--without` and `--with` applied."""
    if isinstance(level, MeleeLevel):
        if shuffle or without or added_senses:
            raise InputError(
                f"--shuffle, --with and --without are for arenas, not {level.scenario}"
            )
        return level
    taken, added = sense_groups("--without", without), sense_groups("--with", added_senses)
    for group in set(taken) & set(added):
        raise InputError(f"{group} is given to both --with and --without")
    level = level.sensing(taken, False).sensing(added, True)
    return level if shuffle is None else level.changed(shuffle=shuffle)


def sense_groups(option: str, texts: Iterable[str]) -> list[str]:
    """Return the sense groups given to `option`. Each text may be a comma-separated list."""
    groups = list(dict.fromkeys(folded(name) for text in texts for name in text.split(",")))
    with reading(option):
        for group in groups:
            check_choice("group of senses", group, SENSE_GROUPS)
    return groups
