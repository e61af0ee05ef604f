"""The ladders of opponents that a person climbs, and their best win against each."""

from pathlib import Path

from game.storage.catalogue import DUEL_LADDER, DUELLISTS, PACK_LADDERS
from game.storage.documents import Document, reading_document, write_document
from game.storage.files import MEGABYTE, is_file
from game.storage.migrations import LADDERS_FORMAT
from game.storage.places import home

RUNGS = {
    "duel": {key: DUELLISTS[key][0] for key in DUEL_LADDER},
    **{task: {key: key.capitalize() for key in packs} for task, packs in PACK_LADDERS.items()},
}
"""For each ladder, its opponents from the easiest up, with their names in the window."""


class _Ladders(Document, frozen=True):
    best: dict[str, dict[str, int]]


def ladders_path() -> Path:
    """The file that holds the wins."""
    return home() / "ladders.json"


def best_wins(ladder: str) -> dict[str, int]:
    """The best score against each opponent that has been beaten."""
    return _load().get(ladder, {})


def record_win(ladder: str, opponent: str, score: int) -> bool:
    """Keep a win, unless there has been a better one. Returns whether it is the best."""
    best = _load()  # afresh, as another copy of the game may have added to it
    if better := score > best.setdefault(ladder, {}).get(opponent, score - 1):
        best[ladder][opponent] = score
        write_document(_Ladders(LADDERS_FORMAT.version, LADDERS_FORMAT.kind, best), ladders_path())
    return better


def _load() -> dict[str, dict[str, int]]:
    if not is_file(path := ladders_path()):
        return {}
    with reading_document(path, _Ladders, LADDERS_FORMAT, MEGABYTE) as ladders:
        return ladders.best
