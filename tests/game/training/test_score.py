"""One score: the test, its interval, and everything that shows it."""

import re

import numpy as np
import pytest

from game.lab.hand_wired import FLAG_RUNNER, wired
from game.play.campaign import MissionSession
from game.play.session import TrainingSession
from game.play.watched_exam import WatchedExam
from game.storage import campaign
from game.storage.levels import load_level
from game.training.evaluation import Exam
from game.training.exam_results import ExamResult, ExamRound, percent
from game.training.missions import Star
from game.training.team import Team
from game.worlds.measures import Life
from tests.helpers import new_drill, run_for, same_genes, shipped

FLAG = load_level("flag")
IDLER = wired(thrust={"bias": 0})


def score_of(*passes, level=FLAG):
    rounds = (
        ExamRound([Life(ticks=1, reached_flag=n < count) for n in range(50)]) for count in passes
    )
    return ExamResult(level, tuple(rounds))


def test_the_interval_of_one_round_is_wilsons():
    assert score_of(40).interval() == pytest.approx((0.6696, 0.8876), abs=1e-4)
    assert score_of(50).interval() == pytest.approx((0.9287, 1.0), abs=1e-4)
    assert score_of(40).interval("reach_enemy") is None


def test_more_lives_narrow_the_interval_unless_whole_rounds_are_lucky():
    steady, lucky = score_of(*[25] * 10), score_of(*[5, 45] * 5)
    assert steady.share == lucky.share == 0.5
    assert np.ptp(steady.interval()) < 0.1 < 0.4 < np.ptp(lucky.interval())


def test_a_share_is_never_rounded_up_to_a_mark_that_it_missed():
    score = score_of(45, 45, 45, 45, 44)
    assert (score.met, score.readings[0].text) == (False, "89% reach the flag")
    assert score.verdict().startswith("Goal missed: 89% pass (")
    assert (percent(0.29), percent(0.57)) == ("29%", "57%")


def test_a_goal_of_two_skills_leads_with_the_share_that_shows_both():
    readings = score_of(40, level=load_level("gauntlet").changed(rewards={"move": 1})).readings
    texts = [reading.text for reading in readings]
    assert texts[:3] == ["0% pass", "80% reach the flag", "0% survive"]
    assert texts[-1].startswith("Keep moving: ")


@pytest.mark.parametrize("size", [None, 1, 3, 7, 60])
def test_every_soldier_has_each_of_its_lives_however_many_are_fielded(size, rng):
    team = Team(name="", genomes=(FLAG_RUNNER, IDLER) * 3 + (IDLER,))
    lives = Exam(team, FLAG, rng, lives=2, size=size).finish().lives
    assert [life.reached_flag for life in lives] == ([True, False] * 3 + [False]) * 2


@pytest.mark.parametrize("team", [None, "marksmen"])
def test_the_panel_agrees_with_a_full_test_even_for_a_squad_that_leans_on_its_friends(team, rng):
    drill = new_drill("wall")
    session = TrainingSession.resumed(shipped(team), rng, None) if team else TrainingSession(drill)
    session.switch_to(drill.level)
    for _ in range(30 * 240):
        session.tick()
    assert session.scores.score.share == pytest.approx(
        session.scores.start_exam().finish().share, abs=0.1
    )


def test_a_squad_that_stands_still_gets_a_full_test_and_a_replaced_one_a_fresh_score():
    session = TrainingSession(new_drill("flag"))
    session.refill("", [FLAG_RUNNER])
    session.scores.work(4_000)
    settled = session.scores.score
    session.scores.work(1_000)
    assert (len(settled.lives), settled.share, session.scores.score) == (500, 1.0, settled)
    session.drill.set_evolving(False)  # or they would be given the flag's senses
    session.refill("", [IDLER])
    session.scores.work(700)
    assert (len(session.scores.score.lives), session.scores.score.share) == (100, 0.0)


def test_testing_never_changes_the_training():
    session = TrainingSession(new_drill("sentry"))
    for _ in range(900):
        session.tick()
    assert all(
        map(same_genes, session.squad.genomes, run_for(new_drill("sentry"), 30).squad.genomes)
    )


def test_the_panel_the_mission_the_report_card_and_the_watched_test_show_one_figure(rng):
    session = MissionSession(campaign.mission_named("lesson"), None, rng)
    session.set_reward("approach_enemy", 1.0)
    for _ in range(30 * 40):
        session.tick()
    session.set_milestone()
    [milestone] = session.squad.milestones

    def shown():
        session.scores.work(0)
        grade = session.scores.report_card.grade(milestone)
        texts = session.scores.readings()[0].text, session.attempt.marks[Star.GOAL].text, grade.text
        return {re.search(r"\d+%", text)[0] for text in texts}

    for _ in range(3):
        session.scores.hurry(1_000, milestones=True)
    assert len(shown()) == 1
    exam = session.scores.start_exam()
    found = exam.finish().share
    session.scores.end_exam(exam)
    assert (shown(), 0.2 < found < 1) == ({percent(found)}, True)


def test_a_watched_test_says_who_failed_and_where(rng):
    watched = WatchedExam(Exam(Team(name="", genomes=(FLAG_RUNNER, IDLER)), FLAG, rng, lives=3))
    while not watched.exam.finished:
        watched.tick()
    assert (watched.weakest(5), watched.lacking) == ([(1, 3)], {"reach_flag": 3})
    ends = [failure.path[-1].tolist() for failure in watched.evidence().failures]
    assert ends == [pytest.approx(FLAG.spawn[0].at)] * 3


def test_taking_senses_away_cuts_their_links_and_can_be_undone(home):
    session = TrainingSession(new_drill("wall"))
    run_for(session.drill, 30)
    before = list(session.squad.genomes)
    session.set_sensing("flag", False)
    run_for(session.drill, 30)
    assert not [s for g in session.squad.genomes for s in g.senses if not s.startswith("wall.")]
    assert session.drill.sensing() == {"wall": True, "flag": False, "friends": False}
    session.undo()
    assert (session.squad.genomes, session.drill.level.without) == (before, ())
    assert len(list((home / "trash").iterdir())) == 2  # the squad before each change


def test_the_report_card_shows_the_share_that_passes_even_for_a_failing_squad():
    session = TrainingSession(run_for(new_drill("crossfire"), 11))
    session.set_milestone()
    [(_, grade)] = session.scores.report_card.complete()
    assert (grade.share, grade.passed) == (session.scores.score.share, False)


def test_an_edited_mission_says_that_its_panel_earns_no_stars(rng):
    session = MissionSession(campaign.mission_named("flag"), None, rng)
    session.set_reward("approach_flag", 1.0)
    assert session.scores.goal_note() == "Counts for stars"
    session.change(enemy=())
    assert (session.scores.goal_note(), session.scores.start_exam().level.enemy != ()) == (
        "Practice only",
        True,
    )


def test_the_score_stays_that_of_the_drill_while_the_player_is_the_enemy():
    session = TrainingSession(new_drill("sentry"))
    session.scores.work(700)
    before = session.scores.score
    session.drill.set_playing(True)
    assert session.scores.score is before is not None
