"""The base class of the screens that show a trainer running in a worker process."""

from typing import Generic

from game.jobs.background import BackgroundRunner, SomeTrainer
from game.storage.autosave import Autosave
from game.storage.trash import Brains
from game.ui.screen_stack import ScreenStack
from game.ui.screens.chrome import Screen
from game.ui.screens.dialogs import errors_in_toast
from game.ui.widgets.base import Widget
from game.ui.widgets.controls import Button
from game.ui.widgets.layer import Shortcuts


class BackgroundTrainingScreen(Screen, Generic[SomeTrainer]):
    """A screen that steps `trainer` in a worker process, until paused or out of budget.

    A subclass may replace `trainer` at any time.
    """

    trainer: SomeTrainer

    def __init__(self, stack: ScreenStack) -> None:
        super().__init__(stack)
        self.paused = False
        self._runner = BackgroundRunner(self._on_worker_death)
        self._autosave = Autosave()

    def update(self, seconds: float) -> None:
        if not self.paused and (trainer := self._runner.advance(self.trainer)):
            self.trainer, self.paused = trainer, trainer.steps == trainer.budget
            self._replot()
        with errors_in_toast(self._stack, "Autosave is not working."):
            self._autosave.save_if_due(self._unsaved)

    def shortcuts(self) -> Shortcuts:
        return super().shortcuts() | {"space": self._toggle_pause}

    def _pause_button(self) -> Widget:
        return Button(
            lambda: "Resume" if self.paused else "Pause", self._toggle_pause, size="small"
        )

    def _unsaved(self) -> Brains | None:
        """Return the training that a crash would lose, or None if there is none."""
        return None

    def _replot(self) -> None:
        """Show the trainer's latest generation."""

    def _toggle_pause(self) -> None:
        self.paused = not self.paused

    def _on_worker_death(self) -> None:
        self.paused = True
        self._stack.toast("The training process died. Press Resume to carry on from here.")
