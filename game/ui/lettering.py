"""Measures and draws text in any script.

Each letter comes from the game's font if that has it, and otherwise from a system font. A letter
that no font has is shown as its code, such as "[7A81]".
"""

import contextlib
import itertools
import re
import unicodedata
import warnings
from collections.abc import Collection
from functools import cache, lru_cache
from typing import NamedTuple

import pygame
import pygame.freetype
from bidi import get_display
from pygame import Surface

from game.bundle import bundled
from game.ui.theme import Colour

_OWN = ""  # the font name that stands for the game's bundled font
_PREFERRED = (  # the interface fonts of Windows, macOS and Linux, as prefixes of their names
    *("segoeui", "microsoftyahei", "yugothic", "malgungothic", "leelawadee", "nirmala"),
    *("pingfang", "hiraginosans", "applesdgothic", "thonburi", "geezapro", "notosans"),
)
# These fonts draw the same box for many letters, so they are never used.
_PLACEHOLDERS = ("lastresort", "adobeblank", "adobenotdef")
_INVISIBLE = ("Cc", "Cf", "Cs", "Zl", "Zp")  # the Unicode categories of invisible characters
# These are invisible too, but they change the shape of the letter before them.
_JOINERS = "\u200c\u200d\ufe0e\ufe0f"
# The scripts whose letters a font joins only if it is told the script. Each key is the first word
# of the letters' Unicode names, and each value is the script's ISO 15924 code.
_SCRIPTS = {
    "ARABIC": "Arab",
    "HEBREW": "Hebr",
    "SYRIAC": "Syrc",
    "THAANA": "Thaa",
    "NKO": "Nkoo",
    "THAI": "Thai",
    "LAO": "Laoo",
    "KHMER": "Khmr",
    "MYANMAR": "Mymr",
    "TIBETAN": "Tibt",
    "DEVANAGARI": "Deva",
    "BENGALI": "Beng",
    "GURMUKHI": "Guru",
    "GUJARATI": "Gujr",
    "ORIYA": "Orya",
    "TAMIL": "Taml",
    "TELUGU": "Telu",
    "KANNADA": "Knda",
    "SINHALA": "Sinh",
    "MALAYALAM": "Mlym",
    "HANGUL": "Hang",
    "MONGOLIAN": "Mong",
}
_RTL = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc\U00010800-\U00010fff\U0001e800-\U0001efff]"
# A right-to-left name in a line of English. Without quotation marks its end has to be guessed: a
# lower-case word is taken to be the game's own, as in "NAME v NAME" or "NAME (unsaved)".
_RTL_NAME = re.compile(
    rf"""
    (?<=“) [^“”]* {_RTL} [^“”]* (?=”)              # a quoted name, or
    | {_RTL} (?:                                    # a right-to-left letter, and any number of:
        [^\w“”·()\[\]]* {_RTL}                      # more such letters,
        | [ -]? [^\W_a-z] (?: [^\s()\[\]]* [\w%] )? # numbers and capitalised words,
        | [ ]? [(\[] [^a-z)\]] [^)\]]* [)\]]        # and those in brackets
    )*
    """,
    re.VERBOSE,
)
_ISOLATES = "\u2068\u2069"  # the text between these two characters is ordered on its own
_ISOLATED = "\\g<0>".join(_ISOLATES)
_TAG = "\u200b"  # a zero-width space, which takes the direction of the character before it
_CARET = "\u2060"  # a word joiner, which is ordered like a tag, and marks the caret's place
_MEASURING_SIZE = 40  # pixels; at a small size, rounding would distort the letters' widths
_END = "\u200e"  # a left-to-right mark, without which the last tag would count as trailing space


class Typeface(NamedTuple):
    """The font, script and direction of some text. A run of one typeface is shaped as a whole."""

    font: str = _OWN
    script: str = "Zyyy"  # the ISO 15924 code for no particular script
    right_to_left: bool = False


