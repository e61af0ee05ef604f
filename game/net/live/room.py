"""The room: who is in it, the series that they play, and what each message does.

It knows no sockets and no clock, so a test can drive it step by step.
"""

import math
import secrets

import msgspec
import numpy as np
from msgspec.structs import replace

from game.errors import InputError, printable
from game.modes.commands import Commander
from game.modes.spec import MatchSpec, Side, battle_map, draw_seed
from game.names import safe_name
from game.net.live import messages
from game.net.live.hosted_battle import STAND_IN, HostedBattle
from game.net.live.messages import GRACE, GUEST, HOST, Goodbye, LiveMode, RoomTerms, SeatState
from game.net.live.visitors import Line, Visitor
from game.storage.decoding import reading
from game.storage.json_parsing import parse_table
from game.storage.levels import level_from
from game.storage.uploads import decode_line_up
from game.training.review import Review
from game.worlds.levels import BattleMap
from game.worlds.world import TICKS_PER_SECOND

RACE_SECONDS = 300  # of real time
RACE_BUDGET = 1_200 * TICKS_PER_SECOND
"""The game time that each racer trains for. It is only four times the real time."""

_MOST_WATCHERS = 16
_PERSON = "The guest"


def map_in(terms: RoomTerms) -> BattleMap:
    """Return the map of some terms. Raises `InputError` if they cannot be played."""
    with reading("the map"):
        level = battle_map(level_from(parse_table(msgspec.Raw(terms.level))))
        if terms.mode == LiveMode.SPAR and level.point:
            raise ValueError("nobody can spar on a territory map")
        return level


