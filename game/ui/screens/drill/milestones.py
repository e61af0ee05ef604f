"""The right panel's page of milestones, which is also the squad's report card."""

from collections.abc import Callable, Iterator
from functools import partial

from pygame import FRect

from game.play.session import TrainingSession
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens.dialogs import Dialog, DialogBody
from game.ui.views.chart import draw_grade
from game.ui.widgets.base import Callback, Cutter, Look, Widget, columns
from game.ui.widgets.controls import Button, Switch, aside, heading, paragraph
from game.ui.widgets.slider import SHARE, Scale, Slider

_ROW = 31
_CARD_TIP = "How the squad does each milestone's drill now. It is tested again every few seconds."
_REHEARSAL_TIP = (
    "While on, every soldier is also tried on this drill off screen, and those who have lost the "
    "skill are replaced. Off is the paper's method, which only breeds from the pool."
)
_EMPTY = (
    "No milestones yet. Once the squad has a skill, press Milestone. "
    "The skill is then rehearsed off screen, so it survives later drills."
)


class _GradeRow(Button):
    def __init__(self, rect: FRect, session: TrainingSession, index: int, action: Callback) -> None:
        milestone = session.squad.milestones[index]
        self._grade = partial(session.scores.report_card.grade, milestone)
        self._title: Callable[[], str] = lambda: (
            f"{index + 1}. {milestone.level.name}"
            + " (not rehearsed)" * (not session.squad.milestones[index].rehearsed)
        )
        super().__init__(rect, f"Milestone {index + 1}", action, tip=self._tip)

    def draw(self, canvas: Canvas, look: Look) -> None:
        canvas.box(self.rect, theme.HOVER if look.hovered else theme.CONTROL)
        draw_grade(canvas, self.rect.inflate(-16, 0), self._title(), self._grade())

    def _tip(self) -> str:
        grade = self._grade()
        return (f"{grade.text}.\n" if grade else "") + "Press to return to it, or to change it."


class MilestonePage:
    """The milestones with their grades, a page at a time, and the settings for the next one.

    `change` is handed anything that may replace the drill, so the screen can end any drag first.
    """

    def __init__(
        self,
        stack: ScreenStack,
        session: TrainingSession,
        change: Callable[[Callback], object],
    ) -> None:
        self.page = 0
        self._stack, self._session, self._change = stack, session, change

    def build(self, rect: FRect) -> Iterator[Widget]:
        """The page's widgets."""
        session, squad, column = self._session, self._session.squad, Cutter(rect)
        chance, size, title = column.bottom(33, 2), column.bottom(33, 4), column.bottom(16, 4)
        yield heading(column.top(16, 4), "Report card", _CARD_TIP)
        if not squad.milestones:
            yield paragraph(column.rest, _EMPTY, theme.SMALL)
        indexes, room = range(len(squad.milestones)), int(column.rest.height // _ROW)
        if len(indexes) > room:
            pager = column.bottom(24, 2)
            room = max(1, int(column.rest.height // _ROW))
            pages = -(-len(indexes) // room)
            self.page = min(self.page, pages - 1)
            indexes = indexes[self.page * room :][:room]
            yield from self._pager(pager, pages)
        for index in indexes:
            yield _GradeRow(column.top(_ROW - 3, 3), session, index, partial(self._open, index))
        yield heading(title, "For the next one")
        yield Slider(
            size,
            "Soldiers kept",
            lambda: squad.settings.milestone_pool,
            lambda size: session.configure(milestone_pool=int(size)),
            Scale(1, max(25, len(squad) // 2)),
            tip="The pool size: how many of the best soldiers the milestone keeps.",
        )
        yield _chance_slider(
            chance,
            lambda: squad.settings.milestone_chance,
            lambda chance: session.configure(milestone_chance=chance),
        )

    def _open(self, index: int) -> None:
        session, squad = self._session, self._session.squad
        milestone = squad.milestones[index]

        def controls(rect: FRect) -> Iterator[Widget]:
            rows = Cutter(rect)
            yield Switch(
                rows.top(28, 8),
                "Rehearse",
                lambda: squad.milestones[index].rehearsed,
                partial(squad.set_rehearsed, index),
                tip=_REHEARSAL_TIP,
            )
            yield _chance_slider(
                rows.top(33),
                lambda: squad.milestones[index].ancestors.chance,
                partial(squad.set_chance, index),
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
        body = DialogBody(controls, 72)
        Dialog(self._stack, title, text, choices, dismiss="Close", body=body, width=620).show()

    def _pager(self, rect: FRect, pages: int) -> Iterator[Widget]:
        earlier, middle, later = columns(rect, 3, 6)
        yield Button(earlier, "Earlier", partial(self._turn, -1), enabled=self.page > 0)
        yield aside(middle, f"{self.page + 1} of {pages}", "center")
        yield Button(later, "Later", partial(self._turn, 1), enabled=self.page < pages - 1)

    def _turn(self, step: int) -> None:
        self.page += step
        self._stack.top.rebuild()


def _chance_slider(rect: FRect, get: Callable[[], float], put: Callable[[float], object]) -> Slider:
    tip = "The share of births that take one parent from the milestone's pool."
    return Slider(rect, "Share of births", get, put, SHARE, tip=tip)
