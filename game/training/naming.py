"""Names for soldiers and families. No random generator is used, so seeded runs are unaffected."""

import itertools
import zlib
from collections.abc import Container, Sequence

from evolution import Genome


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


_GIVEN_NAMES = _words("""
    Acorn Amp Axle Bean Beep Biscuit Blink Bobbin Boop Bramble Bubble Buckle Button Chip Cinder
    Clank Clip Cocoa Comet Cork Crumb Dial Dimple Dot Dynamo Echo Ember Fern Fidget Fig Fizz Flint
    Fudge Fuse Gadget Gasket Ginger Gizmo Glint Grit Hinge Hoop Inky Jam Jolt Juno Kazoo Kelp Kiwi
    Latch Lentil Lever Lumen Mango Marble Mint Mochi Moss Muffin Nib Noodle Nudge Nutmeg Ohm Olive
    Pebble Pepper Pickle Pip Piston Pixel Plum Pogo Puck Quill Quince Radish Ratchet Relay Rivet
    Rusk Scoot Shim Socket Spark Spool Sprig Sprocket Tack Thimble Tock Toffee Toggle Truffle Twig
    Valve Volt Waffle Washer Whisk Wick Widget Wisp Yam Yoyo Zest Zinc Zip
""")
_STEMS = _words("""
    Amber Bell Bolt Brass Bright Clock Cog Copper Crank Dust Gear Glass Iron Kettle Lamp Nickel Oil
    Pewter Quick Rust Silver Slate Soot Spring Steam Tin Wire
""")
_ENDS = _words("""
    boot bucket button cap chime coil drum fork hatch hook ladle latch pin pot shank spoon top
    wheel whistle winder
""")
_FAMILIES = tuple(stem + end for stem in _STEMS for end in _ENDS)


def family_name(founder: Genome, taken: Container[str]) -> str:
    """Return a name for a new family that is not among those `taken`."""
    return _first_free(_FAMILIES, founder, taken)


def soldier_name(genome: Genome, family: str, taken: Container[str]) -> str:
    """Return a full name, a given name followed by `family`, that is not among those `taken`."""
    return _first_free(_GIVEN_NAMES, genome, taken, f" {family}")


def _first_free(names: Sequence[str], genome: Genome, taken: Container[str], end: str = "") -> str:
    """Return the first of `names` that is not `taken` once `end` is appended.

    A hash of the genome's weights decides where the search starts. If every name is taken, a number
    is appended too.
    """
    start = zlib.crc32(genome.links["weight"].tobytes())
    for tried in itertools.count():
        lap = tried // len(names)
        name = names[(start + tried) % len(names)] + end + f" {lap + 1}" * bool(lap)
        if name not in taken:
            break
    return name
