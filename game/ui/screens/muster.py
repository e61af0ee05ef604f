"""Picking an army: a slider for each squad, which always add up to its size."""

from collections.abc import Callable, Sequence
from functools import partial

from game.ui.widgets.base import LayoutPart
from game.ui.widgets.slider import Slider, SliderScale


def rebalanced(counts: Sequence[int], index: int, wanted: int) -> list[int]:
    """`counts` with one of them changed. The largest of the others makes up the difference."""
    result, others = list(counts), [n for n in range(len(counts)) if n != index]
    while others and (step := (wanted > result[index]) - (wanted < result[index])):
        result[max(others, key=result.__getitem__)] -= step
        result[index] += step
    return result


def muster_slider(
    label: str, index: int, get: Callable[[], Sequence[int]], put: Callable[[list[int]], object]
) -> LayoutPart:
    """For one of the counts that `get` returns."""
    size = sum(get())

    def move(index: int, wanted: float) -> None:
        put(rebalanced(get(), index, int(wanted)))

    scale = SliderScale(0, size, 1, lambda count: f"{count:g} of {size}")
    return Slider(label, lambda: get()[index], partial(move, index), scale, enabled=len(get()) > 1)
