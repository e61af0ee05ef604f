"""One wave of Nemesis, with the bat or the gun, fought by a person or by their stand-in."""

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
    FILMED_EVERY,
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

_FIELDS = 32  # few, since most trials end long before the last
_NO_UPGRADES = UpgradeEffects()
_PEN = 150.0  # on endless ground, running straight ahead would survive every wave
_GUN_MAP = BattleMap(
    name="Nemesis",
    closing=False,
    size=(800.0, 600.0),
    lifetime=WAVE_TICKS / TICKS_PER_SECOND,
    spawn=(Spawn((500.0, 300.0), 100.0), Spawn((110.0, 300.0))),
)


class Wave(ABC):
    """Four of the squad against one. With `habits`, that one is the stand-in."""

    first_squad: ClassVar[str]  # a built-in team
    generations: ClassVar[int]  # of training, between two waves
    pairs: ClassVar[int]  # of children, in each of those
    step: ClassVar[float]  # by which a child's weights differ
    senses: ClassVar[tuple[str, ...]]  # that its brain is linked to, besides its own
    actions: ClassVar[tuple[str, ...]] = ()  # likewise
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
        self._film: list[Floats] = []
        self._start(genomes, rng, habits)

    def tick(self, intent: PlayerIntent | None = None) -> None:
        """Advance by one tick, unless it is over. A person's `intent` is filmed."""
        if self.over:
            return
        if intent is not None:
            self.person.intent = intent
            if self.ticks % FILMED_EVERY == 0:
                self._film.append(moment := np.zeros(VIEW + 2))
                observe(*self.sides, self.home, moment[:VIEW])
                moment[VIEW:] = KEYS.index(tuple(np.sign(intent.move))), intent.attack
        self.simulation.tick()
        self.ticks += 1

    @property
    def footage(self) -> Footage:
        """What the person has seen and done."""
        return np.array(self._film).reshape(-1, VIEW + 2)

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
        """The hits that each genome's wave lands on the stand-in; more than all, if it is soon."""

    @abstractmethod
    def _start(
        self, genomes: Sequence[Genome], rng: np.random.Generator, habits: PlayerModel | None
    ) -> None: ...


class BatWave(Wave):
    """Fight, against four copies of the first genome."""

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
        haste = np.where(trials["touches"] >= gear.health, WAVE_TICKS / trials["tick"], 1.0)
        return np.asarray(trials["touches"] * haste)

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


class GunWave(Wave):
    """A battle of rifles against the first four genomes, on open ground."""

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
        return self.health - math.ceil(int(self.sides[0].health) / self._hit)

    @classmethod
    def judge(
        cls,
        genomes: Sequence[Genome],
        habits: PlayerModel,
        gear: UpgradeEffects,
        rng: np.random.Generator,
    ) -> Floats:
        """Four at a time, each answering for its own shots, as a battle costs more than a trial."""
        scores, order = np.zeros(len(genomes)), rng.permutation(len(genomes))
        for group in np.resize(order, (-(-len(genomes) // NPCS), NPCS)):
            wave = cls([genomes[slot] for slot in group], rng, habits, gear)
            ticks, lives = wave.simulation.finish().ticks, wave.simulation.world.lives[:NPCS]
            haste = WAVE_TICKS / ticks if wave.hits >= gear.health else 1.0
            scores[group] = NPCS * haste * lives["hits"]
        return scores

    def _start(
        self, genomes: Sequence[Genome], rng: np.random.Generator, habits: PlayerModel | None
    ) -> None:
        self.person = person = ArenaPerson()
        lone = person if habits is None else ArenaStandIn(habits, int(rng.integers(2**31)))
        four = Side("Nemesis", tuple(map(Soldier, fill_slots(NPCS, genomes))))
        spec = MatchSpec(_GUN_MAP, (four, Side("You", (), player_kit=RIFLE)), draw_seed(rng))
        self.simulation = Match(spec, lone)
        me, self._hit = self.sides[0], kits()[RIFLE].weapon.damage
        me.health, me.full_health = self.health * self._hit, self.gear.health * self._hit
        me.body.speed *= self.gear.speed
        weapon = Weapon(*me.weapon.item())
        faster = weapon._replace(reload=round(weapon.reload * self.gear.reload))
        self.simulation.world.arm(NPCS, faster)


WAVE_KINDS: dict[str, type[Wave]] = {"bat": BatWave, "gun": GunWave}
