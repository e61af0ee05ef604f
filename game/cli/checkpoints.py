"""Saves the files of `drillyard train`, both while it runs and when it ends."""

import contextlib
import csv
import io
import logging
import threading
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from game.cli.console import say
from game.cli.outputs import save_somewhere
from game.errors import InputError
from game.storage import files
from game.storage.autosave import AUTOSAVE_SECONDS
from game.storage.tables import write_csv
from game.storage.trash import Brains, save_brains

_log = logging.getLogger(__name__)


class Progress(NamedTuple):
    """A training run after some whole number of steps."""

    result: Brains
    rows: Sequence[Sequence[object]]  # the log, which may since have grown beyond `row_count`
    row_count: int
    command_to_go_on: Callable[[], str]  # it is seldom needed, and slow to put together


class Checkpoints:
    """Writes a run's result to `out` and its log to the CSV file `log`, again and again.

    Until the run ends, a note beside `out` has the command that would finish it. A note that is
    left behind therefore marks a run that was killed.
    """

    def __init__(self, out: Path, log: Path | None, log_columns: Sequence[str]) -> None:
        self.out, self.logging = out, log is not None
        self._result_file = files.StateFile(out)
        self._log_file = files.StateFile(log) if log else None
        self._note = files.StateFile(out.with_name(f"{out.name}.unfinished.txt")).claim()
        self._log_columns, self._rows_written = log_columns, 0
        self._failure = ""

    def report_unfinished_run(self) -> None:
        """If `out` holds a run that was killed, put it in the trash and say how to go on."""
        if self._note.is_ours and files.is_file(self.out):
            _log.warning(
                "%s holds a run that was cut short, and this one starts afresh. "
                "To go on with that run instead, repeat this command with --from %s",
                self.out,
                files.keep_copy(self.out),
            )
            self._result_file.claim()

    @contextlib.contextmanager
    def taken(self, progress: Callable[[], Progress]) -> Iterator[None]:
        """Save what `progress` returns every `AUTOSAVE_SECONDS` while the `with` block runs.

        A thread does this, so that finished steps are saved even while a long one is under way.
        """
        ended = threading.Event()

        def keep_saving(saved: Progress) -> None:
            while not ended.wait(AUTOSAVE_SECONDS):
                if (latest := progress()) is not saved and self._checkpoint(latest):
                    saved = latest

        thread = threading.Thread(target=keep_saving, args=[progress()], daemon=True)
        thread.start()
        try:
            yield
        finally:
            ended.set()
            thread.join()

    def finish(self, progress: Progress) -> bool:
        """Save for the last time, and return whether both files went where they were asked for.

        If `out` cannot be written, the result is saved elsewhere and `out` is changed to that path.
        The result goes first, so that the log cannot use up the disk space.
        """
        with self._result_file.rewriting():
            self.out = save_somewhere(partial(save_brains, progress.result), self.out)
        with contextlib.suppress(OSError, ValueError):
            self._note.path.unlink()
        if file := self._log_file:
            try:
                with file.rewriting():
                    if save_somewhere(partial(self._write_log, progress), file.path) != file.path:
                        return False
            except InputError as error:
                say(f"Error: {error}")
                return False
        return self.out == self._result_file.path

    def _checkpoint(self, progress: Progress) -> bool:
        """Save a run that is still going, and return whether that worked."""
        try:
            if _can_be_rewritten(self.out):
                with self._result_file.rewriting():
                    save_brains(progress.result, self.out)
                self._write_note(progress.command_to_go_on())
            if self._log_file and _can_be_rewritten(self._log_file.path):
                self._extend_log(self._log_file, progress)
        except InputError as error:
            if str(error) != self._failure:
                _log.warning("%s. The run goes on, and will keep trying to save", error)
            self._failure = str(error)
            return False
        return True

    def _write_note(self, command: str) -> None:
        if not files.is_file(self._note.path):
            say(f"Saving as it goes. If this run is killed, {self._note.path} says how to go on.")
        advice = f"The training of {self.out.name} has not finished. If it has stopped, go on with:"
        text = f"{advice}\n\n{command}\n\nRun that in {Path.cwd()}\n"
        with self._note.rewriting():
            files.write_file(self._note.path, text.encode(errors="replace"))

    def _extend_log(self, file: files.StateFile, progress: Progress) -> None:
        """Add only the new rows if possible, as a night's log takes many seconds to write."""
        with file.rewriting():
            if file.is_ours:
                new_rows = progress.rows[self._rows_written : progress.row_count]
                csv.writer(text := io.StringIO(), lineterminator="\n").writerows(new_rows)
                files.append(file.path, text.getvalue())
            else:
                self._write_log(progress, file.path)
        self._rows_written = progress.row_count

    def _write_log(self, progress: Progress, path: Path) -> None:
        write_csv(path, self._log_columns, progress.rows[: progress.row_count])


def _can_be_rewritten(path: Path) -> bool:
    """Return False for a stream, such as a pipe or /dev/stdout, which is written only once."""
    return not files.is_device(path) and path.parent not in (Path("/dev"), Path("/dev/fd"))
