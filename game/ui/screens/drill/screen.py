"""The layout of the drill screen. Its behaviour is in `commands.py`."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from game.play.session import TrainingSession
from game.training import coach
from game.training.drills.starting import start_drill
from game.training.squad import Squad
from game.training.team import Team
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.pace import FLAT_OUT
from game.ui.screen_stack import ScreenStack
from game.ui.screens.battle_setup import BattleSetupScreen
from game.ui.screens.drill import families, report, rewards, setup
from game.ui.screens.drill.commands import DrillCommands
from game.ui.views.hud import overhead
from game.ui.widgets.base import Callback, LayoutPart
from game.ui.widgets.controls import Button
from game.ui.widgets.layout import Column, FixedWidth, Grid, Overlay, Padded, Pinned, Row, Stretch
from game.ui.widgets.panel import Panel
from game.ui.widgets.status_line import StatusLine
from game.ui.widgets.text import Label, aside
from game.ui.widgets.time_controls import time_controls
from game.worlds.levels import Level, MeleeLevel, ScrimmageLevel

_COLUMN_WIDTH = 238  # the width of the panels on each side
_TALL_WINDOW = 740  # a window height at which the chart and an open drawer both fit


class DrillScreen(DrillCommands):
    """The drill screen: the arena, with sliders floating on its left and progress on its right."""

    play_is_primary = True
    """Whether "Play the enemy" is shown as the thing to do next."""

    def build(self, canvas: Canvas) -> LayoutPart:
        pane = self.pane
        vitals = overhead(Panel(pane.vitals(), theme.GAP)) if self.playing else None
        arena = self._lesson_panel(), vitals, pane.view.viewport
        status = StatusLine(self._hint, self._prompt, lines=1 if self._panels_hidden else 2)
        if self._panels_hidden:
            show = Button("Show the panels (H)", self._toggle_panels, size="small")
            tools = Pinned("midbottom", self.toolbar(time_controls(self.pace, self._tick), show))
            return Overlay(pane, Padded(Column(*arena, status, tools, gap=4)))
        middle = Stretch(Column(*arena, pane.footer(), status, gap=4))
        left, right = (
            FixedWidth(_COLUMN_WIDTH, self._left_column()),
            FixedWidth(_COLUMN_WIDTH, self._right_column(canvas)),
        )
        return Overlay(pane, Padded(Row(left, middle, right)))

    def _shows(self, part: str) -> bool:
        """Return whether the named part of the screen is visible yet.

        The first lesson reveals the parts one by one. "everything" is visible only when it is over.
        """
        return True

    def _lesson_panel(self) -> LayoutPart | None:
        """Return the panel of instructions across the top, which only a mission has."""
        return None

    def _goal_panel(self) -> LayoutPart | None:
        """Return the panel at the top right that shows a mission's goal or a training budget."""
        return None

    def _left_column(self) -> LayoutPart:
        session, level = self.session, self.session.drill.level
        if not self._shows("everything"):
            clock = (
                Panel(time_controls(self.pace, self._tick), 7) if self._shows("Progress") else None
            )
            slider = Panel(rewards.page(session, most_sliders=1))
            return Column(
                self.toolbar(Stretch(Label(level.name, bold=True))), slider, Stretch(), clock
            )
        tip = f"{level.about}\nPress to move this squad to another drill.".strip()
        noun = "Map" if isinstance(level, ScrimmageLevel) else "Drill"
        drill = Button(
            f"{noun}: {level.name}" if len(level.name) < 15 else level.name,
            self._choose_drill,
            tip=tip,
            size="small",
            name="Drill",
        )
        header = Row(self.back_button(), Stretch(drill), self.help_button(), gap=3)
        pages: dict[str, Callable[[], LayoutPart]] = {
            "Rewards": partial(rewards.page, session),
            "Set-up": partial(setup.page, self._stack, session, self._trade_offs),
        }
        if tools := self.pane.tools():
            pages["Build"] = partial(Column, tools, self._reset_button())
        clock = Panel(time_controls(self.pace, self._tick), 7)
        top = Panel(Column(header, self.pane.kit_choice(), gap=4), 7)
        return Column(top, self._left.build(pages), Stretch(), clock, gap=6)

    def _right_column(self, canvas: Canvas) -> LayoutPart:
        pages: dict[str, Callable[[], LayoutPart]] = {
            "Soldier": self._inspector.build,
            "Families": partial(families.page, self.session, self._then_and_now),
            "Milestones": self._milestones.build,
        }
        goal, short = self._goal_panel(), canvas.rect.height < _TALL_WINDOW
        inspecting = self._right.open == "Soldier" and self.session.selected is not None
        charted = not (self._right.open and (short or inspecting or goal))
        progress = report.panel(self.session, charted) if self._shows("Progress") else None
        if inspecting and (short or goal):  # the Soldier page needs the space
            goal, progress = None if short else goal, None
        drawer = self._right.build(pages) if inspecting or self._shows("everything") else None
        return Column(goal, progress, drawer, Stretch(), self._actions(), gap=6)

    def _actions(self) -> LayoutPart | None:
        def button(name: str, action: Callback, tip: str) -> LayoutPart | None:
            return Button(name, action, tip=tip, size="small") if self._shows(name) else None

        tip = "Take or leave the enemy's seat. The squad keeps evolving against you. (P)"
        play = Button(
            self._play_label,
            self._toggle_playing,
            tip=tip,
            primary=self.play_is_primary,
            name="Play",
        )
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
        tip = "Take the squad to a battle as it stands, and command it"
        fight = (
            None
            if self.session.timed or isinstance(self.session.drill.level, MeleeLevel)
            else Button("Fight now", self._fight_now, tip=tip)
        )
        large = (
            Row(Stretch(play, 1.35), fight and Stretch(fight), gap=3)
            if self._shows("Play")
            else None
        )
        return Panel(Column(aside(self._name_line, "center"), grid, large, gap=4), 7)

    def _reset_button(self) -> LayoutPart | None:
        name = self.session.drill.level.name
        if fresh := next((level for level in self._drills if level.name == name), None):
            tip = "Put this drill's arena and sliders back as they came"
            return Button(
                "Reset the drill", partial(self._switch_to, fresh, False), tip=tip, size="small"
            )
        return None

    def _prompt(self) -> str:
        return "Paused" if self.pace.paused else self._advice() or ""

    def _advice(self) -> str | None:
        drill = self.session.drill
        state = drill.level, drill.evolving, self.playing, self.pane
        if state != self._cached_advice[0]:
            self._cached_advice = state, coach.advice(drill)
        return self._cached_advice[1]

    def _hint(self) -> str:
        if self._panels_hidden or not (self._shows("everything") or self.playing):
            return ""
        return "  ·  ".join(self.pane.hints(self.ring_shown and self.focus is self.pane))

    def _name_line(self) -> str:
        session, pace = self.session, self.pace
        speed = f"{pace.achieved:.0f}×  ·  " if pace.speed == FLAT_OUT and not pace.paused else ""
        unsaved = not session.timed and session.unsaved and not session.just_saved
        return f"{speed}{session.squad.name}{' (unsaved)' * unsaved}"

    def _open_session(self, session: TrainingSession) -> None:
        self._stack.show(DrillScreen(self._stack, session))

    def _fight_now(self) -> None:
        """Start a battle for the squad as it stands, on a scrimmage against its first opponent."""
        self._stop_interacting()
        stack, ours, level = self._stack, self.session.drill.team(), self.session.drill.level

        def train(team: Team, path: Path | None, level: Level) -> TrainingSession:
            if team.genomes is not ours.genomes:
                return train_team(stack, team, path, level)
            stack.go_home()
            return self.session

        whole = level.whole_battle() if isinstance(level, ScrimmageLevel) else None
        foes = [
            replace(Team.of(name, ours.rivals[name]), borrowed=True)
            for name in level.teams[:1]
            if whole
        ]
        stack.visit(set_up := BattleSetupScreen(stack, "battle", train, whole, [ours, *foes]))
        set_up.start()


def train_team(stack: ScreenStack, team: Team, path: Path | None, level: Level) -> TrainingSession:
    """Open a drill for a team on top of the present screen. Saving is up to the player."""
    session = TrainingSession(start_drill(Squad(team, stack.rng.spawn(1)[0]), level), path)
    stack.visit(DrillScreen(stack, session))
    return session
