"""The club's folder, which holds its secret key and, unless `DATABASE_URL` is set, its database."""

import contextlib
import os
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import dj_database_url
import django
import django_stubs_ext
from django.conf import settings
from django.core.management import call_command
from django.db import Error, connections
from django.db.migrations.executor import MigrationExecutor

from game.club.settings import settings_for
from game.errors import InputError
from game.storage import files
from game.storage.locks import folder_lock
from game.storage.text import MEGABYTE, read_text

KEY, DATABASE, _LOCK = "secret-key.txt", "club.sqlite3", ".serving.lock"


def has_club(folder: Path) -> bool:
    """Return whether a club has ever been started in a folder."""
    return any(files.is_file(folder / name) for name in (KEY, DATABASE))


def open_club(folder: Path, host: str = "127.0.0.1", public_url: str = "") -> None:
    """Set up Django for the club in `folder`, making its key if it has none. Call this once."""
    database = database_of(folder)
    with files.cannot_be("written", folder, OSError), files.private():
        if not files.is_file(folder / KEY):
            files.write_file(folder / KEY, secrets.token_urlsafe(50))
        if "sqlite" in database["ENGINE"] and not files.is_file(folder / DATABASE):
            (folder / DATABASE).touch(0o600)  # it holds the members' private brains
    key = read_text(folder / KEY, MEGABYTE).strip()
    settings.configure(**settings_for(database, key, host, public_url))
    django_stubs_ext.monkeypatch()  # so that Django's classes take type arguments
    django.setup()


def database_of(folder: Path) -> dict[str, Any]:
    """Return Django's settings for the club's database."""
    lasting = {"CONN_MAX_AGE": None, "CONN_HEALTH_CHECKS": True}
    if not (url := os.environ.get("DATABASE_URL")):
        # Readers never wait for a writer, and a commit survives a power cut.
        pragmas = "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL"
        options = {"transaction_mode": "IMMEDIATE", "timeout": 30, "init_command": pragmas}
        return sqlite_file(folder / DATABASE) | lasting | {"OPTIONS": options}
    with contextlib.suppress(ValueError):
        if url.startswith(("postgres://", "postgresql://")):
            return {**dj_database_url.parse(url), **lasting}
    raise InputError("DATABASE_URL must have the form postgresql://USER:PASSWORD@HOST:PORT/NAME")


def sqlite_file(path: Path) -> dict[str, Any]:
    """Return Django's settings for a plain SQLite file."""
    return {"ENGINE": "django.db.backends.sqlite3", "NAME": path.absolute()}


def bring_up_to_date(alias: str = "default") -> None:
    """Apply any missing migrations. Raises `InputError` if a newer release made the database."""
    if needs_migrating(alias):
        call_command("migrate", database=alias, verbosity=0)


def needs_migrating(alias: str = "default") -> bool:
    """Return whether a database is from an older release. Raises `InputError` if from a newer."""
    executor = MigrationExecutor(connections[alias])
    if set(executor.loader.applied_migrations) - set(executor.loader.graph.nodes):
        raise InputError("this club's data is from a newer Drillyard. Upgrade to open it")
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


@contextlib.contextmanager
def database_errors(place: object) -> Iterator[None]:
    """Turn any error of the database into an `InputError` that starts with `place`."""
    try:
        yield
    except Error as error:
        raise InputError(f"{place}: {' '.join(str(error).split())}") from None


def sole_use(folder: Path) -> contextlib.AbstractContextManager[None]:
    """Keep other servers out of a folder. Raises `InputError` if one is running there."""
    return folder_lock(folder, _LOCK, "this club is running. Stop its server first")
