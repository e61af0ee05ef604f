"""Who may do what: the organiser's account, invites, members and their tokens."""

import hashlib
import secrets
from collections.abc import Sequence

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


def make_invites(real_names: Sequence[str], member: Member | None = None) -> list[str]:
    """Return a new code for each name, which may be empty. A code cannot be seen again.

    With a `member`, the codes let that member back in.
    """
    codes = [new_code(4, 4) for _ in real_names]
    Invite.objects.bulk_create(
        Invite(digest=_digest(plain_code(code)), real_name=name, member=member)
        for code, name in zip(codes, real_names, strict=True)
    )
    return codes


@transaction.atomic
def join(code: str, name: str) -> Welcome:
    """Use up an invite. Raises `InputError`, and leaves the invite unused, if that cannot be."""
    invite = Invite.objects.select_for_update().filter(digest=_digest(plain_code(code))).first()
    if invite is None:
        raise InputError(
            "That invite is not valid. Check your typing. If you have used it before, ask the "
            "organiser for an invite that lets you back in"
        )
    member = invite.member or save_as(Member(real_name=invite.real_name), name)
    token = secrets.token_urlsafe(32)
    invite.delete()
    Token.objects.create(digest=_digest(token.encode()), member=member)
    return Welcome(member.name, token)


def member_with(token: str) -> Member | None:
    """Return the member whose token this is, unless it is unknown or has been revoked."""
    return Member.objects.filter(tokens__digest=_digest(token.encode())).first()


def checked_name(typed: str, member: Member) -> str:
    """Return a name as it will be shown. Raises `InputError` if `member` cannot have it."""
    name = safe_name(typed)
    if not typed.strip() or len(name) > LONGEST_MEMBER_NAME:
        raise InputError(f"A member's name must have from 1 to {LONGEST_MEMBER_NAME} characters")
    namesakes = Member.objects.filter(plain_name=_plain(name)).exclude(pk=member.pk)
    if _plain(name) in (ORGANISER, as_read(BUILT_IN)) or namesakes.exists():
        raise _taken(name)
    return name


def save_as(member: Member, typed: str) -> Member:
    """Save a member under a name, and return them. Raises `InputError` if they cannot have it."""
    member.name = checked_name(typed, member)
    member.plain_name = _plain(member.name)
    try:
        member.save()
    except IntegrityError:  # somebody else has taken the name in this very moment
        raise _taken(member.name) from None
    return member


def _plain(name: str) -> str:
    return as_read(name) or name


def _taken(name: str) -> InputError:
    return InputError(
        f"The name “{name}” is taken, or is too like one that is. If that member is you, ask the "
        "organiser for an invite that lets you back in. Otherwise, choose another name"
    )


def _digest(secret: bytes) -> str:
    """Hash a secret. It is random and long, so it needs neither a salt nor a slow hash."""
    return hashlib.sha256(secret).hexdigest()
