"""The art, the share of the window that the arena has, and the pictures of every screen."""

import itertools

import numpy as np
import pygame
import pytest

from game.bundle import bundled
from game.storage.levels import built_in_level
from game.ui import art, theme
from game.ui.canvas import Canvas
from game.ui.views.camera import Camera
from game.ui.views.ground import Ground
from game.ui.views.robots import portrait
from game.ui.widgets.panel import PanelBackground
from game.worlds.arena.kits import kits
from game.worlds.terrains import CONCRETE, LAWN, SAND
from tests.game.ui.player import Player


def pixels(surface):
    return pygame.surfarray.array3d(surface).astype(int)


def robot(kit, paint, ground):
    """As small as in a battle of the whole map, in greyscale."""
    surface = pygame.Surface((80, 80))
    surface.fill(ground)
    surface.blit(art.render(portrait(kit, paint), (68, 68), paint, pygame.FRect(-40, -40, 80, 80)))
    return pixels(pygame.transform.grayscale(surface))[..., 0]


def test_every_drawing_has_something_in_it():
    folder = bundled("assets") / "art"
    for path in folder.rglob("*.svg"):
        name = path.relative_to(folder).with_suffix("").as_posix()
        assert pygame.surfarray.array_alpha(art.render(name, (40, 40))).any(), name


@pytest.mark.parametrize("ground", [SAND, LAWN, CONCRETE])
def test_sides_and_kits_differ_in_greyscale(player, ground):
    looks = {each: robot(*each, ground.floor) for each in itertools.product(kits(), theme.ARMOUR)}
    for (one, first), (other, second) in itertools.combinations(looks.items(), 2):
        drawn = (first != first[0, 0]) | (second != second[0, 0])
        assert (abs(first - second) > 40).sum() > 0.25 * drawn.sum() > 50, (one, other)


@pytest.mark.parametrize(
    ("route", "least"),
    [
        (["Train", "Maze"], 0.55),
        (["Train", "Scrimmage", "Depot"], 0.55),
        (["Train", "Fight or Flight"], 0.55),
        (["Fight", "Battle", "Start"], 0.85),
        (["Fight", "Spar", "Start"], 0.85),
        (["Fight", "Territory", "Start"], 0.85),
        (["Fight", "Fight or Flight", "Cubs"], 0.85),
        (["Fight", "Nemesis"], 0.85),
        (["Fight", "Duel", "Fight"], 0.85),
    ],
)
def test_the_arena_is_most_of_the_window(route, least):
    player = Player((1280, 800))
    player.drawn = False
    for name in route:
        player.click(name)
        player.finish_loading()
    player.hold("w")
    player.wait(0.2)
    covered = sum(w.rect.w * w.rect.h for w in player.top.widgets if isinstance(w, PanelBackground))
    assert 1 - covered / (1280 * 800) >= least
    player.screen.rescue()
    player.app.close()


def test_hiding_the_panels_gives_the_arena_their_room(player):
    player.click("Range")
    before = player.screen.pane.camera.zoom
    player.press("h")
    assert player.screen.pane.camera.zoom > 1.3 * before
    player.assert_tidy()


def test_a_kept_panel_shows_a_change_at_once(drilling):
    drilling.press("space")
    area = drilling.stack.canvas.pixels(drilling.find("Keep moving").rect)
    before = pixels(drilling.stack.canvas.surface.subsurface(area))
    drilling.drill.edit(drilling.drill.level.changed(rewards={"approach_enemy": 0.5}))
    drilling.app.frame(0.0)
    moved = drilling.stack.canvas.pixels(drilling.find("Approach the enemy").rect)
    after = pixels(drilling.stack.canvas.surface.subsurface(moved))
    drilling.top.rebuild()
    drilling.app.frame(0.0)
    assert np.array_equal(after, pixels(drilling.stack.canvas.surface.subsurface(moved)))
    assert np.array_equal(before, pixels(drilling.stack.canvas.surface.subsurface(area)))


def test_the_ground_after_a_zoom_and_an_edit_is_as_if_painted_afresh(player):
    def picture(ground, level, zoom, frames):
        canvas = Canvas(pygame.Surface((1024, 640)))
        for _ in range(frames):
            ground.draw(canvas, Camera(canvas.rect, zoom, (-30.0, -20.0)), level)
        return pixels(canvas.surface)

    depot, used = built_in_level("depot"), Ground()
    picture(used, depot, 1.0, 8)
    assert np.array_equal(picture(used, depot, 1.3, 20), picture(Ground(), depot, 1.3, 1))
    edited = depot.changed(wall=depot.wall[1:])
    assert np.array_equal(picture(used, edited, 1.3, 1), picture(Ground(), edited, 1.3, 1))
    assert not np.array_equal(picture(used, edited, 1.3, 1), picture(used, depot, 1.3, 1))
