"""A live battle with no window, in which the computer commands for the player."""

import time

from game.errors import InputError
from game.net.live.messages import LiveMode
from game.play.live.visit import RoomVisit

_REST = 0.005  # seconds


def wait_until_in(visit: RoomVisit) -> None:
    """Wait until the room has let the player in. Raises `InputError` if it does not."""
    while visit.terms is None:
        time.sleep(_REST)
        visit.update()
        if visit.ended is not None:
            raise InputError(visit.ended)


def play_series(visit: RoomVisit) -> None:
    """Play until a series is decided, or the other player leaves. A single battle may be a tie.

    A watcher stops after one battle. Raises `InputError` if none is finished.
    """
    try:
        wait_until_in(visit)
        ready_for: object = None
        while visit.ended is None and not _finished(visit):
            if visit.objections:
                raise InputError(visit.objections[0])
            if (terms := visit.terms) and visit.seat is not None and not visit.state.fighting:
                if terms.mode != LiveMode.BATTLE:
                    raise InputError(f"The host has chosen to {terms.mode}, which needs a window")
                moment = terms.number, visit.feed and visit.feed.number, visit.other.present
                if moment != ready_for:
                    visit.get_ready()
                    ready_for = moment
            time.sleep(_REST)
            visit.update()
    finally:
        visit.leave()
        visit.link.finished.exception()
    if visit.last_finished is None:
        raise InputError(visit.ended)


def _finished(visit: RoomVisit) -> bool:
    if not (visit.last_finished and visit.terms) or visit.state.fighting:
        return False
    alone = visit.seat is None or not visit.other.present
    return alone or visit.series_over or visit.terms.wins_needed == 1
