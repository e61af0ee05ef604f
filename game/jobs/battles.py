"""One battle as a job."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from game.control.brains import Soldier
from game.modes.battle import BattleResult, Group
from game.modes.recording import Recorder
from game.modes.territory import start_battle
from game.storage.replays import encode_replay
from game.worlds.levels import BattleMap


class BattleJob(NamedTuple):
    """Everything that a battle depends on."""

    level: BattleMap
    names: tuple[str, str]
    sides: tuple[list[Soldier], list[Soldier]]
    seed: tuple[int, ...]
    recorded: bool = False
    stations: Mapping[str, str] | None = None  # by the name of a group, on either side


def play(game: BattleJob) -> tuple[BattleResult, bytes]:
    """Fight it to the end. Any replay is handed back, as this may be another machine."""
    first, second = (Group.of(side, game.stations) for side in game.sides)
    battle = start_battle(game.level, first, second, np.random.default_rng(game.seed))
    if not game.recorded:
        return battle.finish(), b""
    recorder = Recorder(battle, game.names)
    while not battle.over:
        recorder.tick()
    return battle.result(), encode_replay(recorder.recording)
