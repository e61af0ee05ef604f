"""Visits every screen, and takes its picture."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

import pygame

from game.storage import campaign
from game.storage.files import writing_bytes
from game.storage.roster import EASY_TEAM
from game.training.missions import Star
from game.ui.off_screen import Autopilot, off_screen
from game.ui.views.showcase import extra
from game.worlds.world import TICKS_PER_SECOND


class Stop(NamedTuple):
    """One picture: what to press from the menu, what to do there, and then how long to watch."""

    route: tuple[str, ...]
    then: Callable[[Autopilot, Any], object] = lambda pilot, screen: None
    seconds: float = 1.0


def _train(seconds: int, *presses: str) -> Callable[[Autopilot, Any], None]:
    def train(pilot: Autopilot, screen: Any) -> None:
        for _ in range(seconds * TICKS_PER_SECOND):
            screen.session.tick()
            screen.session.scores.work(2)
        pilot.press("1", *presses)

    return train


def _win_mission(pilot: Autopilot, screen: Any) -> None:
    screen.session.set_reward("approach_enemy", 1.0)
    pilot.press("Skip", "4")
    pilot.wait_until(lambda: pilot.stack.top is not screen)


def _with_stars(*presses: str) -> Callable[[Autopilot, Any], None]:
    """On the campaign's map, as it looks a chapter in."""

    def earn(pilot: Autopilot, screen: Any) -> None:
        for number, mission in enumerate(campaign.missions()[:6]):
            campaign.award(mission, set(list(Star)[: 3 - number % 3]), extra(EASY_TEAM))
        screen.rebuild()
        pilot.press(*presses)

    return earn


def _in_mission(name: str, reward: str, *presses: str) -> Callable[[Autopilot, Any], None]:
    def play(pilot: Autopilot, screen: Any) -> None:
        _with_stars(name, "Start with recruits")(pilot, screen)
        mission: Any = pilot.stack.top
        mission.session.set_reward(reward, 1.0)
        _train(150, *presses)(pilot, mission)

    return play


def _finish_test(pilot: Autopilot, screen: Any) -> None:
    _train(40, "Test", "4")(pilot, screen)
    test: Any = pilot.stack.top
    pilot.wait_until(lambda: test.watched.exam.finished)


def _until(attribute: str, *presses: str) -> Callable[[Autopilot, Any], None]:
    def play_out(pilot: Autopilot, screen: Any) -> None:
        pilot.press(*presses)
        pilot.wait_until(lambda: getattr(screen, attribute))

    return play_out


def _survive_a_wave(pilot: Autopilot, screen: Any) -> None:
    pilot.press("w")
    pilot.wait_until(lambda: screen.session.studied is not None)


def _lose_a_run(pilot: Autopilot, screen: Any) -> None:
    screen.session.wave.health = 1
    _survive_a_wave(pilot, screen)


def _breed(pilot: Autopilot, screen: Any) -> None:
    pilot.wait_until(lambda: screen.trainer.steps >= 2)


STOPS = {
    "title": Stop((), seconds=3),
    "help": Stop(("Train", "Flag", "Help")),
    "first-lesson": Stop(("Play",)),
    "mission-complete": Stop(("Play",), _win_mission),
    "campaign": Stop(("Play", "escape"), _with_stars()),
    "briefing": Stop(("Play", "escape"), _with_stars("7. The decoy")),
    "mission": Stop(("Play", "escape"), _in_mission("4. The gun line", "approach_enemy"), 2),
    "hint": Stop(("Play", "escape"), _in_mission("7. The decoy", "approach_flag", "Hint")),
    "muster": Stop(("Play", "escape"), _in_mission("5. The rookies", "hit_target", "Army")),
    "arms-race": Stop(("Arms race", "OK"), seconds=4),
    "arms-race-training": Stop(("Arms race", "OK", "Train: long-gun"), seconds=1.5),
    "drills": Stop(("Train",), seconds=2),
    "drill": Stop(("Train", "Maze"), _train(90), 3),
    "drill-soldier": Stop(("Train", "Sentry"), _train(90, "b", "Page: Set-up"), 2.5),
    "drill-families": Stop(("Train", "Maze"), _train(240, "Page: Families"), 2),
    "then-and-now": Stop(("Train", "Wall"), _train(150, "y"), 8),
    "drill-milestones": Stop(("Train", "Range"), _train(60, "m", "Page: Build"), 7),
    "drill-playing": Stop(("Train", "Enemy"), _train(60, "Play", "space"), 3),
    "drill-fight-or-flight": Stop(("Train", "Fight or Flight"), _train(60)),
    "scrimmages": Stop(("Train", "Scrimmage"), seconds=2),
    "scrimmage": Stop(("Train", "Scrimmage", "Depot"), _train(104), 2),
    "test": Stop(("Train", "Wall"), _finish_test),
    "trade-offs": Stop(("Train", "Range", "t"), _breed, 2),
    "fights": Stop(("Fight",), seconds=2),
    "battle-set-up": Stop(("Fight", "Battle")),
    "team-picker": Stop(("Fight", "Battle", "Flankers")),
    "map-picker": Stop(("Fight", "Battle", "Depot"), seconds=2),
    "battle": Stop(("Fight", "Battle", "Start"), seconds=6),
    "battle-result": Stop(("Fight", "Battle", "Start"), _until("at_end", "4")),
    "spar-set-up": Stop(("Fight", "Spar")),
    "spar": Stop(("Fight", "Spar", "Start", "a", "space"), seconds=4),
    "spar-result": Stop(("Fight", "Spar", "Start"), _until("over", "w")),
    "territory": Stop(("Fight", "Territory", "Start", "space"), seconds=7),
    "nemesis": Stop(("Fight", "Nemesis")),
    "nemesis-pause": Stop(("Fight", "Nemesis"), _survive_a_wave, 3),
    "nemesis-lost": Stop(("Fight", "Nemesis"), _lose_a_run, 1),
    "nemesis-gun": Stop(("Fight", "Nemesis", "Gun")),
    "fight-or-flight-result": Stop(("Fight", "Fight or Flight", "Cubs"), _until("over", "w")),
    "fight-or-flight": Stop(("Fight", "Fight or Flight", "Wolves", "space"), seconds=0.9),
    "duel-set-up": Stop(("Fight", "Duel")),
    "duel-picker": Stop(("Fight", "Duel", "You")),
    "duel": Stop(("Fight", "Duel", "You", "Champion", "Fight"), seconds=4),
    "duel-training": Stop(("Fight", "Duel", "Train a fighter", "A small brain"), _breed),
    "teams": Stop(("Teams", "Rifles", "Add to the army", "Bats", "Add to the army")),
    "level-editor": Stop(("Level editor", "Open", "Gauntlet")),
    "settings": Stop(("Settings",)),
}


def photograph(
    names: Iterable[str], size: tuple[int, int], folder: Path, seed: int
) -> Iterator[Path]:
    """Save a picture of each of these stops, in a window of this size."""
    for name in names:
        route, then, seconds = STOPS[name]
        with off_screen(seed, size) as pilot:
            pilot.press(*route)
            pilot.wait(0.05)
            then(pilot, pilot.stack.layers[0])
            pilot.wait(seconds)
            with writing_bytes(path := folder / f"{name}-{size[0]}x{size[1]}.png") as file:
                pygame.image.save(pilot.stack.canvas.surface, file, "png")
        yield path
