"""The options of `drillyard train`, and the drill that they describe."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from game.cli.arguments import choices, sense_groups, with_levers
from game.cli.settings import Settings, assignments, setting_names, with_settings
from game.errors import InputError
from game.storage.decoding import reading
from game.training.drills.drill import Drill
from game.training.drills.starting import as_drill, drill_recruits, start_drill
from game.training.learners import LEARNERS, adopted
from game.training.squad import Squad
from game.training.team import Rivals, Team, TrainingSettings
from game.worlds.arena.kits import RIFLE, kits
from game.worlds.arena.rules import RULE_SETS, TACTICS
from game.worlds.levels import (
    ArenaLevel,
    Level,
    MeleeLevel,
    ScrimmageLevel,
)
from game.worlds.measures import REWARDS


class Start(NamedTuple):
    """Where a squad trains, and whom it starts from."""

    level: Level
    rivals: Rivals
    team: Team | None


class Request(NamedTuple):
    """The options that shape a trainer, whatever it trains."""

    trainer: str
    name: str
    seconds: float | None
    generations: int | None
    rewards: list[str]
    changes: list[str]
    learner: str
    kit: str
    rules: str
    against: list[str]
    shuffle: bool | None
    without: list[str]
    given: list[str]
    milestone: bool
    rehearsal: bool
    seed: int
    seed_given: bool

    def budget(self, usual: float) -> float:
        """The generations asked for, or else the `usual` number."""
        return usual if self.generations is None else self.generations

    def settings(self, defaults: Settings, *more: str) -> tuple[Settings, dict[str, float]]:
        """`defaults` as changed by `--set`, and all its values, which may also name `more`."""
        values = assignments("--set", self.changes, [*more, *setting_names(defaults)])
        with reading("--set"):
            return with_settings(defaults, values), values

    def drill(self, start: Start) -> Drill:
        """The drill that the options describe. A level without sliders takes the team's."""
        level, kit = self._ruled(start)
        level = with_levers(
            as_drill(level, kit is not None), self.shuffle, self.without, self.given
        )
        if self.against and not isinstance(level, ScrimmageLevel):
            raise InputError(
                f"--against is for a battle map under the {TACTICS} rules, such as parade"
            )
        if isinstance(level, ScrimmageLevel) and self.against:
            level = level.changed(against=(*level.against, *self.against))
        team, rng = start.team, np.random.default_rng(self.seed)
        sliders = level.rewards or (team.level.rewards if team and team.level else {})
        moved = assignments("--reward", self.rewards, REWARDS)
        with reading("--reward"):
            level = level.changed(rewards=sliders | moved)
        of_level = ["bot_speed"] if isinstance(level, MeleeLevel) else ["lifetime", "group"]
        of_level += ["apart"] * isinstance(level, ScrimmageLevel)
        settings, values = self.settings(self._learner(team), *of_level)
        with reading("--set"):
            level = _with_values(level, values)
        if team is None:
            return drill_recruits(self.name, level, settings, rng, start.rivals, kit)
        team = replace(team, name=self.name, settings=settings, rivals=team.rivals | start.rivals)
        keeps_roles = kit is not None and not self.kit
        squad = Squad(replace(team, kit=kit, roles=team.roles * keeps_roles), rng)
        squad.lose_senses(sense_groups("--without", self.without))
        return start_drill(squad, level, rehearsing=self.rehearsal)

    def refuse_drill_options(self, trainer: str) -> None:
        """For a trainer that runs no drill."""
        if self.learner or self.shuffle or self.without or self.given:
            raise InputError(f"{trainer} takes no --learner, --shuffle, --with or --without")
        if self.kit or self.rules or self.against:
            raise InputError(f"{trainer} takes no --kit, --rules or --against")

    def _ruled(self, start: Start) -> tuple[Level, str | None]:
        """The level under any rules that were asked for, and the squad's kit."""
        level, team = start.level, start.team
        [asked] = choices("kit", [self.kit.replace("_", "-")], kits()) if self.kit else [""]
        kit = asked or (team.kit if team else RIFLE)
        if self.rules:
            [rules] = choices("rules", [self.rules], RULE_SETS)
            kit = (kit or RIFLE) if RULE_SETS[rules].tactical else None
            armed = kit is not None
            if isinstance(level, ArenaLevel) and rules != level.under(armed).rule_set_name:
                with reading("--rules"):
                    level = level.changed(rules=rules)
        kitless = isinstance(level, ArenaLevel) and not level.under(True).rule_set.tactical
        if asked and (kitless or not kit):
            raise InputError(f"--kit: only the {TACTICS} rules have kits. Add --rules {TACTICS}")
        return level, kit

    def _learner(self, team: Team | None) -> TrainingSettings:
        """A team keeps its own, unless another is named. The papers' other trainers take theirs."""
        if team and not self.learner:
            return team.settings
        usual = "mirrored" if self.trainer == "rtneat" else "paper"
        [name] = choices("learner", [self.learner or usual], LEARNERS)
        return adopted(LEARNERS[name], team.settings) if team else LEARNERS[name]


def _with_values(level: Level, values: dict[str, float]) -> Level:
    """`level` with those of the values of `--set` that are its own."""
    if isinstance(level, MeleeLevel):
        return level.changed(bot_speed=values.get("bot_speed", level.bot_speed))
    if (group := values.get("group")) is not None:
        if not group.is_integer():
            raise ValueError(f"group must be a whole number, not {group:g}")
        level = level.in_groups_of(int(group))
    if (apart := values.get("apart")) is not None:
        if apart not in (0, 1):
            raise ValueError(f"apart must be 0 or 1, not {apart:g}")
        level = level.changed(apart=bool(apart))
    return level.changed(lifetime=values.get("lifetime", level.lifetime))
