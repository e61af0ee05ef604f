"""The controls for giving orders, which a battle, a plan and sparring share."""

import math
from collections.abc import Callable, Sequence
from functools import partial

import pygame
from pygame import FRect, Vector2

from game.control.orders import OrderKind
from game.modes.openings import key_places
from game.play.commanding import KINDS, OrderPad
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.keys import SECOND
from game.ui.screen_stack import ScreenStack
from game.ui.screens.chrome import Screen
from game.ui.views.arena import ArenaView
from game.ui.views.orders import draw_stroke
from game.ui.views.viewport import ARROWS, PannableView, Viewport
from game.ui.widgets.base import Callback, LayoutPart, WidgetState
from game.ui.widgets.controls import Button, option
from game.ui.widgets.layer import Shortcuts
from game.ui.widgets.layout import FixedWidth, Row
from game.ui.widgets.panel import Panel
from game.worlds.geometry import Point

ORDER_KEYS = {
    "1 2 3": "Choose a fire team, or click it",
    "Click, drag": "Send it to a place, or along a route",
    "A, M, H": "Advance, move or hold; Q tries each",
    "X": "Let it fight freely",
    "Arrows, Enter": "Point and click; hold Enter to drag",
    "K": "Point at the next armoury or point",
    "Gamepad": "X: fire team. Y: order. A: click",
}
"""The descriptions of the keys of an `OrderMap` and of `order_keys`, for a screen's help."""

_TIPS = {
    OrderKind.ADVANCE: "Follow the route until they meet an enemy, and then fight freely (A)",
    OrderKind.MOVE: "Follow the route to its end whatever happens, shooting on the way (M)",
    OrderKind.HOLD: "Go there, and fight from there until the floor closes (H)",
}
_TEAM_WIDTH = 112
_GRAB, _CLICK = 30.0, 14.0  # layout units: how near a click picks, and how far it may slip
_CURSOR_SPEED, _CURSOR_STEP = 520.0, 12.0  # layout units a second, and for one press
_ENTER = pygame.K_RETURN, pygame.K_KP_ENTER


def order_keys(pad: OrderPad, on_order: Callback) -> Shortcuts:
    """Return the shortcuts that choose a fire team and a kind of order."""
    teams = {str(number + 1): partial(pad.select, number) for number in range(3)}
    kinds = {kind.value[0]: partial(pad.choose, kind) for kind in KINDS}
    return teams | kinds | {"q": pad.choose_next, "x": partial(_release, pad, on_order)}


def handle_gamepad(pad: OrderPad, event: pygame.Event) -> bool:
    """Let a gamepad's X and Y choose the fire team and the order. Return whether one did."""
    actions = {"special": pad.select_next, "power": pad.choose_next}
    action = actions.get(getattr(event, "control", "").removeprefix(SECOND))
    if action and event.type == pygame.KEYDOWN:
        action()
    return action is not None


def order_bar(pad: OrderPad, on_order: Callback, *more: LayoutPart | None) -> LayoutPart:
    """Return a slim panel with a button for each fire team and for each kind of order."""
    teams = (FixedWidth(_TEAM_WIDTH, _FireTeamButton(pad, n)) for n in range(len(pad.fire_teams())))
    kinds = (
        option(kind.title(), kind, lambda: pad.kind, pad.choose, tip=_TIPS[kind], size="small")
        for kind in KINDS
    )
    tip = "Take this fire team's order away, so that its brains decide everything (X)"
    free = Button("Fight freely", partial(_release, pad, on_order), tip=tip, size="small")
    gap = FixedWidth(6, LayoutPart())
    return Panel(Row(*teams, gap, *kinds, gap, free, *more, gap=4), 6)


def acknowledge(stack: ScreenStack, view: ArenaView, pad: OrderPad) -> None:
    """Answer the order that the player has just given in a battle, with a sound and a ripple."""
    stack.sounds.play("order")
    if place := pad.route[-1] if pad.route else pad.place_of(pad.selected):
        view.effects.ring(place, theme.YELLOW, 46)


def _release(pad: OrderPad, on_order: Callback) -> None:
    pad.send([])
    on_order()


class _FireTeamButton(Button):
    """A button that chooses a fire team. A bar on it fills until that can take another order."""

    def __init__(self, pad: OrderPad, number: int) -> None:
        super().__init__(
            lambda: f"{number + 1}: {pad.describe(number)}",
            partial(pad.select, number),
            tip=f"Choose this fire team ({number + 1}). It takes one order every four seconds.",
            enabled=lambda: bool(pad.fire_teams()[number]),
            selected=lambda: pad.selected == number,
            size="small",
            name=f"Fire team {number + 1}",
        )
        self._readiness = partial(pad.readiness, number)

    def appearance(self) -> object:
        return super().appearance(), self._readiness()

    def draw(self, canvas: Canvas, look: WidgetState) -> None:
        super().draw(canvas, look)
        if (share := self._readiness()) < 1:
            bar = FRect(self.rect.left + 7, self.rect.bottom - 7, self.rect.width - 14, 3)
            canvas.meter(bar, share, theme.YELLOW, theme.BACKDROP)


