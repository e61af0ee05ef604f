"""The tournament as a lecturer runs it."""

import csv
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

from game.storage.teams import save_team
from tests.helpers import shipped

NASTY = '<script>alert("x")</script> & Ünï'


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts, self.links = [], [], []
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.links += [value for key, value in attrs if key in ("href", "src")]

    def handle_data(self, data):
        self.texts.append(data)


def test_the_report_stands_alone_keeps_names_as_text_and_tells_namesakes_apart(drillyard, tmp_path):
    (tmp_path / "entries").mkdir()
    for file, team, name in (
        ("a", "rifles", "Owls"),
        ("b", "brutes", "owls"),
        ("c", "bats", NASTY),
    ):
        save_team(replace(shipped(team), name=name), tmp_path / "entries" / f"{file}.json")
    (tmp_path / "entries" / "notes.txt").write_text("Sorry, it is late")
    found = drillyard("tournament entries --size 3 --seed 1 --jobs 1 --out final --json").json
    page = Page(tmp_path / "final" / "report.html")
    assert {"Owls (a.json)", "owls (b.json)", NASTY, "Bat and shield × 3"} < set(page.texts)
    assert ("script" in page.tags, page.tags.count("article")) == (False, 3)
    assert {link[0] for link in page.links} == {"#"}
    assert any("notes.txt" in text for text in page.texts)
    assert any("steps away from bolts" in text for text in page.texts)

    with (tmp_path / "final" / "games.csv").open(encoding="utf-8") as file:
        for row, game in zip(csv.DictReader(file), found["games"], strict=True):
            for column, key in (("survivors",) * 2, ("friendly_hits",) * 2, ("entry", "teams")):
                assert [int(row[f"{side}_{column}"]) for side in ("first", "second")] == game[key]
    records = [text.split("–") for text in page.texts if "–" in text and text[0].isdigit()]
    by_row = [sum(int(won) for won, _ in records[n : n + 2]) for n in (0, 2, 4)]
    assert by_row == [row["won"] for row in found["standings"]]


def test_with_a_folder_for_each_student_the_marks_can_be_traced_to_them(drillyard, tmp_path):
    for student, team in (("first", "rookies"), ("second", "rifles")):
        (tmp_path / student).mkdir()
        save_team(replace(shipped(team), name="Owls"), tmp_path / student / "team.json")
    drillyard("tournament first second --size 3 --seed 1 --jobs 1 --out final")
    assert "Owls (second/team.json)" in Page(tmp_path / "final" / "report.html").texts
    standings, games = (
        list(csv.DictReader((tmp_path / "final" / name).read_text().splitlines()))
        for name in ("standings.csv", "games.csv")
    )
    assert Path(standings[0]["file"]).parent.name == "second"
    assert {game["winner_entry"] for game in games} == {standings[0]["entry"]}


def test_an_honest_entry_is_made_again_byte_for_byte(drillyard, tmp_path):
    line = "train depot --against rookies --reward hit_target=1 --seconds 30 --name Owls"
    for seed, file in ((7, "a"), (7, "b"), (8, "c")):
        drillyard(f"{line} --seed {seed} --out {file}.json")
    first, again, other = ((tmp_path / f"{file}.json").read_bytes() for file in "abc")
    assert first == again != other
