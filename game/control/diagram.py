"""Lays out a picture of a network, with senses on the left and actions on the right."""

from collections import defaultdict
from collections.abc import Collection
from typing import NamedTuple

from evolution import Genome
from evolution.genome import HIDDEN, PREFERENCE, Link
from evolution.innovation import BIAS, action_id, sense_id
from game.worlds.arena.senses import SENSE_LABELS
from game.worlds.geometry import Point

_ACTION_LABELS = {"thrust": "Walk", "strafe": "Slide", "turn": "Turn", "fire": "Fire"}
_MOST_HIDDEN = 60


class Diagram(NamedTuple):
    """The layout of a network. Its dictionaries are keyed by node id.

    `places` are positions in a unit square. `inputs` and `outputs` hold the labels of those nodes.
    """

    places: dict[int, Point]
    inputs: dict[int, str]
    outputs: dict[int, str]
    links: list[Link]


def diagram(genome: Genome, senses: Collection[str], rows: int, mode: int | None = None) -> Diagram:
    """Lay out a genome's network, showing only those of the `senses` that have links.

    At most `rows` inputs are shown: those with the greatest total link weight. The actions of every
    output mode are shown, unless `mode` picks one, counting from 0.
    """
    links = [link for link in genome.link_genes() if link.enabled]
    inputs, outputs = _inputs(senses, links, rows), _outputs(genome, mode)
    places, layers = _column(inputs, 0.0) | _column(outputs, 1.0), defaultdict(list)
    for neuron in [each for each in genome.neuron_genes() if each.action == HIDDEN][:_MOST_HIDDEN]:
        layers[min(max(round(neuron.depth * 4), 1), 3)].append(neuron.id)
    for layer, nodes in layers.items():
        places |= _column(nodes, layer / 4)
    drawn = [link for link in links if link.source in places and link.target in places]
    return Diagram(places, inputs, outputs, drawn)


def _inputs(senses: Collection[str], links: list[Link], rows: int) -> dict[int, str]:
    labels = {sense_id(name): SENSE_LABELS.get(name, name) for name in senses} | {BIAS: "Always 1"}
    weights: dict[int, float] = defaultdict(float)
    for link in links:
        if link.source in labels:
            weights[link.source] += abs(link.weight)
    heaviest = set(sorted(weights, key=weights.__getitem__, reverse=True)[:rows])
    return {node: label for node, label in labels.items() if node in heaviest}


def _outputs(genome: Genome, only_mode: int | None) -> dict[int, str]:
    """Return the labels of the output nodes, with the actions of mode `only_mode` or of every mode.

    If there are several modes, each mode's bid is included. The highest bid decides which acts.
    """
    modes, outputs = genome.modes, dict[int, str]()
    for number, mode in enumerate(modes):
        suffix = f" {number + 1}" * (only_mode is None and len(modes) > 1)
        if only_mode in (None, number):
            outputs |= {action_id(a, mode): text + suffix for a, text in _ACTION_LABELS.items()}
        if len(modes) > 1:
            outputs[action_id(PREFERENCE, mode)] = f"Bid {number + 1}"
    present = set(genome.neurons["id"].tolist())
    return {node: label for node, label in outputs.items() if node in present}


def _column(nodes: Collection[int], x: float) -> dict[int, Point]:
    return {node: (x, (row + 0.5) / len(nodes)) for row, node in enumerate(nodes)}
