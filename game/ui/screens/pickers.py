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

DRILLS = (
    "flag",
    "enemy",
    "fight",
    "flight",
    "fight-or-flight",
    "wall",
    "maze",
    "turret",
    "two-turrets",
    "rovers",
)
"""The built-in levels that the window offers; the first are the ones that most need a tab."""

_SHIPPED = {
    "cubs": "Easy. They have only ever met a bot that stands still.",
    "jackals": "Medium. They rush you, and do not mind being hit.",
    "wolves": "Hard. One baits you while the others come from behind.",
}


def built_in_drills() -> list[Level]:
    """The `DRILLS`, loaded."""
    return list(map(levels.built_in_level, DRILLS))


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


def open_level(host: Host, path: Path, then: Callable[[Level], object]) -> None:
    """Load a level for `then`, or say why not."""
    try:
        level = levels.load_level(path)
    except InputError as error:
        tell(host, "That level cannot be opened", str(error))
        return
    then(level)


def open_dropped(
    host: Host, path: Path, team: Callable[[Path], object], level: Callable[[Level], object]
) -> None:
    """Take a file that was dropped on the window as a level or as a team."""
    if path.suffix.lower() == ".toml":
        open_level(host, path, level)
    else:
        team(path)


def pick_team(
    host: Host, title: str, then: Callable[[Path], object], shipped_first: bool = False
) -> None:
    """Offer the saved teams and the built-in ones."""
    saved = [
        Item(
            entry.summary.name if entry.summary else entry.path.name,
            describe(entry),
            partial(then, entry.path),
            faulty=entry.summary is None,
        )
        for entry in library.saved_teams()
    ]
    paths = library.built_in_teams()
    shipped = [
        Item(f"{name.title()} (built in)", about, partial(then, paths[name]))
        for name, about in _SHIPPED.items()
    ]
    where = f"Teams that you save appear here, as does any team file in {library.teams_folder()}"
    pick(host, title, shipped + saved if shipped_first else saved + shipped, "", where)


def pick_level(host: Host, then: Callable[[Level], object]) -> None:
    """Offer the player's own levels and the built-in ones."""
    items = []
    for path in levels.own_levels():
        try:
            level = levels.load_level(path)
            items.append(Item(level.name, level.about or path.name, partial(then, level)))
        except InputError as error:
            cause = "Cannot be opened: " + str(error).removeprefix(f"{path}: ")
            explain = partial(open_level, host, path, then)
            items.append(Item(path.name, cause, explain, faulty=True))
    items += [Item(level.name, level.about, partial(then, level)) for level in built_in_drills()]
    pick(host, "Choose a drill", items, "", f"Your own level files go in {home() / 'levels'}")
