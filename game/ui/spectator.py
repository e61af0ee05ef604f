"""Draws a simulation that other code is running, such as a Gymnasium environment."""

from typing import Any

import numpy as np
import pygame
from numpy.typing import NDArray

from game.control.controller import Simulation
from game.ui.canvas import SMALLEST, Canvas
from game.ui.pace import Pace
from game.ui.views.melee import view_of
from game.ui.views.motion_policy import MotionPolicy
from game.worlds.world import TICKS_PER_SECOND


class Spectator:
    """Draws one frame per tick, either in a window at the game's normal speed, or to an array."""

    def __init__(self, windowed: bool) -> None:
        pygame.font.init()
        self._window = pygame.Window("Drillyard", SMALLEST) if windowed else None
        surface = self._window.get_surface() if self._window else pygame.Surface(SMALLEST)
        self._canvas, self._clock = Canvas(surface), pygame.Clock()
        self._watched: object = None

    def show(self, simulation: Simulation[Any]) -> NDArray[np.uint8] | None:
        """Draw the latest tick. Return RGB pixels, (height, width, 3), or None if in a window."""
        if simulation is not self._watched:
            pace = Pace()
            pace.paused = True  # a paused view draws the latest tick without interpolating
            self._watched, self._view = simulation, view_of(simulation, MotionPolicy(pace))
        self._view.update(1 / TICKS_PER_SECOND)
        self._view.show(self._canvas, self._canvas.rect)
        if self._window is None:
            return pygame.surfarray.array3d(self._canvas.surface).swapaxes(0, 1)
        pygame.event.pump()
        self._window.flip()
        self._clock.tick(TICKS_PER_SECOND)
        return None

    def close(self) -> None:
        """Close the window, if there is one."""
        if self._window:
            self._window.destroy()
