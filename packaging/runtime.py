"""Fills a download's Python folder: the interpreter, the game, its bytecode and its kernels."""

import shutil
from collections.abc import Iterable
from pathlib import Path

from systems import PYTHON, WINDOWS
from workshop import FILES, PROJECT, CondaPackage, Workshop, run

# The game uses none of these. Readline and the linker would also bring the GPL with them.
_UNUSED_PACKAGES = {
    *("_openmp_mutex", "ca-certificates", "ld_impl_linux-64", "libgomp", "libnsl", "libxcrypt"),
    *("ncurses", "packaging", "pip", "readline", "setuptools", "tk", "tzdata", "vc", "vcomp14"),
    *("libgcc", "wheel", "zstd"),
}
_UNUSED_MODULES = (
    *("config-*", "ensurepip", "idlelib", "lib2to3", "pydoc_data", "test", "tkinter", "turtledemo"),
    *("venv", "__pycache__", "_crypt.*", "_curses*", "_test*", "_tkinter.*", "nis.*", "readline.*"),
    "_wmi.pyd",  # it crashes Wine 8, and Python has a fallback
    *("*.a", "*.lib", "*.pdb"),
)
_UNUSED_IN_WHEELS = (
    *("bin", "numba/**/tests", "numpy/**/tests", "pygame/tests", "pygame/examples"),
    *("pygame/docs", "pymunk/examples", "pymunk/tests", "*.dist-info/direct_url.json"),
    "pygame/freesansbold.ttf",  # it is under the GPL, and the game has its own font
)


def add_python(shop: Workshop) -> list[CondaPackage]:
    """Add conda-forge's Python, and return the packages that it came from.

    Files are copied from the unpacked packages. An installed copy would have the scratch folder's
    path written into its programs, which also breaks their signatures on macOS.
    """
    fetched = shop.fetch("python", shop.system.conda_platform, f"python={PYTHON}")
    packages = [each for each in fetched if each.name not in _UNUSED_PACKAGES]
    unused = shutil.ignore_patterns(*_UNUSED_MODULES)
    for folder in (each.folder for each in packages):
        for name in (shop.system.standard_library, "DLLs"):
            if (folder / name).is_dir():
                shutil.copytree(
                    folder / name, shop.python / name, dirs_exist_ok=True, ignore=unused
                )

    def files(*patterns: str) -> list[Path]:
        return [path for each in packages for one in patterns for path in each.folder.glob(one)]

    if shop.system == WINDOWS:
        _copy(files("*.dll", "python*.exe"), shop.python)
        _add_those_needed(files("Library/bin/*.dll"), shop.python / "DLLs", shop.python)
    else:
        _copy(files(f"bin/python{PYTHON}"), shop.python / "bin")
        _add_those_needed(files("lib/*.so*", "lib/*.dylib"), shop.python / "lib", shop.python)
    return packages


def _add_those_needed(libraries: list[Path], target: Path, python: Path) -> None:
    """Copy each library that a program in the folder `python` names, directly or through another.

    A library has several names, which are links. Not every unzipper restores links, so each name
    that is needed becomes a file.
    """
    kinds = ".so", ".pyd", ".dll"
    programs = [*python.glob("bin/*"), *(p for p in python.rglob("*") if p.suffix in kinds)]
    for program in programs:
        code = program.read_bytes()
        for library in libraries:
            if library.name.encode() + b"\0" in code and not (target / library.name).exists():
                _copy([library], target)
                programs.append(library)


def _copy(files: Iterable[Path], folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for each in files:
        shutil.copy(each, folder)


def add_game(shop: Workshop) -> str:
    """Install the game and its dependencies, and return the game's version."""
    shop.pip("wheel", "--no-deps", "--wheel-dir", shop.scratch, PROJECT)
    [wheel] = shop.scratch.glob("drillyard-*.whl")
    platforms = [f"--platform={each}" for each in shop.system.wheel_platforms]
    options = "--only-binary=:all:", "--no-compile", "--no-warn-conflicts", "--upgrade"
    overlooked = ["colorama"] * (shop.system == WINDOWS)  # pip reads markers as for Linux
    shop.pip("install", *platforms, *options, "--target", shop.site_packages, wheel, *overlooked)
    for path in [
        each for pattern in _UNUSED_IN_WHEELS for each in shop.site_packages.glob(pattern)
    ]:
        shutil.rmtree(path, ignore_errors=True) if path.is_dir() else path.unlink(missing_ok=True)
    shutil.copy(FILES / "drillyard.py", shop.site_packages)
    return wheel.name.split("-")[1]


def add_bytecode(shop: Workshop) -> None:
    """Compile every module, since a read-only folder could not keep the bytecode of a first start.

    Unzipping may change the files' times, so the bytecode is not tied to them.
    """
    options = "-q", "-j0", "--invalidation-mode=unchecked-hash", "-s", str(shop.scratch)
    shop.tool("python", "-I", "-m", "compileall", *options, shop.standard_library)


def add_kernels(shop: Workshop) -> None:
    """Have the download's own Python compile the kernels into the folder that ships with them."""
    shipped = shop.site_packages / "evolution/kernels/shipped"
    shipped.mkdir()
    command: list[str | Path] = [shop.python / f"bin/python{PYTHON}"]
    variables = {"NUMBA_CACHE_DIR": str(shipped)}
    if shop.system == WINDOWS:
        command = ["wine", shop.python / "python.exe"]
        variables = {
            "NUMBA_CACHE_DIR": f"Z:{shipped}",
            "WINEPREFIX": str(shop.scratch / "wine"),
            "WINEDEBUG": "-all",
            "WINEDLLOVERRIDES": "ucrtbase=n,b;mscoree,mshtml,winedbg.exe=",
        }
        run("wine", "winecfg", "-v", "win10", **variables)
    run(*command, "-I", "-B", FILES / "compile_kernels.py", **variables)
