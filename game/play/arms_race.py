"""The sessions of Arms race: the run itself, and the training of one squad within it."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from game.modes.match import Match
from game.modes.recording import Recorder
from game.modes.spec import MatchSpec, draw_seed
from game.play.timed import TimedSession
from game.storage.arms_race import race_path, save_race
from game.storage.catalogue import BATTLE_MAPS
from game.storage.levels import built_in_map
from game.storage.library import built_in_team
from game.training.armies import Army
from game.training.arms_race import ArmsRace, rival_name
from game.training.drills.starting import drill_against, drill_recruits, start_drill
from game.training.forecast import Forecast
from game.training.learners import MIRRORED
from game.training.squad import Squad
from game.training.trainers.rival import RivalTrainer
from game.worlds.arena.kits import RIFLE, kit_noun
from game.worlds.arena.rules import TACTICAL_SIDE
from game.worlds.levels import BattleMap

_FIRST_RIVALS = {"rifle": "rookies", "long-gun": "lurkers", "bat": "brutes"}
_BATTLE, _ANSWER = range(2)  # the purposes that `ArmsRace.rng_for` gives random generators for


def new_race(seed: int, best: int = 0) -> ArmsRace:
    """Return a new run, in which the player has no squads and the rival has easy built-in teams."""
    order = np.random.default_rng(seed).permutation(len(BATTLE_MAPS))
    squads = {kit: built_in_team(name) for kit, name in _FIRST_RIVALS.items()}
    return ArmsRace(
        seed=seed,
        maps=tuple(BATTLE_MAPS[number] for number in order),
        player=Army("Your army", {}, {}),
        rival=Army(rival_name(0), squads, {RIFLE: TACTICAL_SIDE}),
        best=best,
    )


def next_battle(race: ArmsRace) -> MatchSpec | None:
    """Return this round's battle, or None while either side has no army that is ready for it."""
    if race.to_answer or not race.player.counts:
        return None
    ours, theirs = race.player.army, race.rival.army
    sides = ours.side(TACTICAL_SIDE), theirs.side(len(theirs.genomes))
    return MatchSpec(_map_named(race.map_name), sides, draw_seed(race.rng_for(_BATTLE)))


_map_named = cache(built_in_map)  # a forecast asks several times a second


class ArmsRaceSession:
    """A run of Arms race. The player's actions go through this class, which calls `save`."""

    def __init__(self, race: ArmsRace, save: Callable[[ArmsRace], object] = save_race) -> None:
        self.race, self._save = race, save
        self._picked = False  # whether `pick` has been called since the last save

    @property
    def level(self) -> BattleMap:
        """This round's map."""
        return _map_named(self.race.map_name)

    def change(self, race: ArmsRace) -> None:
        """Make `race` the present state and save it, which may then raise `InputError`."""
        self.race, self._picked = race, False
        self._save(race)

    def pick(self, counts: dict[str, int]) -> None:
        """Choose how many of each squad will fight. The choice is saved with the next `change`."""
        self.race, self._picked = replace(self.race, player=self.race.player.fielding(counts)), True

    def close(self) -> None:
        """Save the last `pick`, if it has not been saved yet."""
        if self._picked:
            self.change(self.race)

    def match_spec(self) -> MatchSpec:
        """Return this round's battle, for which both armies must be ready."""
        spec = next_battle(self.race)
        assert spec is not None
        return spec

    def fight(self) -> Recorder:
        """Play this round's battle to its end. Pass it to `settle` before showing it."""
        (recorder := Recorder(Match(self.match_spec()))).finish()
        return recorder

    def settle(self, battle: Recorder) -> None:
        """Count a battle as a win or a loss, and save the run."""
        self.change(self.race.fought(battle.match.result().winner == 0))

    def rival_trainer(self) -> RivalTrainer | None:
        """Return the rival's trainer if it has just lost and must train, and otherwise None."""
        race = self.race
        if race.to_answer is None:
            return None
        rng = race.rng_for(_ANSWER)
        return RivalTrainer(race.rival, race.to_answer, self.level, race.rival_side, rng)


class ArmsRaceTraining(TimedSession):
    """Trains the player's squad for one kit, or new recruits, by repeating this round's battle."""

    kit_fixed = True

    def __init__(self, race_session: ArmsRaceSession, kit: str, rng: np.random.Generator) -> None:
        self._race_session, self._kit = race_session, kit
        race, rng = race_session.race, rng.spawn(1)[0]
        team, foes = race.player.squads.get(kit), race.rival.army
        level = self.this_round = drill_against(race_session.level, foes, TACTICAL_SIDE)
        level, rivals = level.changed(rewards={}), {foes.name: foes.soldiers}
        if team is None:
            name = f"Your {kit_noun(kit)}s"
            super().__init__(drill_recruits(name, level, MIRRORED, rng, rivals, kit))
        else:
            squad = Squad(replace(team, rivals=team.rivals | rivals), rng)
            sliders = team.level.rewards if team.level else {}
            super().__init__(start_drill(squad, level.changed(rewards=sliders)))
        self.stop_at = self.squad.ticks + race.budget
        self.scores.aim = Forecast(lambda: next_battle(self._race_if_kept()))

    @property
    def time_left(self) -> int:
        """The ticks of training that are left in the budget."""
        return max((self.stop_at or 0) - self.squad.ticks, 0)

    @property
    def kept_in(self) -> Path:
        return race_path()

    def keep(self) -> None:
        if self.squad.ticks:
            self._race_session.change(self._race_if_kept())
        self._backups.lineage.safe_at = self.squad.population.births

    def _race_if_kept(self) -> ArmsRace:
        """Return the run as it would be if the player stopped training now."""
        race = self._race_session.race
        return race.trained(self._kit, self.drill.team()) if self.squad.ticks else race
