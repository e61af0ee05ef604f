from dataclasses import replace
from datetime import date

from game.play.arms_race import new_race
from game.storage.arms_race import load_race, race_path, save_race
from game.storage.library import trash_folder
from game.training.arms_race import ALLOWANCE, LIVES
from game.ui.widgets.base import now
from tests.helpers import has_orders, own


def open_with(player, *names, **fields):
    race = replace(new_race(0), maps=("parade",), **fields)
    for team in map(own, names):
        race = replace(race, player=race.player.with_squad(team.kit, team).fielding({team.kit: 12}))
    save_race(race)
    player.click("Arms race")


def watch_to_the_end(player):
    player.click("Fight")
    player.click("Max")
    player.wait_until(lambda: player.top.at_end)
    player.wait(0.1)


def test_a_squad_is_trained_from_the_budget_and_is_there_another_evening(player):
    player.click("Arms race")
    player.click("OK")
    assert not now(player.find("Fight").enabled)
    player.click("Train: long-gun")
    player.slide("Hit the enemy", 1)
    player.wait(1)
    player.assert_tidy()
    player.click("Done training")
    player.restart()
    player.click("Arms race")
    race = player.top.race
    assert race.player.squads["long-gun"].ticks == ALLOWANCE - race.budget > 0
    assert now(player.find("Fight").enabled)


def test_the_army_that_was_picked_is_kept_on_leaving(player):
    open_with(player, "rifles", "long-guns")
    player.slide("Rifles to field", 2)
    player.press("escape")
    assert load_race().player.counts == {"rifle": 2, "long-gun": 10}


def test_a_planned_win_is_answered_while_the_player_is_elsewhere(player):
    open_with(player, "rifles", "long-guns", seed=1)
    player.slide("Rifles to field", 2)
    player.click("Plan")
    player.click("Wide line")
    player.click("Done")
    player.assert_tidy()
    watch_to_the_end(player)
    assert player.top.recording.kits[:12].count("long-gun") == 10
    assert load_race().won == 1 and has_orders(load_race().answered_plan)
    player.click("Done")
    player.assert_tidy()
    player.click("Sabotage")
    assert not now(player.find("Fight").enabled)
    player.assert_tidy()
    player.press("escape")
    assert "The rival is on lesson 1" in player.words()
    player.wait_until(lambda: not player.stack.errands)
    player.click("Arms race")
    assert now(player.find("Fight").enabled) and load_race().to_answer is None
    assert load_race().rival.name in player.words()


def test_a_battle_that_is_left_is_fought_to_its_end(player):
    open_with(player, "rifles")
    player.click("Fight")
    player.press("escape")
    player.click("Stay")
    assert not player.top.at_end
    player.press("escape")
    player.click("Leave")
    assert (load_race().results, player.stack.message) == (
        (True,),
        "They fought on without you, and won.",
    )


def test_a_loss_can_be_drilled_and_the_last_one_ends_the_run(player):
    open_with(player, "brutes", lost=LIVES - 2, best=4)
    player.top.race_session.race = replace(
        player.top.race, rival=player.top.race.rival.with_squad("rifle", own("rifles"))
    )
    watch_to_the_end(player)
    player.press("d")
    assert (player.session.squad.kit, " at " in player.drill.level.name) == ("bat", True)
    player.click("Done training")
    watch_to_the_end(player)
    player.click("Done")
    assert "Your best is 4" in player.words()
    player.click("New run")
    player.click("Today's run")
    assert load_race().day == str(date.today())
    assert (load_race().best, load_race().lost, len(list(trash_folder().iterdir()))) == (4, 0, 1)


def test_a_damaged_run_is_left_alone_until_the_player_agrees(player, home):
    race_path().parent.mkdir(parents=True)
    race_path().write_text("{")
    player.click("Arms race")
    player.click("Go on without it")
    assert [path.read_text() for path in (home / "trash").iterdir()] == ["{"]
