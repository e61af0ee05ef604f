import json

import msgspec
import pygame
import pytest

from game.cli import main
from game.modes.commands import Commander
from game.storage import library
from game.storage.levels import built_in_level
from game.storage.teams import load_team
from game.ui.screens.battle_setup import BattleSetupScreen
from game.worlds.pieces import SELF_PLAY
from tests.game.storage.test_opennero import PLAIN
from tests.game.ui.test_saving import saved_names
from tests.helpers import rivals_in


def test_a_battle_its_result_a_rematch_and_its_replay(player):
    player.click("Battle")
    player.assert_tidy()
    for side in ("Blue", "Orange"):
        player.slide(f"{side}: soldiers", 5)
    player.click("Map")
    player.pick("Open field")
    player.click("Start")
    for _ in range(2):
        player.press("r", "s", "s")
        player.wait(4)
        assert player.top.at_end
    player.assert_tidy()
    result = player.top.recording.result
    player.click("Save replay")
    player.click("Done")
    assert player.top.level.name == "Open field"  # the set-up is as it was left
    player.press("escape", "escape")

    player.click("Replays")
    player.press("return", "return", "space")
    player.slide("Time", 90)
    player.wait(1)
    assert (player.top.playback.tick, player.top.recording.result) == (90, result)


def test_sparring_with_allies_against_opponents_who_evolve_and_are_kept(player):
    player.click("Spar")
    player.slide("Your allies: soldiers", 6)
    player.click("They evolve against you")
    player.click("Map")
    player.pick("Open field")
    player.click("Start")
    for _ in range(2):
        player.hold("space")
        player.wait(61)
        player.release_input("space")
        player.assert_tidy()
        player.press("return")
    assert player.top.sparring.won + player.top.sparring.lost == 2
    player.press("escape")
    player.click("Save them")
    assert (type(player.top), saved_names()) == (BattleSetupScreen, ["Rookies, sparred"])


def test_import_rename_copy_delete_undo_export_and_mix(player, tmp_path, home):
    (tmp_path / "old.txt").write_text(PLAIN)
    player.click("Teams")
    player.send(pygame.DROPFILE, file=str(tmp_path / "old.txt"))
    player.click("Rename")
    player.type("Veterans")
    player.press("return")
    player.click("Duplicate")
    assert saved_names() == ["Veterans", "Veterans (2)"]
    player.click("Delete")
    assert saved_names() == ["Veterans"]
    player.press("ctrl+z")
    player.click("Export")
    player.press("escape")
    assert load_team(home / "exports" / "veterans-2.json").name == "Veterans (2)"

    player.click("Add to the army")
    player.pick("Marksmen", "Teams")
    player.click("Add to the army")
    player.slide("1. Veterans (2)", 5)
    player.assert_tidy()
    player.click("Save the army")
    player.press("return")
    assert len(load_team(library.saved_as("Army")).genomes) == 5 + 6
    player.click("Train")
    player.wait(3)
    assert player.session.squad.population.births > 0


def test_a_team_can_be_placed_in_a_drill(drilling):
    for row, place in (("Chargers", (700, 700)), ("Its own past champions", (700, 100))):
        drilling.click("Tool: team")
        drilling.pick(row)
        drilling.drag_in_arena(place)
    drilling.wait(3)
    assert [enemy.team for enemy in drilling.drill.level.enemy] == [None, "Chargers", SELF_PLAY]
    assert len(drilling.drill.arena.units) == 50 + 3 * 21
    drilling.press("ctrl+z", "ctrl+z")
    drilling.wait(1)
    assert (len(drilling.drill.arena.units), rivals_in(drilling.drill)) == (51, [])


@pytest.mark.parametrize(
    ("mode", "teams", "level"),
    [
        ("Battle", "flankers kiters", "gates"),
        ("Battle", "flankers kiters", "nero-2011"),
        ("Territory", "wardens wardens", "bridges"),
    ],
)
def test_the_window_and_the_command_fight_the_same_battle(player, capsys, mode, teams, level):
    chosen = built_in_level(level)
    player.stack.show(setup := BattleSetupScreen(player.stack, mode.lower(), None, chosen))
    setup.commanders = [Commander.CAPTAIN, Commander.CORPORAL]
    setup.start()
    screen, player.drawn = player.top, False
    recording = screen.recording
    while recording.result is None:
        screen.update(1.0)
    teams += " --commander captain --rival-commander corporal"
    with pytest.raises(SystemExit):
        main(f"battle {teams} --level {level} --seed {recording.seed} --json".split())
    printed = json.loads(capsys.readouterr().out)
    assert printed == json.loads(msgspec.json.encode(recording.result)) | {"seed": recording.seed}
