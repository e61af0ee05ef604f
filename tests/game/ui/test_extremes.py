"""No size or zoom in a file makes the window draw more than it can show."""

import json

import numpy as np
import pygame
import pytest

from game.errors import InputError
from game.modes.match import BattleResult
from game.modes.recording import UNIT_ROWS, Recording
from game.storage.replays import load_replay, save_replay
from game.ui import art
from game.ui.screens.battle import BattleScreen
from game.ui.screens.drill.screen import DrillScreen
from game.worlds.levels import DrillLevel
from game.worlds.pieces import Spawn


def replay(path, ticks=5):
    """Two soldiers on one spot of the smallest arena."""
    level = DrillLevel(name="Tiny", size=(50.0, 50.0), spawn=(Spawn((1.0, 1.0)),))
    frames = [np.full((len(UNIT_ROWS), 2), 8_000, np.int16)] * (ticks + 1)
    result = BattleResult(None, (0, 0), (1, 1), ticks, (0, 0), (0, 0), (0, 0))
    recording = Recording(
        names=("A", "B"),
        level=level,
        split=1,
        kits=("bat", "rifle"),
        frames=frames,
        result=result,
        props=[np.zeros((3, 0), np.int16)] * (ticks + 1),
        events=[np.zeros((0, 9), np.int16)],
    )
    save_replay(recording, path)
    return path


def level(path):
    flag = "[[flag]]\nat = [9, 9]\nscatter = 10000"
    path.write_text(f"format = 1\nsize = [50, 50]\n[[spawn]]\nat = [25, 25]\n{flag}")
    return path


@pytest.mark.parametrize(
    ("make", "name", "screen"), [(replay, "x.replay", BattleScreen), (level, "x.toml", DrillScreen)]
)
def test_a_tiny_arena_at_the_closest_zoom_needs_no_huge_picture(
    player, tmp_path, monkeypatch, make, name, screen
):
    def render(name, size, *more, render=art.render, **named):
        assert max(size) < 2_500
        return render(name, size, *more, **named)

    monkeypatch.setattr(art, "render", render)
    player.send(pygame.DROPFILE, file=str(make(tmp_path / name)))
    player.press(*"=" * 9)
    assert isinstance(player.top, screen)


def test_the_longest_battle_opens_and_a_longer_replay_is_refused(tmp_path):
    assert len(load_replay(replay(tmp_path / "x", 18_000)).frames) == 18_001
    with pytest.raises(InputError, match="ticks"):
        load_replay(replay(tmp_path / "x", 18_001))


def test_a_count_too_large_to_divide_is_refused(tmp_path):
    document = json.loads((path := replay(tmp_path / "x")).read_bytes())
    document["result"]["hits"] = [10**400, 0]
    path.write_text(json.dumps(document))
    with pytest.raises(InputError, match="hits"):
        load_replay(path)
