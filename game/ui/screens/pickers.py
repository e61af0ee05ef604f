"""Lists of the teams and levels on disk. A file that does not open is listed with the reason."""

import contextlib
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from game.errors import InputError
from game.modes.waves import WAVE_KINDS
from game.storage import entries, levels, library, nemeses, teams
from game.storage.roster import BATTLE_MAPS, TACTICS_TEAMS
from game.training import warmup
from game.training.team import Rivals, Team
from game.training.trainers.nemesis import Nemesis
from game.ui.screen_stack import ScreenStack
from game.ui.screens.dialogs import pick, tell, telling
from game.ui.views.chart import clock_time
from game.ui.widgets.listing import Item
from game.worlds.arena.kits import kits
from game.worlds.arena.rules import TACTICS
from game.worlds.levels import BattleMap, Level

DRILLS = (
    "flag",
    "enemy",
    "fight",
    "flight",
    "fight-or-flight",
    "wall",
    "maze",
    "range",
    "gauntlet",
    "sentry",
    "crossfire",
    "hold",
)
"""The built-in levels that the window offers; the first are the ones that most need a tab."""

_RELEASED_MAPS = "field", "pillars", "gates", "crossroads", "nero-2011", "three-hills", "bridges"
MAPS = (*BATTLE_MAPS, "outposts", *_RELEASED_MAPS)

_VETERANS = {
    "chargers": "Trained before bolts. They run straight at you, firing wildly.",
    "skirmishers": "Trained before bolts. They keep moving, and spread out.",
    "marksmen": "Trained before bolts. They hunt you down, but neither lead nor dodge.",
    "sentinels": "Trained before bolts. They go to their flag, stay there, and shoot.",
    "challenger-2011": "One brain, bred in a league on the 2011 tournament's map.",
}
_BRAWLERS = {
    "cubs": "Fight or Flight, easy. They have only ever met a bot that stands still.",
    "jackals": "Fight or Flight, medium. They rush you, and do not mind being hit.",
    "wolves": "Fight or Flight, hard. One baits you while the others come from behind.",
}


class Chosen(NamedTuple):
    """A level, with the brains of any teams in it."""

    level: Level
    rivals: Rivals
    path: Path | None = None


def built_in_drills() -> list[Level]:
    """The `DRILLS`, loaded."""
    return list(map(levels.built_in_level, DRILLS))


def count(number: int, noun: str) -> str:
    """A number with its noun, plural if need be: `1 soldier`, `50 soldiers`."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def describe(entry: library.TeamListing) -> str:
    """One line about a saved team."""
    if entry.summary is None:
        return f"Cannot be opened: {entry.problem}"
    summary = entry.summary
    parts = [
        count(summary.soldiers, "soldier"),
        ", ".join(kits()[kit].label.lower() for kit in summary.kits),
        summary.level,
        f"trained {clock_time(summary.ticks)}",
        count(summary.milestones, "milestone") if summary.milestones else "",
        date_of(entry),
    ]
    return "  ·  ".join(filter(None, parts))


def date_of(entry: library.TeamListing) -> str:
    """When a file was saved."""
    return time.strftime("%d %b %Y, %H:%M", time.localtime(max(entry.saved_at, 86_400)))


def open_team(
    stack: ScreenStack, path: Path, then: Callable[[Team], object], quiet: bool = False
) -> None:
    """Load a team of ours or OpenNERO's for `then`, or say why not. Unless `quiet`, `warn`."""
    with telling(stack, "That team cannot be opened", "The file has not been changed."):
        team, skipped = entries.open_any_team(path)
        then(team)
        if not quiet:
            warn(stack, team, skipped)


def warn(stack: ScreenStack, team: Team, skipped: Sequence[str] = ()) -> None:
    """Say what this game cannot use of a team that has just been opened, if anything."""
    notes = [f"Skipped {reason}." for reason in skipped] + [teams.team_warning(team)]
    if any(notes):
        tell(stack, "Not all of that team can be used", "\n".join(filter(None, notes)))


