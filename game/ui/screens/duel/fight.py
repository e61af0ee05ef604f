"""A fight on screen: a person against anyone, two people, or two bots."""

from collections.abc import Callable
from functools import partial

import pygame
from pygame import FRect

from game.control.duel.contenders import Contender
from game.control.duel.pad import BUTTONS
from game.modes.duel import HEALTH, Duel, FightTerms
from game.storage.moves import load_moves
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.keys import SECOND
from game.ui.pace import Pace
from game.ui.screen_stack import ScreenStack
from game.ui.screens.chrome import ClearOf, Screen
from game.ui.screens.dialogs import show_sheet
from game.ui.views.duel import DuelView, draw_stage, stage_camera
from game.ui.views.duel_bars import duel_bars
from game.ui.views.hud import Banner
from game.ui.views.result import result_card, result_sound
from game.ui.views.viewport import Framing
from game.ui.widgets.base import LayoutPart, Picture
from game.ui.widgets.controls import Button
from game.ui.widgets.layer import Help, Shortcuts
from game.ui.widgets.layout import Column, FixedWidth, Grid, Overlay, Padded, Pinned, Row, Stretch
from game.ui.widgets.status_line import StatusLine
from game.ui.widgets.text import Label, Paragraph, aside, heading
from game.ui.widgets.time_controls import time_controls
from game.worlds.duel.moves import COMMANDS, FIRST_IN_AIR, Action
from game.worlds.duel.state import FRAMES_PER_SECOND

_PAUSE_BEFORE, _PAUSE_AFTER = 1.2, 2.0  # seconds of pause before a round, and after it
_ARROWS = {"up": "↑", "down": "↓", "forward": "→", "back": "←"}


