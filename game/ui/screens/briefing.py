"""A mission's briefing, and the lines that say how to earn each of its stars."""

from collections.abc import Collection, Mapping

from pygame import FRect

from game.training.missions import Mission, Star
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens.dialogs import Dialog
from game.ui.views.chart import clock_time
from game.ui.views.showcase import BattleShow, DrillShow, PlanShow, cached_team
from game.ui.widgets.base import Callback, LayoutPart, Picture, Widget, WidgetState
from game.ui.widgets.cards import draw_stars
from game.ui.widgets.layout import Column, FixedWidth, Padded, Pinned, Row, Stretch
from game.ui.widgets.listing import Preview
from game.ui.widgets.panel import Panel
from game.ui.widgets.text import Label, Paragraph, heading, note
from game.worlds.geometry import Point
from game.worlds.levels import BattleMap, MeleeLevel


def star_terms(mission: Mission) -> dict[Star, str]:
    """Return, for each of a mission's stars, the text that says how to earn it."""
    return {
        Star.GOAL: mission.spec.goal.text,
        Star.PAR: f"Par: do it within {clock_time(mission.par_ticks)} of training.",
        Star.TWIST: f"Twist: {mission.spec.twist.text}",
    }


def star_line(words: LayoutPart, earned: bool, size: float = theme.BODY) -> LayoutPart:
    """Return a row with a star, which is yellow if it is `earned`, and `words` beside it."""
    star = Picture(
        lambda c, rect: draw_stars(c, rect.center, [earned], 1.4 * size), (20, 18), every=9
    )
    return Row(Pinned("midtop", star), Stretch(words), gap=5)


def star_lines(mission: Mission, earned: Collection[Star]) -> LayoutPart:
    """Return a column that says how to earn each of a mission's stars, marking those `earned`."""
    terms = star_terms(mission)
    if not earned:  # a twist often shows what the usual answer is
        terms[Star.TWIST] = "Twist: this is revealed when you win."
    return Column(*(star_line(Paragraph(terms[star]), star in earned) for star in Star), gap=4)


def _preview_of(mission: Mission) -> Preview:
    """Return a preview that shows the mission's task without giving away a solution."""
    if isinstance(level := mission.level, MeleeLevel):
        return DrillShow(cached_team("cubs"), level)
    if isinstance(level, BattleMap) and mission.opponent and not mission.spec.enemy_plan:
        return BattleShow.between(
            level, cached_team("chargers").line_up(6), mission.opponent.line_up(12)
        )
    return PlanShow(level)


class _MissionPreview(Widget):
    """A widget that shows a preview of the mission's arena."""

    focusable = False

    def __init__(self, mission: Mission) -> None:
        super().__init__()
        self._preview, self._still = _preview_of(mission), False

    def measure(self, canvas: Canvas, width: float) -> Point:
        return 330.0, 290.0

    def animate(self, seconds: float) -> None:
        self._preview.update(0.0 if self._still else seconds)

    def draw(self, canvas: Canvas, look: WidgetState) -> None:
        self._still = canvas.calm
        with canvas.clipped(self.rect):
            self._preview.draw(canvas, FRect(self.rect))


class BriefingScreen(Dialog):
    """A dialog that describes a mission and its stars, beside a preview of its arena."""

    def __init__(
        self,
        stack: ScreenStack,
        mission: Mission,
        earned: Collection[Star],
        choices: Mapping[str, Callback] | None = None,
    ) -> None:
        dismiss = "Back" if choices else "Close"
        super().__init__(stack, mission.level.name, mission.spec.briefing, choices, dismiss=dismiss)
        self._mission, self._earned = mission, earned
        self._mission_preview = _MissionPreview(mission)

    def build(self, canvas: Canvas) -> LayoutPart:
        mission = self._mission
        words = Column(
            heading(mission.chapter + "  ·  boss" * mission.spec.boss),
            Label(self.title, 26, bold=True),
            Paragraph(mission.level.about, 15, theme.YELLOW, bold=True),
            note(self.text, theme.BODY),
            star_lines(mission, self._earned),
            Stretch(),
            Row(Stretch(), *self._buttons()),
        )
        card = Panel(Row(self._mission_preview, Stretch(words), gap=20), 20, theme.LINE)
        return Padded(Pinned("center", FixedWidth(920, card)))
