"""Lists of the teams and levels on disk. A file that does not open is listed with the reason."""

import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from game.arena.level import Level
from game.errors import InputError
from game.scenarios.team import Team
from game.storage import levels, library, teams
from game.storage.places import home
from game.ui.host import Host
from game.ui.screens.dialogs import pick, tell
from game.ui.views.chart import clock_time
from game.ui.widgets.listing import Item

DRILLS = ("flag", "enemy", "wall", "maze", "turret", "two-turrets", "rovers")
"""The built-in levels that the window offers, in the order to play them."""


def built_in_drills() -> list[Level]:
    """The `DRILLS`, loaded."""
    paths = levels.built_in_levels()
    return [levels.load_level(paths[name]) for name in DRILLS]


def count(number: int, noun: str) -> str:
    """`1 soldier`, `50 soldiers`."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def describe(entry: library.Entry) -> str:
    """One line about a saved team."""
    if entry.summary is None:
        return f"Cannot be opened: {entry.problem}"
    summary = entry.summary
    parts = [
        count(summary.soldiers, "soldier"),
        summary.level,
        f"trained {clock_time(summary.ticks)}",
        count(summary.milestones, "milestone") if summary.milestones else "",
        time.strftime("%d %b %Y, %H:%M", time.localtime(max(entry.saved_at, 86_400))),
    ]
    return "  ·  ".join(filter(None, parts))


def open_team(host: Host, path: Path, then: Callable[[Team], object]) -> None:
    """Load a team for `then`, or say why not."""
    try:
        team = teams.load_team(path)
    except InputError as error:
        tell(host, "That team cannot be opened", f"{error}\nThe file has not been changed.")
        return
    if warning := teams.unknown_senses_warning(team):
        host.toast(warning)
    then(team)


def pick_team(host: Host, then: Callable[[Team], object]) -> None:
    """Offer the saved teams."""
    items = [
        Item(
            entry.summary.name if entry.summary else entry.path.name,
            describe(entry),
            partial(open_team, host, entry.path, then),
            faulty=entry.summary is None,
        )
        for entry in library.saved_teams()
    ]
    folder = library.teams_folder()
    empty = f"No teams yet. Train a squad and press Save, or put a team file in {folder}"
    pick(host, "Load a team", items, empty)


def pick_level(host: Host, then: Callable[[Level], object]) -> None:
    """Offer the player's own levels and the built-in ones."""
    items = []
    for path in levels.own_levels():
        try:
            level = levels.load_level(path)
            items.append(Item(level.name, level.about or path.name, partial(then, level)))
        except InputError as error:
            cause = "Cannot be opened: " + str(error).removeprefix(f"{path}: ")
            explain = partial(tell, host, "That level cannot be opened", str(error))
            items.append(Item(path.name, cause, explain, faulty=True))
    items += [Item(level.name, level.about, partial(then, level)) for level in built_in_drills()]
    pick(host, "Choose a drill", items, "", f"Your own level files go in {home() / 'levels'}")
