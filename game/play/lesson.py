"""The first lesson, which guides a new player step by step."""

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
    """One instruction of the lesson. The lesson waits until `done` returns a true value."""

    # May hold {moving} and {attack} for the names of keys, and {downed} for the soldiers to down.
    text: str
    control: str  # the name of the control on screen to point at, if any
    done: Callable[[LessonSession], object]
    reveals: str = ""  # a part of the screen that is hidden until this step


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
