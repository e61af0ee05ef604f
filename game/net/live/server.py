"""Serves a room over WebSockets, and keeps out whoever does not know its code."""

import asyncio
import contextlib
import logging
import secrets
import time
from collections import Counter, defaultdict
from concurrent.futures import Future
from typing import NamedTuple

from websockets.asyncio.server import ServerConnection, serve
from websockets.exceptions import ConnectionClosed

from game import VERSION
from game.errors import InputError
from game.jobs.threads import in_background
from game.net import discovery
from game.net.addresses import address_of, listen
from game.net.codes import plain_code
from game.net.live import wire
from game.net.live.messages import (
    LARGEST_REQUEST,
    Goodbye,
    Hello,
    LiveMessage,
    RoomMessage,
    RoomTerms,
    VisitorMessage,
)
from game.net.live.room import Room
from game.net.live.visitors import Visitor
from game.training.warmup import warm_up

_log = logging.getLogger(__name__)
_quiet = logging.getLogger("drillyard.websockets")  # a stranger's bad handshake is no news
_quiet.disabled = True

_STEP = 1 / 120  # seconds
_MOST_KNOCKING, _MOST_KNOCKING_EACH = 64, 20  # connections that are not yet in; from one address
_LONGEST_PENALTY = 5.0  # seconds for each wrong guess
_LONGEST_OUTBOX = 1_000


class RoomSettings(NamedTuple):
    """Where a room listens, who may come in, and what it starts with."""

    host: str
    port: int
    code: str
    host_token: str
    name: str  # what the local network is told
    terms: RoomTerms
    seed: int


class RoomServer:
    """Listens at once, and serves its room in a thread until the host leaves.

    Creating one raises `InputError` if the address cannot be used.
    """

    def __init__(self, settings: RoomSettings) -> None:
        self._room = Room(settings.terms, settings.host_token, settings.seed)
        list(warm_up())  # compiling in mid-battle would look like a lost connection
        self._settings, self._listener = settings, listen(settings.host, settings.port)
        self.address = address_of(self._listener)
        """The address to give to a friend."""
        self._knocking, self._guesses = Counter[str](), Counter[str]()
        self._turns = defaultdict[str, asyncio.Lock](asyncio.Lock)
        self.finished: Future[None] = in_background(lambda: asyncio.run(self._serve()))

    async def _serve(self) -> None:
        name, (host, port) = self._settings.name, self._listener.getsockname()[:2]
        # A web page always sends its origin, so `origins` keeps out any that the host has open.
        listening = serve(
            self._visit,
            sock=self._listener,
            origins=[None],
            max_size=LARGEST_REQUEST,
            logger=_quiet,
            **wire.SETTINGS,
        )
        async with discovery.announcing(name, host, port), listening as server:
            while not self._room.closed:
                self._room.advance(time.monotonic())
                await asyncio.sleep(_STEP)
            leaving = [asyncio.create_task(each.wait_closed()) for each in server.connections]
            if leaving:
                await asyncio.wait(leaving, timeout=5)

    async def _visit(self, connection: ServerConnection) -> None:
        line, room, visitor = _WebSocketLine(connection), self._room, None
        writer = asyncio.create_task(wire.write_all(connection, line.outbox))
        limit = wire.RateLimit(messages=3_000, size=4 * LARGEST_REQUEST)
        try:
            visitor = room.admit(await self._checked_hello(connection, limit), line)
            while True:
                message = await wire.read(connection, VisitorMessage, limit)
                if not self._speaks_for(visitor, line):
                    break
                room.receive(visitor, message, time.monotonic())
        except (InputError, ValueError, TimeoutError) as error:
            rude = f"The host's game could not understand yours: {error}"
            reason = str(error) if isinstance(error, InputError) else rude[:500]
            if visitor and self._speaks_for(visitor, line):
                room.dismiss(visitor, reason)
            else:
                line.send(Goodbye(reason))
        except ConnectionClosed as error:
            _log.info("A connection to the room has ended: %s", error)
            if visitor and self._speaks_for(visitor, line):
                room.lose(visitor, time.monotonic())
            writer.cancel()
        with contextlib.suppress(ConnectionClosed, asyncio.CancelledError):
            await writer

    def _speaks_for(self, visitor: Visitor, line: "_WebSocketLine") -> bool:
        return visitor.line is line and visitor in self._room.visitors

    async def _checked_hello(self, connection: ServerConnection, limit: wire.RateLimit) -> Hello:
        """Return a visitor's first message. Raises `InputError` if they may not come in."""
        address = connection.remote_address[0]
        if (
            self._knocking.total() >= _MOST_KNOCKING
            or self._knocking[address] >= _MOST_KNOCKING_EACH
        ):
            raise InputError("Too many are trying to join this game. Try again in a moment")
        self._knocking[address] += 1
        try:
            hello: Hello = await asyncio.wait_for(wire.read(connection, Hello, limit), 10)
            if hello.version != VERSION:
                raise InputError(
                    f"The host has version {VERSION} of Drillyard, and you have {hello.version}. "
                    "You both need the same one"
                )
            if not self._room.knows(hello.token):
                await self._check_code(address, hello.code)
            return hello
        finally:
            self._knocking[address] -= 1

    async def _check_code(self, address: str, code: str) -> None:
        """Check one guess at a time from each address, and wait longer after each wrong one.

        The wait comes before the check, so hanging up early gains nothing.
        """
        async with self._turns[address]:
            await asyncio.sleep(min(self._guesses[address], _LONGEST_PENALTY))
            if not secrets.compare_digest(plain_code(code), plain_code(self._settings.code)):
                self._guesses[address] += 1
                raise InputError("That is not this game's code")
            del self._guesses[address]


class _WebSocketLine:
    """The room's `Line` to one visitor."""

    def __init__(self, connection: ServerConnection) -> None:
        self._connection, self.outbox = connection, asyncio.Queue[LiveMessage]()

    @property
    def round_trip(self) -> float:
        return self._connection.latency

    def send(self, message: RoomMessage) -> None:
        if self.outbox.qsize() < _LONGEST_OUTBOX:
            self.outbox.put_nowait(message)
        else:  # the visitor has stopped reading
            self._connection.transport.abort()
