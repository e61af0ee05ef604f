"""Functions that list and open level files.

A file that cannot be opened is listed with the reason.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from game.errors import InputError
from game.storage import entries, levels
from game.storage.catalogue import DRILLS, MAPS
from game.training.team import Rivals, Team
from game.ui.screen_stack import ScreenStack
from game.ui.screens.dialogs import errors_in_dialog, pick
from game.ui.screens.pickers import warn
from game.ui.views.showcase import PlanShow, level_preview
from game.ui.widgets.base import Callback
from game.ui.widgets.listing import ListItem
from game.worlds.arena.rules import TACTICS
from game.worlds.levels import ArenaLevel, BattleMap, Level


class ChosenLevel(NamedTuple):
    """A level, with the soldiers of any enemy teams that it names, and its file if it has one."""

    level: Level
    rivals: Rivals
    path: Path | None = None


def built_in_drills() -> list[Level]:
    """Load and return the built-in drills, in the order of `DRILLS`."""
    return list(map(levels.built_in_level, DRILLS))


def open_level(stack: ScreenStack, path: Path, on_choice: Callable[[ChosenLevel], object]) -> None:
    """Load a level and its enemy teams and pass them to `on_choice`, or show why that failed."""
    with errors_in_dialog(stack, "That level cannot be opened"):
        level = levels.load_level(path)
        on_choice(ChosenLevel(level, rivals := entries.load_rivals(level, path), path))
        for name, soldiers in rivals.items():
            warn(stack, Team.of(name, soldiers))


def open_dropped(
    stack: ScreenStack,
    path: Path,
    team: Callable[[Path], object],
    level: Callable[[ChosenLevel], object],
) -> None:
    """Open a file that was dropped on the window.

    A TOML file is loaded and passed to `level`. The path of any other file is passed to `team`.
    """
    if path.suffix.lower() == ".toml":
        open_level(stack, path, level)
    else:
        team(path)


def level_item(
    level: Level, on_choice: Callback, badge: str = "", rivals: Rivals | None = None
) -> ListItem:
    """Return a card with a preview of a level. Picking it calls `on_choice`."""
    return ListItem(
        level.name,
        level.about,
        on_choice,
        preview=partial(level_preview, level, rivals),
        badge=badge,
    )


def level_items(
    stack: ScreenStack, on_choice: Callable[[ChosenLevel], object], only_scenario: str = ""
) -> list[ListItem]:
    """Return cards for the player's own levels and then the built-in ones.

    Picking a card passes its level to `on_choice`. If `only_scenario` names some scenarios, such as
    "battle territory", the levels of other scenarios are left out.
    """
    built_in, own, items = levels.built_in_levels(), levels.own_levels(), []
    for path in own + [built_in[name] for name in DRILLS + MAPS]:
        choose = partial(open_level, stack, path, on_choice)
        try:
            level = levels.load_level(path)
        except InputError as error:
            cause = "Cannot be opened: " + str(error).removeprefix(f"{path}: ")
            items.append(ListItem(path.name, cause, choose, faulty=True))
            continue
        if not only_scenario or level.scenario in only_scenario.split():
            badges = {
                "Yours": path in own,
                "Papers' rules": isinstance(level, BattleMap) and level.rules != TACTICS,
                "Map": isinstance(level, BattleMap) and not only_scenario,
            }
            card = level_item(level, choose, next(filter(badges.get, badges), ""))
            items.append(
                card._replace(preview=partial(PlanShow, level))
                if path in own and isinstance(level, ArenaLevel)
                else card
            )
    return items


def pick_level(
    stack: ScreenStack,
    on_choice: Callable[[ChosenLevel], object],
    title: str,
    only_scenario: str = "",
    current: str = "",
) -> None:
    """Ask the player for a level, and pass it to `on_choice`.

    `only_scenario` limits the list to those scenarios. The cursor starts on the level `current`.
    """
    items = level_items(stack, on_choice, only_scenario)
    start = next((number for number, item in enumerate(items) if item.title == current), 0)
    pick(
        stack,
        title,
        items,
        start=start,
        text="Your own levels, which the level editor makes, come first.",
    )
