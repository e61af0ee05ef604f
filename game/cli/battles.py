"""`drillyard battle`, `army` and `import`."""

import os
from collections.abc import Collection
from pathlib import Path
from typing import Annotated

import msgspec
import typer
from msgspec.structs import replace

from game.cli import arguments
from game.cli.arguments import Json, Seed, TeamName
from game.cli.console import show
from game.cli.outputs import check_outputs, file_option
from game.competition.series import play
from game.errors import InputError, check_choice, printable
from game.limits import check_count
from game.modes.commands import Commander
from game.modes.match import BattleResult
from game.modes.spec import MAX_SIDE_SIZE, MatchSpec, Side, battle_map
from game.modes.stations import STATIONS
from game.storage.decoding import folded, reading
from game.storage.entries import import_any
from game.storage.files import write_file
from game.storage.levels import built_in_levels, find_level, load_level
from game.storage.library import find_team
from game.storage.plans import open_plan
from game.storage.team_codes import holds_a_code, team_from_code
from game.storage.teams import save_team
from game.training.coach import battle_warning
from game.training.team import mix
from game.worlds.arena.rules import MAX_SOLDIERS
from game.worlds.levels import BattleMap
from game.worlds.world import TICKS_PER_SECOND

_USUAL_MAP = "parade"
_COMMANDERS = [each for each in Commander if each.is_computer or each == Commander.NOBODY]

MapOption = Annotated[
    str, typer.Option("--level", metavar="LEVEL", help=f"A battle map; usually {_USUAL_MAP}.")
]
CommanderOption = Annotated[
    str,
    typer.Option(metavar="RANK", help=f"Who commands that team: {', '.join(_COMMANDERS)}."),
]
Size = Annotated[
    int | None,
    typer.Option(min=1, max=MAX_SIDE_SIZE, help="Soldiers a side; 12, or 50 on nero-2011."),
]


def battle(
    first_team: TeamName,
    second_team: TeamName,
    level: MapOption = "",
    size: Size = None,
    start: Annotated[
        list[str] | None,
        typer.Option(
            metavar="GROUP=PLACE",
            help=f"Where a team, or an army's group, starts: {', '.join(STATIONS)}.",
        ),
    ] = None,
    plan: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A plan for the first team.")
    ] = None,
    rival_plan: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A plan for the second team.")
    ] = None,
    commander: CommanderOption = "",
    rival_commander: CommanderOption = "",
    replay: Annotated[Path | None, file_option("FILE", "Save a replay.")] = None,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """Fight one battle between two teams."""
    paths = [find_team(first_team), find_team(second_team)]
    one, other = map(arguments.open_team, paths)
    level_path, chosen_map = open_battle_map(level)
    check_outputs([replay], [*paths, level_path, plan, rival_plan])
    seed, names = arguments.chosen_seed(seed), (one.name, other.name)
    size = size or chosen_map.usual_side
    groups = {soldier.group for team in (one, other) for soldier in team.line_up(size)}
    stations = _stations(start or [], groups)
    first, second = (team.side(size, stations, chosen_map) for team in (one, other))
    first = _commanded(first, chosen_map, plan, "commander", commander)
    second = _commanded(second, chosen_map, rival_plan, "rival-commander", rival_commander)
    spec = MatchSpec(chosen_map, (first, second), seed)
    result, recorded = play(spec, recorded=bool(replay))
    if replay:
        write_file(replay, recorded)
    show_battle(result, names, seed, as_json)


def show_battle(result: BattleResult, names: tuple[str, str], seed: int, as_json: bool) -> None:
    """Print the result of a battle between two teams."""
    verdict = "A tie" if result.winner is None else f"{names[result.winner]} won"
    table = [["", "Survivors", "Damage dealt", "Shots", "Hits", "Friends hit"]]
    pairs = result.survivors, result.damage_dealt, result.shots, result.hits, result.friendly_hits
    for side, name in enumerate(names):
        table.append([name, *(f"{pair[side]:,}" for pair in pairs)])
    line = f"{verdict} after {result.ticks / TICKS_PER_SECOND:.1f} s, seed {seed}."
    show(as_json, msgspec.to_builtins(result) | {"seed": seed}, [line], table)


