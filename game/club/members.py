"""Who may do what: the organiser's account, invites, members and their tokens."""

import hashlib
import secrets

from django.contrib.auth.models import User
from django.db import IntegrityError, transaction

from game.club.models import Invite, Member, Token
from game.competition.entries import BUILT_IN, as_read
from game.errors import InputError
from game.names import safe_name
from game.net.club_messages import LONGEST_MEMBER_NAME, Welcome
from game.net.codes import new_code, plain_code

ORGANISER = "organiser"


def reset_organiser() -> str:
    """Give the organiser's account a new password, making the account if need be. Returns it."""
    account, _ = User.objects.get_or_create(username=ORGANISER)
    account.set_password(password := new_code(4, 4))
    account.is_staff = account.is_superuser = account.is_active = True
    account.save()
    return password


def make_invites(count: int, member: Member | None = None) -> list[str]:
    """Return new codes, which cannot be seen again. With a `member`, they let that one back in."""
    codes = [new_code(4, 4) for _ in range(count)]
    Invite.objects.bulk_create(Invite(digest=_digest(plain_code(c)), member=member) for c in codes)
    return codes


@transaction.atomic
def join(code: str, name: str) -> Welcome:
    """Use up an invite. Raises `InputError`, and leaves the invite unused, if that cannot be."""
    invite = Invite.objects.select_for_update().filter(digest=_digest(plain_code(code))).first()
    if invite is None:
        raise InputError(
            "That invite is not valid. Check your typing. If it has been used, ask for another"
        )
    member, token = invite.member or _new_member(name), secrets.token_urlsafe(32)
    invite.delete()
    Token.objects.create(digest=_digest(token.encode()), member=member)
    return Welcome(member.name, token)


def member_with(token: str) -> Member | None:
    """Return the member whose token this is, unless it is unknown or has been revoked."""
    return Member.objects.filter(tokens__digest=_digest(token.encode())).first()


def _new_member(typed: str) -> Member:
    name = safe_name(typed)
    if not typed.strip() or len(name) > LONGEST_MEMBER_NAME:
        raise InputError(f"A member's name must have from 1 to {LONGEST_MEMBER_NAME} characters")
    taken = InputError(
        f"The name “{name}” is taken, or is too like one that is. If that member is you, ask the "
        "organiser for an invite that lets you back in. Otherwise, choose another name"
    )
    if (plain := as_read(name) or name) in (ORGANISER, as_read(BUILT_IN)):
        raise taken
    try:
        return Member.objects.create(name=name, plain_name=plain)
    except IntegrityError:
        raise taken from None


def _digest(secret: bytes) -> str:
    """Hash a secret. It is random and long, so it needs neither a salt nor a slow hash."""
    return hashlib.sha256(secret).hexdigest()
