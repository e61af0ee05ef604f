"""The data that comes with the program."""

import re
from pathlib import Path


def bundled(folder: str) -> Path:
    """Return the path of the bundled folder `assets` or `levels`.

    The folder is inside the package when the game is installed, and beside it in a checkout.
    """
    package = Path(__file__).resolve().parent
    return package / folder if (package / folder).is_dir() else package.parent / folder


def art_file(name: str) -> tuple[list[float], str]:
    """Return a drawing from `assets/art`: its left, top, width and height, and its SVG markup."""
    source = (bundled("assets") / f"art/{name}.svg").read_text("utf-8")
    [(frame, inside)] = re.findall(r'viewBox="(.*?)">(.*)</svg>', source, re.DOTALL)
    return list(map(float, frame.split())), inside
