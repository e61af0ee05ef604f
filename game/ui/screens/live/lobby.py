"""The lobby of a live game, which also leads the player into each race and battle."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from game.modes.plans import Plan
from game.modes.spec import battle_map
from game.names import safe_name
from game.net.live.messages import HOST, LiveMode, NotReady, RoomTerms, SeatState
from game.net.live.room import map_in
from game.play.live.feed import BattleFeed
from game.play.live.visit import RoomVisit, terms_for
from game.storage import library
from game.storage.roster import latest_squad
from game.training.team import Team
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens import level_pickers, pickers
from game.ui.screens.chrome import Screen
from game.ui.screens.dialogs import Dialog, errors_in_toast, tell
from game.ui.screens.kit_choice import kit_buttons
from game.ui.screens.live.battle import LiveBattleScreen, ready_button, series_text
from game.ui.screens.live.race import RaceScreen, progress_text
from game.ui.screens.loading import once_ready
from game.ui.screens.plan import PlanScreen, save_plan
from game.ui.views.chart import clock_time
from game.ui.views.ground import Ground
from game.ui.views.map_preview import MapPreview
from game.ui.widgets.base import Callback, LayoutPart
from game.ui.widgets.cards import Gallery
from game.ui.widgets.controls import Button, option
from game.ui.widgets.layer import Help
from game.ui.widgets.layout import Column, FixedWidth, Grid, Row, Stretch
from game.ui.widgets.listing import ListItem
from game.ui.widgets.panel import Panel
from game.ui.widgets.text import Label, Paragraph, heading, note, title
from game.worlds.world import TICKS_PER_SECOND

_ERRAND = "Live game"
_MODES = {
    LiveMode.BATTLE: ("Battle", "Each of you commands an army."),
    LiveMode.SPAR: ("Spar", "The guest plays one soldier by keyboard, against the host's team."),
    LiveMode.RACE: (
        "Race",
        "You each have five minutes to train the same recruits. Then your two squads fight.",
    ),
}
_SERIES = {1: "One battle", 2: "Best of 3", 3: "Best of 5"}
_SIZES, _SPARRING_SIZES = (6, 12, 24), (1, 3, 6)
_BRAINS = "The guest's brains go to the host's computer. Neither of you is shown the other's plan."


def open_lobby(stack: ScreenStack, visit: RoomVisit, on_close: Callable[[], object] = int) -> None:
    """Show the lobby of a room that the player is entering. `on_close` is called on leaving it."""
    stack.visit(lobby := LobbyScreen(stack, visit, on_close))
    stack.errands[_ERRAND] = lobby


def start_in_lobby(visit: RoomVisit, stack: ScreenStack) -> None:
    """Open a lobby in a new window, as soon as the game's kernels are loaded."""
    once_ready(stack, partial(open_lobby, stack, visit))


