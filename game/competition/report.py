"""A tournament's results as a single web page, such as a teacher might give to a class."""

import contextlib
import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from game.competition.entries import Entrant, EntryLabel, Likeness, is_built_in, labels
from game.competition.pages import GridCell, TeamRow, column_letter, render
from game.competition.standings import Standing
from game.competition.tournament import Tournament
from game.control.brains import Soldier
from game.control.reflexes import plain_words
from game.training.exam_results import wilson
from game.worlds.arena.kits import kits
from game.worlds.world import TICKS_PER_SECOND

_GRID_WIDTH = 75  # the digits that fit across a printed page, beside the teams' names


class _Card(NamedTuple):
    """What the report says about one team, beside its results."""

    facts: dict[str, str]
    behaviour: list[str]


class _Meeting(NamedTuple):
    """One game, as one of its sides saw it."""

    verdict: str  # "won", "tied" or "lost"
    replay: str  # the name of its replay's file, if there is one


def report_html(tournament: Tournament, rejected: Sequence[str], copies: Sequence[Likeness]) -> str:
    """Return a tournament's report. `rejected` has the reason for all that was left out."""
    names, tactical = (
        labels(list(tournament.entries.values())),
        tournament.terms.level.rule_set.tactical,
    )
    teams = [_row(row, names[row.entry], n) for n, row in enumerate(tournament.standings())]
    meetings = _meetings(tournament)
    return render(
        "report.html",
        level=tournament.terms.level.name,
        teams=teams,
        cards={
            number: _Card(team_facts(entry, tactical), behaviour_of(entry))
            for number, entry in tournament.entries.items()
        },
        grids=_grids(teams, max(map(len, meetings.values()), default=0)),
        cells={pair: _cell(pair, games) for pair, games in meetings.items()},
        meetings=meetings,
        played=len(tournament.results),
        planned=len(tournament.games),
        size=max((entry.side.size for entry in tournament.entries.values()), default=0),
        seed=tournament.terms.seed,
        rejected=rejected,
        copies=[([names[number] for number in each.entries], each.built_in) for each in copies],
    )


def player_html(tournament: Tournament) -> str:
    """Return the page that plays any of a tournament's games, and that the report links to."""
    return render("report-player.html", level=tournament.terms.level.name)


def _row(standing: Standing, label: EntryLabel, position: int) -> TeamRow:
    record = standing.won, standing.tied, standing.lost
    share = standing.points / max(sum(record), 1)
    low, high = wilson(share, sum(record))
    return TeamRow(
        key=standing.entry,
        label=label,
        link=f"#team-{standing.entry}",
        rank=str(standing.rank),
        letter=column_letter(position),
        record=record,
        score=f"{share:.0%}",
        interval=f"{low:.0%} to {high:.0%}",
        bar=(low, share, high),
        extras=(str(standing.rating), f"{standing.damage_dealt - standing.damage_taken:+,}"),
    )


def _cell(pair: tuple[int, int], games: Sequence[_Meeting]) -> GridCell:
    count = Counter(game.verdict for game in games)
    return GridCell(count["won"], count["tied"], count["lost"], f"#games-{min(pair)}-{max(pair)}")


def _meetings(tournament: Tournament) -> dict[tuple[int, int], list[_Meeting]]:
    """Return the games that each entry has played against each other, by their entry numbers."""
    meetings = defaultdict(list)
    for game, played in tournament.results:
        winner = played.result.winner
        for side, (mine, theirs) in enumerate([game.entries, game.entries[::-1]]):
            verdict = "tied" if winner is None else "won" if winner == side else "lost"
            meetings[mine, theirs].append(_Meeting(verdict, played.replay))
    return dict(meetings)


def _grids(teams: list[TeamRow], most_games: int) -> list[list[TeamRow]]:
    """Share out the columns of the head-to-head grid among tables that each fit on a page."""
    cell = 2 * len(str(most_games)) + 3
    tables = math.ceil(len(teams) / (_GRID_WIDTH // cell))
    return [teams[len(teams) * n // tables : len(teams) * (n + 1) // tables] for n in range(tables)]


def team_facts(entry: Entrant, has_kits: bool, squad: bool = True) -> dict[str, str]:
    """Return the terms and descriptions on a team's card. `squad` is false for only a line-up."""
    team, facts = entry.team, {}
    if has_kits:
        carried = Counter(kits()[soldier.kit].label for soldier in entry.side.soldiers)
        facts["Kit"] = ", ".join(f"{kit} × {count}" for kit, count in carried.items())
    minutes, seconds = divmod(team.ticks // TICKS_PER_SECOND, 60)
    spent = f"{minutes:,} min " * bool(minutes) + f"{seconds} s " * bool(seconds or not minutes)
    trained = f"{spent}of game time" + f", in a squad of {len(team.genomes):,}" * squad
    borrowed = team.borrowed and not is_built_in(entry)
    origin = ", starting from a built-in or imported team" * borrowed
    return facts | {"Training": (trained if team.ticks else "None recorded") + origin}


def behaviour_of(entry: Entrant) -> list[str]:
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
