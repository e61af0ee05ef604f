"""Backups. A backup is a SQLite file with the club's tables, whichever database the club uses.

It therefore records its own migrations, which lets a later release restore it.
"""

import contextlib
import itertools
import tempfile
from collections.abc import Iterator
from pathlib import Path

from django.apps import apps
from django.core.management.color import no_style
from django.db import connection, connections, transaction

from game.club.folder import bring_up_to_date, database_errors, sqlite_file
from game.errors import InputError
from game.storage import files

_ROWS_AT_A_TIME = 200


def back_up(path: Path) -> None:
    """Write the club as it is at one moment to `path`. The server can go on running."""
    with tempfile.TemporaryDirectory() as folder, database_errors("the club's database"):
        copy = Path(folder, "backup")
        if connection.vendor == "sqlite":
            connection.cursor().execute("VACUUM INTO %s", [str(copy)])
        else:
            with _opened(copy) as file, transaction.atomic():
                connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
                bring_up_to_date(file)
                _copy_rows("default", file)
        with files.private():
            files.copy(copy, path)


def restore(path: Path, folder: Path) -> Path | None:
    """Make the club what the backup at `path` holds, whole or not at all.

    What the club held before is first backed up in its `folder`, and that file is returned.
    """
    with tempfile.TemporaryDirectory() as scratch, _opened(Path(scratch, "backup")) as file:
        files.copy(path, Path(file))
        with database_errors(f"{path}: the backup is damaged"):
            if connections[file].cursor().execute("PRAGMA integrity_check").fetchone() != ("ok",):
                raise InputError(f"{path}: the backup is damaged")
            if not _has_a_club(file):
                raise InputError(f"{path}: not a club's backup")
            bring_up_to_date(file)
        with database_errors("the club's database"):
            before = files.free_path(folder, "before restore", ".backup")
            had_a_club = _has_a_club("default")
            bring_up_to_date()
            if had_a_club:
                back_up(before)
            _copy_rows(file, "default")
    return before if had_a_club else None


def _has_a_club(alias: str) -> bool:
    return "club_season" in connections[alias].introspection.table_names()


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[str]:
    """Yield the name by which Django knows a SQLite file during the `with` block."""
    databases, file = connections.settings, str(path)
    connections.settings = connections.configure_settings(databases | {file: sqlite_file(path)})
    try:
        yield file
    finally:
        connections[file].close()
        del connections[file]
        connections.settings = databases


def _copy_rows(source: str, target: str) -> None:
    """Replace every row of the database `target` with those of `source`, in one transaction."""
    models, database = apps.get_models(include_auto_created=True), connections[target]
    with transaction.atomic(target):
        tables = [model._meta.db_table for model in models]
        database.ops.execute_sql_flush(database.ops.sql_flush(no_style(), tables))
        for model in models:
            rows = model._base_manager.using(source).iterator(_ROWS_AT_A_TIME)
            while some := list(itertools.islice(rows, _ROWS_AT_A_TIME)):
                model._base_manager.using(target).bulk_create(some)
        for statement in database.ops.sequence_reset_sql(no_style(), list(models)):
            database.cursor().execute(statement)
