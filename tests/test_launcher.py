"""The launcher, on a stand-in project whose one dependency installs from a local folder."""

import ast
import functools
import json
import os
import shutil
import subprocess
import sys
import tomllib
import venv
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement

import run_game
from game.storage.teams import save_team
from tests.helpers import ROOT, own, python

PYPROJECT = """
[project]
dependencies = ["stand-in>=1.0,<2"]
[project.optional-dependencies]
dev = ["stand-in-extra>=1"]
envs = []
"""
BIN = "Scripts" if os.name == "nt" else "bin"


def write_wheel(folder, name):
    with zipfile.ZipFile(folder / f"{name}-1.0-py3-none-any.whl", "w") as wheel:
        info = f"{name}-1.0.dist-info"
        wheel.writestr(f"{name}.py", "WORD = 'ready'\n")
        wheel.writestr(f"{info}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: 1.0\n")
        wheel.writestr(
            f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
        )
        wheel.writestr(f"{info}/RECORD", "")


def write_source(folder, name, version):
    """A release with no wheel, which cannot be built."""
    with zipfile.ZipFile(folder / f"{name}-{version}.zip", "w") as source:
        source.writestr(
            f"{name}-{version}/pyproject.toml",
            '[build-system]\nrequires = []\nbuild-backend = "a_compiler"\n',
        )


@pytest.fixture
def wheels(tmp_path):
    (tmp_path / "wheels").mkdir()
    return tmp_path / "wheels"


@pytest.fixture
def project(tmp_path):
    project = tmp_path / "my game é"
    (project / "game").mkdir(parents=True)
    for file in ("run_game.py", "game/__init__.py", "game/start.py"):
        shutil.copy(ROOT / file, project / file)
    (project / "pyproject.toml").write_text(PYPROJECT)
    (project / "game" / "cli.py").write_text(
        "import sys, stand_in\ndef main(a): print(stand_in.WORD, *a or sys.argv[1:])"
    )
    return project


@pytest.fixture
def launch(tmp_path, project, wheels):
    offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(wheels)}
    return functools.partial(python, project / "run_game.py", cwd=tmp_path, **offline)


def test_it_installs_what_is_missing_and_carries_on_also_after_an_interruption(
    project, wheels, launch
):
    (project / ".venv" / BIN).mkdir(parents=True)  # interrupted while creating it
    failed = launch()
    assert (failed.returncode, "Check the connection" in failed.stderr) == (1, True)
    for name in ("stand_in", "stand_in_extra"):
        write_wheel(wheels, name)
    assert launch("train", "a b").stdout == "ready train a b\n"
    assert launch().stderr == ""

    next((project / ".venv").rglob("stand_in.py")).write_text("half a fi")
    (project / ".venv" / run_game.UNFINISHED.name).touch()
    repaired = launch()
    assert (repaired.stdout, "did not finish" in repaired.stderr) == ("ready\n", True)
    assert "stand-in-extra" in launch("bench").stderr


@pytest.mark.slow
def test_it_names_a_python_where_there_is_no_wheel_and_takes_an_older_wheel(wheels, launch):
    write_wheel(wheels, "pip")  # so the index is in reach
    write_source(wheels, "stand_in", "1.5")
    failed = launch()
    rescue_work = failed.stderr.splitlines()[-1]
    assert (failed.returncode, "connection" in rescue_work) == (1, False)
    assert "of Python 3.13 from" in rescue_work
    write_wheel(wheels, "stand_in")
    assert launch().stdout == "ready\n"


@pytest.mark.parametrize(
    ("system", "lacking", "words"),
    [
        ("win-arm64", ["numba"], "Install the x64 build"),
        ("macosx-10.15-universal2", ["numba"], "Install a 64-bit build"),
        ("win-amd64", [], "Start again"),
    ],
)
def test_the_remedy_for_a_failed_install_fits_its_cause(monkeypatch, system, lacking, words):
    monkeypatch.setattr(run_game.sysconfig, "get_platform", lambda: system)
    monkeypatch.setattr(run_game, "finds_no_wheel", lambda name: name in lacking)
    assert words in run_game.remedy(["numba"])


def test_another_python_takes_over_from_one_whose_install_failed(tmp_path, monkeypatch):
    monkeypatch.setattr(run_game, "VENV", tmp_path / "venv")
    monkeypatch.setattr(run_game, "UNFINISHED", tmp_path / "unfinished")
    run_game.build_venv()
    run_game.UNFINISHED.touch()
    assert run_game.venv_is_sound()
    monkeypatch.setattr(sys, "version", "another")
    assert not run_game.venv_is_sound()
    run_game.UNFINISHED.unlink()
    assert run_game.venv_is_sound()


BROKEN_WINDOWS = """
import ctypes, pkgutil, runpy, sys, tomllib
import run_game  # its imports must not see the pretence
def load(name):
    if {missing}:
        raise FileNotFoundError(name)
ctypes.CDLL, sys.platform, sys.modules["game.cli"] = load, "win32", None
"""
WAYS_IN = {
    "launcher": "runpy.run_path('run_game.py', run_name='__main__')",
    "command": "project = tomllib.load(open('pyproject.toml', 'rb'))['project']\n"
    "pkgutil.resolve_name(project['scripts']['drillyard'])()",
}


