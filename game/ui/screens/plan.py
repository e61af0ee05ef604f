"""The screen on which the player draws a plan before a battle."""

import math
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pygame
from pygame import FRect

from game.errors import InputError
from game.modes.openings import OPENINGS, openings_for
from game.modes.plans import Plan
from game.modes.spec import MatchSpec
from game.play.plan_draft import PlanDraft
from game.storage import library, plans
from game.training.forecast import Forecast, forecast_text
from game.ui import art, theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens.chrome import fight_layout
from game.ui.screens.dialogs import Dialog, errors_in_dialog, pick
from game.ui.screens.forecast import forecast_line
from game.ui.screens.muster import muster_slider
from game.ui.screens.order_controls import ORDER_KEYS, OrderingScreen, OrderMap, order_bar
from game.ui.views import viewport
from game.ui.views.ground import Ground
from game.ui.views.orders import draw_draft, label_armouries
from game.ui.views.props import draw_plan
from game.ui.views.robots import portrait
from game.ui.views.viewport import Viewport
from game.ui.widgets.base import Callback, LayoutPart
from game.ui.widgets.controls import Button
from game.ui.widgets.layer import Help, Shortcuts
from game.ui.widgets.layout import Column, FixedWidth, Grid, Pinned, Row
from game.ui.widgets.listing import ListItem
from game.ui.widgets.panel import Panel
from game.ui.widgets.text import heading, note, title
from game.worlds.geometry import Point
from game.worlds.levels import BattleMap

_PANEL_WIDTH = 262
_ABOUT = (
    "Choose where each fire team goes when the battle starts. The brains still do the fighting. "
    "Start from an opening, or drag a route on the map. A click adds one point. "
    "An armoury doubles the health of the first four soldiers to reach it."
)


