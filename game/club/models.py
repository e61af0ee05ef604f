"""The club's tables. The organiser is the only one of Django's own users."""

import secrets
from typing import Any

from django.db import models
from django.utils import timezone

from game.limits import MAX_NAME
from game.net.club_messages import LONGEST_MEMBER_NAME, EntryStatus

LONGEST_REAL_NAME = 100


def secret_seed() -> int:
    """Draw a season's seed, which nobody is shown, so that nobody can train for its luck."""
    return secrets.randbits(62)


class Member(models.Model):
    """Somebody who has joined. Only the organiser is shown their `real_name`, if there is one."""

    name = models.CharField(max_length=LONGEST_MEMBER_NAME)
    plain_name = models.TextField(unique=True)  # without what a reader might overlook
    real_name = models.CharField(max_length=LONGEST_REAL_NAME, default="", blank=True)
    joined = models.DateTimeField(default=timezone.now)
    may_enter_late = models.BooleanField(default=False)  # once, in the present season

    def __str__(self) -> str:
        return self.name


class Token(models.Model):
    """The hash of the secret with which one of a member's games signs its requests."""

    digest = models.CharField(max_length=64, unique=True)
    member = models.ForeignKey(Member, models.CASCADE, related_name="tokens")


class Invite(models.Model):
    """The hash of a code that lets somebody in. Using the code deletes it."""

    digest = models.CharField(max_length=64, unique=True)
    made = models.DateTimeField(default=timezone.now)
    real_name = models.CharField(max_length=LONGEST_REAL_NAME, default="")  # for the new member
    # If this is set, the code lets that member back in, and makes no new one.
    member = models.ForeignKey(Member, models.CASCADE, null=True, verbose_name="only for")

    def __str__(self) -> str:
        return f"Invite {self.pk}"


class Season(models.Model):
    """One ladder, with its terms. The newest season is the present one."""

    name = models.CharField(max_length=MAX_NAME)
    deadline = models.DateTimeField(null=True, blank=True)
    maps = models.JSONField(default=list)  # each is a level's table
    hidden_maps = models.JSONField(default=list)  # shown and played only after the deadline
    kits = models.JSONField(default=list)
    recipe_seconds = models.PositiveIntegerField(default=0)  # 0 if the season takes teams
    seed = models.BigIntegerField(default=secret_seed)
    # The rest follows from the entries and their battles.
    revision = models.BigIntegerField(default=0)  # it grows with each change that pages must show
    ratings = models.JSONField(default=dict)  # the fields of a `FittedRating`, by entry
    pending = models.BigIntegerField(default=0)  # battles
    finished = models.BooleanField(default=False)  # whether the referee has nothing left to do

    def __str__(self) -> str:
        return self.name

    @property
    def closed(self) -> bool:
        """Whether the deadline has passed."""
        return self.deadline is not None and self.deadline <= timezone.now()

    @property
    def maps_in_play(self) -> list[dict[str, Any]]:
        """The maps on which battles are due, in the order in which they are played."""
        return [*self.maps, *(self.hidden_maps if self.closed else ())]


class Entry(models.Model):
    """A team in a season. It belongs to a member, or else is the team that `built_in` names."""

    season = models.ForeignKey(Season, models.CASCADE, related_name="entries")
    member = models.ForeignKey(Member, models.CASCADE, null=True, related_name="entries")
    built_in = models.CharField(max_length=100, default="")
    sent = models.DateTimeField(default=timezone.now)
    status = models.CharField(
        max_length=10, choices=[(s.value, s.title()) for s in EntryStatus], default="waiting"
    )
    open_brains = models.BooleanField(default=False)
    # The worker that checks the `upload` fills in the next seven.
    name = models.CharField(max_length=MAX_NAME, default="")
    reason = models.TextField(default="")  # why it was refused
    facts = models.JSONField(default=list)  # pairs of a term and its description
    behaviour = models.JSONField(default=list)  # sentences
    recipe = models.TextField(default="")  # in words, for the organiser
    soldiers_key = models.CharField(max_length=32, default="")  # equal for two that are copies
    line_up = models.BinaryField(default=b"")
    upload = models.BinaryField(default=b"")

    class Meta:
        verbose_name_plural = "entries"
        indexes = (models.Index(fields=["season", "status"]),)

    def __str__(self) -> str:
        return self.name or f"Entry {self.pk}"

    @property
    def brains_on_offer(self) -> bool:
        """Whether any member may have its brains. Replacing an entry makes them private again."""
        return self.open_brains and self.status == EntryStatus.PLAYING


class Pairing(models.Model):
    """Two entries, and their battles so far. The table is also the queue of battles to play.

    They meet on each map in turn, first with the `newer` in blue and then with it in orange.
    """

    season = models.ForeignKey(Season, models.CASCADE, db_index=False)
    newer = models.ForeignKey(Entry, models.CASCADE, related_name="+")
    older = models.ForeignKey(Entry, models.CASCADE, related_name="+")
    turn = models.IntegerField()  # its place among the newer entry's pairings
    maps_played = models.IntegerField(default=0)
    results = models.TextField(default="")  # a letter for each battle, as the newer entry saw it
    retired = models.IntegerField(default=0)  # how many of the two have been replaced

    class Meta:
        constraints = (models.UniqueConstraint(fields=["newer", "older"], name="meet_once"),)
        indexes = (models.Index(fields=["season", "retired", "maps_played", "turn"]),)


class Replay(models.Model):
    """A battle that somebody has asked to see.

    It is kept, since a seed repeats a battle only on one release and one kind of machine.
    """

    pairing = models.ForeignKey(Pairing, models.CASCADE, db_index=False)
    battle = models.IntegerField()  # its place in the pairing's results
    # The newer entry's result in the recording, or "" until a worker has made that.
    result = models.CharField(max_length=1, default="", db_index=True)
    file = models.BinaryField(default=b"")  # gzipped, as is the film
    film = models.BinaryField(default=b"")

    class Meta:
        constraints = (models.UniqueConstraint(fields=["pairing", "battle"], name="record_once"),)
