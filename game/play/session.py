"""One sitting with a squad: its drill, its speed, what can be undone and what is unsaved."""

import itertools
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np

from evolution import Genome
from game.jobs.background import Stepper
from game.storage import files, library
from game.storage.autosave import Autosave
from game.storage.teams import save_team
from game.training.curriculum import METHODS, CurriculumRun
from game.training.drills.arena import ArenaDrill
from game.training.drills.drill import Drill
from game.training.drills.starting import drill_recruits, start_drill
from game.training.progress import History
from game.training.report_card import ReportCard
from game.training.squad import SoldierSnapshot, Squad
from game.training.team import Rivals, SquadMilestone, Team, TrainingSettings
from game.ui import theme
from game.ui.pace import Pace
from game.worlds.levels import Level, Piece, Point

_STARTING_SPEED = 4.0  # so that learning shows within the first quarter of a minute
_AUTOSAVE_SECONDS = 10.0
_UNDO_DEPTH = 100


class TrainingSession:
    """Everything that the drill screen does to a squad goes through here."""

    def __init__(self, drill: Drill, path: Path | None = None, recovered: bool = False) -> None:
        self.drill = drill
        self.squad = drill.squad
        self.path = path if path and path.parent == library.teams_folder() else None
        """The squad's own file among the saved teams, if it has one."""
        self._stamp = files.stamp(self.path)
        self.pace = Pace(_STARTING_SPEED)
        self.history = History(self.squad.climbing)
        self.selected: int | None = None
        self.autosave = Autosave(path if recovered else None)
        self.climber: Stepper[CurriculumRun, tuple[CurriculumRun, tuple[Genome, ...]]]
        self.climber = Stepper(CurriculumRun.next_with_champion)
        self.report_card = ReportCard(lambda: self.drill.team())
        self.undoable: deque[tuple[str, Callable[[], object]]] = deque(maxlen=_UNDO_DEPTH)
        self._as_opened: Level | None = None if path else drill.level
        self._saved = None if recovered else self._state()
        self._autosaved = self._state()
        self._autosave_in = _AUTOSAVE_SECONDS / 2

    @classmethod
    def fresh(
        cls,
        level: Level,
        rng: np.random.Generator,
        unrewarded: bool = False,
        rivals: Rivals | None = None,
    ) -> Self:
        """A new squad. The first drill is `unrewarded`: setting its slider is the first lesson."""
        taken = {entry.summary.name.casefold() for entry in library.saved_teams() if entry.summary}
        name = next(f"Squad {n}" for n in itertools.count(1) if f"squad {n}" not in taken)
        level = level.changed(rewards={}) if unrewarded else level
        return cls(drill_recruits(name, level, TrainingSettings(), rng.spawn(1)[0], rivals))

    @classmethod
    def resumed(
        cls,
        team: Team,
        fallback: Level,
        rng: np.random.Generator,
        path: Path,
        recovered: bool = False,
    ) -> Self:
        """A squad from the file at `path`, back on the level that it was saved on."""
        finished = bool(team.climbing and team.climb and team.climb.won)
        drill = start_drill(Squad(team, rng.spawn(1)[0]), team.level or fallback, not finished)
        return cls(drill, path, recovered)

    @classmethod
    def enlisted(
        cls, team: Team | None, level: Level, rng: np.random.Generator, rivals: Rivals
    ) -> Self:
        """A squad that has no file among the saved teams, or else recruits, on a new level."""
        if team is None:
            return cls.fresh(level, rng, rivals=rivals)
        squad = Squad(replace(team, rivals=team.rivals | rivals, climbing=False), rng.spawn(1)[0])
        return cls(start_drill(squad, level))

    @property
    def level(self) -> Level:
        """The drill's, as edited."""
        return self.drill.level

    @property
    def unsaved(self) -> bool:
        """Whether anything has changed since the squad was made, loaded or saved."""
        return self._state() != self._saved

    @property
    def overtaken(self) -> bool:
        """Whether someone else has rewritten the squad's file since it was loaded or saved."""
        return files.stamp(self.path) not in (None, self._stamp)

    def tick(self) -> None:
        """Advance by one tick."""
        self.drill.tick()
        if not self.squad.climbing and self.history.advance():
            self.history.add(self.drill.readings())

    def marks(self) -> Iterator[tuple[int, str, theme.Colour]]:
        """The best soldier and the next to be replaced, each with a sprite and a colour."""
        if self.squad.climbing:
            yield self.squad.ranking()[0], "star", theme.YELLOW
            return
        if self.drill.learning and (worst := self.squad.worst()) is not None:
            yield worst, "cross", theme.PINK
        if self.drill.rewarded and (best := self.squad.best()) is not None:
            yield best, "star", theme.YELLOW

    def switch_to(self, level: Level, as_left: bool = True) -> None:
        """Move the squad to another level; `as_left`, to the player's version if any."""
        old, others, opened = self.drill.level, dict(self.squad.other_levels), self._as_opened
        climbing = self.squad.climbing

        def switch_back() -> None:
            self.squad.other_levels, self.squad.climbing, self._as_opened = others, climbing, opened
            self._field(old)

        self.undoable.append((f"the switch to {level.name}", switch_back))
        if old != opened:
            self.squad.other_levels[old.name] = old
        own = self.squad.other_levels.pop(level.name, None)
        self._as_opened = level
        self._field(own if own and as_left else level)

    def edit(self, level: Level) -> None:
        """Carry on in a changed level."""
        self.drill.edit(level)

    def whereabouts(self) -> Iterator[tuple[Piece, Point]]:
        """Where an arena's flags and enemies are now."""
        if isinstance(drill := self.drill, ArenaDrill):
            yield from zip(drill.level.flag, drill.arena.flags.tolist(), strict=True)
            places = drill.arena.units[["x", "y"]][drill.seat :].tolist()
            yield from zip(drill.level.roster(), places, strict=False)

    def change(self, **fields: object) -> None:
        """Change the level's sliders, lifetime, rules or bot."""
        self.edit(self.level.changed(**fields))

    def set_reward(self, name: str, weight: float) -> None:
        """Move one slider."""
        self.change(rewards=self.drill.level.rewards | {name: weight})

    def remember_layout(self, what: str, before: Level) -> None:
        """Let `undo` put the level's pieces back as they were `before`."""
        self.undoable.append((what, lambda: self.change(**before.layout())))

    def smite(self, slot: int) -> None:
        """Replace one soldier."""
        self._remember_soldiers("smite", partial(self.squad.smite, slot))

    def converge(self, slot: int) -> None:
        """Refill the squad with variations of one soldier."""
        self._remember_soldiers("converge", partial(self.squad.converge, slot))

    def start_climb(self, trainer: str, fresh: bool) -> None:
        """Start a generational run, from new sparse brains or from the squad's."""
        squad, seed = self.squad, int(self.squad.rng.integers(10**9))
        parents = len(squad) if fresh else self.drill.team().genomes
        self.climb(
            CurriculumRun.start(trainer, METHODS[trainer], self.drill.level.tasks, seed, parents)
        )

    def climb(self, climb: CurriculumRun) -> None:
        """Make the squad the parents of a generational run, and set it going."""
        self._remember_soldiers("the change of trainer", self._everyone)
        self.squad.adopt(climb, climb.parents)
        self._field(self.drill.level, evolving=True)

    def stop_climbing(self) -> None:
        """Go back to rtNEAT with the squad as it stands."""
        if self.squad.climbing:
            self._remember_soldiers("the change of trainer", self._everyone)
            self.squad.climbing = False
            self._field(self.drill.level, evolving=True)

    def keep_climbing(self) -> bool:
        """Collect a finished generation and start the next. True if that won the ladder."""
        climb = self.squad.active_climb
        if climb is None or not self.drill.evolving:
            self.climber.stop()
            return False
        self.squad.climb = climb = climb.at_speed(self.drill.level.bot_speed)
        if self.pace.paused or (generation := self.climber.advance(climb)) is None:
            return False
        self.squad.adopt(*generation)
        self.history.add_generation(self.drill.readings())
        if won := generation[0].won and not climb.won:
            self.drill.set_evolving(False)
        return won

    def set_milestone(self) -> None:
        """Set the best soldiers aside."""
        self.squad.set_milestone(self.drill.as_played())
        self.history.marks.append(self.history.ticks)

    def refill(self, what: str, genomes: Sequence[Genome]) -> None:
        """Replace the whole squad. `what` names that for `undo`."""
        self._remember_soldiers(what, partial(self.squad.refill, genomes))
        self._field(self.drill.level)

    def recall(self, milestone: SquadMilestone) -> None:
        """Go back to a milestone's drill, with its soldiers in place of the squad."""
        self.switch_to(milestone.level, as_left=False)
        self.refill("bringing the soldiers back", milestone.ancestors.pool)
        (_, switch_back), (what, bring_back) = self.undoable[-2], self.undoable.pop()
        self.undoable[-1] = what, lambda: (bring_back(), switch_back())

    def remove_milestone(self, index: int) -> None:
        """Drop a milestone."""
        squad, milestone = self.squad, self.squad.milestones[index]
        squad.milestones = squad.milestones[:index] + squad.milestones[index + 1 :]

        def put_back() -> None:
            squad.milestones = (*squad.milestones[:index], milestone, *squad.milestones[index:])

        self.undoable.append(("removing the milestone", put_back))

    def configure(self, **settings: float) -> None:
        """Change some of the squad's `TrainingSettings`."""
        self.squad.settings = replace(self.squad.settings, **settings)  # type: ignore[arg-type]

    def undo(self) -> str | None:
        """Take back the latest change, and name it."""
        if not self.undoable:
            return None
        what, revert = self.undoable.pop()
        revert()
        self.drill.field_arrivals()
        return what

    def save(self, name: str, path: Path) -> None:
        """Save under `name`. Raises `InputError`, having changed nothing, if that fails."""
        save_team(replace(self.drill.team(), name=name), path)
        self.squad.name, self.path, self._stamp = name, path, files.stamp(path)
        self._saved = self._autosaved = self._state()
        self.autosave.clear()

    def keep_autosaved(self, seconds: float) -> None:
        """Let real time pass, and autosave when it is due. Raises `InputError` if that fails."""
        self._autosave_in -= seconds
        if self._autosave_in <= 0 and self._state() != self._autosaved:
            self._autosave_in, self._autosaved = _AUTOSAVE_SECONDS, self._state()
            self.autosave.save(self.drill.team())

    def autosave_now(self) -> Path:
        """Autosave, and wait for it. Raises `InputError` if that fails."""
        self.autosave.save(self.drill.team())
        self.autosave.wait()
        return self.autosave.path

    def close(self) -> None:
        """End the sitting, whose work is saved or given up."""
        self.climber.stop()
        self.autosave.clear()

    def _field(self, level: Level, evolving: bool | None = None) -> None:
        self.drill = start_drill(
            self.squad, level, self.drill.evolving if evolving is None else evolving
        )
        if self.history.generational != self.squad.climbing or self.squad.climbing:
            self.history = History(self.squad.climbing)

    def _state(self) -> object:
        squad = self.squad
        return (
            tuple(squad.genomes),
            squad.milestones,
            squad.settings,
            self.drill.level,
            dict(squad.other_levels),
        )

    def _everyone(self) -> list[SoldierSnapshot]:
        return self.squad.snapshots(range(len(self.squad)))

    def _remember_soldiers(self, what: str, change: Callable[[], list[SoldierSnapshot]]) -> None:
        """Make a `change` that returns the soldiers as they were, and let `undo` restore them."""
        squad, climb, climbing = self.squad, self.squad.climb, self.squad.climbing
        snapshots = change()

        def bring_back() -> None:
            squad.restore(snapshots)
            if squad.climb is not climb or squad.climbing != climbing:
                squad.climb, squad.climbing = climb, climbing
                self._field(self.drill.level)

        self.drill.field_arrivals()
        self.undoable.append((what, bring_back))
