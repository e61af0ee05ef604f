"""Any controller can take any seat, and what then happens is in the world's events."""

import math
from collections import Counter

import numpy as np
import pytest

from evolution import Activation, Genome
from evolution.genome import Link, Neuron
from evolution.innovation import BIAS
from game.control.brains import ArenaBrains
from game.control.controller import Controller
from game.control.person import ArenaPerson, PlayerIntent
from game.control.scripts import ArenaScripts, Script
from game.lab.hand_wired import wired
from game.modes.duel import BOTS, Duel, FightTerms
from game.modes.match import Match
from game.modes.pack_match import PackRound
from game.modes.spec import MatchSpec, Side
from game.storage.levels import load_level
from game.storage.moves import load_moves
from game.worlds.geometry import UnitOrder, face
from game.worlds.levels import BattleMap
from game.worlds.melee.state import BOT, Task
from game.worlds.pieces import Spawn
from game.worlds.world import Event, EventKind, EventLog, EventReader, of_kind
from tests.helpers import match_of, new_drill, run_for, shipped, with_rifles

STATUE = wired(fire={"bias": -1.0})
SPAWNS = Spawn((50.0, 400.0)), Spawn((200.0, 400.0))
CLOSE = BattleMap(name="", rules="drill", size=(250.0, 800.0), spawn=SPAWNS)


class Agent(Controller):
    """Something from outside, which gives one order for ever."""

    def __init__(self, order):
        self.order = order

    def decide(self, seen):
        self.orders[:] = self.order


def attacker():
    person = ArenaPerson()
    person.intent = PlayerIntent(attack=True)
    return person


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize(
    "controller",
    [
        attacker,
        lambda: ArenaScripts([Script(guards=True)], np.random.default_rng(0)),
        lambda: ArenaBrains([wired(turn={"enemy.aim": 1.0})]),
    ],
    ids=["person", "script", "brain"],
)
def test_each_kind_of_controller_beats_a_statue_from_either_side(controller, side, rng):
    match = match_of(CLOSE, *[with_rifles([STATUE])] * 2, rng)
    match.take_over(controller(), slice(side, side + 1))
    assert match.finish().winner == side


def test_a_person_and_an_outside_agent_share_a_side(rng):
    person, idlers = ArenaPerson(), tuple(with_rifles([STATUE] * 2))
    person.intent = PlayerIntent(move=(0.0, -1.0))
    sides = Side("A", idlers, player_kit="rifle"), Side("B", idlers[:1])
    battle = Match(MatchSpec(CLOSE, sides, 0), person)
    battle.take_over(Agent(UnitOrder(turn=1.0)), slice(1, 3))
    before = battle.world.units.copy()
    for _ in range(11):
        battle.tick()
    assert battle.world.units["y"] == pytest.approx([370, 400, 400, 400])
    turned = (battle.world.units["heading"] - before["heading"])[1:3] % math.tau
    assert turned == pytest.approx([2.2, 2.2])


def test_the_events_of_a_battle_add_up_to_its_result(rng):
    sides = (shipped(name).soldiers[:6] for name in ("marksmen", "chargers"))
    battle = match_of(load_level("field"), *sides, rng)
    reader, events = EventReader(battle.world.events), []
    while not battle.over:
        battle.tick()
        events += map(Event._make, reader.read().tolist())
    result, kinds = battle.result(), Counter(event.kind for event in events)
    hits = (e for e in events if e.kind == EventKind.HIT and e.other < 6 <= e.unit)
    assert sum(hit.damage for hit in hits) == result.damage_dealt[0] > 0
    assert kinds[EventKind.BOLT] == sum(result.shots)
    assert kinds[EventKind.FALL] == 12 - sum(result.survivors)


def test_a_drill_logs_each_birth():
    drill = run_for(new_drill("flag"), 10)
    reader, before = EventReader(drill.arena.events), drill.squad.population.births
    births = of_kind(run_for(drill, 2) and reader.read(), EventKind.BIRTH)
    assert len(births) == drill.squad.population.births - before > 0


def test_the_events_of_a_melee_add_up_to_its_trial(rng):
    match = PackRound(shipped("jackals").genomes[0], Task.FIGHT, rng)
    match.person.intent, reader, hits = (
        PlayerIntent(attack=True),
        EventReader(match.world.events),
        [],
    )
    while match.outcome is None:
        match.tick()
        hits += of_kind(reader.read(), EventKind.HIT)
    struck = Counter(hit.unit == BOT for hit in hits)
    assert (struck[True], struck[False]) == (match.trial.touches, match.trial.blows) > (0, 0)


def test_the_events_of_a_duel_add_up_to_its_score():
    duel = Duel(load_moves(), (BOTS["lookahead"], BOTS["random"]), FightTerms(rounds=1), 0)
    reader, taken, kinds = EventReader(duel.world.events), [0, 0], set()
    while not duel.over:
        duel.tick()
        for event in map(Event._make, reader.read().tolist()):
            kinds.add(event.kind)
            taken[event.unit] += event.damage * (event.kind in (EventKind.HIT, EventKind.BLOCK))
    assert taken == [duel.scores[0].taken, duel.scores[0].dealt]
    assert kinds == {EventKind.SHOT, EventKind.HIT, EventKind.BLOCK, EventKind.FALL}


def test_a_reader_that_falls_behind_gets_the_latest_in_order():
    reader = EventReader(log := EventLog(4))
    for tick in range(7):
        log.add(Event(EventKind.HIT, tick, 0, 0, 0.0, 0.0))
    assert (reader.read()["tick"].tolist(), len(reader.read())) == ([3, 4, 5, 6], 0)


@pytest.mark.parametrize(
    ("activation", "trigger", "away", "turns"),
    [
        (Activation.OPENNERO, 5.0, 200.0, True),
        (Activation.OPENNERO, -5.0, 200.0, False),
        (Activation.OPENNERO, 5.0, 400.0, False),
        (Activation.TANH, 5.0, 200.0, False),
    ],
)
def test_a_later_opennero_soldier_turns_to_a_near_foe_as_it_fires(
    activation, trigger, away, turns, rng
):
    actions = "thrust", "turn", "fire", "ignore_friends"
    outputs = [Neuron.output(action, 0, 1.0) for action in actions]
    links = [Link.between(BIAS, each.id, trigger * (n == 2)) for n, each in enumerate(outputs)]
    genome = Genome.from_genes([], actions, outputs, links, activation)
    spawns = Spawn((100.0, 100.0)), Spawn((100.0, 100.0 + away))
    level = BattleMap(name="", rules="drill", spawn=spawns)
    battle = match_of(level, with_rifles([genome]), with_rifles([STATUE]), rng)
    face(battle.world.units[0], before := 0.0)
    battle.tick()
    assert battle.world.units["heading"][0] == pytest.approx(
        battle.world.units[0].body.turn if turns else before
    )
