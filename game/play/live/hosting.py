"""Hosting: the room runs in a process of its own, so that no window can hold it up."""

import contextlib
import secrets
from collections.abc import Sequence
from concurrent.futures import Future

from game import VERSION
from game.errors import InputError
from game.jobs.processes import ProcessPool, result_of
from game.jobs.threads import in_background
from game.net.codes import new_code
from game.net.live.link import RoomLink
from game.net.live.messages import Hello
from game.net.live.server import RoomServer, RoomSettings
from game.play.live.visit import RoomVisit, terms_for
from game.training.team import Team
from game.worlds.levels import BattleMap

_servers: list[RoomServer] = []  # in the room's process, its one server


class HostedRoom:
    """Starts a room on the first of the `ports` that is free. With no `code`, it draws one."""

    def __init__(
        self,
        team: Team,
        level: BattleMap,
        seed: int,
        host: str,
        ports: Sequence[int],
        code: str | None = None,
    ) -> None:
        self.code, self._team, self._token = code or new_code(2, 3), team, secrets.token_urlsafe(16)
        settings = RoomSettings(host, 0, self.code, self._token, team.name, terms_for(level), seed)
        self._pool = ProcessPool(1)
        self.address: Future[str] = self._pool.submit(_open, settings, ports)
        """The address to give to a friend, once the room is listening."""

    def enter(self, headless: bool = False) -> RoomVisit:
        """Wait until the room listens, and go in as its host. Raises `InputError` if it cannot."""
        address = result_of(self.address)
        link = RoomLink(address, Hello(VERSION, headless=headless, token=self._token))
        return RoomVisit(link, self._team, (address, self.code))

    def close(self) -> Future[None]:
        """End the process, once the room has had a moment to say goodbye. This does not block."""

        def close() -> None:
            with contextlib.suppress(Exception):  # the room never opened, or is slow to close
                if self.address.done():
                    self._pool.submit(_wait).result(timeout=6)
            self._pool.shutdown()

        return in_background(close)


def _open(settings: RoomSettings, ports: Sequence[int]) -> str:
    for port in ports[:-1]:
        with contextlib.suppress(InputError):
            return _open(settings, [port])
    _servers.append(server := RoomServer(settings._replace(port=ports[-1])))
    return server.address


def _wait() -> None:
    _servers[0].finished.result()
