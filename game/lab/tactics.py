"""A study of whether training pays under the `tactics` rules. A run is one trial or map."""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from statistics import fmean, median
from typing import Any

import msgspec
import numpy as np

from evolution import Genome
from game.control.person import PlayerIntent
from game.lab.dodging_player import DodgingPlayer
from game.lab.experiment import ConditionRuns, Experiment, Figure, Findings, Run
from game.lab.hand_wired import WIRED_BRAINS, random_brain
from game.lab.squads import TRIALS, wins
from game.lab.tallies import UNITS, Tallies, cell, map_by_map, pooled
from game.modes.match import Match
from game.modes.sparring import Sparring
from game.modes.spec import MatchSpec, draw_seed
from game.storage.catalogue import EASY_TEAM, HARD_TEAMS, TACTICS_TEAMS
from game.storage.levels import built_in_map
from game.storage.library import built_in_team
from game.storage.teams import decode_team
from game.training.sparring_partners import SparringPartners
from game.training.team import Team
from game.worlds.arena.kits import COUNTERS, RIFLE
from game.worlds.arena.rules import TACTICAL_SIDE
from game.worlds.world import TICKS_PER_SECOND

_RANDOM_BRAINS = 5  # how many are tried against each team in each run
_REMATCHES = 10  # further battles for a random brain that wins its first
_SPARRING_SIDE = 3
_PATIENCE = 15  # seconds within which a player who stands still should be hit
_COUNTERS = [(HARD_TEAMS[COUNTERS[kit]], HARD_TEAMS[kit]) for kit in (RIFLE, "bat", "long-gun")]


@dataclass(frozen=True)
class TacticsStudy(Experiment):
    """Runs some of the `TRIALS` of training, and measures the built-in teams on some maps."""

    name = "tactics"
    trials: tuple[str, ...]
    maps: tuple[str, ...]
    seconds: int
    rival: bytes  # the JSON of the team that the trials train against

    @property
    def conditions(self) -> Sequence[str]:
        return self.trials + self.maps

    def options_of(self, condition: str) -> object:
        return (self.seconds, self.rival) if condition in TRIALS else ()

    def run(self, condition: str, seed: int) -> Run:
        rng = np.random.default_rng([seed, *condition.encode()])
        if condition in TRIALS:
            return TRIALS[condition](decode_team(msgspec.Raw(self.rival)), self.seconds, rng)
        trial = _MapTrial(condition, rng)
        trial.against_wired_brains()
        trial.kits()
        trial.stalling()
        trial.sparring()
        return dict(trial.tallies)

    def summarise(self, runs: dict[str, ConditionRuns]) -> Findings:
        figures: dict[str, Any] = {}
        table = [["", "Median", "Mean", "Worst seed"]]
        for name in self.trials:
            figures[name] = {}
            for key, values in pooled(runs[name]).items():
                row = {"median": median(values), "mean": fmean(values), "worst": min(values)}
                figures[name][key] = row
                table.append([f"{name}: {key}", *(cell(key, value) for value in row.values())])
        if not self.maps:
            return Findings(figures, table)
        by_map, detail = map_by_map(runs, self.maps)
        table += [[row[0], "", row[-1], ""] for row in detail[1:]]
        return Findings(figures | by_map, table, more_tables=[("Map by map", detail)])

    def plot(self, runs: dict[str, ConditionRuns], figure: Figure) -> None:
        shares = {
            f"{name}: {key}": values
            for name in self.trials
            for key, values in pooled(runs[name]).items()
            if not key.endswith(UNITS)
        }
        shares = shares or {name: pooled(runs[name])["decided within 60 s"] for name in self.maps}
        axes = figure.add_subplot()
        axes.boxplot(list(shares.values()), tick_labels=shares)
        axes.tick_params("x", labelrotation=30, labelsize=6)
        axes.set(ylabel="Share of battles")


@cache
def _team(name: str) -> Team:
    return built_in_team(name)


class _MapTrial:
    """Takes all the measurements on one map, and collects them in `tallies`."""

    def __init__(self, name: str, rng: np.random.Generator) -> None:
        self.tallies: Tallies = defaultdict(list)
        self._name, self._level, self._rng = name, built_in_map(name), rng

    def against_wired_brains(self) -> None:
        """Play each hard built-in team against hand-wired and random brains of its own kit."""
        for kit, hard in HARD_TEAMS.items():
            for name, brain in WIRED_BRAINS.items():
                share = self._wins(_team_of(brain, kit), _team(hard), 2)
                self._record(f"the {name} beats `{hard}`", share)
            self._against_random_brains(f"`{hard}`", _team(hard), kit)

    def kits(self) -> None:
        """Play each kit against the kit that it counters."""
        for winner, loser in _COUNTERS:
            self._record(f"`{winner}` beat `{loser}`", self._wins(_team(winner), _team(loser), 4))

    def stalling(self) -> None:
        """Measure whether fights stall.

        Every pair of built-in teams fights once, and each team meets a player who stands still.
        """
        for one, other in itertools.combinations(map(_team, TACTICS_TEAMS), 2):
            sides = one.side(TACTICAL_SIDE), other.side(TACTICAL_SIDE)
            result = Match(MatchSpec(self._level, sides, draw_seed(self._rng))).finish()
            wiped_out = not all(result.survivors)
            self._record("decided within 60 s", wiped_out and result.winner is not None)
            self._record("battle, s", result.ticks / TICKS_PER_SECOND)
        for name in TACTICS_TEAMS:
            sparring = self._spar(name)
            world = sparring.match.world
            while not (world.life(world.split).struck or sparring.match.over):
                sparring.person.intent = PlayerIntent()
                sparring.tick()
            found = world.life(world.split).struck and world.tick <= _PATIENCE * TICKS_PER_SECOND
            self._record(f"a still player is hit within {_PATIENCE} s", found)
            self._record("... at the longest, s", world.tick / TICKS_PER_SECOND)

    def sparring(self) -> None:
        """Play a slow, dodging player with a rifle against the easy team and the hard rifles."""
        for name in 2 * (EASY_TEAM, HARD_TEAMS[RIFLE]):
            sparring, player = self._spar(name), DodgingPlayer()
            world = sparring.match.world
            while not sparring.match.over:
                sparring.person.intent = player.intent(world, world.split)
                sparring.tick()
            self._record(f"the player beats three `{name}`", sparring.won)

    def _against_random_brains(self, name: str, team: Team, kit: str) -> None:
        """Play `team` once against each of several random brains, and rematch any that wins."""
        best = 0.0
        for _ in range(_RANDOM_BRAINS):
            brain = _team_of(random_brain(self._rng), kit)
            self._record(f"{name} beat random brains", won := self._wins(team, brain, 1))
            if not won:
                best = max(best, self._wins(brain, team, _REMATCHES))
        self._record(f"... most that one wins in rematches with {name}", best)

    def _wins(self, ours: Team, theirs: Team, battles: int) -> float:
        return wins(ours, theirs, [self._name], self._rng, battles)

    def _spar(self, name: str) -> Sparring:
        (rng,) = self._rng.spawn(1)
        partners = SparringPartners(_team(name), _SPARRING_SIDE, rng, evolving=False)
        return Sparring(self._level, partners, (), rng)

    def _record(self, figure: str, value: float) -> None:
        self.tallies[figure].append(float(value))


def _team_of(brain: Genome, kit: str = RIFLE) -> Team:
    """Return a team in which every soldier has this brain."""
    return Team(name="", genomes=(brain,), kit=kit)
