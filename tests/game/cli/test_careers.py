"""`drillyard review`, `rate` and `share`."""

from game.storage import library
from game.storage.teams import load_team
from game.training.ratings import PAR, Rating
from tests.helpers import own


def test_review_ranks_its_what_ifs(drillyard):
    figures = drillyard("review rookies kiters --level field --size 3 --seed 1 --json").json
    gains = [each["gain"] for each in figures["what_ifs"]]
    assert len(gains) == 7 and gains == sorted(gains, reverse=True)
    assert figures["what_ifs"][0]["wins"] > figures["wins"]


def test_a_saved_team_keeps_its_rating(drillyard, monkeypatch):
    monkeypatch.setattr("game.competition.rating_runs.TACTICS_TEAMS", ("rookies", "elite-rifles"))
    _, path = library.add(own("flankers", name="Mine"))
    figures = drillyard("rate Mine --seed 1 --json").json
    [rating] = load_team(path).ratings
    assert (rating.points, rating.beaten, rating.worst) == (
        figures["rating"],
        ["rookies"],
        "elite-rifles",
    )


def test_a_rating_is_on_the_elo_scale_and_more_battles_narrow_it():
    even, few, many = (
        Rating({"a": s}, n, 0, 0) for s, n in ((0.5, 99), (10 / 11, 99), (10 / 11, 9999))
    )
    assert (even.points, many.points) == (PAR, PAR + 400)
    assert few.interval[0] < many.interval[0] < many.points < many.interval[1] < few.interval[1]


def test_a_shared_code_is_imported_from_the_line_or_from_a_file(drillyard, tmp_path):
    code = drillyard("share bats").out.strip()
    (tmp_path / "letter.txt").write_text(f"Here:\n{code[:70]}\n{code[70:]}\n")
    drillyard("import --out a.json", code)
    drillyard("import letter.txt --out b.json")
    assert [drillyard(f"share {name}.json").out.strip() for name in "ab"] == [code, code]
