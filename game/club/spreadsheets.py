"""A season's standings and battles as CSV, for the organiser."""

from collections.abc import Iterator

from game.club.models import Season
from game.club.seasons import counted_in
from game.club.standings import standings_of, version_of
from game.net.club_messages import LOST, VOID, WON
from game.storage.tables import csv_text


def standings_csv(season: Season) -> str:
    """Return a table with a row for each entry. A built-in team has no member."""
    header = "rank entry name member rating rating_low rating_high won tied lost provisional"
    rows = (
        [
            p.rank,
            p.entry,
            p.name,
            p.member or "",
            p.rating,
            *p.interval,
            p.won,
            p.tied,
            p.lost,
            int(p.provisional),
        ]
        for p in standings_of(version_of(season)).standings
    )
    return csv_text(header.split(), rows)


def battles_csv(season: Season) -> str:
    """Return a table with a row for each battle that counts. A tie has no winner."""
    return csv_text(["map", "first_entry", "second_entry", "winner_entry"], _battles(season))


def _battles(season: Season) -> Iterator[list[object]]:
    maps = [table["name"] for table in season.maps_in_play]
    rows = counted_in(season).order_by("pk").values_list("newer", "older", "results")
    for newer, older, results in rows:
        for battle, result in enumerate(results):
            sides = (older, newer) if battle % 2 else (newer, older)
            if result != VOID:
                yield [maps[battle // 2], *sides, {WON: newer, LOST: older}.get(result, "")]
