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
    assert FontFinder().runs("A بت حس 突") == [
        (Typeface(), "A "),
        (arabic, "حس"),
        (Typeface(), " "),
        (arabic, "بت"),
        (Typeface(), " [7A81]"),
    ]


def test_the_games_own_letters_need_no_list_of_fonts(monkeypatch):
    monkeypatch.setattr(lettering, "system_fonts", None)
    text = "“Équipe”  ·  4×  −  Отряд…"
    assert FontFinder().runs(text) == [(Typeface(), text)]
