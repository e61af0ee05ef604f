"""A nemesis on disk: one for each weapon."""

from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np

from game.control.habits import BANDS, KEYS, VIEW
from game.errors import check_choice
from game.modes.waves import HITS, WAVE_KINDS, WAVE_TICKS
from game.records import FileRecord
from game.storage import library
from game.storage.decoding import Count, read_document, reading
from game.storage.files import is_file
from game.storage.genomes import decode_genomes, encode_genomes
from game.storage.places import home
from game.storage.teams import MAX_BYTES, load_team, write_document
from game.training.nemesis import WAVES_KEPT, Nemesis

FORMAT = 1

_Number = Annotated[float, msgspec.Meta(ge=-100, le=100)]
_Moment = Annotated[list[_Number], msgspec.Meta(min_length=VIEW + 2, max_length=VIEW + 2)]
_Wave = Annotated[list[_Moment], msgspec.Meta(min_length=1, max_length=WAVE_TICKS)]


class _Nemesis(FileRecord, frozen=True, kw_only=True):
    format: int
    kind: str
    weapon: str
    waves: Count
    generations: Count
    owed: Annotated[int, msgspec.Meta(ge=0, le=1_000)]
    survived: Count
    health: Annotated[int, msgspec.Meta(ge=1, le=HITS)]
    best: Count
    gentle: bool
    seed: Count
    genomes: msgspec.Raw
    footage: Annotated[list[_Wave], msgspec.Meta(max_length=WAVES_KEPT)]


_PLAIN = ("weapon", "waves", "generations", "owed", "survived", "health", "best", "gentle", "seed")


def nemesis_path(weapon: str) -> Path:
    """Where the player's is kept."""
    return home() / "nemesis" / f"{weapon}.json"


def new_nemesis(weapon: str, seed: int) -> Nemesis:
    """One that starts as the weapon's built-in squad."""
    team = load_team(library.built_in_teams()[WAVE_KINDS[weapon].first_squad])
    return Nemesis.born(weapon, team, seed)


def own_nemesis(weapon: str) -> Nemesis | None:
    """The player's, if they have one."""
    return load_nemesis(path) if is_file(path := nemesis_path(weapon)) else None


def save_nemesis(nemesis: Nemesis) -> None:
    """Keep it for another evening."""
    document = _Nemesis(
        format=FORMAT,
        kind="nemesis",
        genomes=encode_genomes(nemesis.genomes),
        footage=[wave.round(3).tolist() for wave in nemesis.footage],
        **{name: getattr(nemesis, name) for name in _PLAIN},
    )
    write_document(document, nemesis_path(nemesis.weapon), "reset it")


def load_nemesis(path: Path) -> Nemesis:
    """Read one."""
    document = read_document(path, _Nemesis, "nemesis", FORMAT, MAX_BYTES)
    with reading(path):
        check_choice("weapon", document.weapon, WAVE_KINDS)
        footage = tuple(map(np.array, document.footage))
        for wave in footage:
            labels = wave[:, VIEW - 1 :]
            if ((labels < 0) | (labels > (BANDS - 1, len(KEYS) - 1, 1))).any():
                raise ValueError("footage: a moment has a band, a move or an attack out of range")
        if document.owed and not footage:
            raise ValueError("it owes training, but has no footage to train on")
        plain = {name: getattr(document, name) for name in _PLAIN}
        return Nemesis(genomes=decode_genomes(document.genomes), footage=footage, **plain)
