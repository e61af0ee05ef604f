"""The `drillyard duel` command."""

from collections.abc import Callable
from concurrent.futures import Executor
from typing import Annotated

import typer

from game.cli import arguments
from game.cli.arguments import Json, Seed
from game.cli.console import progress_bar, say, show
from game.cli.workers import Jobs, run_on_workers
from game.jobs.processes import result_of
from game.modes.duel import DuelJob, FightScore, FightTerms, tally, warm_up_duel
from game.storage.fighters import find_bot, find_fighter
from game.storage.moves import load_moves

# Up to this many fights run in this process, as they are over before worker processes could start.
_FEW_FIGHTS = 8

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
    seed, terms, moves = arguments.chosen_seed(seed), FightTerms(knock_out=knock_out), load_moves()
    scores: list[FightScore] = []
    pairings = [DuelJob(moves, one, other, terms, 2 * seed + n) for n in range(fights)]

    def fight(pool: Executor, advance: Callable[[], object]) -> None:
        futures = [
            pool.submit(DuelJob.fight, pairing) for pairing in pairings if fights > _FEW_FIGHTS
        ]
        for score in map(result_of, futures) if futures else map(DuelJob.fight, pairings):
            scores.append(score)
            advance()

    bar = progress_bar("Fighting", fights)
    if status := run_on_workers(fight, bar, lambda: list(warm_up_duel(moves)), jobs, None):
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
