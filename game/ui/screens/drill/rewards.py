"""The page of reward sliders."""

from functools import partial

from game.play.session import TrainingSession
from game.training.drills.arena import ArenaDrill
from game.ui.widgets.base import LayoutPart
from game.ui.widgets.layout import Column, Grid
from game.ui.widgets.slider import WEIGHT, Slider
from game.ui.widgets.text import aside, note
from game.worlds.measures import REWARDS, Needs

_TIP = "Each slider weighs one measure of a life. Only the ratios matter. Right-click resets one."
_BY_GOALS = "This trainer follows four fixed goals. For sliders, choose the live one under Set-up."
_REMEDIES = {
    Needs.FLAG: "place a flag",
    Needs.ENEMY: "place an enemy",
    Needs.DANGER: "place a turret or a rover, or play the enemy",
}


def page(session: TrainingSession, most_sliders: int | None = None) -> LayoutPart:
    """Return the page with a slider for each reward that applies in this drill.

    `most_sliders` limits the page to that many of these rewards. Any other reward with a non-zero
    weight gets a slider too, so that the player can clear it.
    """
    drill = session.drill
    if drill.run:
        return note(_BY_GOALS)
    shown = {
        *drill.sliders[:most_sliders],
        *(name for name, weight in drill.level.rewards.items() if weight),
    }
    scale = Grid([aside("‹ punish", tip=_TIP), aside("reward ›", "midright", _TIP)])  # noqa: RUF001
    return Column(scale, *(_slider(session, name) for name in REWARDS if name in shown), gap=6)


def _slider(session: TrainingSession, name: str) -> Slider:
    reward, drill = REWARDS[name], session.drill
    idle, remedy = name not in drill.sliders, _REMEDIES.get(reward.needs)
    remedy = remedy if remedy and isinstance(drill, ArenaDrill) else "choose another drill"
    return Slider(
        reward.label,
        lambda: session.drill.level.rewards.get(name, 0.0),
        partial(session.set_reward, name),
        WEIGHT,
        tip=reward.tip + f"\nIt does nothing here: {remedy}." * idle,
        dimmed=idle,
        beckoning=not (drill.rewarded or session.timed) and name in drill.sliders[:1],
    )
