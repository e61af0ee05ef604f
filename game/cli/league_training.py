"""`drillyard train --trainer league`."""

import threading
from functools import partial

import numpy as np

from game.cli import arguments
from game.cli.output import progress_bar
from game.cli.request import Request, Trained
from game.errors import InputError
from game.jobs.pool import local_pool
from game.storage.decoding import reading
from game.storage.tables import writing_csv
from game.training.team import Team
from game.training.trainers.league import TEMPERAMENTS, LeagueGame, LeagueSettings, LeagueTrainer

_GENERATIONS = 30


def run(request: Request, interrupted: threading.Event) -> Trained:
    """School the opponents, and breed for the generations asked or until interrupted."""
    if request.level.scenario != "battle":
        raise InputError("--trainer league is only for battle maps")
    if request.seconds is not None or request.rewards or request.milestone:
        raise InputError("--trainer league takes no --seconds, --reward or --milestone")
    values = arguments.assignments(
        "--set", request.changes, list(arguments.setting_names(LeagueSettings()))
    )
    with reading("--set"):
        settings = arguments.with_settings(LeagueSettings(), values)
    seed = arguments.chosen_seed(request.seed)
    done = 0
    generations = _GENERATIONS if request.generations is None else request.generations

    with (
        local_pool(None) as pool,
        writing_csv(request.log, ["generation", "opponents", "best_score"]) as add_row,
        progress_bar(
            f"Training on {request.level.name}", len(TEMPERAMENTS) + generations
        ) as advance,
    ):
        play = partial(pool.map, LeagueGame.play, chunksize=4)
        league = LeagueTrainer(request.level, settings, np.random.default_rng(seed), play)
        for _ in league.school(request.team.genomes if request.team else ()):
            advance(1, "schooling the opponents")
            if interrupted.is_set():
                break
        while done < generations and not interrupted.is_set():
            score, done = league.generation(), done + 1
            advance(1, f"best score {score:.2f}")
            add_row([done, len(league.opponents), round(score, 3)])
        champion = league.champion(thorough=not interrupted.is_set())

    births = league.population.births
    milestones, rivals = (
        (request.team.milestones, request.team.rivals) if request.team else ((), {})
    )
    team = Team(
        name=request.name, genomes=(champion,), milestones=milestones, rivals=rivals, births=births
    )
    figures = {"ticks": league.ticks, "births": births, "generations": done, "seed": seed}
    return Trained(team, figures, [f"Bred one champion in {done} generations, seed {seed}."])
