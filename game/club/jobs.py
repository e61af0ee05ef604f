"""What the workers do: check an entry, fight a pair of battles, or record one.

Only here is an upload parsed or a member's brain run. A job carries all that it needs, so a worker
needs neither the database nor Django.
"""

import gzip
import os
import threading
import time
from abc import ABC, abstractmethod
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from pathlib import Path
from typing import ClassVar, NamedTuple

import msgspec

from game.competition.entries import Entrant, enter
from game.competition.games import GameOutcome, Terms, game_between, play_game
from game.competition.report import behaviour_of, team_facts
from game.errors import InputError, printable
from game.modes.spec import battle_map
from game.net.club_messages import LOST, MAX_UNPACKED_UPLOAD, TIED, WON
from game.storage.decoding import reading
from game.storage.documents import MAX_BYTES
from game.storage.levels import level_from
from game.storage.library import built_in_team
from game.storage.uploads import decode_line_up, decode_recipe, encode_line_up
from game.training.recipes import RecipeRun
from game.training.team import Team
from game.training.warmup import warm_up
from game.worlds.arena.kits import kits
from game.worlds.levels import BattleMap

_RECIPE_PACE = 5  # the fewest game seconds that a recipe must get through in a second


@dataclass(frozen=True)
class ClubJob(ABC):
    """A piece of work for the database's row `row`, in the season with the secret `seed`."""

    row: int
    seed: int
    usual_limit: ClassVar[float] = 30  # seconds; two battles take a tenth of one

    @property
    def time_limit(self) -> float:
        """The seconds after which the job's worker is ended."""
        return self.usual_limit

    @abstractmethod
    def run(self) -> object:
        """Do the work, and return its outcome."""


def run_in_time(job: ClubJob) -> object:
    """Run a job in a worker process. If it passes its time limit, the process exits."""
    compile_kernels()
    timer = threading.Timer(job.time_limit, os._exit, [1])
    timer.daemon = True
    timer.start()
    try:
        return job.run()
    finally:
        timer.cancel()


@cache
def compile_kernels() -> None:
    """Load or compile the kernels, which is no job's fault and so has no time limit."""
    list(warm_up())


class CheckedEntry(NamedTuple):
    """An entry that can play. The fields are those of the table `Entry`."""

    name: str
    line_up: bytes
    facts: list[tuple[str, str]]
    behaviour: list[str]
    recipe: str = ""
    soldiers_key: str = ""


@dataclass(frozen=True)
class EntryCheck(ClubJob):
    """Opens an upload or a built-in team, or trains a recipe, and tries the team in a battle."""

    upload: bytes
    built_in: str
    recipe_seconds: int
    kits: tuple[str, ...]
    maps: tuple[bytes, ...]  # each is a level's table, as JSON

    @property
    def time_limit(self) -> float:
        return self.usual_limit + 2 * self.recipe_seconds / _RECIPE_PACE

    def run(self) -> CheckedEntry | str:
        """Return the checked entry, or the reason why it is refused."""
        soldiers = max(_map(each).usual_side for each in self.maps)
        try:
            with reading("it cannot play"):
                team, recipe = self._trained() if self.recipe_seconds else (self._opened(), "")
                line_up = encode_line_up(team, soldiers)
                entries = [_entry(line_up, each) for each in self.maps]
                for entry in entries:
                    self._check_kits({soldier.kit for soldier in entry.side.soldiers})
                _fight(line_up, line_up, self.maps[0], self.seed)
        except InputError as error:
            return printable(str(error).removeprefix("it cannot play: "))
        first = entries[0]
        facts = [*team_facts(first, has_kits=True, squad=False).items()]
        return CheckedEntry(
            team.name, line_up, facts, behaviour_of(first), recipe, first.soldiers_key
        )

    def _opened(self) -> Team:
        if self.built_in:
            return replace(built_in_team(self.built_in), borrowed=False)
        return decode_line_up(self.upload, MAX_UNPACKED_UPLOAD)

    def _trained(self) -> tuple[Team, str]:
        """Return the team that the recipe gives, and a description of the recipe."""
        recipe, rivals = decode_recipe(self.upload, MAX_UNPACKED_UPLOAD)
        self._check_kits({recipe.kit})
        run, give_up = RecipeRun(recipe, rivals), time.process_time() + self.time_limit / 2
        for _ in run.train(self.recipe_seconds):
            if time.process_time() > give_up:
                raise InputError("its level takes too long to train on. Try one with less in it")
        sliders = ", ".join(f"{name} {weight:g}" for name, weight in recipe.level.rewards.items())
        return run.team(), f"On {recipe.level.name}, with the seed {recipe.seed}: {sliders}"

    def _check_kits(self, carried: set[str]) -> None:
        for kit in sorted(carried.difference(self.kits)):
            raise InputError(f"this season does not allow the {kits()[kit].label.lower()}")


@dataclass(frozen=True)
class PairOfBattles(ClubJob):
    """A pairing's battles on the map that is `map_number` in its season, counted from 0."""

    newer: bytes  # a line-up
    older: bytes
    map_number: int
    level: bytes

    def run(self) -> str:
        """Return the newer entry's two results."""
        return "".join(self.battle(colour)[0] for colour in (0, 1))

    def battle(self, colour: int, recorded: bool = False) -> tuple[str, GameOutcome]:
        """Fight with the newer entry as the side `colour`. Returns its result, and the outcome."""
        first, second = (self.older, self.newer) if colour else (self.newer, self.older)
        outcome = _fight(first, second, self.level, self.seed, recorded)
        return {colour: WON, None: TIED}.get(outcome.result.winner, LOST), outcome


class RecordedBattle(NamedTuple):
    """The fields are those of the table `Replay`."""

    result: str
    file: bytes
    film: bytes


@dataclass(frozen=True)
class BattleRecording(ClubJob):
    """Fights one of a pair of battles again, for somebody who wants to watch it."""

    pair: PairOfBattles
    colour: int

    def run(self) -> RecordedBattle:
        result, (_, replay, film) = self.pair.battle(self.colour, recorded=True)
        return RecordedBattle(result, replay and gzip.compress(replay), gzip.compress(film))


def _fight(
    first: bytes, second: bytes, level: bytes, seed: int, recorded: bool = False
) -> GameOutcome:
    entries = _entry(first, level), _entry(second, level)
    return play_game(game_between(*entries, _terms(level, seed, recorded)))


@lru_cache(64)
def _map(level: bytes) -> BattleMap:
    return battle_map(level_from(msgspec.json.decode(level)))


@lru_cache(64)
def _terms(level: bytes, seed: int, recorded: bool) -> Terms:
    return Terms(_map(level), seed, recorded)


@lru_cache(512)
def _team(line_up: bytes) -> Team:
    return decode_line_up(line_up, MAX_BYTES)


@lru_cache(512)
def _entry(line_up: bytes, level: bytes) -> Entrant:
    return enter(0, Path(), _team(line_up), _map(level), _map(level).usual_side)
