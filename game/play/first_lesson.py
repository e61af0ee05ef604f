"""The first lesson: one instruction at a time, each waiting until the player has done it."""

from collections.abc import Callable
from typing import NamedTuple

from game.play.session import TrainingSession
from game.training.missions import Attempt
from game.ui.keys import Keys

_KILLS = 20


class Instruction(NamedTuple):
    """What to say, which control to point at, and how to tell that it is done."""

    text: str
    control: str
    done: Callable[[], object]


def first_lesson(session: TrainingSession, attempt: Attempt, keys: Keys) -> list[Instruction]:
    """Move a slider, watch, save, and fight."""
    return [
        Instruction(
            "Each soldier has a tiny random brain, so they wander. To tell them what you want, "
            "drag “Approach the enemy” to the right.",
            "Approach the enemy",
            lambda: session.drill.rewards.get("approach_enemy", 0) > 0,
        ),
        Instruction(
            "Now watch. The worst soldier (the cross) keeps being replaced by a child of the best "
            "(the star). Nobody tells them how to do it.",
            "",
            lambda: attempt.stars,
        ),
        Instruction(
            "They have learned to hunt. Press Save to keep this team.",
            "Save",
            lambda: session.path,
        ),
        Instruction(
            "Now meet what you made. Press “Play the enemy”.",
            "Play",
            lambda: session.drill.intent,
        ),
        Instruction(
            f"You are the yellow one. {keys.moving}, and {keys.name('attack')} shoots. "
            f"Down {_KILLS} of them.",
            "",
            lambda: session.drill.player_kills >= _KILLS or session.drill.player_deaths,
        ),
    ]
