"""Whatever is done to a good file, its reader either opens it or says what is wrong.

A team, a level or a replay that opens must also keep the `promises`.
"""

import json
import tomllib

import pytest
import tomlkit
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from game.errors import InputError
from game.storage.fighters import load_fighter
from game.storage.nemeses import load_nemesis
from game.storage.opennero import import_team
from tests.game.storage import promises
from tests.game.storage.test_opennero import PLAIN
from tests.helpers import FIXTURES

READERS = {
    "team-format-1.json": promises.check_team,
    "team-format-2.json": promises.check_team,
    "team-with-run-format-1.json": promises.check_team,
    "level-format-1.toml": promises.check_level,
    "level-format-2.toml": promises.check_level,
    "level-with-every-enemy-format-1.toml": promises.check_level,
    "replay-format-1.replay": promises.check_replay,
    "replay-format-2.replay": promises.check_replay,
    "fighter-format-1.json": load_fighter,
    "nemesis-format-1.json": load_nemesis,
}
ODD = st.sampled_from([0, -1, 10**30, 1e308, float("nan"), "", "turn", "#", "turn/99", "self"])
VALUES = st.recursive(
    ODD | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner),
    max_leaves=4,
)
ALIKE = {  # a value of the right type is far likelier to open
    int: st.integers(0, 600),
    float: st.floats(0, 1) | st.floats(-600, 600),
    str: st.text(max_size=300),
    bool: st.booleans(),
}
SCRAPS = st.binary(max_size=4) | st.sampled_from([b"nan", b"-1", b"1e999", b"9" * 30, b"\n", b" "])
quick = settings(max_examples=90, suppress_health_check=list(HealthCheck))


def opens_or_explains(read, path, content):
    path.write_bytes(content)
    try:
        read(path)
    except InputError as error:
        return str(error).startswith(f"{path}: ")
    return True


@pytest.mark.parametrize("name", [*READERS, "opennero.txt"])
@quick
@given(data=st.data())
def test_damaged_bytes(tmp_path, name, data):
    content = (FIXTURES / name).read_bytes() if name in READERS else PLAIN.encode()
    for _ in range(data.draw(st.integers(1, 3))):
        start = data.draw(st.integers(0, len(content)))
        end = start + data.draw(st.integers(0, 12))
        content = content[:start] + data.draw(SCRAPS) + content[end:]
    assert opens_or_explains(READERS.get(name, import_team), tmp_path / name, content)


@pytest.mark.parametrize("name", READERS)
@quick
@given(data=st.data())
def test_a_wrong_or_missing_value_anywhere(tmp_path, name, data):
    reader, writer = (tomllib, tomlkit) if name.endswith(".toml") else (json, json)
    value = document = reader.loads((FIXTURES / name).read_text(encoding="utf-8"))
    for _ in range(data.draw(st.integers(1, 6))):
        if value and isinstance(value, dict | list):
            keys = list(value) if isinstance(value, dict) else range(len(value))
            holder, key = value, data.draw(st.sampled_from(keys))
            value = holder[key]
    if data.draw(st.integers(0, 4)):
        holder[key] = data.draw(ALIKE.get(type(value), VALUES) | VALUES)
    else:
        del holder[key]
    assert opens_or_explains(READERS[name], tmp_path / name, writer.dumps(document).encode())
