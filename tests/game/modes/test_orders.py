"""Fire teams, the orders that they obey, and the computer's commanders."""

import itertools
import math

import numpy as np
import pymunk
import pytest
from msgspec.structs import replace

from game.control.orders import FIGHT_FREELY, Order, OrderKind
from game.lab.hand_wired import CAMPER, DODGER, WIRED_BRAINS, wired
from game.modes import scouting
from game.modes.commands import ORDER_INTERVAL, Command, Commander
from game.modes.match import Match
from game.modes.openings import OPENINGS, opening_plan, openings_for
from game.modes.plans import FireTeamPlan, Plan
from game.modes.playback import Playback
from game.modes.recording import Recorder
from game.modes.spec import MatchSpec, Side
from game.storage.catalogue import MAPS
from game.storage.levels import load_level
from game.storage.matches import decode_match, encode_match
from game.storage.opennero import import_team
from game.storage.replays import load_replay, save_replay
from game.training.team import mix
from game.worlds.pieces import Armoury, Spawn
from game.worlds.tactics.routes import walk_along
from tests.helpers import ROOT, shipped, with_rifles

ADVANCE, MOVE, HOLD = OrderKind.ADVANCE, OrderKind.MOVE, OrderKind.HOLD
PARADE, DEPOT = load_level("parade"), load_level("depot")
HARMLESS = wired(fire={"bias": -1.0})
COWARD = wired(turn={"foe.aim": 2.0}, thrust={"bias": -3.0}, fire={"bias": -1.0})


def side_of(brain, count=4, **fields):
    return Side("Side", tuple(with_rifles([brain] * count)), **fields)


def ordered(kind, *route, count=4):
    return Plan((FireTeamPlan(soldiers=count, order=kind, route=route),))


def battle(level, ours, theirs=None, seed=0):
    return Match(MatchSpec(level, (ours, theirs or side_of(HARMLESS, 1)), seed))


def distances(match, place, ticks, units=slice(4)):
    """The distance of some units from a place at each tick, with shape (ticks, units)."""
    rows = []
    for _ in range(ticks):
        match.tick()
        chosen = match.world.units[units]
        rows.append(np.hypot(chosen["x"] - place[0], chosen["y"] - place[1]))
    return np.array(rows)


@pytest.mark.parametrize("name", ["depot", "warren", "causeway", "rooftop", "gates", "nero-2011"])
def test_a_brain_that_only_runs_away_still_reaches_a_marker_beyond_walls_and_pits(name):
    level = load_level(name).changed(closing=False)
    place = (0.72 * level.size[0], 0.68 * level.size[1])
    match = battle(level, side_of(COWARD, plan=ordered(HOLD, place)))
    away = distances(match, place, 900 if name == "nero-2011" else 600)
    assert away[-1].max() < 90 and match.survivors[0] == 4


def test_an_imported_brain_obeys():
    path = ROOT.parent / "shared" / "opennero" / "2011" / "DamnCampers.txt.gz"
    if not path.exists():
        pytest.skip("the entries of 2011 are not here")
    side = replace(import_team(path)[0].side(4), plan=ordered(HOLD, (420, 320)))
    assert distances(battle(DEPOT, side), (420, 320), 200)[-1].max() < 90


def test_without_an_order_a_side_fights_exactly_as_it_would_with_no_fire_teams():
    ours, theirs = shipped("rifles").side(6), shipped("stormers").side(6)
    plain = battle(DEPOT, ours, theirs)
    plain.seat({each: each.units for each in plain.controllers[:2]})
    split = replace(ours, plan=Plan.by_groups(ours.soldiers), commander=Commander.PLAYER)
    assert battle(DEPOT, split, theirs).finish() == plain.finish()


def test_a_soldier_in_no_fire_team_fights_freely():
    match = battle(PARADE, side_of(HARMLESS, plan=ordered(HOLD, (500, 100), count=3)))
    assert (distances(match, (500, 100), 250)[-1] < 90).tolist() == [True, True, True, False]


