"""`drillyard screens` and `drillyard trailer`. Neither needs a display.

The game that they run has a temporary data folder, and so a temporary trash. The pictures are
therefore made in a scratch folder, and copied to their places once that game has ended.
"""

import re
import tempfile
from pathlib import Path
from typing import Annotated

import typer

from game.cli import arguments, outputs
from game.cli.arguments import Json
from game.cli.console import progress_bar, show
from game.errors import InputError
from game.storage import files

Seed = Annotated[int, typer.Option(min=0, help="Seeds the games.")]
_SIZES = "1024x600", "2560x1440"
_SIDES = range(500, 4_097)


def screens(
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder for the pictures.")],
    size: Annotated[
        list[str] | None,
        typer.Option(metavar="WxH", help=f"A window's size. Without it, {' and '.join(_SIZES)}."),
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Take only this picture.")
    ] = None,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Save a picture of every screen."""
    from game.ui import tour  # imported here so that other commands never load pygame

    names = arguments.choices("screen", only or tour.STOPS, tour.STOPS)
    sizes, saved = list(map(_size, size or _SIZES)), []
    with (
        progress_bar("Taking pictures", len(names) * len(sizes)) as advance,
        tempfile.TemporaryDirectory() as scratch,
    ):
        for each in sizes:
            for path in tour.photograph(names, each, Path(scratch), seed):
                files.copy(path, out / path.name)
                saved.append(str(out / path.name))
                advance(1, path.stem)
    show(as_json, {"pictures": saved}, [f"Saved {len(saved)} in {out}."])


def trailer(
    out: Annotated[Path, outputs.file_option("FILE.gif", "Where the animation goes.")],
    battle: Annotated[
        bool, typer.Option("--battle", help="Film a commanded battle instead.")
    ] = False,
    seed: Seed = 0,
    as_json: Json = False,
) -> None:
    """Film a squad learning to dodge."""
    from game.ui.battle_film import film_battle
    from game.ui.trailer import film

    if out.suffix.lower() != ".gif":
        raise InputError(f"{out}: the animation is a GIF, so its name must end in .gif")
    outputs.check_outputs([out], [])
    with tempfile.TemporaryDirectory() as scratch:
        filmed, lines = Path(scratch, out.name), [f"Saved {out}."]
        if battle:
            figures: dict[str, float] = {"frames": film_battle(filmed, seed)}
        else:
            before, after = film(filmed, seed)
            figures = {"dodged_before": before, "dodged_after": after}
            lines.append(f"The share of bolts that miss went from {before:.0%} to {after:.0%}.")
        files.copy(filmed, out)
    show(as_json, figures, lines)


def _size(text: str) -> tuple[int, int]:
    match = re.fullmatch(r"(\d{1,5})[x×](\d{1,5})", text.strip().lower())
    if not match or not all(int(side) in _SIDES for side in match.groups()):
        raise InputError(
            f"--size {text}: give two sides from {_SIDES[0]} to {_SIDES[-1]}, as in {_SIZES[0]}"
        )
    return int(match[1]), int(match[2])
