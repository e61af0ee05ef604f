"""What the views of the top-down worlds have in common."""

from pygame import FRect

from game.ui.canvas import Canvas
from game.ui.views.camera import Camera
from game.ui.views.effects import Effects
from game.ui.views.ground import Ground
from game.ui.views.motion_policy import MotionPolicy
from game.ui.views.viewport import Framing

# SDL copies a third faster to a multiple of four pixels. On a dense display nobody sees the step.
_ALIGNMENT, _DENSE = 4, 2.5


class View:
    """A picture of a world for an `motion_policy`. Give its `viewport` a place in a layout."""

    viewport: Framing

    def __init__(self, motion_policy: MotionPolicy) -> None:
        self.motion_policy, self.effects, self.ground = motion_policy, Effects(), Ground()

    def update(self, seconds: float) -> None:
        """Let time pass, and take up the events since the last frame."""
        self.motion_policy.update(seconds)
        self.effects.update(seconds)

    def draw(self, canvas: Canvas, rect: FRect, still: bool = False) -> None:
        """Fill `rect`, which may reach beyond the viewport. A world that has stopped is `still`."""
        camera = self.motion_policy.look(self.viewport.camera).showing(rect)
        if canvas.scale >= _DENSE:
            camera = camera.aligned(_ALIGNMENT / canvas.scale)
        with canvas.clipped(rect):
            self._paint(canvas, camera, 1.0 if still else self.motion_policy.pace.blend)

    def show(self, canvas: Canvas, rect: FRect) -> None:
        """Fit the world in `rect`, and `draw` it there."""
        self.viewport.room = rect
        self.draw(canvas, rect)

    def _paint(self, canvas: Canvas, camera: Camera, blend: float) -> None:
        raise NotImplementedError
