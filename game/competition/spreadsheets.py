"""A tournament's standings and games as CSV, from which a teacher can work out marks."""

import itertools

from game.competition.standings import Standing
from game.competition.tournament import Tournament
from game.storage.tables import csv_text


def standings_csv(tournament: Tournament) -> str:
    """Return a table with a row for each entry."""
    rows = ([*row, str(tournament.entries[row.entry].file)] for row in tournament.standings())
    return csv_text([*Standing._fields, "file"], rows)


def games_csv(tournament: Tournament) -> str:
    """Return a table with a row for each game that has been played."""
    header = ["first", "second", "winner", "first_damage", "second_damage", "ticks", "replay"]
    paired = itertools.product(("survivors", "friendly_hits", "entry"), ("first", "second"))
    header += [f"{side}_{figure}" for figure, side in paired] + ["winner_entry"]
    rows = []
    for game, played in tournament.results:
        result, names = played.result, [side.name for side in game.sides]
        won = result.winner
        winner, winner_entry = ("", "") if won is None else (names[won], game.entries[won])
        row = [*names, winner, *result.damage_dealt, result.ticks, played.replay]
        rows.append([*row, *result.survivors, *result.friendly_hits, *game.entries, winner_entry])
    return csv_text(header, rows)
