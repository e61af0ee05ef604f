"""The dialogs that save a squad, and that ask before an unsaved one is closed."""

import contextlib
from functools import partial
from pathlib import Path

from game.errors import InputError
from game.play.session import TrainingSession
from game.storage import library
from game.ui.screen_stack import ScreenStack
from game.ui.screens.dialogs import Dialog, ask_name, errors_in_dialog, save_first
from game.ui.widgets.base import Callback


def save(stack: ScreenStack, session: TrainingSession, on_done: Callback = lambda: None) -> None:
    """Ask for a name and save the squad under it. `on_done` is called only if saving succeeds."""

    def write(name: str, path: Path) -> None:
        with errors_in_dialog(stack, "The team was not saved", "The squad is still here."):
            session.save(name, path)
            stack.sounds.play("saved")
            stack.toast(f"Saved “{name}”.")
            on_done()

    def check(name: str) -> None:
        own = session.path if name.casefold() == session.squad.name.casefold() else None
        if own and not session.changed_on_disk:
            write(name, own)
        elif (taken := own or library.saved_as(name)) is None:
            write(name, library.free_path(name))
        else:
            choices = {
                "Choose another name": lambda: save(stack, session, on_done),
                "Replace it": lambda: write(name, taken),
            }
            text = f"You already have a team called “{name}”."
            if own:
                text = f"“{name}” has been saved by another Drillyard since you opened it."
            text += " If you replace that one, it goes to the trash."
            Dialog(stack, "That name is taken", text, choices).show()

    text = "Its brains, sliders, milestones and arenas are all kept."
    ask_name(stack, "Save the team", text, session.squad.name, "Save", check)


def before_closing(stack: ScreenStack, session: TrainingSession, leave: Callback) -> None:
    """Close the session and call `leave`, first offering to save any unsaved work.

    Training goes on after a save. If the player leaves straight after one, the little that the
    squad has learned meanwhile is saved too, without a question.
    """

    def close() -> None:
        session.close()
        leave()

    if session.unsaved and session.just_saved and session.path and not session.changed_on_disk:
        with contextlib.suppress(InputError):  # the offer to save follows, and reports any error
            session.save(session.squad.name, session.path)
            stack.toast(f"Saved “{session.squad.name}”, with its last few seconds of training.")
    if session.unsaved:
        text = f"“{session.squad.name}” has training or changes that are not saved. "
        text += "Training that you do not save goes to the trash."
        save_first(stack, "team", partial(save, stack, session), close, text)
    else:
        close()
