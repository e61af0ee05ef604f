"""Dialogs: a title, some text, perhaps some controls, and a row of buttons."""

import contextlib
import logging
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

import pygame

from game.errors import InputError
from game.storage import library
from game.training.profiles import LONGEST_NAME
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.widgets.base import Callback, LayoutPart, Widget
from game.ui.widgets.cards import Gallery
from game.ui.widgets.controls import Button
from game.ui.widgets.layer import Layer, Shortcuts
from game.ui.widgets.layout import Column, FixedWidth, Padded, Pinned, Row, Stretch
from game.ui.widgets.listing import Listing, ListItem
from game.ui.widgets.panel import Panel
from game.ui.widgets.text import Label, note, title
from game.ui.widgets.text_field import TextField

_log = logging.getLogger(__name__)

_CARD_WIDTH = 285


class Dialog(Layer):
    """A box over the screen, with a title, some text, an optional `body` and a row of buttons.

    `choices` maps each button's label to its callback, and the first is the default. Every choice
    closes the dialog. Escape and the last button, labelled `dismiss`, call only `on_dismiss`.
    `work` is called in every frame, since the screen behind a dialog stands still.
    """

    def __init__(
        self,
        stack: ScreenStack,
        title: str,
        text: str = "",
        choices: Mapping[str, Callback] | None = None,
        *,
        dismiss: str = "Cancel",
        body: LayoutPart | None = None,
        width: float = 500,
        work: Callback = lambda: None,
        on_dismiss: Callback = lambda: None,
    ) -> None:
        super().__init__()
        self.title, self.text = title, text
        self._stack = stack
        self._choices = {**(choices or {}), dismiss: on_dismiss}
        self._on_dismiss = on_dismiss
        self._body, self._width, self._work = body, width, work

    def update(self, seconds: float) -> None:
        self._work()

    def show(self) -> None:
        """Open the dialog on top of the screen."""
        self._stack.open(self)

    def choose(self, action: Callback) -> None:
        """Close the dialog, and then call `action`."""
        self._stack.close(self)
        action()

    def handle(self, event: pygame.Event) -> None:
        # Space also attacks, so it would accidentally answer a dialog that opens in mid-fight.
        # It is therefore ignored until the keyboard has been used to move the focus.
        if event.type != pygame.KEYDOWN or event.key != pygame.K_SPACE or self.ring_shown:
            super().handle(event)

    def shortcuts(self) -> Shortcuts:
        return {"escape": partial(self.choose, self._on_dismiss)}

    def layout(self, canvas: Canvas) -> None:
        super().layout(canvas)
        self.focus = self.focus or self._first_focus()

    def _first_focus(self) -> Widget:
        """Return the first control, but never a button that comes before the primary one."""
        first = next(widget for widget in self.widgets if widget.focusable)
        return (self.first_choice() if type(first) is Button else None) or first

    def build(self, canvas: Canvas) -> LayoutPart:
        words = note(self.text, theme.BODY) if self.text else None
        buttons = Row(Stretch(), *self._buttons())
        column = Column(title(self.title), words, self._body, buttons, gap=theme.PAD)
        return Padded(Pinned("center", FixedWidth(self._width, Panel(column, 20, theme.LINE))))

    def _buttons(self) -> list[LayoutPart]:
        return [
            Button(name, partial(self.choose, action), primary=len(self._choices) > 1 and not index)
            for index, (name, action) in enumerate(self._choices.items())
        ]


def tell(stack: ScreenStack, title: str, text: str) -> None:
    """Show a message that must not be missed."""
    Dialog(stack, title, text, dismiss="OK").show()


@contextlib.contextmanager
def errors_in_dialog(stack: ScreenStack, title: str, reassurance: str = "") -> Iterator[None]:
    """Show any `InputError` from the `with` block in a dialog, above the `reassurance`."""
    try:
        yield
    except InputError as error:
        _log.info("%s: %s", title, error)
        # A full stop after a path or a value could be taken for a part of it.
        sentence = re.sub(r" [a-z]+$", r"\g<0>.", str(error))
        tell(stack, title, f"{sentence}\n{reassurance}".strip())


