"""`drillyard evaluate`."""

from pathlib import Path
from typing import Annotated

import numpy as np
import typer

from game.arena.arena import Arena, features_of
from game.cli import arguments
from game.cli.arguments import Json, LevelName, Seed, TeamName
from game.cli.output import progress_bar, show
from game.scenarios import evaluation
from game.scenarios.progress import goal_share, mean_rates, readings, skill_shares
from game.storage.levels import find_level, load_level
from game.storage.library import find_team
from game.storage.tables import writing_csv

_TRACE_COLUMNS = ("tick", "soldier", "x", "y", "heading", "health")


def evaluate(
    team_name: TeamName,
    level_name: LevelName,
    trace: Annotated[
        Path | None, typer.Option(metavar="FILE.csv", help="Write a row per soldier and tick.")
    ] = None,
    seed: Seed = None,
    as_json: Json = False,
) -> None:
    """Give every soldier of a team one life on a level, with evolution off."""
    team_path, level_path = find_team(team_name), find_level(level_name)
    team, level = arguments.open_team(team_path), load_level(level_path)
    arguments.check_outputs([trace], [team_path, level_path])
    seed = arguments.chosen_seed(seed)

    with (
        writing_csv(trace, _TRACE_COLUMNS) as add_row,
        progress_bar(f"Evaluating on {level.name}", level.life_ticks) as advance,
    ):

        def watch(arena: Arena) -> None:
            advance()
            if trace:
                soldiers = arena.units[["x", "y", "heading", "health"]][: arena.split].tolist()
                for soldier, (x, y, heading, health) in enumerate(soldiers):
                    add_row(
                        [arena.tick, soldier, round(x, 4), round(y, 4), round(heading, 5), health]
                    )

        lives = evaluation.evaluate(team, level, np.random.default_rng(seed), watch)

    features = features_of(level)
    skills, passed = skill_shares(lives, features), goal_share(level, lives)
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
    lines += [f"{each.text}." for each in readings(lives, level, features)]
    if level.goal and passed is not None:
        verdict = "met" if passed >= level.goal.share else "missed"
        lines.append(f"Goal {verdict}: {passed:.0%} pass, and it takes {level.goal.share:.0%}.")
    show(as_json, figures, lines)
