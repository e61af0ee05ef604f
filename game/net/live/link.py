"""A visitor's connection to a room. It runs in a thread, and connects again if it drops."""

import asyncio
import contextlib
import logging
import queue
import time
from collections.abc import Iterator

import msgspec
from msgspec.structs import replace
from websockets.asyncio.client import ClientConnection, connect
from websockets.exceptions import InvalidHandshake, WebSocketException

from game.errors import InputError, printable
from game.jobs.threads import in_background
from game.net.addresses import LIVE_PORT, host_and_port
from game.net.live import wire
from game.net.live.messages import (
    GRACE,
    LARGEST_NEWS,
    Admission,
    Goodbye,
    Hello,
    LiveMessage,
    RoomMessage,
    VisitorMessage,
)

_log = logging.getLogger(__name__)

_BETWEEN_TRIES = 0.5  # seconds
_LONGEST_INBOX = 1_000


class RoomLink:
    """Connects to the room at `address`. Nothing here blocks, and a `Goodbye` is the last news.

    Creating one raises `InputError` if the address is not well formed.
    """

    def __init__(self, address: str, hello: Hello) -> None:
        self._address, self._hello = host_and_port(address, LIVE_PORT), hello
        self._loop, self._inbox = asyncio.new_event_loop(), queue.SimpleQueue[RoomMessage]()
        self._outbox = asyncio.Queue[LiveMessage]()
        self._connection: ClientConnection | None = None
        self._lost_at: float | None = None  # when a connection that had got in last ended
        self._leaving = False
        self.finished = in_background(self._run)

    @property
    def connected(self) -> bool:
        """Whether the room has let this visitor in, on a connection that still works."""
        return self._connection is not None

    @property
    def round_trip(self) -> float:
        """The seconds that a message takes there and back."""
        return connection.latency if (connection := self._connection) else 0.0

    def send(self, message: VisitorMessage) -> None:
        """Send a message. It is dropped if there is no connection."""
        self._leaving |= isinstance(message, Goodbye)
        with contextlib.suppress(RuntimeError):  # the link has ended
            self._loop.call_soon_threadsafe(lambda: self._outbox.put_nowait(message))

    def news(self) -> Iterator[RoomMessage]:
        """Yield the messages that have arrived."""
        for _ in range(self._inbox.qsize()):
            yield self._inbox.get()

    def _run(self) -> None:
        with contextlib.closing(self._loop):
            self._inbox.put(Goodbye(printable(self._loop.run_until_complete(self._stay()))))

    async def _stay(self) -> str:
        """Keep connected for as long as that is possible, and return why it no longer is."""
        while not self._leaving:
            try:
                return await self._talk()
            except (OSError, WebSocketException) as error:
                _log.info("The connection to %s failed: %r", self._address, error)
                if self._lost_at is None:
                    what = "a Drillyard game" if isinstance(error, InvalidHandshake) else "any game"
                    return f"There is no answer from {what} at {self._address}"
                if isinstance(error, ConnectionRefusedError):
                    return "The host's game has ended"
                if time.monotonic() - self._lost_at > 2 * GRACE:
                    return "The connection to the host is lost"
            except (ValueError, InputError) as error:
                return f"The host sent something that this game cannot use: {error!s:.300}"
            await asyncio.sleep(_BETWEEN_TRIES)
        return ""

    async def _talk(self) -> str:
        """Pass messages both ways on one connection, and return the reason in its `Goodbye`."""
        limit = wire.RateLimit(messages=10_000, size=100 * LARGEST_NEWS)
        async with _Direct(
            f"ws://{self._address}", proxy=None, max_size=LARGEST_NEWS, **wire.SETTINGS
        ) as connection:
            await connection.send(msgspec.msgpack.encode(self._hello))
            self._outbox = asyncio.Queue()  # what was meant for an earlier connection is stale
            if self._leaving:
                self._outbox.put_nowait(Goodbye())
            writer = asyncio.create_task(wire.write_all(connection, self._outbox))
            try:
                while not isinstance(
                    news := await wire.read(connection, RoomMessage, limit), Goodbye
                ):
                    if isinstance(news, Admission):
                        self._hello, self._connection = (
                            replace(self._hello, token=news.token),
                            connection,
                        )
                    self._inbox.put(news)
                    while self._inbox.qsize() > _LONGEST_INBOX and not self._leaving:
                        await asyncio.sleep(0.05)
                return news.reason
            finally:
                self._lost_at = time.monotonic() if self._connection else self._lost_at
                self._connection = None
                writer.cancel()
                await asyncio.gather(writer, return_exceptions=True)


class _Direct(connect):
    """A connection that follows no redirect, so that the code goes only where it was sent."""

    def process_redirect(self, exc: Exception) -> Exception:
        return exc
