import math

import pygame

from game.ui.screens.menu import MenuScreen


def reading(player, name):
    return {each.name: each.value for each in player.session.scores.readings()}[name]


def test_train_set_a_milestone_be_hunted_save_quit_load_and_train_on(player):
    player.click("Flag")
    player.wait(6)
    assert (len(player.session.squad), player.screen.pace.speed) == (50, 4)
    assert reading(player, "reach_flag") < 0.55
    assert player.session.squad.population.births == 0

    player.slide("Approach the flag", 1.0)
    player.wait(15)
    assert reading(player, "reach_flag") > 0.6
    player.wait(20)
    assert reading(player, "reach_flag") > 0.8

    player.click("Milestone")
    squad = player.session.squad
    player.switch_to("Enemy")
    assert player.session.squad is squad
    player.wait(35)
    assert reading(player, "reach_enemy") > 0.8

    player.press("p")
    assert player.screen.pace.speed == 1
    births, start = squad.population.births, player.drill.arena.units[50].x
    player.hold("d")
    player.wait(1)
    player.release_input("d")
    assert player.drill.arena.units[50].x > start + 50  # across the way of the oncoming crowd
    player.wait(5)
    *soldiers, me = player.drill.arena.units[["x", "y"]].tolist()
    assert sum(math.dist(soldier, me) < 100 for soldier in soldiers) > 20
    player.hold("space")
    player.wait(2)
    player.release_input("space")
    assert player.drill.player_kills > 0
    player.wait(20)
    assert squad.population.births > births + 30
    player.press("p", "space")

    player.save_as("The Hunters")
    births = squad.population.births
    player.send(pygame.QUIT)
    assert not player.stack.running

    player.restart()
    assert isinstance(player.top, MenuScreen)
    player.click("Load a team")
    player.pick("The Hunters")
    squad = player.session.squad
    assert (squad.name, player.drill.level.name) == ("The Hunters", "Enemy")
    assert [milestone.level.name for milestone in squad.milestones] == ["Flag"]
    player.wait(10)
    assert squad.population.births > births + 30
    assert reading(player, "reach_enemy") > 0.6  # an untrained squad has about 0.1
