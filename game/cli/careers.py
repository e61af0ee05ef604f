"""`drillyard review`, `rate` and `share`."""

from typing import Annotated

import numpy as np
import typer

from game.cli import arguments
from game.cli.arguments import Json, Seed, TeamName
from game.cli.battles import MapOption, Size, open_battle_map
from game.cli.console import progress_bar, show
from game.competition.rating_runs import RatingRun
from game.jobs.workers import WorkerPool
from game.modes.spec import MatchSpec
from game.storage import library
from game.storage.library import find_team
from game.storage.team_codes import team_code
from game.training.review import OPENING, Review


def review(
    team: TeamName,
    rival: Annotated[str, typer.Argument(metavar="RIVAL", help="The team that it fights.")],
    level: MapOption = "",
    size: Size = None,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """Fight a battle again with one thing changed each time, and say what would help most."""
    ours, theirs = (arguments.open_team(find_team(name)) for name in (team, rival))
    (_, chosen_map), seed = open_battle_map(level), arguments.chosen_seed(seed)
    first, second = (t.side(size or chosen_map.usual_side, on=chosen_map) for t in (ours, theirs))
    with WorkerPool().at_work():
        done = Review(MatchSpec(chosen_map, (first, second), seed), 0).complete()
    assert done.record is not None
    what_ifs = [
        {"change": each.what_if.change, "wins": each.record.share}
        | {"gain": each.gain, "helps": each.helps}
        | ({"about": each.what_if.phrase} if each.what_if.change == OPENING else {})
        for each in done.findings
    ]
    table = [["", "Wins", "Gain in lead"], ["As it is", str(done.record), ""]]
    table += [[f.what_if.phrase, str(f.record), f"{f.gain:+.2f}"] for f in done.findings]
    figures = {"wins": done.record.share, "what_ifs": what_ifs, "battles": done.record.battles}
    show(as_json, figures | {"seed": seed}, [done.verdict()], table)


def rate(team: TeamName, seed: Seed = None, as_json: Json = False) -> None:
    """Rate a team against every built-in team on every map. A saved team keeps its rating."""
    path, seed = find_team(team), arguments.chosen_seed(seed)
    run = RatingRun(arguments.open_team(path), np.random.default_rng(seed))
    with WorkerPool().at_work(), progress_bar("Rating", run.jobs_left) as advance:
        while (rating := run.advance(wait=True)) is None:
            advance()
    if path.resolve().parent == library.teams_folder().resolve():
        library.amend(path, lambda saved: saved.rated(rating))
    figures = {"rating": rating.points, "interval": rating.interval, "against": rating.against}
    table = [["Against", "Wins"], *([name, f"{won:.0%}"] for name, won in rating.against.items())]
    low, high = rating.interval
    line = f"Rated {rating.points} ({low} to {high}), from {rating.battles} battles."
    show(as_json, figures | {"battles": rating.battles, "seed": seed}, [line], table)


def share(team: TeamName, as_json: Json = False) -> None:
    """Print a team's line-up and plans as a code, which `import` or Ctrl+V in the game takes."""
    code = team_code(arguments.open_team(find_team(team)))
    if as_json:
        show(True, {"code": code}, [])
    else:
        typer.echo(code)
