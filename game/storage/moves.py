"""The duel's move table."""

from functools import cache

import msgspec

from game.storage.decoding import reading_toml
from game.storage.places import bundled
from game.worlds.duel.moves import MoveSet, MoveSpec


@cache
def load_moves() -> MoveSet:
    """The fighter's moves, from the table that comes with the game."""
    with reading_toml(bundled("assets") / "moves.toml", 1) as data:
        return MoveSet(msgspec.convert(data, dict[str, MoveSpec]))
