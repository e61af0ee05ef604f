"""The questions that stand between a squad and being lost."""

from collections.abc import Callable
from pathlib import Path

from game.errors import InputError
from game.storage import library
from game.ui.host import Host
from game.ui.screens.dialogs import Dialog, ask_name, tell
from game.ui.screens.drill.workshop import Workshop


def save(host: Host, workshop: Workshop, then: Callable[[], object] = lambda: None) -> None:
    """Ask for a name and save. `then` is called only if that works."""

    def write(name: str, path: Path) -> None:
        try:
            workshop.save(name, path)
        except InputError as error:
            tell(host, "The team was not saved", f"{error}\nThe squad is still here.")
            return
        host.sounds.play("saved")
        host.toast(f"Saved “{name}”.")
        then()

    def check(name: str) -> None:
        own = workshop.path if name.casefold() == workshop.squad.name.casefold() else None
        if own and not workshop.overtaken:
            write(name, own)
        elif (taken := own or library.saved_as(name)) is None:
            write(name, library.free_path(name))
        else:
            choices = {
                "Choose another name": lambda: save(host, workshop, then),
                "Replace it": lambda: write(name, taken),
            }
            text = f"You already have a team called “{name}”."
            if own:
                text = f"“{name}” has been saved by another Drillyard since you opened it."
            host.open(Dialog(host, "That name is taken", text, choices))

    text = "Its brains, sliders, milestones and arenas are all kept."
    ask_name(host, "Save the team", text, workshop.squad.name, "Save", check)


def before_closing(host: Host, workshop: Workshop, leave: Callable[[], object]) -> None:
    """Call `leave` once the squad is saved, or the player has given it up."""

    def close() -> None:
        workshop.close()
        leave()

    if not workshop.unsaved:
        close()
        return
    choices = {"Save": lambda: save(host, workshop, close), "Don't save": close}
    text = f"“{workshop.squad.name}” has training or changes that are not saved."
    host.open(Dialog(host, "Save the team first?", text, choices))
