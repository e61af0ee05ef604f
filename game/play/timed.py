"""Training against the clock, as in a mission or an arms race."""

from abc import ABC, abstractmethod
from pathlib import Path

from game.errors import InputError
from game.play.session import TrainingSession


class TimedSession(TrainingSession, ABC):
    """Its squad has a place of its own to be kept in, and every tick of its training counts."""

    timed = True
    stop_at: int | None = None
    """Evolution stops once the squad has trained for so many ticks."""

    @property
    def out_of_time(self) -> bool:
        """Whether it has reached `stop_at`."""
        return self.stop_at is not None and self.squad.ticks >= self.stop_at

    def tick(self) -> None:
        if self.drill.evolving and self.out_of_time:
            self.drill.set_evolving(False)
        super().tick()

    @abstractmethod
    def keep(self) -> object:
        """Save the squad in its place, or raise `InputError`."""

    def rescue(self) -> list[Path]:
        """The game is about to die: save as on leaving, or failing that autosave."""
        try:
            self.keep()
        except InputError:
            return super().rescue()
        self.close()
        return [self.kept_in]

    @property
    @abstractmethod
    def kept_in(self) -> Path:
        """The file that `keep` writes."""
