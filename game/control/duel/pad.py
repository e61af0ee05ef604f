"""The translation of a person's directions and buttons into the duel's commands."""

from evolution.kernels import Row
from game.control.controller import Controller
from game.worlds.duel.moves import FIRST_IN_AIR, NOTHING, Action, MoveSet
from game.worlds.duel.state import airborne
from game.worlds.duel.world import DuelWorld
from game.worlds.world import Observation

BUTTONS = ("light", "heavy", "special", "power", "throw", "super")
DIRECTIONS = ("up", "down", "left", "right")
_DOUBLE_TAP = 14  # the most frames between the two presses of a double tap


class FighterInput(Controller[DuelWorld]):
    """A person's controller for one fighter. Call `press` and `release` as keys go down and up."""

    def __init__(self, moves: MoveSet) -> None:
        self._moves = moves
        self._actions = {
            (action >= FIRST_IN_AIR, frozenset(entry.input.split())): action
            for action, entry in moves.entries.items()
            if entry.input
        }
        self._held: set[str] = set()
        self._pressed: set[str] = set()  # pressed since the last frame, even if already released
        self._last_tap, self._since_tap, self._double_tapped = "", 0, ""

    def press(self, name: str) -> None:
        """Record that one of the `BUTTONS` or `DIRECTIONS` was pressed."""
        if name in self._held:  # the keyboard's auto-repeat must not count as a double tap
            return
        if name in ("left", "right"):
            again = name == self._last_tap and self._since_tap <= _DOUBLE_TAP
            self._last_tap, self._since_tap, self._double_tapped = name, 0, name if again else ""
        self._held.add(name)
        self._pressed.add(name)

    def release(self, name: str | None = None) -> None:
        """Record that a button or direction was released. With no name, release all of them."""
        self._held = self._held - {name} if name else set()

    def decide(self, seen: Observation) -> None:
        self.orders["action"] = self.order(seen.units[self.units.start])

    def order(self, fighter: Row) -> int:
        """Return the command for this frame, or NOTHING. Each call uses up the recorded presses."""
        down, pressed = self._held | self._pressed, self._pressed
        self._pressed, self._since_tap = set(), self._since_tap + 1
        across = fighter.facing * (("right" in down) - ("left" in down))
        sideways = {1: {"forward"}, -1: {"back"}, 0: set()}[across]
        upright = {"down"} if "down" in down else down & {"up"}
        sticks = [upright | sideways, upright, sideways, set()]
        if button := next((name for name in BUTTONS if name in pressed), None):
            return self._find(fighter, [stick | {button} for stick in sticks])
        in_control = self._moves.table[fighter.action].control
        if fighter.pending != NOTHING or not (in_control or "up" in pressed):
            return NOTHING  # a held direction must not replace a buffered attack
        if self._double_tapped in down and not upright:
            sticks.insert(0, sideways | {"twice"})
            if across <= 0:  # a dash lasts while the key is held, but a back step happens once
                self._double_tapped = ""
        movement = self._find(fighter, sticks)
        busy = fighter.action != Action.STAND and not airborne(fighter)
        return Action.STAND if movement == NOTHING and busy else movement

    def _find(self, fighter: Row, inputs: list[set[str]]) -> int:
        """Return the action of the first key combination in `inputs` that has one, or NOTHING."""
        keys = ((airborne(fighter), frozenset(each)) for each in inputs)
        return next((self._actions[key] for key in keys if key in self._actions), NOTHING)
