"""Records the public names of a released checkout, which every later release must keep.

    python tests/release/record.py CHECKOUT

It replaces `interface.json` beside this file.
"""

import dataclasses
import enum
import inspect
import json
import sys
from pathlib import Path

RECORD = Path(__file__).resolve().with_name("interface.json")


def library():
    """Each name in `evolution.__all__`, and each public member of those that are classes."""
    import evolution

    names = {}
    for name in evolution.__all__:
        thing = getattr(evolution, name)
        names[name] = _described(thing)
        if isinstance(thing, dict):
            names |= {f"{name}[{key}]": {} for key in thing}
        elif isinstance(thing, type):
            names |= {f"{name}.{key}": _described(value) for key, value in _members(thing)}
    return names


def commands():
    """Each command's options, and its number of arguments."""
    import typer

    from game.cli import app

    def walk(name, command):
        options = [flag for each in command.params for flag in each.opts + each.secondary_opts]
        flags = sorted(flag for flag in options if flag[0] == "-")
        yield name, {"options": flags, "arguments": len(options) - len(flags)}
        for word, child in getattr(command, "commands", {}).items():
            yield from walk(f"{name} {word}", child)

    return dict(walk("drillyard", typer.main.get_command(app)))


def _members(kind):
    fields = dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    members = dict.fromkeys(field.name for field in fields)
    for base in reversed(kind.__mro__):
        if base.__module__.startswith("evolution"):
            members |= {name: getattr(kind, name, None) for name in vars(base)}
    return [(name, value) for name, value in members.items() if name[0] != "_"]


def _described(thing):
    if isinstance(thing, enum.EnumType) or not (inspect.isroutine(thing) or inspect.isclass(thing)):
        return {}
    parameters = inspect.signature(thing).parameters.values()
    return {"parameters": [[p.name, p.kind.name, p.default is not p.empty] for p in parameters]}


if __name__ == "__main__":
    sys.path.insert(0, sys.argv[1])
    record = {"library": library(), "commands": commands()}
    parts = (
        f'"{part}": {{\n'
        + ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in rows.items())
        + "\n}"
        for part, rows in record.items()
    )
    RECORD.write_text("{" + ",\n".join(parts) + "}\n", encoding="utf-8")
