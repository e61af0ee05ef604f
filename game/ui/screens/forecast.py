"""The line that tells the player how a battle is likely to go."""

from collections.abc import Callable

from game.training.exam_results import percent
from game.training.forecast import Forecast, forecast_text
from game.ui import theme
from game.ui.widgets.base import LayoutPart
from game.ui.widgets.status import StatusText, blank_lines


def forecast_line(forecast: Forecast, text: Callable[[], str] | None = None) -> LayoutPart:
    """Return a line with `text`, by default a forecast's record, and a tip that explains it."""
    return StatusText(
        text or (lambda: forecast_text(forecast.record)),
        [blank_lines(1)],
        colour=theme.YELLOW,
        bold=True,
        tip=lambda: forecast_tip(forecast),
    )


def forecast_tip(forecast: Forecast) -> str:
    """Return a tooltip that says which battle a forecast plays, and how sure its record is."""
    if (record := forecast.record) is None:
        return ""
    spec, (low, high) = forecast.trials[-1].spec, record.interval
    return (
        f"{spec.names[0]} against {spec.names[1]} on {spec.level.name}, fought off screen with "
        "different luck each time. The chance of a win is most likely "
        f"{percent(low)} to {percent(high, up=True)}."
    )
