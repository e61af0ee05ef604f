"""The list of saved replays, and what the player can do with each."""

from functools import partial
from pathlib import Path

from game.errors import InputError
from game.storage import files, library, replays
from game.storage.places import home
from game.ui.screen_stack import ScreenStack
from game.ui.screens.battle import BattleScreen
from game.ui.screens.dialogs import Dialog, ask_name, errors_in_dialog, pick, tell
from game.ui.screens.pickers import date_text
from game.ui.widgets.base import Callback
from game.ui.widgets.listing import ListItem


def open_replay(stack: ScreenStack, path: Path) -> None:
    """Play a replay file, or show why it cannot be opened."""
    with errors_in_dialog(stack, "That replay cannot be opened"):
        stack.show(BattleScreen(stack, replays.load_replay(path)))


def pick_replay(stack: ScreenStack) -> None:
    """List the saved replays. Picking one offers to watch, rename, export or delete it."""
    items = [_item_for(stack, path) for path in replays.saved_replays()]
    empty = "None yet. Press Save replay after a battle, or drop a replay file on the menu."
    pick(stack, "Replays", items, empty)


def _item_for(stack: ScreenStack, path: Path) -> ListItem:
    """Return a replay's row, which is headed by its result unless the player has named it."""
    name, text = path.stem, date_text(files.saved_at(path))
    try:
        outcome = replays.outcome_of(path)
    except InputError:
        text = f"Cannot be opened  ·  {text}"
    else:
        name, text = (
            (name, f"{outcome}  ·  {text}") if replays.has_own_name(path) else (outcome, text)
        )
    return ListItem(name, text, partial(_offer, stack, path, name, text))


def _offer(stack: ScreenStack, path: Path, title: str, text: str) -> None:
    def rename(name: str) -> None:
        with errors_in_dialog(stack, "The replay was not renamed"):
            if name != path.stem:
                files.move(path, files.free_path(path.parent, name, replays.SUFFIX))
            pick_replay(stack)

    def export() -> None:
        with errors_in_dialog(stack, "The replay was not exported"):
            files.copy(path, copy := files.free_path(home() / "exports", path.stem, replays.SUFFIX))
            tell(stack, "Exported", f"Send this file to a friend:\n{copy}")

    def delete() -> None:
        with errors_in_dialog(stack, "The replay was not deleted"):
            library.discard(path)
            pick_replay(stack)
            stack.toast("Deleted. Trash, under Teams, brings it back.")

    choices: dict[str, Callback] = {
        "Watch": partial(open_replay, stack, path),
        "Rename": partial(ask_name, stack, "Rename the replay", "", path.stem, "Rename", rename),
        "Export": export,
        "Delete": delete,
    }
    Dialog(stack, title, text, choices, width=560).show()
