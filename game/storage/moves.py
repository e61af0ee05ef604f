"""The duel's move table."""

import tomllib
from functools import cache

import msgspec

from game.duel.moves import Entry, MoveSet
from game.storage.decoding import reading
from game.storage.files import MEGABYTE, read_text
from game.storage.places import bundled


@cache
def load_moves() -> MoveSet:
    """The one that comes with the game."""
    path = bundled("assets") / "moves.toml"
    text = read_text(path, MEGABYTE)
    with reading(path):
        return MoveSet(msgspec.convert(tomllib.loads(text), dict[str, Entry]))
