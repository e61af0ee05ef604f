"""The Arms race screen, where between battles the player scouts, trains and picks an army."""

from collections.abc import Callable
from datetime import date
from functools import partial

import pygame
from pygame import FRect

from game.errors import InputError
from game.modes.match import Match
from game.modes.plans import Plan
from game.modes.playback import Playback
from game.modes.recording import Recorder
from game.modes.spec import MatchSpec
from game.play.arms_race import ArmsRaceSession, ArmsRaceTraining, battle_of, new_race, next_battle
from game.play.backups import set_aside
from game.play.moments import drill_of_moment
from game.storage.arms_race import load_race, race_path
from game.training.armies import Army
from game.training.arms_race import ALLOWANCE, LIVES, ArmsRace
from game.training.deals import Deal
from game.training.forecast import Forecast, forecast_text
from game.training.lessons import BattleLesson
from game.training.trainers.rival import RivalTrainer
from game.ui import art, theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens.battle import BattleScreen, Practice
from game.ui.screens.chrome import Screen, over
from game.ui.screens.dialogs import (
    Dialog,
    ask_name,
    errors_in_dialog,
    errors_in_toast,
    offer_trash,
    tell,
)
from game.ui.screens.forecast import forecast_line
from game.ui.screens.muster import muster_slider
from game.ui.screens.pickers import count
from game.ui.screens.plan import PlanScreen
from game.ui.screens.race_drill import ArmsRaceDrillScreen
from game.ui.screens.rival_at_work import NOT_SAVED, put_rival_to_work, rival_at_work
from game.ui.views.chart import clock_time
from game.ui.views.hud import Banner, overhead
from game.ui.views.result import result_card
from game.ui.views.robots import draw_badge
from game.ui.views.showcase import BattleShow, cached_team
from game.ui.widgets.base import Callback, LayoutPart, Picture
from game.ui.widgets.controls import Button
from game.ui.widgets.layer import Help
from game.ui.widgets.layout import Column, FixedWidth, Pinned, Row, Stretch, cells
from game.ui.widgets.panel import Panel
from game.ui.widgets.text import Label, Paragraph, aside, heading, note, title
from game.worlds.arena.kits import RIFLE, kit_noun, kits

_RULES = (
    f"Before each battle you get {clock_time(ALLOWANCE)} of training, to share among a squad for "
    "each kit. Watch the rival, pick your army, make a plan, and command the battle. Each time you "
    f"win, a new rival trains against that army and that plan. You have {LIVES} lives, and the "
    "rivals grow in number as you go. The run is kept when you leave."
)
_WHILE_IT_TRAINS = (
    "They stop once they are sure that they can beat your last army and plan. They go on while "
    "you train, or play another part of the game."
)
_SCOUTING = "Watch what they carry and where they go."
_FORECAST = "The forecast counts your plan and theirs, but no orders that you give in the battle."
_COLUMN_WIDTH = 290


def open_race(stack: ScreenStack) -> None:
    """Open the saved arms race, or start a new one if there is none."""
    if at_work := rival_at_work(stack):
        stack.show(ArmsRaceScreen(stack, at_work.session))
        return
    try:
        race = load_race()
    except InputError as error:
        offer_trash(
            stack, "The run cannot be opened", error, race_path(), partial(open_race, stack)
        )
        return
    if race:
        stack.show(ArmsRaceScreen(stack, ArmsRaceSession(race)))
    else:
        _begin_race(stack, new_race(stack.new_seed()))
        tell(stack, "Arms race", _RULES)


def _begin_race(stack: ScreenStack, race: ArmsRace) -> None:
    stack.show(screen := ArmsRaceScreen(stack, ArmsRaceSession(race)))
    with errors_in_toast(stack, NOT_SAVED):
        screen.race_session.change(race)


