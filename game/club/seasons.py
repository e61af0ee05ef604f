"""Every change to seasons, entries and results. Each is one transaction.

A change that a page could show begins with `_touch` or `redraw_pages`, which also make such
changes take turns.
"""

import random
from collections.abc import Sequence
from typing import Any

from django.db import transaction
from django.db.models import F, Q, QuerySet, Value
from django.db.models.functions import Concat
from django.utils import timezone

from game.club.jobs import CheckedEntry
from game.club.models import Entry, Member, Pairing, Season
from game.errors import InputError
from game.net.club_messages import EntryStatus
from game.storage.catalogue import LADDER_TEAMS, SCRIMMAGE_MAPS
from game.storage.levels import built_in_map, level_table
from game.storage.library import built_in_teams
from game.storage.teams import summarise
from game.worlds.arena.kits import kits

MOST_OPPONENTS = 300
"""A new entry meets everybody, or if there are more than this, so many drawn at random."""


def in_brief() -> QuerySet[Season]:
    """Return the seasons. Their large fields are read only if they are used."""
    return Season.objects.defer("maps", "hidden_maps", "ratings")


def present_season() -> Season:
    """Return the newest season."""
    return in_brief().latest("pk")


def first_season() -> Season:
    """Return the unsaved season with which a new club opens."""
    maps = [level_table(built_in_map(name)) for name in SCRIMMAGE_MAPS]
    return Season(name="The first season", maps=maps, kits=list(kits()))


@transaction.atomic
def open_season(season: Season) -> None:
    """Save a new season with the built-in teams that its kits allow, and close all the others."""
    still_open = Season.objects.exclude(deadline__lte=timezone.now())
    still_open.update(deadline=timezone.now(), revision=F("revision") + 1)
    Member.objects.update(may_enter_late=False)
    season.save()
    for name in LADDER_TEAMS:
        if set(summarise(built_in_teams()[name]).kits) <= set(season.kits):
            Entry.objects.create(season=season, built_in=name, open_brains=True)


def amend_season(season: Season) -> None:
    """Save a season's name and its deadline, which are all that can change once it has opened."""
    _touch(Season.objects.filter(pk=season.pk), name=season.name, deadline=season.deadline)


@transaction.atomic
def receive(member: Member, upload: bytes, open_brains: bool) -> Entry:
    """Store an upload as it is, for a worker to check. Raises `InputError` after the deadline."""
    _touch(Season.objects.filter(pk=present_season().pk))
    if (season := present_season()).closed and not member.may_enter_late:
        raise InputError(f"{season.name} is closed, and takes no more entries")
    return season.entries.create(member=member, upload=upload, open_brains=open_brains)


@transaction.atomic
def settle_entry(number: int, outcome: CheckedEntry | str) -> None:
    """Refuse an entry for a reason, or let it replace its member's last one and pair it up."""
    _touch(Season.objects.filter(entries=number))
    entry = Entry.objects.filter(pk=number, status=EntryStatus.WAITING).first()
    if entry is None:  # it has been removed, or already settled
        return
    row, playing = Entry.objects.filter(pk=number), playing_in(entry.season)
    if isinstance(outcome, str):
        row.update(status=EntryStatus.REFUSED, reason=outcome, upload=b"")
        return
    own = playing.filter(member=entry.member) if entry.member else playing.none()
    if own.filter(pk__gt=number).exists():  # a later upload was quicker to check
        row.update(status=EntryStatus.REPLACED, **outcome._asdict())
        return
    for old in own.values_list("pk", flat=True):
        Pairing.objects.filter(Q(newer=old) | Q(older=old)).update(retired=F("retired") + 1)
    own.update(status=EntryStatus.REPLACED)
    others = list(playing.values_list("pk", flat=True))
    opponents = random.sample(others, min(len(others), MOST_OPPONENTS))
    Pairing.objects.bulk_create(
        Pairing(season=entry.season, newer=entry, older_id=opponent, turn=turn)
        for turn, opponent in enumerate(opponents)
    )
    row.update(status=EntryStatus.PLAYING, **outcome._asdict())
    if entry.season.closed:
        Member.objects.filter(entries=entry).update(may_enter_late=False)
    battles = 2 * len(opponents) * len(entry.season.maps_in_play)
    Season.objects.filter(pk=entry.season_id).update(pending=F("pending") + battles)


def record(pairing: int, map_number: int, results: str) -> bool:
    """Add a map's two results to a pairing, and return True, unless they have been added before.

    The check and the change are one statement, so each battle counts once, however often it is
    played and whenever a process is killed.
    """
    due = Pairing.objects.filter(pk=pairing, maps_played=map_number)
    return bool(due.update(maps_played=map_number + 1, results=Concat("results", Value(results))))


@transaction.atomic
def set_brains_open(entry: Entry, opened: bool) -> None:
    """Say whether other members may download an entry's brains."""
    _touch(Season.objects.filter(pk=entry.season_id))
    Entry.objects.filter(pk=entry.pk).update(open_brains=opened)


@transaction.atomic
def remove(rows: Sequence[Member | Entry | Season]) -> None:
    """Delete members, entries or seasons, with all their battles, and rate the others again.

    An entry takes with it any that its member has sent before under the same name.
    """
    redraw_pages()
    for row in rows:
        if isinstance(row, Member):
            _touch(Season.objects.filter(entries__member=row))
        elif isinstance(row, Entry):
            _touch(Season.objects.filter(pk=row.season_id))
            earlier = Entry.objects.filter(status=EntryStatus.REPLACED, name=row.name)
            earlier.filter(member=row.member_id).delete()
        row.delete()


@transaction.atomic
def leave(member: Member) -> None:
    """Delete a member's own account. In a finished season, the others keep their results."""
    redraw_pages()
    member.delete()


def redraw_pages() -> None:
    """Have every season's pages made again. A finished season keeps its ratings."""
    Season.objects.update(revision=F("revision") + 1)


def playing_in(season: Season) -> QuerySet[Entry]:
    """Return the entries that are on a season's ladder."""
    return Entry.objects.filter(season=season, status=EntryStatus.PLAYING)


def counted_in(season: Season) -> QuerySet[Pairing]:
    """Return the pairings whose results count towards a season's standings."""
    return Pairing.objects.filter(season=season, retired=0)


def _touch(seasons: QuerySet[Season], **changes: Any) -> None:
    seasons.update(revision=F("revision") + 1, finished=False, **changes)
