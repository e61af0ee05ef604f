"""Dialogs for bringing trained squads (veterans) to a mission, and for making an army of them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from game.play.campaign import MissionSession, check_own
from game.storage.roster import roster
from game.training.missions import Mission
from game.training.team import Team
from game.ui.screen_stack import ScreenStack
from game.ui.screens import pickers
from game.ui.screens.dialogs import Dialog, errors_in_dialog, pick
from game.ui.screens.forecast import forecast_line
from game.ui.screens.muster import muster_slider, rebalanced
from game.ui.widgets.base import Callback
from game.ui.widgets.layout import Column

_MOST_SQUADS = 5  # in an army


def pick_veterans(
    stack: ScreenStack, mission: Mission, on_choice: Callable[[Team], object]
) -> None:
    """Ask for a campaign squad or a saved team, and hand it to `open_own`."""
    load = partial(open_own, stack, mission, on_choice)
    entries = roster()
    text = "All the training that they have had counts against par."
    empty = "None yet. Each mission's squad appears here, and so does any team that you save."
    pick(stack, "Your veterans", [pickers.saved_item(each, load) for each in entries], empty, text)


def open_own(
    stack: ScreenStack, mission: Mission, on_choice: Callable[[Team], object], path: Path
) -> None:
    """Load a team and pass it to `on_choice`, or say why it cannot join the mission."""

    def take(team: Team) -> None:
        with errors_in_dialog(stack, "That team cannot take part"):
            check_own(team, mission)
            on_choice(team)

    pickers.open_team(stack, path, take)


def choose_army(stack: ScreenStack, session: MissionSession, fight: Callback) -> None:
    """Ask how many soldiers each squad sends to a mission's battle. "To battle" calls `fight`."""

    def join(team: Team) -> None:
        session.allies.append(team)
        counts = [*session.counts, 0]
        put(rebalanced(counts, len(session.allies), sum(counts) // len(counts)))
        choose_army(stack, session, fight)

    def put(counts: list[int]) -> None:
        session.counts = counts

    labels = [
        f"{team.name}, {pickers.kit_and_time(team)}" + " (this squad)" * (n == 0)
        for n, team in enumerate([session.drill.team(), *session.allies])
    ]
    forecast = session.scores.forecast
    assert forecast is not None
    sliders = (muster_slider(s, n, lambda: session.counts, put) for n, s in enumerate(labels))
    body = Column(*sliders, forecast_line(forecast))
    choices: dict[str, Callback] = {"To battle": fight}
    if len(labels) < _MOST_SQUADS:
        choices["Call up veterans"] = partial(pick_veterans, stack, session.mission, join)
    text = "These will fight. All their squads' training counts against par."
    if most := session.mission.spec.of_each_kit:
        text += f" There are only {most} of each kit, and any soldier without one stays behind."
    dialog = partial(Dialog, dismiss="Close", body=body, width=560, work=forecast.advance)
    dialog(stack, "Your army", text, choices).show()
