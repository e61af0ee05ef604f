"""One wave of Nemesis, fought with the bat or the gun, by a person or by their stand-in.

A stand-in is a controller that imitates the person, by a model fitted to their play.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import ClassVar

import numpy as np

from evolution import Genome
from evolution.kernels import Floats, Row, Table, table
from game.control.brains import Soldier, fill_slots
from game.control.imitation import Footage
from game.control.person import KEYS, ArenaPerson, MeleePerson, PlayerIntent
from game.control.stand_in import (
    SAMPLED_EVERY,
    VIEW,
    ArenaStandIn,
    Home,
    MeleeStandIn,
    PlayerModel,
    observe,
)
from game.modes.match import Match
from game.modes.melee import Melee
from game.modes.spec import MatchSpec, Side, draw_seed
from game.modes.upgrades import UpgradeEffects
from game.worlds.arena.kits import RIFLE, kits
from game.worlds.arena.rules import Weapon
from game.worlds.levels import BattleMap
from game.worlds.melee.senses import CHASE_SENSES
from game.worlds.melee.state import BOT, NPCS, RULES, Task, Trial
from game.worlds.pieces import Spawn
from game.worlds.world import TICKS_PER_SECOND

WAVE_TICKS = 20 * TICKS_PER_SECOND

_FIELDS = 32  # how many trials run at once; few, since most end long before the last
_NO_UPGRADES = UpgradeEffects()
# How far the lone fighter can stray with the bat. On endless ground, running straight ahead would
# survive every wave.
_PEN = 150.0
_GUN_MAP = BattleMap(
    name="Nemesis",
    closing=False,
    size=(800.0, 600.0),
    lifetime=WAVE_TICKS / TICKS_PER_SECOND,
    spawn=(Spawn((500.0, 300.0), 100.0), Spawn((110.0, 300.0))),
)


class Wave(ABC):
    """A fight between four of the nemesis's squad and one lone fighter.

    The lone fighter is the person, or their stand-in if the model `habits` is given.
    """

    first_squad: ClassVar[str]  # the built-in team that a new nemesis starts from
    generations: ClassVar[int]  # generations of training between two waves
    pairs: ClassVar[int]  # pairs of children in each generation
    # The size of the mutations of a child's weights, at the start of training.
    step: ClassVar[float]
    senses: ClassVar[tuple[str, ...]]  # senses that training adds to the brain if it lacks them
    # Actions that training adds to the brain if it lacks them.
    actions: ClassVar[tuple[str, ...]] = ()
    home: ClassVar[Home]
    simulation: Melee | Match
    person: MeleePerson | ArenaPerson

    def __init__(
        self,
        genomes: Sequence[Genome],
        rng: np.random.Generator,
        habits: PlayerModel | None = None,
        gear: UpgradeEffects = _NO_UPGRADES,
        health: int | None = None,
    ) -> None:
        self.ticks, self.gear = 0, gear
        self.health = health or gear.health
        """The hits that the lone fighter can take in this wave."""
        self._samples: list[Floats] = []
        self._start(genomes, rng, habits)

    def tick(self, intent: PlayerIntent | None = None) -> None:
        """Advance by one tick, unless the wave is over. A person's `intent` goes into `footage`."""
        if self.over:
            return
        if intent is not None:
            self.person.intent = intent
            if self.ticks % SAMPLED_EVERY == 0:
                self._samples.append(moment := np.zeros(VIEW + 2))
                observe(*self.sides, self.home, moment[:VIEW])
                moment[VIEW:] = KEYS.index(tuple(np.sign(intent.move))), intent.attack
        self.simulation.tick()
        self.ticks += 1

    @property
    def footage(self) -> Footage:
        """The recording of what the person has seen and done, to which a stand-in is fitted."""
        return np.array(self._samples).reshape(-1, VIEW + 2)

    @property
    def over(self) -> bool:
        """Whether time is up, or one side is down."""
        return self.ticks >= WAVE_TICKS or self.hits >= self.health or not self.standing

    @property
    def standing(self) -> int:
        """How many of the squad's four are standing."""
        return int(np.count_nonzero(self.sides[1]["health"] > 0))

    @property
    @abstractmethod
    def sides(self) -> tuple[Row, Table]:
        """The lone fighter's row, and the four rows of the squad."""

    @property
    @abstractmethod
    def hits(self) -> int:
        """The hits that the lone fighter has taken."""

    @classmethod
    @abstractmethod
    def judge(
        cls,
        genomes: Sequence[Genome],
        habits: PlayerModel,
        gear: UpgradeEffects,
        rng: np.random.Generator,
    ) -> Floats:
        """Return a score for each genome: the hits that it lands on the stand-in in one wave.

        If the stand-in falls early, the hits are scaled up to the length of a whole wave.
        """

    @abstractmethod
    def _start(
        self, genomes: Sequence[Genome], rng: np.random.Generator, habits: PlayerModel | None
    ) -> None: ...


