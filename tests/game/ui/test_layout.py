"""Rows and columns that measure their contents."""

import pygame
import pytest
from pygame import FRect

from game.ui.canvas import Canvas
from game.ui.widgets.base import Picture
from game.ui.widgets.controls import Button
from game.ui.widgets.layout import Column, Grid, Pinned, Row, Stretch
from game.ui.widgets.panel import Panel
from game.ui.widgets.text import Paragraph


@pytest.fixture
def canvas():
    pygame.font.init()
    return Canvas(pygame.Surface((1024, 640)))


def block(width, height):
    return Picture(lambda *_: None, (width, height))


def places(canvas, part, size):
    return [tuple(round(n) for n in each.rect) for each in part.place(canvas, FRect((0, 0), size))]


def test_what_stretches_shares_what_the_others_leave(canvas):
    row = Row(block(20, 5), None, Stretch(block(0, 0)), Stretch(block(0, 0), 2), gap=10)
    assert places(canvas, row, (100, 30)) == [(0, 0, 20, 30), (30, 0, 20, 30), (60, 0, 40, 30)]


def test_in_too_little_room_the_longest_gives_way_first(canvas):
    column = Column(block(5, 20), block(5, 200), block(5, 30), gap=0)
    assert [height for *_, height in places(canvas, column, (10, 100))] == [20, 50, 30]


def test_a_grids_cells_are_all_as_large_as_its_largest(canvas):
    assert Grid([block(10, 4), block(30, 2), block(5, 9)], 2, gap=1).measure(canvas, 500) == (
        61,
        19,
    )


def test_a_panel_grows_with_its_words(canvas):
    def size(text, label):
        panel = Pinned("center", Panel(Row(Stretch(Paragraph(text)), Button(label, print))))
        return places(canvas, panel, (300, 600))[0][2:]

    short, wordy, wide = size("Hi", "OK"), size("Hi " * 60, "OK"), size("Hi", "A longer label")
    assert wordy[1] > 2 * short[1] and wordy[0] == 300
    assert wide[0] > short[0] + 40 and wide[1] == short[1]


@pytest.mark.parametrize("size", [(1024, 600), (1280, 800), (1366, 768)])
@pytest.mark.parametrize("left", [10.0, 10.3, 10.6])
def test_a_panel_that_is_drawn_from_its_kept_picture_has_no_gaps(size, left):
    canvas, frames = Canvas(pygame.Surface(size)), []
    backing, *_ = Panel(block(5, 5)).place(canvas, FRect(left, left, 237.6, 80.4))
    backing.hold([])
    for _ in range(2):
        canvas.surface.fill("white")
        backing.draw_with(canvas, lambda _: None)
        frames.append(pygame.surfarray.array3d(canvas.surface).astype(int))
    assert abs(frames[0] - frames[1]).max() < 40
