"""The opponents that need no tree. Each is shown a forecast of the present, and names an action."""

import math

from evolution.kernels import Table, kernel
from game.duel.moves import NOTHING, Action
from game.duel.state import MOST_ENERGY, World, airborne, allowed, options
from game.duel.thinking import MOST_SIGHTINGS, Mind, exchange, roll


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
def at_random(world: World, side: int, moves: Table, mind: Mind) -> int:
    """Anything that it can do."""
    count = options(world.fighters[side], moves, mind.options[side])
    return int(mind.options[side, roll(mind, count)])


@kernel
def some_guard(mind: Mind) -> int:
    """Standing or low, as its temper inclines."""
    return Action.LOW_GUARD.value if roll(mind, 4) < mind.temper else Action.GUARD.value


@kernel
def by_script(world: World, side: int, moves: Table) -> int:
    """Jump in, and then the biggest thing that fits."""
    me, foe = world.fighters[side], world.fighters[1 - side]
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
def look_ahead(world: World, side: int, moves: Table, mind: Mind, waits: bool) -> int:
    """After Thunder: take a sure hit if there is one, and otherwise close in safely.

    One that `waits` is a sparring partner: it guards instead.
    """
    me, foe, mine = world.fighters[side], world.fighters[1 - side], mind.options[side]
    gains, best, highest = mind.scores[0], NOTHING, -math.inf
    gains[:] = 0.0
    # A projectile that is already on its way is no credit to the move.
    anyway = max(exchange(world, side, NOTHING, NOTHING, moves, mind), 0)
    for action in mine[: options(me, moves, mine)]:
        move = moves[action]
        if move.damage > 0:
            gains[action] = exchange(world, side, action, NOTHING, moves, mind) - anyway
            worth = gains[action] + _KNOCK_DOWN_WORTH * move.knocks_down - 0.01 * move.startup
            if gains[action] > 0 and worth > highest:
                best, highest = action, worth
    if best != NOTHING:
        for action in _FAVOURITES:
            if gains[action] > 0 and _at_worst(world, side, action, moves, mind) > 0:
                return action
        return best
    if airborne(me):
        return Action.AIR_GUARD.value
    best = Action.WALK.value if abs(foe.x - me.x) >= _JUMPING_RANGE else Action.JUMP_FORWARD.value
    if foe.hurt - me.hurt > _SAFE_LEAD:
        best = Action.BACK_STEP.value
    if waits:
        best = some_guard(mind)
    safest = _at_worst(world, side, best, moves, mind)
    for action in range(Action.WALK.value, Action.LOW_GUARD.value + 1 if safest < 0 else 0):
        safety = _at_worst(world, side, action, moves, mind)
        if safety > safest:
            best, safest = action, safety
    return best


@kernel(inline=False)
def _at_worst(world: World, side: int, action: int, moves: Table, mind: Mind) -> int:
    worst = 2**31
    for reply in _FEARED:
        if reply == NOTHING or allowed(world.fighters[1 - side], reply, moves):
            worst = min(worst, exchange(world, side, action, reply, moves, mind))
    return worst


@kernel
def _situation(world: World, side: int) -> tuple[int, int, int]:
    me, foe = world.fighters[side], world.fighters[1 - side]
    return 2 * airborne(me) + airborne(foe), (foe.x - me.x) * me.facing, foe.y - me.y


@kernel
def note_attack(seen: World, side: int, moves: Table, mind: Mind) -> None:
    """Call it every frame for the predictor: it remembers each attack that the foe begins."""
    foe = seen.fighters[1 - side]
    if foe.age == 1 and moves[foe.action].damage > 0:
        sighting = mind.sightings[mind.sighted[0] % MOST_SIGHTINGS]
        sighting.situation, sighting.ahead, sighting.above = _situation(seen, side)
        sighting.action = foe.action
        mind.sighted[0] += 1


@kernel(inline=False)
def predict(world: World, side: int, moves: Table, mind: Mind) -> int:
    """After JerryMizunoAI: guess the attack from the nearest remembered ones, and answer it."""
    me, foe, mine = world.fighters[side], world.fighters[1 - side], mind.options[side]
    votes = mind.scores[0]
    known, most = _poll(world, side, mind, votes)
    if roll(mind, 10) >= known - 5:
        if airborne(me):
            return Action.AIR_KICK.value
        far = roll(mind, 40) < abs(foe.x - me.x) - 80  # from the gap between their bodies
        habit = _HABITS[6 * far + 3 * airborne(foe) + roll(mind, 3)]
        return habit if allowed(me, habit, moves) else Action.DASH.value
    best, highest = Action.AIR_GUARD.value if airborne(me) else Action.LOW_GUARD.value, 0
    for action in mine[: options(me, moves, mine)]:
        total = exchange(world, side, action, NOTHING, moves, mind) if most == 0 else 0
        for guess in range(len(moves) if most > 0 else 0):
            if votes[guess] == most:
                total += exchange(world, side, action, guess, moves, mind)
        if total > highest:
            best, highest = action, total
    return best


@kernel
def _poll(world: World, side: int, mind: Mind, votes: Table) -> tuple[int, float]:
    """Let the nearest sightings vote. Returns how many are of this situation, and the top vote."""
    situation, ahead, above = _situation(world, side)
    sightings, known = mind.sightings[: mind.sighted[0]], 0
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
