"""The training of the rival in Arms race, which goes on while the player does other things."""

from game.jobs.background import BackgroundRunner
from game.play.arms_race import ArmsRaceSession
from game.training.trainers.rival import RivalTrainer
from game.ui.screen_stack import ScreenStack
from game.ui.screens.dialogs import errors_in_toast

NOT_SAVED = "The run was not saved."
_MODE = "Arms race"


class RivalAtWork:
    """An `Errand` that steps the rival's `trainer` in a worker, and then gives the run its army."""

    def __init__(self, stack: ScreenStack, session: ArmsRaceSession, trainer: RivalTrainer) -> None:
        self._stack, self.session, self.trainer = stack, session, trainer
        self.runner = BackgroundRunner(lambda: stack.toast("The rival's training starts again."))

    def advance(self) -> None:
        """Collect a lesson if it is done, and start the next."""
        self.trainer = self.runner.advance(self.trainer) or self.trainer
        if self.trainer.finished:
            self.stop()
            race = self.session.race.answered(self.trainer.result())
            self._stack.notify(f"Your rival in Arms race, {race.rival.name}, is ready.")
            self._stack.sounds.play("milestone")
            with errors_in_toast(self._stack, NOT_SAVED):
                self.session.change(race)

    def status(self) -> str:
        """Return a few words on how far the rival has come."""
        return f"The rival is on lesson {self.trainer.steps + 1}"

    def stop(self) -> None:
        """End the worker. The lessons start again the next time."""
        self.runner.stop()
        del self._stack.errands[_MODE]


def rival_at_work(stack: ScreenStack) -> RivalAtWork | None:
    """Return the rival's training, if it is going on."""
    errand = stack.errands.get(_MODE)
    return errand if isinstance(errand, RivalAtWork) else None


def put_rival_to_work(stack: ScreenStack, session: ArmsRaceSession) -> None:
    """Start the rival's training, if it is due and is not yet going on."""
    if not rival_at_work(stack) and (trainer := session.rival_trainer()):
        stack.errands[_MODE] = RivalAtWork(stack, session, trainer)
