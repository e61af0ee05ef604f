"""The organiser's forms."""

import tempfile
from pathlib import Path
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils import timezone

from game.club.models import Season
from game.errors import InputError
from game.modes.spec import battle_map
from game.names import safe_name
from game.storage.catalogue import MAPS, SCRIMMAGE_MAPS
from game.storage.decoding import reading
from game.storage.files import write_file
from game.storage.levels import built_in_map, level_table, load_level
from game.worlds.arena.kits import kits

_MOST_MAPS = 32
_LONGEST_RECIPE = 7_200  # game seconds
_LARGEST_SIDE = 50


class InviteForm(forms.Form):
    """Asks how many invites to make."""

    count = forms.IntegerField(label="How many", min_value=1, max_value=1_000, initial=30)


class _SeveralFiles(forms.FileInput):
    allow_multiple_selected = True


class _MapFiles(forms.FileField):
    """Takes any number of battle maps, and gives each one's table."""

    widget = _SeveralFiles(attrs={"accept": ".toml"})

    def clean(self, data: Any, initial: Any = None) -> list[dict[str, Any]]:
        return list(map(_table_of, data or ()))


def _table_of(upload: "UploadedFile[bytes]") -> dict[str, Any]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, upload.name or "map.toml")
        try:
            write_file(path, upload.read())
            level = load_level(path)
            with reading(path):
                if battle_map(level).usual_side > _LARGEST_SIDE:
                    raise ValueError(f"a club's map can have at most {_LARGEST_SIDE} a side")
        except InputError as error:
            raise forms.ValidationError(str(error).replace(str(path), path.name)) from None
    return level_table(level)


def _ticks(
    label: str, choices: Any, initial: Any = (), about: str = ""
) -> forms.MultipleChoiceField:
    return forms.MultipleChoiceField(
        label=label,
        choices=choices,
        initial=initial,
        required=False,
        help_text=about,
        widget=forms.CheckboxSelectMultiple,
    )


def _built_in_maps() -> list[tuple[str, str]]:
    return [(name, built_in_map(name).name) for name in MAPS]


class SeasonForm(forms.ModelForm[Season]):
    """Changes a season's name or deadline."""

    class Meta:
        model = Season
        fields = ("name", "deadline")

    def clean_name(self) -> str:
        return safe_name(self.cleaned_data["name"])

    def clean_deadline(self) -> Any:
        deadline = self.cleaned_data["deadline"]
        if deadline is None and self.instance.hidden_maps:
            raise forms.ValidationError("Hidden maps are played after the deadline, so set one.")
        return deadline


class NewSeasonForm(SeasonForm):
    """Sets all the terms of a new season."""

    allowed_kits = _ticks("Kits", [(name, kit.label) for name, kit in kits().items()], [*kits()])
    known = _ticks("Built-in maps", _built_in_maps, SCRIMMAGE_MAPS)
    known_files = _MapFiles(label="Your own maps", required=False, help_text="Choose level files.")
    hidden = _ticks("Built-in maps", _built_in_maps)
    hidden_files = _MapFiles(label="Your own maps", required=False, help_text="Choose level files.")
    budget = forms.IntegerField(
        label="Game seconds of training",
        required=False,
        min_value=1,
        max_value=_LONGEST_RECIPE,
        help_text="Leave this empty to take teams that members have trained themselves.",
    )

    def clean(self) -> None:
        if self.errors:
            return
        given, season = self.cleaned_data, self.instance
        season.maps, season.hidden_maps = (
            [*(level_table(built_in_map(name)) for name in given[key]), *given[f"{key}_files"]]
            for key in ("known", "hidden")
        )
        season.kits, season.recipe_seconds = given["allowed_kits"], given["budget"] or 0
        names, deadline = (
            [each["name"] for each in (*season.maps, *season.hidden_maps)],
            given["deadline"],
        )
        faults = {
            "Allow at least one kit.": not season.kits,
            "Choose at least one map that is not hidden.": not season.maps,
            f"Choose at most {_MOST_MAPS} maps.": len(names) > _MOST_MAPS,
            "A map is chosen twice, or two maps have the same name.": len({*names}) < len(names),
            "Hidden maps are played after the deadline, so set one.": season.hidden_maps
            and not deadline,
            "The deadline has already passed.": deadline and deadline <= timezone.now(),
        }
        if found := [sentence for sentence, holds in faults.items() if holds]:
            raise forms.ValidationError(found)
