"""`drillyard train` with the multi-objective trainers, on any drill."""

import threading

import numpy as np

from game.cli import arguments, live_training
from game.cli.output import progress_bar
from game.cli.request import Request, Trained
from game.errors import InputError
from game.storage.decoding import folded, reading
from game.storage.tables import writing_csv
from game.training.trainers.trade_offs import SETTINGS, TradeOffTrainer
from game.worlds.measures import REWARDS

_GENERATIONS = 150
_OF_THE_DRILL = ("population", "lifetime", "bot_speed")


def run(request: Request, interrupted: threading.Event) -> Trained:
    """Only the signs of the rewards count: each is an objective of its own."""
    if request.seconds is not None or request.milestone:
        raise InputError(f"--trainer {request.trainer} takes no --seconds or --milestone")
    seed, names = arguments.chosen_seed(request.seed), list(arguments.setting_names(SETTINGS))
    values = arguments.assignments("--set", request.changes, [*_OF_THE_DRILL, *names])
    changes = [text for text in request.changes if folded(text.split("=")[0]) in _OF_THE_DRILL]
    rng = np.random.default_rng(seed)
    drill = live_training.drill_of(request._replace(changes=changes), rng)
    with reading("--set"):
        settings = arguments.with_settings(SETTINGS, values)
    with reading("--reward"):
        search = TradeOffTrainer(
            drill.team(), drill.level, drill.rewards, rng, request.trainer, settings
        )
    generations = _GENERATIONS if request.generations is None else request.generations

    def extremes() -> list[float]:
        front, wishes = search.front(), search.wishes.items()
        return [(max if sign > 0 else min)(c.measure(name) for c in front) for name, sign in wishes]

    with (
        writing_csv(request.log, ["generation", "front", *search.wishes]) as add_row,
        progress_bar(f"Training on {drill.level.name}", max(generations, 1)) as advance,
    ):
        while search.generations < generations and not interrupted.is_set():
            size = len(search.next_generation().front())
            advance(1, f"{size} on the front")
            add_row([search.generations, size, *(round(value, 4) for value in extremes())])

    front = [{name: each.measure(name) for name in search.wishes} for each in search.front()]
    figures = {"ticks": search.ticks, "births": search.births, "generations": search.generations}
    lines = [f"Trained for {search.generations} generations, seed {seed}."]
    if front:
        lines.append(f"The team's first {len(front)} are the front. The best of them at each:")
        best = zip(search.wishes, extremes(), strict=True)
        lines += [f"{REWARDS[name].label}: {value:.0%}" for name, value in best]
    return Trained(search.team(), figures | {"front": front, "seed": seed}, lines)
