"""Decides when trained brains that are being replaced or given up need a copy in the trash."""

import contextlib
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from evolution import Genome
from game.errors import InputError
from game.limits import MAX_NAME
from game.storage import files, trash
from game.storage.teams import save_team
from game.training.team import SquadMilestone, Team

Notify = Callable[[str], object]
"""A callback that shows a message to the player."""

WAY_BACK = "in the trash. To bring it back, press Trash under Teams."


def set_aside(brains: trash.Brains, notify: Notify) -> bool:
    """Put a copy of `brains` in the trash, and return whether that worked. Tell the player."""
    noun = f"“{brains.name}”"
    try:
        trash.put(brains)
    except InputError as error:
        notify(f"No copy of {noun} could be kept. {error}")
        return False
    notify(f"A copy of {noun} is {WAY_BACK}")
    return True


def announcing(notify: Notify, noun: str = "") -> contextlib.AbstractContextManager[None]:
    """Return a context in which the player is told of each replaced file that goes to the trash.

    `noun` names the file in the message. Without it, the message names the kind of file.
    """

    def announce(_: Path, kept: Path) -> None:
        replaced = noun or f"the earlier {trash.item_at(kept).kind.value}"
        notify(f"A copy of {replaced} is {WAY_BACK}")

    return files.on_replacement(announce)


@dataclass(eq=False)
class Lineage:
    """One line of descent by ordinary training. Replacing all the brains starts a new lineage."""

    # The squad's count of births when its brains were last on disk, or were not worth keeping.
    # None means that they need a copy in any case.
    safe_at: int | None


class _OwnFile(NamedTuple):
    """What is known about a file that holds a save of the squad."""

    stamp: object  # changes if the file is rewritten
    lineage: Lineage | None  # the saved squad's; None if it is untrained or has a copy in the trash
    births: int
    routine: bool  # whether the game wrote it in this session without being asked

    def needs_no_copy(self, successor: Team) -> bool:
        """Return whether a later save of the same lineage may simply take this one's place."""
        return self.routine or self.births in (0, successor.births)


class SquadBackups:
    """Tracks one squad's lineage and saved files, and copies to the trash what would be lost."""

    def __init__(self, lineage: Lineage, notify: Notify) -> None:
        self.lineage = lineage
        self._notify = notify
        self._files: dict[Path, _OwnFile] = {}
        self._trashed: set[Genome] = set()  # milestones' genomes that have a copy in the trash

    def own(self, path: Path, births: int, routine: bool = False) -> None:
        """Note that the file at `path` holds the squad as it is now."""
        self._files[path] = _OwnFile(
            files.stamp(path), self.lineage if births else None, births, routine
        )

    def disown(self, path: Path) -> None:
        """Note that the file at `path` no longer belongs to this squad."""
        self._files.pop(path, None)

    def changed_on_disk(self, path: Path) -> bool:
        """Return whether there is a file at `path` that is not this squad's own last save there."""
        own = self._files.get(path)
        return files.stamp(path) not in (None, own.stamp if own else None)

    def save(self, team: Team, path: Path, routine: bool = False) -> None:
        """Save `team` at `path`. If the old file has other brains, copy it to the trash first.

        An earlier save of the same lineage is copied too, because training can do harm. The
        exception is a `routine` save from this session, which is one that the player did not ask
        for.
        """
        own, file, noun = self._files.get(path), files.StateFile(path), "the save before this one"
        if self.changed_on_disk(path):
            noun = "the team that this one replaces"
        elif own and own.lineage in (None, self.lineage) and own.needs_no_copy(team):
            file.claim()
        with announcing(self._notify, noun), file.rewriting():
            save_team(team, path)
        self.lineage.safe_at = team.births
        self.own(path, team.births, routine)

    def give_up(self, team: Team, occasion: str) -> bool:
        """Copy `team` to the trash if it has unsaved training, before its brains are lost.

        Any `occasion` is added to the copy's name. Return False if the copy fails.
        """
        return team.births == self.lineage.safe_at or self._keep(team, occasion)

    def give_up_milestone(self, team: Team, milestone: SquadMilestone) -> None:
        """Copy `team` to the trash before `milestone` is removed, if any genomes would be lost."""
        lost = set(milestone.ancestors.pool) - {*team.genomes, *self._trashed}
        if lost and not self._keep(team, "with a removed milestone"):
            self.lineage = Lineage(None)  # so its files are not replaced without a copy

    def _keep(self, team: Team, occasion: str) -> bool:
        ending = occasion and f", {occasion}"
        name = team.name[: MAX_NAME - len(ending)] + ending
        if not set_aside(replace(team, name=name), self._notify):
            return False
        self.lineage.safe_at = team.births
        self._trashed.update(*(each.ancestors.pool for each in team.milestones))
        for path, own in self._files.items():
            if own.lineage is self.lineage:  # the copy descends from it
                self._files[path] = own._replace(lineage=None)
        return True
