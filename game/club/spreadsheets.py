"""A season's standings and battles as CSV, for the organiser."""

import bisect
from collections import defaultdict
from collections.abc import Iterator

import msgspec

from game.club.models import Member, Season
from game.club.seasons import counted_in, playing_in
from game.club.standings import copies_in, standings_of, version_of
from game.net.club_messages import LOST, VOID, WON, for_the_opponent, record_in
from game.storage.tables import csv_text

_COLUMNS = (
    "rank member_rank entry name member real_name rating rating_low rating_high won tied lost "
    "hidden_won hidden_tied hidden_lost provisional copy_of training"
)


def standings_csv(season: Season) -> str:
    """Return a table with a row for each entry, and then one for each member who has none."""
    columns = _COLUMNS.split()
    return csv_text(columns, ([row.get(name, "") for name in columns] for row in _marks(season)))


def _marks(season: Season) -> Iterator[dict[str, object]]:
    placings = standings_of(version_of(season)).standings
    real_names = dict(Member.objects.order_by("plain_name").values_list("name", "real_name"))
    facts = dict(playing_in(season).values_list("pk", "facts"))
    member_ranks = sorted(each.rank for each in placings if each.member)
    copies, hidden = copies_in(season), _hidden_results(season)
    for each in placings:
        row = {
            **msgspec.structs.asdict(each),
            "member": each.member or "",
            "provisional": int(each.provisional),
            "copy_of": copies.get(each.entry, ""),
            "training": dict(facts.get(each.entry, ())).get("Training", ""),
        }
        row["rating_low"], row["rating_high"] = each.interval
        row["hidden_won"], row["hidden_tied"], row["hidden_lost"] = record_in(hidden[each.entry])
        if each.member:
            row["member_rank"] = 1 + bisect.bisect_left(member_ranks, each.rank)
            row["real_name"] = real_names.pop(each.member, "")
        yield row
    for name, real_name in real_names.items():
        yield {"member": name, "real_name": real_name}


def _hidden_results(season: Season) -> defaultdict[int, str]:
    """Return the letters of each entry's results on the hidden maps."""
    hidden, known = defaultdict[int, str](str), 2 * len(season.maps)
    for newer, older, results in counted_in(season).values_list("newer", "older", "results"):
        hidden[newer] += results[known:]
        hidden[older] += for_the_opponent(results[known:])
    return hidden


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
