"""The upgrade steps for the files of the player's progress and settings."""

from typing import Annotated

import msgspec

from game.storage.migrations.chain import Keys, parsed

_STARS = ["goal", "par", "twist"]
_StarCount = Annotated[int, msgspec.Meta(ge=0, le=len(_STARS))]


def name_the_stars(progress: Keys) -> None:
    """Upgrade version 1 to 2: replace each mission's count of stars with a list of their names."""
    if "stars" in progress:
        counts = parsed(progress, "stars", dict[str, _StarCount], {})
        progress["stars"] = {mission: _STARS[:count] for mission, count in counts.items()}


def add_music_volume(settings: Keys) -> None:
    """Upgrade version 1 to 2: mute the music if the sound was muted, so the game stays silent."""
    if settings.get("volume") == 0:
        settings.setdefault("music_volume", 0.0)


def drop_rival_notes(keys: Keys) -> None:
    """Drop the game's sentences on what the rival changed, since it is now scouted by watching."""
    keys.pop("changes", None)
