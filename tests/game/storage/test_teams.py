import gzip
import json
import os
from dataclasses import replace

import numpy as np
import pytest

from evolution import Activation
from game.errors import InputError
from game.lab.hand_wired import wired
from game.storage import autosave, library
from game.storage.files import write_file
from game.storage.levels import load_level
from game.storage.teams import load_team, save_team, team_warning
from game.training.drills.soldiers import SoldierDrill
from game.training.evaluation import evaluate
from game.training.squad import Squad
from game.training.team import Team
from tests.helpers import flag_team, grown, python, run_for, same_genes, share_of

TINY = Team(name="Tiny", genomes=(wired(turn={"flag.right": 1.0}),))


def save_named(team):
    path = library.saved_as(team.name) or library.free_path(team.name)
    save_team(team, path)
    return path


@pytest.fixture
def path(tmp_path):
    return tmp_path / "team.json"


def test_a_team_comes_back_whole(path, rng):
    odd = grown(rng, 80, activation=Activation.SIGMOID)
    team = replace(flag_team(), genomes=(*flag_team().genomes, odd))
    save_team(team, path)
    loaded = load_team(path)
    assert all(map(same_genes, loaded.genomes, team.genomes))
    for field in ("name", "level", "settings", "species_threshold", "ticks", "births"):
        assert getattr(loaded, field) == getattr(team, field)
    [milestone], [original] = loaded.milestones, team.milestones
    assert (milestone.level, milestone.ancestors.chance) == (original.level, 0.3)
    assert milestone.ancestors.fitness == original.ancestors.fitness
    assert all(map(same_genes, milestone.ancestors.pool, original.ancestors.pool))
    lives = [evaluate(each, team.level, np.random.default_rng(3)) for each in (team, loaded)]
    assert lives[0] == lives[1]


def test_a_loaded_team_learns_a_new_task(path, rng):
    save_team(flag_team(), path)
    before = share_of(load_team(path), "enemy", "reached_enemy")
    drill = run_for(SoldierDrill(Squad(load_team(path), rng), load_level("enemy")), 150)
    assert before < 0.2
    assert share_of(drill.team(), "enemy", "reached_enemy") > 0.8


@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
        lambda text: text.encode("utf-16"),
        lambda text: gzip.compress(text.encode()),
        lambda text: json.dumps(json.loads(text), indent=2, sort_keys=True).encode(),
    ],
)
def test_a_team_saved_again_by_another_program_still_opens(path, resave):
    save_team(flag_team(), path)
    path.write_bytes(resave(path.read_text(encoding="utf-8")))
    assert all(map(same_genes, load_team(path).genomes, flag_team().genomes))


def with_genome(**changes):
    return lambda team: team["genomes"][0].update(changes)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda team: team.update(format=4, future=1), "format 4 is from a newer Drillyard"),
        (lambda team: team.update(kind="fighter"), "kind is 'fighter'"),
        (lambda team: team.pop("format"), "not a Drillyard team"),
        (lambda team: team.pop("genomes"), "missing the key 'genomes'"),
        (lambda team: team.update(genomes=[]), "there are no genomes"),
        (
            lambda team: team.update(genomes=team["genomes"] * 2001),
            "genomes: longer than the limit of 2,000",
        ),
        (lambda team: team.update(level={"name": "x"}), "level: the level needs a [[spawn]]"),
        (lambda team: team["trainer"]["settings"].update(population=0), "population must be"),
        (with_genome(activation="eval"), "genomes 1, activation: invalid enum value 'eval'"),
        (with_genome(links=[["ghost", "turn", 1]]), "genome 1: link 1 starts at 'ghost'"),
        (with_genome(links=[["bias", "flag.right", 1]]), "which is not a neuron"),
        (with_genome(links=[["bias", "turn", 1]] * 2), "link 2 is there twice"),
        (with_genome(links=[["bias", "turn", float("nan")]]), "NaN and infinite numbers"),
        (with_genome(links=[["bias", "turn", -float("inf")]]), "NaN and infinite numbers"),
        (
            with_genome(links=[["bias", "turn", 1e300]]),
            "genomes 1, links 1 3: expected a number <=",
        ),
        (
            with_genome(links=[["bias", "turn", 1]] * 20_001),
            "links: longer than the limit of 20,000",
        ),
        (
            with_genome(neurons={f"n{i}": 1 for i in range(2001)}),
            "neurons: longer than the limit of 2,000",
        ),
        (with_genome(senses=["turn"]), "the same name"),
    ],
)
def test_a_bad_team_names_the_file_the_place_and_the_cause(path, damage, message):
    save_team(TINY, path)
    document = json.loads(path.read_bytes())
    damage(document)
    path.write_text(json.dumps(document))
    with pytest.raises(InputError) as error:
        load_team(path)
    assert str(error.value).startswith(f"{path}: ")
    assert message in str(error.value)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'{"format": 1, "kind": "squ', "cut short"),
        (b'{"format": 1,\n "kind" "squad"}', "line 2, column 9"),
        (b"[1, 2]", "not a Drillyard team"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not a text file"),
        (gzip.compress(b"{}" * 99)[:-9], "gzip data is damaged"),
        (gzip.compress(b" " * (65 * 2**20), 1), "larger than the limit of 64 MB"),
        (b'{"a":' + b"[" * 100_000, "nested too deeply"),
    ],
    ids=range(7),
)
def test_a_file_that_is_no_team_is_refused(path, content, message):
    path.write_bytes(content)
    with pytest.raises(InputError, match=message):
        load_team(path)


