"""A line of text to type in."""

import pygame
from pygame import FRect

from game.errors import printable
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.widgets.base import Callback, Look, Widget
from game.worlds.geometry import Point

_LONGEST = 60


class TextField(Widget):
    """Editable `text`, selected at first so that typing replaces it. Enter calls `submit`."""

    def __init__(self, name: str, text: str, submit: Callback) -> None:
        super().__init__(FRect(), name)
        self.text = text
        self._submit = submit
        self._caret = len(text)
        self._selected = bool(text)

    def draw(self, canvas: Canvas, look: Look) -> None:
        canvas.box(self.rect, theme.BACKDROP, theme.BLUE if look.focused else theme.LINE)
        inner = self.rect.inflate(-20, -12)
        caret = canvas.text_width(self.text[: self._caret])
        left = inner.left - max(0.0, caret - inner.width + 2)
        with canvas.clipped(inner):
            if self._selected and look.focused:
                selection = FRect(left, inner.top, canvas.text_width(self.text), inner.height)
                canvas.fill(selection, theme.mix(theme.BACKDROP, theme.BLUE, 0.4))
            canvas.text(self.text, (left, inner.centery))
            if look.focused:
                canvas.fill(FRect(left + caret, inner.top, 1.5, inner.height), theme.TEXT)

    def press(self, at: Point, button: int) -> None:
        self._selected = False

    def key(self, event: pygame.Event) -> bool:
        if event.type == pygame.TEXTINPUT:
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
            return bool(event.key == pygame.K_SPACE)  # it arrives again as text
        return True

    def _replace(self, start: int, stop: int, new: str = "") -> None:
        if self._selected:
            start, stop, self._selected = 0, len(self.text), False
        new = printable(new)[: max(0, _LONGEST - len(self.text) + stop - start)]
        self.text = self.text[:start] + new + self.text[stop:]
        self._caret = start + len(new)
