"""The screen on which the player hosts a live game, or finds one to join."""

from functools import partial

from game import VERSION
from game.errors import InputError
from game.jobs.threads import in_background
from game.net import addresses
from game.net.discovery import GameFinder, NearbyGame
from game.play.live.hosting import HostedRoom
from game.play.live.visit import join_room
from game.storage.levels import built_in_map
from game.storage.roster import latest_team
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens.chrome import Screen
from game.ui.screens.dialogs import Dialog, errors_in_dialog, tell
from game.ui.screens.live.lobby import open_lobby
from game.ui.widgets.base import Callback, LayoutPart
from game.ui.widgets.controls import Button
from game.ui.widgets.layer import Help
from game.ui.widgets.layout import Column, FixedWidth, Grid, Pinned, Row, Stretch
from game.ui.widgets.listing import Listing, ListItem
from game.ui.widgets.panel import Panel
from game.ui.widgets.text import heading, note, title
from game.ui.widgets.text_field import TextField

_ABOUT = (
    "Each of you plays in your own window. One hosts, and tells the other a short code. You can "
    "command armies against each other, spar, or race to train the same recruits."
)
_INTERNET = (
    "This works at once on a home network. Over the internet, you both need to be on one "
    f"VPN, or the host's router must forward TCP port {addresses.LIVE_PORT}."
)


class FriendsScreen(Screen):
    """Offers to host or to join. Nothing touches the network until one of them is pressed."""

    starts_focused = True

    def help(self) -> Help:
        return Help(f"{_ABOUT} {_INTERNET}")

    def build(self, canvas: Canvas) -> LayoutPart:
        def choice(name: str, about: str, action: Callback) -> LayoutPart:
            return Column(Button(name, action, size="large"), note(about))

        join = partial(self._stack.visit, JoinScreen(self._stack))
        choices = (
            choice("Host", "You choose the map and the game, and get a code.", self._host),
            choice("Join", "Find a friend's game, to play in it or to watch.", join),
        )
        column = Column(note(_ABOUT, theme.BODY), Grid(choices, gap=16), note(_INTERNET), gap=16)
        return self.page("Play a friend", Pinned("center", FixedWidth(620, Panel(column, 20))))

    def _host(self) -> None:
        stack, ports = self._stack, [addresses.LIVE_PORT, 0]
        room = HostedRoom(
            latest_team(), built_in_map("depot"), stack.new_seed(), addresses.EVERYWHERE, ports
        )

        def enter() -> None:
            if room.address.done():
                stack.close(dialog)
                with errors_in_dialog(stack, "The game cannot be hosted"):
                    open_lobby(stack, room.enter(), room.close)

        text = "If your computer asks whether Drillyard may use the network, say yes."
        dialog = Dialog(stack, "Opening your game", text, work=enter, on_dismiss=room.close)
        dialog.show()


class JoinScreen(Screen):
    """Lists the games on the local network, and takes an address and a code."""

    def __init__(self, stack: ScreenStack) -> None:
        super().__init__(stack)
        self._finder: GameFinder | None = None
        self._games: list[NearbyGame] = []
        empty = "None yet. Ask your friend to press Host, or type the address that they are shown."
        self._list = Listing("Games nearby", [], empty)
        join = partial(self._join, watching=False)
        self._address, self._code = (TextField(name, "", join, 100) for name in ("Address", "Code"))

    def help(self) -> Help:
        return Help(f"Pick a game, or type its address, and then type its code. {_INTERNET}")

    def update(self, seconds: float) -> None:
        self._finder = self._finder or GameFinder()
        if (games := self._finder.games) != self._games:
            self._games, self._list.items = games, list(map(self._item_for, games))
            self.rebuild()

    def before_leaving(self, leave: Callback) -> None:
        self._stop_looking()
        leave()

    def build(self, canvas: Canvas) -> LayoutPart:
        buttons = (
            Button("Join", partial(self._join, watching=False), primary=True),
            Button("Watch", partial(self._join, watching=True)),
        )
        fields = (Column(heading(each.name), each, gap=2) for each in (self._address, self._code))
        form = Panel(Column(title("Join a game"), *fields, Grid(buttons), Stretch()), 16)
        nearby = Panel(Column(title("On this network"), Stretch(self._list)), 16)
        return self.page("Join", Row(Stretch(nearby), FixedWidth(380, form), gap=theme.PAD))

    def _item_for(self, game: NearbyGame) -> ListItem:
        def choose() -> None:
            self._address = TextField("Address", game.address, partial(self._join, False), 100)
            self.rebuild()
            self.focus = self._code

        other = f"  ·  It needs version {game.version}, and you have {VERSION}."
        return ListItem(game.name, game.address + other * (game.version != VERSION), choose)

    def _join(self, watching: bool) -> None:
        stack, address, code = self._stack, self._address.text.strip(), self._code.text.strip()

        def enter() -> None:
            visit.update()
            if visit.ended is not None:
                stack.close(dialog)
                tell(stack, "You did not get in", f"{visit.ended}.")
            elif visit.terms:
                self._stop_looking()
                open_lobby(stack, visit)

        with errors_in_dialog(stack, "You did not get in"):
            if not (address and code):
                raise InputError("Fill in the address and the code that the host is shown.")
            visit = join_room(address, code, latest_team(), watching)
            text = f"Waiting for an answer from {address}."
            dialog = Dialog(stack, "Joining", text, work=enter, on_dismiss=visit.leave)
            dialog.show()

    def _stop_looking(self) -> None:
        if self._finder:
            in_background(self._finder.close)
        self._finder = None
