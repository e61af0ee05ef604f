"""Deaths, full disks and monstrous files, for real and in other processes."""

import gzip
import json
import os
import signal
import sys
import time
from dataclasses import replace

import pytest

from game.storage.teams import load_team, save_team
from tests.helpers import FIXTURES, python, slow_but_for

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="they need fork and rlimits")

TEAM = FIXTURES / "team-format-1.json"
ATTEMPT = """
import os, resource, signal, sys
from pathlib import Path
from game.errors import InputError
from game.storage.levels import load_level
from game.storage.opennero import import_team
from game.storage.replays import load_replay
from game.storage.teams import load_team, save_team
{setup}
for path in map(Path, sys.argv[1:]):
    try:
        {action}
    except InputError as error:
        print(error)
"""


def complaints(setup, action, *paths):
    done = python("-c", ATTEMPT.format(setup=setup, action=action), *paths)
    assert done.stderr == ""
    return done.stdout.splitlines()


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("kills", slow_but_for([30], [30, 200]))
def test_being_killed_while_saving_always_leaves_a_whole_file(kills, tmp_path, rng):
    team, path, names = load_team(TEAM), tmp_path / "team.json", set()
    save_team(replace(team, name="first"), path)
    start = time.perf_counter()
    save_team(team, path)
    longest_wait = max(0.02, 3 * (time.perf_counter() - start))  # so that some saves finish
    for attempt in range(kills):
        listening, saving = os.pipe()
        if (child := os.fork()) == 0:
            try:
                os.close(saving)
                while True:
                    save_team(replace(team, name=str(attempt)), path)
            finally:
                os._exit(1)
        os.close(saving)
        os.read(listening, 1)
        os.close(listening)
        time.sleep(rng.uniform(0, longest_wait))
        os.kill(child, signal.SIGKILL)
        os.waitpid(child, 0)
        names.add((loaded := load_team(path)).name)
        assert len(loaded.genomes) == len(team.genomes)
    assert len(names) > 1


@pytest.mark.parametrize(
    ("setup", "cause"),
    [
        ("resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999))", "file too large"),
        ("os.chmod('.', 0o555); os.getuid() or os.setuid(65534)", "permission denied"),
    ],
    ids=["no room", "read-only"],
)
def test_a_save_that_cannot_be_finished_says_why_and_keeps_the_old_file(tmp_path, setup, cause):
    path = tmp_path / "team.json"
    path.write_bytes(TEAM.read_bytes())
    setup = f"os.chdir({str(tmp_path)!r}); team = load_team(Path('team.json')); {setup}"
    [complaint] = complaints(setup, "save_team(team, path)", path)
    tmp_path.chmod(0o755)
    assert complaint == f"{path}: cannot be written: {cause}"
    assert (list(tmp_path.iterdir()), path.read_bytes()) == ([path], TEAM.read_bytes())


def test_every_limit_is_refused_in_512_mb_more_than_the_program_needs(tmp_path):
    team = json.loads(TEAM.read_bytes())
    genome = team["genomes"][0]
    empty = {"activation": "tanh", "senses": [], "neurons": {}, "links": []}

    def team_of(*genomes):
        return json.dumps(team | {"genomes": genomes}).encode()

    def team_with(key, value):
        rest = json.dumps({name: team[name] for name in team if name != key}).encode()
        return b'{"%s": %s, %s' % (key.encode(), value, rest[1:])

    bomb, spawn = gzip.compress(b" " * 2**24) * 256, b"[[spawn]]\nat = [9, 9]\n"  # 4 GB
    replay = json.loads((FIXTURES / "replay-format-2.replay").read_bytes())
    replay["props"]["event_count"] = 10**7
    files = {
        "bomb.json": (bomb, "limit of 64 MB"),
        "bomb.txt": (bomb, "limit of 16 MB"),
        "bomb.replay": (bomb, "limit of 64 MB"),
        "bomb.toml": (bomb, "limit of 1 MB"),
        "parts.json": (gzip.compress(b"") * 100_000, "more than 10 parts"),
        "genomes.json": (team_of(*[empty] * 100_000), "genomes: longer than the limit"),
        "links.json": (team_of(genome | {"links": [["a", "b", 1]] * 20_001}), "links: longer"),
        "neurons.json": (
            team_of(genome | {"neurons": {f"n{i}": 1 for i in range(2_001)}}),
            "neurons: longer",
        ),
        "name.json": (team_with("name", b'"%s"' % (b"A" * 10**7)), "name: longer"),
        "emoji.json": (team_with("A" * 2**24 + "🦉", b"1"), "texts take more than the limit"),
        "key.json": (team_with("A" * 10**6, b"1"), "unknown key 'AAA"),
        "junk.json": (team_with("level", b"[%s0]" % (b"[[]]," * 2 * 10**6)), "values are more"),
        "level.json": (team_with("level", b"[%s0]" % (b"[[]]," * 10**6)), "values in its levels"),
        "lines.txt": (b"genomestart" + b"\n" * 10**6, "lines are more"),
        "learners.txt": (b"serialization::archive" * 200_000, "no OpenNERO genome"),
        "events.replay": (json.dumps(replay).encode(), "event_count: expected"),
        "objects.toml": (spawn + b"[[flag]]\nat = [1, 1]\n" * 2_000, "objects are more"),
        "side.toml": (b"size = [10001, 99]\n" + spawn, "size must be"),
        "dots.toml": (b"a." * 50_000 + b"a = 1", "too many dots"),
        "list.toml": (b"stand_in = [%s]" % (b"1," * 500_000), "values are more"),
    }
    for name, (content, _) in files.items():
        (tmp_path / name).write_bytes(content)
    setup = (
        "used = int(Path('/proc/self/statm').read_text().split()[0]) * resource.getpagesize()\n"
        "resource.setrlimit(resource.RLIMIT_AS, (used + 2**29,) * 2)\n"
        "read = {'.json': load_team, '.txt': import_team, '.toml': load_level}"
    )
    paths = [tmp_path / name for name in files]
    said = complaints(setup, "read.get(path.suffix, load_replay)(path)", *paths)
    for complaint, (_, cause) in zip(said, files.values(), strict=True):
        assert cause in complaint and len(complaint) < 2_000
