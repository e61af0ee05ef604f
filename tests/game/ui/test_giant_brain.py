from game.storage import library
from tests.game.modes.test_brain_limits import team_with


def test_a_team_that_is_too_large_to_fight_can_be_shown_and_says_why_it_cannot_start(player):
    library.add(team_with(1_001, 10))
    player.click("Battle")
    player.click("Blue")
    player.pick("Giant")
    player.click("Start")
    assert "'Giant' has a brain too large for a battle" in player.words()
