"""Functions that list, describe, open and save team files.

A file that cannot be opened is listed with the reason.
"""

import contextlib
import time
from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path

from game.errors import InputError
from game.modes.waves import WAVE_KINDS
from game.storage import entries, levels, library, nemeses, teams
from game.storage.catalogue import PACKS, TACTICS_TEAMS, OpponentLabel
from game.storage.roster import origin_of, roster
from game.training import warmup
from game.training.nemesis import Nemesis
from game.training.team import Team
from game.ui.screen_stack import ScreenStack
from game.ui.screens.dialogs import errors_in_dialog, pick, tell
from game.ui.views.chart import clock_time
from game.ui.views.showcase import DrillShow, team_preview
from game.ui.widgets.listing import ListItem, Preview
from game.worlds.arena.kits import kits
from game.worlds.levels import MeleeLevel
from game.worlds.measures import REWARDS


def count(number: int, noun: str) -> str:
    """Return a number with its noun, in the plural if needed: `1 soldier`, `50 soldiers`."""
    return f"{number:,} {noun}{'s' * (number != 1)}"


def describe(entry: library.TeamListing) -> str:
    """Return one line that describes a saved team, or that says why it cannot be opened."""
    if entry.summary is None:
        return f"Cannot be opened: {entry.problem}"
    summary = entry.summary
    parts = [
        count(summary.soldiers, "soldier"),
        ", ".join(kits()[kit].label.lower() for kit in summary.kits),
        summary.level,
        f"trained {clock_time(summary.ticks)}" * bool(summary.ticks),
        count(summary.milestones, "milestone") if summary.milestones else "",
        date_text(entry.saved_at),
    ]
    return "  ·  ".join(filter(None, parts))


def built_in_title(name: str) -> str:
    """Return a built-in team's name as it is shown on screen."""
    return name.replace("-", " ").capitalize()


def date_text(saved_at: float) -> str:
    """Return the local date and time at which a file was saved, as text."""
    return time.strftime("%d %b %Y, %H:%M", time.localtime(max(saved_at, 86_400)))


def open_team(
    stack: ScreenStack, path: Path, on_choice: Callable[[Team], object], quiet: bool = False
) -> None:
    """Pass a Drillyard or OpenNERO team to `on_choice`, or show why it cannot be opened.

    Unless `quiet` is set, also warn about any part of the team that cannot be used.
    """
    with errors_in_dialog(stack, "That team cannot be opened", "The file has not been changed."):
        team, skipped = entries.open_any_team(path)
        on_choice(team)
        if not quiet:
            warn(stack, team, skipped)


def warn(stack: ScreenStack, team: Team, skipped: Sequence[str] = ()) -> None:
    """Tell the player about any parts of a newly opened team that the game cannot use.

    `skipped` describes the parts that were left out when the file was read.
    """
    notes = [f"Skipped {reason}." for reason in skipped] + [teams.team_warning(team)]
    if any(notes):
        tell(stack, "Not all of that team can be used", "\n".join(filter(None, notes)))


def save_new(stack: ScreenStack, team: Team) -> Path | None:
    """Save a team in a new file, adding a number to its name if the name is taken.

    Return the file's path. If saving fails, show why and return None.
    """
    with errors_in_dialog(stack, "The team was not saved"):
        name, path = library.add(team)
        stack.toast(f"Saved “{name}”.")
        return path
    return None


def good_at(summary: teams.TeamSummary) -> str:
    """Return a sentence on how long a team has trained, and on its strongest rewards."""
    strongest = sorted(summary.rewards.items(), key=lambda pair: -abs(pair[1]))[:3]
    aims = [
        f"{'not ' * (weight < 0)}{REWARDS[name].label.lower()}"
        for name, weight in strongest
        if weight
    ]
    if not summary.ticks:
        return f"Not trained here. It fills a side from {count(summary.soldiers, 'brain')}."
    return f"Trained {clock_time(summary.ticks)}" + f" to {', '.join(aims)}" * bool(aims) + "."


