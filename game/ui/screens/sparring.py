"""Fighting a team by keyboard."""

from collections.abc import Iterator
from pathlib import Path

from pygame import FRect

from game.control.person import Intent
from game.modes.sparring import Sparring
from game.play.safekeeping import set_aside
from game.storage import library
from game.training.sparring_partners import SparringPartners
from game.ui.canvas import Canvas
from game.ui.player_input import AimingField
from game.ui.screen_stack import ScreenStack
from game.ui.screens import pickers
from game.ui.screens.chrome import side_panel, status_bar
from game.ui.screens.dialogs import Dialog
from game.ui.screens.kit_choice import kit_buttons
from game.ui.screens.playing import PlayingScreen
from game.ui.views.arena import ArenaView
from game.ui.views.hud import draw_hud, tally, verdict
from game.ui.widgets.base import Callback, Cutter, Picture, Widget
from game.ui.widgets.controls import Button, switch_for
from game.ui.widgets.layer import Help, Shortcuts
from game.worlds.arena.kits import kits
from game.worlds.world import TICKS_PER_SECOND

_ABOUT = "You are the yellow one. Dodge, and down them all before the floor closes in."


class SparringScreen(PlayingScreen):
    """The opponents are blue. The player is yellow, and any allies orange."""

    view: ArenaView

    def __init__(self, stack: ScreenStack, sparring: Sparring, partners: SparringPartners) -> None:
        super().__init__(stack)
        self.sparring, self.partners = sparring, partners
        self._names = partners.squad.name, "You"
        self.view = ArenaView(sparring.battle.world)
        self.line_up()

    @property
    def over(self) -> bool:
        return self.sparring.battle.over

    def tick(self, intent: Intent) -> None:
        self.sparring.person.intent = intent
        self.sparring.tick()

    def finish(self) -> None:
        self.rebuild()
        self.focus = self.find("Rematch (R)")

    def before_leaving(self, leave: Callback) -> None:
        if (team := self.partners.evolved) is None:
            leave()
            return

        def give_up() -> None:
            set_aside(team, self._stack.notify)
            leave()

        text = "They have evolved against you. Save them as a new team, or they go to the trash."
        choices = {
            "Save them": lambda: pickers.save_new(self._stack, team) and leave(),
            "Don't save": give_up,
        }
        Dialog(self._stack, "Keep your opponents?", text, choices).show()

    def rescue(self) -> list[Path]:
        return [library.add(team)[1]] if (team := self.partners.evolved) else []

    def shortcuts(self) -> Shortcuts:
        return super().shortcuts() | {"r": self._rematch}

    def build(self, canvas: Canvas) -> Iterator[Widget]:
        page, sparring = Cutter(canvas.rect), self.sparring
        status, world = page.bottom(28, 1), sparring.battle.world
        column = yield from side_panel(page)
        self._field = page.rest.inflate(-16, -16)
        yield Picture(arena := self.view.camera(self._field).rect, self._paint_arena)
        yield AimingField(arena, self.player_input)
        sizes = world.split, len(world.units) - world.split
        yield tally(column.top(84, 8), self._names, lambda: sparring.battle.survivors, sizes)
        leave, rematch, evolving = column.bottom(32, 8), column.bottom(32, 8), column.bottom(28, 8)
        kit = column.bottom(28, 8)
        if self.over:
            yield from verdict(column.rest, sparring.battle.result(), self._names)
        yield from kit_buttons(kit, lambda: sparring.kit, self._carry, "Your kit")
        tip = "Each round fields the children of those who did best against you."
        yield switch_for(evolving, "They evolve", self.partners, "evolving", tip)
        yield Button(rematch, "Rematch (R)", self._rematch, primary=self.over)
        yield Button(leave, "Menu", self.leave)
        verb = "swings" if kits()[sparring.kit].weapon.windup else "shoots"
        yield from status_bar(self._stack, status, self.hints(verb))

    def help(self) -> Help:
        return Help(_ABOUT, self.keys_of_play | {"R": "Rematch"})

    def _paint_arena(self, canvas: Canvas, rect: FRect) -> None:
        sparring, arena = self.sparring, self.sparring.battle.world
        self.view.show(canvas, self._field, 1.0 if self.over else self.pace.blend)
        self.view.name_tag(canvas, arena.split)
        me = arena.units[arena.split]
        left = (sparring.level.life_ticks - arena.tick) // TICKS_PER_SECOND
        score = f"Won {sparring.won}  ·  Lost {sparring.lost}  ·  {left} s"
        draw_hud(canvas, (rect.centerx, rect.top + 8), me.health, me.full_health, score)
        self.draw_prompt(canvas, (rect.centerx, rect.bottom - 50), begun=arena.tick > 0)

    def _carry(self, kit: str) -> None:
        self.sparring.kit = kit
        self._rematch()

    def _rematch(self) -> None:
        self.sparring.next_round()
        self.view = ArenaView(self.sparring.battle.world)
        self.line_up()
