"""The limits on how often anybody may try things, and the error that refuses a request."""

from http import HTTPStatus
from ipaddress import ip_network

from django.http import HttpRequest
from limits import RateLimitItem, parse
from limits.storage import MemoryStorage
from limits.strategies import MovingWindowRateLimiter

SIGN_INS = parse("10 per 5 minutes")  # for each address
FAILED_JOINS = parse("60 per 5 minutes")  # for each address, which a whole class may share
UPLOADS = parse("12 per hour")  # for each member
RECORDINGS = parse("120 per minute")  # for each address; a replay that exists is not counted

_limiter = MovingWindowRateLimiter(MemoryStorage())


class RequestError(Exception):
    """Refuses a request. The reason is fit to show."""

    def __init__(self, status: HTTPStatus, reason: str) -> None:
        super().__init__(reason)
        self.status = status


def count(limit: RateLimitItem, who: str, things: str) -> None:
    """Count one try by `who`. Raises `RequestError` if there have been too many such `things`."""
    if not _limiter.hit(limit, who):
        raise _too_many(limit, things)


def check(limit: RateLimitItem, who: str, things: str) -> None:
    """Raise the error that `count` would, without counting a try."""
    if not _limiter.test(limit, who):
        raise _too_many(limit, things)


def address_of(request: HttpRequest) -> str:
    """Return who sent a request. With IPv6 that is a whole network, since each home has one."""
    address: str = request.META["REMOTE_ADDR"]
    return str(ip_network(f"{address.partition('%')[0]}/64", False)) if ":" in address else address


def _too_many(limit: RateLimitItem, things: str) -> RequestError:
    minutes = limit.get_expiry() // 60
    period = f"{minutes} minutes" if minutes > 1 else "a minute"
    reason = f"The club allows {limit.amount} {things} in {period}. Try again later"
    return RequestError(HTTPStatus.TOO_MANY_REQUESTS, reason)
