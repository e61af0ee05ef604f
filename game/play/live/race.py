"""One player's half of a training race."""

from pathlib import Path

import numpy as np

from game.modes.spec import MatchSpec
from game.net.live.messages import RaceProgress
from game.net.live.room import RACE_BUDGET
from game.play.timed import TimedSession
from game.storage import files, library
from game.storage.catalogue import EASY_TEAM
from game.storage.teams import save_team
from game.training.drills.starting import drill_against, drill_recruits
from game.training.forecast import Forecast
from game.training.learners import MIRRORED
from game.training.team import Team
from game.worlds.levels import BattleMap
from game.worlds.measures import WIN
from game.worlds.world import TICKS_PER_SECOND


class RaceTraining(TimedSession):
    """Trains recruits for `RACE_BUDGET` ticks. The same `seed` gives both racers the same ones.

    Both start on a scrimmage against the rookies, whom their forecasts also go by.
    """

    def __init__(self, name: str, level: BattleMap, soldiers: int, seed: int) -> None:
        rookies = library.built_in_team(EASY_TEAM)
        foes = Team.of(rookies.name, rookies.line_up(soldiers))
        self.scrimmage = drill_against(level.changed(against=()), foes, soldiers)
        rivals, rng = {foes.name: foes.soldiers}, np.random.default_rng(seed)
        super().__init__(
            drill_recruits(library.free_name(name), self.scrimmage, MIRRORED, rng, rivals)
        )
        self.stop_at, self.hurrying = RACE_BUDGET, False
        self._file = files.StateFile(library.free_path(self.squad.name))
        self._forecast = self.scores.aim = Forecast(
            lambda: MatchSpec(
                level, (self.drill.team().side(soldiers, on=level), foes.side(soldiers)), seed
            )
        )

    @property
    def progress(self) -> RaceProgress:
        """What the other racer is told."""
        record = self._forecast.record
        return RaceProgress(self.squad.ticks // TICKS_PER_SECOND, record.share if record else None)

    def hurry(self) -> None:
        """Spend the rest of the budget as the squad stands, whatever was paused or switched off."""
        self.hurrying = True
        if self.drill.person:
            self.set_playing(False)
        if self.drill.run or not self.drill.rewarded:
            self.switch_to(self.scrimmage.changed(rewards={WIN: 1.0}), as_left=False)
        if not self.drill.evolving and not self.out_of_time:
            self.set_evolving(True)

    @property
    def kept_in(self) -> Path:
        return self._file.path

    def keep(self) -> None:
        if self.squad.ticks:
            with self._file.rewriting():
                save_team(self.drill.team(), self.kept_in)
        self._backups.lineage.safe_at = self.squad.population.births
