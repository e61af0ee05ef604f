"""What `drillyard train` hands to a trainer, and what it gets back."""

from pathlib import Path
from typing import Any, NamedTuple

from game.training.team import Rivals, Team
from game.worlds.levels import Level


class Request(NamedTuple):
    """The command's options, with their files already read."""

    trainer: str
    level: Level
    rivals: Rivals
    team: Team | None
    name: str
    seconds: float | None
    generations: int | None
    rewards: list[str]
    changes: list[str]
    milestone: bool
    rehearsal: bool
    log: Path | None
    seed: int | None


class Trained(NamedTuple):
    """The team to save, and the result for a program and for a person."""

    team: Team
    figures: dict[str, Any]
    lines: list[str]
