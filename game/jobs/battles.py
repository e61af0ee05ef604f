"""One battle as a job."""

from typing import NamedTuple

import numpy as np

from evolution import Genome
from game.modes.battle import BattleResult
from game.modes.recording import Recording
from game.modes.territory import start_battle
from game.storage.replays import encode_replay
from game.worlds.levels import Level


class BattleJob(NamedTuple):
    """Everything that a battle depends on."""

    level: Level
    names: tuple[str, str]
    sides: tuple[list[Genome], list[Genome]]
    seed: tuple[int, ...]
    recorded: bool = False


def play(game: BattleJob) -> tuple[BattleResult, bytes]:
    """Fight it to the end. Any replay is handed back, as this may be another machine."""
    battle = start_battle(game.level, *game.sides, np.random.default_rng(game.seed))
    if not game.recorded:
        return battle.finish(), b""
    recording = Recording.of(battle, game.names)
    while not battle.over:
        recording.extend(battle)
    return battle.result(), encode_replay(recording)
