"""Network addresses: which are on the local network, and listening on one."""

import contextlib
import ipaddress
import os
import re
import socket
from urllib.parse import urlsplit

import ifaddr

from game.errors import InputError

EVERYWHERE = "0.0.0.0"
"""The address to listen on so that other computers can connect."""
LIVE_PORT = 8470

_LOCAL_NETWORKS = [
    ipaddress.ip_network(network)
    for network in (
        *("127.0.0.0/8", "10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "169.254.0.0/16"),
        *("::1/128", "fc00::/7", "fe80::/10"),
    )
]
# A name with no dot, or one that ends in a suffix which the internet does not use.
_LOCAL_NAME = re.compile(r"(?i)[a-z][a-z0-9-]*|.+\.(local|localhost|lan|internal|home\.arpa)")


def is_local(host: str) -> bool:
    """Return whether a host's name or IP address belongs to this computer or its own network.

    No name is looked up, since a second look-up might give another answer.
    """
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return bool(_LOCAL_NAME.fullmatch(host))
    return any(address in network for network in _LOCAL_NETWORKS)


def listen(host: str, port: int) -> socket.socket:
    """Return a listening socket. Raises `InputError` if the address cannot be used."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, TypeError) as error:
        number = getattr(error, "errno", None) or 0
        cause = os.strerror(number).lower() if number > 0 else "no such address is known"
        raise InputError(f"cannot listen on {host}, port {port}: {cause}") from None


def own_addresses() -> list[str]:
    """Return this computer's IPv4 addresses other than loopback, with home networks' first."""
    found = (each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips)
    usable = [ip for ip in found if isinstance(ip, str) and not ip.startswith("127.")]
    return sorted(usable, key=lambda ip: not ip.startswith(("192.168.", "10.")))


def address_of(listener: socket.socket) -> str:
    """Return the host and port to give to others, such as "192.168.1.5:8000"."""
    host, port = listener.getsockname()[:2]
    if host in ("0.0.0.0", "::"):
        host = next(iter(own_addresses()), "127.0.0.1") if host != "::" else socket.gethostname()
    return f"[{host}]:{port}" if ":" in host else f"{host}:{port}"


def host_and_port(typed: str, usual_port: int) -> str:
    """Return a typed address as "host:port". Raises `InputError` if it is not an address."""
    with contextlib.suppress(ValueError):
        parts = urlsplit(f"//{typed.strip()}")
        if (
            re.fullmatch(r"[\w.:-]+", host := parts.hostname or "")
            and parts.netloc == typed.strip()
        ):
            host.encode("idna")
            return f"{f'[{host}]' if ':' in host else host}:{parts.port or usual_port}"
    raise InputError(f"{typed!r:.200} is not an address, such as 192.168.1.5:{usual_port}")
