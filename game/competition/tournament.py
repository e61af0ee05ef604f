"""A round-robin tournament, in which each pair plays from both sides."""

import itertools
import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from game.competition.entries import Entrant
from game.competition.games import Game, Terms, game_between, play_game
from game.competition.standings import Standing, standings
from game.jobs.attempts import Failure, attempt_all, attempt_alone
from game.jobs.processes import Workers
from game.storage.results import PlayedGame, ResultStore

_log = logging.getLogger(__name__)


class Tournament:
    """In each of the `rounds`, every pair of `entries` plays once from each side.

    Games that are in the `store` are not played again, and the others are added to it as they end.
    """

    def __init__(
        self,
        entries: Sequence[Entrant],
        terms: Terms,
        rounds: int,
        store: ResultStore | None = None,
    ) -> None:
        self.terms, self._store = terms, store
        self.entries = {entry.number: entry for entry in entries}
        """The entries that have not been left out, by number."""
        self.left_out: list[str] = []
        """Why each entry or game was left out after play began."""
        self._schedule = list(_round_robin(entries, terms, rounds))
        self._played = dict(store.games) if store else {}
        self._failures: dict[str, Failure] = {}  # by game key

    @property
    def games(self) -> list[Game]:
        """The games between the entries that are still in, played or not."""
        return list(filter(self._counts, self._schedule))

    @property
    def results(self) -> list[tuple[Game, PlayedGame]]:
        """The `games` that have been played, each with its outcome."""
        return [(game, self._played[game.key]) for game in self.games if game.key in self._played]

    def standings(self) -> list[Standing]:
        """Return the standings after the games so far."""
        results = ((game.entries, played.result) for game, played in self.results)
        return standings(list(self.entries.values()), results)

    def play(self, workers: Workers, on_game: Callable[[], object]) -> None:
        """Play the missing games on `workers`, and call `on_game` after each.

        An entry that makes its games fail is left out, with all its results, and the rest go on.
        """
        if self._store and self.terms.recorded:  # no other game's replay may stay among these
            self._store.keep_only({game.key for game in self.games})
        missing = [game for game in self.games if game.key not in self._played]
        uses = Counter(game.key for game in missing)  # exact copies of a file share their games
        distinct = {game.key: game for game in missing}.values()
        for game, outcome in attempt_all(workers, play_game, distinct, self._counts):
            if isinstance(outcome, Failure):
                self._failures[game.key] = outcome
                self._try_each_side(workers, game)
            else:
                result, replay, film = outcome
                name = game.replay_name if replay else ""
                played = self._played[game.key] = PlayedGame(
                    game.key, self.terms.seed, result, name
                )
                if self._store:
                    self._store.add(played, replay, film)
            for _ in range(uses.pop(game.key)):
                on_game()
        for _ in uses.elements():  # the games of the entries that were left out
            on_game()
        self._settle_failures()

    def _counts(self, game: Game) -> bool:
        return all(number in self.entries for number in game.entries)

    def _try_each_side(self, workers: Workers, game: Game) -> None:
        """Leave out whichever side of a failed game also fails against itself, with its copies."""
        for entry in [self.entries[number] for number in game.entries]:
            if entry.number in self.entries:
                trial = game_between(entry, entry, self.terms)
                if isinstance(outcome := attempt_alone(workers, play_game, trial), Failure):
                    self._leave_out(entry, f"its game {outcome.cause}")

    def _settle_failures(self) -> None:
        """Deal with the failed games whose sides can both play against themselves.

        The entries that failed against the most opponents are left out, for as long as that is two
        or more. After that neither side can be blamed, and only the games are left out.
        """
        while failed := [game for game in self.games if game.key in self._failures]:
            teams = [[self.entries[number] for number in game.entries] for game in failed]
            pairs = {frozenset(entry.soldiers_key for entry in pair) for pair in teams}
            opponents = Counter(itertools.chain.from_iterable(pairs))
            most = max(opponents.values())
            culprits = {
                entry: self._failures[game.key]
                for game, pair in zip(failed, teams, strict=True)
                for entry in pair
                if opponents[entry.soldiers_key] == most > 1
            }
            if not culprits:
                for game, (first, second) in zip(failed, teams, strict=True):
                    cause = self._failures[game.key].cause
                    self._note(f"{first.file}: game {game.round + 1} against {second.file} {cause}")
                return
            for entry, failure in culprits.items():
                self._leave_out(entry, f"its games against {most} teams {failure.cause}")

    def _leave_out(self, culprit: Entrant, reason: str) -> None:
        for entry in list(self.entries.values()):
            if entry.soldiers_key == culprit.soldiers_key:
                del self.entries[entry.number]
                self._note(f"{entry.file}: {reason}")

    def _note(self, reason: str) -> None:
        self.left_out.append(reason)
        _log.warning("Left out: %s", reason)


def resumable_seed(
    entries: Sequence[Entrant], terms: Terms, rounds: int, store: ResultStore
) -> int | None:
    """Return the seed of the games in `store`, if it gives this tournament any of them."""
    for seed in {game.tournament_seed for game in store.games.values()}:
        games = _round_robin(entries, replace(terms, seed=seed), rounds)
        if any(game.key in store.games for game in games):
            return seed
    return None


def _round_robin(entries: Sequence[Entrant], terms: Terms, rounds: int) -> Iterator[Game]:
    for round_, pair in itertools.product(range(rounds), itertools.permutations(entries, 2)):
        yield game_between(*pair, terms, round_)
