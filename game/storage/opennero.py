"""Reads OpenNERO's team files: text or JSON, plain or gzipped."""

import hashlib
import math
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, NamedTuple

import msgspec

from evolution import Activation, Genome
from evolution.gene_text import MAX_WEIGHT
from evolution.genome import MAX_LINKS, MAX_NEURONS, Link, Neuron
from evolution.innovation import BIAS, hidden_id, sense_id
from game.limits import Word, at_most, check_count
from game.storage.decoding import reading
from game.storage.json_parsing import parse_json
from game.storage.text import MEGABYTE, read_text
from game.training.team import Team
from game.worlds.arena.opennero import channels
from game.worlds.arena.rules import DRILL, MAX_SOLDIERS
from game.worlds.geometry import ACTIONS

# The largest team of the 2011 tournament takes 0.5 MB and 16,000 lines.
_MAX_BYTES, _MAX_LINES = 16 * MEGABYTE, 400_000

_HIDDEN, _INPUT, _OUTPUT, _BIAS = range(4)
_INPUTS = 19  # the last input is the bias
# By a genome's number of outputs: the year of the OpenNERO senses it uses, and its bias input.
_KINDS = {2: (2011, 0.3), 4: (2014, 1.0)}
# Real files run "genomeend 80genomestart 6550" together on one line.
_START = re.compile(r"genomestart\b", re.IGNORECASE)
_Q_LEARNER = re.compile(r"(?m)^(?>.*?serialization::archive).*Approximator")


class ImportedTeam(NamedTuple):
    """A team, and a note on each part of its file that had to be skipped."""

    team: Team
    skipped: list[str]


def import_team(path: Path) -> ImportedTeam:
    """Read an OpenNERO team, skipping any damaged genome and noting it in the result.

    Raises `InputError` if no genome can be read, or if the file exceeds a size limit.
    """
    text = read_text(path, _MAX_BYTES)
    skipped: list[str] = []
    with reading(path):
        if text.lstrip().startswith("{"):
            text = _from_json(text, skipped)
        check_count(text.count("\n"), _MAX_LINES, "lines")
        if learners := len(_Q_LEARNER.findall(text)):
            skipped.append(f"{learners} Q-learning soldiers, which have no network")
        check_count(text.lower().count("genomestart"), MAX_SOLDIERS, "genomes")
        # A node number means the same neuron only within one file, so hidden neurons' ids also
        # depend on this hash of the file.
        origin = int.from_bytes(
            hashlib.blake2b(" ".join(text[:9999].split()).encode(), digest_size=7).digest()
        )
        blocks = list(_blocks(text))
        for number, (_, block) in enumerate(blocks, 1):
            with reading(f"genome {number}"):
                check_count(block.count("gene"), MAX_LINKS, "links")
                check_count(block.count("node") - _INPUTS, MAX_NEURONS, "neurons")
        genomes = []
        for number, (line, block) in enumerate(blocks, 1):
            try:
                genomes.append(_genome(block, line, origin))
            except ValueError as error:
                skipped.append(f"genome {number}: {error}")
        if not genomes:
            raise ValueError(
                "no OpenNERO genome could be read" + "".join(f"; {s}" for s in skipped[:3])
            )
    name = re.sub(r"(?i)(\.(gz|txt|pop|json))+$", "", path.name)
    team = Team(name=name, genomes=tuple(genomes), rules=DRILL, borrowed=True)
    return ImportedTeam(team, skipped)


class _Agent(msgspec.Struct):
    agent_ai: Word
    args: Annotated[list[msgspec.Raw], at_most(100)] = []


class _JsonTeam(msgspec.Struct):
    agents: Annotated[list[_Agent], at_most(MAX_SOLDIERS)]


def _from_json(text: str, skipped: list[str]) -> str:
    """Return the genomes of a JSON team as text, and add notes on other agents to `skipped`."""
    with reading("not an OpenNERO team"):
        agents = parse_json(text.encode(), _JsonTeam).agents
    others = Counter(agent.agent_ai for agent in agents if agent.agent_ai != "neat")
    skipped += [
        f"{count} {kind:.40} soldiers, which have no network" for kind, count in others.items()
    ]
    arguments = (bytes(each) for agent in agents if agent.agent_ai == "neat" for each in agent.args)
    return "\n".join(parse_json(each, str) for each in arguments if each.startswith(b'"'))


def _blocks(text: str) -> Iterator[tuple[int, str]]:
    """Yield the line number of each `genomestart`, and the text up to the next, in lower case."""
    before, *blocks = _START.split(text)
    line = 1 + before.count("\n")
    for block in blocks:
        yield line, block.lower()
        line += block.count("\n")


def _genome(block: str, first_line: int, origin: int) -> Genome:
    body, ended, _ = block.partition("genomeend")
    if not ended:
        raise ValueError(f"the genome at line {first_line} has no genomeend")
    roles: dict[int, int] = {}
    genes = []
    for number, line in enumerate(body.split("\n"), first_line):
        try:
            match line.split(maxsplit=9):
                case ["node", label, _, _, role, *_]:
                    roles[int(label)] = int(role)
                case ["gene", _, source, target, weight, _, _, _, enabled, *_]:
                    genes.append(
                        (number, int(source), int(target), float(weight), int(enabled) != 0)
                    )
                case ["node" | "gene", *_]:
                    raise ValueError
        except ValueError:
            raise ValueError(f"line {number} is damaged: {line.strip()[:60]!r}") from None

    inputs = [node for node, role in roles.items() if role in (_INPUT, _BIAS)]
    outputs = [node for node, role in roles.items() if role == _OUTPUT]
    if len(inputs) != _INPUTS or len(outputs) not in _KINDS:
        raise ValueError(
            f"the genome at line {first_line} has {len(inputs)} inputs and {len(outputs)} outputs, "
            f"where a soldier has {_INPUTS}, and 2 or 4"
        )
    year, bias = _KINDS[len(outputs)]
    senses, neurons = list(channels(year)), {}
    for rank, node in enumerate(node for node in roles if node not in inputs):
        depth = 1.0 + rank  # neurons update in file order, which decides how soon each is active
        is_output = node in outputs
        if is_output:
            neurons[node] = Neuron.output(ACTIONS[outputs.index(node)], 0, depth)
        else:
            neurons[node] = Neuron(hidden_id(origin, node), depth)
    ids = dict(zip(inputs, [*map(sense_id, senses), BIAS], strict=True))
    ids |= {node: neuron.id for node, neuron in neurons.items()}

    links: dict[int, Link] = {}
    for number, start, end, strength, on in genes:
        if start not in ids or end not in ids:
            raise ValueError(f"line {number} links a node that the genome lacks")
        if not (math.isfinite(strength) and abs(strength) <= MAX_WEIGHT / MAX_LINKS):
            raise ValueError(f"line {number} has the weight {strength}")
        if end in neurons:  # OpenNERO never updates an input
            scale = bias if ids[start] == BIAS else 1.0
            _add(links, Link.between(ids[start], ids[end], strength * scale, start in neurons, on))
    actions = ACTIONS[: len(outputs)]
    return Genome.from_genes(senses, actions, neurons.values(), links.values(), Activation.OPENNERO)


def _add(links: dict[int, Link], link: Link) -> None:
    """Add `link` to `links`. Two enabled links between the same nodes have their weights summed."""
    twin = links.get(link.id)
    if twin is None or not twin.enabled:
        links[link.id] = link
    elif link.enabled:
        links[link.id] = twin._replace(weight=twin.weight + link.weight)
