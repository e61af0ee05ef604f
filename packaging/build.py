"""Builds a download that needs no Python: `python packaging/build.py SYSTEM --out FOLDER`.

It runs on x86-64 Linux with micromamba, and the Windows build also needs Wine. It fetches its other
tools into a temporary folder, and writes one zip that holds the folder `Drillyard`.
"""

import argparse
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from launchers import add_launchers
from notices import add_notices
from runtime import add_bytecode, add_game, add_kernels, add_python
from systems import SYSTEMS, System
from workshop import Workshop


def build(system: System, out: Path) -> Path:
    """Build the download for `system`, and return the path of its zip in the folder `out`."""
    with tempfile.TemporaryDirectory(prefix="drillyard-") as scratch:
        print("Fetching the tools.", file=sys.stderr)
        shop = Workshop(Path(scratch), system)
        print("Gathering Python and the game.", file=sys.stderr)
        conda_packages = add_python(shop)
        version = add_game(shop)
        add_notices(shop, conda_packages)
        add_launchers(shop, version)
        add_bytecode(shop)
        if system.ships_kernels:
            print("Compiling the kernels, which takes a minute or two.", file=sys.stderr)
            add_kernels(shop)
        packed = _zip(shop.download, Path(scratch, f"Drillyard-{version}-{system.name}.zip"))
        return Path(shutil.move(packed, out / packed.name))


def _zip(folder: Path, path: Path) -> Path:
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
        for each in sorted(filter(Path.is_file, folder.rglob("*"))):
            each.chmod(0o755 if each.stat().st_mode & 0o100 else 0o644)
            archive.write(each, each.relative_to(folder.parent))
    return path


def main() -> None:
    """Read the command line, build, and print the zip's path."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("system", choices=SYSTEMS)
    parser.add_argument("--out", type=Path, default=Path("dist"), help="the folder for the zip")
    arguments = parser.parse_args()
    for program in ["micromamba", *["wine"] * (arguments.system == "windows")]:
        if not shutil.which(program):
            parser.error(f"this build needs the program {program}, which is not on the PATH")
    try:
        arguments.out.mkdir(parents=True, exist_ok=True)
        print(build(SYSTEMS[arguments.system], arguments.out))
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"The build failed: {error}")


if __name__ == "__main__":
    main()
