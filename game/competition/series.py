"""Headless battles: a single battle as a job for a worker, or a series between two sides."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from game.modes.match import BattleResult, Match
from game.modes.recording import Recorder
from game.modes.spec import MatchSpec, Side, draw_seed
from game.storage.replays import encode_replay
from game.worlds.levels import BattleMap


def play(spec: MatchSpec, recorded: bool = False) -> tuple[BattleResult, bytes]:
    """Fight a battle to its end. Return the result and, if `recorded`, a replay file's bytes.

    The replay is returned and not written, since this may be running on another machine.
    """
    match = Match(spec)
    replay = encode_replay(Recorder(match).finish()) if recorded else b""
    return match.finish(), replay


def series(
    level: BattleMap, sides: tuple[Side, Side], battles: int, rng: np.random.Generator
) -> Iterator[BattleResult]:
    """Yield the results of several battles between the same sides, each with a new seed."""
    for _ in range(battles):
        yield Match(MatchSpec(level, sides, draw_seed(rng))).finish()


def win_share(
    levels: Sequence[BattleMap], sides: tuple[Side, Side], battles: int, rng: np.random.Generator
) -> float:
    """Return the share of battles that `sides[0]` wins, with the maps and spawns taken in turn."""
    won, turns = 0, itertools.cycle(itertools.product(levels, (0, 1)))
    for level, spawn in itertools.islice(turns, battles):
        spec = MatchSpec(level, (sides[spawn], sides[1 - spawn]), draw_seed(rng))
        won += Match(spec).finish().winner == spawn
    return won / battles
