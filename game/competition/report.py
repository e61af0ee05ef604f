"""A tournament as one web page, to hand to a class."""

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
    share: float  # of the points that it could have won
    interval: tuple[float, float]  # of that share
    facts: dict[str, str]
    behaviour: list[str]


def labels(teams: Mapping[int, Team], files: Sequence[Path]) -> dict[int, str]:
    """Each team's name. One that is shared gains the file's name, and then the entry's number."""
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
    """With the folder, for a name that is in several: a course's site gives each student one."""
    uses = Counter(file.name for file in set(files))
    names = ("/".join(file.parts[-2:]) if uses[file.name] > 1 else file.name for file in files)
    built_in = set(built_in_teams().values())
    return [_BUILT_IN if file in built_in else n for file, n in zip(files, names, strict=True)]


def write_report(
    contest: Tournament, files: Sequence[Path], rejected: Sequence[str], path: Path
) -> None:
    """Write a tournament's report. `files` has each entry's file, in the order of their numbers."""
    names, sources, teams = labels(contest.teams, files), _file_names(files), []
    for rank, row in enumerate(contest.standings(), 1):
        games, soldiers = row.won + row.tied + row.lost, contest.sides[row.entry].soldiers
        share = row.points / max(games, 1)
        facts = _facts(contest, row.entry, sources[row.entry])
        figures = row, share, wilson(share, games)
        teams.append(_RankedTeam(rank, names[row.entry], *figures, facts, _behaviour(soldiers)))
    page = render(
        "report.html",
        level=contest.level.name,
        teams=teams,
        record=contest.record,
        played=len(contest.results),
        planned=len(contest.games),
        size=contest.size,
        seed=contest.seed,
        rejected=rejected,
    )
    write_file(path, page)


def _facts(contest: Tournament, entry: int, file: str) -> dict[str, str]:
    """Return the terms and descriptions on one team's card."""
    team, facts = contest.teams[entry], {"File": file}
    if contest.level.rule_set.tactical:
        carried = Counter(kits()[soldier.kit].label for soldier in contest.sides[entry].soldiers)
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
