"""`drillyard duel`, and `drillyard train duel`."""

from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from game.cli import arguments
from game.cli.arguments import Json, Seed
from game.cli.output import INTERRUPTED, deferred_interrupt, progress_bar, say, show
from game.cli.request import Request
from game.cli.workers import Jobs
from game.errors import InputError
from game.jobs.pool import local_pool
from game.modes.duel import FightTerms, Pairing, tally, warm_up_duel
from game.storage import fighters
from game.storage.decoding import reading
from game.storage.moves import load_moves
from game.storage.tables import writing_csv
from game.training.trainers.duel import DUEL_TRAINERS, FighterPopulation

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
    one, other = (fighters.find_bot(name) or _open(name).contender for name in (first, second))
    seed, terms, scores = arguments.chosen_seed(seed), FightTerms(knock_out=knock_out), []
    pairings = [Pairing(load_moves(), one, other, terms, 2 * seed + n) for n in range(fights)]
    status = 0
    try:
        with progress_bar("Fighting", fights) as advance, local_pool(jobs) as pool:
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


def train(request: Request, source: str | None, out: Path, as_json: bool) -> None:
    """Train a fighter, and save it."""
    if request.seconds is not None or request.rewards or request.milestone:
        raise InputError("the duel takes --generations, not --seconds, --reward or --milestone")
    start = _open(source) if source else None
    arguments.check_outputs([request.log], [fighters.find_fighter(source) if source else None])
    own = (
        name
        for name, each in DUEL_TRAINERS.items()
        if start and each.style == start.contender.style
    )
    [trainer] = arguments.choices(
        "trainer", [request.trainer or next(own, "annbot")], DUEL_TRAINERS
    )
    school, seed = DUEL_TRAINERS[trainer], arguments.chosen_seed(request.seed)
    names = list(arguments.setting_names(school.defaults))
    values = arguments.assignments("--set", request.changes, names)
    with reading("--set"):
        settings = arguments.with_settings(school.defaults, values)
    with reading("--from"):
        dojo = school(load_moves(), seed, settings, start)
    generations = school.usual_generations if request.generations is None else request.generations
    earlier = dojo.evaluations

    with deferred_interrupt() as interrupted:
        with (
            local_pool(None) as pool,
            writing_csv(request.log, ["generation", "evaluations", "dealt", "taken"]) as add_row,
            progress_bar("Training a fighter", max(generations, 1)) as advance,
        ):
            list(warm_up_duel(load_moves()))
            while dojo.generations < generations and not interrupted.is_set():
                best = dojo.next_generation(partial(pool.map, chunksize=6)).scored[0]
                advance(1, f"the best deals {best.dealt:.0f} and takes {best.taken:.0f}")
                add_row([dojo.generations, dojo.evaluations, round(best.dealt), round(best.taken)])
        fighters.save_fighter(dojo.fighter(request.name), out)
    figures = {"ticks": dojo.frames, "births": dojo.evaluations - earlier, "seed": seed}
    lines = [f"Trained for {dojo.generations} generations, seed {seed}.", f"Saved to {out}"]
    show(as_json, figures | {"generations": dojo.generations, "team": str(out)}, lines)
    if interrupted.is_set():
        say(f"Stopped early. The progress so far is saved in {out}")
        raise typer.Exit(INTERRUPTED)


def _open(name: str) -> FighterPopulation:
    if fighters.find_bot(name):
        raise InputError(f"{name} is a bot, which has no network to train")
    fighter = fighters.load_fighter(path := fighters.find_fighter(name))
    if senses := fighters.unknown_senses(fighter):
        say(f"Warning: {path}: these senses are unknown, and read 0: {', '.join(senses[:20])}")
    return fighter
