"""A genome as text: JSON to keep it, and Graphviz's DOT to draw it.

In JSON a link names its ends: a sense, `bias`, an action (`turn`, or `turn/2` in mode 2), or a
hidden neuron (`#` and its id in hexadecimal).
"""

import re
from collections.abc import Collection, Sequence
from typing import Annotated

import msgspec

from evolution.genome import HIDDEN, Activation, Genome, Link, Neuron
from evolution.innovation import BIAS, action_id, sense_id

# Far above any real weight, and low enough that no sum of them overflows.
MAX_WEIGHT = 1e12
Weight = Annotated[float, msgspec.Meta(ge=-MAX_WEIGHT, le=MAX_WEIGHT)]

_OUTPUT = re.compile(r"(.+?)(?:/([1-9][0-9]{0,8}))?", re.DOTALL)
_HIDDEN = re.compile(r"#([0-7][0-9a-f]{15})")


class LinkRecord(msgspec.Struct, array_like=True, forbid_unknown_fields=True, gc=False):
    """A link, by the names of its ends."""

    source: str
    target: str
    weight: Weight
    enabled: bool = True
    delayed: bool = False


class GenomeRecord(msgspec.Struct, forbid_unknown_fields=True, omit_defaults=True):
    """A genome as plain data. Without `actions`, they are read off the `neurons`."""

    activation: Activation
    senses: list[str]
    neurons: dict[str, Weight]  # their depths
    links: list[LinkRecord]
    actions: list[str] | None = None


def record_of(genome: Genome) -> GenomeRecord:
    """The shallowest neurons come first, and the links are in the order of their names."""
    neurons = sorted(genome.neuron_genes(), key=lambda neuron: neuron.depth)
    names = _neuron_names(genome)
    depths = {names[neuron.id]: neuron.depth for neuron in neurons}
    if len(depths) < len(neurons):
        raise ValueError("an action's name is that of another action in a later mode")
    names |= {node: name for name, node in _inputs(genome.senses, depths).items()}
    links = sorted(
        (names[link.source], names[link.target], link.weight, link.enabled, link.delayed)
        for link in genome.link_genes()
    )
    records = [LinkRecord(*link) for link in links]
    return GenomeRecord(genome.activation, [*genome.senses], depths, records, [*genome.actions])


def genome_of(record: GenomeRecord) -> Genome:
    """Raises `ValueError` if the record's parts do not fit together."""
    if len(set(record.senses)) < len(record.senses):
        raise ValueError("two of its senses have the same name")
    actions = record.actions
    if actions is None:
        outputs = (name for name in sorted(record.neurons) if not name.startswith("#"))
        actions = list(dict.fromkeys(name.partition("/")[0] for name in outputs))
    neurons = {name: _neuron(name, depth, actions) for name, depth in record.neurons.items()}
    ids = _inputs(record.senses, neurons) | {name: each.id for name, each in neurons.items()}
    links: dict[int, Link] = {}
    for number, link in enumerate(record.links, 1):
        if link.source not in ids:
            raise ValueError(f"link {number} starts at {link.source!r:.99}, which the genome lacks")
        if link.target not in neurons:
            raise ValueError(
                f"link {number} ends at {link.target!r:.99}, which is not a neuron of it"
            )
        source, target = ids[link.source], ids[link.target]
        gene = Link.between(source, target, link.weight, link.delayed, link.enabled)
        if links.setdefault(gene.id, gene) is not gene:
            raise ValueError(f"link {number} is there twice")
    genes = neurons.values(), links.values()
    return Genome.from_genes(record.senses, actions, *genes, record.activation)


def dot_of(genome: Genome) -> str:
    """Senses are on the left. A link is blue or orange by its sign, and dashed if it is delayed."""
    neurons, names = sorted(genome.neuron_genes(), key=lambda n: n.depth), _neuron_names(genome)
    links = [link for link in genome.link_genes() if link.enabled]
    inputs = {sense_id(sense): sense for sense in genome.senses}
    inputs |= {link.source: "bias" for link in links if link.source == BIAS}
    hidden = (neuron.id for neuron in neurons if neuron.action == HIDDEN)
    layers = {
        "rank=source; node [shape=box]": inputs,
        "node [shape=circle]": {node: f"h{number}" for number, node in enumerate(hidden, 1)},
        "rank=sink; node [style=bold]": {n.id: names[n.id] for n in neurons if n.action != HIDDEN},
    }
    lines, keys = ["rankdir=LR"], dict[int, str]()
    for style, labels in layers.items():
        keys |= {node: f"n{number}" for number, node in enumerate(labels, len(keys))}
        nodes = (f"  {keys[node]} [label={_quoted(label)}]" for node, label in labels.items())
        lines += [f"{{ {style}", *nodes, "}"] * bool(labels)
    for link in links:
        colour, width = ("royalblue", "darkorange")[link.weight < 0], min(0.5 + abs(link.weight), 4)
        look = f"color={colour} penwidth={width:.1f}" + " style=dashed" * link.delayed
        ends = f"{keys[link.source]} -> {keys[link.target]}"
        lines.append(f'{ends} [label="{link.weight:.2f}" {look}]')
    return "digraph {\n" + "".join(f"  {line}\n" for line in lines) + "}\n"


def _neuron_names(genome: Genome) -> dict[int, str]:
    actions = {action_id(action): action for action in genome.actions}
    return {
        neuron.id: f"#{neuron.id:016x}"
        if neuron.action == HIDDEN
        else actions[neuron.action] + (f"/{neuron.mode}" if neuron.mode else "")
        for neuron in genome.neuron_genes()
    }


def _inputs(senses: Sequence[str], neurons: Collection[str]) -> dict[str, int]:
    """By their names in links. One whose own name is taken, as by an action, gains a prime."""
    inputs: dict[str, int] = {}
    for name, node in (("bias", BIAS), *((sense, sense_id(sense)) for sense in senses)):
        while name in inputs or name in neurons:
            name += "'"
        inputs[name] = node
    return inputs


def _neuron(name: str, depth: float, actions: Collection[str]) -> Neuron:
    if name in actions:
        return Neuron.output(name, 0, depth)
    if hidden := _HIDDEN.fullmatch(name):
        return Neuron(int(hidden[1], 16), depth)
    if (output := _OUTPUT.fullmatch(name)) and output[1] in actions:
        return Neuron.output(output[1], int(output[2]), depth)
    raise ValueError(f"{name!r} is neither an action nor a hidden neuron's id")


def _quoted(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") + '"'
