"""Genomes as they stand in a file.

A link names its ends: a sense, `bias`, an action (`turn`, or `turn/2` in mode 2), or a hidden
neuron (`#` and its id in hexadecimal).
"""

import re
from collections.abc import Sequence
from typing import Annotated

import msgspec

from evolution import Activation, Genome
from evolution.genome import HIDDEN, MAX_LINKS, MAX_NEURONS, Link, Neuron
from evolution.innovation import BIAS, action_id, sense_id
from game.records import FileRecord
from game.storage.decoding import reading
from game.worlds.arena.rules import MAX_SOLDIERS

# Far above any real weight, and low enough that no sum of them overflows.
MAX_WEIGHT = 1e12
_Weight = Annotated[float, msgspec.Meta(ge=-MAX_WEIGHT, le=MAX_WEIGHT)]
_Name = Annotated[str, msgspec.Meta(min_length=1, max_length=100)]
_OUTPUT = re.compile(r"([^#/]+)(?:/([1-9][0-9]{0,8}))?")
_HIDDEN = re.compile(r"#([0-7][0-9a-f]{15})")


class _Link(msgspec.Struct, array_like=True, forbid_unknown_fields=True, gc=False):
    source: _Name
    target: _Name
    weight: _Weight
    enabled: bool = True
    delayed: bool = False


class _Genome(FileRecord, frozen=True):
    """Its lists stay unparsed until they are known to be within the limits."""

    activation: Activation
    senses: msgspec.Raw
    neurons: msgspec.Raw  # {name: depth}
    links: msgspec.Raw


def encode_genomes(genomes: Sequence[Genome]) -> msgspec.Raw:
    """`genomes` as a JSON list, with one on each line."""
    return msgspec.Raw(b"[\n" + b",\n".join(map(_encode, genomes)) + b"\n]")


def decode_genomes(raw: msgspec.Raw) -> tuple[Genome, ...]:
    """The genomes of a JSON list."""
    genomes = []
    for number, entry in enumerate(split_genomes(raw), 1):
        with reading(f"genome {number}"):
            genomes.append(_decode(entry))
    return tuple(genomes)


def split_genomes(raw: msgspec.Raw) -> list[_Genome]:
    """The genomes of a JSON list, still unparsed. Raises `ValueError` if one is past a limit.

    It counts punctuation, which is far quicker than parsing millions of entries.
    """
    check_count(bytes(raw).count(b'"activation"'), MAX_SOLDIERS, "genomes")
    with reading("genomes"):
        entries = msgspec.json.decode(raw, type=list[_Genome])
    check_count(len(entries), MAX_SOLDIERS, "genomes")
    if not entries:
        raise ValueError("there are no genomes")
    for number, entry in enumerate(entries, 1):
        with reading(f"genome {number}"):
            check_count(bytes(entry.senses).count(b",") + 1, MAX_NEURONS, "senses")
            check_count(bytes(entry.neurons).count(b",") + 1, MAX_NEURONS, "neurons")
            check_count(bytes(entry.links).count(b"[") - 1, MAX_LINKS, "links")
    return entries


def check_count(count: int, limit: int, what: str) -> None:
    """Refuse more of something than its limit."""
    if count > limit:
        raise ValueError(f"{count:,} {what} are more than the limit of {limit:,}")


def _encode(genome: Genome) -> bytes:
    actions = {action_id(action): action for action in genome.actions}
    names = {sense_id(sense): sense for sense in genome.senses} | {BIAS: "bias"}
    neurons = sorted(genome.neuron_genes(), key=lambda neuron: neuron.depth)
    for neuron in neurons:
        if neuron.action == HIDDEN:
            names[neuron.id] = f"#{neuron.id:016x}"
        else:
            names[neuron.id] = actions[neuron.action] + (f"/{neuron.mode}" if neuron.mode else "")
    links = [
        (names[link.source], names[link.target], link.weight, link.enabled, link.delayed)
        for link in genome.link_genes()
    ]
    depths = {names[neuron.id]: neuron.depth for neuron in neurons}
    head = {"activation": genome.activation, "senses": genome.senses}
    return msgspec.json.encode({**head, "neurons": depths, "links": sorted(links)})


def _decode(entry: _Genome) -> Genome:
    with reading("senses"):
        senses = msgspec.json.decode(entry.senses, type=list[_Name])
    with reading("neurons"):
        depths = msgspec.json.decode(entry.neurons, type=dict[_Name, _Weight])
        neurons = {name: _neuron(name, depth) for name, depth in depths.items()}
    ids = {"bias": BIAS} | {sense: sense_id(sense) for sense in senses}
    ids |= {name: neuron.id for name, neuron in neurons.items()}
    if len(set(ids.values())) != 1 + len(senses) + len(neurons):
        raise ValueError("two of its senses or neurons have the same name")

    with reading("links"):
        listed = msgspec.json.decode(entry.links, type=list[_Link])
    links: dict[int, Link] = {}
    for number, link in enumerate(listed, 1):
        if link.source not in ids:
            raise ValueError(f"link {number} starts at {link.source!r}, which the genome lacks")
        if link.target not in neurons:
            raise ValueError(f"link {number} ends at {link.target!r}, which is not a neuron of it")
        source, target = ids[link.source], ids[link.target]
        gene = Link.between(source, target, link.weight, link.delayed, link.enabled)
        if links.setdefault(gene.id, gene) is not gene:
            raise ValueError(f"link {number} is there twice")
    actions = dict.fromkeys(name.partition("/")[0] for name in sorted(neurons) if name[0] != "#")
    return Genome.from_genes(senses, actions, neurons.values(), links.values(), entry.activation)


def _neuron(name: str, depth: float) -> Neuron:
    if hidden := _HIDDEN.fullmatch(name):
        return Neuron(int(hidden[1], 16), depth)
    if output := _OUTPUT.fullmatch(name):
        return Neuron.output(output[1], int(output[2] or 0), depth)
    raise ValueError(f"{name!r} is neither an action nor a hidden neuron's id")
