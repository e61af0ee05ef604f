"""Trained brains that are replaced or given up leave one copy in the trash, and others none."""

from dataclasses import replace

import msgspec
import pytest

from game.errors import InputError
from game.play.campaign import MissionSession
from game.play.nemesis import NemesisSession
from game.play.session import TrainingSession, new_squad
from game.storage import campaign, library, nemeses, trash
from game.storage.genomes import store_genomes
from game.storage.levels import built_in_level
from game.storage.teams import load_team
from tests.helpers import shipped

REPLACEMENTS = {
    "load": lambda session: session.refill("loading", shipped("wolves").genomes),
    "converge": lambda session: session.converge(0),
    "recall": lambda session: session.recall(session.squad.milestones[0]),
    "new run": lambda session: session.start_run("1mode", fresh=True),
    "trade-offs": lambda session: session.end_trade_offs(
        replace(session.drill.team(), genomes=shipped("wolves").genomes), shipped("wolves").genomes
    ),
}
each_replacement = pytest.mark.parametrize("replace_all", REPLACEMENTS.values(), ids=REPLACEMENTS)


def brains(team):
    return sorted(map(msgspec.json.encode, store_genomes(team.genomes)))


def trashed():
    return [brains(load_team(item.listing.path)) for item in trash.contents()]


def train(session):
    """The squad's brains after another birth."""
    births = session.squad.population.births
    while session.squad.population.births == births:
        session.tick()
    return brains(session.drill.team())


@pytest.fixture
def session(rng):
    """A squad that is trained, has a milestone, and is saved as it stands."""
    session = TrainingSession(new_squad(built_in_level("fight"), rng))
    train(session)
    assert session.set_milestone()
    session.save("Mine", library.free_path("Mine"))
    return session


@each_replacement
def test_unsaved_training_is_kept_once_when_it_is_replaced(session, replace_all):
    before, told = train(session), []
    session.notify = told.append
    replace_all(session)
    session.close()
    assert (trashed(), ["trash" in each for each in told]) == ([before], [True])


@each_replacement
def test_a_saved_squad_is_kept_only_when_its_file_is_replaced(session, replace_all):
    before = brains(load_team(session.path))
    replace_all(session)
    assert trashed() == []
    session.save("Mine", session.path)
    session.save("Mine", session.path)
    assert trashed() == [before]


@each_replacement
def test_a_replacement_that_is_undone_at_once_needs_no_copy(session, replace_all):
    replace_all(session)
    session.undo()
    session.save("Mine", session.path)
    assert trashed() == []


def test_saving_after_more_training_keeps_the_save_before(session):
    before = brains(load_team(session.path))
    train(session)
    session.save("Mine", session.path)
    assert trashed() == [before]


def test_a_mission_keeps_only_the_squad_that_it_began_with_and_saves_in_a_crash(rng):
    mission, versions = campaign.missions()[2], []
    for _ in range(2):
        session = MissionSession(mission, campaign.load_squad(mission), rng, resumed=True)
        session.set_reward("move", 1)
        for save in (session.keep, session.rescue):
            versions.append(train(session))
            save()
    assert (trashed(), brains(campaign.load_squad(mission))) == ([versions[1]], versions[3])


def test_what_changes_no_trained_brains_needs_no_copy(session, rng):
    session.start_run("1mode", fresh=False)
    session.save("Mine", session.path)
    session.close()
    recruits = TrainingSession(new_squad(built_in_level("flag"), rng))
    recruits.switch_to(built_in_level("enemy"))
    recruits.converge(0)
    recruits.close()
    assert trashed() == []


def test_undoing_keeps_what_was_learned_since(session):
    session.converge(0)
    learned = train(session)
    session.undo()
    assert trashed() == [learned]


def test_going_back_to_a_run_keeps_what_was_learned_away_from_it(session):
    session.start_run("1mode", fresh=False)
    session.switch_to(built_in_level("flag"))
    learned = train(session)
    session.undo()
    assert trashed() == [learned]


def test_a_version_saved_under_an_earlier_name_is_a_team_of_its_own(session):
    first, before = session.path, brains(load_team(session.path))
    session.save("Other", library.free_path("Other"))
    train(session)
    session.save("Mine", first)
    assert trashed() == [before]


def test_a_removed_milestone_is_kept(session):
    session.converge(0)
    session.remove_milestone(0)
    assert [item.listing.summary.milestones for item in trash.contents()] == [1]


@pytest.mark.parametrize("taken", [0, 1])
def test_a_trade_offs_population_that_is_left_behind_is_kept(session, taken):
    population = replace(shipped("marksmen"), births=session.squad.population.births + 50)
    session.end_trade_offs(population, population.genomes[:taken])
    assert trashed() == [brains(population)]


def test_a_squad_taken_from_the_trade_offs_counts_as_trained(session):
    population = replace(shipped("wolves"), births=session.squad.population.births + 50)
    session.end_trade_offs(population, population.genomes)
    taken = brains(session.drill.team())
    session.close()
    assert trashed() == [taken]


def test_a_file_is_not_replaced_while_no_copy_can_be_kept(session):
    library.trash_folder().write_text("a file where the folder should be")
    before, told = session.path.read_bytes(), []
    session.notify = told.append
    train(session)
    session.converge(0)
    with pytest.raises(InputError, match="trash"):
        session.save("Mine", session.path)
    assert (session.path.read_bytes(), "No copy" in told[0]) == (before, True)


def test_two_games_in_the_campaign_lose_neither_squad(rng):
    mission = campaign.missions()[2]
    one, other = (MissionSession(mission, None, rng) for _ in range(2))
    one.set_reward("move", 1)
    other.set_reward("move", 1)
    first, _ = train(one), train(other)
    one.keep()
    other.keep()
    other.keep()
    assert trashed() == [first]


def test_two_games_lose_neither_nemesis_and_the_trash_swaps_them(rng):
    born = nemeses.new_nemesis("bat", 0)
    one, other = (NemesisSession(replace(born, waves=n), rng, lambda _: None) for n in (1, 2))
    one.close()
    other.save()
    other.close()
    for waves in (1, 2):
        [item] = trash.contents()
        trash.restore(item)
        assert nemeses.own_nemesis("bat").waves == waves
