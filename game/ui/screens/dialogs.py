"""Dialogs: a title, some text, perhaps some controls, and a row of buttons."""

import contextlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pygame
from pygame import FRect

from game.errors import InputError
from game.storage import library
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.widgets.base import Callback, Cutter, Widget, centred
from game.ui.widgets.controls import Button, TextField, box, label, paragraph
from game.ui.widgets.layer import Layer, Shortcuts
from game.ui.widgets.listing import ROW_HEIGHT, Item, Listing


class DialogBody(NamedTuple):
    """The middle of a dialog: one widget, or a function that lays several out in a rectangle."""

    content: Widget | Callable[[FRect], Iterable[Widget]]
    height: float


class Dialog(Layer):
    """The first of `choices` is the default. Each closes the dialog, as do `dismiss` and Escape."""

    def __init__(
        self,
        stack: ScreenStack,
        title: str,
        text: str = "",
        choices: Mapping[str, Callback] | None = None,
        *,
        dismiss: str = "Cancel",
        body: DialogBody | None = None,
        width: float = 500,
    ) -> None:
        super().__init__()
        self.title, self.text = title, text
        self._stack = stack
        self._choices = {**(choices or {}), dismiss: lambda: None}
        self._body, self._width = body, width

    def show(self) -> None:
        """Open the dialog on top of the screen."""
        self._stack.open(self)

    def choose(self, action: Callback) -> None:
        """Close the dialog, then act."""
        self._stack.close(self)
        action()

    def handle(self, event: pygame.Event) -> None:
        # Space also attacks, so one that opens in mid-fight would be answered by accident.
        if event.type != pygame.KEYDOWN or event.key != pygame.K_SPACE or self.ring_shown:
            super().handle(event)

    def shortcuts(self) -> Shortcuts:
        return {"escape": lambda: self._stack.close(self)}

    def layout(self, canvas: Canvas) -> None:
        super().layout(canvas)
        self.focus = self.focus or next(widget for widget in self.widgets if widget.focusable)

    def build(self, canvas: Canvas) -> Iterator[Widget]:
        text = canvas.paragraph_height(self.text, self._width - 48) + 12 if self.text else 0
        body = self._body.height + 14 if self._body else 0
        frame = centred(canvas.rect, self._width, 126 + text + body)
        yield box(frame, theme.PANEL)
        inside = Cutter(frame, 24)
        yield label(inside.top(26, 12), self.title, theme.HEADING, bold=True)
        yield paragraph(inside.top(text), self.text)
        if self._body:
            content, rect = self._body.content, inside.top(self._body.height)
            if isinstance(content, Widget):
                content.rect = rect
                yield content
            else:
                yield from content(rect)
        widths = [max(88, canvas.text_width(name, bold=True) + 28) for name in self._choices]
        row = Cutter(Cutter(inside.bottom(34)).right(sum(widths) + 8 * (len(widths) - 1)))
        for index, (name, action) in enumerate(self._choices.items()):
            primary = index == 0 and len(widths) > 1
            cell = row.left(widths[index], 8)
            yield Button(cell, name, partial(self.choose, action), primary=primary)


def tell(stack: ScreenStack, title: str, text: str) -> None:
    """Show a message that must not be missed."""
    Dialog(stack, title, text, dismiss="OK").show()


@contextlib.contextmanager
def telling(stack: ScreenStack, title: str, comfort: str = "") -> Iterator[None]:
    """If the block raises `InputError`, show that in a dialog, with a line of `comfort`."""
    try:
        yield
    except InputError as error:
        tell(stack, title, f"{error}\n{comfort}".strip())


@contextlib.contextmanager
def toasting(stack: ScreenStack, preface: str = "") -> Iterator[None]:
    """If the block raises `InputError`, show that after `preface` in a passing message."""
    try:
        yield
    except InputError as error:
        stack.toast(f"{preface} {error}".strip())


def show_sheet(
    stack: ScreenStack, title: str, text: str, body: DialogBody, width: int = 500
) -> None:
    """Show a table or some controls in a dialog that can only be closed."""
    Dialog(stack, title, text, dismiss="Close", body=body, width=width).show()


def save_first(
    stack: ScreenStack,
    what: str,
    save: Callable[[Callback], object],
    then: Callback,
    text: str = "",
) -> None:
    """Offer to save `what` before calling `then`. `save` is given `then`, to call if it works."""
    choices: dict[str, Callback] = {"Save": partial(save, then), "Don't save": then}
    Dialog(stack, f"Save the {what} first?", text, choices).show()


def discard(stack: ScreenStack, path: Path, then: Callback) -> None:
    """Move a file to the trash folder and call `then`, or say why it cannot be moved."""
    with toasting(stack):
        library.discard(path)
        then()


def ask_name(
    stack: ScreenStack, title: str, text: str, name: str, verb: str, then: Callable[[str], object]
) -> None:
    """Ask for a name, and pass it to `then`. A blank one means the suggested `name`."""

    def accept() -> None:
        then(field.text.strip() or name)

    field = TextField("Name", name, lambda: dialog.choose(accept))
    dialog = Dialog(stack, title, text, {verb: accept}, body=DialogBody(field, 36))
    dialog.show()


def pick(stack: ScreenStack, title: str, items: Sequence[Item], empty: str, text: str = "") -> None:
    """Offer a list. Picking a row closes the dialog first, unless the row is faulty."""

    def closing(item: Item) -> Item:
        return item if item.faulty else item._replace(pick=lambda: dialog.choose(item.pick))

    listing = Listing("List", list(map(closing, items)), empty)
    height = ROW_HEIGHT * min(max(len(items), 2), 8)
    dialog = Dialog(stack, title, text, body=DialogBody(listing, height), width=600)
    dialog.show()
