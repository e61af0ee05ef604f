"""The library's names and the command line's options, as the latest release had them."""

import json

import pytest

from tests.release import record

RELEASE = json.loads(record.RECORD.read_bytes())


def accepts_every_old_call(old, new):
    """Each is a list of a parameter's name, its kind, and whether it has a default."""
    by_position = [name for name, kind, _ in old if kind != "KEYWORD_ONLY"]
    by_position_now = [name for name, kind, _ in new if kind != "KEYWORD_ONLY"]
    required, required_now = ({name for name, _, free in each if not free} for each in (old, new))
    return (
        by_position_now[: len(by_position)] == by_position
        and {name for name, *_ in old} <= {name for name, *_ in new}
        and required_now <= required
    )


@pytest.mark.parametrize(
    ("new", "accepted"),
    [
        ("a b= c=", True),
        ("a= b=", True),
        ("b= a", False),
        ("a b", False),
        ("a", False),
        ("a b= c", False),
        ("a *b=", False),
    ],
)
def test_the_comparison_of_signatures_can_fail(new, accepted):
    def parsed(text):
        kinds = {True: "KEYWORD_ONLY", False: "POSITIONAL_OR_KEYWORD"}
        return [[word.strip("*="), kinds["*" in word], "=" in word] for word in text.split()]

    assert accepts_every_old_call(parsed("a b="), parsed(new)) == accepted


def test_the_library_keeps_every_name_and_takes_every_old_call():
    names = record.library()
    for name, old in RELEASE["library"].items():
        assert name in names
        if "parameters" in old:
            assert accepts_every_old_call(old["parameters"], names[name]["parameters"]), name


def test_the_command_line_keeps_every_command_and_option():
    commands = record.commands()
    for name, old in RELEASE["commands"].items():
        assert set(old["options"]) <= set(commands[name]["options"]), name
        assert old["arguments"] == commands[name]["arguments"], name
