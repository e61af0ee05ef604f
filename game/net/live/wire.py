"""What both ends of a connection share: its settings, and reading messages at a limited rate."""

import asyncio
import collections
import time
from typing import Any

import msgspec
from websockets.asyncio.connection import Connection

from game.net.live.messages import Goodbye, LiveMessage

# A ping each second measures the round trip, and finds a dead connection within a few seconds.
SETTINGS: dict[str, Any] = {
    "ping_interval": 1,
    "ping_timeout": 6,
    "close_timeout": 2,
    "open_timeout": 8,
}


class TooFastError(ValueError):
    """The other end has sent more than any game would."""


class RateLimit:
    """Allows so many `messages`, with so many bytes in all, in any ten seconds."""

    def __init__(self, messages: int, size: int) -> None:
        self._most_messages, self._most_bytes = messages, size
        self._recent, self._bytes = collections.deque[tuple[float, int]](), 0

    def count(self, size: int) -> None:
        """Count a message of `size` bytes. Raises `TooFastError` if that is over the limit."""
        self._recent.append((now := time.monotonic(), size))
        self._bytes += size
        while self._recent[0][0] < now - 10:
            self._bytes -= self._recent.popleft()[1]
        if len(self._recent) > self._most_messages or self._bytes > self._most_bytes:
            raise TooFastError("it sent far too much, too quickly")


async def read(connection: Connection, kind: Any, limit: RateLimit) -> Any:
    """Return the next message as a `kind`. Raises `ValueError` if it is bad or too soon."""
    data = await connection.recv(decode=False)
    limit.count(len(data))
    try:
        return msgspec.msgpack.decode(data, type=kind)
    except RecursionError:
        raise ValueError("it is nested too deeply") from None


async def write_all(connection: Connection, outbox: asyncio.Queue[LiveMessage]) -> None:
    """Send each message that is put in `outbox`, and close the connection after a `Goodbye`."""
    while True:
        await connection.send(msgspec.msgpack.encode(message := await outbox.get()))
        if isinstance(message, Goodbye):
            return await connection.close()
