"""Team files. Each is a JSON document that holds a squad and all it needs to resume training."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec

from evolution import Activation, Milestone
from game.bundle import bundled
from game.control.brains import Soldier
from game.errors import check_choice
from game.limits import MAX_ENTRIES, RawName, Word, at_most, check_count
from game.modes.plans import Plan
from game.names import safe_name
from game.records import FileRecord
from game.storage.decoding import Count, convert, folded, reading
from game.storage.documents import (
    Document,
    copy_as,
    decode_document,
    encode_document,
    reading_document,
    write_document,
)
from game.storage.genomes import StoredGenomes, restore_genomes, store_genomes
from game.storage.json_parsing import (
    MAX_TABLE_VALUES,
    NO_TABLE,
    RawTable,
    count_values,
    parse_table,
    raw_table,
)
from game.storage.levels import level_from, level_table, upgrade_level
from game.storage.migrations import TEAM_FORMAT
from game.storage.runs import Stage, StoredRun, restore_run, store_run
from game.storage.soldiers import (
    StoredLineUp,
    StoredProfiles,
    StoredRoles,
    restore_line_up,
    restore_profiles,
    restore_roles,
    store_line_up,
)
from game.training.profiles import SquadRoster
from game.training.ratings import Rating
from game.training.team import (
    Judge,
    SoldierRole,
    SquadMilestone,
    Team,
    TrainingSettings,
    soldiers_of,
)
from game.worlds.arena.kits import RIFLE, kits
from game.worlds.arena.rules import DRILL, MAX_SOLDIERS, RULE_SETS, TACTICS
from game.worlds.arena.senses import SENSE_LABELS
from game.worlds.levels import Level
from game.worlds.measures import REWARDS

# The most values in all of a team's levels together, which bounds the time to check them.
_MAX_LEVEL_VALUES = 5 * MAX_TABLE_VALUES

_Kits = Annotated[tuple[Word, ...], at_most(MAX_SOLDIERS)]


class _Milestone(FileRecord, frozen=True):
    level: RawTable
    chance: float
    fitness: Annotated[tuple[float, ...], at_most(MAX_SOLDIERS)]
    genomes: StoredGenomes
    rehearsed: bool = True
    soldiers: StoredProfiles = ()


class _Trainer(FileRecord, frozen=True, rename={"stages": "rungs"}):
    ticks: Count = 0
    battle_ticks: Count = 0
    births: Count = 0
    judge: Judge = Judge.AUTO
    species_threshold: Annotated[float, msgspec.Meta(ge=0)] | None = None
    settings: RawTable = NO_TABLE
    stages: Annotated[dict[Word, Stage], at_most(MAX_ENTRIES)] = {}  # noqa: RUF012
    run: StoredRun | None = None


class _StoredTeam(Document, frozen=True, kw_only=True):
    """A `Team` as a file stores it."""

    name: RawName
    kit: Word
    rules: Word
    roles: StoredRoles = ()
    borrowed: bool = False
    level: RawTable = NO_TABLE
    other_levels: Annotated[tuple[RawTable, ...], at_most(MAX_ENTRIES)] = ()
    trainer: _Trainer = _Trainer()
    genomes: StoredGenomes
    soldiers: StoredProfiles = ()
    line_up: StoredLineUp | None = None
    plans: Annotated[dict[RawName, Plan], at_most(MAX_ENTRIES)] = {}  # noqa: RUF012
    ratings: Annotated[tuple[Rating, ...], at_most(MAX_ENTRIES)] = ()
    milestones: Annotated[tuple[_Milestone, ...], at_most(MAX_ENTRIES)] = ()
    rivals: Annotated[dict[RawName, StoredGenomes], at_most(MAX_ENTRIES)] = {}  # noqa: RUF012
    rival_kits: Annotated[dict[RawName, _Kits], at_most(MAX_ENTRIES)] = {}  # noqa: RUF012

    def __post_init__(self) -> None:
        values = sum(count_values(bytes(level)) for level in self.levels)
        check_count(values, _MAX_LEVEL_VALUES, "values in its levels")

    @property
    def levels(self) -> list[RawTable]:
        """The last level, the other levels and the milestones' levels, in that order."""
        return [self.level, *self.other_levels, *(each.level for each in self.milestones)]


class _Additions(FileRecord, frozen=True):
    """The rewards and the rules of a level that come from a modified game."""

    rewards: Annotated[dict[Word, float], at_most(MAX_ENTRIES)] = {}  # noqa: RUF012
    rules: Word | None = None


