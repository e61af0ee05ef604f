"""The screen for a campaign mission: the drill screen, with stars, hints and sometimes a lesson."""

from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import Protocol

from game.modes.playback import Playback
from game.modes.spec import MatchSpec
from game.play.campaign import MissionSession
from game.play.moments import drill_of_moment
from game.storage import campaign
from game.training.lessons import BattleLesson
from game.training.missions import Mission, Star
from game.training.team import Team
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens.battle import BattleScreen, Practice, show_what_if
from game.ui.screens.briefing import BriefingScreen, star_line, star_lines, star_terms
from game.ui.screens.dialogs import Dialog, errors_in_toast, tell
from game.ui.screens.forecast import forecast_tip
from game.ui.screens.review import review_panel
from game.ui.screens.timed_drill import TimedDrillScreen
from game.ui.screens.veterans import choose_army, open_own, pick_veterans
from game.ui.views.chart import clock_time
from game.ui.views.result import result_card
from game.ui.widgets.base import Callback, LayoutPart
from game.ui.widgets.controls import Button
from game.ui.widgets.layout import Column, FixedWidth, Grid, Padded, Pinned, Row, Stretch
from game.ui.widgets.panel import Panel
from game.ui.widgets.status import StatusText, blank_lines
from game.ui.widgets.text import Label, Paragraph
from game.worlds.levels import MeleeLevel


class MissionLauncher(Protocol):
    """The screen that a mission was opened from, which can open another mission."""

    def start(self, mission: Mission, team: Team | None) -> None:
        """Open a mission with `team`, or with a new squad if `team` is None."""

    def move_on(self, after: Mission) -> None:
        """Offer the mission that follows the mission `after`."""


class _Celebration(Dialog):
    """A dialog with a cheering soldier, confetti, and the stars that have been `earned`."""

    mission: Mission
    earned: Collection[Star]

    def build(self, canvas: Canvas) -> LayoutPart:
        idea = Paragraph(self.mission.spec.idea, colour=theme.YELLOW, bold=True)
        parts = idea, Paragraph(self.text), star_lines(self.mission, self.earned)
        card = result_card(self.title, 0, parts, self._buttons())
        return Padded(Pinned("midright", FixedWidth(238, card)))  # over the panels, not the arena


