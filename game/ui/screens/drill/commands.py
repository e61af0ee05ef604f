"""The behaviour of the drill screen: it runs a training session, and applies commands to it."""

import contextlib
from functools import partial
from pathlib import Path

import pygame

from game.errors import InputError
from game.play.session import TrainingSession
from game.training.drills.sides import SideDrill
from game.training.drills.soldiers import SoldierDrill
from game.training.team import Team
from game.ui.canvas import Canvas
from game.ui.pace import Pace
from game.ui.player_input import PlayerInput
from game.ui.screen_stack import ScreenStack
from game.ui.screens import level_pickers, pickers
from game.ui.screens.chrome import Screen
from game.ui.screens.dialogs import pick
from game.ui.screens.drill import saving
from game.ui.screens.drill.arena_pane import ArenaPane
from game.ui.screens.drill.help import help_for
from game.ui.screens.drill.inspector import Inspector
from game.ui.screens.drill.melee_pane import MeleePane
from game.ui.screens.drill.milestones import MilestonePage
from game.ui.screens.drill.pane import DrillPane
from game.ui.screens.drill.side_pane import SidePane
from game.ui.screens.exam import ExamScreen
from game.ui.screens.then_and_now import ThenAndNowScreen
from game.ui.screens.trade_offs import TradeOffScreen
from game.ui.widgets.base import Callback
from game.ui.widgets.drawer import Drawer
from game.ui.widgets.layer import Help, Shortcuts
from game.ui.widgets.time_controls import time_keys
from game.worlds.levels import Level

_STARTING_SPEED = 4.0  # so that learning shows within the first quarter of a minute
# Extra ticks per frame for the off-screen exams, while training runs and while it is paused.
_TESTING_MEANWHILE, _TESTING_PAUSED = 8, 80


