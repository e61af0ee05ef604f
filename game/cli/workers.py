"""The options that say where work is done."""

import contextlib
from collections.abc import Iterator
from concurrent.futures import Executor
from typing import Annotated

import typer

from game.cli.arguments import require_extra
from game.errors import InputError
from game.jobs.cluster import cluster_pool
from game.jobs.pool import local_pool

Jobs = Annotated[int | None, typer.Option(min=1, max=512, help="Processes; else one a core.")]
Cluster = Annotated[
    str | None, typer.Option(metavar="ADDRESS", help="Use the Dask scheduler there instead.")
]


@contextlib.contextmanager
def workers(jobs: int | None, cluster: str | None) -> Iterator[Executor]:
    """Local processes, or a cluster's."""
    if cluster is None:
        pool = local_pool(jobs)
    elif jobs is not None:
        raise InputError("--jobs is for this machine; with --cluster, all its workers are used")
    else:
        require_extra("cluster", "distributed")
        pool = cluster_pool(cluster)
    with pool as executor:
        yield executor