class Room:
    """A host, a guest and any watchers. The visitor who has the `host_token` is the host.

    `now` is always the time in seconds on a monotonic clock.
    """

    def __init__(self, terms: RoomTerms, host_token: str, seed: int) -> None:
        self.visitors: list[Visitor] = [Visitor(HOST, False, token=host_token, lost_at=math.inf)]
        self.closed = False
        self.battle: HostedBattle | None = None
        """The battle in progress, or else the last one."""
        self._review: Review | None = None
        self._rng, self._verdict = np.random.default_rng(seed), ""
        self._set_terms(terms)

    def knows(self, token: str) -> Visitor | None:
        """Return the visitor who was given this token, if they are still in the room."""
        given = token.encode()
        return next(
            (v for v in self.visitors if secrets.compare_digest(v.token.encode(), given)), None
        )

    def admit(self, hello: messages.Hello, line: Line) -> Visitor:
        """Let in somebody who has given the code or a token. Raises `InputError` if it is full."""
        visitor, guest = self.knows(hello.token), self._seated(GUEST)
        if visitor is None and hello.watching:
            if self._watchers >= _MOST_WATCHERS:
                raise InputError(f"This game already has {_MOST_WATCHERS} watchers")
            self.visitors.append(visitor := Visitor(None, hello.headless))
        elif visitor is None and guest and guest.line:
            raise InputError("This game already has two players. You can join it to watch")
        elif visitor is None and (visitor := guest) is None:
            self.visitors.append(visitor := Visitor(GUEST, hello.headless))
        visitor.send(Goodbye("You have joined from somewhere else"))
        visitor.connect(line)
        visitor.headless = hello.headless
        visitor.send(messages.Admission(visitor.seat, visitor.token))
        visitor.send(self._terms)
        return visitor

    def lose(self, visitor: Visitor, now: float) -> None:
        """Note that a visitor's connection has dropped. They may yet come back."""
        visitor.line, visitor.lost_at = None, now

    def receive(self, visitor: Visitor, message: messages.VisitorMessage, now: float) -> None:
        """Act on a message. If that cannot be done, nothing changes, and the sender is told why."""
        try:
            with reading("The host's game refused that"):
                if isinstance(message, Goodbye):
                    self.dismiss(visitor)
                elif isinstance(message, messages.Received):
                    if self.battle:
                        visitor.note(message, self.battle)
                elif visitor.seat is None:
                    raise ValueError("a watcher can only watch")
                elif self._fighting:
                    self._during_battle(visitor.seat, message, now)
                else:
                    self._between_battles(visitor.seat, message)
        except InputError as error:
            visitor.send(messages.Objection(printable(str(error))))

    def dismiss(self, visitor: Visitor, reason: str = "") -> None:
        """Remove a visitor for good. If that is the host, the room closes."""
        visitor.send(Goodbye(reason))
        self.visitors.remove(visitor)
        if visitor.seat == HOST:
            self.closed = True
            for other in self.visitors:
                other.send(Goodbye("The host has left"))
        elif visitor.seat == GUEST and self.battle and self._fighting:
            self.battle.hand_over(GUEST)
        elif visitor.seat == GUEST:
            self._start_series()

    def advance(self, now: float) -> None:
        """Play what is due, and send each visitor what is new."""
        for visitor in [v for v in self.visitors if not v.line and now - v.lost_at >= GRACE]:
            self.dismiss(visitor)
        if self.battle and self._fighting:
            players = {seat: self._seated(seat) for seat in (HOST, GUEST)}
            missing = [n for n, v in players.items() if not (v and v.keeps_up_with(self.battle))]
            self.battle.advance(now, missing)
            if self.battle.match.over:
                self._count_result(self.battle)
        elif all(self._seats[n].ready and (v := self._seated(n)) and v.line for n in (HOST, GUEST)):
            self._begin(now)
        else:
            self._advance_review()
        state = self._state(now)
        for visitor in self.visitors:
            if self.battle:
                visitor.bring_up_to_date(self.battle)
            if visitor.told != state:
                visitor.told = state
                visitor.send(state)

    @property
    def _fighting(self) -> bool:
        return self.battle is not None and not self.battle.match.over

    @property
    def _watchers(self) -> int:
        return sum(each.seat is None for each in self.visitors)

    def _seated(self, seat: int) -> Visitor | None:
        return next((each for each in self.visitors if each.seat == seat), None)

    def _during_battle(self, seat: int, message: messages.VisitorMessage, now: float) -> None:
        assert self.battle
        if isinstance(message, messages.GiveOrder) and message.battle == self.battle.number:
            waits = {each.seat: each.order_wait for each in self.visitors if each.seat is not None}
            self.battle.give(seat, message, now + max(waits.values()) - waits[seat])
        elif isinstance(message, messages.Steer) and seat == GUEST:
            self.battle.steer(message)

    def _between_battles(self, seat: int, message: messages.VisitorMessage) -> None:
        """Act on a message. One that was meant for a battle or for older terms is dropped."""
        if isinstance(message, RoomTerms):
            if seat != HOST:
                raise ValueError("only the host chooses the map and the series")
            self._set_terms(replace(message, number=self._terms.number + 1))
        elif isinstance(message, messages.Ready) and message.terms == self._terms.number:
            side = self._side_for(seat, message)
            self._sides[seat] = side
            self._change(seat, ready=True, army=side.name if side else "")
        elif isinstance(message, messages.NotReady):
            self._change(seat, ready=False)
        elif isinstance(message, messages.RaceProgress):
            self._change(seat, progress=message)

    def _set_terms(self, terms: RoomTerms) -> None:
        self._level, self._terms = map_in(terms), terms
        self._start_series()
        for visitor in self.visitors:
            visitor.send(terms)

    def _start_series(self) -> None:
        self._seats = [SeatState(), SeatState()]
        self._sides: list[Side | None] = [None, None]
        self._race: tuple[int, float] | None = None  # its seed, and the time at which it ends

    def _change(self, seat: int, **fields: object) -> None:
        self._seats[seat] = replace(self._seats[seat], **fields)

    def _side_for(self, seat: int, ready: messages.Ready) -> Side | None:
        """Return the side that a player enters, or None if a race has yet to give them one."""
        mode, visitor = self._terms.mode, self._seated(seat)
        if mode == LiveMode.RACE and not self._race:
            return None
        if mode == LiveMode.SPAR and seat == GUEST:
            return Side(_PERSON, (), player_kit=ready.kit)
        team = decode_line_up(ready.army, messages.LARGEST_ARMY)
        if mode == LiveMode.RACE and team.ticks > RACE_BUDGET + TICKS_PER_SECOND:
            raise ValueError("that squad has trained for longer than the race allows")
        side = team.side(self._terms.soldiers).under(ready.plan, self._level)
        return replace(
            side, commander=STAND_IN if visitor and visitor.headless else Commander.PLAYER
        )

    def _begin(self, now: float) -> None:
        """Start the battle that both players are ready for, or else their race."""
        first, second = self._sides
        won = max(each.wins for each in self._seats) >= self._terms.wins_needed
        self._seats = [SeatState(army=s.army, wins=0 if won else s.wins) for s in self._seats]
        self._sides, self._review = [None, None], None
        if first and second:
            if first.name == second.name:
                first = replace(first, name=safe_name(f"Host's {first.name}"))
                second = replace(second, name=safe_name(f"Guest's {second.name}"))
            spec = MatchSpec(self._level, (first, second), draw_seed(self._rng))
            hurried = all(each.headless for each in self.visitors if each.seat is not None)
            self.battle = HostedBattle(
                self.battle.number + 1 if self.battle else 1, spec, now, hurried
            )
        else:
            self._race = draw_seed(self._rng), now + RACE_SECONDS

    def _count_result(self, battle: HostedBattle) -> None:
        if (winner := battle.match.result().winner) is not None:
            self._change(winner, wins=self._seats[winner].wins + 1)
            loser, spec = self._seated(1 - winner), battle.match.spec
            if loser and not loser.headless and not spec.sides[GUEST].player_kit:
                self._review, self._verdict = Review(spec, 1 - winner), ""
            if self._seats[winner].wins >= self._terms.wins_needed:
                self._race = None
        if not self._seated(GUEST):
            self._race = None  # the guest's squad has gone, though the score waits for them

    def _advance_review(self) -> None:
        if (
            (review := self._review)
            and not review.finished
            and (loser := self._seated(review.side))
        ):
            review.advance()
            if (verdict := review.verdict()) != self._verdict:
                self._verdict = verdict
                loser.send(messages.ReviewNews(verdict))

    def _state(self, now: float) -> messages.RoomState:
        host, guest = (
            replace(state, present=bool((visitor := self._seated(seat)) and visitor.line))
            for seat, state in enumerate(self._seats)
        )
        race = self._race and messages.RaceState(
            self._race[0], max(math.ceil(self._race[1] - now), 0)
        )
        state = messages.RoomState((host, guest), self._watchers, self._fighting, race)
        if not (self.battle and self._fighting):
            return state
        pauses = {"countdown": self.battle.countdown(now), "waiting": self.battle.waiting(now)}
        return replace(state, taken_over=tuple(self.battle.taken_over), **pauses)
