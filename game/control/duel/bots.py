"""The code that the duel's bots share, and the bots that need no search tree.

Bots see the game late, so the `moment` that they choose from is a forecast of the present.
"""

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

HORIZON = 60  # frames for which a plan is simulated
PLAN = 5  # actions in a plan
MOST_SIGHTINGS = 1_000  # attacks that the predictor bot remembers


class ObservedAttack(NamedTuple):
    """An attack that the foe began, and where the foe was then."""

    situation: int  # who was in the air: 2 for the bot, plus 1 for the foe
    ahead: int  # pixels in front of the bot
    above: int  # pixels above the bot
    action: int


class BotMemory(NamedTuple):
    """One bot's random generator, scratch arrays and record of its foe's attacks."""

    rng_state: Ints  # shape (1,): the state of the random generator
    low_guard_bias: int  # how many guards in 4 are low ones, from 0 to 4; fixed for the whole fight
    scratch: DuelState  # the copy of the game in which plans are simulated
    plans: Ints  # shape (2, PLAN + 1): each side's planned actions, ending with NOTHING
    options: Ints  # shape (2, actions): each side's allowed commands
    # The search tree's visit counts and summed scores, of shape (actions, actions + 1). Rows are
    # first moves and columns second moves. The last column holds the first move's own totals.
    visits: Floats
    scores: Floats  # bots with no tree use row 0 as a scratch array
    sightings: Table  # a ring buffer of `ObservedAttack` rows
    sighted: Ints  # shape (1,): the number of attacks seen so far


def new_memory(seed: int) -> BotMemory:
    """Return the memory of a bot that has seen nothing yet."""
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
def random_below(memory: BotMemory, limit: int) -> int:
    """Return a random integer from 0 to `limit` - 1.

    It comes from the top bits of Knuth's linear congruential generator.
    """
    memory.rng_state[0] = memory.rng_state[0] * 6364136223846793005 + 1442695040888963407
    return int((((memory.rng_state[0] >> 32) & 0xFFFFFFFF) * limit) >> 32)


@kernel
def play_out(moment: DuelState, side: int, moves: Table, memory: BotMemory) -> int:
    """Simulate `memory.plans` for `HORIZON` frames on a copy of `moment`.

    Return the damage that `side` deals in that time, less the damage that it takes.
    """
    copy(moment, memory.scratch)
    simulate(memory.scratch, moves, memory.plans, HORIZON)
    dealt = memory.scratch.fighters[1 - side].hurt - moment.fighters[1 - side].hurt
    return int(dealt - memory.scratch.fighters[side].hurt + moment.fighters[side].hurt)


@kernel
def exchange(
    moment: DuelState, side: int, mine: int, theirs: int, moves: Table, memory: BotMemory
) -> int:
    """Return the result of `play_out` when each side plans just one action, or NOTHING."""
    memory.plans[side, 0], memory.plans[1 - side, 0] = mine, theirs
    memory.plans[0, 1] = memory.plans[1, 1] = NOTHING
    return play_out(moment, side, moves, memory)


def _values(*actions: Action) -> tuple[int, ...]:
    return tuple(action.value for action in actions)


# The attacks that `look_ahead` prefers, in order, if they are sure to hit and safe.
_FAVOURITES = _values(Action.NOVA, Action.KICK, Action.SWEEP, Action.SLIDE, Action.UPPERCUT)
# The foe's replies against which `look_ahead` checks an action.
_FEARED = (NOTHING, *_values(Action.SPARK, Action.BOLT, Action.NOVA, Action.AIR_BOLT))
_KNOCK_DOWN_WORTH = 30  # a knock-down counts as this much damage
_JUMPING_RANGE = 300  # pixels; any closer, `look_ahead` jumps in instead of walking
_SAFE_LEAD = 100  # with a lead of more damage than this, `look_ahead` backs away
_NEIGHBOURHOOD = 50  # pixels; only attacks remembered from within this distance get a vote
# The predictor's attacks for when it makes no prediction. The four rows are for a foe who is near
# on the ground, near in the air, far on the ground and far in the air.
_FALLBACK_ATTACKS = _values(
    *(Action.KICK, Action.SWEEP, Action.JAB),
    *(Action.RISING_PALM, Action.UPPERCUT, Action.AXE_KICK),
    *(Action.LUNGE, Action.SPARK, Action.LONG_KICK),
    *(Action.SPARK, Action.BOLT, Action.LUNGE),
)


@kernel
def at_random(moment: DuelState, side: int, moves: Table, memory: BotMemory) -> int:
    """Return a random action from those that the fighter can take now."""
    count = options(moment.fighters[side], moves, memory.options[side])
    return int(memory.options[side, random_below(memory, count)])


