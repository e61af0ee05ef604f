"""The selected soldier: choosing one, and what can be done to it."""

from collections.abc import Callable

import pygame

from game.ui.host import Host
from game.ui.screens.drill.workshop import Workshop
from game.ui.widgets.layer import Key


class Selection:
    """Commands on the workshop's `selected`."""

    def __init__(self, host: Host, workshop: Workshop) -> None:
        self._host, self._workshop = host, workshop

    def shortcuts(self) -> dict[Key, Callable[[], object]]:
        """A key for each command."""
        return {
            Key(pygame.K_b): self.choose_best,
            Key(pygame.K_n): self.choose_next,
            Key(pygame.K_x): self.smite,
            Key(pygame.K_c): self.converge,
        }

    def choose_best(self) -> None:
        """Select the top of the ranking."""
        self._workshop.selected = self._workshop.squad.ranking()[0]

    def choose_next(self) -> None:
        """Move one down the ranking."""
        ranking, selected = self._workshop.squad.ranking(), self._workshop.selected
        place = -1 if selected is None else ranking.index(selected)
        self._workshop.selected = ranking[(place + 1) % len(ranking)]

    def smite(self) -> None:
        """Replace it now."""
        if (slot := self._in_hand()) is not None:
            self._workshop.smite(slot)
            self._workshop.selected = None
            self._host.toast("Smitten: a newborn has its place. Ctrl+Z undoes that.")

    def converge(self) -> None:
        """Replace everyone else with variations of it."""
        if (slot := self._in_hand()) is not None:
            self._workshop.converge(slot)
            self._host.toast("Everyone is now a variation of this soldier. Ctrl+Z undoes that.")

    def _in_hand(self) -> int | None:
        workshop = self._workshop
        busy = workshop.drill.intent is not None or workshop.squad.climbing
        return None if busy else workshop.selected
