"""The pages that anybody with the link can read. None of them changes a result."""

import contextlib
import gzip
import itertools
import threading
from collections.abc import Callable, Sequence
from datetime import datetime
from functools import lru_cache, wraps
from http import HTTPStatus
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.utils.http import content_disposition_header
from django.views.decorators.http import require_safe

from game.club import seasons
from game.club.answers import gzipped, not_found, public_entry, replay_of
from game.club.guards import RequestError
from game.club.models import Entry, Pairing, Season
from game.club.standings import (
    SETTLED_AFTER,
    SeasonVersion,
    match_ups_of,
    standings_of,
    version_of,
)
from game.competition.entries import BUILT_IN, EntryLabel
from game.competition.pages import GridCell, TeamRow, column_letter, render
from game.net.club_messages import VERDICTS, MatchUp, Placing, for_the_opponent, record_in
from game.storage.files import file_stem
from game.storage.level_writing import level_text
from game.storage.levels import level_from
from game.worlds.arena.kits import kits

_HTML = "text/html; charset=utf-8"
_one_at_a_time = threading.Lock()  # or each thread would make its own copy of a new version
_ROWS, _GRID_ROWS, _GRID_COLUMNS = 200, 30, 10
# A page loads nothing from other hosts, and runs no script that is not one of the club's files.
_POLICY = (
    "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; base-uri 'none'"
)


def page(view: Callable[..., HttpResponse]) -> Callable[..., HttpResponse]:
    """Make a view into a public page, which explains any `RequestError`."""

    @wraps(view)
    @require_safe
    def guarded(request: HttpRequest, **arguments: Any) -> HttpResponse:
        try:
            response = view(request, **arguments)
        except RequestError as error:
            response = message_page(error)
        response["Content-Security-Policy"] = _POLICY
        return response

    return guarded


def message_page(error: RequestError) -> HttpResponse:
    """Return a page that says why a request was refused."""
    html = render("club/message.html", heading="That did not work", text=f"{error}.")
    return HttpResponse(html, status=error.status)


def local_time(moment: datetime) -> str:
    """Return a date and time by the clock of the computer that runs the club, with its zone."""
    return moment.astimezone().strftime("%d %b %Y, at %H:%M %Z")


def missing(request: HttpRequest, exception: Exception) -> HttpResponse:
    """Answer a request for an address that leads nowhere."""
    return message_page(not_found("page"))


@page
def standings(request: HttpRequest, season: int | None = None) -> HttpResponse:
    """Show a season's standings. This page has the most readers, so each version is made once."""
    version = version_of(_season(season))
    with _one_at_a_time:
        start = _start(request, "page", _ROWS, len(standings_of(version).standings))
        html = _standings_html(version, start)
    return gzipped(request, html, _HTML)


@lru_cache(32)
def _standings_html(version: SeasonVersion, start: int) -> bytes:
    board = standings_of(version)
    apart = not board.season.closed  # whether the provisional ranks have a table of their own
    settled = [each for each in board.standings if not (each.provisional and apart)]
    new = [each for each in board.standings if each.provisional and apart]
    html = render(
        "club/standings.html",
        season=board.season,
        deadline=board.season.deadline and local_time(board.season.deadline),
        pending=board.pending,
        entries=len(board.standings),
        teams=_rows(settled[start : start + _ROWS]),
        newcomers=_rows(new[start : start + _ROWS]),
        pages=_pages(max(len(settled), len(new)), _ROWS, start),
        settled_after=SETTLED_AFTER,
        kits=[kits()[kit].label for kit in board.season.kits],
        other_seasons=Season.objects.exclude(pk=version.number)
        .order_by("-pk")
        .values("pk", "name"),
    )
    return gzip.compress(html.encode(), 3)


