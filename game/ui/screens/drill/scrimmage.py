"""What a scrimmage adds to the drill screen: its other battles in small, and whom it meets."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import cast

from pygame import FRect

from game.play.session import TrainingSession
from game.training.drills.arena import ArenaDrill
from game.training.drills.scrimmage import ScrimmageField
from game.training.team import Team
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens import pickers
from game.ui.views.arena import ArenaView
from game.ui.views.camera import Camera
from game.ui.views.ground import Ground
from game.ui.widgets.base import Cutter, Look, Widget, columns
from game.ui.widgets.controls import Button
from game.ui.widgets.listing import Item
from game.worlds.levels import ScrimmageLevel
from game.worlds.pieces import SELF_PLAY

MOST_SHOWN = 6
_CAPTION = 16
_SIDES = 10, 5, 3


def opponent_on(drill: ArenaDrill, field: int) -> str:
    """Whom the squad is fighting on one field, for a caption."""
    assert isinstance(drill.simulation, ScrimmageField)
    name = drill.simulation.opponents[min(field, len(drill.simulation.opponents) - 1)]
    return "past champions" if name == SELF_PLAY else name


class SmallBattle(Button):
    """One field as a map with dots on it. Pressing it shows that field large."""

    def __init__(
        self,
        rect: FRect,
        drill: ArenaDrill,
        view: ArenaView,
        field: int,
        show: Callable[[int], object],
    ) -> None:
        def shown() -> bool:
            return view.field == field

        tip = "Show this battle large"
        super().__init__(rect, f"Battle {field + 1}", partial(show, field), tip=tip, selected=shown)
        self._drill, self._field, self._shown, self._ground = drill, field, shown, Ground()

    def draw(self, canvas: Canvas, look: Look) -> None:
        arena, room = self._drill.arena, self.rect.inflate(-4, -4 - _CAPTION).move(0, -_CAPTION / 2)
        camera = Camera.fitting(arena.level.size, room)
        self._ground.draw(canvas, camera, arena.level, spawns=False)
        rows = arena.units[["field", "health", "x", "y"]].tolist()
        for index, (field, health, x, y) in enumerate(rows):
            if field == self._field and health > 0:
                canvas.disc(camera.to_screen(x, y), 1.8, theme.SIDE_COLOURS[index >= arena.split])
        if self._shown() or look.hovered:
            canvas.box(
                camera.rect.inflate(4, 4), None, theme.BLUE if self._shown() else theme.MUTED
            )
        at, ink = (self.rect.centerx, self.rect.bottom - _CAPTION / 2), theme.MUTED
        caption = f"v {opponent_on(self._drill, self._field)}"
        canvas.text(caption, at, theme.SMALL, ink, anchor="center", width=self.rect.width)


def small_battles(
    rect: FRect, drill: ArenaDrill, view: ArenaView, show: Callable[[int], object]
) -> Iterator[Widget]:
    """A row of the first few fields. `show` is given the one that is pressed."""
    for field, cell in enumerate(columns(rect, min(len(drill.arena.floors), MOST_SHOWN), 6)):
        yield SmallBattle(cell, drill, view, field, show)


def opponent_buttons(
    rect: FRect, stack: ScreenStack, session: TrainingSession, drill: ArenaDrill
) -> Iterator[Widget]:
    """Whom the squad meets, and how many at a time."""

    def level() -> ScrimmageLevel:
        return cast(ScrimmageLevel, drill.level)

    def against() -> str:
        [first, *more] = level().against or [""]
        return f"v {first[:12]}{f' +{len(more)}' * bool(more)}…" if first else "Opponents…"

    def resize() -> None:
        resized = level().in_groups_of(next((n for n in _SIDES if n < level().side), _SIDES[0]))
        session.change(group=resized.group, enemy=resized.enemy)
        stack.top.rebuild()

    row, pick = Cutter(rect), partial(_pick_opponents, stack, session, drill)
    tip = "Press for another size. Among fewer, nobody can leave the fighting to the others."
    yield Button(row.right(86, 4), lambda: f"{level().side} a side", resize, tip=tip, name="Side")
    tip = "Pick the teams that they meet, beside their own past champions"
    yield Button(row.rest, against, pick, tip=tip, name="Opponents")


def _pick_opponents(stack: ScreenStack, session: TrainingSession, drill: ArenaDrill) -> None:
    """Offer to drop each team that the scrimmage meets, or to add another."""

    def drop(name: str) -> None:
        session.change(against=tuple(each for each in drill.level.against if each != name))

    def add(team: Team) -> None:
        session.change(against=(*drill.level.against, session.add_rivals(team)))
        stack.toast(f"They now meet {team.name}, as well as their own past champions.")

    def take(path: Path) -> None:
        pickers.open_team(stack, path, add)

    met = [
        Item(f"Stop meeting {name}", "It is one of the opponents now.", partial(drop, name))
        for name in drill.level.against
    ]
    pickers.pick_team(stack, "Add an opponent", take, first=met)
