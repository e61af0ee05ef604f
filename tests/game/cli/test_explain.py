from pathlib import Path
from xml.etree import ElementTree

import pytest

from game.control.reflexes import plain_words
from game.lab.hand_wired import WIRED_BRAINS
from game.storage.library import built_in_teams
from game.storage.teams import save_team
from game.training.team import Team


def test_it_gives_the_windows_words_and_draws_each_link(drillyard):
    team = Team(name="<b>&\x01", genomes=(WIRED_BRAINS["statue"], WIRED_BRAINS["kiter"]))
    save_team(team, Path("t.json"))
    result = drillyard("explain t.json --soldier 2 --out b.svg --json").json
    assert result["words"] == plain_words(WIRED_BRAINS["kiter"])
    assert [each["senses"] for each in result["reflexes"]] == [["foe.far"], ["foe.aim"]]
    svg = ElementTree.parse("b.svg").getroot()
    texts = [each.text for each in svg.findall("{*}text")]
    assert (len(svg.findall("{*}path")), "of <b>&" in texts[0]) == (3, True)
    assert {"Aim at target", "Target out of range", "Walk", "Turn"} < set(texts)


@pytest.mark.parametrize("name", ["wolves", "challenger-2011", "chargers"])
def test_any_kind_of_brain_is_explained(drillyard, name):
    assert "; otherwise" in drillyard(f"explain {name} --out b.svg").out


def test_bad_input_is_refused_and_the_team_is_not_drawn_over(drillyard):
    Path("t.json").write_bytes(before := built_in_teams()["bats"].read_bytes())
    for line, cause in (("--soldier 51", "has only 50"), ("--out t.json", ".svg")):
        result = drillyard(f"explain t.json {line}")
        assert (result.status, cause in result.err) == (2, True)
    assert Path("t.json").read_bytes() == before
