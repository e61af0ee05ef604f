"""Team codes: a team's line-up and plans as text that is short enough to paste into a chat.

A code is `Drillyard1:`, then base64, and then a colon. The base64 holds zlib's compression of a
MessagePack array, in which names are numbers and weights are whole doubles, so nothing is rounded.
"""

import base64
import re
import zlib
from dataclasses import replace
from typing import Annotated

import msgspec
import numpy as np

from evolution import Activation, Genome
from game.control.brains import Soldier
from game.errors import InputError, check_choice
from game.limits import MAX_ENTRIES, RawName, Word, at_most, check_count
from game.modes.plans import Plan
from game.names import safe_name
from game.storage.decoding import reading
from game.storage.genomes import StoredGenome, restore_genomes, store_genomes
from game.storage.migrations import CODE_FORMAT
from game.storage.soldiers import StoredRoles, restore_roles
from game.storage.text import MEGABYTE
from game.training.learners import LEARNERS
from game.training.team import Team
from game.worlds.arena.kits import kits
from game.worlds.arena.rules import DRILL, MAX_SOLDIERS, TACTICS

MAX_CODE = 4 * MEGABYTE
"""The most bytes in a code, and in what it unpacks to."""

_START = re.compile(r"(?i)drillyard(\d{1,6}):")
# Mail programs break lines, quote them with ">" and end them with "=". Chat programs add spaces of
# no width, and soft hyphens.
_WRAPPING = re.compile(r"[\s>=\u00ad\u200b\u2060]")
_DAMAGED = "That team code is damaged or cut short. Ask for it again, and copy all of it"
# Version 1 of the format has these words as its zlib dictionary, so they can never change.
_WORDS = (
    b"flag.aheadflag.rightflag.nearway.blockedway.rightfriends.aheadfriends.rightfriends.near"
    b"cover.aheadcover.rightcover.nearwall.frontwall.besidewall.beside_rightwall.corner"
    b"wall.corner_rightwall.slantself.woundsfoe.aheadfoe.aimfoe.nearfoe.leadfoe.farfoe.hidden"
    b"foe.reloadingfoe.in_reachfoe.back_rightfoe.facingself.reloadingself.sliding_rightbolt.coming"
    b"bolt.out_aheadbolt.out_rightfloor.aheadfloor.rightmate.aheadmate.rightmate.nearmate.fitter"
    b"mate.behindmate.oddsthrustturnstrafetanhriflelong-guntacticsmirroredfire_teamsoldiersorder"
    b"advanceroute"
)
_Index = Annotated[int, msgspec.Meta(ge=0)]
_Indices = Annotated[list[_Index], at_most(20_000)]


class _Brain(msgspec.Struct, array_like=True):
    """A genome with its links in columns. Their ends index the bias, senses and neurons."""

    activation: Activation
    senses: Annotated[list[Word], at_most(2_000)]
    neurons: Annotated[dict[Word, float], at_most(2_000)]
    sources: _Indices
    targets: _Indices
    flags: _Indices  # 1 is added for a disabled link, and 2 for a delayed one
    # Little-endian doubles: all their first bytes, then their second, and so on.
    weights: Annotated[bytes, at_most(8 * 20_000)]


class _Code(msgspec.Struct, array_like=True):
    name: RawName
    rules: Word
    learner: Word
    brains: Annotated[list[_Brain], at_most(MAX_SOLDIERS)]
    line_up: Annotated[list[_Index], at_most(MAX_SOLDIERS)]  # each soldier's brain
    roles: StoredRoles
    plans: Annotated[dict[RawName, Plan], at_most(MAX_ENTRIES)]


