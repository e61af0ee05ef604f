import logging

import pytest

from game import logs
from game.errors import InputError

LOG = logging.getLogger("game.anything")


@pytest.mark.parametrize(
    ("asked", "heard"), [("", ["Warning: 100%"]), ("INFO", ["Info: a", "Warning: 100%"])]
)
def test_the_terminal_gets_warnings_and_more_only_on_request(monkeypatch, asked, heard):
    monkeypatch.setenv(logs.LEVEL_SWITCH, asked)
    with logs.to_terminal((lines := []).append):
        LOG.debug("b")
        LOG.info("a")
        LOG.warning("%s", "100%")
    LOG.warning("too late")
    assert lines == heard


def test_the_file_gets_more_than_the_terminal_and_stays_small(tmp_path):
    with logs.to_terminal((lines := []).append), logs.to_file(tmp_path / "logs" / "a.log") as path:
        for _ in range(400):
            LOG.info("é" * 5_000)
    assert (lines, "INFO game.anything: éé" in path.read_text("utf-8")) == ([], True)
    assert sum(each.stat().st_size for each in path.parent.iterdir()) < 2_100_000


def test_a_log_file_that_cannot_be_written_stops_nothing(tmp_path):
    (tmp_path / "file").touch()
    with logs.to_file(tmp_path / "file" / "a.log") as path:
        assert path is None


def test_an_unknown_level_is_named(monkeypatch):
    monkeypatch.setenv(logs.LEVEL_SWITCH, "loud")
    with pytest.raises(InputError, match="unknown level 'loud'"), logs.to_terminal(print):
        pass
