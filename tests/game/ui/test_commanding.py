"""Drawing plans and giving orders in the window, by mouse, keyboard and gamepad."""

import math

import pygame
import pytest

from game.control.orders import FIGHT_FREELY, OrderKind
from game.modes.commands import Commander
from game.storage import library, plans
from game.storage.teams import load_team
from game.ui.screens.battle import BattleScreen
from game.ui.screens.plan import PlanScreen
from tests.helpers import has_orders, own


def on_map(player, start, end=None):
    camera = player.top.order_map.viewport.camera
    player.drag(camera.to_screen(*start), camera.to_screen(*(end or start)))


def our_orders(player):
    return [each for each in player.top.recording.commands if each.side == 0]


def push(player, button, seconds=0.0):
    player.send(pygame.CONTROLLERBUTTONDOWN, instance_id=0, button=button)
    player.wait(seconds)
    player.send(pygame.CONTROLLERBUTTONUP, instance_id=0, button=button)


@pytest.fixture
def commanding(player):
    player.click("Battle")
    player.click("Start")
    return player


def test_a_battle_waits_for_the_first_orders_which_the_fire_teams_then_follow(commanding):
    commanding.wait(1)
    commanding.assert_tidy()
    commanding.press("3", "h")
    on_map(commanding, (200, 560))
    assert (commanding.top.playback.tick, our_orders(commanding)) == (0, [])
    commanding.press("space")
    commanding.wait(3.5)
    [command] = our_orders(commanding)
    assert (command.tick, command.fire_team, command.order.kind) == (0, 2, OrderKind.HOLD)
    assert math.dist(commanding.top.post.place_of(2), (200, 560)) < 40


def test_dragging_from_a_fire_team_picks_it_and_draws_its_route(commanding):
    post = commanding.top.post
    commanding.press("2")
    on_map(commanding, (110, 60))
    commanding.press("1", "space")
    commanding.wait(3)
    on_map(commanding, post.place_of(1), (550, 60))
    assert post.selected == 1 and len(post.route) > 2
    assert post.route[-1] == pytest.approx((550, 60), abs=3)


def test_fast_clicking_gives_no_more_orders_and_the_last_click_counts(commanding):
    commanding.press("space")
    for x in range(100, 200, 10):
        on_map(commanding, (x, 60))
        commanding.wait(0.2)
    commanding.wait(2.5)
    first, last = our_orders(commanding)
    assert last.tick - first.tick == 120 and last.order.route[0] == pytest.approx((190, 60), abs=3)


def test_an_order_given_while_looking_back_cannot_change_the_past(commanding):
    commanding.press("space")
    commanding.wait(3)
    commanding.press("space")
    present = commanding.top.playback.tick
    commanding.slide("Time", 15)
    assert commanding.top.playback.tick < present and "the past" in commanding.words()
    on_map(commanding, (200, 60))
    commanding.press("space")
    commanding.wait(0.2)
    assert [each.tick for each in our_orders(commanding)] == [present]


def test_the_enemys_orders_are_hidden_until_the_battle_is_over(commanding, monkeypatch):
    shown = []
    monkeypatch.setattr("game.ui.views.battle.draw_fire_teams", lambda *a: shown.append(a[2]))
    commanding.press("space")
    commanding.wait(1)
    assert {each.side for each in shown[-1]} == {0}
    commanding.click("Max")
    commanding.wait_until(lambda: commanding.top.at_end)
    commanding.press("space")
    commanding.slide("Time", 15)
    assert any(each.side and each.order.route for each in shown[-1])


def test_the_keyboard_alone_sends_fire_teams_to_a_point_which_they_take(player):
    player.click("Territory")
    player.slide("The enemy: soldiers", 1)
    player.click("Start")
    player.press("k", "k", "k", "1", "return", "2", "return", "3", "return", "space")
    player.wait(20)
    points = player.top.playback.points
    assert (points.holders[2], points.score[0] > 0) == (0, True)


def test_a_gamepad_alone_chooses_points_drags_and_pauses(commanding):
    push(commanding, pygame.CONTROLLER_BUTTON_X)
    push(commanding, pygame.CONTROLLER_BUTTON_Y)
    push(commanding, pygame.CONTROLLER_BUTTON_DPAD_UP, 0.6)
    commanding.send(pygame.CONTROLLERBUTTONDOWN, instance_id=0, button=pygame.CONTROLLER_BUTTON_A)
    commanding.app.frame(0.0)
    commanding.send(
        pygame.CONTROLLERBUTTONDOWN, instance_id=0, button=pygame.CONTROLLER_BUTTON_DPAD_LEFT
    )
    commanding.wait(0.7)
    commanding.send(pygame.CONTROLLERBUTTONUP, instance_id=0, button=pygame.CONTROLLER_BUTTON_A)
    push(commanding, pygame.CONTROLLER_BUTTON_START, 0.2)
    [command] = our_orders(commanding)
    (first_x, y), *_, (last_x, _) = command.order.route
    assert (command.fire_team, command.order.kind) == (1, OrderKind.HOLD)
    assert y < 200 and last_x < first_x - 150


