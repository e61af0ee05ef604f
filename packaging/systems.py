"""What differs between the downloads for the three systems."""

from typing import NamedTuple

PYTHON = "3.12"


class System(NamedTuple):
    """One system that a download can be built for."""

    name: str
    conda_platform: str
    wheel_platforms: tuple[str, ...]  # the tags that its oldest supported release accepts
    python_folder: str  # inside the download
    standard_library: str  # inside the Python folder
    ships_kernels: bool


_UNIX_LIBRARY = f"lib/python{PYTHON}"
_GLIBC = "manylinux2014_x86_64", *(f"manylinux_2_{minor}_x86_64" for minor in range(17, 29))

LINUX = System("linux", "linux-64", _GLIBC, "python", _UNIX_LIBRARY, True)
WINDOWS = System("windows", "win-64", ("win_amd64",), "python", "Lib", True)
# Only a Mac could compile its kernels, and their key in the cache names its exact release.
MACOS = System(
    "macos",
    "osx-arm64",
    ("macosx_14_0_arm64",),
    "Drillyard.app/Contents/Resources/python",
    _UNIX_LIBRARY,
    False,
)
SYSTEMS = {each.name: each for each in (LINUX, WINDOWS, MACOS)}
