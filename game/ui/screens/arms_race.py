"""The Arms race screen, where between battles the player scouts, trains and picks an army."""

from collections.abc import Callable
from functools import partial

from pygame import FRect

from game.control.reflexes import plain_words
from game.errors import InputError
from game.jobs.background import BackgroundRunner
from game.modes.playback import Playback
from game.modes.spec import MatchSpec
from game.play.arms_race import ArmsRaceSession, ArmsRaceTraining, new_race, next_battle
from game.play.backups import set_aside
from game.play.moments import drill_of_moment
from game.storage.arms_race import load_race, race_path
from game.training.arms_race import ALLOWANCE, EVEN_ROUNDS, LIVES, ArmsRace
from game.training.forecast import Forecast, forecast_text
from game.training.lessons import BattleLesson
from game.training.trainers.rival import RivalTrainer
from game.ui import art, theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens.battle import BattleScreen, Practice
from game.ui.screens.chrome import Screen, over
from game.ui.screens.dialogs import Dialog, errors_in_toast, offer_trash, tell
from game.ui.screens.forecast import forecast_line
from game.ui.screens.muster import muster_slider
from game.ui.screens.pickers import count
from game.ui.screens.race_drill import ArmsRaceDrillScreen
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
from game.worlds.arena.kits import describe_counts, kit_noun, kits
from game.worlds.arena.rules import TACTICAL_SIDE

_RULES = (
    f"Before each battle you get {clock_time(ALLOWANCE)} of training, to share among a squad for "
    "each kit. Then you pick twelve and fight. Each time you win, the rival trains against that "
    f"very army. You have {LIVES} lives, and after round {EVEN_ROUNDS} the rival starts to "
    "outnumber you. The run is kept when you leave."
)
_WHILE_IT_TRAINS = (
    "It stops once it is sure that it can beat you. Meanwhile you can train against its last army, "
    "or wait and see the new one."
)
_NOT_SAVED = "The run was not saved."
_COLUMN_WIDTH = 290


def open_race(stack: ScreenStack) -> None:
    """Open the saved arms race, or start a new one if there is none."""
    try:
        race = load_race()
    except InputError as error:
        offer_trash(
            stack, "The run cannot be opened", error, race_path(), partial(open_race, stack)
        )
        return
    if race:
        stack.show(ArmsRaceScreen(stack, race))
    else:
        _begin_race(stack, best=0)
        tell(stack, "Arms race", _RULES)


def _begin_race(stack: ScreenStack, best: int) -> None:
    stack.show(screen := ArmsRaceScreen(stack, new_race(stack.new_seed(), best)))
    with errors_in_toast(stack, _NOT_SAVED):
        screen.race_session.change(screen.race)


