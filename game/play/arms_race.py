"""The sessions of Arms race: the run itself, and the training of one squad within it."""

from collections.abc import Callable
from dataclasses import replace
from datetime import date
from functools import cache
from pathlib import Path

import numpy as np

from game.modes.commands import Commander
from game.modes.match import Match
from game.modes.openings import carried_over
from game.modes.plans import Plan
from game.modes.spec import MatchSpec, draw_seed
from game.play.timed import TimedSession
from game.storage.arms_race import race_path, save_race
from game.storage.catalogue import HARD_TEAMS, SCRIMMAGE_MAPS
from game.storage.levels import built_in_map
from game.storage.library import built_in_team
from game.training.armies import Army
from game.training.arms_race import ArmsRace, Draw
from game.training.drills.starting import drill_against, drill_recruits, start_drill
from game.training.forecast import Forecast
from game.training.learners import MIRRORED
from game.training.rival_styles import FIRST_RIVAL
from game.training.squad import Squad
from game.training.team import with_plan
from game.training.trainers.rival import RivalTrainer
from game.worlds.arena.kits import kit_noun
from game.worlds.arena.rules import TACTICAL_SIDE
from game.worlds.levels import BattleMap

_FIRST_RIVALS = {"rifle": "rookies", "long-gun": "lurkers", "bat": "brutes"}


def new_race(seed: int | date, best: int = 0) -> ArmsRace:
    """Return a new run, in which the player has no squads and the rival has easy built-in teams.

    With a date in place of a seed, it is that day's run.
    """
    day, number = (str(seed), int(f"{seed:%Y%m%d}")) if isinstance(seed, date) else ("", seed)
    order = np.random.default_rng(number).permutation(len(SCRIMMAGE_MAPS))
    squads = {kit: built_in_team(name) for kit, name in _FIRST_RIVALS.items()}
    return ArmsRace(
        seed=number,
        day=day,
        maps=tuple(SCRIMMAGE_MAPS[index] for index in order),
        player=Army("Your army", {}, {}),
        rival=Army(FIRST_RIVAL.name, squads, {FIRST_RIVAL.kit: TACTICAL_SIDE}),
        best=best,
    )


def _veterans(rival: Army) -> Army:
    """Return the rival with hard built-in teams in place of the easy ones of the first round."""
    return replace(rival, squads={kit: built_in_team(name) for kit, name in HARD_TEAMS.items()})


def battle_of(race: ArmsRace, player: Army) -> MatchSpec:
    """Return the battle between an army and the rival's present one, on this round's map."""
    level = _map_named(race.map_name)
    sides = player.side(level), race.rival.side(level)
    spec = MatchSpec(level, sides, draw_seed(race.rng_for(Draw.BATTLE)))
    return spec.with_side(1, commander=race.rival_commander)


def next_battle(race: ArmsRace) -> MatchSpec | None:
    """Return this round's battle, or None while either side has no army that is ready for it."""
    return None if race.to_answer or not race.player.counts else battle_of(race, race.player)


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

    def set_plan(self, plan: Plan | None) -> None:
        """Give the player's army a plan for this round, and save the run."""
        self.change(replace(self.race, player=replace(self.race.player, plan=plan)))

    def close(self) -> None:
        """Save the last `pick`, if it has not been saved yet."""
        if self._picked:
            self.change(self.race)

    def match_spec(self) -> MatchSpec:
        """Return this round's battle, for which both armies must be ready."""
        spec = next_battle(self.race)
        assert spec is not None
        return spec

    def fight(self) -> Match:
        """Start this round's battle for the player to command. Pass it to `settle` when it is over.

        Until then the save file counts it as lost, so that ending the game gives no second try.
        """
        match = Match(self.match_spec().with_side(0, commander=Commander.PLAYER))
        self._save(self.race.fought(False))
        return match

    def settle(self, battle: Match) -> None:
        """Finish a battle with no more orders, count it as a win or a loss, and save the run."""
        won = battle.finish().winner == 0
        self.change(self.race.fought(won, battle.fire_teams.opening_of(0)))

    def rival_trainer(self) -> RivalTrainer | None:
        """Return the rival's trainer if it has an army to answer and any deal has been chosen."""
        race, level = self.race, self.level
        if race.to_answer is None or race.deal_due:
            return None
        plan = race.answered_plan and carried_over(
            race.answered_plan, _map_named(race.last_map), level
        )
        foes = race.to_answer.side(len(race.to_answer.genomes)).under(plan, level)
        rng = race.rng_for(Draw.ANSWER)
        army = _veterans(race.rival) if race.won == 1 else race.rival
        trainer = RivalTrainer(army, race.style, foes, level, race.rival_side, rng)
        trainer.budget = race.lessons or trainer.budget
        return trainer


class ArmsRaceTraining(TimedSession):
    """Trains the player's squad for one kit, or new recruits, by repeating this round's battle."""

    kit_fixed = True

    def __init__(self, race_session: ArmsRaceSession, kit: str, rng: np.random.Generator) -> None:
        self._race_session, self._kit = race_session, kit
        race, rng = race_session.race, rng.spawn(1)[0]
        team, foes = race.player.squads.get(kit), race.rival.army
        level = self.this_round = drill_against(race_session.level, foes, race.side)
        level, rivals = level.changed(rewards={}), {foes.name: foes.soldiers}
        if team is None:
            name = f"Your {kit_noun(kit)}s"
            super().__init__(drill_recruits(name, level, MIRRORED, rng, rivals, kit))
        else:
            squad = Squad(replace(team, rivals=team.rivals | rivals), rng)
            sliders = team.level.rewards if team.level else {}
            super().__init__(start_drill(squad, level.changed(rewards=sliders)))
        self.squad.plans = with_plan({}, level, race.player.plan)
        self.change()
        self.stop_at = self.squad.ticks + race.budget
        self.scores.aim = Forecast(lambda: next_battle(self._race_if_kept()))

    @property
    def time_left(self) -> int:
        """The ticks of training that are left in the budget."""
        return max((self.stop_at or 0) - self.squad.ticks, 0)

    @property
    def takes_over_army(self) -> bool:
        """Whether keeping this squad would give it the places that other squads have now."""
        counts = self._race_session.race.player.counts
        return bool(counts) and counts != self._race_if_kept().player.counts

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
        if not self.squad.ticks:
            return race
        planned = replace(race.player, plan=self.squad.plans.get(self.this_round.name))
        return replace(race, player=planned).trained(self._kit, self.drill.team())
