"""The sentence on a result fits the battle."""

import numpy as np
import pytest

from game.modes.debrief import BattleTally
from game.modes.match import BattleResult
from game.modes.recording import Recorder
from game.storage.levels import built_in_level
from game.storage.library import built_in_team
from game.worlds.world import NOBODY, Event, EventKind
from tests.helpers import match_of

NAMES = "Owls", "Wall"


def result(**fields):
    even = {"damage_dealt": (400, 400), "shots": (100, 100), "hits": (40, 40)}
    return BattleResult(
        **{"winner": 0, "survivors": (2, 0), "ticks": 300, "friendly_hits": (0, 0)} | even | fields
    )


def happened(kind, units, other=0):
    return [Event(kind, 0, unit, other, 0, 0, damage=5) for unit in units]


FALLS = happened(EventKind.FALL, range(4, 8))


@pytest.mark.parametrize(
    ("events", "fields", "words"),
    [
        (FALLS + happened(EventKind.PLUNGE, [4, 5]), {}, "Wall lost 2 of 4 down a pit"),
        (happened(EventKind.FALL, range(4, 8), NOBODY), {}, "The closing floor"),
        (  # wrecks that slide into a pit later were not lost to it
            happened(EventKind.FALL, range(4, 8), NOBODY)
            + [each._replace(tick=9) for each in happened(EventKind.PLUNGE, [4, 5], NOBODY)],
            {},
            "lost 4 of 4 outside it",
        ),
        (FALLS + happened(EventKind.BLOCK, [0] * 30, 4), {}, "Owls blunted 30 of 40 hits"),
        (FALLS, {"shots": (100, 400)}, "40% of attacks hit, against 10%"),
        (FALLS + happened(EventKind.ARMOUR, range(4)), {}, "Owls took 4 suits of armour"),
        (
            FALLS,
            {"shots": (300, 100), "hits": (120, 40), "damage_dealt": (1200, 400)},
            "300 attacks to 100",
        ),
        (FALLS, {"damage_dealt": (1600, 400)}, "40 damage a hit, against 10"),
        (FALLS, {"hits": (40, 0)}, "Wall never landed a hit"),
        ([], {"survivors": (3, 2)}, "Owls led on standing: 3 to 2"),
        ([], {"survivors": (2, 2), "winner": None}, "neither side ahead"),
    ],
)
def test_the_reason_is_what_differed_most(events, fields, words):
    chronicle = BattleTally(["rifle"] * 8, 4)
    chronicle.add(events)
    assert words in chronicle.debrief(result(**fields), NAMES).why


@pytest.mark.parametrize(
    ("level", "teams"),
    [("rooftop", ("bats", "rookies")), ("nero-2011", ("challenger-2011", "marksmen"))],
)
def test_the_best_soldier_of_a_recording_is_the_winner_who_did_most(level, teams):
    sides = (built_in_team(name).line_up(4) for name in teams)
    battle = match_of(built_in_level(level), *sides, np.random.default_rng(0))
    recorder = Recorder(battle)
    while not battle.over:
        recorder.tick()
    outcome = battle.result()
    best = BattleTally.of(recorder.recording).debrief(outcome, NAMES).best
    dealt = battle.world.lives["damage"].reshape(2, 4)[outcome.winner]
    leaders = np.flatnonzero(dealt == dealt.max())
    assert best.name in [f"No. {place + 1} of {NAMES[outcome.winner]}" for place in leaders]
    assert len(leaders) < 4


@pytest.mark.parametrize(
    ("player", "name"),
    [({}, "No. 1 of You"), ({"own": 0}, "No. 1 of your side"), ({"own": 0, "leads": True}, "you")],
)
def test_only_the_players_own_side_is_called_theirs(player, name):
    chronicle = BattleTally(["rifle"] * 8, 4)
    chronicle.add([Event(EventKind.HIT, 0, 4, 0, 0, 0, damage=10)])
    assert chronicle.debrief(result(), ("You", "Wall"), **player).best.name == name