@contextlib.contextmanager
def errors_in_toast(stack: ScreenStack, preface: str = "") -> Iterator[None]:
    """Show any `InputError` from the `with` block in a brief message, after the `preface`."""
    try:
        yield
    except InputError as error:
        _log.info("%s %s", preface, error)
        stack.toast(f"{preface} {error}".strip())


def show_sheet(
    stack: ScreenStack, title: str, text: str, body: LayoutPart, width: int = 500
) -> None:
    """Show a table or some controls in a dialog whose only button is Close."""
    Dialog(stack, title, text, dismiss="Close", body=body, width=width).show()


def save_first(
    stack: ScreenStack,
    noun: str,
    save: Callable[[Callback], object],
    on_done: Callback,
    text: str = "",
) -> None:
    """Ask whether to save `noun`, such as "team", before calling `on_done`.

    If the player chooses to save, `on_done` is passed to `save`, which must call it on success.
    """
    choices: dict[str, Callback] = {"Save": partial(save, on_done), "Don't save": on_done}
    stack.toast("")  # a message such as "Saved" is no longer true
    Dialog(stack, f"Save the {noun} first?", text, choices).show()


def discard(stack: ScreenStack, path: Path, on_done: Callback) -> None:
    """Move a file to the trash folder and call `on_done`, or say why it cannot be moved."""
    with errors_in_toast(stack):
        library.discard(path)
        on_done()


def offer_trash(
    stack: ScreenStack, title: str, error: InputError, path: Path, retry: Callback
) -> None:
    """Say why a file that the game keeps cannot be opened, and offer to trash it and `retry`."""
    text = f"{error}\nThe file has not been changed. It can be moved to the trash folder."
    Dialog(stack, title, text, {"Go on without it": partial(discard, stack, path, retry)}).show()


def ask_name(
    stack: ScreenStack,
    title: str,
    text: str,
    name: str,
    verb: str,
    on_done: Callable[[str], object],
) -> None:
    """Ask for a name, and pass it to `on_done`.

    `name` is the suggestion, which is also used if the answer is blank. `verb` labels the button
    that accepts the answer.
    """
    field = partial(TextField, "Name", name, longest=LONGEST_NAME)
    ask_text(stack, title, text, field, verb, lambda answer: on_done(answer or name))


def ask_text(
    stack: ScreenStack,
    title: str,
    text: str,
    new_field: Callable[[Callback], TextField],
    verb: str,
    on_done: Callable[[str], object],
) -> None:
    """Ask for some text, and pass it to `on_done` without any blanks at its ends.

    `new_field` makes the field to type in, given the function that Enter should call.
    """

    def accept() -> None:
        on_done(field.text.strip())

    field = new_field(lambda: dialog.choose(accept))
    body = Column(field, Label(field.remark, theme.SMALL, theme.ORANGE), gap=6)
    dialog = Dialog(stack, title, text, {verb: accept}, body=body)
    dialog.show()


def pick(
    stack: ScreenStack,
    title: str,
    items: Sequence[ListItem],
    empty: str = "",
    text: str = "",
    start: int = 0,
) -> None:
    """Open a dialog for picking one of `items`, with the cursor on the item at index `start`.

    The items are shown as cards if any has a preview, and otherwise as rows. `empty` is shown if
    there are none. Picking an item closes the dialog, unless the item is `faulty`.
    """

    def closing(item: ListItem) -> ListItem:
        return item if item.faulty else item._replace(pick=lambda: dialog.choose(item.pick))

    offered, pictured = list(map(closing, items)), any(item.preview for item in items)
    across = 3 if len(offered) in (5, 6, 9) else min(len(offered), 4)
    body = (
        Gallery("List", offered, across, min(-(-len(offered) // across), 3))
        if pictured
        else Listing("List", offered, empty)
    )
    dialog = Dialog(
        stack, title, text, body=body, width=_CARD_WIDTH * across + 40 if pictured else 600
    )
    dialog.show()
    body.show(start)
