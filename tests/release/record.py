"""Records what a released checkout does, for the tests beside this file to hold us to.

    python tests/release/record.py CHECKOUT COMMIT [FOLDER_OF_PLAYERS_FILES]

It writes COMMIT.json here. Only the checkout's public interface is used.
"""

import contextlib
import dataclasses
import enum
import inspect
import io
import json
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
FIXTURES = HERE.parent / "fixtures"

_DRILLS = ["flag", "enemy", "wall", "maze", "turret", "two-turrets", "rovers", "range", "hold"]
# `@name` is a file among the fixtures.
COMMANDS = [
    *(f"evaluate marksmen {level}" for level in [*_DRILLS, "yardstick", "gates", "bridges"]),
    "evaluate sentinels hold",
    "evaluate challenger-2011 nero-2011",
    "evaluate wolves fight-or-flight",
    "evaluate jackals fight",
    "evaluate cubs flight",
    "evaluate jackals @level-with-stand-in-format-1.toml",
    "evaluate skirmishers @level-with-every-enemy-format-1.toml",
    "evaluate chargers @level-2011-rules-format-1.toml",
    "evaluate @team-format-1.json @level-format-1.toml",
    "evaluate @team-with-run-format-1.json fight",
    "evaluate @team-with-rivals-format-1.json pillars",
    *(f"battle chargers marksmen --level {level}" for level in ("field", "pillars", "gates")),
    "battle skirmishers challenger-2011 --level crossroads --size 12",
    "battle challenger-2011 marksmen --level nero-2011",
    "battle sentinels marksmen --level three-hills --size 24",
    "battle wolves @team-format-1.json --size 5",
    *(f"duel champion {bot} --fights 2" for bot in ("lookahead", "mcts:20", "predictor")),
    "duel annbot script --fights 2",
    "duel mcts-ranged:20 random --knock-out",
    "duel @fighter-format-1.json champion",
]
# Here `@name` is a file in the data folder of shared/released.
PLAYERS_COMMANDS = [
    "evaluate @teams/eclaireurs.json @levels/typed.toml",
    "evaluate @teams/gunners.json @levels/crossing.toml",
    "evaluate @teams/pack.json fight-or-flight",
    "evaluate @campaign/squad.json wall",
    "battle @teams/army.json @teams/gunners.json",
    "duel @fighters/pupil.json random --fights 2",
]


def result_of(command, folder):
    """The JSON that a command prints with seed 7."""
    from game.cli import main

    words = [str(folder / word[1:]) if word[0] == "@" else word for word in command.split()]
    with contextlib.redirect_stdout(io.StringIO()) as out, contextlib.suppress(SystemExit):
        main([*words, "--seed", "7", "--json"])
    return json.loads(out.getvalue())


def library():
    """Each name in `evolution.__all__`, and each public member of those that are classes."""
    import evolution

    names = {}
    for name in evolution.__all__:
        thing = getattr(evolution, name)
        names[name] = _described(thing) | {"module": getattr(thing, "__module__", None)}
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
    checkout, commit, *players = sys.argv[1:]
    sys.path.insert(0, checkout)
    record = {
        "library": library(),
        "commands": commands(),
        "results": {command: result_of(command, FIXTURES) for command in COMMANDS},
        "players_results": {
            command: result_of(command, Path(folder))
            for folder in players
            for command in PLAYERS_COMMANDS
        },
    }
    parts = (
        f'"{part}": {{\n'
        + ",\n".join(f"  {json.dumps(key)}: {json.dumps(value)}" for key, value in rows.items())
        + "\n}"
        for part, rows in record.items()
    )
    (HERE / f"{commit}.json").write_text("{" + ",\n".join(parts) + "}\n", encoding="utf-8")
