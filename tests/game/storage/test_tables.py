import csv

import pytest

from game.storage.tables import write_csv, writing_csv


@pytest.mark.parametrize("separator", [",", ";"])
@pytest.mark.parametrize(
    "text", ["=1+1", " @a", "x;=1+1;", "x,=1+1,", 'x;"=1+1";', "x; -1;+1", "x\n=1", "x;\uff1d1"]
)
def test_no_cell_is_a_formula_whatever_the_separator(tmp_path, text, separator):
    write_csv(path := tmp_path / "t.csv", [text, "b", "c"], [[text, text, 1], [1, text, text]])
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = list(csv.reader(file, delimiter=separator))
    cells = [cell for row in rows for cell in row]
    assert len(rows) == 3
    assert not [cell for cell in cells if cell.lstrip(' "').startswith((*"=+-@\uff1d",))]


def test_text_is_quoted_and_numbers_are_not_after_a_byte_order_mark(tmp_path):
    row = ['Zoë, "the owl"; 2nd', -1.5, "007", "3/4", "1e5", "True", "7 up", "2.5", ""]
    with writing_csv(path := tmp_path / "t.csv", list("abcdefghi")) as add_row:
        add_row(row)
    assert path.read_bytes().startswith(b"\xef\xbb\xbfa,b,")
    with path.open(encoding="utf-8-sig", newline="") as file:
        next(file)
        [read] = csv.reader(file, quoting=csv.QUOTE_NONNUMERIC)
    assert read == [*row[:2], "'007", "'3/4", "'1e5", "'True", "7 up", "2.5", ""]
