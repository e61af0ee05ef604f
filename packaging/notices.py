"""Gathers a download's licences, and writes the list of what is in it."""

import shutil
import tarfile
from collections.abc import Iterable
from importlib.metadata import Distribution, distributions
from pathlib import Path

from workshop import FILES, CondaPackage, Workshop

_LICENCE_NAMES = "licen", "copying", "copyright", "notice", "authors", "ofl"
# pygame-ce's wheels hold many libraries and no licences. Its source has most of those. These
# packages from conda-forge have five more, and CONTENTS.txt gives the last two.
_OTHERS_IN_PYGAME = "alsa-lib", "harfbuzz", "libbrotlicommon", "libsndfile", "sdl2_ttf"


def add_notices(shop: Workshop, conda_packages: list[CondaPackage]) -> None:
    """Write `README.txt`, `CONTENTS.txt` and the folder `licences`.

    Raises `FileNotFoundError` if some part has no licence to copy.
    """
    folder, lines = shop.download / "licences", []
    for package in conda_packages:
        if package.licence != "blessing":  # SQLite's, which puts it in the public domain
            _keep(package.folder.glob("info/licenses/**/*"), package.folder, folder / package.name)
        lines.append(f"{package.name} {package.version}\n    {package.licence}")
    for wheel in sorted(
        distributions(path=[str(shop.site_packages)]), key=lambda w: w.name.lower()
    ):
        if wheel.name == "pygame-ce":
            _add_pygames_licences(shop, wheel.version, folder / wheel.name)
        else:
            named = (p for p in wheel.files or () if p.name.lower().startswith(_LICENCE_NAMES))
            _keep((shop.site_packages / p for p in named), shop.site_packages, folder / wheel.name)
        lines.append(f"{wheel.name} {wheel.version}\n    {_terms_of(wheel)}")
    patterns = "*.libs/*", "*/.dylibs/*", "pygame/*.dll"
    inside = sorted(each.name for pattern in patterns for each in shop.site_packages.glob(pattern))
    template = (FILES / "CONTENTS.txt").read_text("utf-8")
    contents = template.format(parts="\n".join(lines), libraries="\n".join(inside))
    (shop.download / "CONTENTS.txt").write_text(contents, "utf-8")
    shutil.copy(FILES / "README.txt", shop.download)


def _keep(files: Iterable[Path], source: Path, target: Path) -> None:
    """Copy some files from `source` into one folder. Their paths become part of their names."""
    target.mkdir(parents=True, exist_ok=True)
    for path in filter(Path.is_file, files):
        folders = (each for each in path.relative_to(source).parts[1:] if each != "licenses")
        shutil.copyfile(path, target / "-".join(folders))
    if not any(target.iterdir()):
        raise FileNotFoundError(f"{target.name} came with no licence")


def _add_pygames_licences(shop: Workshop, version: str, target: Path) -> None:
    source = shop.scratch / "pygame"
    shop.tool("unearth", f"pygame-ce=={version}", "--no-binary", "--download", source)
    with tarfile.open(next(source.iterdir())) as archive:
        target.mkdir()
        for member in archive:
            path = Path(member.name)
            if member.isfile() and (path.match("docs/licenses/*") or path.match("docs/LGPL.txt")):
                text = archive.extractfile(member)
                (target / path.name).write_bytes(text.read() if text else b"")
    if not (target / "LGPL.txt").exists():
        raise FileNotFoundError("pygame-ce's source no longer has its licence in docs/LGPL.txt")
    for each in shop.fetch("others", "linux-64", "--no-deps", *_OTHERS_IN_PYGAME):
        _keep(each.folder.glob("info/licenses/**/*"), each.folder, target / each.name)


def _terms_of(wheel: Distribution) -> str:
    """Return the name of a wheel's licence, and the address of its source if it gives one."""
    fields = wheel.metadata
    classified = [c for c in fields.get_all("Classifier", []) if c.startswith("License ::")]
    names = [*fields.get_all("License-Expression", []), *classified, *fields.get_all("License", [])]
    name = names[0].split("::")[-1].strip().splitlines()[0] if names else "See its licence"
    links = [each.partition(", ") for each in fields.get_all("Project-URL", [])]
    wanted = "source", "repository", "home", "github"
    homes = [link for word in wanted for label, _, link in links if word in label.lower()]
    return "; ".join([name, *(homes + fields.get_all("Home-page", []))[:1]])
