import pytest

from game.errors import InputError
from game.lab.hand_wired import wired
from game.play.session import TrainingSession
from game.storage.library import built_in_teams
from game.storage.teams import load_team, save_team
from game.training.learners import LEARNERS
from game.training.squad import Squad
from game.training.team import mix
from tests.helpers import new_drill, run_for, shipped


def names(squad):
    return [each.name for each in squad.roster.profiles]


def test_a_child_is_named_for_its_family_and_its_parents_were_in_the_squad():
    drill, born = new_drill("flag"), 0
    for _ in range(30 * 40):
        before = {each.name: each for each in drill.squad.roster.profiles}
        drill.tick()
        for child in (each for each in drill.squad.roster.profiles if each.name not in before):
            born += 1
            assert child.parents and set(child.parents) <= before.keys()
            assert child.name.endswith(child.family)
            assert child.generation == 0 or child.family == before[child.parents[0]].family
    assert born > 20
    assert len(set(names(drill.squad))) == 50


def test_families_die_out_and_new_ones_rise():
    session = TrainingSession(new_drill("flag"))
    founders = set(session.squad.roster.families())
    for _ in range(30 * 400):
        session.tick()
    living = set(session.squad.roster.families())
    assert (len(founders), len(living & founders) < 5, bool(living - founders)) == (50, True, True)
    assert {round(sum(shares.values()), 6) for _, shares in session.families.samples} == {1}


def test_a_record_counts_what_the_soldier_did():
    drill = run_for(new_drill("range"), 10)
    assert (
        sum(each.hits for each in drill.squad.roster.profiles)
        == sum(life.hits for life in drill.latest_lives())
        > 0
    )
    assert {each.lives for each in drill.squad.roster.profiles} == {1}


def test_profiles_are_saved_and_follow_their_soldiers_into_armies_and_milestones(rng, tmp_path):
    session = TrainingSession(run_for(new_drill("flag"), 40))
    session.rename(best := session.squad.best(), "Żółw <b>")
    session.set_milestone()
    save_team(session.drill.team(), tmp_path / "t")
    team = load_team(tmp_path / "t")
    assert team.profiles_in_order() == [
        session.squad.roster[slot] for slot in session.squad.ranking()
    ]
    assert (
        mix("", [(team, 2), (shipped("bats"), 2)]).profiles_in_order()[0]
        == session.squad.roster[best]
    )
    squad = Squad(team, rng)
    assert squad.population.spared == {0}
    squad.refill(shipped("bats").genomes, {})
    squad.refill(team.milestones[0].ancestors.pool, team.milestones[0].profiles)
    assert (names(squad)[0], len(set(names(squad)))) == ("Żółw <b>", 50)


@pytest.mark.parametrize("learner", ["mirrored", "paper"])
def test_a_useless_soldier_is_never_replaced_while_it_is_a_favourite(learner):
    session = TrainingSession(run_for(new_drill("flag", learner=LEARNERS[learner]), 11))
    session.squad.enlist(slot := 7, genome := wired(thrust={"bias": 0.0}))
    session.favour(slot, True)
    run_for(session.drill, 60)
    session.converge((slot + 1) % 50)
    assert session.squad.genomes[slot] is genome
    session.favour(slot, False)
    run_for(session.drill, 60)
    assert session.squad.genomes[slot] is not genome


def test_too_many_favourites_and_a_taken_name_are_refused():
    session = TrainingSession(new_drill("flag"))
    for slot in range(10):
        session.favour(slot, True)
    with pytest.raises(InputError, match="only 10"):
        session.favour(10, True)
    with pytest.raises(InputError, match="already called"):
        session.rename(0, names(session.squad)[1])
    assert session.unsaved


def test_a_team_from_before_there_were_names_has_the_same_ones_each_time():
    path = built_in_teams()["marksmen"]
    assert load_team(path).profiles_in_order() == load_team(path).profiles_in_order()


def test_two_thousand_copies_of_one_brain_have_two_thousand_names():
    assert len({each.name for each in shipped("challenger-2011").profiles_in_order(2_000)}) == 2_000
