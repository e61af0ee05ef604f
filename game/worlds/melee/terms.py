"""The terms on which a person plays Fight or Flight, which are gentler than the paper's."""

import tomllib
from functools import cache
from typing import NamedTuple

from game.bundle import bundled
from game.worlds.melee.state import RULES, Task, Trial


class PersonTerms(NamedTuple):
    """One task's table in `fight-or-flight.toml`, which explains the fields."""

    rate: int
    start_distance: float
    touches: int
    speed: float
    blows: int = RULES.health // RULES.damage
    escape_margin: float = RULES.escape_margin

    @property
    def health(self) -> int:
        """The health that the person starts with."""
        return self.touches * RULES.damage


@cache
def person_terms(task: Task) -> PersonTerms:
    """Return the terms on which a person plays a task."""
    tables = tomllib.loads((bundled("assets") / "fight-or-flight.toml").read_text("utf-8-sig"))
    return PersonTerms(**tables[task.name.lower()])


def person_trial(task: Task, seed: int = 0) -> Trial:
    """Return a trial in which a person, or a script that plays as one, has the bot's place."""
    terms = person_terms(task)
    return Trial(
        0,
        task,
        terms.speed,
        seed,
        one_life=True,
        extra_health=terms.health - RULES.health,
        extra_npc_health=terms.blows * RULES.damage - RULES.health,
        extra_margin=terms.escape_margin - RULES.escape_margin,
        extra_distance=terms.start_distance - RULES.start_distance,
    )
