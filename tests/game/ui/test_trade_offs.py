import pytest

from game.storage import library
from game.ui.screens.drill.screen import DrillScreen


@pytest.mark.parametrize("drill", ["Flag", "Flight"])
def test_tick_rewards_watch_a_point_save_a_selection_and_take_it_back(player, drill):
    player.click(drill)
    squad = list(player.session.squad.genomes)
    player.press("t")
    screen = player.screen
    player.click("Spread out: more")
    assert screen.trainer.wishes["disperse"] == 1
    player.wait_until(lambda: screen.trainer.steps > 1)
    player.click("Pause")

    others = [pair for pair in player.top.find("Front").placed() if not pair[0].shown]
    dot, at = max(others, key=lambda pair: (pair[0].on_front, pair[1]))
    player.drag(at)
    assert screen.shown.genome is dot.subject.genome
    plot = player.top.find("Front").rect.inflate(-4, -4)
    player.drag(plot.topleft, plot.midbottom)
    player.save_as("Picks")
    [saved] = library.saved_teams()
    assert 1 < saved.summary.soldiers == len(screen.chosen) < 52

    player.press("escape")
    player.click("My selection")
    assert isinstance(player.screen, DrillScreen)
    assert set(player.session.squad.genomes) <= set(screen.chosen)
    player.press("ctrl+z")
    assert player.session.squad.genomes == squad
