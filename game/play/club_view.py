"""What the player knows of their club, which is fetched again every few seconds."""

from concurrent.futures import Future
from typing import NamedTuple

from game.competition.entries import BUILT_IN
from game.errors import InputError
from game.jobs.threads import in_background
from game.names import safe_name
from game.net.club_client import ClubClient, ClubUnreachableError, NotAMemberError
from game.net.club_messages import Account, ClubStandings, EntryStatus, MatchUp, Placing
from game.storage.level_writing import save_level
from game.storage.levels import (
    built_in_level,
    built_in_levels,
    load_level,
    new_level_path,
    own_levels,
)
from game.worlds.levels import ArenaLevel

_BUSY_GAP, _QUIET_GAP = 2.0, 10.0  # seconds between fetches, with and without battles to play


class ClubNews(NamedTuple):
    """The standings, the member's account, and their team's match-ups, worst first."""

    board: ClubStandings
    account: Account
    match_ups: list[MatchUp]

    @property
    def placings(self) -> dict[int, Placing]:
        """The rows of the standings, by entry."""
        return {each.entry: each for each in self.board.standings}

    @property
    def own(self) -> Placing | None:
        """The row of the member's team, if it is on the ladder."""
        return self.placings.get(self.account.playing.entry) if self.account.playing else None

    @property
    def about_upload(self) -> str:
        """A sentence on an entry that is waiting or was refused, or "" if there is none."""
        if (sent := self.account.sent) is None:
            return ""
        if sent.status == EntryStatus.REFUSED:
            return f"The club refused your last entry: {sent.reason}."
        doing = "training your recipe" if self.board.season.recipe_seconds else "checking your team"
        return f"The club is {doing}."


class ClubView:
    """Keeps the latest `news` from a club. Call `update` in every frame; it never blocks."""

    def __init__(self, client: ClubClient) -> None:
        self.client = client
        self.news: ClubNews | None = None
        self.trouble = ""
        """Why the latest fetch failed, or "" if it did not."""
        self.shut_out = False
        """Whether the club no longer knows the player, who must then join again."""
        self._fetch: Future[ClubNews] | None = None
        self._wait = 0.0

    def refresh(self) -> None:
        """Fetch the news again at once, since the player has changed something."""
        self._fetch, self._wait = None, 0.0

    def update(self, seconds: float) -> bool:
        """Let some time pass, and return whether the `news` or the `trouble` has changed."""
        self._wait -= seconds
        if self._fetch is None and self._wait <= 0:
            self._fetch = in_background(self._latest)
        if self._fetch is None or not self._fetch.done():
            return False
        before, fetch, self._fetch = (self.news, self.trouble), self._fetch, None
        try:
            self.news, self.trouble = fetch.result(), ""
        except ClubUnreachableError:
            self.trouble = "The club cannot be reached. The rest of the game works as ever."
        except InputError as error:
            self.trouble, self.shut_out = f"{error}.", isinstance(error, NotAMemberError)
        self._wait = _BUSY_GAP if self.news and self.news.board.pending else _QUIET_GAP
        return before != (self.news, self.trouble)

    def _latest(self) -> ClubNews:
        account, board = self.client.account(), self.client.standings()
        match_ups = self.client.match_ups(account.playing.entry) if account.playing else []
        known = {each.entry for each in board.standings}
        return ClubNews(board, account, [each for each in match_ups if each.opponent in known])


def title_of(placing: Placing) -> str:
    """Return a team's name with its member's, which tells namesakes apart."""
    return f"{safe_name(placing.name)} ({safe_name(placing.member or BUILT_IN)})"


def save_new_maps(client: ClubClient) -> list[str]:
    """Save those of the season's maps that the player lacks, and return their names."""
    known = list(map(built_in_level, built_in_levels().keys() - {"duel"}))
    for path in own_levels():
        try:
            known.append(load_level(path))
        except InputError:  # the level picker says what is wrong with it
            continue
    new = [each for each in client.maps() if isinstance(each, ArenaLevel) and each not in known]
    for level in new:
        save_level(level, new_level_path(level.name))
    return [level.name for level in new]