def kit_and_time(team: Team) -> str:
    """Return a phrase that gives a team's kits and its training time."""
    carried = dict.fromkeys(soldier.kit for soldier in team.soldiers)
    return f"{', '.join(kits()[kit].label.lower() for kit in carried)}, {clock_time(team.ticks)}"


def saved_item(
    entry: library.TeamListing, on_choice: Callable[[Path], object], for_melee: bool = False
) -> ListItem:
    """Return the card for one of the player's team files.

    Picking it passes the path to `on_choice`. With `for_melee`, the card's preview shows the team
    playing Fight or Flight.
    """
    choose, summary = partial(on_choice, entry.path), entry.summary
    if summary is None:
        return ListItem(entry.path.name, describe(entry), choose, faulty=True)
    preview = partial(_team_preview, entry.path, for_melee)
    badge = origin_of(entry.path) + (f"  ·  {summary.rating.points:,}" if summary.rating else "")
    return ListItem(summary.name, good_at(summary), choose, False, preview, badge, summary.kits)


def team_items(
    on_choice: Callable[[Path], object], for_melee: bool = False
) -> dict[Path, ListItem]:
    """Return a card for each team of the roster and each built-in team, by path.

    Picking one passes `on_choice` its path. With `for_melee`, the packs (the built-in teams for
    Fight or Flight) come first, and the other built-in teams are left out.
    """

    def card(path: Path, label: OpponentLabel) -> ListItem:
        preview = partial(_team_preview, path, for_melee or path.stem in PACKS)
        title, choose = built_in_title(path.stem), partial(on_choice, path)
        return ListItem(title, label.about, choose, False, preview, label.rank, _kits_of(path))

    def built_in(labels: dict[str, OpponentLabel]) -> dict[Path, ListItem]:
        return {paths[name]: card(paths[name], each) for name, each in labels.items()}

    paths = library.built_in_teams()
    saved = {each.path: saved_item(each, on_choice, for_melee) for each in roster()}
    packs = built_in(PACKS)
    return packs | saved if for_melee else saved | built_in(TACTICS_TEAMS) | packs


def pick_team(
    stack: ScreenStack,
    title: str,
    on_choice: Callable[[Path], object],
    first: Sequence[ListItem] = (),
) -> None:
    """Ask the player for a team, and pass its path to `on_choice`.

    The `first` cards lead the list.
    """
    items = [*first, *team_items(on_choice).values()]
    pick(stack, title, items, text="Teams that you save or import appear here too.")


@cache
def _kits_of(built_in: Path) -> tuple[str, ...]:
    return teams.summarise(built_in).kits


def _team_preview(path: Path, as_pack: bool) -> Preview | None:
    try:
        team = teams.load_team(path)
    except InputError:  # the error is shown if the player picks this team
        return None
    return (
        DrillShow(team, levels.built_in_level("fight"), ours=1)
        if as_pack or isinstance(team.level, MeleeLevel)
        else team_preview(team)
    )


def stand_in_items(on_choice: Callable[[Nemesis], object]) -> list[ListItem]:
    """Return a row for each of the player's stand-ins.

    Picking one passes its nemesis to `on_choice`. A stand-in is a model of how the player plays,
    which the Nemesis mode fits for each weapon.
    """

    def take(nemesis: Nemesis) -> None:
        list(warmup.warm_up_nemesis())
        on_choice(nemesis)

    items = []
    for weapon in WAVE_KINDS:
        with contextlib.suppress(InputError):  # the Nemesis screen reports a damaged file
            if (nemesis := nemeses.own_nemesis(weapon)) and nemesis.footage:
                about = f"Plays as you did in {count(nemesis.waves, 'wave')} of Nemesis."
                title = f"Your stand-in, with the {weapon}"
                items.append(ListItem(title, about, partial(take, nemesis)))
    return items
