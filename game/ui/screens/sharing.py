"""Passing teams on and taking them in: by the clipboard, or as files."""

import contextlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

import platformdirs
import pygame
import typer

from game.errors import InputError
from game.storage import files, library
from game.storage.places import files_in
from game.storage.team_codes import team_code, team_from_code
from game.storage.teams import load_team
from game.training.team import Team
from game.ui.screen_stack import ScreenStack
from game.ui.screens import pickers
from game.ui.screens.dialogs import errors_in_dialog, pick
from game.ui.widgets.listing import ListItem

_CHAT_LIMIT = 2_000  # the letters in one message of a common chat program
_MOST_DOWNLOADS = 30


def copy_code(stack: ScreenStack, team: Team) -> None:
    """Put a team's code on the clipboard."""
    pygame.scrap.put_text(code := team_code(team))
    long = f" It has {len(code):,} letters, so send it by mail." * (len(code) > _CHAT_LIMIT)
    stack.toast(f"Copied. A friend pastes it with Ctrl+V, on Teams or on Battle.{long}")


def paste_team(stack: ScreenStack, on_saved: Callable[[Path], object]) -> None:
    """Save the team whose code is on the clipboard, and pass its file to `on_saved`."""
    with errors_in_dialog(stack, "No team was pasted"):
        team = team_from_code(pygame.scrap.get_text())
        if path := _saved_before(team):
            on_saved(path)
            stack.toast("You already have that team.")
        elif path := pickers.save_new(stack, team):
            on_saved(path)
            stack.toast("Saved under Teams. A code holds only the brains that go to battle.")
            pickers.warn(stack, team)


def pick_import(
    stack: ScreenStack, on_saved: Callable[[Path], object], open_file: Callable[[Path], object]
) -> None:
    """Offer the clipboard, and the newest files in the downloads folder that may be teams."""
    downloads = Path(platformdirs.user_downloads_dir())
    found = (path for suffix in (".json", ".gz", ".txt") for path in files_in(downloads, suffix))
    newest = sorted(found, key=files.saved_at, reverse=True)[:_MOST_DOWNLOADS]
    paste = partial(paste_team, stack, on_saved)
    items = [ListItem("Paste a team code", "From the clipboard (Ctrl+V)", paste)]
    items += [ListItem(path.name, "In your downloads", partial(open_file, path)) for path in newest]
    text = "You can also drop a team's file on the window: one of Drillyard's, or of OpenNERO's."
    pick(stack, "Import a team", items, text=text)


def open_teams_folder(stack: ScreenStack) -> None:
    """Show the folder of saved teams in the system's file manager."""
    folder = library.teams_folder()
    with files.cannot_be("opened", folder, OSError):
        folder.mkdir(parents=True, exist_ok=True)
        typer.launch(str(folder))
    stack.toast(f"Your teams are in {folder}")


def _saved_before(team: Team) -> Path | None:
    """Return the file of a saved team that has the same code, if there is one."""
    for entry in library.saved_teams():
        with contextlib.suppress(InputError):  # its card says what is wrong with it
            same_name = entry.summary and entry.summary.name == team.name
            if same_name and team_code(load_team(entry.path)) == team_code(team):
                return entry.path
    return None
