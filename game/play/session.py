"""The session for a squad that the player has open: its drill, and the commands that change it."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, Self, cast

import msgspec
import numpy as np

from evolution import Genome
from game.errors import InputError
from game.jobs.background import BackgroundRunner
from game.modes.plans import Plan
from game.modes.spec import check_brains
from game.play.backups import Lineage, set_aside
from game.play.examiner import SessionExaminer
from game.play.moments import MomentDrill
from game.play.open_squad import OpenSquad
from game.storage import library
from game.storage.levels import built_in_level
from game.training.curriculum import METHODS, CurriculumRun
from game.training.drills.drill import Drill
from game.training.drills.melee import CurriculumDrill
from game.training.drills.sides import SideDrill
from game.training.drills.starting import (
    as_drill,
    drill_recruits,
    rightly_judged,
    start_drill,
    with_a_seat,
)
from game.training.learners import MIRRORED
from game.training.lessons import BattleLesson
from game.training.profiles import LONGEST_NAME, Profiles
from game.training.progress import ChartReading, ProgressHistory
from game.training.rewiring import lose_senses
from game.training.squad import SoldierSnapshot, Squad
from game.training.team import (
    Judge,
    ProvenLineUp,
    Rivals,
    SoldierRole,
    SquadMilestone,
    Team,
    enter_rivals,
    free_rival_name,
    with_plan,
)
from game.worlds.arena.rules import TACTICS
from game.worlds.levels import ArenaLevel, Level, MeleeLevel, ScrimmageLevel
from game.worlds.measures import REWARDS

_ONE_FAVOURITE_IN = 5  # at most one soldier in this many can be a favourite
_TESTING_STRIDE = 10  # the exams advance this many ticks at a time
_NOW_SIDES = (
    "They know the basics. Now each brain is copied into a whole side, and judged by its battle."
)


class TrainingSession(OpenSquad):
    """A squad in a drill. Everything that a player does to the squad goes through this class."""

    timed = False
    """Whether training time is counted. If so, untimed trade-off training would be cheating."""
    kit_fixed = False
    """Whether the player is barred from changing the squad's kit."""

    def __init__(self, drill: Drill, path: Path | None = None, recovered: bool = False) -> None:
        super().__init__(drill, path, recovered)
        self.history = ProgressHistory(drill.run is not None, self.squad.ticks)
        self.families = ProgressHistory(start=self.squad.ticks)
        """The share of the squad that each family has had over time."""
        self.first_team = self.drill.team()
        """The squad as it was when the session began."""
        self.selected: int | None = None
        self.runner = BackgroundRunner(self._on_worker_death)
        self.scores = SessionExaminer(lambda: self.drill)
        self._ticks = 0
        self._as_opened: Level | None = None if path else drill.level

    @classmethod
    def resumed(
        cls, team: Team, rng: np.random.Generator, path: Path, recovered: bool = False
    ) -> Self:
        """Return a session for a `team` loaded from `path`, on the level that it was saved on."""
        squad, level = Squad(team, rng.spawn(1)[0]), team.level or built_in_level("flag")
        drill = start_drill(squad, level, not (team.run and team.run.won), run=team.run)
        return cls(drill, path, recovered)

    @property
    def can_replace_soldiers(self) -> bool:
        """Whether the player may use `smite` and `converge` at present."""
        return self.drill.person is None and self.drill.run is None

    @property
    def waiting(self) -> bool:
        """Whether the next `tick` would have to wait for a worker."""
        testing = self._ticks % _TESTING_STRIDE == 0 and self.scores.waiting(_TESTING_STRIDE)
        return testing or self.drill.waiting

    def tick(self) -> None:
        """Advance the drill, the charts and the exams by one tick."""
        self.drill.tick()
        if self.drill.learning and not self.history.generational and self.history.advance():
            self.history.add(self.scores.readings())
        if self.drill.learning and self.families.advance():
            sizes = self.squad.roster.families().items()
            self.families.add(
                [ChartReading(name, size / len(self.squad), "") for name, size in sizes]
            )
        if self._ticks % _TESTING_STRIDE == 0:
            self.scores.work(_TESTING_STRIDE)
            self._follow_judge()
        self._ticks += 1

    def set_evolving(self, evolving: bool) -> None:
        """Switch evolution on or off."""
        self.drill.set_evolving(evolving)

    def set_playing(self, playing: bool) -> None:
        """Let the player take or leave the enemy's seat. Meanwhile soldiers are judged."""
        self.drill = with_a_seat(self.drill) if playing else self.drill
        self.drill.set_playing(playing)
        self.drill = rightly_judged(self.drill)

    def set_judge(self, judge: Judge) -> None:
        """Choose whether a scrimmage judges soldiers or sides."""
        self.squad.judge = judge
        self.drill = rightly_judged(self.drill)

    def drop_line_up(self) -> None:
        """Give up the proven line-up, so that battles field the squad's present best."""
        squad, proven = self.squad, self.squad.proven
        self._backups.give_up(self.drill.team(), "before its line-up was dropped")
        self.undoable.append(("dropping the line-up", lambda: setattr(squad, "proven", proven)))
        squad.proven = None

    def set_plan(self, plan: Plan | None) -> None:
        """Give the squad a plan for the map that it is on, or with None, take its plan away."""
        squad, before = self.squad, self.squad.plans

        def follow(plans: dict[str, Plan]) -> None:
            squad.plans = plans
            self.change()

        self.undoable.append(("the change of plan", lambda: follow(before)))
        follow(with_plan(before, cast(ArenaLevel, self.drill.level), plan))

    def set_sensing(self, group: str, sensing: bool) -> None:
        """Give the squad a group of senses on this drill, or take it away and cut its links."""
        before, soldiers = self.drill.level, self.squad.snapshots(range(len(self.squad)))
        assert isinstance(before, ArenaLevel)
        proven = self.squad.proven
        self._backups.give_up(self.drill.team(), "before its senses changed")
        lose_senses(self.squad, [] if sensing else [group])
        self.drill.edit(before.sensing([group], sensing))

        def take_back() -> None:
            self._backups.give_up(self.drill.team(), "before an undo")
            self.squad.restore(soldiers)
            self.squad.proven = proven
            self.change(without=before.without, given=before.given)

        self.undoable.append(("the change of senses", take_back))
        self.drill.field_arrivals()

    def switch_to(self, level: Level, as_left: bool = True) -> None:
        """Move the squad to another level.

        With `as_left`, the player's edited version of that level is used, if there is one.
        """
        level = as_drill(level)
        old, others, opened = self.drill.level, dict(self.squad.other_levels), self._as_opened
        on_run, births = self.drill.run is not None, self.squad.population.births

        def switch_back() -> None:
            if on_run and not self.drill.run and self.squad.population.births != births:
                self._end_lineage("an undo")  # the run goes on from its own parents
            self.squad.other_levels, self._as_opened = others, opened
            self._restart(old, self.squad.past_run if on_run else None)

        self.undoable.append((f"the switch to {level.name}", switch_back))
        if old != opened:
            self.squad.other_levels[old.name] = old
        own = self.squad.other_levels.pop(level.name, None)
        self._as_opened = level
        self._restart(own if own and as_left else level, self.drill.run)

    def open_level(self, level: Level, rivals: Rivals) -> None:
        """Move the squad to `level`, ignoring any version of it that the player has edited.

        A scrimmage that names no opponents keeps those of the scrimmage before it.
        """
        self.squad.rivals |= rivals
        old, level = self.drill.level, as_drill(level)
        if isinstance(old, ScrimmageLevel) and isinstance(level, ScrimmageLevel):
            kept = old.against if level.draws_opponents and level.rule_set.tactical else ()
            level = level.changed(against=level.against or kept)
        self.switch_to(level, as_left=False)

    def practise(self, moment: MomentDrill) -> None:
        """Move the squad to a moment of a battle. It keeps its sliders, if any are set."""
        name = free_rival_name(moment.name, self.squad.rivals)
        self.squad.rivals[name], level = moment.foes, moment.level
        foes = tuple(msgspec.structs.replace(each, team=name) for each in level.enemy)
        rewards = self.drill.rewards or level.rewards
        self.switch_to(level.changed(enemy=foes, rewards=rewards), as_left=False)

    def study(self, lesson: BattleLesson) -> None:
        """Move the squad to the scrimmage that a review recommends, with its kit and its plan."""
        name = enter_rivals(Team.of(lesson.name, lesson.foes), self.squad.rivals)
        foes = tuple(msgspec.structs.replace(each, team=name) for each in lesson.level.enemy)
        with self._one_undo_step("following the review"):
            self.switch_to(lesson.level.changed(enemy=foes), as_left=False)
            if lesson.kit:
                self.set_kit(lesson.kit)
            if lesson.plan:
                self.set_plan(lesson.plan)

    def change(self, **fields: object) -> None:
        """Change some fields of the level, and continue the drill on it."""
        self.drill.edit(self.drill.level.changed(**fields))

    def change_undoably(self, undo_label: str, **fields: object) -> None:
        """Change some fields of the level, as an undo step that is named `undo_label`."""
        before = {name: getattr(self.drill.level, name) for name in fields}
        self.undoable.append((undo_label, lambda: self.change(**before)))
        self.change(**fields)

    def set_reward(self, name: str, weight: float) -> None:
        """Move one slider. Moves of the same slider in a row are one undo step."""
        step, before = f"the move of “{REWARDS[name].label}”", self.drill.level.rewards
        if not self.undoable or self.undoable[-1][0] != step:
            self.undoable.append((step, lambda: self.change(rewards=before)))
        self.change(rewards=before | {name: weight})

    def add_rivals(self, team: Team) -> str:
        """Make `team` available as an enemy, and return the name that a level must use for it."""
        check_brains(team.name, team.fighters)
        return enter_rivals(team, self.squad.rivals)

    def set_kit(self, kit: str) -> None:
        """Give every soldier the same kit.

        The `drill` rule set has no kits, so a squad that played by it now plays by `tactics`.
        """
        before = self.squad.kit, self.squad.roles, self.squad.rules, self.squad.proven

        def take_back() -> None:
            if self.squad.proven != before[-1]:  # the new kit's line-up is about to be lost
                self._backups.give_up(self.drill.team(), "before an undo")
            self._issue(*before)

        self.undoable.append(("the change of kit", take_back))
        self._issue(kit, (), TACTICS, self.squad.proven if before[:2] == (kit, ()) else None)

    def smite(self, slot: int) -> None:
        """Replace one soldier with a newborn."""
        self._add_undo("smite", self.squad.smite(slot))

    def favour(self, slot: int, favourite: bool) -> None:
        """Set whether a soldier is a favourite, which evolution never replaces.

        Raises `InputError` if there would be too many favourites.
        """
        most = max(len(self.squad) // _ONE_FAVOURITE_IN, 1)
        if favourite and len(self.squad.roster.favourites - {slot}) >= most:
            raise InputError(f"A squad of this size has room for only {most} as favourites.")
        self.squad.favour(slot, favourite)

    def rename(self, slot: int, name: str) -> None:
        """Rename a soldier, and make it a favourite.

        Raises `InputError` if the name is taken or too long, or there would be too many favourites.
        """
        if any(each.name == name for n, each in enumerate(self.squad.roster.profiles) if n != slot):
            raise InputError(f"Another soldier is already called “{name}”.")
        if len(name) > LONGEST_NAME:
            raise InputError(f"A name can have at most {LONGEST_NAME} characters.")
        self.favour(slot, True)
        self.squad.roster.amend(slot, name=name)

    def converge(self, slot: int) -> None:
        """Refill the squad with mutated copies of one soldier. Favourites stay."""
        lineage = self._end_lineage("converge")
        self._add_undo("converge", self.squad.converge(slot), lineage)

    def refill(
        self, undo_label: str, genomes: Sequence[Genome], known: Profiles | None = None
    ) -> None:
        """Replace the whole squad with `genomes`, as a step that `undo` calls `undo_label`.

        `known` holds any profiles that the genomes already have.
        """
        lineage = self._end_lineage(undo_label)
        self._add_undo(undo_label, self.squad.refill(genomes, known or {}), lineage)
        self._restart(self.drill.level, None)

    def end_trade_offs(self, population: Team, taken: Sequence[Genome]) -> None:
        """Refill the squad with the genomes `taken` from a trade-off trainer, if there are any.

        If that leaves out some of the trained `population`, a copy of it goes to the trash.
        """
        if population.births > self.squad.population.births and {*population.genomes} - {*taken}:
            set_aside(replace(population, name=f"{population.name}, trade-offs"), self.notify)
        if taken:
            self.refill("the trade-offs", taken)
            self.squad.population.births = population.births

    def start_run(self, method: str, fresh: bool) -> None:
        """Start a generational run at Fight or Flight, from new brains or from the squad's."""
        level, seed = self.drill.level, int(self.squad.rng.integers(10**9))
        assert isinstance(level, MeleeLevel)
        parents = len(self.squad) if fresh else self.drill.team().genomes
        run = CurriculumRun.start(method, METHODS[method], level.tasks, seed, parents)
        self.train_by(run, same_brains=not fresh)

    def train_by(self, run: CurriculumRun | None, same_brains: bool = False) -> None:
        """Switch to a generational `run`, whose parents replace the squad, or with None to rtNEAT.

        `same_brains` says that the parents are the squad's own genomes, so they need no backup.
        """
        if run or self.drill.run:
            replaced = run and not same_brains
            lineage = self._end_lineage("a new trainer") if replaced else self._backups.lineage
            everyone = self.squad.snapshots(range(len(self.squad)))
            self._add_undo("the change of trainer", everyone, lineage)
            if run:
                self.squad.follow(run, run.parents, run)
            self.drill.evolving = True
            self._restart(self.drill.level, run)

    def collect_generation(self) -> bool:
        """Take any generation that the worker has finished. Return whether it won the run."""
        drill = self.drill
        if not (isinstance(drill, CurriculumDrill) and drill.evolving):
            self.runner.stop()
        elif trainer := self.runner.advance(drill.trainer):
            won = trainer.run.won and not drill.run.won
            drill.adopt(trainer)
            drill.set_evolving(not won)
            self.history.add_generation(drill.readings())
            return won
        return False

    def set_milestone(self) -> bool:
        """Keep the best soldiers as a milestone. Return False if nobody has a score yet."""
        if ready := self.drill.ready_for_milestone():
            self.squad.set_milestone(self.drill.as_played())
            self.undoable.append(("setting the milestone", lambda: self._drop_milestone(-1)))
            self.history.marks.append(self.history.ticks)
        return ready

    def recall(self, milestone: SquadMilestone) -> None:
        """Go back to a milestone's drill, with its soldiers in place of the squad."""
        with self._one_undo_step(step := "bringing the soldiers back"):
            self.switch_to(milestone.level, as_left=False)
            self.refill(step, milestone.ancestors.pool, milestone.profiles)

    def remove_milestone(self, index: int) -> None:
        """Drop a milestone."""
        squad, milestone = self.squad, self._drop_milestone(index)

        def put_back() -> None:
            squad.milestones = (*squad.milestones[:index], milestone, *squad.milestones[index:])

        self.undoable.append(("removing the milestone", put_back))

    def configure(self, **settings: Any) -> None:
        """Change some of the squad's `TrainingSettings`."""
        self.squad.settings = replace(self.squad.settings, **settings)

    def undo(self) -> str | None:
        """Revert the latest change and return its name, or None if there is nothing to undo."""
        if not self.undoable:
            return None
        undo_label, revert = self.undoable.pop()
        revert()
        self.drill.field_arrivals()
        return undo_label

    def rescue(self) -> list[Path]:
        self.runner.stop()
        return super().rescue()

    def close(self) -> None:
        self.runner.stop()
        super().close()

    def _drop_milestone(self, index: int) -> SquadMilestone:
        others = list(self.squad.milestones)
        self._backups.give_up_milestone(self.drill.team(), milestone := others.pop(index))
        self.squad.milestones = tuple(others)
        return milestone

    def _restart(self, level: Level, run: CurriculumRun | None) -> None:
        self.drill = start_drill(self.squad, level, self.drill.evolving, run=run)
        if self.history.generational or self.drill.run:
            self.history = ProgressHistory(self.drill.run is not None, self.squad.ticks)

    def _follow_judge(self) -> None:
        drill, self.drill = self.drill, rightly_judged(self.drill)
        if drill is not self.drill and isinstance(self.drill, SideDrill):
            self.notify(_NOW_SIDES)

    def _on_worker_death(self) -> None:
        """Switch evolution off and tell the player, after the training process has died."""
        self.drill.set_evolving(False)
        self.notify("The training process died. Switch Evolution on to carry on from here.")

    def _issue(
        self, kit: str, roles: tuple[SoldierRole, ...], rules: str, proven: ProvenLineUp | None
    ) -> None:
        self.squad.proven = proven
        self.squad.kit, self.squad.roles, self.squad.rules = kit, roles, rules
        self._restart(self.drill.level, self.drill.run)

    def _end_lineage(self, undo_label: str) -> Lineage:
        """Back up the squad before a command replaces all its brains, and start a new lineage.

        Returns the lineage that ended, so that undo can bring it back.
        """
        backups, ended = self._backups, self._backups.lineage
        backups.give_up(self.drill.team(), f"before {undo_label}")
        backups.lineage = Lineage(self.squad.population.births)
        return ended

    def _add_undo(
        self, undo_label: str, soldiers: list[SoldierSnapshot], lineage: Lineage | None = None
    ) -> None:
        """Add an undo step that brings back `soldiers` and the present trainer.

        If the whole squad is being replaced, pass its `lineage`, which the step then restores too.
        """
        squad, run, past_run = self.squad, self.drill.run, self.squad.past_run
        was_safe = lineage is not None and lineage.safe_at == squad.population.births

        def bring_back() -> None:
            if lineage:  # undoing drops whatever has been learned since
                self._end_lineage("an undo")
                lineage.safe_at = squad.population.births if was_safe else None
                self._backups.lineage = lineage
            squad.restore(soldiers)
            squad.past_run = past_run
            if self.drill.run is not run:
                self._restart(self.drill.level, run)

        self.drill.field_arrivals()
        self.undoable.append((undo_label, bring_back))


def new_squad(level: Level, rng: np.random.Generator, rivals: Rivals | None = None) -> Drill:
    """Recruits on a level, under a name that no saved team has."""
    taken = {entry.summary.name.casefold() for entry in library.saved_teams() if entry.summary}
    name = next(f"Squad {n}" for n in itertools.count(1) if f"squad {n}" not in taken)
    return drill_recruits(name, level, MIRRORED, rng.spawn(1)[0], rivals)
