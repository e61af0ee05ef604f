"""The drill screen: lays its parts out, and turns commands into changes to the session."""

import contextlib
from collections.abc import Callable
from functools import partial
from pathlib import Path

import pygame

from game.errors import InputError
from game.play.session import TrainingSession
from game.training import coach
from game.training.drills.melee import MeleeDrill
from game.training.team import Team
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.pace import FLAT_OUT, Pace
from game.ui.player_input import PlayerInput
from game.ui.screen_stack import ScreenStack
from game.ui.screens import pickers
from game.ui.screens.chrome import Screen, hint_line
from game.ui.screens.dialogs import pick
from game.ui.screens.drill import families, report, rewards, saving, setup
from game.ui.screens.drill.arena_pane import ArenaPane
from game.ui.screens.drill.help import help_for
from game.ui.screens.drill.inspector import Inspector
from game.ui.screens.drill.melee_pane import MeleePane
from game.ui.screens.drill.milestones import MilestonePage
from game.ui.screens.drill.pane import DrillPane
from game.ui.screens.exam import ExamScreen
from game.ui.screens.then_and_now import ThenAndNow
from game.ui.screens.trade_offs import TradeOffScreen
from game.ui.views.hud import Banner, overhead
from game.ui.widgets.base import Callback, Part
from game.ui.widgets.controls import Button
from game.ui.widgets.drawer import Drawer
from game.ui.widgets.layer import Help, Shortcuts
from game.ui.widgets.layout import Column, Grid, Layers, Padded, Pinned, Row, Stretch, Wide
from game.ui.widgets.panel import Panel
from game.ui.widgets.text import Label, aside
from game.ui.widgets.time_controls import time_controls, time_keys
from game.worlds.levels import Level

_STARTING_SPEED = 4.0  # so that learning shows within the first quarter of a minute
_TESTING_MEANWHILE, _TESTING_PAUSED = 8, 80  # ticks a frame, beyond those that keep pace
_COLUMN = 238  # the width of the panels
_ROOMY = 740  # a height at which the chart and an open drawer both fit


