"""`drillyard club`: the organiser's commands, which work on the club's folder, and a member's."""

import contextlib
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from urllib.parse import urlsplit

import msgspec
import typer

from game.cli import arguments
from game.cli.arguments import Json, TeamName
from game.cli.console import progress_bar, say, show
from game.cli.outputs import check_outputs
from game.cli.workers import Cluster, ClusterKey, Jobs, open_workers
from game.competition.entries import BUILT_IN
from game.errors import InputError
from game.net.addresses import address_of, listen
from game.net.club_messages import EntryStatus
from game.storage import files
from game.storage.library import find_team
from game.storage.places import home

if TYPE_CHECKING:
    from game.net.club_client import ClubClient

app = typer.Typer(
    help="Run a ladder for a class or a community, or take part in one.",
    no_args_is_help=True,
    rich_markup_mode=None,
)

Folder = Annotated[
    Path | None,
    typer.Option("--dir", metavar="DIR", help="The club's folder; else 'club' in the data folder."),
]
BackupFile = Annotated[Path, typer.Argument(metavar="FILE")]
_SQLITE_MARK = b"SQLite format 3\0"


@app.command()
def serve(
    folder: Folder = None,
    host: Annotated[str, typer.Option(help="0.0.0.0 lets other computers in.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65_535, help="0 picks a free one.")] = 8000,
    public_url: Annotated[
        str, typer.Option(metavar="URL", help="The https:// address of a proxy in front of it.")
    ] = "",
    jobs: Jobs = None,
    cluster: Cluster = None,
    cluster_key: ClusterKey = None,
) -> None:
    """Run a club until Ctrl-C: its pages, its database and its workers."""
    arguments.require_extra("club", "django")
    from game.club import folder as club_folder
    from game.club import server

    folder, public_url = folder or home() / "club", _checked_public_url(public_url)
    club_folder.database_of(folder)
    with open_workers(jobs, cluster, cluster_key):  # a mistake here is reported at once
        pass
    with listen(host, port) as listener, club_folder.sole_use(folder):
        club_folder.open_club(folder, host, public_url)
        with club_folder.database_errors("the club's database"):
            password = server.prepare()
        with contextlib.suppress(KeyboardInterrupt), server.serving(listener, bool(public_url)):
            address = public_url or f"http://{address_of(listener)}"
            login = f"the password {password}" if password else "your password"
            lines = [
                f"The club is at {address}",
                f"Sign in at {address}/organiser/ as organiser, with {login}",
                "Keep the password, which is shown only now." if password else "",
                "Only this computer can reach it. To let others in, add --host 0.0.0.0"
                * (host == "127.0.0.1" and not public_url),
                f"Its folder is {folder}. Ctrl-C stops it, and loses nothing.",
            ]
            show(False, {}, filter(None, lines))
            server.keep_refereeing(folder, server.WorkerChoice(jobs, cluster, cluster_key), say)


@app.command()
def invite(
    folder: Folder = None,
    count: Annotated[int, typer.Option(min=1, max=10_000, help="How many to make.")] = 1,
    as_json: Json = False,
) -> None:
    """Make invites. Each lets one person join, and is shown only now."""
    with _existing_club(folder):
        from game.club.members import make_invites

        codes = make_invites([""] * count)
    show(as_json, {"invites": codes}, codes)


@app.command()
def password(folder: Folder = None, as_json: Json = False) -> None:
    """Give the organiser a new password, in place of a lost one."""
    with _existing_club(folder):
        from game.club.members import reset_organiser

        new = reset_organiser()
    show(as_json, {"password": new}, [f"Sign in as organiser, with the password {new}"])


@app.command()
def backup(file: BackupFile, folder: Folder = None, as_json: Json = False) -> None:
    """Save the whole club in one file. The server can go on running."""
    with _existing_club(folder) as club:
        from game.club.backups import back_up
        from game.club.folder import DATABASE, KEY

        live = (KEY, DATABASE, f"{DATABASE}-wal", f"{DATABASE}-shm")
        check_outputs([file], [club / name for name in live])
        back_up(file)
    show(
        as_json, {"backup": str(file)}, [f"Saved to {file}. It holds the members' private brains."]
    )


@app.command()
def restore(file: BackupFile, folder: Folder = None, as_json: Json = False) -> None:
    """Make a club what a backup holds. Whatever it held is first backed up in its folder."""
    arguments.require_extra("club", "django")
    from game.club import backups
    from game.club import folder as club_folder

    with files.cannot_be("read", file, OSError), file.open("rb") as opened:
        if opened.read(len(_SQLITE_MARK)) != _SQLITE_MARK:
            raise InputError(f"{file}: not a club's backup")
    with club_folder.sole_use(folder := folder or home() / "club"):
        club_folder.open_club(folder)
        before = backups.restore(file, folder)
    lines = [f"Restored the club in {folder}.", *[f"What it held is in {before}"] * bool(before)]
    show(as_json, {"before": before and str(before)}, lines)


@app.command()
def bench(
    seed: Annotated[int, typer.Option(min=0, help="Seeds the teams.")] = 0, as_json: Json = False
) -> None:
    """Measure a club of 200 entries, and one of 2,000, on this computer."""
    arguments.require_extra("club", "django")
    from game.club import benchmark

    with progress_bar("Measuring", benchmark.STEPS) as advance:
        figures = benchmark.measure(seed, lambda step: advance(1, step))
    rows = [
        [row.label, row.form.format(figures[key]), row.target]
        for key, row in benchmark.ROWS.items()
    ]
    show(as_json, figures, table=[["", "Measured", "Target"], *rows])


@app.command()
def join(
    url: Annotated[str, typer.Argument(metavar="URL", help="The club's address.")],
    code: Annotated[str, typer.Option("--invite", metavar="CODE", help="From the organiser.")],
    name: Annotated[str, typer.Option(help="What everybody will see you as.")],
    as_json: Json = False,
) -> None:
    """Join a club. Its address and your token are kept in the data folder."""
    from game.net.club_client import ClubClient

    member = (client := ClubClient(url)).join(code, name)
    lines = [f"You have joined {client.address} as {member}."]
    show(as_json, {"member": member, "address": client.address}, lines)


@app.command()
def submit(
    team_name: TeamName,
    opened: Annotated[
        bool, typer.Option("--open", help="Let other members download its brains.")
    ] = False,
    seed: Annotated[
        int | None, typer.Option(min=0, help="For the training, in a season of recipes.")
    ] = None,
    as_json: Json = False,
) -> None:
    """Enter a team with its plans, in place of your last. A season of recipes gets its recipe."""
    client, team = _client(), arguments.open_team(find_team(team_name))
    entry = client.submit(team, arguments.chosen_seed(seed), opened)
    waiting = "The club has it, and has yet to check it or train it."
    news = (
        waiting
        if entry.status == EntryStatus.WAITING
        else f"See {client.address}/teams/{entry.entry}/"
    )
    show(as_json, msgspec.to_builtins(entry), [f"Entered {team.name}. {news}"])


@app.command()
def standings(as_json: Json = False) -> None:
    """Show the standings of your club's present season."""
    board = _client().standings()
    table = [["", "Team", "Member", "Rating", "Interval", "Won", "Tied", "Lost"]]
    for row in board.standings:
        rank, interval = f"{row.rank}{'?' * row.provisional}", "{} to {}".format(*row.interval)
        counts = (f"{count:,}" for count in (row.won, row.tied, row.lost))
        table.append([rank, row.name, row.member or BUILT_IN, str(row.rating), interval, *counts])
    lines = [f"{board.season.name}. Battles still to play: {board.pending:,}"]
    show(as_json, msgspec.to_builtins(board), lines, table)


def _client() -> "ClubClient":
    from game.net.club_client import ClubClient  # httpx would slow every other command's start

    if (client := ClubClient.of_player()) is None:
        raise InputError(
            "you are in no club yet. Run: drillyard club join URL --invite CODE --name NAME"
        )
    return client


@contextlib.contextmanager
def _existing_club(folder: Path | None) -> Iterator[Path]:
    arguments.require_extra("club", "django")
    from game.club.folder import database_errors, has_club, needs_migrating, open_club

    if not has_club(folder := folder or home() / "club"):
        raise InputError(f"{folder}: there is no club here. `drillyard club serve` starts one")
    open_club(folder)
    with database_errors("the club's database"):
        if needs_migrating():
            raise InputError(f"{folder}: run `drillyard club serve` once, to set up its database")
        yield folder


def _checked_public_url(url: str) -> str:
    with contextlib.suppress(ValueError):
        parts = urlsplit(url := url.rstrip("/"))
        if not url or (parts.hostname and url == f"https://{parts.netloc}"):
            return url.lower()
    raise InputError(
        "--public-url must be a host's whole address, such as https://club.example.org"
    )
