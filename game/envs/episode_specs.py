"""Turns an environment's arguments into an `EpisodeSpec`: the level, and who plays in it."""

from os import PathLike, fspath

from game.control.brains import fill_slots
from game.envs.episodes import EpisodeSpec
from game.errors import InputError, check_choice
from game.modes.commands import Commander
from game.modes.spec import MAX_SIDE_SIZE, battle_map
from game.storage.catalogue import EASY_TEAM
from game.storage.entries import load_rivals, open_any_team
from game.storage.levels import find_level, load_level
from game.storage.library import built_in_team, find_team
from game.training.drills.field import as_fielded
from game.worlds.arena.kits import RIFLE, kits
from game.worlds.arena.rules import DRILL, TACTICS
from game.worlds.levels import BattleMap, MeleeLevel
from game.worlds.melee.state import NPCS
from game.worlds.pieces import SELF_PLAY, Enemy, EnemyKind

Name = str | PathLike[str]
_OPPONENT = "the opponent"
_DEFAULT_SIZE = 5  # soldiers, on a drill that sets no group size


def episode_spec(
    level: Name, opponent: Name | None, kit: str | None, size: int | None, commander: str | None
) -> EpisodeSpec:
    """Load the level and the opponents for an environment, and decide the size of its squad.

    Raises `ValueError` for a bad argument, with a message that names the cause.
    """
    try:
        spec = _build_spec(fspath(level), fspath(opponent) if opponent else None, kit, size)
    except InputError as error:
        raise ValueError(str(error)) from None
    if commander is None:
        return spec
    check_choice(
        "commander", commander, [c for c in Commander if c.is_computer or c == Commander.NOBODY]
    )
    if not isinstance(spec.level, BattleMap):
        raise ValueError(f"{spec.level.name} is not a battle map, so it takes no commander")
    return spec._replace(commander=Commander(commander))


def _build_spec(name: str, opponent: str | None, kit: str | None, size: int | None) -> EpisodeSpec:
    level = load_level(path := find_level(name))
    # As docs/envs.md says, `kit=None` asks for the papers' rules.
    kit, rules = (RIFLE, DRILL) if kit is None else (kit, TACTICS)
    check_choice("kit", kit, kits())
    if size is not None and not 1 <= size <= MAX_SIDE_SIZE:
        raise ValueError(f"size must be from 1 to {MAX_SIDE_SIZE}, not {size}")
    if isinstance(level, MeleeLevel):
        if opponent:
            raise ValueError(f"{name} is played against its bot, so it takes no opponent")
        return EpisodeSpec(level, NPCS, kit, {})
    foes = open_any_team(find_team(opponent)).team if opponent else built_in_team(EASY_TEAM)
    if isinstance(level, BattleMap):
        size = size or battle_map(level).usual_side
        return EpisodeSpec(level, size, kit, {foes.name: (*fill_slots(size, foes.fighters),)})
    rivals = {} if opponent else load_rivals(level, path)
    if opponent:
        if not level.enemy:
            raise ValueError(f"{name} has no enemy whose place {opponent} could take")
        team = (
            Enemy(each.at, each.scatter, kind=EnemyKind.TEAM, team=_OPPONENT, count=each.size)
            for each in level.enemy
        )
        level = level.changed(enemy=tuple(team), against=())
    rivals |= dict.fromkeys((SELF_PLAY, _OPPONENT), foes.fighters)
    return EpisodeSpec(as_fielded(level, rules), size or level.group or _DEFAULT_SIZE, kit, rivals)
