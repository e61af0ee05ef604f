"""Describes the player's habits in plain words, to show what their nemesis has noticed."""

import itertools

import numpy as np

from evolution.kernels import Flags, Ints
from game.control.imitation import Footage, lagged, moves_in
from game.control.person import MOVES
from game.control.stand_in import LAG, SAMPLED_EVERY, VIEW, PlayerModel
from game.worlds.world import TICKS_PER_SECOND

_MOVE_NAMES = (
    *("stop", "right", "down-right", "down", "down-left"),
    *("left", "up-left", "up", "up-right"),
)
_LEAST_TENDENCY = 0.45  # the weakest tendency worth a sentence; 1 means always and exactly
_HELD_SHARE = 0.8  # a move counts as held if it is made for more than this share of the time
_LEAST_GRIP = 1.5  # a loop is reported only if the model's mean weight for it is above this
_MOST_STEPS = 6  # a loop with more steps than this is not spelt out
_TO_MIDDLE = slice(10, 12)  # the columns of footage that point to the middle of the arena
_EDGE = 0.85  # the edge starts at this share of the way out from the middle


def tells(habits: PlayerModel, footage: Footage) -> list[str]:
    """Return sentences for the player about how they moved and attacked in one wave's `footage`."""
    footage = lagged(footage, int(habits.traits[0, LAG]))
    close = footage[:, VIEW - 1] <= np.median(footage[:, VIEW - 1])
    looping = len(habits.loop) and habits.grip.mean() > _LEAST_GRIP
    moving = (
        _describe_loop(habits.loop)
        if looping
        else _describe_held_key(footage) or _describe_reactions(footage, close)
    )
    at_edge = np.mean(np.hypot(*footage[:, _TO_MIDDLE].T) > _EDGE) > 0.5
    return [moving, *["You keep to the edge."] * int(at_edge), _describe_attacks(footage, close)]


def _describe_loop(loop: Ints) -> str:
    start = int(np.argmax(loop != np.roll(loop, 1)))
    runs = [(move, len(list(run))) for move, run in itertools.groupby(np.roll(loop, -start))]
    longest = max(length for _, length in runs)
    held = [move for move, length in runs if 3 * length > longest]  # shorter runs are slips
    steps = [_MOVE_NAMES[move] for move, _ in itertools.groupby(held)]
    what = ", ".join(steps) if 1 < len(steps) <= _MOST_STEPS else "the same moves"
    return f"You repeat {what} every {len(loop) * SAMPLED_EVERY / TICKS_PER_SECOND:.1f} seconds."


def _describe_held_key(footage: Footage) -> str:
    """Return a sentence if the player nearly always ran in one direction, and otherwise ""."""
    shares = np.bincount(moves_in(footage)) / len(footage)
    held = shares[1:].max(initial=0) > _HELD_SHARE
    return f"You keep running {_MOVE_NAMES[shares.argmax()]}." if held else ""


def _describe_reactions(footage: Footage, close: Flags) -> str:
    """Describe how the player moved with foes near and far. `close` marks the near moments."""
    near, far = _main_tendency(footage[close]), _main_tendency(footage[~close])
    if near == far or close.all():
        return f"You {near}." if near else "It has found no pattern in how you move."
    parts = {"When they are close, you": near, "When they are far off, you": far}
    return " ".join(f"{when} {way}." for when, way in parts.items() if way)


def _main_tendency(footage: Footage) -> str:
    """Return a phrase for the player's strongest tendency in moving, or "" if none is clear."""
    if not len(footage):
        return ""
    moves = MOVES[moves_in(footage)]
    closing, circling = ((moves * footage[:, at : at + 2]).sum(axis=1).mean() for at in (0, 2))
    ways = {
        "stand your ground": np.mean(moves_in(footage) == 0),
        "go for the nearest": closing,
        "back away": -closing,
        "circle anticlockwise": circling,
        "circle clockwise": -circling,
        "": _LEAST_TENDENCY,
    }
    return max(ways, key=lambda name: float(ways[name]))


def _describe_attacks(footage: Footage, close: Flags) -> str:
    attacking = footage[:, VIEW + 1]
    if (share := attacking.mean()) > 0.9:
        return "You attack all the time."
    if share < 0.05:
        return "You hardly ever attack."
    if not close.all() and attacking[close].mean() - attacking[~close].mean() > _LEAST_TENDENCY:
        return "You attack when they come close."
    return f"You attack {share:.0%} of the time."
