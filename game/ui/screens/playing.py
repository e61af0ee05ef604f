"""The base of the screens on which a person plays rounds in a top-down world."""

import pygame
from pygame import FRect

from game.control.person import Intent
from game.ui.canvas import Canvas
from game.ui.pace import Pace
from game.ui.player_input import PlayerInput
from game.ui.screen_stack import ScreenStack
from game.ui.screens.chrome import Screen
from game.ui.views.arena import ArenaView
from game.ui.views.hud import draw_banner
from game.ui.views.melee import MeleeView
from game.ui.widgets.layer import Shortcuts
from game.worlds.geometry import Point


class PlayingScreen(Screen):
    """Runs a round and its `view`. A new or paused round waits for the first key."""

    view: ArenaView | MeleeView

    def __init__(self, stack: ScreenStack) -> None:
        super().__init__(stack)
        self.player_input = PlayerInput(stack)
        self.pace = Pace()
        self._field = FRect()  # where the view is shown

    @property
    def over(self) -> bool:
        """Whether the result is on show."""
        raise NotImplementedError

    @property
    def keys_of_play(self) -> dict[str, str]:
        """The keys that move and attack, for the help."""
        keys = self._stack.keys
        moving = {keys.cross(): "Move", keys.name("attack"): "Attack, with aim assist"}
        return moving | {"Click": "Attack where you point", "P": "Pause"}

    def hints(self, verb: str, *more: str) -> str:
        """The status bar's line. `verb` is what an attack does, or empty if there is none."""
        keys = self._stack.keys
        attack = [f"{keys.name('attack')} {verb}, with aim assist", "or aim and click"] * bool(verb)
        return "  ·  ".join([keys.moving, *attack, *more, "P pauses"])

    def draw_prompt(self, canvas: Canvas, top: Point, begun: bool) -> None:
        """Say what a paused round is waiting for."""
        if self.pace.paused and not self.over:
            draw_banner(canvas, top, "Move to go on" if begun else "Move to begin")

    def tick(self, intent: Intent) -> None:
        """Advance a round that is not over, with what the player wants to do."""
        raise NotImplementedError

    def finish(self) -> None:
        """Called once when a round ends."""

    def handle(self, event: pygame.Event) -> None:
        # Space stays an attack even on the result, so that a last one cannot press a button.
        control = self.player_input.handle(event)
        if not control or (self.over and (control != "attack" or event.key == pygame.K_RETURN)):
            super().handle(event)

    def update(self, seconds: float) -> None:
        if not self.over:
            self.pace.paused &= not self.player_input.active
            self.pace.run(seconds, self._play_tick)
            if self.over:
                self.finish()
        self.view.update(seconds, self._stack.sounds)

    def shortcuts(self) -> Shortcuts:
        return super().shortcuts() | {"p": self.let_go}

    def let_go(self) -> None:
        super().let_go()
        self.player_input.release()
        self.pace.paused = True

    def line_up(self) -> None:
        """Wait for a new round to begin."""
        self.focus, self.ring_shown, self.player_input.pointer = None, False, None
        self.let_go()
        self.rebuild()

    def _play_tick(self) -> None:
        if not self.over:
            self.tick(self.player_input.intent(self.view.camera(self._field)))
