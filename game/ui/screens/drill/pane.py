"""The base class of the drill screen's main view, which differs with the kind of drill."""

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
    """The widget that shows the session's drill. While the player is playing, the mouse aims."""

    view: View

    def __init__(
        self, stack: ScreenStack, session: TrainingSession, player_input: PlayerInput, pace: Pace
    ) -> None:
        super().__init__(player_input)
        self.drill, self._motion_policy = session.drill, stack.motion_policy(pace)
        self._stack, self._session = stack, session

    @property
    def camera(self) -> Camera:
        """The camera that maps the world to the screen."""
        return self.view.viewport.camera

    def update(self, seconds: float) -> None:
        """Advance the view by `seconds`, turning the drill's new events into effects."""
        self._motion_policy.fighting = self.drill.person is not None
        self.view.update(seconds)

    def kit_choice(self) -> LayoutPart | None:
        """Return the buttons that choose the squad's or the player's kit, if there is a choice."""
        return None

    def tools(self) -> LayoutPart | None:
        """Return the page of tools for editing the arena, or None if it cannot be edited."""
        return None

    def footer(self) -> LayoutPart | None:
        """Return a panel of thumbnails of the fields (the copies of the map in play), if any."""
        return None

    def vitals(self) -> LayoutPart:
        """Return the display of the player's health and score, shown while they are playing."""
        raise NotImplementedError

    def hints(self, by_keyboard: bool) -> list[str]:
        """Return short hints on the controls that work at the moment.

        `by_keyboard` is whether the pane has the focus ring.
        """
        raise NotImplementedError

    def marks(self) -> Iterator[tuple[int, str, theme.Colour]]:
        """Yield (slot, icon, colour) for the favourites, the next to be replaced and the best."""
        for slot in self.drill.squad.population.spared:
            yield slot, "heart", theme.PINK
        if (worst := self.drill.worst()) is not None:
            yield worst, "cross", theme.PINK
        if (best := self.drill.best()) is not None:
            yield best, "star", theme.YELLOW

    def celebrate(self) -> None:
        """Show that a milestone has been set."""

    def end_drag(self) -> None:
        """End any drag of a piece of the arena, such as a wall or a flag."""

    def cancel(self) -> bool:
        """Cancel the current tool or drag, and return whether there was one."""
        return False

    def shortcuts(self) -> Shortcuts:
        """Return the keys that only this kind of pane has."""
        return {}
