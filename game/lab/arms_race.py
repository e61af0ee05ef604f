"""A study of the Arms race mode, played by two scripted players.

It measures whether the rival's *answer* (the army that it trains after a defeat) beats the army
that won, and whether a player gains by retraining in turn.
"""

from dataclasses import dataclass
from typing import Any

import numpy as np

from game.competition.series import win_share
from game.lab.experiment import ConditionRuns, Experiment, Figure, Findings, Run, run_for
from game.play.arms_race import ArmsRaceSession, ArmsRaceTraining, new_race
from game.training.team import Team
from game.worlds.arena.kits import COUNTERS, USUAL_SLIDERS
from game.worlds.arena.rules import TACTICAL_SIDE
from game.worlds.world import TICKS_PER_SECOND

_BATTLES = 10  # battles played to measure one win share


@dataclass(frozen=True)
class ArmsRaceStudy(Experiment):
    """Compares a player who keeps one army with a player who retrains before every battle.

    Both spend their first training budget on the kit that counters the rival's main kit. "keeps"
    never trains again, and "retrains" repeats that choice before every battle. A run ends when the
    player is out of lives or has won `rounds` rounds.
    """

    name = "arms-race"
    conditions = ("keeps", "retrains")
    rounds: int

    def run(self, condition: str, seed: int) -> Run:
        race_session = ArmsRaceSession(new_race(seed), lambda _: None)
        rng = np.random.default_rng(seed)
        before, after = [], []
        while not race_session.race.over and race_session.race.won < self.rounds:
            race = race_session.race
            if trainer := race_session.rival_trainer():
                while not trainer.finished:
                    trainer.step()
                race_session.change(race.answered(trainer.result()))
                if race.rival_side == TACTICAL_SIDE:
                    before.append(_rival_win_share(race_session, race.rival.army, rng))
                    after.append(_rival_win_share(race_session, race_session.race.rival.army, rng))
            if condition == "retrains" or not race.player.squads:
                _train_counter(race_session, rng)
            race_session.settle(race_session.fight())
        return {"won": race_session.race.won, "before": before, "after": after}

    def summarise(self, runs: dict[str, ConditionRuns]) -> Findings:
        figures: dict[str, Any] = {"rounds_won": {n: each.mean("won") for n, each in runs.items()}}
        table = [["Player", "Mean rounds won", "Fewest", "Most"]]
        for name, group in runs.items():
            won = group.column("won")
            table.append([name, f"{group.mean('won'):.1f}", str(min(won)), str(max(won))])
        # The rival's first answer is the same in both conditions, so only one condition is counted.
        before, after = (
            np.concatenate(runs["retrains"].column(key)) for key in ("before", "after")
        )
        notes = [f"A run is stopped at {self.rounds} rounds won."]
        if len(after):
            figures |= {"answers": len(after), "before": before.mean(), "after": after.mean()}
            notes.append(
                f"Over {len(after)} answers at equal numbers, the rival beat the army that had "
                f"just beaten it in {after.mean():.0%} of battles; unchanged, {before.mean():.0%}."
            )
        return Findings(figures, table, notes)

    def plot(self, runs: dict[str, ConditionRuns], figure: Figure) -> None:
        axes = figure.subplots()
        edges = np.arange(self.rounds + 2) - 0.5
        axes.hist([group.column("won") for group in runs.values()], edges, label=list(runs))
        axes.set(xlabel="Rounds won", ylabel="Runs")
        axes.legend()


def _train_counter(race_session: ArmsRaceSession, rng: np.random.Generator) -> None:
    """Spend the whole budget on the kit that counters the rival's main kit, and field that kit."""
    kit = COUNTERS[race_session.race.rival.mainstay]
    session = ArmsRaceTraining(race_session, kit, rng)
    session.change(rewards=USUAL_SLIDERS[kit])
    run_for(session.drill, session.time_left // TICKS_PER_SECOND)
    session.keep()
    race_session.pick({kit: TACTICAL_SIDE})


def _rival_win_share(race_session: ArmsRaceSession, rival: Team, rng: np.random.Generator) -> float:
    """Return the share of battles that `rival` wins against the player, on this round's map."""
    sides = rival.side(TACTICAL_SIDE), race_session.race.player.army.side(TACTICAL_SIDE)
    return win_share([race_session.level], sides, _BATTLES, rng)
