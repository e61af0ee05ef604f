"""A Monte Carlo tree search bot, modelled on FightingICE's sample bot.

It runs open-loop UCT over its own first two moves. Its later moves and the foe's are random.
"""

import math

from evolution.kernels import Floats, Table, kernel
from game.control.duel.bots import PLAN, BotMemory, play_out, random_below
from game.worlds.duel.moves import END, Action
from game.worlds.duel.state import DuelState, airborne, distance_behind, options

ITERATIONS = 212
_EXPLORATION = 3.0
_EXPANSION = 10  # visits to a first move, after which the second moves below it are searched too
_CORNER = 90  # pixels from the edge behind it, within which the ranged variant may jump out
_REACH = 260  # pixels; further from the foe, the ranged variant considers only attacks that travel


@kernel(inline=False)
def search(
    moment: DuelState, side: int, moves: Table, memory: BotMemory, iterations: int, ranged: bool
) -> int:
    """Search for `iterations` iterations, and return the most visited first move.

    The `ranged` variant considers only the attacks that suit its distance from the foe, and
    sometimes jumps out of a corner without searching.
    """
    me, foe = moment.fighters[side], moment.fighters[1 - side]
    mine, theirs = memory.options[side], memory.options[1 - side]
    count, replies = options(me, moves, mine), options(foe, moves, theirs)
    if ranged:
        behind = distance_behind(me)
        if behind < _CORNER and not airborne(me) and random_below(memory, 3) == 0:
            return Action.JUMP_FORWARD.value
        count = _keep_suited(abs(foe.x - me.x) > _REACH, moves, mine, count)
    visits, scores = memory.visits, memory.scores
    visits[:count], scores[:count] = 0.0, 0.0
    for done in range(iterations):
        for step in range(PLAN):
            memory.plans[side, step] = mine[random_below(memory, count)]
            memory.plans[1 - side, step] = theirs[random_below(memory, replies)]
        first, second = _select(visits[:count, END], scores[:count, END], done, memory), END
        memory.plans[side, 0] = mine[first]
        if visits[first, END] >= _EXPANSION:
            second = _select(
                visits[first, :count], scores[first, :count], visits[first, END], memory
            )
            memory.plans[side, 1] = mine[second]
        score = play_out(moment, side, moves, memory)
        visits[first, END] += 1
        scores[first, END] += score
        if second != END:
            visits[first, second] += 1
            scores[first, second] += score
    best = 0
    for move in range(count):
        if (visits[move, END], scores[move, END]) > (visits[best, END], scores[best, END]):
            best = move
    return int(mine[best])


@kernel
def _select(visits: Floats, scores: Floats, total: float, memory: BotMemory) -> int:
    """Return the index of a random unvisited child, or else of the one with the highest UCB.

    `total` is the parent's visit count, and UCB is the upper confidence bound on a child's score.
    """
    start, best, highest = random_below(memory, len(visits)), 0, -math.inf
    exploration = _EXPLORATION * math.sqrt(2.0 * math.log(max(total, 1.0)))
    for offset in range(len(visits)):
        child = start + offset - len(visits) * (start + offset >= len(visits))
        if visits[child] == 0:
            return child
        bound = scores[child] / visits[child] + exploration / math.sqrt(visits[child])
        if bound > highest:
            best, highest = child, bound
    return best


@kernel
def _keep_suited(far: bool, moves: Table, actions: Table, count: int) -> int:
    """Filter the first `count` of `actions` in place, and return how many are kept.

    Attacks are kept if they suit the distance, and all other actions are always kept.
    """
    kept = 0
    for action in actions[:count]:
        move = moves[action]
        travels = move.shot_x != 0 or move.speed_x >= 10
        if move.damage == 0 or (travels if far else move.shot_x == 0 or move.knocks_down):
            actions[kept] = action
            kept += 1
    return kept
