"""Fight or Flight on the drill screen: one field large, and the rest as thumbnails."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
import pygame
from pygame import FRect

from game.play.session import TrainingSession
from game.training.drills.melee import MeleeDrill
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.pace import Pace
from game.ui.player_input import PlayerInput
from game.ui.screen_stack import ScreenStack
from game.ui.screens.dialogs import pick
from game.ui.screens.drill import trainers
from game.ui.screens.drill.pane import DrillPane
from game.ui.screens.pickers import stand_in_items
from game.ui.views.camera import Camera
from game.ui.views.hud import draw_hud
from game.ui.views.melee import MeleeView, draw_thumbnail
from game.ui.views.sprites import sprite
from game.ui.widgets.base import Cutter, Look, Widget
from game.ui.widgets.controls import Button
from game.ui.widgets.listing import Item
from game.worlds.geometry import Point
from game.worlds.melee.state import BOT, NPCS, RULES, Task

_ACROSS, _MOST_ROWS = 17, 3
_GAP = 3
_STEPS = {pygame.K_LEFT: -1, pygame.K_RIGHT: 1, pygame.K_UP: -_ACROSS, pygame.K_DOWN: _ACROSS}


class MeleePane(DrillPane):
    """The large field is the player's, else the selected team's, else the best team's."""

    drill: MeleeDrill

    def __init__(
        self, stack: ScreenStack, session: TrainingSession, player_input: PlayerInput, pace: Pace
    ) -> None:
        super().__init__(stack, session, player_input, pace)
        drill = self.drill
        self._view = MeleeView(drill.simulation)
        self._featured = 0
        self._featured_tick = 0
        self._shown = min(len(drill.squad), _ACROSS * _MOST_ROWS)
        self._glow = 0.0

    @property
    def camera(self) -> Camera:
        rows = math.ceil(self._shown / _ACROSS)
        height = self.rect.height - rows * (self.rect.width + _GAP) / _ACROSS - _GAP
        return self._view.camera(FRect(self.rect.topleft, (self.rect.width, height)))

    def thumbnail(self, slot: int) -> FRect:
        """Where a slot's small field is drawn."""
        pitch, (row, column) = (self.rect.width + _GAP) / _ACROSS, divmod(slot, _ACROSS)
        top = self.rect.bottom - (math.ceil(self._shown / _ACROSS) - row) * pitch + _GAP
        return FRect(self.rect.left + column * pitch, top, pitch - _GAP, pitch - _GAP)

    def update(self, seconds: float) -> None:
        drill, selected = self.drill, self._session.selected
        drill.opponent, self._glow = selected, self._glow - seconds
        # Let a trial play out before moving on to whoever is best now.
        if drill.world.trials["tick"][self._featured] < self._featured_tick:
            self._featured = drill.squad.ranking()[0]
        self._featured_tick = int(drill.world.trials["tick"][self._featured])
        field = self._featured if selected is None else selected
        sounds = self._stack.sounds if self._pace.audible else None
        self._view.update(seconds, sounds, drill.player_field if drill.person else field)

    def tools(self, rect: FRect) -> Iterator[Widget]:
        row, drill = Cutter(rect), self.drill
        trainer = row.right(min(0.64 * rect.width, 250), 4)
        bot = row.right(min(row.rest.width, 130))

        def live() -> bool:
            return drill.run is None

        tip = "Who the teams face: the scripted bot, or your stand-in from Nemesis."
        yield Button(bot, self._bot_name, self._choose_bot, tip=tip, enabled=live, name="Bot")
        tip = "rtNEAT follows your sliders. The paper's methods follow four fixed goals."
        choose = partial(trainers.choose, self._stack, self._session, drill.tasks)
        yield Button(trainer, self._trainer_name, choose, tip=tip, name="Trainer")

    def hints(self, by_keyboard: bool) -> list[str]:
        if self.drill.person:
            fighting = self.drill.world.trials["task"][self.drill.player_field] == Task.FIGHT
            keys = self._stack.keys
            aim = f"{keys.name('attack')} swings" if fighting else "Cross the green line"
            return [keys.moving, aim, "P stops playing"]
        choosing = "Arrows choose a team" if by_keyboard else "Click a thumbnail or an NPC"
        return [choosing, "Space pauses", "P takes the bot's seat", "M sets a milestone"]

    def celebrate(self) -> None:
        self._glow = 1.2

    def draw(self, canvas: Canvas, look: Look) -> None:
        drill, session, large = self.drill, self._session, self.camera.rect
        watched = drill.watched_npc(self._view.field) if session.selected is not None else None
        self._view.show(canvas, large, self._pace.blend, watched)
        trial = drill.world.trial(self._view.field)
        if drill.person is None:
            caption = f"Team {self._view.field + 1}  ·  {Task(trial.task).name.title()}"
            tally = f"Damage dealt {RULES.damage * trial.touches}"
            y = large.bottom - 16
            canvas.text(caption, (large.left + 12, y), bold=True)
            canvas.text(tally, (large.right - 12, y), anchor="midright")
        else:
            health = int(drill.world.units["health"][drill.player_field, BOT])
            score = f"Won {drill.player_kills}  ·  Lost {drill.player_deaths}"
            draw_hud(canvas, (large.centerx, large.top + 8), health, RULES.health, score)
        self._draw_thumbnails(canvas)

    def press(self, at: Point, button: int) -> None:
        if button != pygame.BUTTON_LEFT:
            return
        camera, drill = self.camera, self.drill
        if drill.person:
            super().press(at, button)
        elif camera.rect.collidepoint(at):
            npcs, (x, y) = drill.world.units[self._view.field, :NPCS], camera.to_world(*at)
            drill.npc = int(np.hypot(npcs["x"] - x, npcs["y"] - y).argmin())
            self._session.selected = min(self._view.field, len(drill.squad) - 1)
        else:
            under = (slot for slot in range(self._shown) if self.thumbnail(slot).collidepoint(at))
            self._session.selected = next(under, self._session.selected)

    def key(self, event: pygame.Event) -> bool:
        if event.type != pygame.KEYDOWN or event.key not in (*_STEPS, pygame.K_RETURN):
            return False
        if event.key == pygame.K_RETURN:
            self.drill.npc = (self.drill.npc + 1) % NPCS
        slot = self._view.field if self._session.selected is None else self._session.selected
        self._session.selected = (slot + _STEPS.get(event.key, 0)) % len(self.drill.squad)
        return True

    def _bot_name(self) -> str:
        return "Stand-in" if self.drill.level.stand_in else "Usual bot"

    def _trainer_name(self) -> str:
        return f"Trainer: {trainers.current(self._session)}"

    def _choose_bot(self) -> None:
        session = self._session
        usual = Item("The usual bot", "The paper's.", lambda: session.change(stand_in=()))
        own = stand_in_items(lambda each: self.drill.edit(each.placed_in(self.drill.level)))
        note = "" if own else "Play a wave of Nemesis, and your stand-in appears here."
        pick(self._stack, "Whom do they face?", [usual, *own], "", note)

    def _draw_thumbnails(self, canvas: Canvas) -> None:
        squad, fighters = self.drill.squad, self.drill.world.units
        dots = np.stack([fighters[key][: self._shown] for key in ("x", "y", "health")], -1).tolist()
        young = self.drill.newborn()
        for slot in range(self._shown):
            draw_thumbnail(canvas, self.thumbnail(slot), dots[slot], young[slot])
        kept = squad.ranking()[: squad.settings.milestone_pool] if self._glow > 0 else []
        frames = dict.fromkeys(kept, theme.YELLOW) | {self._view.field: theme.WHITE}
        for slot, colour in frames.items():
            if slot < self._shown:
                canvas.box(self.thumbnail(slot), None, colour, radius=2)
        for slot, shape, colour in self.marks():
            if slot < self._shown:
                x, y = self.thumbnail(slot).topright
                sprite(canvas, shape, colour, (x - 6, y + 6), 6)
