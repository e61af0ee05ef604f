"""The drill screen: lays its parts out, and turns commands into changes to the workshop."""

import contextlib
import sys
from collections.abc import Callable, Iterator
from functools import partial

import pygame
from pygame import FRect

from game.arena.level import Level
from game.arena.measures import REWARDS
from game.errors import InputError
from game.scenarios.team import Team
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.host import Host
from game.ui.pace import FLAT_OUT, SPEEDS
from game.ui.screens import dialogs, pickers
from game.ui.screens.drill import inspector, report, rewards, saving, toolbar
from game.ui.screens.drill.editor import TOOLS
from game.ui.screens.drill.milestones import MilestonePage
from game.ui.screens.drill.stage import Stage
from game.ui.screens.drill.workshop import Workshop
from game.ui.seat import Seat
from game.ui.widgets.base import Cutter, Picture, Widget, columns
from game.ui.widgets.controls import Button, label, panel
from game.ui.widgets.layer import Key, Layer

_KEYS = {
    "P": "Take or leave the enemy's seat",
    "WASD, arrows": "Move, while playing",
    "Space, click": "Attack, while playing",
    "Space": "Pause or resume",
    ".": "Advance one tick",
    "1 2 3 4": "Speed: 1×, 4×, 16×, flat out",
    "E": "Evolution on or off",
    "M": "Set a milestone",
    "Ctrl+S, Ctrl+O": "Save, load",
    "B": "Select the best soldier",
    "N": "Select the next by rank",
    "X, C": "Smite, converge",
    "Ctrl+Z": "Undo",
    "Tab": "Move between controls",
    "Arrows": "Adjust a slider, or move in the arena",
    "Enter": "Press, pick up or put down",
    "Delete": "Delete what the cursor is on",
    "Esc": "Back out, then to the menu",
}


