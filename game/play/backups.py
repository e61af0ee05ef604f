"""Decides when trained brains that are being replaced or given up need a copy in the trash."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from evolution import Genome
from game.errors import InputError
from game.storage import files, library, trash
from game.storage.teams import save_team
from game.training.team import SquadMilestone, Team
from game.training.trainers.duel.trainer import FighterPopulation

Notify = Callable[[str], object]
"""A callback that shows a message to the player."""

WAY_BACK = "in the trash. To bring it back, press Trash under Teams."


def set_aside(brains: Team | FighterPopulation, notify: Notify) -> bool:
    """Put a copy of `brains` in the trash, and return whether that worked. Tell the player."""
    noun = f"“{brains.name}”"
    try:
        trash.put(brains)
    except InputError as error:
        notify(f"No copy of {noun} could be kept. {error}")
        return False
    notify(f"A copy of {noun} is {WAY_BACK}")
    return True


def set_file_aside(path: Path, notify: Notify, noun: str) -> None:
    """Put a copy of the file at `path`, if any, in the trash before the file is replaced.

    `noun` names the file in the message to the player. Raises `InputError` if the copy fails.
    """
    if library.keep_copy(path):
        notify(f"A copy of {noun} is {WAY_BACK}")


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
        own = self._files.get(path)
        if self.changed_on_disk(path):
            set_file_aside(path, self._notify, "the team that this one replaces")
        elif own and own.lineage not in (None, self.lineage):
            set_file_aside(path, self._notify, "the last save")
        elif own and own.births not in (0, team.births) and not own.routine:
            library.keep_copy(path)
        save_team(team, path)
        self.lineage.safe_at = team.births
        self.own(path, team.births, routine)

    def give_up(self, team: Team, occasion: str) -> bool:
        """Copy `team` to the trash if it has unsaved training, before its brains are lost.

        `occasion` is added to the copy's name. Return False if the copy fails.
        """
        return team.births == self.lineage.safe_at or self._keep(team, occasion)

    def give_up_milestone(self, team: Team, milestone: SquadMilestone) -> None:
        """Copy `team` to the trash before `milestone` is removed, if any genomes would be lost."""
        lost = set(milestone.ancestors.pool) - {*team.genomes, *self._trashed}
        if lost and not self._keep(team, "with a removed milestone"):
            self.lineage = Lineage(None)  # so its files are not replaced without a copy

    def _keep(self, team: Team, occasion: str) -> bool:
        if not set_aside(replace(team, name=f"{team.name}, {occasion}"), self._notify):
            return False
        self.lineage.safe_at = team.births
        self._trashed.update(*(each.ancestors.pool for each in team.milestones))
        for path, own in self._files.items():
            if own.lineage is self.lineage:  # the copy descends from it
                self._files[path] = own._replace(lineage=None)
        return True