class LobbyScreen(Screen):
    """The terms, the two seats and the Ready button.

    It is also an `Errand`, so the room is followed whichever screen or dialog is on top.
    """

    def __init__(
        self, stack: ScreenStack, visit: RoomVisit, on_close: Callable[[], object]
    ) -> None:
        super().__init__(stack)
        self.visit, self._on_close, self._ground = visit, on_close, Ground()
        latest = latest_squad()
        self._path = latest if latest and latest == library.saved_as(visit.team.name) else None
        self._shown: BattleFeed | None = None
        self._race: RaceScreen | None = None
        self._built_for: object = None

    def advance(self) -> None:
        """Follow the room, and take the player to any race or battle that has begun."""
        stack, visit = self._stack, self.visit
        visit.update()
        while visit.objections:
            stack.toast(f"{visit.objections.pop(0)}.")
        race = visit.state.race if visit.seat is not None else None
        if self._race and not self._race.follow(race):
            self._race = None
            stack.return_to(self)
        if (begun := visit.state.race) and begun.seed != visit.raced and visit.seat is None:
            stack.return_to(self)
            visit.raced = begun.seed
        if race and race.seed != visit.raced and not visit.state.fighting:
            stack.return_to(self)
            self._race, self._path = RaceScreen(stack, visit, race.seed), None
            stack.visit(self._race)
        if (feed := visit.feed) is not self._shown and feed and visit.state.fighting:
            stack.return_to(self)
            self._shown = feed
            stack.visit(LiveBattleScreen(stack, visit, feed))

    def status(self) -> str:
        """Return what the menu would say about the errand."""
        return "In a live game"

    def stop(self) -> None:
        """Leave the room."""
        self._stack.errands.pop(_ERRAND, None)
        self.visit.leave()
        self._on_close()

    def update(self, seconds: float) -> None:
        visit = self.visit
        if (reason := visit.ended) is not None:
            self.leave()
            if reason:
                tell(self._stack, "The game is over", f"{reason}.")
        elif (
            shown := (visit.terms, visit.state, visit.team, visit.link.connected)
        ) != self._built_for:
            self._built_for = shown
            self.rebuild()

    def before_leaving(self, leave: Callback) -> None:
        def go() -> None:
            self.stop()
            leave()

        if self.visit.seat is not None and self.visit.other.present and self.visit.ended is None:
            what = "the game for your friend too" if self.visit.seat == HOST else "the series"
            text = f"That ends {what}."
            Dialog(self._stack, "Leave this game?", text, {"Leave": go}, dismiss="Stay").show()
        else:
            go()

    def help(self) -> Help:
        return Help(f"The host chooses the game. It starts when both players are ready. {_BRAINS}")

    def build(self, canvas: Canvas) -> LayoutPart:
        visit = self.visit
        if (terms := visit.terms) is None:
            return self.page("Lobby", Panel(note("Connecting…", theme.BODY)))
        level, ours = visit.level, visit.seat or HOST
        has_army = visit.seat is not None and not (visit.spars or visit.awaits_race)
        plan = visit.plan if has_army else None
        preview = MapPreview(level, ours, (), self._ground, plan)
        card = ListItem(
            level.name,
            level.about,
            self._pick_map,
            preview=lambda: preview,
            badge="Click to change" if self._may_choose else "Map",
        )
        middle = Column(
            Stretch(Gallery("Map", [card], 1, 1)), Panel(self._terms(terms)), gap=theme.PAD
        )
        seats = Column(
            Panel(self._own_seat(terms), outline=theme.BLUE),
            Stretch(Panel(self._other_seat(), outline=theme.ORANGE)),
            gap=theme.PAD,
        )
        body = Row(Stretch(middle), FixedWidth(340, seats), gap=theme.PAD)
        name = f"Lobby: {series_text(visit)}" if visit.own.wins + visit.other.wins else "Lobby"
        return self.page(name, body, hints=_BRAINS * (terms.mode != LiveMode.SPAR))

    def _terms(self, terms: RoomTerms) -> LayoutPart:
        def row(name: str, field: str, labels: dict[Any, str]) -> LayoutPart:
            get, put = partial(getattr, terms, field), lambda value: self._choose(**{field: value})
            choices = (
                option(
                    label, value, get, put, size="small", enabled=self._may_choose or get() == value
                )
                for value, label in labels.items()
            )
            return Row(FixedWidth(80, Label(name, bold=True)), Stretch(Grid(choices, gap=3)))

        sparring = terms.mode == LiveMode.SPAR
        sizes = sorted({terms.soldiers, *(_SPARRING_SIZES if sparring else _SIZES)})
        return Column(
            row("Game", "mode", {mode: label for mode, (label, _) in _MODES.items()}),
            row(
                "Soldiers",
                "soldiers",
                {n: f"{n} {'against 1' if sparring else 'a side'}" for n in sizes},
            ),
            row("Series", "wins_needed", _SERIES),
            Label(_MODES[terms.mode][1], theme.SMALL, theme.MUTED),
            gap=4,
        )

    def _own_seat(self, terms: RoomTerms) -> LayoutPart:
        visit, free = self.visit, not self.visit.own.ready
        if visit.seat is None:
            return Column(
                heading("The host"), note(_readiness(visit, visit.own, "The host"), theme.BODY)
            )
        racing = terms.mode == LiveMode.RACE
        parts: list[LayoutPart] = [heading("You"), ready_button(self._stack, visit, "Ready")]
        if visit.spars:
            parts += [kit_buttons(lambda: visit.kit, self._set_kit, "Your kit")]
        elif visit.awaits_race:
            parts += [note("The race starts when you are both ready.", theme.BODY)]
        else:
            plan = "Change the plan…" if visit.plan else "Make a plan…"
            choose = partial(pickers.pick_team, self._stack, "Choose a team", self._load)
            buttons = (
                Button("Change the team…", choose, size="small", enabled=free and not racing),
                Button(plan, self._draw_plan, size="small", enabled=free, name="Plan"),
            )
            about = f"{pickers.kit_and_time(visit.team).capitalize()} of training"
            parts += [title(visit.team.name), note(about), Grid(buttons, gap=3)]
        return Column(*parts, gap=6)

    def _other_seat(self) -> LayoutPart:
        visit = self.visit
        who = "The guest" if visit.seat is None else "Your friend"
        lost = "The connection is lost. Trying again…"
        news = _readiness(visit, visit.other, who) if visit.link.connected else lost
        parts: list[LayoutPart | None] = [heading(who), Paragraph(news)]
        if visit.invitation:
            address, code = visit.invitation
            parts += [heading("To join or watch"), title(f"Code: {code}", 26, theme.YELLOW)]
            parts += [
                Label(f"Address: {address}"),
                note("They press Friend on the menu, and then Join."),
            ]
        watchers = visit.state.watchers
        return Column(
            *parts, note(f"Watching: {watchers}.") if watchers else None, Stretch(), gap=6
        )

    @property
    def _may_choose(self) -> bool:
        return self.visit.seat == HOST

    def _choose(self, **fields: object) -> None:
        """Change some of the terms, which also starts a new series."""
        visit = self.visit
        if not (self._may_choose and (terms := visit.terms)):
            return
        if "mode" in fields:
            usual = terms_for(visit.level).soldiers
            fields["soldiers"] = _SPARRING_SIZES[1] if fields["mode"] == LiveMode.SPAR else usual
        with errors_in_toast(self._stack, "That cannot be played on"):
            if (changed := replace(terms, **fields)) == terms:
                return
            map_in(changed)
            send, score = partial(visit.link.send, changed), series_text(visit)
            if visit.state.race:
                text = "A change calls off the race. Both squads are kept under Teams."
                Dialog(self._stack, "Call off the race?", text, {"Call it off": send}).show()
            elif visit.series_over or not visit.own.wins + visit.other.wins:
                send()
            else:
                text = f"The series is {score}, and a change starts it again."
                Dialog(self._stack, "Start a new series?", text, {"Start again": send}).show()

    def _pick_map(self) -> None:
        def take(chosen: level_pickers.ChosenLevel) -> None:
            self._choose(level=terms_for(battle_map(chosen.level)).level)

        if self._may_choose:
            level_pickers.pick_level(
                self._stack, take, "Choose a map", "battle territory", self.visit.level.name
            )
        else:
            self._stack.toast("The host chooses the map.")

    def _set_kit(self, kit: str) -> None:
        self.visit.kit = kit
        self.visit.link.send(NotReady())

    def _load(self, path: Path) -> None:
        def take(team: Team) -> None:
            self.visit.team, self._path = team, path

        pickers.open_team(self._stack, path, take)

    def _draw_plan(self) -> None:
        visit, level = self.visit, self.visit.level

        def keep(plan: Plan | None) -> None:
            visit.team = visit.team.with_plan(level, plan)
            save_plan(self._stack, self._path, level, plan)

        self._stack.visit(PlanScreen(self._stack, visit.rehearsal(), visit.seat or HOST, keep))


def _readiness(visit: RoomVisit, seat: SeatState, who: str) -> str:
    if not seat.present:
        return f"{who} is not here."
    if (race := visit.state.race) and not seat.army:
        left = clock_time(race.seconds_left * TICKS_PER_SECOND)
        return f"{progress_text(who, seat.progress)}. The race has {left} to go."
    army = f", with {safe_name(seat.army)}" * bool(seat.army)
    return f"{who} is ready{army}." if seat.ready else f"{who} is here, and is not ready yet."
