"""Sliders that share an army's places among several squads, keeping the total the same."""

from collections.abc import Callable, Sequence
from functools import partial

from game.ui.widgets.base import LayoutPart
from game.ui.widgets.slider import Slider, SliderScale


def rebalanced(counts: Sequence[int], index: int, wanted: int) -> list[int]:
    """Return a copy of `counts` with the count at `index` set to `wanted`, and the same total.

    The difference is made up one soldier at a time, by whichever other count is then the largest.
    """
    result, others = list(counts), [n for n in range(len(counts)) if n != index]
    while others and (step := (wanted > result[index]) - (wanted < result[index])):
        result[max(others, key=result.__getitem__)] -= step
        result[index] += step
    return result


def muster_slider(
    label: str, index: int, get: Callable[[], Sequence[int]], put: Callable[[list[int]], object]
) -> LayoutPart:
    """Return a slider for the count at `index` of the counts that `get` returns.

    Moving the slider passes all the counts, rebalanced, to `put`.
    """
    size = sum(get())

    def move(index: int, wanted: float) -> None:
        put(rebalanced(get(), index, int(wanted)))

    scale = SliderScale(0, size, 1, lambda count: f"{count:g} of {size}")
    return Slider(label, lambda: get()[index], partial(move, index), scale, enabled=len(get()) > 1)