class FontFinder:
    """Finds a font for each letter. The system's fonts are listed only once one is needed."""

    def __init__(self) -> None:
        self._fonts: dict[str, str | None] = {chr(code): _OWN for code in range(32, 127)}

    def runs(self, text: str, caret: int = 0) -> list[tuple[Typeface, str]]:
        """Split a line into runs of one typeface, listed from left to right as they are drawn.

        The text within a run is in reading order, even if the run is right-to-left. A `caret`
        above 0 puts the `_CARET` mark after that many characters.
        """
        if text.isascii() and text.isprintable():
            return [(Typeface(), text[:caret] + _CARET * bool(caret) + text[caret:])]
        self._search({*text} - self._fonts.keys())
        # Control characters become codes here, so a name cannot reorder the line around it.
        missing = {each for each in text if self._fonts[each] is None and each not in _JOINERS}
        shown = [_code(each) if each in missing else each for each in text]
        stretches = _directional_stretches("".join(shown), sum(map(len, shown[:caret])))
        runs: list[tuple[Typeface, str]] = []
        for right_to_left, stretch in stretches:
            parts = self._split_by_typeface(stretch, right_to_left)
            runs += reversed(parts) if right_to_left else parts
        return runs

    def _split_by_typeface(self, text: str, right_to_left: bool) -> list[tuple[Typeface, str]]:
        """Split text of one direction into runs of one typeface, in reading order."""
        styled: list[tuple[Typeface, str]] = []
        for letter in text:
            last, font = styled[-1][0] if styled else Typeface(), self._fonts.get(letter)
            marks = font == last.font and unicodedata.category(letter).startswith("M")
            if marks or letter == _CARET or (letter in _JOINERS and last.font != _OWN):
                styled.append((last, letter))
            elif font is None:
                styled.append((Typeface(), _code(letter)))
            else:
                styled.append((_typeface_of(letter, font, right_to_left), letter))
        groups = itertools.groupby(styled, lambda pair: pair[0])
        return [(style, "".join(each for _, each in group)) for style, group in groups]

    def _search(self, letters: set[str]) -> None:
        """Record the first font that has each letter, or None if no font has it."""
        self._fonts |= dict.fromkeys(letters)
        wanted = {each for each in letters if unicodedata.category(each) not in _INVISIBLE}
        wanted -= {*_JOINERS}
        wanted -= self._claim(_OWN, wanted)
        for name in system_fonts() if wanted else ():
            wanted -= self._claim(name, wanted)

    def _claim(self, name: str, letters: Collection[str]) -> set[str]:
        """Assign the named font to whichever of `letters` it has, and return those letters."""
        found: set[str] = set()
        with contextlib.suppress(OSError, pygame.error):  # a damaged font, or a bitmap font
            if letters:
                pygame.freetype.init()
                font = pygame.freetype.Font(_font_path(name, False), 12)
                found = {letter for letter in letters if font.get_metrics(letter)[0]}
        self._fonts |= dict.fromkeys(found, name)
        return found


class TextRenderer:
    """Measures and draws single lines of text. Sizes are in pixels."""

    def __init__(self, finder: FontFinder | None = None) -> None:
        self._finder = finder or _shared_finder()
        self._runs = lru_cache(1024)(self._finder.runs)
        self._font = lru_cache(64)(_load_font)

    def width(self, text: str, size: int, bold: bool) -> int:
        """Return the width of a line in pixels."""
        return sum(self._font(style, size, bold).size(run)[0] for style, run in self._runs(text))

    def carets(self, text: str) -> list[float]:
        """Return where the caret is drawn with 0, 1, 2 and so on of a line's characters before it.

        Each place is a share of the line's width, from 0 at the left to 1 at the right.
        """
        whole = max(self.width(text, _MEASURING_SIZE, False), 1)
        return [self._caret_x(text, caret) / whole for caret in range(len(text) + 1)]

    def render(self, text: str, size: int, bold: bool, colour: Colour) -> Surface:
        """Return a picture of a line. The text's middle is at the same height in any script."""
        own, runs = self._font(Typeface(), size, bold), self._runs(text)
        margin = size // 2 * any(style.font != _OWN for style, _ in runs)  # for tall scripts
        area = self.width(text, size, bold), own.get_height() + 2 * margin
        line, x = Surface(area, pygame.SRCALPHA), 0
        line.fill((*colour, 0))
        for style, run in runs:
            font = self._font(style, size, bold)
            if width := font.size(run)[0]:  # pygame refuses to draw text with no width
                at = x, margin + own.get_ascent() - font.get_ascent()
                line.blit(font.render(run, True, colour), at, None, pygame.BLEND_RGBA_MAX)
            x += width
        return line

    def _caret_x(self, text: str, caret: int) -> int:
        """Return the x of the edge at which the first `caret` characters of a line end."""
        x = 0
        for style, run in self._finder.runs(text, max(caret, 1)) if text else ():
            font = self._font(style, _MEASURING_SIZE, False)
            before, marked, after = run.partition(_CARET)
            width = font.size(before + after)[0]
            if marked:
                # A joiner gives the last Arabic letter the shape that it has within the word.
                joiner = "\u200d" * bool(after and style.script == "Arab")
                passed = font.size(before + joiner)[0] if caret else 0
                return x + (width - passed if style.right_to_left else passed)
            x += width
        return x


