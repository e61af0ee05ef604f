"""`drillyard battle`, `tournament`, `army` and `import`."""

from collections.abc import Collection, Iterable
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from game.cli import arguments
from game.cli.arguments import Json, Out, Seed, TeamName
from game.cli.console import progress_bar, say, show
from game.cli.outputs import check_outputs, file_option, keep_any_team
from game.cli.workers import Cluster, Jobs, run_on_workers
from game.competition.report import labels, write_report
from game.competition.series import play
from game.competition.tournament import REPORT, Tournament
from game.errors import InputError, check_choice, printable
from game.modes.spec import MAX_SIDE_SIZE, MatchSpec, battle_map
from game.modes.stations import STATIONS
from game.storage.decoding import folded, reading
from game.storage.files import write_file
from game.storage.genomes import check_count
from game.storage.levels import built_in_levels, find_level, load_level
from game.storage.library import find_team
from game.storage.opennero import import_team
from game.storage.teams import save_team
from game.training.coach import battle_warning
from game.training.team import Team, mix
from game.training.warmup import warm_up
from game.worlds.arena.rules import MAX_SOLDIERS
from game.worlds.levels import BattleMap
from game.worlds.world import TICKS_PER_SECOND

_USUAL_MAP = "parade"

MapOption = Annotated[
    str, typer.Option("--level", metavar="LEVEL", help=f"A battle map; usually {_USUAL_MAP}.")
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
    replay: Annotated[Path | None, file_option("FILE", "Save a replay.")] = None,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """Fight one battle between two teams."""
    paths = [find_team(first_team), find_team(second_team)]
    one, other = map(arguments.open_team, paths)
    level_path, chosen_map = _battle_map(level, [one, other])
    check_outputs([replay], [*paths, level_path])
    seed, names = arguments.chosen_seed(seed), (one.name, other.name)
    size = size or chosen_map.rule_set.usual_side
    groups = {soldier.group for team in (one, other) for soldier in team.line_up(size)}
    stations = _stations(start or [], groups)
    spec = MatchSpec(chosen_map, (one.side(size, stations), other.side(size, stations)), seed)
    result, recorded = play(spec, recorded=bool(replay))
    if replay:
        keep_any_team(replay)
        write_file(replay, recorded)
    verdict = "A tie" if result.winner is None else f"{names[result.winner]} won"
    table = [["", "Survivors", "Damage dealt", "Shots", "Hits", "Friends hit"]]
    pairs = result.survivors, result.damage_dealt, result.shots, result.hits, result.friendly_hits
    for side, name in enumerate(names):
        table.append([name, *(f"{pair[side]:,}" for pair in pairs)])
    line = f"{verdict} after {result.ticks / TICKS_PER_SECOND:.1f} s, seed {seed}."
    show(as_json, msgspec.to_builtins(result) | {"seed": seed}, [line], table)


def tournament(
    entries: Annotated[list[str], typer.Argument(metavar="TEAM_OR_FOLDER...")],
    level: MapOption = "",
    games: Annotated[int, typer.Option(min=1, max=1_000, help="For each pair in each colour.")] = 1,
    size: Size = None,
    jobs: Jobs = None,
    cluster: Cluster = None,
    out: Out = None,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """Play every team against every other in both colours. --out gets a report and replays."""
    paths, teams, rejected = _read_entries(entries)
    level_path, chosen_map = _battle_map(level, teams.values())
    seed = arguments.chosen_seed(seed)
    size = size or chosen_map.rule_set.usual_side
    contest = Tournament(teams, chosen_map, games, size, seed, out)
    check_outputs(contest.files, [*paths, level_path])
    for number, links in contest.slow_entries().items():
        arguments.warn(
            f"{paths[number]}: its games will be slow: a soldier sums {links:,} links a tick"
        )
    if stale := contest.stale_replays():
        arguments.warn(f"{stale[0].parent} keeps {len(stale)} replays of another tournament")
    bar = progress_bar("Playing", len(contest.games))
    try:
        if status := run_on_workers(contest.play, bar, lambda: list(warm_up()), jobs, cluster):
            kept = f"are saved in {out}" if out else "follow"
            played = f"{len(contest.results)} of {len(contest.games)}"
            say(f"Stopped after {played} games, whose results {kept}")
        contest.write_tables(paths)
        if out:
            write_report(contest, paths, rejected, out / REPORT)
    except InputError as error:
        if not contest.results:
            raise
        say(f"Error: {error}. The standings after {len(contest.results)} games follow")
        status, out = 1, None

    standings, names = contest.standings(), labels(teams, paths)
    figures = {
        "games": [
            msgspec.to_builtins(result) | {"teams": [a, b]}
            for (a, b, _), result in contest.results.items()
        ],
        "entries": list(map(str, paths)),
        "standings": [row._asdict() for row in standings],
        "rejected": rejected,
        "seed": seed,
    }
    table = [["", "Team", "Rating", "Won", "Tied", "Lost", "Dealt", "Taken"]]
    for rank, row in enumerate(standings, 1):
        counts = row.won, row.tied, row.lost, row.damage_dealt, row.damage_taken
        cells = (f"{count:,}" for count in counts)
        table.append([str(rank), names[row.entry], str(row.rating), *cells])
    lines = [f"Rejected: {reason}" for reason in rejected]
    lines.append(f"Seed {seed}." + (f" The report, tables and replays are in {out}" if out else ""))
    show(as_json, figures, lines, table)
    raise typer.Exit(status)


def import_(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="An OpenNERO team.")],
    out: Annotated[Path, file_option("TEAM", "The file to save the team in.")],
    as_json: Json = False,
) -> None:
    """Turn an OpenNERO team (text, gzip or JSON) into one of ours."""
    team, skipped = import_team(file)
    check_outputs([out], [file])
    keep_any_team(out)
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
    keep_any_team(out)
    save_team(mixed, out)
    figures = {"genomes": sum(counts), "team": str(out)}
    show(as_json, figures, [f"Saved {sum(counts)} soldiers to {out}"])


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


def _battle_map(name: str, teams: Iterable[Team]) -> tuple[Path, BattleMap]:
    """Return a map's file and the map, after warning of anything that would spoil the battles."""
    level = load_level(path := find_level(name) if name else built_in_levels()[_USUAL_MAP])
    with reading(name):
        level = battle_map(level)
    arguments.warn(battle_warning(level, teams))
    return path, level


def _read_entries(names: list[str]) -> tuple[list[Path], dict[int, Team], list[str]]:
    """Open the teams named on the command line, including every file in a named folder.

    Returns every entry's path, the teams that opened (keyed by index into those paths), and the
    reason for each rejection. Only a folder's files may be rejected: a team that was named directly
    must open, or `InputError` is raised.
    """
    paths: list[Path] = []
    teams, rejected = {}, []
    for name in names:
        in_folder = arguments.is_folder(name)
        for path in sorted(Path(name).glob("[!.]*")) if in_folder else [find_team(name)]:
            try:
                if in_folder and arguments.is_folder(str(path)):
                    raise InputError(f"{path}: is a folder. To enter its files, name it too")
                teams[len(paths)] = arguments.open_team(path)
            except InputError as error:
                if not in_folder:
                    raise
                rejected.append(str(error))
                say(f"Rejected: {error}")
            paths.append(path)
    if len(teams) < 2:
        raise InputError(
            f"{', '.join(names)}: a tournament needs two teams, and {len(teams)} opened"
        )
    return paths, teams, rejected
