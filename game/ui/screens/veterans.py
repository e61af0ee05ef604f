"""Dialogs for bringing trained squads (veterans) to a mission, and for making an army of them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from game.play.campaign import check_own
from game.storage import campaign, library
from game.training.missions import Mission
from game.training.team import Team, mix
from game.ui.screen_stack import ScreenStack
from game.ui.screens import pickers
from game.ui.screens.dialogs import Dialog, errors_in_dialog, pick
from game.ui.screens.muster import muster_slider, rebalanced
from game.ui.widgets.base import Callback
from game.ui.widgets.layout import Column

_MOST_SQUADS = 5  # in an army


def pick_veterans(stack: ScreenStack, on_choice: Callable[[Team], object]) -> None:
    """Ask for a campaign squad or a saved team, and hand it to `open_own`."""
    load = partial(open_own, stack, on_choice)
    entries = [*campaign.squads(), *library.saved_teams()]
    text = "All the training that they have had counts against par."
    empty = "None yet. Each mission's squad appears here, and so does any team that you save."
    pick(stack, "Your veterans", [pickers.saved_item(each, load) for each in entries], empty, text)


def open_own(stack: ScreenStack, on_choice: Callable[[Team], object], path: Path) -> None:
    """Load a team and pass it to `on_choice`, if the player trained it from scratch.

    A team that comes from a built-in or imported team is refused with a dialog.
    """

    def take(team: Team) -> None:
        with errors_in_dialog(stack, "That team cannot take part"):
            check_own(team)
            on_choice(team)

    pickers.open_team(stack, path, take)


class ArmyDraft:
    """The choice of how many soldiers each squad sends to a mission's battle.

    `squad` returns the mission's own squad. The player can add other squads as allies.
    """

    def __init__(self, stack: ScreenStack, mission: Mission, squad: Callable[[], Team]) -> None:
        self._stack, self._mission, self._squad = stack, mission, squad
        self._allies: list[Team] = []
        self._counts = [mission.spec.side]

    def army(self) -> Team:
        """Return the army as currently chosen, as one team."""
        teams = zip([self._squad(), *self._allies], self._counts, strict=True)
        parts = [(team, count) for team, count in teams if count]
        return parts[0][0] if len(parts) == 1 else mix("Your army", parts)

    def show(self, fight: Callback) -> None:
        """Open the dialog for changing the army. Its "To battle" button calls `fight`."""

        def join(team: Team) -> None:
            self._allies.append(team)
            counts = [*self._counts, 0]
            self._counts = rebalanced(counts, len(self._allies), sum(counts) // len(counts))
            self.show(fight)

        def put(counts: list[int]) -> None:
            self._counts = counts

        labels = {
            n: f"{team.name}, {pickers.kit_and_time(team)}" + " (this squad)" * (n == 0)
            for n, team in enumerate([self._squad(), *self._allies])
        }
        body = Column(*(muster_slider(s, n, lambda: self._counts, put) for n, s in labels.items()))
        choices: dict[str, Callback] = {"To battle": fight}
        if len(labels) < _MOST_SQUADS:
            choices["Call up veterans"] = partial(pick_veterans, self._stack, join)
        text = "These will fight. All their squads' training counts against par."
        if most := self._mission.spec.of_each_kit:
            text += f" There are only {most} of each kit, and any soldier without one stays behind."
        dialog = Dialog(
            self._stack, "Your army", text, choices, dismiss="Close", body=body, width=560
        )
        dialog.show()
