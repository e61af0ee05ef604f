"""A round-robin tournament, in which each pair plays from both sides, and its standings."""

import itertools
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Executor
from pathlib import Path
from typing import NamedTuple

import numpy as np

from evolution import Brains
from game.competition.ratings import ratings
from game.competition.series import play
from game.jobs.processes import result_of
from game.modes.match import BattleResult
from game.modes.spec import MatchSpec, draw_seed
from game.storage.files import file_stem, write_file
from game.storage.replays import SUFFIX
from game.storage.tables import writing_csv
from game.training.team import Team
from game.worlds.levels import BattleMap

REPORT = "report.html"

# With this many links in a soldier's network, a battle takes several times as long as usual.
_SLOW_LINKS = 5_000

GameKey = tuple[int, int, int]
"""A game's key: the entry numbers of its first and second sides, and its round."""


class Standing(NamedTuple):
    """One team's row in the standings."""

    entry: int
    name: str
    rating: int
    points: float  # 1 for a win and a half for a tie
    won: int
    tied: int
    lost: int
    damage_dealt: int
    damage_taken: int


class Tournament:
    """A round robin of `teams`, which are keyed by entry number. `results` fills as games end.

    In each of the `rounds`, every pair plays once from each side, with `size` soldiers a side.
    `out` is the folder for the tables and replays, or None to write nothing.
    """

    def __init__(
        self,
        teams: Mapping[int, Team],
        level: BattleMap,
        rounds: int,
        size: int,
        seed: int,
        out: Path | None,
    ) -> None:
        self.teams, self.level, self.size, self.seed = teams, level, size, seed
        self.results: dict[GameKey, BattleResult] = {}
        self.games: dict[GameKey, MatchSpec] = {}
        self._out, self._rounds = out, rounds
        self._replays: dict[GameKey, Path] = {}
        self.sides = sides = {number: team.side(size) for number, team in teams.items()}
        for round_, (a, b) in itertools.product(range(rounds), itertools.permutations(teams, 2)):
            names = teams[a].name, teams[b].name
            stem = f"{round_ + 1}-{a}-{file_stem(names[0])}-v-{b}-{file_stem(names[1])}"
            if out:
                self._replays[a, b, round_] = out / "replays" / f"{stem}{SUFFIX}"
            self.games[a, b, round_] = MatchSpec(
                level, (sides[a], sides[b]), draw_seed(np.random.default_rng([seed, a, b, round_]))
            )

    @property
    def files(self) -> list[Path]:
        """The paths of all the tournament's output: the tables, the report and the replays."""
        names = "standings.csv", "games.csv", REPORT
        tables = [self._out / name for name in names] if self._out else []
        return [*tables, *self._replays.values()]

    def stale_replays(self) -> list[Path]:
        """Return the replays already in the output folder that this tournament will not replace."""
        there = (self._out / "replays").glob(f"*{SUFFIX}") if self._out else ()
        return sorted(set(there) - set(self._replays.values()))

    def slow_entries(self) -> dict[int, int]:
        """Return the entries whose networks are large enough to slow their battles.

        Each entry number maps to the mean number of links that a soldier evaluates in a tick.
        """
        costs = {}
        for number, side in self.sides.items():
            brains = Brains([soldier.genome for soldier in side.soldiers], (), ())
            costs[number] = sum(map(brains.cost, range(side.size))) // side.size
        return {number: cost for number, cost in costs.items() if cost > _SLOW_LINKS}

    def play(self, executor: Executor, on_game: Callable[[], object]) -> None:
        """Play every game on `executor`, saving any replay and calling `on_game` after each."""
        futures = {
            pairing: executor.submit(play, game, bool(self._out))
            for pairing, game in self.games.items()
        }
        for pairing in self.games:
            self.results[pairing], replay = result_of(futures.pop(pairing))
            if replay:
                write_file(self._replays[pairing], replay)
            on_game()

    def standings(self) -> list[Standing]:
        """Return a row for each team, ranked by points and then by damage dealt less taken."""
        index = {number: row for row, number in enumerate(self.teams)}
        wins, ties, damage = np.zeros((3, len(index), len(index)), np.int64)
        for (a, b, _), result in self.results.items():
            for side, (mine, theirs) in enumerate([(index[a], index[b]), (index[b], index[a])]):
                wins[mine, theirs] += result.winner == side
                ties[mine, theirs] += result.winner is None
                damage[mine, theirs] += result.damage_dealt[side]
        rated = ratings(wins + ties / 2)
        counts = np.array([wins.sum(1), ties.sum(1), wins.sum(0), damage.sum(1), damage.sum(0)]).T
        rows = [
            Standing(number, team.name, round(rating), row[0] + row[1] / 2, *row)
            for (number, team), rating, row in zip(
                self.teams.items(), rated, counts.tolist(), strict=True
            )
        ]
        return sorted(rows, key=lambda row: (-row.points, row.damage_taken - row.damage_dealt))

    def record(self, mine: int, theirs: int) -> tuple[int, int, int]:
        """Return how many games the entry `mine` has won, tied and lost against `theirs`."""
        outcomes = [
            None if result.winner is None else sides[result.winner]
            for sides in ((mine, theirs), (theirs, mine))
            for round_ in range(self._rounds)
            if (result := self.results.get((*sides, round_)))
        ]
        return outcomes.count(mine), outcomes.count(None), outcomes.count(theirs)

    def write_tables(self, files: Sequence[Path]) -> None:
        """Write `standings.csv` and `games.csv`, if there is an output folder.

        `files` holds each team's file, indexed by entry number.
        """
        if self._out is None:
            return
        header = ["rank", *Standing._fields, "file"]
        with writing_csv(self._out / "standings.csv", header) as add_row:
            for rank, standing in enumerate(self.standings(), 1):
                add_row([rank, *standing, str(files[standing.entry])])
        header = ["first", "second", "winner", "first_damage", "second_damage", "ticks", "replay"]
        added = itertools.product(("survivors", "friendly_hits", "entry"), ("first", "second"))
        header += [f"{side}_{what}" for what, side in added] + ["winner_entry"]
        with writing_csv(self._out / "games.csv", header) as add_row:
            for pairing, result in self.results.items():
                game = self.games[pairing]
                winner = "" if result.winner is None else game.names[result.winner]
                replay = self._replays[pairing].name
                row = [*game.names, winner, *result.damage_dealt, result.ticks, replay]
                row += [*result.survivors, *result.friendly_hits, *pairing[:2]]
                add_row([*row, "" if result.winner is None else pairing[result.winner]])
