"""Adds what a player double-clicks, and the `drillyard` command, for each system."""

import plistlib
import shutil
from pathlib import Path

from systems import MACOS, PYTHON, WINDOWS
from workshop import FILES, PROJECT, Workshop


def add_launchers(shop: Workshop, version: str) -> None:
    """Add the launchers and their icon."""
    if shop.system == WINDOWS:
        _add_windows_programs(shop)
        return
    _add_script(shop.download / "drillyard", shop.system.python_folder)
    if shop.system == MACOS:
        _add_app(shop, version)
    else:
        _draw_icon(shop, shop.download / "icon.png")
        shutil.copy(FILES / "Drillyard.desktop", shop.download)
        (shop.download / "Drillyard.desktop").chmod(0o755)


def _add_script(path: Path, python_folder: str) -> None:
    script = (FILES / "drillyard.sh").read_text("utf-8")
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(script.replace("@PYTHON@", f"{python_folder}/bin/python{PYTHON}"), "utf-8")
    path.chmod(0o755)


def _add_app(shop: Workshop, version: str) -> None:
    contents = shop.download / "Drillyard.app/Contents"
    _add_script(contents / "MacOS/drillyard", "../Resources/python")
    _draw_icon(shop, contents / "Resources/icon.icns")
    facts = {
        "CFBundleExecutable": "drillyard",
        "CFBundleIconFile": "icon",
        "CFBundleIdentifier": "game.drillyard",
        "CFBundleName": "Drillyard",
        "CFBundlePackageType": "APPL",
        "CFBundleShortVersionString": version,
        "LSArchitecturePriority": ["arm64"],  # a script would otherwise ask for Rosetta
        "LSMinimumSystemVersion": "14.0",
        "NSBonjourServices": ["_drillyard._tcp"],
        "NSHighResolutionCapable": True,
        "NSLocalNetworkUsageDescription": "Drillyard looks for your friend's game.",
    }
    (contents / "Info.plist").write_bytes(plistlib.dumps(facts))


def _add_windows_programs(shop: Workshop) -> None:
    """Add `Drillyard.exe`, which has no console, and `drillyard.com`, which is for commands.

    Windows prefers the second when `drillyard` is typed, and then waits for it to finish.
    """
    icon, script, resource = (shop.scratch / f"icon.{ending}" for ending in ("ico", "rc", "o"))
    _draw_icon(shop, icon)
    script.write_text(f'1 ICON "{icon}"\n', "utf-8")
    shop.tool("x86_64-w64-mingw32-windres", "--preprocessor=cat", script, resource)
    gcc = (
        "x86_64-w64-mingw32-gcc",
        "-Os",
        "-s",
        "-Wall",
        "-Werror",
        "-municode",
        FILES / "launcher.c",
    )
    shop.tool(*gcc, "-lshlwapi", "-o", shop.download / "drillyard.com")
    windowed = "-mwindows", "-DWINDOWED", resource
    shop.tool(*gcc, *windowed, "-lshlwapi", "-o", shop.download / "Drillyard.exe")


def _draw_icon(shop: Workshop, path: Path) -> None:
    drawing = PROJECT / "assets/art/side/head-round.svg"
    shop.tool("python", "-I", FILES / "draw_icon.py", drawing, path)
