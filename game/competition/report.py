"""Writes a tournament's results as a single web page, such as a teacher might give to a class."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from game.competition.pages import render
from game.competition.tournament import Standing, Tournament
from game.control.brains import Soldier
from game.control.reflexes import plain_words
from game.storage.files import write_file
from game.storage.library import built_in_teams
from game.training.exam_results import wilson
from game.training.team import Team
from game.worlds.arena.kits import kits
from game.worlds.world import TICKS_PER_SECOND

_BUILT_IN = "built in"


class _RankedTeam(NamedTuple):
    """What the report's template shows of one team."""

    rank: int
    name: str
    standing: Standing
    share: float  # the team's points, as a share of the most that it could have won
    interval: tuple[float, float]  # the Wilson confidence interval of `share`
    facts: dict[str, str]
    behaviour: list[str]


def labels(teams: Mapping[int, Team], files: Sequence[Path]) -> dict[int, str]:
    """Return a distinct label for each team, by entry number.

    A label is the team's name. If that is shared, the file's name is added, and if it is still
    shared, so is the entry number.
    """
    names = {number: team.name for number, team in teams.items()}
    by_file = [f" ({name})" for name in _file_names(files)]
    for suffixes in (by_file, [f" #{n}" for n in range(len(files))]):
        uses = Counter(" ".join(name.casefold().split()) for name in names.values())
        names = {
            number: name + suffixes[number] * (uses[" ".join(name.casefold().split())] > 1)
            for number, name in names.items()
        }
    return names


def _file_names(files: Sequence[Path]) -> list[str]:
    """Return the name to show for each file, or "built in" for a built-in team's.

    Files with the same name get their folder too, as course websites give each student a folder.
    """
    uses = Counter(file.name for file in set(files))
    names = ("/".join(file.parts[-2:]) if uses[file.name] > 1 else file.name for file in files)
    built_in = set(built_in_teams().values())
    return [_BUILT_IN if file in built_in else n for file, n in zip(files, names, strict=True)]


def write_report(
    tournament: Tournament, files: Sequence[Path], rejected: Sequence[str], path: Path
) -> None:
    """Write a tournament's report. `files` has each entry's file, in the order of their numbers."""
    names, sources, teams = labels(tournament.teams, files), _file_names(files), []
    for rank, row in enumerate(tournament.standings(), 1):
        games, soldiers = row.won + row.tied + row.lost, tournament.sides[row.entry].soldiers
        share = row.points / max(games, 1)
        facts = _facts(tournament, row.entry, sources[row.entry])
        figures = row, share, wilson(share, games)
        teams.append(_RankedTeam(rank, names[row.entry], *figures, facts, _behaviour(soldiers)))
    page = render(
        "report.html",
        level=tournament.level.name,
        teams=teams,
        record=tournament.record,
        played=len(tournament.results),
        planned=len(tournament.games),
        size=tournament.size,
        seed=tournament.seed,
        rejected=rejected,
    )
    write_file(path, page)


def _facts(tournament: Tournament, entry: int, file: str) -> dict[str, str]:
    """Return the terms and descriptions on one team's card."""
    team, facts = tournament.teams[entry], {"File": file}
    if tournament.level.rule_set.tactical:
        carried = Counter(kits()[soldier.kit].label for soldier in tournament.sides[entry].soldiers)
        facts["Kit"] = ", ".join(f"{kit} × {count}" for kit, count in carried.items())
    minutes, seconds = divmod(team.ticks // TICKS_PER_SECOND, 60)
    spent = f"{minutes:,} min " * bool(minutes) + f"{seconds} s " * bool(seconds or not minutes)
    trained = f"{spent}of game time, in a squad of {len(team.genomes):,}"
    origin = ", starting from a built-in or imported team" * (team.borrowed and file != _BUILT_IN)
    return facts | {"Training": (trained if team.ticks else "None recorded") + origin}


def _behaviour(soldiers: Sequence[Soldier]) -> list[str]:
    """Describe in plain words what the best soldier with each kit does."""
    best: dict[str, Soldier] = {}
    for soldier in soldiers:
        best.setdefault(soldier.kit, soldier)
    return [
        f"{kits()[kit].label}: " * (len(best) > 1) + plain_words(soldier.genome)
        for kit, soldier in best.items()
    ]
