"""The base class of the screens on which a person plays rounds in a top-down world."""

import pygame
from pygame import FRect

from game.control.person import PlayerIntent
from game.ui.canvas import Canvas
from game.ui.pace import Pace
from game.ui.player_input import AimingArea, PlayerInput
from game.ui.screen_stack import ScreenStack
from game.ui.screens.chrome import ClearOf, Screen, fight_layout
from game.ui.views.arena import ArenaView
from game.ui.views.hud import CLOSING, overhead
from game.ui.views.melee import MeleeView
from game.ui.widgets.base import LayoutPart, Live, WidgetState, now
from game.ui.widgets.layer import Shortcuts
from game.ui.widgets.layout import Overlay
from game.ui.widgets.text import aside


class PlayingScreen(Screen):
    """A screen that runs a round with the player's input, and draws it with `view`.

    A new or paused round waits until the player moves or attacks.
    """

    view: ArenaView | MeleeView

    def __init__(self, stack: ScreenStack) -> None:
        super().__init__(stack)
        self.player_input = PlayerInput(stack)
        self.pace = Pace()
        self._motion_policy = stack.motion_policy(self.pace, fighting=True)
        self._begun = False

    @property
    def over(self) -> bool:
        """Whether the round has ended, so that its result is on show."""
        raise NotImplementedError

    @property
    def still(self) -> bool:
        """Whether the world has stopped, so that the view should not interpolate between ticks."""
        return self.over

    @property
    def keys_of_play(self) -> dict[str, str]:
        """The keys that move, attack and pause, each with its description for the help."""
        keys = self._stack.keys
        moving = {keys.cross(): "Move", keys.name("attack"): "Attack, with aim assist"}
        return moving | {"Click": "Attack where you point", "P": "Pause"}

    def field(
        self,
        top: LayoutPart,
        verb: str,
        *tools: LayoutPart,
        brief: Live[str] = "",
        card: LayoutPart | None = None,
        above_tools: LayoutPart | None = None,
    ) -> LayoutPart:
        """Return the screen's layout: the view, with `top` above it and a toolbar below it.

        `verb` says what an attack does, such as "shoots", and is empty if the player cannot attack.
        `brief` is shown until the round starts. Once the round is over, the action is kept clear of
        `card`, such as a result. Before that it is not, or the view would jump as the round starts.
        """
        keys = self._stack.keys
        attack = [f"{keys.name('attack')} or a click {verb}"] * bool(verb)
        hints = aside("  ·  ".join([keys.moving, *attack, "P pauses"]))

        def prompt() -> str:
            if self.over or not self.pace.paused:
                return CLOSING * (
                    isinstance(self.view, ArenaView) and self.view.closing and not self.over
                )
            return (
                "Paused. Move to go on." if self._begun else f"{now(brief)} Move to begin.".strip()
            )

        action = (ClearOf if self.over else Overlay)(self.view.viewport, card)
        toolbar = self.toolbar(*tools, hints)
        return fight_layout(_PlayArea(self), action, overhead(top), toolbar, prompt, above_tools)

    def draw_world(self, canvas: Canvas, rect: FRect) -> None:
        """Draw the view over `rect`."""
        self.view.draw(canvas, rect, self.still)

    def tick(self, intent: PlayerIntent) -> None:
        """Advance an unfinished round by one tick, in which the player acts on `intent`."""
        raise NotImplementedError

    def finish(self) -> None:
        """React to the end of a round. This is called once for each round."""

    def handle(self, event: pygame.Event) -> None:
        # Space counts as an attack even after the round, so that a late press cannot trigger a
        # button on the result card.
        control = self.player_input.handle(event)
        if not control or (self.over and (control != "attack" or event.key == pygame.K_RETURN)):
            super().handle(event)

    def update(self, seconds: float) -> None:
        if not self.over:
            self.pace.paused &= not self.player_input.active
            self.pace.run(seconds, self._play_tick)
            if self.over:
                self.finish()
        self.view.update(seconds)

    def shortcuts(self) -> Shortcuts:
        return super().shortcuts() | {"p": self._pause}

    def release_input(self) -> None:
        super().release_input()
        self.player_input.release()
        self.pace.paused = True

    def line_up(self) -> None:
        """Reset the screen for a new round, and pause until the player moves or attacks."""
        self.focus, self.ring_shown, self.player_input.pointer = None, False, None
        self._begun = False
        self._pause()
        self.rebuild()

    def _pause(self) -> None:
        self.player_input.wait()
        self.pace.paused = True

    def _play_tick(self) -> None:
        if not self.over:
            self._begun = True
            self.tick(self.player_input.intent(self.view.viewport.camera))


class _PlayArea(AimingArea):
    """The widget that draws the screen's view, and in which the mouse aims."""

    def __init__(self, screen: PlayingScreen) -> None:
        super().__init__(screen.player_input)
        self._screen = screen

    def draw(self, canvas: Canvas, look: WidgetState) -> None:
        self._screen.draw_world(canvas, self.rect)