class OrderMap(PannableView):
    """A map on which a click or a drag gives the chosen fire team its route.

    The arrows move a cursor, and Enter works as the mouse's button does. `on_order` is called after
    each new order.
    """

    def __init__(
        self,
        viewport: Viewport,
        paint: Callable[[Canvas, FRect], object],
        pad: OrderPad,
        on_order: Callback,
    ) -> None:
        super().__init__(viewport, paint, pad.click)
        self.pad, self.on_order = pad, on_order
        self._stroke: list[Point] = []  # in world units
        self._picked: int | None = None  # the fire team that the stroke began on
        self._cursor: Vector2 | None = None  # on screen, while the keys are pointing
        self._arrows: dict[int, float] = {}  # the seconds for which each has been held

    def press(self, at: Point, button: int) -> None:
        pad, camera = self.pad, self.viewport.camera
        if button != pygame.BUTTON_LEFT:
            return
        self._stroke = [place := camera.to_world(*at)]
        self._picked = pad.fire_team_at(place, _GRAB / camera.zoom)
        if self._picked is not None:
            pad.select(self._picked)

    def move(self, at: Point, dragging: bool) -> None:
        self._pointer, self._cursor = at, None
        self._extend(at)

    def release(self, at: Point) -> None:
        camera, stroke, self._stroke = self.viewport.camera, self._stroke, []
        if not stroke:
            return
        if max(math.dist(stroke[0], each) for each in stroke) > _CLICK / camera.zoom:
            self.pad.draw([*stroke, camera.to_world(*at)])
        elif self._picked is None:
            self.pad.click(stroke[0])
        else:
            return
        self.on_order()

    def key(self, event: pygame.Event) -> bool:
        """Handle a key going down or up, and return whether it was used."""
        key, down = getattr(event, "key", None), event.type == pygame.KEYDOWN
        if key in ARROWS and not down:
            self._arrows.pop(key, None)
        elif key in ARROWS and key not in self._arrows:
            self._arrows[key] = 0.0
            self._nudge(_CURSOR_STEP * Vector2(ARROWS[key]))
        elif key in _ENTER and down:
            self.press(self._nudge(Vector2()), pygame.BUTTON_LEFT)
        elif key in _ENTER and self._stroke:
            self.release(self._nudge(Vector2()))
        elif key == pygame.K_k and down:
            self._point_at_next(key_places(self.pad.level))
        return key in (*ARROWS, *_ENTER, pygame.K_k)

    def let_go(self) -> None:
        """Drop any stroke and any held keys, whose release will go elsewhere."""
        self._stroke, self._arrows = [], {}

    def animate(self, seconds: float) -> None:
        super().animate(seconds)
        for key, held in self._arrows.items():
            self._arrows[key] = held + seconds
            pace = _CURSOR_SPEED * min(2.5 * held, 1.0)  # it starts slowly, for fine aim
            self._nudge(pace * seconds * Vector2(ARROWS[key]))

    def draw(self, canvas: Canvas, look: WidgetState) -> None:
        super().draw(canvas, look)
        draw_stroke(canvas, self.viewport.camera, self._stroke)
        if self._cursor:
            x, y = self._cursor
            for ink, weight in ((theme.INK, 5), (theme.YELLOW, 2)):
                canvas.line((x - 11, y), (x + 11, y), ink, weight)
                canvas.line((x, y - 11), (x, y + 11), ink, weight)

    def _nudge(self, step: Vector2) -> Point:
        """Move the keys' cursor, panning the view at its edge, and return where the cursor is."""
        room = self.viewport.camera.rect
        x, y = (self._cursor or Vector2(room.center)) + step
        inside = min(max(x, room.left), room.right), min(max(y, room.top), room.bottom)
        self.viewport.pan(x - inside[0], y - inside[1])
        self._cursor = Vector2(inside)
        self._extend(inside)
        return inside

    def _extend(self, at: Point) -> None:
        if (
            self._stroke
            and math.dist(self._stroke[-1], place := self.viewport.camera.to_world(*at)) > 4
        ):
            self._stroke.append(place)

    def _point_at_next(self, places: Sequence[Point]) -> None:
        spots = [Vector2(self.viewport.camera.to_screen(*place)) for place in places]
        if spots:
            here = spots.index(self._cursor) if self._cursor in spots else -1
            self._cursor = spots[(here + 1) % len(spots)]


class OrderingScreen(Screen):
    """A screen that may have an `order_map`, on which the player gives orders.

    The arrows and Enter belong to the map, except while Tab has put the focus on another control.
    """

    order_map: OrderMap | None = None

    def shortcuts(self) -> Shortcuts:
        own = order_keys(self.order_map.pad, self.order_map.on_order) if self.order_map else {}
        return super().shortcuts() | own

    def handle(self, event: pygame.Event) -> None:
        shown = self.order_map if self.order_map in self.widgets else None
        elsewhere = self.ring_shown and self.focus is not shown and event.type == pygame.KEYDOWN
        if shown and handle_gamepad(shown.pad, event):
            self.ring_shown = False  # so that the stick goes back to the map
        elif not shown or elsewhere or not shown.key(event):
            super().handle(event)

    def release_input(self) -> None:
        super().release_input()
        if self.order_map:
            self.order_map.let_go()
