"""Ctrl+Z takes back the player's last action, and loses no training."""

import pytest

from game.modes.spec import MatchSpec
from game.play.session import TrainingSession
from game.storage import trash
from game.storage.levels import built_in_level
from game.training.drills.starting import start_drill
from game.training.lessons import lesson_for
from game.training.review import WhatIf
from game.training.squad import Squad
from tests.helpers import own, shipped


@pytest.fixture
def session(rng):
    return TrainingSession(start_drill(Squad(own("rifles"), rng), built_in_level("flag")))


def test_a_whole_drag_of_a_slider_is_one_step(session):
    before = session.drill.level.rewards
    for weight in (0.1, 0.2, 0.3):
        session.set_reward("disperse", weight)
    session.set_reward("approach_flag", -1.0)
    assert session.undo() == "the move of “Approach the flag”"
    assert session.drill.level.rewards == before | {"disperse": 0.3}
    session.undo()
    assert (session.drill.level.rewards, session.undo()) == (before, None)


def test_a_new_milestone_can_be_taken_back(session):
    session.set_reward("approach_flag", 1.0)
    session.drill.tick_for(900)
    before = session.squad.milestones
    assert session.set_milestone() and session.squad.milestones != before
    session.undo()
    assert session.squad.milestones == before


def test_a_lesson_is_one_step_and_its_kits_line_up_goes_to_the_trash(session):
    sides = shipped("bats").side(12), shipped("rookies").side(12)
    what_if = WhatIf("bat", "", MatchSpec(built_in_level("depot"), sides, 0))
    session.study(lesson_for(what_if, 0))
    session.drill.tick_for(9_000)
    assert session.squad.proven.soldiers[0].kit == "bat"
    session.undo()
    assert (session.squad.kit, session.drill.level.name, session.undo()) == ("rifle", "Flag", None)
    assert [item.name for item in trash.contents()] == ["Rifles, before an undo"]
