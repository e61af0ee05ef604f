"""Trials of how far training takes a squad. Each returns observations for `lab tactics`."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from game.competition.series import win_share
from game.lab.hand_wired import CAMPER
from game.lab.tallies import Tallies
from game.modes.match import Match
from game.modes.spec import MatchSpec, draw_seed
from game.storage.catalogue import HARD_TEAMS
from game.storage.levels import built_in_map
from game.storage.library import built_in_team
from game.training.drills.starting import drill_recruits, start_drill
from game.training.learners import MIRRORED
from game.training.rewiring import lose_senses
from game.training.squad import Squad
from game.training.team import Team
from game.training.trainers.live import LiveTrainer
from game.worlds.arena.kits import COUNTERS, RIFLE, kit_noun
from game.worlds.arena.rules import TACTICAL_SIDE
from game.worlds.levels import BattleMap
from game.worlds.world import TICKS_PER_SECOND

_HOME, _UNSEEN, _OPEN = "depot", ("parade", "warren"), "parade"
_BATTLES = 40  # for each share of wins
_STAGES = 12  # the kits' training is cut into this many stages, so that the first is five minutes
_WOUNDED = 0.5  # the share of its health at or below which a soldier counts as wounded


def wins(
    ours: Team, theirs: Team, maps: Sequence[str], rng: np.random.Generator, count: int = _BATTLES
) -> float:
    """Return the share of `count` battles that `ours` wins, taking maps and colours in turn."""
    sides = ours.side(TACTICAL_SIDE), theirs.side(TACTICAL_SIDE)
    return win_share(list(map(built_in_map, maps)), sides, count, rng)


def from_recruits(rival: Team, seconds: int, rng: np.random.Generator) -> Tallies:
    """Train recruits against `rival`, and fight it on their own map and on two that are new."""
    [team] = trained(built_in_map(_HOME), [rival], [seconds], rng)
    return {
        "wins": [wins(team, rival, [_HOME], rng)],
        "wins on maps that it never saw": [wins(team, rival, _UNSEEN, rng)],
    }


def against_the_camper(_: Team, seconds: int, rng: np.random.Generator) -> Tallies:
    """Do `from_recruits` with the hand-wired camper as the rival."""
    return from_recruits(Team(name="Camper", genomes=(CAMPER,)), seconds, rng)


def trained_further(rival: Team, seconds: int, rng: np.random.Generator) -> Tallies:
    """Train `rival` for a third of the time, and fight its former self."""
    [team] = trained(built_in_map(_HOME), [rival], [seconds // 3], rng, start=rival)
    return {"wins": [wins(team, rival, [_HOME], rng)]}


def kits(_: Team, seconds: int, rng: np.random.Generator) -> Tallies:
    """Train each kit on open ground against the hard teams, and fight each with its counter.

    They meet with equal training at four times in the second half. Then the countered kit with all
    its training meets the counter-kit as that was after the first stage.
    """
    rivals, level = list(map(built_in_team, HARD_TEAMS.values())), built_in_map(_OPEN)
    times = [seconds * stage // _STAGES for stage in (1, 6, 8, 10, _STAGES)]
    teams = {kit: trained(level, rivals, times, rng, kit=kit) for kit in COUNTERS}
    tallies = {}
    for kit, counter in COUNTERS.items():
        (young, *grown), (_, *countered) = teams[counter], teams[kit]
        winner, loser = f"{kit_noun(counter)}s", f"{kit_noun(kit)}s"
        equal = [wins(a, b, [_OPEN], rng, 10) for a, b in zip(grown, countered, strict=True)]
        tallies[f"{winner} beat {loser}"] = [float(np.mean(equal))]
        tallies[f"trained {loser} beat new {winner}"] = [wins(countered[-1], young, [_OPEN], rng)]
    return tallies


def mates(rival: Team, seconds: int, rng: np.random.Generator) -> Tallies:
    """Measure what the senses of mates do for a squad, beside one that never had them."""
    level = built_in_map(_HOME)
    [team] = trained(level, [rival], [seconds], rng)
    [loners] = trained(level.changed(without=("mates",)), [rival], [seconds], rng)
    squad = Squad(team, rng)
    lose_senses(squad, ["mates"])
    cut = squad.team(None)
    return {
        "wins": [wins(team, rival, [_HOME], rng)],
        "wins with its mates cut": [wins(cut, rival, [_HOME], rng)],
        "beats itself with its mates cut": [wins(team, cut, [_HOME], rng)],
        "beats a squad that never had mates": [wins(team, loners, [_HOME], rng)],
        **_shape_of("", team, rival, rng),
        **_shape_of("never having had mates, ", loners, rival, rng),
    }


def _shape_of(prefix: str, team: Team, rival: Team, rng: np.random.Generator) -> Tallies:
    """Measure the shape in which a team fights, while most of it stands and is within range."""
    level, gaps, depths, spacings = built_in_map(_HOME), [], [], []
    sides = team.side(level.usual_side), rival.side(level.usual_side)
    for _ in range(10):
        match = Match(MatchSpec(level, sides, draw_seed(rng)))
        while not match.over and 2 * match.survivors[0] > match.world.split:
            match.tick()
            if match.world.tick % 10 or match.over:
                continue
            ours, foes = (
                u[u["health"] > 0] for u in np.split(match.world.units, [match.world.split])
            )
            places = ours["x"] + 1j * ours["y"]
            away = abs(places[:, None] - (foes["x"] + 1j * foes["y"])).min(axis=1)
            if (away < ours["weapon"]["range"]).any():
                depths.append(away.std())
                spacings.append(np.sort(abs(places[:, None] - places))[:, 1].mean())
                if 0 < (wounded := ours["health"] <= _WOUNDED * ours["full_health"]).mean() < 1:
                    gaps.append(away[wounded].mean() - away[~wounded].mean())
    measured = {
        "its wounded stand further back": gaps,
        "its distances to the enemy differ by": depths,
        "its nearest mate is at": spacings,
    }
    return {f"{prefix}{k}, units": [float(np.mean(v or [0]))] for k, v in measured.items()}


TRIALS: dict[str, Callable[[Team, int, np.random.Generator], Tallies]] = {
    "rival": from_recruits,
    "camper": against_the_camper,
    "further": trained_further,
    "kits": kits,
    "mates": mates,
}
"""Each trial takes a rival, the game seconds of training and a generator."""


def trained(
    level: BattleMap,
    rivals: Sequence[Team],
    times: Sequence[int],
    rng: np.random.Generator,
    kit: str = RIFLE,
    start: Team | None = None,
) -> list[Team]:
    """Train recruits, or `start`, as `train --against` does. Return it after each of `times`."""
    foes, (own,) = {team.name: team.fighters for team in rivals}, rng.spawn(1)
    level = level.changed(against=tuple(foes))
    if start:
        drill = start_drill(Squad(replace(start, rivals=start.rivals | foes), own), level)
    else:
        drill = drill_recruits("", level, MIRRORED, own, foes, kit)
    trainer, teams = LiveTrainer(drill, times[-1] * TICKS_PER_SECOND), []
    for seconds in times:
        while trainer.steps < seconds:
            trainer.step()
        trainer.drill.contest.settle()
        teams.append(trainer.result())
    return teams
