"""A share of wins predicts the battle that the button starts, and advice is never already done."""

from dataclasses import replace

import pytest

from game.modes.match import Match
from game.modes.plans import FireTeamPlan, Plan
from game.modes.playback import Playback
from game.modes.recording import Recorder
from game.modes.spec import MatchSpec, draw_seed
from game.play.arms_race import ArmsRaceSession, ArmsRaceTraining, new_race
from game.play.campaign import MissionSession
from game.play.moments import drill_of_moment, turning_point
from game.play.session import TrainingSession
from game.storage import campaign, library
from game.storage.campaign import mission_named
from game.storage.levels import built_in_level
from game.storage.teams import load_team
from game.training.drills.starting import start_drill
from game.training.faults import REMEDIES
from game.training.forecast import WinRecord
from game.training.lessons import lesson_for
from game.training.missions import Star, revised
from game.training.remedies import KEEP_TRAINING, Preparation, Remedy, still_to_do
from game.training.review import OPENING, WhatIf
from game.training.skills import sliders_for
from game.training.squad import Squad
from game.worlds.arena.kits import COUNTERS
from tests.helpers import own, shipped


def with_veterans_alone(rng, veterans):
    session = MissionSession(mission_named("rookies"), None, rng)
    session.allies, session.counts = [veterans], [0, 7]
    return session


# Each of these returns a session in which `team` trains for a battle, the side that the team takes,
# and a function that returns the battle that the real button starts, on a fresh seed each time.


def in_a_mission(team, rng):
    session = with_veterans_alone(rng, team)
    return (
        session,
        0,
        lambda: session.engage(session.army(), rng).match.spec.with_seed(draw_seed(rng)),
    )


def in_drill_this(team, rng):
    level, foes = built_in_level("depot"), shipped("kiters")

    def start(team):
        return MatchSpec(level, (foes.side(12), team.side(12)), draw_seed(rng))

    moment = Playback(Recorder(Match(spec := start(team))).finish())
    moment.seek(turning_point(moment.recording, 1))
    session = TrainingSession(start_drill(Squad(team, rng), level))
    session.practise(drill_of_moment(spec, moment, 1))
    session.scores.forecast_rematch(spec, 1)
    session.drill.tick_for(900)
    return session, 1, lambda: start(session.drill.team())


def test_the_forecast_takes_up_the_plan_that_a_lesson_gives(rng):
    level, team = built_in_level("depot"), own("rifles")
    spec = MatchSpec(level, (team.side(12), shipped("long-guns").side(12)), 0)
    plan = Plan((FireTeamPlan(soldiers=12, route=((100.0, 100.0),)),))
    session = TrainingSession(start_drill(Squad(team, rng), level))
    session.scores.forecast_rematch(spec, 0)
    session.study(lesson_for(WhatIf(OPENING, "", spec.with_side(0, plan=plan)), 0))
    while not session.scores.aim.trials:
        session.scores.aim.advance()
    assert session.scores.aim.trials[-1].spec.sides[0].plan.fire_teams[0].route == ((100, 100),)


def in_arms_race(team, rng):
    """The team is trained while another kit is the army, and then takes that army's place."""
    race, other = replace(new_race(0), maps=("depot",)), COUNTERS[team.kit]
    player = race.player.with_squad(other, own("rookies", kit=other)).fielding({other: 12})
    rival = race.rival.with_squad("rifle", own("flankers"))
    race = replace(race, player=player.with_squad(team.kit, team), rival=rival)
    session = ArmsRaceTraining(race_session := ArmsRaceSession(race), team.kit, rng)
    session.set_reward("hit_target", 1.0)
    session.drill.tick_for(30)
    session.scores.forecast.complete()
    session.keep()

    def fight():
        return ArmsRaceSession(replace(race_session.race, seed=draw_seed(rng))).match_spec()

    return session, 0, fight


def forecast_and_outcome(mode, name, presses, rng):
    session, side, press = mode(own(name), rng)
    forecast, real = session.scores.forecast, press()
    record = forecast.complete()
    assert f"You win {record.wins} of 20 full battles" in session.scores.readings()[0].text
    assert all((t.spec.level, t.spec.sides) == (real.level, real.sides) for t in forecast.trials)
    wins = sum(Match(press()).finish().winner == side for _ in range(presses))
    print(f"{mode.__name__}, {name}: forecast {record}; the button won {wins} of {presses}")
    return record, WinRecord(wins, presses)


MODES = [in_a_mission, in_drill_this, in_arms_race]


