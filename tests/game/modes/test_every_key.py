"""Every key of a map, and every limit of a body, counts wherever the map is played."""

import math

import numpy as np
import pytest

from evolution import Activation, Genome
from game.control.brains import Soldier
from game.control.controller import Controller
from game.envs.squad_task import SquadTask
from game.errors import InputError
from game.modes.match import Match
from game.modes.sparring import Sparring
from game.modes.spec import MatchSpec, Side
from game.storage.level_writing import save_level
from game.storage.levels import load_level
from game.training.drills.starting import start_drill
from game.training.sparring_partners import SparringPartners
from game.training.squad import Squad
from game.training.team import Judge
from game.worlds.arena.shuffling import shuffled
from game.worlds.levels import BattleMap
from game.worlds.pieces import Armoury, Crate, Flag, Pit, Spawn, Wall
from game.worlds.tactics.ground import floor_of
from tests.helpers import enemy, own, shipped

MAP = BattleMap(
    name="Test",
    size=(600.0, 400.0),
    lifetime=4.0,
    spawn=(Spawn((150.0, 200.0), 30.0), Spawn((450.0, 200.0), 30.0)),
    wall=(Wall((300.0, 20.0), (300.0, 90.0)),),
)


def in_training(level, _, judge=Judge.SOLDIER):
    squad = Squad(own("rifles", judge=judge, proven=None), np.random.default_rng(0))
    drill = start_drill(squad, level)
    return drill.simulation, drill.tick if judge == Judge.SOLDIER else drill.simulation.tick


def as_sides(level, folder):
    return in_training(level, folder, Judge.SIDE)


def in_a_battle(level, _):
    sides = (shipped(name).side(level.usual_side) for name in ("rifles", "rookies"))
    match = Match(MatchSpec(level, tuple(sides), 0))
    return match, match.tick


def in_sparring(level, _):
    rng, count = np.random.default_rng(0), level.usual_side
    partners = SparringPartners(shipped("rifles"), count, rng, evolving=False)
    sparring = Sparring(level, partners, shipped("rookies").line_up(count - 1), rng)
    return sparring.match, sparring.tick


def in_an_environment(level, folder):
    save_level(level, path := folder / "map.toml")
    task = SquadTask(path, senses=["foe.aim", "wall.front"])
    task.reset(np.random.default_rng(0))
    task.episode.agent_controller.wanted[:] = [0.3, 0.0, 1.0, 0.0][: len(task.actions)]
    return task.episode.simulation, task.episode.simulation.tick


@pytest.fixture(params=[in_training, as_sides, in_a_battle, in_sparring, in_an_environment])
def start(request, tmp_path):
    """Starts a map in one of the ways that it can be played, and gives the simulation and tick."""
    return lambda level: request.param(level, tmp_path)


def trace(start, level):
    """Where the first side's soldiers and the flags are, and their health, for the map's time."""
    simulation, tick = start(level)
    frames = []
    for _ in range(MAP.life_ticks):
        if not simulation.over:
            tick()
        world = simulation.world
        frames.append((world.units[["x", "y", "health"]].tolist(), world.flags.tolist()))
    return frames


CHANGES = {
    "size": (600.0, 240.0),
    "rules": "drill",
    "friendly_fire": True,
    "closing": False,
    "lifetime": 2.0,
    "group": 3,
    "shuffle": True,
    "without": ("enemy",),
    "spawn": (MAP.spawn[0], Spawn((450.0, 300.0), 30.0)),
    "flag": (Flag((300.0, 300.0)),),
    "wall": (Wall((300.0, 100.0), (300.0, 300.0)),),
    "crate": (Crate((215.0, 200.0)), Crate((385.0, 200.0))),
    "armoury": (Armoury((150.0, 200.0)),),
    "pit": (Pit((200.0, 100.0), (400.0, 300.0)),),
}
# These say how to learn or judge, and so cannot change how given brains fight.
FOR_LEARNING = {"rewards", "goal", "given", "against"}
# Only a territory map has points, and a battle map's second side takes the place of enemies.
NOT_ON_A_BATTLE_MAP = {"point", "enemy", "stand_in"}


def test_no_key_of_a_map_is_left_out_of_these_tests():
    known = {"name", "about", *CHANGES, *FOR_LEARNING, *NOT_ON_A_BATTLE_MAP}
    assert known == set(BattleMap.__struct_fields__)


def test_each_key_changes_the_fight(start):
    usual = trace(start, MAP)
    assert trace(start, MAP.changed(name="Another name")) == usual
    idle = [key for key in CHANGES if trace(start, MAP.changed(**{key: CHANGES[key]})) == usual]
    assert not idle


