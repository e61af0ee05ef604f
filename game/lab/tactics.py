"""A study of whether training pays under the `tactics` rules. A run is one map and one seed."""

import itertools
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, cast

import numpy as np

from evolution import Genome
from game.control.person import PlayerIntent
from game.lab.dodging_player import DodgingPlayer
from game.lab.experiment import ConditionRuns, Experiment, Figure, Findings, Run, run_for
from game.lab.hand_wired import TRIVIAL_BRAINS, random_brain
from game.modes.match import BattleResult, Match
from game.modes.sparring import Sparring
from game.modes.spec import MatchSpec, draw_seed
from game.storage.catalogue import BATTLE_MAPS, EASY_TEAM, HARD_TEAMS, TACTICS_TEAMS
from game.storage.levels import built_in_level
from game.storage.library import built_in_team
from game.training.drills.starting import drill_recruits
from game.training.learners import MIRRORED
from game.training.sparring_partners import SparringPartners
from game.training.team import Team, mix
from game.worlds.arena.kits import COUNTERS, RIFLE
from game.worlds.arena.rules import TACTICAL_SIDE
from game.worlds.levels import BattleMap
from game.worlds.world import TICKS_PER_SECOND

_SLIDERS = {"hit_target": 1.0, "get_hit": -1.0}
_RANDOM_BRAINS = 5  # how many are tried against each team in each run
_REMATCHES = 10  # further battles for a random brain that wins its first
_SPARRING_SIDE = 3
_PATIENCE = 15  # seconds within which a player who stands still should be hit
_ARMY = {"rifles": 3, "long-guns": 7, "bats": 2}
_COUNTERS = [(HARD_TEAMS[COUNTERS[kit]], HARD_TEAMS[kit]) for kit in (RIFLE, "bat", "long-gun")]

Tallies = dict[str, list[float]]
"""The observations for each figure, by name. A yes or no is 1 or 0, so its mean is a share."""


@dataclass(frozen=True)
class TacticsStudy(Experiment):
    """Measures trivial brains, reward sliders, kits, stalling and sparring on each map."""

    name = "tactics"
    maps: tuple[str, ...]
    seconds: int

    @property
    def conditions(self) -> Sequence[str]:
        return self.maps

    def options_of(self, condition: str) -> object:
        return self.seconds

    def run(self, condition: str, seed: int) -> Run:
        trial = _MapTrial(condition, np.random.default_rng([seed, BATTLE_MAPS.index(condition)]))
        careful = trial.train(_SLIDERS, self.seconds)
        trial.against_trivial_brains(careful)
        trial.sliders(careful, trial.train(_SLIDERS | {"get_hit": 0.0}, self.seconds))
        trial.kits()
        trial.stalling()
        trial.sparring()
        return dict(trial.tallies)

    def summarise(self, runs: dict[str, ConditionRuns]) -> Findings:
        by_map = {name: _pooled(group) for name, group in runs.items()}
        by_map["all"] = _pooled([run for group in runs.values() for run in group])
        figures: dict[str, Any] = {name: _figures(tallies) for name, tallies in by_map.items()}
        table = [["", *by_map]]
        for key in figures["all"]:
            form = "{:.1f}" if key.endswith(", s") else "{:.0%}"
            table.append([key, *(form.format(row[key]) for row in figures.values())])
        tried = len(by_map["all"]["trained rifles beat random brains"])
        return Findings(figures, table, [f"{tried} random brains were tried with each kit."])

    def plot(self, runs: dict[str, ConditionRuns], figure: Figure) -> None:
        axes = figure.add_subplot()
        axes.boxplot([_pooled(group)["battle, s"] for group in runs.values()], tick_labels=runs)
        axes.set(ylabel="Seconds that a battle of built-in teams lasts")


def _pooled(runs: Sequence[Run]) -> Tallies:
    """Join the observations of several runs, figure by figure."""
    keys = [key for key, value in runs[0].items() if isinstance(value, list)]
    return {key: [value for run in runs for value in run[key]] for key in keys}


def _figures(tallies: Tallies) -> dict[str, float]:
    """Return the mean of each figure, or the maximum if its name has "most" or "longest" in it."""
    worst = ("most", "longest")
    return {
        key: max(values) if any(word in key for word in worst) else float(np.mean(values))
        for key, values in tallies.items()
    }


@cache
def _team(name: str) -> Team:
    return built_in_team(name)


@cache
def _map(name: str) -> BattleMap:
    return cast(BattleMap, built_in_level(name))