def team_code(team: Team) -> str:
    """Return the code of a team. Raises `InputError` if the team is too large for one."""
    genomes = list(dict.fromkeys(each.genome for each in team.fighters))
    code = _Code(
        team.name,
        team.rules,
        "mirrored" if team.settings.mirrored else "paper",
        list(map(_brain_of, store_genomes(genomes))),
        [genomes.index(each.genome) for each in team.fighters],
        tuple((each.kit, each.group) for each in team.fighters),
        team.plans,
    )
    data, packer = msgspec.msgpack.encode(code), zlib.compressobj(9, zdict=_WORDS)
    with reading(f"{team.name} is too large for a code, so send its file"):
        check_count(len(data), MAX_CODE // 2, "bytes")
    letters = base64.b64encode(packer.compress(data) + packer.flush()).decode().rstrip("=")
    return f"Drillyard{CODE_FORMAT.version}:{letters}:"


def holds_a_code(text: str) -> bool:
    """Return whether some text has the start of a team code in it."""
    return _START.search(_WRAPPING.sub("", text[:MAX_CODE])) is not None


def team_from_code(text: str) -> Team:
    """Return the team whose code is in `text`, which may be wrapped, and have words round it.

    Raises `InputError` if there is no code, or it is damaged.
    """
    if not (start := _START.search(text := _WRAPPING.sub("", text[:MAX_CODE]))):
        raise InputError("There is no team code in that text. A code starts with “Drillyard1:”.")
    with reading("The team code"):
        CODE_FORMAT.check(int(start[1]))
    letters, unpacker = text[start.end() :].partition(":")[0], zlib.decompressobj(zdict=_WORDS)
    try:
        data = unpacker.decompress(base64.b64decode(letters + "=="), MAX_CODE // 2)
    except (ValueError, zlib.error):
        raise InputError(f"{_DAMAGED}.") from None
    if not unpacker.eof:
        raise InputError(f"{_DAMAGED}.")
    with reading("The team code"):
        return _team_of(msgspec.msgpack.decode(data, type=_Code))


def _brain_of(genome: StoredGenome) -> _Brain:
    index = {name: n for n, name in enumerate(["bias", *genome.senses, *genome.neurons])}
    links = sorted(genome.links, key=lambda link: (index[link.target], index[link.source]))
    weights = np.array([link.weight for link in links], "<f8").view(np.uint8).reshape(-1, 8)
    return _Brain(
        genome.activation,
        genome.senses,
        genome.neurons,
        [index[link.source] for link in links],
        [index[link.target] for link in links],
        [(not link.enabled) + 2 * link.delayed for link in links],
        weights.T.tobytes(),
    )


def _genome_of(brain: _Brain) -> Genome:
    names = ["bias", *brain.senses, *brain.neurons]
    check_count(max(brain.sources + brain.targets, default=0) + 1, len(names), "nodes in its links")
    weights = np.frombuffer(brain.weights, np.uint8).reshape(8, -1).T.copy().view("<f8").ravel()
    columns = zip(brain.sources, brain.targets, weights.tolist(), brain.flags, strict=True)
    links = [(names[a], names[b], weight, not f & 1, bool(f & 2)) for a, b, weight, f in columns]
    table = {"activation": brain.activation, "senses": brain.senses, "neurons": brain.neurons}
    [genome] = restore_genomes((msgspec.convert(table | {"links": links}, StoredGenome),))
    return genome


def _team_of(code: _Code) -> Team:
    check_choice("rule set for a squad", code.rules, (TACTICS, DRILL))
    check_choice("learner", code.learner, LEARNERS)
    for kit, _ in code.roles:
        check_choice("kit", kit, kits())
    if not code.line_up or max(code.line_up) >= len(code.brains):
        raise ValueError("its line-up and its brains do not agree")
    genomes = list(map(_genome_of, code.brains))
    line_up = zip(code.line_up, restore_roles(code.roles), strict=True)
    team = Team.of(code.name, [Soldier(genomes[number], *role) for number, role in line_up])
    plans = {safe_name(name): plan for name, plan in code.plans.items()}
    settings = LEARNERS[code.learner]
    return replace(team, rules=code.rules, settings=settings, plans=plans, borrowed=True)
