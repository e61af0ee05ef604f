"""What the bots share, and those that need no tree. Each is shown a forecast of the present."""

import math
from typing import NamedTuple

import numpy as np

from evolution.kernels import Floats, Ints, Table, kernel, table
from game.worlds.duel.engine import simulate
from game.worlds.duel.moves import END, NOTHING, Action
from game.worlds.duel.state import (
    MOST_ENERGY,
    DuelState,
    airborne,
    allowed,
    copy,
    new_moment,
    options,
)

HORIZON = 60  # frames that a plan is tried for
PLAN = 5  # actions
MOST_SIGHTINGS = 1_000


class ObservedAttack(NamedTuple):
    """An attack that the foe began, and where the foe was then."""

    situation: int  # who was in the air
    ahead: int
    above: int
    action: int


class BotMemory(NamedTuple):
    """One bot's memory."""

    dice: Ints  # (1,): the state of its random numbers
    temper: int  # from 0 to 4, for the whole fight
    trial: DuelState
    plans: Ints  # (2, PLAN + 1)
    options: Ints  # (2, actions): its own, and its foe's
    visits: Floats  # (actions, actions + 1): the last column is the first move's own
    scores: Floats
    sightings: Table
    sighted: Ints  # (1,)


def new_memory(seed: int) -> BotMemory:
    """The memory of a bot that has seen nothing."""
    return BotMemory(
        np.array([seed], np.int64),
        seed % 5,
        new_moment(),
        np.full((2, PLAN + 1), NOTHING, np.int64),
        np.zeros((2, END), np.int64),
        np.zeros((END, END + 1)),
        np.zeros((END, END + 1)),
        table(ObservedAttack, MOST_SIGHTINGS),
        np.zeros(1, np.int64),
    )


@kernel
def roll(memory: BotMemory, sides: int) -> int:
    """A number below `sides`, from the top bits of Knuth's linear congruential generator."""
    memory.dice[0] = memory.dice[0] * 6364136223846793005 + 1442695040888963407
    return int((((memory.dice[0] >> 32) & 0xFFFFFFFF) * sides) >> 32)


@kernel
def play_out(moment: DuelState, side: int, moves: Table, memory: BotMemory) -> int:
    """The damage that `side` deals less what it takes, if both follow the memory's plans."""
    copy(moment, memory.trial)
    simulate(memory.trial, moves, memory.plans, HORIZON)
    dealt = memory.trial.fighters[1 - side].hurt - moment.fighters[1 - side].hurt
    return int(dealt - memory.trial.fighters[side].hurt + moment.fighters[side].hurt)


@kernel
def exchange(
    moment: DuelState, side: int, mine: int, theirs: int, moves: Table, memory: BotMemory
) -> int:
    """`play_out` with one action each, or NOTHING."""
    memory.plans[side, 0], memory.plans[1 - side, 0] = mine, theirs
    memory.plans[0, 1] = memory.plans[1, 1] = NOTHING
    return play_out(moment, side, moves, memory)


def _values(*actions: Action) -> tuple[int, ...]:
    return tuple(action.value for action in actions)


_FAVOURITES = _values(Action.NOVA, Action.KICK, Action.SWEEP, Action.SLIDE, Action.UPPERCUT)
_FEARED = (NOTHING, *_values(Action.SPARK, Action.BOLT, Action.NOVA, Action.AIR_BOLT))
_KNOCK_DOWN_WORTH = 30
_JUMPING_RANGE = 300
_SAFE_LEAD = 100
_NEIGHBOURHOOD = 50
# The predictor's rules: three attacks each for near and far, against the ground and the air.
_HABITS = _values(
    *(Action.KICK, Action.SWEEP, Action.JAB),
    *(Action.RISING_PALM, Action.UPPERCUT, Action.AXE_KICK),
    *(Action.LUNGE, Action.SPARK, Action.LONG_KICK),
    *(Action.SPARK, Action.BOLT, Action.LUNGE),
)


@kernel
def at_random(moment: DuelState, side: int, moves: Table, memory: BotMemory) -> int:
    """Any action that the fighter can take now."""
    count = options(moment.fighters[side], moves, memory.options[side])
    return int(memory.options[side, roll(memory, count)])


@kernel
def some_guard(memory: BotMemory) -> int:
    """A standing or a low guard, as the bot's temper inclines."""
    return Action.LOW_GUARD.value if roll(memory, 4) < memory.temper else Action.GUARD.value


@kernel
def by_script(moment: DuelState, side: int, moves: Table) -> int:
    """Jump in, and then the biggest thing that fits."""
    me, foe = moment.fighters[side], moment.fighters[1 - side]
    away = abs(foe.x - me.x)
    if airborne(me):
        close = away < 150 and allowed(me, Action.DIVE_KICK.value, moves)
        return Action.DIVE_KICK.value if close else Action.AIR_GUARD.value
    if foe.energy == MOST_ENERGY or away > 150:
        return Action.JUMP_FORWARD.value
    if me.energy == MOST_ENERGY:
        return Action.NOVA.value
    if away > 100 and allowed(me, Action.SLIDE.value, moves):
        return Action.SLIDE.value
    if airborne(foe) and allowed(me, Action.UPPERCUT.value, moves):
        return Action.UPPERCUT.value
    return Action.KICK.value


