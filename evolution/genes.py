"""The two kinds of gene that a genome is made of: neurons and links."""

from typing import NamedTuple, Self

from evolution.innovation import action_id, link_id

PREFERENCE = "preference"
"""The action that bids for its mode: the mode whose bid is highest acts."""

HIDDEN = 0
"""The `action` of a neuron that is no output."""


class Neuron(NamedTuple):
    """A hidden or output node. Inputs need no genes: `Genome.senses` names them."""

    id: int
    depth: float  # shallow neurons update first; inputs lie at 0 and the first outputs at 1
    action: int = HIDDEN  # for an output, the `action_id` of its action
    mode: int = 0

    @classmethod
    def output(cls, action: str, mode: int = 0, depth: float = 1.0) -> Self:
        """The neuron that drives `action` in `mode`."""
        return cls(action_id(action, mode), depth, action_id(action), mode)


class Link(NamedTuple):
    """A weighted connection from an input or neuron to a neuron."""

    id: int
    source: int
    target: int
    weight: float
    enabled: bool
    delayed: bool  # reads the value that its source neuron had one tick ago

    @classmethod
    def between(
        cls, source: int, target: int, weight: float, delayed: bool = False, enabled: bool = True
    ) -> Self:
        """The link from node `source` to neuron `target`."""
        return cls(link_id(source, target, delayed), source, target, weight, enabled, delayed)
