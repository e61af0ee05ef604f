"""Saves any of the library's algorithms as JSON, and resumes it exactly where it was."""

from collections.abc import Sequence
from typing import Any, cast

import msgspec
import numpy as np

from evolution.genome import MAX_GENOME_BYTES, GenomeRecord, genome_of, record_of
from evolution.multimodal.nsga2 import GoalNsga2
from evolution.multiobjective.evolver import Evolver
from evolution.multiobjective.sorters import Sorter
from evolution.parsing import MEGABYTE, check_size, parsed
from evolution.rtneat import RtNeat
from evolution.states import (
    EVOLVERS,
    MAX_GENOMES,
    EvolverState,
    GenomeStore,
    Nsga2State,
    RtNeatState,
    State,
)

FORMAT = 2  # version 1 lacks only keys that are optional
MAX_CHECKPOINT_BYTES = 256 * MEGABYTE  # room for about five million links
Algorithm = Evolver | RtNeat | GoalNsga2

_MAX_STATE_BYTES = 8 * MEGABYTE  # for everything but the genomes
_MAX_RECORD_BYTES = 64 * MEGABYTE  # about 300,000 generations
_BIT_GENERATORS = {
    name: getattr(np.random, name) for name in ("PCG64", "PCG64DXSM", "MT19937", "Philox", "SFC64")
}


class _Versioned(msgspec.Struct):
    """The format number of a checkpoint, which is checked before the rest is parsed."""

    format: int


class _Checkpoint(_Versioned):
    """The parts of a checkpoint, which stay unparsed until their sizes have been checked."""

    rng: msgspec.Raw
    state: msgspec.Raw
    genomes: msgspec.Raw
    record: msgspec.Raw = msgspec.Raw(b"[]")


class GenerationRecord(msgspec.Struct, array_like=True):
    """What `evolve` keeps about one generation. Its checkpoints hold a list of these."""

    names: list[str]  # of the history's columns
    values: list[float | int | None]  # None stands for infinity, which JSON lacks
    species: list[tuple[int, int]]  # each one's number and size


class _AnyObject(msgspec.Struct, gc=False):
    """Any JSON object, whose contents are skipped."""


def checkpoint(algorithm: Algorithm, record: Sequence[GenerationRecord] = ()) -> str:
    """Return the whole state of `algorithm`, including its `rng`, as JSON for `resume`.

    A checkpoint may be taken at any time, even between `ask` and `tell`. Raises `TypeError` unless
    `algorithm` is exactly one of the library's classes, so a subclass of your own cannot be saved.
    Raises `ValueError` if the result would be too large for `resume`.
    """
    if type(algorithm) not in (*EVOLVERS.values(), RtNeat, GoalNsga2):
        raise TypeError(f"only the library's own algorithms can be saved, not {type(algorithm)}")
    store = GenomeStore()
    state: State
    match algorithm:
        case Evolver():
            state = EvolverState.of(algorithm, store)
        case RtNeat():
            state = RtNeatState.of(algorithm, store)
        case GoalNsga2():
            state = Nsga2State.of(algorithm, store)
    parts = algorithm.rng.bit_generator.state, state, list(map(record_of, store.genomes)), record
    data = _encoded(_Checkpoint(FORMAT, *(msgspec.Raw(_encoded(part)) for part in parts)))
    _split(data)  # to refuse now, while the run can still be rescued, what `resume` would refuse
    return data.decode()


def resume(text: str | bytes, sorter: Sorter | None = None) -> Any:
    """Rebuild the algorithm that `checkpoint` saved as `text`. No code in `text` is ever run.

    The algorithm's `rng` is a new generator in the saved state. An `Evolver`'s custom sorter is not
    saved, so pass it again as `sorter`.

    Raises `ValueError` if `text` is over 256 MB or is not a valid checkpoint, if its format is
    newer than this release reads, or if it needs a `sorter` and none is given.
    """
    rng_state, state, genomes = _split(text)
    store = GenomeStore(
        genome_of(parsed(f"genome {number}", genome, GenomeRecord, MAX_GENOME_BYTES))
        for number, genome in enumerate(genomes, 1)
    )
    try:
        bits = _BIT_GENERATORS[rng_state["bit_generator"]]()
        bits.state = rng_state
        return state.restored(store, np.random.Generator(bits), sorter)
    except (LookupError, TypeError, OverflowError) as error:
        raise ValueError(f"the checkpoint's parts do not fit together: {error!r:.200}") from None


def record_in(text: str | bytes) -> list[GenerationRecord]:
    """Return the `record` that a checkpoint was made with."""
    saved = parsed("the checkpoint", text, _Checkpoint, MAX_CHECKPOINT_BYTES)
    return parsed("the history", saved.record, list[GenerationRecord], _MAX_RECORD_BYTES)


def _encoded(part: object) -> bytes:
    return msgspec.json.encode(part, enc_hook=lambda array: array.tolist(), order="deterministic")


def _split(text: str | bytes) -> tuple[dict[str, Any], State, list[msgspec.Raw]]:
    """Return a checkpoint's generator, state and unparsed genomes, if all are within the limits."""
    limit = MAX_CHECKPOINT_BYTES
    if (version := parsed("the checkpoint", text, _Versioned, limit).format) > FORMAT:
        raise ValueError(f"format {version} is newer than this release, which reads {FORMAT}")
    # Each genome has two braces, and to count them takes no memory, as parsing millions would.
    if (text.count("{") if isinstance(text, str) else text.count(b"{")) > 2 * MAX_GENOMES:
        raise ValueError(f"the checkpoint has more than the limit of {MAX_GENOMES:,} genomes")
    saved = parsed("the checkpoint", text, _Checkpoint, limit)
    parsed("the list of genomes", saved.genomes, list[_AnyObject], limit)
    genomes = parsed("the list of genomes", saved.genomes, list[msgspec.Raw], limit)
    check_size("a genome", max(map(len, genomes), default=0), MAX_GENOME_BYTES)
    rng_state = parsed("the generator", saved.rng, dict[str, Any], MEGABYTE)
    return rng_state, parsed("the state", saved.state, cast(Any, State), _MAX_STATE_BYTES), genomes
