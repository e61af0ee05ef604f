"""Draws a recorded battle with its points and orders, and builds its scoreboard."""

from pygame import FRect

from game.modes.playback import Playback
from game.play.commanding import OrderPad
from game.ui.canvas import Canvas
from game.ui.views.arena import ArenaView
from game.ui.views.chart import clock_time
from game.ui.views.hud import scoreboard
from game.ui.views.orders import draw_fire_teams, label_armouries
from game.ui.views.territory import draw_points
from game.ui.widgets.base import LayoutPart


def draw_battle(
    canvas: Canvas,
    rect: FRect,
    view: ArenaView,
    playback: Playback,
    over: bool,
    post: OrderPad | None,
    takes_part: bool,
) -> None:
    """Draw a playback's present tick. With a `post`, only that side's orders are shown."""
    view.draw(canvas, rect, over)
    camera = view.viewport.camera
    if points := playback.points:
        draw_points(
            canvas,
            camera,
            points,
            ("Yours", "Theirs") if takes_part else ("Blue", "Orange"),
            view.ours,
        )
    if post and not playback.tick:
        label_armouries(canvas, camera, playback.level)
    shown = [each for each in playback.fire_teams() if not post or each.side == post.side]
    draw_fire_teams(canvas, view, [] if over else shown, post)


def playback_scoreboard(playback: Playback) -> LayoutPart:
    """Return the scoreboard of a playback."""
    sizes = playback.split, len(playback.units) - playback.split
    return scoreboard(
        playback.recording.names,
        lambda: playback.points.score if playback.points else playback.survivors,
        [playback.points.target] * 2 if playback.points else sizes,
        lambda: clock_time(playback.tick),
        playback.recording.blue,
    )
