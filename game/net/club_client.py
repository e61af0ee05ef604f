"""A member's requests to a club. Each blocks, and raises `InputError` if it does not succeed."""

import re
import ssl
import time
from http import HTTPStatus
from typing import Any, Self, TypeVar

import httpx
import msgspec
import truststore

from game import VERSION
from game.errors import InputError
from game.modes.recording import Recording
from game.net import club_messages as messages
from game.net.addresses import is_local
from game.net.club_messages import Account, ClubStandings, EntryStatus, MatchUp, OwnEntry
from game.storage import files, library
from game.storage.decoding import reading
from game.storage.json_parsing import parse_json
from game.storage.levels import level_from
from game.storage.membership import load_membership, membership_path, save_membership
from game.storage.replays import decode_replay
from game.storage.text import MEGABYTE
from game.storage.uploads import decode_line_up, encode_line_up, encode_recipe
from game.training.team import Team
from game.worlds.levels import Level

T = TypeVar("T")

_TIMEOUT = httpx.Timeout(20, connect=5)  # seconds
_PATIENCE, _BETWEEN_POLLS = 90, 0.25  # seconds; a new club's workers have to compile first
_LARGEST_ANSWER = 16 * MEGABYTE


class ClubUnreachableError(InputError):
    """The club did not answer, so the same request may succeed later."""


class NotAMemberError(InputError):
    """The organiser has signed the player out, or removed them."""


