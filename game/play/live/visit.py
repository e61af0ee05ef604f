"""One person's visit to a room, as its host, its guest or a watcher."""

import time
from dataclasses import replace

from game import VERSION
from game.control.person import PlayerIntent
from game.errors import InputError, printable
from game.modes.plans import Plan
from game.modes.recording import Recording
from game.modes.spec import MatchSpec
from game.net.live import messages, snapshots
from game.net.live.link import RoomLink
from game.net.live.messages import GUEST, HOST, Goodbye, LiveMode, RoomState, RoomTerms, SeatState
from game.net.live.room import map_in
from game.play.live.feed import BattleFeed, RemotePost
from game.storage.decoding import reading
from game.storage.json_parsing import raw_table
from game.storage.levels import level_table
from game.storage.uploads import encode_line_up
from game.training.team import Team
from game.worlds.arena.kits import RIFLE
from game.worlds.levels import BattleMap

_RECEIPT_EVERY = 10  # ticks


def terms_for(
    level: BattleMap, mode: LiveMode = LiveMode.BATTLE, soldiers: int = 0, wins_needed: int = 1
) -> RoomTerms:
    """Return a room's terms. With no number of `soldiers`, each side has the map's usual one."""
    soldiers = soldiers or min(level.usual_side, messages.MOST_SOLDIERS)
    return RoomTerms(mode, bytes(raw_table(level_table(level))), soldiers, wins_needed)


def join_room(
    address: str, code: str, team: Team, watching: bool = False, headless: bool = False
) -> "RoomVisit":
    """Start to join a room. Raises `InputError` if the address is not well formed."""
    return RoomVisit(RoomLink(address, messages.Hello(VERSION, code, watching, headless)), team)


class RoomVisit:
    """Follows a room over a `link`, for a player who brings a `team`. Call `update` very often.

    A host also has the `invitation` to pass on, which is the address and the code.
    """

    def __init__(
        self, link: RoomLink, team: Team, invitation: tuple[str, str] | None = None
    ) -> None:
        self.link, self.team, self.invitation, self.kit = link, team, invitation, RIFLE
        self.seat: int | None = None
        """The player's seat, or None for a watcher."""
        self.terms: RoomTerms | None = None
        """The host's terms, or None until the room has let the player in."""
        self.level: BattleMap
        self.state = RoomState()
        self.feed: BattleFeed | None = None
        """The battle in progress, or else the last one."""
        self.post: RemotePost | None = None
        self.review = ""
        self.objections: list[str] = []
        """What the room has refused, and why. Whoever shows these removes them."""
        self.ended: str | None = None
        """Why the visit is over, once it is. It is "" if the player has left."""
        self.raced: int | None = None
        """The seed of the last race that the player has started."""
        self.last_finished: Recording | None = None
        self._updated_at = time.monotonic()
        self._confirmed = 0  # the last tick that the room knows has arrived
        self._intent = PlayerIntent()

    @property
    def own(self) -> SeatState:
        """The state of the player's seat, or for a watcher of the host's."""
        return self.state.seats[self.seat or HOST]

    @property
    def other(self) -> SeatState:
        """The state of the other seat."""
        return self.state.seats[1 - (self.seat or HOST)]

    @property
    def spars(self) -> bool:
        """Whether the player takes a soldier in person, and so brings no army."""
        return self.seat == GUEST and self.terms is not None and self.terms.mode == LiveMode.SPAR

    @property
    def awaits_race(self) -> bool:
        """Whether the game is a race that has not begun, so that nobody has an army yet."""
        return self.terms is not None and self.terms.mode == LiveMode.RACE and not self.state.race

    @property
    def series_over(self) -> bool:
        """Whether somebody has won enough battles, so that the next starts a new series."""
        return bool(self.terms and max(self.own.wins, self.other.wins) >= self.terms.wins_needed)

    @property
    def plan(self) -> Plan | None:
        """The team's plan for the room's map."""
        return self.team.plans.get(self.level.name)

    def rehearsal(self) -> MatchSpec:
        """Return the next battle with the player's army on both sides, to draw a plan on."""
        assert self.terms
        side = self.team.side(self.terms.soldiers, on=self.level)
        return MatchSpec(self.level, (side, side), 0).with_side(
            1 - (self.seat or HOST), name="copies of your team", plan=None
        )

    def get_ready(self) -> None:
        """Send the army and its plan for this map. Raises `InputError` if they cannot fight."""
        assert self.terms
        if self.spars or self.awaits_race:
            self.link.send(messages.Ready(self.terms.number, kit=self.kit))
            return
        plan = self.rehearsal().sides[self.seat or HOST].plan
        army = encode_line_up(replace(self.team, plans={}), self.terms.soldiers)
        if len(army) > messages.LARGEST_REQUEST // 2:
            raise InputError(f"{self.team.name}: its brains are too large to send")
        self.link.send(messages.Ready(self.terms.number, army, plan))

    def steer(self, intent: PlayerIntent) -> None:
        """Say what the player's own soldier is to do, if that has changed."""
        if intent != self._intent:
            self._intent = intent
            self.link.send(messages.Steer(*intent))

    def leave(self) -> None:
        """Leave the room for good. If the player is its host, it closes."""
        self.link.send(Goodbye())
        self.ended = self.ended or ""

    def update(self) -> None:
        """Take in the news, move the picture on, and send any new orders. This never blocks."""
        try:
            with reading("The host sent something that this game cannot use"):
                for news in self.link.news():
                    if self.ended is None:
                        self._take(news)
        except InputError as error:
            self.ended = printable(str(error))
            self.leave()
        seconds, self._updated_at = time.monotonic() - self._updated_at, time.monotonic()
        if feed := self.feed:
            feed.advance(seconds, self.link.round_trip)
            if feed.latest >= self._confirmed + _RECEIPT_EVERY:
                self._confirm(feed)
            if self.post and not feed.recording.result:
                self.post.exchange(self.link.send)

    def _take(self, news: messages.RoomMessage) -> None:
        match news:
            case Goodbye():
                self.ended = news.reason or "The host has ended the game"
            case messages.Admission():
                self.seat, self._intent = news.seat, PlayerIntent((2.0, 2.0))  # unlike any real one
                if self.post:
                    self.post.send_again()
            case RoomTerms():
                self.level, self.terms = map_in(news), news
            case RoomState():
                self.state = news
            case messages.BattleStart():
                self._start(news)
            case messages.Snapshot() if self.feed:
                snapshots.extend(self.feed.recording, news)
                if news.result:
                    self.last_finished = self.feed.recording
            case messages.ReviewNews():
                self.review = printable(news.verdict)
            case messages.Objection():
                self.objections = [*self.objections[-4:], printable(news.reason)]

    def _start(self, start: messages.BattleStart) -> None:
        """Begin a new battle, or after a lost connection, go on with the one in hand."""
        if not self.terms:
            raise ValueError("a battle came before its terms")
        if not (feed := self.feed) or feed.number != start.battle:
            feed = self.feed = BattleFeed(start.battle, snapshots.recording_from(start.replay))
            self.post, self.review = None, ""
            if self.seat is not None and any(feed.recording.fire_teams):
                plan = self.rehearsal().sides[self.seat].plan or Plan()
                teams = enumerate(plan.fire_teams[: max(feed.recording.fire_teams)])
                planned = {n: t.order_for(self.seat, self.level.size) for n, t in teams if t.route}
                self.post = RemotePost(feed, self.seat, planned)
        self._confirm(feed)

    def _confirm(self, feed: BattleFeed) -> None:
        self._confirmed = feed.latest
        self.link.send(messages.Received(feed.number, feed.latest))