class TeamSummary(NamedTuple):
    """The facts about a team file that a list of teams shows."""

    name: str
    soldiers: int
    level: str
    milestones: int
    ticks: int
    kits: tuple[str, ...]
    rewards: dict[str, float]  # the last weights set, for the rewards that this game knows
    rating: Rating | None  # the latest


def save_team(team: Team, path: Path) -> None:
    """Write a team. If that fails, whatever was at `path` is still there."""
    with reading(f"{path}: not saved"):
        document = _store(team)
    write_document(document, path, "remove some milestones")


def encode_team(team: Team) -> msgspec.Raw:
    """Return a team as a JSON document, to go inside another file."""
    with reading(f"{team.name}: not saved"):
        return msgspec.Raw(encode_document(_store(team)))


def decode_team(document: msgspec.Raw) -> Team:
    """Return the team in a JSON document of any released version.

    Call this inside a `reading` block, which turns its errors into an `InputError`.
    """
    return _restore(decode_document(bytes(document), _StoredTeam, TEAM_FORMAT))


def _store(team: Team) -> _StoredTeam:
    run = team.run or team.past_run
    stored = store_run(run, active=run is team.run) if run else None
    additions = itertools.chain(team.left_out, itertools.repeat({}))
    levels = (team.level, *team.other_levels, *(each.level for each in team.milestones))
    tables = map(_store_level, levels, additions)
    return _StoredTeam(
        format=TEAM_FORMAT.version,
        kind=TEAM_FORMAT.kind,
        name=team.name,
        kit=team.kit,
        rules=team.rules,
        roles=team.roles,
        borrowed=team.borrowed,
        soldiers=tuple(team.profiles_in_order()),
        line_up=team.proven and store_line_up(team.proven),
        plans=team.plans,
        ratings=team.ratings,
        level=next(tables),
        other_levels=tuple(next(tables) for _ in team.other_levels),
        trainer=copy_as(_Trainer, team, settings=raw_table(team.settings), run=stored),
        genomes=store_genomes(team.genomes),
        rivals={name: store_genomes(s.genome for s in each) for name, each in team.rivals.items()},
        rival_kits={name: tuple(s.kit for s in each) for name, each in team.rivals.items()},
        milestones=tuple(
            _Milestone(
                next(tables),
                milestone.ancestors.chance,
                milestone.ancestors.fitness,
                store_genomes(milestone.ancestors.pool),
                milestone.rehearsed,
                tuple(SquadRoster(milestone.ancestors.pool, milestone.profiles).profiles),
            )
            for milestone in team.milestones
        ),
    )


def _store_level(level: Level | None, additions: dict[str, Any]) -> RawTable:
    if level is None:
        return NO_TABLE
    table = level_table(level)
    for key, value in additions.items():
        table[key] = table.get(key, {}) | value if key == "rewards" else value
    return raw_table(table)


def load_team(path: Path) -> Team:
    """Return the team in the file at `path`. Raises `InputError` if it cannot be used.

    Loading never runs code from the file.
    """
    with reading_document(path, _StoredTeam, TEAM_FORMAT) as document:
        team = _restore(document)
    built_in = path.resolve().is_relative_to(bundled("assets").resolve())
    return replace(team, borrowed=True) if built_in else team


def _restore(document: _StoredTeam) -> Team:
    """Build the team. Its genomes come last, so that a file is refused before that slow work."""
    _check_equipment(document)
    with reading("level"):
        level, unknown = (None, {}) if document.level == NO_TABLE else _level(document.level)
    with reading("other_levels"):
        others = list(map(_level, document.other_levels))
    kept = []
    for number, entry in enumerate(document.milestones, 1):
        with reading(f"milestone {number}: level"):
            kept.append(_level(entry.level))
    with reading("rivals"):
        for each in filter(None, (level, *(level for level, _ in others + kept))):
            for name in set(each.teams).difference(document.rivals):
                raise ValueError(f"the level {each.name!r} needs the team {name!r}")
    with reading("trainer, settings"):
        settings = {"population": len(document.genomes) or 1}
        training = convert(settings | parse_table(document.trainer.settings), TrainingSettings)
    with reading("trainer, run"):
        stored = document.trainer.run
        run, active = (restore_run(stored), stored.active) if stored else (None, False)
    with reading("rivals"):
        rivals = {name: _rival(document, name) for name in document.rivals}
    milestones = tuple(
        _milestone(number, entry, kept[number - 1][0])
        for number, entry in enumerate(document.milestones, 1)
    )
    with reading("line_up"):
        proven = document.line_up and restore_line_up(document.line_up)
    genomes = restore_genomes(document.genomes)
    return copy_as(
        Team,
        document.trainer,
        name=document.name,
        genomes=genomes,
        kit=document.kit,
        rules=document.rules,
        roles=restore_roles(document.roles),
        profiles=restore_profiles(genomes, document.soldiers),
        borrowed=document.borrowed or any(g.activation == Activation.OPENNERO for g in genomes),
        level=level,
        other_levels=tuple(level for level, _ in others),
        milestones=milestones,
        proven=proven,
        ratings=document.ratings,
        plans={safe_name(name): plan for name, plan in document.plans.items()},
        settings=training,
        rivals=rivals,
        left_out=(unknown, *(additions for _, additions in others + kept)),
        run=run if active else None,
        past_run=None if active else run,
    )


