"""Draws a running neural network, with its senses on the left and its actions on the right."""

from pygame import FRect

from game.control.brains import BrainActivity
from game.control.diagram import diagram
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.theme import Colour
from game.ui.views.melee import MODE_COLOURS

_MOST_LINKS = 90  # only the strongest are drawn, as more would be a grey smear
_SMALLEST_ROW = 11.5


def draw_brain(canvas: Canvas, rect: FRect, activity: BrainActivity) -> None:
    """Draw a network in `rect`. Positive values are solid blue, and negative ones hollow orange."""
    canvas.box(rect, theme.BACKDROP)
    genome, values = activity.genome, activity.values
    if len(genome.modes) > 1:
        title = f"Acting in mode {activity.mode + 1} of {len(genome.modes)}"
        ink = MODE_COLOURS[activity.mode % len(MODE_COLOURS)]
        canvas.tag(title, (rect.centerx, rect.top + 12), theme.SMALL, ink)
        rect = FRect(rect.left, rect.top + 18, rect.width, rect.height - 18)
    rows = int((rect.height - 12) // _SMALLEST_ROW)
    shares, inputs, outputs, drawn = diagram(genome, activity.senses, rows, activity.mode)

    area = rect.inflate(-12, -12)
    size = min(10.5, area.height / max(len(inputs), len(outputs), 1) - 1)
    size = max(round(2 * size) / 2, 6)
    left, right = area.left + 9.6 * size + 8, area.right - 2.6 * size - 8
    places = {
        node: (left + x * (right - left), area.top + y * area.height)
        for node, (x, y) in shares.items()
    }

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
    for node, label in outputs.items():
        active = not label.startswith("Bid") or label == f"Bid {activity.mode + 1}"
        ink = theme.TEXT if active else theme.FAINT
        canvas.text(label, (right + 8, places[node][1]), size, ink, bold=active)


def _hue(value: float) -> Colour:
    return theme.BLUE if value >= 0 else theme.ORANGE
