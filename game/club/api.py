"""The requests that the game makes. `game.net.club_client` is their other end."""

import gzip
from collections.abc import Callable
from functools import lru_cache
from http import HTTPStatus
from typing import Any

import msgspec
from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt

from game import VERSION
from game.club import guards, members, seasons
from game.club.answers import gzipped, not_found, public_entry, replay_of
from game.club.guards import RequestError
from game.club.models import Entry, Member
from game.club.standings import SeasonVersion, match_ups_of, standings_of, version_of
from game.errors import InputError, printable
from game.net import club_messages as messages
from game.net.club_messages import Account, EntryStatus, OwnEntry, Refusal
from game.storage.decoding import reading

_JSON = "application/json"


def endpoint(**by_method: Callable[..., object]) -> Callable[..., HttpResponse]:
    """Return a view that calls the function for a request's method, and sends its result as JSON.

    No cookie counts here, so a request that another site has forged can do nothing.
    """

    @csrf_exempt
    def view(request: HttpRequest, **arguments: Any) -> HttpResponse:
        try:
            _check_version(request)
            if (function := by_method.get(request.method or "")) is None:
                raise RequestError(HTTPStatus.METHOD_NOT_ALLOWED, "The club cannot do that")
            result = function(request, **arguments)
        except (RequestError, InputError) as error:
            status = error.status if isinstance(error, RequestError) else HTTPStatus.BAD_REQUEST
            return _json(Refusal(printable(str(error))), status)
        return result if isinstance(result, HttpResponse) else _json(result)

    return view


def join(request: HttpRequest) -> messages.Welcome:
    """Use an invite."""
    tries = guards.FAILED_JOINS, guards.address_of(request), "failed tries to join"
    guards.check(*tries)
    try:
        with reading("The request"):
            asked = msgspec.json.decode(_body(request), type=messages.JoinRequest)
        return members.join(asked.invite, asked.name)
    except InputError:
        guards.count(*tries)
        raise


def account(request: HttpRequest) -> Account:
    """Say who the member is, and what has become of their entries."""
    member = _member(request)
    entries = member.entries.filter(season=seasons.present_season()).defer("upload", "line_up")
    playing, last = (
        entries.filter(status=EntryStatus.PLAYING).first(),
        entries.order_by("pk").last(),
    )
    sent = last if last and last.status in (EntryStatus.WAITING, EntryStatus.REFUSED) else None
    return Account(
        member.name,
        _as_own(playing) if playing else None,
        _as_own(sent) if sent else None,
        member.may_enter_late,
    )


def leave(request: HttpRequest) -> None:
    """Delete the member's account."""
    seasons.leave(_member(request))


def standings(request: HttpRequest) -> HttpResponse:
    """Send the present season's standings."""
    return gzipped(request, _standings_json(version_of(seasons.present_season())), _JSON)


def maps(request: HttpRequest) -> list[dict[str, Any]]:
    """Send the present season's maps, apart from any that are still hidden."""
    return seasons.present_season().maps_in_play


def submit(request: HttpRequest) -> OwnEntry:
    """Store a team or a recipe. Once this has answered, nothing can lose it."""
    member, upload = _member(request), _body(request)
    guards.count(guards.UPLOADS, str(member.pk), "entries from each member")
    return _as_own(seasons.receive(member, upload, request.GET.get("brains") == "open"))


def own_entry(request: HttpRequest, entry: int) -> OwnEntry:
    """Say what has become of one of the member's entries."""
    return _as_own(_owned(request, entry))


def open_or_close_brains(request: HttpRequest, entry: int) -> None:
    """Open the brains of one of the member's entries to the others, or make them private."""
    seasons.set_brains_open(_owned(request, entry), request.method == "PUT")


def match_ups(request: HttpRequest, entry: int) -> list[messages.MatchUp]:
    """Send an entry's results against each opponent."""
    return match_ups_of(public_entry(entry))


def team(request: HttpRequest, entry: int) -> HttpResponse:
    """Send an entry's soldiers to its owner, or if its brains are open, to any member."""
    member, wanted = _member(request), public_entry(entry)
    if wanted.member != member and not wanted.brains_on_offer:
        raise RequestError(HTTPStatus.FORBIDDEN, "That team's brains are private")
    return gzipped(request, wanted.line_up, _JSON)


def replay(request: HttpRequest, pairing: int, battle: int) -> HttpResponse:
    """Send a battle's replay file, or the status 202 while a worker is making it."""
    if (found := replay_of(request, pairing, battle)) is None:
        return _json(None, HTTPStatus.ACCEPTED)
    return gzipped(request, found.file, "application/octet-stream")


def _check_version(request: HttpRequest) -> None:
    if (theirs := request.headers.get(messages.VERSION_HEADER, VERSION)) != VERSION:
        reason = f"This club needs version {VERSION} of Drillyard, and yours is {theirs:.20}"
        raise RequestError(HTTPStatus.CONFLICT, reason)


def _member(request: HttpRequest) -> Member:
    token = request.headers.get("Authorization", "").removeprefix("Bearer ")
    if (member := members.member_with(token)) is None:
        reason = "The club no longer knows you. Ask the organiser for an invite, and join again"
        raise RequestError(HTTPStatus.UNAUTHORIZED, reason)
    return member


def _owned(request: HttpRequest, number: int) -> Entry:
    if (entry := _member(request).entries.filter(pk=number).first()) is None:
        raise not_found("entry of yours")
    return entry


def _body(request: HttpRequest) -> bytes:
    if len(data := request.read(messages.MAX_UPLOAD + 1)) > messages.MAX_UPLOAD:
        reason = f"The club takes at most {messages.MAX_UPLOAD // 1024} kB at a time"
        raise RequestError(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, reason)
    return data


def _as_own(entry: Entry) -> OwnEntry:
    status = EntryStatus(entry.status)
    return OwnEntry(entry.pk, status, entry.name, entry.reason, entry.open_brains)


@lru_cache(2)
def _standings_json(version: SeasonVersion) -> bytes:
    return gzip.compress(msgspec.json.encode(standings_of(version)), 3)


def _json(value: object, status: HTTPStatus = HTTPStatus.OK) -> HttpResponse:
    return HttpResponse(msgspec.json.encode(value), _JSON, status)