def summarise(path: Path) -> TeamSummary:
    """Describe a team file without building its genomes."""
    with reading_document(path, _StoredTeam, TEAM_FORMAT) as document:
        if not document.genomes:
            raise ValueError("there are no genomes")
        with reading("level"):
            level = parse_table(document.level)
    rewards = level.get("rewards")
    weights = rewards.items() if isinstance(rewards, dict) else ()
    carried = dict.fromkeys([document.kit, *(kit for kit, _ in document.roles)])
    return TeamSummary(
        safe_name(document.name),
        len(document.genomes),
        safe_name(str(level["name"])) if "name" in level else "",
        len(document.milestones),
        document.trainer.ticks,
        tuple(kit for kit in carried if kit in kits()),
        {
            name: weight
            for name, weight in weights
            if name in REWARDS and isinstance(weight, int | float)
        },
        document.ratings[-1] if document.ratings else None,
    )


def team_warning(team: Team) -> str | None:
    """Return a warning that names the team's senses, rewards and rules that this game lacks.

    The result is None if the game has them all.
    """

    def listed(names: Sequence[str]) -> str:
        return ", ".join(names[:20]) + (f" and {len(names) - 20} more" if names[20:] else "")

    senses = sorted({sense for genome in team.genomes for sense in genome.senses} - {*SENSE_LABELS})
    others = [f"the reward {name}" for each in team.left_out for name in each.get("rewards", ())]
    others += [f"the rules {each['rules']}" for each in team.left_out if "rules" in each]
    clauses = [f"these senses, so they read 0: {listed(senses)}"] * bool(senses)
    clauses += [f"these, so its drills go without: {listed(sorted({*others}))}"] * bool(others)
    return ". ".join(f"This Drillyard does not know {clause}" for clause in clauses) or None


def _check_equipment(document: _StoredTeam) -> None:
    soldiers = len(document.genomes)
    check_choice("rule set for a squad", document.rules, (TACTICS, DRILL))
    if len(document.roles) not in (0, soldiers):
        raise ValueError(f"roles must have one entry for each of the {soldiers} genomes")
    of_rivals = (kit for each in document.rival_kits.values() for kit in each)
    for kit in {document.kit, *(kit for kit, _ in document.roles), *of_rivals}:
        check_choice("kit", kit, kits())


def _rival(document: _StoredTeam, name: str) -> tuple[Soldier, ...]:
    roles = [SoldierRole(kit, "") for kit in document.rival_kits.get(name, ())]
    return soldiers_of(restore_genomes(document.rivals[name]), RIFLE, roles)


def _level(raw: RawTable) -> tuple[Level, dict[str, Any]]:
    """Return a level, and apart from it any of its rewards or rules that this game lacks.

    They come from a modified game, and are written back when the team is saved.
    """
    upgrade_level(table := parse_table(raw))
    additions: dict[str, Any] = {}
    if isinstance(rewards := table.get("rewards"), dict):
        for name in [name for name in rewards if folded(name) not in REWARDS]:
            additions.setdefault("rewards", {})[name] = rewards.pop(name)
    if isinstance(rules := table.get("rules"), str) and rules not in RULE_SETS:
        additions["rules"] = table.pop("rules")
    return level_from(table), msgspec.to_builtins(msgspec.convert(additions, _Additions))


def _milestone(number: int, entry: _Milestone, level: Level) -> SquadMilestone:
    with reading(f"milestone {number}"):
        ancestors = Milestone(restore_genomes(entry.genomes), entry.fitness, entry.chance)
    profiles = restore_profiles(ancestors.pool, entry.soldiers)
    return SquadMilestone(ancestors, level, entry.rehearsed, profiles)
