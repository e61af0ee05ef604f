"""What the player hears and feels of the blows in a view."""

import math

from game.ui.pace import Pace
from game.ui.sound import Sounds
from game.ui.views.camera import Camera

_STOP, _STOP_EVERY = 0.06, 0.6  # seconds
_SHAKE = 4.0  # layout units, for the heaviest blow
_SETTLING = 11.0  # how quickly a shake dies away
_IN_TRAINING = 0.45  # the loudness of blows, beside a fight's


class MotionPolicy:
    """Whoever watches at a `pace`. Only in a fight do blows stop and shake the picture."""

    def __init__(
        self, pace: Pace, sounds: Sounds | None = None, calm: bool = False, fighting: bool = False
    ) -> None:
        self.pace, self.calm, self.fighting = pace, calm, fighting
        self._sounds = sounds
        self._camera: Camera | None = None
        self._time = self._shake = 0.0
        self._stopped_at = -math.inf

    def update(self, seconds: float) -> None:
        """Let time pass."""
        self._time += seconds
        self._shake *= math.exp(-_SETTLING * seconds)

    def hear(self, name: str, x: float, loudness: float = 1.0) -> None:
        """A sound from this far across the world, placed where that is on the screen."""
        if self._sounds and (camera := self._camera) and self.pace.watchable:
            right = (camera.to_screen(x, 0)[0] - camera.rect.centerx) / (camera.rect.width / 2)
            self._sounds.play(name, right, loudness * (1.0 if self.fighting else _IN_TRAINING))

    def jolt(self, strength: float) -> None:
        """A heavy blow. One of full `strength`, 1, also stops the game for a moment."""
        if self.fighting and self.pace.speed == 1 and not self.calm:
            self._shake = max(self._shake, _SHAKE * strength)
            if strength >= 1 and self._time - self._stopped_at > _STOP_EVERY:
                self._stopped_at = self._time
                self.pace.stop(_STOP)

    def look(self, camera: Camera) -> Camera:
        """The camera to draw this frame with, shaken if need be."""
        self._camera, (x, y) = camera, camera.origin
        if self._shake < 0.3:
            return camera
        reach, turn = self._shake / camera.zoom, 55 * self._time
        return camera._replace(
            origin=(x + reach * math.sin(turn), y + reach * math.cos(1.3 * turn))
        )
