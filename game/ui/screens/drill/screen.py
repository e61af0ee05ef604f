"""The drill screen: lays its parts out, and turns commands into changes to the session."""

import contextlib
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pygame
from pygame import FRect

from game.errors import InputError
from game.play.session import TrainingSession
from game.training import coach
from game.training.drills.melee import MeleeDrill
from game.training.team import Team
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.pace import FLAT_OUT, Pace, icon, in_spare_time, time_controls, time_keys
from game.ui.player_input import PlayerInput
from game.ui.screen_stack import ScreenStack
from game.ui.screens import pickers
from game.ui.screens.chrome import Screen, status_bar, top_bar
from game.ui.screens.drill import report, rewards, saving
from game.ui.screens.drill.arena_pane import ArenaPane
from game.ui.screens.drill.inspector import Inspector
from game.ui.screens.drill.melee_pane import MeleePane
from game.ui.screens.drill.milestones import MilestonePage
from game.ui.screens.drill.pane import DrillPane
from game.ui.screens.drill.tabs import tabs
from game.ui.screens.exam import ExamScreen
from game.ui.screens.trade_offs import TradeOffScreen
from game.ui.views import viewport
from game.ui.views.hud import draw_banner
from game.ui.widgets.base import Callback, Cutter, Picture, Widget, columns
from game.ui.widgets.controls import Button, aside, option, panel
from game.ui.widgets.layer import Help, Shortcuts
from game.worlds.levels import Level

_STARTING_SPEED = 4.0  # so that learning shows within the first quarter of a minute
_TESTING_STEP = 3  # ticks
_ABOUT = (
    "Each soldier lives for the lifetime and is scored by your sliders. The worst keep being "
    "replaced by children of the best. Set a milestone to keep a skill, and use the tabs to teach "
    "the same squad another. Soldiers live in small groups, and where something shoots back each "
    "pair has its own copy of it. Shuffle redraws the arena, and Senses takes senses away."
)
_KEYS = {
    "P": "Take or leave the enemy's seat",
    "Space, .": "Pause; advance one tick",
    "1 2 3 4": "Speed: 1×, 4×, 16×, flat out",
    "E": "Evolution on or off",
    "M": "Set a milestone",
    "Ctrl+T": "Test the squad, and watch who fails",
    "T": "Trade-offs: train without weights",
    "Ctrl+S, Ctrl+O": "Save, load",
    "B, N": "Select the best, or the next by rank",
    "X, C": "Smite, converge",
    "F": "Follow the selected soldier",
    "Ctrl+Z": "Undo",
    "Delete": "Delete what the cursor is on",
    **viewport.KEYS,
}


