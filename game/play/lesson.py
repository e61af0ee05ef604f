"""The first lesson, which leads a new player by the hand."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, Protocol

from game.training.attempts import MissionAttempt
from game.training.drills.drill import Drill
from game.training.missions import Mission


class LessonSession(Protocol):
    """The parts of a mission's session that the lesson watches."""

    drill: Drill
    mission: Mission
    attempt: MissionAttempt
    path: Path | None


class LessonStep(NamedTuple):
    """One step of it, which waits until the player has done it."""

    text: str  # with places for the keys that are `moving`, the one for `attack`, and `downed`
    control: str  # the name of the one to point at
    done: Callable[[LessonSession], object]
    reveals: str = ""  # a part of the screen that has been hidden until now


FIRST_LESSON = (
    LessonStep(
        "Each soldier has a tiny random brain, so only some find the enemy. To teach the rest, "
        "drag “Approach the enemy” to the right.",
        "Approach the enemy",
        lambda session: session.drill.rewards.get("approach_enemy", 0) > 0,
    ),
    LessonStep(
        "Now watch. The worst soldier (the cross) keeps being replaced by a child of the best "
        "(the star). Nobody tells them how to do it.",
        "",
        lambda session: session.attempt.stars,
        "Progress",
    ),
    LessonStep(
        "They have learned to hunt. Press Save to keep this team.",
        "Save",
        lambda session: session.path,
        "Save",
    ),
    LessonStep(
        "Now meet what you made. Press “Play the enemy”.",
        "Play",
        lambda session: session.drill.person,
        "Play",
    ),
    LessonStep(
        "You are in the yellow ring. {moving}, and {attack} shoots. Down {downed} of them. "
        "Nobody moves until you do.",
        "",
        lambda session: (
            session.drill.player_kills >= session.mission.spec.twist.downed
            or session.drill.player_deaths
        ),
    ),
)
