"""Text in any script. A letter comes from the game's font, else the system's, else is its code."""

import contextlib
import itertools
import unicodedata
import warnings
from collections.abc import Collection
from functools import cache, lru_cache
from typing import NamedTuple

import pygame
import pygame.freetype
from pygame import Surface

from game.bundle import bundled
from game.ui.theme import Colour

_OWN = ""  # as a font's name: the one that comes with the game
_PREFERRED = (  # the interface fonts of Windows, macOS and Linux, by the starts of their names
    *("segoeui", "microsoftyahei", "yugothic", "malgungothic", "leelawadee", "nirmala"),
    *("pingfang", "hiraginosans", "applesdgothic", "thonburi", "geezapro", "notosans"),
)
_PLACEHOLDERS = ("lastresort", "adobeblank", "adobenotdef")  # they draw one box for many letters
_UNSEEN = ("Cc", "Cf", "Cs", "Zl", "Zp")  # Unicode's categories
_JOINERS = "\u200c\u200d\ufe0e\ufe0f"  # unseen too, but they shape the letter before them
# The scripts that must be named to be joined up: Unicode's word for each, and its ISO 15924 code.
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


class Typeface(NamedTuple):
    """How a letter is set. Each stretch of one style is shaped as a whole."""

    font: str = _OWN
    script: str = "Zyyy"  # any
    right_to_left: bool = False


class FontFinder:
    """Finds the font for each letter. The system's are listed only once one is needed."""

    def __init__(self) -> None:
        self._fonts: dict[str, str | None] = {chr(code): _OWN for code in range(32, 127)}

    def runs(self, text: str) -> list[tuple[Typeface, str]]:
        """A line as stretches of one style, from left to right."""
        if text.isascii() and text.isprintable():
            return [(Typeface(), text)]
        self._search({*text} - self._fonts.keys())
        styled: list[tuple[Typeface, str]] = []
        for letter in text:
            last, font = styled[-1][0] if styled else Typeface(), self._fonts[letter]
            marks = font == last.font and unicodedata.category(letter).startswith("M")
            if marks or (letter in _JOINERS and last.font != _OWN):
                styled.append((last, letter))
            elif font is None:
                styled.append((Typeface(), f"[{ord(letter):04X}]"))
            else:
                styled.append((_style(letter, font), letter))
        groups = itertools.groupby(styled, lambda pair: pair[0])
        return _as_seen([(style, "".join(each for _, each in group)) for style, group in groups])

    def _search(self, letters: set[str]) -> None:
        self._fonts |= dict.fromkeys(letters)
        wanted = {each for each in letters if unicodedata.category(each) not in _UNSEEN}
        wanted -= {*_JOINERS}
        wanted -= self._claim(_OWN, wanted)
        for name in system_fonts() if wanted else ():
            wanted -= self._claim(name, wanted)

    def _claim(self, name: str, letters: Collection[str]) -> set[str]:
        """Give the font those of the letters that it has, and return them."""
        found: set[str] = set()
        with contextlib.suppress(OSError, pygame.error):  # a damaged font, or one of bitmaps
            if letters:
                pygame.freetype.init()
                font = pygame.freetype.Font(_file(name, False), 12)
                found = {letter for letter in letters if font.get_metrics(letter)[0]}
        self._fonts |= dict.fromkeys(found, name)
        return found


class TextRenderer:
    """Measures and draws lines at a size in pixels."""

    def __init__(self, finder: FontFinder | None = None) -> None:
        self._runs = lru_cache(1024)((finder or _shared_finder()).runs)
        self._font = lru_cache(64)(_load)

    def width(self, text: str, size: int, bold: bool) -> int:
        """How many pixels wide a line is."""
        return sum(self._font(style, size, bold).size(run)[0] for style, run in self._runs(text))

    def render(self, text: str, size: int, bold: bool, colour: Colour) -> Surface:
        """A picture of a line, whose middle is at the same height in any script."""
        own, runs = self._font(Typeface(), size, bold), self._runs(text)
        margin = size // 2 * any(style.font != _OWN for style, _ in runs)  # for taller letters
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


@cache
def system_fonts() -> list[str]:
    """The names of the installed fonts, those that suit an interface first."""

    def rank(name: str) -> tuple[bool, bool, int, str]:
        return not name.startswith(_PREFERRED), "sans" not in name, len(name), name

    with warnings.catch_warnings(action="ignore"):  # of a system with no list of fonts
        names = pygame.font.get_fonts()
    return sorted((name for name in names if name and not name.startswith(_PLACEHOLDERS)), key=rank)


@cache
def _shared_finder() -> FontFinder:
    return FontFinder()


def _file(name: str, bold: bool) -> str:
    own = bundled("assets") / "fonts" / ("Inter-SemiBold.otf" if bold else "Inter-Regular.otf")
    # Always the regular weight of a system's font, as its bold may have fewer letters.
    return str(own if name == _OWN else pygame.font.match_font(name))


def _load(style: Typeface, size: int, bold: bool) -> pygame.Font:
    font = pygame.Font(_file(style.font, bold), size)
    if style.font != _OWN:
        font.set_script(style.script)
        font.set_direction(pygame.DIRECTION_RTL if style.right_to_left else pygame.DIRECTION_LTR)
    return font


def _style(letter: str, font: str) -> Typeface:
    if font == _OWN:
        return Typeface()
    script = _SCRIPTS.get(unicodedata.name(letter, "").partition(" ")[0], Typeface().script)
    return Typeface(font, script, unicodedata.bidirectional(letter) in ("R", "AL"))


def _as_seen(runs: list[tuple[Typeface, str]]) -> list[tuple[Typeface, str]]:
    """Reverse each phrase of right-to-left words, with the spaces and numbers between them."""
    seen, phrase = list(runs), None  # where the present one starts
    for index, (style, run) in enumerate(runs):
        if style.right_to_left:
            phrase = index if phrase is None else phrase
            seen[phrase : index + 1] = reversed(runs[phrase : index + 1])
        elif any(unicodedata.bidirectional(letter) == "L" for letter in run):
            phrase = None
    return seen
