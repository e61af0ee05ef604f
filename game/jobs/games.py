"""One battle as a job."""

from typing import NamedTuple

import numpy as np

from evolution import Genome
from game.arena.level import Level
from game.scenarios.battle import Result
from game.scenarios.recording import Recording
from game.scenarios.territory import start_battle
from game.storage.replays import encode_replay


class Game(NamedTuple):
    """Everything that a battle depends on."""

    level: Level
    names: tuple[str, str]
    sides: tuple[list[Genome], list[Genome]]
    seed: tuple[int, ...]
    recorded: bool = False


def play(game: Game) -> tuple[Result, bytes]:
    """Fight it to the end. Any replay is handed back, as this may be another machine."""
    battle = start_battle(game.level, *game.sides, np.random.default_rng(game.seed))
    if not game.recorded:
        return battle.finish(), b""
    recording = Recording.of(battle, game.names)
    while not battle.over:
        recording.extend(battle)
    return battle.result(), encode_replay(recording)
