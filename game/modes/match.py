"""A battle in progress: two sides on a map, with no learning."""

import logging
import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from game.control.arena import ArenaSimulation
from game.control.brains import ArenaBrains
from game.control.controller import Controller
from game.modes.commanders import QUICKEST_GLANCE, ComputerCommander, computer_commanders
from game.modes.commands import Command, Commander
from game.modes.fire_teams import FireTeams
from game.modes.scouting import with_openings
from game.modes.spec import MatchSpec
from game.modes.stations import CENTRE, station_post
from game.modes.territory import Territory, with_flags_on_points
from game.records import FileRecord
from game.worlds.arena.kits import HERO, SOLDIER, Loadout
from game.worlds.arena.world import ArenaWorld
from game.worlds.geometry import face
from game.worlds.levels import TerritoryMap
from game.worlds.pieces import Placement, Spawn

_log = logging.getLogger(__name__)


class BattleResult(FileRecord, frozen=True):
    """How a battle ended. Each pair holds the first side's figure and then the second's."""

    winner: int | None
    damage_dealt: tuple[int, int]  # to the other side
    survivors: tuple[int, int]
    ticks: int
    shots: tuple[int, int]
    hits: tuple[int, int]
    friendly_hits: tuple[int, int]
    score: tuple[int, int] | None = None  # on a territory map, the seconds of points held