class DrillCommands(Screen):
    """The drill screen's state and commands. Its subclass `DrillScreen` adds the layout."""

    def __init__(self, stack: ScreenStack, session: TrainingSession) -> None:
        super().__init__(stack)
        self.session, session.notify = session, stack.notify
        self.pace = Pace(_STARTING_SPEED)
        self.player_input = PlayerInput(stack)
        self.pane = self._new_pane()
        self._inspector = Inspector(stack, session)
        self._drills = level_pickers.built_in_drills()
        self._milestones = MilestonePage(stack, session, self._change)
        self._left = Drawer(self.rebuild, "Rewards")
        self._right = Drawer(self.rebuild, "Milestones" * bool(session.squad.milestones))
        self._panels_hidden = False
        self._built_for: object = None  # the state that the layout was last built for
        self._followed: tuple[int | None, str] = None, ""  # the selected slot and its soldier
        self._speed_before_playing = self.pace.speed
        self._cached_advice: tuple[object, str | None] = None, None

    @property
    def playing(self) -> bool:
        """Whether the player is playing as the squad's enemy."""
        return self.session.drill.person is not None

    def handle(self, event: pygame.Event) -> None:
        if not (self.playing and self.player_input.handle(event)):
            super().handle(event)
        self._follow_session()

    def open_file(self, path: Path) -> None:
        level_pickers.open_dropped(self._stack, path, self._load_from, self._open_level)

    def layout(self, canvas: Canvas) -> None:
        self._match_pane()
        super().layout(canvas)

    def update(self, seconds: float) -> None:
        self._follow_session()
        self.pace.leave_time_for(self._stack.drawing_time)
        self.pace.run(seconds, self._tick, lambda: self.session.waiting)
        if not self.pace.paused and self.session.collect_generation():
            self._stack.sounds.play("milestone")
            self._stack.toast("Every goal is met, so training has stopped. Team 1 is the champion.")
        self.pane.update(seconds)
        exam_ticks = _TESTING_PAUSED if self.pace.paused else _TESTING_MEANWHILE
        self.session.scores.hurry(exam_ticks, milestones=self._right.open == "Milestones")
        self.session.keep_autosaved(seconds)

    def release_input(self) -> None:
        super().release_input()
        self.player_input.release()
        self.pane.end_drag()

    def before_leaving(self, leave: Callback) -> None:
        saving.before_closing(self._stack, self.session, leave)

    def rescue(self) -> list[Path]:
        with contextlib.suppress(InputError):
            return self.session.rescue()
        return []

    def help(self) -> Help:
        return help_for(self.session)

    def shortcuts(self) -> Shortcuts:
        return {
            "p": self._toggle_playing,
            **time_keys(self.pace, self._tick),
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

    def _toggle_panels(self) -> None:
        self._panels_hidden = not self._panels_hidden
        self.rebuild()

    def _choose_drill(self) -> None:
        """Ask which drill to move the squad to.

        A built-in drill keeps the player's changes to it. Any other level is opened afresh.
        """
        cards = {
            each.name: level_pickers.level_item(
                each, partial(self._switch_to, each), rivals=self.session.squad.rivals
            )
            for each in self._drills
        }
        others = level_pickers.level_items(self._stack, self._open_level)
        own = [card for card in others if card.badge or card.title not in cards]
        text = "The same squad goes with you. Set a milestone first, to keep what it knows."
        pick(self._stack, "Change the drill", [*cards.values(), *own], text=text)

    def _new_pane(self) -> DrillPane:
        panes: dict[type, type[DrillPane]] = {SideDrill: SidePane, SoldierDrill: ArenaPane}
        kind = panes.get(type(self.session.drill), MeleePane)
        return kind(self._stack, self.session, self.player_input, self.pace)

    def _match_pane(self) -> None:
        """Replace the pane if the session has moved to another drill."""
        if self.pane.drill is not self.session.drill:
            self.pane, self._followed = self._new_pane(), (None, "")

    def _follow_session(self) -> None:
        """Bring the screen up to date with the session's drill, selected soldier and squad."""
        session, drill = self.session, self.session.drill
        self._match_pane()
        slot, (followed, occupant) = session.selected, self._followed
        roster = session.squad.roster
        if (
            slot is not None
            and slot == followed
            and roster[slot].name != occupant
            and not roster[slot].favourite
        ):
            self._stack.toast(f"{occupant} has been replaced. A favourite (K) never is.")
            slot = session.selected = None
        if slot is not None and slot != followed:
            self._right.open = "Soldier"
        self._followed = slot, "" if slot is None else roster[slot].name
        rewards_set = [name for name, weight in drill.level.rewards.items() if weight]
        squad = session.squad.kit, session.squad.rules, len(session.squad.milestones)
        brain = None if slot is None else session.squad.genomes[slot]
        state = (
            self.pane,
            slot,
            brain,
            drill.features,
            rewards_set,
            self.playing,
            drill.level.teams,
            session.squad.proven is None,
            squad,
        )
        if state != self._built_for:
            self._built_for = state
            self.rebuild()

    def _tick(self) -> None:
        if person := self.session.drill.person:
            person.intent = self.player_input.intent(self.pane.camera)
        self.session.tick()

    def _play_label(self) -> str:
        return "Stop playing" if self.playing else "Play the enemy"

    def _toggle_playing(self) -> None:
        pace = self.pace
        self.release_input()
        if self.playing:
            self.session.set_playing(False)
            pace.speed = self._speed_before_playing
        else:
            self._speed_before_playing = pace.speed
            self.pane.cancel()
            self.player_input.pointer, self.ring_shown = None, False
            self.session.set_playing(True)
            pace.choose(1.0)

    def _toggle_evolution(self) -> None:
        if not self.playing:  # E is easy to hit by accident while moving with W and D
            self.session.set_evolving(not self.session.drill.evolving)

    def _switch_to(self, level: Level, as_left: bool = True) -> None:
        self._stop_interacting()
        self.session.switch_to(level, as_left)

    def _open_level(self, chosen: level_pickers.ChosenLevel) -> None:
        self._stop_interacting()
        self.session.open_level(chosen.level, chosen.rivals)

    def _stop_interacting(self) -> None:
        """Stop playing the enemy and end any drag, because the drill may be about to change."""
        if self.playing:
            self._toggle_playing()
        self.pane.end_drag()

    def _then_and_now(self) -> None:
        self._stop_interacting()
        self._stack.visit(ThenAndNowScreen(self._stack, self.session))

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
        """Run an `action` that may replace the drill, and then update the screen."""
        self._stop_interacting()
        action()
        self._follow_session()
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
            self._open_session(session)

        # Read the file once to check that it opens, and again after the offer to save the current
        # squad, which may overwrite it.
        reopen = partial(pickers.open_team, self._stack, path, resume)
        pickers.open_team(self._stack, path, lambda _: self.before_leaving(reopen), quiet=True)

    def _open_session(self, session: TrainingSession) -> None:
        """Replace this screen with a drill screen for another squad's session."""
        raise NotImplementedError

    def _back_out(self) -> None:
        """Handle Escape with the first that applies: stop playing, cancel, deselect or leave."""
        if self.playing:
            self._toggle_playing()
        elif self.pane.cancel():
            return
        elif self.session.selected is not None:
            self.session.selected = None
        else:
            self.leave()
