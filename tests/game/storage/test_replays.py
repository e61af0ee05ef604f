import json

import numpy as np
import pytest

from game.errors import InputError
from game.modes.playback import Playback
from game.modes.recording import Recorder
from game.storage.levels import load_level
from game.storage.replays import load_replay, save_replay
from game.worlds.world import EventKind, EventReader, of_kind
from tests.helpers import match_of, shipped


@pytest.fixture
def fought(tmp_path, rng):
    """The path of a replay, and the true units and events of each tick."""
    sides = (shipped(name).soldiers[:4] for name in ("marksmen", "chargers"))
    battle = match_of(load_level("pillars").changed(rules="drill", armoury=()), *sides, rng)
    recorder, events = Recorder(battle), EventReader(battle.world.events)
    truth = [(battle.world.units.copy(), events.read())]
    while not battle.over:
        recorder.tick()
        truth.append((battle.world.units.copy(), events.read()))
    save_replay(recorder.recording, tmp_path / "r")
    return tmp_path / "r", truth


def test_a_replay_shows_what_happened_at_any_tick(fought):
    path, truth = fought
    playback = Playback(load_replay(path))
    for tick in np.random.default_rng(0).permutation(len(truth))[:200]:
        playback.seek(tick)
        shown, (real, _) = playback.units, truth[tick]
        for column in ("x", "y", "heading", "health"):
            assert shown[column] == pytest.approx(real[column], abs=0.05)
    playback.seek(10**6)
    assert playback.survivors == playback.recording.result.survivors != (4, 4)


def test_a_replay_has_the_shots_and_falls_of_its_battle(fought):
    path, truth = fought
    playback = Playback(load_replay(path))
    events = EventReader(playback.events)
    for tick, (_, real) in enumerate(truth):
        playback.seek(tick)
        shown = events.read()
        shots, true_shots = (np.array(of_kind(each, EventKind.SHOT)) for each in (shown, real))
        assert shots == pytest.approx(true_shots, abs=0.2)
        falls, true_falls = (
            {e.unit for e in of_kind(each, EventKind.FALL)} for each in (shown, real)
        )
        assert falls == true_falls
    assert any(of_kind(real, EventKind.FALL) for _, real in truth)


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


@pytest.fixture
def fought_with_kits(tmp_path, rng):
    """The path of a replay, and the true bolts, crates and events of each tick."""
    sides = (shipped(name).line_up(6) for name in ("brutes", "stormers"))
    battle = match_of(load_level("lumberyard"), *sides, rng)
    world, recorder = battle.world, Recorder(battle)
    events, truth = EventReader(world.events), {}
    while not battle.over:
        recorder.tick()
        truth[world.tick] = world.bolts.copy(), world.crates.copy(), events.read()
    save_replay(recorder.recording, tmp_path / "r")
    return tmp_path / "r", truth


def test_a_replay_has_the_kits_bolts_crates_and_blows_of_its_battle(fought_with_kits):
    path, truth = fought_with_kits
    playback = Playback(load_replay(path))
    assert [each.kit for each in playback.loadouts] == ["bat"] * 6 + ["rifle"] * 6
    events, first_crates, bolts_seen = EventReader(playback.events), playback.crates.copy(), 0
    for tick, (bolts, crates, real) in truth.items():
        playback.seek(tick)
        flying = bolts["left"] > 0
        bolts_seen += flying.sum()
        assert (flying == (playback.bolts["left"] > 0)).all()
        assert playback.bolts["x"][flying] == pytest.approx(bolts["x"][flying], abs=0.05)
        assert playback.crates["y"] == pytest.approx(crates["y"], abs=0.05)
        assert events.read()[["kind", "unit"]].tolist() == real[["kind", "unit"]].tolist()
    assert bolts_seen > 100 and np.abs(playback.crates["x"] - first_crates["x"]).max() > 3


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"kits": ["bat"]}, "do not agree"),
        ({"kits": ["spoon"] * 12}, "unknown kit 'spoon'"),
        ({"bolt_slots": 9}, "do not agree"),
        ({"events": "AAAA"}, "damaged"),
    ],
)
def test_a_replay_with_bad_props_is_refused(fought_with_kits, change, message):
    path, _ = fought_with_kits
    document = json.loads(path.read_bytes())
    path.write_text(json.dumps(document | change))
    with pytest.raises(InputError, match=message):
        load_replay(path)
