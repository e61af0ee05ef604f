"""Decides how the hits in a view are heard, and whether they shake or freeze the picture."""

import math

from game.ui.pace import Pace
from game.ui.sound import Sounds
from game.ui.views.camera import Camera

_STOP, _STOP_EVERY = 0.06, 0.6  # seconds that a freeze lasts, and the least between freezes
_SHAKE = 4.0  # layout units, for the heaviest hit
_SETTLING = 11.0  # the rate, per second, at which a shake dies away
_IN_TRAINING = 0.45  # the loudness of hits in training, relative to a fight


class MotionPolicy:
    """Plays the sounds of a view that runs at `pace`, and shakes or freezes it on heavy hits.

    The picture shakes and freezes only if `fighting`, at normal speed, and never if `calm` (the
    reduced motion setting).
    """

    def __init__(
        self, pace: Pace, sounds: Sounds | None = None, calm: bool = False, fighting: bool = False
    ) -> None:
        self.pace, self.calm, self.fighting = pace, calm, fighting
        self._sounds = sounds
        self._camera: Camera | None = None
        self._time = self._shake = 0.0
        self._stopped_at = -math.inf

    def update(self, seconds: float) -> None:
        """Advance by `seconds`, so that any shake dies away."""
        self._time += seconds
        self._shake *= math.exp(-_SETTLING * seconds)

    def play_sound(self, name: str, x: float, loudness: float = 1.0) -> None:
        """Play a sound, panned to where the world coordinate `x` is on the screen."""
        if self._sounds and (camera := self._camera) and self.pace.watchable:
            right = (camera.to_screen(x, 0)[0] - camera.rect.centerx) / (camera.rect.width / 2)
            self._sounds.play(name, right, loudness * (1.0 if self.fighting else _IN_TRAINING))

    def jolt(self, strength: float) -> None:
        """Shake the picture for a heavy hit. A `strength` of 1 also freezes the game briefly."""
        if self.fighting and self.pace.speed == 1 and not self.calm:
            self._shake = max(self._shake, _SHAKE * strength)
            if strength >= 1 and self._time - self._stopped_at > _STOP_EVERY:
                self._stopped_at = self._time
                self.pace.stop(_STOP)

    def look(self, camera: Camera) -> Camera:
        """Return `camera` with any shake applied, and remember it for panning sounds."""
        self._camera, (x, y) = camera, camera.origin
        if self._shake < 0.3:
            return camera
        reach, turn = self._shake / camera.zoom, 55 * self._time
        return camera._replace(
            origin=(x + reach * math.sin(turn), y + reach * math.cos(1.3 * turn))
        )
