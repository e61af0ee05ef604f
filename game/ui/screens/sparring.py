"""The screen on which the player fights a team in person."""

from pathlib import Path

import pygame
from pygame import FRect

from game.control.person import PlayerIntent
from game.modes.debrief import BattleTally
from game.modes.sparring import Sparring
from game.play.backups import set_aside
from game.play.commanding import command_post
from game.storage import library
from game.storage.autosave import Autosave
from game.training.sparring_partners import SparringPartners
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens import pickers
from game.ui.screens.dialogs import Dialog, errors_in_toast
from game.ui.screens.kit_choice import NO_KITS, kit_buttons
from game.ui.screens.order_controls import acknowledge, handle_gamepad, order_bar, order_keys
from game.ui.screens.playing import PlayingScreen
from game.ui.views.arena import ArenaView
from game.ui.views.chart import clock_time
from game.ui.views.hud import scoreboard, vitals
from game.ui.views.orders import draw_fire_teams
from game.ui.views.result import battle_summary, result_card, result_sound
from game.ui.widgets.base import Callback, LayoutPart
from game.ui.widgets.controls import Button, switch_for
from game.ui.widgets.layer import Help, Shortcuts
from game.ui.widgets.layout import Column
from game.ui.widgets.text import aside
from game.worlds.geometry import Point
from game.worlds.world import EventReader

_ABOUT = "You are in the yellow ring. Keep moving, and down them all before time runs out."
_ORDERS = {
    "1 2 3": "Choose a fire team of allies",
    "Q, X": "Next kind of order; fight freely",
    "E, right click": "Call it to you; send it there",
    "Gamepad": "X: fire team. Y: order. RB: call",
}


