"""The review of a battle, and the lesson that follows from it."""

import pytest

from game.lab.hand_wired import CAMPER, wired
from game.modes.commands import Commander
from game.modes.match import Match
from game.modes.spec import MatchSpec, Side
from game.play.session import TrainingSession
from game.storage.levels import built_in_map
from game.training.drills.starting import as_drill, start_drill
from game.training.lessons import lesson_for
from game.training.review import OPENING, Review
from game.training.squad import Squad
from game.training.team import Team
from tests.helpers import own, same_genes, shipped, with_rifles

FIELD = built_in_map("field")
AIM = {"foe.aim": 2.0, "foe.lead": 2.0}


def battle(brain, foe=CAMPER, counts=(4, 4)):
    ours, theirs = (tuple(with_rifles([g] * n)) for g, n in zip((brain, foe), counts, strict=True))
    return MatchSpec(FIELD, (Side("Ours", ours), Side("Theirs", theirs)), 7)


@pytest.fixture(scope="module")
def blind():
    """The review of a squad that does everything but aim."""
    brain = wired(turn={"bias": 1.0}, strafe={"bolt.out_right": 4.0}, fire={"bias": 1.0})
    return Review(
        battle(brain, wired(turn=AIM, thrust={"foe.far": 4.0}, fire={"bias": 1.0})), 0
    ).complete()


def test_a_squad_that_cannot_aim_is_told_so_with_the_figures(blind):
    best = blind.helpful[0]
    assert (best.what_if.change, blind.record.wins) == ("aim", 0) and best.record.wins > 10
    assert (
        blind.verdict()
        == f"With good aim you would win {best.record}. As things are, you win none."
    )


def test_the_battle_that_is_shown_is_one_of_the_trials(blind):
    assert Match(blind.helpful[0].example).finish().winner == 0


def test_when_nothing_helps_the_review_says_so():
    review = Review(battle(CAMPER, shipped("rifles").fighters[0].genome, (1, 12)), 0).complete()
    assert not review.helpful and "no single change would clearly help" in review.verdict()


def test_a_side_that_a_player_commanded_is_reviewed_without_the_player():
    spec = battle(CAMPER).with_side(1, commander=Commander.PLAYER)
    assert Review(spec, 1).spec.sides[1].commander == Commander.AUTO


def test_only_the_kits_on_offer_are_tried():
    review = Review(battle(CAMPER, counts=(1, 1)), 0, other_kits=["bat"]).complete()
    changes = {each.what_if.change for each in review.findings}
    assert changes == {"aim", "dodge", "range", "floor", "bat", OPENING}


def test_every_lesson_sets_up_its_scrimmage_and_lends_the_squad_nothing(blind, rng):
    for finding in blind.findings:
        team, what_if = own("stormers"), finding.what_if
        session = TrainingSession(start_drill(Squad(team, rng), as_drill(FIELD)))
        before = session.drill.team().genomes
        session.study(lesson_for(what_if, 0))
        after, level = session.drill.team(), session.drill.level
        assert all(map(same_genes, before, after.genomes))
        assert level.rewards["win"] == 1
        assert (
            Team.of("", after.rivals[level.teams[0]]).genomes[0]
            is what_if.spec.sides[1].soldiers[0].genome
        )
        assert (after.fighters[0].kit == "bat") == (what_if.change == "bat")
        assert bool(after.plans) == (what_if.change == OPENING)


def test_a_large_battle_gets_a_rough_answer_first_and_shows_the_whole_armies():
    blind = wired(turn={"bias": 1.0}, fire={"bias": 1.0})
    review = Review(battle(blind, wired(turn=AIM, fire={"bias": 1.0}), (60, 30)), 0, ())
    while review.record is None:
        review.advance()
    assert (review.record.battles, review.finished) == (3, False)
    assert [side.size for side in review.helpful[0].example.sides] == [60, 30]
