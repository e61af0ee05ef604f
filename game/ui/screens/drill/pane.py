"""The middle of the drill screen, which differs with the scenario."""

from collections.abc import Iterator

from pygame import FRect

from game.play.session import TrainingSession
from game.ui import theme
from game.ui.pace import Pace
from game.ui.player_input import AimingField, PlayerInput
from game.ui.screen_stack import ScreenStack
from game.ui.views.camera import Camera
from game.ui.widgets.base import Cutter, Widget
from game.ui.widgets.layer import Shortcuts


class DrillPane(AimingField):
    """Shows the session's present drill. While the player is in it, the mouse aims."""

    def __init__(
        self, stack: ScreenStack, session: TrainingSession, player_input: PlayerInput, pace: Pace
    ) -> None:
        super().__init__(FRect(), player_input)
        self.drill, self._pace = session.drill, pace
        self._stack, self._session = stack, session

    @property
    def camera(self) -> Camera:
        """How the world maps to the screen."""
        raise NotImplementedError

    def update(self, seconds: float) -> None:
        """Let time pass, and take up the drill's events."""

    def surround(self, middle: Cutter) -> Iterator[Widget]:
        """Any controls that go round the pane, cut from its room."""
        return iter(())

    def tools(self, rect: FRect) -> Iterator[Widget]:
        """This pane's controls, laid out in the toolbar's `rect`."""
        raise NotImplementedError

    def hints(self, by_keyboard: bool) -> list[str]:
        """Phrases for the status bar. `by_keyboard` is whether the pane has the focus ring."""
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
        """End any drag of a piece."""

    def cancel(self) -> bool:
        """Back out of a tool or a drag, if there is one."""
        return False

    def shortcuts(self) -> Shortcuts:
        """The keys that only this kind of pane has."""
        return {}
