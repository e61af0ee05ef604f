"""Runs a command's jobs on local processes or a cluster, as `--jobs` and `--cluster` say."""

import contextlib
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from pathlib import Path
from typing import Annotated

import typer

from game.cli.arguments import require_extra
from game.cli.console import INTERRUPTED, say
from game.errors import InputError
from game.jobs.cluster import cluster_pool
from game.jobs.processes import ProcessPool, Workers, result_of

Jobs = Annotated[int | None, typer.Option(min=1, max=512, help="Processes; else one a core.")]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Use the Dask scheduler there instead.")
]
ClusterKey = Annotated[
    Path | None, typer.Option(metavar="FILE", help="The key of a cluster at a tls:// address.")
]


def run_on_workers(
    work: Callable[[Workers, Callable[[], object]], None],
    bar: contextlib.AbstractContextManager[Callable[[], object]],
    warm_up: Callable[[], object],
    jobs: int | None,
    cluster: str | None,
    cluster_key: Path | None = None,
) -> int:
    """Call `work(workers, advance)`, where `advance` moves the progress `bar`.

    Returns an exit status: 0 on success, `INTERRUPTED` after Ctrl-C, or 1 if the workers were lost.
    """
    try:
        with open_workers(jobs, cluster, cluster_key) as pool, bar as advance:
            if cluster is None:
                result_of(pool.submit(warm_up))  # compile once, not once in each worker
            work(pool, advance)
    except KeyboardInterrupt:
        return INTERRUPTED
    except BrokenExecutor as error:
        say(f"Error: {error if cluster else 'A worker process died'}")
        return 1
    return 0


def open_workers(
    jobs: int | None, cluster: str | None, key: Path | None
) -> contextlib.AbstractContextManager[Workers]:
    """Return the workers that the options ask for. Raises `InputError` if they conflict."""
    if cluster is None:
        if key is not None:
            raise InputError("--cluster-key needs --cluster, with the scheduler's address")
        return ProcessPool(jobs)
    if jobs is not None:
        raise InputError("--jobs is for this machine; with --cluster, all its workers are used")
    require_extra("cluster", "distributed")
    return cluster_pool(cluster, key)
