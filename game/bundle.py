"""The data that comes with the program."""

from pathlib import Path


def bundled(folder: str) -> Path:
    """Return the path of the bundled folder `assets` or `levels`.

    The folder is inside the package when the game is installed, and beside it in a checkout.
    """
    package = Path(__file__).resolve().parent
    return package / folder if (package / folder).is_dir() else package.parent / folder
