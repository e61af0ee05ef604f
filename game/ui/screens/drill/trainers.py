"""Choosing how a squad is trained at Fight or Flight."""

from collections.abc import Callable
from functools import partial

from game.play.session import TrainingSession
from game.ui.screen_stack import ScreenStack
from game.ui.screens.dialogs import Dialog, pick
from game.ui.widgets.listing import Item

_LIVE = "rtNEAT, live"
_METHODS = {
    "best": ("Fastest", "Ours: extra senses, crossover, and selection that favours all-rounders."),
    "mode-mutation": (
        "Mode mutation",
        "The paper's: NSGA-II on four goals, with brains that can grow new modes.",
    ),
    "1mode": ("One mode", "The paper's control: the same, with no new modes."),
    "mm-d": ("Duplicated modes", "MM(D): a new mode starts as a copy of an old one."),
    "mm-r": ("Random modes", "MM(R): a new mode starts at random, and idle modes are deleted."),
}


def current(session: TrainingSession) -> str:
    """The name of the trainer in use."""
    climb = session.squad.active_climb
    return _LIVE if climb is None else _METHODS.get(climb.trainer, [climb.trainer])[0]


def choose(stack: ScreenStack, session: TrainingSession) -> None:
    """Offer the trainers, and the squad's last run if it was for these tasks."""
    about = "Replaces one team at a time, by your sliders and milestones."
    items = [Item(_LIVE, about, session.stop_climbing)]
    climb = session.squad.climb
    if climb and not session.squad.climbing and climb.tasks == session.drill.level.tasks:
        where = f"Generation {climb.generation}, with the bot at {climb.bot_speed:.0%} speed."
        items.append(Item("Resume the last run", where, partial(session.climb, climb)))
    items += [
        Item(title, about, partial(_ask_start, stack, session, name))
        for name, (title, about) in _METHODS.items()
    ]
    pick(stack, "Choose a trainer", items, "")


def _ask_start(stack: ScreenStack, session: TrainingSession, name: str) -> None:
    choices: dict[str, Callable[[], object]] = {
        "New brains": partial(session.start_climb, name, fresh=True),
        "This squad": partial(session.start_climb, name, fresh=False),
    }
    text = "The paper starts from new brains. Either way, Undo brings the squad back."
    stack.open(Dialog(stack, "Start from what?", text, choices))
