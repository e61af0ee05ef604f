"""The duel's move table."""

from functools import cache
from pathlib import Path

import msgspec

from game.bundle import bundled
from game.storage.decoding import reading_toml
from game.worlds.duel.moves import MoveSet, MoveSpec


def moves_path() -> Path:
    """The one that comes with the game."""
    return bundled("assets") / "moves.toml"


@cache
def load_moves() -> MoveSet:
    """The fighter's moves."""
    with reading_toml(moves_path()) as data:
        return MoveSet(msgspec.convert(data, dict[str, MoveSpec]))
