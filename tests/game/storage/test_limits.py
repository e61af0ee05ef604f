"""Everything in a file has a limit, and everything that the game writes is within the limits."""

import importlib
import json
import pkgutil
from dataclasses import replace

import msgspec
import numpy as np
import pytest
from msgspec import inspect

import game.storage
from evolution import Genome, RtNeatSettings
from game.errors import InputError
from game.limits import MAX_DESCRIPTION, MAX_ENTRIES, MAX_NAME
from game.modes.spec import MAX_BRAIN_NEURONS
from game.storage import json_parsing
from game.storage.fighters import load_fighter, save_fighter
from game.storage.level_writing import save_level
from game.storage.levels import load_level
from game.storage.packing import pack, unpack
from game.storage.replays import load_replay
from game.storage.teams import load_team, save_team, summarise
from game.training.curriculum import CurriculumMethod
from game.training.team import Team, TrainingSettings
from game.worlds.arena.rules import MAX_SOLDIERS
from game.worlds.arena.senses import SENSE_LABELS
from game.worlds.geometry import ACTIONS
from game.worlds.levels import MAX_OBJECTS, MAX_RIVALS
from game.worlds.pieces import Wall
from tests.helpers import FIXTURES, level_with

NOT_READ_FROM_PLAYERS = {
    "game.modes.spec",  # `storage.matches` has the stored form
    "game.training.missions",  # only the built-in campaign has missions
    "game.training.remedies",  # these are parts of missions
}


def descendants(kind):
    return {each for child in kind.__subclasses__() for each in (child, *descendants(child))}


def stored_records():
    for module in pkgutil.walk_packages(game.storage.__path__, "game.storage."):
        importlib.import_module(module.name)
    ours = (each for each in descendants(msgspec.Struct) if each.__module__.startswith("game."))
    records = [each for each in ours if each.__module__ not in NOT_READ_FROM_PLAYERS]
    return [*records, TrainingSettings, CurriculumMethod]


def unlimited(kind, place):
    """The places within a type that can hold any amount. Raw JSON is checked when it is parsed."""
    if isinstance(kind, inspect.AnyType | inspect.CustomType):
        yield place
    if getattr(kind, "max_length", 0) is None:
        yield place
    for field in getattr(kind, "fields", ()):
        yield from unlimited(field.type, f"{place}.{field.name}")
    parts = [getattr(kind, name, None) for name in ("type", "item_type", "key_type", "value_type")]
    for part in (*parts, *getattr(kind, "types", ()), *getattr(kind, "item_types", ())):
        if part is not None:
            yield from unlimited(part, f"{place}[]")


def test_every_text_and_list_of_every_stored_record_has_a_limit():
    records = stored_records()
    assert {"_StoredTeam", "_Replay", "DrillLevel", "Preferences"} < {r.__name__ for r in records}
    assert [place for r in records for place in unlimited(inspect.type_info(r), r.__name__)] == []


def test_the_search_for_missing_limits_finds_them():
    kind = inspect.type_info(tuple[int, dict[str, list[object]] | None])
    assert len(list(unlimited(kind, ""))) == 4


def edited(fixture, tmp_path, **changes):
    document = json.loads((FIXTURES / fixture).read_bytes()) | changes
    (path := tmp_path / fixture).write_text(json.dumps(document))
    return path


def test_a_long_name_that_a_release_stored_is_shortened(tmp_path):
    name = "Start " + "x" * 300 + " end"
    team = edited("team-format-2.json", tmp_path, name=name)
    replay = edited("replay-format-2.replay", tmp_path, names=[name, "B"])
    (level := tmp_path / "l.toml").write_text(f'name = "{name}"\n[[spawn]]\nat = [1, 1]')
    fighter = load_fighter(edited("fighter-format-2.json", tmp_path, name=name))
    named = load_team(team), summarise(team), load_level(level), fighter
    [shown] = {load_replay(replay).names[0], *(each.name for each in named)}
    assert (len(shown), shown[:6], shown[-4:]) == (MAX_NAME, "Start ", " end")


def test_a_name_of_any_length_can_be_saved(tmp_path):
    name, path = "x" * 100_000, tmp_path / "saved"
    save_team(replace(load_team(FIXTURES / "team-format-1.json"), name=name), path)
    assert len(load_team(path).name) == MAX_NAME
    save_fighter(replace(load_fighter(FIXTURES / "fighter-format-2.json"), name=name), path)
    assert len(load_fighter(path).name) == MAX_NAME


def test_a_team_that_could_not_be_opened_again_is_not_written(tmp_path):
    save_team(team := load_team(FIXTURES / "team-format-1.json"), path := tmp_path / "team.json")
    small = replace(team.milestones[0].ancestors, pool=team.genomes[:1], fitness=(1.0,))
    milestones = (replace(team.milestones[0], ancestors=small),) * (MAX_ENTRIES + 1)
    with pytest.raises(InputError, match=r"not saved: milestones: .* 1,000 entries; remove some"):
        save_team(replace(team, milestones=milestones), path)
    assert len(load_team(path).milestones) == 1


def test_the_largest_squad_of_the_largest_usual_brains_has_room_to_spare(tmp_path, rng):
    senses = list(SENSE_LABELS)[: RtNeatSettings().most_links // len(ACTIONS)]
    save_team(Team(name="Big", genomes=(Genome.dense(senses, ACTIONS, rng),) * 20), tmp_path / "t")
    data, times = (tmp_path / "t").read_bytes(), MAX_SOLDIERS / 20
    assert 1.5 * times * json_parsing.count_values(data) < json_parsing.MAX_VALUES
    assert 1.5 * times * data.count(b":") < json_parsing.MAX_KEYS


def test_the_largest_level_opens_alone_and_inside_a_team(tmp_path, rng):
    ends = rng.uniform(0, 800, (MAX_OBJECTS - 1, 2, 2)).tolist()
    walls = tuple(Wall(tuple(start), tuple(end)) for start, end in ends)
    level = level_with(about="é.," * (MAX_DESCRIPTION // 3), wall=walls)
    save_level(level, tmp_path / "l.toml")
    save_team(replace(load_team(FIXTURES / "team-format-1.json"), level=level), tmp_path / "t")
    assert load_level(tmp_path / "l.toml") == load_team(tmp_path / "t").level == level


@pytest.mark.parametrize(
    "fields", [{"about": "x" * (MAX_DESCRIPTION + 1)}, {"against": ("a",) * (MAX_RIVALS + 1)}]
)
def test_a_level_that_could_not_be_opened_again_cannot_be_made(fields):
    with pytest.raises(ValueError, match="more than the limit"):
        level_with(**fields)


def test_an_old_squad_that_could_outgrow_battles_opens_with_a_lower_limit(tmp_path):
    trainer = {"ticks": 7, "settings": {"rtneat": {"most_links": 20_000}}}
    team = load_team(edited("team-format-2.json", tmp_path, trainer=trainer))
    assert (team.settings.rtneat.most_links, team.ticks) == (MAX_BRAIN_NEURONS, 7)


@pytest.mark.parametrize("shape", [(0, 9), (5, 3, 0), (40_000, 9), (3, 200_000)])
def test_an_array_that_is_packed_in_pieces_comes_back_whole(shape, rng):
    values = rng.integers(-(2**15), 2**15, shape, np.int16)
    assert np.array_equal(unpack(pack(values), shape), values)
