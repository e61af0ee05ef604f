"""One battle as a job."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from evolution import Genome
from game.arena.level import Level
from game.scenarios.battle import Battle, Result
from game.scenarios.recording import Recording
from game.storage.replays import save_replay


class Game(NamedTuple):
    """Everything that a battle depends on, and where to save its replay, if anywhere."""

    level: Level
    names: tuple[str, str]
    sides: tuple[list[Genome], list[Genome]]
    seed: tuple[int, ...]
    replay: Path | None = None


def play(game: Game) -> Result:
    """Fight it to the end."""
    battle = Battle(game.level, *game.sides, np.random.default_rng(game.seed))
    if game.replay is not None:
        recording = Recording.of(battle, game.names)
        while not battle.over:
            recording.extend(battle)
        save_replay(recording, game.replay)
    return battle.finish()
