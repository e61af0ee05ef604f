"""`evolve`: its workers, its history, its checkpoint, and how it ends."""

import os
import signal
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from evolution import (
    Brains,
    Genome,
    MNeat,
    Neat,
    ScoreError,
    episode_reward,
    episode_rewards,
    evolve,
    evolver_for,
    plot_front,
    plot_progress,
    plot_species,
)
from tests.game.cli.test_cluster import cluster_in_this_process
from tests.helpers import python


def miss(genome, rng):
    return abs(Brains([genome], ["a"], ["x"]).think([1.0])[0] - 0.3 + rng.normal(0, 0.01))


def miss_and_size(genome, rng):
    return miss(genome, rng), len(genome.links)


def small(**options):
    return evolver_for(["a"], ["x"], 0, **{"size": 12} | options)


def speciated(kind):
    rng = np.random.default_rng(0)
    return kind([Genome.dense(["a"], ["x"], rng) for _ in range(20)], rng)


def outcome(run):
    return run.history, run.species, run.best.to_json()


def test_the_result_does_not_depend_on_the_jobs():
    with ThreadPoolExecutor(3) as threads:
        one, two, threaded = (
            outcome(evolve(small(), lambda *given: miss(*given), 6, jobs=jobs))
            for jobs in (1, 2, threads)
        )
    assert one == two == threaded
    assert one[0][-1]["median"] < one[0][0]["median"]


def test_a_dask_cluster_gives_the_same_result():
    with cluster_in_this_process() as cluster, cluster.get_client() as client:
        on_dask = evolve(small(), miss, 3, jobs=client.get_executor())
    assert outcome(on_dask) == outcome(evolve(small(), miss, 3))


@pytest.mark.parametrize("start", [small, lambda: small(noisy=True), lambda: speciated(Neat)])
def test_the_same_call_resumes_from_its_checkpoint_exactly(start, tmp_path):
    evolve(start(), miss, 3, checkpoint=tmp_path / "run.json", save_every=2)
    seen, evolver = [], start()
    resumed = evolve(evolver, miss, 7, checkpoint=tmp_path / "run.json", callback=seen.append)
    assert outcome(resumed) == outcome(evolve(start(), miss, 7))
    assert (len(seen), evolver.best) == (4, resumed.best)


def test_the_checkpoint_of_another_run_is_refused_and_left_alone(tmp_path):
    evolve(small(), miss, 2, checkpoint=(path := tmp_path / "run.json"))
    saved = path.read_bytes()
    with pytest.raises(ValueError, match="another population size"):
        evolve(small(size=13), miss, 4, checkpoint=path)
    assert path.read_bytes() == saved


def test_ctrl_c_returns_the_run_so_far_and_the_checkpoint_carries_on(tmp_path):
    evolver, path = small(), tmp_path / "run.json"

    def impatient(genome, rng):
        if evolver.evaluations > 20:
            os.kill(os.getpid(), signal.SIGINT)
        return miss(genome, rng)

    run = evolve(evolver, impatient, checkpoint=path)
    assert run.interrupted
    assert run.history[-1]["evaluations"] == evolver.evaluations > 20
    assert run.best in evolver.genomes
    assert outcome(evolve(small(), miss, 9, checkpoint=path)) == outcome(evolve(small(), miss, 9))


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(
    ("score", "cause"), [(lambda *_: 1 / 0, "ZeroDivisionError"), (lambda *_: None, "not None")]
)
def test_a_score_that_fails_names_the_genome(score, cause, jobs):
    with pytest.raises(ScoreError, match=f"genome 1 of 12, <Genome.*{cause}") as caught:
        evolve(small(), score, 2, jobs=jobs)
    assert caught.value.genome.actions == ("x",)


def test_a_run_stops_when_its_condition_holds():
    run = evolve(small(), miss, 500, until=lambda run: run.history[-1]["median"] < 0.05)
    assert [row["median"] < 0.05 for row in run.history][-2:] == [False, True]


def test_pandas_and_the_plots_take_the_history():
    import pandas
    from matplotlib.figure import Figure

    run = evolve(speciated(MNeat), miss_and_size, 8)
    table = pandas.DataFrame(run.history)
    assert table["generation"].tolist() == [*range(1, 9)]
    progress, front, species = Figure().subplots(3)
    assert plot_progress(run, 2, progress).lines[0].get_ydata().tolist() == [*table["best_2"]]
    assert len(plot_front(run, axes=front).collections[1].get_offsets()) == table["front"].iloc[-1]
    assert len(plot_species(run, species).collections) >= table["species"].max()


@pytest.mark.parametrize("feed_forward", [True, False])
def test_only_the_switch_keeps_loops_out(feed_forward):
    evolver = small(feed_forward=feed_forward)
    evolve(evolver, lambda genome, _: -len(genome.links), 150)
    assert len(evolver.best.links) > 3
    assert any(each.links["delayed"].any() for each in evolver.genomes) != feed_forward


def test_children_keep_their_parents_activations():
    run = evolve(small(activation="relu", output_activation="sine"), miss, 10)
    assert {each.activations for each in run.evolver.genomes} == {("relu", "sine")}


def test_a_vector_environment_scores_each_genome_by_its_own_episode(rng):
    gymnasium = pytest.importorskip("gymnasium")
    senses, actions = [*"abcd"], ["left", "right"]
    env, envs = gymnasium.make("CartPole-v1"), gymnasium.make_vec("CartPole-v1", 7)
    founders = evolver_for(senses, actions, 0, size=60).ask()
    alone = np.array([episode_reward(each, env, rng) for each in founders])
    together = episode_rewards(founders, envs, rng)
    assert np.corrcoef(np.log(alone), np.log(together))[0, 1] > 0.85
    assert np.median(together) == pytest.approx(np.median(alone), abs=2)


def test_only_the_first_think_after_an_install_says_that_it_is_compiling(tmp_path):
    code = "import evolution as e; e.Brains(e.evolver_for(['a'], ['x']).ask(), ['a'], ['x'])"
    first, second = (python("-c", code, NUMBA_CACHE_DIR=str(tmp_path)).stderr for _ in range(2))
    assert (first.count("is compiling"), second) == (1, "")
