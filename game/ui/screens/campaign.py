"""The campaign's map screen, from which the player opens a mission."""

import contextlib
from functools import partial

from game.errors import InputError
from game.play.campaign import MissionSession, lock_on, next_mission
from game.storage import campaign
from game.training.missions import Mission, Star
from game.training.team import Team
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens import pickers
from game.ui.screens.briefing import BriefingScreen
from game.ui.screens.chrome import Screen
from game.ui.screens.dialogs import offer_trash
from game.ui.screens.mission import MissionScreen
from game.ui.screens.veterans import pick_veterans
from game.ui.views.campaign_map import CampaignMap, MissionMarker
from game.ui.widgets.base import Callback, LayoutPart
from game.ui.widgets.layer import Help
from game.ui.widgets.text import Label

_ABOUT = (
    "Each mission is a puzzle, with a star for its goal, one for beating par and one for a twist. "
    "Stars open more missions, and a boss opens the next chapter. Each mission keeps its squad, "
    "and you can take any squad of yours into another."
)
_DAMAGED = "The campaign cannot be opened"


def open_campaign(stack: ScreenStack) -> None:
    """Open the campaign: at its first lesson for a newcomer, and at the map for anyone else."""
    try:
        stars = campaign.load_stars()
    except InputError as error:
        offer_trash(stack, _DAMAGED, error, campaign.progress_path(), partial(open_campaign, stack))
        return
    stack.show(screen := CampaignScreen(stack, stars))
    if not stars:
        screen.start(campaign.missions()[0], None)


class CampaignScreen(Screen):
    """The map of the missions. The first that is open and not yet won has the focus."""

    starts_focused = True

    def __init__(self, stack: ScreenStack, stars: campaign.Stars) -> None:
        super().__init__(stack)
        self.stars = stars

    def help(self) -> Help:
        return Help(_ABOUT)

    def layout(self, canvas: Canvas) -> None:
        before = self.stars
        with contextlib.suppress(InputError):
            self.stars = campaign.load_stars()
        if self.stars != before:
            self.focus = None
        super().layout(canvas)

    def build(self, canvas: Canvas) -> LayoutPart:
        missions = campaign.missions()
        stops = [
            MissionMarker(n, each, self.stars, self.brief) for n, each in enumerate(missions, 1)
        ]
        earned = sum(len(self.stars.get(each.key, ())) for each in missions)
        words = f"{earned} of {len(Star) * len(missions)} stars"
        if retired := sum(map(len, self.stars.values())) - earned:
            words += f", and {retired} from retired missions"
        total = Label(words, 15, theme.YELLOW, bold=True)
        return self.page("Campaign", CampaignMap(stops), total, LayoutPart())

    def brief(self, mission: Mission) -> None:
        """Show a mission's briefing with a choice of squads, or say why the mission is locked."""
        stack = self._stack
        if lock := lock_on(mission, self.stars):
            stack.toast(lock)
            return
        try:
            squad = campaign.load_squad(mission)
        except InputError as error:
            again = partial(self.brief, mission)
            offer_trash(stack, _DAMAGED, error, campaign.squad_path(mission), again)
            return
        choices: dict[str, Callback] = {}
        if squad:
            choices["Carry on"] = partial(self.start, mission, squad, resumed=True)
        start = partial(self.start, mission)
        if mission.issued:
            choices["Start afresh" if squad else "Take command"] = partial(start, None)
        else:
            choices["Start with recruits"] = partial(start, None)
            choices["Bring veterans"] = partial(pick_veterans, stack, mission, start)
        BriefingScreen(stack, mission, self.stars.get(mission.key, ()), choices).show()

    def start(self, mission: Mission, team: Team | None, resumed: bool = False) -> None:
        """Open a mission with `team`, or with a new squad if `team` is None.

        `resumed` means that `team` is the mission's own saved squad, which carries on where it was.
        """
        stack = self._stack
        session = MissionSession(mission, team, stack.rng, resumed)
        session.credit(self.stars.get(mission.key, ()))
        if session.awarded or team:
            session.lesson.clear()
        stack.visit(MissionScreen(stack, session, self))
        if team and resumed:
            pickers.warn(stack, team)

    def move_on(self, after: Mission) -> None:
        """Show the next mission's briefing, or say what is needed to unlock that mission."""
        if mission := next_mission(self.stars, after):
            self.brief(mission)
        elif locks := list(
            filter(None, (lock_on(each, self.stars) for each in campaign.missions()))
        ):
            self._stack.toast(f"The next mission is shut. {locks[0]} Pars and twists count too.")
