"""`drillyard evaluate`."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import typer

from game.cli import arguments
from game.cli.arguments import Json, LevelName, Seed, Shuffle, TeamName, Without
from game.cli.console import progress_bar, show
from game.cli.outputs import check_outputs, file_option
from game.errors import InputError
from game.modes.trials import FRESH_TRIALS, attainment, objectives_of, run_trials
from game.storage.entries import load_rivals, rival_files
from game.storage.levels import find_level, load_level
from game.storage.library import find_team
from game.storage.tables import writing_csv
from game.training import evaluation
from game.training.coach import level_fault
from game.training.drills.starting import as_drill
from game.training.progress import mean_rates
from game.training.team import Team
from game.worlds.arena.rules import MAX_SOLDIERS
from game.worlds.levels import MeleeLevel
from game.worlds.melee.state import NPCS

_TRACED = ["x", "y", "heading", "health"]
_MOST_LIVES = 1_000


def evaluate(
    team_name: TeamName,
    level_name: LevelName,
    trace: Annotated[
        Path | None, file_option("FILE.csv", "Write a row per soldier and tick.")
    ] = None,
    lives: Annotated[
        int | None,
        typer.Option(min=1, max=_MOST_LIVES, help="For each soldier; up to 10, or 1 with --trace."),
    ] = None,
    size: Annotated[
        int | None,
        typer.Option(min=1, max=MAX_SOLDIERS, help="Field so many at a time; else as it trains."),
    ] = None,
    shuffle: Shuffle = None,
    without: Without = None,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """Give every soldier of a team some lives on a level, with evolution off."""
    team_path, level_path = find_team(team_name), find_level(level_name)
    team, level = arguments.open_team(team_path), load_level(level_path)
    team = replace(team, rivals=team.rivals | load_rivals(level, level_path))
    check_outputs([trace], [team_path, level_path, *rival_files(level, level_path).values()])
    level = arguments.with_level_options(as_drill(level), shuffle, without or ())
    if size and isinstance(level, MeleeLevel):
        raise InputError(
            f"--size: in {level.scenario} each brain plays as {NPCS}, on its own field"
        )
    arguments.warn(level_fault(level, level.features))
    seed = arguments.chosen_seed(seed)
    rng = np.random.default_rng(seed)
    # In one life everybody may share the same luck, and its interval would then be too narrow.
    lives = lives or (1 if trace else evaluation.full_test(level))
    exam = evaluation.Exam(team, level, rng, lives, size)
    with (
        writing_csv(trace, ["tick", "soldier", *_TRACED]) as add_row,
        progress_bar(f"Evaluating on {level.name}", lives * level.life_ticks) as advance,
    ):
        shown = 0
        for _ in exam.ticks:
            advance(max(exam.tick - shown, 0))
            shown = max(shown, exam.tick)
            if trace:
                numbers, soldiers = exam.in_play()
                for number, row in zip(numbers, soldiers[_TRACED].tolist(), strict=True):
                    add_row([exam.tick, number, *(round(value, 5) for value in row)])

    score = exam.score
    figures = {
        "reached_flag": score.skills["reach_flag"],
        "reached_enemy": score.skills["reach_enemy"],
        **score.figures(),
        "measures": mean_rates(score.lives),
        "hits": float(np.mean([life.hits for life in score.lives])),
        "soldiers": len(team.genomes),
        "lives": lives,
        "seed": seed,
    }
    lines = [f"{team.name} on {level.name}, seed {seed}:", *score.lines()]
    if isinstance(level, MeleeLevel):
        figures |= _champion(team, level, rng, lines.append)
    show(as_json, figures, lines)


def _champion(
    team: Team, level: MeleeLevel, rng: np.random.Generator, tell: Callable[[str], object]
) -> dict[str, Any]:
    """Test the team's first genome, which is the one that people play against, in many trials.

    Returns the figures for `--json`, and passes each line of the text report to `tell`.
    """
    speed, objectives = evaluation.bot_speed(level), objectives_of(level.tasks)
    verdict = run_trials(team.genomes[:1], level.tasks, FRESH_TRIALS, speed, rng)
    attained = attainment(verdict.scores[0], level.tasks)
    usage = (verdict.usage[0] / verdict.usage.sum()).tolist()
    tell(f"{NPCS} copies of the first, over {FRESH_TRIALS} trials with the bot at {speed:.0%}:")
    for objective, share in zip(objectives, attained, strict=True):
        tell(objective.describe(share))
    if len(usage) > 1:
        tell("Time in each mode: " + ", ".join(f"{share:.0%}" for share in usage))
    scores = dict(zip((each.name for each in objectives), verdict.scores[0].tolist(), strict=True))
    return {"objectives": scores, "goals_met": bool(attained.min() >= 1), "mode_usage": usage}
