"""The loading screen, which is shown while the numba kernels compile."""

import threading
from collections.abc import Collection, Iterator

from pygame import FRect

from game.training import warmup
from game.ui import art, theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.views.camera import Camera
from game.ui.views.ground import Ground
from game.ui.views.terrain import GroundPlot
from game.ui.widgets.base import Callback, LayoutPart, Picture
from game.ui.widgets.layer import Layer, Shortcuts
from game.ui.widgets.layout import Column, FixedWidth, Overlay, Pinned
from game.ui.widgets.panel import Panel
from game.ui.widgets.text import Label, aside
from game.worlds.terrains import SAND

_EXPLAIN_AFTER = 1.5  # seconds; loading kernels that are already compiled takes less than this
_LOGO_WIDTH = 520


def logo() -> LayoutPart:
    """Return a picture of the game's logo."""
    height = _LOGO_WIDTH * art.drawing("logo").box.h / art.drawing("logo").box.w

    def paint(canvas: Canvas, rect: FRect) -> None:
        art.icon(canvas, "./logo", rect.center, _LOGO_WIDTH, theme.OURS)

    return Picture(paint, (_LOGO_WIDTH, height))


def once_ready(
    stack: ScreenStack, on_done: Callback, parts: Collection[str] = warmup.MOST_MODES
) -> None:
    """Call `on_done` as soon as the named `parts` of the warm-up have been compiled and loaded.

    A loading screen is shown during any wait, and is closed before `on_done` is called.
    """

    def go_on() -> None:
        stack.go_home()
        on_done()

    if stack.kernel_loader.has(parts):
        on_done()
    else:
        stack.visit(LoadingScreen(stack, stack.kernel_loader.until(parts), len(parts), go_on))


class EmptyYard:
    """The bare ground behind the logo, shown until the kernels for a battle are ready."""

    def __init__(self) -> None:
        self._ground = Ground()

    def draw(self, canvas: Canvas, rect: FRect) -> None:
        """Fill `rect` with the ground."""
        self._ground.draw_plot(canvas, Camera(rect, 1.3), GroundPlot(SAND))


class LoadingScreen(Layer):
    """A screen that shows a progress bar while `work` runs in a thread, and then calls `on_done`.

    `work` yields the name of each step as the step begins. `steps` is the number of steps.
    """

    def __init__(
        self, stack: ScreenStack, work: Iterator[str], steps: int, on_done: Callback
    ) -> None:
        super().__init__()
        self._stack = stack
        self._work, self._count, self._then = work, steps, on_done
        self._steps: list[str] = []
        self._yard = EmptyYard()
        self._error: Exception | None = None
        self._waited = self._progress = 0.0
        self._thread = threading.Thread(target=self._compile, daemon=True)
        self._thread.start()

    def build(self, canvas: Canvas) -> LayoutPart:
        def explanation() -> str:
            words = "This part is being compiled, so later starts are quick. Esc goes back."
            return words if self._waited > _EXPLAIN_AFTER else ""

        step = Label(lambda: "".join(self._steps[-1:]) + "…", bold=True, anchor="center")
        bar = Picture(lambda canvas, rect: canvas.meter(rect, self._progress, theme.YELLOW), (0, 8))
        progress = Pinned(
            "center", FixedWidth(480, Panel(Column(step, bar, aside(explanation, "center"))))
        )
        return Overlay(Picture(self._yard.draw), Pinned("center", Column(logo(), progress, gap=24)))

    def shortcuts(self) -> Shortcuts:
        return {"escape": self._stack.go_home}

    def update(self, seconds: float) -> None:
        self._waited += seconds
        # Creep towards the end of the present step, whose length is not known.
        lag = len(self._steps) / self._count - self._progress
        self._progress += lag * min(seconds * self._count / 8, 1.0)
        self._thread.join(0.01)
        if self._error:
            raise self._error
        if not self._thread.is_alive():
            self._then()

    def _compile(self) -> None:
        try:
            for step in self._work:
                self._steps.append(step)
        except Exception as error:  # raised again in the main thread
            self._error = error
