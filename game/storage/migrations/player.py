"""The steps between the versions of the player's progress and settings."""

from typing import Annotated

import msgspec

from game.storage.migrations.chain import Keys, parsed

_STARS = ["goal", "par", "twist"]
_StarCount = Annotated[int, msgspec.Meta(ge=0, le=len(_STARS))]


def name_the_stars(progress: Keys) -> None:
    """Version 1 to 2: list the stars of each mission, where version 1 only counted them."""
    if "stars" in progress:
        counts = parsed(progress, "stars", dict[str, _StarCount], {})
        progress["stars"] = {mission: _STARS[:count] for mission, count in counts.items()}


def add_music_volume(settings: Keys) -> None:
    """Version 1 to 2: a game that was muted before it had music stays silent."""
    if settings.get("volume") == 0:
        settings.setdefault("music_volume", 0.0)
