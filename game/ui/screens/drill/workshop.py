"""One sitting with a squad: its drill, its speed, what can be undone and what is unsaved."""

import itertools
from collections import deque
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Self

import numpy as np

from game.arena.level import Level
from game.scenarios.drill import Drill
from game.scenarios.progress import History, Reading, readings
from game.scenarios.squad import Record, Squad
from game.scenarios.team import Team, TrainingSettings
from game.storage import library
from game.storage.autosave import Autosave
from game.ui.pace import Pace

_STARTING_SPEED = 4.0  # so that learning shows within the first quarter of a minute
_AUTOSAVE_SECONDS = 10.0
_UNDO_DEPTH = 100


class Workshop:
    """Everything that the drill screen does to a squad goes through here."""

    def __init__(self, drill: Drill, recovered: Path | None = None) -> None:
        self.drill = drill
        self.squad = drill.squad
        self.pace = Pace(_STARTING_SPEED)
        self.history = History()
        self.selected: int | None = None
        self.owns_name = False
        """Whether the saved team with the squad's name, if any, is this same squad."""
        self.autosave = Autosave(recovered)
        self.undoable: deque[tuple[str, Callable[[], object]]] = deque(maxlen=_UNDO_DEPTH)
        self._visited: dict[str, Level] = {}
        self._saved = None if recovered else self._state()
        self._autosaved = self._state()
        self._autosave_in = _AUTOSAVE_SECONDS / 2

    @classmethod
    def fresh(cls, level: Level, rng: np.random.Generator, unrewarded: bool = False) -> Self:
        """A new squad. The first drill is `unrewarded`: setting its slider is the first lesson."""
        taken = {entry.summary.name.casefold() for entry in library.saved_teams() if entry.summary}
        name = next(f"Squad {n}" for n in itertools.count(1) if f"squad {n}" not in taken)
        level = level.changed(rewards={}) if unrewarded else level
        return cls(Drill.with_recruits(name, level, TrainingSettings(), rng.spawn(1)[0]))

    @classmethod
    def resumed(
        cls, team: Team, fallback: Level, rng: np.random.Generator, recovered: Path | None = None
    ) -> Self:
        """A saved squad, back on the level that it was saved on."""
        workshop = cls(Drill(Squad(team, rng.spawn(1)[0]), team.level or fallback), recovered)
        workshop.owns_name = recovered is None
        return workshop

    @property
    def unsaved(self) -> bool:
        """Whether anything has changed since the squad was made, loaded or saved."""
        return self._state() != self._saved

    def tick(self) -> None:
        """Advance by one tick."""
        self.drill.tick()
        if self.history.advance():
            self.history.add(self.readings())

    def readings(self) -> list[Reading]:
        """How the squad is doing."""
        return readings(self.drill.latest_lives(), self.drill.level, self.drill.features)

    def switch_to(self, level: Level) -> None:
        """Move the squad to another level, as it was left if it has been visited."""
        old = self.drill
        self._visited[old.level.name] = old.level
        self.drill = Drill(self.squad, self._visited.get(level.name, level), old.evolving)
        self.undoable.clear()

    def change(self, **fields: object) -> None:
        """Change the level's sliders, lifetime or rules."""
        self.drill.edit(self.drill.level.changed(**fields))

    def set_reward(self, name: str, weight: float) -> None:
        """Move one slider."""
        self.change(rewards=self.drill.level.rewards | {name: weight})

    def remember_layout(self, what: str, before: Level) -> None:
        """Let `undo` put the level's pieces back as they were `before`."""
        pieces = {group: getattr(before, group) for group in ("spawn", "flag", "enemy", "wall")}
        self.undoable.append((what, lambda: self.change(**pieces)))

    def smite(self, slot: int) -> None:
        """Replace one soldier."""
        self._remember_soldiers("smite", self.squad.smite(slot))

    def converge(self, slot: int) -> None:
        """Refill the squad with variations of one soldier."""
        self._remember_soldiers("converge", self.squad.converge(slot))

    def set_milestone(self) -> None:
        """Set the best soldiers aside."""
        self.squad.set_milestone(self.drill.as_played())
        self.history.marks.append(self.history.ticks)

    def remove_milestone(self, index: int) -> None:
        """Drop a milestone."""
        squad, lesson = self.squad, self.squad.lessons[index]
        squad.lessons = squad.lessons[:index] + squad.lessons[index + 1 :]

        def put_back() -> None:
            squad.lessons = (*squad.lessons[:index], lesson, *squad.lessons[index:])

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

    def save(self, name: str) -> Path:
        """Save under `name`. Raises `InputError`, having changed nothing, if that fails."""
        path = library.save_named(replace(self.drill.team(), name=name))
        self.squad.name, self.owns_name = name, True
        self._saved = self._autosaved = self._state()
        self.autosave.clear()
        return path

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

    def _state(self) -> object:
        return tuple(self.squad.genomes), self.squad.lessons, self.squad.settings, self.drill.level

    def _remember_soldiers(self, what: str, records: list[Record]) -> None:
        self.drill.field_arrivals()
        self.undoable.append((what, lambda: self.squad.restore(records)))
