"""The base class for views of the top-down worlds."""

from pygame import FRect

from game.ui.canvas import Canvas
from game.ui.views.camera import Camera
from game.ui.views.effects import Effects
from game.ui.views.ground import Ground
from game.ui.views.motion_policy import MotionPolicy
from game.ui.views.viewport import Framing

# SDL blits a third faster to an x that is a multiple of four pixels. The camera is snapped to that
# only on a dense display (this many pixels per layout unit), where the steps are too small to see.
_ALIGNMENT, _DENSE = 4, 2.5


class View:
    """Draws a world, with its ground and effects. The view's `viewport` must be put in a layout."""

    viewport: Framing

    def __init__(self, motion_policy: MotionPolicy) -> None:
        self.motion_policy, self.effects, self.ground = motion_policy, Effects(), Ground()

    def update(self, seconds: float) -> None:
        """Advance by `seconds`, and turn the world's events since the last frame into effects."""
        self.motion_policy.update(seconds)
        self.effects.update(seconds)

    def draw(self, canvas: Canvas, rect: FRect, still: bool = False) -> None:
        """Draw the world over `rect`, which may be larger than the viewport.

        Pass `still` for a world that has stopped, so that it is not interpolated between ticks.
        """
        camera = self.motion_policy.look(self.viewport.camera).showing(rect)
        if canvas.scale >= _DENSE:
            camera = camera.aligned(_ALIGNMENT / canvas.scale)
        with canvas.clipped(rect):
            self._paint(canvas, camera, 1.0 if still else self.motion_policy.pace.blend)

    def show(self, canvas: Canvas, rect: FRect) -> None:
        """Make `rect` the viewport's whole space, and `draw` the world there."""
        self.viewport.room = rect
        self.draw(canvas, rect)

    def _paint(self, canvas: Canvas, camera: Camera, blend: float) -> None:
        raise NotImplementedError
