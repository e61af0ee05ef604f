"""What the pages and the API share: finding an entry or a replay, and sending packed data."""

import gzip
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse

from game.club import guards
from game.club.guards import RequestError
from game.club.models import Entry, Pairing, Replay
from game.net.club_messages import VOID, EntryStatus


def not_found(thing: str) -> RequestError:
    """Return the error for a `thing` that does not exist."""
    return RequestError(HTTPStatus.NOT_FOUND, f"There is no such {thing}. It may have been removed")


def public_entry(number: int) -> Entry:
    """Return an entry that is on a ladder, or has been."""
    shown = Entry.objects.filter(pk=number, status__in=(EntryStatus.PLAYING, EntryStatus.REPLACED))
    if (entry := shown.select_related("member").defer("upload", "line_up").first()) is None:
        raise not_found("team")
    return entry


def replay_of(request: HttpRequest, pairing: int, battle: int) -> Replay | None:
    """Return a battle's replay. If there is none yet, have a worker make it, and return None."""
    replay = Replay.objects.filter(pairing=pairing, battle=battle).first()
    if replay is None:
        results = Pairing.objects.filter(pk=pairing).values_list("results", flat=True).first()
        if (results or "")[battle : battle + 1] in ("", VOID):
            raise not_found("battle")
        guards.count(guards.RECORDINGS, guards.address_of(request), "new replays")
        replay, _ = Replay.objects.get_or_create(pairing_id=pairing, battle=battle)
    if replay.result and not replay.file:
        raise RequestError(HTTPStatus.NOT_FOUND, "That battle could not be recorded")
    return replay if replay.result else None


def gzipped(request: HttpRequest, data: bytes | memoryview, content_type: str) -> HttpResponse:
    """Return an answer with data that is already gzipped, which is unpacked only if it must be."""
    headers = {"Vary": "Accept-Encoding", "Content-Type": content_type}
    if "gzip" not in request.headers.get("Accept-Encoding", ""):
        return HttpResponse(gzip.decompress(data), headers=headers)
    return HttpResponse(data, headers=headers | {"Content-Encoding": "gzip"})
