"""Saving and loading the duel's fighters, and finding fighters and bots by name."""

from functools import cache
from pathlib import Path

from game.bundle import bundled
from game.control.duel import contenders
from game.control.duel.contenders import Contender
from game.control.duel.habits import LONGEST_LOOP, DuelHabit
from game.errors import InputError, unknown
from game.limits import RawName
from game.modes.duel import BOTS
from game.names import safe_name
from game.storage.decoding import Count, folded, reading
from game.storage.documents import Document, copy_as, reading_document, write_document
from game.storage.files import free_path, is_file
from game.storage.genomes import StoredGenomes, restore_genomes, store_genomes
from game.storage.migrations import FIGHTER_FORMAT
from game.storage.places import file_named, files_by_name, home
from game.training.trainers.duel.trainer import FighterPopulation
from game.worlds.duel.moves import COMMANDS


class _Fighter(Document, frozen=True, kw_only=True):
    name: RawName
    evaluations: Count = 0
    genomes: StoredGenomes
    hall_of_fame: StoredGenomes | None = None


def fighters_folder() -> Path:
    """Return the folder in which the window saves fighters."""
    return home() / "fighters"


def built_in_fighters() -> dict[str, Path]:
    """Return the files of the fighters that come with the game, by name."""
    return files_by_name(bundled("assets") / "fighters", ".json")


def saved_fighters() -> dict[str, Path]:
    """Return the files of the player's saved fighters, by file name in lower case."""
    return files_by_name(fighters_folder(), ".json")


def new_fighter_path(name: str) -> Path:
    """Return an unused path for a fighter, avoiding the names of bots and built-in fighters."""
    return free_path(fighters_folder(), name, ".json", [*BOTS, *built_in_fighters()])


def save_fighter(fighter: FighterPopulation, path: Path) -> None:
    """Write a fighter. If that fails, whatever was at `path` is still there."""
    document = copy_as(
        _Fighter,
        fighter,
        format=FIGHTER_FORMAT.version,
        kind=FIGHTER_FORMAT.kind,
        name=safe_name(fighter.name),
        genomes=store_genomes(fighter.genomes),
        hall_of_fame=store_genomes(fighter.hall_of_fame) or None,
    )
    write_document(document, path, "train a smaller population")


def load_fighter(path: Path) -> FighterPopulation:
    """Return the fighter in the file at `path`. Raises `InputError` if it cannot be used."""
    with reading_document(path, _Fighter, FIGHTER_FORMAT) as document:
        genomes, hall = restore_genomes(document.genomes), document.hall_of_fame
        with reading("hall_of_fame"):
            famous = restore_genomes(hall) if hall else ()
    name = safe_name(document.name)
    return copy_as(FighterPopulation, document, name=name, genomes=genomes, hall_of_fame=famous)


def unknown_senses(fighter: FighterPopulation) -> list[str]:
    """Return the fighter's senses that this version of the game lacks. They always read 0."""
    return sorted(set(fighter.genomes[0].senses) - set(contenders.SENSES))


def find_fighter(name: str) -> Path:
    """Return a fighter's file, given its path or the name of a built-in or saved fighter.

    Raises `InputError` if there is no such fighter, or if the name is a bot's.
    """
    if is_file(Path(name)):
        return Path(name)
    if find_bot(name):
        raise InputError(f"{name} is a bot, which has no network to train")
    return file_named("fighter", name, saved_fighters(), built_in_fighters(), BOTS)


def find_bot(name: str) -> Contender | None:
    """Return the bot of that name, or None if no bot has the name or a file has it.

    A name may carry an argument: `mcts:50` searches for 50 iterations, and `loop:lunge,guard`
    repeats those moves. A bad argument raises `InputError`.
    """
    kind, colon, count = name.lower().partition(":")
    if (kind not in BOTS and kind + colon != "loop:") or is_file(Path(name)):
        return None
    if kind == "loop":
        return Contender.with_habit(DuelHabit(_moves_named(count)), name.lower())
    if not colon:
        return BOTS[kind]
    if not kind.startswith("mcts") or not count.isdecimal() or not 1 <= int(count[:9]) <= 100_000:
        raise InputError(f"{name}: only a search takes a number, of 1 to 100,000 iterations")
    return BOTS[kind]._replace(name=name.lower(), iterations=int(count))


@cache
def contender_named(name: str) -> Contender:
    """Return the built-in fighter of that name, or else the bot of that name."""
    files = built_in_fighters()
    bot = None if name in files else find_bot(name)
    return bot or load_fighter(files[name]).contender


def _moves_named(names: str) -> tuple[int, ...]:
    known = {action.name.lower(): action.value for action in COMMANDS}
    wanted = list(map(folded, names.split(",")))
    if len(wanted) > LONGEST_LOOP:
        raise InputError(f"loop:{names}: a loop has at most {LONGEST_LOOP} moves")
    for name in wanted:
        if name not in known:
            raise InputError(f"loop:{names}: {unknown('move', name, known)}")
    return tuple(known[name] for name in wanted)
