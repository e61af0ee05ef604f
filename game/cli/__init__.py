"""The command line. A command parses its arguments, calls the game and prints the result."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from game import logs, signals
from game.cli import (
    battles,
    bench,
    careers,
    club,
    duel,
    evaluate,
    explain,
    lab,
    live,
    pictures,
    tournament,
    train,
)
from game.cli.console import say
from game.errors import InputError
from game.storage.old_homes import bring_saves_over

app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
app.command()(train.train)
app.command()(evaluate.evaluate)
app.command()(explain.explain)
app.command()(battles.battle)
app.command()(live.host)
app.command()(live.join)
app.command()(careers.review)
app.command()(careers.rate)
app.command()(careers.share)
app.command()(tournament.tournament)
app.command()(battles.army)
app.command("import")(battles.import_)
app.command()(duel.duel)
app.add_typer(club.app, name="club")
app.add_typer(lab.app, name="lab")
app.command()(bench.bench)
app.command()(pictures.screens)
app.command()(pictures.trailer)


@app.callback(invoke_without_command=True)
def window(
    context: typer.Context,
    seed: Annotated[int | None, typer.Option(min=0, help="Seed the window's chance.")] = None,
) -> None:
    """Drillyard: a game about training neural networks. With no command it opens the window."""
    if context.invoked_subcommand is None:
        from game.ui.app import play  # imported here so that headless commands never load pygame

        play(seed)
    elif seed is not None:
        raise InputError(
            f"put --seed after the command: {context.invoked_subcommand} --seed {seed}"
        )


def main(arguments: Sequence[str] | None = None) -> None:
    """Run one command and exit. Bad input prints one message, and exits with status 2."""
    if sys.stdout is None or sys.stderr is None:  # closed, as by `2>&-`
        nowhere = Path(os.devnull).open("w", encoding="utf-8")  # noqa: SIM115
        sys.stdout, sys.stderr = sys.stdout or nowhere, sys.stderr or nowhere
    try:
        with signals.as_ctrl_c(), logs.to_terminal(say):
            bring_saves_over()
            app(arguments, prog_name="drillyard")
    except InputError as error:
        say(f"Error: {error}")
        sys.exit(2)