@pytest.mark.parametrize("way_in", WAYS_IN)
@pytest.mark.parametrize("missing", [True, False])
def test_the_visual_c_runtime_is_named_if_it_is_what_is_missing(way_in, missing):
    result = python("-c", BROKEN_WINDOWS.format(missing=missing) + WAYS_IN[way_in])
    assert result.returncode == 1
    assert ("Visual C++" in result.stderr, "Traceback" in result.stderr) == (missing, not missing)


def test_it_parses_on_python_3_9_and_says_what_to_install(monkeypatch, capsys):
    ast.parse((ROOT / "run_game.py").read_text(encoding="utf-8"), feature_version=(3, 9))
    monkeypatch.setattr(sys, "version_info", (3, 9, 0))
    with pytest.raises(SystemExit):
        run_game.launch([])
    assert "needs Python 3.11 or newer" in capsys.readouterr().err


def test_it_names_the_repair_when_both_pygames_are_installed(tmp_path):
    (tmp_path / "pygame-2.6.1.dist-info").mkdir()
    (tmp_path / "pygame-2.6.1.dist-info" / "METADATA").write_text("Name: pygame\nVersion: 2.6.1\n")
    result = python("run_game.py", PYTHONPATH=str(tmp_path))
    assert (result.returncode, "uninstall -y pygame pygame-ce" in result.stderr) == (1, True)


@pytest.mark.parametrize(
    ("version", "expected"), [("7.4", True), ("7.4.12", True), ("7.5.0", False), ("7.3.9", False)]
)
def test_it_checks_versions(monkeypatch, version, expected):
    monkeypatch.setattr(run_game, "installed_version", {"pymunk": version}.get)
    assert run_game.satisfied("pymunk>=7.4,<7.5") == expected


@pytest.mark.slow
@pytest.mark.parametrize("source", [pytest.param("wheel", marks=pytest.mark.acceptance), "git"])
def test_an_installed_copy_runs_from_any_folder(tmp_path, source):
    venv.create(tmp_path / "venv", with_pip=True)
    pip, drillyard = (tmp_path / "venv" / BIN / name for name in ("pip", "drillyard"))
    target = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        subprocess.run([pip, "wheel", "-q", "--no-deps", "-w", tmp_path, ROOT], check=True)
        [target] = Path(tmp_path).glob("*.whl")
    subprocess.run([pip, "install", "-q", target], check=True)
    command = [drillyard, "train", "flag", "--out", "t.json", "--seconds", "11", "--json"]
    assert json.loads(subprocess.check_output(command, cwd=tmp_path))["ticks"] == 330
    window = "from game.ui.app import App; app = App(0, (1024, 640)); app.frame(0.1); app.close()"
    subprocess.run([pip.with_name("python"), "-c", window], cwd=tmp_path, check=True)

    # The tournament's report needs the templates in assets/templates.
    (entries := tmp_path / "entries").mkdir()
    for name in ("Owls", "Foxes"):
        save_team(own("rifles", name=name), entries / f"{name}.json")
    command = [drillyard, "tournament", entries, "--size", "3", "--jobs", "1", "--out", "final"]
    subprocess.run(command, cwd=tmp_path, check=True)
    report = (tmp_path / "final" / "report.html").read_text(encoding="utf-8")
    assert "Owls" in report and "Foxes" in report


@pytest.mark.parametrize("version", ["3.11", "3.14", "3.15", "3.16"])
def test_it_reads_every_requirement_as_pip_does(monkeypatch, version):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    groups = [project["dependencies"], *project["optional-dependencies"].values()]
    listed = [Requirement(line) for group in groups for line in group]
    expected = {
        each.name: each.specifier
        for each in listed
        if not each.marker or each.marker.evaluate({"python_version": version})
    }
    monkeypatch.setattr(sys, "version_info", (*map(int, version.split(".")), 0))
    needed = run_game.requirements("test")
    assert {run_game.name_of(line): Requirement(line).specifier for line in needed} == expected
    assert {bound.operator for each in listed for bound in each.specifier} == {">=", "<"}
    assert ("pettingzoo" in expected) == (version < "3.15")


@pytest.mark.parametrize("name", ["numba", "pymunk", "pygame-ce"])
def test_a_package_whose_private_parts_are_used_has_a_cap(name):
    [line] = [line for line in run_game.requirements() if run_game.name_of(line) == name]
    assert "<" in line and run_game.satisfied(line)


def test_a_study_can_need_an_extra_of_its_own(monkeypatch):
    monkeypatch.setattr(sys, "version_info", (3, 13, 0))
    extra = set(run_game.requirements("lab", "gym")) - set(run_game.requirements("lab", "xor"))
    assert {run_game.name_of(line) for line in extra} == {"gymnasium", "pettingzoo"}


def test_the_commands_and_the_window_start_without_any_extra():
    loaded = python("-c", "import sys, game.cli, game.ui.app; print(*sys.modules)").stdout.split()
    extras = {
        "neat",
        "scipy.stats",
        "matplotlib",
        "gymnasium",
        "pettingzoo",
        "distributed",
        "pytest",
    }
    assert "game.ui.app" in loaded and not extras & set(loaded)
