"""The two kinds of gene that a genome is made of: neurons and links."""

from typing import NamedTuple, Self

from evolution.innovation import action_id, link_id

PREFERENCE = "preference"
"""The name of the output that chooses between a network's modes.

A mode is one full set of output neurons. In each tick, the mode with the highest preference acts.
"""

HIDDEN = 0
"""The value of `Neuron.action` for a hidden neuron."""


class Neuron(NamedTuple):
    """The gene of a hidden or output neuron. Inputs need no genes: `Genome.senses` names them."""

    id: int
    depth: float  # shallow neurons update first; inputs lie at 0 and the first outputs at 1
    action: int = HIDDEN  # for an output, the `action_id` of its action
    mode: int = 0  # for an output, the mode (set of outputs) that it belongs to

    @classmethod
    def output(cls, action: str, mode: int = 0, depth: float = 1.0) -> Self:
        """Return the output neuron that drives `action` in `mode`."""
        return cls(action_id(action, mode), depth, action_id(action), mode)


class Link(NamedTuple):
    """The gene of a weighted connection from an input or a neuron to a neuron."""

    id: int
    source: int
    target: int
    weight: float
    enabled: bool
    delayed: bool  # whether the link reads the value that its source neuron had one tick ago

    @classmethod
    def between(
        cls, source: int, target: int, weight: float, delayed: bool = False, enabled: bool = True
    ) -> Self:
        """Return the link from the node with id `source` to the neuron with id `target`."""
        return cls(link_id(source, target, delayed), source, target, weight, enabled, delayed)
