"""A ladder of opponents, from the easiest up, shown as rows of buttons."""

import contextlib
from collections.abc import Callable
from functools import partial

from game.errors import InputError
from game.storage import ladders
from game.ui import theme
from game.ui.screen_stack import ScreenStack
from game.ui.screens.dialogs import errors_in_toast, offer_trash
from game.ui.widgets.base import LayoutPart
from game.ui.widgets.controls import Button
from game.ui.widgets.layout import Column, Grid
from game.ui.widgets.text import Label

_ACROSS = 5


class OpponentLadder:
    """The ladder called `name`, and the player's wins on it. Any rung can be fought at any time.

    Each rung is one opponent. `rungs` maps each opponent's key to the name that the player sees,
    and `best` maps the key of each beaten opponent to the player's best score.
    """

    def __init__(self, stack: ScreenStack, name: str) -> None:
        self.rungs, self.best = ladders.LADDER_OPPONENTS[name], dict[str, int]()
        self._stack, self._name = stack, name
        with contextlib.suppress(InputError):  # `record_win` reports a damaged file
            self.best = ladders.best_wins(name)

    @property
    def next_rung(self) -> str:
        """The key of the lowest rung that is not yet beaten, or of the top rung if all are."""
        return next((key for key in self.rungs if key not in self.best), list(self.rungs)[-1])

    def above(self, key: str) -> str | None:
        """Return the key of the rung above `key`, or None if `key` is the top or is not a rung."""
        return dict(zip(self.rungs, list(self.rungs)[1:], strict=False)).get(key)

    def record_win(self, key: str, score: int) -> None:
        """Save a win over the opponent `key`, unless that opponent is not on the ladder."""
        if key not in self.rungs:
            return
        self.best[key] = max(score, self.best.get(key, score))
        try:
            ladders.best_wins(self._name)
        except InputError as error:
            retry = partial(ladders.record_win, self._name, key, score)
            title = "Your best results cannot be opened"
            offer_trash(self._stack, title, error, ladders.ladders_path(), retry)
        else:
            with errors_in_toast(self._stack, "This win was not saved."):
                ladders.record_win(self._name, key, score)

    def strip(self, current: str, choose: Callable[[str], object]) -> LayoutPart:
        """Return a button for each rung, with the best score against it underneath.

        The `current` rung is shown as selected. Pressing a button passes its key to `choose`.
        """

        def rung(number: int, key: str) -> LayoutPart:
            name, best = self.rungs[key], self.best.get(key)
            press = partial(choose, key)
            button = Button(
                f"{number}. {name}",
                press,
                selected=key == current,
                size="small",
                name=f"Rung: {name}",
            )
            words, ink = (
                ("Not beaten", theme.MUTED) if best is None else (f"✓ Best {best}", theme.GREEN)
            )
            return Column(button, Label(words, theme.SMALL, ink, anchor="center"), gap=2)

        cells = [rung(number, key) for number, key in enumerate(self.rungs, 1)]
        rows = (cells[start : start + _ACROSS] for start in range(0, len(cells), _ACROSS))
        return Column(*map(Grid, rows), gap=6)
