import pytest

from tests.game.ui.player import Player


@pytest.fixture
def player():
    player = Player()
    yield player
    for screen in player.stack.screens:
        screen.rescue()
    player.app.close()


@pytest.fixture
def drilling(player):
    """A player in the enemy drill, once the first lives have been judged."""
    player.click("Enemy")
    player.wait(3)
    return player
