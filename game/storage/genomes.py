"""Encoding and decoding lists of genomes as JSON, with limits on their size."""

from collections.abc import Sequence
from typing import Annotated

import msgspec

from evolution import Activation, Genome
from evolution.gene_text import LinkRecord, Weight
from evolution.genome import MAX_LINKS, MAX_NEURONS, GenomeRecord, genome_of, record_of
from game.records import FileRecord
from game.storage.decoding import reading
from game.worlds.arena.rules import MAX_SOLDIERS

_Name = Annotated[str, msgspec.Meta(min_length=1, max_length=100)]


class _Genome(FileRecord, frozen=True):
    """A stored genome, whose lists stay unparsed until they are known to be within the limits."""

    activation: Activation
    senses: msgspec.Raw
    neurons: msgspec.Raw  # {name: depth}
    links: msgspec.Raw


def encode_genomes(genomes: Sequence[Genome]) -> msgspec.Raw:
    """Return `genomes` as a JSON list, with one genome on each line."""
    return msgspec.Raw(b"[\n" + b",\n".join(map(_encode, genomes)) + b"\n]")


def decode_genomes(raw: msgspec.Raw) -> tuple[Genome, ...]:
    """Return the genomes in a JSON list. Raises `ValueError` or `InputError` for bad data."""
    genomes = []
    for number, entry in enumerate(split_genomes(raw), 1):
        with reading(f"genome {number}"):
            genomes.append(_decode(entry))
    return tuple(genomes)


def split_genomes(raw: msgspec.Raw) -> list[_Genome]:
    """Split a JSON list into genomes whose genes are still unparsed, and check the size limits.

    Sizes are found by counting punctuation, which is far quicker than parsing millions of entries.
    Raises `ValueError` or `InputError` if the list is empty or a limit is exceeded.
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


def check_count(count: int, limit: int, noun: str) -> None:
    """Raise `ValueError` if `count` is over `limit`. `noun` is a plural noun for the message."""
    if count > limit:
        raise ValueError(f"{count:,} {noun} are more than the limit of {limit:,}")


def _encode(genome: Genome) -> bytes:
    """Return a genome as JSON, without its list of actions, which team files do not store."""
    return msgspec.json.encode(msgspec.structs.replace(record_of(genome), actions=None))


def _decode(entry: _Genome) -> Genome:
    with reading("senses"):
        senses = msgspec.json.decode(entry.senses, type=list[_Name])
    with reading("neurons"):
        depths = msgspec.json.decode(entry.neurons, type=dict[_Name, Weight])
    with reading("links"):
        links = msgspec.json.decode(entry.links, type=list[LinkRecord])
    if len({"bias", *senses, *depths}) != 1 + len(senses) + len(depths):
        raise ValueError("two of its senses or neurons have the same name")
    return genome_of(GenomeRecord(entry.activation, senses, depths, links))
