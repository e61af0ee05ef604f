"""`drillyard explain`."""

from pathlib import Path
from typing import Annotated

import msgspec
import typer

from game.cli import arguments
from game.cli.arguments import Json, TeamName
from game.cli.console import show
from game.cli.outputs import check_outputs, file_option
from game.control.reflexes import plain_words, reflexes
from game.errors import InputError
from game.storage.drawings import save_drawing
from game.storage.library import find_team


def explain(
    team_name: TeamName,
    out: Annotated[Path | None, file_option("FILE.svg", "Draw its network.")] = None,
    soldier: Annotated[int, typer.Option(min=1, help="Its rank; 1 is the best.")] = 1,
    as_json: Json = False,
) -> None:
    """Say in plain words what a team's best soldier does, going by its network."""
    team = arguments.open_team(path := find_team(team_name))
    if soldier > len(team.genomes):
        raise InputError(f"--soldier: {path} has only {len(team.genomes)}, so none is {soldier}")
    if out and out.suffix.lower() not in ("", ".svg"):
        raise InputError(f"--out: the drawing is an SVG, so name it {out.with_suffix('.svg').name}")
    check_outputs([out], [path])
    genome, profile = team.genomes[soldier - 1], team.profiles_in_order()[soldier - 1]
    title, words = f"{profile.name} of {team.name}", plain_words(genome)
    if out:
        save_drawing(genome, title, words, out)
    found = [
        {
            "text": each.text,
            "senses": sorted(each.cue.senses.intersection(genome.senses)),
            "action": each.action,
            "effect": each.effect,
        }
        for each in reflexes(genome)
    ]
    figures = {"soldier": msgspec.structs.asdict(profile), "words": words, "reflexes": found}
    show(as_json, figures, [f"{title}:", words, *[f"Its network is drawn in {out}"] * bool(out)])
