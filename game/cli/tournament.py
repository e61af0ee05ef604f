"""`drillyard tournament`."""

from pathlib import Path
from typing import Annotated

import msgspec
import typer

from game.cli import arguments
from game.cli.arguments import Json, Out, Seed
from game.cli.battles import MapOption, Size, open_battle_map
from game.cli.console import progress_bar, say, show
from game.cli.outputs import check_outputs
from game.cli.workers import Cluster, Jobs, run_on_workers
from game.competition.report import labels, write_report
from game.competition.tournament import REPORT, Tournament
from game.errors import InputError
from game.storage.library import find_team
from game.training.team import Team
from game.training.warmup import warm_up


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
    level_path, chosen_map = open_battle_map(level, teams.values())
    seed = arguments.chosen_seed(seed)
    size = size or chosen_map.usual_side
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
