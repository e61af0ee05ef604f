import pytest
from PIL import Image


def test_screens_saves_the_pictures_that_it_names(drillyard):
    result = drillyard("screens --out pictures --only settings --size 900x560 --json").json
    [path] = result["pictures"]
    with Image.open(path) as picture:
        assert picture.size == (900, 560)
        assert len(picture.getcolors(2**24)) > 500


@pytest.mark.slow
def test_the_trailer_shows_a_squad_that_learns_to_dodge(drillyard):
    result = drillyard("trailer --out film.gif --json").json
    assert result["dodged_after"] > 1.5 * result["dodged_before"]
    with Image.open("film.gif") as film:
        assert film.n_frames > 100


@pytest.mark.slow
def test_the_battle_is_filmed_from_its_first_order(drillyard):
    result = drillyard("trailer --battle --out film.gif --json").json
    with Image.open("film.gif") as film:
        assert result["frames"] >= film.n_frames > 100


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("screens --out pictures --size big", "as in 1024x600"),
        ("screens --out pictures --size 10x10", "from 500 to 4096"),
        ("screens --out pictures --only titel", "did you mean 'title'"),
        ("trailer --out team.json", "must end in .gif"),
    ],
)
def test_bad_input_is_named(drillyard, line, message):
    result = drillyard(line)
    assert (result.status, message in result.err) == (2, True)
