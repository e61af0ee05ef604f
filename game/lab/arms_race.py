"""A study of Arms race, played by two scripted players, neither of whom gives live orders."""

import statistics
from dataclasses import dataclass

import numpy as np

from game.lab.experiment import ConditionRuns, Experiment, Figure, Findings, Run
from game.modes.match import Match, trial_lead
from game.modes.openings import openings_for
from game.modes.scouting import best_opening
from game.modes.spec import MatchSpec, draw_seed
from game.play.arms_race import ArmsRaceSession, ArmsRaceTraining, new_race
from game.training.deals import NO_DEAL
from game.training.lessons import lesson_for
from game.training.review import Review
from game.training.skills import sliders_for
from game.worlds.arena.kits import COUNTERS

_TRIALS = 8  # battles in which the thoughtful player tries each army and each opening
_HOPELESS = -1.0  # a mean `trial_lead` below this means that nearly every battle is lost


@dataclass(frozen=True)
class ArmsRaceStudy(Experiment):
    """Compares a lazy player with a thoughtful one, until they lose or have won `rounds` rounds.

    The lazy one trains the counter to the rival's main kit with one slider, and takes no deal.
    The thoughtful one follows reviews, picks openings, and takes a volunteer if one is offered.
    """

    name = "arms-race"
    conditions = ("lazy", "thoughtful")
    rounds: int

    def run(self, condition: str, seed: int) -> Run:
        session, rng = ArmsRaceSession(new_race(seed), lambda _: None), np.random.default_rng(seed)
        while not session.race.over and session.race.won < self.rounds:
            if session.race.deal_due:
                wanted = (d for d in session.race.offers if d.soldiers and condition != "lazy")
                session.change(session.race.dealt(next(wanted, NO_DEAL)))
            if trainer := session.rival_trainer():
                while not trainer.finished:
                    trainer.step()
                session.change(session.race.answered(trainer.result()))
            (_prepare_lazily if condition == "lazy" else _prepare_thoughtfully)(session, rng)
            session.settle(Match(session.match_spec()))
        return {"won": session.race.won, "results": list(session.race.results)}

    def summarise(self, runs: dict[str, ConditionRuns]) -> Findings:
        won = {name: group.column("won") for name, group in runs.items()}
        medians = {name: statistics.median(each) for name, each in won.items()}
        table = [["Player", "Median rounds won", "Fewest", "Most"]]
        table += [[n, f"{medians[n]:g}", str(min(each)), str(max(each))] for n, each in won.items()]
        return Findings(
            {"rounds_won": medians}, table, [f"A run stops at {self.rounds} rounds won."]
        )

    def plot(self, runs: dict[str, ConditionRuns], figure: Figure) -> None:
        axes = figure.subplots()
        edges = np.arange(self.rounds + 2) - 0.5
        axes.hist([group.column("won") for group in runs.values()], edges, label=list(runs))
        axes.set(xlabel="Rounds won", ylabel="Runs")
        axes.legend()


def _prepare_lazily(session: ArmsRaceSession, rng: np.random.Generator) -> None:
    training = ArmsRaceTraining(session, kit := COUNTERS[session.race.rival.mainstay], rng)
    training.change(rewards={"hit_target": 1.0})
    _spend(training, training.time_left)
    session.pick({kit: session.race.side})


def _prepare_thoughtfully(session: ArmsRaceSession, rng: np.random.Generator) -> None:
    """Train a squad, half of the time as its review advises, and then pick an army and a plan.

    The squad is the one that does best already, unless it has no hope, and then the counter-kit's.
    """
    seeds = [draw_seed(rng) for _ in range(_TRIALS)]

    def lead_with(counts: dict[str, int]) -> float:
        session.pick(counts)
        return _mean_lead(session.match_spec(), seeds)

    side = session.race.side
    leads = {kit: lead_with({kit: side}) for kit in session.race.player.squads}
    hopeful = [kit for kit, lead in leads.items() if lead > _HOPELESS]
    kit = max(hopeful, key=leads.__getitem__, default=COUNTERS[session.race.rival.mainstay])
    training = ArmsRaceTraining(session, kit, rng)
    training.change(rewards=sliders_for(kit))
    _spend(training, training.time_left // 2)
    session.pick({kit: side})
    review = Review(session.match_spec().with_seed(draw_seed(rng)), 0, ()).complete()
    if review.helpful:
        training.study(lesson_for(review.helpful[0].what_if, 0))
    _spend(training, training.time_left)

    others = [other for other in session.race.player.squads if other != kit]
    armies = [{kit: side}, *({kit: side - side // 3, other: side // 3} for other in others)]
    session.pick(max([*armies, *({other: side} for other in others)], key=lead_with))
    spec = session.match_spec()
    _, planned = best_opening(spec.level, spec.sides, openings_for(spec.level), seeds, trial_lead)
    if _mean_lead(spec.with_side(0, plan=planned.plan), seeds) > _mean_lead(spec, seeds):
        session.set_plan(planned.plan)


def _mean_lead(spec: MatchSpec, seeds: list[int]) -> float:
    return statistics.fmean(trial_lead(spec.with_seed(seed)) for seed in seeds)


def _spend(training: ArmsRaceTraining, ticks: int) -> None:
    training.drill.tick_for(ticks)
    training.keep()
