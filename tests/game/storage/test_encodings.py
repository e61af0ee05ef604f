"""Files are Unicode, and one in any other encoding is refused and left as it is."""

import gzip

import pytest

from game.errors import InputError
from game.play.level_draft import LevelDraft
from game.storage import library
from game.storage.files import write_file
from game.storage.levels import levels_folder, load_level
from game.storage.preferences import (
    Preferences,
    load_preferences,
    preferences_path,
    save_preferences,
)
from game.storage.text import MEGABYTE, read_text

LEVEL = '# A level\nname = "{}"\n[[spawn]]\nat = [1, 1]\n'


@pytest.mark.parametrize("mark", ["", "\ufeff"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_unicode_is_read_exactly_wherever_the_pieces_are_cut(tmp_path, encoding, mark):
    text = "a" + "Совы 🦉 猫\r\n" * (MEGABYTE // 8)
    (tmp_path / "f").write_bytes((mark + text).encode(encoding))
    assert read_text(tmp_path / "f", 4 * MEGABYTE) == text.replace("\r", "")


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("name", "encoding"), [("Café", "cp1252"), ("Совы", "cp1251"), ("迷路", "shift-jis")]
)
def test_a_code_page_is_refused_with_its_line(tmp_path, name, encoding, line_end):
    write_file(tmp_path / "l", LEVEL.format(name).replace("\n", line_end).encode(encoding))
    with pytest.raises(InputError, match=r"line 2 is not Unicode text; save the file as UTF-8"):
        load_level(tmp_path / "l")


def test_a_stray_byte_far_into_a_file_is_found(tmp_path):
    (tmp_path / "f").write_bytes("é\n".encode() * MEGABYTE + b"\xff")
    with pytest.raises(InputError, match=f"line {MEGABYTE + 1} is not"):
        read_text(tmp_path / "f", 4 * MEGABYTE)


def test_gzipped_files_that_were_joined_are_read_whole(tmp_path):
    (tmp_path / "f").write_bytes(gzip.compress(b"one ") + gzip.compress(b"two") + bytes(9))
    assert read_text(tmp_path / "f", MEGABYTE) == "one two"


def test_capitals_and_no_break_spaces_are_mended_only_outside_text(tmp_path):
    about = "a\xa0= TRUE\n\xa0b = False"
    write_file(tmp_path / "l", f'about = """{about}"""\nshuffle\xa0= TRUE\n{LEVEL.format("L")}')
    assert (load_level(tmp_path / "l").about, load_level(tmp_path / "l").shuffle) == (about, True)


def test_settings_that_are_refused_are_kept_when_new_ones_are_saved():
    write_file(preferences_path(), typed := "# Très fort\nvolume = 1".encode("cp1252"))
    with pytest.raises(InputError, match="line 1 is not Unicode"):
        load_preferences()
    save_preferences(Preferences(volume=0.1), Preferences())
    assert load_preferences().volume == 0.1
    assert [path.read_bytes() for path in library.trash_folder().glob("*.toml")] == [typed]


def test_a_level_that_is_refused_is_not_replaced_by_a_namesake():
    write_file(
        path := levels_folder() / "cafe.toml", typed := LEVEL.format("Café").encode("cp1252")
    )
    assert LevelDraft().save("Café") != path
    assert path.read_bytes() == typed
