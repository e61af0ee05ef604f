"""The selected soldier: choosing one, and what can be done to it."""

import pygame

from game.play.session import TrainingSession
from game.ui.screen_stack import ScreenStack
from game.ui.widgets import Key, Shortcuts


class Selection:
    """Commands on the workshop's `selected`."""

    def __init__(self, stack: ScreenStack, session: TrainingSession) -> None:
        self._stack, self._session = stack, session

    def shortcuts(self) -> Shortcuts:
        """A key for each command."""
        return {
            Key(pygame.K_b): self.choose_best,
            Key(pygame.K_n): self.choose_next,
            Key(pygame.K_x): self.smite,
            Key(pygame.K_c): self.converge,
        }

    def choose_best(self) -> None:
        """Select the top of the ranking."""
        self._session.selected = self._session.squad.ranking()[0]

    def choose_next(self) -> None:
        """Move one down the ranking."""
        ranking, selected = self._session.squad.ranking(), self._session.selected
        place = -1 if selected is None else ranking.index(selected)
        self._session.selected = ranking[(place + 1) % len(ranking)]

    def smite(self) -> None:
        """Replace it now."""
        if (slot := self._in_hand()) is not None:
            self._session.smite(slot)
            self._session.selected = None
            self._stack.toast("Smitten: a newborn has its place. Ctrl+Z undoes that.")

    def converge(self) -> None:
        """Replace everyone else with variations of it."""
        if (slot := self._in_hand()) is not None:
            self._session.converge(slot)
            self._stack.toast("Everyone is now a variation of this soldier. Ctrl+Z undoes that.")

    def _in_hand(self) -> int | None:
        return self._session.selected if self._session.can_replace_soldiers else None
