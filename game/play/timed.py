"""Training against the clock, as in a mission or an arms race."""

from abc import ABC, abstractmethod
from pathlib import Path

from game.errors import InputError
from game.play.session import TrainingSession


class TimedSession(TrainingSession, ABC):
    """A session in which every tick of training is counted, and the squad has a fixed save file."""

    timed = True
    stop_at: int | None = None
    """Evolution stops once the squad has trained for this many ticks. None means no limit."""

    @property
    def out_of_time(self) -> bool:
        """Whether the squad's training has reached `stop_at`."""
        return self.stop_at is not None and self.squad.ticks >= self.stop_at

    def tick(self) -> None:
        if self.drill.evolving and self.out_of_time:
            self.drill.set_evolving(False)
        super().tick()

    @abstractmethod
    def keep(self) -> object:
        """Save the squad in the file `kept_in`. Raises `InputError` if that fails."""

    def rescue(self) -> list[Path]:
        """Save with `keep` before a crash, or autosave if that fails. Return the files written."""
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
