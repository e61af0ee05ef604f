"""The roster: every squad that the player has, whether saved, in the campaign or in Arms race."""

import contextlib
import os
from pathlib import Path

from game.errors import InputError
from game.storage import campaign, files, library
from game.storage.arms_race import race_path, read_race
from game.storage.library import TeamListing
from game.storage.places import files_in
from game.storage.teams import load_team, save_team
from game.training.team import Team


def roster() -> list[TeamListing]:
    """Return a listing of each of the player's squads, the most recently saved first."""
    found = [*library.saved_teams(), *campaign.squads(), *library.list_teams(_race_squads())]
    return sorted(found, key=lambda entry: -entry.saved_at)


def latest_squad() -> Path | None:
    """Return the file of the squad that the player trained last, if there is one."""
    trained = (each.path for each in roster() if each.summary and each.summary.ticks)
    return next(trained, None)


def latest_team() -> Team:
    """Return the squad that the player trained last, or else a middling built-in one."""
    with contextlib.suppress(InputError):  # its card in the list of teams says what is wrong
        if path := latest_squad():
            return load_team(path)
    return library.built_in_team("stormers")


def origin_of(path: Path) -> str:
    """Return a word or two on where one of the roster's squads is kept."""
    origins = {campaign.progress_path().parent: "Campaign", _copies_folder(): "Arms race"}
    return origins.get(path.parent, "Yours")


def _copies_folder() -> Path:
    return race_path().parent / "squads"


def _race_squads() -> list[Path]:
    """Return a team file for each of the player's squads in Arms race.

    The run keeps them all in one file, so these are copies, made again whenever that file changes.
    """
    copies = files_in(_copies_folder(), ".json")
    if not files.is_file(race_path()):
        return []
    if not copies or min(map(files.saved_at, copies)) != files.saved_at(race_path()):
        with contextlib.suppress(InputError, OSError):  # the Arms race screen reports a bad file
            race, run = read_race(), race_path().stat()
            for path in copies:
                path.unlink()
            for kit, squad in race.player.squads.items() if race else ():
                save_team(squad, path := _copies_folder() / f"{kit}.json")
                os.utime(path, ns=(run.st_atime_ns, run.st_mtime_ns))
    return files_in(_copies_folder(), ".json")
