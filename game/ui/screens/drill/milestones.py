"""The right panel's page of milestones."""

from collections.abc import Callable, Iterator
from functools import partial

from pygame import FRect

from game.ui import theme
from game.ui.screens.drill.workshop import Workshop
from game.ui.views.ground import sprite
from game.ui.widgets.base import Cutter, Widget, columns
from game.ui.widgets.controls import Button, Slider, heading, label, paragraph

_ROW = 40
_CHANCE_TIP = "The share of births that take one parent from the milestone's pool."
_EMPTY = (
    "None yet. Once the squad has a skill, press Milestone. "
    "Its best soldiers are kept as parents, so the skill survives later drills."
)


class MilestonePage:
    """The settings for the next milestone, and the list of those set, a page at a time."""

    def __init__(self, workshop: Workshop, rebuild: Callable[[], object]) -> None:
        self.page = 0
        self._workshop = workshop
        self._rebuild = rebuild

    def build(self, rect: FRect) -> Iterator[Widget]:
        """The page's widgets."""
        workshop, squad, column = self._workshop, self._workshop.squad, Cutter(rect)
        yield heading(column.top(16, 4), "For the next one")
        yield Slider(
            column.top(33, 2),
            "Soldiers kept",
            lambda: squad.settings.milestone_pool,
            lambda size: workshop.configure(milestone_pool=int(size)),
            (1, max(25, len(squad) // 2)),
            1,
            "{:g}".format,
            tip="The pool size: how many of the best soldiers the milestone keeps.",
        )
        yield _chance_slider(
            column.top(33, 10),
            "Share of births",
            lambda: squad.settings.milestone_chance,
            lambda chance: workshop.configure(milestone_chance=chance),
        )
        yield heading(column.top(16, 4), "Set so far")
        if not squad.lessons:
            yield paragraph(column.rest, _EMPTY, theme.SMALL)
        indexes, room = range(len(squad.lessons)), int(column.rest.height // _ROW)
        if len(indexes) > room:
            pager = column.bottom(24, 2)
            room = max(1, int(column.rest.height // _ROW))
            pages = -(-len(indexes) // room)
            self.page = min(self.page, pages - 1)
            indexes = indexes[self.page * room :][:room]
            yield from self._pager(pager, pages)
        for index in indexes:
            yield from self._row(column.top(_ROW - 6, 6), index)

    def _row(self, rect: FRect, index: int) -> Iterator[Widget]:
        squad, row = self._workshop.squad, Cutter(rect)
        lesson, remove = squad.lessons[index], row.right(26, 8).inflate(0, -8)
        yield _chance_slider(
            row.rest,
            f"{index + 1}. {lesson.level.name}, {len(lesson.milestone.pool)} kept",
            lambda: squad.lessons[index].milestone.chance,
            partial(squad.set_chance, index),
        )
        yield Button(
            remove,
            f"Remove milestone {index + 1}",
            partial(self._remove, index),
            tip="Remove this milestone",
            icon=lambda canvas, at, ink: sprite(canvas, "cross", ink, at, 6),
        )

    def _pager(self, rect: FRect, pages: int) -> Iterator[Widget]:
        earlier, middle, later = columns(rect, 3, 6)
        yield Button(earlier, "Earlier", partial(self._turn, -1), enabled=self.page > 0)
        yield label(
            middle, f"{self.page + 1} of {pages}", theme.SMALL, theme.MUTED, anchor="center"
        )
        yield Button(later, "Later", partial(self._turn, 1), enabled=self.page < pages - 1)

    def _turn(self, step: int) -> None:
        self.page += step
        self._rebuild()

    def _remove(self, index: int) -> None:
        self._workshop.remove_milestone(index)
        self._rebuild()


def _chance_slider(
    rect: FRect, name: str, get: Callable[[], float], put: Callable[[float], object]
) -> Slider:
    return Slider(rect, name, get, put, (0.0, 1.0), 0.05, "{:.0%}".format, tip=_CHANCE_TIP)
