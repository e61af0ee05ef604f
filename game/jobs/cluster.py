"""Dask's distributed scheduler, behind the same interface as a pool of local processes."""

import contextlib
import logging
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, InvalidStateError
from concurrent.futures.process import BrokenProcessPool
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from game.errors import InputError
from game.jobs.processes import Workers
from game.storage.places import fingerprint

T = TypeVar("T")

_log = logging.getLogger(__name__)

_PATIENCE = 15  # seconds to wait for the scheduler to answer, and again for a worker to join
_GRACE = 60  # seconds to wait for another worker once the last one has gone
_BETWEEN_COUNTS = 1.0  # seconds
_NO_SCHEDULER = "The connection to the cluster was lost"
_REMEDY = "Install this same version of Drillyard wherever the scheduler and the workers run"


@contextlib.contextmanager
def cluster_pool(address: str, key: Path | None = None) -> Iterator[Workers]:
    """Yield the workers of the Dask scheduler at `address`.

    `key` is a PEM file with the private key and the certificate that the whole cluster shares.
    With it, the connection uses TLS, and each end refuses any other certificate.

    The scheduler gives a dead worker's jobs to the others. Raises `InputError` if the cluster
    cannot be used. If it is lost during the `with` block, every job raises `BrokenExecutor`.
    """
    with _connect(address, key) as client:
        try:
            client.wait_for_workers(1, timeout=_PATIENCE)
            client.run(fingerprint)
        except TimeoutError:
            raise InputError(f"--cluster {address}: the scheduler has no workers") from None
        except ImportError as error:
            raise InputError(f"--cluster {address}: {error}. {_REMEDY}") from None
        except OSError as error:
            raise InputError(f"--cluster {address}: a worker cannot be reached: {error}") from None
        with _ClusterWorkers(client) as workers:
            yield workers


def _connect(address: str, key: Path | None) -> Any:
    from distributed import Client, Security  # needs the `cluster` extra

    # Dask would print tracebacks for a lost scheduler, which we report in one sentence.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    if key and not address.startswith("tls://"):
        raise InputError(f"--cluster {address}: with a key, the address must start with tls://")
    security = Security(tls_ca_file=str(key), tls_client_cert=str(key)) if key else Security()
    try:
        encrypted = security.get_connection_args("client")["ssl_context"] is not None
    except OSError as error:
        raise InputError(f"--cluster-key {key}: not a key with its certificate: {error}") from None
    if address.startswith("tls://") and not encrypted:
        raise InputError(f"--cluster {address}: give the cluster's key, with --cluster-key FILE")
    try:
        return Client(address, timeout=_PATIENCE, set_as_default=False, security=security)
    except (OSError, ValueError) as error:
        scheduler = "Dask scheduler with that key" if key else "Dask scheduler"
        raise InputError(f"--cluster {address}: no {scheduler} answers there: {error}") from None


class _ClusterWorkers(Workers):
    """A Dask client's workers, which a thread keeps count of.

    Dask itself would wait for ever for a new worker, so the jobs have futures of their own, which
    the thread can fail.
    """

    def __init__(self, client: Any) -> None:
        self._client, self._executor = client, client.get_executor(pure=False)
        self._threads = self._count_threads()
        self._unfinished: set[Future[Any]] = set()
        self._loss = ""  # why the cluster can no longer be used
        self._closed = threading.Event()
        threading.Thread(target=self._watch, daemon=True).start()

    @property
    def capacity(self) -> int:
        return max(self._threads, 1)

    def submit(self, fn: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        future: Future[T] = Future()
        self._unfinished.add(future)
        future.add_done_callback(self._unfinished.discard)
        if self._loss or self._client.status != "running":
            raise BrokenExecutor(self._loss or _NO_SCHEDULER)
        # Wrap the call in one object, or Dask would mistake tuples in the arguments for its tasks.
        sent = self._executor.submit(_Job(fn, args, kwargs).run)
        sent.add_done_callback(partial(_pass_on, future))
        return future

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._closed.set()

    def _count_threads(self) -> int:
        return sum(self._client.nthreads().values())

    def _watch(self) -> None:
        try:
            self._loss = self._wait_for_loss()
        except Exception:  # what Dask raises depends on how far it has got with closing
            self._loss = _NO_SCHEDULER
        for future in self._unfinished.copy():
            with contextlib.suppress(InvalidStateError):  # it has just finished
                future.set_exception(BrokenExecutor(self._loss))

    def _wait_for_loss(self) -> str:
        """Return the reason to give up, once the workers have been gone for too long."""
        last_seen = time.monotonic()
        while not self._closed.wait(_BETWEEN_COUNTS):
            before, self._threads = self._threads, self._count_threads()
            if self._threads:
                last_seen = time.monotonic()
            if self._threads and not before:
                _log.warning("The cluster has a worker again")
            elif before and not self._threads:
                _log.warning("The cluster has lost its last worker. Waiting %g s for one", _GRACE)
            elif time.monotonic() - last_seen > _GRACE:
                return f"The cluster has had no workers for {_GRACE:g} s"
        return "The connection to the cluster is closed"


def _pass_on(future: Future[T], sent: Future[T]) -> None:
    """Give `future` the outcome of Dask's own, with errors as a local pool would raise them."""
    from distributed import KilledWorker

    with contextlib.suppress(InvalidStateError):  # it was failed when the cluster was lost
        if sent.cancelled():
            future.set_exception(BrokenExecutor(_NO_SCHEDULER))
        elif isinstance(error := sent.exception(), KilledWorker):
            future.set_exception(BrokenProcessPool("A job killed every worker that it was sent to"))
        elif error:
            future.set_exception(error)
        else:
            future.set_result(sent.result())


class _Job:
    """A call that first checks that its worker has the same code and data as its sender.

    The check is made for every job, since a worker may join at any time.
    """

    def __init__(self, function: Callable[..., Any], args: Any, kwargs: Any) -> None:
        self._call, self._expected = (function, args, kwargs), fingerprint()

    def run(self) -> Any:
        if fingerprint() != self._expected:
            raise InputError(f"--cluster: a worker has other code or levels. {_REMEDY}")
        function, args, kwargs = self._call
        return function(*args, **kwargs)
