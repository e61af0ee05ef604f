"""One live battle, on the host's computer."""

import math
from collections import deque

from game.control.person import ArenaPerson, PlayerIntent
from game.modes.commands import Command, Commander
from game.modes.match import Match
from game.modes.order_queue import OrderQueue
from game.modes.recording import Recorder
from game.modes.spec import MatchSpec
from game.net.live.messages import GRACE, GiveOrder, Steer
from game.worlds.world import TICKS_PER_SECOND

STAND_IN = Commander.CAPTAIN
"""The computer commander for a player who has gone, or who has no window."""

COUNTDOWN = 10.0  # seconds for the first orders
_MOST_TICKS_AT_ONCE = 60


class HostedBattle:
    """Plays a battle by the clock, or if it is `hurried`, as fast as it is called.

    `now` is always the time in seconds on a monotonic clock.
    """

    def __init__(self, number: int, spec: MatchSpec, now: float, hurried: bool) -> None:
        self.number, self.hurried, self._person = number, hurried, ArenaPerson()
        self.match = Match(spec, self._person)
        self._recorder = Recorder(self.match)
        self.recording = self._recorder.recording
        self.taken_over: list[int] = []
        self._queues = {
            seat: OrderQueue(self.match, seat)
            for seat, side in enumerate(spec.sides)
            if side.commander == Commander.PLAYER
        }
        self._held = deque[tuple[float, int, GiveOrder]]()  # each with its time and its seat
        self._next_tick_at = now + COUNTDOWN * (not hurried)
        self._missing_since: dict[int, float] = {}
        self._attacked = False

    @property
    def tick(self) -> int:
        """The number of ticks that have been played."""
        return self.match.world.tick

    def countdown(self, now: float) -> int:
        """Return the whole seconds until the battle starts, or goes on after a wait."""
        left = self._next_tick_at - now
        return math.ceil(left) if left > 2 / TICKS_PER_SECOND else 0

    def waiting(self, now: float) -> int:
        """Return the whole seconds for which the battle will still wait for a player, or 0."""
        missing = [since for since in self._missing_since.values() if now - since > 0.5]
        return max(math.ceil(min(missing, default=-math.inf) + GRACE - now), 0) if missing else 0

    def give(self, seat: int, given: GiveOrder, at: float) -> None:
        """Take an order that counts from the time `at`. Raises `ValueError` if it is senseless."""
        if given.fire_team >= len(self.match.fire_teams.members[seat]):
            raise ValueError(f"your side has no fire team {given.fire_team + 1}")
        width, height = self.recording.level.size
        if not all(0 <= x <= width and 0 <= y <= height for x, y in given.order.route):
            raise ValueError("an order's route must stay on the map")
        self._held.append((at, seat, given))

    def steer(self, steering: Steer) -> None:
        """Set what the person's soldier does. An attack counts even if it ends before a tick."""
        if not self.taken_over:
            self._attacked |= steering.attack
            self._person.intent = PlayerIntent(steering.move, steering.attack, steering.aim)

    def hand_over(self, seat: int) -> None:
        """Let the computer command a side for the rest of the battle."""
        self._missing_since.pop(seat, None)
        if seat not in self.taken_over:
            self.taken_over.append(seat)
            self._queues.pop(seat, None)
            self.match.hand_over(seat, STAND_IN)
            if self.match.spec.sides[seat].player_kit:
                self._person.intent = PlayerIntent()

    def advance(self, now: float, missing: list[int]) -> None:
        """Play the ticks that are due, unless it has to wait for one of the `missing` seats."""
        waited = bool(self.waiting(now))
        since = {seat: self._missing_since.get(seat, now) for seat in missing}
        self._missing_since = {seat: t for seat, t in since.items() if seat not in self.taken_over}
        for seat in [seat for seat, t in self._missing_since.items() if now - t >= GRACE]:
            self.hand_over(seat)
        if self._missing_since or waited:
            earliest = now + COUNTDOWN * (waited and not self.hurried)
            self._next_tick_at = max(self._next_tick_at, earliest)  # a countdown may be running
        for _ in range(0 if self._missing_since else _MOST_TICKS_AT_ONCE):
            if self.match.over or (now < self._next_tick_at and not self.hurried):
                break
            self._play_tick(now)

    def _play_tick(self, now: float) -> None:
        for held in [each for each in self._held if each[0] <= now]:
            self._held.remove(held)
            if queue := self._queues.get(held[1]):
                queue.orders[held[2].fire_team] = held[2].order
        commands: list[Command] = [c for queue in self._queues.values() for c in queue.due()]
        intent = self._person.intent
        self._person.intent = intent._replace(attack=intent.attack or self._attacked)
        self._recorder.tick(commands)
        self._person.intent, self._attacked = intent, False
        self._next_tick_at = now if self.hurried else self._next_tick_at + 1 / TICKS_PER_SECOND
