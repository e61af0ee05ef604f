"""What a nemesis has noticed about the player, in plain words."""

import itertools

import numpy as np

from evolution.kernels import Flags, Ints
from game.control.imitation import Footage, lagged, moves_in
from game.control.person import MOVES
from game.control.stand_in import FILMED_EVERY, LAG, VIEW, PlayerModel
from game.worlds.world import TICKS_PER_SECOND

_WAYS = (
    *("stop", "right", "down-right", "down", "down-left"),
    *("left", "up-left", "up", "up-right"),
)
_PLAIN = 0.45  # the least lean that is worth a sentence, where 1 is always and exactly
_HELD = 0.8  # of the time
_LEAST_GRIP = 1.5
_MOST_STEPS = 6  # of a loop that is spelt out
_HOME = slice(10, 12)  # of a view
_EDGE = 0.85  # of the way out from the middle


def tells(habits: PlayerModel, footage: Footage) -> list[str]:
    """A sentence for each plain habit in a wave."""
    footage = lagged(footage, int(habits.traits[0, LAG]))
    close = footage[:, VIEW - 1] <= np.median(footage[:, VIEW - 1])
    looping = len(habits.loop) and habits.grip.mean() > _LEAST_GRIP
    moving = _loop(habits.loop) if looping else _one_way(footage) or _reflexes(footage, close)
    at_edge = np.mean(np.hypot(*footage[:, _HOME].T) > _EDGE) > 0.5
    return [moving, *["You keep to the edge."] * int(at_edge), _attacks(footage, close)]


def _loop(loop: Ints) -> str:
    start = int(np.argmax(loop != np.roll(loop, 1)))
    runs = [(move, len(list(run))) for move, run in itertools.groupby(np.roll(loop, -start))]
    longest = max(length for _, length in runs)
    held = [move for move, length in runs if 3 * length > longest]  # the rest are slips
    steps = [_WAYS[move] for move, _ in itertools.groupby(held)]
    what = ", ".join(steps) if 1 < len(steps) <= _MOST_STEPS else "the same moves"
    return f"You repeat {what} every {len(loop) * FILMED_EVERY / TICKS_PER_SECOND:.1f} seconds."


def _one_way(footage: Footage) -> str:
    shares = np.bincount(moves_in(footage)) / len(footage)
    held = shares[1:].max(initial=0) > _HELD
    return f"You keep running {_WAYS[shares.argmax()]}." if held else ""


def _reflexes(footage: Footage, close: Flags) -> str:
    near, far = _way(footage[close]), _way(footage[~close])
    if near == far or close.all():
        return f"You {near}." if near else "It has found no pattern in how you move."
    parts = {"When they are close, you": near, "When they are far off, you": far}
    return " ".join(f"{when} {way}." for when, way in parts.items() if way)


def _way(footage: Footage) -> str:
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
        "": _PLAIN,
    }
    return max(ways, key=lambda name: float(ways[name]))


def _attacks(footage: Footage, close: Flags) -> str:
    attacking = footage[:, VIEW + 1]
    if (share := attacking.mean()) > 0.9:
        return "You attack all the time."
    if share < 0.05:
        return "You hardly ever attack."
    if not close.all() and attacking[close].mean() - attacking[~close].mean() > _PLAIN:
        return "You attack when they come close."
    return f"You attack {share:.0%} of the time."