class FightScreen(Screen):
    """The screen on which a duel is played or watched.

    A lone person can use either set of keys. With two people, the left one has the first set.
    """

    def __init__(
        self,
        stack: ScreenStack,
        sides: tuple[Contender, Contender],
        terms: FightTerms,
        on_win: Callable[[int], Button | None] = lambda lead: None,
    ) -> None:
        """Set up the fight.

        If a lone person wins, `on_win` is called with their lead in damage. It may return a button
        for the result card, such as one that starts the next fight.
        """
        super().__init__(stack)
        self._sides, self._terms, self._on_win = sides, terms, on_win
        self._next_button: Button | None = None
        self.pace = Pace(rate=FRAMES_PER_SECOND)
        self._wait = 0.0  # seconds left of the pause before or after a round
        self._beside_card = Framing()
        self._rematch(show_boxes=False)

    @property
    def finished(self) -> bool:
        """Whether the fight is over and its result is being shown."""
        return self.duel.over and self._wait <= 0

    def handle(self, event: pygame.Event) -> None:
        control = self._stack.keys.control(event)
        name = control.removeprefix(SECOND).replace("attack", "light")
        if not (control and self.duel.pads) or (self.finished and event.type == pygame.KEYDOWN):
            super().handle(event)
            return
        pads = self.duel.pads
        pad = pads[max(pads) if control.startswith(SECOND) else min(pads)]
        if event.type == pygame.KEYUP:
            pad.release(name)
        else:
            pad.press(name)
            self.pace.paused = self.ring_shown = False

    def update(self, seconds: float) -> None:
        if self._wait > 0 and not self.pace.paused:
            self._wait -= seconds * min(self.pace.speed, 4)
            if self.finished:
                self._finish()
            elif self._wait <= 0 and self.duel.round_over:
                self.duel.next_round()
                self._wait = _PAUSE_BEFORE
        elif not self.duel.over:
            self.pace.run(seconds, self._tick)
        self.view.update(seconds)

    def release_input(self) -> None:
        super().release_input()
        self.pace.paused |= bool(self.duel.pads)
        for pad in self.duel.pads.values():
            pad.release()

    def shortcuts(self) -> Shortcuts:
        own = {"p": self.pace.toggle_pause, "m": self._show_moves, "b": self._toggle_boxes}
        return super().shortcuts() | own

    def help(self) -> Help:
        about = (
            "Hold back to guard, and down and back to guard low. Sweeps get under a standing "
            "guard, air attacks over a low one, and throws through both. Blows earn energy."
        )
        return Help(about, {"M": "The move list", "B": "Show the hitboxes", "P": "Pause"})

    def build(self, canvas: Canvas) -> LayoutPart:
        view = self.view
        tools = self.toolbar(
            aside(self._hint())
            if self.duel.pads
            else time_controls(self.pace, self._tick, keyed=False),
            Button("Moves (M)", self._show_moves, size="small"),
            Button(
                "Hitboxes (B)", self._toggle_boxes, selected=lambda: view.show_boxes, size="small"
            ),
        )
        middle = (
            ClearOf(self._beside_card, self._result_card())
            if self.finished
            else Pinned("midtop", Padded(Banner(self._banner_text, theme.TITLE), 30))
        )
        # Messages go in the sky, as the fighters' feet are just above the toolbar.
        column = Column(duel_bars(view), StatusLine(), Stretch(middle), Pinned("midbottom", tools))
        return Overlay(Picture(self._paint_stage), Padded(column))

    def _paint_stage(self, canvas: Canvas, rect: FRect) -> None:
        """Draw the fight across the window, or in the room that the result card leaves."""
        if self.finished:
            window, rect = rect, self._beside_card.room
            draw_stage(canvas, stage_camera(rect).showing(window))
        self.view.draw(canvas, rect)

    def _rematch(self, show_boxes: bool) -> None:
        self.duel = Duel(load_moves(), self._sides, self._terms, self._stack.new_seed())
        motion_policy = self._stack.motion_policy(self.pace, fighting=True)
        ours = min(self.duel.pads, default=0)
        self.view, self._wait, self.focus = (
            DuelView(self.duel, motion_policy, ours),
            _PAUSE_BEFORE,
            None,
        )
        self.view.show_boxes, self.ring_shown = show_boxes, False
        self.rebuild()

    def _finish(self) -> None:
        score, alone = self.duel.scores[self.view.ours], len(self.duel.pads) == 1
        won = alone and score.outcome > 0
        self._next_button = self._on_win(score.dealt - score.taken) if won else None
        self.rebuild()
        self.focus = self.first_choice()
        self._stack.sounds.play(result_sound(self._winner(), festive=not alone))

    def _winner(self) -> int | None:
        """Return 0 if the side in the player's colour won, 1 if it lost, or None for a tie."""
        outcome = self.duel.scores[self.view.ours].outcome
        return int(outcome < 0) if outcome else None

    def _tick(self) -> None:
        if self.duel.round_over:
            return
        self.duel.tick()
        if self.duel.round_over:
            self._wait = _PAUSE_AFTER
            self._stack.sounds.play("bell")

    def _banner_text(self) -> str:
        """Return the banner's text, such as "Round 2" or "K.O.". It is empty during play."""
        duel = self.duel
        if self.pace.paused:
            return "Paused" + ". Move to go on" * bool(duel.pads)
        if self._wait <= 0:
            return ""
        if duel.round_over:
            return (
                "K.O."
                if duel.terms.knock_out and duel.world.units["hurt"].max() >= HEALTH
                else "Time"
            )
        return f"Round {duel.scores[0].rounds + 1}" if self._wait > 0.4 else "Fight!"

    def _result_card(self) -> LayoutPart:
        winner = int(self.duel.scores[0].outcome < 0)
        score, name = self.duel.scores[winner], self._sides[winner].name
        rounds = f"{score.rounds_won}–{score.rounds_lost} in rounds"
        why = f"{rounds}. {name} dealt {score.dealt} damage, and took {score.taken}."
        if len(self.duel.pads) == 1 and winner == self.view.ours and score.outcome:
            why += f" The difference is your score: {score.dealt - score.taken}."
        again = Button(
            "Rematch", partial(self._rematch, self.view.show_boxes), primary=not self._next_button
        )
        title, won = f"{name} won" if score.outcome else "A tie", self._winner()
        buttons = [*filter(None, [self._next_button]), again, Button("Change fighters", self.leave)]
        return result_card(title, won, [Paragraph(why, 15)], buttons, len(self.duel.pads) != 1)

    def _hint(self) -> str:
        """Return the line that tells the people playing which keys to use."""
        keys = self._stack.keys
        if len(self.duel.pads) == 1:
            pairs = (f"{keys.name(name)} {name}" for name in BUTTONS)
            return "  ·  ".join([keys.moving, *pairs])
        sets = [
            f"{side}: {keys.cross(prefix)} and {' '.join(keys.name(prefix + b) for b in BUTTONS)}"
            for side, prefix in (("Left", ""), ("Right", SECOND))
        ]
        return "  ·  ".join([*sets, ", ".join(BUTTONS)])

    def _show_moves(self) -> None:
        text = "→ is towards your opponent. The figures are damage, and the cost in energy."
        keys = {button: self._stack.keys.name(button) for button in BUTTONS}
        names = _ARROWS | keys if len(self.duel.pads) == 1 else _ARROWS
        show_sheet(self._stack, "Moves", text, _move_list(names), width=960)

    def _toggle_boxes(self) -> None:
        self.view.show_boxes = not self.view.show_boxes


def _move_list(names: dict[str, str]) -> LayoutPart:
    """Return a grid of all the moves. `names` maps directions and buttons to the text to show."""
    ground = [action for action in COMMANDS if action < FIRST_IN_AIR]
    groups = {"On the ground": ground[:13], "": ground[13:], "In the air": COMMANDS[len(ground) :]}
    return Grid(
        (
            Column(heading(name), *(_move_row(move, names) for move in moves), gap=5)
            for name, moves in groups.items()
        ),
        gap=22,
    )


def _move_row(action: Action, names: dict[str, str]) -> LayoutPart:
    entry = load_moves().entries[action]
    keys = " ".join(names.get(word, word) for word in entry.input.split())
    figures = f"{entry.damage or ''}" + f" / {entry.cost}" * bool(entry.cost)
    return Row(
        FixedWidth(100, Label(action.title, bold=True)),
        Stretch(Label(keys, colour=theme.BLUE)),
        aside(figures),
    )
