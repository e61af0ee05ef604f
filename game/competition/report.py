"""A tournament's results as a single web page, such as a teacher might give to a class."""

import contextlib
import math
import string
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from game.competition.entries import Entry, EntryLabel, Likeness, is_built_in, labels
from game.competition.pages import render
from game.competition.standings import Standing
from game.competition.tournament import Tournament
from game.control.brains import Soldier
from game.control.reflexes import plain_words
from game.storage.results import REPLAYS
from game.training.exam_results import wilson
from game.worlds.arena.kits import kits
from game.worlds.world import TICKS_PER_SECOND

_GRID_WIDTH = 75  # the digits that fit across a printed page, beside the teams' names


class _RankedTeam(NamedTuple):
    """What the report's template shows of one team."""

    label: EntryLabel
    letter: str  # the heading of its column in the grid, since a rank may be shared
    standing: Standing
    share: float  # the team's points, as a share of the most that it could have won
    interval: tuple[float, float]  # the Wilson confidence interval of `share`
    facts: dict[str, str]
    behaviour: list[str]


class _Meeting(NamedTuple):
    """One game, as one of its sides saw it."""

    verdict: str  # "won", "tied" or "lost"
    replay: str  # the replay's address, relative to the report, if there is one


def report_html(tournament: Tournament, rejected: Sequence[str], copies: Sequence[Likeness]) -> str:
    """Return a tournament's report. `rejected` has the reason for all that was left out."""
    names, teams = labels(list(tournament.entries.values())), []
    for position, row in enumerate(tournament.standings()):
        games, entry = row.won + row.tied + row.lost, tournament.entries[row.entry]
        share = row.points / max(games, 1)
        figures = row, share, wilson(share, games)
        card = _facts(entry, tournament.terms.level.rule_set.tactical), _behaviour(entry)
        teams.append(_RankedTeam(names[row.entry], _letter(position), *figures, *card))
    meetings = _meetings(tournament)
    return render(
        "report.html",
        level=tournament.terms.level.name,
        teams=teams,
        grids=_grids(teams, max(map(len, meetings.values()), default=0)),
        meetings=meetings,
        played=len(tournament.results),
        planned=len(tournament.games),
        size=max((entry.side.size for entry in tournament.entries.values()), default=0),
        seed=tournament.terms.seed,
        rejected=rejected,
        copies=[([names[number] for number in each.entries], each.built_in) for each in copies],
    )


def _meetings(tournament: Tournament) -> dict[tuple[int, int], list[_Meeting]]:
    """Return the games that each entry has played against each other, by their entry numbers."""
    meetings = defaultdict(list)
    for game, played in tournament.results:
        winner, replay = played.result.winner, played.replay and f"{REPLAYS}/{played.replay}"
        for side, (mine, theirs) in enumerate([game.entries, game.entries[::-1]]):
            verdict = "tied" if winner is None else "won" if winner == side else "lost"
            meetings[mine, theirs].append(_Meeting(verdict, replay))
    return dict(meetings)


def _grids(teams: list[_RankedTeam], most_games: int) -> list[list[_RankedTeam]]:
    """Share out the columns of the head-to-head grid among tables that each fit on a page."""
    cell = 2 * len(str(most_games)) + 3
    tables = math.ceil(len(teams) / (_GRID_WIDTH // cell))
    return [teams[len(teams) * n // tables : len(teams) * (n + 1) // tables] for n in range(tables)]


def _letter(position: int) -> str:
    """Return A for 0, Z for 25, AA for 26 and so on."""
    laps, last = divmod(position, 26)
    return (_letter(laps - 1) if laps else "") + string.ascii_uppercase[last]


def _facts(entry: Entry, has_kits: bool) -> dict[str, str]:
    """Return the terms and descriptions on one team's card."""
    team, facts = entry.team, {}
    if has_kits:
        carried = Counter(kits()[soldier.kit].label for soldier in entry.side.soldiers)
        facts["Kit"] = ", ".join(f"{kit} × {count}" for kit, count in carried.items())
    minutes, seconds = divmod(team.ticks // TICKS_PER_SECOND, 60)
    spent = f"{minutes:,} min " * bool(minutes) + f"{seconds} s " * bool(seconds or not minutes)
    trained = f"{spent}of game time, in a squad of {len(team.genomes):,}"
    borrowed = team.borrowed and not is_built_in(entry)
    origin = ", starting from a built-in or imported team" * borrowed
    return facts | {"Training": (trained if team.ticks else "None recorded") + origin}


def _behaviour(entry: Entry) -> list[str]:
    """Describe in plain words what the best soldier with each kit does."""
    best: dict[str, Soldier] = {}
    for soldier in entry.side.soldiers:
        best.setdefault(soldier.kit, soldier)
    with contextlib.suppress(Exception):  # one strange brain must not cost everybody the report
        return [
            f"{kits()[kit].label}: " * (len(best) > 1) + plain_words(soldier.genome)
            for kit, soldier in best.items()
        ]
    return ["Its behaviour could not be put into words."]