@pytest.mark.parametrize("mode", MODES)
def test_a_forecast_plays_the_battle_that_the_button_starts_and_agrees_with_it(mode, rng):
    """So few presses have an interval of their own, which the forecast's must overlap."""
    lows, highs = zip(
        *(each.interval for each in forecast_and_outcome(mode, "rifles", 12, rng)), strict=True
    )
    assert max(lows) <= min(highs)


@pytest.mark.slow
@pytest.mark.parametrize("mode", MODES)
def test_a_forecasts_interval_holds_the_rate_at_which_the_button_wins(mode, rng):
    """One 95% interval in twenty is meant to miss, so two of the ten teams may be missed."""
    names = "rifles flankers kiters marksmen long-guns lurkers bats brutes wardens rookies"
    pairs = [forecast_and_outcome(mode, name, 100, rng) for name in names.split()]
    held = [told.interval[0] <= real.share <= told.interval[1] for told, real in pairs]
    print(f"{mode.__name__}: {sum(held)} of {len(held)} intervals held")
    assert sum(held) >= 8


def test_the_share_of_won_practice_fights_gives_way_to_the_forecast(rng):
    session = with_veterans_alone(rng, own("rifles"))
    session.scores.work(2000)
    assert [each.name for each in session.scores.readings()] == ["forecast", "landed", "dodged"]
    session.history.add(session.scores.readings())
    assert "forecast" not in session.history.samples[-1][1]  # no trial has ended, which is not 0%


def test_a_twist_is_forecast_by_its_own_terms(rng):
    session = MissionSession(mission_named("snipers"), own("bats"), rng)
    session.credit({Star.GOAL, Star.PAR})
    wins = session.scores.forecast.complete().wins
    enough = sum(each.result.survivors[0] >= 10 for each in session.scores.forecast.trials)
    assert session.status() == f"You win {enough} of 20 with 10 standing"
    assert enough < wins


def test_the_veterans_who_beat_a_boss_are_the_team_that_is_saved(rng):
    library.add(veterans := own("rifles", name="Squad 1"))
    session = with_veterans_alone(rng, veterans)
    while not (session.series and session.series.over):
        session.engage(session.army(), rng).finish()
    assert session.award() == "Boot camp champions"
    saved = load_team(library.saved_as("Boot camp champions"))
    assert (saved.kit, saved.ticks) == ("rifle", veterans.ticks)


def test_a_test_and_a_shorter_practice_are_told_apart_and_set_sliders_are_not_advised(rng):
    session = MissionSession(mission_named("marksmanship"), None, rng)
    session.change(rewards={"hit_target": 1.0, "approach_enemy": 1.0})
    session.scores.work(2000)
    assert session.status().startswith("In the 18 s test, ")
    assert session.scores.readings()[0].text == "In 6 s of practice, 0% land three hits"
    assert session.hint().remedies == ["Under Set-up, give them a longer Lifetime."]
    session.change(lifetime=18)
    session.scores.work(2000)
    assert session.hint().remedies == [KEEP_TRAINING]


@pytest.mark.parametrize("mission", campaign.missions(), ids=lambda mission: mission.key)
def test_no_hint_names_a_slider_or_a_kit_to_a_player_who_has_followed_the_solution(mission):
    steps = mission.spec.goal.solution
    rewards = sliders_for("rifle") if steps[-1].review else steps[-1].rewards
    drill = revised(mission.drill, steps[-1].change | {"rewards": rewards})
    drill = drill.sensing(steps[-1].without, False) if steps[-1].without else drill
    kits = {step.kit or "rifle" for step in steps}
    own_remedies = [each for remedies in mission.spec.hints.values() for each in remedies]
    squad = Preparation(kits, steps[-1].judge == "side", bool(steps[-1].opening))
    left = still_to_do(own_remedies, drill, squad)
    # These are not for the goal's last step: they are for a twist, earlier steps or the battle.
    elsewhere = "Reward “Approach the enemy”.", "sense enemies again", "Go to Maze", "the bot"
    elsewhere += "In the battle", "slower bot"
    assert [text for text in left if not any(words in text for words in elsewhere)] == []


def test_every_remedy_that_names_a_slider_knows_when_it_has_been_followed():
    tables = REMEDIES, *(mission.spec.hints for mission in campaign.missions())
    for remedy in (each for table in tables for remedies in table.values() for each in remedies):
        assert "“" not in remedy.text or remedy != Remedy(remedy.text), remedy.text
    with pytest.raises(ValueError, match="no slider or setting called hit"):
        Remedy("Hit them.", reward="hit")
