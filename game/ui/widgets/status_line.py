"""The strip of a screen that is kept for hints, prompts and messages, so that they hide nothing."""

from pygame import FRect

from game.ui import theme
from game.ui.canvas import Canvas, line_height
from game.ui.theme import Colour
from game.ui.widgets.base import Live, WidgetState, now
from game.ui.widgets.text import Label
from game.worlds.geometry import Point

_LETTERS_PER_SECOND = 18  # a player's reading speed
_LINE = line_height(theme.BODY)
_SIDES, _ENDS = 24, 6  # the margins round the words, across and down
_HINTS_HEIGHT = line_height(theme.SMALL) + 4
_RADIUS = 10


class StatusLine(Label):
    """A strip with room for `lines` of text, whatever it is showing.

    It shows the `prompt`, which says what to do now, and the `hints` if there is room for both.
    A message is drawn over them. Text that is too long for the strip is shown a page at a time.
    """

    def __init__(self, hints: Live[str] = "", prompt: Live[str] = "", lines: int = 1) -> None:
        super().__init__(lambda: f"{now(prompt)} {now(hints)}".strip())
        self._hints, self._prompt, self._lines = hints, prompt, lines
        self._used = FRect()  # the area of the prompt and the hints, which a message must hide

    def wording(self) -> str:
        return ""

    def measure(self, canvas: Canvas, width: float) -> Point:
        return 0.0, self._lines * (_LINE + _ENDS)

    def draw(self, canvas: Canvas, look: WidgetState) -> None:
        self._used = FRect(self.rect.midbottom, (0, 0))
        prompt, hints = now(self._prompt), now(self._hints)
        if hints and not (prompt and len(self._wrap(canvas, prompt, True)) >= self._lines):
            width = min(canvas.text_width(hints, theme.SMALL) + _SIDES, self.rect.width)
            self._used = box = FRect(0, 0, width, _HINTS_HEIGHT)
            box.midbottom = self.rect.midbottom
            canvas.box(box, theme.PANEL, radius=_RADIUS)
            canvas.text(hints, box.center, theme.SMALL, theme.MUTED, anchor="center", width=width)
        if prompt:
            page = self._page(canvas, prompt, self.age % reading_time(prompt), bold=True)
            box = self._box_for(canvas, page, bold=True)
            box.bottom = self._used.top - 3 * bool(self._used)
            self._used = box.union(self._used)
            canvas.box(box, theme.PANEL, theme.YELLOW, _RADIUS, weight=1.5)
            _write(canvas, page, box, theme.YELLOW, bold=True)

    def draw_message(self, canvas: Canvas, message: str, age: float) -> None:
        """Draw a message that appeared `age` seconds ago, in place of the prompt and the hints."""
        page = self._page(canvas, message, age, bold=False)
        box = self._box_for(canvas, page, bold=False)
        box = box.union(self._used) if self._used else box
        canvas.box(box, theme.TEXT, theme.INK, _RADIUS, weight=1.5)
        _write(canvas, page, box, theme.INK, bold=False)

    def _wrap(self, canvas: Canvas, text: str, bold: bool) -> list[str]:
        return canvas.wrap(" ".join(text.split()), self.rect.width - 2 * _SIDES, theme.BODY, bold)

    def _page(self, canvas: Canvas, text: str, age: float, bold: bool) -> list[str]:
        """Return the lines of `text` that a player has reached after `age` seconds of reading."""
        lines = self._wrap(canvas, text, bold)
        seconds_each = max(len(" ".join(lines[: self._lines])), 1) / _LETTERS_PER_SECOND
        start = min(int(age / seconds_each), (len(lines) - 1) // self._lines) * self._lines
        *page, last = lines[start : start + self._lines]
        return [*page, last + " …" * (start + self._lines < len(lines))]

    def _box_for(self, canvas: Canvas, page: list[str], bold: bool) -> FRect:
        width = max(canvas.text_width(line, theme.BODY, bold) for line in page)
        box = FRect(0, 0, width + _SIDES, len(page) * _LINE + _ENDS)
        return box.move_to(midbottom=self.rect.midbottom)


def reading_time(text: str) -> float:
    """Return the seconds that a player needs to notice and read `text`."""
    return 2.0 + len(text) / _LETTERS_PER_SECOND


def _write(canvas: Canvas, page: list[str], box: FRect, ink: Colour, bold: bool) -> None:
    """Draw the lines of a `page` in the middle of `box`."""
    for number, line in enumerate(page):
        at = box.centerx, box.centery + (number - (len(page) - 1) / 2) * _LINE
        canvas.text(line, at, colour=ink, anchor="center", bold=bold)