def test_nobody_on_either_side_can_read_a_sense_that_the_map_takes_away(start):
    for without, readable in (((), True), (("enemy",), False)):
        simulation, _ = start(MAP.changed(without=without))
        assert ("foe.aim" in simulation.world.perception.channels) == readable


@pytest.mark.parametrize(
    ("level", "cause"),
    [
        (MAP.changed(enemy=(enemy("turret", 300, 300),)), "delete each ..enemy"),
        (load_level("outposts").changed(flag=(Flag((300.0, 300.0)),)), "delete each ..flag"),
    ],
)
def test_pieces_that_no_battle_can_use_are_refused_and_not_ignored(start, level, cause):
    with pytest.raises((InputError, ValueError), match=cause):
        start(level)


def test_a_map_sets_the_size_of_both_sides(start):
    world = start(MAP.changed(group=3))[0].world
    friends, foes = (range(*world.units[side].item(0)) for side in ("friends", "foes"))
    assert len(friends) == len(foes) == 3


def test_an_environment_pays_the_rewards_that_a_map_sets(tmp_path):
    save_level(MAP.changed(rewards={"disperse": 0.5}), path := tmp_path / "map.toml")
    assert SquadTask(path).sliders == {"disperse": 0.5}


class Greedy(Controller):
    """Asks for far more than any body can do."""

    def decide(self, seen):
        self.orders[:] = 1e6, 1e6, 1e6, 0.0, 1e6


@pytest.mark.parametrize("rules", ["tactics", "drill", "nero-2011"])
def test_no_order_passes_the_limits_of_a_body(start, rules):
    far_apart = Spawn((200.0, 200.0)), Spawn((4800.0, 200.0))
    level = MAP.changed(rules=rules, size=(5000.0, 400.0), spawn=far_apart, group=1, lifetime=20.0)
    simulation, _ = start(level.changed(wall=()))
    simulation.take_over(Greedy(), slice(0, 1))
    unit, steps = simulation.world.units[0], []
    for _ in range(30):
        x, y, heading = unit.x, unit.y, unit.heading
        simulation.tick()
        turned = abs(math.remainder(unit.heading - heading, math.tau))
        steps.append((math.hypot(unit.x - x, unit.y - y), turned))
    speed, turn = np.max(steps, axis=0)
    assert 0 < speed <= unit.body.speed + 1e-6
    assert turn == pytest.approx(unit.body.turn)
    assert simulation.world.life(0).shots <= math.ceil(30 / unit.weapon.reload)


@pytest.mark.parametrize("rules", ["tactics", "drill", "nero-2011"])
def test_an_opennero_brain_turns_to_its_foe_no_faster_than_its_body_can(rules, rng):
    actions = "thrust", "turn", "fire", "ignore_friends"
    brain = Genome.dense([], actions, rng, Activation.OPENNERO)
    # With these weights it fires, and by itself would turn right, away from its foe.
    links = [link._replace(weight=5.0) for link in brain.link_genes()]
    brain = brain.with_genes(brain.neuron_genes(), links)
    spawns = Spawn((250.0, 200.0)), Spawn((350.0, 200.0))
    sides = Side("A", (Soldier(brain),)), Side("B", (Soldier(brain),))
    match = Match(MatchSpec(MAP.changed(rules=rules, spawn=spawns), sides, 0))
    unit = match.world.units[0]
    unit.heading, unit.ahead_x, unit.ahead_y = math.pi / 2, 0.0, 1.0
    match.tick()
    assert unit.heading == pytest.approx(math.pi / 2 - unit.body.turn)


@pytest.mark.parametrize("name", ["depot", "warren", "bridges", "parade"])
def test_a_shuffled_map_is_the_same_from_both_sides(name, rng):
    level = load_level(name)
    layouts = [shuffled(level, rng) for _ in range(4)]
    assert len({layout.spawn for layout in layouts}) == 4
    for layout in layouts:
        ends = [end for wall in layout.wall for end in (wall.start, wall.end)]
        places = np.array([*ends, *(spawn.at for spawn in layout.spawn)])
        opposite = np.subtract(level.size, places)
        assert np.allclose(sorted(places.round(6).tolist()), sorted(opposite.round(6).tolist()))
        assert len(layout.wall) == len(level.wall)
        assert not any(layout.pit_at(spawn.at) for spawn in layout.spawn)


def test_the_last_safe_circle_of_depot_has_floor_all_round_its_pit():
    level = load_level("depot")
    floors = [floor_of(level, age) for age in range(level.life_ticks)]
    last = [floor for floor in floors if floor.radius][-1]
    left, top, *_ = level.pit[0].bounds
    assert last.radius > math.hypot(last.x - left, last.y - top) + level.rule_set.radius
    assert floors[-1].radius == 0
