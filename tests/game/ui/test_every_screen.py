"""What must hold on all screens. A new screen fails here until it has a route."""

import numpy as np
import pygame
import pytest

from game.storage.arms_race import race_path
from game.ui.screens.dialogs import Dialog
from game.ui.screens.menu import MenuScreen
from game.ui.widgets.layer import Layer
from tests.game.ui.player import Player
from tests.helpers import slow_but_for

# From the menu: a control or a card to press, or in lower case, a key.
ROUTES = [
    ("CampaignScreen", ["Play", "escape"]),
    ("MissionScreen", ["Play"]),
    ("ArmsRaceScreen", ["Arms race", "OK"]),
    ("ArmsRaceDrillScreen", ["Arms race", "OK", "Train: bat"]),
    ("ThenAndNowScreen", ["Train", "Wall", "y"]),
    ("DrillMenu", ["Train"]),
    ("DrillScreen", ["Train", "Sentry"]),
    ("DrillScreen", ["Train", "Scrimmage", "Depot"]),
    ("ExamScreen", ["Train", "Sentry", "Test"]),
    ("DrillScreen", ["Train", "Fight or Flight"]),
    ("TradeOffScreen", ["Train", "Enemy", "t"]),
    ("TeamsScreen", ["Teams"]),
    ("TeamExamScreen", ["Teams", "Teams", "Test"]),
    ("LevelEditor", ["Level editor"]),
    ("FightMenu", ["Fight"]),
    ("NemesisScreen", ["Fight", "Nemesis"]),
    ("DuelLobby", ["Fight", "Duel"]),
    ("FightScreen", ["Fight", "Duel", "Fight"]),
    ("DuelTrainingScreen", ["Fight", "Duel", "Train a fighter", "return"]),
    ("MeleeMatchScreen", ["Fight", "Fight or Flight", "return"]),
    ("BattleSetupScreen", ["Fight", "Spar"]),
    ("SparringScreen", ["Fight", "Spar", "Start"]),
    ("BattleScreen", ["Fight", "Battle", "Start"]),
    ("BattleScreen", ["Fight", "Territory", "Start"]),
    ("PlanScreen", ["Fight", "Battle", "Blue: plan"]),
    ("ClubScreen", ["Club"]),
    ("FriendsScreen", ["Friend"]),
    ("JoinScreen", ["Friend", "Join"]),
    ("SettingsScreen", ["Settings"]),
]
KEYS = [*"pembnxcswadrtfghky.0123=-", "space", "return", "escape", "tab", "delete", "f1"]
KEYS += [
    "up",
    "down",
    "left",
    "right",
    "ctrl+z",
    "ctrl+y",
    "ctrl+s",
    "ctrl+o",
    "ctrl+t",
    "shift+tab",
]


def follow(player, route):
    for step in route:
        if not step.islower() and player.top.find(step):
            player.tab_to(step)
        elif not step.islower():
            player.tab_to("List")
            player.press(*["right"] * [card.title for card in player.top.focus.items].index(step))
        player.press(step if step.islower() else "return")
        player.finish_loading()


def back_to_the_menu(player):
    race_path().unlink(missing_ok=True)  # so that each route is a newcomer's
    for _ in range(12):
        if isinstance(player.top, MenuScreen):
            return
        way_out = next(filter(player.top.find, ("Don't save", "The old squad")), None)
        follow(player, [way_out or "escape"])
    raise AssertionError(f"there is no way out of {player.top}")


def test_every_screen_has_a_route():
    def family(kind):
        return {each for child in kind.__subclasses__() for each in (child, *family(child))}

    screens = {kind.__name__ for kind in family(Layer) if not issubclass(kind, Dialog)}
    assert screens - {
        "MenuScreen",
        "LoadingScreen",
        "Screen",
        "PlayingScreen",
        "OrderingScreen",
        "DrillCommands",
        "BackgroundTrainingScreen",
        "TimedDrillScreen",
        "_RoundScreen",  # a `BattleScreen` that asks before it is left: see test_arms_race.py
        *("LobbyScreen", "LiveBattleScreen", "RaceScreen"),  # these need a friend: see test_live.py
    } == {name for name, _ in ROUTES}


