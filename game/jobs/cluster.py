"""Dask's distributed scheduler, behind the same interface as a pool of local processes."""

import contextlib
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, CancelledError, Executor, Future
from typing import Any, TypeVar

from game.errors import InputError
from game.storage.places import fingerprint

T = TypeVar("T")

_PATIENCE = 15  # seconds to wait for the scheduler to answer, and again for a worker to join
_REMEDY = "Install this same version of Drillyard wherever the scheduler and the workers run"


@contextlib.contextmanager
def cluster_pool(address: str) -> Iterator[Executor]:
    """Yield an executor that runs jobs on the workers of the Dask scheduler at `address`.

    The scheduler gives a dead worker's jobs to the others. Raises `InputError` if the cluster
    cannot be used, and `BrokenExecutor` if it is lost during the `with` block.
    """
    from distributed import Client, KilledWorker  # needs the `cluster` extra

    try:
        client = Client(address, timeout=_PATIENCE, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(f"--cluster {address}: no Dask scheduler answers there: {error}") from None
    with client:
        try:
            client.wait_for_workers(1, timeout=_PATIENCE)
            client.run(fingerprint)
        except TimeoutError:
            raise InputError(f"--cluster {address}: the scheduler has no workers") from None
        except ImportError as error:
            raise InputError(f"--cluster {address}: {error}. {_REMEDY}") from None
        try:
            yield _VersionCheckingExecutor(client.get_executor(pure=False))
        except (KilledWorker, CancelledError, OSError) as error:
            raise BrokenExecutor(str(error)) from error


class _VersionCheckingExecutor(Executor):
    """An executor that checks that a worker has the same code and data as this process.

    The check is made for every job, since a worker may join at any time.
    """

    def __init__(self, executor: Executor) -> None:
        self._executor = executor

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        # Wrap the call in one object, or Dask would mistake tuples in the arguments for its tasks.
        return self._executor.submit(_Job(fn, args, kwargs).run)


class _Job:
    def __init__(self, function: Callable[..., Any], args: Any, kwargs: Any) -> None:
        self._call, self._expected = (function, args, kwargs), fingerprint()

    def run(self) -> Any:
        if fingerprint() != self._expected:
            raise InputError(f"--cluster: a worker has other code or levels. {_REMEDY}")
        function, args, kwargs = self._call
        return function(*args, **kwargs)
