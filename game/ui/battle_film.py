"""Records the README's animation, in which a player commands one trained army against another."""

import itertools
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import pygame
from msgspec.structs import replace

from game.modes.commands import Commander
from game.modes.match import Match
from game.modes.recording import Recorder
from game.modes.spec import MatchSpec
from game.storage.levels import built_in_level
from game.storage.library import built_in_team
from game.training.team import mix
from game.ui import theme
from game.ui.capture import GIF_STEP, write_gif
from game.ui.off_screen import OffScreenGame, off_screen
from game.ui.screens.battle import BattleScreen
from game.worlds.geometry import Point
from game.worlds.levels import BattleMap

_WINDOW = 880, 660
# Each fire team's built-in team, and the route that is drawn for it on `three-lanes`.
_FIRE_TEAMS = {
    "elite-rifles": [(230, 230), (340, 140), (600, 110)],
    "elite-long-guns": [(220, 380), (330, 380)],
    "elite-bats": [(230, 530), (340, 620), (600, 650), (860, 590)],
}
_DRAG_FRAMES = 4  # for each leg of a route
_LONGEST_BATTLE = 280  # frames
_CAPTION_FRAMES, _RESULT_FRAMES = 50, 20


def film_battle(path: Path, seed: int) -> int:
    """Save the GIF, and return its number of frames."""
    with off_screen(seed, _WINDOW) as game:
        frames = []
        for caption in _play(game, seed):
            game.app.frame(GIF_STEP)
            canvas = game.stack.canvas
            if caption:
                canvas.pill(caption, (canvas.rect.centerx, 86), theme.YELLOW, size=21)
            frames.append(canvas.surface.copy())
        write_gif(frames, path)
    return len(frames)


def _play(game: OffScreenGame, seed: int) -> Iterator[str]:
    """Command the battle as a player would, and yield the caption of each frame in turn."""
    game.stack.canvas.calm = True  # a camera that shakes would make the file far larger
    screen = BattleScreen(game.stack, Recorder(Match(_battle(seed))), neutral=False)
    screen.pace.paused = True
    game.stack.show(screen)
    game.wait(0.5)
    for number, route in enumerate(_FIRE_TEAMS.values(), start=1):
        game.press(str(number))
        for _ in _drag(screen, route):
            yield "You give the orders"
    game.press("space")
    for frame in range(_LONGEST_BATTLE):
        if screen.at_end:
            yield from itertools.repeat("", _RESULT_FRAMES)
            return
        yield "Evolved networks do the fighting" if frame < _CAPTION_FRAMES else ""


def _battle(seed: int) -> MatchSpec:
    level = built_in_level("three-lanes")
    assert isinstance(level, BattleMap)
    army = mix("Your army", [(built_in_team(name), 4) for name in _FIRE_TEAMS])
    ours = replace(army.side(12), commander=Commander.PLAYER)
    theirs = replace(built_in_team("rifles").side(12), commander=Commander.CAPTAIN)
    return MatchSpec(level, (ours, theirs), seed)


def _drag(screen: BattleScreen, route: Sequence[Point]) -> Iterator[None]:
    """Drag the mouse along a route, and yield whenever a frame is due."""
    order_map = screen.order_map
    assert order_map is not None
    points = [order_map.viewport.camera.to_screen(*point) for point in route]
    order_map.press(points[0], pygame.BUTTON_LEFT)
    for start, end in itertools.pairwise(points):
        for x, y in np.linspace(start, end, _DRAG_FRAMES):
            order_map.move((x, y), dragging=True)
            yield
    order_map.release(points[-1])
    yield
