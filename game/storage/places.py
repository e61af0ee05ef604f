"""Where files live."""

import hashlib
import itertools
import os
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import platformdirs

import evolution
from game.bundle import bundled
from game.errors import InputError, unknown

_RESERVED = {
    "fighter": "annbot champion",
    "team": "challenger-2011 chargers cubs jackals marksmen sentinels skirmishers wolves",
    "level": "bridges crossroads duel enemy field fight fight-or-flight flag flight gates hold maze"
    " nero-2011 pillars range rovers three-hills turret two-turrets wall yardstick",
}
"""These always mean the built-in one. Any other may have been the player's name before ours."""


def home() -> Path:
    """The player's data folder, which may not exist yet."""
    chosen = os.environ.get("DRILLYARD_HOME") or platformdirs.user_data_dir("drillyard", False)
    return Path(os.path.expanduser(chosen)).absolute()  # noqa: PTH111 (Path's raises without a home)


def files_in(folder: Path, suffix: str) -> list[Path]:
    """The visible files with that suffix, in any letter case. Empty if there is no such folder."""
    try:
        paths = sorted(folder.iterdir())
    except OSError:
        return []
    return [path for path in paths if path.suffix.lower() == suffix and path.name[0] != "."]


def files_by_name(folder: Path, suffix: str) -> dict[str, Path]:
    """`files_in`, keyed by their names in lower case and without the suffix."""
    return {path.stem.lower(): path for path in files_in(folder, suffix)}


def file_named(
    kind: str, name: str, own: dict[str, Path], built_in: dict[str, Path], also: Iterable[str] = ()
) -> Path:
    """The player's or the game's file of that name. An error may `also` suggest other names."""
    known = built_in | own | {key: built_in[key] for key in _RESERVED[kind].split()}
    if found := known.get(name.lower()) or known.get(name.casefold()):
        return found
    raise InputError(f"{name}: no such file, and {unknown(kind, name, [*also, *known])}")


@cache
def fingerprint() -> str:
    """A hash of all the code and data that a result can depend on, whatever the line ends."""
    code = Path(evolution.__file__).parent, Path(__file__).parents[1]
    paths = {path for folder in code for path in folder.rglob("*.py")}
    for name, suffix in itertools.product(("levels", "assets"), ("toml", "json")):
        paths.update(bundled(name).rglob(f"*.{suffix}"))
    texts = sorted(path.read_bytes().replace(b"\r\n", b"\n") for path in paths)
    return hashlib.blake2b(b"".join(texts), digest_size=8).hexdigest()