@kernel
def some_guard(memory: BotMemory) -> int:
    """Return a standing or a low guard at random, with odds set by the bot's `low_guard_bias`."""
    return (
        Action.LOW_GUARD.value
        if random_below(memory, 4) < memory.low_guard_bias
        else Action.GUARD.value
    )


@kernel
def by_script(moment: DuelState, side: int, moves: Table) -> int:
    """Return the scripted bot's action: jump in, then use the biggest attack that suits."""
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
    """Return an attack that is sure to hit if there is one, or else a safe way to close in.

    This re-creates the FightingICE bot Thunder. With `waits`, it is a sparring partner for
    training, which guards instead of closing in.
    """
    me, foe, mine = moment.fighters[side], moment.fighters[1 - side], memory.options[side]
    gains, best, highest = memory.scores[0], NOTHING, -math.inf
    gains[:] = 0.0
    # Damage from a projectile that is already in flight must not be credited to the move.
    baseline = max(exchange(moment, side, NOTHING, NOTHING, moves, memory), 0)
    for action in mine[: options(me, moves, mine)]:
        move = moves[action]
        if move.damage > 0:
            gains[action] = exchange(moment, side, action, NOTHING, moves, memory) - baseline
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
    """Return the lowest net damage that `action` scores against any of the `_FEARED` replies."""
    worst = 2**31
    for reply in _FEARED:
        if reply == NOTHING or allowed(moment.fighters[1 - side], reply, moves):
            worst = min(worst, exchange(moment, side, action, reply, moves, memory))
    return worst


@kernel
def _situation(moment: DuelState, side: int) -> tuple[int, int, int]:
    """Return the `situation`, `ahead` and `above` of an `ObservedAttack` at this moment."""
    me, foe = moment.fighters[side], moment.fighters[1 - side]
    return 2 * airborne(me) + airborne(foe), (foe.x - me.x) * me.facing, foe.y - me.y


@kernel
def note_attack(seen: DuelState, side: int, moves: Table, memory: BotMemory) -> None:
    """Record the foe's attack if it has just begun. The predictor bot needs this every frame."""
    foe = seen.fighters[1 - side]
    if foe.age == 1 and moves[foe.action].damage > 0:
        sighting = memory.sightings[memory.sighted[0] % MOST_SIGHTINGS]
        sighting.situation, sighting.ahead, sighting.above = _situation(seen, side)
        sighting.action = foe.action
        memory.sighted[0] += 1


@kernel(inline=False)
def predict(moment: DuelState, side: int, moves: Table, memory: BotMemory) -> int:
    """Guess the foe's attack from those remembered in similar positions, and return an answer.

    This re-creates the FightingICE bot JerryMizunoAI. The fewer attacks it remembers, the more
    often it falls back on fixed rules.
    """
    me, foe, mine = moment.fighters[side], moment.fighters[1 - side], memory.options[side]
    votes = memory.scores[0]
    known, top_votes = _count_votes(moment, side, memory, votes)
    if random_below(memory, 10) >= known - 5:
        if airborne(me):
            return Action.AIR_KICK.value
        # The wider the gap between their bodies, the likelier the foe is to count as far.
        far = random_below(memory, 40) < abs(foe.x - me.x) - 80
        attack = _FALLBACK_ATTACKS[6 * far + 3 * airborne(foe) + random_below(memory, 3)]
        return attack if allowed(me, attack, moves) else Action.DASH.value
    best, highest = Action.AIR_GUARD.value if airborne(me) else Action.LOW_GUARD.value, 0
    for action in mine[: options(me, moves, mine)]:
        total = exchange(moment, side, action, NOTHING, moves, memory) if top_votes == 0 else 0
        for guess in range(len(moves) if top_votes > 0 else 0):
            if votes[guess] == top_votes:
                total += exchange(moment, side, action, guess, moves, memory)
        if total > highest:
            best, highest = action, total
    return best


@kernel
def _count_votes(
    moment: DuelState, side: int, memory: BotMemory, votes: Table
) -> tuple[int, float]:
    """Fill `votes`, by action, from up to three remembered attacks nearest to this position.

    Return the number of remembered attacks with this `situation`, and the highest vote count.
    """
    situation, ahead, above = _situation(moment, side)
    sightings, known = memory.sightings[: memory.sighted[0]], 0
    for sighting in sightings:
        known += sighting.situation == situation
    votes[:] = 0.0
    top_votes, previous = 0.0, (-1, 0)
    for _ in range(min(3, int(0.3 * known + 1))):
        nearest = (_NEIGHBOURHOOD**2, len(sightings))
        for index, sighting in enumerate(sightings):
            away = ((sighting.ahead - ahead) ** 2 + (sighting.above - above) ** 2, index)
            if sighting.situation == situation and previous < away < nearest:
                nearest = away
        if nearest[1] < len(sightings):
            previous, action = nearest, sightings[nearest[1]].action
            votes[action] += 1
            top_votes = max(top_votes, votes[action])
    return known, top_votes