@pytest.mark.parametrize(("kind", "arrives"), [(ADVANCE, False), (MOVE, True), (HOLD, True)])
def test_only_an_advance_ends_at_the_first_contact(kind, arrives):
    match = battle(PARADE, side_of(COWARD, plan=ordered(kind, (950, 150))))
    assert (distances(match, (950, 150), 650).min(axis=0) < 90).tolist() == [arrives] * 4


def test_a_move_follows_every_point_in_turn_and_then_sets_the_soldiers_free():
    match = battle(PARADE, side_of(COWARD, plan=ordered(MOVE, (300, 80), (300, 560))))
    first, second = distances(match, (300, 80), 160), distances(match, (300, 560), 300)
    assert first.min(axis=0).max() < 80 and second.min(axis=0).max() < 80
    assert second[-1].min() > 120 and match.fire_teams.statuses()[0].order == FIGHT_FREELY


def test_a_hold_lasts_only_as_long_as_the_floor_allows():
    theirs = side_of(wired(thrust={"floor.ahead": 4.0}, fire={"bias": -1.0}), 1)
    match = battle(PARADE, side_of(CAMPER, plan=ordered(HOLD, (90, 90))), theirs)
    away = distances(match, (90, 90), 1_000)
    assert away[200:700].max() < 80 and away[-1].min() > 80
    assert match.world.lives["wounds"][:4].sum() == 0


@pytest.mark.parametrize("kind", [MOVE, HOLD])
def test_soldiers_under_orders_still_aim_and_dodge_in_their_own_way(kind):
    def fight(brain):
        beat = [(740, 220), (740, 420)] * 8 if kind == MOVE else [(740, 320)]
        sides = side_of(brain, 1, plan=ordered(kind, *beat, count=1)), side_of(CAMPER, 1)
        level = PARADE.changed(
            lifetime=20, closing=False, spawn=(PARADE.spawn[0], Spawn((990, 320)))
        )
        results = [battle(level, *sides, seed).finish() for seed in range(6)]
        shots, hits = np.sum([(each.shots, each.hits) for each in results], axis=0)
        return shots[0], hits[1] / shots[1]

    (shots, struck), (_, statue_struck) = fight(CAMPER), fight(WIRED_BRAINS["statue"])
    assert shots > 100 and struck < statue_struck / 2


def test_the_second_side_follows_a_plan_turned_half_round():
    match = battle(PARADE, side_of(HARMLESS), side_of(HARMLESS, plan=ordered(HOLD, (300, 100))))
    assert distances(match, (800, 540), 200, slice(4, 8))[-1].max() < 80


@pytest.mark.parametrize("point", [(330, 180), (550, 320), (0, 0)])
def test_a_point_in_a_wall_or_a_pit_goes_to_the_nearest_open_ground(point):
    match = battle(DEPOT, side_of(HARMLESS, plan=ordered(HOLD, point)))
    away = distances(match, point, 300)
    [open_ground] = match.fire_teams.commands[0].order.route
    assert 0 < math.dist(open_ground, point) < 75 and not DEPOT.pit_at(open_ground)
    assert away[-1].max() < 130 and match.survivors[0] == 4


def test_an_armys_groups_are_its_fire_teams_and_a_single_team_is_split_in_three():
    army = mix("Army", [(shipped("bats"), 2), (shipped("long-guns"), 4)]).side(6)
    match = battle(PARADE, army, shipped("rifles").side(7))
    kits = [{match.world.loadouts[n].kit for n in team} for team in match.fire_teams.members[0]]
    assert sorted(map(sorted, kits)) == [["bat"], ["long-gun"]]
    assert match.fire_teams.members[1] == [[6, 7, 8], [9, 10], [11, 12]]