def test_every_screen_is_reached_helped_and_left_by_keyboard_alone(player):
    for name, route in ROUTES:
        follow(player, route)
        assert type(player.top).__name__ == name
        player.press("f1")
        assert (player.top.title, bool(player.top.text)) == ("Help", True), name
        player.assert_tidy()
        player.press("escape")
        back_to_the_menu(player)


def covered_by(stack, message):
    """The area in which a message changes the picture."""
    frames = []
    for text in "", message:
        stack.clear_toast()
        stack.toast(text)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(stack.top, "draw", lambda canvas: canvas.surface.fill("red"))
            stack.draw()
        frames.append(pygame.surfarray.array2d(stack.canvas.surface))
    changed = frames[0] != frames[1]
    xs, ys = (np.flatnonzero(changed.any(axis)) / stack.canvas.scale for axis in (1, 0))
    return pygame.FRect(xs[0], ys[0], xs[-1] - xs[0], ys[-1] - ys[0]).inflate(-1, -1)


def assert_a_message_hides_nothing(player, rooms):
    rooms.clear()
    player.top.rebuild()
    controls = [w.rect for w in player.controls()]
    covered = covered_by(player.stack, "A very long message. " * 20)
    assert covered.collidelist(rooms + controls) == -1, player.top


SIZES = [[1024, 600], [1366, 768], [1100, 1400], [2560, 1440], [3840, 2160]]


@pytest.mark.parametrize("size", slow_but_for(SIZES[:1], SIZES))
def test_no_control_overlaps_another_or_is_cut_off(size, rooms):
    player = Player(tuple(size))
    player.drawn = False
    for _, route in [("MenuScreen", []), *ROUTES]:
        follow(player, route)
        player.assert_tidy()
        assert_a_message_hides_nothing(player, rooms)
        back_to_the_menu(player)
    player.app.close()


def fumble(player, rng):
    """Do one thing at random."""
    die, start, end = rng.random(), *rng.uniform((0, 0), (1024, 640), (2, 2)).tolist()
    controls = [widget for widget in player.top.widgets if widget.focusable]
    if die < 0.4:
        player.press(str(rng.choice(KEYS)))
    elif die < 0.45:
        rng.choice([player.hold, player.release_input])(str(rng.choice([*"wasdfj", "space"])))
    elif die < 0.65 and controls:
        player.drag(controls[rng.integers(len(controls))].rect.center)
    elif die < 0.85:
        player.drag(start, end, button=int(rng.choice([1, 1, 2, 3])))
    elif die < 0.89:
        kind = int(rng.choice([pygame.CONTROLLERBUTTONDOWN, pygame.CONTROLLERBUTTONUP]))
        player.send(kind, instance_id=int(rng.integers(2)), button=int(rng.integers(15)))
    elif die < 0.9:
        player.send(int(rng.choice([pygame.WINDOWFOCUSLOST, pygame.QUIT])))
    else:
        player.type(str(rng.choice(["a", "\0", "\u200b", "é🙂"])))
        player.send(pygame.MOUSEWHEEL, y=int(rng.integers(-2, 3)))
        player.app.frame(0.1)


@pytest.mark.parametrize("events", [1_500, pytest.param(100_000, marks=pytest.mark.slow)])
def test_random_input_never_crashes(player, events):
    rng, seen, player.drawn = np.random.default_rng(events), set(), False
    while player.events < events:
        for _, route in ROUTES:
            player.abandon()
            for step in route:
                player.press(step) if step.islower() else player.click(step)
                player.finish_loading()
            until = player.events + min(events // len(ROUTES), 500)
            while player.events < until:
                seen.add(type(player.screen).__name__)
                fumble(player, rng)
                player.stack.running = True
    assert seen >= {name for name, _ in ROUTES}