class MissionScreen(TimedDrillScreen):
    """The drill screen during a mission. The squad is saved with the mission on leaving."""

    session: MissionSession

    def __init__(
        self, stack: ScreenStack, session: MissionSession, launcher: MissionLauncher
    ) -> None:
        super().__init__(stack, session)
        self.mission, self._launcher = session.mission, launcher
        own = [self.mission.drill, *self.mission.also]
        names = {each.name for each in own}
        self._drills = own + [each for each in self._drills if each.name not in names]
        self._panel_for: object = None  # the state that the goal panel was last built for
        self._joined_in = False
        if self.mission.opponent and session.drill.rewarded:
            self.pace.paused = True  # or par would go by while the player looks at the map

    def update(self, seconds: float) -> None:
        super().update(seconds)
        session = self.session
        if session.follow_lesson():
            self._stack.sounds.play("saved")
            self.rebuild()
            if not session.lesson and session.drill.player_deaths:
                self._stack.toast("They got you, so you trained them well!")
        if session.stars_due and not self.playing:
            self._award()
        elif session.stars_due and self.mission.spec.lesson:
            self._stop_interacting()
        if (state := (session.out_of_time, session.attempt.next_star)) != self._panel_for:
            self._panel_for = state
            self.rebuild()

    def draw(self, canvas: Canvas) -> None:
        super().draw(canvas)
        if self.session.lesson and (control := self.find(self.session.lesson[0].control)):
            canvas.box(control.rect.inflate(12, 8), None, theme.YELLOW, radius=8, weight=3)

    def _shows(self, part: str) -> bool:
        return self.session.revealed(part)

    def _lesson_panel(self) -> LayoutPart | None:
        if not self.session.lesson:
            return None
        keys, downed = self._stack.keys, self.mission.spec.twist.downed
        words = self.session.lesson[0].text
        text = words.format(moving=keys.moving, attack=keys.name("attack"), downed=downed)
        skip = Pinned("midtop", Button("Skip", self._skip_lesson, size="small"))
        return Panel(Row(Stretch(Paragraph(text, 15, theme.YELLOW)), skip), outline=theme.YELLOW)

    def _goal_panel(self) -> LayoutPart | None:
        session, mission = self.session, self.mission
        if session.lesson:
            return None
        star, terms = session.attempt.next_star, star_terms(mission)
        words = StatusText(terms[star], [terms[Star.GOAL], terms[Star.TWIST]], theme.SMALL)
        task = star_line(words, star in session.attempt.stars, theme.SMALL)
        clock = Label(self._clock, theme.SMALL, self._clock_colour, tip=terms[Star.PAR])
        parts = task, self._status_line(), clock, self._goal_buttons()
        return Panel(Column(*parts, gap=4), 8, theme.YELLOW)

    def _status_line(self) -> LayoutPart:
        session, mission = self.session, self.mission
        long = mission.also or mission.spec.twist.kit or isinstance(mission.level, MeleeLevel)
        tip = partial(forecast_tip, forecast) if (forecast := session.scores.forecast) else ""
        room = [blank_lines(2 if long else 1)]
        return StatusText(session.status, room, colour=theme.YELLOW, bold=True, tip=tip)

    def _goal_buttons(self) -> LayoutPart:
        """Return the goal panel's buttons, each of which has one place throughout the mission."""
        session, won = self.session, bool(self.session.awarded)
        button = partial(Button, size="small")
        always = [
            button("Hint", self._hint_dialog),
            button("Briefing", self._brief),
            button("Start over", self._start_over),
        ]
        onward = button("Next", self._move_on, enabled=won, primary=won)
        if not self.mission.opponent:
            return Row(*(Stretch(each, len(each.name) + 2) for each in [*always, onward]), gap=3)
        go = self._choose_army if self.mission.spec.of_each_kit else self._fight
        fight = button("To battle", go, primary=self._worth_fighting)
        army = button("Army", self._choose_army, enabled=not self.mission.issued)
        last = button("Train on", session.train_on) if session.out_of_time else onward
        return Grid([*always, army, fight, last], 3, 3)

    def _worth_fighting(self) -> bool:
        session, forecast = self.session, self.session.scores.aim
        likely = bool(forecast and forecast.record and forecast.record.share >= 0.5)
        untried = bool(self.mission.issued and not session.ticks_against_par)
        return session.out_of_time or ((likely or untried) and not session.awarded)

    def _clock(self) -> str:
        met = Star.PAR in self.session.attempt.stars
        par = "won within par ✓" if met else f"par {clock_time(self.mission.par_ticks)}"
        return f"Trained {clock_time(self.session.ticks_against_par)}  ·  {par}"

    def _clock_colour(self) -> theme.Colour:
        if Star.PAR in self.session.attempt.stars:
            return theme.GREEN
        return (
            theme.ORANGE if self.session.ticks_against_par > self.mission.par_ticks else theme.TEXT
        )

    def _advice(self) -> str | None:
        session, drill = self.session, self.session.drill
        if session.lesson:
            return None
        if session.out_of_time:
            return "That is par, so training has stopped. Press To battle, or Train on."
        if not (drill.learning or drill.run):
            return super()._advice()
        if self._should_keep_skill():
            return f"They pass here. Press Milestone, then go back to “{self.mission.drill.name}”."
        stuck = session.squad.ticks > self.mission.par_ticks and not session.attempt.stars
        stuck &= not self.mission.opponent
        return "Par has gone by. Press Hint to see what they are doing wrong." if stuck else None

    def _should_keep_skill(self) -> bool:
        """Return whether the player should be advised to set a milestone.

        This is so if the current drill is one of the mission's extra drills, and the squad passes
        it but has no milestone for it.
        """
        session, name = self.session, self.session.drill.level.name
        kept = any(each.level.name == name for each in session.squad.milestones)
        passing = (score := session.scores.score) is not None and score.met
        return passing and not kept and any(each.name == name for each in self.mission.also)

    def _tick(self) -> None:
        """Advance by one tick, unless the lesson is waiting for the player's first key.

        The lesson puts a new player in the middle of the squad, so the game waits until they act.
        """
        if self.playing and self.session.lesson and not self._joined_in:
            self._joined_in = self.player_input.active
        else:
            super()._tick()

    def _skip_lesson(self) -> None:
        self.session.lesson.clear()
        self.rebuild()

    def _award(self) -> None:
        """Award the stars that are due, and show the celebration dialog."""
        session, mission = self.session, self.mission
        first, due, veterans = not session.awarded, session.stars_due, None
        self._stack.sounds.play("victory")
        with errors_in_toast(self._stack, "Your progress was not saved."):
            veterans = session.award()
        self.rebuild()
        team = session.winners
        best = team.profiles_in_order(1)[0].name
        star = Star.TWIST if due == {Star.TWIST} else Star.GOAL
        ticks = min(session.attempt.earned_after.get(each, team.ticks) for each in due)
        spent = f"{clock_time(ticks)} of" if ticks else "no"
        text = f"It took {spent} training. Your best soldier is {best}."
        if veterans:
            text += f" A copy of the winners is under Teams, as “{veterans}”."
        title = "Mission complete" if first else "Another star"
        if first and mission.spec.boss:
            last = mission is campaign.missions()[-1]
            title = "The last boss is beaten!" if last else "Boss beaten!"
        choices: dict[str, Callback] = {"Next": self._move_on}
        if Star.PAR not in session.awarded:
            choices["Try for par"] = partial(self._begin_with, None)
        unseen = (test.level for test in session.attempt.tests[star])
        if level := next((each for each in unseen if not session.scores.shows(each)), None):
            choices["Watch the test"] = partial(self._test, level)
        stay = "Stay" if Star.TWIST in session.awarded else "Try the twist"
        celebration = _Celebration(self._stack, title, text, choices, dismiss=stay)
        celebration.mission, celebration.earned = mission, session.awarded
        celebration.show()

    def _move_on(self) -> None:
        self._leave_for(partial(self._launcher.move_on, self.mission))

    def _begin_with(self, team: Team | None) -> None:
        self._leave_for(partial(self._launcher.start, self.mission, team))

    def _leave_for(self, on_done: Callback) -> None:
        def leave() -> None:
            self._stack.go_home()
            on_done()

        self.before_leaving(leave)

    def _start_over(self) -> None:
        new = "the squad as it was issued" if self.mission.issued else "recruits"
        text = f"The clock starts again with {new}. This squad then goes to the trash, under Teams."
        start = "Start afresh" if self.mission.issued else "Start with recruits"
        choices = {start: partial(self._begin_with, None)}
        Dialog(self._stack, "Start over?", text, choices).show()

    def _brief(self) -> None:
        BriefingScreen(self._stack, self.mission, self.session.awarded).show()

    def _hint_dialog(self) -> None:
        if self.session.attempt.stars == set(Star):
            tell(self._stack, "No hint is needed", "You have all three of this mission's stars.")
            return
        if (hint := self.session.hint()) is None:
            tell(
                self._stack, "No hint yet", "Nothing is going wrong so far. Let them train a while."
            )
            return
        remedies = Column(*(Paragraph(remedy, colour=theme.YELLOW) for remedy in hint.remedies))
        dialog = partial(
            Dialog, self._stack, "What they are doing wrong", dismiss="Close", width=580
        )
        seen = "\n\n".join(hint.faults)
        choices = {"What should I do?": dialog(seen, body=remedies).show}
        if review := self.session.review():
            panel = review_panel(review, self._learn, partial(show_what_if, self._stack))
            dialog(seen, choices, body=panel, work=review.advance).show()
        else:
            dialog(seen, choices).show()

    def _choose_army(self) -> None:
        self._stop_interacting()
        choose_army(self._stack, self.session, self._fight)

    def _fight(self, speed: float = 1.0) -> None:
        def again() -> None:
            self._stack.go_home()
            self._fight(screen.pace.speed)

        self._stop_interacting()
        recorder = self.session.engage(self.session.army(), self._stack.rng.spawn(1)[0])
        drill = partial(self._drill_this, recorder.match.spec)
        practice = Practice(drill, lambda lesson, _: self._learn(lesson), self.session.other_kits)
        screen = BattleScreen(self._stack, recorder, again, False, practice, self.session.series)
        screen.pace.choose(speed)
        screen.pace.paused = True  # for the first orders
        self._stack.visit(screen)

    def _learn(self, lesson: BattleLesson) -> None:
        """Close whatever shows a review, and let the squad study its lesson."""
        if self._stack.layers[0] is not self:
            self._stack.go_home()
        self._stack.show(self)
        self.session.study(lesson)
        self._stack.toast(lesson.about)

    def _drill_this(self, spec: MatchSpec, moment: Playback, side: int) -> None:
        """Go back to the drill screen, with the squad practising a `moment` of its battle."""
        unset = not self.session.drill.rewarded
        self.session.practise(drill_of_moment(spec, moment, side))
        self._stack.go_home()
        how = ", with two sliders set for you" * unset
        self._stack.toast(f"They are practising that moment{how}. Ctrl+Z goes back to the battle.")

    def _load(self) -> None:
        pick_veterans(self._stack, self.mission, self._begin_with)

    def _load_from(self, path: Path) -> None:
        open_own(self._stack, self.mission, self._begin_with, path)