class SparringScreen(PlayingScreen):
    """A screen for rounds of sparring. The player and any allies are the battle's second side."""

    view: ArenaView

    def __init__(self, stack: ScreenStack, sparring: Sparring, partners: SparringPartners) -> None:
        super().__init__(stack)
        self.sparring, self.partners = sparring, partners
        self._names = partners.squad.name, "You"
        self.view = ArenaView(sparring.match.world, self._motion_policy, ours=1)
        self._autosave = Autosave()
        self._watch()

    @property
    def over(self) -> bool:
        return self.sparring.match.over

    def tick(self, intent: PlayerIntent) -> None:
        self.sparring.person.intent = intent
        self.sparring.tick(self.post.due() if self.post else ())
        self._tally.add(self._events.read().tolist())
        if self.sparring.match.world.tick == 1:
            self.rebuild()  # hide the kit buttons, as clicking one would restart the round

    def update(self, seconds: float) -> None:
        super().update(seconds)
        with errors_in_toast(self._stack, "Autosave is not working."):
            self._autosave.save_if_due(lambda: self.partners.evolved)

    def finish(self) -> None:
        self._stack.sounds.play(result_sound(self._winner()))
        self.rebuild()
        self.focus = self.first_choice()

    def before_leaving(self, leave: Callback) -> None:
        if (team := self.partners.evolved) is None:
            leave()
            return

        def close() -> None:
            self._autosave.clear()
            leave()

        def keep() -> None:
            if pickers.save_new(self._stack, team):
                close()

        def give_up() -> None:
            set_aside(team, self._stack.notify)
            close()

        text = "They have evolved against you. Save them as a new team, or they go to the trash."
        choices: dict[str, Callback] = {"Save them": keep, "Don't save": give_up}
        Dialog(self._stack, "Keep your opponents?", text, choices).show()

    def rescue(self) -> list[Path]:
        paths = [library.add(team)[1]] if (team := self.partners.evolved) else []
        self._autosave.clear()
        return paths

    def shortcuts(self) -> Shortcuts:
        own: Shortcuts = {"r": self._rematch}
        if self.post and not self.over:
            own |= order_keys(self.post, self._acknowledge) | {"e": self._send}
        return super().shortcuts() | own

    def handle(self, event: pygame.Event) -> None:
        post, control = None if self.over else self.post, getattr(event, "control", "")
        if post and event.type == pygame.MOUSEBUTTONDOWN and event.button == pygame.BUTTON_RIGHT:
            self._send(self.view.viewport.camera.to_world(*event.pos))
        elif post and event.type == pygame.KEYDOWN and control.endswith("super"):
            self._send()
        elif not (post and handle_gamepad(post, event)):
            super().handle(event)

    def draw_world(self, canvas: Canvas, rect: FRect) -> None:
        super().draw_world(canvas, rect)
        if (post := self.post) and not self.over:
            allies = (each for each in self.sparring.match.fire_teams.statuses() if each.side)
            me = self.view.place_of(self.sparring.match.world.split)
            draw_fire_teams(canvas, self.view, allies, post, me)

    def build(self, canvas: Canvas) -> LayoutPart:
        sparring, world = self.sparring, self.sparring.match.world
        me, sizes = world.units[world.split], (world.split, len(world.units) - world.split)
        board = scoreboard(
            self._names,
            lambda: sparring.match.survivors,
            sizes,
            lambda: clock_time(sparring.level.life_ticks - world.tick),
            blue=1,
        )
        health = vitals(
            lambda: me.health, me.full_health, f"Won {sparring.won}  ·  Lost {sparring.lost}"
        )
        verb = "swings" if me.weapon.windup else "shoots"
        tools = [health] if world.tick else [health, self._kits()]
        how = aside("E calls them to you  ·  A right click sends them")
        orders = order_bar(self.post, self._acknowledge, how) if self.post else None
        card = self._card() if self.over else None
        return self.field(board, verb, *tools, card=card, above_tools=None if card else orders)

    def help(self) -> Help:
        return Help(_ABOUT, self.keys_of_play | {"R": "Rematch"} | (_ORDERS if self.post else {}))

    def _send(self, to: Point | None = None) -> None:
        """Send the chosen fire team of allies to a place, by default to where the player is."""
        me = self.sparring.match.world.units[self.sparring.match.world.split]
        if self.post:
            self.post.send([to or (me.x, me.y)])
            self._acknowledge()

    def _acknowledge(self) -> None:
        if self.post:
            acknowledge(self._stack, self.view, self.post)

    def _kits(self) -> LayoutPart:
        if not self.sparring.level.rule_set.tactical:
            return aside("No kits here", tip=NO_KITS)
        return kit_buttons(lambda: self.sparring.kit, self._set_player_kit, "Your kit")

    def _winner(self) -> int | None:
        """Return 0 if the player's side won the round, 1 if it lost, or None for a tie."""
        winner = self.sparring.match.result().winner
        return None if winner is None else 1 - winner

    def _card(self) -> LayoutPart:
        result, won = self.sparring.match.result(), self._winner()
        debrief = self._tally.debrief(result, self._names, own=1, leads=True)
        tip = "Each round fields the children of those who did best against you."
        options = Column(self._kits(), switch_for("They evolve", self.partners, "evolving", tip))
        buttons = [Button("Rematch (R)", self._rematch, primary=True), Button("Done", self.leave)]
        title = "A tie" if won is None else f"{self._names[1 - won]} won"
        return result_card(title, won, [*battle_summary(result, debrief, ours=1), options], buttons)

    def _watch(self) -> None:
        """Point the view and the tally at the new round's world, and wait for the player."""
        world, names = self.sparring.match.world, self.sparring.match.spec.soldier_names
        self._events = EventReader(world.events)
        self._tally = BattleTally(
            [each.kit for each in world.loadouts], world.split, names, world.rules.most_damage_wins
        )
        self.post = command_post(self.sparring.match)
        self.view.watch(world)
        self.line_up()

    def _set_player_kit(self, kit: str) -> None:
        self.sparring.kit = kit
        self._rematch()

    def _rematch(self) -> None:
        self.sparring.next_round()
        self._watch()
