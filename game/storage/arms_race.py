"""The save file of the player's run in the Arms race mode."""

import contextlib
from functools import cache
from pathlib import Path
from typing import Annotated

import msgspec

from game.errors import InputError, check_choice
from game.limits import MAX_ENTRIES, RawName, Word, Words, at_most
from game.modes.plans import Plan
from game.names import safe_name
from game.records import FileRecord
from game.storage import trash
from game.storage.catalogue import SCRIMMAGE_MAPS
from game.storage.decoding import Count, reading
from game.storage.documents import Document, copy_as, reading_document, write_document
from game.storage.files import StateFile, is_file
from game.storage.migrations import ARMS_RACE_FORMAT
from game.storage.places import home
from game.storage.teams import decode_team, encode_team
from game.training.armies import Army
from game.training.arms_race import ArmsRace
from game.training.team import same_soldiers
from game.worlds.arena.kits import kits
from game.worlds.arena.rules import TACTICAL_SIDE

_NO_TEAM = msgspec.Raw(b"null")
_Rounds = Annotated[int, msgspec.Meta(ge=0, le=1_000)]
_Soldiers = Annotated[int, msgspec.Meta(ge=1, le=1_100)]


class _StoredArmy(FileRecord, frozen=True):
    name: RawName
    counts: Annotated[dict[Word, _Soldiers], at_most(MAX_ENTRIES)]
    squads: Annotated[dict[Word, msgspec.Raw], at_most(MAX_ENTRIES)]  # a whole team for each kit
    plan: Plan | None = None


class _Race(Document, frozen=True, kw_only=True):
    seed: Count
    maps: Annotated[Words, msgspec.Meta(min_length=1)]
    won: _Rounds
    lost: _Rounds
    best: _Rounds
    budget: Count
    player: _StoredArmy
    rival: _StoredArmy
    to_answer: msgspec.Raw = _NO_TEAM
    day: Word = ""
    answered_plan: Plan | None = None
    last_map: Word = ""
    results: Annotated[tuple[bool, ...], at_most(3 * MAX_ENTRIES)] = ()
    deal_due: bool = False
    side: _Soldiers = TACTICAL_SIDE
    handicap: _Rounds = 0
    lessons: _Rounds = 0


def race_path() -> Path:
    """Return the path of the run's save file."""
    return home() / "arms-race" / "run.json"


def save_race(race: ArmsRace) -> None:
    """Save the run. If that fails, the previous save is left intact.

    If another copy of the game has saved since this one loaded or saved, its run goes to the trash.
    So does each of its squads that this run lacks, as a team that can be brought back by itself.
    """
    document = copy_as(
        _Race,
        race,
        format=ARMS_RACE_FORMAT.version,
        kind=ARMS_RACE_FORMAT.kind,
        player=_store(race.player),
        rival=_store(race.rival),
        to_answer=encode_team(race.to_answer) if race.to_answer else _NO_TEAM,
    )
    file = _state_file(race_path())
    if not file.is_ours:
        _trash_squads_missing_from(race)
    with file.rewriting():
        write_document(document, file.path, "remove some milestones")


def load_race() -> ArmsRace | None:
    """Return the saved run, or None if there is none. Raises `InputError` for a bad file."""
    _state_file(race_path()).claim()
    return read_race()


@cache
def _state_file(path: Path) -> StateFile:
    """Return this process's record of which version of the save file is its own."""
    return StateFile(path)


def _trash_squads_missing_from(race: ArmsRace) -> None:
    with contextlib.suppress(InputError):  # the whole file goes to the trash in any case
        saved = read_race()
        for kit, squad in saved.player.squads.items() if saved else ():
            ours = race.player.squads.get(kit)
            if not (ours and same_soldiers(ours.soldiers, squad.soldiers)):
                trash.put(squad)


def read_race() -> ArmsRace | None:
    """Return the saved run as `load_race` does, but only to look at, and not to play on."""
    if not is_file(race_path()):
        return None
    with reading_document(race_path(), _Race, ARMS_RACE_FORMAT) as document:
        for name in (*document.maps, *[document.last_map] * bool(document.answered_plan)):
            check_choice("map", name, SCRIMMAGE_MAPS)
        if not document.rival.counts:
            raise ValueError("rival: counts is empty")
        if document.deal_due and not document.player.counts:
            raise ValueError("player: counts is empty, though a round has been won")
        with reading("player"):
            player = _restore(document.player)
        with reading("rival"):
            rival = _restore(document.rival)
        with reading("to_answer"):
            to_answer = None if document.to_answer == _NO_TEAM else decode_team(document.to_answer)
        return copy_as(ArmsRace, document, player=player, rival=rival, to_answer=to_answer)


def _store(army: Army) -> _StoredArmy:
    squads = {kit: encode_team(squad) for kit, squad in army.squads.items()}
    return _StoredArmy(army.name, army.counts, squads, army.plan)


def _restore(stored: _StoredArmy) -> Army:
    for kit in stored.squads:
        check_choice("kit", kit, kits())
    for kit in stored.counts:
        check_choice("squad", kit, stored.squads)
    squads = {kit: decode_team(squad) for kit, squad in stored.squads.items()}
    return Army(safe_name(stored.name), squads, stored.counts, stored.plan)
