"""The options of `drillyard train`, and the drill that they describe."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np

from game.cli.arguments import choices, sense_groups, with_level_options
from game.cli.settings import Settings, assignments, setting_names, with_settings
from game.errors import InputError
from game.storage.decoding import reading
from game.storage.plans import open_plan
from game.training.drills.drill import Drill
from game.training.drills.field import as_fielded
from game.training.drills.sides import why_not_sides
from game.training.drills.starting import as_drill, drill_recruits, rightly_judged, start_drill
from game.training.learners import LEARNERS, adopted
from game.training.rewiring import lose_senses
from game.training.squad import Squad
from game.training.team import Judge, Rivals, Team, TrainingSettings, with_plan
from game.worlds.arena.kits import RIFLE, kits
from game.worlds.arena.rules import DRILL, RULE_SETS, TACTICS
from game.worlds.levels import (
    ArenaLevel,
    BattleMap,
    Level,
    MeleeLevel,
    ScrimmageLevel,
)
from game.worlds.measures import REWARDS


class Start(NamedTuple):
    """What training starts from: the level, its enemy teams, and any team to train further."""

    level: Level
    rivals: Rivals
    team: Team | None


class Request(NamedTuple):
    """The options of `drillyard train` that configure a trainer of any kind."""

    trainer: str
    name: str
    seconds: float | None
    generations: int | None
    rewards: list[str]  # each NAME=W given to --reward
    changes: list[str]  # each NAME=VALUE given to --set
    learner: str
    kit: str
    rules: str
    against: list[str]
    judge: str
    drop_line_up: bool
    shuffle: bool | None
    without: list[str]
    given: list[str]  # the sense groups given to --with
    milestone: bool
    rehearsal: bool
    seed: int
    seed_given: bool  # false if `seed` was drawn at random
    plan: Path | None = None

    def budget(self, usual: float) -> float:
        """Return the number given to `--generations`, or else `usual`."""
        return usual if self.generations is None else self.generations

    def settings(self, defaults: Settings, *extra_keys: str) -> tuple[Settings, dict[str, float]]:
        """Return `defaults` as changed by `--set`, and all the values that `--set` was given.

        `extra_keys` lists further names that `--set` may use, which the caller applies itself.
        """
        values = assignments("--set", self.changes, [*extra_keys, *setting_names(defaults)])
        with reading("--set"):
            return with_settings(defaults, values), values

    def drill(self, start: Start) -> Drill:
        """Return the drill that the options describe.

        A level that sets no rewards takes those of the level that the team last trained on.
        """
        level, rules = self._level_and_rules(start)
        level = with_level_options(as_drill(level), self.shuffle, self.without, self.given)
        kit = self._kit(start.team, level, rules)
        if (self.against or self.judge or self.plan) and not isinstance(level, ScrimmageLevel):
            raise InputError("--against, --judge and --plan are for a battle map, such as parade")
        if isinstance(level, ScrimmageLevel) and self.against:
            level = level.changed(against=(*level.against, *self.against))
        team, rng = start.team, np.random.default_rng(self.seed)
        last = team.level.rewards if team and team.level and not start.level.rewards else {}
        sliders = level.rewards | last
        moved = assignments("--reward", self.rewards, REWARDS)
        with reading("--reward"):
            level = level.changed(rewards=sliders | moved)
        of_level = ["bot_speed"] if isinstance(level, MeleeLevel) else ["lifetime", "group"]
        settings, values = self.settings(self._learner(team), *of_level)
        with reading("--set"):
            level = _with_values(level, values)
        if team is None:
            drill = drill_recruits(self.name, level, settings, rng, start.rivals, kit, rules)
            return self._judged(drill)
        team = replace(team, name=self.name, settings=settings, rivals=team.rivals | start.rivals)
        roles = () if self.kit else team.roles
        kept = (kit, roles) == (team.kit, team.roles) and not self.drop_line_up
        team = replace(
            team, kit=kit, rules=rules, roles=roles, proven=team.proven if kept else None
        )
        squad = Squad(replace(team, judge=self._judge()), rng)
        lose_senses(squad, sense_groups("--without", self.without))
        return self._judged(start_drill(squad, level, rehearsing=self.rehearsal))

    def refuse_drill_options(self, trainer: str) -> None:
        """Raise `InputError` if a drill's options were given to `trainer`, which runs no drill."""
        if self.learner or self.shuffle or self.without or self.given:
            raise InputError(f"{trainer} takes no --learner, --shuffle, --with or --without")
        if self.kit or self.rules or self.against or self.judge or self.plan:
            raise InputError(f"{trainer} takes no --kit, --rules, --against, --judge or --plan")

    def _judge(self) -> Judge:
        [name] = choices("judge", [self.judge or Judge.AUTO], list(Judge))
        return Judge(name)

    def _judged(self, drill: Drill) -> Drill:
        """Return `drill` as `--judge` and `--plan` ask. Raises `InputError` if that cannot be."""
        squad, level = drill.squad, drill.level
        if self.plan:
            if not (whole := cast(ScrimmageLevel, level).whole_battle()):
                raise InputError("--plan: this drill starts in the middle of a battle")
            plan = open_plan(self.plan, whole, drill.team().line_up(whole.usual_side))
            squad.plans = with_plan(squad.plans, whole, plan)
            drill.edit(level)
        squad.judge = self._judge()
        sides = squad.judge == Judge.SIDE and isinstance(level, ScrimmageLevel)
        if sides and (obstacle := why_not_sides(squad, cast(ScrimmageLevel, level))):
            raise InputError(f"--judge side: only soldiers can be judged, because {obstacle}")
        return rightly_judged(drill)

    def _level_and_rules(self, start: Start) -> tuple[Level, str]:
        """Return the level to train on, and the rules that the squad drills by from now on."""
        level, team = start.level, start.team
        if not self.rules:
            in_papers_set_up = team.rules == DRILL if team else self.learner.lower() == "paper"
            return level, DRILL if in_papers_set_up and not self.kit else TACTICS
        [asked] = choices("rules", [self.rules], RULE_SETS)
        rules = TACTICS if asked == TACTICS else DRILL
        if isinstance(level, ArenaLevel) and as_fielded(level, rules).rules != asked:
            with reading("--rules"):
                if isinstance(level, BattleMap):
                    raise ValueError(f"a battle map names its own rules, here {level.rules}")
                level = level.changed(rules=asked)
        return level, rules

    def _kit(self, team: Team | None, level: Level, rules: str) -> str:
        """Return the kit that was asked for, or else the one that the team has."""
        if not self.kit:
            return team.kit if team else RIFLE
        [kit] = choices("kit", [self.kit.replace("_", "-")], kits())
        if isinstance(level, ArenaLevel) and (played := as_fielded(level, rules).rules) != TACTICS:
            raise InputError(f"--kit: only the {TACTICS} rules have kits, and these are {played}")
        return kit

    def _learner(self, team: Team | None) -> TrainingSettings:
        """Return the training settings that `--learner` names, or else the team's own.

        A new squad gets `mirrored` under rtNEAT, and `paper` under the papers' other trainers.
        """
        if team and not self.learner:
            return team.settings
        usual = "mirrored" if self.trainer == "rtneat" else "paper"
        [name] = choices("learner", [self.learner or usual], LEARNERS)
        return adopted(LEARNERS[name], team.settings) if team else LEARNERS[name]


def _with_values(level: Level, values: dict[str, float]) -> Level:
    """Return `level` changed by the `--set` values that apply to a level, such as `lifetime`."""
    if isinstance(level, MeleeLevel):
        return level.changed(bot_speed=values.get("bot_speed", level.bot_speed))
    if (group := values.get("group")) is not None:
        if not group.is_integer():
            raise ValueError(f"group must be a whole number, not {group:g}")
        level = level.in_groups_of(int(group))
    return level.changed(lifetime=values.get("lifetime", level.lifetime))
