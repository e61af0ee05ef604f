"""`drillyard duel`."""

from typing import Annotated

import typer

from game.cli import arguments
from game.cli.arguments import Json, Seed
from game.cli.output import INTERRUPTED, progress_bar, say, show
from game.cli.workers import Jobs
from game.jobs.pool import WorkerPool
from game.modes.duel import FightTerms, Pairing, tally, warm_up_duel
from game.storage.fighters import find_bot, find_fighter, load_moves

FighterName = Annotated[
    str, typer.Argument(metavar="FIGHTER", help="A file, or a built-in or saved fighter's name.")
]


def duel(
    first: FighterName,
    second: FighterName,
    fights: Annotated[int, typer.Option(min=1, max=100_000, help="Sides alternate.")] = 1,
    knock_out: Annotated[
        bool, typer.Option("--knock-out", help="End a round at 400 damage, not only by time.")
    ] = False,
    jobs: Jobs = None,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """Let two fighters fight. The figures are for the first."""
    one, other = (
        find_bot(name) or arguments.open_fighter(find_fighter(name)).contender
        for name in (first, second)
    )
    seed, terms, scores = arguments.chosen_seed(seed), FightTerms(knock_out=knock_out), []
    pairings = [Pairing(load_moves(), one, other, terms, 2 * seed + n) for n in range(fights)]
    status = 0
    try:
        with progress_bar("Fighting", fights) as advance, WorkerPool(jobs) as pool:
            list(warm_up_duel(load_moves()))
            for score in (pool.map if fights > 8 else map)(Pairing.fight, pairings):
                scores.append(score)
                advance()
    except KeyboardInterrupt:
        status = INTERRUPTED
        say(f"Stopped after {len(scores)} of {fights} fights")
    figures = tally(scores)
    lines = [
        f"{one.name} won {figures['won']}, tied {figures['tied']} and lost {figures['lost']} "
        f"against {other.name}, seed {seed}.",
        f"In a round it dealt {figures['dealt']:.0f} and took {figures['taken']:.0f}; "
        f"{figures['close_share']:.0%} of its damage came from close attacks.",
    ]
    show(as_json, figures | {"seed": seed}, lines)
    raise typer.Exit(status)