class ArmsRaceScreen(Screen):
    """A screen with the map between the player's squads (left) and the rival (right)."""

    starts_focused = True

    def __init__(self, stack: ScreenStack, race: ArmsRace) -> None:
        super().__init__(stack)
        self.race_session = ArmsRaceSession(race)
        self.runner = BackgroundRunner(lambda: stack.toast("The rival's training starts again."))
        self._trainer = self.race_session.rival_trainer()
        self._seconds = 0.0
        self._scout()

    @property
    def race(self) -> ArmsRace:
        """The current state of the arms race."""
        return self.race_session.race

    def help(self) -> Help:
        return Help(_RULES)

    def before_leaving(self, leave: Callback) -> None:
        self.runner.stop()
        with errors_in_toast(self._stack, _NOT_SAVED):
            self.race_session.close()
        leave()

    def update(self, seconds: float) -> None:
        self._seconds += seconds
        if not self._stack.canvas.calm:
            self._preview.update(seconds)
        self._train_rival()
        if self._scouted != self._armies():
            self.rebuild()
        self.forecast.advance()

    def layout(self, canvas: Canvas) -> None:
        if self._scouted != self._armies():
            self._scout()
        super().layout(canvas)

    def build(self, canvas: Canvas) -> LayoutPart:
        race, level = self.race, self.race_session.level
        lives = Picture(self._paint_lives, (22 * LIVES, 20), "Your lives")
        score = Label(f"Won {race.won}  ·  best {race.best}", 15, theme.YELLOW, bold=True)
        restart = Button("New run", self._ask_new_run, size="small")
        if race.over:
            return self.page("Arms race", self._ending(), score, lives)
        about = Column(title(level.name, 15), note(level.about), gap=0)
        blue = "Your army" if race.player.counts else "Stand-ins"
        scouted = Banner(
            f"{blue} against the rival's {'last ' * bool(self._trainer)}army, in orange"
        )
        field = Column(overhead(scouted), Stretch(self._preview.view.viewport))
        ready = bool(race.player.counts) and not self._trainer
        fight = Button("Fight", self._fight, enabled=ready, primary=ready, size="large")
        launch = Column(Row(Stretch(about), fight), forecast_line(self.forecast, self._outlook))
        middle = Column(Stretch(field), Panel(launch))
        ours, theirs = (
            FixedWidth(_COLUMN_WIDTH, Column(p, Stretch())) for p in (self._squads(), self._rival())
        )
        header = self.toolbar(
            Stretch(title(f"Arms race: round {race.won + 1}")), score, lives, restart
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

    def _train_rival(self) -> bool:
        """Let the rival train, if it has to. Return True if it has just finished."""
        if not (self._trainer and (trainer := self.runner.advance(self._trainer))):
            return False
        self._trainer = None if trainer.finished else trainer
        if trainer.finished:
            self.runner.stop()
            with errors_in_toast(self._stack, _NOT_SAVED):
                self.race_session.change(self.race.answered(trainer.result()))
            self._stack.sounds.play("milestone")
        return trainer.finished

    def _lessons_done(self) -> int:
        return self._trainer.steps if self._trainer else 0

    def _paint_lessons(self, canvas: Canvas, rect: FRect) -> None:
        """Draw a cell for each lesson that the rival may take. Those under way pulse."""
        done, glow = self._lessons_done(), 0.5 if canvas.calm else abs(self._seconds % 2 - 1)
        for lesson, cell in enumerate(cells(rect, int(RivalTrainer.budget), gap=3)):
            under_way = lesson < done + RivalTrainer.steps_per_job
            share = 1.0 if lesson < done else (0.15 + 0.45 * glow) * under_way
            canvas.box(cell, theme.mix(theme.CONTROL, theme.ORANGE, share), radius=3)

    def _rival(self) -> LayoutPart:
        race = self.race
        parts: list[LayoutPart] = [heading("The rival")]
        if self._trainer:
            parts += [
                Paragraph(lambda: self._trainer.status() if self._trainer else "", 15, bold=True),
                Picture(self._paint_lessons, (0, 12)),
                Label(
                    lambda: f"{self._lessons_done()} of at most {RivalTrainer.budget} lessons done"
                ),
                note(_WHILE_IT_TRAINS),
            ]
            return Panel(Column(*parts), outline=theme.ORANGE)
        parts.append(Paragraph(describe_counts(race.rival.counts), 15, theme.ORANGE, bold=True))
        for kit in race.rival.counts:
            words = Paragraph(plain_words(race.rival.squads[kit].genomes[0]), theme.SMALL)
            parts.append(Row(_badge(kit, theme.THEIRS), Stretch(words)))
        if race.changes:
            changes = (Paragraph(each, theme.SMALL, theme.YELLOW) for each in race.changes)
            parts += [heading("What it changed"), *changes]
        parts.append(note("Long guns beat rifles, rifles beat bats, and bats beat long guns."))
        return Panel(Column(*parts), outline=theme.ORANGE)

    def _ending(self) -> LayoutPart:
        race = self.race
        record = "That is your best." if race.won == race.best > 0 else f"Your best is {race.best}."
        text = Paragraph(f"You won {count(race.won, 'round')}. {record}", 15)
        buttons = [Button("New run", self._new_run, primary=True), Button("Done", self.leave)]
        return Pinned("center", result_card("The run is over", 1, [text], buttons))

    def _armies(self) -> object:
        """Return a value that changes whenever the next battle does."""
        return self.race.player, self.race.rival, self.race.won, self.race.lost

    def _scout(self) -> None:
        """Start a preview and a forecast of the next battle.

        Until the player has an army, a weak team stands in for it in the preview.
        """
        race, self._scouted = self.race, self._armies()
        ours = race.player.army if race.player.counts else cached_team("rookies")
        self._preview = BattleShow(
            self.race_session.level, ours.line_up(TACTICAL_SIDE), race.rival.army.soldiers
        )
        self._preview.view.viewport.framing = False
        battle = next_battle(race)
        self.forecast = Forecast(lambda: battle)

    def _outlook(self) -> str:
        if self._trainer:
            return "The rival is still training"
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
        self._stack.visit(ArmsRaceDrillScreen(self._stack, session, self._train_rival))

    def _fight(self) -> None:
        race_session = self.race_session
        spec, battle = race_session.match_spec(), race_session.fight()
        with errors_in_toast(self._stack, _NOT_SAVED):
            race_session.settle(battle)
        self._trainer = race_session.rival_trainer()
        if self._trainer:
            self.runner.advance(self._trainer)  # the rival trains while the battle is watched
        practice = Practice(partial(self._drill, spec), self._learn, ())
        settled = self._trainer or self.race.over
        self._stack.visit(
            BattleScreen(self._stack, battle, None, False, None if settled else practice)
        )

    def _learn(self, lesson: BattleLesson, side: int) -> None:
        self._stack.go_home()
        self._train(self.race.player.mainstay, lambda session: session.study(lesson))

    def _drill(self, spec: MatchSpec, moment: Playback, side: int) -> None:
        self._stack.go_home()
        moment_drill = drill_of_moment(spec, moment, side)
        self._train(self.race.player.mainstay, lambda session: session.practise(moment_drill))

    def _ask_new_run(self) -> None:
        text = "This one ends here. Its squads go to the trash, under Teams."
        Dialog(self._stack, "Start a new run?", text, {"New run": self._new_run}).show()

    def _new_run(self) -> None:
        stack = self._stack
        if all(set_aside(team, stack.toast) for team in self.race.player.squads.values()):
            self.runner.stop()
            _begin_race(stack, self.race.best)


def _badge(kit: str, paint: theme.Colour) -> LayoutPart:
    def draw(canvas: Canvas, rect: FRect) -> None:
        draw_badge(canvas, kit, paint, rect.center, 19)

    return Pinned("midtop", Picture(draw, (40, 40), every=9))
