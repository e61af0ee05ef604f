"""Training and testing a squad, for the experiments that run drills."""

from collections.abc import Sequence

import numpy as np

from game.training.drills.drill import Drill
from game.training.evaluation import evaluate
from game.training.progress import goal_share
from game.training.team import Team
from game.worlds.levels import Level
from game.worlds.world import TICKS_PER_SECOND


def run_for(drill: Drill, seconds: int) -> None:
    """Advance `drill` by so many seconds of game time."""
    for _ in range(seconds * TICKS_PER_SECOND):
        drill.tick()


def share_passing(team: Team, levels: Sequence[Level], rng: np.random.Generator) -> float:
    """Give each soldier a life on each of `levels`: the share that meet the first one's goal."""
    lives = [life for level in levels for life in evaluate(team, level, rng)]
    return goal_share(levels[0], lives) or 0.0
