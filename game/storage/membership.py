"""The player's membership of a club: its address, and the token that stands for a password."""

from pathlib import Path

from game.limits import RawName, Word
from game.storage import files
from game.storage.documents import Document, reading_document, write_document
from game.storage.migrations import MEMBERSHIP_FORMAT
from game.storage.places import home
from game.storage.text import MEGABYTE


class Membership(Document, frozen=True, kw_only=True):
    """What the game keeps once the player has joined a club."""

    address: RawName
    member: RawName
    token: Word


def membership_path() -> Path:
    """Return the path of the player's membership file."""
    return home() / "club.json"


def load_membership() -> Membership | None:
    """Return the player's membership, if there is one. Raises `InputError` if it is damaged."""
    if not files.is_file(path := membership_path()):
        return None
    with reading_document(path, Membership, MEMBERSHIP_FORMAT, MEGABYTE) as membership:
        return membership


def save_membership(address: str, member: str, token: str) -> Membership:
    """Keep a membership where only this user can read it. Any earlier one goes to the trash."""
    kind, version = MEMBERSHIP_FORMAT.kind, MEMBERSHIP_FORMAT.version
    membership = Membership(format=version, kind=kind, address=address, member=member, token=token)
    with files.private():
        write_document(membership, membership_path())
    return membership