class BatFightWave(Wave):
    """A wave with the bat: Fight or Flight's Fight task, against copies of the first genome."""

    first_squad = "jackals"
    home = (0.0, 0.0, _PEN)
    generations, pairs, step = 70, 48, 2.0  # smaller steps settle on charging the bat
    senses = tuple(CHASE_SENSES)
    simulation: Melee

    @property
    def sides(self) -> tuple[Row, Table]:
        units = self.simulation.world.units[0]
        return units[BOT], units[:NPCS]

    @property
    def hits(self) -> int:
        return int(self.simulation.world.trials[0].touches)

    @classmethod
    def judge(
        cls,
        genomes: Sequence[Genome],
        habits: PlayerModel,
        gear: UpgradeEffects,
        rng: np.random.Generator,
    ) -> Floats:
        trials = table(Trial, len(genomes))
        trials[:] = _trial(rng, gear, gear.health)
        trials["team"] = np.arange(len(trials))
        trials["seed"] = rng.integers(2**31, size=len(trials))
        Melee(genomes, min(_FIELDS, len(trials)), MeleeStandIn(habits)).play_all(trials)
        speed_bonus = np.where(trials["touches"] >= gear.health, WAVE_TICKS / trials["tick"], 1.0)
        return np.asarray(trials["touches"] * speed_bonus)

    def _start(
        self, genomes: Sequence[Genome], rng: np.random.Generator, habits: PlayerModel | None
    ) -> None:
        self.person = person = MeleePerson()
        self.simulation = Melee(genomes[:1], 1, person if habits is None else MeleeStandIn(habits))
        self.simulation.begin(0, _trial(rng, self.gear, self.health))


def _trial(rng: np.random.Generator, gear: UpgradeEffects, health: int) -> Trial:
    return Trial(
        0,
        Task.FIGHT,
        gear.speed,
        int(rng.integers(2**31)),
        one_life=True,
        extra_health=health * RULES.damage - RULES.health,
        pen=_PEN,
        cut_short=RULES.time_limit - WAVE_TICKS,
        longer_bat=(gear.reach - 1) * RULES.bat_end,
    )


class GunFightWave(Wave):
    """A wave with the gun: a battle of rifles against the first four genomes, on open ground."""

    first_squad = "rookies"
    generations, pairs, step = 40, 10, 0.4
    senses = ("foe.aim", "foe.lead", "foe.far", "bolt.out_ahead", "bolt.out_right")
    actions = ("strafe",)
    home = (_GUN_MAP.size[0] / 2, _GUN_MAP.size[1] / 2, _GUN_MAP.size[0] / 2)
    simulation: Match

    @property
    def sides(self) -> tuple[Row, Table]:
        units = self.simulation.world.units
        return units[NPCS], units[:NPCS]

    @property
    def hits(self) -> int:
        return self.health - math.ceil(int(self.sides[0].health) / self._damage)

    @classmethod
    def judge(
        cls,
        genomes: Sequence[Genome],
        habits: PlayerModel,
        gear: UpgradeEffects,
        rng: np.random.Generator,
    ) -> Floats:
        """Score the genomes four to a battle, each by its own hits, since battles are costly."""
        scores, order = np.zeros(len(genomes)), rng.permutation(len(genomes))
        for group in np.resize(order, (-(-len(genomes) // NPCS), NPCS)):
            wave = cls([genomes[slot] for slot in group], rng, habits, gear)
            ticks, lives = wave.simulation.finish().ticks, wave.simulation.world.lives[:NPCS]
            speed_bonus = WAVE_TICKS / ticks if wave.hits >= gear.health else 1.0
            scores[group] = NPCS * speed_bonus * lives["hits"]
        return scores

    def _start(
        self, genomes: Sequence[Genome], rng: np.random.Generator, habits: PlayerModel | None
    ) -> None:
        self.person = person = ArenaPerson()
        lone = person if habits is None else ArenaStandIn(habits, int(rng.integers(2**31)))
        four = Side("Nemesis", tuple(map(Soldier, fill_slots(NPCS, genomes))))
        spec = MatchSpec(_GUN_MAP, (four, Side("You", (), player_kit=RIFLE)), draw_seed(rng))
        self.simulation = Match(spec, lone)
        me, self._damage = self.sides[0], kits()[RIFLE].weapon.damage
        me.health, me.full_health = self.health * self._damage, self.gear.health * self._damage
        me.body.speed *= self.gear.speed
        weapon = Weapon(*me.weapon.item())
        faster = weapon._replace(reload=round(weapon.reload * self.gear.reload))
        self.simulation.world.arm(NPCS, faster)


WAVE_KINDS: dict[str, type[Wave]] = {"bat": BatFightWave, "gun": GunFightWave}
