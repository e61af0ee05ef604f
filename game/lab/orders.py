"""A study of what orders are worth. A run takes every measurement on one map."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import msgspec
import numpy as np
from msgspec.structs import replace

from game.competition.series import win_share
from game.control.orders import OrderKind
from game.lab.experiment import ConditionRuns, Experiment, Figure, Findings, Run
from game.lab.hand_wired import CAMPER
from game.lab.squads import trained
from game.lab.tallies import Tallies, map_by_map, pooled
from game.modes.commands import Commander
from game.modes.match import Match, trial_lead
from game.modes.openings import OPENINGS, openings_for
from game.modes.plans import FireTeamPlan, Plan
from game.modes.scouting import best_opening
from game.modes.spec import MatchSpec, Side, draw_seed
from game.storage.catalogue import HARD_TEAMS, TACTICS_TEAMS
from game.storage.levels import built_in_map
from game.storage.library import built_in_team
from game.storage.teams import decode_team
from game.training.team import Team, mix
from game.worlds.arena.detours import walks
from game.worlds.arena.rules import TACTICAL_SIDE
from game.worlds.tactics.routes import nearest_open_ground
from game.worlds.world import TICKS_PER_SECOND

_TRIALS, _BATTLES = 6, 10  # battles to choose each opening by, and fresh ones to measure it by
_COMMANDED = 6  # battles for each army under each commander
_AT_THE_MARKER = 80.0  # a fire team's row is as wide as this
_LIGHT_TRAINING = 300  # seconds
_ARMY = {"rifles": 2, "long-guns": 5, "bats": 5}
_TOP_TEAM = "elite-rifles"
_BEST = "the best opening is "

_team = cache(built_in_team)


@dataclass(frozen=True)
class OrdersStudy(Experiment):
    """Measures obedience, openings and commanders on some maps, with the built-in teams."""

    name = "orders"
    runs = 1
    maps: tuple[str, ...]
    rival: bytes  # the JSON of the team that plans against the camper

    @property
    def conditions(self) -> Sequence[str]:
        return self.maps

    def options_of(self, condition: str) -> object:
        return self.rival

    def run(self, condition: str, seed: int) -> Run:
        trial = _MapTrial(condition, np.random.default_rng([seed, *condition.encode()]))
        trial.obedience()
        if trial.level.point:
            trial.commanders("for territory, ", ["wardens", "sentinels"])
        elif trial.level.rule_set.tactical:
            trial.openings()
            trial.commanders("", list(HARD_TEAMS.values()))
            trial.armies(decode_team(msgspec.Raw(self.rival)))
        return dict(trial.tallies)

    def summarise(self, runs: dict[str, ConditionRuns]) -> Findings:
        figures, detail = map_by_map(runs, self.maps)
        table = [[row[0], row[-1]] for row in detail]
        return Findings(figures, table, more_tables=[("Map by map", detail)])

    def plot(self, runs: dict[str, ConditionRuns], figure: Figure) -> None:
        tallies = pooled([run for name in self.maps for run in runs[name]])
        best = Counter({name: sum(tallies.get(_BEST + name, ())) for name in OPENINGS})
        axes = figure.add_subplot()
        axes.bar(list(best), list(best.values()))
        axes.set(ylabel="Pairs of armies and maps for which it is the best")


class _MapTrial:
    """Takes the measurements on one map, and collects them in `tallies`."""

    def __init__(self, name: str, rng: np.random.Generator) -> None:
        self.tallies: Tallies = defaultdict(list)
        self.level, self._rng = built_in_map(name), rng

    def obedience(self) -> None:
        """Send each built-in team's fire teams to random places, with no enemy left standing."""
        level = self.level.changed(closing=False, lifetime=600.0)
        home = level.spawn[0].at
        for name in TACTICS_TEAMS:
            places = self._rng.uniform((0, 0), level.size, (3, 2)).tolist()
            markers = [nearest_open_ground(level, home, (x, y)) for x, y in places]
            orders = zip(list(OrderKind), markers, strict=False)
            plan = Plan(tuple(FireTeamPlan(soldiers=4, order=k, route=(at,)) for k, at in orders))
            side = replace(_team(name).side(TACTICAL_SIDE), plan=plan)
            foe = replace(_team(name).side(1), commander=Commander.NOBODY)
            match = Match(MatchSpec(level, (side, foe), draw_seed(self._rng)))
            ours, theirs = np.split(match.world.units, [TACTICAL_SIDE])
            goals, reached = np.repeat(markers, 4, axis=0) @ (1, 1j), np.zeros(len(ours), bool)
            ticks = 1.5 * max(walks(level, home, markers)) / ours["body"]["speed"].min()
            for _ in range(math.ceil(ticks) + 4 * TICKS_PER_SECOND):
                theirs["health"], theirs["hurt_at"] = 0, match.world.tick  # so it never comes back
                match.tick()
                reached |= abs(ours["x"] + 1j * ours["y"] - goals) < _AT_THE_MARKER
            self.tallies["soldiers who reach their marker"].append(reached.mean())
            self.tallies[f"... of `{name}`"].append(reached.mean())

    def openings(self) -> None:
        """Find the best of six openings for each pair of hard teams, and measure it afresh."""
        six = openings_for(self.level)[:6]
        for ours in map(_side, HARD_TEAMS.values()):
            for theirs in map(_side, HARD_TEAMS.values()):
                best, planned = self._best_opening(ours, theirs, six)
                self.tallies["wins with no orders"].append(self._wins(ours, theirs))
                self.tallies["wins with the best opening"].append(self._wins(planned, theirs))
                for name in OPENINGS:
                    self.tallies[_BEST + name].append(name == best)

    def commanders(self, prefix: str, teams: Sequence[str]) -> None:
        """Put each of the computer's ranks against the same army with no commander."""
        for side in map(_side, teams):
            for rank in (each for each in Commander if each.is_computer):
                sides = replace(side, commander=rank), replace(side, commander=Commander.NOBODY)
                share = self._wins(*sides, _COMMANDED)
                self.tallies[f"{prefix}a {rank} beats no commander"].append(share)

    def armies(self, rival: Team) -> None:
        """Measure plans against the camper and for a mixed army, and orders against training."""
        army = mix("Army", [(_team(name), count) for name, count in _ARMY.items()])
        camper = Team(name="Camper", genomes=(CAMPER,)).side(TACTICAL_SIDE)
        pairs = {"the rival beats the camper": (rival.side(TACTICAL_SIDE), camper)}
        for name in HARD_TEAMS.values():
            pairs[f"a mixed army beats `{name}`"] = army.side(TACTICAL_SIDE), _side(name)
        for figure, (ours, theirs) in pairs.items():
            _, planned = self._best_opening(ours, theirs, openings_for(self.level))
            self.tallies[f"{figure}, with no orders"].append(self._wins(ours, theirs))
            self.tallies[f"{figure}, with a plan"].append(self._wins(planned, theirs))
        [light] = trained(self.level, [], [_LIGHT_TRAINING], self._rng)
        led = replace(light.side(TACTICAL_SIDE), commander=Commander.GENERAL)
        share = self._wins(led, _side(_TOP_TEAM), _COMMANDED)
        self.tallies[f"five minutes' training and a general beat `{_TOP_TEAM}`"].append(share)

    def _best_opening(self, ours: Side, theirs: Side, names: Sequence[str]) -> tuple[str, Side]:
        """Return the name of the opening that does best in some trials, and the side with it."""
        seeds = [draw_seed(self._rng) for _ in range(_TRIALS)]
        return best_opening(self.level, (ours, theirs), names, seeds, trial_lead)

    def _wins(self, ours: Side, theirs: Side, battles: int = _BATTLES) -> float:
        return win_share([self.level], (ours, theirs), battles, self._rng)


def _side(name: str) -> Side:
    return _team(name).side(TACTICAL_SIDE)
