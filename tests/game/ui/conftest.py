import pytest

from tests.game.ui.player import Player


@pytest.fixture
def player(monkeypatch):
    # `Player.wait` updates 120 times a second, and here no worker runs the squad's tests.
    monkeypatch.setattr("game.ui.screens.drill.commands._TESTING_MEANWHILE", 1)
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
