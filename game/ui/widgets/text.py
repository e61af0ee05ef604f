"""Text widgets: labels and paragraphs."""

from game.ui import theme
from game.ui.canvas import Canvas, line_height
from game.ui.theme import Colour
from game.ui.widgets.base import Live, Widget, WidgetState, now
from game.worlds.geometry import Point

_WIDEST_DIGITS = str.maketrans("0123456789", "4" * 10)


def steady(text: Live[str]) -> str:
    """Return `text` with each digit replaced by the widest digit, for measuring.

    This keeps the layout still while a number changes.
    """
    return now(text).translate(_WIDEST_DIGITS)


class Label(Widget):
    """One line of text, which ends in an ellipsis if it does not fit."""

    focusable = False

    def __init__(
        self,
        text: Live[str],
        size: float = theme.BODY,
        colour: Live[Colour] = theme.TEXT,
        *,
        bold: bool = False,
        anchor: str = "midleft",
        tip: Live[str] = "",
    ) -> None:
        super().__init__(tip=tip)
        self.text, self._size, self._colour, self._bold = text, size, colour, bold
        self._anchor = anchor

    def wording(self) -> str:
        return steady(self.text)

    def appearance(self) -> object:
        return now(self.text), now(self._colour)

    def measure(self, canvas: Canvas, width: float) -> Point:
        wide = canvas.text_width(self.wording(), self._size, self._bold) + 1
        return min(wide, width), line_height(self._size)

    def draw(self, canvas: Canvas, look: WidgetState) -> None:
        at, ink, room = getattr(self.rect, self._anchor), now(self._colour), self.rect.width
        text, bold = now(self.text), self._bold
        canvas.text(text, at, self._size, ink, anchor=self._anchor, bold=bold, width=room)


class Paragraph(Label):
    """Wrapped text, which takes no space while it is empty. An `anchor` of "center" centres it."""

    def measure(self, canvas: Canvas, width: float) -> Point:
        text = self.wording()
        return canvas.paragraph_size(text, width, self._size, self._bold) if text else (0, 0)

    def draw(self, canvas: Canvas, look: WidgetState) -> None:
        text, ink, centred = now(self.text), now(self._colour), self._anchor == "center"
        canvas.paragraph(text, self.rect, self._size, ink, centred=centred, bold=self._bold)


def title(text: Live[str], size: float = theme.HEADING, colour: Colour = theme.TEXT) -> Label:
    """Return a bold label for the name of a screen, a dialog or a card."""
    return Label(text, size, colour, bold=True)


def heading(text: Live[str], tip: Live[str] = "") -> Label:
    """Return a small label in capitals, for the name of a section of a panel."""
    return Label(lambda: now(text).upper(), theme.SMALL, theme.MUTED, bold=True, tip=tip)


def aside(text: Live[str], anchor: str = "midleft", tip: str = "") -> Label:
    """Return one line of small, grey text."""
    return Label(text, theme.SMALL, theme.MUTED, anchor=anchor, tip=tip)


def note(text: Live[str], size: float = theme.SMALL) -> Paragraph:
    """Return a paragraph of grey text."""
    return Paragraph(text, size, theme.MUTED)
