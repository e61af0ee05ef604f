"""Runs a command's jobs on local processes or a cluster, as `--jobs` and `--cluster` say."""

import contextlib
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor
from typing import Annotated

import typer

from game.cli.arguments import require_extra
from game.cli.console import INTERRUPTED
from game.errors import InputError
from game.jobs.cluster import cluster_pool
from game.jobs.processes import ProcessPool

Jobs = Annotated[int | None, typer.Option(min=1, max=512, help="Processes; else one a core.")]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Use the Dask scheduler there instead.")
]


def run_on_workers(
    work: Callable[[Executor, Callable[[], object]], None],
    bar: contextlib.AbstractContextManager[Callable[[], object]],
    warm_up: Callable[[], object],
    jobs: int | None,
    cluster: str | None,
) -> int:
    """Call `work(executor, advance)`, where `advance` moves the progress `bar`.

    Returns an exit status: 0 on success, `INTERRUPTED` after Ctrl-C, or 1 if the workers were lost.
    """
    try:
        with _workers(jobs, cluster) as pool, bar as advance:
            if cluster is None:
                warm_up()  # compile once, not once in each worker
            work(pool, advance)
    except (KeyboardInterrupt, BrokenExecutor) as error:
        return INTERRUPTED if isinstance(error, KeyboardInterrupt) else 1
    return 0


def _workers(jobs: int | None, cluster: str | None) -> contextlib.AbstractContextManager[Executor]:
    if cluster is None:
        return ProcessPool(jobs)
    if jobs is not None:
        raise InputError("--jobs is for this machine; with --cluster, all its workers are used")
    require_extra("cluster", "distributed")
    return cluster_pool(cluster)
