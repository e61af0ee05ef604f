"""The right panel's page of milestones, which is also the squad's report card.

A milestone keeps the best soldiers of one drill as parents, so that their skill is not forgotten.
"""

from collections.abc import Callable
from functools import partial

from game.play.session import TrainingSession
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens.dialogs import Dialog
from game.ui.views.chart import draw_grade
from game.ui.widgets.base import Callback, LayoutPart, WidgetState
from game.ui.widgets.controls import Button, Switch
from game.ui.widgets.layout import Column, Grid
from game.ui.widgets.slider import SHARE, Slider, SliderScale
from game.ui.widgets.text import aside, heading, note

_PER_PAGE = 4
_CARD_TIP = "How the squad does each milestone's drill now. It is tested again every few seconds."
_REHEARSAL_TIP = (
    "While on, every soldier is also tried on this drill off screen, and those who have lost the "
    "skill are replaced. While off, its soldiers are only bred from."
)
_EMPTY = "Once the squad has a skill, press Milestone, and later drills will not erase it."


class _GradeRow(Button):
    """A button that shows a milestone's name, and the squad's current grade on its drill."""

    def __init__(self, session: TrainingSession, index: int, action: Callback) -> None:
        milestone = session.squad.milestones[index]
        self._grade = partial(session.scores.report_card.grade, milestone)
        self._title: Callable[[], str] = lambda: (
            f"{index + 1}. {milestone.level.name}"
            + " (not rehearsed)" * (not session.squad.milestones[index].rehearsed)
        )
        super().__init__(f"Milestone {index + 1}", action, tip=self._tip)

    def appearance(self) -> object:
        return self._title(), self._grade()

    def draw(self, canvas: Canvas, look: WidgetState) -> None:
        canvas.box(self.rect, theme.HOVER if look.hovered else theme.CONTROL)
        draw_grade(canvas, self.rect.inflate(-16, 0), self._title(), self._grade())

    def _tip(self) -> str:
        grade = self._grade()
        return (f"{grade.text}.\n" if grade else "") + "Press to return to it, or to change it."


class MilestonePage:
    """The milestones with their grades, a page at a time, and the settings for the next one.

    Any action that may replace the drill is passed to `change` to run, so that the screen can end
    any drag first.
    """

    def __init__(
        self,
        stack: ScreenStack,
        session: TrainingSession,
        change: Callable[[Callback], object],
    ) -> None:
        self.page = 0
        self._stack, self._session, self._change = stack, session, change

    def build(self) -> LayoutPart:
        """Return the page's contents."""
        session, squad = self._session, self._session.squad
        pages = -(-len(squad.milestones) // _PER_PAGE)
        self.page = max(min(self.page, pages - 1), 0)
        indexes = range(len(squad.milestones))[self.page * _PER_PAGE :][:_PER_PAGE]
        rows = [_GradeRow(session, index, partial(self._open, index)) for index in indexes]
        size = Slider(
            "Most soldiers kept",
            lambda: squad.settings.milestone_pool,
            lambda size: session.configure(milestone_pool=int(size)),
            SliderScale(1, max(25, len(squad) // 2)),
            tip="The pool size: how many of the best soldiers the milestone keeps.",
        )
        chance = _chance_slider(
            lambda: squad.settings.milestone_chance,
            lambda chance: session.configure(milestone_chance=chance),
        )
        card = [heading("Report card", _CARD_TIP), *rows] if rows else [note(_EMPTY)]
        pager = self._pager(pages) if pages > 1 else None
        return Column(*card, pager, heading("For the next one"), size, chance, gap=4)

    def _open(self, index: int) -> None:
        session, squad = self._session, self._session.squad
        milestone = squad.milestones[index]

        rehearse = Switch(
            "Rehearse",
            lambda: squad.milestones[index].rehearsed,
            partial(squad.set_rehearsed, index),
            _REHEARSAL_TIP,
        )
        chance = _chance_slider(
            lambda: squad.milestones[index].ancestors.chance, partial(squad.set_chance, index)
        )
        actions = {
            "Return to its drill": partial(session.switch_to, milestone.level, as_left=False),
            "Bring back its soldiers": partial(session.recall, milestone),
            "Remove": partial(session.remove_milestone, index),
        }
        grade = session.scores.report_card.grade(milestone)
        text = (f"Now: {grade.text}.\n" if grade else "") + (
            f"It keeps the best {len(milestone.ancestors.pool)} of the day, with their drill and "
            "sliders. Bringing them back replaces the squad. Ctrl+Z undoes any of these."
        )
        choices = {name: partial(self._change, action) for name, action in actions.items()}
        title = f"Milestone {index + 1}: {milestone.level.name}"
        body = Column(rehearse, chance)
        Dialog(self._stack, title, text, choices, dismiss="Close", body=body, width=620).show()

    def _pager(self, pages: int) -> LayoutPart:
        earlier = Button("Earlier", partial(self._turn, -1), enabled=self.page > 0, size="small")
        later = Button("Later", partial(self._turn, 1), enabled=self.page < pages - 1, size="small")
        return Grid([earlier, aside(f"{self.page + 1} of {pages}", "center"), later])

    def _turn(self, step: int) -> None:
        self.page += step
        self._stack.top.rebuild()


def _chance_slider(get: Callable[[], float], put: Callable[[float], object]) -> Slider:
    tip = "The share of births that take one parent from the milestone's pool."
    return Slider("Share of births", get, put, SHARE, tip=tip)
