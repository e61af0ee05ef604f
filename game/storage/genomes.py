"""The stored form of a list of genomes, with the limits on its size."""

from collections.abc import Iterable, Sequence
from typing import Annotated, cast

import msgspec

from evolution import Activation, Genome
from evolution.activations import FAST
from evolution.gene_text import LinkRecord, Weight
from evolution.genome import MAX_LINKS, MAX_NEURONS, GenomeRecord, genome_of, record_of
from game.limits import Word, at_most
from game.records import FileRecord
from game.storage.decoding import reading
from game.worlds.arena.rules import MAX_SOLDIERS

_NodeName = Annotated[Word, msgspec.Meta(min_length=1)]


class _Link(LinkRecord):
    source: Word
    target: Word


class StoredGenome(FileRecord, frozen=True):
    """A genome as the game's files store it. The names of its neurons imply its actions."""

    activation: Activation
    senses: Annotated[list[_NodeName], at_most(MAX_NEURONS)]
    neurons: Annotated[dict[_NodeName, Weight], at_most(MAX_NEURONS)]  # each one's depth
    links: Annotated[Sequence[_Link], at_most(MAX_LINKS)]


StoredGenomes = Annotated[tuple[StoredGenome, ...], at_most(MAX_SOLDIERS)]


def store_genomes(genomes: Iterable[Genome]) -> StoredGenomes:
    """Return the stored form of each genome. Raises `ValueError` if the game cannot run one."""
    return tuple(
        StoredGenome(each.activation, each.senses, each.neurons, cast(list[_Link], each.links))
        for each in map(record_of, map(_playable, genomes))
    )


def restore_genomes(stored: StoredGenomes) -> tuple[Genome, ...]:
    """Build stored genomes. Raises `ValueError` if there are none, or `InputError` for bad ones."""
    if not stored:
        raise ValueError("there are no genomes")
    genomes = []
    for number, entry in enumerate(stored, 1):
        with reading(f"genome {number}"):
            genomes.append(_restore(entry))
    return tuple(genomes)


def _restore(stored: StoredGenome) -> Genome:
    senses, depths = stored.senses, stored.neurons
    if len({"bias", *senses, *depths}) != 1 + len(senses) + len(depths):
        raise ValueError("two of its senses or neurons have the same name")
    return _playable(genome_of(GenomeRecord(stored.activation, senses, depths, list(stored.links))))


def _playable(genome: Genome) -> Genome:
    if not genome.runs_fast:
        raise ValueError(f"a brain in the game has one activation, from {', '.join(FAST)}")
    return genome
