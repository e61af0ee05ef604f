"""The options that say where work is done."""

import contextlib
from concurrent.futures import Executor
from typing import Annotated

import typer

from game.cli.arguments import require_extra
from game.errors import InputError
from game.jobs.cluster import cluster_pool
from game.jobs.pool import WorkerPool

Jobs = Annotated[int | None, typer.Option(min=1, max=512, help="Processes; else one a core.")]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Use the Dask scheduler there instead.")
]


def workers(jobs: int | None, cluster: str | None) -> contextlib.AbstractContextManager[Executor]:
    """Local processes, or a cluster's."""
    if cluster is None:
        return WorkerPool(jobs)
    if jobs is not None:
        raise InputError("--jobs is for this machine; with --cluster, all its workers are used")
    require_extra("cluster", "distributed")
    return cluster_pool(cluster)
