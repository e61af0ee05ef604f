"""Draws a squad's progress chart, and the rows of its report card."""

from collections.abc import Mapping

from pygame import FRect

from game.training.exam_results import percent
from game.training.progress import ProgressHistory
from game.training.report_card import MilestoneGrade
from game.ui import art, theme
from game.ui.canvas import Canvas
from game.ui.theme import Colour
from game.worlds.world import TICKS_PER_SECOND

_SHORTEST_SPAN = 120 * TICKS_PER_SECOND
_FEWEST_GENERATIONS = 30
_LABEL = 9  # the height of the number that labels a line


def clock_time(ticks: float) -> str:
    """Format a number of ticks as m:ss or h:mm:ss of game time."""
    minutes, seconds = divmod(int(ticks / TICKS_PER_SECOND), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def draw_time_axis(canvas: Canvas, plot: FRect, history: ProgressHistory, span: int) -> None:
    """Label both ends of a plot with the training time. It spans `span` ticks or generations."""
    first, last = clock_time(history.start), clock_time(history.start + span)
    if history.generational:
        first, last = "0", f"{span} generations"
    canvas.text(first, (plot.left, plot.bottom + 10), 10, theme.MUTED)
    canvas.text(last, (plot.right, plot.bottom + 10), 10, theme.MUTED, anchor="midright")


def draw_chart(
    canvas: Canvas, rect: FRect, history: ProgressHistory, colours: Mapping[str, Colour]
) -> None:
    """Draw a line for each reading that `colours` names, numbered in that order.

    Any other readings in the history are from earlier drills, and are drawn in grey.
    """
    canvas.box(rect, theme.BACKDROP)
    plot = FRect(rect.left + 36, rect.top + 12, rect.width - 72, rect.height - 32)
    for share in (0.0, 0.5, 1.0):
        y = plot.bottom - share * plot.height
        canvas.fill(FRect(plot.left, y, plot.width, 1), theme.CONTROL)
        canvas.text(f"{share:.0%}", (plot.left - 5, y), 10, theme.MUTED, anchor="midright")
    span = max(history.ticks, _FEWEST_GENERATIONS if history.generational else _SHORTEST_SPAN)
    draw_time_axis(canvas, plot, history, span)
    for tick in history.marks:
        x = plot.left + plot.width * tick / span
        ink = theme.mix(theme.BACKDROP, theme.YELLOW, 0.5)
        canvas.fill(FRect(x, plot.top, 1, plot.height), ink)
        art.icon(canvas, "marker", (x, plot.top - 4), 9, theme.YELLOW)
    past = {name: theme.FAINT for _, values in history.samples for name in values}
    numbers = {name: str(number) for number, name in enumerate(colours, 1)}
    labelled: list[float] = []
    for name, colour in {**past, **colours}.items():
        runs: list[list[tuple[float, float]]] = [[]]
        for tick, values in history.samples:
            if name in values:
                y = plot.bottom - min(values[name], 1.0) * plot.height
                runs[-1].append((plot.left + plot.width * tick / span, y))
            elif runs[-1]:
                runs.append([])
        for points in runs:
            if len(points) > 1:
                canvas.path(points, colour, 2)
        if runs[-1] and name in numbers and len(colours) > 1:
            x, y = runs[-1][-1]
            beside = sum(abs(y - other) < _LABEL for other in labelled)
            canvas.text(numbers[name], (x + 4 + 10 * beside, y), 10, colour, bold=True)
            labelled.append(y)


def draw_grade(canvas: Canvas, rect: FRect, title: str, grade: MilestoneGrade | None) -> None:
    """Draw a milestone's title and score above a bar. `grade` is None while it is being tested."""
    ink = theme.MUTED if grade is None else theme.GREEN if grade.passed else theme.ORANGE
    mark = f"{'✓ ' * grade.passed}{percent(grade.share)} {grade.measure}" if grade else "testing…"
    y, room = rect.centery - 3, rect.width - canvas.text_width(mark, bold=True) - 8
    canvas.text(title, (rect.left, y), width=room)
    canvas.text(mark, (rect.right, y), colour=ink, anchor="midright", bold=True)
    canvas.meter(FRect(rect.left, y + 9, rect.width, 4), grade.share if grade else 0.0, ink)
