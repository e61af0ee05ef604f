"""A box to type in, which works with input methods and with right-to-left text."""

import re
from functools import lru_cache
from typing import NamedTuple

import pygame
from pygame import FRect

from game.errors import printable
from game.ui import theme
from game.ui.canvas import Canvas, line_height
from game.ui.lettering import TextRenderer
from game.ui.widgets.base import Callback, Widget, WidgetState
from game.worlds.geometry import Point

_MARGIN = 10
_ROW = line_height(theme.BODY)
_MOST_ROWS = 8  # a longer text scrolls
_LONGEST_ROW = 160  # characters, however narrow they are
_ROW_END = re.compile(r"[^\S\n]*\n?")  # the blanks at which a row was wrapped
_SELECTION = theme.mix(theme.BACKDROP, theme.BLUE, 0.4)


class _Row(NamedTuple):
    """One row of the wrapped text, and the position in the text at which it starts."""

    start: int
    text: str


class TextField(Widget):
    """A text box that is at least `rows` tall, and wraps its text. Enter calls `submit`.

    The initial `text` starts selected, so that typing replaces it. No text is ever cut: an addition
    that would pass `longest` characters is refused whole, and `remark` says so. If the initial text
    is longer than that, its own length is the limit.
    """

    def __init__(self, name: str, text: str, submit: Callback, longest: int, rows: int = 1) -> None:
        super().__init__(name)
        self.text = text
        self._submit, self._longest, self._fewest_rows = submit, max(longest, len(text)), rows
        self._caret = len(text)
        self._selected = bool(text)
        self._refusal = ""
        self._canvas: Canvas | None = None
        self._first_row = 0  # the first that is in view
        self._carets = lru_cache(64)(TextRenderer().carets)

    def remark(self) -> str:
        """Return why the last addition was refused, or that the field is full, or else ""."""
        full = len(self.text) == self._longest
        return self._refusal or f"That is the limit of {self._longest:,} characters." * full

    def wording(self) -> str:
        return self._shown[0]

    def measure(self, canvas: Canvas, width: float) -> Point:
        self._canvas = canvas
        rows = min(max(len(self._wrap(width)), self._fewest_rows), _MOST_ROWS)
        return 0.0, rows * _ROW + 2 * _MARGIN

    def draw(self, canvas: Canvas, look: WidgetState) -> None:
        canvas.box(self.rect, theme.BACKDROP, theme.BLUE if look.focused else theme.LINE)
        rows, (_, caret) = self._wrap(self.rect.width), self._shown
        current, room = _row_at(rows, caret), round((self.rect.height - 2 * _MARGIN) / _ROW)
        first = min(max(self._first_row, current - room + 1), current, max(len(rows) - room, 0))
        self._first_row, left = first, self.rect.left + _MARGIN
        with canvas.clipped(self.rect.inflate(-4, -4)):
            for number, row in enumerate(rows[first : first + room], first):
                top = self.rect.top + _MARGIN + (number - first) * _ROW
                if self._selected and look.focused and not self.composition:
                    canvas.fill(FRect(left, top, canvas.text_width(row.text), _ROW), _SELECTION)
                canvas.text(row.text, (left, top + _ROW / 2))
                if self.composition:
                    self._underline(canvas, row, caret - len(self.composition), caret, top + _ROW)
                if look.focused and number == current:
                    x = min(self._places(row)[caret], self.rect.right - _MARGIN / 2)
                    canvas.fill(FRect(x, top, 1.5, _ROW), theme.TEXT)

    def compose(self, event: pygame.Event) -> None:
        # On Linux, SDL sends a long composition in pieces, each with its position and its length.
        continues = event.start == len(self.composition) and 0 < event.length == len(event.text)
        self.composition = self.composition * continues + event.text

    def lose_focus(self) -> None:
        """Keep any text that is being composed, so that a click on a button does not drop it."""
        if self.composition:
            self._insert(self.composition)

    def press(self, at: Point, button: int) -> None:
        if not self.composition:
            self._move_to(self._first_row + int((at[1] - self.rect.top - _MARGIN) // _ROW), at[0])

    def key(self, event: pygame.Event) -> bool:
        if event.type == pygame.TEXTINPUT:
            self._insert(event.text)
            return True
        caret, command = self._caret, event.mod & (pygame.KMOD_CTRL | pygame.KMOD_META)
        rows = self._wrap(self.rect.width)
        if event.key in (pygame.K_RETURN, pygame.K_KP_ENTER):
            self._submit()
        elif event.key == pygame.K_BACKSPACE:
            self._replace(max(caret - 1, 0), caret)
        elif event.key == pygame.K_DELETE:
            self._replace(caret, caret + 1)
        elif event.key in (pygame.K_HOME, pygame.K_END):
            self._put_caret(0 if event.key == pygame.K_HOME else len(self.text))
        elif event.key in (pygame.K_LEFT, pygame.K_RIGHT):
            self._step(rows[_row_at(rows, caret)], -1 if event.key == pygame.K_LEFT else 1)
        elif event.key in (pygame.K_UP, pygame.K_DOWN):
            here = _row_at(rows, caret)
            there = here + (-1 if event.key == pygame.K_UP else 1)
            if not 0 <= there < len(rows):
                return False  # the focus moves on instead
            self._move_to(there, self._places(rows[here])[caret])
        elif command and event.key == pygame.K_a:
            self._selected = True
        elif command and event.key == pygame.K_v:
            self._paste()
        else:
            return bool(event.key == pygame.K_SPACE)  # a space also arrives as a text event
        return True

    @property
    def _shown(self) -> tuple[str, int]:
        """The text with any composition in its place, and the caret's position in that."""
        if self.composition and self._selected:
            return self.composition, len(self.composition)
        before = self.text[: self._caret] + self.composition
        return before + self.text[self._caret :], len(before)

    def _paste(self) -> None:
        """Insert the clipboard's text, with one space for each run of blanks and line breaks."""
        try:
            # More words than this cannot fit, so the rest of a huge text is left unsplit.
            words = pygame.scrap.get_text().split(maxsplit=self._longest)
        except (UnicodeDecodeError, pygame.error):
            words = []
        if words:
            self._insert(" ".join(words))
        else:
            self._refusal = "The clipboard holds no text that can be read, so nothing was pasted."

    def _insert(self, new: str) -> None:
        self.composition = ""
        if len(new) + (0 if self._selected else len(self.text)) <= self._longest:
            self._replace(self._caret, self._caret, printable(new))
        else:
            self._refusal = f"That does not fit. The limit is {self._longest:,} characters."

    def _replace(self, start: int, stop: int, new: str = "") -> None:
        if self._selected:
            start, stop = 0, len(self.text)
        self.text = self.text[:start] + new + self.text[stop:]
        self._put_caret(start + len(new))

    def _put_caret(self, position: int) -> None:
        self._caret = min(max(position, 0), len(self.text))
        self._selected, self._refusal = False, ""

    def _step(self, row: _Row, way: int) -> None:
        """Move the caret one letter to the left (-1) or the right (1), as the `row` is drawn."""
        places = self._places(row)
        first, last = min(places), max(places)
        order = sorted(places, key=places.__getitem__)
        if 0 <= (rank := order.index(self._caret) + way) < len(order):
            self._put_caret(order[rank])
            return
        onwards = (way > 0) == (places[first] <= places[last])
        beyond = last + 1 if onwards else first - 1
        self._put_caret(beyond if 0 <= beyond <= len(self.text) else self._caret)

    def _move_to(self, number: int, x: float) -> None:
        """Put the caret in the row with this number, as near to `x` as it can be."""
        rows = self._wrap(self.rect.width)
        places = self._places(rows[min(max(number, 0), len(rows) - 1)])
        self._put_caret(min(places, key=lambda position: abs(places[position] - x)))

    def _underline(self, canvas: Canvas, row: _Row, start: int, stop: int, y: float) -> None:
        """Underline whatever part of the text from `start` to `stop` is in a `row`."""
        if xs := [x for position, x in self._places(row).items() if start <= position <= stop]:
            canvas.fill(FRect(min(xs), y, max(xs) - min(xs), 1.5), theme.YELLOW)

    def _places(self, row: _Row) -> dict[int, float]:
        """Return the x of the caret for each position in the text that belongs to a `row`."""
        assert self._canvas is not None
        left, width = self.rect.left + _MARGIN, self._canvas.text_width(row.text)
        return {n: left + x * width for n, x in enumerate(self._carets(row.text), row.start)}

    def _wrap(self, width: float) -> list[_Row]:
        """Split the shown text into rows that fit a field of this `width`."""
        assert self._canvas is not None
        (text, _), rows, start = self._shown, list[_Row](), 0
        while True:
            ahead = text[start : start + _LONGEST_ROW]
            line = self._canvas.wrap(ahead, width - 2 * _MARGIN, theme.BODY, False)[0]
            blanks = _ROW_END.match(text, start + len(line))
            assert blanks is not None
            if blanks.end() == len(text) and not blanks[0].endswith("\n"):
                return [*rows, _Row(start, text[start:])]
            rows.append(_Row(start, text[start : blanks.end() - bool(blanks[0])]))
            start = blanks.end()


def _row_at(rows: list[_Row], position: int) -> int:
    """Return the number of the row that a position in the text belongs to."""
    return sum(row.start <= position for row in rows) - 1
