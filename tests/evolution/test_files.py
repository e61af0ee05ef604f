"""Saving never damages an earlier file, and loading refuses a bad one by name."""

import json
import os

import pytest

from evolution import (
    Genome,
    MNeat,
    NeatSettings,
    NNeat,
    checkpoint,
    load_checkpoint,
    load_genome,
    resume,
    save,
)


@pytest.fixture
def evolver(rng):
    evolver = MNeat([Genome.dense(["größe"], ["x"], rng) for _ in range(6)], rng, reevaluate=True)
    for _ in range(4):
        evolver.tell(rng.random((len(evolver.ask()), 2)))
    return evolver


def test_a_genome_and_a_run_come_back_from_their_files(evolver, tmp_path):
    save(evolver.best, tmp_path / "best.json")
    save(evolver, str(tmp_path / "run.json"))
    assert load_genome(tmp_path / "best.json").to_json() == evolver.best.to_json()
    assert checkpoint(load_checkpoint(tmp_path / "run.json")) == checkpoint(evolver)


def test_a_save_that_fails_leaves_the_earlier_file_and_nothing_else(evolver, tmp_path, monkeypatch):
    def full_disk(_):
        raise OSError("no space left")

    save(evolver.best, path := tmp_path / "saved.json")
    monkeypatch.setattr(os, "fsync", full_disk)
    with pytest.raises(OSError, match="no space"):
        save(evolver, path)
    assert load_genome(path).to_json() == evolver.best.to_json()
    assert list(tmp_path.iterdir()) == [path]


def test_a_run_that_would_not_load_is_not_saved(evolver, rng):
    with pytest.raises(ValueError, match="mutation"):
        checkpoint(NNeat(evolver.genomes, rng, NeatSettings(mutation=True)))


@pytest.mark.parametrize("load", [load_genome, load_checkpoint])
@pytest.mark.parametrize(
    ("content", "size", "message"),
    [
        (b"", 0, "not valid"),
        (b'{"format": 1, "ge', 17, "not valid"),
        (b"\xff\xfe{}", 4, "not valid"),
        (b"", 2**28 + 1, "larger than the limit"),
    ],
)
def test_a_bad_file_is_refused_by_name(load, content, size, message, tmp_path):
    (path := tmp_path / "bad.json").write_bytes(content)
    os.truncate(path, size)
    with pytest.raises(ValueError, match=rf"bad\.json: .*{message}"):
        load(path)


def test_text_past_a_limit_is_refused(evolver):
    with pytest.raises(ValueError, match="limit of 16 MB"):
        Genome.from_json(evolver.best.to_json() + " " * 2**24)
    with pytest.raises(ValueError, match="limit of 100,000 genomes"):
        resume(json.dumps(json.loads(checkpoint(evolver)) | {"genomes": [{}] * 200_001}))
    with pytest.raises(ValueError, match="nested too deeply"):
        resume('{"rng": ' + "[" * 1_000_000)


@pytest.mark.parametrize(
    "change",
    [
        {"size": 10**12},
        {"size": 5},
        {"population": [-1] * 6},
        {"objectives": [[0.0]] * 5},
        {"objectives": [[0.0], []] * 3},
        {"trials": []},
        {"held_out": [[1], [[0.0]], [[0.0]]]},
        {"contenders": 7},
        {"niches": [[0, [99], 0, 0, None]]},
        {"merit": []},
        {"archive": [[0], [[0.0]]]},
        {"sorter": []},
    ],
    ids=str,
)
def test_a_checkpoint_whose_parts_disagree_is_refused_before_it_runs(change, evolver):
    saved = json.loads(checkpoint(evolver))
    saved["state"] |= change
    with pytest.raises(ValueError, match=r"do not fit|state is not valid"):
        resume(json.dumps(saved))
