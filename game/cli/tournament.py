"""`drillyard tournament`."""

import contextlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from game.cli import arguments
from game.cli.arguments import Json, Out, Seed
from game.cli.battles import MapOption, Size, open_battle_map
from game.cli.console import progress_bar, say, show
from game.cli.outputs import check_outputs
from game.cli.workers import Cluster, ClusterKey, Jobs, run_on_workers
from game.competition.entries import Likeness, digest, labels, likenesses
from game.competition.games import Terms
from game.competition.intake import Intake
from game.competition.report import player_html, report_html
from game.competition.spreadsheets import games_csv, standings_csv
from game.competition.tournament import Tournament, resumable_seed
from game.errors import InputError
from game.storage import results
from game.storage.results import ResultStore
from game.training.warmup import warm_up_battle


def tournament(
    entries: Annotated[list[str], typer.Argument(metavar="TEAM_OR_FOLDER...")],
    level: MapOption = "",
    games: Annotated[int, typer.Option(min=1, max=1_000, help="For each pair in each colour.")] = 1,
    size: Size = None,
    jobs: Jobs = None,
    cluster: Cluster = None,
    cluster_key: ClusterKey = None,
    out: Out = None,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """Play every team against every other in both colours. --out gets a report and replays.

    If it is stopped, the same command resumes it.
    """
    intake = Intake(entries, arguments.open_team, out)
    level_path, chosen_map = open_battle_map(level)
    entered = intake.entries(chosen_map, size or chosen_map.usual_side)
    if len(entered) < 2:
        for reason in intake.rejected:
            say(f"Rejected: {reason}")
        named = ", ".join(entries)
        raise InputError(f"{named}: a tournament needs two teams, and {len(entered)} opened")
    if out:
        check_outputs([out / name for name in results.TABLES], [*intake.files, level_path])

    with _open_store(out, [*entries, str((level, games, size, seed))]) as store:
        terms = Terms(chosen_map, arguments.chosen_seed(seed), recorded=bool(out))
        if store and seed is None:
            resumed = resumable_seed(entered, terms, games, store)
            terms = terms if resumed is None else replace(terms, seed=resumed)
        contest = Tournament(entered, terms, games, store)
        status = _play(contest, bool(store), jobs, cluster, cluster_key)
        copies = likenesses(list(contest.entries.values()))
        rejected = [*intake.rejected, *contest.left_out]
        published = None
        if store and out and contest.results:
            try:
                _publish(contest, rejected, copies, store)
                published = out
            except InputError as error:
                say(f"Error: {error}")
                status = 1
        _show(contest, intake.files, rejected, copies, published, as_json)
        if store and not out and not status:
            store.forget()
    raise typer.Exit(status)


@contextlib.contextmanager
def _open_store(out: Path | None, command: Sequence[str]) -> Iterator[ResultStore | None]:
    """Yield the store in `out`, or else one in the data folder that only this `command` finds.

    Without `out`, a tournament that cannot be stored is still played, and None is yielded.
    """
    name = digest([os.fsencode(part) for part in (str(Path.cwd()), *command)])
    with contextlib.ExitStack() as stack:
        try:
            store = stack.enter_context(results.open_results(out or results.scratch_folder(name)))
        except InputError as error:
            if out:
                raise
            store = None
            arguments.warn(f"{error}. If this tournament is stopped, it cannot be resumed")
        yield store


def _play(
    contest: Tournament, stored: bool, jobs: int | None, cluster: str | None, key: Path | None
) -> int:
    """Play the missing games, say how far the tournament got, and return an exit status."""
    done, planned = len(contest.results), len(contest.games)
    if done:
        seed, afresh = contest.terms.seed, ". Another --seed plays them afresh" * (done == planned)
        say(f"Resuming with seed {seed}: {done:,} of {planned:,} games are already played{afresh}")
    bar = progress_bar("Playing", planned, done)
    try:
        status = run_on_workers(contest.play, bar, warm_up_battle, jobs, cluster, key)
    except InputError as error:
        if len(contest.results) == done:
            raise
        say(f"Error: {error}")
        status = 1
    if status:
        played = f"{len(contest.results):,} of {len(contest.games):,}"
        say(f"Stopped after {played} games" + ". The same command resumes" * stored)
    elif len(contest.entries) < 2:
        say("Error: fewer than two teams could play")
        return 1
    return status


def _publish(
    contest: Tournament, rejected: Sequence[str], copies: Sequence[Likeness], store: ResultStore
) -> None:
    store.keep_only({game.key for game in contest.games})
    store.publish(results.STANDINGS, standings_csv(contest))
    store.publish(results.GAMES, games_csv(contest))
    store.publish(results.REPORT, report_html(contest, rejected, copies))
    store.publish(results.PLAYER, player_html(contest))


def _show(
    contest: Tournament,
    files: Sequence[Path],
    rejected: Sequence[str],
    copies: Sequence[Likeness],
    out: Path | None,
    as_json: bool,
) -> None:
    standings, names = contest.standings(), labels(list(contest.entries.values()))
    figures = {
        "games": [
            msgspec.to_builtins(played.result) | {"teams": game.entries}
            for game, played in contest.results
        ],
        "entries": list(map(str, files)),
        "standings": [row._asdict() for row in standings],
        "rejected": rejected,
        "copies": [each._asdict() for each in copies],
        "seed": contest.terms.seed,
    }
    table = [["", "Team", "Rating", "Won", "Tied", "Lost", "Dealt", "Taken"]]
    for row in standings:
        counts = row.won, row.tied, row.lost, row.damage_dealt, row.damage_taken
        cells = (f"{count:,}" for count in counts)
        table.append([str(row.rank), str(names[row.entry]), str(row.rating), *cells])
    lines = [f"Rejected: {reason}" for reason in rejected]
    for numbers, built_in in copies:
        original = f" as the built-in team {built_in}" if built_in else ""
        lines.append(f"The same soldiers{original}: {', '.join(str(files[n]) for n in numbers)}")
    where = f" The report, tables and replays are in {out}" if out else ""
    show(as_json, figures, [*lines, f"Seed {contest.terms.seed}.{where}"], table)
