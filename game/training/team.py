"""Teams. A team is all that a save holds about a squad, and an army is a mixture of teams."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import StrEnum
from typing import Any, NamedTuple, Self

from evolution import Genome, Milestone, RtNeatSettings
from evolution.bounds import bounded, check_bounds, check_range
from game.control.brains import Soldier, fill_slots
from game.modes.plans import Plan
from game.modes.spec import MAX_BRAIN_NEURONS, Side
from game.names import safe_name
from game.training.curriculum import CurriculumRun
from game.training.profiles import Profiles, SoldierProfile, SquadRoster
from game.training.ratings import Rating
from game.worlds.arena.kits import RIFLE
from game.worlds.arena.rules import DRILL, MAX_SOLDIERS, TACTICS
from game.worlds.levels import ArenaLevel, Level
from game.worlds.pieces import SELF_PLAY

Rivals = dict[str, tuple[Soldier, ...]]
"""The soldiers of a level's enemy teams, keyed by the names that the level uses for them."""


@dataclass(frozen=True, kw_only=True)
class TrainingSettings:
    """The settings that are saved with a squad. `train --set` changes them."""

    population: int = bounded(50, 1, MAX_SOLDIERS)
    milestone_pool: int = bounded(20, 1, MAX_SOLDIERS)  # soldiers that a new milestone keeps
    milestone_chance: float = bounded(0.3, 0, 1)  # that a child has a parent from a milestone
    mirrored: bool = False  # brains start sparse, and their links respect left-right symmetry
    fair: bool = False  # the squad trains and takes exams in small groups, not as a crowd
    boldness: float = bounded(0.0, 0, 2)  # how much more the squad mutates while it fails
    lives_remembered: int = bounded(2, 1, 100)  # a score is a running mean of this many lives
    rtneat: RtNeatSettings = field(default_factory=RtNeatSettings)

    def __post_init__(self) -> None:
        check_bounds(self)
        # Every neuron needs a link, so any brain that is bred within this limit may join a battle.
        check_range("most_links", self.rtneat.most_links, 1, MAX_BRAIN_NEURONS)


@dataclass(frozen=True, eq=False)
class SquadMilestone:
    """The best soldiers of one drill, kept with that level and its sliders, lifetime and edits."""

    ancestors: Milestone  # the soldiers' genomes, which go on being used as parents
    level: Level
    # Whether newborns also play the level off screen. If not, only breeding from the ancestors
    # keeps the skill alive, as in the NERO paper.
    rehearsed: bool = True
    profiles: Profiles = field(default_factory=dict)  # the ancestors' profiles


class SoldierRole(NamedTuple):
    """A `Soldier`'s kit and group, without its genome."""

    kit: str
    group: str


class Judge(StrEnum):
    """What a scrimmage scores: each soldier's own life, or whole sides of copies of one brain."""

    AUTO = "auto"  # soldiers while the squad is new to battles, and then sides
    SOLDIER = "soldier"
    SIDE = "side"


class ProvenLineUp(NamedTuple):
    """The soldiers that a squad sends to battle, until a challenger beats them."""

    soldiers: tuple[Soldier, ...]  # a side repeats them if there are too few
    profiles: Profiles
    since: int = 0  # the squad's `battle_ticks` when they won their place


