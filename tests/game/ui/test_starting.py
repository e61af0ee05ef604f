import threading

import pytest

from evolution.kernels.cache import NotCompiledError
from game.jobs.kernel_loader import KernelLoader
from game.training import warmup
from game.ui.app import App
from tests.game.ui.player import Player
from tests.helpers import python


@pytest.fixture
def compiled(monkeypatch):
    """For each part of the warm-up, an event without which it never ends."""
    events = {name: threading.Event() for name in warmup.MOST_MODES}
    for name, event in events.items():
        monkeypatch.setitem(warmup.MOST_MODES, name, event.wait)
    yield events
    for event in events.values():
        event.set()


class Newcomer(Player):
    def start(self, size):
        self.app = App(seed=1, size=size)
        self.stack = self.app.stack
        self.wait(0.1)

    def tap(self, name):
        self.top.find(name).action()
        self.wait(0.1)
        return type(self.top).__name__


def test_the_menu_comes_first_and_each_door_waits_only_for_what_it_needs(compiled):
    player = Newcomer()
    assert player.tap("Settings") == "SettingsScreen"
    player.stack.go_home()
    assert player.tap("Train") == "LoadingScreen"
    player.top.shortcuts()["escape"]()
    assert player.tap("Play") == "LoadingScreen"
    for name in warmup.FIRST_LESSON:
        compiled[name].set()
    player.finish_loading()
    assert type(player.top).__name__ == "MissionScreen"
    assert not player.stack.kernel_loader.has()
    player.screen.rescue()
    player.app.close()


def test_a_part_that_is_not_in_the_cache_is_left_to_the_workers(monkeypatch):
    class Compilers:
        def start(self, more):
            calls.append("started")

        def wait_for(self, part):
            calls.append("waited")

    def part():
        calls.append("tried")
        if "waited" not in calls:
            raise NotCompiledError

    calls = []
    monkeypatch.setattr(warmup, "MOST_MODES", {"Only": part})
    (kernel_loader := KernelLoader(Compilers())).begin()
    assert list(kernel_loader.until(["Only"])) == ["Only"]
    assert calls == ["started", "tried", "waited", "tried"]


FIRST_CLICK = """
import numpy as np
from evolution import Genome
from evolution.kernels.cache import KernelCache
from game.control.reflexes import plain_words
from game.training import warmup
for part in warmup.FIRST_LESSON.values():
    part()
KernelCache.load_overload = None
plain_words(Genome.dense(["flag.bearing", "wall.front"], ["turn"], np.random.default_rng(0)))
"""


def test_the_first_click_on_a_soldier_needs_no_kernel_that_the_lesson_did_not_wait_for():
    assert python("-c", FIRST_CLICK).stderr == ""


def test_a_fault_behind_the_menu_is_raised_in_front_of_it(monkeypatch):
    monkeypatch.setitem(warmup.MOST_MODES, "Wiring senses", lambda: 1 / 0)
    (kernel_loader := KernelLoader()).begin()
    with pytest.raises(ZeroDivisionError):
        list(kernel_loader.until())
