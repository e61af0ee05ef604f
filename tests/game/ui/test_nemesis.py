from dataclasses import replace

from game.modes.upgrades import STARTING_HEALTH
from game.play.nemesis import LONGEST_PAUSE
from game.storage import nemeses
from tests.game.ui.test_saving import saved_names
from tests.helpers import FIXTURES


def test_a_wave_is_studied_remembered_saved_as_a_team_and_forgotten(player, home):
    player.click("Nemesis")
    player.finish_loading()
    player.hold("space")
    while player.top.session.studied is None:
        player.wait(0.5)
    player.release_input("space")
    player.wait_until(
        lambda: player.top.session.nemesis.generations or player.top.session.studied is None
    )
    player.assert_tidy()
    player.wait(LONGEST_PAUSE)
    assert player.top.session.studied is not None  # it waits for the pick
    picked = player.top.session.nemesis.offer[1]
    player.press("2")
    player.wait(0.1)
    assert player.top.session.studied is None
    player.press("escape")

    player.restart()
    player.click("Nemesis")
    player.finish_loading()
    assert (player.top.session.nemesis.waves, len(player.top.session.nemesis.footage)) == (1, 1)
    assert player.top.session.nemesis.upgrades == (picked,)
    player.click("Save it as a team")
    player.press("return")
    assert saved_names() == ["Nemesis"]
    player.click("Make it forget you")
    player.click("Forget")
    assert (player.top.session.nemesis.waves, player.top.session.nemesis.health) == (
        0,
        STARTING_HEALTH,
    )
    assert nemeses.load_nemesis(next((home / "trash").iterdir())).waves == 1


def test_a_pause_that_is_come_back_to_gives_no_figure_that_it_has_not_measured(player):
    stored = nemeses.load_nemesis(FIXTURES / "nemesis-format-1.json")
    nemeses.save_nemesis(replace(stored, owed=0, survived=1))
    player.click("Nemesis")
    player.finish_loading()
    assert "your stand-in –" in player.words()


def test_space_that_is_held_through_the_pause_attacks_in_the_next_wave(player):
    player.click("Nemesis")
    player.finish_loading()
    player.hold("space")
    while player.top.session.studied is None:
        player.wait(0.5)
    player.press("1")
    player.drawn = False
    player.wait(LONGEST_PAUSE + 1)
    assert player.top.session.wave.ticks == 0  # it waits for a fresh key
    player.hold("d")
    player.wait(0.2)
    assert player.top.session.wave.ticks > 0
    assert player.top.player_input.intent(player.top.view.viewport.camera).attack


def test_a_lost_run_waits_on_its_tally_until_the_player_goes_again(player):
    run = replace(nemeses.new_nemesis("bat", 0), health=1, survived=3, best=3)
    nemeses.save_nemesis(replace(run, upgrades=("boots",) * 3))
    player.click("Nemesis")
    player.finish_loading()
    player.hold("d")
    while player.top.session.studied is None:
        player.wait(0.5)
    player.release_input("d")
    player.drawn = False
    player.wait(LONGEST_PAUSE + 1)
    assert "You survived 3 waves. That is your best." in player.words()
    player.click("Go again")
    assert "A new run" in player.words()
