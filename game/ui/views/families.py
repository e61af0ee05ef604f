"""Draws the crests of soldiers' families, and the chart of each family's share of the squad."""

import colorsys
import zlib
from functools import lru_cache

import numpy as np
import pygame
from pygame import FRect

from game.training.progress import ProgressHistory
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.theme import Colour
from game.ui.views.chart import draw_time_axis
from game.worlds.geometry import Point

_ROOM_FOR_A_NAME = 13  # the least height of a band that can hold a label


@lru_cache(1024)
def family_colours(family: str) -> tuple[Colour, Colour]:
    """Return a family's main colour, and a light or dark colour for the spot on its crest.

    Both come from a hash of the family's name, so they never change.
    """
    hue, shade, spot, _ = zlib.crc32(family.encode(errors="replace")).to_bytes(4)
    red, green, blue = colorsys.hls_to_rgb(hue / 256, 0.5 + 0.25 * shade / 256, 0.72)
    main = round(255 * red), round(255 * green), round(255 * blue)
    return main, (theme.WHITE, theme.INK, theme.YELLOW, theme.RED)[spot % 4]


def draw_crest(canvas: Canvas, family: str, at: Point, radius: float) -> None:
    """Draw a family's crest: a disc with a spot in the middle."""
    main, spot = family_colours(family)
    canvas.disc(at, radius, main)
    canvas.disc(at, 0.4 * radius, spot)


def draw_families(canvas: Canvas, rect: FRect, history: ProgressHistory) -> None:
    """Draw a band for each family, as thick as its share of the squad, with the oldest lowest."""
    canvas.box(rect, theme.BACKDROP)
    plot = FRect(rect.left + 4, rect.top + 4, rect.width - 8, rect.height - 22)
    if len(history.samples) < 2:
        canvas.text(
            "It starts with the training.", rect.center, theme.SMALL, theme.MUTED, anchor="center"
        )
        return
    names = list(dict.fromkeys(name for _, shares in history.samples for name in shares))
    rows = {n: row for row, n in enumerate(names)}
    shares = np.zeros((len(names), len(history.samples)))
    for column, (_, sample) in enumerate(history.samples):
        shares[[rows[name] for name in sample], column] = list(sample.values())
    across, tops = np.linspace(plot.left, plot.right, shares.shape[1]), shares.cumsum(axis=0)
    upper, lower = (plot.bottom - plot.height * edge for edge in (tops, tops - shares))
    labels = []
    for row, name in enumerate(names):
        alive = np.flatnonzero(shares[row])
        span = slice(max(alive[0] - 1, 0), alive[-1] + 2)
        top, bottom = (np.column_stack([across[span], edge[row, span]]) for edge in (upper, lower))
        outline = canvas.scale * np.vstack([top, bottom[::-1]])
        pygame.draw.polygon(canvas.surface, family_colours(name)[0], outline.tolist())
        half = canvas.text_width(name, 10, True) / 2
        for column in np.argsort(-shares[row])[:40:4].tolist():
            under = np.abs(across - across[column]) <= half
            high, low = upper[row, under].max(), lower[row, under].min()
            if (
                low - high >= _ROOM_FOR_A_NAME
                and half < across[column] - plot.left < plot.width - half
            ):
                labels.append((name, (across[column], (high + low) / 2)))
                break
    for name, at in labels:
        canvas.tag(name, at, 10, theme.INK)
    draw_time_axis(canvas, plot, history, history.ticks)