class ClubClient:
    """Talks to the club at `address`. Only a member, who has a `token`, can change anything."""

    def __init__(self, address: str, token: str = "") -> None:
        self.address, self._token = _checked(address), token
        self._local = is_local(httpx.URL(self.address).host)

    @classmethod
    def of_player(cls) -> Self | None:
        """Return a client for the club that the player has joined, if there is one."""
        membership = load_membership()
        return cls(membership.address, membership.token) if membership else None

    def join(self, invite: str, name: str) -> str:
        """Use an invite, and keep the membership in the data folder. Returns the member's name."""
        files.check_writable(membership_path())  # an invite works only once
        request = msgspec.json.encode(messages.JoinRequest(invite, name))
        welcome = self._ask(messages.Welcome, "POST", "members", request)
        self._token = save_membership(self.address, welcome.member, welcome.token).token
        return welcome.member

    def leave(self) -> None:
        """Delete the member's account, with all its entries and their battles."""
        self._send("DELETE", "account")
        library.discard(membership_path())

    def account(self) -> Account:
        """Return the member's name and entries."""
        return self._ask(Account, "GET", "account")

    def standings(self) -> ClubStandings:
        """Return the standings of the present season."""
        return self._ask(ClubStandings, "GET", "standings")

    def maps(self) -> list[Level]:
        """Return the present season's maps, apart from any that are still hidden."""
        tables = self._ask(list[dict[str, Any]], "GET", "maps")
        with reading("the club's maps"):
            return list(map(level_from, tables))

    def submit(
        self, team: Team, seed: int, open_brains: bool = False, only_in: int | None = None
    ) -> OwnEntry:
        """Enter a team, or if the season takes recipes, the team's recipe with this `seed`.

        For a team, this waits a while for the club's check, and raises an error if that fails.
        So it does if `only_in` is the number of a season that is no longer the present one.
        """
        season = self.standings().season
        if only_in not in (None, season.number):
            raise InputError("A new season has just begun. Read its terms, and enter again")
        with reading(team.name):
            recipe = bool(season.recipe_seconds)
            upload = encode_recipe(team, seed) if recipe else encode_line_up(team, season.soldiers)
        if len(upload) > messages.MAX_UPLOAD:
            raise InputError(f"{team.name}: its brains are too large to send to a club")
        entry = self._ask(OwnEntry, "POST", "entries" + "?brains=open" * open_brains, upload)
        give_up = time.monotonic() + (0 if recipe else _PATIENCE)
        while entry.status == EntryStatus.WAITING and time.monotonic() < give_up:
            time.sleep(_BETWEEN_POLLS)
            try:
                entry = self._ask(OwnEntry, "GET", f"entries/{entry.entry}")
            except ClubUnreachableError:  # the entry is stored all the same
                break
        if entry.status == EntryStatus.REFUSED:
            raise InputError(f"The club refused {team.name}: {entry.reason}")
        return entry

    def set_brains_open(self, entry: int, opened: bool) -> None:
        """Say whether other members may download the brains of the member's own entry."""
        self._send("PUT" if opened else "DELETE", f"entries/{entry}/open")

    def match_ups(self, entry: int) -> list[MatchUp]:
        """Return an entry's results against each of its opponents, worst first."""
        return self._ask(list[MatchUp], "GET", f"entries/{entry}/match-ups")

    def team(self, entry: int) -> Team:
        """Download an entry's soldiers, if its brains are open."""
        _, data = self._send("GET", f"entries/{entry}/team")
        return decode_line_up(data, _LARGEST_ANSWER)

    def replay(self, pairing: int, battle: int) -> Recording:
        """Return the recording of a battle, which the club may have to make first."""
        give_up = time.monotonic() + _PATIENCE
        while time.monotonic() < give_up:
            status, data = self._send("GET", f"pairings/{pairing}/{battle}.replay")
            if status != HTTPStatus.ACCEPTED:
                return decode_replay(data)
            time.sleep(_BETWEEN_POLLS)
        raise InputError("The club is too busy to record that battle now. Try again later")

    def _ask(self, kind: type[T], method: str, path: str, body: bytes | None = None) -> T:
        _, data = self._send(method, path, body)
        with reading(f"{self.address} did not answer as a club does"):
            return parse_json(data, kind)

    def _send(self, method: str, path: str, body: bytes | None = None) -> tuple[int, bytes]:
        """Return the status and the contents of a successful answer. No redirect is followed."""
        headers = {
            messages.VERSION_HEADER: VERSION,
            "Authorization": f"Bearer {self._token}".strip(),
        }
        secure, data = self.address.startswith("https:"), bytearray()
        try:
            with httpx.stream(
                method,
                f"{self.address}/api/{path}",
                content=body,
                headers=headers,
                timeout=_TIMEOUT,
                verify=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT),
                trust_env=secure,  # a web proxy could read a token that is not encrypted
            ) as answer:
                for piece in answer.iter_bytes():
                    data += piece
                    if len(data) > _LARGEST_ANSWER:
                        raise InputError(f"{self.address} sent far more than a club would")
        except httpx.HTTPError as error:
            cause = re.sub(r"\[.*?\] | ?\(?_ssl.c:\d+[:)] ?", "", str(error)) or "It took too long"
            hint = ". On a local network, its address may start with http://" * (
                secure and self._local
            )
            message = f"The club at {self.address} cannot be reached. {cause}{hint}"
            raise ClubUnreachableError(message) from None
        if not answer.is_success:
            raise self._error_in(answer, bytes(data))
        return answer.status_code, bytes(data)

    def _error_in(self, answer: httpx.Response, data: bytes) -> InputError:
        status = f"{answer.status_code} {answer.reason_phrase}"
        if answer.is_server_error:
            return ClubUnreachableError(f"The club at {self.address} is not working ({status})")
        kind = NotAMemberError if answer.status_code == HTTPStatus.UNAUTHORIZED else InputError
        try:
            return kind(parse_json(data, messages.Refusal).reason)
        except ValueError:
            moved = answer.headers.get("location", "").partition("/api/")[0]
            hint = (
                f". It points to {moved:.200}" if moved else ". Ask the organiser for its address"
            )
            return InputError(f"{self.address} did not answer as a club does ({status}){hint}")


def _checked(address: str) -> str:
    """Return a club's address in its plain form, given a link to any of its pages.

    An address that is typed without its scheme gets http on the local network, and otherwise https.
    """
    typed = address.strip()
    try:
        url = httpx.URL(typed if "://" in typed else f"//{typed}")
        scheme, host = url.scheme or ("http" if is_local(url.host) else "https"), url.host
    except (httpx.InvalidURL, UnicodeError):
        scheme = host = ""
    if scheme not in ("http", "https") or not host or "%" in host or (url.port or 0) > 65_535:
        raise InputError(f"{typed!r:.200} is not a club's address, such as http://192.168.1.5:8000")
    if scheme == "http" and not is_local(host):
        raise InputError(
            f"{typed} is outside the local network, where anybody could read what plain HTTP "
            "sends. Ask the organiser for an address that starts with https://"
        )
    return f"{scheme}://{url.netloc.decode()}"
