"""`drillyard evaluate`."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np

from evolution.kernels import Table
from game.cli import arguments
from game.cli.arguments import Json, LevelName, Seed, TeamName
from game.cli.console import progress_bar, show
from game.cli.outputs import check_outputs, file_option, keep_any_team
from game.modes.trials import FRESH_TRIALS, attainment, objectives_of, run_trials
from game.storage.entries import load_rivals, rival_files
from game.storage.levels import find_level, load_level
from game.storage.library import find_team
from game.storage.tables import writing_csv
from game.training import evaluation
from game.training.coach import level_fault
from game.training.drills.starting import as_drill
from game.training.progress import goal_share, mean_rates, readings, skill_shares
from game.training.team import Team
from game.worlds.levels import MeleeLevel
from game.worlds.melee.state import NPCS

_TRACED = ["x", "y", "heading", "health"]


def evaluate(
    team_name: TeamName,
    level_name: LevelName,
    trace: Annotated[
        Path | None, file_option("FILE.csv", "Write a row per soldier and tick.")
    ] = None,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """Give every soldier of a team one life on a level, with evolution off."""
    team_path, level_path = find_team(team_name), find_level(level_name)
    team, level = arguments.open_team(team_path), load_level(level_path)
    team = replace(team, rivals=team.rivals | load_rivals(level, level_path))
    check_outputs([trace], [team_path, level_path, *rival_files(level, level_path).values()])
    level = as_drill(level)
    arguments.warn(level_fault(level, level.features))
    keep_any_team(trace)
    seed = arguments.chosen_seed(seed)
    rng = np.random.default_rng(seed)

    with (
        writing_csv(trace, ["tick", "soldier", *_TRACED]) as add_row,
        progress_bar(f"Evaluating on {level.name}", level.life_ticks) as advance,
    ):

        def watch(tick: int, numbers: Table, soldiers: Table) -> None:
            advance()
            for number, row in (
                zip(numbers, soldiers[_TRACED].tolist(), strict=True) if trace else ()
            ):
                add_row([tick, number, *(round(value, 5) for value in row)])

        lives = evaluation.evaluate(team, level, rng, watch)

    skills, passed = skill_shares(lives, level.features), goal_share(level, lives)
    figures = {
        "reached_flag": skills["reach_flag"],
        "reached_enemy": skills["reach_enemy"],
        "skills": skills,
        "passed_goal": passed,
        "measures": mean_rates(lives),
        "soldiers": len(lives),
        "seed": seed,
    }
    lines = [f"{team.name} on {level.name}, seed {seed}:"]
    lines += [each.text for each in readings(lives, level, level.features)]
    if level.goal and passed is not None:
        verdict = "met" if passed >= level.goal.share else "missed"
        lines.append(f"Goal {verdict}: {passed:.0%} pass, and it takes {level.goal.share:.0%}.")
    if isinstance(level, MeleeLevel):
        figures |= _champion(team, level, rng, lines.append)
    show(as_json, figures, lines)


def _champion(
    team: Team, level: MeleeLevel, rng: np.random.Generator, tell: Callable[[str], object]
) -> dict[str, Any]:
    """Figures for the first genome, which people play against, over many more trials."""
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
