"""A study of the review: does it find a planted weakness, and does following its advice pay?"""

import statistics
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from evolution import Genome
from evolution.innovation import sense_id
from game.lab.experiment import ConditionRuns, Experiment, Figure, Findings, Run
from game.lab.tallies import map_by_map, pooled
from game.modes.spec import MatchSpec, draw_seed
from game.play.session import TrainingSession
from game.storage.catalogue import BATTLE_MAPS
from game.storage.levels import built_in_level, built_in_map
from game.storage.library import built_in_team
from game.training.drills.drill import Drill
from game.training.drills.starting import as_drill, drill_recruits, start_drill
from game.training.learners import MIRRORED
from game.training.lessons import lesson_for
from game.training.review import Review, play_trials
from game.training.squad import Squad
from game.training.team import Team
from game.training.trainers.live import LiveTrainer
from game.worlds.arena.kits import kits
from game.worlds.arena.rules import TACTICAL_SIDE
from game.worlds.world import TICKS_PER_SECOND

_WEAKNESSES = {
    "aim": ("foe.aim", "foe.lead"),
    "dodge": ("bolt.out_right", "bolt.out_ahead", "bolt.coming"),
    "range": ("foe.far", "foe.near", "foe.in_reach"),
    "floor": ("floor.ahead", "floor.right"),
}
_MANNERS = {"cut": 0.0, "weakened": 0.15, "reversed": -0.5}  # what the weights are multiplied by
_SKILLED = "rifles", "long-guns", "kiters", "campers", "skirmishers", "elite-rifles"
_RIVALS = "stormers", "flankers", "lurkers", "kiters", "campers", "skirmishers"
_HARM = 0.15  # a plant is a weakness if it costs this much of a battle's score
_TRIES = 6  # draws of teams and a map, to find one where a plant is a weakness or advice is given
_PASTS = "range", "turret", "enemy", "depot", "parade", "warren"
_LESSON = 600  # seconds
_BATTLES = 20


@dataclass(frozen=True)
class ReviewStudy(Experiment):
    """Each run plants each weakness once, or gives one new squad advice."""

    name = "review"
    runs = 20
    conditions = ("planted", "advice")

    def run(self, condition: str, seed: int) -> Run:
        rng = np.random.default_rng([seed, *condition.encode()])
        return _planted(rng) if condition == "planted" else _advised(rng)

    def summarise(self, runs: dict[str, ConditionRuns]) -> Findings:
        figures, _ = map_by_map(runs, self.conditions)
        tallies = pooled([run for group in runs.values() for run in group])
        rows = ([key, f"{sum(each):g} of {len(each)}"] for key, each in sorted(tallies.items()))
        return Findings(figures["all"], [["", "Cases"], *rows])

    def plot(self, runs: dict[str, ConditionRuns], figure: Figure) -> None:
        advised = [run for run in runs["advice"] if "advised" in run]
        axes = figure.add_subplot()
        axes.scatter(*([run[key] for run in advised] for key in ("as_it_was", "advised")))
        axes.axline((0, 0), slope=1, color="0.7")
        axes.set(xlabel="Score after training as before", ylabel="Score after the lesson")


def _planted(rng: np.random.Generator) -> Run:
    """Plant each weakness in a built-in team, and note whether the first two answers name it."""
    run: dict[str, list[float]] = {}
    for weakness, senses in _WEAKNESSES.items():
        for _ in range(_TRIES):
            team, manner = built_in_team(rng.choice(_SKILLED)), str(rng.choice(list(_MANNERS)))
            whole = _battle(team, rng)
            spoilt = {g: _scaled(g, senses, _MANNERS[manner]) for g, *_ in whole.sides[0].soldiers}
            soldiers = (
                each._replace(genome=spoilt[each.genome]) for each in whole.sides[0].soldiers
            )
            weak = whole.with_side(0, soldiers=tuple(soldiers))
            if _score(whole, _BATTLES) - _score(weak, _BATTLES) >= _HARM:
                answers = [each.what_if.change for each in Review(weak, 0).complete().helpful[:2]]
                for key in ("", f": {weakness}", f": links {manner}"):
                    run.setdefault(f"a planted weakness is found{key}", []).append(
                        weakness in answers
                    )
                break
    return dict(run)


def _advised(rng: np.random.Generator) -> Run:
    """Raise a squad in some haphazard way, and compare ten minutes with and without advice."""
    level = as_drill(built_in_level(rng.choice(_PASTS)))
    if rng.random() < 0.5:
        own = rng.choice(["approach_enemy", "move", "get_hit", "stay_alive", "disperse"], 2)
        moved = {str(name): round(rng.uniform(-1, 1), 1) for name in own}
        level = level.changed(rewards=level.rewards | moved)
    recruits = drill_recruits(
        "Squad", level, MIRRORED, rng.spawn(1)[0], kit=str(rng.choice([*kits()]))
    )
    team = _trained(recruits, int(rng.integers(120, 900)))
    for _ in range(_TRIES):
        spec = _battle(team, rng)
        review = Review(spec, 0).complete()
        if review.record and review.record.share <= 0.5:
            break
    if not review.helpful:
        return {"a losing squad is given advice": [False]}
    lesson = lesson_for(what_if := review.helpful[0].what_if, 0)
    unadvised = lesson._replace(
        level=lesson.level.changed(rewards=level.rewards), kit=None, plan=None
    )
    scores = {}
    for name, studied in (("advised", lesson), ("as_it_was", None), ("old_sliders", unadvised)):
        session = TrainingSession(start_drill(Squad(team, rng.spawn(1)[0]), level))
        if studied:
            session.study(studied)
        side = _trained(session.drill, _LESSON).side(TACTICAL_SIDE, on=spec.level)
        scores[name] = _score(MatchSpec(spec.level, (side, spec.sides[1]), spec.seed), _BATTLES)
    return scores | {
        "change": what_if.change,
        "a losing squad is given advice": [True],
        "advice beats training on as before": [scores["advised"] > scores["as_it_was"]],
        "advice beats the same scrimmage with the old sliders": [
            scores["advised"] > scores["old_sliders"]
        ],
    }


def _battle(team: Team, rng: np.random.Generator) -> MatchSpec:
    sides = team.side(TACTICAL_SIDE), built_in_team(rng.choice(_RIVALS)).side(TACTICAL_SIDE)
    return MatchSpec(built_in_map(rng.choice(BATTLE_MAPS)), sides, draw_seed(rng))


def _score(spec: MatchSpec, battles: int) -> float:
    """Return the first side's mean score, on seeds that a review of the battle never uses."""
    seeds = range(spec.seed + 1_000, spec.seed + 1_000 + battles)
    return statistics.fmean(each.score for each in play_trials(spec, 0, seeds))


def _scaled(genome: Genome, senses: Sequence[str], factor: float) -> Genome:
    links = genome.links.copy()
    links["weight"][np.isin(links["source"], list(map(sense_id, senses)))] *= factor
    return replace(genome, links=links)


def _trained(drill: Drill, seconds: int) -> Team:
    trainer = LiveTrainer(drill, seconds * TICKS_PER_SECOND)
    while not trainer.finished:
        trainer.step()
    trainer.drill.contest.settle()
    return trainer.result()
