"""Whatever file a command replaces goes to the trash, and the command says so."""

import os
import tempfile
from pathlib import Path

import pytest

from game.errors import InputError
from game.storage import files, trash
from game.storage.teams import save_team
from tests.game.storage.test_opennero import PLAIN
from tests.helpers import ROOT, shipped, slow_but_for

PRECIOUS = b"# typed by hand\n"
OUTPUTS = {
    "train flag --seconds 1 --out level.toml --log marks.csv": ["level.toml", "marks.csv"],
    "train duel --generations 0 --out old.json": ["old.json"],
    "evaluate marksmen flag --size 1 --trace old.csv": ["old.csv"],
    "explain rookies --out old.svg": ["old.svg"],
    "battle rifles bats --size 1 --replay old.replay": ["old.replay"],
    "army rifles=1 bats=1 --out notes.txt": ["notes.txt"],
    "import nero.txt --out old": ["old"],
    "lab xor --runs 1 --jobs 1 --out xor": ["xor/runs.csv", "xor/summary.md", "xor/plot.svg"],
    "screens --only settings --size 1024x600 --out shots": ["shots/settings-1024x600.png"],
    "trailer --out old.gif": ["old.gif"],
}
QUICK = [line for line in OUTPUTS if not line.startswith(("lab", "trailer"))]


@pytest.mark.parametrize("line", slow_but_for(QUICK, OUTPUTS))
def test_every_output_keeps_what_it_replaces(drillyard, line):
    Path("nero.txt").write_text(PLAIN)
    paths = [Path(name).resolve() for name in OUTPUTS[line]]
    for path in paths:
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(PRECIOUS)
    result = drillyard(line)
    assert result.status == 0, result.err
    items = trash.contents()
    assert sorted(item.origin for item in items) == sorted(paths)
    for item in items:
        assert str(item.listing.path) in result.err
        assert item.origin.read_bytes() != PRECIOUS
        assert trash.restore(item).read_bytes() == item.origin.read_bytes() == PRECIOUS


@pytest.mark.slow
def test_a_study_that_is_reported_again_unchanged_needs_no_copy(drillyard):
    for _ in range(2):
        assert drillyard("lab xor --runs 1 --jobs 1 --out xor").status == 0
    assert trash.contents() == []


def test_no_module_writes_a_file_by_itself():
    """Only `storage.files` keeps what it replaces. The lab's peer writes in a temporary folder."""
    calls = ".write_text(", ".write_bytes(", '.open("w', "shutil.copy", "shutil.move", "os.replace("
    sources = {path: path.read_text("utf-8") for path in (ROOT / "game").rglob("*.py")}
    writers = {
        path.relative_to(ROOT / "game").as_posix()
        for path, source in sources.items()
        if any(call in source.replace('os.devnull).open("w', "") for call in calls)
    }
    assert writers == {"storage/files.py", "lab/peer.py"}


def test_moving_and_copying_keep_what_they_replace(tmp_path):
    for text in ("first", "second", "third"):
        (tmp_path / text).write_text(text)
    files.copy(tmp_path / "second", tmp_path / "first")
    files.move(tmp_path / "third", tmp_path / "first")
    assert {item.listing.path.read_text() for item in trash.contents()} == {"first", "second"}


def test_a_state_file_keeps_only_what_others_wrote(tmp_path):
    one, other = (files.StateFile(tmp_path / "state") for _ in range(2))
    for state, text in ((one, "a"), (one, "b"), (other, "c"), (other, "d"), (one, "e")):
        with state.rewriting():
            files.write_file(state.path, text)
    assert {item.listing.path.read_text() for item in trash.contents()} == {"b", "d"}


def test_a_write_that_fails_leaves_no_copy(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError

    (path := tmp_path / "open elsewhere.csv").write_bytes(PRECIOUS)
    monkeypatch.setattr(Path, "replace", refuse)
    with pytest.raises(InputError, match="cannot be written"):
        save_team(shipped("rookies"), path)
    assert (trash.contents(), path.read_bytes()) == ([], PRECIOUS)


@pytest.mark.skipif(os.name == "nt", reason="needs POSIX permissions")
def test_the_copy_of_a_private_file_is_private(tmp_path):
    descriptor, name = tempfile.mkstemp(dir=tmp_path)
    os.write(descriptor, PRECIOUS)
    os.close(descriptor)
    files.write_file(Path(name), "new")
    assert [item.listing.path.stat().st_mode & 0o777 for item in trash.contents()] == [0o600]