class DrillScreen(Screen):
    """The arena, with sliders floating on its left and progress on its right."""

    def __init__(self, stack: ScreenStack, session: TrainingSession) -> None:
        super().__init__(stack)
        self.session, session.notify = session, stack.notify
        self.pace = Pace(_STARTING_SPEED)
        self.player_input = PlayerInput(stack)
        self.pane = self._new_pane()
        self._inspector = Inspector(stack, session)
        self._drills = pickers.built_in_drills()
        self._milestones = MilestonePage(stack, session, self._change)
        self._left = Drawer(self.rebuild, "Rewards")
        self._right = Drawer(self.rebuild, "Milestones" * bool(session.squad.milestones))
        self._panels_hidden = False
        self._built_for: object = None
        self._followed: tuple[int | None, str] = None, ""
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
        self.pace.leave_time_for(self._stack.drawing_time)
        self.pace.run(seconds, self._tick, lambda: self.session.waiting)
        if not self.pace.paused and self.session.collect_generation():
            self._stack.sounds.play("milestone")
            self._stack.toast("Every goal is met, so training has stopped. Team 1 is the champion.")
        self.pane.update(seconds)
        haste = _TESTING_PAUSED if self.pace.paused else _TESTING_MEANWHILE
        self.session.scores.hurry(haste, milestones=self._right.open == "Milestones")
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
        return help_for(self.session.drill.level)

    def shortcuts(self) -> Shortcuts:
        return {
            "p": self._toggle_seat,
            **time_keys(self.pace, self._step),
            "h": self._toggle_panels,
            "e": self._toggle_evolution,
            "t": self._trade_offs,
            "m": self._set_milestone,
            "y": self._then_and_now,
            **self._inspector.shortcuts(),
            **self.pane.shortcuts(),
            "ctrl+t": self._test,
            "ctrl+s": self._save,
            "ctrl+o": self._load,
            "ctrl+z": self._undo,
            "escape": self._back_out,
        }

    def build(self, canvas: Canvas) -> Part:
        pane = self.pane
        news = overhead(
            Panel(pane.vitals(), theme.GAP) if self.playing else None, Banner(self._news)
        )
        room = Stretch(Layers(pane.view.viewport, news))
        if self._panels_hidden:
            show = Button("Show the panels (H)", self._toggle_panels, size="small")
            tools = self.toolbar(time_controls(self.pace, self._step), show)
            return Layers(pane, Padded(Column(self._lesson(), room, Pinned("midbottom", tools))))
        hints = (
            Pinned("midbottom", hint_line(self._hint))
            if self._shows("everything") or self.playing
            else None
        )
        middle = Stretch(Column(self._lesson(), room, pane.footer(), hints))
        left, right = Wide(_COLUMN, self._left_column()), Wide(_COLUMN, self._right_column(canvas))
        return Layers(pane, Padded(Row(left, middle, right)))

    def _shows(self, part: str) -> bool:
        """Whether a part is on show yet. The first lesson reveals them one by one."""
        return True

    def _lesson(self) -> Part | None:
        """What a mission says across the top."""
        return None

    def _goal(self) -> Part | None:
        """A mission's panel."""
        return None

    def _left_column(self) -> Part:
        session, level = self.session, self.session.drill.level
        if not self._shows("everything"):
            clock = (
                Panel(time_controls(self.pace, self._step), 7) if self._shows("Progress") else None
            )
            slider = Panel(rewards.page(session, only=1))
            return Column(
                self.toolbar(Stretch(Label(level.name, bold=True))), slider, Stretch(), clock
            )
        tip = f"{level.about}\nPress to move this squad to another drill.".strip()
        drill = Button(
            f"Drill: {level.name}" if len(level.name) < 15 else level.name,
            self._choose_drill,
            tip=tip,
            size="small",
            name="Drill",
        )
        header = Row(self.back_button(), Stretch(drill), self.help_button(), gap=3)
        pages: dict[str, Callable[[], Part]] = {
            "Rewards": partial(rewards.page, session),
            "Set-up": partial(setup.page, self._stack, session, self._trade_offs),
        }
        if tools := self.pane.tools():
            pages["Build"] = partial(Column, tools, self._reset_button())
        clock = Panel(time_controls(self.pace, self._step), 7)
        top = Panel(Column(header, self.pane.kit_choice(), gap=4), 7)
        return Column(top, self._left.build(pages), Stretch(), clock, gap=6)

    def _right_column(self, canvas: Canvas) -> Part:
        pages: dict[str, Callable[[], Part]] = {
            "Soldier": self._inspector.build,
            "Families": partial(families.page, self.session, self._then_and_now),
            "Milestones": self._milestones.build,
        }
        goal, short = self._goal(), canvas.rect.height < _ROOMY
        inspecting = self._right.open == "Soldier" and self.session.selected is not None
        charted = not (self._right.open and (short or inspecting or goal))
        progress = report.panel(self.session, charted) if self._shows("Progress") else None
        if inspecting and (short or goal):  # a soldier's page needs the room
            goal, progress = None if short else goal, None
        drawer = self._right.build(pages) if self._shows("everything") else None
        return Column(goal, progress, drawer, Stretch(), self._actions(), gap=6)

    def _actions(self) -> Part | None:
        def button(name: str, action: Callback, tip: str) -> Part | None:
            return Button(name, action, tip=tip, size="small") if self._shows(name) else None

        tip = "Take or leave the enemy's seat. The squad keeps evolving against you. (P)"
        play = Button(self._seat_label, self._toggle_seat, tip=tip, primary=True, name="Play")
        undo = Button("Undo", self._undo, tip="Undo (Ctrl+Z)", enabled=self._can_undo, size="small")
        buttons = [
            button(
                "Test", self._test, "Watch the squad's test, and see who fails and where (Ctrl+T)"
            ),
            button(
                "Milestone",
                self._set_milestone,
                "Keep the best as parents, so that this skill is not forgotten (M)",
            ),
            button("Hide", self._toggle_panels, "Hide the panels (H)"),
            button("Save", self._save, "Save the team (Ctrl+S)"),
            button("Load", self._load, "Load a team (Ctrl+O)"),
            undo if self._shows("Undo") else None,
        ]
        if not any(buttons):
            return None
        grid = Grid(buttons, 3 if all(buttons) else 1, 3)
        return Panel(
            Column(
                aside(self._name_line, "center"), grid, play if self._shows("Play") else None, gap=4
            ),
            7,
        )

    def _reset_button(self) -> Part | None:
        name = self.session.drill.level.name
        if fresh := next((level for level in self._drills if level.name == name), None):
            tip = "Put this drill's arena and sliders back as they came"
            return Button(
                "Reset the drill", partial(self._switch_to, fresh, False), tip=tip, size="small"
            )
        return None

    def _toggle_panels(self) -> None:
        self._panels_hidden = not self._panels_hidden
        self.rebuild()

    def _choose_drill(self) -> None:
        """The built-in drills are as the player left them, and anything else is as new."""
        cards = {
            each.name: pickers.level_item(
                each, partial(self._switch_to, each), rivals=self.session.squad.rivals
            )
            for each in self._drills
        }
        others = pickers.level_items(self._stack, self._open_level)
        own = [card for card in others if card.badge or card.title not in cards]
        text = "The same squad goes with you. Set a milestone first, to keep what it knows."
        pick(self._stack, "Change the drill", [*cards.values(), *own], text=text)

    def _news(self) -> str:
        return "Paused" if self.pace.paused else self._advice() or ""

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
        return (
            f"{speed}{session.squad.name}{' (unsaved)' * (not session.timed and session.unsaved)}"
        )

    def _new_pane(self) -> DrillPane:
        kind = MeleePane if isinstance(self.session.drill, MeleeDrill) else ArenaPane
        return kind(self._stack, self.session, self.player_input, self.pace)

    def _match_pane(self) -> None:
        if self.pane.drill is not self.session.drill:
            self.pane, self._followed = self._new_pane(), (None, "")

    def _keep_up(self) -> None:
        """Follow what has changed in the session: the drill, the selection, what is reported."""
        session, drill = self.session, self.session.drill
        self._match_pane()
        slot, (followed, occupant) = session.selected, self._followed
        roll = session.squad.roll
        if (
            slot is not None
            and slot == followed
            and roll[slot].name != occupant
            and not roll[slot].favourite
        ):
            self._stack.toast(f"{occupant} has been replaced. A favourite (K) never is.")
            slot = session.selected = None
        if slot is not None and slot != followed:
            self._right.open = "Soldier"
        self._followed = slot, "" if slot is None else roll[slot].name
        rewards_set = [name for name, weight in drill.level.rewards.items() if weight]
        squad = session.squad.kit, len(session.squad.milestones)
        brain = None if slot is None else session.squad.genomes[slot]
        shape = (
            self.pane,
            slot,
            brain,
            drill.features,
            rewards_set,
            self.playing,
            drill.level.teams,
            squad,
        )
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

    def _then_and_now(self) -> None:
        self._stop_interacting()
        self._stack.visit(ThenAndNow(self._stack, self.session))

    def _trade_offs(self) -> None:
        if self.session.timed:
            self._stack.toast("Trade-offs train off the clock, so they are not on offer here.")
            return
        self._stop_interacting()
        self.session.runner.stop()
        self._stack.visit(TradeOffScreen(self._stack, self.session))

    def _test(self, level: Level | None = None) -> None:
        self._stop_interacting()
        self._stack.visit(ExamScreen(self._stack, self.session, level))

    def _change(self, action: Callback) -> None:
        self._stop_interacting()
        action()
        self._keep_up()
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
        self._right.show("Milestones")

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
