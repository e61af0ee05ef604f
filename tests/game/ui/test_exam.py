"""Test, Shuffle and the senses, as a player reaches them."""

import pytest

from game.storage.levels import load_level
from game.ui.screens.exam import ExamScreen


def watch_the_test(player):
    player.click("Test")
    assert isinstance(player.screen, ExamScreen)
    player.assert_tidy()
    player.wait(0.5)
    exam = player.screen.watched.exam
    player.press("4")
    player.wait_until(lambda: exam.finished)
    player.assert_tidy()
    player.click("Back to training")
    return exam


@pytest.mark.parametrize("drill", ["Sentry", "Flight"])
def test_training_waits_for_the_test_whose_result_becomes_the_score(player, drill):
    player.click(drill)
    player.press("space")
    ticks = player.session.squad.ticks
    exam = watch_the_test(player)
    assert player.session.squad.ticks == ticks
    assert player.session.scores.readings() == exam.score.readings != []


def test_a_test_that_is_left_early_changes_nothing(drilling):
    drilling.press("space")
    session, before = drilling.session, list(drilling.session.squad.genomes)
    drilling.press("ctrl+t")
    drilling.wait(0.2)
    drilling.press("escape")
    assert (drilling.session, session.squad.genomes) == (session, before)


def test_shuffle_redraws_the_arena_which_cannot_be_edited_until_it_is_off(player):
    player.click("Maze")
    player.click("Shuffle")
    maze = load_level("maze")
    assert player.drill.arena.level.wall != maze.wall
    player.drag_in_arena(maze.wall[0].start, button=3)
    player.click("Shuffle")
    assert player.drill.arena.level == maze
    player.drag_in_arena(maze.wall[0].start, button=3)
    assert len(player.drill.level.wall) == 5


def test_senses_are_taken_away_and_given(drilling):
    drilling.click("Senses…")
    drilling.assert_tidy()
    drilling.click("Enemies")
    drilling.click("Friends")
    drilling.press("escape")
    drilling.wait(0.2)
    groups = {sense.split(".")[0] for sense in drilling.session.squad.genomes[0].senses}
    assert groups == {"wall", "friends"}


def test_the_editor_saves_both_levers(player):
    player.click("Level editor")
    player.click("Shuffle")
    player.click("Senses…")
    player.click("Walls")
    player.press("escape")
    player.save_as("Blind")
    path = player.screen.draft.path
    assert (load_level(path).shuffle, load_level(path).without) == (True, ("wall",))
