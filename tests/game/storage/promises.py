"""What the team, level and replay readers promise of any file. Each raises `InputError`, or opens a
record that is written and read back unchanged, and that can be played."""

import contextlib
from dataclasses import replace

import numpy as np

from game.control.reflexes import plain_words
from game.modes.debrief import BattleTally
from game.modes.match import Match
from game.modes.playback import Playback
from game.modes.spec import MatchSpec
from game.names import safe_name
from game.storage.json_parsing import parse_table, raw_table
from game.storage.level_writing import save_level
from game.storage.levels import built_in_level, level_from, level_table, load_level
from game.storage.replays import load_replay, save_replay
from game.storage.teams import load_team, save_team, summarise, team_warning
from game.training.drills.starting import start_drill
from game.training.squad import Squad
from game.training.team import Team, TrainingSettings, same_soldiers
from game.worlds.levels import ArenaLevel, BattleMap
from tests.helpers import wired

TICKS = 4
PAIR = Team(
    name="Pair",
    genomes=(wired(turn={"foe.aim": 2.0}, thrust={"foe.far": 1.0}),) * 2,
    settings=TrainingSettings(population=2),
)
PARADE = built_in_level("parade")


@contextlib.contextmanager
def never_refused():
    """Once a file has opened, even an `InputError` is a broken promise."""
    try:
        yield
    except Exception as error:
        raise AssertionError(f"the file opened, and then: {error!r}") from error


def copy_of(path):
    (copy := path.with_stem("copy")).unlink(missing_ok=True)
    return copy


def drill(team, level):
    played = start_drill(Squad(team, np.random.default_rng(0)), level, run=team.run)
    for _ in range(TICKS):
        played.tick()


def fight(team, level):
    match = Match(MatchSpec(level, (team.side(2), PAIR.side(2)), 0))
    for _ in range(TICKS):
        if not match.over:
            match.tick()
    assert np.isfinite(match.world.units["x"]).all()


def facts_of(team):
    plain = "name kit rules roles borrowed level other_levels settings ticks births stages left_out"
    return (
        [getattr(team, field) for field in plain.split()],
        team.profiles_in_order(),
        [(each.level, each.ancestors.fitness, each.rehearsed) for each in team.milestones],
        {name: len(soldiers) for name, soldiers in team.rivals.items()},
        [run and (run.method, run.spent, run.usage) for run in (team.run, team.past_run)],
    )


def check_team(path):
    team = load_team(path)
    with never_refused():
        assert summarise(path).name == team.name == safe_name(team.name)
        save_team(team, copy := copy_of(path))
        again = load_team(copy)
        assert facts_of(again) == facts_of(team) and same_soldiers(again.soldiers, team.soldiers)
        team_warning(team)
        plain_words(team.genomes[0])
        fight(team, PARADE)
        drill(team, team.level or PARADE)


def check_level(path):
    level = load_level(path)
    with never_refused():
        assert level_from(parse_table(raw_table(level_table(level)))) == level
        if isinstance(level, ArenaLevel):
            save_level(level, copy := copy_of(path))
            assert load_level(copy) == level
        if isinstance(level, BattleMap):
            fight(PAIR, level)
        drill(replace(PAIR, rivals=dict.fromkeys(level.teams, PAIR.soldiers)), level)


def check_replay(path):
    recording = load_replay(path)
    with never_refused():
        save_replay(recording, copy := copy_of(path))
        again, arrays = load_replay(copy), {"frames": [], "props": [], "events": []}
        assert replace(again, **arrays) == replace(recording, **arrays)
        for name in arrays:
            assert np.array_equal(*(np.concatenate(getattr(r, name)) for r in (again, recording)))
        playback = Playback(recording)
        for tick in (*range(TICKS), recording.result.ticks):
            playback.seek(tick)
        BattleTally.of(recording).debrief(recording.result, recording.names)
