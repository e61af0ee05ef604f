"""A drill written the usual way: with neat-python, and one pymunk call for each object.

`drillyard bench` compares the game's speed with this code, so it is written to be quick: it works
on floats, not on pymunk's vectors. It has the senses and births of a plain NERO drill, but no
shooting.
"""

import math
import random
import statistics
from typing import Any

import neat
import pymunk

from game.lab import peer
from game.worlds.geometry import Point
from game.worlds.levels import ArenaLevel

_SOLDIERS = 50
_BIRTH_INTERVAL = 12  # ticks, as rtNEAT's law of eligibility gives for a life of 300 ticks
_LIFE = 300  # ticks
_RAYS = [math.radians(angle) for angle in (-90, -45, 0, 45, 90)]
_RAY_LENGTH = 100.0
_SECTORS = [(12, 90), (-3, 18), (-18, 3), (-90, -12)]  # degrees; a fifth sector is the rear
_WALLS = pymunk.ShapeFilter(mask=1)


def _neat_config() -> Any:
    return peer.config(
        pop_size=_SOLDIERS,
        num_inputs=18,
        num_outputs=3,
        feed_forward=False,
        compatibility_weight_coefficient=0.4,
        conn_add_prob=0.05,
        conn_delete_prob=0,
        node_add_prob=0.03,
        node_delete_prob=0,
        single_structural_mutation=True,
        activation_default="tanh",
        activation_options="tanh",
        enabled_mutate_rate=0,
        **peer.gene("weight", 0, 0.5, 3, 0.8, 0.3, 0),
        **peer.gene("bias", 0, 0.5, 3, 0.8, 0.3, 0),
    )


class _Soldier:
    def __init__(self, space: pymunk.Space) -> None:
        self.body = pymunk.Body(1.0, math.inf)
        disc = pymunk.Circle(self.body, 8.0)
        disc.filter = pymunk.ShapeFilter(categories=2, mask=1)
        space.add(self.body, disc)
        self.genome: Any = None
        self.network: Any = None
        self.species = 0
        self.heading = 0.0
        self.age = 0
        self.totals = [0.0, 0.0]  # this life's summed distances to the flag and enemy, negated
        self.scores: list[float] | None = None
        self.fitness = 0.0


