"""The answer of a battle's review, with the buttons that act on it."""

from collections.abc import Callable
from functools import partial

from game.training.lessons import BattleLesson, lesson_for
from game.training.review import OPENING, Finding, Review
from game.ui import theme
from game.ui.widgets.base import LayoutPart, Live
from game.ui.widgets.controls import Button
from game.ui.widgets.layout import Column, Grid
from game.ui.widgets.status import StatusText, blank_lines

_TIP = (
    "The battle is fought again off screen, with one skill lent to your soldiers each time, or "
    "with another opening or kit. Orders given during the battle are left out."
)


def review_panel(
    review: Review,
    learn: Callable[[BattleLesson], object],
    show: Callable[[Finding], object],
    urged: Live[bool] = False,
) -> LayoutPart:
    """Return a review's answer as it comes in. Its owner must keep calling `Review.advance`.

    "Train that" passes `learn` the lesson for the best finding, and "Show me" passes `show` that.
    While training is `urged`, its button stands out.
    """

    def train() -> None:
        learn(lesson_for(review.helpful[0].what_if, review.side))

    def second() -> str:
        if review.helpful or not review.finished:
            return "".join(map(review.sentence, review.helpful[1:2]))
        return "More training against them is the way on."

    def label() -> str:
        by_plan = review.helpful and review.helpful[0].what_if.change == OPENING
        return "Use that plan" if by_plan else "Train that"

    button = partial(Button, enabled=lambda: bool(review.helpful))
    tip = "Scrimmage against them, with that change made or with the sliders set to teach it"
    buttons = [
        button(label, train, tip=tip, primary=urged, name="Train that"),
        button("Show me", lambda: show(review.helpful[0]), tip="Watch it as it would have gone"),
    ]
    return Column(
        StatusText(review.verdict, [blank_lines(2)], colour=theme.YELLOW, bold=True, tip=_TIP),
        Grid(buttons),
        StatusText(second, [blank_lines(1)], theme.SMALL, theme.MUTED),
        gap=3,
    )
