"""A season's standings. The referee fits the ratings, and the pages and the API read them."""

import bisect
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from django.db import transaction
from django.db.models import F, Q

from game.club.models import Entry, Pairing, Season
from game.club.seasons import counted_in, playing_in
from game.competition.entries import BUILT_IN
from game.competition.ratings import AVERAGE, ratings
from game.modes.spec import battle_map
from game.net.club_messages import (
    LOST,
    TIED,
    WON,
    ClubStandings,
    EntryStatus,
    MatchUp,
    Placing,
    SeasonTerms,
    for_the_opponent,
)
from game.storage.levels import level_from

SETTLED_AFTER = 100
"""A rank is provisional until its entry has played this many battles, or all that it came with.

After the deadline, every rank is provisional until the last battle has been played.
"""


class FittedRating(NamedTuple):
    """What a season stores about one entry. The defaults are for one that has not played yet."""

    rating: float = AVERAGE
    margin: float = 700
    won: int = 0
    tied: int = 0
    lost: int = 0
    provisional: bool = True


def refit(season: Season) -> None:
    """Work out a season's ratings from all its results, and store them."""
    closed, due = season.closed, 2 * len(season.maps_in_play)
    entries = np.array(playing_in(season).order_by("pk").values_list("pk", flat=True), np.int64)
    rows = counted_in(season).values_list("newer", "older", "results")
    table = np.array(list(rows), [("newer", np.int64), ("older", np.int64), ("results", f"S{due}")])
    table = table[np.isin(table["newer"], entries) & np.isin(table["older"], entries)]
    newer, older = (entries.searchsorted(table[name]) for name in ("newer", "older"))
    won, tied, lost = (np.strings.count(table["results"], c.encode()) for c in (WON, TIED, LOST))
    wins, ties, left = np.zeros((3, len(entries), len(entries)), np.int32)
    wins[newer, older], wins[older, newer] = won, lost
    ties[newer, older] = ties[older, newer] = tied
    left[newer, older] = due - np.strings.str_len(table["results"])
    record = np.array([wins.sum(axis=1), ties.sum(axis=1), wins.sum(axis=0)])
    games = record.sum(axis=0)
    provisional = (
        (games == 0) | ((games < SETTLED_AFTER) & left.any(axis=1)) | (closed and left.any())
    )
    fitted = zip(*ratings(wins + ties / 2), *record.tolist(), provisional.tolist(), strict=True)

    pending, row = int(left.sum()), Season.objects.filter(pk=season.pk)
    with transaction.atomic():
        if closed and not pending and not _waiting(season):
            row.filter(revision=season.revision).update(finished=True)
        by_entry = dict(zip(map(str, entries), fitted, strict=True))
        row.update(ratings=by_entry, pending=pending, revision=F("revision") + 1)


class SeasonVersion(NamedTuple):
    """A key that changes whenever anything on a season's pages does."""

    number: int
    seed: int
    revision: int
    closed: bool


def version_of(season: Season) -> SeasonVersion:
    """Return the present version of a season."""
    return SeasonVersion(season.pk, season.seed, season.revision, season.closed)


@lru_cache(8)
def standings_of(version: SeasonVersion) -> ClubStandings:
    """Return a season's standings, with the provisional entries among the others."""
    # Reading in this order, an entry that is admitted meanwhile cannot be missed by `pending`.
    waiting = _waiting(version.number)
    season = Season.objects.get(pk=version.number)
    entries = playing_in(season).values_list("pk", "name", "member__name", "open_brains")
    fits = {row: FittedRating(*season.ratings.get(str(row[0]), ())) for row in entries}
    # A finished season's ranks still count any member who has left since.
    ranked = (
        [FittedRating(*fit) for fit in season.ratings.values()]
        if season.finished
        else fits.values()
    )
    settled = sorted(-round(fit.rating, 3) for fit in ranked if not fit.provisional)
    everybody, placings = sorted(-round(fit.rating, 3) for fit in ranked), []
    for row in sorted(fits, key=lambda row: (-fits[row].rating, row[0])):
        (entry, name, member, opened), fit = row, fits[row]
        placings.append(
            Placing(
                entry=entry,
                rank=1
                + bisect.bisect_left(
                    everybody if fit.provisional else settled, -round(fit.rating, 3)
                ),
                name=name,
                member=member,
                rating=round(fit.rating),
                interval=(round(fit.rating - fit.margin), round(fit.rating + fit.margin)),
                games=fit.won + fit.tied + fit.lost,
                won=fit.won,
                tied=fit.tied,
                lost=fit.lost,
                provisional=fit.provisional,
                open_brains=opened,
            )
        )
    terms = _terms_of(season)
    pairings = waiting * max(len(placings), 1)
    # Hidden maps come into play at the deadline, a moment before the referee counts their battles.
    uncounted = int(season.closed and not season.finished and not season.pending)
    return ClubStandings(
        terms, tuple(placings), season.pending + 2 * len(terms.maps) * pairings + uncounted
    )


def copies_in(season: Season) -> dict[int, str]:
    """Return the original's title for each entry whose soldiers somebody else entered first."""
    first: dict[str, tuple[int | None, str]] = {}
    copies = {}
    entries = season.entries.exclude(soldiers_key="").order_by("pk")
    rows = entries.values_list("pk", "soldiers_key", "name", "member", "member__name")
    for number, key, name, member, member_name in rows:
        owner, title = first.setdefault(key, (member, f"{name} ({member_name or BUILT_IN})"))
        if owner != member:
            copies[number] = title
    return copies


def match_ups_of(entry: Entry) -> list[MatchUp]:
    """Return an entry's results against each opponent that is still on the ladder, worst first."""
    pairings = Pairing.objects.filter(Q(newer=entry) | Q(older=entry)).exclude(results="")
    rows = pairings.values_list("pk", "newer", "older", "results", "retired")
    match_ups = [
        MatchUp(number, older, results, True)
        if newer == entry.pk
        else MatchUp(number, newer, for_the_opponent(results), False)
        for number, newer, older, results, retired in rows
        if retired == (entry.status == EntryStatus.REPLACED)
    ]
    return sorted(match_ups, key=lambda each: (each.share, -len(each.results), each.pairing))


def _terms_of(season: Season) -> SeasonTerms:
    maps = [battle_map(level_from(table)) for table in (*season.maps, *season.hidden_maps)]
    shown = len(season.maps_in_play)
    return SeasonTerms(
        number=season.pk,
        name=season.name,
        deadline=season.deadline,
        closed=season.closed,
        kits=tuple(season.kits),
        maps=tuple(each.name for each in maps[:shown]),
        hidden_maps=len(season.hidden_maps),
        soldiers=max(each.usual_side for each in maps),
        recipe_seconds=season.recipe_seconds,
    )


def _waiting(season: Season | int) -> int:
    return Entry.objects.filter(season=season, status=EntryStatus.WAITING).count()
