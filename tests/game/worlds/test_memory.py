"""Editing and rebuilding an arena holds on to nothing."""

import gc

import pymunk
from pymunk import batch

from game.worlds.physics.bodies import OpenDiscs
from game.worlds.pieces import Wall
from tests.helpers import level_with, new_drill


def live(kind):
    gc.collect()
    # Not `isinstance`, which raises for a dead weak proxy.
    return [each for each in gc.get_objects() if type(each) is kind]


def test_a_wall_that_is_moved_leaves_no_shapes_behind():
    others = set(live(pymunk.Segment))  # of other tests, which may let them go at any time
    drill, counts = new_drill(level_with()), []
    for moves in (1, 50):
        for x in range(moves):
            drill.edit(drill.level.changed(wall=(Wall((100.0 + x, 100.0), (300.0, 100.0)),)))
            drill.tick()
        counts.append(len(set(live(pymunk.Segment)) - others))
    assert counts[0] == counts[1] > 0


def test_new_pools_take_over_the_buffers_of_old_ones(monkeypatch):
    OpenDiscs(4, [10.0], 100.0)
    gc.collect()
    made, make = [], batch.Buffer
    monkeypatch.setattr(batch, "Buffer", lambda: made.append(1) or make())
    for _ in range(5):
        OpenDiscs(4, [10.0], 100.0)
        gc.collect()
    assert not made
