"""The tournament as a lecturer runs it."""

import csv
import html
import os
import re
import shutil
import subprocess
from dataclasses import replace
from html.parser import HTMLParser
from pathlib import Path

import pytest

from game.storage.library import built_in_teams
from game.storage.teams import save_team
from tests.game.cli.test_training import rows
from tests.helpers import shipped

NASTY = '<script>alert("x")</script> & Ünï'


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.texts, self.links, self.ids = [], [], [], []
        self.feed(source := path.read_text(encoding="utf-8"))
        headings = re.findall('<th scope="row">(.*?)</th>', source)
        self.row_headings = [html.unescape(re.sub("<.*?>", "", each)) for each in headings]

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.links += [value for key, value in attrs if key in ("href", "src")]
        self.ids += [value for key, value in attrs if key == "id"]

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
    assert {"Owls a.json", "owls b.json", NASTY} < set(page.row_headings)
    assert "Bat and shield × 3" in page.texts
    assert ("script" in page.tags, page.tags.count("article")) == (False, 3)
    replays = {f"replays/{path.name}" for path in (tmp_path / "final" / "replays").iterdir()}
    films = {f"watch.html?game={path.stem}" for path in (tmp_path / "final" / "films").iterdir()}
    assert sorted(link for link in page.links if link[0] != "#") == sorted(replays | films)
    assert {link[1:] for link in page.links if link[0] == "#"} == set(page.ids)
    assert any("notes.txt" in text for text in page.texts)
    assert any("steps away from bolts" in text for text in page.texts)

    with (tmp_path / "final" / "games.csv").open(encoding="utf-8-sig") as file:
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
    assert "Owls second/team.json" in Page(tmp_path / "final" / "report.html").row_headings
    standings, games = rows("final/standings.csv"), rows("final/games.csv")
    assert Path(standings[0]["file"]).parent.name == "second"
    assert {game["winner_entry"] for game in games} == {standings[0]["entry"]}


def test_an_empty_folder_is_mentioned_and_a_note_of_the_command_is_not(drillyard, here):
    for student in ("ann", "bob", "cy", "di"):
        Path("class", student).mkdir(parents=True)
    for student, team in (("ann", "rookies"), ("bob", "rifles")):
        shutil.copy(built_in_teams()[team], f"class/{student}/team.json")
    Path("class/ann/command.txt").write_text("I used the window")
    Path("class/bob/how.sh").write_text("python run_game.py train depot --seed 7 --out team.json")
    Path("class/di/command.txt").write_text("drillyard train depot --out team.json")
    found = drillyard("tournament --size 1 --out final --json", *sorted(Path("class").iterdir()))
    empty = [str(Path("class", student)) for student in ("cy", "di")]
    assert found.json["rejected"] == [f"{each}: there is no team in this folder" for each in empty]
    assert set(empty) < set(Page(Path("final/report.html")).texts)


def test_copies_are_pointed_out_and_a_built_in_name_is_marked(drillyard, here):
    Path("class").mkdir()
    mine = replace(shipped("bats"), genomes=shipped("bats").genomes[::-1], proven=None)
    save_team(replace(mine, name="Owls"), Path("class/a.json"))
    save_team(replace(mine, name="Rifles!"), Path("class/b.json"))
    save_team(replace(shipped("brutes"), name="All my own work"), Path("class/c.json"))
    line = "tournament class rookies --size 2 --seed 1 --out final"
    assert drillyard(f"{line} --json").json["copies"] == [
        {"entries": [0, 1], "built_in": None},
        {"entries": [2], "built_in": "brutes"},
    ]
    shown, page = drillyard(line).out, Page(Path("final/report.html"))
    assert f"as the built-in team brutes: {Path('class/c.json')}" in shown
    assert "Rifles! (b.json)" in shown
    assert "The same soldiers:\nOwls a.json, Rifles! b.json" in "".join(page.texts)
    assert "built-in team brutes:\nAll my own work c.json" in "".join(page.texts)


def test_no_name_can_turn_the_text_beside_it(drillyard, here):
    Path("class").mkdir()
    save_team(replace(shipped("bats"), name="ינשוף"), Path("class/\u2069\u202ea.json"))
    Path("class/\u202etxt.b").write_text("Not a team")
    drillyard("tournament class rookies --size 1 --out final")
    source = Path("final/report.html").read_text(encoding="utf-8")
    assert not {"\u2069", "\u202e"} & set(source)
    assert "ינשוף" in source
    assert "ינשוף" not in re.sub('<bdi.*?</bdi>|title=".*?"', "", source)


@pytest.mark.slow
@pytest.mark.skipif(not all(map(shutil.which, ["chromium", "pdftotext"])), reason="needs to print")
@pytest.mark.parametrize("count", [14, 30])
def test_a_printed_report_has_every_column(drillyard, here, tmp_path, count):
    Path("class").mkdir()
    for number in range(count):
        team = replace(shipped("rifles"), genomes=shipped("rifles").genomes[number:][:1])
        save_team(
            replace(team, name=f"The long name of team {number}"), Path(f"class/{number}.json")
        )
    standings = drillyard("tournament class --size 1 --out final --json").json["standings"]
    quiet = (
        "--disable-gpu --disable-background-networking --disable-component-update --no-first-run"
    )
    browser = ["chromium", "--headless", *quiet.split(), f"--user-data-dir={tmp_path / 'browser'}"]
    browser += ["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0)
    subprocess.run([*browser, "--print-to-pdf=report.pdf", "final/report.html"], check=True)
    printed = subprocess.check_output(["pdftotext", "-layout", "report.pdf", "-"], encoding="utf-8")
    assert len(re.findall(r"\d–\d", printed)) == count * (count - 1)
    assert len(re.findall("(won|tied|lost), (won|tied|lost)", printed)) == count * (count - 1) / 2
    for row in standings:
        lead = row["damage_dealt"] - row["damage_taken"]
        assert re.search(rf"% +{row['rating']} +{re.escape(f'{lead:+,}')}", printed)


def test_an_honest_entry_is_made_again_byte_for_byte(drillyard, tmp_path):
    line = "train depot --against rookies --reward hit_target=1 --seconds 30 --name Owls"
    for seed, file in ((7, "a"), (7, "b"), (8, "c")):
        drillyard(f"{line} --seed {seed} --out {file}.json")
    first, again, other = ((tmp_path / f"{file}.json").read_bytes() for file in "abc")
    assert first == again != other