class Match(ArenaSimulation):
    """Plays the battle that a `MatchSpec` describes. Call `tick` until it is `over`.

    `player` controls the person's unit, if a side has one.
    """

    def __init__(self, spec: MatchSpec, player: Controller[ArenaWorld] | None = None) -> None:
        self.spec = spec = with_openings(spec.with_layout_drawn(), trial_lead)
        """The battle as it is played, with any shuffled layout and the computer's openings."""
        self.time_limit, self.over = spec.level.life_ticks, False
        _log.debug("%r meets %r on %r with seed %d", *spec.names, spec.level.name, spec.seed)
        for_points, rng = isinstance(spec.level, TerritoryMap), np.random.default_rng(spec.seed)
        level = with_flags_on_points(spec.level) if for_points else spec.level
        world = ArenaWorld(level, (_placements(spec, 0), _placements(spec, 1)), rng)
        self.fire_teams = FireTeams(spec, world)
        seating = _seating(spec, player)
        seating[self.fire_teams.obedience] = slice(0, len(world.units))
        super().__init__(world, seating)
        self.territory = Territory(world) if for_points else None
        """The points and the score, on a territory map."""
        self._computers = computer_commanders(spec, self.fire_teams, self.territory)
        if world.rules.grid_start:
            self._start_as_in_2011(rng)

    def tick(self, commands: Sequence[Command] = ()) -> None:
        """Carry out some commands, and then play one tick.

        Raises `ValueError`, having changed nothing, if a command cannot be carried out now.
        """
        for number, command in enumerate(commands):
            self._check(command, commands[:number])
        self._play(commands, self.world.tick + 1)

    def hand_over(self, side: int, rank: Commander) -> None:
        """Let the computer command a side from now on, if a player has been commanding it."""
        if self.spec.sides[side].commander == Commander.PLAYER:
            self.spec = self.spec.with_side(side, commander=rank)
            self._computers.append(ComputerCommander(side, rank, self.fire_teams, self.territory))

    def finish(self) -> BattleResult:
        """Play to the end with no further commands from outside, and return the result."""
        while not self.over:
            self._play((), self._next_interruption())
        return self.result()

    @property
    def survivors(self) -> tuple[int, int]:
        """How many units of each side are standing."""
        standing, split = (self.world.units["health"] > 0).tolist(), self.world.split
        return sum(standing[:split]), sum(standing[split:])

    @property
    def lead(self) -> float:
        """How far the first side is ahead, from -1 to 1.

        That is the gap between the sides' shares of their health, or on a territory map between
        their shares of the winning score.
        """
        if territory := self.territory:
            return (territory.score[0] - territory.score[1]) / max(territory.target, 1)
        units, split = self.world.units, self.world.split
        health = units["health"] / units["full_health"]
        return float(health[:split].mean() - health[split:].mean())

    def result(self) -> BattleResult:
        """Return the result that the battle would have if it ended now."""
        lives, rules, survivors = self.world.lives, self.world.rules, self.survivors
        dealt = self._by_side(lives["damage"])
        if self.territory:
            first, second = self.territory.score
        else:
            first, second = dealt if rules.most_damage_wins and all(survivors) else survivors
        return BattleResult(
            winner=None if first == second else int(second > first),
            damage_dealt=dealt,
            survivors=survivors,
            ticks=self.world.tick,
            shots=self._by_side(lives["shots"]),
            hits=self._by_side(lives["hits"]),
            friendly_hits=self._by_side(lives["friendly_hits"] * rules.friendly_fire),
            score=self.territory.score if self.territory else None,
        )

    def _play(self, commands: Sequence[Command], until: int) -> None:
        world, territory = self.world, self.territory
        if commands or self._computers or not world.tick:
            self._obey(commands)
        self.play_until(until)
        if territory:
            for index in territory.update():
                self.reset(index)
        decided = territory.decided if territory else world.falls > 0 and not all(self.survivors)
        self.over = decided or world.tick >= self.time_limit

    def _next_interruption(self) -> int:
        """Return the next tick at which the points, a commander or the clock need attention."""
        interval = 1 if self.territory else QUICKEST_GLANCE if self._computers else self.time_limit
        return min((self.world.tick // interval + 1) * interval, self.time_limit)

    def _check(self, command: Command, earlier: Sequence[Command]) -> None:
        if self.spec.sides[command.side].commander != Commander.PLAYER:
            raise ValueError(f"no player commands {self.spec.names[command.side]!r}")
        if command.tick != self.world.tick:
            raise ValueError(f"a command for tick {command.tick} came at tick {self.world.tick}")
        if command.fire_team >= len(self.fire_teams.members[command.side]):
            raise ValueError(f"that side has no fire team {command.fire_team + 1}")
        twice = any(each.addressee == command.addressee for each in earlier)
        if twice or self.fire_teams.wait(*command.addressee):
            raise ValueError(f"fire team {command.fire_team + 1} has only just had an order")

    def _obey(self, given: Sequence[Command]) -> None:
        """Carry out the plans at the first tick, the computer's commands, and those `given`."""
        planned = self.fire_teams.planned() if not self.world.tick else []
        own = [command for computer in self._computers for command in computer.commands()]
        for command in {each.addressee: each for each in (*planned, *own, *given)}.values():
            self.fire_teams.obey(command)

    def _by_side(self, values: NDArray[np.generic]) -> tuple[int, int]:
        return int(values[: self.world.split].sum()), int(values[self.world.split :].sum())

    def _start_as_in_2011(self, rng: np.random.Generator) -> None:
        """Let every brain think once while facing +x, and then turn it to a random whole degree."""
        for unit in (units := self.world.units):
            face(unit, 0.0)
        self.decide()
        for unit, degrees in zip(units, rng.integers(360, size=len(units)), strict=True):
            face(unit, math.radians(degrees))


def trial_lead(spec: MatchSpec) -> float:
    """Play a battle, and return the first side's `lead` at its end, plus or minus 1 for the win."""
    match = Match(spec)
    return {0: 1, 1: -1, None: 0}[match.finish().winner] + match.lead


def _placements(spec: MatchSpec, number: int) -> list[Placement]:
    """Return where each unit of one side starts, and what it carries."""
    level, side, facing = spec.level, spec.sides[number], spec.level.spawn[1 - number].at
    stations = [side.stations.get(soldier.group, CENTRE) for soldier in side.soldiers]
    posts = {station: station_post(level, number, station) for station in set(stations)}
    placements = [
        Placement(posts[station], Loadout(SOLDIER.body, SOLDIER.weapon, soldier.kit), facing)
        for soldier, station in zip(side.soldiers, stations, strict=True)
    ]
    if side.player_kit:
        on_the_spawn = Spawn(level.spawn[number].at)
        placements.insert(0, Placement(on_the_spawn, HERO._replace(kit=side.player_kit), facing))
    return placements


def _seating(
    spec: MatchSpec, player: Controller[ArenaWorld] | None
) -> dict[Controller[ArenaWorld], slice]:
    """Return each controller with the units that it commands."""
    seating, stop = {}, 0
    for side in spec.sides:
        start, stop = stop, stop + side.size
        if side.player_kit and player:
            seating[player] = slice(start, start + 1)
        if genomes := [soldier.genome for soldier in side.soldiers]:
            seating[ArenaBrains(genomes)] = slice(stop - len(genomes), stop)
    return seating
