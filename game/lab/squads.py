"""Trials of how far training takes a squad. Each returns observations for `lab tactics`."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from game.competition.series import win_share
from game.lab.hand_wired import CAMPER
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

Tallies = dict[str, list[float]]
"""The observations for each figure, by name. A yes or no is 1 or 0, so its mean is a share."""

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
    [team] = _trained(built_in_map(_HOME), [rival], [seconds], rng)
    return {
        "wins": [wins(team, rival, [_HOME], rng)],
        "wins on maps that it never saw": [wins(team, rival, _UNSEEN, rng)],
    }


def against_the_camper(_: Team, seconds: int, rng: np.random.Generator) -> Tallies:
    """Do `from_recruits` with the hand-wired camper as the rival."""
    return from_recruits(Team(name="Camper", genomes=(CAMPER,)), seconds, rng)


def trained_further(rival: Team, seconds: int, rng: np.random.Generator) -> Tallies:
    """Train `rival` for a third of the time, and fight its former self."""
    [team] = _trained(built_in_map(_HOME), [rival], [seconds // 3], rng, start=rival)
    return {"wins": [wins(team, rival, [_HOME], rng)]}


def kits(_: Team, seconds: int, rng: np.random.Generator) -> Tallies:
    """Train each kit on open ground against the hard teams, and fight each with its counter.

    They meet with equal training at four times in the second half. Then the countered kit with all
    its training meets the counter-kit as that was after the first stage.
    """
    rivals, level = list(map(built_in_team, HARD_TEAMS.values())), built_in_map(_OPEN)
    times = [seconds * stage // _STAGES for stage in (1, 6, 8, 10, _STAGES)]
    teams = {kit: _trained(level, rivals, times, rng, kit=kit) for kit in COUNTERS}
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
    [team] = _trained(level, [rival], [seconds], rng)
    [loners] = _trained(level.changed(without=("mates",)), [rival], [seconds], rng)
    squad = Squad(team, rng)
    lose_senses(squad, ["mates"])
    cut = squad.team(None)
    return {
        "wins": [wins(team, rival, [_HOME], rng)],
        "wins with its mates cut": [wins(cut, rival, [_HOME], rng)],
        "beats itself with its mates cut": [wins(team, cut, [_HOME], rng)],
        "beats a squad that never had mates": [wins(team, loners, [_HOME], rng)],
        "its wounded stand further back, units": [wounded_gap(team, rival, rng)],
        "the wounded who never had mates, units": [wounded_gap(loners, rival, rng)],
    }


def wounded_gap(team: Team, rival: Team, rng: np.random.Generator, battles: int = 10) -> float:
    """Return how much further from the nearest foe a team's wounded stand than its healthy do."""
    level, gaps = built_in_map(_HOME), []
    sides = team.side(level.usual_side), rival.side(level.usual_side)
    for _ in range(battles):
        match = Match(MatchSpec(level, sides, draw_seed(rng)))
        ours, theirs = np.split(match.world.units, [match.world.split])
        while not match.over:
            match.tick()
            health, foes = ours["health"] / ours["full_health"], theirs[theirs["health"] > 0]
            wounded, healthy = (health > 0) & (health <= _WOUNDED), health > _WOUNDED
            if match.world.tick % 10 == 0 and wounded.any() and healthy.any() and len(foes):
                away = np.hypot(*(ours[axis][:, None] - foes[axis] for axis in "xy")).min(axis=1)
                gaps.append(away[wounded].mean() - away[healthy].mean())
    return float(np.mean(gaps)) if gaps else 0.0


TRIALS: dict[str, Callable[[Team, int, np.random.Generator], Tallies]] = {
    "rival": from_recruits,
    "camper": against_the_camper,
    "further": trained_further,
    "kits": kits,
    "mates": mates,
}
"""Each trial takes a rival, the game seconds of training and a generator."""


def _trained(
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
