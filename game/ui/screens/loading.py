"""What is shown while the kernels compile."""

import threading
from collections.abc import Collection, Iterator

from pygame import FRect

from game.training import warmup
from game.ui import art, theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.views.camera import Camera
from game.ui.views.ground import Ground
from game.ui.views.terrain import SAND, GroundPlot
from game.ui.widgets.base import Callback, LayoutPart, Picture
from game.ui.widgets.layer import Layer, Shortcuts
from game.ui.widgets.layout import Column, FixedWidth, Overlay, Pinned
from game.ui.widgets.panel import Panel
from game.ui.widgets.text import Label, aside

_PATIENCE = 1.5  # seconds; a warm start is over before this
_LOGO_WIDTH = 520


def logo() -> LayoutPart:
    """The game's name."""
    height = _LOGO_WIDTH * art.drawing("logo").box.h / art.drawing("logo").box.w

    def paint(canvas: Canvas, rect: FRect) -> None:
        art.icon(canvas, "./logo", rect.center, _LOGO_WIDTH, theme.OURS)

    return Picture(paint, (_LOGO_WIDTH, height))


def once_ready(
    stack: ScreenStack, then: Callback, parts: Collection[str] = warmup.MOST_MODES
) -> None:
    """Call `then` as soon as those parts of the warm-up are done, on the screen that is on show."""

    def go_on() -> None:
        stack.go_home()
        then()

    if stack.preparation.has(parts):
        then()
    else:
        stack.visit(LoadingScreen(stack, stack.preparation.until(parts), len(parts), go_on))


class EmptyYard:
    """What is behind the logo until there can be a battle."""

    def __init__(self) -> None:
        self._ground = Ground()

    def draw(self, canvas: Canvas, rect: FRect) -> None:
        """Fill the rectangle."""
        self._ground.draw_plot(canvas, Camera(rect, 1.3), GroundPlot(SAND))


class LoadingScreen(Layer):
    """Runs `work`, which names each of its `steps`, in another thread; then calls `then`."""

    def __init__(self, stack: ScreenStack, work: Iterator[str], steps: int, then: Callback) -> None:
        super().__init__()
        self._stack = stack
        self._work, self._count, self._then = work, steps, then
        self._steps: list[str] = []
        self._yard = EmptyYard()
        self._error: Exception | None = None
        self._waited = self._shown = 0.0
        self._worker = threading.Thread(target=self._compile, daemon=True)
        self._worker.start()

    def build(self, canvas: Canvas) -> LayoutPart:
        def excuse() -> str:
            words = "This part is being compiled, so later starts are quick. Esc goes back."
            return words if self._waited > _PATIENCE else ""

        step = Label(lambda: "".join(self._steps[-1:]) + "…", bold=True, anchor="center")
        bar = Picture(lambda canvas, rect: canvas.meter(rect, self._shown, theme.YELLOW), (0, 8))
        progress = Pinned(
            "center", FixedWidth(480, Panel(Column(step, bar, aside(excuse, "center"))))
        )
        return Overlay(Picture(self._yard.draw), Pinned("center", Column(logo(), progress, gap=24)))

    def shortcuts(self) -> Shortcuts:
        return {"escape": self._stack.go_home}

    def update(self, seconds: float) -> None:
        self._waited += seconds
        # Creep towards the end of the present step, whose length is not known.
        lag = len(self._steps) / self._count - self._shown
        self._shown += lag * min(seconds * self._count / 8, 1.0)
        self._worker.join(0.01)
        if self._error:
            raise self._error
        if not self._worker.is_alive():
            self._then()

    def _compile(self) -> None:
        try:
            for step in self._work:
                self._steps.append(step)
        except Exception as error:  # raised again in the main thread
            self._error = error