class DrillScreen(Screen):
    """Sliders on the left, the arena in the middle, and progress on the right."""

    def __init__(self, stack: ScreenStack, session: TrainingSession) -> None:
        super().__init__(stack)
        self.session, session.notify = session, stack.notify
        self.pace = Pace(_STARTING_SPEED)
        self.player_input = PlayerInput(stack)
        self.pane = self._new_pane()
        self._inspector = Inspector(stack, session)
        self._drills = pickers.built_in_drills()
        self._milestones = MilestonePage(stack, session, self._change)
        self._page = "Milestones" if session.squad.milestones else "Soldier"
        self._built_for: object = None
        self._followed: tuple[int | None, int] = None, 0
        self._speed_before_playing = self.pace.speed
        self._advised: tuple[object, str | None] = None, None

    @property
    def playing(self) -> bool:
        """Whether the player has the enemy's seat."""
        return self.session.drill.person is not None

    def handle(self, event: pygame.Event) -> None:
        if not (self.playing and self.player_input.handle(event)):
            super().handle(event)
        self._keep_up()

    def open_file(self, path: Path) -> None:
        pickers.open_dropped(self._stack, path, self._load_from, self._open_level)

    def layout(self, canvas: Canvas) -> None:
        self._match_pane()
        super().layout(canvas)

    def update(self, seconds: float) -> None:
        self._keep_up()
        self.pace.run(seconds, self._tick)
        if not self.pace.paused and self.session.collect_generation():
            self._stack.sounds.play("milestone")
            self._stack.toast("Every goal is met, so training has stopped. Team 1 is the champion.")
        self.pane.update(seconds)
        in_spare_time(self._test_a_little, self.pace.paused)
        self.session.keep_autosaved(seconds)

    def let_go(self) -> None:
        super().let_go()
        self.player_input.release()
        self.pane.put_down()

    def before_leaving(self, leave: Callback) -> None:
        saving.before_closing(self._stack, self.session, leave)

    def rescue(self) -> list[Path]:
        with contextlib.suppress(InputError):
            return self.session.rescue()
        return []

    def help(self) -> Help:
        return Help(_ABOUT, _KEYS)

    def shortcuts(self) -> Shortcuts:
        return {
            "p": self._toggle_seat,
            **time_keys(self.pace, self._step),
            "e": self._toggle_evolution,
            "t": self._trade_offs,
            "m": self._set_milestone,
            **self._inspector.shortcuts(),
            **self.pane.shortcuts(),
            "ctrl+t": self._test,
            "ctrl+s": self._save,
            "ctrl+o": self._load,
            "ctrl+z": self._undo,
            "escape": self._back_out,
        }

    def build(self, canvas: Canvas) -> Iterator[Widget]:
        page = Cutter(canvas.rect)
        row = yield from top_bar(page, self.leave)
        yield from self._top_buttons(canvas, row)
        status = page.bottom(28, 1)
        spare = page.rest.width - (page.rest.height - 38)  # once a square arena has its share
        left = page.left(min(max(spare * 0.45, 224), 290))
        right = page.right(min(max(spare * 0.55, 252), 380))
        middle = Cutter(page.rest, 8)
        strip = Cutter(middle.bottom(30, 8))
        above = [*self._above_arena(middle), *self.pane.surround(middle)]
        self.pane.rect = middle.rest

        yield from rewards.build(left, self._stack, self.session, self._trade_offs)
        yield from above
        yield from time_controls(strip, self.pace, self._step)
        undo = strip.right(30, 4)
        strip.left(6)
        yield from self.pane.tools(strip.rest)
        tip, face = "Undo (Ctrl+Z)", icon("undo")
        yield Button(undo, "Undo", self._undo, tip=tip, enabled=self._can_undo, icon=face)
        yield self.pane
        yield Picture(self.pane.rect, self._paint_banner)
        yield from self._right_panel(right)
        yield from status_bar(self._stack, status, self._hint)
        name = FRect(status.right - 300, status.top, 200, status.height)
        yield aside(name, self._name_line)

    def _above_arena(self, middle: Cutter) -> Iterator[Widget]:
        """Widgets above the arena, cut from `middle`. A mission puts its goal there."""
        return iter(())

    def _top_buttons(self, canvas: Canvas, row: Cutter) -> Iterator[Widget]:
        load, save, milestone, test, play = (row.right(w, 6) for w in (56, 56, 86, 52, 116))
        row.right(66 + 8)  # room for the last button
        current = self.session.drill.level
        yield from tabs(canvas, row, self._drills, current, self._switch_to)
        pick = partial(pickers.pick_level, self._stack, self._open_level)
        yield Button(row.left(66), "More…", pick, tip="Any drill as new, your own included")
        tip = "Take or leave the enemy's seat. The squad keeps evolving against you. (P)"
        yield Button(play, self._seat_label, self._toggle_seat, tip=tip, primary=True, name="Play")
        tip = "Watch the squad's test, and see who fails and where (Ctrl+T)"
        yield Button(test, "Test", self._test, tip=tip)
        tip = "Keep the best soldiers as parents, so that this skill is not forgotten (M)"
        yield Button(milestone, "Milestone", self._set_milestone, tip=tip)
        yield Button(save, "Save", self._save, tip="Save the team (Ctrl+S)")
        yield Button(load, "Load", self._load, tip="Load a team (Ctrl+O)")

    def _right_panel(self, rect: FRect) -> Iterator[Widget]:
        yield panel(rect)
        column = Cutter(rect, theme.PAD + 2)
        inspecting = self._page == "Soldier" and self.session.selected is not None
        height = min(column.rest.height - (470 if inspecting else 340), 250)
        yield from report.build(column, self.session, height)
        milestones = len(self.session.squad.milestones)
        titles = {"Soldier": "Soldier", "Milestones": f"Milestones ({milestones})"}
        for cell, name in zip(columns(column.top(28, 12), 2, 4), titles, strict=True):
            yield option(cell, titles[name], name, lambda: self._page, self._show_page, name=name)
        if self._page == "Milestones":
            yield from self._milestones.build(column.rest)
        else:
            yield from self._inspector.build(column.rest)

    def _paint_banner(self, canvas: Canvas, rect: FRect) -> None:
        if text := "Paused" if self.pace.paused else self._advice():
            top = rect.centerx, rect.top + (46 if self.playing else 12)
            draw_banner(canvas, top, text, rect.width - 24)

    def _advice(self) -> str | None:
        drill = self.session.drill
        if (state := (drill.level, drill.evolving, self.playing, self.pane)) != self._advised[0]:
            self._advised = state, coach.advice(drill)
        return self._advised[1]

    def _hint(self) -> str:
        return "  ·  ".join(self.pane.hints(self.ring_shown and self.focus is self.pane))

    def _name_line(self) -> str:
        session, pace = self.session, self.pace
        speed = f"{pace.achieved:.0f}×  ·  " if pace.speed == FLAT_OUT and not pace.paused else ""
        return f"{speed}{session.squad.name}{' (unsaved)' * session.unsaved}"

    def _new_pane(self) -> DrillPane:
        kind = MeleePane if isinstance(self.session.drill, MeleeDrill) else ArenaPane
        return kind(self._stack, self.session, self.player_input, self.pace)

    def _match_pane(self) -> None:
        if self.pane.drill is not self.session.drill:
            self.pane, self._followed = self._new_pane(), (None, 0)

    def _keep_up(self) -> None:
        """Follow what has changed in the session: the drill, the selection, what is reported."""
        session, drill = self.session, self.session.drill
        self._match_pane()
        slot, (followed, occupant) = session.selected, self._followed
        if slot is not None and slot == followed and drill.newcomers[slot] != occupant:
            self._stack.toast("The selected soldier has been replaced.")
            slot = session.selected = None
        if slot is not None and slot != followed:
            self._page = "Soldier"
        self._followed = slot, 0 if slot is None else int(drill.newcomers[slot])
        rewards_set = [name for name, weight in drill.level.rewards.items() if weight]
        shape = self.pane, slot, drill.features, rewards_set, self.playing, drill.level.shuffle
        if shape != self._built_for:
            self._built_for = shape
            self.rebuild()

    def _tick(self) -> None:
        if person := self.session.drill.person:
            person.intent = self.player_input.intent(self.pane.camera)
        self.session.tick()

    def _step(self) -> None:
        self.pace.paused = True
        self._tick()

    def _seat_label(self) -> str:
        return "Stop playing" if self.playing else "Play the enemy"

    def _toggle_seat(self) -> None:
        drill, pace = self.session.drill, self.pace
        self.let_go()
        if self.playing:
            drill.set_playing(False)
            pace.speed = self._speed_before_playing
        else:
            self._speed_before_playing = pace.speed
            self.pane.cancel()
            self.player_input.pointer, self.ring_shown = None, False
            drill.set_playing(True)
            pace.choose(1.0)

    def _toggle_evolution(self) -> None:
        if not self.playing:  # E is a slip of the finger away from W and D
            self.session.drill.set_evolving(not self.session.drill.evolving)

    def _switch_to(self, level: Level, as_left: bool = True) -> None:
        self._stop_interacting()
        self.session.switch_to(level, as_left)

    def _open_level(self, chosen: pickers.Chosen) -> None:
        self.session.squad.rivals |= chosen.rivals
        self._switch_to(chosen.level, as_left=False)

    def _stop_interacting(self) -> None:
        """Leave the seat and end any drag, as the drill may be about to change."""
        if self.playing:
            self._toggle_seat()
        self.pane.put_down()

    def _trade_offs(self) -> None:
        self._stop_interacting()
        self.session.runner.stop()
        self._stack.visit(TradeOffScreen(self._stack, self.session))

    def _test(self) -> None:
        self._stop_interacting()
        self._stack.visit(ExamScreen(self._stack, self.session))

    def _test_a_little(self) -> None:
        self.session.scores.work(_TESTING_STEP)
        if self._page == "Milestones":
            self.session.scores.report_card.work(_TESTING_STEP)

    def _change(self, action: Callback) -> None:
        self._stop_interacting()
        action()
        self._keep_up()
        self.rebuild()

    def _show_page(self, page: str) -> None:
        self._page = page
        self.rebuild()

    def _set_milestone(self) -> None:
        squad = self.session.squad
        if not self.session.set_milestone():
            self._stack.toast(
                "A milestone keeps the best, so first set a reward and let a life end."
            )
            return
        self.pane.celebrate()
        self._stack.sounds.play("milestone")
        kept = pickers.count(len(squad.milestones[-1].ancestors.pool), "soldier")
        self._stack.toast(
            f"Milestone set with the best {kept}. Try another drill: this one will be rehearsed."
        )
        self._milestones.page = len(squad.milestones)
        self._show_page("Milestones")

    def _can_undo(self) -> bool:
        return bool(self.session.undoable)

    def _undo(self) -> None:
        self._stop_interacting()
        what = self.session.undo()
        self._stack.toast(f"Undid {what}." if what else "There is nothing to undo.")
        self.rebuild()

    def _save(self) -> None:
        saving.save(self._stack, self.session)

    def _load(self) -> None:
        pickers.pick_team(self._stack, "Load a team", self._load_from)

    def _load_from(self, path: Path) -> None:
        def resume(team: Team) -> None:
            session = TrainingSession.resumed(team, self._stack.rng, path)
            self._stack.show(DrillScreen(self._stack, session))

        # Read it once to see that it opens, and again in case "Save first" has just rewritten it.
        reopen = partial(pickers.open_team, self._stack, path, resume)
        pickers.open_team(self._stack, path, lambda _: self.before_leaving(reopen), quiet=True)

    def _back_out(self) -> None:
        if self.playing:
            self._toggle_seat()
        elif self.pane.cancel():
            return
        elif self.session.selected is not None:
            self.session.selected = None
        else:
            self.leave()
