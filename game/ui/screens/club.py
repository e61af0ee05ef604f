"""The Club screen, where the player joins a club, enters a team and follows the standings."""

import webbrowser
from functools import partial
from pathlib import Path

from game.errors import InputError
from game.names import safe_name
from game.net.club_client import ClubClient
from game.net.club_messages import Placing, SeasonTerms
from game.play.club_view import ClubNews, ClubView, save_new_maps, title_of
from game.storage.membership import membership_path
from game.storage.roster import roster
from game.training.team import Team
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens import pickers
from game.ui.screens.chrome import Screen
from game.ui.screens.club_dialogs import JoinForm, LadderBrowser, ask_club
from game.ui.screens.dialogs import Dialog, ask_text, discard, offer_trash, pick
from game.ui.widgets.base import Callback, LayoutPart
from game.ui.widgets.controls import Button, Switch
from game.ui.widgets.layer import Help
from game.ui.widgets.layout import Column, FixedWidth, Pinned, Row, Stretch
from game.ui.widgets.listing import Listing, ListItem
from game.ui.widgets.panel import Panel
from game.ui.widgets.text import Paragraph, heading, note, title
from game.ui.widgets.text_field import TextField
from game.worlds.arena.kits import kits

_ABOUT = (
    "Your team fights every other on each of the season's maps, in both colours, with the plans "
    "that it keeps for them. A new entry replaces your last. A rank with a question mark is "
    "provisional, and a lead of 400 in rating stands for ten wins to one."
)
_OPEN_TIP = "If this is on, other members can save your team, and train against it."
_WORST = 8


def open_club(stack: ScreenStack) -> None:
    """Show the Club screen, or say why the player's membership cannot be opened."""
    try:
        stack.show(ClubScreen(stack, ClubClient.of_player()))
    except InputError as error:
        problem = "Your club membership cannot be opened"
        offer_trash(stack, problem, error, membership_path(), partial(open_club, stack))


