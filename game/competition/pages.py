"""Web pages, made from the Jinja2 templates in `assets/templates`.

A tournament's report and the club's pages share the templates, and the records that fill them.
"""

import base64
import string
from functools import cache
from typing import NamedTuple

import jinja2
from markupsafe import Markup

from game.bundle import art_file, bundled
from game.competition.entries import EntryLabel
from game.errors import printable

_PLAYERS_ART = "robot", "yard", "effects"


class TeamRow(NamedTuple):
    """One team, as the standings and the head-to-head grid show it."""

    key: int
    label: EntryLabel
    link: str
    rank: str
    letter: str  # the heading of its column in the grid, since a rank may be shared
    record: tuple[int, int, int]  # the games won, tied and lost
    score: str
    interval: str
    bar: tuple[float, float, float]  # the interval's two ends with the score between, from 0 to 1
    extras: tuple[str, ...] = ()  # the cells of any further columns


class GridCell(NamedTuple):
    """One team's games against another, and the address at which they are listed."""

    won: int
    tied: int
    lost: int
    link: str


def column_letter(position: int) -> str:
    """Return A for 0, Z for 25, AA for 26 and so on."""
    laps, last = divmod(position, 26)
    return (column_letter(laps - 1) if laps else "") + string.ascii_uppercase[last]


def render(template: str, **values: object) -> str:
    """Return a template filled in with `values`. Every value is shown as text, never as markup."""
    return _environment().get_template(template).render(values)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([bundled("assets") / name for name in ("templates", "web")]),
        autoescape=True,
        finalize=_without_control_characters,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
        auto_reload=False,
    )
    environment.filters["thousands"] = "{:,}".format
    environment.filters["percent"] = lambda share, digits=0: f"{share:.{digits}%}"
    environment.globals |= {"drawing": _drawing, "players_art": _art, "import_map": _import_map}
    return environment


@cache
def _drawing(name: str) -> Markup:
    return Markup(art_file(name)[1])


@cache
def _art() -> dict[str, tuple[list[float], str]]:
    """Return the drawings that the replay player may need, by name."""
    paths = (p for name in _PLAYERS_ART for p in (bundled("assets") / "art" / name).glob("*.svg"))
    return {(name := f"{path.parent.name}/{path.stem}"): art_file(name) for path in sorted(paths)}


def _import_map() -> dict[str, dict[str, str]]:
    """Return an import map that holds the player's modules, for a page that has no server.

    A browser loads no module from a folder, and a module in a data URL has no relative imports.
    """
    imports = {}
    for path in sorted((bundled("assets") / "web").glob("*.js")):
        source = path.read_bytes().replace(b'from "./', b'from "')
        imports[path.name] = f"data:text/javascript;base64,{base64.b64encode(source).decode()}"
    return {"imports": imports}


def _without_control_characters(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value
