"""`drillyard host` and `join`. Their imports come late, so as not to slow the other commands."""

from functools import partial
from typing import TYPE_CHECKING, Annotated

import typer

from game.cli import arguments
from game.cli.arguments import Json, Seed, TeamName
from game.cli.battles import MapOption, open_battle_map, show_battle
from game.cli.console import say, show
from game.errors import InputError
from game.net import addresses
from game.net.codes import plain_code
from game.storage.library import find_team

if TYPE_CHECKING:
    from game.play.live.visit import RoomVisit

Headless = Annotated[
    bool, typer.Option("--headless", help="Open no window, and let the computer command.")
]
_LONGEST_CODE = 100


def host(
    team_name: TeamName,
    level: MapOption = "",
    address: Annotated[
        str, typer.Option("--host", metavar="ADDRESS", help="The one to listen on; else all.")
    ] = addresses.EVERYWHERE,
    port: Annotated[
        int, typer.Option(min=0, max=65_535, help="0 picks a free one.")
    ] = addresses.LIVE_PORT,
    code: Annotated[
        str | None, typer.Option(help="What lets a friend in; else a random one.")
    ] = None,
    headless: Headless = False,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """Host a live battle, which a friend joins from their own computer."""
    from game.play.live.hosting import HostedRoom

    team, (_, chosen_map) = arguments.open_team(find_team(team_name)), open_battle_map(level)
    team.side(chosen_map.usual_side, on=chosen_map)  # any fault is reported before a friend comes
    secret = None if code is None else _checked(code)
    room = HostedRoom(team, chosen_map, arguments.chosen_seed(seed), address, [port], secret)
    try:
        visit = room.enter(headless)
        say(f"Hosting at {room.address.result()} with the code {room.code}")
        _play(visit, headless, as_json)
    finally:
        room.close().result()


def join(
    address: Annotated[str, typer.Argument(metavar="ADDRESS:PORT", help="The host's.")],
    team_name: TeamName,
    code: Annotated[str, typer.Option(help="The one that the host is shown.")],
    watch: Annotated[bool, typer.Option("--watch", help="Only watch.")] = False,
    headless: Headless = False,
    as_json: Json = False,
) -> None:
    """Join a friend's live battle. Your army's brains are sent to the host's computer."""
    from game.play.live.visit import join_room

    team = arguments.open_team(find_team(team_name))
    _play(join_room(address, _checked(code), team, watch, headless), headless, as_json)


def _play(visit: "RoomVisit", headless: bool, as_json: bool) -> None:
    """Play until the visit ends, and show the result of its last finished battle."""
    from game.play.live import headless as without_window

    if headless:
        without_window.play_series(visit)
    else:
        from game.ui.app import play
        from game.ui.screens.live.lobby import start_in_lobby

        without_window.wait_until_in(visit)
        try:
            play(None, partial(start_in_lobby, visit))
        finally:
            visit.leave()
            visit.link.finished.exception()
    if (last := visit.last_finished) and last.result:
        show_battle(last.result, last.names, last.seed or 0, as_json)
    else:
        show(as_json, {}, ["No battle was finished."])


def _checked(code: str) -> str:
    if not plain_code(code) or len(code) > _LONGEST_CODE or not code.isprintable():
        raise InputError(f"--code must have from 1 to {_LONGEST_CODE} letters or digits")
    return code
