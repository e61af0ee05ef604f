"""Team files: one JSON document that holds a squad and all it needs to train on."""

import re
from pathlib import Path
from typing import Annotated, Any, NamedTuple

import msgspec

from evolution import Milestone
from game.arena.level import Record
from game.arena.senses import SENSE_LABELS
from game.errors import InputError
from game.scenarios.team import Lesson, Team, TrainingSettings
from game.scenarios.trials import LADDER
from game.storage.climbs import StoredClimb, restore_climb, store_climb
from game.storage.decoding import Count, check_format, convert, reading
from game.storage.files import MEGABYTE, read_text, writing
from game.storage.genomes import check_genomes, decode_genomes, encode_genomes
from game.storage.levels import level_from

FORMAT = 1
MAX_BYTES = 64 * MEGABYTE

_Rung = Annotated[int, msgspec.Meta(ge=0, lt=len(LADDER))]


class _Envelope(msgspec.Struct):
    """What every version of the format starts with."""

    format: Any = None
    kind: Any = None


class _Milestone(Record, frozen=True):
    level: dict[str, Any]
    chance: float
    fitness: tuple[float, ...]
    genomes: msgspec.Raw


class _Trainer(Record, frozen=True):
    ticks: Count = 0
    births: Count = 0
    species_threshold: Annotated[float, msgspec.Meta(ge=0)] | None = None
    settings: dict[str, Any] = {}  # noqa: RUF012 (msgspec copies it)
    rungs: dict[str, _Rung] = {}  # noqa: RUF012
    run: StoredClimb | None = None


class _Team(Record, frozen=True, kw_only=True):
    format: int
    kind: str
    name: str
    level: dict[str, Any] | None = None
    other_levels: tuple[dict[str, Any], ...] = ()
    trainer: _Trainer = _Trainer()
    genomes: msgspec.Raw
    milestones: tuple[_Milestone, ...] = ()


class Summary(NamedTuple):
    """What a list of teams shows."""

    name: str
    soldiers: int
    level: str
    milestones: int
    ticks: int


def save_team(team: Team, path: Path) -> None:
    """Write a team. If that fails, whatever was at `path` is still there."""
    document = _Team(
        format=FORMAT,
        kind="squad",
        name=team.name,
        level=msgspec.to_builtins(team.level),
        other_levels=msgspec.to_builtins(team.other_levels),
        trainer=_Trainer(
            team.ticks,
            team.births,
            team.species_threshold,
            msgspec.to_builtins(team.settings),
            team.rungs,
            store_climb(team.climb, team.climbing) if team.climb else None,
        ),
        genomes=encode_genomes(team.genomes),
        milestones=tuple(
            _Milestone(
                msgspec.to_builtins(lesson.level),
                lesson.milestone.chance,
                lesson.milestone.fitness,
                encode_genomes(lesson.milestone.pool),
            )
            for lesson in team.lessons
        ),
    )
    data = msgspec.json.encode(document) + b"\n"
    if len(data) > MAX_BYTES:
        raise InputError(
            f"{path}: not saved, as the team is over the limit of {MAX_BYTES // MEGABYTE} MB; "
            "remove some milestones"
        )
    with writing(path) as file:
        file.write(data.decode())


def load_team(path: Path) -> Team:
    """Read a team. Nothing in the file is run."""
    document = _read(path)
    with reading(path):
        for number, milestone in enumerate(document.milestones, 1):
            with reading(f"milestone {number}"):
                check_genomes(milestone.genomes)
        genomes = decode_genomes(document.genomes)
        with reading("level"):
            level = None if document.level is None else level_from(document.level)
        with reading("other_levels"):
            other_levels = tuple(map(level_from, document.other_levels))
        with reading("trainer, run"):
            run = document.trainer.run
            climb = restore_climb(run) if run else None
        with reading("trainer, settings"):
            settings = {"population": len(genomes), **document.trainer.settings}
            training = convert(settings, TrainingSettings)
        return Team(
            name=document.name,
            genomes=genomes,
            level=level,
            other_levels=other_levels,
            lessons=tuple(_lesson(*each) for each in enumerate(document.milestones, 1)),
            settings=training,
            species_threshold=document.trainer.species_threshold,
            ticks=document.trainer.ticks,
            births=document.trainer.births,
            rungs=document.trainer.rungs,
            climb=climb,
            climbing=bool(run and run.active),
        )


def summarise(path: Path) -> Summary:
    """Describe a team file without building its genomes."""
    document = _read(path)
    with reading(path):
        soldiers = check_genomes(document.genomes)
    level = str((document.level or {}).get("name", ""))
    return Summary(document.name, soldiers, level, len(document.milestones), document.trainer.ticks)


def unknown_senses_warning(team: Team) -> str | None:
    """A sentence that names the team's senses which this release cannot supply, if any."""
    names = sorted({sense for genome in team.genomes for sense in genome.senses} - {*SENSE_LABELS})
    if not names:
        return None
    listed = ", ".join(names[:20]) + (f" and {len(names) - 20} more" if names[20:] else "")
    return f"This Drillyard does not know these senses, so they read 0: {listed}"


def _lesson(number: int, entry: _Milestone) -> Lesson:
    with reading(f"milestone {number}"):
        milestone = Milestone(decode_genomes(entry.genomes), entry.fitness, entry.chance)
        with reading("level"):
            return Lesson(milestone, level_from(entry.level))


def _read(path: Path) -> _Team:
    data = read_text(path, MAX_BYTES).encode()
    with reading(path):
        if not re.match(rb"\s*\{", data):
            raise ValueError("not a Drillyard team, which is a JSON object")
        try:
            envelope = msgspec.json.decode(data, type=_Envelope)
        except msgspec.ValidationError:
            raise
        except msgspec.DecodeError as error:
            raise ValueError(_syntax_error(data, str(error))) from None
        if envelope.format is None:
            raise ValueError("not a Drillyard team: the key 'format' is missing")
        check_format(envelope.format, FORMAT)
        if envelope.kind != "squad":
            raise ValueError(f"kind is {envelope.kind!r:.40}, and only a 'squad' can be used here")
        return msgspec.json.decode(data, type=_Team)


def _syntax_error(data: bytes, message: str) -> str:
    where = re.fullmatch(r"JSON is malformed: (.*) \(byte (\d+)\)", message)
    if where is None:
        return "the file is cut short"
    offset = int(where[2])
    line, column = data.count(b"\n", 0, offset) + 1, offset - data.rfind(b"\n", 0, offset)
    finite = not data.startswith((b"NaN", b"Infinity"), offset)
    cause = f"not valid JSON: {where[1]}" if finite else "NaN and infinite numbers are not allowed"
    return f"line {line}, column {column}: {cause}"