def test_a_stored_plan_shrinks_to_fit_a_smaller_side_and_a_smaller_map():
    plan = Plan((FireTeamPlan(soldiers=8, route=((1_000, 50),)), FireTeamPlan(soldiers=4)))
    first, second = plan.fitted(with_rifles([HARMLESS] * 3), (600, 600)).fire_teams
    assert (first.soldiers, first.route, second.soldiers) == (2, ((600, 50),), 1)


@pytest.mark.parametrize("name", MAPS)
@pytest.mark.parametrize("size", [1, 2, 12])
def test_every_opening_can_be_played_on_every_map(name, size):
    level, soldiers = load_level(name), with_rifles([HARMLESS] * size)
    names = openings_for(level)
    plans = {opening_plan(each, level, Plan.by_groups(soldiers), soldiers) for each in names}
    assert len(names) == len(OPENINGS) - (not (level.armoury or level.point))
    assert len(plans) >= 5
    for plan in plans:
        plan.check_inside(level.size)
        assert all(team.route for team in plan.fire_teams)


def test_a_replay_keeps_the_commands_which_with_the_seed_fight_the_battle_again(tmp_path):
    by_hand = replace(shipped("rifles").side(6), commander=Commander.PLAYER)
    sides = by_hand, replace(by_hand, commander=Commander.CAPTAIN)
    recorder = Recorder(Match(MatchSpec(DEPOT, sides, 5)))
    clicks = {0: Order(HOLD, ((420, 80),)), 150: Order(MOVE, ((550, 560), (700, 560)))}
    while not recorder.match.over:
        tick = recorder.match.world.tick
        recorder.tick([Command(tick, 0, 1, clicks[tick])] if tick in clicks else ())
    save_replay(recorder.recording, tmp_path / "r")
    replay = load_replay(tmp_path / "r")
    assert {command.side for command in replay.commands} == {0, 1}

    def fought_with(commands):
        match = Match(MatchSpec(DEPOT, (by_hand, by_hand), replay.seed))
        while not match.over:
            match.tick([each for each in commands if each.tick == match.world.tick])
        return match.result()

    assert fought_with(replay.commands) == replay.result != fought_with(replay.commands[1:])
    playback = Playback(replay)
    for tick, order in ((0, FIGHT_FREELY), (20, clicks[0]), (152, clicks[150]), (20, clicks[0])):
        playback.seek(tick)
        assert playback.fire_teams()[1].order == order


@pytest.mark.parametrize(
    ("tick", "side", "fire_team", "message"),
    [
        (3, 0, 1, "for tick 3 came at tick 0"),
        (0, 1, 0, "no player commands"),
        (0, 0, 2, "no fire team 3"),
        (0, 0, 0, "only just had an order"),
    ],
)
def test_a_command_that_cannot_be_carried_out_changes_nothing(tick, side, fire_team, message):
    match = battle(PARADE, side_of(HARMLESS, 2, commander=Commander.PLAYER))
    order = Order(MOVE, ((300, 300),))
    with pytest.raises(ValueError, match=message):
        match.tick([Command(0, 0, 0, order), Command(tick, side, fire_team, order)])
    assert (match.world.tick, match.fire_teams.commands) == (0, [])


def test_a_fire_team_takes_only_one_order_in_four_seconds():
    match, taken = battle(PARADE, side_of(HARMLESS, commander=Commander.PLAYER)), []
    for tick in range(2 * ORDER_INTERVAL + 1):
        try:
            match.tick([Command(tick, 0, 0, Order(MOVE, ((300, 300),)))])
            taken.append(tick)
        except ValueError:
            match.tick()
    assert taken == [0, 120, 240]


@pytest.mark.parametrize(
    ("side", "fire_team", "x", "message"),
    [(2, 0, 1, "0 or 1"), (0, 3, 1, "no fire team 4"), (0, 0, math.nan, "not a place")],
)
def test_a_senseless_command_cannot_be_made(side, fire_team, x, message):
    with pytest.raises(ValueError, match=message):
        Command(0, side, fire_team, Order(MOVE, ((x, 1),)))


