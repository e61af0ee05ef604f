"""Saving and loading a nemesis, the enemy squad that learns to beat the player.

Each weapon has its own nemesis, in its own file.
"""

from pathlib import Path
from typing import Annotated

import msgspec
import numpy as np

from evolution.bounds import check_range
from game.control.person import KEYS
from game.control.stand_in import BANDS, VIEW
from game.errors import check_choice
from game.limits import Word, at_most
from game.modes.upgrades import UPGRADES, UpgradeEffects
from game.modes.waves import WAVE_KINDS, WAVE_TICKS
from game.storage.decoding import Count
from game.storage.documents import Document, copy_as, reading_document, write_document
from game.storage.files import is_file
from game.storage.genomes import StoredGenomes, restore_genomes, store_genomes
from game.storage.library import built_in_team
from game.storage.migrations import NEMESIS_FORMAT
from game.storage.places import home
from game.training.nemesis import WAVES_KEPT, Nemesis

_Number = Annotated[float, msgspec.Meta(ge=-100, le=100)]
_Moment = Annotated[list[_Number], msgspec.Meta(min_length=VIEW + 2, max_length=VIEW + 2)]
_Wave = Annotated[list[_Moment], msgspec.Meta(min_length=1, max_length=WAVE_TICKS)]


class _Nemesis(Document, frozen=True, kw_only=True):
    weapon: Word
    waves: Count
    generations: Count
    owed: Annotated[int, msgspec.Meta(ge=0, le=1_000)]
    survived: Count
    health: Annotated[int, msgspec.Meta(ge=1)]
    upgrades: Annotated[tuple[Word, ...], at_most(10_000)] = ()  # one for each wave survived
    best: Count
    gentle: bool
    seed: Count
    genomes: StoredGenomes
    footage: Annotated[list[_Wave], at_most(WAVES_KEPT)]


def nemesis_path(weapon: str) -> Path:
    """Return the path of the player's nemesis for this weapon."""
    return home() / "nemesis" / f"{weapon}.json"


def new_nemesis(weapon: str, seed: int) -> Nemesis:
    """Return a nemesis that has never met the player, made from the weapon's built-in squad."""
    return Nemesis.born(weapon, built_in_team(WAVE_KINDS[weapon].first_squad), seed)


def own_nemesis(weapon: str) -> Nemesis | None:
    """Return the player's saved nemesis for this weapon, or None if there is none."""
    return load_nemesis(path) if is_file(path := nemesis_path(weapon)) else None


def save_nemesis(nemesis: Nemesis) -> None:
    """Write `nemesis` to its weapon's file in the player's data folder."""
    genomes = store_genomes(nemesis.genomes)
    footage = [wave.round(3).tolist() for wave in nemesis.footage]
    document = copy_as(
        _Nemesis,
        nemesis,
        format=NEMESIS_FORMAT.version,
        kind=NEMESIS_FORMAT.kind,
        genomes=genomes,
        footage=footage,
    )
    write_document(document, nemesis_path(nemesis.weapon), "reset it")


def load_nemesis(path: Path) -> Nemesis:
    """Return the nemesis in the file at `path`. Raises `InputError` if it cannot be used."""
    with reading_document(path, _Nemesis, NEMESIS_FORMAT) as document:
        check_choice("weapon", document.weapon, WAVE_KINDS)
        for upgrade in document.upgrades:
            check_choice("upgrade", upgrade, UPGRADES)
        check_range("health", document.health, 1, UpgradeEffects.of(document.upgrades).health)
        footage = tuple(map(np.array, document.footage))
        for wave in footage:
            labels = wave[:, VIEW - 1 :]
            if ((labels < 0) | (labels > (BANDS - 1, len(KEYS) - 1, 1))).any():
                raise ValueError("footage: a moment has a band, a move or an attack out of range")
        if document.owed and not footage:
            raise ValueError("it owes training, but has no footage to train on")
        genomes = restore_genomes(document.genomes)
        return copy_as(Nemesis, document, genomes=genomes, footage=footage)
