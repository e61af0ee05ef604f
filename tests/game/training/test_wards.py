"""A scrimmage's fields, played side by side."""

import contextlib
from dataclasses import replace

import numpy as np
import pytest

from game.jobs.workers import WorkerPool
from game.storage.levels import load_level
from game.training.drills.starting import as_drill, start_drill
from game.training.squad import Squad
from game.worlds.arena.wards import Ward
from game.worlds.pieces import Enemy, EnemyKind, Wall
from game.worlds.world import EventKind, EventReader
from tests.helpers import shipped


@pytest.fixture
def strides(monkeypatch):
    """How many ticks each ward has been asked to play."""
    asked, play = [], Ward.play
    monkeypatch.setattr(Ward, "play", lambda ward, ticks: [asked.append(ticks), play(ward, ticks)])
    return asked


def scrimmage(name, **fields):
    """Bats against a mix of kits, and a last field that is short of soldiers."""
    rivals = {name: shipped(name).soldiers for name in ("rifles", "chargers")}
    team = shipped("bats")
    settings = replace(team.settings, population=22)
    team = replace(team, milestones=(), rivals=rivals, settings=settings)
    level = as_drill(load_level(name)).in_groups_of(6)
    level = level.changed(**{"against": tuple(rivals), "lifetime": 12.0} | fields)
    return start_drill(Squad(team, np.random.default_rng(3)), level)


def outcome(drill, watched, ticks=1_200):
    """All that has happened, with the player meddling at ticks when no field is due."""
    drill.arena.events.reserve(10**5)
    events, wall = EventReader(drill.arena.events), Wall((300.0, 200.0), (300.0, 400.0))
    meddling = {
        205: lambda: drill.edit(drill.level.swap(None, wall)),
        411: lambda: drill.squad.smite(7),
        617: lambda: drill.set_evolving(True),
    }
    for start in range(0, ticks, 100):
        with contextlib.nullcontext() if watched else drill.unwatched():
            for tick in range(start, start + 100):
                meddling.get(tick, int)()
                drill.tick()
    arena, genes = drill.arena, [genome.link_genes() for genome in drill.squad.genomes]
    tables = arena.units, arena.lives, arena.bolts, arena.crates, arena.floors
    return sorted(events.read().tolist()), genes, [each.tolist() for each in tables]


@pytest.mark.parametrize(("name", "sight"), [("rooftop", "PLUNGE"), ("depot", "IMPACT")])
def test_a_seed_gives_one_run_tick_by_tick_and_on_any_number_of_cores(name, sight, strides):
    watched = outcome(drill := scrimmage(name), watched=True)
    assert {EventKind[sight], EventKind.BIRTH} <= {event[0] for event in watched[0]}
    assert not strides
    assert outcome(scrimmage(name), watched=False) == watched
    assert sum(strides) == drill.arena.tick * len(drill.arena.floors) and max(strides) == 12
    drill.arena.routes.steps[:] = 0  # so that the threads work them out at the same time
    with WorkerPool(3).at_work():
        assert outcome(scrimmage(name), watched=False) == watched


def test_the_public_ray_query_gives_that_run_too(monkeypatch):
    watched = outcome(scrimmage("warren"), watched=True, ticks=300)
    monkeypatch.setenv("DRILLYARD_PUBLIC_RAYS", "1")
    with WorkerPool(3).at_work():
        assert outcome(scrimmage("warren"), watched=False, ticks=300) == watched


def test_fields_stay_together_if_asked_to_or_if_a_script_or_a_player_is_in_them(strides):
    scrimmage("parade", apart=False).tick_for(20)
    rover = Enemy((100.0, 100.0), kind=EnemyKind.ROVER)
    drill = scrimmage("parade")
    drill.set_playing(True)
    drill.tick_for(20)
    drill.set_playing(False)
    drill.edit(drill.level.swap(None, rover))
    drill.tick_for(20)
    assert not strides
    drill.edit(drill.level.swap(rover, None))
    drill.tick_for(20)
    assert strides
