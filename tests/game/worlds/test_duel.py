import numpy as np
import pytest

from game.control.controller import Simulation
from game.control.duel import annbot
from game.control.duel.contenders import Contender, ContenderKind, DuelAI
from game.control.duel.pad import FighterInput
from game.modes.duel import BOTS, HEALTH, Duel, DuelJob, FightScore, FightTerms
from game.storage.moves import load_moves
from game.worlds.duel.moves import COMMANDS, FIRST_IN_AIR, NOTHING, Action
from game.worlds.duel.state import DELAY, MOST_SHOTS
from game.worlds.duel.world import DuelWorld

MOVES = load_moves()
PERSON = Contender("", ContenderKind.PERSON)


def facing_off(apart=90, energy=300, second=PERSON, first=PERSON):
    duel = Simulation(DuelWorld(MOVES), {DuelAI((first, second), 0): slice(0, 2)})
    duel.world.line_up(240 - apart // 2)
    duel.world.units["energy"] = energy
    return duel


def play(duel, frames, first=NOTHING, held=NOTHING):
    """The first side is commanded once, and the second holds its command. Returns both."""
    for frame in range(frames):
        duel.decide()
        for side, action in enumerate((first if frame == 0 else NOTHING, held)):
            if action != NOTHING:
                duel.orders[side].action = action
        duel.world.step(duel.orders)
    return duel.world.units


def test_there_are_25_commands_on_the_ground_and_15_in_the_air():
    assert (len(COMMANDS), sum(action >= FIRST_IN_AIR for action in COMMANDS)) == (40, 15)


@pytest.mark.parametrize(
    ("action", "frames", "distance", "apex"),
    [
        (Action.JUMP, 49, 0, 300),
        (Action.JUMP_FORWARD, 45, 270, 253),
        (Action.BACK_STEP, 27, -120, 0),
    ],
)
def test_movements_go_as_far_as_the_spec_says(action, frames, distance, apex):
    duel = facing_off(480)
    heights = [play(duel, 1, action if n == 0 else NOTHING)[0].y for n in range(frames)]
    assert (duel.world.units[0].x - 240, max(heights), heights[-1]) == (distance, apex, 0)


@pytest.mark.parametrize(
    ("attack", "standing", "low"),
    [
        (Action.JAB, False, False),
        (Action.AXE_KICK, False, True),
        (Action.SWEEP, True, False),
        (Action.GRAB, True, True),
    ],
)
def test_each_height_beats_its_guards(attack, standing, low):
    hurt = [play(facing_off(), 30, attack, g)[1].hurt for g in (Action.GUARD, Action.LOW_GUARD)]
    assert hurt == [MOVES.entries[attack].damage * hit for hit in (standing, low)]


def test_a_blow_lands_after_its_startup_stuns_and_feeds_both_energies():
    duel, jab = facing_off(energy=0), MOVES.entries[Action.JAB]
    assert play(duel, jab.startup, Action.JAB)[1].hurt == 0
    me, foe = play(duel, 1)
    assert (foe.hurt, me.energy, foe.energy) == (jab.damage, jab.gain[0], jab.gift)
    assert [play(duel, n)[1].action for n in (26, 1)] == [Action.STUN, Action.STAND]


def test_blows_are_traded():
    assert play(facing_off(), 6, Action.JAB, Action.JAB)["hurt"].tolist() == [5, 5]


def test_a_throw_misses_anyone_in_the_air():
    assert play(facing_off(), 8, Action.GRAB, Action.JUMP)[1].hurt == 0


def test_the_fallen_are_safe_for_56_frames():
    duel = facing_off()
    play(duel, 11, Action.SWEEP)
    play(duel, 36)
    assert play(duel, 18, Action.KICK)[1].hurt == MOVES.entries[Action.SWEEP].damage
    assert [play(duel, n)[1].action for n in (0, 1)] == [Action.RISE, Action.STAND]


@pytest.mark.parametrize(
    ("apart", "following", "cancelled"),
    [(90, Action.KICK, True), (400, Action.KICK, False), (90, Action.STRAIGHT, False)],
)
def test_a_move_is_cancelled_only_once_it_connects_and_by_a_lower_level(
    apart, following, cancelled
):
    duel = facing_off(apart)
    play(duel, 8, Action.JAB)
    assert (play(duel, 3, following)[0].action == following) == cancelled


def test_a_command_waits_a_few_frames_for_its_fighter():
    for wait, heard in ((13, True), (5, False)):
        duel = facing_off(400)
        play(duel, wait, Action.JAB)
        assert (play(duel, 20 - wait, Action.KICK)[0].action == Action.KICK) == heard


def test_a_combo_pays_a_bonus_from_its_fourth_hit():
    duel = facing_off(60)
    hurts = [play(duel, 18, Action.JAB)[1].hurt for _ in range(4)]
    assert np.diff([0, *hurts]).tolist() == [5, 5, 5, 10]


def test_a_projectile_costs_energy_flies_and_chips_through_a_guard():
    assert play(facing_off(400, energy=4), 30, Action.SPARK)[0].shots == 0
    me, foe = play(facing_off(400, energy=35), 90, Action.BOLT, Action.GUARD)
    assert (me.shots, me.energy, foe.hurt) == (0, 6, MOVES.entries[Action.BOLT].chip)


def test_nobody_can_keep_as_many_shots_in_flight_as_there_is_room_for():
    shots = [entry for entry in MOVES.entries.values() if any(entry.shot)]
    assert max(e.active for e in shots) / min(e.startup + 6 for e in shots) < MOST_SHOTS


def test_random_play_keeps_everyone_on_the_stage():
    duel = facing_off(480, 0, BOTS["random"], BOTS["random"])
    for _ in range(2_000):
        play(duel, 7)
        for fighter in duel.world.units:
            assert 20 <= fighter.x <= 940 and fighter.y >= 0 and 0 <= fighter.energy <= 300


@pytest.mark.parametrize("name", ["script", "mcts", "lookahead", "predictor"])
def test_a_bot_cannot_react_to_what_it_has_not_yet_seen(name):
    duels = [facing_off(460, second=BOTS[name]) for _ in range(2)]
    for duel, action in zip(duels, (Action.NOVA, NOTHING), strict=True):
        play(duel, DELAY, action)
    assert duels[0].world.units[1].item() == duels[1].world.units[1].item()


@pytest.mark.parametrize("name", ["mcts", "mcts-ranged", "lookahead", "predictor"])
def test_the_searching_bots_beat_random_from_either_side(name):
    fights = [DuelJob(MOVES, BOTS[name], BOTS["random"], FightTerms(), seed) for seed in (0, 1)]
    assert [fight.fight().outcome for fight in fights] == [1, 1]


def test_a_fight_is_the_same_frame_by_frame_as_in_one_go():
    sides, terms = (BOTS["lookahead"], BOTS["random"]), FightTerms(knock_out=True)
    duel = Duel(MOVES, sides, terms, 4)
    while not duel.over:
        duel.next_round() if duel.round_over else duel.tick()
    assert duel.scores[0] == DuelJob(MOVES, *sides, terms, 4).fight()
    assert (duel.scores[0].rounds, duel.scores[0].dealt >= 2 * HEALTH) == (2, True)


def test_the_papers_objectives():
    assert FightScore(3, 2, 1, 600, 4_000, 0, 3).objectives() == pytest.approx(
        (1 / 3, 0.8, 1, 0.25)
    )
    assert FightScore(3, 1, 2, 0, 0, 0, 0).objectives() == (1, 1, 0, 1)


@pytest.mark.parametrize(
    ("outputs", "energy", "action"),
    [
        ((0.5, 0.5, 0), 0, Action.GUARD),
        ((0.75, 0.75, 0.5), 0, Action.GUARD),
        ((0.5, 0.25, 0), 0, Action.JUMP),
        ((0.8, 0.2, 0), 0, Action.JUMP_FORWARD),
        ((0.99, 0.99, 0.6), 0, Action.LONG_KICK),
        ((0.3, 0.5, 0.9), 300, Action.NOVA),  # under all three boxes, and the hardest
        ((0.3, 0.5, 0.9), 10, Action.SPARK),
        ((0.5, 0.5, 0.9), 0, Action.GUARD),  # no projectile is free
    ],
)
def test_annbots_maps(outputs, energy, action):
    me = facing_off(energy=energy).world.units[0]
    assert annbot.choose(me, 2 * np.array(outputs, float) - 1, MOVES.table) == action


@pytest.mark.parametrize("side", [0, 1])
@pytest.mark.parametrize("action", COMMANDS)
def test_a_person_can_give_every_command_facing_either_way(action, side):
    pad, me = FighterInput(MOVES), facing_off().world.units[side]
    me.y = 100 * (action >= FIRST_IN_AIR)
    ways = {"forward": ("right", "left")[side], "back": ("left", "right")[side]}
    words = MOVES.entries[action].input.split()
    for word in words:
        key = ways.get(words[0] if word == "twice" else word, word)
        pad.release(key)
        pad.press(key)
    assert pad.order(me) == action
