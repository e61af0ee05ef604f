"""Standings, which depend on the results alone and never on the order of the entries."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from game.competition.entries import Entrant
from game.competition.ratings import ratings
from game.modes.match import BattleResult


class Standing(NamedTuple):
    """One team's row in the standings."""

    rank: int  # one more than the number of teams that are ahead, so level teams share it
    entry: int
    name: str
    rating: int
    points: float  # 1 for a win and a half for a tie
    won: int
    tied: int
    lost: int
    damage_dealt: int
    damage_taken: int


def standings(
    entries: Sequence[Entrant], results: Iterable[tuple[tuple[int, int], BattleResult]]
) -> list[Standing]:
    """Return a row for each entry, ranked by points and then by damage dealt less damage taken.

    Each of the `results` comes with the entry numbers of its first side and its second.
    """
    # Level teams are listed in this order, which also fixes how the ratings' sums are rounded.
    entries = sorted(entries, key=lambda e: (e.team.name.casefold(), e.soldiers_key, e.file))
    index = {entry.number: row for row, entry in enumerate(entries)}
    wins, ties, damage = np.zeros((3, len(index), len(index)), np.int64)
    for (a, b), result in results:
        for side, (mine, theirs) in enumerate([(index[a], index[b]), (index[b], index[a])]):
            wins[mine, theirs] += result.winner == side
            ties[mine, theirs] += result.winner is None
            damage[mine, theirs] += result.damage_dealt[side]
    counts = np.array([wins.sum(1), ties.sum(1), wins.sum(0), damage.sum(1), damage.sum(0)]).T
    rated = zip(entries, ratings(wins + ties / 2)[0], counts.tolist(), strict=True)
    rows = [
        Standing(0, entry.number, entry.team.name, round(rating), row[0] + row[1] / 2, *row)
        for entry, rating, row in rated
    ]
    rows.sort(key=_shortfall)
    shortfalls = list(map(_shortfall, rows))
    return [row._replace(rank=1 + shortfalls.index(_shortfall(row))) for row in rows]


def _shortfall(row: Standing) -> tuple[float, int]:
    return -row.points, row.damage_taken - row.damage_dealt
