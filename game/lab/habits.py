"""An experiment on whether the hard opponents beat habits that they never trained against.

A habit is a simple, repetitive way to play. The opponents are the duel's fighters and the packs
(teams of NPCs) of Fight or Flight.
"""

import itertools
import statistics
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from game.control.duel.contenders import Contender
from game.control.duel.habits import DuelHabit
from game.lab.experiment import ConditionRuns, Experiment, Figure, Findings, Run, panels
from game.lab.packs import FIGURES, measure_pack
from game.modes.duel import DuelJob, FightTerms, warm_up_duel
from game.storage.catalogue import DUELLISTS, PACKS
from game.storage.fighters import contender_named
from game.storage.library import built_in_team
from game.storage.moves import load_moves
from game.worlds.duel.moves import COMMANDS, Action
from game.worlds.melee.state import Task

OPPONENTS = (*PACKS, *DUELLISTS)

_RANDOM_HABITS = 20  # random habits that a fighter meets in a run
_THOROUGH = ("champion", "grandmaster")  # these fighters also meet every loop of one or two moves
_AS_A_PERSON_PLAYS = FightTerms(knock_out=True)


@dataclass(frozen=True)
class HabitStudy(Experiment):
    """An experiment in which each run tests one fighter or one pack against many habits.

    A fighter has one fight against each habit. A pack meets scripted players on a person's terms.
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
        for name, f in fighters.items():
            unseen = losses = ""
            if name in _THOROUGH:
                unseen = f"{f['one_move']:.1%} of one move, {f['two_moves']:.1%} of two"
                losses = ", ".join(f["not_beaten"][:6])
            table.append([name, f"{f['any']:.0%}", unseen, losses and f"Fails against {losses}"])
        note = "A loop is beaten if most of the fights against it are won."
        rows = [["", *(heading for heading, _ in FIGURES.values())]]
        for name, tasks in packs.items():
            for task, figures in tasks.items():
                cells = (form.format(figures[key]) for key, (_, form) in FIGURES.items())
                rows.append([f"{name}: {task.title()}", *cells])
        shown, *more = [("Packs", rows)] * bool(packs) + [("Fighters", table)] * bool(fighters)
        return Findings(
            {"packs": packs, "fighters": fighters}, shown[1], [note] * bool(fighters), more
        )

    def plot(self, runs: dict[str, ConditionRuns], figure: Figure) -> None:
        for axes, key in panels(figure, ("fight", "flight", "any")):
            shares = {name: 100 * _beaten(g, key) for name, g in runs.items() if key in g[0]}
            axes.barh(list(shares), list(shares.values()))
            axes.set(title=key.replace("any", "duel"), xlabel="% of habits beaten", xlim=(0, 100))


def _beaten(group: ConditionRuns, key: str) -> float:
    """Return the share of random habits that a fighter beats, or that a pack does at one task."""
    return group.mean(key) if key == "any" else 1 - _summarise_pack(group)[key]["any"]


def _test_pack(name: str, rng: np.random.Generator) -> Run:
    leader = built_in_team(name).genomes[0]
    return {task.name.lower(): measure_pack(leader, task, rng) for task in Task}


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
    return {
        task: {key: statistics.fmean(run[key] for run in group.column(task)) for key in FIGURES}
        for task in ("fight", "flight")
    }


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