@page
def head_to_head(request: HttpRequest, season: int) -> HttpResponse:
    """Show one part of the grid of every team against every other."""
    board = standings_of(version_of(_season(season)))
    teams = board.standings
    top = _start(request, "rows", _GRID_ROWS, len(teams))
    left = _start(request, "columns", _GRID_COLUMNS, len(teams))
    rows, columns = _rows(teams[top:][:_GRID_ROWS], top), _rows(teams[left:][:_GRID_COLUMNS], left)
    cells = {}
    for ours, theirs in itertools.permutations(([t.key for t in rows], [t.key for t in columns])):
        met = Pairing.objects.filter(newer__in=ours, older__in=theirs)
        for number, newer, older, results in met.values_list("pk", "newer", "older", "results"):
            if any(record := record_in(results)):
                cells[newer, older] = GridCell(*record, f"/pairings/{number}/?team={newer}")
                cells[older, newer] = GridCell(*record[::-1], f"/pairings/{number}/?team={older}")
    return _show(
        "club/grid.html",
        season=board.season,
        rows=rows,
        columns=columns,
        cells=cells,
        row_pages=_pages(len(teams), _GRID_ROWS, top),
        column_pages=_pages(len(teams), _GRID_COLUMNS, left),
        here=(top // _GRID_ROWS + 1, left // _GRID_COLUMNS + 1),
    )


@page
def team(request: HttpRequest, entry: int) -> HttpResponse:
    """Show one team, and its results against each opponent, worst first."""
    found = public_entry(entry)
    board = standings_of(version_of(_season(found.season_id)))
    placings = {each.entry: each for each in board.standings}
    match_ups = [each for each in match_ups_of(found) if each.opponent in placings]
    start = _start(request, "page", _ROWS, len(match_ups))
    shown = match_ups[start : start + _ROWS]
    facts = dict(found.facts)
    return _show(
        "club/team.html",
        season=board.season,
        entry=found,
        label=_label(found),
        placing=placings.get(entry),
        facts=facts,
        kit=next((name for name, kit in kits().items() if kit.label in facts["Kit"]), "rifle"),
        match_ups=[(m, _row_label(placings[m.opponent]), record_in(m.results)) for m in shown],
        pages=_pages(len(match_ups), _ROWS, start),
    )


@page
def pairing(request: HttpRequest, pairing: int) -> HttpResponse:
    """List the battles between two teams, as the one that `?team=` names saw them."""
    found = _pairing(pairing)
    teams, results = [found.newer, found.older], found.results
    if turned := request.GET.get("team") == str(found.older_id):
        teams, results = teams[::-1], for_the_opponent(results)
    return _show(
        "club/pairing.html",
        season=standings_of(version_of(_season(found.season_id))).season,
        teams=[(each.pk, _label(each)) for each in teams],
        match_up=MatchUp(pairing, teams[1].pk, results, not turned),
        verdicts=VERDICTS,
    )


@page
def battle(request: HttpRequest, pairing: int, battle: int) -> HttpResponse:
    """Play a battle. Until a worker has recorded it, the page keeps loading itself again."""
    if (replay := replay_of(request, pairing, battle)) is None:
        text = "The club is recording this battle. It starts by itself in a moment."
        waiting = _show("club/message.html", heading="One moment", text=text)
        waiting.status_code, waiting["Refresh"] = HTTPStatus.ACCEPTED, "1"
        return waiting
    found = _pairing(pairing)
    teams = [found.older, found.newer] if battle % 2 else [found.newer, found.older]
    return _show(
        "club/battle.html",
        season=standings_of(version_of(_season(found.season_id))).season,
        teams=[(each.pk, _label(each)) for each in teams],
        pairing=pairing,
        battle=battle,
        as_counted=replay.result == found.results[battle],
    )


@page
def film(request: HttpRequest, pairing: int, battle: int) -> HttpResponse:
    """Send the script that holds a battle for the player."""
    if (replay := replay_of(request, pairing, battle)) is None:
        raise not_found("film")
    return gzipped(request, replay.film, "text/javascript; charset=utf-8")


@page
def map_file(request: HttpRequest, season: int, number: int) -> HttpResponse:
    """Send one of a season's maps as a level file, unless it is still hidden."""
    for table in _season(season).maps_in_play[number : number + 1]:
        level = level_from(table)
        saved_as = content_disposition_header(True, f"{file_stem(level.name)}.toml")
        headers = {"Content-Disposition": saved_as}
        return HttpResponse(level_text(level), "text/plain; charset=utf-8", headers=headers)
    raise not_found("map")


def _show(template: str, **values: object) -> HttpResponse:
    return HttpResponse(render(template, **values))


def _season(number: int | None) -> Season:
    with contextlib.suppress(Season.DoesNotExist):
        return seasons.present_season() if number is None else seasons.in_brief().get(pk=number)
    raise not_found("season")


def _pairing(number: int) -> Pairing:
    pairings = Pairing.objects.select_related("newer__member", "older__member")
    if (found := pairings.filter(pk=number).first()) is None:
        raise not_found("pair of teams")
    return found


def _label(entry: Entry) -> EntryLabel:
    return EntryLabel(entry.name, entry.member.name if entry.member else BUILT_IN, True)


def _row_label(placing: Placing) -> EntryLabel:
    return EntryLabel(placing.name, placing.member or BUILT_IN, True)


def _rows(placings: Sequence[Placing], start: int = 0) -> list[TeamRow]:
    """Return the templates' rows, with all their bars on one scale."""
    least = min((each.interval[0] for each in placings), default=0)
    span = max(max((each.interval[1] for each in placings), default=0) - least, 1)
    rows = []
    for position, each in enumerate(placings, start):
        low, high = each.interval
        rows.append(
            TeamRow(
                key=each.entry,
                label=_row_label(each),
                link=f"/teams/{each.entry}/",
                rank=f"{each.rank}?" if each.provisional else str(each.rank),
                letter=column_letter(position),
                record=(each.won, each.tied, each.lost),
                score=str(each.rating),
                interval=f"{low} to {high}",
                bar=((low - least) / span, (each.rating - least) / span, (high - least) / span),
            )
        )
    return rows


def _start(request: HttpRequest, parameter: str, size: int, total: int) -> int:
    """Return the index of the first row on the page that a request asks for, or the nearest one."""
    asked = request.GET.get(parameter, "")[:9]
    page = int(asked) - 1 if asked.isdecimal() else 0
    return size * max(min(page, (total - 1) // size), 0)


def _pages(total: int, size: int, start: int) -> list[tuple[int, str, bool]]:
    """Return the number and the label of the first, last and nearby pages, and which is shown."""
    here, last = start // size, (total - 1) // size
    numbers = sorted({0, last, *range(max(here - 3, 0), min(here + 4, last))}) if last > 0 else []
    return [(n + 1, f"{n * size + 1} to {min(n * size + size, total)}", n == here) for n in numbers]
