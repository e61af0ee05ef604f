"""Visits every screen of the game and saves a screenshot of each."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pygame

from game.storage import campaign
from game.storage.catalogue import EASY_TEAM
from game.storage.files import writing_bytes
from game.training.missions import Star
from game.ui.off_screen import OffScreenGame, off_screen
from game.ui.views.showcase import cached_team
from game.worlds.world import TICKS_PER_SECOND


class TourStop(NamedTuple):
    """The steps that lead to one screenshot.

    The buttons and keys in `route` are pressed, starting from the main menu. Next, `prepare` is
    called with the game and the screen that was reached. The game runs for `seconds` more before
    the screenshot is taken.
    """

    route: tuple[str, ...]
    prepare: Callable[[OffScreenGame, Any], object] = lambda game, screen: None
    seconds: float = 1.0


def _train(seconds: int, *presses: str) -> Callable[[OffScreenGame, Any], None]:
    """Return a step that trains for `seconds`, sets the speed to 1x, and makes the `presses`."""

    def train(game: OffScreenGame, screen: Any) -> None:
        for _ in range(seconds * TICKS_PER_SECOND):
            screen.session.tick()
            screen.session.scores.work(2)
        game.press("1", *presses)

    return train


def _win_mission(game: OffScreenGame, screen: Any) -> None:
    screen.session.set_reward("approach_enemy", 1.0)
    game.press("Skip", "4")
    game.wait_until(lambda: game.stack.top is not screen)


def _with_stars(*presses: str) -> Callable[[OffScreenGame, Any], None]:
    """Return a step that awards stars for the first six missions, and makes the `presses`."""

    def earn(game: OffScreenGame, screen: Any) -> None:
        for number, mission in enumerate(campaign.missions()[:6]):
            campaign.award(mission, set(list(Star)[: 3 - number % 3]), cached_team(EASY_TEAM))
        screen.rebuild()
        game.press(*presses)

    return earn


def _in_mission(name: str, reward: str, *presses: str) -> Callable[[OffScreenGame, Any], None]:
    """Return a step that starts a mission, trains for one `reward`, and makes the `presses`."""

    def play(game: OffScreenGame, screen: Any) -> None:
        _with_stars(name, "Start with recruits")(game, screen)
        mission: Any = game.stack.top
        mission.session.set_reward(reward, 1.0)
        _train(150, *presses)(game, mission)

    return play


def _finish_test(game: OffScreenGame, screen: Any) -> None:
    _train(40, "Test", "4")(game, screen)
    test: Any = game.stack.top
    game.wait_until(lambda: test.watched.exam.finished)


def _until(attribute: str, *presses: str) -> Callable[[OffScreenGame, Any], None]:
    """Return a step that makes the `presses`, and waits until the screen's `attribute` is true."""

    def play_out(game: OffScreenGame, screen: Any) -> None:
        game.press(*presses)
        game.wait_until(lambda: getattr(screen, attribute))

    return play_out


def _lose_a_battle(game: OffScreenGame, screen: Any) -> None:
    _until("at_end", "Max")(game, screen)
    game.wait_until(lambda: not screen.review or screen.review.record is not None)


def _survive_a_wave(game: OffScreenGame, screen: Any) -> None:
    game.press("w")
    game.wait_until(lambda: screen.session.studied is not None)


def _lose_a_run(game: OffScreenGame, screen: Any) -> None:
    screen.session.wave.health = 1
    _survive_a_wave(game, screen)


def _breed(game: OffScreenGame, screen: Any) -> None:
    game.wait_until(lambda: screen.trainer.steps >= 2)