class PlanScreen(OrderingScreen):
    """A screen for drawing the plan of one `side` of a battle. A new one goes to `on_done`."""

    order_map: OrderMap

    def __init__(
        self,
        stack: ScreenStack,
        spec: MatchSpec,
        side: int,
        on_done: Callable[[Plan | None], object],
    ) -> None:
        super().__init__(stack)
        self.pad, self._on_done, self._ground = PlanDraft(spec, side), on_done, Ground()
        self._viewport = Viewport(lambda: spec.level.size)
        self.order_map = OrderMap(self._viewport, self._paint, self.pad, self._acknowledge)
        self._as_opened = self._seen = self.pad.plan
        self._earlier: list[Plan | None] = []
        self.forecast = Forecast(self.pad.battle, side)

    def update(self, seconds: float) -> None:
        if (plan := self.pad.plan) != self._seen and not self.pressed:
            self._earlier.append(self._seen)
            self._seen = plan
        if not self.pressed:
            self.forecast.advance()

    def before_leaving(self, leave: Callback) -> None:
        if self.pad.plan == self._as_opened:
            leave()
        else:
            choices: dict[str, Callback] = {"Keep it": partial(self._keep, leave), "Discard": leave}
            Dialog(self._stack, "Keep the new plan?", "", choices).show()

    def shortcuts(self) -> Shortcuts:
        own = {"backspace": self._drop_point, "ctrl+z": self._undo}
        return super().shortcuts() | self._viewport.shortcuts() | own

    def handle(self, event: pygame.Event) -> None:
        if event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_RIGHT:
            self._drop_point()
        super().handle(event)

    def help(self) -> Help:
        keys = ORDER_KEYS | {"Backspace": "Drop the last point, as a right click does"}
        return Help(_ABOUT, keys | {"Ctrl+Z": "Undo"} | viewport.ZOOM_KEYS)

    def open_file(self, path: Path) -> None:
        spec, side = self.pad.spec, self.pad.side
        with errors_in_dialog(self._stack, "That plan cannot be used"):
            self.pad.adopt(plans.open_plan(path, spec.level, spec.sides[side].soldiers))
            self.rebuild()

    def build(self, canvas: Canvas) -> LayoutPart:
        pad = self.pad
        openings = (
            Button(each.label, partial(self._open_with, name), tip=each.about, size="small")
            for name, each in OPENINGS.items()
            if name in openings_for(pad.spec.level)
        )
        none = Button("No plan", self._clear, tip="Everyone fights freely.", size="small")
        sizes = [
            muster_slider(f"Fire team {number + 1}", number, lambda: pad.counts, pad.resize)
            for number in range(len(pad.counts))
            if not pad.by_groups
        ]
        files = [
            Button("Open a file…", self._pick_file, size="small"),
            Button("Save to a file", self._save_file, size="small", tip="To edit, or to pass on"),
        ]
        panel = Column(
            title(f"Plan for {pad.spec.names[pad.side]}"),
            heading("Start from an opening"),
            Grid([*openings, none], 2, 4),
            *sizes or [note("Each group of the army is a fire team.")],
            forecast_line(self.forecast, lambda: forecast_text(self.forecast.record, "It wins")),
            note(f"That is against {pad.spec.names[1 - pad.side]}, who have no plan."),
            Grid(files, 2, 4),
            gap=6,
        )
        beside = Row(self._viewport, Pinned("midtop", FixedWidth(_PANEL_WIDTH, Panel(panel))))
        done = Button("Done", partial(self._keep, self._stack.go_home), primary=True, size="small")
        tools = Row(self.toolbar(done), order_bar(pad, self._acknowledge))
        return fight_layout(self.order_map, beside, LayoutPart(), tools, self._prompt)

    def _keep(self, leave: Callback) -> None:
        leave()
        if self.pad.plan != self._as_opened:
            self._on_done(self.pad.plan)

    def _prompt(self) -> str:
        number = self.pad.selected + 1
        return "" if self.pad.route else f"Drag a route for fire team {number}, or pick an opening."

    def _paint(self, canvas: Canvas, rect: FRect) -> None:
        pad, camera = self.pad, self._viewport.camera.showing(rect)
        draw_plan(canvas, camera, pad.level, self._ground, ours=pad.side)

        def token(number: int, at: Point) -> None:
            picture = portrait(pad.fire_teams()[number][0].kit, theme.OURS)
            art.draw(canvas, picture, at, max(camera.zoom, 0.9), math.pi * pad.side, theme.OURS)

        label_armouries(canvas, camera, pad.level)
        draw_draft(canvas, camera, pad, token)

    def _acknowledge(self) -> None:
        self._stack.sounds.play("order")

    def _open_with(self, name: str) -> None:
        self.pad.open_with(name)
        self._stack.toast(OPENINGS[name].about)
        self.rebuild()

    def _clear(self) -> None:
        self.pad.clear()
        self.rebuild()

    def _drop_point(self) -> None:
        self.pad.send(self.pad.route[:-1])

    def _undo(self) -> None:
        if self._earlier:
            self._seen = self._earlier.pop()
            self.pad.adopt(self._seen or Plan())
            self.rebuild()

    def _pick_file(self) -> None:
        items = [ListItem(p.stem, "", partial(self.open_file, p)) for p in plans.saved_plans()]
        empty = "None yet. Press Save to a file, or drop a plan file on this screen."
        pick(self._stack, "Open a plan", items, empty)

    def _save_file(self) -> None:
        spec = self.pad.spec
        with errors_in_dialog(self._stack, "The plan was not saved"):
            if (plan := self.pad.plan) is None:
                raise InputError("There is no plan yet. Drag a route, or pick an opening.")
            path = plans.new_plan_path(f"{spec.names[self.pad.side]} on {spec.level.name}")
            plans.save_plan(plan, path)
            self._stack.toast(f"Saved as “{path.stem}”, in the plans folder beside your teams.")


def save_plan(stack: ScreenStack, path: Path | None, level: BattleMap, plan: Plan | None) -> None:
    """Put a plan for `level` into the team file at `path`, or say why it cannot be kept."""
    if path is None or path.parent != library.teams_folder():
        stack.toast("The plan lasts while you are here. Only a team that you have saved keeps one.")
        return
    with errors_in_dialog(stack, "The plan was not saved"):
        library.amend(path, lambda saved: saved.with_plan(level, plan))
