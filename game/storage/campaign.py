"""The campaign's missions, and how far the player has come."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Annotated

import msgspec

from game.bundle import bundled
from game.storage import levels, library
from game.storage.decoding import convert, reading, reading_toml
from game.storage.documents import Document, reading_document, write_document
from game.storage.files import MEGABYTE, is_file
from game.storage.places import files_in, home
from game.storage.teams import load_team
from game.training.missions import STARS, Mission, MissionSpec
from game.training.team import Team

FORMAT = 1


class _Progress(Document, frozen=True):
    stars: dict[str, Annotated[int, msgspec.Meta(ge=0, le=STARS)]]


@cache
def missions() -> tuple[Mission, ...]:
    """The campaign's missions, in the order they are played."""
    return tuple(map(_mission, files_in(bundled("levels") / "campaign", ".toml")))


def progress_path() -> Path:
    """The file that holds the player's stars."""
    return home() / "campaign" / "progress.json"


def squad_path() -> Path:
    """The file that holds the campaign's squad between missions."""
    return home() / "campaign" / "squad.json"


def load_stars() -> dict[str, int]:
    """The most stars that the player has earned on each mission, by the mission's key."""
    if not is_file(path := progress_path()):
        return {}
    with reading_document(path, _Progress, "progress", FORMAT, MEGABYTE) as progress:
        return progress.stars


def award(mission: Mission, stars: int, squad: Team) -> str | None:
    """Save `stars` if they are a record. Returns the name of any team that a first win saves."""
    known, name = load_stars(), None  # afresh, as another copy of the game may have earned some
    if stars > known.get(mission.key, 0):
        if mission.spec.veterans and not known.get(mission.key):
            name, _ = library.add(replace(squad, name=mission.spec.veterans))
        write_document(_Progress(FORMAT, "progress", known | {mission.key: stars}), progress_path())
    return name


def load_squad() -> Team | None:
    """The campaign's squad, if it has begun."""
    return load_team(squad_path()) if is_file(squad_path()) else None


def _mission(path: Path) -> Mission:
    level = levels.load_level(path)
    with reading_toml(path, levels.FORMAT) as data, reading("mission"):
        spec = convert(data.get("mission"), MissionSpec)
    opponent = library.built_in_team(spec.opponent) if spec.opponent else None
    # The key leaves the number out, so that progress survives a change of order.
    key, also = path.stem.partition("-")[2], tuple(map(levels.built_in_level, spec.also))
    return Mission(key, level, spec, also, opponent)
