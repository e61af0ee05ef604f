"""The dark, rounded panels that float over the yard."""

from collections.abc import Callable, Iterable, Iterator

from pygame import FRect, Rect, Surface

from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.theme import Colour
from game.ui.widgets.base import LayoutPart, Widget, WidgetState
from game.ui.widgets.layout import Padded

RADIUS = 12
_RIM = 4  # this far in from a panel's edge, even its corners are opaque


class Panel(Padded):
    """A dark, rounded panel with `part` inside it."""

    def __init__(
        self, part: LayoutPart, pad: float = theme.PAD, outline: Colour | None = None
    ) -> None:
        super().__init__(part, pad)
        self._background = PanelBackground(outline)

    def place(self, canvas: Canvas, rect: FRect) -> Iterator[Widget]:
        contents = list(super().place(canvas, rect))
        self._background.hold(contents)
        yield from self._background.place(canvas, rect)
        yield from contents


class PanelBackground(Widget):
    """A panel's background, which caches a picture of itself and the widgets on it.

    The cached widgets are listed in `steady`. Each is repainted only when its appearance or state
    changes.
    """

    focusable, solid = False, True

    def __init__(self, outline: Colour | None) -> None:
        super().__init__()
        self.steady: list[Widget] = []
        self._outline = outline
        self._states: list[object] = []
        self._pieces: list[tuple[Surface, Rect]] = []
        self._corners: list[tuple[Surface, Rect]] = []

    def hold(self, widgets: Iterable[Widget]) -> None:
        """Take over drawing the widgets that have an `appearance`. Each must stay in its rect."""
        self.steady, self._pieces = [each for each in widgets if each.appearance() is not None], []

    def draw_with(self, canvas: Canvas, state_of: Callable[[Widget], WidgetState]) -> None:
        """Draw the background and its `steady` widgets. `state_of` gives each widget's state."""
        states: list[object] = [(each.appearance(), state_of(each)) for each in self.steady]
        canvas.shadow(self.rect, RADIUS)
        if self._pieces:
            canvas.surface.blits(self._corners + self._pieces, doreturn=False)
            for widget, old, new in zip(self.steady, self._states, states, strict=True):
                if old != new:
                    self._repaint(canvas, widget, state_of(widget))
        else:
            canvas.box(self.rect, theme.PANEL, self._outline, RADIUS, weight=2)
            for widget in self.steady:
                widget.draw(canvas, state_of(widget))
            self._corners = canvas.corners(self.rect, theme.PANEL, self._outline, RADIUS, 2)
            self._pieces = [
                (canvas.surface.subsurface(a).copy(), a) for a in self._opaque_areas(canvas)
            ]
        self._states = states

    def _repaint(self, canvas: Canvas, widget: Widget, look: WidgetState) -> None:
        canvas.fill(widget.rect, theme.PANEL)
        with canvas.clipped(widget.rect):
            widget.draw(canvas, look)
        for piece, area in self._pieces:
            if shared := area.clip(canvas.pixels(widget.rect)):
                piece.blit(canvas.surface, shared.move(-area.x, -area.y), shared)

    def _opaque_areas(self, canvas: Canvas) -> Iterator[Rect]:
        """Return rectangles of pixels that cover the panel, except for its rounded corners.

        The largest rectangle starts at a multiple of four pixels, which makes it faster to copy.
        """
        whole = canvas.pixels(self.rect)
        inner = canvas.pixels(self.rect.inflate(-2 * _RIM, -2 * _RIM))
        corner = max((area.width for _, area in self._corners), default=0)
        across, down = whole.inflate(-2 * corner, 0), whole.inflate(0, -2 * corner)
        start = inner.left + -inner.left % 4
        pieces = (
            Rect(start, inner.top, inner.right - start, inner.height),
            Rect(inner.left, inner.top, start - inner.left, inner.height),
            Rect(across.left, whole.top, across.width, inner.top - whole.top),
            Rect(across.left, inner.bottom, across.width, whole.bottom - inner.bottom),
            Rect(whole.left, down.top, inner.left - whole.left, down.height),
            Rect(inner.right, down.top, whole.right - inner.right, down.height),
        )
        return filter(
            None, (each.clip(canvas.surface.get_rect()) for each in pieces if min(each.size) > 0)
        )
