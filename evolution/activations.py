"""The activation functions, and a kernel for the networks that the fast kernels cannot run.

Those in `brains` know only tanh and the sigmoids, and one function for a whole network. They are
the game's inner loop, so the choice for each neuron is made here, where only its users pay for it.
"""

import math
from enum import StrEnum
from typing import NoReturn

from evolution.kernels import Floats, Ints, kernel


class Activation(StrEnum):
    """The function that a neuron applies to its summed input.

    An action runs from -1 to 1 under tanh, a sine or any sigmoid, whose output is rescaled to that
    range. Under the other three, an action is the function's own value.
    """

    TANH = "tanh"
    SIGMOID = "sigmoid"
    STEEP = "steep"  # the sigmoid of the NEAT paper, which is 4.9 times as steep as SIGMOID
    # A sigmoid, under OpenNERO's rule: a neuron stays at 0 until a signal has reached it, and a
    # network's update is repeated within the tick until a signal has reached every output.
    OPENNERO = "opennero"
    RELU = "relu"
    IDENTITY = "identity"
    SINE = "sine"
    GAUSSIAN = "gaussian"  # exp(-x²)

    @classmethod
    def _missing_(cls, value: object) -> NoReturn:
        raise ValueError(f"{value!r} is not an activation; choose from {', '.join(cls)}")


FAST = Activation.TANH, Activation.SIGMOID, Activation.STEEP, Activation.OPENNERO
"""The functions that the fast kernels can run, if a network has only one."""

STEEPNESS = 4.9  # of `Activation.STEEP`, relative to the plain sigmoid
CODES = {activation: code for code, activation in enumerate(Activation)}
_TANH, _SIGMOID, _STEEP, _, _RELU, _IDENTITY, _SINE, _GAUSSIAN = CODES.values()
_LARGEST = 1e100  # an unbounded neuron in a loop is held to this, so that no sum becomes NaN


@kernel
def activate(total: float, code: int) -> float:
    """Return the value of a neuron, given its summed input and the code of its function."""
    if code == _TANH:
        return math.tanh(total)
    if is_sigmoid(code):
        return 0.5 + 0.5 * math.tanh(0.5 * total * (STEEPNESS if code == _STEEP else 1.0))
    if code == _SINE:
        return math.sin(total)
    if code == _GAUSSIAN:
        return math.exp(-total * total)
    return min(max(total, 0.0 if code == _RELU else -_LARGEST), _LARGEST)


@kernel
def is_sigmoid(code: int) -> bool:
    """Return whether a function's values run from 0 to 1, and so are rescaled as actions."""
    return _SIGMOID <= code <= _STEEP


@kernel
def update_each(
    link_ends: Ints, sources: Ints, weights: Floats, codes: Ints, inputs: int, values: Floats
) -> None:
    """Update one network's neurons in order, each by the function whose code is in `codes`.

    The other arguments are that network's rows of the arrays in `Networks`.
    """
    values[inputs - 1], start = 1.0, 0
    for column in range(inputs, inputs + len(codes)):
        values[column + len(codes)] = values[column]
    for neuron, code in enumerate(codes):
        total = 0.0
        for link in range(start, link_ends[neuron]):
            total += weights[link] * values[sources[link]]
        values[inputs + neuron], start = activate(total, code), link_ends[neuron]
