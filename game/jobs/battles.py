"""One battle as a job."""

from typing import NamedTuple

import numpy as np

from evolution import Genome
from game.modes.battle import BattleResult
from game.modes.recording import Recorder
from game.modes.territory import start_battle
from game.storage.replays import encode_replay
from game.worlds.levels import BattleMap


class BattleJob(NamedTuple):
    """Everything that a battle depends on."""

    level: BattleMap
    names: tuple[str, str]
    sides: tuple[list[Genome], list[Genome]]
    seed: tuple[int, ...]
    recorded: bool = False


def play(game: BattleJob) -> tuple[BattleResult, bytes]:
    """Fight it to the end. Any replay is handed back, as this may be another machine."""
    battle = start_battle(game.level, *game.sides, np.random.default_rng(game.seed))
    if not game.recorded:
        return battle.finish(), b""
    recorder = Recorder(battle, game.names)
    while not battle.over:
        recorder.tick()
    return battle.result(), encode_replay(recorder.recording)
