"""The view of the drill screen, which differs with the scenario."""

from collections.abc import Iterator

from game.play.session import TrainingSession
from game.ui import theme
from game.ui.pace import Pace
from game.ui.player_input import AimingArea, PlayerInput
from game.ui.screen_stack import ScreenStack
from game.ui.views.camera import Camera
from game.ui.views.view import View
from game.ui.widgets.base import LayoutPart
from game.ui.widgets.layer import Shortcuts


class DrillPane(AimingArea):
    """Shows the session's present drill. While the player is in it, the mouse aims."""

    view: View

    def __init__(
        self, stack: ScreenStack, session: TrainingSession, player_input: PlayerInput, pace: Pace
    ) -> None:
        super().__init__(player_input)
        self.drill, self._motion_policy = session.drill, stack.motion_policy(pace)
        self._stack, self._session = stack, session

    @property
    def camera(self) -> Camera:
        """How the world maps to the screen."""
        return self.view.viewport.camera

    def update(self, seconds: float) -> None:
        """Let time pass, and take up the drill's events."""
        self._motion_policy.fighting = self.drill.person is not None
        self.view.update(seconds)

    def kit_choice(self) -> LayoutPart | None:
        """What the squad or the player carries, if that can be chosen."""
        return None

    def tools(self) -> LayoutPart | None:
        """The page for building, if there is anything to build."""
        return None

    def footer(self) -> LayoutPart | None:
        """The other fields, in small."""
        return None

    def vitals(self) -> LayoutPart:
        """The health and score of the player, while they are in it."""
        raise NotImplementedError

    def hints(self, by_keyboard: bool) -> list[str]:
        """Phrases on what works now. `by_keyboard` is whether the pane has the focus ring."""
        raise NotImplementedError

    def marks(self) -> Iterator[tuple[int, str, theme.Colour]]:
        """The slots of the next to go, the favourites and the best, with an icon and a colour."""
        for slot in self.drill.squad.population.spared:
            yield slot, "heart", theme.PINK
        if (worst := self.drill.worst()) is not None:
            yield worst, "cross", theme.PINK
        if (best := self.drill.best()) is not None:
            yield best, "star", theme.YELLOW

    def celebrate(self) -> None:
        """Show that a milestone has been set."""

    def put_down(self) -> None:
        """End any drag of a piece."""

    def cancel(self) -> bool:
        """Back out of a tool or a drag, if there is one."""
        return False

    def shortcuts(self) -> Shortcuts:
        """The keys that only this kind of pane has."""
        return {}
