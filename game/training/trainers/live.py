"""rtNEAT on any drill, as a trainer."""

import math
from typing import Any

import numpy as np

from game.training.drills.drill import Drill
from game.training.drills.starting import start_drill
from game.training.progress import mean_rates, skill_shares
from game.training.squad import Squad
from game.training.team import Team
from game.training.trainers.trainer import Map, Summary, Trainer
from game.worlds.measures import REWARDS, SKILLS
from game.worlds.world import TICKS_PER_SECOND


class LiveTrainer(Trainer[Team]):
    """Runs a drill for so many `ticks`, and if asked, ends with a milestone.

    A physics space does not pickle, so in a worker the drill starts again, as a loaded team's does.
    """

    log_columns = ("seconds", "births", "species", "mean_links", *SKILLS, *REWARDS)
    steps_a_trip = 120

    def __init__(
        self, drill: Drill, ticks: int, milestone: bool = False, rehearsing: bool = True
    ) -> None:
        self.drill, self.ticks = drill, 0
        self.budget = math.ceil(ticks / TICKS_PER_SECOND)
        self._all_ticks, self._milestone, self._rehearsing = ticks, milestone, rehearsing
        self._earlier_births = drill.squad.population.births

    def __getstate__(self) -> dict[str, Any]:
        drill = self.drill
        return vars(self) | {"drill": (drill.team(), drill.squad.rng, drill.last_lives)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        team, rng, last_lives = state["drill"]
        drill = start_drill(Squad(team, rng), team.level, rehearsing=state["_rehearsing"])
        drill.last_lives = last_lives
        vars(self).update(state, drill=drill)

    @property
    def births(self) -> int:
        """Since this trainer began."""
        return self.drill.squad.population.births - self._earlier_births

    def finish(self, map_: Map = map) -> None:
        squad = self.drill.squad
        if self._milestone:
            if not squad.judged:  # an earlier milestone's long lives are still being rehearsed
                squad.rehearse(())
            squad.set_milestone(self.drill.as_played())

    def status(self) -> str:
        return next((reading.text for reading in self.drill.readings()), "")

    def log_row(self) -> list[object]:
        lives, population = self.drill.latest_lives(), self.drill.squad.population
        shares = [*skill_shares(lives, self.drill.features).values()]
        shares += mean_rates(lives).values() if lives else [None] * len(REWARDS)
        links = round(float(np.mean([len(genome.links) for genome in population.genomes])), 2)
        seconds = f"{self.ticks / TICKS_PER_SECOND:.10g}"
        counts = seconds, self.births, len(population.species), links
        return [*counts, *(share and round(share, 4) for share in shares)]

    def summary(self) -> Summary:
        skills = skill_shares(self.drill.latest_lives(), self.drill.features)
        return Summary(
            {"ticks": self.ticks, "births": self.births, "skills": skills},
            f"Trained for {self.ticks / TICKS_PER_SECOND:g} s: {self.births:,} births",
            [reading.text for reading in self.drill.readings()],
        )

    def result(self) -> Team:
        return self.drill.team()

    def _work(self, map_: Map) -> None:
        for _ in range(min(TICKS_PER_SECOND, self._all_ticks - self.ticks)):
            self.drill.tick()
            self.ticks += 1
