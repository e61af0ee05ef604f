"""Finding games on the local network, with zeroconf. An announcement never holds the code."""

import contextlib
import logging
import secrets
from collections.abc import AsyncIterator
from ipaddress import IPv4Address
from typing import NamedTuple

from zeroconf import Error, IPVersion, ServiceBrowser, ServiceInfo, ServiceStateChange, Zeroconf
from zeroconf.asyncio import AsyncZeroconf

from game import VERSION
from game.names import safe_name
from game.net import addresses

_log = logging.getLogger(__name__)

_SERVICE = "_drillyard._tcp.local."
_LONGEST_NAME, _MOST_GAMES = 50, 50  # a zeroconf property holds 255 bytes


class NearbyGame(NamedTuple):
    """A game that somebody on the local network is hosting."""

    name: str
    address: str
    version: str


@contextlib.asynccontextmanager
async def announcing(name: str, host: str, port: int) -> AsyncIterator[None]:
    """Announce a game on the networks that can reach `host`. On loopback, nothing is sent."""
    reachable = [ip for ip in addresses.own_addresses() if host in (ip, "0.0.0.0")]
    async with contextlib.AsyncExitStack() as stack:
        try:
            if reachable:
                zeroconf = await stack.enter_async_context(AsyncZeroconf(reachable))
                label = f"drillyard-{secrets.token_hex(4)}"
                facts = {"name": safe_name(name, _LONGEST_NAME), "version": VERSION}
                info = ServiceInfo(
                    _SERVICE,
                    f"{label}.{_SERVICE}",
                    port,
                    properties=facts,
                    server=f"{label}.local.",
                    parsed_addresses=reachable,
                )
                await zeroconf.async_register_service(info, cooperating_responders=True)
        except (OSError, Error) as error:
            _log.warning(
                "The game is not listed on the local network, so give its address: %s", error
            )
        yield


class GameFinder:
    """Keeps a list of the games on the local network, until it is closed."""

    def __init__(self) -> None:
        self._found: dict[str, NearbyGame] = {}
        self._own = addresses.own_addresses()
        self._zeroconf: Zeroconf | None = None
        try:
            if self._own:
                self._zeroconf = Zeroconf(self._own)
                ServiceBrowser(self._zeroconf, _SERVICE, handlers=[self._note])
        except (OSError, Error) as error:
            _log.info("The local network cannot be searched: %s", error)

    @property
    def games(self) -> list[NearbyGame]:
        """The games that are on offer now."""
        return sorted(self._found.copy().values())

    def close(self) -> None:
        """Stop looking."""
        if self._zeroconf:
            self._zeroconf.close()

    def _note(
        self, zeroconf: Zeroconf, service_type: str, name: str, state_change: ServiceStateChange
    ) -> None:
        gone = state_change == ServiceStateChange.Removed
        info = None if gone else zeroconf.get_service_info(service_type, name)
        offered = filter(
            addresses.is_local, info.parsed_addresses(IPVersion.V4Only) if info else ()
        )
        # A host may have several addresses, and the one most like our own is likeliest to answer.
        best = max(offered, key=self._likeness, default=None)
        if not (info and best):
            self._found.pop(name, None)
        elif name in self._found or len(self._found) < _MOST_GAMES:
            facts = {
                key: safe_name(info.decoded_properties.get(key) or "")
                for key in ("name", "version")
            }
            self._found[name] = NearbyGame(facts["name"], f"{best}:{info.port}", facts["version"])

    def _likeness(self, address: str) -> int:
        return -min(int(IPv4Address(address)) ^ int(IPv4Address(own)) for own in self._own)
