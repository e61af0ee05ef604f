"""A network at work: senses on the left, actions on the right."""

from collections import defaultdict

from pygame import FRect

from evolution import Genome
from evolution.genome import HIDDEN, PREFERENCE, Link
from evolution.innovation import BIAS, action_id, sense_id
from game.control.brains import BrainActivity
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.theme import Colour
from game.ui.views.melee import MODE_COLOURS
from game.worlds.arena.senses import SENSE_LABELS
from game.worlds.geometry import Point

_ACTION_LABELS = {"thrust": "Walk", "strafe": "Side", "turn": "Turn", "fire": "Fire"}
_MOST_LINKS = 90  # the strongest; more would be a grey smear
_MOST_HIDDEN = 60
_SMALLEST_ROW = 11.5


def draw_brain(canvas: Canvas, rect: FRect, activity: BrainActivity) -> None:
    """Paint a network in `rect`: positive values solid blue, negative ones hollow orange."""
    canvas.box(rect, theme.BACKDROP)
    genome, values = activity.genome, activity.values
    if len(genome.modes) > 1:
        title = f"Acting in mode {activity.mode + 1} of {len(genome.modes)}"
        ink = MODE_COLOURS[activity.mode % len(MODE_COLOURS)]
        canvas.tag(title, (rect.centerx, rect.top + 12), theme.SMALL, ink)
        rect = FRect(rect.left, rect.top + 18, rect.width, rect.height - 18)
    links = [link for link in genome.link_genes() if link.enabled and link.source in values]
    inputs = _inputs(activity, links, int((rect.height - 12) // _SMALLEST_ROW))
    outputs = _outputs(genome, activity.mode)

    area = rect.inflate(-12, -12)
    size = min(10.5, area.height / max(len(inputs), len(outputs), 1) - 1)
    size = max(round(2 * size) / 2, 6)
    left, right = area.left + 9.6 * size + 8, area.right - 2.6 * size - 8
    places = _column(list(inputs), left, area) | _column(list(outputs), right, area)
    layers = defaultdict(list)
    for neuron in [each for each in genome.neuron_genes() if each.action == HIDDEN][:_MOST_HIDDEN]:
        layers[min(max(round(neuron.depth * 4), 1), 3)].append(neuron.id)
    for layer, nodes in layers.items():
        places |= _column(nodes, left + (right - left) * layer / 4, area.inflate(0, -20))

    drawn = [link for link in links if link.source in places and link.target in places]
    signals = [(link.weight * values[link.source], link) for link in drawn]
    for signal, link in sorted(signals, key=lambda pair: abs(pair[0]))[-_MOST_LINKS:]:
        strength = min(abs(signal) / 1.5, 1.0)
        colour = theme.mix(theme.CONTROL, _hue(signal), strength)
        if link.source == link.target:
            x, y = places[link.source]
            canvas.disc((x, y - 7), 5, colour, weight=1)
        else:
            canvas.line(places[link.source], places[link.target], colour, 1 + (strength > 0.8))

    for node, at in places.items():
        value = values[node]
        canvas.disc(at, 4, theme.mix(theme.HOVER, _hue(value), min(abs(value), 1.0)))
        if value < 0:
            canvas.disc(at, 2, theme.BACKDROP)
    for node, label in inputs.items():
        ink = theme.TEXT if abs(values[node]) > 0.05 else theme.FAINT
        at = left - 8, places[node][1]
        canvas.text(label, at, size, ink, anchor="midright", width=left - 8 - rect.left)
    for node, (label, active) in outputs.items():
        ink = theme.TEXT if active else theme.FAINT
        canvas.text(label, (right + 8, places[node][1]), size, ink, bold=active)


def _inputs(activity: BrainActivity, links: list[Link], room: int) -> dict[int, str]:
    """The labels of the inputs in use; if they do not all fit, of those with the most weight."""
    labels = {sense_id(name): SENSE_LABELS[name] for name in activity.senses} | {BIAS: "Always 1"}
    weights: dict[int, float] = defaultdict(float)
    for link in links:
        if link.source in labels:
            weights[link.source] += abs(link.weight)
    heaviest = set(sorted(weights, key=weights.__getitem__, reverse=True)[:room])
    return {node: label for node, label in labels.items() if node in heaviest}


def _outputs(genome: Genome, active: int) -> dict[int, tuple[str, bool]]:
    """The label of each action of the acting mode and of every mode's bid, and whether it acts."""
    modes = genome.modes
    outputs: dict[int, tuple[str, bool]] = {}
    for number, mode in enumerate(modes):
        if number == active:
            outputs |= {
                action_id(name, mode): (text, True) for name, text in _ACTION_LABELS.items()
            }
        if len(modes) > 1:
            outputs[action_id(PREFERENCE, mode)] = f"Bid {number + 1}", number == active
    present = set(genome.neurons["id"].tolist())
    return {node: output for node, output in outputs.items() if node in present}


def _column(nodes: list[int], x: float, area: FRect) -> dict[int, Point]:
    step = area.height / max(len(nodes), 1)
    return {node: (x, area.top + (row + 0.5) * step) for row, node in enumerate(nodes)}


def _hue(value: float) -> Colour:
    return theme.BLUE if value >= 0 else theme.ORANGE
