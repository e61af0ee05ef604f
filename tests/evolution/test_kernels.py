from evolution.kernels.cache import cache_folder
from tests.helpers import python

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


def test_an_unwritable_place_gives_no_cache_folder(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "file"))
    assert cache_folder("nowhere", tmp_path / "file") is None


def test_every_kernel_also_runs_as_plain_python_where_a_bad_index_would_raise():
    code = "from game.training.warmup import warm_up; print(len(list(warm_up())))"
    result = python("-c", code, NUMBA_DISABLE_JIT="1")
    assert result.stderr == ""
    assert int(result.stdout) > 0