class ClubScreen(Screen):
    """The standings and the player's own team, or with no `client`, the form for joining."""

    def __init__(self, stack: ScreenStack, client: ClubClient | None) -> None:
        super().__init__(stack)
        self.view = ClubView(client) if client else None
        self.starts_focused = client is None
        self._rejoined = False  # a request that was not waited for may change the membership
        self._season = 0  # the number of the one on show
        self._form = JoinForm(stack, partial(open_club, stack), client.address if client else "")
        self._standings = Listing("Standings", [], "The standings will appear here.")
        self._worst = Listing("Worst match-ups", [], "They appear once your team has fought.")

    def help(self) -> Help:
        return Help(_ABOUT, {})

    def shown_files(self) -> list[Path]:
        return [membership_path()]

    def reload(self, path: Path) -> None:
        self._rejoined = True

    def update(self, seconds: float) -> None:
        if self._rejoined:
            open_club(self._stack)
        elif (view := self.view) and view.update(seconds):
            if view.news:
                self._fill_lists(view, view.news)
            self.rebuild()

    def build(self, canvas: Canvas) -> LayoutPart:
        if (view := self.view) is None or view.shut_out:
            form = self._form.part(view.trouble if view else "")
            return self.page("Club", Pinned("center", FixedWidth(520, Panel(form, 20))))
        news, about = view.news, _about_season(view.news) if view.news else view.client.address
        left = Column(note(about), Stretch(self._standings))
        right = FixedWidth(360, Panel(self._own_team(view)))
        tools = (
            Button("Get the maps", partial(self._get_maps, view), size="small", enabled=bool(news)),
            Button("Web page", partial(webbrowser.open, view.client.address), size="small"),
            Button("Leave", partial(self._offer_to_leave, view), size="small"),
        )
        name = f"Club: {safe_name(news.board.season.name)}" if news else "Club"
        body = Row(Stretch(Panel(left)), right, gap=theme.PAD)
        return self.page(
            name,
            body,
            *tools,
            hints="Pick any team to watch its battles. A rank with a question mark is provisional.",
        )

    def _own_team(self, view: ClubView) -> LayoutPart:
        news, own = view.news, view.news and view.news.own
        closed = bool(news and news.board.season.closed and not news.account.may_enter_late)
        enter = Button(
            "The season is closed" if closed else "Enter a team",
            partial(self._pick_team, view),
            primary=True,
            enabled=bool(news) and not closed and not view.trouble,
            name="Enter a team",
        )
        warning = Paragraph(
            view.trouble or (news.about_upload if news else ""), colour=theme.YELLOW
        )
        if not own:
            empty = f"You have no team in this season{' yet' * (not closed)}." if news else ""
            waiting = "Asking the club…" * (not news and not view.trouble)
            return Column(enter, warning, note(empty or waiting, theme.BODY), Stretch())
        opened = Switch(
            "Open its brains", lambda: own.open_brains, partial(self._open, view, own), _OPEN_TIP
        )
        rank = f"Rank {own.rank}{' (provisional)' * own.provisional}. " * bool(
            own.games
        ) + _figures(own)
        return Column(
            enter,
            warning,
            title(safe_name(own.name)),
            note(rank),
            opened,
            heading("Worst match-ups"),
            Stretch(self._worst),
        )

    def _fill_lists(self, view: ClubView, news: ClubNews) -> None:
        if news.board.season.number != self._season:
            self._season = news.board.season.number
            self._standings.show(0)
        browser, own = LadderBrowser(self._stack, view.client, news.board), news.own
        self._standings.items = [
            ListItem(
                f"{each.rank}{'?' if each.provisional else '.'} {title_of(each)}"
                + "  ·  yours" * (each == own)
                + "  ·  open" * bool(each.open_brains and each.member),
                _figures(each),
                partial(browser.show_team, each),
            )
            for each in news.board.standings
        ]
        self._worst.items = (
            [browser.item_for(own, m) for m in news.match_ups[:_WORST]] if own else []
        )

    def _pick_team(self, view: ClubView) -> None:
        def chosen(path: Path) -> None:
            pickers.open_team(self._stack, path, partial(self._confirm, view))

        items = [pickers.saved_item(each, chosen) for each in roster()]
        empty = (
            "You have no team on this computer. Train one under Train, on the Scrimmage page, and "
            "save it. To bring one from another computer, paste its code under Teams."
        )
        pick(self._stack, "Enter a team", items, empty)

    def _confirm(self, view: ClubView, team: Team) -> None:
        def send(seed: int) -> None:
            request = partial(view.client.submit, team, seed, only_in=season.number)
            ask_club(self._stack, f"Entering {team.name}", request, lambda _: view.refresh())

        def send_recipe(seed: str) -> None:
            if seed.isdecimal():
                send(int(seed))
            else:
                self._confirm(view, team)
                self._stack.toast("A seed is a whole number, such as 7.")

        assert view.news
        view.refresh()
        season, name = view.news.board.season, f"Enter {team.name}?"
        text = " It replaces your last entry." * bool(view.news.own)
        if season.recipe_seconds:
            text = (
                _about_recipe(team, season)
                + text
                + " The seed is any whole number, and decides the training's luck."
            )
            field = partial(TextField, "Seed", str(self._stack.new_seed() % 10_000), longest=9)
            ask_text(self._stack, name, text, field, "Enter", send_recipe)
        else:
            Dialog(
                self._stack, name, _about_plans(team, season) + text, {"Enter": partial(send, 0)}
            ).show()

    def _open(self, view: ClubView, own: Placing, opened: bool) -> None:
        request = partial(view.client.set_brains_open, own.entry, opened)
        ask_club(self._stack, "Telling the club", request, lambda _: view.refresh())

    def _get_maps(self, view: ClubView) -> None:
        def say(names: list[str]) -> None:
            saved = f"Saved among your levels: {', '.join(names)}."
            self._stack.toast(saved if names else "You already have all of this season's maps.")

        ask_club(self._stack, "Fetching the maps", partial(save_new_maps, view.client), say)

    def _offer_to_leave(self, view: ClubView) -> None:
        stack, again = self._stack, partial(open_club, self._stack)
        choices: dict[str, Callback] = {
            "Only sign out": partial(discard, stack, membership_path(), again),
            "Delete my account": partial(
                ask_club, stack, "Leaving", view.client.leave, lambda _: again()
            ),
        }
        text = (
            "If you only sign out, your entries stay, and the organiser can invite you back. "
            "Deleting your account removes your name, your entries and their battles from the club "
            "for good. Your teams stay on this computer either way."
        )
        Dialog(stack, "Leave the club?", text, choices).show()


def _figures(placing: Placing) -> str:
    if not placing.games:
        return "It has not fought yet."
    low, high = placing.interval
    return f"Rating {placing.rating} ({low} to {high}). Won {placing.won:,} of {placing.games:,}."


def _about_season(news: ClubNews) -> str:
    season, pending = news.board.season, news.board.pending
    sentences = [f"You are {safe_name(news.account.member)}."]
    sentences += [f"The season is played on {', '.join(map(safe_name, season.maps))}."]
    if season.recipe_seconds:
        sentences += ["You enter a recipe, and the club does the training."]
    if season.hidden_maps and not season.closed:
        sentences += [
            f"After the deadline, it adds {pickers.count(season.hidden_maps, 'hidden map')}."
        ]
    if allowed := [kit.label.lower() for name, kit in kits().items() if name in season.kits]:
        sentences += [f"It allows only these kits: {', '.join(allowed)}."] * (
            len(allowed) < len(kits())
        )
    if season.deadline and not season.closed:
        sentences += [
            f"Entries close on {pickers.date_text(season.deadline.timestamp())}, your time."
        ]
    return " ".join([*sentences, f"Battles still to play: {pending:,}." * bool(pending)])


def _about_plans(team: Team, season: SeasonTerms) -> str:
    planned = sum(name in team.plans for name in season.maps)
    plans = f" It takes its {pickers.count(planned, 'plan')} with it." * bool(planned)
    return f"Its brains go to the club's server, and stay private unless you open them.{plans}"


def _about_recipe(team: Team, season: SeasonTerms) -> str:
    level = f" on {team.level.name}" if team.level else ""
    return (
        f"This season takes recipes. The club trains new recruits{level} for "
        f"{season.recipe_seconds:,} game seconds, with this team's kit and sliders."
    )