class _RoundScreen(BattleScreen):
    """The battle that settles a round. It counts even if the player leaves, so leaving asks."""

    def leave(self) -> None:
        if self.recording.result:
            super().leave()
        else:
            text = "Your army fights on without you, and a defeat costs a life."
            choices = {"Leave": super().leave}
            Dialog(self._stack, "Leave the battle?", text, choices, dismiss="Stay").show()


class ArmsRaceScreen(Screen):
    """A screen with the map between the player's squads (left) and the rival (right)."""

    starts_focused = True

    def __init__(self, stack: ScreenStack, race_session: ArmsRaceSession) -> None:
        super().__init__(stack)
        self.race_session = race_session
        self._battle: Match | None = None  # that has begun, and has not been settled
        self._seconds = 0.0
        put_rival_to_work(stack, race_session)
        self._scout()

    @property
    def race(self) -> ArmsRace:
        """The current state of the arms race."""
        return self.race_session.race

    def help(self) -> Help:
        return Help(_RULES)

    def before_leaving(self, leave: Callback) -> None:
        with errors_in_toast(self._stack, NOT_SAVED):
            self.race_session.close()
        leave()

    def update(self, seconds: float) -> None:
        self._seconds += seconds
        if not self._stack.canvas.calm:
            self._preview.update(seconds)
        if self._scouted != self._armies():
            self.rebuild()
        self.forecast.advance()

    def layout(self, canvas: Canvas) -> None:
        if battle := self._battle:
            self._settle()
            outcome = "won" if battle.result().winner == 0 else "did not win"
            self._stack.toast(f"They fought on without you, and {outcome}.")
        if self._scouted != self._armies():
            self._scout()
        super().layout(canvas)

    def build(self, canvas: Canvas) -> LayoutPart:
        race, level = self.race, self.race_session.level
        lives = Picture(self._paint_lives, (22 * LIVES, 20), "Your lives")
        score = Label(f"Won {race.won}  ·  best {race.best}", 15, theme.YELLOW, bold=True)
        restart = Button("New run…", self._choose_run, size="small", name="New run")
        if race.over:
            return self.page("Arms race", self._ending(), score, lives)
        about = Column(title(level.name, 15), note(level.about), gap=0)
        blue, ready = (
            "Your army" if race.player.counts else "A sample army",
            bool(next_battle(race)),
        )
        enemy = "the last rival" if race.to_answer else race.rival.name
        scouted = Banner(f"{blue} against {enemy}, in orange")
        field = Column(overhead(scouted), Stretch(self._preview.view.viewport))
        plan = "Change the plan…" if race.player.plan else "Make a plan…"
        buttons = Column(
            Button("Fight", self._fight, enabled=ready, primary=ready),
            Button(plan, self._draw_plan, enabled=ready, size="small", name="Plan"),
            gap=4,
        )
        outlook = forecast_line(self.forecast, self._outlook)
        launch = Column(
            Row(Stretch(about), buttons), outlook, note(_FORECAST) if ready else None, gap=4
        )
        middle = Column(Stretch(field), Panel(launch))
        ours, theirs = (
            FixedWidth(_COLUMN_WIDTH, Column(p, Stretch())) for p in (self._squads(), self._rival())
        )
        header = self.toolbar(
            Stretch(title(f"{_run_name(race)}: round {race.won + 1}")), score, lives, restart
        )
        return over(
            Picture(self._preview.view.draw), header, Stretch(Row(ours, Stretch(middle), theirs))
        )

    def _squads(self) -> LayoutPart:
        player = self.race.player
        raised = [kit for kit in kits() if kit in player.squads]

        def counts() -> list[int]:
            return [self.race.player.counts.get(kit, 0) for kit in raised]

        def put(picked: list[int]) -> None:
            self.race_session.pick(dict(zip(raised, picked, strict=True)))

        def squad(kit: str) -> LayoutPart:
            team, name = player.squads.get(kit), kits()[kit].label
            trained = f"Trained {clock_time(team.ticks)}" if team else "Recruits"
            train = Button(
                "Train",
                partial(self._train, kit),
                primary=not raised and kit == next(iter(kits())),
                name=f"Train: {kit}",
            )
            words = Column(Label(name, bold=True), aside(trained), gap=0)
            header = Row(_badge(kit, theme.OURS), Stretch(words), Pinned("center", train))
            slider = team and muster_slider(
                f"{kit_noun(kit).capitalize()}s to field", raised.index(kit), counts, put
            )
            return Column(header, slider or note(kits()[kit].about), gap=4)

        budget = title(f"{clock_time(self.race.budget)} of training to spend", 15, theme.YELLOW)
        parts = heading("Your squads"), budget, *map(squad, kits())
        return Panel(Column(*parts, gap=theme.PAD), outline=theme.BLUE)

    def _paint_lessons(self, trainer: RivalTrainer, canvas: Canvas, rect: FRect) -> None:
        """Draw a cell for each lesson that the rival may take. The one under way pulses."""
        done, glow = trainer.steps, 0.5 if canvas.calm else abs(self._seconds % 2 - 1)
        for lesson, cell in enumerate(cells(rect, int(trainer.budget), gap=3)):
            share = 1.0 if lesson < done else (0.15 + 0.45 * glow) * (lesson == done)
            canvas.box(cell, theme.mix(theme.CONTROL, theme.ORANGE, share), radius=3)

    def _rival(self) -> LayoutPart:
        race = self.race
        parts: list[LayoutPart] = [
            title(race.rival_name if race.to_answer else race.rival.name, colour=theme.ORANGE),
            note(f"“{race.style.motto}”"),
        ]
        if race.deal_due:
            parts += [heading("Before they train, choose a deal"), *map(self._offer, race.offers)]
        elif work := rival_at_work(self._stack):
            parts += [
                Picture(lambda c, rect: self._paint_lessons(work.trainer, c, rect), (0, 12)),
                Label(lambda: work.trainer.status()),
                note(_WHILE_IT_TRAINS),
            ]
        else:
            strength = f"{race.rival.size} soldiers, under a {race.rival_commander}"
            parts += [Label(strength, bold=True), note(_SCOUTING)]
        return Panel(Column(*parts), outline=theme.ORANGE)

    def _offer(self, deal: Deal) -> LayoutPart:
        def take() -> None:
            with errors_in_toast(self._stack, NOT_SAVED):
                self.race_session.change(self.race.dealt(deal))
            put_rival_to_work(self._stack, self.race_session)
            self.rebuild()

        return Column(Button(deal.label, take, size="small"), note(deal.about), gap=1)

    def _ending(self) -> LayoutPart:
        race = self.race
        record = "That is your best." if race.won == race.best > 0 else f"Your best is {race.best}."
        text = Paragraph(f"You won {count(race.won, 'round')}. {record}", 15)
        buttons = [
            Button("New run", self._choose_run, primary=True),
            Button("Copy this line", self._copy_boast),
            Button("Done", self.leave),
        ]
        parts = text, Paragraph(race.boast, colour=theme.YELLOW)
        return Pinned("center", result_card("The run is over", 1, parts, buttons))

    def _copy_boast(self) -> None:
        pygame.scrap.put_text(self.race.boast)
        self._stack.toast("Copied. Paste it to a friend.")

    def _armies(self) -> object:
        """Return a value that changes whenever the next battle does."""
        return self.race.player, self.race.rival, self.race.won, self.race.lost

    def _scout(self) -> None:
        """Start a preview and a forecast of the next battle.

        Until the player has an army, a weak team stands in for it in the preview.
        """
        race, self._scouted = self.race, self._armies()
        stand_ins = Army("", {RIFLE: cached_team("rookies")}, {RIFLE: race.side})
        self._preview = BattleShow(
            battle_of(race, race.player if race.player.counts else stand_ins)
        )
        self._preview.view.viewport.framing = False
        battle = next_battle(race)
        self.forecast = Forecast(lambda: battle)

    def _outlook(self) -> str:
        if self.race.to_answer:
            return "Choose a deal" if self.race.deal_due else "The rival is still training"
        if not self.race.player.counts:
            return "Train a squad to fight with"
        return forecast_text(self.forecast.record, "Your army wins")

    def _paint_lives(self, canvas: Canvas, rect: FRect) -> None:
        for life in range(LIVES):
            ink, size = (theme.PINK, 19) if life < LIVES - self.race.lost else (theme.HOVER, 13)
            art.icon(canvas, "heart", (rect.left + 22 * life + 10, rect.centery), size, ink)

    def _train(
        self, kit: str, begin: Callable[[ArmsRaceTraining], object] = lambda _: None
    ) -> None:
        session = ArmsRaceTraining(self.race_session, kit, self._stack.rng)
        begin(session)
        self._stack.visit(ArmsRaceDrillScreen(self._stack, session))

    def _draw_plan(self) -> None:
        def keep(plan: Plan | None) -> None:
            with errors_in_toast(self._stack, NOT_SAVED):
                self.race_session.set_plan(plan)

        self._stack.visit(PlanScreen(self._stack, self.race_session.match_spec(), 0, keep))

    def _fight(self) -> None:
        with errors_in_dialog(self._stack, "The battle cannot start"):
            battle, last_life = self.race_session.fight(), self.race.lost == LIVES - 1
            practice = (
                None if last_life else Practice(partial(self._drill, battle.spec), self._learn, ())
            )
            recorder = Recorder(battle, lambda _: self._settle())
            screen = _RoundScreen(self._stack, recorder, None, False, practice)
            screen.pace.paused, self._battle = True, battle
            self._stack.visit(screen)

    def _settle(self) -> None:
        battle, self._battle = self._battle, None
        with errors_in_toast(self._stack, NOT_SAVED):
            if battle:
                self.race_session.settle(battle)

    def _learn(self, lesson: BattleLesson, side: int) -> None:
        self._stack.go_home()
        self._train(self.race.player.mainstay, lambda session: session.study(lesson))
        self._stack.toast(lesson.about)

    def _drill(self, spec: MatchSpec, moment: Playback, side: int) -> None:
        self._stack.go_home()
        moment_drill = drill_of_moment(spec, moment, side)
        self._train(self.race.player.mainstay, lambda session: session.practise(moment_drill))

    def _choose_run(self) -> None:
        stack = self._stack

        def seeded(typed: str) -> None:
            if typed.isdecimal() and len(typed) < 18:
                self._new_run(int(typed))
            else:
                tell(stack, "That is not a seed", "A seed is a whole number of up to 17 digits.")

        ask = partial(ask_name, stack, "Which seed?", "", str(self.race.seed), "Start", seeded)
        choices: dict[str, Callback] = {
            "Today's run": lambda: self._new_run(date.today()),
            "Any run": lambda: self._new_run(stack.new_seed()),
            "From a seed…": ask,
        }
        text = (
            "Today's run has the same maps, rivals and deals for everyone. "
            "The squads of your present run go to the trash, under Teams."
        )
        Dialog(stack, "Start a new run?", text, choices, width=580).show()

    def _new_run(self, seed: int | date) -> None:
        stack = self._stack
        if all(set_aside(team, stack.toast) for team in self.race.player.squads.values()):
            if at_work := rival_at_work(stack):
                at_work.stop()
            _begin_race(stack, new_race(seed, self.race.best))


def _run_name(race: ArmsRace) -> str:
    return f"Arms race of {race.day}" if race.day else "Arms race"


def _badge(kit: str, paint: theme.Colour) -> LayoutPart:
    def draw(canvas: Canvas, rect: FRect) -> None:
        draw_badge(canvas, kit, paint, rect.center, 19)

    return Pinned("midtop", Picture(draw, (40, 40), every=9))
