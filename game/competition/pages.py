"""Web pages, made from the Jinja2 templates in `assets/templates`."""

from functools import cache

import jinja2
from markupsafe import Markup

from game.bundle import bundled
from game.errors import printable


def render(template: str, **values: object) -> str:
    """Return a template filled in with `values`. Every value is shown as text, never as markup."""
    return _environment().get_template(template).render(values)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(bundled("assets") / "templates"),
        autoescape=True,
        finalize=_without_control_characters,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["thousands"] = "{:,}".format
    environment.filters["percent"] = lambda share, digits=0: f"{share:.{digits}%}"
    return environment


def _without_control_characters(value: object) -> object:
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value
