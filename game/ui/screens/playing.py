"""What the screens have in common on which a person plays a round."""

import pygame

from game.ui.canvas import Canvas
from game.ui.pace import Pace
from game.ui.player_input import PlayerInput
from game.ui.screen_stack import ScreenStack
from game.ui.screens.chrome import Screen
from game.ui.views.hud import draw_banner
from game.worlds.geometry import Point


class PlayingScreen(Screen):
    """A round waits for the first key, and so does a paused one."""

    def __init__(self, stack: ScreenStack) -> None:
        super().__init__(stack)
        self.player_input = PlayerInput(stack)
        self.pace = Pace()

    @property
    def over(self) -> bool:
        """Whether the result is on show."""
        raise NotImplementedError

    @property
    def keys_of_play(self) -> dict[str, str]:
        """For its help."""
        keys = self._stack.keys
        moving = {keys.cross(): "Move", keys.name("attack"): "Attack, with aim assist"}
        return moving | {"Click": "Attack where you point", "P": "Pause"}

    def hints(self, verb: str, *more: str) -> str:
        """For its status bar. `verb` is what an attack does, if there is one."""
        keys = self._stack.keys
        attack = [f"{keys.name('attack')} {verb}, with aim assist", "or aim and click"] * bool(verb)
        return "  ·  ".join([keys.moving, *attack, *more, "P pauses"])

    def draw_prompt(self, canvas: Canvas, top: Point, begun: bool) -> None:
        """Say what a paused round is waiting for."""
        if self.pace.paused and not self.over:
            draw_banner(canvas, top, "Move to go on" if begun else "Move to begin")

    def tick(self) -> None:
        """Advance a round that is not over."""
        raise NotImplementedError

    def finish(self) -> None:
        """The round has just ended."""

    def handle(self, event: pygame.Event) -> None:
        # The seat keeps Space even on the result, so that a last attack cannot press a button.
        control = self.player_input.handle(event)
        if not control or (self.over and (control != "attack" or event.key == pygame.K_RETURN)):
            super().handle(event)

    def update(self, seconds: float) -> None:
        if not self.over:
            self.pace.paused &= not self.player_input.active
            self.pace.run(seconds, lambda: None if self.over else self.tick())
            if self.over:
                self.finish()

    def let_go(self) -> None:
        super().let_go()
        self.player_input.release()
        self.pace.paused = True

    def line_up(self) -> None:
        """Wait for a new round to begin."""
        self.focus, self.ring_shown, self.player_input.pointer = None, False, None
        self.let_go()
        self.rebuild()
