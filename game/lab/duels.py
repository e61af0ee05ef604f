"""The duel's standings: how strong the bots are, and how the networks do against them."""

import itertools
from dataclasses import dataclass

import numpy as np

from game.lab.experiment import ConditionRuns, Experiment, Figure, Findings, Run
from game.modes.duel import DuelJob, FightScore, FightTerms, tally, warm_up_duel
from game.storage.fighters import contender_named
from game.storage.moves import load_moves

_BOT_PAIRS = (
    ("mcts", "random"),
    ("lookahead", "random"),
    ("mcts:50", "mcts:12"),
    ("mcts", "mcts:50"),
    ("lookahead", "mcts"),
)
_NETWORKS = ("annbot", "brawler", "champion", "grandmaster")
_OPPONENTS = ("random", "script", "predictor", "mcts", "mcts-ranged", "lookahead")
# From tables 11 and 12 of the ANNBot paper. For each of our bots: the bot that it re-creates,
# ANNBot's fights won, tied and lost against that bot, and ANNBot's four objectives.
_PAPER = {
    "predictor": ("JerryMizunoAI", "199-0-1", "0.043 0.758 0.147 0.975"),
    "mcts": ("MctsAi", "192-0-8", "0.115 0.712 0.136 0.673"),
    "mcts-ranged": ("JayBot_GM", "95-16-89", "0.612 0.833 0.182 0.481"),
    "lookahead": ("Thunder", "2-0-198", "0.993 0.953 0.302 0.293"),
}
_PAIRS = {
    f"{one}-v-{other}".replace(":", "-"): (one, other)
    for one, other in (*_BOT_PAIRS, *itertools.product(_NETWORKS, _OPPONENTS))
}


@dataclass(frozen=True)
class DuelStudy(Experiment):
    """An experiment in which each run is one fight of three timed rounds. Odd seeds swap sides."""

    name = "duel"
    conditions = tuple(_PAIRS)
    runs = 200

    def warm_up(self) -> None:
        list(warm_up_duel(load_moves()))

    def run(self, condition: str, seed: int) -> Run:
        one, other = map(contender_named, _PAIRS[condition])
        return DuelJob(load_moves(), one, other, FightTerms(), seed).fight()._asdict()

    def summarise(self, runs: dict[str, ConditionRuns]) -> Findings:
        table = [["", "Against", "Won-tied-lost", "Won", "Close damage", "The paper"]]
        objectives = [["Against", "f1 f2 f3 f4", "The paper's opponent", "The paper"]]
        figures = {}
        for condition, group in runs.items():
            (one, other), scores = _PAIRS[condition], _scores(group)
            figures[condition] = row = tally(scores)
            theirs = _PAPER.get(other, ("", "", "")) if one == "brawler" else ("", "", "")
            record = "{won}-{tied}-{lost}".format(**row)
            shares = f"{row['won'] / len(group):.1%}", f"{row['close_share']:.0%}"
            table.append([one, other, record, *shares, theirs[1]])
            if one == "brawler":
                means = np.mean([score.objectives() for score in scores], axis=0)
                objectives.append([other, " ".join(map("{:.3f}".format, means)), *theirs[::2]])
        note = "Our opponents are re-creations of the paper's, and our fighter is our own."
        return Findings({"pairs": figures}, table, [note], [("ANNBot's objectives", objectives)])

    def plot(self, runs: dict[str, ConditionRuns], figure: Figure) -> None:
        axes = figure.add_subplot()
        shares = [100 * tally(_scores(group))["won"] / len(group) for group in runs.values()]
        bars = axes.barh([" against ".join(_PAIRS[name]) for name in runs], shares)
        axes.bar_label(bars, fmt="{:.0f}")
        axes.set(xlabel="% of fights won", xlim=(0, 106))
        axes.invert_yaxis()


def _scores(group: ConditionRuns) -> list[FightScore]:
    return [FightScore._make(run[field] for field in FightScore._fields) for run in group]
