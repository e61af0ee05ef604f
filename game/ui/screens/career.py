"""A team's career: its rating, how that has grown, and whom it beats."""

from collections.abc import Callable, Sequence

from pygame import FRect

from game.competition.rating_runs import BATTLES, RatingRun
from game.training.ratings import PAR, Rating
from game.training.team import Team
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens.dialogs import Dialog
from game.ui.screens.pickers import built_in_title, date_text
from game.ui.views.chart import clock_time
from game.ui.widgets.base import Callback, LayoutPart, Picture
from game.ui.widgets.layout import Column
from game.ui.widgets.text import Paragraph, heading, note, title

_MOST_SHOWN = 12  # ratings in the chart
_SCALE = f"A team that wins half of its battles against the built-in teams is rated {PAR:,}."


def rating_text(rating: Rating) -> str:
    """Return a rating with its interval."""
    low, high = rating.interval
    return f"Rated {rating.points:,} (between {low:,} and {high:,})"


def show_career(stack: ScreenStack, team: Team, on_rated: Callable[[Rating], object]) -> None:
    """Show a team's career, first rating the team if it has trained since its last rating."""

    def rate() -> None:
        jobs = (run := RatingRun(team, stack.rng.spawn(1)[0])).jobs_left

        def work() -> None:
            if rating := run.advance():
                dialog.choose(lambda: finish(rating))

        bar = Picture(lambda c, rect: c.meter(rect, 1 - run.jobs_left / jobs, theme.YELLOW), (0, 8))
        text = f"They fight every built-in team on every map, in {BATTLES} battles."
        dialog = Dialog(stack, f"Rating {team.name}", text, body=bar, work=work)
        dialog.show()

    def finish(rating: Rating) -> None:
        show_career(stack, team.rated(rating), on_rated)
        on_rated(rating)

    if not team.ratings or team.ratings[-1].ticks != team.ticks:
        rate()
    else:
        choices: dict[str, Callback] = {"Close": lambda: None, "Rate again": rate}
        body = _career(team.ratings)
        Dialog(stack, team.name, "", choices, dismiss="Close", body=body, width=620).show()


def _career(ratings: Sequence[Rating]) -> LayoutPart:
    latest = ratings[-1]

    def record(name: str) -> str:
        return f"{built_in_title(name)} ({latest.against[name]:.0%} won)"

    beaten = ", ".join(map(built_in_title, latest.beaten))
    next_up = (
        f"Next to beat: {record(latest.next_up)}." if latest.next_up else "Nobody is left to beat."
    )
    return Column(
        title(rating_text(latest), colour=theme.YELLOW),
        note(f"From {latest.battles} battles on {date_text(latest.date)}. {_SCALE}"),
        Picture(lambda canvas, rect: _draw_history(canvas, rect, ratings[-_MOST_SHOWN:]), (0, 110)),
        heading(f"Beats {len(latest.beaten)} of {len(latest.against)}"),
        Paragraph(f"{beaten}." if beaten else "Nobody yet."),
        Paragraph(f"{next_up} Worst match-up: {record(latest.worst)}.", bold=True),
        gap=6,
    )


def _draw_history(canvas: Canvas, rect: FRect, ratings: Sequence[Rating]) -> None:
    """Draw each rating with its interval, above the training that the team had had by then."""
    canvas.box(rect, theme.BACKDROP)
    ends = [end for each in ratings for end in each.interval]
    plot, step = FRect(rect.x, rect.y + 22, rect.w, rect.h - 46), rect.width / len(ratings)

    def place(number: int, points: int) -> tuple[float, float]:
        share = (points - min(ends)) / max(max(ends) - min(ends), 1)
        return plot.left + (number + 0.5) * step, plot.bottom - share * plot.height

    for number, rating in enumerate(ratings):
        (x, y), (low, high) = place(number, rating.points), rating.interval
        if number:
            canvas.line(place(number - 1, ratings[number - 1].points), (x, y), theme.YELLOW, 2)
        canvas.line(place(number, low), top := place(number, high), theme.MUTED, 2)
        canvas.disc((x, y), 4, theme.YELLOW)
        canvas.tag(f"{rating.points:,}", (x, top[1] - 10), 10.5, theme.TEXT)
        canvas.text(
            clock_time(rating.ticks), (x, rect.bottom - 10), 10.5, theme.MUTED, anchor="center"
        )
