"""Where compiled kernels are kept, so that none can go stale.

numba notices a change only in a kernel's own file, not in a helper or a constant that it imports.
So a module's folder is named after its source and that of every module that it draws on.
"""

import hashlib
import os
import re
import tempfile
from functools import cache
from pathlib import Path

import platformdirs

_IMPORT = re.compile(rb"(?m)^(?:from ([\w.]+) )?import (\([^)]*\)|.*)")


@cache
def cache_folder(module: str, source: Path) -> Path | None:
    """The folder for the kernels of a module, or None if that place is not writable."""
    package = module.partition(".")[0]
    roots = {package: source.parents[module.count(".")], "evolution": Path(__file__).parents[2]}
    digest, waiting, seen = hashlib.blake2b(digest_size=8), [source], {source}
    for path in waiting:
        text, imported = _read(path, *roots.items())
        digest.update(text)
        waiting += [each for each in imported if each not in seen]
        seen.update(imported)
    try:
        root = os.environ.get("NUMBA_CACHE_DIR") or platformdirs.user_cache_dir("drillyard", False)
        folder = Path(root) / f"{module}-{digest.hexdigest()}"
        folder.mkdir(parents=True, exist_ok=True)
        tempfile.TemporaryFile(dir=folder).close()
    except (OSError, RuntimeError):  # RuntimeError: the user has no home folder
        return None
    return folder


@cache
def _read(source: Path, *roots: tuple[str, Path]) -> tuple[bytes, list[Path]]:
    """A file's bytes, and the files that it imports from the packages under these `roots`."""
    text, packages, imported = source.read_bytes(), dict(roots), set()
    for origin, names in _IMPORT.findall(text):
        for name in re.findall(rb"[\w.]+", names):
            parts = (origin + b"." + name).decode().strip(".").split(".")
            if root := packages.get(parts[0]):  # the name is a module, or else something in one
                path = root.joinpath(*parts)
                choices = [path.with_suffix(".py"), path / "__init__.py"]
                choices += [path.parent.with_suffix(".py"), path.parent / "__init__.py"]
                imported.update([each for each in choices if each.is_file()][:1])
    return text, sorted(imported)
