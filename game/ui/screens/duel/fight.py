"""A fight on screen: a person against anyone, two people, or two bots."""

from collections.abc import Iterator
from functools import partial

import pygame
from pygame import FRect

from game.control.duel.contenders import Contender
from game.control.duel.pad import BUTTONS
from game.modes.duel import HEALTH, Duel, FightTerms
from game.storage.fighters import load_moves
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.keys import SECOND
from game.ui.pace import Pace, time_controls
from game.ui.screen_stack import ScreenStack
from game.ui.screens.chrome import Screen, status_bar, top_bar
from game.ui.screens.dialogs import DialogBody, show_sheet
from game.ui.theme import SIDE_COLOURS
from game.ui.views.duel import DuelView
from game.ui.views.hud import draw_banner, result_card
from game.ui.widgets.base import Cutter, Picture, Widget, centred, columns
from game.ui.widgets.controls import Button, heading
from game.ui.widgets.layer import Help, Shortcuts
from game.worlds.duel.moves import COMMANDS, FIRST_IN_AIR, Action, MoveSpec
from game.worlds.duel.state import FRAMES_PER_SECOND

_READY, _BREATHER = 1.2, 2.0  # seconds before a round, and after it
_ARROWS = {"up": "↑", "down": "↓", "forward": "→", "back": "←"}


class FightScreen(Screen):
    """One person can use either set of keys. Of two, the one on the left has the first."""

    def __init__(
        self, stack: ScreenStack, sides: tuple[Contender, Contender], terms: FightTerms
    ) -> None:
        super().__init__(stack)
        self._sides, self._terms = sides, terms
        self.pace = Pace(rate=FRAMES_PER_SECOND)
        self._wait = 0.0  # seconds until the round starts, or until the next is called
        self._rematch(show_boxes=False)

    @property
    def finished(self) -> bool:
        """Whether the result is on show."""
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
                self.rebuild()
                self.focus = self.find("Rematch")
            elif self._wait <= 0 and self.duel.round_over:
                self.duel.next_round()
                self._wait = _READY
        elif not self.duel.over:
            self.pace.run(seconds, self._tick)
        self.view.update(seconds, self._stack.sounds if self.pace.speed == 1 else None)

    def let_go(self) -> None:
        super().let_go()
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

    def build(self, canvas: Canvas) -> Iterator[Widget]:
        page = Cutter(canvas.rect)
        row = yield from top_bar(page, self.leave)
        status = page.bottom(28)
        if not self.duel.pads:
            yield from time_controls(row, self.pace, self._tick, keyed=False)
        yield Button(row.right(110, 6), "Moves (M)", self._show_moves)
        cell, title = row.right(120, 6), "Hitboxes (B)"
        yield Button(cell, title, self._toggle_boxes, selected=lambda: self.view.show_boxes)
        yield Picture(page.rest.inflate(-16, -16), self._paint)
        if self.finished:
            yield from self._result(page.rest)
        yield from status_bar(self._stack, status, self._hint())

    def _rematch(self, show_boxes: bool) -> None:
        self.duel = Duel(load_moves(), self._sides, self._terms, self._stack.new_seed())
        self.view, self._wait, self.focus = DuelView(self.duel), _READY, None
        self.view.show_boxes, self.ring_shown = show_boxes, False
        self.rebuild()

    def _tick(self) -> None:
        if self.duel.round_over:
            return
        self.duel.tick()
        if self.duel.round_over:
            self._wait = _BREATHER
            self._stack.sounds.play("bell")

    def _paint(self, canvas: Canvas, rect: FRect) -> None:
        self.view.draw(canvas, rect)
        duel, hurt = self.duel, self.duel.world.units["hurt"].tolist()
        if self.pace.paused and not self.finished:
            draw_banner(canvas, rect.center, "Paused" + ". Move to go on" * bool(self.duel.pads))
        elif self._wait > 0:
            call = f"Round {duel.scores[0].rounds + 1}" if self._wait > 0.4 else "Fight!"
            if duel.round_over:
                call = "K.O." if duel.terms.knock_out and max(hurt) >= HEALTH else "Time"
            at = rect.centerx, rect.centery - 70
            canvas.tag(call, at, theme.TITLE, theme.YELLOW)

    def _result(self, room: FRect) -> Iterator[Widget]:
        score, frame = self.duel.scores[0], centred(room, 440, 150).move(0, -60)
        winner = int(score.outcome < 0)
        title = f"{self._sides[winner].name} won" if score.outcome else "A tie"
        ink = SIDE_COLOURS[winner] if score.outcome else theme.TEXT
        rounds = f"Rounds {score.rounds_won}–{score.rounds_lost}"
        figures = f"{rounds}  ·  damage dealt {score.dealt}–{score.taken}"
        inside = yield from result_card(frame, theme.BACKDROP, title, ink, figures)
        again, leave = columns(inside.bottom(34), 2, 8)
        yield Button(again, "Rematch", partial(self._rematch, self.view.show_boxes), primary=True)
        yield Button(leave, "Change fighters", self.leave)

    def _hint(self) -> str:
        keys = self._stack.keys
        if len(self.duel.pads) == 1:
            pairs = (f"{keys.name(name)} or {keys.name(SECOND + name)} {name}" for name in BUTTONS)
            return "  ·  ".join([keys.moving, *pairs])
        sets = [
            f"{side}: {keys.cross(prefix)} and {' '.join(keys.name(prefix + b) for b in BUTTONS)}"
            for side, prefix in (("Left", ""), ("Right", SECOND))
        ]
        people = [*sets, f"The buttons are {', '.join(BUTTONS)}"] * bool(self.duel.pads)
        return "  ·  ".join([*people, "P pauses"])

    def _show_moves(self) -> None:
        text = "→ is towards the foe. The figures are damage, and the cost in energy."
        show_sheet(self._stack, "Moves", text, DialogBody(_move_list, 390), width=960)

    def _toggle_boxes(self) -> None:
        self.view.show_boxes = not self.view.show_boxes


def _move_list(rect: FRect) -> Iterator[Widget]:
    entries = load_moves().entries
    ground = [action for action in COMMANDS if action < FIRST_IN_AIR]
    groups = {"On the ground": ground[:13], "": ground[13:], "In the air": COMMANDS[len(ground) :]}
    for column, title in zip(map(Cutter, columns(rect, 3, 22)), groups, strict=True):
        yield heading(column.top(24), title)
        for action in groups[title]:
            yield Picture(column.top(24), partial(_paint_move, action, entries[action]))


def _paint_move(action: Action, entry: MoveSpec, canvas: Canvas, rect: FRect) -> None:
    canvas.text(action.title, rect.midleft, bold=True)
    keys = " ".join(_ARROWS.get(word, word) for word in entry.input.split())
    canvas.text(keys, (rect.left + 108, rect.centery), colour=theme.BLUE)
    figures = f"{entry.damage or ''}" + f" / {entry.cost}" * bool(entry.cost)
    canvas.text(figures, rect.midright, theme.SMALL, theme.MUTED, anchor="midright")
