"""An experiment on whether the hard opponents beat habits that they never trained against.

A habit is a simple, repetitive way to play. The opponents are the duel's fighters and the packs
(teams of NPCs) of Fight or Flight.
"""

import itertools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from game.control.duel.contenders import Contender
from game.control.duel.habits import DuelHabit
from game.control.melee_habits import MeleeHabit
from game.lab.experiment import ConditionRuns, Experiment, Figure, Findings, Run, panels
from game.modes.duel import DuelJob, FightTerms, warm_up_duel
from game.modes.trials import OBJECTIVES, against_habits, run_trials
from game.storage.catalogue import DUELLISTS, PACKS
from game.storage.fighters import contender_named
from game.storage.library import built_in_team
from game.storage.moves import load_moves
from game.worlds.duel.moves import COMMANDS, Action
from game.worlds.melee.state import RULES, Task

OPPONENTS = (*PACKS, *DUELLISTS)

_DIRECTIONS, _TRIES = 16, 20  # directions in which to run from a pack, and trials of each
_PAPER_TRIALS = 40  # trials of each task against the Fight or Flight paper's bot
_RANDOM_HABITS = 20  # random habits that a fighter meets in a run; a pack meets five times as many
_THOROUGH = ("champion", "grandmaster")  # these fighters also meet every loop of one or two moves
_AS_A_PERSON_PLAYS = FightTerms(knock_out=True)


@dataclass(frozen=True)
class HabitStudy(Experiment):
    """An experiment in which each run tests one fighter or one pack against many habits.

    A fighter has one fight against each habit. A pack also has several trials against a player who
    runs straight, in each of several directions.
    """

    name = "habits"
    runs = 5
    opponents: tuple[str, ...]

    def warm_up(self) -> None:
        super().warm_up()
        list(warm_up_duel(load_moves()))

    @property
    def conditions(self) -> Sequence[str]:
        return self.opponents

    def options_of(self, condition: str) -> object:
        return None

    def run(self, condition: str, seed: int) -> Run:
        test = _test_pack if condition in PACKS else _test_fighter
        return test(condition, np.random.default_rng(seed))

    def summarise(self, runs: dict[str, ConditionRuns]) -> Findings:
        packs = {name: _summarise_pack(group) for name, group in runs.items() if name in PACKS}
        fighters = {
            name: _summarise_fighter(group) for name, group in runs.items() if name not in PACKS
        }
        table = [["", "Beats any habit", "Habits kept out of training", "Also"]]
        for name, f in packs.items():
            goals = ", ".join(f"{abs(f[each.name]):.0f}" for each in OBJECTIVES)
            table.append(
                [
                    name,
                    f"Fight {f['fight']:.0%}, Flight {f['flight']:.0%}",
                    f"Downs {f['runners']:.0%} of runners; {f['worst_way']:.0%} the worst way",
                    f"Paper's goals: {goals}. All in the bout: {1 - f['strayed']:.0%} of the time",
                ]
            )
        for name, f in fighters.items():
            unseen = losses = ""
            if name in _THOROUGH:
                unseen = f"{f['one_move']:.1%} of one move, {f['two_moves']:.1%} of two"
                losses = ", ".join(f["not_beaten"][:6])
            table.append([name, f"{f['any']:.0%}", unseen, losses and f"Fails against {losses}"])
        note = "A loop is beaten if most of the fights against it are won."
        return Findings({"packs": packs, "fighters": fighters}, table, [note])

    def plot(self, runs: dict[str, ConditionRuns], figure: Figure) -> None:
        for axes, key in panels(figure, ("fight", "flight", "any")):
            shares = {name: 100 * g.mean(key) for name, g in runs.items() if key in g[0]}
            axes.barh(list(shares), list(shares.values()))
            axes.set(title=key.replace("any", "duel"), xlabel="% of habits beaten", xlim=(0, 100))


def _test_pack(name: str, rng: np.random.Generator) -> Run:
    """Test a pack against straight runners, random habits and the Fight or Flight paper's bot."""
    leader, run = built_in_team(name).genomes[:1], Run()
    ways = [MeleeHabit(way=n * math.tau / _DIRECTIONS) for n in range(_DIRECTIONS)]
    touches_to_down = RULES.health // RULES.damage
    flights = against_habits(leader, Task.FLIGHT, ways * _TRIES, rng).reshape(_TRIES, -1)
    run["downed_by_way"] = (flights["touches"] >= touches_to_down).mean(axis=0).tolist()
    for task in Task:
        habits = [MeleeHabit.drawn(rng) for _ in range(_RANDOM_HABITS * 5)]
        trials = against_habits(leader, task, habits, rng)
        run[task.name.lower()] = float(np.mean(trials["touches"] >= touches_to_down))
        if task == Task.FIGHT:
            run["strayed"] = float(trials["strayed"].sum() / trials["tick"].sum())
    [scores] = run_trials(leader, tuple(Task), _PAPER_TRIALS, 1.0, rng).scores.tolist()
    return run | {each.name: score for each, score in zip(OBJECTIVES, scores, strict=True)}


def _test_fighter(name: str, rng: np.random.Generator) -> Run:
    """Test a duel fighter against random habits and, if it is in `_THOROUGH`, every short loop."""
    moves, fighter = load_moves(), contender_named(name)

    def beats(habit: DuelHabit) -> bool:
        opponent, seed = Contender.with_habit(habit), int(rng.integers(2**31))
        return DuelJob(moves, fighter, opponent, _AS_A_PERSON_PLAYS, seed).fight().outcome > 0

    run: Run = {
        "any": sum(beats(DuelHabit.drawn(rng)) for _ in range(_RANDOM_HABITS)) / _RANDOM_HABITS
    }
    if name in _THOROUGH:
        run["won"] = [beats(DuelHabit(loop)) for loop in _short_loops()]
    return run


def _short_loops() -> list[tuple[Action, ...]]:
    """Return every loop of one move, followed by every loop of two different moves."""
    return [*itertools.combinations(COMMANDS, 1), *itertools.combinations(COMMANDS, 2)]


def _summarise_pack(group: ConditionRuns) -> Run:
    """Return a pack's figures, averaged over its runs."""
    by_way = np.mean(group.column("downed_by_way"), axis=0)
    keys = ("fight", "flight", "strayed", *(each.name for each in OBJECTIVES))
    means = {key: group.mean(key) for key in keys}
    return means | {"runners": float(by_way.mean()), "worst_way": float(by_way.min())}


def _summarise_fighter(group: ConditionRuns) -> Run:
    """Return a fighter's figures over its runs, with the short loops that it did not beat."""
    figures: Run = {"any": group.mean("any")}
    if "won" in group[0]:
        beaten = np.mean(group.column("won"), axis=0) > 0.5
        one, two = np.split(beaten, [len(COMMANDS)])
        lost = itertools.compress(_short_loops(), ~beaten)
        figures |= {"one_move": float(one.mean()), "two_moves": float(two.mean())}
        figures["not_beaten"] = ["+".join(move.name.lower() for move in loop) for loop in lost]
    return figures
