"""The top of the right panel: how the squad is doing."""

from collections.abc import Iterator
from functools import partial
from itertools import cycle

from pygame import FRect

from game.modes.trials import BOT_SPEEDS, OBJECTIVES, objectives_of
from game.play.session import TrainingSession
from game.training.drills.melee import MeleeDrill
from game.training.score import DODGED, LANDED, PASSED, Round, Score
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.views.chart import clock_time, draw_chart
from game.ui.widgets.base import Cutter, Picture, Widget, columns
from game.ui.widgets.controls import aside, heading
from game.worlds.measures import REWARDS, SKILLS, Life

_COLOURS = dict(zip([*SKILLS, *REWARDS], cycle(theme.SERIES)))
_COLOURS |= dict(zip((objective.name for objective in OBJECTIVES), theme.SERIES, strict=False))
_COLOURS |= {PASSED: theme.WHITE, LANDED: theme.BLUE, DODGED: theme.ORANGE}
_TIP = (
    "The whole squad, newborns included, is tested off screen all the time. "
    "Press Test to watch that."
)
_LINE = 20
_SMALLEST_CHART = 76


def build(column: Cutter, session: TrainingSession, height: float) -> Iterator[Widget]:
    """Cut the report from `column`: the readings, and a chart in what they leave of `height`."""
    title = column.top(16, 6)
    yield heading(title, "Progress", _TIP)
    yield aside(title, session.scores.goal_note)
    if isinstance(drill := session.drill, MeleeDrill):
        tip = "The bot's speed goes up a step whenever the squad's average meets its goals."
        yield Picture(column.top(22, 6), partial(_paint_stages, drill=drill), tip)
        height -= 28
    lines = _LINE * _most_readings(session)
    height = height if height >= lines + _SMALLEST_CHART else lines
    yield Picture(column.top(height, 4), lambda canvas, rect: _paint(canvas, rect, session))
    tip = "Species are families of similar brains, which compete among themselves."
    yield aside(column.top(18, 8), lambda: _totals(session), "midleft", tip)


def _most_readings(session: TrainingSession) -> int:
    """How many lines to leave room for. A blank life stands in for the test's."""
    drill = session.drill
    if isinstance(drill, MeleeDrill):
        return len(objectives_of(drill.tasks))
    return min(max(len(Score(drill.as_tested(), (Round([Life()]),)).readings), 1), 4)


def _paint_stages(canvas: Canvas, rect: FRect, drill: MeleeDrill) -> None:
    by_hand, run = drill.level.bot_speed is not None, drill.run
    stage = drill.stage + bool(run and run.won)
    for number, cell in enumerate(columns(rect, len(BOT_SPEEDS), 4)):
        passed, current = number < stage and not by_hand, number == stage and not by_hand
        canvas.box(cell, theme.CONTROL, theme.BLUE if current else None)
        ink = theme.GREEN if passed else theme.TEXT if current else theme.FAINT
        text = f"{'✓ ' * passed}{BOT_SPEEDS[number]:.0%}"
        canvas.text(text, cell.center, theme.SMALL, ink, anchor="center", bold=current)


def _paint(canvas: Canvas, rect: FRect, session: TrainingSession) -> None:
    area = Cutter(rect)
    latest = session.scores.readings()[: int(rect.height // _LINE)]
    if not latest:
        note = "Set a reward to see progress." if session.scores.score else "Testing…"
        canvas.text(note, area.top(_LINE).midleft, colour=theme.MUTED)
    for number, reading in enumerate(latest, 1):
        row, first = Cutter(area.top(_LINE)), number == 1 and len(latest) < 4
        key = row.left(14, 6)
        canvas.box(key.inflate(0, -6), _COLOURS[reading.name], radius=4)
        if len(latest) > 1:
            canvas.tag(str(number), key.center, 10, theme.BACKDROP)
        size = 15 if first else theme.BODY
        canvas.text(reading.text, row.rest.midleft, size, bold=first, width=row.rest.width)
    if area.rest.height >= _SMALLEST_CHART:
        area.top(6)
        current = {reading.name: _COLOURS[reading.name] for reading in latest}
        draw_chart(canvas, area.rest, session.history, current)


def _totals(session: TrainingSession) -> str:
    squad = session.squad
    if run := session.drill.run:
        return f"Generation {run.generation}  ·  {run.steps / 1e6:.0f} million steps"
    births, species = squad.population.births, len(squad.population.species)
    return f"{clock_time(squad.ticks)} trained  ·  {births:,} born  ·  {species} species"