class DrillScreen(Layer):
    """Sliders on the left, the arena in the middle, and progress on the right."""

    def __init__(self, host: Host, workshop: Workshop) -> None:
        super().__init__()
        self.workshop = workshop
        self.seat = Seat()
        self.stage = Stage(host, workshop, self.seat)
        self._host = host
        self._drills = pickers.built_in_drills()
        self._milestones = MilestonePage(workshop, self.rebuild)
        self._page = "Soldier"
        self._selected = workshop.selected
        self._speed_before_playing = workshop.pace.speed
        self._autosave_failed = False

    @property
    def playing(self) -> bool:
        """Whether the player has the enemy's seat."""
        return self.workshop.drill.intent is not None

    def handle(self, event: pygame.Event) -> None:
        if not (self.playing and self.seat.handle(event)):
            super().handle(event)
        if self.workshop.selected != self._selected:
            self._selected = self.workshop.selected
            self._show_page(self._page if self._selected is None else "Soldier")

    def update(self, seconds: float) -> None:
        self.workshop.pace.run(seconds, self._tick)
        self.stage.update(seconds)
        try:
            self.workshop.keep_autosaved(seconds)
        except InputError as error:
            if not self._autosave_failed:
                self._host.toast(f"Autosave is not working. {error}")
            self._autosave_failed = True

    def let_go(self) -> None:
        super().let_go()
        self.seat.release()
        self.stage.put_down()

    def before_leaving(self, leave: Callable[[], object]) -> None:
        saving.before_closing(self._host, self.workshop, leave)

    def rescue(self) -> None:
        if self.workshop.unsaved:
            with contextlib.suppress(InputError):
                path = self.workshop.autosave_now()
                print(f"The squad is saved in {path}; the next start offers it.", file=sys.stderr)

    def shortcuts(self) -> dict[Key, Callable[[], object]]:
        workshop = self.workshop
        return {
            Key(pygame.K_p): self._toggle_seat,
            Key(pygame.K_SPACE): workshop.pace.toggle_pause,
            Key(pygame.K_PERIOD): self._step,
            **{Key(pygame.K_1 + i): partial(workshop.pace.choose, s) for i, s in enumerate(SPEEDS)},
            Key(pygame.K_e): self._toggle_evolution,
            Key(pygame.K_m): self._set_milestone,
            Key(pygame.K_b): self._select_best,
            Key(pygame.K_n): self._select_next,
            Key(pygame.K_x): self._smite,
            Key(pygame.K_c): self._converge,
            Key(pygame.K_DELETE): self.stage.erase_at_cursor,
            Key(pygame.K_s, command=True): self._save,
            Key(pygame.K_o, command=True): self._load,
            Key(pygame.K_z, command=True): self._undo,
            Key(pygame.K_F1): self._show_keys,
            Key(pygame.K_ESCAPE): self._back_out,
        }

    def build(self, canvas: Canvas) -> Iterator[Widget]:
        page = Cutter(canvas.rect)
        top, status = page.top(48, 1), page.bottom(28, 1)
        spare = page.rest.width - (page.rest.height - 38)  # once a square arena has its share
        left = page.left(min(max(spare * 0.45, 224), 290))
        right = page.right(min(max(spare * 0.55, 252), 380))
        middle = Cutter(page.rest, 8)
        strip = Cutter(middle.bottom(30, 8))
        self.stage.rect = middle.rest

        yield from self._top_bar(canvas, top)
        yield from rewards.build(left, self._host, self.workshop)
        yield from toolbar.time_controls(strip, self.workshop.pace, self._step)
        undo = strip.right(30, 4)
        strip.left(6)
        yield from toolbar.tool_buttons(
            strip.rest, self.stage.editor, self._choose_tool, lambda: not self.playing
        )
        yield Button(
            undo,
            "Undo",
            self._undo,
            tip="Undo (Ctrl+Z)",
            enabled=lambda: bool(self.workshop.undoable),
            icon=toolbar.icon("undo"),
        )
        yield self.stage
        yield Picture(self.stage.rect, self._paint_banner)
        yield from self._right_panel(right)
        yield panel(status)
        line = Cutter(status.inflate(-2 * theme.PAD, -6))
        yield Button(line.right(76, 10), "Keys (F1)", self._show_keys)
        yield label(
            line.right(200, 10), self._name_line, theme.SMALL, theme.MUTED, anchor="midright"
        )
        yield label(line.rest, self._hint, theme.SMALL, theme.TEXT)

    def _top_bar(self, canvas: Canvas, rect: FRect) -> Iterator[Widget]:
        yield panel(rect)
        row = Cutter(rect.inflate(-2 * theme.PAD, -16))
        load, save, milestone, play = (row.right(width, 6) for width in (62, 62, 90, 116))
        yield Button(row.left(62, 18), "Menu", self._leave, tip="Back to the menu (Esc)")
        current = self.workshop.drill.level
        room, tabs = row.rest.width - 84, []
        for level in [current, *(each for each in self._drills if each.name != current.name)]:
            width = min(canvas.text_width(level.name, bold=True) + 22, 150)
            if (room := room - width - 4) < 0:
                break
            tabs.append((level, width))
        order = {level.name: index for index, level in enumerate(self._drills)}
        for level, width in sorted(tabs, key=lambda tab: order.get(tab[0].name, len(order))):
            switch, name = partial(self._switch_to, level), f"Tab: {level.name}"
            yield Button(
                row.left(width, 4),
                level.name,
                switch,
                tip=level.about,
                selected=level is current,
                name=name,
            )
        more = partial(pickers.pick_level, self._host, self._switch_to)
        yield Button(row.left(66), "More…", more, tip="Every drill, your own included")
        yield Button(
            play,
            lambda: "Stop playing" if self.playing else "Play the enemy",
            self._toggle_seat,
            tip="Take or leave the enemy's seat. The squad keeps evolving against you. (P)",
            primary=True,
            name="Play",
        )
        tip = "Keep the best soldiers as parents, so that this skill is not forgotten (M)"
        yield Button(milestone, "Milestone", self._set_milestone, tip=tip)
        yield Button(save, "Save", self._save, tip="Save the team (Ctrl+S)")
        yield Button(load, "Load", self._load, tip="Load a team (Ctrl+O)")

    def _right_panel(self, rect: FRect) -> Iterator[Widget]:
        yield panel(rect)
        column = Cutter(rect, theme.PAD + 2)
        inspecting = self._page == "Soldier" and self.workshop.selected is not None
        height = min(column.rest.height - (500 if inspecting else 370), 230)
        yield from report.build(column, self.workshop, height if height > 120 else 40)
        lessons = len(self.workshop.squad.lessons)
        titles = {"Soldier": "Soldier", "Milestones": f"Milestones ({lessons})"}
        for cell, (name, title) in zip(
            columns(column.top(28, 12), 2, 4), titles.items(), strict=True
        ):
            yield Button(
                cell, title, partial(self._show_page, name), selected=self._page == name, name=name
            )
        if self._page == "Milestones":
            yield from self._milestones.build(column.rest)
        else:
            yield from inspector.build(
                column.rest, self.workshop, self._select_best, self._smite, self._converge
            )

    def _paint_banner(self, canvas: Canvas, rect: FRect) -> None:
        """Say why nothing is being learned."""
        workshop, suggestion = self.workshop, rewards.suggested_reward(self.workshop)
        if workshop.pace.paused:
            text = "Paused"
        elif not workshop.drill.evolving:
            text = "Evolution is off: nobody is being replaced"
        elif suggestion:
            text = f"Nothing is rewarded yet. Drag “{REWARDS[suggestion].label}” to the right."
        else:
            return
        box = FRect(0, 0, canvas.text_width(text, bold=True) + 28, 32)
        box.midtop = rect.centerx, rect.top + (46 if self.playing else 12)
        canvas.box(box, theme.BACKDROP, theme.YELLOW, radius=16)
        canvas.text(text, box.center, colour=theme.YELLOW, anchor="center", bold=True)

    def _hint(self) -> str:
        editor = self.stage.editor
        if self.playing:
            keys = [
                "WASD or arrows move",
                "Space shoots, with aim assist",
                "or aim and click",
                "P stops playing",
            ]
        elif self.ring_shown and self.focus is self.stage:
            keys = [
                "Arrows move the cursor",
                "Enter clicks, picks up, puts down",
                "Delete deletes",
                "Tab moves on",
            ]
        elif editor.tool != "select":
            keys = [TOOLS[editor.tool].hint, "Esc cancels"]
        elif self.workshop.selected is not None:
            keys = [
                "X smites",
                "C converges",
                "N selects the next",
                "Ctrl+Z undoes",
                "Esc deselects",
            ]
        else:
            keys = [
                "Click a soldier",
                "Drag anything else",
                "Right-click deletes",
                "Space pauses",
                "P plays",
                "M sets a milestone",
            ]
        return "  ·  ".join(keys)

    def _name_line(self) -> str:
        workshop, pace = self.workshop, self.workshop.pace
        speed = f"{pace.achieved:.0f}×  ·  " if pace.speed == FLAT_OUT and not pace.paused else ""
        return f"{speed}{workshop.squad.name}{' (unsaved)' * workshop.unsaved}"

    def _tick(self) -> None:
        if self.playing:
            self.workshop.drill.intent = self.seat.intent()
        self.workshop.tick()

    def _step(self) -> None:
        self.workshop.pace.paused = True
        self._tick()

    def _toggle_seat(self) -> None:
        drill, pace = self.workshop.drill, self.workshop.pace
        self.let_go()
        if self.playing:
            drill.leave_seat()
            pace.speed = self._speed_before_playing
        else:
            self._speed_before_playing = pace.speed
            self.stage.editor.tool, self.seat.pointer, self.ring_shown = "select", None, False
            drill.take_seat()
            pace.choose(1.0)

    def _toggle_evolution(self) -> None:
        if not self.playing:  # E is a slip of the finger away from W and D
            self.workshop.drill.set_evolving(not self.workshop.drill.evolving)

    def _switch_to(self, level: Level) -> None:
        if level is not self.workshop.drill.level and level.name != self.workshop.drill.level.name:
            if self.playing:
                self._toggle_seat()
            self.stage.put_down()
            self.workshop.switch_to(level)
            self.stage = Stage(self._host, self.workshop, self.seat)
            self.rebuild()

    def _choose_tool(self, tool: str) -> None:
        self.stage.put_down()
        self.stage.editor.tool = tool
        if self.ring_shown:
            self.focus = self.stage

    def _show_page(self, page: str) -> None:
        self._page = page
        self.rebuild()

    def _set_milestone(self) -> None:
        squad = self.workshop.squad
        if not squad.judged or not self.workshop.drill.rewarded:
            self._host.toast(
                "A milestone keeps the best, so first set a reward and let a life end."
            )
            return
        self.workshop.set_milestone()
        self.stage.celebrate()
        self._host.sounds.play("milestone")
        kept = pickers.count(len(squad.lessons[-1].milestone.pool), "soldier")
        self._host.toast(f"Milestone set with the best {kept}. Now try another drill.")
        self._milestones.page = len(squad.lessons)
        self._show_page("Milestones")

    def _select_best(self) -> None:
        self.workshop.selected = self.workshop.squad.ranking()[0]

    def _select_next(self) -> None:
        ranking, selected = self.workshop.squad.ranking(), self.workshop.selected
        place = -1 if selected is None else ranking.index(selected)
        self.workshop.selected = ranking[(place + 1) % len(ranking)]

    def _smite(self) -> None:
        if self.workshop.selected is not None and not self.playing:
            self.workshop.smite(self.workshop.selected)
            self._host.toast("Smitten: a newborn has its place. Ctrl+Z undoes that.")

    def _converge(self) -> None:
        if self.workshop.selected is not None and not self.playing:
            self.workshop.converge(self.workshop.selected)
            self._host.toast("Everyone is now a variation of this soldier. Ctrl+Z undoes that.")

    def _undo(self) -> None:
        self.stage.put_down()
        what = self.workshop.undo()
        self._host.toast(f"Undid {what}." if what else "There is nothing to undo.")
        self.rebuild()

    def _save(self) -> None:
        saving.save(self._host, self.workshop)

    def _load(self) -> None:
        def resume(team: Team) -> None:
            workshop = Workshop.resumed(team, self._drills[0], self._host.rng)
            self._host.show(DrillScreen(self._host, workshop))

        pickers.pick_team(self._host, lambda team: self.before_leaving(partial(resume, team)))

    def _show_keys(self) -> None:
        dialogs.show_keys(self._host, _KEYS)

    def _leave(self) -> None:
        self.before_leaving(self._host.go_home)

    def _back_out(self) -> None:
        if self.playing:
            self._toggle_seat()
        elif self.stage.editor.tool != "select" or self.stage.editor.busy:
            self.stage.editor.sketch = None
            self._choose_tool("select")
        elif self.workshop.selected is not None:
            self.workshop.selected = None
        else:
            self._leave()
