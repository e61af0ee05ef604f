from types import SimpleNamespace

import pygame
import pytest

from game.ui import lettering, theme
from game.ui.lettering import FontFinder, TextRenderer, Typeface

NAMES = [
    "突撃",
    "部隊",
    "한글",
    "부대",
    "ไทย",
    "ทหา",
    "جيش",
    "فريق",
    "a\x00",
    "a\x1b",
    "a\u200b",
    "a",
]


@pytest.fixture(autouse=True)
def fonts():
    pygame.font.init()


@pytest.fixture
def spare_font(monkeypatch):
    """Pretend that the game's font has only ASCII and quotes, and one system font has the rest."""

    def font(file, size):
        return SimpleNamespace(get_metrics=lambda letter: [file == "spare" or letter in "“”"])

    monkeypatch.setattr(lettering, "system_fonts", lambda: ["spare"])
    monkeypatch.setattr(pygame.font, "match_font", str)
    monkeypatch.setattr(pygame.freetype, "Font", font)


def picture(letters, text):
    return pygame.image.tobytes(letters.render(text, 20, False, theme.TEXT), "RGBA")


@pytest.mark.parametrize("installed", [lettering.system_fonts, list], ids=["system's", "none"])
def test_no_two_names_look_alike_whatever_fonts_there_are(monkeypatch, installed):
    monkeypatch.setattr(lettering, "system_fonts", installed)
    letters = TextRenderer(FontFinder())
    assert len({picture(letters, name) for name in NAMES}) == len(NAMES)


def test_a_letter_is_taken_from_a_font_that_has_it_and_is_otherwise_its_code(monkeypatch):
    """pygame's own font stands in for the system's. It has some Arabic, and no Chinese."""
    spare = pygame.pkgdata.getResource(pygame.font.get_default_font())
    spare.close()
    monkeypatch.setattr(lettering, "system_fonts", lambda: ["broken", "spare"])
    monkeypatch.setattr(pygame.font, "match_font", {"broken": __file__, "spare": spare.name}.get)
    arabic = Typeface("spare", "Arab", right_to_left=True)
    assert FontFinder().runs("A 突 بت حس") == [
        (Typeface(), "A [7A81] "),
        (arabic, "حس"),
        (Typeface(right_to_left=True), " "),
        (arabic, "بت"),
    ]


@pytest.mark.parametrize(
    ("typed", "seen"),
    [
        ("@# $&", "&$ #@"),
        ("@# 12", "12 #@"),
        ("@# 1.5 $&", "&$ 1.5 #@"),
        ("@#!", "!#@"),
        ("@# (2)", "(2) #@"),
        ("@# [$&]", "[&$] #@"),
        ("@# Red $&", "&$ Red #@"),
        ("@# (Red)", "(Red) #@"),
        ("Red @# $&", "Red &$ #@"),
        ("@# $& won.", "&$ #@ won."),
        ("@# Red 5 $& dealt 30 damage.", "&$ Red 5 #@ dealt 30 damage."),
        ("Saved “@# red (7)!”.", "Saved “!red (7) #@”."),
        ("Drill: @# ($&) (unsaved)", "Drill: (&$) #@ (unsaved)"),
        ("Test (on @#)", "Test (on #@)"),
        ("@#: 3 of 5", "#@: 3 of 5"),
        ("@# v $&", "#@ v &$"),
        ("@#\u202e won", "[202E]#@ won"),
        ("a\ud800\n@#", "a[D800][000A]#@"),
    ],
)
@pytest.mark.parametrize("alphabet", ["אבגד", "بتحس"], ids=["Hebrew", "Arabic"])
def test_right_to_left_names_are_put_in_order(spare_font, alphabet, typed, seen):
    """@, #, $ and & stand for right-to-left letters, which an editor would reorder here."""
    letters, mirrored = str.maketrans("@#$&", alphabet), str.maketrans("()[]", ")(][")
    runs = FontFinder().runs(typed.translate(letters))
    drawn = (run[::-1].translate(mirrored) if face.right_to_left else run for face, run in runs)
    assert "".join(drawn) == seen.translate(letters)


def test_an_arabic_word_reaches_the_font_whole_and_in_reading_order(spare_font):
    """The font can join letters only within one run. This word has a vowel mark and a joiner."""
    word = "\u0628\u064e\u062a\u200c\u062d\u0633"
    assert FontFinder().runs(f"On {word}.") == [
        (Typeface(), "On "),
        (Typeface("spare", "Arab", right_to_left=True), word),
        (Typeface(), "."),
    ]


def test_a_bracket_in_right_to_left_text_is_drawn_mirrored():
    def drawn(text, right_to_left):
        finder = SimpleNamespace(runs=lambda run: [(Typeface(right_to_left=right_to_left), run)])
        return picture(TextRenderer(finder), text)

    assert drawn("(", right_to_left=True) == drawn(")", right_to_left=False)


def test_the_games_own_letters_need_no_list_of_fonts(monkeypatch):
    monkeypatch.setattr(lettering, "system_fonts", None)
    text = "“Équipe”  ·  4×  −  Отряд…"
    assert FontFinder().runs(text) == [(Typeface(), text)]
