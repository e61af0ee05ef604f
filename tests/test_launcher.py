"""The launcher, on a stand-in project whose one dependency installs from a local folder."""

import ast
import json
import os
import shutil
import subprocess
import sys
import venv
import zipfile
from pathlib import Path

import pytest

import run_game
from tests.helpers import ROOT, python

PYPROJECT = """
[project]
dependencies = ["stand-in>=1.0,<2"]
[project.optional-dependencies]
dev = ["stand-in-extra>=1"]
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


def test_it_installs_what_is_missing_and_carries_on_also_after_an_interruption(tmp_path):
    project, wheels = tmp_path / "my game é", tmp_path / "wheels"
    (project / "game").mkdir(parents=True)
    wheels.mkdir()
    shutil.copy(ROOT / "run_game.py", project)
    (project / "pyproject.toml").write_text(PYPROJECT)
    (project / "game" / "__init__.py").touch()
    (project / "game" / "cli.py").write_text(
        "import stand_in\ndef main(a): print(stand_in.WORD, *a)"
    )
    (project / ".venv" / BIN).mkdir(parents=True)  # interrupted while creating it

    def launch(*arguments):
        offline = {"PIP_NO_INDEX": "1", "PIP_FIND_LINKS": str(wheels)}
        return python(project / "run_game.py", *arguments, cwd=tmp_path, **offline)

    failed = launch()
    assert (failed.returncode, "The install failed" in failed.stderr) == (1, True)
    for name in ("stand_in", "stand_in_extra"):
        write_wheel(wheels, name)
    assert launch("train", "a b").stdout == "ready train a b\n"
    assert launch().stderr == ""

    next((project / ".venv").rglob("stand_in.py")).write_text("half a fi")
    (project / ".venv" / run_game.UNFINISHED.name).touch()
    repaired = launch()
    assert (repaired.stdout, "did not finish" in repaired.stderr) == ("ready\n", True)
    assert "stand-in-extra" in launch("bench").stderr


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
@pytest.mark.parametrize("source", ["wheel", "git"])
def test_an_installed_copy_runs_from_any_folder(tmp_path, source):
    venv.create(tmp_path / "venv", with_pip=True)
    pip, drillyard = (tmp_path / "venv" / BIN / name for name in ("pip", "drillyard"))
    target = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        subprocess.run([pip, "wheel", "--no-deps", "-w", tmp_path, ROOT], check=True)
        [target] = Path(tmp_path).glob("*.whl")
    subprocess.run([pip, "install", target], check=True)
    command = [drillyard, "train", "flag", "--out", "t.json", "--seconds", "11", "--json"]
    assert json.loads(subprocess.check_output(command, cwd=tmp_path))["ticks"] == 330
    window = "from game.ui.benchmark import at_menu; at_menu()"
    subprocess.run([pip.with_name("python"), "-c", window], cwd=tmp_path, check=True)
