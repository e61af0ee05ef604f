"""On Windows, every Python uses one data folder, which gets the saves of the earlier ones."""

import os
from types import SimpleNamespace

import pytest

from game.storage import old_homes, places, trash

STORE = "Packages/PythonSoftwareFoundation.Python.{}_qbz5n2kfra8p0/LocalCache/Local/drillyard"


@pytest.fixture
def local(tmp_path, monkeypatch):
    """The AppData/Local folder of a pretended Windows."""
    folder = tmp_path / "AppData" / "Local"
    monkeypatch.delenv("DRILLYARD_HOME")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    for module in (places, old_homes):
        monkeypatch.setattr(module, "sys", SimpleNamespace(platform="win32"))
    monkeypatch.setattr("platformdirs.user_data_path", lambda name, *_: folder / name)
    return folder


def put(path, text, day=1):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    os.utime(path, (day * 86_400,) * 2)


def texts(folder):
    return {path.name: path.read_text() for path in folder.iterdir()}


def test_the_folder_is_outside_what_windows_redirects(local, tmp_path):
    old_homes.bring_saves_over()
    assert places.home() == tmp_path / "Saved Games" / "Drillyard"
    assert not places.home().exists()


def test_the_saves_of_every_python_are_brought_over(local):
    folders = [local / "drillyard", local / STORE.format("3.12"), local / STORE.format("3.11")]
    for folder, text, day in zip(folders, "abc", (2, 3, 1), strict=True):
        put(folder / "teams" / "squad-1.json", text, day)
        put(folder / "teams" / "shared.json", "same", day)
        put(folder / "settings.toml", text, day)
    old_homes.bring_saves_over()
    teams = {"squad-1.json": "b", "squad-1-2.json": "a", "squad-1-3.json": "c"}
    assert texts(places.home() / "teams") == teams | {"shared.json": "same"}
    settings = places.home() / "settings.toml"
    assert settings.read_text() == "b"
    assert [trash.restore(item).read_text() for item in trash.contents()] == ["a", "c"]
    assert settings.read_text() == "c"
    assert all((folder / "settings.toml").exists() for folder in folders)


def test_a_save_is_brought_over_only_once(local):
    put(local / "drillyard" / "teams" / "deleted.json", "a")
    old_homes.bring_saves_over()
    (places.home() / "teams" / "deleted.json").unlink()
    put(local / STORE.format("3.13") / "teams" / "late.json", "b")
    old_homes.bring_saves_over()
    assert texts(places.home() / "teams") == {"late.json": "b"}


def test_a_chosen_folder_gets_nothing(local, home, monkeypatch):
    put(local / "drillyard" / "settings.toml", "a")
    monkeypatch.setenv("DRILLYARD_HOME", str(home))
    old_homes.bring_saves_over()
    assert not home.exists()
