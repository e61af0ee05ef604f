"""The club's dialogs: joining, waiting for an answer, and looking through teams and battles."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import TypeVar

from game.errors import InputError
from game.jobs.threads import in_background
from game.names import safe_name
from game.net.club_client import ClubClient
from game.net.club_messages import (
    LONGEST_MEMBER_NAME,
    VERDICTS,
    VOID,
    ClubStandings,
    MatchUp,
    Placing,
    record_in,
)
from game.play.club_view import title_of
from game.training.team import Team
from game.ui import theme
from game.ui.screen_stack import ScreenStack
from game.ui.screens import pickers
from game.ui.screens.battle import BattleScreen
from game.ui.screens.dialogs import Dialog, errors_in_dialog, pick
from game.ui.widgets.base import Callback, LayoutPart
from game.ui.widgets.controls import Button
from game.ui.widgets.layout import Column
from game.ui.widgets.listing import ListItem
from game.ui.widgets.text import Paragraph, heading, note, title
from game.ui.widgets.text_field import TextField

T = TypeVar("T")

_ABOUT = (
    "A club is a ladder that a class or a community runs for itself. You enter a team, and it "
    "fights every other. The club's organiser gives you its address and an invite."
)


def ask_club(
    stack: ScreenStack, doing: str, request: Callable[[], T], then: Callable[[T], object]
) -> None:
    """Make a request behind a dialog that says what the game is `doing`, and pass on its result.

    If the player stops waiting, the request still goes through, and its result is dropped.
    """

    def collect() -> None:
        if answer.done():
            stack.close(dialog)
            with errors_in_dialog(stack, "That did not work"):
                then(answer.result())

    answer = in_background(request)
    dialog = Dialog(
        stack, doing, "The club should answer in a moment.", dismiss="Stop waiting", work=collect
    )
    dialog.show()


class JoinForm:
    """The fields for joining a club. `on_joined` is called once the membership is saved."""

    def __init__(self, stack: ScreenStack, on_joined: Callback, address: str) -> None:
        self._stack, self._on_joined = stack, on_joined
        limits = {"Address": 200, "Invite": 100, "Your name": LONGEST_MEMBER_NAME}
        self._fields = [
            TextField(name, address * (name == "Address"), self._join, most)
            for name, most in limits.items()
        ]

    def part(self, trouble: str) -> LayoutPart:
        """Return the form, headed by any `trouble` that has brought the player back to it."""
        fields = (Column(heading(field.name), field, gap=2) for field in self._fields)
        return Column(
            title("Join a club"),
            Paragraph(trouble, colour=theme.YELLOW) if trouble else note(_ABOUT, theme.BODY),
            *fields,
            note("Everybody with the club's link will see your name, so a nickname is fine."),
            Button("Join", self._join, primary=True),
            note("To run a club yourself, see “A club for a class” in the manual."),
        )

    def _join(self) -> None:
        address, invite, name = texts = [field.text.strip() for field in self._fields]
        with errors_in_dialog(self._stack, "That did not work"):
            if not all(texts):
                raise InputError("Fill in the address, the invite and your name.")
            request = partial(ClubClient(address).join, invite, name)
            ask_club(self._stack, "Joining", request, lambda _: self._on_joined())


class LadderBrowser:
    """Leads from a team on the `board` to its opponents, and from those to each battle."""

    def __init__(self, stack: ScreenStack, client: ClubClient, board: ClubStandings) -> None:
        self._stack, self._client, self._board = stack, client, board
        self._placings = {each.entry: each for each in board.standings}

    def show_team(self, team: Placing) -> None:
        """List a team's match-ups, and offer its soldiers if its brains are open."""

        def show(match_ups: list[MatchUp]) -> None:
            items = [self.item_for(team, m) for m in match_ups if m.opponent in self._placings]
            if team.open_brains and team.member:
                about = "Its brains are open. It goes under Teams, to fight or to train against."
                items.insert(0, ListItem("Save this team", about, partial(self._save, team)))
            text = "These are its match-ups, worst first. Pick one to watch its battles."
            pick(self._stack, title_of(team), items, "It has not fought yet.", text)

        ask_club(self._stack, "Fetching", partial(self._client.match_ups, team.entry), show)

    def item_for(self, team: Placing, match_up: MatchUp) -> ListItem:
        """Return a row for one of a team's match-ups, which lists its battles when it is picked."""
        detail = "Won {}, tied {}, lost {}".format(*record_in(match_up.results))
        show = partial(self._show_battles, team, match_up)
        return ListItem(f"Against {title_of(self._placings[match_up.opponent])}", detail, show)

    def _show_battles(self, team: Placing, match_up: MatchUp) -> None:
        maps = [safe_name(name) for name in self._board.season.maps for _ in range(2)]
        items = [
            ListItem(
                f"{VERDICTS.get(result, result)} on {level}",
                f"{safe_name(team.name)} played in {match_up.colour_in(number)}.",
                partial(self._watch, match_up.pairing, number),
            )
            for number, (result, level) in enumerate(zip(match_up.results, maps, strict=False))
            if result != VOID
        ]
        names = (safe_name(each.name) for each in (team, self._placings[match_up.opponent]))
        pick(self._stack, " against ".join(names), items, text="Pick a battle to watch it.")

    def _watch(self, pairing: int, battle: int) -> None:
        stack, request = self._stack, partial(self._client.replay, pairing, battle)
        ask_club(
            stack, "Fetching the battle", request, lambda it: stack.visit(BattleScreen(stack, it))
        )

    def _save(self, team: Placing) -> None:
        def save(fetched: Team) -> None:
            pickers.save_new(self._stack, replace(fetched, name=title_of(team), borrowed=True))

        ask_club(self._stack, "Fetching the team", partial(self._client.team, team.entry), save)
