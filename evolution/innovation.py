"""Gene ids.

NEAT numbers its innovations with a counter, which means nothing outside one run. Here an id is a
hash of where the gene came from, so genomes that evolved apart still line up when they breed.
Saved genomes hold these ids: the hashes must never change.
"""

import hashlib
from functools import lru_cache


def _hash(origin: str) -> int:
    """A 63-bit number, so that it fits a signed integer."""
    return int.from_bytes(hashlib.blake2b(origin.encode(), digest_size=8).digest()) >> 1


BIAS = _hash("bias")
"""The id of the input that always reads 1."""


@lru_cache(maxsize=4096)
def sense_id(name: str) -> int:
    """The id of the input that reads the sense `name`."""
    return _hash(f"sense {name}")


@lru_cache(maxsize=4096)
def action_id(name: str, mode: int = 0) -> int:
    """The id of the output neuron that drives `name` in `mode`. Mode 0's also labels the action."""
    return _hash(f"action {mode} {name}")


def hidden_id(split_link: int, repeat: int = 0) -> int:
    """The id of the neuron made by splitting a link that was split `repeat` times before."""
    return _hash(f"hidden {split_link} {repeat}")


def link_id(source: int, target: int, delayed: bool) -> int:
    """The id of the link between two nodes."""
    return _hash(f"link {source} {target} {int(delayed)}")
