"""Text that changes without moving the controls round it."""

from collections.abc import Sequence

from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.theme import Colour
from game.ui.widgets.base import Live, WidgetState, now
from game.ui.widgets.text import Label, steady
from game.worlds.geometry import Point

_SMALLER = 1.0, 0.92, 0.84, 0.76  # the sizes of type to try, as shares of the usual size


class StatusText(Label):
    """Wrapped text that always takes the room of the longest of the texts in `room_for`.

    Text that needs more room than that is set in smaller type.
    """

    def __init__(
        self,
        text: Live[str],
        room_for: Sequence[str],
        size: float = theme.BODY,
        colour: Live[Colour] = theme.TEXT,
        *,
        bold: bool = False,
        tip: Live[str] = "",
    ) -> None:
        super().__init__(text, size, colour, bold=bold, tip=tip)
        self._room_for = room_for

    def wording(self) -> str:
        return ""

    def measure(self, canvas: Canvas, width: float) -> Point:
        sizes = [
            canvas.paragraph_size(steady(text), width, self._size, self._bold)
            for text in self._room_for
        ]
        return max(wide for wide, _ in sizes), max(tall for _, tall in sizes)

    def draw(self, canvas: Canvas, look: WidgetState) -> None:
        text, room = now(self.text), self.rect
        for size in (share * self._size for share in _SMALLER):
            if canvas.paragraph_size(text, room.width, size, self._bold)[1] <= room.height + 1:
                break
        with canvas.clipped(room):
            canvas.paragraph(text, room, size, now(self._colour), bold=self._bold)


def blank_lines(count: int) -> str:
    """Return a text for `room_for` that takes `count` lines."""
    return "\n".join("." * count)
