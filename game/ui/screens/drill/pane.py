"""The middle of the drill screen, which differs with the scenario."""

from collections.abc import Iterator

from pygame import FRect

from game.play.session import TrainingSession
from game.ui import theme
from game.ui.pace import Pace
from game.ui.player_input import PlayerInput
from game.ui.screen_stack import ScreenStack
from game.ui.views.ground import Camera
from game.ui.widgets import Shortcuts, Widget


class DrillPane(Widget):
    """Shows the workshop's present drill, and takes the mouse for it."""

    def __init__(
        self, stack: ScreenStack, session: TrainingSession, player_input: PlayerInput, pace: Pace
    ) -> None:
        super().__init__(FRect(), "Arena")
        self.drill, self._pace = session.drill, pace
        self._stack, self._session, self._player_input = stack, session, player_input

    @property
    def camera(self) -> Camera:
        """How the world maps to the screen."""
        raise NotImplementedError

    def update(self, seconds: float) -> None:
        """Let time pass, and take up the drill's events."""

    def tools(self, rect: FRect) -> Iterator[Widget]:
        """Its own controls, for the toolbar."""
        raise NotImplementedError

    def hints(self, by_keyboard: bool) -> list[str]:
        """What can be done in it now. `by_keyboard` is whether it has the focus ring."""
        raise NotImplementedError

    def marks(self) -> Iterator[tuple[int, str, theme.Colour]]:
        """The slots of the next to be replaced and of the best, each with a sprite and a colour."""
        if (worst := self.drill.worst()) is not None:
            yield worst, "cross", theme.PINK
        if (best := self.drill.best()) is not None:
            yield best, "star", theme.YELLOW

    def celebrate(self) -> None:
        """Show that a milestone has been set."""

    def put_down(self) -> None:
        """End any drag."""

    def cancel(self) -> bool:
        """Back out of a tool or a drag, if there is one."""
        return False

    def shortcuts(self) -> Shortcuts:
        """Its own keys."""
        return {}
