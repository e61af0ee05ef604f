"""The session for playing against a nemesis: the waves, and the pauses in which it trains."""

from dataclasses import replace

import numpy as np

from game.control.imitation import ImitationAccuracy
from game.control.tells import tells
from game.errors import InputError
from game.jobs.background import BackgroundRunner
from game.modes.waves import Wave
from game.play.backups import Notify, announcing
from game.storage import files, nemeses
from game.training import warmup
from game.training.nemesis import Nemesis
from game.training.trainers.nemesis import NemesisTrainer

LONGEST_PAUSE = 14.5  # seconds; on a slow machine, the training is cut short at this point
_SHORTEST_PAUSE = 6.0  # seconds, so that the player has time to watch the stand-in


class NemesisSession:
    """Alternates the player's waves with pauses, and saves the nemesis after each of them.

    In a pause the nemesis trains against a stand-in, which is a model of how the player plays.
    `wave` is the player's wave, or during a pause a wave that the stand-in fights.
    """

    wave: Wave
    _trainer: NemesisTrainer
    _picked: str  # an upgrade that the player has picked, but the trainer's nemesis lacks

    def __init__(self, nemesis: Nemesis, rng: np.random.Generator, notify: Notify) -> None:
        self.studied: float | None = None
        """Seconds that the pause has lasted; None during a wave."""
        self.prediction_accuracy: ImitationAccuracy | None = None
        self.noticed: list[str] = []
        """The habits that the nemesis has noticed in the player, in words."""
        self._rng, self._notify = rng, notify
        self._carry_on(nemesis)
        self._file = files.StateFile(nemeses.nemesis_path(nemesis.weapon)).claim()
        self._runner = BackgroundRunner(
            lambda: notify("The training process died, and is being started again.")
        )
        self._runner.prepare(warmup.ready_for_nemesis)
        if nemesis.owed or (nemesis.offer and nemesis.footage):
            self._study()
        else:
            self.wave = nemesis.wave(rng)

    @property
    def nemesis(self) -> Nemesis:
        """The nemesis, as trained so far."""
        trained = self._trainer.result()
        return trained.upgraded(self._picked) if self._picked else trained

    def end_wave(self) -> None:
        """Let the nemesis see the wave that the player has just finished, and begin the pause."""
        self._carry_on(self.nemesis.after(self.wave))
        self.save()
        self._study()

    def pause(self, seconds: float) -> None:
        """Advance the pause by `seconds` of real time.

        Once the training is done and any upgrade is picked, the player's next wave is set up.
        """
        self.studied = (self.studied or 0.0) + seconds
        if self.wave.over:
            self.wave = self.nemesis.wave(self._rng, stand_in=True)
        if not self._trainer.finished:
            self._trainer = self._runner.advance(self._trainer) or self._trainer
        if self.nemesis.owed and self.studied >= LONGEST_PAUSE:
            self._carry_on(replace(self.nemesis, owed=0))
        if self.studied >= _SHORTEST_PAUSE and not (self.nemesis.owed or self.nemesis.offer):
            self.save()
            self.studied, self.wave = None, self.nemesis.wave(self._rng)

    def upgrade(self, name: str) -> None:
        """Take one of the upgrades on offer."""
        if name in self.nemesis.offer:
            self._picked = name  # a new trainer would lose the work that is under way
            self.save()

    def set_gentle(self, gentle: bool) -> None:
        """Set whether the nemesis trains to land only as many hits as the player heals."""
        self._carry_on(replace(self.nemesis, gentle=gentle))

    def save(self) -> None:
        """Save the nemesis, unless it has nothing to remember."""
        nemesis = self.nemesis
        try:
            if nemesis.waves or nemesis.gentle or self._file.is_ours:
                replaced = "the nemesis that another Drillyard saved"
                with announcing(self._notify, replaced), self._file.rewriting():
                    nemeses.save_nemesis(nemesis)
        except InputError as error:
            self._notify(f"The nemesis will not be remembered. {error}")

    def close(self) -> None:
        """Stop the training, and save."""
        self._runner.stop()
        self.save()

    def _carry_on(self, nemesis: Nemesis) -> None:
        """Start a new trainer from this state of the nemesis."""
        self._trainer, self._picked = NemesisTrainer(nemesis), ""

    def _study(self) -> None:
        """Begin a pause: analyse the player's footage, and start a wave for the stand-in."""
        nemesis, self.studied = self.nemesis, 0.0
        assert nemesis.habits is not None
        self.prediction_accuracy = nemesis.prediction_accuracy()
        self.noticed = tells(nemesis.habits, nemesis.footage[-1])
        self.wave = nemesis.wave(self._rng, stand_in=True)
