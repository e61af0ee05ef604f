"""The groups of senses that a player can take away or give."""

from collections.abc import Collection
from typing import NamedTuple


class SenseGroup(NamedTuple):
    """A group of sense channels.

    It holds the channels whose part before the dot is one of `prefixes`, and the OpenNERO inputs
    whose numbers are in `inputs`.
    """

    label: str
    tip: str
    prefixes: tuple[str, ...]
    inputs: Collection[int] = ()

    def holds(self, sense: str) -> bool:
        """Return whether the channel named `sense` belongs to this group."""
        prefix, _, part = sense.partition(".")
        imported = prefix.startswith("nero") and part in map(str, self.inputs)
        return imported or prefix in self.prefixes


SENSE_GROUPS = {
    "wall": SenseGroup(
        "Walls",
        "Short feelers, some of which look for a way to the flag.",
        ("wall", "way"),
        range(1, 6),
    ),
    "flag": SenseGroup(
        "The flag", "Which way it lies, and how far.", ("flag", "way"), range(6, 11)
    ),
    "enemy": SenseGroup(
        "Enemies",
        "Which way they lie, how far, and how to aim at them.",
        ("enemy", "enemies", "quarry", "foe"),
        (*range(11, 16), 18),
    ),
    "friends": SenseGroup(
        "Friends",
        "Where the rest of its group is. A soldier that leans on them is lost alone.",
        ("friends",),
        (16, 17),
    ),
    "mates": SenseGroup(
        "Mates",
        "The nearest mate, and how its own wounds and place compare with its mates'.",
        ("mate",),
    ),
    "threat": SenseGroup(
        "Incoming fire",
        "Bolts on their way, or a gun's line, and where is safe.",
        ("threat", "bolt"),
    ),
    "self": SenseGroup("Its own state", "Its wounds, its reload, and its slide.", ("self",)),
    "cover": SenseGroup("Cover", "The spot behind the nearest wall or crate.", ("cover",)),
    "floor": SenseGroup("The closing floor", "Which way is safe, once it closes.", ("floor",)),
}


def senses_in(groups: Collection[str], senses: Collection[str]) -> set[str]:
    """Return the names in `senses` that belong to any of the named `groups`."""
    return {sense for name in groups for sense in senses if SENSE_GROUPS[name].holds(sense)}