def import_(
    source: Annotated[
        str, typer.Argument(metavar="FILE_OR_CODE", help="A team code, or an OpenNERO team.")
    ],
    out: Annotated[Path, file_option("TEAM", "The file to save the team in.")],
    as_json: Json = False,
) -> None:
    """Save a team code, or an OpenNERO team (text, gzip or JSON), as a team file."""
    typed = holds_a_code(source) and not os.path.isfile(source)  # noqa: PTH113 (Path's can raise)
    file = None if typed else Path(source)
    team, skipped = import_any(file) if file else (team_from_code(source), [])
    check_outputs([out], [file])
    save_team(team, out)
    for reason in skipped:
        arguments.warn(f"{file}: skipped {reason}")
    figures = {"genomes": len(team.genomes), "skipped": skipped, "team": str(out)}
    show(as_json, figures, [f"Imported {len(team.genomes)} of {team.name}'s genomes to {out}"])


def army(
    parts: Annotated[list[str], typer.Argument(metavar="TEAM=COUNT...")],
    out: Annotated[Path, file_option("TEAM", "The file to save the army in.")],
    name: Annotated[str | None, typer.Option(help="The army's name; else the file's.")] = None,
    as_json: Json = False,
) -> None:
    """Mix the best so many of some teams into an army. Each soldier keeps its kit."""
    paths, counts = [], []
    for part in parts:
        team, _, count = part.rpartition("=")
        if not (team and count.isdecimal() and len(count) < 9 and 0 < int(count) <= MAX_SOLDIERS):
            raise InputError(
                f"{part}: expected TEAM=COUNT, with a count from 1 to {MAX_SOLDIERS:,}"
            )
        paths.append(find_team(team))
        counts.append(int(count))
    with reading("the army"):
        check_count(sum(counts), MAX_SOLDIERS, "soldiers")
    teams = zip(map(arguments.open_team, paths), counts, strict=True)
    mixed = mix(printable(out.stem if name is None else name), list(teams))
    check_outputs([out], paths)
    save_team(mixed, out)
    figures = {"genomes": sum(counts), "team": str(out)}
    show(as_json, figures, [f"Saved {sum(counts)} soldiers to {out}"])


def _commanded(side: Side, level: BattleMap, plan: Path | None, option: str, rank: str) -> Side:
    """Return a side with the plan in a file, and the commander that `option` names, if given."""
    if rank:
        with reading(f"--{option}"):
            check_choice("commander", folded(rank), _COMMANDERS)
        side = replace(side, commander=Commander(folded(rank)))
    return replace(side, plan=open_plan(plan, level, side.soldiers)) if plan else side


def _stations(texts: list[str], groups: Collection[str]) -> dict[str, str]:
    """Return the starting place of each group, from the `GROUP=PLACE` texts given to `--start`."""
    stations: dict[str, str] = {}
    for text in texts:
        group, equals, place = text.rpartition("=")
        with reading(f"--start {text}"):
            if not equals:
                raise ValueError("expected GROUP=PLACE")
            check_choice("group", folded(group), set(map(folded, groups)))
            check_choice("place", folded(place), STATIONS)
        stations |= {name: folded(place) for name in groups if folded(name) == folded(group)}
    return stations


def open_battle_map(name: str) -> tuple[Path, BattleMap]:
    """Return a map's file and the map, after warning of anything that would spoil the battles."""
    level = load_level(path := find_level(name) if name else built_in_levels()[_USUAL_MAP])
    with reading(name):
        level = battle_map(level)
    arguments.warn(battle_warning(level))
    return path, level
