"""Loads the table of the duel's moves."""

from functools import cache
from pathlib import Path

import msgspec

from game.bundle import bundled
from game.storage.decoding import reading_toml
from game.worlds.duel.moves import MoveSet, MoveSpec


def moves_path() -> Path:
    """Return the path of the move table that comes with the game."""
    return bundled("assets") / "moves.toml"


@cache
def load_moves() -> MoveSet:
    """Return the moves that a fighter can make in the duel."""
    with reading_toml(moves_path()) as data:
        return MoveSet(msgspec.convert(data, dict[str, MoveSpec]))
