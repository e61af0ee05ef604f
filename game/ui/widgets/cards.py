"""A button that shows a level's map."""

from pygame import FRect

from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.views.ground import Ground, draw_map
from game.ui.widgets.base import Callback, Cutter, Look
from game.ui.widgets.controls import Button
from game.worlds.levels import Level


class Card(Button):
    """A level's title, map and description. One with a `call`, such as "Start here", stands out."""

    def __init__(self, rect: FRect, title: str, level: Level, action: Callback, call: str) -> None:
        super().__init__(rect, title, action, primary=bool(call), name=level.name)
        self._title, self._level, self._call = title, level, call
        self._ground = Ground()

    def draw(self, canvas: Canvas, look: Look) -> None:
        outline = theme.BLUE if self.primary else theme.LINE
        fill = theme.CONTROL if look.hovered else theme.PANEL
        canvas.box(self.rect, fill, outline, radius=10, weight=1 + self.primary)
        inside = Cutter(self.rect, theme.PAD)
        title = inside.top(16, 8)
        draw_map(canvas, inside.left(inside.rest.height, 12), self._level, self._ground)
        canvas.text(self._title, title.midleft, 14, bold=True, width=title.width)
        canvas.paragraph(self._level.about, inside.rest, theme.SMALL)
        canvas.text(self._call, inside.bottom(16).midleft, colour=theme.BLUE, bold=True)