def test_a_saved_team_keeps_the_plan_that_was_drawn_for_it(player):
    _, path = library.add(own("stormers", name="Mine"))
    player.click("Battle")
    player.click("Blue: plan")
    player.click("Pincer")
    player.assert_tidy()
    player.press("3", "x", "h")
    on_map(player, (200, 560))
    on_map(player, (420, 580))
    on_map(player, (500, 60))
    player.press("backspace")
    player.slide("Fire team 3", 6)
    player.click("Save to a file")
    player.click("Done")
    plan = load_team(path).plans["Depot"]
    assert [team.soldiers for team in plan.fire_teams] == [3, 3, 6]
    assert (plan.fire_teams[2].kind, len(plan.fire_teams[2].route)) == (OrderKind.HOLD, 2)
    assert list(map(plans.load_plan, plans.saved_plans())) == [plan]
    player.click("Blue: plan")
    player.click("Hook")
    player.press("escape")
    player.click("Discard")
    assert load_team(path).plans["Depot"] == plan
    player.click("Start")
    player.press("space")
    player.wait(0.2)
    assert [each.order.kind for each in our_orders(player)] == [t.kind for t in plan.fire_teams]


def test_an_advance_that_is_ordered_under_fire_is_carried_out_as_a_move(commanding):
    commanding.press("space")
    commanding.wait_until(lambda: commanding.top.playback.survivors != (12, 12))
    commanding.press("a")
    on_map(commanding, (60, 60))
    commanding.wait(0.3)
    assert [each.order.kind for each in our_orders(commanding)] == [OrderKind.MOVE]


def test_a_plan_has_a_forecast_an_undo_and_a_message_for_a_bad_file(player, tmp_path):
    player.click("Battle")
    player.click("Orange: plan")
    player.click("Hold back")
    player.wait(0.1)
    assert player.top.pad.orders[0].route[0][0] > 900  # it is drawn from the second spawn
    assert player.top.pad.plan.fire_teams[0].route[0][0] < 200
    assert "full battles" in player.words()
    player.press("ctrl+z")
    assert player.top.pad.plan is None
    (bad := tmp_path / "bad.toml").write_text("[[fire_team]]\nsoldiers = 13")
    player.send(pygame.DROPFILE, file=str(bad))
    assert "fire team 1: it needs 13 soldiers" in player.top.text


def test_a_general_chooses_before_the_battle_and_again_for_a_rematch(player):
    player.click("Battle")
    player.top.counts = [3, 3]
    player.click("Orange: commander")
    player.pick("General")
    player.click("Start")
    for _ in range(2):
        player.wait_until(lambda: isinstance(player.top, BattleScreen))
        enemy = player.top._live.match.spec.sides[1]
        assert enemy.commander == Commander.GENERAL and enemy.plan
        player.press("r")


def test_a_scrimmage_follows_the_plan_that_is_drawn_for_it(player):
    player.click("Scrimmage")
    player.pick("Depot")
    player.click("Plan")
    assert isinstance(player.top, PlanScreen)
    player.click("Hook")
    player.click("Done")
    assert has_orders(player.drill.plan) and player.drill.simulation.plan == player.drill.plan
    player.assert_tidy()


def test_a_sparring_player_calls_their_allies_and_sends_them(player):
    player.click("Spar")
    player.slide("Your allies: soldiers", 3)
    player.click("Start")
    player.assert_tidy()
    match = player.top.sparring.match
    me = match.world.units[["x", "y"]][match.world.split].item()
    player.press("2", "q", "e", "3")
    player.drag(player.top.view.viewport.camera.to_screen(900, 100), button=pygame.BUTTON_RIGHT)
    player.press("1", "x", "w")
    player.wait(0.2)
    orders = {each.fire_team: each.order for each in match.fire_teams.commands}
    assert orders[0] == FIGHT_FREELY and orders[1].kind == OrderKind.HOLD
    assert orders[1].route[0] == pytest.approx(me, abs=1)
    assert orders[2].route[0] == pytest.approx((900, 100), abs=3)
