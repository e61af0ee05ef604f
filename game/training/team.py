"""A team: everything about a squad that a save holds. An army is a team mixed from others."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple, Self

from evolution import Genome, Milestone, RtNeatSettings
from evolution.bounds import bounded, check_bounds
from game.control.brains import Soldier, fill_slots
from game.modes.spec import Side
from game.training.curriculum import CurriculumRun
from game.training.profiles import Profiles, SoldierProfile, SquadRoster
from game.worlds.arena.kits import RIFLE
from game.worlds.arena.rules import DRILL, MAX_SOLDIERS, TACTICS
from game.worlds.levels import ArenaLevel, Level
from game.worlds.pieces import SELF_PLAY

Rivals = dict[str, tuple[Soldier, ...]]
"""The soldiers of a level's enemy teams, by the names that the level gives."""


@dataclass(frozen=True, kw_only=True)
class TrainingSettings:
    """The settings that travel with a squad, and that `train --set` changes."""

    population: int = bounded(50, 1, MAX_SOLDIERS)
    milestone_pool: int = bounded(20, 1, MAX_SOLDIERS)  # for the next milestone
    milestone_chance: float = bounded(0.3, 0, 1)
    mirrored: bool = False  # brains start sparse, and their links keep to a mirror's symmetry
    fair: bool = False  # it trains and is tested in small groups, not as a crowd
    boldness: float = bounded(0.0, 0, 2)  # how much harder it mutates while it fails
    lives_remembered: int = bounded(2, 1, 100)  # that a soldier's score is a mean of
    rtneat: RtNeatSettings = field(default_factory=RtNeatSettings)

    def __post_init__(self) -> None:
        check_bounds(self)


@dataclass(frozen=True, eq=False)
class SquadMilestone:
    """A milestone, with the level on which it was earned: its sliders, lifetime and edits."""

    ancestors: Milestone  # the best soldiers of the day, who go on breeding
    level: Level
    rehearsed: bool = True  # if not, only its pool keeps the skill alive, as in the paper
    profiles: Profiles = field(default_factory=dict)  # of its pool


class SoldierRole(NamedTuple):
    """A `Soldier` less its brain."""

    kit: str
    group: str


@dataclass(frozen=True, eq=False, kw_only=True)
class Team:
    """A squad's brains, best first, and what it needs to train on."""

    name: str
    genomes: tuple[Genome, ...]
    kit: str = RIFLE
    rules: str = TACTICS  # that it drills by; `DRILL` if it was raised in the papers' set-up
    roles: tuple[SoldierRole, ...] = ()  # in an army, one for each genome; `kit` is then any one's
    profiles: Profiles = field(default_factory=dict)  # a genome without one is a recruit
    borrowed: bool = False  # it descends from a team that the player did not train
    level: Level | None = None  # the last drill as edited, with its sliders and lifetime
    other_levels: tuple[Level, ...] = ()  # the other drills that the player has changed
    milestones: tuple[SquadMilestone, ...] = ()
    settings: TrainingSettings = field(default_factory=TrainingSettings)
    species_threshold: float | None = None
    ticks: int = 0  # of training, over its whole history
    births: int = 0
    rivals: Rivals = field(default_factory=dict)  # its levels' enemy teams
    stages: dict[str, int] = field(default_factory=dict)  # of the bot under rtNEAT, by scenario
    run: CurriculumRun | None = None  # the generational run whose parents `genomes` are
    past_run: CurriculumRun | None = None  # or else one that it has left, and can go back to
    left_out: tuple[dict[str, Any], ...] = ()  # of each level in its file, as unknown to this game

    @classmethod
    def of(cls, name: str, soldiers: Sequence[Soldier]) -> Self:
        """A team of these, with no training behind it."""
        genomes, roles = zip(
            *((each.genome, SoldierRole(*each[1:])) for each in soldiers), strict=True
        )
        return cls(name=name, genomes=genomes, kit=roles[0].kit, roles=roles * (len({*roles}) > 1))

    @property
    def soldiers(self) -> tuple[Soldier, ...]:
        """Each brain with its kit, best first."""
        return soldiers_of(self.genomes, self.kit, self.roles)

    def line_up(self, count: int) -> list[Soldier]:
        """So many for a battle: the best, or all of them over again. Each is in a named group."""
        named = [each._replace(group=each.group or self.name) for each in self.soldiers]
        return fill_slots(count, named)

    def side(self, count: int, stations: Mapping[str, str] | None = None) -> Side:
        """Return the team's entry in a battle, with a `line_up` of `count` soldiers."""
        names = tuple(profile.name for profile in self.profiles_in_order(count))
        return Side(self.name, tuple(self.line_up(count)), names, dict(stations or {}))

    def packed_for(self, level: Level) -> "Team":
        """No more of it than a test on `level` needs, to send to another process."""
        met = level.rivals if isinstance(level, ArenaLevel) else ()
        rivals = {name: self.rivals[name] for name in met if name in self.rivals}
        bare = Team(name=self.name, genomes=self.genomes, kit=self.kit, roles=self.roles)
        return replace(bare, rules=self.rules, settings=self.settings, rivals=rivals)

    def profiles_in_order(self, count: int | None = None) -> list[SoldierProfile]:
        """Who they all are, or who is in a `line_up` of so many."""
        genomes = self.genomes if count is None else fill_slots(count, self.genomes)
        return SquadRoster(genomes, self.profiles).profiles


def soldiers_of(
    genomes: Sequence[Genome], kit: str, roles: Sequence[SoldierRole] = ()
) -> tuple[Soldier, ...]:
    """Brains with their `roles`, or if there are none, all with one `kit`."""
    roles = fill_slots(len(genomes), roles or [SoldierRole(kit, "")])
    return tuple(Soldier(genome, *role) for genome, role in zip(genomes, roles, strict=True))


def mix(name: str, parts: Sequence[tuple[Team, int]]) -> Team:
    """The best so many of each team, with all their milestones.

    They are interleaved, so that a battle which fields only the first few keeps the proportions.
    The army trains as its first fair part does, and otherwise as the paper's squads do.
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
        profiles={genome: each for team in teams for genome, each in team.profiles.items()},
        borrowed=any(team.borrowed for team in teams),
        ticks=sum(team.ticks for team in teams),
        milestones=tuple(milestone for team in teams for milestone in team.milestones),
        rivals={name: theirs for team, _ in parts for name, theirs in team.rivals.items()},
        settings=replace(settings, population=len(soldiers)),
    )


def enter_rivals(team: Team, rivals: dict[str, tuple[Soldier, ...]]) -> str:
    """Put a team among the `rivals`, unless its soldiers are there. Returns their name there."""
    for name, soldiers in rivals.items():
        if name != SELF_PLAY and same_soldiers(soldiers, team.soldiers):
            return name
    rivals[name := free_rival_name(team.name, rivals)] = team.soldiers
    return name


def same_soldiers(first: Sequence[Soldier], second: Sequence[Soldier]) -> bool:
    """Return whether two line-ups have the same kits and the same genes, in the same order."""
    return list(map(_kit_and_genes, first)) == list(map(_kit_and_genes, second))


def _kit_and_genes(soldier: Soldier) -> object:
    return soldier.kit, soldier.genome.neuron_genes(), soldier.genome.link_genes()


def free_rival_name(name: str, rivals: Rivals) -> str:
    """`name`, with a number after it if that is needed to keep it apart among the `rivals`."""
    numbered = (f"{name} ({number})" for number in itertools.count(2))
    return next(
        each
        for each in itertools.chain([name], numbered)
        if each and each.lower() != SELF_PLAY and each not in rivals
    )
