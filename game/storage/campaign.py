"""The campaign's missions, and how far the player has come."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Annotated

import msgspec

from game.records import FileRecord
from game.storage import levels, library
from game.storage.decoding import convert, read_document, read_toml, reading
from game.storage.files import MEGABYTE, is_file
from game.storage.places import bundled, files_in, home
from game.storage.teams import load_team, save_team, write_document
from game.training.missions import STARS, Mission, MissionSpec
from game.training.team import Team

FORMAT = 1


class _Progress(FileRecord, frozen=True):
    format: int
    kind: str
    stars: dict[str, Annotated[int, msgspec.Meta(ge=0, le=STARS)]]


@cache
def missions() -> tuple[Mission, ...]:
    """All of them, in order."""
    return tuple(map(_mission, files_in(bundled("levels") / "campaign", ".toml")))


def progress_path() -> Path:
    """Where the stars are kept."""
    return home() / "campaign" / "progress.json"


def squad_path() -> Path:
    """Where the squad waits between missions."""
    return home() / "campaign" / "squad.json"


def load_stars() -> dict[str, int]:
    """The most that each mission has earned, by its key."""
    path = progress_path()
    return (
        read_document(path, _Progress, "progress", FORMAT, MEGABYTE).stars if is_file(path) else {}
    )


def award(mission: Mission, stars: int, squad: Team) -> str | None:
    """Keep the stars if they are the most yet. A first win may save a team, and gives its name."""
    known, name = load_stars(), None  # afresh, as another copy of the game may have earned some
    if stars > known.get(mission.key, 0):
        if mission.spec.veterans and not known.get(mission.key):
            name = library.free_name(mission.spec.veterans)
            save_team(replace(squad, name=name), library.free_path(name))
        write_document(
            _Progress(FORMAT, "progress", known | {mission.key: stars}), progress_path(), ""
        )
    return name


def load_squad() -> Team | None:
    """The campaign's squad, if it has begun."""
    return load_team(squad_path()) if is_file(squad_path()) else None


def _mission(path: Path) -> Mission:
    level, table = levels.load_level(path), read_toml(path, levels.FORMAT).get("mission")
    with reading(f"{path}: mission"):
        spec = convert(table, MissionSpec)
    opponent = load_team(library.built_in_teams()[spec.opponent]) if spec.opponent else None
    # The key leaves the number out, so that progress survives a change of order.
    key, also = path.stem.partition("-")[2], tuple(map(levels.built_in_level, spec.also))
    return Mission(key, level, spec, also, opponent)
