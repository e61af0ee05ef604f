"""The player's settings: a TOML file that the window writes, and that a person may edit."""

from pathlib import Path
from typing import Annotated, Any

import msgspec
import tomlkit

from evolution.bounds import check_range
from game.errors import InputError, check_choice
from game.limits import MAX_ENTRIES, Word, at_most
from game.records import FileRecord
from game.storage.decoding import convert, folded, reading_toml
from game.storage.files import StateFile, is_file, write_file
from game.storage.migrations import SETTINGS_FORMAT
from game.storage.places import home
from game.storage.text import MEGABYTE, read_text
from game.storage.toml_editing import TomlEditor

SCALES = (0.7, 1.5)

_CONTROLS = ("up", "down", "left", "right", "light", "heavy", "special", "power", "throw", "super")
_SECOND = ("up", "down", "left", "right", *"jkluio")
DEFAULT_KEYS = {
    "attack": "space",
    **dict(zip(_CONTROLS, "wsadfghrty", strict=True)),
    **{f"second_{control}": key for control, key in zip(_CONTROLS, _SECOND, strict=True)},
}
"""Each control's default key, named by its position on an American keyboard.

There is a set of controls for each of two players. Someone playing alone can use either set.
"""


class Preferences(FileRecord, frozen=True):
    """The player's settings. `keys` has only the controls that differ from the `DEFAULT_KEYS`."""

    volume: float = 0.8  # of shots and blows
    interface_volume: float = 0.8  # of milestones, saves and stars
    music_volume: float = 0.5
    full_screen: bool = False
    scale: float = 1.0
    reduced_motion: bool = False
    gamepad: bool = True
    keys: Annotated[dict[Word, Word], at_most(MAX_ENTRIES)] = {}  # noqa: RUF012

    def __post_init__(self) -> None:
        check_range("volume", self.volume, 0, 1)
        check_range("interface_volume", self.interface_volume, 0, 1)
        check_range("music_volume", self.music_volume, 0, 1)
        check_range("scale", self.scale, *SCALES)
        for control in self.keys:
            check_choice("control", control, DEFAULT_KEYS)

    @property
    def bindings(self) -> dict[str, str]:
        """The key for every control, with the player's changes applied to the defaults."""
        return DEFAULT_KEYS | {control: folded(key) for control, key in self.keys.items()}


def preferences_path() -> Path:
    """Return the path of the player's settings file."""
    return home() / "settings.toml"


def load_preferences() -> Preferences:
    """Return the saved settings, or the defaults if there is no file."""
    if not is_file(path := preferences_path()):
        return Preferences()
    with reading_toml(path) as data:
        SETTINGS_FORMAT.upgrade(data, data.pop("format", 1))
        return convert(data, Preferences)


def save_preferences(preferences: Preferences, before: Preferences) -> None:
    """Save the settings that differ from `before`, and leave the rest of the file as it is.

    Comments therefore stay, as do any changes that another copy of the game has made. A new file
    has every setting, even at its default, so that it shows what there is to change.
    """
    file = StateFile(preferences_path()).claim()
    try:
        editor = TomlEditor(read_text(file.path, MEGABYTE))
        saved = _table(load_preferences())
        with reading_toml(file.path) as typed:
            if typed.get("format") != SETTINGS_FORMAT.version:
                editor.change(typed, saved)
        editor.change(_table(before), _table(preferences))
    except (InputError, ValueError):  # the file is missing, or is damaged and goes to the trash
        write_file(file.path, tomlkit.dumps(_table(preferences)))
        return
    with file.rewriting():
        write_file(file.path, editor.text())


def _table(preferences: Preferences) -> dict[str, Any]:
    values = msgspec.structs.asdict(preferences) | {"keys": preferences.bindings}
    return {"format": SETTINGS_FORMAT.version, **values}