@dataclass(frozen=True, eq=False, kw_only=True)
class Team:
    """A squad's genomes, best first, with everything that is needed to resume its training.

    Creating a team makes its name a `safe_name`.
    """

    name: str
    genomes: tuple[Genome, ...]
    kit: str = RIFLE
    rules: str = TACTICS  # the rules of its plain drills; `DRILL` if raised in the papers' set-up
    # An army has a role for each genome, and its `kit` is that of any one soldier.
    roles: tuple[SoldierRole, ...] = ()
    profiles: Profiles = field(default_factory=dict)  # a genome with no profile is given a new one
    borrowed: bool = False  # it descends from a team that the player did not train
    level: Level | None = None  # the last drill as edited, with its sliders and lifetime
    other_levels: tuple[Level, ...] = ()  # the other drills that the player has changed
    milestones: tuple[SquadMilestone, ...] = ()
    settings: TrainingSettings = field(default_factory=TrainingSettings)
    species_threshold: float | None = None
    ticks: int = 0  # the ticks of training in its whole history
    battle_ticks: int = 0  # how many of those were in scrimmages
    births: int = 0
    judge: Judge = Judge.AUTO
    proven: ProvenLineUp | None = None  # with None, its best soldiers go to battle
    plans: dict[str, Plan] = field(default_factory=dict)  # by the name of the map
    ratings: tuple[Rating, ...] = ()  # oldest first
    rivals: Rivals = field(default_factory=dict)  # the enemy teams in its levels
    # In Fight or Flight under rtNEAT, the stage of the bot's speed, by scenario.
    stages: dict[str, int] = field(default_factory=dict)
    run: CurriculumRun | None = None  # the generational run whose parents `genomes` are
    past_run: CurriculumRun | None = None  # a generational run that it has left, and can resume
    # For each level in the team's file, the rewards and rules that this game does not know.
    left_out: tuple[dict[str, Any], ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", safe_name(self.name))

    @classmethod
    def of(cls, name: str, soldiers: Sequence[Soldier]) -> Self:
        """Return a team of these `soldiers`, with no training history."""
        genomes, roles = zip(
            *((each.genome, SoldierRole(*each[1:])) for each in soldiers), strict=True
        )
        return cls(name=name, genomes=genomes, kit=roles[0].kit, roles=roles * (len({*roles}) > 1))

    @property
    def soldiers(self) -> tuple[Soldier, ...]:
        """Each brain with its kit, best first."""
        return soldiers_of(self.genomes, self.kit, self.roles)

    @property
    def fighters(self) -> tuple[Soldier, ...]:
        """The soldiers that it picks from for a battle, best first."""
        return self.proven.soldiers if self.proven else self.soldiers

    def line_up(self, count: int) -> list[Soldier]:
        """Return the first `count` of the `fighters`, repeating them if there are too few.

        A soldier that has no group is put in a group with the team's name.
        """
        named = [each._replace(group=each.group or self.name) for each in self.fighters]
        return fill_slots(count, named)

    def side(
        self, count: int, stations: Mapping[str, str] | None = None, on: ArenaLevel | None = None
    ) -> Side:
        """Return the team's entry in a battle, with a `line_up` of `count` soldiers.

        If the map that it fights `on` is given, the side has any plan that the team keeps for it.
        """
        names = tuple(profile.name for profile in self.profiles_in_order(count))
        side = Side(self.name, tuple(self.line_up(count)), names, dict(stations or {}))
        return side.under(self.plans.get(on.name), on) if on else side

    def with_plan(self, level: ArenaLevel, plan: Plan | None) -> "Team":
        """Return the team with `plan` as its plan for a map, or with None, without one."""
        return replace(self, plans=with_plan(self.plans, level, plan))

    def rated(self, rating: Rating) -> "Team":
        """Return the team with one more rating. Only the latest hundred are kept."""
        return replace(self, ratings=(*self.ratings[-99:], rating))

    def as_line_up(self) -> "Team":
        """Return a team that has only the `fighters` of this one."""
        if not self.proven:
            return self
        only = Team.of(self.name, self.proven.soldiers)
        known = self.proven.profiles
        return replace(
            self, genomes=only.genomes, kit=only.kit, roles=only.roles, profiles=known, proven=None
        )

    def packed_for(self, level: Level) -> "Team":
        """Return a copy with only what an exam on `level` needs, to send to a worker process."""
        met = level.rivals if isinstance(level, ArenaLevel) else ()
        rivals = {name: self.rivals[name] for name in met if name in self.rivals}
        bare = Team(name=self.name, genomes=self.genomes, kit=self.kit, roles=self.roles)
        return replace(
            bare, plans=self.plans, rules=self.rules, settings=self.settings, rivals=rivals
        )

    def profiles_in_order(self, count: int | None = None) -> list[SoldierProfile]:
        """Return the profiles of all the soldiers, or of a `line_up` of `count` soldiers."""
        if count is None:
            return SquadRoster(self.genomes, self.profiles).profiles
        known = self.proven.profiles if self.proven else self.profiles
        return SquadRoster([each.genome for each in self.line_up(count)], known).profiles


def with_plan(plans: Mapping[str, Plan], level: ArenaLevel, plan: Plan | None) -> dict[str, Plan]:
    """Return `plans` with the entry for one map replaced, or with None, removed."""
    return {name: each for name, each in {**plans, level.name: plan}.items() if each}


def soldiers_of(
    genomes: Sequence[Genome], kit: str, roles: Sequence[SoldierRole] = ()
) -> tuple[Soldier, ...]:
    """Return a soldier for each genome, with its role, or with `kit` if there are no `roles`."""
    roles = fill_slots(len(genomes), roles or [SoldierRole(kit, "")])
    return tuple(Soldier(genome, *role) for genome, role in zip(genomes, roles, strict=True))


def mix(name: str, parts: Sequence[tuple[Team, int]]) -> Team:
    """Return an army of the best soldiers of several teams, with all the teams' milestones.

    `parts` gives each team and how many to take from it. The soldiers are interleaved, so that a
    battle which uses only the first few keeps the proportions. The army takes the settings of its
    first `fair` team, or else the paper's settings.
    """
    teams = [team for team, count in parts if count]
    ranked = [
        ((rank + 0.5) / count, soldier)
        for team, count in parts
        for rank, soldier in enumerate(team.line_up(count))
    ]
    soldiers = [soldier for _, soldier in sorted(ranked, key=lambda pair: pair[0])]
    settings = next((team.settings for team in teams if team.settings.fair), TrainingSettings())
    return replace(
        Team.of(name, soldiers),
        rules=DRILL if all(team.rules == DRILL for team in teams) else TACTICS,
        profiles={g: each for team in teams for g, each in (team.proven or team).profiles.items()},
        borrowed=any(team.borrowed for team in teams),
        ticks=sum(team.ticks for team in teams),
        milestones=tuple(milestone for team in teams for milestone in team.milestones),
        rivals={name: theirs for team, _ in parts for name, theirs in team.rivals.items()},
        settings=replace(settings, population=len(soldiers)),
    )


def enter_rivals(team: Team, rivals: dict[str, tuple[Soldier, ...]]) -> str:
    """Add `team` to `rivals`, unless its soldiers are already there, and return their key."""
    for name, soldiers in rivals.items():
        if name != SELF_PLAY and same_soldiers(soldiers, team.fighters):
            return name
    rivals[name := free_rival_name(team.name, rivals)] = team.fighters
    return name


def same_soldiers(first: Sequence[Soldier], second: Sequence[Soldier]) -> bool:
    """Return whether two line-ups have the same kits and the same genes, in the same order."""
    return list(map(_kit_and_genes, first)) == list(map(_kit_and_genes, second))


def _kit_and_genes(soldier: Soldier) -> object:
    return soldier.kit, soldier.genome.neuron_genes(), soldier.genome.link_genes()


def free_rival_name(name: str, rivals: Rivals) -> str:
    """Return `name`, with a number added if it is empty, reserved or already in `rivals`."""
    numbered = (f"{name} ({number})" for number in itertools.count(2))
    return next(
        each
        for each in itertools.chain([name], numbered)
        if each and each.lower() != SELF_PLAY and each not in rivals
    )
