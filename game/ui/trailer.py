"""Records the guide's animation, in which moving one slider teaches a squad to dodge."""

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
_FEARLESS = {"hit_target": 1.0, "approach_enemy": 0.3}  # rewards with no penalty for getting hit
_BEFORE, _AFTER = 300, 1_500  # game seconds of training before and after the slider moves
_LAPSE = 30  # frames in the time-lapse of the training after the slider moves


def film(path: Path, seed: int) -> tuple[float, float]:
    """Save the GIF. Return the share of bolts that miss the squad, before and after it learns."""
    with off_screen(seed, _WINDOW) as game:
        filming = _Filming(game)
        filming.train(_BEFORE)
        before = filming.battle("They cannot dodge", frames=50)
        filming.drag("get_hit", to=-1.0, caption="Punish getting hit")
        game.press("3")
        for _ in range(_LAPSE):
            filming.train(_AFTER // _LAPSE)
            filming.frame(f"{_AFTER // 60} minutes of evolution, sped up")
        after = filming.battle("The same squad", frames=70)
        write_gif(filming.frames, path)
    return before, after


class _Filming:
    """A new squad in a scrimmage against the rookies, and the frames recorded so far."""

    def __init__(self, game: OffScreenGame) -> None:
        self.frames: list[pygame.Surface] = []
        self._game = game
        self._session = TrainingSession(new_squad(built_in_level("parade"), game.stack.rng))
        self._rivals = self._session.add_rivals(built_in_team("rookies"))
        self._session.change(against=(self._rivals,), rewards=_FEARLESS)
        game.stack.show(screen := DrillScreen(game.stack, self._session))
        self._screen = screen

    def train(self, seconds: int) -> None:
        for _ in range(seconds * TICKS_PER_SECOND):
            self._session.tick()

    def frame(self, caption: str) -> None:
        """Advance the game by one frame of the GIF, and record it with `caption`."""
        self._game.app.frame(GIF_STEP)
        canvas = self._game.stack.canvas
        canvas.pill(caption, (canvas.rect.centerx, 44), theme.YELLOW, size=21)
        self.frames.append(canvas.surface.copy())

    def battle(self, caption: str, frames: int) -> float:
        """Record the next battle against the rookies, starting from its first bolt.

        Return the share of bolts that the squad dodges in an exam, which the caption also shows.
        """
        pane, dodged = self._screen.pane, self._dodged()
        assert isinstance(pane, ArenaPane)
        self._game.press("h", "1")
        while not self._battle_just_began(pane.drill):
            self._session.tick()
        pane.view.watch(pane.drill.arena)
        pane.viewport.zoom_by(2)  # this also holds the camera still, which keeps the file small
        for _ in range(frames):
            self.frame(f"{caption}: {dodged.text}")
        pane.viewport.zoom_by(-2)
        self._game.press("h")
        return dodged.value

    def drag(self, reward: str, to: float, caption: str) -> None:
        """Record the slider for `reward` moving from 0 to the value `to`."""
        for value in np.clip(np.linspace(-0.5, 1.4, 22), 0, 1) * to:
            self._session.set_reward(reward, round(float(value), 1))
            self.frame(caption)
            slider, canvas = self._screen.find(REWARDS[reward].label), self._game.stack.canvas
            assert isinstance(slider, Slider)
            canvas.box(slider.rect.inflate(14, 10), None, theme.YELLOW, weight=2)
            draw_ring(canvas, slider.point_of(slider.get()), 13, theme.YELLOW)
            self.frames[-1] = canvas.surface.copy()

    def _battle_just_began(self, drill: ArenaDrill) -> bool:
        """Return whether the battle on show has the rookies, nobody hurt, and a bolt in the air."""
        field, here = drill.simulation, drill.arena.units["field"] == 0
        assert isinstance(field, ScrimmageField)
        units = drill.arena.units[here]
        unhurt = (units["health"] == units["full_health"]).all()
        flying = drill.arena.bolts[here]["left"].any()
        return field.opponents[0] == self._rivals and bool(unhurt and flying)

    def _dodged(self) -> ChartReading:
        """Run an exam, and return its reading of the share of bolts dodged."""
        exam = self._session.scores.start_exam()
        exam.finish()
        self._session.scores.end_exam(exam)
        return next(each for each in exam.score.readings if each.name == DODGED)
