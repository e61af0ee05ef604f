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
"""Is given anything that the player should be told."""

WAY_BACK = "in the trash. To bring it back, press Trash under Teams."


def set_aside(brains: Team | FighterPopulation, notify: Notify) -> bool:
    """Put a copy in the trash and say so; or say why not, and return False."""
    what = f"“{brains.name}”"
    try:
        trash.put(brains)
    except InputError as error:
        notify(f"No copy of {what} could be kept. {error}")
        return False
    notify(f"A copy of {what} is {WAY_BACK}")
    return True


def set_file_aside(path: Path, notify: Notify, what: str) -> None:
    """The same for any file at `path`, which is to be replaced. Failure raises `InputError`."""
    if library.keep_copy(path):
        notify(f"A copy of {what} is {WAY_BACK}")


@dataclass(eq=False)
class Lineage:
    """Brains that descend from one another by ordinary training."""

    safe_at: int | None  # the squad's births when they were last on disk, or not worth keeping


class _OwnFile(NamedTuple):
    stamp: object
    lineage: Lineage | None  # of the squad in it; None if that is untrained, or has a copy
    births: int
    routine: bool  # the game wrote it unasked, in this session


class SquadBackups:
    """Follows one squad through the replacements of its brains, and the files it is saved in."""

    def __init__(self, lineage: Lineage, notify: Notify) -> None:
        self.lineage = lineage
        self._notify = notify
        self._files: dict[Path, _OwnFile] = {}
        self._trashed: set[Genome] = set()  # of milestones

    def own(self, path: Path, births: int, routine: bool = False) -> None:
        """Note that the file at `path` holds the squad as it is now."""
        self._files[path] = _OwnFile(
            files.stamp(path), self.lineage if births else None, births, routine
        )

    def disown(self, path: Path) -> None:
        """Note that the file at `path` is from now on another team's."""
        self._files.pop(path, None)

    def overtaken(self, path: Path) -> bool:
        """Whether there is a file at `path` other than the one that the squad was last in."""
        own = self._files.get(path)
        return files.stamp(path) not in (None, own.stamp if own else None)

    def save(self, team: Team, path: Path, routine: bool = False) -> None:
        """Write the squad, and keep the old file if it has other brains: training can do harm.

        Of a session's `routine` saves, which nobody asked for, only the first keeps an ancestor.
        """
        own = self._files.get(path)
        if self.overtaken(path):
            set_file_aside(path, self._notify, "the team that this one replaces")
        elif own and own.lineage not in (None, self.lineage):
            set_file_aside(path, self._notify, "the last save")
        elif own and own.births not in (0, team.births) and not own.routine:
            library.keep_copy(path)
        save_team(team, path)
        self.lineage.safe_at = team.births
        self.own(path, team.births, routine)

    def give_up(self, team: Team, when: str) -> bool:
        """The brains are about to go: keep any new training, labelled `when`. False on failure."""
        return team.births == self.lineage.safe_at or self._keep(team, when)

    def give_up_milestone(self, team: Team, milestone: SquadMilestone) -> None:
        """A milestone is about to go: keep the squad with it, unless its soldiers live on."""
        lost = set(milestone.ancestors.pool) - {*team.genomes, *self._trashed}
        if lost and not self._keep(team, "with a removed milestone"):
            self.lineage = Lineage(None)  # so its files are not replaced without a copy

    def _keep(self, team: Team, when: str) -> bool:
        if not set_aside(replace(team, name=f"{team.name}, {when}"), self._notify):
            return False
        self.lineage.safe_at = team.births
        self._trashed.update(*(each.ancestors.pool for each in team.milestones))
        for path, own in self._files.items():
            if own.lineage is self.lineage:  # the copy descends from it
                self._files[path] = own._replace(lineage=None)
        return True
