import json

import numpy as np
import pytest

from game.errors import InputError
from game.modes.battle import Battle
from game.modes.recording import Playback, Recording
from game.storage.levels import load_level
from game.storage.replays import load_replay, save_replay
from game.worlds.arena import rules
from tests.helpers import shipped


@pytest.fixture
def fought(tmp_path, rng):
    """The path of a replay, and the true units after each tick."""
    sides = (shipped(name).genomes[:4] for name in ("marksmen", "chargers"))
    battle = Battle(load_level("pillars"), *sides, rng)
    recording, truth = Recording.of(battle, ("A", "B")), [battle.arena.units.copy()]
    while not battle.over:
        recording.extend(battle)
        truth.append(battle.arena.units.copy())
    save_replay(recording, tmp_path / "r")
    return tmp_path / "r", truth


def test_a_replay_shows_what_happened_at_any_tick_after_the_rules_change(fought, monkeypatch):
    path, truth = fought
    monkeypatch.delitem(rules.RULE_SETS, "battle")
    playback = Playback(load_replay(path))
    for tick in np.random.default_rng(0).permutation(len(truth))[:200]:
        playback.seek(tick)
        shown, real = playback.units, truth[tick]
        for column in ("x", "y", "heading", "health"):
            assert shown[column] == pytest.approx(real[column], abs=0.05)
        assert (shown["shot_at"] == tick).tolist() == (real["shot_at"] == tick).tolist()
    playback.seek(10**6)
    assert playback.survivors == playback.recording.result.survivors != (4, 4)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"format": 9}, "newer Drillyard"),
        ({"kind": "squad"}, "only a 'replay'"),
        ({"frames": "AAAA"}, "damaged"),
        ({"sides": [4, 5]}, "do not agree"),
    ],
)
def test_a_bad_replay_is_refused(fought, change, message):
    path, _ = fought
    path.write_text(json.dumps(json.loads(path.read_bytes()) | change))
    with pytest.raises(InputError, match=message):
        load_replay(path)