class _MapTrial:
    """Takes all the measurements on one map, and collects them in `tallies`."""

    def __init__(self, name: str, rng: np.random.Generator) -> None:
        self.tallies: Tallies = defaultdict(list)
        self._name, self._rng = name, rng

    def train(self, rewards: dict[str, float], seconds: int) -> Team:
        """Train a new squad of rifles against only its own past champions, and return the team."""
        level = _map(self._name).changed(rewards=rewards)
        run_for(drill := drill_recruits("", level, MIRRORED, self._rng.spawn(1)[0]), seconds)
        return drill.team()

    def against_trivial_brains(self, trained: Team) -> None:
        """Play the `trained` team and each hard built-in team against trivial and random brains.

        The `trained` team also meets the trivial brains on the maps that it has not seen.
        """
        elsewhere = [name for name in BATTLE_MAPS if name != self._name]
        for name, brain in TRIVIAL_BRAINS.items():
            self._record(
                f"trained rifles beat the {name}", *self._wins(trained, _team_of(brain), 2)
            )
            for other in elsewhere:
                wins = self._wins(trained, _team_of(brain), 1, other)
                self._record(f"... the {name}, on unseen maps", *wins)
        self._against_random_brains("trained rifles", trained, RIFLE)
        for kit, hard in HARD_TEAMS.items():
            for name, brain in TRIVIAL_BRAINS.items():
                wins = self._wins(_team_of(brain, kit), _team(hard), 2)
                self._record(f"the {name} beats `{hard}`", *wins)
            self._against_random_brains(f"`{hard}`", _team(hard), kit)

    def sliders(self, careful: Team, careless: Team) -> None:
        """Compare a squad that was punished for getting hit (`careful`) with one that was not.

        They fight each other, and then each fights the same trivial brains.
        """
        self._record("punishing hits wins", *self._wins(careful, careless, 4))
        for name, team in (("punished", careful), ("not punished", careless)):
            fought = [
                self._battle(team, _team_of(TRIVIAL_BRAINS[each]))
                for each in ("statue", "kiter", "circler")
            ]
            hits = sum(result.hits[1 - side] for result, side in fought)
            shots = sum(result.shots[1 - side] for result, side in fought)
            self._record(f"bolts taken, {name}", hits / max(shots, 1))

    def kits(self) -> None:
        """Play each kit against the kit that it counters, and a mixed army against all three."""
        army = mix("Army", [(_team(name), count) for name, count in _ARMY.items()])
        for winner, loser in _COUNTERS:
            self._record(f"`{winner}` beat `{loser}`", *self._wins(_team(winner), _team(loser), 4))
        for name in HARD_TEAMS.values():
            self._record(f"a mixed army beats `{name}`", *self._wins(army, _team(name), 4))

    def stalling(self) -> None:
        """Measure whether fights stall.

        Every pair of built-in teams fights once, and each team meets a player who stands still.
        """
        for one, other in itertools.combinations(map(_team, TACTICS_TEAMS), 2):
            result, _ = self._battle(one, other)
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
            result, side = self._battle(team, brain)
            self._record(f"{name} beat random brains", result.winner == side)
            if result.winner == 1 - side:
                best = max(best, float(np.mean(self._wins(brain, team, _REMATCHES))))
        self._record(f"... most that one wins in rematches with {name}", best)

    def _battle(self, ours: Team, theirs: Team, level: str = "") -> tuple[BattleResult, int]:
        """Fight a battle with the sides drawn at random. Return its result and our side."""
        side, seed = int(self._rng.integers(2)), draw_seed(self._rng)
        first, second = (team.side(TACTICAL_SIDE) for team in [ours, theirs][:: 1 - 2 * side])
        return Match(MatchSpec(_map(level or self._name), (first, second), seed)).finish(), side

    def _wins(self, ours: Team, theirs: Team, battles: int, level: str = "") -> list[bool]:
        fought = (self._battle(ours, theirs, level) for _ in range(battles))
        return [result.winner == side for result, side in fought]

    def _spar(self, name: str) -> Sparring:
        (rng,) = self._rng.spawn(1)
        partners = SparringPartners(_team(name), _SPARRING_SIDE, rng, evolving=False)
        return Sparring(_map(self._name), partners, (), rng)

    def _record(self, figure: str, *values: float) -> None:
        self.tallies[figure] += map(float, values)


def _team_of(brain: Genome, kit: str = RIFLE) -> Team:
    """Return a team in which every soldier has this brain."""
    return Team(name="", genomes=(brain,), kit=kit)
