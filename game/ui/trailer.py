"""Films the README's animation: a squad that cannot dodge, a slider, and the same squad dodging."""

from pathlib import Path

import numpy as np
import pygame

from game.play.session import TrainingSession, new_squad
from game.storage.levels import built_in_level
from game.storage.library import built_in_team
from game.training.drills.arena import ArenaDrill
from game.training.drills.scrimmage import ScrimmageField
from game.training.exam_results import DODGED
from game.training.progress import ChartReading
from game.ui import theme
from game.ui.capture import GIF_STEP, write_gif
from game.ui.off_screen import OffScreenGame, off_screen
from game.ui.screens.drill.arena_pane import ArenaPane
from game.ui.screens.drill.screen import DrillScreen
from game.ui.views.robots import draw_ring
from game.ui.widgets.slider import Slider
from game.worlds.measures import REWARDS
from game.worlds.world import TICKS_PER_SECOND

_WINDOW = 960, 560
_FEARLESS = {"hit_target": 1.0, "approach_enemy": 0.3}
_BEFORE, _AFTER = 300, 1_500  # game seconds of training
_LAPSE = 30  # frames in which the second of those passes


def film(path: Path, seed: int) -> tuple[float, float]:
    """Save the GIF. Returns the share of bolts that miss the squad, before and after."""
    with off_screen(seed, _WINDOW) as pilot:
        shoot = _Shoot(pilot)
        shoot.train(_BEFORE)
        before = shoot.battle("They cannot dodge", frames=50)
        shoot.drag("get_hit", to=-1.0, caption="Punish getting hit")
        pilot.press("3")
        for _ in range(_LAPSE):
            shoot.train(_AFTER // _LAPSE)
            shoot.frame(f"{_AFTER // 60} minutes of evolution, sped up")
        after = shoot.battle("The same squad", frames=70)
        write_gif(shoot.frames, path)
    return before, after


class _Shoot:
    """A new squad in a scrimmage against the rookies, and the frames taken of it so far."""

    def __init__(self, pilot: OffScreenGame) -> None:
        self.frames: list[pygame.Surface] = []
        self._pilot = pilot
        self._session = TrainingSession(new_squad(built_in_level("parade"), pilot.stack.rng))
        self._rivals = self._session.add_rivals(built_in_team("rookies"))
        self._session.change(against=(self._rivals,), rewards=_FEARLESS)
        pilot.stack.show(screen := DrillScreen(pilot.stack, self._session))
        self._screen = screen

    def train(self, seconds: int) -> None:
        for _ in range(seconds * TICKS_PER_SECOND):
            self._session.tick()

    def frame(self, caption: str) -> None:
        """Let a frame's time pass, and keep its picture."""
        self._pilot.app.frame(GIF_STEP)
        canvas = self._pilot.stack.canvas
        canvas.pill(caption, (canvas.rect.centerx, 44), theme.YELLOW, size=21)
        self.frames.append(canvas.surface.copy())

    def battle(self, caption: str, frames: int) -> float:
        """Film the next battle with the rivals from its first bolt, under the squad's score."""
        pane, dodged = self._screen.pane, self._dodged()
        assert isinstance(pane, ArenaPane)
        self._pilot.press("h", "1")
        while not self._opening(pane.drill):
            self._session.tick()
        pane.view.watch(pane.drill.arena)
        pane.viewport.zoom_by(2)  # which also holds the view still, and that keeps the file small
        for _ in range(frames):
            self.frame(f"{caption}: {dodged.text}")
        pane.viewport.zoom_by(-2)
        self._pilot.press("h")
        return dodged.value

    def drag(self, reward: str, to: float, caption: str) -> None:
        """Film a slider being moved."""
        for value in np.clip(np.linspace(-0.5, 1.4, 22), 0, 1) * to:
            self._session.set_reward(reward, round(float(value), 1))
            self.frame(caption)
            slider, canvas = self._screen.find(REWARDS[reward].label), self._pilot.stack.canvas
            assert isinstance(slider, Slider)
            canvas.box(slider.rect.inflate(14, 10), None, theme.YELLOW, weight=2)
            draw_ring(canvas, slider.point_of(slider.get()), 13, theme.YELLOW)
            self.frames[-1] = canvas.surface.copy()

    def _opening(self, drill: ArenaDrill) -> bool:
        """Whether the field on show has the rivals, all unhurt, and a bolt in the air."""
        field, here = drill.simulation, drill.arena.units["field"] == 0
        assert isinstance(field, ScrimmageField)
        units = drill.arena.units[here]
        unhurt = (units["health"] == units["full_health"]).all()
        flying = drill.arena.bolts[here]["left"].any()
        return field.opponents[0] == self._rivals and bool(unhurt and flying)

    def _dodged(self) -> ChartReading:
        exam = self._session.scores.start_exam()
        exam.finish()
        self._session.scores.end_exam(exam)
        return next(each for each in exam.score.readings if each.name == DODGED)
