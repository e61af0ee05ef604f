"""The dialogs for choosing a side's commander, and for waiting while a general chooses."""

from collections.abc import Callable
from functools import partial

from game.modes.commands import Commander
from game.modes.match import trial_lead
from game.modes.scouting import needs_trials, with_openings
from game.modes.spec import MatchSpec
from game.training.scheduled_jobs import ScheduledJob
from game.ui.screen_stack import ScreenStack
from game.ui.screens.dialogs import Dialog, pick
from game.ui.widgets.listing import ListItem

COMMANDERS = {
    Commander.PLAYER: ("You", "You give orders during the battle, and can pause to think."),
    Commander.NOBODY: (
        "Nobody",
        "They follow any plan that they have, and get no more orders.",
    ),
    Commander.CORPORAL: ("Corporal", "Easy. Picks any opening, and sticks to it whatever happens."),
    Commander.CAPTAIN: ("Captain", "Medium. Picks a sound opening, and drops it if it goes badly."),
    Commander.GENERAL: ("General", "Hard. Tries every opening against the enemy, and reacts fast."),
}
"""The name on screen of each commander that can be chosen, and a description."""


def pick_commander(
    stack: ScreenStack, now: Commander, on_choice: Callable[[Commander], object], may_be_you: bool
) -> None:
    """Ask who is to command a side."""
    offered = [each for each in COMMANDERS if may_be_you or each != Commander.PLAYER]
    items = [ListItem(*COMMANDERS[each], partial(on_choice, each)) for each in offered]
    text = "The computer sees only what you see. If the team has a plan, it opens with that."
    pick(stack, "Who commands them?", items, text=text, start=offered.index(now))


def with_openings_chosen(
    stack: ScreenStack, spec: MatchSpec, on_done: Callable[[MatchSpec], object]
) -> None:
    """Call `on_done` with a battle that can start at once. A worker fights any general's trials."""
    if not needs_trials(spec):
        on_done(spec)
        return
    job = ScheduledJob(with_openings, spec.with_layout_drawn(), trial_lead)

    def look() -> None:
        if not job.away:
            dialog.choose(lambda: on_done(job.result()))

    dialog = Dialog(stack, "One moment", "The general is trying out openings.", work=look)
    dialog.show()