def save_new(stack: ScreenStack, team: Team) -> Path | None:
    """Save a team under its name, with a number if that is taken; or say why not."""
    with telling(stack, "The team was not saved"):
        name, path = library.add(team)
        stack.toast(f"Saved “{name}”.")
        return path
    return None


def open_level(stack: ScreenStack, path: Path, then: Callable[[Chosen], object]) -> None:
    """Load a level for `then`, or say why not."""
    with telling(stack, "That level cannot be opened"):
        level = levels.load_level(path)
        then(Chosen(level, rivals := entries.load_rivals(level, path), path))
        for name, soldiers in rivals.items():
            warn(stack, Team.of(name, soldiers))


def open_dropped(
    stack: ScreenStack,
    path: Path,
    team: Callable[[Path], object],
    level: Callable[[Chosen], object],
) -> None:
    """Take a file that was dropped on the window as a level or as a team."""
    if path.suffix.lower() == ".toml":
        open_level(stack, path, level)
    else:
        team(path)


def _built_in_title(name: str) -> str:
    return f"{name.replace('-', ' ').capitalize()} (built in)"


def team_items(then: Callable[[Path], object], for_melee: bool = False) -> dict[Path, Item]:
    """A row for each saved or built-in team, by file. `for_melee` offers the brawlers first."""
    saved = {
        entry.path: Item(
            entry.summary.name if entry.summary else entry.path.name,
            describe(entry),
            partial(then, entry.path),
            faulty=entry.summary is None,
        )
        for entry in library.saved_teams()
    }
    paths = library.built_in_teams()

    def built_in(abouts: dict[str, str]) -> dict[Path, Item]:
        return {
            paths[name]: Item(_built_in_title(name), about, partial(then, paths[name]))
            for name, about in abouts.items()
        }

    soldiers, brawlers = built_in(TACTICS_TEAMS | _VETERANS), built_in(_BRAWLERS)
    return brawlers | saved if for_melee else saved | soldiers | brawlers


def pick_team(
    stack: ScreenStack,
    title: str,
    then: Callable[[Path], object],
    for_melee: bool = False,
    first: Sequence[Item] = (),
) -> None:
    """Offer the teams after any rows that come `first`, and pass the chosen file to `then`."""
    where = f"Teams that you save appear here, as does any team file in {library.teams_folder()}"
    pick(stack, title, [*first, *team_items(then, for_melee).values()], "", where)


def stand_in_items(then: Callable[[Nemesis], object]) -> list[Item]:
    """A row for each stand-in that the player has left in Nemesis."""

    def take(nemesis: Nemesis) -> None:
        list(warmup.warm_up_nemesis())
        then(nemesis)

    items = []
    for weapon in WAVE_KINDS:
        with contextlib.suppress(InputError):  # the Nemesis screen says what is wrong with it
            if (nemesis := nemeses.own_nemesis(weapon)) and nemesis.footage:
                about = f"Plays as you did in {count(nemesis.waves, 'wave')} of Nemesis."
                title = f"Your stand-in, with the {weapon}"
                items.append(Item(title, about, partial(take, nemesis)))
    return items


def pick_level(
    stack: ScreenStack,
    then: Callable[[Chosen], object],
    title: str = "Choose a drill",
    only: str = "",
) -> None:
    """Offer the player's own levels and the built-in ones; perhaps `only` one scenario's."""
    built_in, items = levels.built_in_levels(), []
    for path in levels.own_levels() + [built_in[name] for name in DRILLS + MAPS]:
        choose = partial(open_level, stack, path, then)
        try:
            level = levels.load_level(path)
        except InputError as error:
            cause = "Cannot be opened: " + str(error).removeprefix(f"{path}: ")
            items.append(Item(path.name, cause, choose, faulty=True))
            continue
        if only in ("", level.scenario):
            preface = "A map for two teams. " * (isinstance(level, BattleMap) and not only)
            old = type(level) is BattleMap and level.rules not in (None, TACTICS)
            preface += "Old rules. " * old
            items.append(Item(level.name, preface + level.about or path.name, choose))
    pick(stack, title, items, "", f"Your own level files go in {levels.levels_folder()}")
