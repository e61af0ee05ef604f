"""The panel that says how the squad is doing."""

import re
from functools import partial

from pygame import FRect

from game.modes.trials import BOT_SPEEDS, objectives_of
from game.play.session import TrainingSession
from game.training.drills.drill import Drill
from game.training.drills.melee import MeleeDrill
from game.training.drills.sides import SideDrill, why_not_sides
from game.training.exam_results import ExamResult, ExamRound
from game.training.line_ups import WINNING_MARGIN
from game.ui import theme
from game.ui.canvas import Canvas, line_height
from game.ui.screens.forecast import forecast_tip
from game.ui.views.chart import clock_time, draw_chart
from game.ui.widgets.base import LayoutPart, Picture
from game.ui.widgets.layout import Column, Pinned, Row, Stretch, cells
from game.ui.widgets.panel import Panel
from game.ui.widgets.status import StatusText, blank_lines
from game.ui.widgets.text import aside, heading, note
from game.worlds.levels import ScrimmageLevel
from game.worlds.measures import Life

_TIP = (
    "The whole squad, newborns included, is tested off screen all the time. "
    "Press Test to watch that."
)
_MOVING_TARGET = "Their past champions get better too, so this need not rise. Add Opponents."
_LINE_UP_TIP = (
    "Battles field the squad's proven line-up, so training never makes it worse. The squad's best "
    f"are tested against it off screen, and take its place once {WINNING_MARGIN} tests ahead."
)
_NO_REWARD = "Set a reward to see progress."
_CHART_HEIGHT = 104
_REFRESH = 0.25  # seconds


def panel(session: TrainingSession, charted: bool) -> LayoutPart:
    """Return the Progress panel: the squad's latest exam readings, and a chart if `charted`."""
    drill, stages, caveat = session.drill, None, None
    if isinstance(drill, MeleeDrill):
        tip = "The bot's speed goes up a step whenever the squad's average meets its goals."
        steps = Picture(partial(_paint_stages, drill=drill), (0, 22), tip, _REFRESH)
        stages = Row(Pinned("center", aside("Bot")), Stretch(steps), gap=4)
    elif isinstance(drill.level, ScrimmageLevel) and drill.level.draws_opponents:
        caveat = None if drill.level.against or session.scores.forecast else note(_MOVING_TARGET)
    line_up = StatusText(partial(_line_up, drill), [blank_lines(2)], theme.SMALL, tip=_LINE_UP_TIP)
    title = Row(heading("Progress", _TIP), Stretch(aside(session.scores.goal_note, "midright")))
    lines = Column(*(_reading(session, *each) for each in enumerate(_longest(session))), gap=1)

    def colours() -> dict[str, theme.Colour]:
        names = [reading.name for reading in session.scores.readings()[:4]]
        return dict(zip(names, theme.SERIES, strict=False))

    chart = Picture(
        lambda canvas, rect: draw_chart(canvas, rect, session.history, colours()),
        (0, _CHART_HEIGHT),
        every=_REFRESH,
    )
    totals = aside(
        partial(_totals, session),
        tip="A species is a group of similar brains, which compete among themselves.",
    )
    return Panel(
        Column(
            title,
            stages,
            lines,
            *[chart, caveat, drill.squad.proven and line_up] * charted,
            totals,
            gap=5,
        ),
        10,
    )


def _reading(session: TrainingSession, number: int, longest: str) -> LayoutPart:
    """Return the line for the reading at index `number`, with its key to the chart.

    The line always takes the room of the text `longest`.
    """
    forecast, size = session.scores.forecast, theme.SMALL if number else theme.BODY

    def text() -> str:
        readings = session.scores.readings()
        waiting = _NO_REWARD if session.scores.score else "Testing…"
        return readings[number].text if number < len(readings) else waiting * (number == 0)

    def paint_key(canvas: Canvas, rect: FRect) -> None:
        if number < len(session.scores.readings()):
            key = FRect(rect.left, rect.top + (line_height(size) - 14) / 2, rect.width, 14)
            canvas.box(key, theme.SERIES[number], radius=4)
            canvas.tag(str(number + 1), key.center, 10, theme.BACKDROP)

    tip = partial(forecast_tip, forecast) if forecast and number == 0 else ""
    # An edit or a new star can turn a mission's drill into practice, which takes longer to say.
    may_grow = number == 0 and session.timed and not forecast
    words = StatusText(
        text, [longest, blank_lines(2 if may_grow else 1)], size, bold=number == 0, tip=tip
    )
    return Row(Picture(paint_key, (14, 0), every=_REFRESH), Stretch(words), gap=6)


def _longest(session: TrainingSession) -> list[str]:
    """Return a text for each line of readings, which is as long as that line ever gets.

    In an arena, the texts come from a dummy exam result that holds one empty life.
    """
    drill, forecast = session.drill, session.scores.forecast
    if isinstance(drill, MeleeDrill):
        objectives = [each.describe(1.0) for each in objectives_of(drill.tasks)]
        return [blank_lines(1)] * bool(forecast and not drill.run) + objectives
    dummy = ExamResult(drill.as_tested(), (ExamRound([Life()]),))
    return [
        re.sub(r"\d+%", "100%", each.text) for each in session.scores.readings_of(dummy)[:4]
    ] or [_NO_REWARD]


def _paint_stages(canvas: Canvas, rect: FRect, drill: MeleeDrill) -> None:
    """Draw a cell for each of the bot's speeds, marking those passed and the current one."""
    by_hand, run = drill.level.bot_speed is not None, drill.run
    stage = drill.stage + bool(run and run.won)
    for number, cell in enumerate(cells(rect, len(BOT_SPEEDS), gap=3)):
        passed, current = number < stage and not by_hand, number == stage and not by_hand
        canvas.box(cell, theme.CONTROL, theme.BLUE if current else None)
        ink = theme.GREEN if passed else theme.TEXT if current else theme.FAINT
        text = f"{'✓' * passed}{BOT_SPEEDS[number]:.0%}"
        canvas.text(text, cell.center, 10.5, ink, anchor="center", bold=current)


def _line_up(drill: Drill) -> str:
    """Return how the contest for the squad's proven line-up stands."""
    squad, contest = drill.squad, drill.contest
    if not (squad.proven and isinstance(drill.level, ScrimmageLevel)):
        return "Battles still field the proven line-up. Scrimmage to challenge it."
    held = clock_time(squad.battle_ticks - squad.proven.since)
    if contest.stalls:
        remedy = (
            "Try other opponents." if why_not_sides(squad, drill.level) else "Try judging sides."
        )
        remedy = drill.remedy if isinstance(drill, SideDrill) else remedy
        return f"No better line-up for {held}. {remedy}"
    return f"Your proven line-up has held its place for {held}."


def _totals(session: TrainingSession) -> str:
    squad = session.squad
    if run := session.drill.run:
        return f"Generation {run.generation}  ·  {run.steps / 1e6:.0f} million steps"
    births, species = squad.population.births, len(squad.population.species)
    return f"{clock_time(squad.ticks)} · {births:,} born · {species} species"
