"""The dialog that lists the trash, brings things back from it, and empties it."""

import contextlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

from rich.filesize import decimal

from game.storage import files, trash
from game.storage.places import home
from game.storage.trash import Kind, TrashItem
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens import pickers
from game.ui.screens.dialogs import Dialog, errors_in_dialog, tell
from game.ui.widgets.base import LayoutPart
from game.ui.widgets.controls import Button
from game.ui.widgets.listing import Listing, ListItem

_EMPTY = "Nothing is here. Teams, levels and other files come here when deleted or replaced."
_RESTORED = {
    Kind.SQUAD: "It is among your teams again.",
    Kind.FIGHTER: "It is among your fighters again, under Duel.",
    Kind.NEMESIS: "It is your nemesis again.",
    Kind.ARMS_RACE: "It is your run again, under Arms race.",
    Kind.LEVEL: "It is among your levels again.",
}


class TrashDialog(Dialog):
    """The list of what is in the trash. Picking a row brings that item back.

    `on_change` is called when anything leaves the trash, with the file of any restored team.
    """

    def __init__(self, stack: ScreenStack, on_change: Callable[[Path | None], object]) -> None:
        self._items, self._on_change = trash.contents(), on_change
        size = decimal(sum(item.size for item in self._items))
        self._amount = f"{pickers.count(len(self._items), 'item')} ({size})"
        text = f"It holds {self._amount}, latest first. Choose one to bring it back."
        rows = Listing("List", list(map(self._row, self._items)), _EMPTY)
        super().__init__(
            stack, "Trash", text if self._items else "", dismiss="Close", body=rows, width=640
        )

    def _buttons(self) -> list[LayoutPart]:
        empty = Button("Empty the trash", partial(self.choose, self._ask_to_empty))
        return [*[empty] * bool(self._items), *super()._buttons()]

    def _row(self, item: TrashItem) -> ListItem:
        entry, noun = item.listing, item.kind.value
        facts = [noun[0].upper() + noun[1:], decimal(item.size), pickers.date_text(entry.saved_at)]
        if item.origin and not _in_data_folder(item.origin):
            facts.append(f"from {item.origin.parent.name or item.origin.parent}")
        detail = pickers.describe(entry) if entry.summary else "  ·  ".join(facts)
        title = "Arms race" if item.kind is Kind.ARMS_RACE else item.name
        return ListItem(title, detail, partial(self.choose, partial(self._restore, item)))

    def _restore(self, item: TrashItem) -> None:
        replaced: list[Path] = []
        with self._telling(), files.on_replacement(lambda path, _: replaced.append(path)):
            path = trash.restore(item)
            swapped = "The one that had taken its place is now in the trash." if replaced else ""
            if item.kind in _RESTORED and _in_data_folder(path) and path.parent.name != "rescued":
                self._stack.toast(f"{_RESTORED[item.kind]} {swapped}".strip())
            else:
                tell(self._stack, "It is back", f"{path}\n{swapped}".strip())
            self._on_change(path if item.kind is Kind.SQUAD else None)

    def _ask_to_empty(self) -> None:
        text = f"This deletes {self._amount} for good. It cannot be undone."
        choices = {"Delete for good": self._empty}
        _CautiousDialog(self._stack, "Empty the trash?", text, choices).show()

    def _empty(self) -> None:
        with self._telling():
            trash.delete(self._items)  # only what the player was shown
            self._stack.toast(f"Deleted {self._amount}.")
        self._on_change(None)

    def _telling(self) -> contextlib.AbstractContextManager[None]:
        return errors_in_dialog(self._stack, "That did not work")


class _CautiousDialog(Dialog):
    """A dialog whose default is Cancel, so that pressing Enter twice destroys nothing."""

    def layout(self, canvas: Canvas) -> None:
        first_time = self.focus is None
        super().layout(canvas)
        if first_time:
            self.focus = self.find("Cancel")

    def _buttons(self) -> list[LayoutPart]:
        return [
            Button(name, partial(self.choose, action), primary=name == "Cancel")
            for name, action in self._choices.items()
        ]


def _in_data_folder(path: Path) -> bool:
    return path.resolve().is_relative_to(home().resolve())