@kernel(inline=False)
def look_ahead(moment: DuelState, side: int, moves: Table, memory: BotMemory, waits: bool) -> int:
    """After Thunder: take a sure hit if there is one, and otherwise close in safely.

    One that `waits` is a sparring partner: it guards instead.
    """
    me, foe, mine = moment.fighters[side], moment.fighters[1 - side], memory.options[side]
    gains, best, highest = memory.scores[0], NOTHING, -math.inf
    gains[:] = 0.0
    # A projectile that is already on its way is no credit to the move.
    anyway = max(exchange(moment, side, NOTHING, NOTHING, moves, memory), 0)
    for action in mine[: options(me, moves, mine)]:
        move = moves[action]
        if move.damage > 0:
            gains[action] = exchange(moment, side, action, NOTHING, moves, memory) - anyway
            worth = gains[action] + _KNOCK_DOWN_WORTH * move.knocks_down - 0.01 * move.startup
            if gains[action] > 0 and worth > highest:
                best, highest = action, worth
    if best != NOTHING:
        for action in _FAVOURITES:
            if gains[action] > 0 and _at_worst(moment, side, action, moves, memory) > 0:
                return action
        return best
    if airborne(me):
        return Action.AIR_GUARD.value
    best = Action.WALK.value if abs(foe.x - me.x) >= _JUMPING_RANGE else Action.JUMP_FORWARD.value
    if foe.hurt - me.hurt > _SAFE_LEAD:
        best = Action.BACK_STEP.value
    if waits:
        best = some_guard(memory)
    safest = _at_worst(moment, side, best, moves, memory)
    for action in range(Action.WALK.value, Action.LOW_GUARD.value + 1 if safest < 0 else 0):
        safety = _at_worst(moment, side, action, moves, memory)
        if safety > safest:
            best, safest = action, safety
    return best


@kernel(inline=False)
def _at_worst(moment: DuelState, side: int, action: int, moves: Table, memory: BotMemory) -> int:
    worst = 2**31
    for reply in _FEARED:
        if reply == NOTHING or allowed(moment.fighters[1 - side], reply, moves):
            worst = min(worst, exchange(moment, side, action, reply, moves, memory))
    return worst


@kernel
def _situation(moment: DuelState, side: int) -> tuple[int, int, int]:
    me, foe = moment.fighters[side], moment.fighters[1 - side]
    return 2 * airborne(me) + airborne(foe), (foe.x - me.x) * me.facing, foe.y - me.y


@kernel
def note_attack(seen: DuelState, side: int, moves: Table, memory: BotMemory) -> None:
    """Call it every frame for the predictor: it remembers each attack that the foe begins."""
    foe = seen.fighters[1 - side]
    if foe.age == 1 and moves[foe.action].damage > 0:
        sighting = memory.sightings[memory.sighted[0] % MOST_SIGHTINGS]
        sighting.situation, sighting.ahead, sighting.above = _situation(seen, side)
        sighting.action = foe.action
        memory.sighted[0] += 1


@kernel(inline=False)
def predict(moment: DuelState, side: int, moves: Table, memory: BotMemory) -> int:
    """After JerryMizunoAI: guess the attack from the nearest remembered ones, and answer it."""
    me, foe, mine = moment.fighters[side], moment.fighters[1 - side], memory.options[side]
    votes = memory.scores[0]
    known, most = _poll(moment, side, memory, votes)
    if roll(memory, 10) >= known - 5:
        if airborne(me):
            return Action.AIR_KICK.value
        far = roll(memory, 40) < abs(foe.x - me.x) - 80  # from the gap between their bodies
        habit = _HABITS[6 * far + 3 * airborne(foe) + roll(memory, 3)]
        return habit if allowed(me, habit, moves) else Action.DASH.value
    best, highest = Action.AIR_GUARD.value if airborne(me) else Action.LOW_GUARD.value, 0
    for action in mine[: options(me, moves, mine)]:
        total = exchange(moment, side, action, NOTHING, moves, memory) if most == 0 else 0
        for guess in range(len(moves) if most > 0 else 0):
            if votes[guess] == most:
                total += exchange(moment, side, action, guess, moves, memory)
        if total > highest:
            best, highest = action, total
    return best


@kernel
def _poll(moment: DuelState, side: int, memory: BotMemory, votes: Table) -> tuple[int, float]:
    """Let the nearest sightings vote. Returns how many are of this situation, and the top vote."""
    situation, ahead, above = _situation(moment, side)
    sightings, known = memory.sightings[: memory.sighted[0]], 0
    for sighting in sightings:
        known += sighting.situation == situation
    votes[:] = 0.0
    most, passed = 0.0, (-1, 0)
    for _ in range(min(3, int(0.3 * known + 1))):
        nearest = (_NEIGHBOURHOOD**2, len(sightings))
        for index, sighting in enumerate(sightings):
            away = ((sighting.ahead - ahead) ** 2 + (sighting.above - above) ** 2, index)
            if sighting.situation == situation and passed < away < nearest:
                nearest = away
        if nearest[1] < len(sightings):
            passed, action = nearest, sightings[nearest[1]].action
            votes[action] += 1
            most = max(most, votes[action])
    return known, most