def test_a_plan_and_a_commander_survive_being_sent_to_another_program():
    ours = side_of(CAMPER, plan=ordered(HOLD, (400, 100)), commander=Commander.CAPTAIN)
    spec = MatchSpec(DEPOT, (ours, side_of(DODGER)), 3)
    copy = decode_match(encode_match(spec))
    assert (copy.sides[0].plan, copy.sides[0].commander) == (ours.plan, ours.commander)
    assert Match(copy).finish() == Match(spec).finish()


@pytest.mark.parametrize("number", [0, 1])
def test_a_general_takes_the_opening_that_does_best_and_never_sees_the_enemys_plan(number):
    ours = side_of(DODGER, 6, commander=Commander.GENERAL)
    theirs = side_of(CAMPER, plan=ordered(HOLD, (400, 100)), commander=Commander.CAPTAIN)
    spec, trials = MatchSpec(DEPOT, (theirs, ours) if number else (ours, theirs), 9), []
    hook = opening_plan("hook", DEPOT, Plan.by_groups(ours.soldiers), ours.soldiers)

    def lead(trial):
        trials.append(trial)
        return (trial.sides[number].plan == hook) * (-1 if number else 1)

    assert scouting.with_openings(spec, lead).sides[number].plan == hook
    assert {trial.sides[1 - number].plan for trial in trials} == {None}
    assert spec.seed not in {trial.seed for trial in trials}


@pytest.mark.parametrize(
    ("rank", "reacts"), [("corporal", False), ("captain", True), ("general", True)]
)
def test_the_better_commanders_drop_a_plan_that_is_failing(rank, reacts):
    waiting = replace(shipped("bats").side(4), plan=ordered(HOLD, (300, 320)))
    match = battle(PARADE, replace(waiting, commander=Commander(rank)), side_of(DODGER))
    match.finish()
    assert (match.fire_teams.commands[-1].order == FIGHT_FREELY) == reacts


def test_an_armoury_gives_four_soldiers_armour_once_and_a_replay_shows_it():
    level = PARADE.changed(armoury=(Armoury((400, 100)), Armoury((400, 500))), lifetime=9.0)
    ours = side_of(HARMLESS, 6, plan=ordered(HOLD, (400, 100), count=6))
    recorder = Recorder(battle(level.changed(closing=False), ours))
    world, playback = recorder.match.world, Playback(recorder.finish())
    playback.seek(270)
    for shown in (world, playback):
        assert sorted(shown.units["health"][:6]) == [100] * 2 + [200] * 4
        assert (shown.units["full_health"] == 100 + 100 * shown.units["armoured"]).all()
        assert (shown.units["armoured"].sum(), shown.handed_out.tolist()) == (4, [[4, 0]])
    playback.seek(1)
    assert not (playback.units["armoured"].any() or playback.handed_out.any())


@pytest.mark.parametrize(("commander", "winner"), [(Commander.NOBODY, 1), (Commander.CORPORAL, 0)])
def test_a_commander_calls_soldiers_in_from_the_closing_floor(commander, winner):
    """Neither side moves of itself, and the second starts nearer the middle."""
    level = PARADE.changed(spawn=(Spawn((100, 330), 20), Spawn((800, 330), 20)))
    ours = side_of(HARMLESS, commander=commander, plan=ordered(HOLD, (100, 330)))
    assert battle(level, ours).finish().winner == winner


@pytest.mark.parametrize("name", ["quarry", "warren", "three-lanes"])
def test_the_walk_that_an_arrow_shows_crosses_no_wall_or_pit(name):
    level = load_level(name)
    ends = [level.spawn[0].at, level.spawn[1].at]

    def crossings(points):
        space = pymunk.Space()
        space.add(*(pymunk.Segment(space.static_body, w.start, w.end, 1) for w in level.barriers))
        legs = itertools.pairwise(points)
        return sum(len(space.segment_query(*leg, 0, pymunk.ShapeFilter())) for leg in legs)

    assert crossings(ends) > 0 == crossings(walk_along(level, ends))
