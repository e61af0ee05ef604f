"""Team files. Each is a JSON document that holds a squad and all it needs to resume training."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec

from evolution import Activation, Genome, Milestone
from game.bundle import bundled
from game.control.brains import Soldier
from game.errors import check_choice
from game.records import FileRecord
from game.storage.decoding import Count, convert, folded, reading
from game.storage.documents import (
    Document,
    copy_as,
    decode_document,
    reading_document,
    write_document,
)
from game.storage.genomes import decode_genomes, encode_genomes, split_genomes
from game.storage.levels import level_from, level_table, upgrade_level
from game.storage.migrations import TEAM_FORMAT
from game.storage.runs import Stage, StoredRun, restore_run, store_run
from game.training.profiles import Profiles, SoldierProfile, SquadRoster
from game.training.team import SoldierRole, SquadMilestone, Team, TrainingSettings, soldiers_of
from game.worlds.arena.kits import RIFLE, kits
from game.worlds.arena.rules import DRILL, RULE_SETS, TACTICS
from game.worlds.arena.senses import SENSE_LABELS
from game.worlds.measures import REWARDS


class _Milestone(FileRecord, frozen=True):
    level: dict[str, Any]
    chance: float
    fitness: tuple[float, ...]
    genomes: msgspec.Raw
    rehearsed: bool = True
    soldiers: tuple[SoldierProfile, ...] = ()


class _Trainer(FileRecord, frozen=True, rename={"stages": "rungs"}):
    ticks: Count = 0
    births: Count = 0
    species_threshold: Annotated[float, msgspec.Meta(ge=0)] | None = None
    settings: dict[str, Any] = {}  # noqa: RUF012 (msgspec copies it)
    stages: dict[str, Stage] = {}  # noqa: RUF012
    run: StoredRun | None = None


class _StoredTeam(Document, frozen=True, kw_only=True):
    """A `Team` as a file stores it."""

    name: str
    kit: str
    rules: str
    roles: tuple[SoldierRole, ...] = ()
    borrowed: bool = False
    level: dict[str, Any] | None = None
    other_levels: tuple[dict[str, Any], ...] = ()
    trainer: _Trainer = _Trainer()
    genomes: msgspec.Raw
    soldiers: tuple[SoldierProfile, ...] = ()  # in the order of the genomes
    milestones: tuple[_Milestone, ...] = ()
    rivals: dict[str, msgspec.Raw] = {}  # noqa: RUF012
    rival_kits: dict[str, tuple[str, ...]] = {}  # noqa: RUF012


class TeamSummary(NamedTuple):
    """The facts about a team file that a list of teams shows."""

    name: str
    soldiers: int
    level: str
    milestones: int
    ticks: int
    kits: tuple[str, ...]
    rewards: dict[str, float]  # the last weights set, for the rewards that this game knows


def save_team(team: Team, path: Path) -> None:
    """Write a team. If that fails, whatever was at `path` is still there."""
    write_document(_store(team), path, "remove some milestones")


def encode_team(team: Team) -> msgspec.Raw:
    """Return a team as a JSON document, to go inside another file."""
    return msgspec.Raw(msgspec.json.encode(_store(team)))


def decode_team(document: msgspec.Raw) -> Team:
    """Return the team in a JSON document of any released version.

    Call this inside a `reading` block, which turns its errors into an `InputError`.
    """
    return _restore(decode_document(bytes(document), _StoredTeam, TEAM_FORMAT))


def _store(team: Team) -> _StoredTeam:
    run = team.run or team.past_run
    stored = store_run(run, active=run is team.run) if run else None
    document = _StoredTeam(
        format=TEAM_FORMAT.version,
        kind=TEAM_FORMAT.kind,
        name=team.name,
        kit=team.kit,
        rules=team.rules,
        roles=team.roles,
        borrowed=team.borrowed,
        soldiers=tuple(team.profiles_in_order()),
        level=level_table(team.level) if team.level else None,
        other_levels=tuple(map(level_table, team.other_levels)),
        trainer=copy_as(_Trainer, team, settings=msgspec.to_builtins(team.settings), run=stored),
        genomes=encode_genomes(team.genomes),
        rivals={
            name: encode_genomes([s.genome for s in each]) for name, each in team.rivals.items()
        },
        rival_kits={name: tuple(s.kit for s in each) for name, each in team.rivals.items()},
        milestones=tuple(
            _Milestone(
                level_table(milestone.level),
                milestone.ancestors.chance,
                milestone.ancestors.fitness,
                encode_genomes(milestone.ancestors.pool),
                milestone.rehearsed,
                tuple(SquadRoster(milestone.ancestors.pool, milestone.profiles).profiles),
            )
            for milestone in team.milestones
        ),
    )
    for level, additions in zip(_level_tables(document), team.left_out, strict=False):
        for key, value in additions.items():
            level[key] = level.get(key, {}) | value if key == "rewards" else value
    return document


def load_team(path: Path) -> Team:
    """Return the team in the file at `path`. Raises `InputError` if it cannot be used.

    Loading never runs code from the file.
    """
    with reading_document(path, _StoredTeam, TEAM_FORMAT) as document:
        team = _restore(document)
    built_in = path.resolve().is_relative_to(bundled("assets").resolve())
    return replace(team, borrowed=True) if built_in else team


def _restore(document: _StoredTeam) -> Team:
    for number, milestone in enumerate(document.milestones, 1):
        with reading(f"milestone {number}"):
            split_genomes(milestone.genomes)
    genomes = decode_genomes(document.genomes)
    _check_equipment(document, len(genomes))
    with reading("level"):
        left_out = tuple(map(_take_additions, _level_tables(document)))
    with reading("level"):
        level = None if document.level is None else level_from(document.level)
    with reading("other_levels"):
        other_levels = tuple(map(level_from, document.other_levels))
    milestones = tuple(_milestone(*each) for each in enumerate(document.milestones, 1))
    with reading("rivals"):
        rivals = {name: _rival(document, name) for name in document.rivals}
        for each in filter(None, (level, *other_levels, *(each.level for each in milestones))):
            for name in set(each.teams).difference(rivals):
                raise ValueError(f"the level {each.name!r} needs the team {name!r}")
    with reading("trainer, run"):
        stored = document.trainer.run
        run, active = (restore_run(stored), stored.active) if stored else (None, False)
    with reading("trainer, settings"):
        settings = {"population": len(genomes), **document.trainer.settings}
        training = convert(settings, TrainingSettings)
    return copy_as(
        Team,
        document.trainer,
        name=document.name,
        genomes=genomes,
        kit=document.kit,
        rules=document.rules,
        roles=document.roles,
        profiles=_profiles(genomes, document.soldiers),
        borrowed=document.borrowed or any(g.activation == Activation.OPENNERO for g in genomes),
        level=level,
        other_levels=other_levels,
        milestones=milestones,
        settings=training,
        rivals=rivals,
        left_out=left_out,
        run=run if active else None,
        past_run=None if active else run,
    )


def summarise(path: Path) -> TeamSummary:
    """Describe a team file without building its genomes."""
    with reading_document(path, _StoredTeam, TEAM_FORMAT) as document:
        soldiers = len(split_genomes(document.genomes))
    level = str((document.level or {}).get("name", ""))
    rewards = (document.level or {}).get("rewards")
    weights = rewards.items() if isinstance(rewards, dict) else ()
    carried = dict.fromkeys([document.kit, *(role.kit for role in document.roles)])
    return TeamSummary(
        document.name,
        soldiers,
        level,
        len(document.milestones),
        document.trainer.ticks,
        tuple(kit for kit in carried if kit in kits()),
        {
            name: weight
            for name, weight in weights
            if name in REWARDS and isinstance(weight, int | float)
        },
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


def _check_equipment(document: _StoredTeam, soldiers: int) -> None:
    check_choice("rule set for a squad", document.rules, (TACTICS, DRILL))
    if len(document.roles) not in (0, soldiers):
        raise ValueError(f"roles must have one entry for each of the {soldiers} genomes")
    of_rivals = (kit for each in document.rival_kits.values() for kit in each)
    for kit in {document.kit, *(role.kit for role in document.roles), *of_rivals}:
        check_choice("kit", kit, kits())


def _rival(document: _StoredTeam, name: str) -> tuple[Soldier, ...]:
    roles = [SoldierRole(kit, "") for kit in document.rival_kits.get(name, ())]
    return soldiers_of(decode_genomes(document.rivals[name]), RIFLE, roles)


def _level_tables(document: _StoredTeam) -> list[dict[str, Any]]:
    return [document.level or {}, *document.other_levels, *(m.level for m in document.milestones)]


def _take_additions(level: dict[str, Any]) -> dict[str, Any]:
    """Remove from a level's table any rewards or rules that this game lacks, and return them.

    They come from a modified game, and are written back when the team is saved.
    """
    if level:
        upgrade_level(level)
    additions: dict[str, Any] = {}
    if isinstance(rewards := level.get("rewards"), dict):
        for name in [name for name in rewards if folded(name) not in REWARDS]:
            additions.setdefault("rewards", {})[name] = rewards.pop(name)
    if isinstance(rules := level.get("rules"), str) and rules not in RULE_SETS:
        additions["rules"] = level.pop("rules")
    return additions


def _milestone(number: int, entry: _Milestone) -> SquadMilestone:
    with reading(f"milestone {number}"):
        ancestors = Milestone(decode_genomes(entry.genomes), entry.fitness, entry.chance)
        with reading("level"):
            level = level_from(entry.level)
        profiles = _profiles(ancestors.pool, entry.soldiers)
        return SquadMilestone(ancestors, level, entry.rehearsed, profiles)


def _profiles(genomes: Sequence[Genome], soldiers: Sequence[SoldierProfile]) -> Profiles:
    """Pair genomes with profiles. The counts may differ if the file has been edited by hand."""
    return dict(zip(genomes, soldiers, strict=False))
