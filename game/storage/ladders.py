"""Ladders, which are lists of ever harder opponents, and the player's best win against each."""

from pathlib import Path
from typing import Annotated

from game.limits import MAX_ENTRIES, Word, at_most
from game.storage.catalogue import DUEL_LADDER, DUELLISTS, PACK_LADDER, PACKS
from game.storage.documents import Document, reading_document, write_document
from game.storage.files import is_file, updating
from game.storage.migrations import LADDERS_FORMAT
from game.storage.places import home
from game.storage.text import MEGABYTE

LADDER_OPPONENTS = {
    "duel": {key: DUELLISTS[key][0] for key in DUEL_LADDER},
    "pack": {key: key.capitalize() for key in PACK_LADDER},
    **{task: {key: key.capitalize() for key in PACKS} for task in ("fight", "flight")},
}
"""For each ladder, a map from each opponent's key to its name in the window.

The ladder `pack` is for matches of Fight or Flight, and `fight` and `flight` are for single rounds.
"""

_Scores = Annotated[dict[Word, int], at_most(MAX_ENTRIES)]


class _Ladders(Document, frozen=True):
    best: Annotated[dict[Word, _Scores], at_most(MAX_ENTRIES)]


def ladders_path() -> Path:
    """Return the path of the file that holds the player's best wins."""
    return home() / "ladders.json"


def best_wins(ladder: str) -> dict[str, int]:
    """Return the player's best score against each opponent on `ladder` that they have beaten."""
    return _load().get(ladder, {})


def record_win(ladder: str, opponent: str, score: int) -> bool:
    """Save a win if it is the best so far against that opponent, and return whether it is."""
    with updating(path := ladders_path()):
        best = _load()  # read the file again, since another copy of the game may have added to it
        if better := score > best.setdefault(ladder, {}).get(opponent, score - 1):
            best[ladder][opponent] = score
            write_document(_Ladders(LADDERS_FORMAT.version, LADDERS_FORMAT.kind, best), path)
    return better


def _load() -> dict[str, dict[str, int]]:
    if not is_file(path := ladders_path()):
        return {}
    with reading_document(path, _Ladders, LADDERS_FORMAT, MEGABYTE) as ladders:
        return ladders.best
