"""The drill screen's extra controls for a scrimmage: thumbnails, the judge and the opponents.

A scrimmage is a drill of small battles. Each is fought on a field, which is a copy of the map.
"""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import cast

from game.play.session import TrainingSession
from game.training.drills.arena import ArenaDrill
from game.training.drills.scrimmage import ScrimmageField
from game.training.drills.sides import SideDrill, why_not_sides
from game.training.line_ups import trial_battle
from game.training.team import Judge, Team
from game.ui import theme
from game.ui.canvas import Canvas, line_height
from game.ui.screen_stack import ScreenStack
from game.ui.screens import pickers
from game.ui.screens.dialogs import pick
from game.ui.screens.plan import PlanScreen
from game.ui.views.arena import ArenaView
from game.ui.views.camera import Camera
from game.ui.views.ground import Ground
from game.ui.widgets.base import LayoutPart, WidgetState
from game.ui.widgets.controls import Button
from game.ui.widgets.layout import Grid, Row, Stretch
from game.ui.widgets.listing import ListItem
from game.ui.widgets.panel import Panel
from game.worlds.geometry import Point
from game.worlds.levels import ScrimmageLevel
from game.worlds.pieces import SELF_PLAY

MOST_SHOWN = 6
_THUMBNAIL_SIZE = 96, 56
_CAPTION_HEIGHT = line_height(10.5)
_REFRESH = 0.1  # seconds
_SIDES = 12, 10, 5, 3  # the numbers of soldiers a side that the size button cycles through
_JUDGES = {
    Judge.AUTO: ("Soldiers first, then sides", "Sides take over after ten minutes of scrimmage."),
    Judge.SOLDIER: ("Soldiers", "Each is scored by its own life. This teaches the basics quickly."),
    Judge.SIDE: ("Sides", "Copies of one brain fight a whole battle, and share the result."),
}


def opponent_on(drill: ArenaDrill, field: int) -> str:
    """Return the name of the squad's opponent on one field, for a caption."""
    assert isinstance(drill.simulation, ScrimmageField)
    name = drill.simulation.opponents[min(field, len(drill.simulation.opponents) - 1)]
    return "Champions" if name == SELF_PLAY else name


class SmallBattle(Button):
    """A thumbnail of one field, with a dot for each unit. Pressing it calls `show(field)`."""

    def __init__(
        self, drill: ArenaDrill, view: ArenaView, field: int, show: Callable[[int], object]
    ) -> None:
        tip = f"Show this battle large. There are {len(drill.arena.floors)} in all."
        super().__init__(f"Battle {field + 1}", partial(show, field), tip=tip)
        self._drill, self._view, self._field, self._ground = drill, view, field, Ground()

    def measure(self, canvas: Canvas, width: float) -> Point:
        return _THUMBNAIL_SIZE[0], _THUMBNAIL_SIZE[1] + _CAPTION_HEIGHT

    def appearance(self) -> object:
        return self.age // _REFRESH

    def draw(self, canvas: Canvas, look: WidgetState) -> None:
        arena = self._drill.arena
        map_rect = self.rect.inflate(0, -_CAPTION_HEIGHT).move(0, -_CAPTION_HEIGHT / 2)
        camera = Camera.fitting(arena.level.size, map_rect)
        self._ground.draw(canvas, camera, arena.level)
        here = (arena.units["field"] == self._field) & (arena.units["health"] > 0)
        for index, place in zip(
            here.nonzero()[0].tolist(), arena.units[["x", "y"]][here].tolist(), strict=True
        ):
            canvas.disc(
                camera.to_screen(*place), 2, theme.RED if index >= arena.split else theme.OURS
            )
        if (shown := self._view.field == self._field) or look.hovered:
            canvas.box(map_rect, None, theme.YELLOW if shown else theme.MUTED, 3, 2)
        at = (map_rect.centerx, map_rect.bottom + _CAPTION_HEIGHT / 2 + 1)
        caption = opponent_on(self._drill, self._field)
        canvas.text(caption, at, 10.5, theme.MUTED, anchor="center", width=map_rect.width)


