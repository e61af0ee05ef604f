"""Dialogs: a title, some text, perhaps some controls, and a row of buttons."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial

import pygame
from pygame import FRect

from game.errors import InputError
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.widgets import (
    Button,
    Cutter,
    Item,
    Key,
    Layer,
    Picture,
    Shortcuts,
    Widget,
    label,
    paragraph,
)
from game.ui.widgets.listing import ROW_HEIGHT, Listing
from game.ui.widgets.text_field import TextField


class Dialog(Layer):
    """The first of `choices` is the default. Each closes the dialog, as do `dismiss` and Escape."""

    def __init__(
        self,
        stack: ScreenStack,
        title: str,
        text: str = "",
        choices: Mapping[str, Callable[[], object]] | None = None,
        *,
        dismiss: str = "Cancel",
        body: Widget | Callable[[FRect], Iterable[Widget]] | None = None,
        body_height: float = 0,
        width: float = 500,
    ) -> None:
        super().__init__()
        self.title, self.text = title, text
        self._stack = stack
        self._choices = {**(choices or {}), dismiss: lambda: None}
        self._body, self._body_height, self._width = body, body_height, width

    def choose(self, action: Callable[[], object]) -> None:
        """Close the dialog, then act."""
        self._stack.close(self)
        action()

    def handle(self, event: pygame.Event) -> None:
        # Space also attacks, so one that opens in mid-fight would be answered by accident.
        if event.type != pygame.KEYDOWN or event.key != pygame.K_SPACE or self.ring_shown:
            super().handle(event)

    def shortcuts(self) -> Shortcuts:
        return {Key(pygame.K_ESCAPE): lambda: self._stack.close(self)}

    def layout(self, canvas: Canvas) -> None:
        super().layout(canvas)
        self.focus = self.focus or next(widget for widget in self.widgets if widget.focusable)

    def build(self, canvas: Canvas) -> Iterator[Widget]:
        text = canvas.paragraph_height(self.text, self._width - 48) + 12 if self.text else 0
        body = self._body_height + 14 if self._body else 0
        frame = FRect(0, 0, self._width, 126 + text + body)
        frame.center = canvas.rect.center
        yield Picture(frame, lambda canvas, rect: canvas.box(rect, theme.PANEL, theme.LINE, 12))
        inside = Cutter(frame, 24)
        yield label(inside.top(26, 12), self.title, theme.HEADING, bold=True)
        yield paragraph(inside.top(text), self.text)
        if isinstance(self._body, Widget):
            self._body.rect = inside.top(self._body_height)
            yield self._body
        elif self._body:
            yield from self._body(inside.top(self._body_height))
        widths = [max(88, canvas.text_width(name, bold=True) + 28) for name in self._choices]
        row = Cutter(Cutter(inside.bottom(34)).right(sum(widths) + 8 * (len(widths) - 1)))
        for index, (name, action) in enumerate(self._choices.items()):
            primary = index == 0 and len(widths) > 1
            yield Button(
                row.left(widths[index], 8), name, partial(self.choose, action), primary=primary
            )


def tell(stack: ScreenStack, title: str, text: str) -> None:
    """Show a message that must not be missed."""
    stack.open(Dialog(stack, title, text, dismiss="OK"))


@contextlib.contextmanager
def telling(stack: ScreenStack, title: str, comfort: str = "") -> Iterator[None]:
    """If the block raises `InputError`, show that under `title`, with a line of `comfort`."""
    try:
        yield
    except InputError as error:
        tell(stack, title, f"{error}\n{comfort}".strip())


def ask_name(
    stack: ScreenStack, title: str, text: str, name: str, verb: str, then: Callable[[str], object]
) -> None:
    """Ask for a name, and pass it to `then`. A blank one means the suggested `name`."""

    def accept() -> None:
        then(field.text.strip() or name)

    field = TextField("Name", name, lambda: dialog.choose(accept))
    dialog = Dialog(stack, title, text, {verb: accept}, body=field, body_height=36)
    stack.open(dialog)
    pygame.key.start_text_input()


def pick(stack: ScreenStack, title: str, items: Sequence[Item], empty: str, text: str = "") -> None:
    """Offer a list. Picking a row closes the dialog first, unless the row is faulty."""

    def closing(item: Item) -> Item:
        return item if item.faulty else item._replace(pick=lambda: dialog.choose(item.pick))

    listing = Listing("List", list(map(closing, items)), empty)
    height = ROW_HEIGHT * min(max(len(items), 2), 8)
    dialog = Dialog(stack, title, text, body=listing, body_height=height, width=600)
    stack.open(dialog)
