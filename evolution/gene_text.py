"""Genes as text: named records to save as JSON, and Graphviz's DOT language to draw them.

In JSON a link names its ends: a sense, `bias`, an action (`turn`, or `turn/2` in mode 2), or a
hidden neuron (`#` and its id in hexadecimal).
"""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Annotated

import msgspec

from evolution.genes import HIDDEN, Link, Neuron
from evolution.innovation import BIAS, action_id, sense_id

# The limit is far above any real weight, and low enough that no sum of weights overflows.
MAX_WEIGHT = 1e12
Weight = Annotated[float, msgspec.Meta(ge=-MAX_WEIGHT, le=MAX_WEIGHT)]

_OUTPUT = re.compile(r"(.*?)(?:/([1-9][0-9]{0,8}))?", re.DOTALL)
_HIDDEN = re.compile(r"#([0-7][0-9a-f]{15})")


class LinkRecord(msgspec.Struct, array_like=True, forbid_unknown_fields=True, gc=False):
    """A link as JSON stores it, with names in place of the ids of its source and target."""

    source: str
    target: str
    weight: Weight
    enabled: bool = True
    delayed: bool = False


def check_genes(
    senses: Sequence[str], actions: Sequence[str], neurons: Sequence[Neuron], links: Sequence[Link]
) -> None:
    """Raise `ValueError` unless these genes make a network that can be saved and loaded."""
    targets = {neuron.id for neuron in neurons}
    sources = targets | {BIAS, *map(sense_id, senses)}
    if len(targets) < len(neurons):
        raise ValueError("a neuron is there twice")
    if len({(link.source, link.target, link.delayed) for link in links}) < len(links):
        raise ValueError("a link is there twice")
    if not {neuron.action for neuron in neurons} <= {HIDDEN, *map(action_id, actions)}:
        raise ValueError("an output neuron drives an action that the genome lacks")
    if not all(link.source in sources and link.target in targets for link in links):
        raise ValueError("a link starts or ends at a node that the genome lacks")
    for number in [link.weight for link in links] + [neuron.depth for neuron in neurons]:
        if not abs(number) <= MAX_WEIGHT:
            raise ValueError(f"a weight or a depth must be within ±{MAX_WEIGHT:g}, not {number}")


def encode_genes(
    senses: Sequence[str], actions: Sequence[str], neurons: Iterable[Neuron], links: Iterable[Link]
) -> tuple[dict[str, float], list[LinkRecord]]:
    """Return each neuron's depth by its name, shallowest first, and the links sorted by name.

    Raises `ValueError` if two neurons would get the same name.
    """
    neurons = sorted(neurons, key=lambda neuron: neuron.depth)
    names = _neuron_names(neurons, actions)
    depths = {names[neuron.id]: neuron.depth for neuron in neurons}
    if len(depths) < len(neurons):
        raise ValueError("an action's name is that of another action in a later mode")
    names |= {node: name for name, node in _input_ids(senses, depths).items()}
    rows = sorted(
        (names[link.source], names[link.target], link.weight, link.enabled, link.delayed)
        for link in links
    )
    return depths, [LinkRecord(*row) for row in rows]


def actions_among(neuron_names: Iterable[str]) -> list[str]:
    """Return the actions that the neurons with these names drive, in alphabetical order."""
    outputs = (name for name in sorted(neuron_names) if not name.startswith("#"))
    return list(dict.fromkeys(name.partition("/")[0] for name in outputs))


def decode_genes(
    senses: Sequence[str],
    actions: Sequence[str],
    depths: Mapping[str, float],
    records: Iterable[LinkRecord],
) -> tuple[list[Neuron], list[Link]]:
    """Rebuild the neurons and links from the `depths` and `records` that `encode_genes` returns.

    Raises `ValueError` if a name is unknown, or if a sense or a link is listed twice.
    """
    if len(set(senses)) < len(senses):
        raise ValueError("two of its senses have the same name")
    known = set(actions)
    neurons = {name: _parse_neuron(name, depth, known) for name, depth in depths.items()}
    ids = _input_ids(senses, neurons) | {name: each.id for name, each in neurons.items()}
    links: dict[int, Link] = {}
    for number, link in enumerate(records, 1):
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
    return list(neurons.values()), list(links.values())


def dot_of(
    senses: Sequence[str], actions: Sequence[str], neurons: Iterable[Neuron], links: Iterable[Link]
) -> str:
    """Return a drawing of the network in DOT. `Genome.to_dot` says what it looks like."""
    neurons = sorted(neurons, key=lambda neuron: neuron.depth)
    names = _neuron_names(neurons, actions)
    links = [link for link in links if link.enabled]
    inputs = {sense_id(sense): sense for sense in senses}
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


def _neuron_names(neurons: Iterable[Neuron], actions: Iterable[str]) -> dict[int, str]:
    """Return the name that each neuron has in JSON, by the neuron's id."""
    action_names = {action_id(action): action for action in actions}
    return {
        neuron.id: f"#{neuron.id:016x}"
        if neuron.action == HIDDEN
        else action_names[neuron.action] + (f"/{neuron.mode}" if neuron.mode else "")
        for neuron in neurons
    }


def _input_ids(senses: Sequence[str], neurons: Collection[str]) -> dict[str, int]:
    """Return the id of each input (the bias and the senses), by the name that links use for it.

    If a neuron or an earlier input already has that name, apostrophes are added until it is unique.
    """
    inputs: dict[str, int] = {}
    for name, node in (("bias", BIAS), *((sense, sense_id(sense)) for sense in senses)):
        while name in inputs or name in neurons:
            name += "'"
        inputs[name] = node
    return inputs


def _parse_neuron(name: str, depth: float, actions: Collection[str]) -> Neuron:
    """Return the neuron that has this name in JSON. Raises `ValueError` if none could."""
    if name in actions:
        return Neuron.output(name, 0, depth)
    if hidden := _HIDDEN.fullmatch(name):
        return Neuron(int(hidden[1], 16), depth)
    if (output := _OUTPUT.fullmatch(name)) and output[1] in actions:
        return Neuron.output(output[1], int(output[2]), depth)
    raise ValueError(f"{name!r:.99} is neither an action nor a hidden neuron's id")


def _quoted(text: str) -> str:
    """Return `text` as a DOT string that Graphviz displays unchanged."""
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;") + '"'
