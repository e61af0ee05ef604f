"""Fighting a team by keyboard."""

from collections.abc import Callable, Iterator
from functools import partial

import pygame
from pygame import FRect

from game.modes.sparring import Sparring
from game.training.sparring_partners import SparringPartners
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens import pickers
from game.ui.screens.chrome import status_bar
from game.ui.screens.dialogs import Dialog
from game.ui.screens.playing import PlayingScreen
from game.ui.views.arena import ArenaView
from game.ui.views.ground import Camera
from game.ui.views.hud import draw_hud
from game.ui.views.verdict import draw_counts, draw_verdict
from game.ui.widgets import Button, Cutter, Help, Key, Picture, Shortcuts, Switch, Widget, panel
from game.ui.widgets.aiming import AimingField
from game.worlds.world import TICKS_PER_SECOND

_ABOUT = "You are the yellow one. Down them all, or outlast them until the time is up."


class SparringScreen(PlayingScreen):
    """The opponents are blue. The player is yellow, and any allies orange."""

    def __init__(self, stack: ScreenStack, sparring: Sparring, partners: SparringPartners) -> None:
        super().__init__(stack)
        self.sparring, self.partners = sparring, partners
        self._names = partners.squad.name, "You"
        self._view = ArenaView(sparring.battle.world)
        self._camera = Camera(FRect(), 1.0)
        self.line_up()

    @property
    def over(self) -> bool:
        return self.sparring.battle.over

    def tick(self) -> None:
        self.sparring.person.intent = self.player_input.intent(self._camera)
        self.sparring.tick()

    def finish(self) -> None:
        self.rebuild()
        self.focus = self.find("Rematch (R)")

    def update(self, seconds: float) -> None:
        super().update(seconds)
        self._view.update(seconds, self._stack.sounds)

    def before_leaving(self, leave: Callable[[], object]) -> None:
        if (team := self.partners.evolved) is None:
            leave()
            return
        text = "They have evolved against you. They can be saved as a new team."
        choices = {
            "Save them": lambda: pickers.save_new(self._stack, team) and leave(),
            "Don't save": leave,
        }
        self._stack.open(Dialog(self._stack, "Keep your opponents?", text, choices))

    def shortcuts(self) -> Shortcuts:
        return {
            Key(pygame.K_r): self._rematch,
            Key(pygame.K_p): self.let_go,
            Key(pygame.K_ESCAPE): self.leave,
        }

    def build(self, canvas: Canvas) -> Iterator[Widget]:
        page, sparring = Cutter(canvas.rect), self.sparring
        status, side = page.bottom(28, 1), page.right(290)
        self._camera = Camera.fitting(sparring.level.size, page.rest.inflate(-16, -16))
        yield AimingField(self._camera.rect, self._paint_arena, self.player_input)
        yield panel(side)
        column = Cutter(side, 16)
        yield Picture(column.top(84, 8), self._paint_counts)
        leave, rematch, evolving = column.bottom(32, 8), column.bottom(32, 8), column.bottom(28, 8)
        if self.over:
            result = sparring.battle.result()
            yield Picture(
                column.rest,
                lambda canvas, rect: draw_verdict(canvas, rect, result, self._names, None),
            )
        yield Switch(
            evolving,
            "They evolve",
            lambda: self.partners.evolving,
            partial(setattr, self.partners, "evolving"),
            tip="Each round fields the children of those who did best against you.",
        )
        yield Button(rematch, "Rematch (R)", self._rematch, primary=self.over)
        yield Button(leave, "Menu", self.leave)
        yield from status_bar(self._stack, status, self.hints("shoots"))

    def help(self) -> Help:
        return Help(_ABOUT, self.keys_of_play | {"R": "Rematch"})

    def _paint_arena(self, canvas: Canvas, rect: FRect) -> None:
        sparring, arena = self.sparring, self.sparring.battle.world
        self._view.draw(
            canvas, self._camera, 1.0 if self.over else self.pace.blend, [theme.BLUE] * arena.split
        )
        self._view.name_tag(canvas, arena.split)
        me, hud = arena.units[arena.split], FRect(rect.centerx - 200, rect.top + 8, 400, 30)
        left = (sparring.level.life_ticks - arena.tick) // TICKS_PER_SECOND
        score = f"Won {sparring.won}  ·  Lost {sparring.lost}  ·  {left} s"
        draw_hud(canvas, hud, me.health, me.full_health, score)
        self.draw_prompt(canvas, (rect.centerx, rect.bottom - 50), begun=arena.tick > 0)

    def _paint_counts(self, canvas: Canvas, rect: FRect) -> None:
        battle = self.sparring.battle
        sizes = battle.world.split, len(battle.world.units) - battle.world.split
        draw_counts(canvas, rect, self._names, battle.survivors, sizes)

    def _rematch(self) -> None:
        self.sparring.next_round()
        self._view = ArenaView(self.sparring.battle.world)
        self.line_up()