@cache
def system_fonts() -> list[str]:
    """Return the names of the installed fonts, starting with those that suit an interface."""

    def rank(name: str) -> tuple[bool, bool, int, str]:
        return not name.startswith(_PREFERRED), "sans" not in name, len(name), name

    with warnings.catch_warnings(action="ignore"):  # pygame warns if it cannot list the fonts
        names = pygame.font.get_fonts()
    return sorted((name for name in names if name and not name.startswith(_PLACEHOLDERS)), key=rank)


@cache
def _shared_finder() -> FontFinder:
    return FontFinder()


def _font_path(name: str, bold: bool) -> str:
    own = bundled("assets") / "fonts" / ("Inter-SemiBold.otf" if bold else "Inter-Regular.otf")
    # A system font is always used in its regular weight, as its bold may have fewer letters.
    return str(own if name == _OWN else pygame.font.match_font(name))


def _load_font(style: Typeface, size: int, bold: bool) -> pygame.Font:
    font = pygame.Font(_font_path(style.font, bold), size)
    if style != Typeface():
        font.set_script(style.script)
        font.set_direction(pygame.DIRECTION_RTL if style.right_to_left else pygame.DIRECTION_LTR)
    return font


def _typeface_of(letter: str, font: str, right_to_left: bool) -> Typeface:
    if font == _OWN:
        return Typeface(right_to_left=right_to_left)
    script = _SCRIPTS.get(unicodedata.name(letter, "").partition(" ")[0], Typeface().script)
    return Typeface(font, script, right_to_left)


def _code(letter: str) -> str:
    return f"[{ord(letter):04X}]"


def _directional_stretches(text: str, caret: int) -> list[tuple[bool, str]]:
    """Split a line into (is right-to-left, text) stretches, listed from left to right.

    The text of each stretch stays in reading order, which the font needs in order to join Arabic
    letters and mirror brackets. `text` must hold no control characters other than joiners. A
    `caret` above 0 puts the `_CARET` mark after that many characters.
    """
    sentence, names = _RTL_NAME.subn("", text)
    only_names = names and not any(map(str.isalpha, sentence))
    # python-bidi returns the reordered characters, but not their directions. So a tag is put after
    # each character, and comes back in front of it wherever the text was reversed.
    count = itertools.count(1)
    tagged = "".join(
        letter + (_CARET if letter not in _ISOLATES and next(count) == caret else _TAG)
        for letter in _RTL_NAME.sub(_ISOLATED, text)
    )
    shown = get_display(tagged + _END, base_dir="R" if only_names else "L").replace(_END, "")
    pairs = (pair for pair in re.findall("..", shown) if pair.strip(_TAG + _ISOLATES))
    stretches = []
    for right_to_left, group in itertools.groupby(pairs, lambda pair: pair[0] in _TAG + _CARET):
        letters = "".join(group).replace(_TAG, "")
        stretches.append((right_to_left, letters[::-1] if right_to_left else letters))
    return stretches
