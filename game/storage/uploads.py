"""What a member hands in to a club, as gzipped JSON: a team's line-up, or a recipe."""

import gzip
from dataclasses import replace
from typing import Annotated

import msgspec

from game.errors import InputError, check_choice
from game.limits import MAX_ENTRIES, RawName, Word, at_most
from game.modes.plans import Plan
from game.names import safe_name
from game.storage.decoding import reading
from game.storage.documents import Document, copy_as, decode_document, encode_document
from game.storage.json_parsing import RawTable, parse_table, raw_table
from game.storage.levels import level_from, level_table
from game.storage.library import built_in_team, built_in_teams
from game.storage.migrations import RECIPE_FORMAT
from game.storage.teams import decode_team, encode_team
from game.storage.text import unpacked_utf8
from game.training.recipes import Recipe
from game.training.team import Rivals, Team, same_soldiers
from game.worlds.arena.kits import kits
from game.worlds.levels import ArenaLevel


class _StoredRecipe(Document, frozen=True, kw_only=True):
    name: RawName
    kit: Word
    level: RawTable
    seed: Annotated[int, msgspec.Meta(ge=0, le=2**63 - 1)]
    plans: Annotated[dict[RawName, Plan], at_most(MAX_ENTRIES)] = {}  # noqa: RUF012


def encode_line_up(team: Team, soldiers: int) -> bytes:
    """Return a team file with only what goes to battle: some `soldiers`, and the team's plans."""
    line_up = replace(
        Team.of(team.name, team.fighters[:soldiers]),
        profiles=(team.proven or team).profiles,
        rules=team.rules,
        plans=team.plans,
        ticks=team.ticks,
        borrowed=team.borrowed,
    )
    return gzip.compress(bytes(encode_team(line_up)), mtime=0)


def decode_line_up(data: bytes, limit: int) -> Team:
    """Return the team in at most `limit` bytes, once unpacked. Raises `InputError` if it is bad."""
    with reading("the team"):
        return decode_team(msgspec.Raw(unpacked_utf8(data, limit)))


def encode_recipe(team: Team, seed: int) -> bytes:
    """Return the recipe that has a team's kit and plans, and its last level with the sliders.

    Raises `InputError` if the team has no such level, or trained against a team of the player's.
    """
    if not isinstance(level := team.level, ArenaLevel):
        raise InputError(f"{team.name} has not trained on a drill or a map, so it has no recipe")
    names = {name: _built_in_name(team, name) for name in level.teams}
    enemies = (
        msgspec.structs.replace(e, team=names.get(e.team or "", e.team)) for e in level.enemy
    )
    against = tuple(names.get(name, name) for name in level.against)
    table = raw_table(level_table(level.changed(enemy=tuple(enemies), against=against)))
    kind, version = RECIPE_FORMAT.kind, RECIPE_FORMAT.version
    with reading(f"the recipe of {team.name}"):
        stored = copy_as(_StoredRecipe, team, format=version, kind=kind, level=table, seed=seed)
        return gzip.compress(encode_document(stored), mtime=0)


def decode_recipe(data: bytes, limit: int) -> tuple[Recipe, Rivals]:
    """Return a recipe, and the built-in teams that it trains against. No other file is read."""
    with reading("the recipe"):
        stored = decode_document(unpacked_utf8(data, limit), _StoredRecipe, RECIPE_FORMAT)
        check_choice("kit", stored.kit, kits())
        if not isinstance(level := level_from(parse_table(stored.level)), ArenaLevel):
            raise ValueError("its level must be a drill or a battle map")
        for name in level.teams:
            check_choice("built-in team", name, built_in_teams())
    plans = {safe_name(name): plan for name, plan in stored.plans.items()}
    recipe = Recipe(safe_name(stored.name), stored.kit, level, stored.seed, plans)
    return recipe, {name: built_in_team(name).fighters for name in level.teams}


def _built_in_name(team: Team, rival: str) -> str:
    """Return the name of the built-in team that a team knows as `rival`."""
    for name in built_in_teams():
        if same_soldiers(built_in_team(name).fighters, team.rivals[rival]):
            return name
    raise InputError(
        f"{team.name} last trained against {rival}, but a recipe can name only built-in teams"
    )
