"""The duel's move table."""

from functools import cache

import msgspec

from game.storage.decoding import read_toml, reading
from game.storage.places import bundled
from game.worlds.duel.moves import MoveSet, MoveSpec


@cache
def load_moves() -> MoveSet:
    """The one that comes with the game."""
    path = bundled("assets") / "moves.toml"
    data = read_toml(path, 1)
    with reading(path):
        return MoveSet(msgspec.convert(data, dict[str, MoveSpec]))
