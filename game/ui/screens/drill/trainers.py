"""The dialogs for choosing how a squad is trained at Fight or Flight."""

from functools import partial

from game.play.session import TrainingSession
from game.ui.screen_stack import ScreenStack
from game.ui.screens.dialogs import Dialog, pick
from game.ui.widgets.base import Callback
from game.ui.widgets.listing import ListItem
from game.worlds.melee.state import Task

_LIVE = "Live"
_METHODS = {
    "best": ("Fastest", "Extra senses, two parents, and selection that favours all-rounders."),
    "mode-mutation": (
        "Growing modes",
        "Brains can grow a second way to behave, and learn when to switch to it.",
    ),
    "1mode": ("One mode", "The same, with no new modes, to compare."),
    "mm-d": ("Duplicated modes", "A new mode starts as a copy of an old one."),
    "mm-r": ("Random modes", "A new mode starts at random, and idle modes are deleted."),
}


def current(session: TrainingSession) -> str:
    """Return the name, as the player sees it, of the trainer in use."""
    run = session.drill.run
    return _LIVE if run is None else _METHODS.get(run.trainer, [run.trainer])[0]


def choose(stack: ScreenStack, session: TrainingSession, tasks: tuple[Task, ...]) -> None:
    """Let the player pick a trainer, or resume the squad's last run if it was for these `tasks`."""
    about = "Replaces one team at a time, by your sliders and milestones."
    items = [ListItem(_LIVE, about, partial(session.train_by, None))]
    run = session.squad.past_run
    if run and not session.drill.run and run.tasks == tasks:
        where = f"Generation {run.generation}, with the bot at {run.bot_speed:.0%} speed."
        items.append(ListItem("Resume the last run", where, partial(session.train_by, run)))
    items += [
        ListItem(title, about, partial(_ask_start, stack, session, name))
        for name, (title, about) in _METHODS.items()
    ]
    pick(stack, "Choose a trainer", items)


def _ask_start(stack: ScreenStack, session: TrainingSession, name: str) -> None:
    choices: dict[str, Callback] = {
        "New brains": partial(session.start_run, name, fresh=True),
        "This squad": partial(session.start_run, name, fresh=False),
    }
    text = "Either way, Undo brings the squad back."
    Dialog(stack, "Start from what?", text, choices).show()
