import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.helpers import ROOT, python, slow_but_for

PACKAGE = {
    "code_/far/away/helper.py": "VALUE = {value}",
    "code_/far/between.py": "from code_.far.away import (\n    helper,\n)\nVALUE = helper.VALUE",
    "code_/other.py": "UNUSED = {unused}",
    "code_/user.py": "from evolution.kernels import kernel\nfrom code_.far.between import VALUE\n"
    "@kernel\ndef answer(): return VALUE\nprint(answer())\n",
}


def run_package(folder, value, unused=0, **environment):
    for name, source in PACKAGE.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        if "{" in source or not (folder / name).exists():
            (folder / name).write_text(source.format(value=value, unused=unused))
    return python("-B", "-c", "import code_.user", PYTHONPATH=str(folder), **environment)


def test_a_kernel_is_compiled_again_when_anything_that_it_imports_changes_and_only_then(tmp_path):
    cache, changes = str(tmp_path / "cache"), [(1, 0), (2, 0), (2, 1)]
    answers = [run_package(tmp_path, *each, NUMBA_CACHE_DIR=cache).stdout for each in changes]
    assert answers == ["1\n", "2\n", "2\n"]
    assert len(list((tmp_path / "cache").glob("code_.user-*"))) == 2


def test_kernels_run_with_no_writable_cache_and_write_nothing_beside_the_code(tmp_path):
    (tmp_path / "file").touch()
    nowhere = str(tmp_path / "file" / "home")
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], nowhere)
    assert run_package(tmp_path / "code", 3, **homes).stdout == "3\n"
    assert len(list((tmp_path / "code").rglob("*.*"))) == len(PACKAGE)


GENERIC = """
import sys
import numpy as np
from evolution.kernels import kernel

@kernel(inline=False)
def x_of(rows): return rows[0].x

@kernel
def both(first, second): return 10 * x_of(first) + x_of(second)

def rows(fields):
    made = np.zeros(1, np.dtype([(field, float) for field in fields], align=True))
    made["x"], made["y"] = 1, 2
    return made

print(*(both(rows("xy"), rows("yx")) if w == "both" else x_of(rows(w)) for w in sys.argv[1:]))
print(sum(x_of.stats.cache_misses.values()))
"""


@pytest.fixture
def generic(tmp_path):
    """A function that runs `GENERIC` in a new process, on tables with the given field orders.

    It returns two lines: the kernel's answers, and how many times the kernel was compiled.
    """
    (tmp_path / "generic.py").write_text(GENERIC)

    def run(*words):
        cache = str(tmp_path / "cache")
        result = python("-m", "generic", *words, PYTHONPATH=str(tmp_path), NUMBA_CACHE_DIR=cache)
        assert [line for line in result.stderr.splitlines() if "is compiling" not in line] == []
        return result.stdout.splitlines()

    return run


def test_code_that_two_processes_compiled_is_never_mixed_up(generic):
    with ThreadPoolExecutor() as threads:
        first = list(threads.map(generic, ["xy", "yx", "xy", "yx"]))
    assert [answers for answers, _ in first] == ["1.0"] * 4
    assert generic("both", "xy", "yx") == ["11.0 1.0 1.0", "0"]


DAMAGE = {
    "emptied": lambda path, other: path.write_bytes(b""),
    "cut short": lambda path, other: path.write_bytes(path.read_bytes()[:-9]),
    "zeroed inside": lambda path, other: path.write_bytes(path.read_bytes().replace(b"A", b"\0")),
    "swapped": lambda path, other: path.write_bytes(other.read_bytes()),
    "unwritable": lambda path, other: (path.unlink(), path.mkdir()),
}


@pytest.mark.parametrize("damage", slow_but_for([*DAMAGE][:1], DAMAGE))
def test_a_damaged_file_is_compiled_again(generic, tmp_path, damage):
    assert generic("xy", "yx") == ["1.0 1.0", "2"]
    DAMAGE[damage](*tmp_path.glob("cache/*/x_of*"))
    assert generic("xy", "yx") == ["1.0 1.0", "1"]
    assert generic("xy", "yx") == ["1.0 1.0", "1" if damage == "unwritable" else "0"]


@pytest.mark.slow
def test_the_game_gives_one_result_whatever_happens_to_its_cache(tmp_path):
    def battle(_=None):
        line = "run_game.py battle chargers marksmen --seed 3 --json"
        result = python(*line.split(), NUMBA_CACHE_DIR=str(tmp_path / "cache"))
        assert result.returncode == 0, result.stderr
        return result.stdout

    with ThreadPoolExecutor(4) as threads:
        results = [*threads.map(battle, range(4)), battle()]
    for damage in DAMAGE.values():
        files = sorted(tmp_path.glob("cache/*/*"))
        for path, other in zip(files, [*files[1:], files[0]], strict=True):
            damage(path, other)
        results.append(battle())
    assert results == results[:1] * len(results)


def test_every_kernel_also_runs_as_plain_python_where_a_bad_index_would_raise():
    code = "from game.training.warmup import warm_up; print(len(list(warm_up())))"
    result = python("-c", code, NUMBA_DISABLE_JIT="1")
    assert result.stderr == ""
    assert int(result.stdout) > 0


def test_no_code_makes_the_typed_pointers_that_llvmlite_is_dropping():
    typed = re.compile(r"as_pointer\(|\.pointee|PointerType\([^)]|\b(i\d+|double)\*")
    sources = [*(ROOT / "evolution").rglob("*.py"), *(ROOT / "game").rglob("*.py")]
    texts = {path.name: path.read_text(encoding="utf-8") for path in sources}
    assert [name for name, text in texts.items() if "llvmlite" in text and typed.search(text)] == []
