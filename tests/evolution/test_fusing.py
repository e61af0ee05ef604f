import copy
import gc
import weakref
from functools import partial
from typing import NamedTuple

import numpy as np
import pytest

from evolution.kernels import RepeatWhile, StepWithCallback, fuse, fused_from, kernel, table


class Spot(NamedTuple):
    x: float
    count: int


@kernel
def mix(spots, grid, scale, flip, pair, *more):
    for index, spot in enumerate(spots):
        spot.x = scale * spot.x + grid[index, 1] * (-1 if flip else 1) + pair[0] * more[0]
        spot.count += pair[1] + more[1][0]


@kernel
def double(values):
    for index in range(len(values)):
        values[index] *= 2
    return len(values)


@kernel
def excess(values):
    return max(int(values[0]) - 5, 0)


@kernel(allocates=True)
def refuse(values):
    if values[0] > 2:
        raise ValueError
    return values.copy()[0]


@kernel(allocates=True)
def copied(values):
    return values.copy()


def test_a_fused_step_does_what_its_steps_do_in_turn():
    def outcome(join):
        spots, grid, clock = table(Spot, 3), np.arange(24.0).reshape(6, 4), np.array([0])
        step = join(
            [
                partial(mix, spots, grid[::2, 1:], 0.5, True, (0.25, 2), -3.0, clock),
                partial(double, grid[0]),
                lambda: clock.fill(spots["count"].sum()),
                partial(mix, spots[1:], grid, -1.5, False, (1e-3, -7), 2.0, clock),
            ]
        )
        for _ in range(3):
            step()
        return spots.tolist(), grid.tolist()

    assert outcome(fuse) == outcome(lambda steps: lambda: [step() for step in steps])


@pytest.mark.parametrize("more", [[], [int]], ids=["compiled", "with Python"])
def test_an_alert_is_answered_before_the_next_step(more):
    values, heard = np.ones(1), []

    def answer(number):
        heard.append(number)
        values[0] = 1.0

    doubling = partial(double, values)
    step = fuse([doubling, StepWithCallback(partial(excess, values), answer), doubling, *more])
    for _ in range(5):
        step()
    assert heard == [3, 11] and values.tolist() == [8]


def test_fused_steps_follow_an_input_that_is_replaced_and_are_fused_only_then():
    old, new, made_for = np.ones(1), np.ones(1), []

    def make(values):
        made_for.append(values)
        return [partial(double, values)]

    steps = fused_from(make)
    for values in (old, old, new, new, new):
        steps(values)()
    assert (old.item(), new.item(), len(made_for)) == (4, 8, 2)


def test_a_fused_step_keeps_its_arrays_alive_and_cannot_be_copied():
    values = np.ones(2)
    step, held = fuse([partial(double, values)]), weakref.ref(values)
    del values
    gc.collect()
    fuse([step, step])()
    assert held().tolist() == [4, 4]
    with pytest.raises(TypeError, match="original's memory"):
        copy.deepcopy(step)


def test_an_error_in_a_kernel_stops_its_fused_step():
    values = np.ones(1)
    step = fuse([partial(refuse, values), partial(double, values)])
    with pytest.raises(RuntimeError, match="raised an error"):
        for _ in range(5):
            step()
    assert values[0] == 4


def test_a_kernel_that_returns_an_array_has_no_place_in_one():
    with pytest.raises(TypeError, match="no room"):
        fuse([partial(copied, np.ones(1))])


def test_a_fused_call_and_a_direct_one_share_their_compiled_code():
    @kernel
    def add_first(total, *rest):
        total[0] += rest[0]

    total = np.zeros(1)
    add_first(total, 1.0, 2)
    fuse([partial(add_first, total, 1.0, 2)])()
    assert (total[0], len(add_first.overloads)) == (2, 1)


@kernel
def is_small(values):
    return values[0] < 100


@pytest.mark.parametrize("in_python", [False, True])
def test_steps_start_over_while_their_last_call_says_so(in_python):
    values, seen = np.ones(1), []
    steps = [partial(double, values), *[lambda: seen.append(values.item())] * in_python]
    step = fuse([*steps, RepeatWhile(is_small, values)])
    step()
    assert (values.item(), len(seen)) == (128, 7 * in_python)
    step()
    assert values.item() == 256
