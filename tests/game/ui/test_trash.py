"""Whatever the window gives up can be brought back in it."""

import signal
from dataclasses import replace

import pygame
import pytest

from game.storage import autosave, campaign, fighters, library, trash
from game.storage.teams import load_team, save_team
from game.ui import app
from game.ui.screens.menu import MenuScreen
from tests.game.play.test_backups import brains, trashed
from tests.helpers import own, shipped


def bring_back(player, name):
    while not isinstance(player.top, MenuScreen):
        player.press("escape")
    player.click("Teams")
    player.click("Trash")
    player.assert_tidy()
    player.pick(name)
    assert trash.contents() == []


def test_a_missions_squad_outlives_the_recruits_in_its_place(player):
    lesson = campaign.missions()[0]
    save_team(own("skirmishers", name="Mine"), campaign.squad_path(lesson))
    before = brains(campaign.load_squad(lesson))
    player.click("Play")
    player.slide("Approach the enemy", 1)
    player.wait(5)
    player.click("Back")
    assert "in the trash" in player.stack.message
    bring_back(player, "Mine")
    assert brains(load_team(library.saved_as("Mine"))) == before


def test_a_squad_that_was_not_saved_comes_back(drilling):
    before = brains(drilling.drill.team())
    drilling.click("Back")
    drilling.click("Don't save")
    bring_back(drilling, "Squad 1")
    assert brains(load_team(library.saved_as("Squad 1"))) == before


def test_a_replaced_team_comes_back_beside_its_namesake(drilling):
    library.add(replace(shipped("chargers"), name="Alpha"))
    drilling.save_as("Alpha")
    drilling.click("Replace it")
    assert "in the trash" in drilling.stack.message
    assert "Saved" in drilling.stack.message
    bring_back(drilling, "Alpha")
    assert brains(load_team(library.saved_as("Alpha (2)"))) == brains(shipped("chargers"))


@pytest.mark.parametrize("clicks", [["Discard"], ["Recover", "Back", "Don't save"]])
def test_an_autosave_that_is_given_up_is_kept(player, home, clicks):
    save_team(shipped("chargers"), home / "autosave" / "left.json")
    player.restart()
    for name in clicks:
        player.click(name)
    assert (len(trashed()), autosave.recoverable()) == (1, [])


def test_a_fighter_that_was_not_saved_comes_back(player):
    player.click("Duel")
    player.finish_loading()
    player.click("Train a fighter")
    player.press("return", "space")
    player.screen.trainer.steps = 1
    player.press("escape")
    player.click("Don't save")
    bring_back(player, "Fighter")
    assert fighters.load_fighter(fighters.saved_fighters()["fighter"]).genomes


def test_evolved_sparring_partners_are_kept_when_given_up_and_in_a_crash(player):
    player.click("Spar")
    player.click("Start")
    player.screen.partners.squad.smite(0)
    [rescued] = player.screen.rescue()
    player.press("escape")
    player.click("Don't save")
    assert trashed() == [brains(load_team(rescued))]


@pytest.mark.parametrize("name", [n for n in ("SIGTERM", "SIGHUP") if hasattr(signal, n)])
def test_a_signal_to_end_rescues_the_squad(drilling, monkeypatch, capsys, name):
    def unheard(*_):
        raise AssertionError("the game did not take the signal")

    number = getattr(signal, name)
    before = signal.signal(number, unheard)
    monkeypatch.setattr(app, "App", lambda seed, workers: drilling.app)
    monkeypatch.setattr(drilling.session, "tick", lambda: signal.raise_signal(number))
    with pytest.raises(KeyboardInterrupt):
        app.play(None)
    assert signal.signal(number, before) is unheard
    assert str(drilling.session.autosave.path) in capsys.readouterr().err
    assert brains(load_team(drilling.session.autosave.path)) == brains(drilling.drill.team())
    drilling.start()


@pytest.mark.parametrize("way", ["menu", "drill", "teams", "campaign", "level"])
def test_an_unknown_sense_is_named_once_however_the_team_is_opened(player, home, rng, way):
    genomes = tuple(genome.with_senses(["x.ray"], rng) for genome in shipped("chargers").genomes)
    team = replace(shipped("chargers"), name="Odd", genomes=genomes)
    _, path = library.add(team)
    if way == "campaign":
        save_team(replace(team, borrowed=False), campaign.squad_path(campaign.missions()[0]))
        for step in ("Play", "Back", "1. First lesson", "Carry on"):
            player.click(step)
    elif way == "teams":
        player.click("Teams")
        player.pick("Odd", "Teams")
    else:
        if way == "drill":
            player.click("Flag")
        if way == "level":
            enemy = '[[enemy]]\nkind = "team"\nteam = "Odd"\nat = [99, 99]'
            (path := home / "x.toml").write_text(f"format = 1\n[[spawn]]\nat = [9, 9]\n{enemy}")
        player.send(pygame.DROPFILE, file=str(path))
    said = [player.stack.message, *(dialog.text for dialog in player.stack.layers[1:])]
    assert sum("x.ray" in each for each in said) == 1
