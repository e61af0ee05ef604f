"""Loading the campaign's missions, and saving the player's stars and squads."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Annotated

from game.bundle import bundled
from game.limits import MAX_ENTRIES, Word, at_most
from game.modes.spec import battle_map
from game.storage import levels, library
from game.storage.decoding import convert, reading, reading_toml
from game.storage.documents import Document, reading_document, write_document
from game.storage.files import StateFile, is_file
from game.storage.migrations import PROGRESS_FORMAT
from game.storage.places import files_in, home
from game.storage.teams import load_team
from game.storage.text import MEGABYTE
from game.training.missions import Mission, MissionSpec, Star
from game.training.team import Team, mix
from game.worlds.levels import Goal, Level

Stars = dict[str, set[Star]]
"""The stars that the player has earned, by the key of each mission."""

_Earned = Annotated[tuple[Star, ...], at_most(len(Star))]


class _Progress(Document, frozen=True):
    stars: Annotated[dict[Word, _Earned], at_most(MAX_ENTRIES)]


@cache
def missions() -> tuple[Mission, ...]:
    """Return the campaign's missions in playing order. Each chapter is a folder of level files."""
    chapters = sorted((bundled("levels") / "campaign").iterdir())
    return tuple(_mission(path) for chapter in chapters for path in files_in(chapter, ".toml"))


def mission_named(key: str) -> Mission:
    """Return the mission that has this key."""
    return next(mission for mission in missions() if mission.key == key)


def progress_path() -> Path:
    """Return the path of the file that holds the player's stars."""
    return home() / "campaign" / "progress.json"


def squad_path(mission: Mission) -> Path:
    """Return the path of the file that keeps a mission's squad between visits."""
    return home() / "campaign" / f"squad-{mission.key}.json"


def squads() -> list[library.TeamListing]:
    """Return a listing of each saved mission squad, newest first."""
    paths = files_in(home() / "campaign", ".json")
    return library.list_teams([path for path in paths if path.name.startswith("squad")])


def load_stars() -> Stars:
    """Return all the stars that the player has earned."""
    if not is_file(path := progress_path()):
        return {}
    with reading_document(path, _Progress, PROGRESS_FORMAT, MEGABYTE) as progress:
        return {key: set(earned) for key, earned in progress.stars.items()}


def award(mission: Mission, stars: set[Star], squad: Team) -> str | None:
    """Add `stars` to the player's saved progress in a mission.

    The first win of a boss mission also adds `squad` to the saved teams, and returns the name that
    it was saved under. Otherwise the result is None.
    """
    # Read the file again, since another copy of the game may have added stars to it.
    file = StateFile(progress_path()).claim()
    known, name = load_stars(), None
    if not stars <= (before := known.get(mission.key, set())):
        if mission.spec.boss and not before:
            name, _ = library.add(squad)
        known[mission.key] = before | stars
        listed = {key: tuple(sorted(earned)) for key, earned in known.items()}
        progress = _Progress(PROGRESS_FORMAT.version, PROGRESS_FORMAT.kind, listed)
        with file.rewriting():
            write_document(progress, file.path)
    return name


def load_squad(mission: Mission) -> Team | None:
    """Return the squad that the player left in a mission, or None if there is none."""
    return load_team(path) if is_file(path := squad_path(mission)) else None


def _mission(path: Path) -> Mission:
    level = levels.load_level(path)
    with reading_toml(path) as data, reading("mission"):
        spec = convert(data.get("mission"), MissionSpec)
    parts = [(library.built_in_team(name.replace("_", "-")), n) for name, n in spec.army.items()]
    also = tuple(_with_mission_pass_mark(levels.built_in_level(name), level) for name in spec.also)
    # The key omits the number in the file's name, so that progress survives reordering missions.
    key, chapter = (name.partition("-")[2] for name in (path.stem, path.parent.name))
    title = chapter.replace("-", " ").capitalize()
    enemy = mix(spec.enemy, parts).with_plan(battle_map(level), spec.enemy_plan) if parts else None
    return Mission(key, title, level, spec, also, enemy, _issued(spec) if spec.issued else None)


def _issued(spec: MissionSpec) -> Team:
    """Return the mission's built-in team with no past, so that its clock starts at zero."""
    team = library.built_in_team(spec.issued)
    proven = team.proven and team.proven._replace(since=team.battle_ticks)
    blank = replace(team, level=None, other_levels=(), rivals={}, plans={}, ratings=())
    return replace(blank, name=spec.squad, judge=spec.judge, proven=proven, ticks=0, births=0)


def _with_mission_pass_mark(drill: Level, mission: Level) -> Level:
    """Return `drill` with no rewards, and with its goal's pass share set to the mission's."""
    assert drill.goal is not None and mission.goal is not None
    return drill.changed(rewards={}, goal=Goal(drill.goal.skills, mission.goal.share))
