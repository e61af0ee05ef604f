"""One game between two entries: what identifies it, and how a worker plays it."""

import contextlib
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from game.competition.entries import Entrant, digest
from game.errors import InputError
from game.modes.match import BattleResult, Match
from game.modes.recording import Recorder
from game.modes.spec import MatchSpec, Side, draw_seed
from game.storage.files import file_stem
from game.storage.films import encode_film
from game.storage.levels import level_table
from game.storage.places import fingerprint
from game.storage.replays import SUFFIX, encode_replay
from game.worlds.levels import BattleMap


@dataclass(frozen=True)
class Terms:
    """What all the games of a tournament share."""

    level: BattleMap
    seed: int
    recorded: bool = False  # whether each game gives a replay

    @cached_property
    def key(self) -> str:
        """A hash of the terms and of the program that plays by them."""
        return digest(fingerprint(), level_table(self.level), str(self.seed), self.recorded)


class Game(NamedTuple):
    """All that a worker needs in order to play one game. Make one with `game_between`."""

    key: str  # equal for two games that must have the same result and the same replay
    terms: Terms
    entries: tuple[int, int]  # the numbers of the first side's entry and the second's
    sides: tuple[Side, Side]
    round: int  # counted from 0
    seed: int

    @property
    def replay_name(self) -> str:
        """A name for the replay's file, which is the same whoever else has entered."""
        first, second = (file_stem(side.name) for side in self.sides)
        return f"{self.round + 1}-{first}-v-{second}-{self.key[:12]}{SUFFIX}"


def game_between(first: Entrant, second: Entrant, terms: Terms, round_: int = 0) -> Game:
    """Return the game that two entries play in a round.

    Its seed comes from the terms' seed, the round and the soldiers, so nobody can change a result
    by renaming a team or a file. Its key has the plans too, and the names, which a replay shows.
    """
    sides, soldiers = (first.side, second.side), digest(first.soldiers_key, second.soldiers_key)
    seed = draw_seed(np.random.default_rng([terms.seed, round_, int(soldiers, 16)]))
    plans = [side.plan for side in sides]
    key = digest(terms.key, round_, soldiers, first.names_key, second.names_key, plans)
    return Game(key, terms, (first.number, second.number), sides, round_, seed)


class GameOutcome(NamedTuple):
    """A game's result, with its files if it was recorded and is not too large for a replay."""

    result: BattleResult
    replay: bytes = b""
    film: bytes = b""


def play_game(game: Game) -> GameOutcome:
    """Play a game to its end."""
    match = Match(MatchSpec(game.terms.level, game.sides, game.seed))
    if game.terms.recorded:
        recording = Recorder(match).finish()
        with contextlib.suppress(InputError):
            replay = encode_replay(recording)
            return GameOutcome(match.result(), replay, encode_film(replay, recording.level))
    return GameOutcome(match.finish())
