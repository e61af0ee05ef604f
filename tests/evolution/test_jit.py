from evolution.jit import cache_folder
from tests.helpers import python

PACKAGE = {
    "helper.py": "from evolution.jit import kernel\n@kernel\ndef value(): return {value}\n",
    "user.py": "from evolution.jit import kernel\nfrom helper import value\n"
    "@kernel\ndef answer(): return value()\nprint(answer())\n",
}


def run_package(folder, value, **environment):
    folder.mkdir(exist_ok=True)
    for name, source in PACKAGE.items():
        if name == "helper.py" or not (folder / name).exists():
            (folder / name).write_text(source.format(value=value))
    return python("-B", folder / "user.py", PYTHONPATH=".", **environment)


def test_a_changed_helper_in_another_file_is_never_served_from_the_cache(tmp_path):
    cache = str(tmp_path / "cache")
    answers = [run_package(tmp_path / "code", n, NUMBA_CACHE_DIR=cache).stdout for n in (1, 2)]
    assert answers == ["1\n", "2\n"]
    assert len(list((tmp_path / "cache").glob("code-*/*/user.answer*.nbi"))) == 2


def test_kernels_run_with_no_writable_cache_and_write_nothing_beside_the_code(tmp_path):
    (tmp_path / "file").touch()
    nowhere = str(tmp_path / "file" / "home")
    homes = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR"], nowhere)
    assert run_package(tmp_path / "code", 3, **homes).stdout == "3\n"
    assert {path.name for path in (tmp_path / "code").iterdir()} == set(PACKAGE)


def test_an_unwritable_place_gives_no_cache_folder(tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "file"))
    assert cache_folder(tmp_path) is None


def test_every_kernel_also_runs_as_plain_python_where_a_bad_index_would_raise():
    code = "from game.scenarios.warmup import warm_up; print(len(list(warm_up())))"
    result = python("-c", code, NUMBA_DISABLE_JIT="1")
    assert result.stderr == ""
    assert int(result.stdout) > 0
