"""Makes any name safe to show, without damaging real names in any script."""

import re
import unicodedata

from game.errors import PLACEHOLDER, printable
from game.limits import MAX_NAME

UNNAMED = "Unnamed"

# The ranges below go inside the square brackets of regular expressions.
# Unicode's default ignorable characters, and those others that are drawn as nothing or a blank.
_INVISIBLE = (
    "\xad\u034f\u061c\u115f\u1160\u17b4\u17b5\u180b-\u180f\u200b-\u200f\u202a-\u202e\u2060-\u206f"
    "\u2800\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff0-\ufffc"
    "\U0001bca0-\U0001bca3\U0001d173-\U0001d17a\U000e0000-\U000e0fff"
)
# Hebrew, Arabic, and the scripts of South and South-East Asia. People really type invisible
# characters in these, to join or part letters and to set the direction.
_SHAPED = "\u0590-\u061b\u061d-\u109f\u1780-\u17b3\u17b6-\u17ff\u1820-\u18af\ufb1d-\ufdff"
_EMOJI = (
    "\xa9\xae\u203c\u2049\u2122\u2139\u2190-\u27ff\u2900-\u2bff\u3030\u303d\U0001f000-\U0001faff"
)
_IDEOGRAPHS = "\u3297-\u9fff\U00020000-\U0003ffff"

_INVISIBLE_LETTER = re.compile(
    rf"""
    (?P<needed>
        (?<=[{_SHAPED}]) (?: \u200d | \u200c(?=[{_SHAPED}]) )  # a joiner or a non-joiner
      | (?<=[\u0e00-\u109f\u1780-\u17ff]) \u200b (?=[{_SHAPED}])  # a word break, as in Thai
      | (?<=[\u1820-\u18af]) [\u180b-\u180f]  # the form of a Mongolian letter
      | (?<=[{_EMOJI}]) \ufe0f? \u200d (?=[{_EMOJI}])  # several emoji that are drawn as one
      | (?<=[{_EMOJI}{_IDEOGRAPHS}]) [\ufe00-\ufe0f\U000e0100-\U000e01ef]  # a variant's selector
      | (?<=[0-9#*]) \ufe0f \u20e3  # a keycap
      | (?<=\U0001f3f4) [\U000e0030-\U000e007a]{{3,6}} \U000e007f  # a flag, such as Scotland's
    )
    | [{_INVISIBLE}]
    """,
    re.VERBOSE,
)
_SPACES = re.compile("[ \xa0\u1680\u2000-\u200a\u202f\u205f\u3000]+")
_SHAPED_LETTER = re.compile(f"[{_SHAPED}]")
_RIGHT_TO_LEFT = (
    "\u0590-\u08ff\u200f\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff"
)
# Words that run right to left, with the numbers and the punctuation that stand between them.
_RIGHT_TO_LEFT_PHRASE = re.compile(
    rf"[{_RIGHT_TO_LEFT}](?:(?: \d+ |[ '\".\-\u200c\u200d])?[{_RIGHT_TO_LEFT}])*"
)
_EUROPEAN_TEXT = re.compile("[\0-\u058f\u1e00-\u1fff]+")
_MOST_MARKS = 6  # accents and vowel signs on one letter; a taller stack covers the lines nearby


def safe_name(text: str, longest: int = MAX_NAME) -> str:
    """Return `text` as a name that can be seen whole, and that affects nothing beside it.

    The name is one line of 1 to `longest` characters. A longer one loses its middle, since names
    often differ only in a number at the end. An invisible character that the script has no use for
    becomes a placeholder, so that the name cannot pass for another. A safe name is not changed.
    """
    name = _SPACES.sub(" ", text).strip(" ")
    if len(name) > longest:
        tail = longest // 4
        name = f"{name[: longest - tail - 1]}…{name[-tail:]}"
    if not name.isascii():
        name = _EUROPEAN_TEXT.sub(lambda run: unicodedata.normalize("NFC", run[0]), name)
        # In a shaped script, a stray one is most likely a slip of the keyboard.
        stray = "" if _SHAPED_LETTER.search(name) else PLACEHOLDER
        name = _INVISIBLE_LETTER.sub(lambda found: found["needed"] or stray, name)
        name = _without_loose_marks(name)
    name = printable(name) or UNNAMED
    return name if name == text else safe_name(name, longest)  # one repair can call for another


def with_directions_isolated(line: str) -> str:
    """Return a line in which right-to-left words cannot reorder the numbers and names beside them.

    Words in a file's path are left alone, so that the path can still be copied.
    """

    def isolated(phrase: re.Match[str]) -> str:
        start, end = phrase.span()
        if line.endswith(("/", "\\"), 0, start) or re.match(r"[/\\]|\.\w", line[end : end + 2]):
            return phrase[0]
        return f"\N{RIGHT-TO-LEFT ISOLATE}{phrase[0]}\N{POP DIRECTIONAL ISOLATE}"

    return _RIGHT_TO_LEFT_PHRASE.sub(isolated, line)


def _without_loose_marks(name: str) -> str:
    """Drop the combining marks that would land on the text before the name, or stack too high."""
    kept, marks = [], _MOST_MARKS
    for letter in name:
        marks = marks + 1 if unicodedata.category(letter).startswith("M") else 0
        if marks <= _MOST_MARKS:
            kept.append(letter)
    return "".join(kept)
