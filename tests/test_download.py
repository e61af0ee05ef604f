"""The Linux download, built and then used as a player would use it."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from game import VERSION
from tests.helpers import ROOT, python


def test_a_build_that_lacks_a_program_names_it(tmp_path):
    built = python(ROOT / "packaging/build.py", "windows", "--out", tmp_path, PATH="")
    assert (built.returncode, "needs the program micromamba" in built.stderr) == (2, True)


@pytest.mark.slow
@pytest.mark.acceptance
@pytest.mark.skipif(
    sys.platform != "linux" or not shutil.which("micromamba"),
    reason="it needs Linux and micromamba",
)
def test_the_download_trains_with_an_empty_environment_and_compiles_nothing(tmp_path):
    build = [sys.executable, ROOT / "packaging/build.py", "linux", "--out", tmp_path]
    archive = Path(subprocess.check_output(build, text=True).strip())
    assert archive.stat().st_size < 160e6
    shutil.unpack_archive(archive, tmp_path / "my games é")
    folder, home = tmp_path / "my games é/Drillyard", tmp_path / "home"
    for program in (folder / "drillyard", *folder.glob("python/bin/*")):
        program.chmod(0o755)  # unlike a real unzipper, Python's drops the files' modes
    before = sorted(folder.rglob("*"))

    command = [
        folder / "drillyard",
        "train",
        "flag",
        "--seconds",
        "20",
        "--out",
        "t.json",
        "--json",
    ]
    trained = subprocess.check_output(command, cwd=tmp_path, env={"HOME": str(home)})
    assert json.loads(trained)["ticks"] == 600
    assert (list(home.rglob("*.nbc")), sorted(folder.rglob("*"))) == ([], before)
    assert f"drillyard {VERSION}" in (folder / "CONTENTS.txt").read_text("utf-8")
    assert (folder / "licences/pygame-ce/LGPL.txt").exists()
    assert not list(folder.rglob("freesansbold.ttf"))
