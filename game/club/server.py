"""Runs a club: a web server in this process, and the referee in another, with its workers.

The referee has a process of its own so that readers and battles never wait for each other's turn
at the interpreter. Every process ends when its parent does, however that ends.
"""

import contextlib
import gc
import logging
import os
import socket
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures.process import BrokenProcessPool
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from django.contrib import admin
from django.core.wsgi import get_wsgi_application
from django.db import connection, transaction
from waitress.server import create_server
from whitenoise import WhiteNoise

from game import logs
from game.bundle import bundled
from game.club.folder import bring_up_to_date, open_club
from game.club.jobs import compile_kernels
from game.jobs.cluster import cluster_pool
from game.jobs.processes import ProcessPool, result_of
from game.jobs.workers import lower_priority
from game.storage.text import MEGABYTE

_log = logging.getLogger(__name__)

_BEFORE_RESTART = 1  # seconds


class WorkerChoice(NamedTuple):
    """Where battles are played: in `jobs` local processes, or on a Dask `cluster`."""

    jobs: int | None
    cluster: str | None
    key: Path | None


def prepare() -> str | None:
    """Bring the database up to date. In a new club, return the organiser's first password."""
    from game.club import members, models, seasons

    bring_up_to_date()
    with transaction.atomic():
        if models.Season.objects.exists():
            return None
        seasons.open_season(seasons.first_season())
        return members.reset_organiser()


def application() -> Any:
    """Return the club's pages, its API and its static files as one WSGI application."""
    served = WhiteNoise(get_wsgi_application(), max_age=3600)
    served.add_files(Path(admin.__file__).with_name("static"), "static")
    served.add_files(bundled("assets") / "web", "static")
    for name in ("fonts", "art"):
        served.add_files(bundled("assets") / name, f"static/{name}")
    return served


@contextlib.contextmanager
def serving(listener: socket.socket, proxied: bool) -> Iterator[None]:
    """Answer requests during the `with` block. If `proxied`, trust a proxy on this machine."""
    proxy: dict[str, Any] = {
        "trusted_proxy": "::1" if listener.family == socket.AF_INET6 else "127.0.0.1",
        "trusted_proxy_headers": "x-forwarded-for x-forwarded-proto",
    }
    server = create_server(
        application(),
        sockets=[listener],
        connection_limit=500,
        # Only the main thread then sends. Otherwise it spins while a page's thread sends, which
        # makes a crowd of readers wait a third longer. Waitress 3 calls the setting deprecated.
        send_bytes=MEGABYTE,
        asyncore_use_poll=True,
        channel_timeout=30,
        max_request_body_size=2 * MEGABYTE,  # a season's maps are the largest upload
        **(proxy if proxied else {}),
    )
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a queue is no news
    logging.getLogger("django.security").setLevel(logging.CRITICAL)  # nor is a wrong host name
    logging.getLogger("django.request").setLevel(logging.ERROR)  # nor is a refused request
    gc.freeze()  # looking through all that has been imported would hold up every reader
    threading.Thread(target=server.run, daemon=True).start()
    try:
        yield
    finally:
        server.task_dispatcher.shutdown()  # this lets the requests in progress finish


def keep_refereeing(folder: Path, choice: WorkerChoice, say: Callable[[str], object]) -> NoReturn:
    """Run the referee until Ctrl-C, and start another whenever it fails or is killed."""
    connection.close()
    # The referee is always ended abruptly, and Python then tidies up its locks with a warning.
    os.environ.setdefault("PYTHONWARNINGS", "ignore:resource_tracker")
    while True:
        pool = ProcessPool(1)
        try:
            result_of(pool.submit(_referee, folder, choice, say))
        except BrokenProcessPool:
            _log.warning("The referee's process died, and another takes its place")
        except Exception as error:  # the cluster or the database may come back
            _log.warning("The referee stopped, and starts again: %s", error, exc_info=True)
        finally:
            pool.shutdown()
        time.sleep(_BEFORE_RESTART)


def _referee(folder: Path, choice: WorkerChoice, say: Callable[[str], object]) -> NoReturn:
    lower_priority()  # pages come before battles, and local workers inherit this
    open_club(folder)
    from game.club.referee import Referee

    local = ProcessPool(choice.jobs, compile_kernels)
    workers = cluster_pool(choice.cluster, choice.key) if choice.cluster else local
    with logs.to_terminal(say), workers as pool:
        referee = Referee(pool)
        while True:
            referee.step()
