"""The temporary folder in which a download is built, and the tools that build it."""

import json
import os
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

from systems import PYTHON, WINDOWS, System

FILES = Path(__file__).resolve().parent / "files"
PROJECT = FILES.parents[1]


class CondaPackage(NamedTuple):
    """A package from conda-forge, and the `folder` that it is unpacked in."""

    name: str
    version: str
    licence: str
    folder: Path


class Workshop:
    """Installs the tools in `scratch`, and names the folders of the download for `system`."""

    def __init__(self, scratch: Path, system: System) -> None:
        self.scratch, self.system = scratch, system
        self.download = scratch / "Drillyard"
        self.python = self.download / system.python_folder
        self.standard_library = self.python / system.standard_library
        self.site_packages = self.standard_library / "site-packages"
        compiler = ["gcc_impl_win-64"] * (system == WINDOWS)
        self.fetch("tools", "linux-64", f"python={PYTHON}", "pip", *compiler)
        self.pip("install", "pillow", "pygame-ce", "unearth")

    def fetch(self, name: str, platform: str, *wanted: str) -> list[CondaPackage]:
        """Install conda-forge's packages in the scratch folder `name`, and return all of them."""
        prefix = self.scratch / name
        places = "--root-prefix", self.scratch / "mamba", "--prefix", prefix
        source = "--platform", platform, "--override-channels", "--channel", "conda-forge"
        oldest = {"CONDA_OVERRIDE_WIN": "10", "CONDA_OVERRIDE_OSX": "14"}
        oldest["CONDA_OVERRIDE_GLIBC"] = "2.28"
        run("micromamba", "create", "--yes", *places, *source, *wanted, **oldest)
        records = (json.loads(each.read_bytes()) for each in prefix.glob("conda-meta/*.json"))
        return sorted(
            CondaPackage(r["name"], r["version"], r["license"], Path(r["extracted_package_dir"]))
            for r in records
        )

    def tool(self, name: str, *arguments: str | Path) -> None:
        """Run one of the workshop's programs."""
        run(self.scratch / "tools/bin" / name, *arguments)

    def pip(self, *arguments: str | Path) -> None:
        """Run the workshop's pip."""
        self.tool("python", "-I", "-m", "pip", *arguments)


def run(*command: str | Path, **variables: str) -> None:
    """Run a program with some more environment variables. Its output is shown if it fails."""
    environment = os.environ | variables
    # Python under Wine needs a pipe, and cannot write to a terminal or a file.
    streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    finished = subprocess.run(command, env=environment, **streams)  # type: ignore[call-overload]
    if finished.returncode:
        sys.stderr.buffer.write(finished.stdout)
    finished.check_returncode()
