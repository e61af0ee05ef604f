"""The ids of genes, which take the place of NEAT's innovation numbers.

NEAT numbers its innovations with a counter, which means nothing outside one run. Here an id is a
hash of where the gene came from, so genomes that evolved apart still line up when they breed. Saved
genomes hold these ids, so the hashes must never change.
"""

import hashlib
from functools import lru_cache


def _hash(origin: str) -> int:
    """Hash `origin` to 63 bits, so that the result fits a signed 64-bit integer."""
    return int.from_bytes(hashlib.blake2b(origin.encode(), digest_size=8).digest()) >> 1


BIAS = _hash("bias")
"""The id of the input that always reads 1."""


@lru_cache(maxsize=4096)
def sense_id(name: str) -> int:
    """Return the id of the input that reads the sense `name`."""
    return _hash(f"sense {name}")


@lru_cache(maxsize=4096)
def action_id(name: str, mode: int = 0) -> int:
    """Return the id of the output neuron that drives the action `name` in `mode`.

    The id for mode 0 also identifies the action itself, in `Neuron.action`.
    """
    return _hash(f"action {mode} {name}")


def hidden_id(split_link: int, repeat: int = 0) -> int:
    """Return the id of the hidden neuron that splits the link with id `split_link`.

    `repeat` is the number of times that the same link has been split before.
    """
    return _hash(f"hidden {split_link} {repeat}")


def link_id(source: int, target: int, delayed: bool) -> int:
    """Return the id of the link between the nodes with ids `source` and `target`."""
    return _hash(f"link {source} {target} {int(delayed)}")
