"""Draws a genome's network as an SVG file."""

import textwrap
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, tostring

from evolution import Genome
from game.control.diagram import diagram
from game.errors import printable
from game.names import with_directions_isolated
from game.storage.files import write_file

_WIDTH, _LEFT, _RIGHT, _MARGIN = 760, 190, 660, 24
_ROW, _MOST_ROWS, _FEWEST_ROWS = 22, 60, 5
_TITLE_WIDTH, _CAPTION_WIDTH = 48, 96  # characters in a line
_EXCITES, _INHIBITS, _INK = "#1e6ad6", "#d9730d", "#1c2028"
_LEGEND = "Solid blue links excite, and dashed orange ones inhibit. Thicker is stronger."


def save_drawing(genome: Genome, title: str, caption: str, path: Path) -> None:
    """Write a picture of a network, under a title and a caption."""
    unit_places, inputs, outputs, links = diagram(genome, genome.senses, _MOST_ROWS)
    headings, lines = textwrap.wrap(title, _TITLE_WIDTH), textwrap.wrap(caption, _CAPTION_WIDTH)
    top = 2 * _MARGIN + _ROW * (len(headings) + len(lines))
    network_height = _ROW * max(len(inputs), len(outputs), _FEWEST_ROWS)
    places = {
        node: (round(_LEFT + x * (_RIGHT - _LEFT), 1), round(top + y * network_height, 1))
        for node, (x, y) in unit_places.items()
    }
    height = top + network_height + 2 * _MARGIN
    svg = Element("svg", xmlns="http://www.w3.org/2000/svg", viewBox=f"0 0 {_WIDTH} {height}")
    svg.attrib |= {"font-family": "sans-serif", "font-size": "14", "fill": _INK}

    def add(tag: str, text: str = "", **attributes: object) -> None:
        named = {key.replace("_", "-"): str(value) for key, value in attributes.items()}
        SubElement(svg, tag, named).text = with_directions_isolated(printable(text))

    add("rect", width=_WIDTH, height=height, fill="white")
    for number, line in enumerate(headings):
        add("text", line, x=_MARGIN, y=_MARGIN + 14 + _ROW * number, font_size=20, font_weight=700)
    for number, line in enumerate(lines, len(headings)):
        add("text", line, x=_MARGIN, y=_MARGIN + 20 + _ROW * number)
    for link in sorted(links, key=lambda link: abs(link.weight)):
        (x, y), (to_x, to_y) = places[link.source], places[link.target]
        loop = link.source == link.target
        add(
            "path",
            d=f"M{x} {y}" + ("c-20-30 20-30 0 0" if loop else f"L{to_x} {to_y}"),
            fill="none",
            stroke=_EXCITES if link.weight >= 0 else _INHIBITS,
            stroke_width=round(0.4 + min(abs(link.weight), 4.0), 2),
            stroke_dasharray="none" if link.weight >= 0 else "7 4",
            stroke_opacity=0.75,
        )
    for node, (x, y) in places.items():
        add("circle", cx=x, cy=y, r=6)
        if node in inputs:
            add("text", inputs[node], x=x - 12, y=y + 5, text_anchor="end")
        elif node in outputs:
            add("text", outputs[node], x=x + 12, y=y + 5, font_weight="bold")
    add("text", _LEGEND, x=_MARGIN, y=height - 16, font_size=12)
    write_file(path, tostring(svg, "unicode") + "\n")
