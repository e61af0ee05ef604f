"""What is shown while the kernels compile."""

import threading
from collections.abc import Iterator

from pygame import FRect

from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.views.hud import draw_meter
from game.ui.widgets.base import Callback, Picture, Widget
from game.ui.widgets.layer import Layer

_PATIENCE = 1.5  # seconds; a warm start is over before this


class Loading(Layer):
    """Runs `work`, which names each of its `steps`, in another thread; then calls `then`."""

    def __init__(self, work: Iterator[str], steps: int, then: Callback) -> None:
        super().__init__()
        self._work, self._count, self._then = work, steps, then
        self._steps: list[str] = []
        self._error: Exception | None = None
        self._waited = self._shown = 0.0
        self._worker = threading.Thread(target=self._compile, daemon=True)
        self._worker.start()

    def build(self, canvas: Canvas) -> list[Widget]:
        return [Picture(canvas.rect, self._paint)]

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

    def _paint(self, canvas: Canvas, rect: FRect) -> None:
        x, y = rect.center
        canvas.text("Drillyard", (x, y - 60), theme.TITLE, anchor="center", bold=True)
        draw_meter(canvas, FRect(x - 180, y, 360, 6), self._shown, theme.BLUE)
        if self._steps:
            canvas.text(f"{self._steps[-1]}…", (x, y + 30), anchor="center")
        if self._waited > _PATIENCE:
            note = "The engine is being compiled for this computer. That happens only once."
            canvas.text(note, (x, y + 56), colour=theme.MUTED, anchor="center")