STOPS = {
    "title": TourStop((), seconds=3),
    "help": TourStop(("Train", "Flag", "Help")),
    "first-lesson": TourStop(("Play",)),
    "mission-complete": TourStop(("Play",), _win_mission),
    "campaign": TourStop(("Play", "escape"), _with_stars()),
    "briefing": TourStop(("Play", "escape"), _with_stars("7. The decoy")),
    "mission": TourStop(("Play", "escape"), _in_mission("4. The gun line", "approach_enemy"), 2),
    "hint": TourStop(("Play", "escape"), _in_mission("7. The decoy", "approach_flag", "Hint")),
    "muster": TourStop(("Play", "escape"), _in_mission("5. The rookies", "hit_target", "Army")),
    "arms-race": TourStop(("Arms race", "OK"), seconds=4),
    "arms-race-training": TourStop(("Arms race", "OK", "Train: long-gun"), seconds=1.5),
    "drills": TourStop(("Train",), seconds=2),
    "drill": TourStop(("Train", "Maze"), _train(90), 3),
    "drill-soldier": TourStop(("Train", "Sentry"), _train(90, "b", "Page: Set-up"), 2.5),
    "drill-families": TourStop(("Train", "Maze"), _train(240, "Page: Families"), 2),
    "then-and-now": TourStop(("Train", "Wall"), _train(150, "y"), 8),
    "drill-milestones": TourStop(("Train", "Range"), _train(60, "m", "Page: Build"), 7),
    "drill-playing": TourStop(("Train", "Enemy"), _train(60, "Play", "space"), 3),
    "drill-fight-or-flight": TourStop(("Train", "Fight or Flight"), _train(60)),
    "scrimmages": TourStop(("Train", "Scrimmage"), seconds=2),
    "scrimmage": TourStop(("Train", "Scrimmage", "Depot"), _train(104), 2),
    "test": TourStop(("Train", "Wall"), _finish_test),
    "trade-offs": TourStop(("Train", "Range", "t"), _breed, 2),
    "fights": TourStop(("Fight",), seconds=2),
    "battle-set-up": TourStop(("Fight", "Battle")),
    "team-picker": TourStop(("Fight", "Battle", "Flankers")),
    "map-picker": TourStop(("Fight", "Battle", "Depot"), seconds=2),
    "plan": TourStop(("Fight", "Battle", "Blue: plan", "Pincer"), seconds=4),
    "battle": TourStop(
        ("Fight", "Battle", "Blue: plan", "Pincer", "Done", "Start", "space"), seconds=4
    ),
    "battle-result": TourStop(("Fight", "Battle", "Start"), _lose_a_battle),
    "battle-soldier": TourStop(("Fight", "Battle", "Start", "space", "i"), seconds=7),
    "spar-set-up": TourStop(("Fight", "Spar")),
    "spar": TourStop(("Fight", "Spar", "Start", "a", "space"), seconds=4),
    "spar-result": TourStop(("Fight", "Spar", "Start"), _until("over", "w")),
    "territory": TourStop(
        ("Fight", "Territory", "Your army: plan", "Take key places", "Done", "Start", "space"),
        seconds=7,
    ),
    "nemesis": TourStop(("Fight", "Nemesis")),
    "nemesis-pause": TourStop(("Fight", "Nemesis"), _survive_a_wave, 3),
    "nemesis-lost": TourStop(("Fight", "Nemesis"), _lose_a_run, 1),
    "nemesis-gun": TourStop(("Fight", "Nemesis", "Gun")),
    "fight-or-flight-result": TourStop(
        ("Fight", "Fight or Flight", "Jackals"), _until("over", "space")
    ),
    "fight-or-flight": TourStop(("Fight", "Fight or Flight", "Hyenas", "space"), seconds=2.5),
    "duel-set-up": TourStop(("Fight", "Duel")),
    "duel-picker": TourStop(("Fight", "Duel", "You")),
    "duel": TourStop(("Fight", "Duel", "You", "Champion", "Fight"), seconds=4),
    "duel-training": TourStop(("Fight", "Duel", "Train a fighter", "A small brain"), _breed),
    "teams": TourStop(("Teams", "Rifles", "Add to the army", "Bats", "Add to the army")),
    "friend": TourStop(("Friend",)),
    "club": TourStop(("Club",)),
    "level-editor": TourStop(("Level editor", "Open", "Gauntlet")),
    "settings": TourStop(("Settings",)),
}


def photograph(
    names: Iterable[str], size: tuple[int, int], folder: Path, seed: int
) -> Iterator[Path]:
    """Save a screenshot of each of the named `STOPS` at this window size, and yield its path."""
    for name in names:
        route, prepare, seconds = STOPS[name]
        with off_screen(seed, size) as game:
            game.press(*route)
            game.wait(0.05)
            prepare(game, game.stack.layers[0])
            game.wait(seconds)
            with writing_bytes(path := folder / f"{name}-{size[0]}x{size[1]}.png") as file:
                pygame.image.save(game.stack.canvas.surface, file, "png")
        yield path