def scrimmage_strip(
    stack: ScreenStack, session: TrainingSession, battles: LayoutPart
) -> LayoutPart:
    """Return a panel with `battles`, beside buttons for the judge, the opponents and the size."""
    drill = cast(ArenaDrill, session.drill)
    sides = isinstance(drill, SideDrill)

    def level() -> ScrimmageLevel:
        return cast(ScrimmageLevel, drill.level)

    def against() -> str:
        return f"Opponents: {len(level().against)}" if level().against else "Opponents…"

    def side() -> int:
        return drill.arena.split if sides else level().side

    def resize() -> None:
        resized = level().in_groups_of(next((n for n in _SIDES if n < side()), _SIDES[0]))
        session.change_undoably("the change of size", group=resized.group, enemy=resized.enemy)
        stack.top.rebuild()

    tip = "Choose whether each soldier is judged by its own life, or whole sides by their result"
    label, choose = (
        f"Judge: {'sides' if sides else 'soldiers'}…",
        partial(_pick_judge, stack, session),
    )
    buttons = [Button(label, choose, tip=tip, size="small", name="Judge")]
    if level().draws_opponents:
        pick_opponents = partial(_pick_opponents, stack, session, drill)
        tip = "Pick the teams that they meet, beside their own past champions"
        buttons.append(Button(against, pick_opponents, tip=tip, size="small", name="Opponents"))
        tip = "Press for another size. Among fewer, nobody can leave the fighting to the others."
        buttons.append(
            Button(lambda: f"{side()} a side", resize, tip=tip, size="small", name="Side")
        )
    if level().starts_at_spawns:
        tip = "Draw a plan for this map. They scrimmage under it, and take it to battle."
        draw = partial(_draw_plan, stack, session)
        buttons.append(
            Button(
                lambda: "Plan: on" if drill.plan else "Plan…",
                draw,
                tip=tip,
                size="small",
                name="Plan",
            )
        )
    return Panel(Row(Stretch(battles), Grid(buttons, 1 + (len(buttons) > 3), 3)), theme.GAP)


def _draw_plan(stack: ScreenStack, session: TrainingSession) -> None:
    if spec := trial_battle(session.drill.team(), session.first_team):
        stack.visit(PlanScreen(stack, spec, 0, session.set_plan))


def _pick_judge(stack: ScreenStack, session: TrainingSession) -> None:
    obstacle = why_not_sides(session.squad, cast(ScrimmageLevel, session.drill.level))
    items = [
        ListItem(
            title,
            about,
            partial(session.set_judge, judge),
            badge="Now" * (judge == session.squad.judge),
        )
        for judge, (title, about) in _JUDGES.items()
    ]
    text = f"Here only soldiers can be judged, because {obstacle}." if obstacle else ""
    pick(stack, "What is judged?", items, text=text)


def _pick_opponents(stack: ScreenStack, session: TrainingSession, drill: ArenaDrill) -> None:
    """Let the player drop one of the scrimmage's opposing teams, or add another."""

    def meet(*names: str) -> None:
        session.change_undoably("the change of opponents", against=names)

    def drop(name: str) -> None:
        meet(*(each for each in drill.level.against if each != name))

    def add(team: Team) -> None:
        if (name := session.add_rivals(team)) in drill.level.against:
            stack.toast(f"They already meet {name}.")
        else:
            meet(*drill.level.against, name)
            stack.toast(f"They now meet {', '.join(drill.level.against)} and their own champions.")

    def take(path: Path) -> None:
        pickers.open_team(stack, path, add)

    met = [
        ListItem(f"Stop meeting {name}", "It is one of the opponents now.", partial(drop, name))
        for name in drill.level.against
    ]
    pickers.pick_team(stack, "Add or drop an opponent", take, first=met)
