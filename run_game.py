"""Starts Drillyard, after installing into `.venv` whatever it lacks.

    python run_game.py            open the window
    python run_game.py test       run the tests
    python run_game.py --help     list the other commands

This file uses the standard library only, and must still parse on a Python too old for the game.
"""

import importlib.metadata
import os
import re
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path
from typing import NoReturn

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
UNFINISHED = VENV / "install-unfinished"  # this file exists while an install is incomplete
OLDEST_PYTHON = (3, 11)
SAFEST_PYTHON = "3.13"  # the newest for which numba has a wheel on an Intel Mac
PIP_OPTIONS = ["--disable-pip-version-check", "--no-input"]
ORGANISERS_COMMANDS = "serve", "invite", "backup", "restore", "password", "bench"
EXTRAS = {  # the optional dependencies that each command or option needs
    "test": ["dev", "lab", "envs", "cluster", "club"],
    "bench": ["dev", "envs"],
    "lab": ["lab"],
    "gym": ["envs"],
    "--cluster": ["cluster"],
    **{f"club {name}": ["club"] for name in ORGANISERS_COMMANDS},
}


def say(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def fail(message: str) -> NoReturn:
    say(message)
    sys.exit(1)


def requirements(*arguments: str) -> "list[str]":
    """Return the requirements in pyproject.toml that these command-line arguments need."""
    import tomllib

    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    command = arguments[: 2 if arguments[:1] == ("lab",) else 1]
    command = (" ".join(arguments[:2]),) if command == ("club",) else command
    words = [*command, *(word.partition("=")[0] for word in arguments if word[:2] == "--")]
    names = [name for word in words for name in EXTRAS.get(word, [])]
    extras = [project["optional-dependencies"][name] for name in names]
    lines = [line.partition(";") for group in [project["dependencies"], *extras] for line in group]
    # A marker, such as `; python_version < '3.15'`, limits a requirement to some Pythons.
    python = f"{sys.version_info[0]}.{sys.version_info[1]}"
    return [requirement for requirement, _, marker in lines if within(python, marker)]


def installed_version(name: str) -> "str | None":
    try:
        return importlib.metadata.version(name)
    except importlib.metadata.PackageNotFoundError:
        return None


def numbers(version: str) -> "list[int]":
    """Return a version's first three numbers, padded with zeros, for comparing versions."""
    return ([int(part) for part in re.findall(r"\d+", version)] + [0, 0])[:3]


def within(version: str, bounds: str) -> bool:
    """Return whether `version` keeps to every `>=` and `<` in the text `bounds`."""
    return all(
        (numbers(version) >= numbers(bound)) == (operator == ">=")
        for operator, bound in re.findall(r"(>=|<)[ ']*([\d.]+)", bounds)
    )


def name_of(requirement: str) -> str:
    return re.split(r"[<>\[]", requirement)[0]


def satisfied(requirement: str) -> bool:
    """Return whether this Python meets a requirement such as `pymunk>=7.4,<7.5`."""
    version = installed_version(name_of(requirement))
    return version is not None and within(version, requirement)


def check_one_pygame() -> None:
    """Exit with advice if both pygame and pygame-ce are installed.

    The two packages overwrite each other's files, so removing only one breaks the other.
    """
    if installed_version("pygame") and installed_version("pygame-ce"):
        fail(
            "Both pygame and pygame-ce are installed, and they damage each other. To repair:\n"
            f'  "{sys.executable}" -m pip uninstall -y pygame pygame-ce\n'
            "Then start Drillyard again."
        )


def venv_python() -> Path:
    return VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")


def in_venv() -> bool:
    return Path(sys.prefix).resolve() == VENV.resolve()


def venv_is_sound() -> bool:
    """Return False if `.venv` is missing or half built, or if its Python is too old or is gone."""
    faults = f"sys.version_info < {OLDEST_PYTHON} or sys.prefix == sys.base_prefix"
    if UNFINISHED.exists():  # the player may have been told to come back with another Python
        faults += f" or sys.version != {sys.version!r}"
    probe = f"import sys; sys.exit({faults})"
    try:
        return subprocess.run([venv_python(), "-c", probe], capture_output=True).returncode == 0
    except OSError:
        return False


def build_venv() -> None:
    import venv

    say(f"Drillyard's dependencies are missing. Setting them up in {VENV}; this happens once.")
    try:
        venv.create(VENV, clear=True, symlinks=os.name != "nt")
    except (OSError, ValueError) as error:
        fail(f"Could not create {VENV}: {error}\nMove Drillyard to a folder that you can write to.")


def succeeds(*module_and_arguments: str) -> bool:
    """Run `python -m` with these arguments, and return whether it succeeded."""
    # Standard output belongs to the game's command: with --json it must hold nothing else.
    return subprocess.call([sys.executable, "-m", *module_and_arguments], stdout=sys.stderr) == 0


def finds_no_wheel(*wanted: str) -> bool:
    """Return whether pip cannot find prebuilt wheels that satisfy all the `wanted` requirements."""
    trial = ["--dry-run", "--ignore-installed", "--only-binary=:all:", "--retries=0"]
    command = [sys.executable, "-m", "pip", "install", *PIP_OPTIONS, *trial, *wanted]
    complaint = subprocess.run(command, capture_output=True).stderr
    return b"No matching distribution" in complaint or b"ResolutionImpossible" in complaint


def remedy(needed: "list[str]") -> str:
    """Return advice for the player after an install of the `needed` requirements has failed."""
    if finds_no_wheel("pip"):  # pip has a wheel for every system, so the index is unreachable
        return "Check the connection and start again."
    if not finds_no_wheel(*needed):
        return "Start again to try once more."
    system = sysconfig.get_platform()
    build = "the x64 build (on ARM too)" if system.startswith("win") else "a 64-bit build"
    return (
        f"A dependency has no ready-made package for Python {sys.version.split()[0]} on {system}. "
        f"Install {build} of Python {SAFEST_PYTHON} from https://www.python.org/downloads/ "
        "and start run_game.py with that."
    )


def install(needed: "list[str]", missing: "list[str]") -> None:
    """Install the `needed` requirements into the `.venv` that this Python is running in.

    After an interrupted install everything is installed again, since what it left may be damaged.
    """
    repair = UNFINISHED.exists()
    if repair:
        say("The last install did not finish. Installing Drillyard's dependencies again.")
    else:
        say(f"Installing missing dependencies into {VENV}: {', '.join(map(name_of, missing))}")
    try:
        UNFINISHED.touch()
    except OSError as error:
        fail(f"Could not write to {VENV}: {error.strerror}")
    if not installed_version("pip") and not succeeds("ensurepip"):
        fail("This Python cannot set up pip. On Debian and Ubuntu, install python3-venv.")
    # An older wheel is better than a newer source package, which would need a compiler.
    options = [*PIP_OPTIONS, "--prefer-binary"] + ["--ignore-installed"] * repair
    if not succeeds("pip", "install", *options, *needed):
        fail(f"The install failed; pip's message is above. {remedy(needed)}")
    UNFINISHED.unlink()
    importlib.invalidate_caches()


def hand_over(arguments: "list[str]") -> NoReturn:
    """Run this script again with the same arguments in the `.venv`'s Python. Never returns."""
    command = [str(venv_python()), str(ROOT / "run_game.py"), *arguments]
    if os.name != "nt":
        os.execv(command[0], command)
    signal.signal(signal.SIGINT, lambda *_: None)  # the child gets Ctrl-C too, and saves first
    sys.exit(subprocess.call(command))


def run(arguments: "list[str]") -> None:
    if arguments[:1] == ["test"]:
        sys.exit(subprocess.call([sys.executable, "-m", "pytest", *arguments[1:]], cwd=ROOT))
    sys.path.insert(0, str(ROOT))
    from game.start import main

    main()  # given no arguments it reads sys.argv, and on Windows expands its wildcards


def launch(arguments: "list[str]") -> None:
    """Install any missing dependencies, switching to `.venv` if need be, and run the command."""
    if sys.version_info[:2] < OLDEST_PYTHON:
        fail(
            f"Drillyard needs Python {OLDEST_PYTHON[0]}.{OLDEST_PYTHON[1]} or newer, and this is "
            f"{sys.version.split()[0]}. Install it from https://www.python.org/downloads/ "
            "and start run_game.py with that."
        )
    check_one_pygame()
    needed = requirements(*arguments)
    missing = [requirement for requirement in needed if not satisfied(requirement)]
    if in_venv():
        if missing or UNFINISHED.exists():
            install(needed, missing)
    elif missing:
        if not venv_is_sound():
            build_venv()
        hand_over(arguments)
    run(arguments)


if __name__ == "__main__":
    try:
        launch(sys.argv[1:])
    except KeyboardInterrupt:
        say("Stopped. Start again to carry on.")
        sys.exit(130)