def test_an_unknown_sense_is_named_and_kept(path):
    save_team(replace(TINY, genomes=(wired(turn={"smell.ahead": 1.0}),)), path)
    assert "smell.ahead" in team_warning(load_team(path))
    assert team_warning(TINY) is None


def test_a_full_disk_leaves_the_old_file_whole_and_no_litter(path, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    save_team(TINY, path)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match="no space left on device"):
        save_team(flag_team(), path)
    assert load_team(path).name == "Tiny"
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("name", ["my team.json", "équipe ü.json", "bare", "new/folder/t.json"])
def test_saving_works_on_ordinary_paths(tmp_path, name):
    save_team(TINY, tmp_path / name)
    assert load_team(tmp_path / name).name == "Tiny"


def test_any_name_is_saved_as_text_in_a_file_of_its_own(home):
    names = ["CON", "a/b", "a:b?", "a b", "../../up", "Équipe", "隊", "🙂", "x" * 200, "nul."]
    for name in names:
        path = save_named(replace(TINY, name=name))
        assert path.parent == home / "teams"
        assert path.stem.replace("-", "").isalnum()
        assert path.stem not in ("con", "nul")
    assert sorted(entry.summary.name for entry in library.saved_teams()) == sorted(names)
    assert load_team(library.find_team("équipe")).name == "Équipe"


def test_a_broken_file_is_listed_with_its_problem_and_never_overwritten(home):
    broken = home / "teams" / "tiny.json"
    broken.parent.mkdir(parents=True)
    broken.write_text("{")
    assert save_named(TINY) == save_named(TINY) != broken
    assert {entry.problem for entry in library.saved_teams()} == {"", "the file is cut short"}


def test_autosave_touches_no_other_file(home):
    saved = save_named(TINY)
    before = saved.read_bytes()
    mine, theirs = autosave.Autosave(), autosave.Autosave()
    for each in (mine, theirs):
        each.save(replace(flag_team(), name="Tiny"))
        each.wait()
    mine.clear()
    assert saved.read_bytes() == before
    assert set(home.rglob("*.json")) == {saved, theirs.path}
    assert autosave.recoverable() == []  # the other game is still running


def test_the_autosave_of_a_game_that_died_is_recoverable():
    python(
        "-c",
        "import os; from game.storage.autosave import Autosave\n"
        "from tests.game.storage.test_teams import TINY\n"
        "copy = Autosave(); copy.save(TINY); copy.wait(); os._exit(9)",
    )
    [entry] = autosave.recoverable()
    assert load_team(entry.path).name == "Tiny"
    adopted = autosave.Autosave(entry.path)
    assert autosave.recoverable() == []
    adopted.clear()
    assert not entry.path.exists()


def test_a_gzipped_team_in_the_teams_folder_is_listed():
    plain = library.built_in_teams()["rookies"].read_bytes()
    write_file(path := library.teams_folder() / "Owls.JSON.gz", gzip.compress(plain))
    assert [entry.path for entry in library.saved_teams()] == [path]
