"""Text widgets: labels, paragraphs and a field to type in."""

import pygame
from pygame import FRect

from game.errors import printable
from game.ui import theme
from game.ui.canvas import Canvas, line_height
from game.ui.theme import Colour
from game.ui.widgets.base import Callback, Live, Widget, WidgetState, now
from game.worlds.geometry import Point

_LONGEST_NAME = 60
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


class TextField(Widget):
    """A one-line text box. Enter calls `submit`.

    The initial `text` starts selected, so that typing replaces it.
    """

    def __init__(
        self, name: str, text: str, submit: Callback, longest: int = _LONGEST_NAME
    ) -> None:
        super().__init__(name)
        self.text = text
        self._submit, self._longest = submit, longest
        self._caret = len(text)
        self._selected = bool(text)
        self._composing = ""

    def measure(self, canvas: Canvas, width: float) -> Point:
        return 0.0, 2 * line_height(theme.BODY)

    def draw(self, canvas: Canvas, look: WidgetState) -> None:
        canvas.box(self.rect, theme.BACKDROP, theme.BLUE if look.focused else theme.LINE)
        inner = self.rect.inflate(-20, -12)
        before, after = self.text[: self._caret], self.text[self._caret :]
        if composing := self._composing * look.focused:
            before, after = (composing, "") if self._selected else (before + composing, after)
        caret = canvas.text_width(before)
        left = inner.left - max(0.0, caret - inner.width + 2)
        with canvas.clipped(inner.inflate(0, 8)):
            if self._selected and look.focused and not composing:
                selection = FRect(left, inner.top, canvas.text_width(self.text), inner.height)
                canvas.fill(selection, theme.mix(theme.BACKDROP, theme.BLUE, 0.4))
            canvas.text(before + after, (left, inner.centery))
            if look.focused:
                canvas.fill(FRect(left + caret, inner.top, 1.5, inner.height), theme.TEXT)

    def compose(self, text: str) -> None:
        self._composing = text

    def press(self, at: Point, button: int) -> None:
        self._selected = False

    def key(self, event: pygame.Event) -> bool:
        if event.type == pygame.TEXTINPUT:
            self._composing = ""
            self._replace(self._caret, self._caret, event.text)
            return True
        caret, command = self._caret, event.mod & (pygame.KMOD_CTRL | pygame.KMOD_META)
        moves = {
            pygame.K_LEFT: caret - 1,
            pygame.K_RIGHT: caret + 1,
            pygame.K_HOME: 0,
            pygame.K_END: len(self.text),
        }
        if event.key in (pygame.K_RETURN, pygame.K_KP_ENTER):
            self._submit()
        elif event.key == pygame.K_BACKSPACE:
            self._replace(max(caret - 1, 0), caret)
        elif event.key == pygame.K_DELETE:
            self._replace(caret, caret + 1)
        elif event.key in moves:
            self._caret, self._selected = min(max(moves[event.key], 0), len(self.text)), False
        elif command and event.key == pygame.K_a:
            self._selected = True
        elif command and event.key == pygame.K_v:
            self._replace(caret, caret, " ".join(pygame.scrap.get_text().split()))
        else:
            return bool(event.key == pygame.K_SPACE)  # a space also arrives as a text event
        return True

    def _replace(self, start: int, stop: int, new: str = "") -> None:
        if self._selected:
            start, stop, self._selected = 0, len(self.text), False
        new = printable(new)[: max(0, self._longest - len(self.text) + stop - start)]
        self.text = self.text[:start] + new + self.text[stop:]
        self._caret = start + len(new)