class NeatPythonDrill:
    """Runs rtNEAT on a level that has one flag and one enemy."""

    def __init__(self, level: ArenaLevel, seed: int) -> None:
        random.seed(seed)  # neat-python draws from the global generator
        self.births = 0
        self._ticks = 0
        self._threshold = 4.0
        self._config = _neat_config()
        self._spawn = level.spawn[0].at
        self._targets = [level.flag[0].at, level.enemy[0].at]
        self._weights = [level.rewards["approach_flag"], level.rewards["approach_enemy"]]
        self._space = pymunk.Space()
        width, height = level.size
        corners = [(0.0, 0.0), (width, 0.0), (width, height), (0.0, height)]
        ends = [(corners[i - 1], corners[i]) for i in range(4)]
        for start, end in ends + [(wall.start, wall.end) for wall in level.wall]:
            segment = pymunk.Segment(self._space.static_body, start, end, 3.0)
            segment.filter = pymunk.ShapeFilter(categories=1)
            self._space.add(segment)
        self._soldiers = [_Soldier(self._space) for _ in range(_SOLDIERS)]
        for key, soldier in enumerate(self._soldiers):
            genome = neat.DefaultGenome(key)
            genome.configure_new(self._config.genome_config)
            self._install(soldier, genome)

    def tick(self) -> None:
        """Advance the drill by one tick."""
        places = [soldier.body.position for soldier in self._soldiers]
        centre = sum(x for x, _ in places) / _SOLDIERS, sum(y for _, y in places) / _SOLDIERS
        for soldier, (x, y) in zip(self._soldiers, places, strict=True):
            thrust, turn, _ = soldier.network.activate(self._senses(soldier, x, y, centre))
            soldier.heading = heading = soldier.heading + 0.2 * turn
            soldier.body.velocity = 90 * thrust * math.cos(heading), 90 * thrust * math.sin(heading)
            soldier.age += 1
            if soldier.age == _LIFE:
                self._end_life(soldier)
        self._space.step(1 / 30)
        self._ticks += 1
        if self._ticks % _BIRTH_INTERVAL == 0:
            self._replace_worst()

    def _senses(self, soldier: _Soldier, x: float, y: float, centre: Point) -> list[float]:
        """Return a soldier's senses, and add its distances from the targets to its totals."""
        heading, senses = soldier.heading, []
        for angle in _RAYS:
            angle += heading
            end = x + _RAY_LENGTH * math.cos(angle), y + _RAY_LENGTH * math.sin(angle)
            hit = self._space.segment_query_first((x, y), end, 0.0, _WALLS)
            senses.append(1.0 - hit.alpha if hit else 0.0)
        for number, target in enumerate(self._targets):
            away, bearing = _polar(x, y, heading, target)
            soldier.totals[number] -= away
            loudness = 1.0 - away / 2000.0
            senses += [loudness if low <= bearing <= high else 0.0 for low, high in _SECTORS]
            senses.append(loudness if abs(bearing) >= 87 else 0.0)
        senses.append(float(abs(bearing) <= 2))
        away, bearing = _polar(x, y, heading, centre)
        senses += away / 800.0, bearing / 180.0
        return senses

    def _end_life(self, soldier: _Soldier) -> None:
        earlier = soldier.scores or soldier.totals
        soldier.scores = [(a + b) / 2 for a, b in zip(earlier, soldier.totals, strict=True)]
        self._respawn(soldier)

    def _replace_worst(self) -> None:
        judged = {soldier: soldier.scores for soldier in self._soldiers if soldier.scores}
        if len(judged) < 2:
            return
        columns = list(zip(*judged.values(), strict=True))
        spreads = [(statistics.fmean(column), _deviation(column)) for column in columns]
        for soldier, scores in judged.items():
            terms = zip(self._weights, scores, spreads, strict=True)
            soldier.fitness = sum(w * (score - mean) / sd for w, score, (mean, sd) in terms)
        lowest = min(soldier.fitness for soldier in judged)
        sizes = [soldier.species for soldier in self._soldiers]
        species: dict[int, list[_Soldier]] = {}
        for soldier in judged:
            soldier.genome.fitness = soldier.fitness = soldier.fitness - lowest + 0.1
            species.setdefault(soldier.species, []).append(soldier)
        worst = min(judged, key=lambda soldier: soldier.fitness / sizes.count(soldier.species))
        groups = list(species.values())
        means = [statistics.fmean(soldier.fitness for soldier in group) for group in groups]
        [group] = random.choices(groups, means)
        mother, father = random.choices(group, [soldier.fitness for soldier in group], k=2)

        self.births += 1
        child = neat.DefaultGenome(_SOLDIERS + self.births)
        child.configure_crossover(mother.genome, father.genome, self._config.genome_config)
        child.mutate(self._config.genome_config)
        self._install(worst, child)
        self._speciate(self._soldiers if self.births % 5 == 0 else [worst])

    def _speciate(self, soldiers: list[_Soldier]) -> None:
        leaders = {soldier.species: soldier.genome for soldier in reversed(self._soldiers)}
        if len(soldiers) > 1 and len(leaders) != 4:
            self._threshold = max(0.3, self._threshold + math.copysign(0.1, len(leaders) - 4))
        for soldier in soldiers:
            for label, leader in leaders.items():
                if soldier.genome.distance(leader, self._config.genome_config) < self._threshold:
                    soldier.species = label
                    break
            else:
                soldier.species = max(leaders) + 1
                leaders[soldier.species] = soldier.genome

    def _install(self, soldier: _Soldier, genome: Any) -> None:
        soldier.genome, soldier.scores = genome, None
        soldier.network = neat.nn.RecurrentNetwork.create(genome, self._config)
        self._respawn(soldier)

    def _respawn(self, soldier: _Soldier) -> None:
        soldier.body.position, soldier.body.velocity = self._spawn, (0.0, 0.0)
        soldier.heading = random.uniform(-math.pi, math.pi)
        soldier.age, soldier.totals = 0, [0.0, 0.0]
        soldier.network.reset()


def _polar(x: float, y: float, heading: float, target: Point) -> tuple[float, float]:
    """Return the distance from (x, y) to `target`, and its bearing from `heading` in degrees."""
    dx, dy = target[0] - x, target[1] - y
    return math.hypot(dx, dy), (math.degrees(math.atan2(dy, dx) - heading) + 180.0) % 360.0 - 180.0


def _deviation(values: tuple[float, ...]) -> float:
    """Return the standard deviation, or 1 in place of 0 so that it is safe to divide by."""
    mean = statistics.fmean(values)
    return math.sqrt(statistics.fmean((value - mean) ** 2 for value in values)) or 1.0
