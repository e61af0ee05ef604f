"""The organiser's forms."""

import tempfile
from datetime import datetime
from pathlib import Path
from typing import Any, ClassVar

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.utils import timezone

from game.club.members import checked_name
from game.club.models import LONGEST_REAL_NAME, Member, Season
from game.errors import InputError
from game.modes.spec import battle_map
from game.names import safe_name
from game.storage.catalogue import MAPS, SCRIMMAGE_MAPS
from game.storage.decoding import reading
from game.storage.files import write_file
from game.storage.levels import built_in_map, level_table, load_level
from game.worlds.arena.kits import kits

_MOST_INVITES = 1_000
_MOST_MAPS = 32
_LONGEST_RECIPE = 7_200  # game seconds
_LARGEST_SIDE = 50


class InviteForm(forms.Form):
    """Asks whom to invite, or else how many."""

    people = forms.CharField(
        label="Who they are for",
        required=False,
        widget=forms.Textarea,
        help_text="Paste your class list, with one person on each line. Only you will see these "
        "names, beside the names that the members choose.",
    )
    count = forms.IntegerField(
        label="How many, if you give no list", min_value=1, max_value=_MOST_INVITES, initial=30
    )

    def clean_people(self) -> list[str]:
        names = [" ".join(line.split()) for line in self.cleaned_data["people"].splitlines()]
        if len(names := list(filter(None, names))) > _MOST_INVITES:
            raise forms.ValidationError(f"Give at most {_MOST_INVITES:,} names at a time.")
        if any(len(name) > LONGEST_REAL_NAME for name in names):
            raise forms.ValidationError("A line is too long. Put one person on each line.")
        return names


class MemberForm(forms.ModelForm[Member]):
    """Renames a member, or lets them enter late."""

    class Meta:
        model = Member
        fields = ("name", "real_name", "may_enter_late")
        help_texts: ClassVar = {
            "name": "Everybody with the link sees this.",
            "real_name": "Only you see this.",
            "may_enter_late": "They can then enter one team after this season's deadline, when "
            "they may have seen the hidden maps. Its battles change everybody's rating a little.",
        }

    def clean_name(self) -> str:
        try:
            return checked_name(self.cleaned_data["name"], self.instance)
        except InputError:
            raise forms.ValidationError("That name is taken, or is too like one that is.") from None


class _LocalTime(forms.DateTimeField):
    """A moment, shown and typed by the clock of the computer that runs the club."""

    widget = forms.DateTimeInput({"type": "datetime-local"}, "%Y-%m-%dT%H:%M")

    def prepare_value(self, value: Any) -> Any:
        return value.astimezone().replace(tzinfo=None) if isinstance(value, datetime) else value

    def to_python(self, value: Any) -> datetime | None:
        try:
            typed = super().to_python(value)
            return typed and typed.replace(tzinfo=None).astimezone()
        except (OSError, OverflowError, ValueError):
            raise forms.ValidationError("Check the year.") from None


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


class ClosedSeasonForm(forms.ModelForm[Season]):
    """Changes a season's name."""

    class Meta:
        model = Season
        fields = ("name",)

    def clean_name(self) -> str:
        return safe_name(self.cleaned_data["name"])


class _DeadlineForm(ClosedSeasonForm):
    deadline = _LocalTime(
        required=False,
        help_text="This is by the clock of the computer that runs the club. Leave it empty to take "
        "entries until you close the season.",
    )

    def clean_deadline(self) -> Any:
        deadline = self.cleaned_data["deadline"]
        if deadline and deadline <= timezone.now():
            raise forms.ValidationError("That time has already passed.")
        return deadline


class OpenSeasonForm(_DeadlineForm):
    """Changes a season's name or deadline, or closes it."""

    close_now = forms.BooleanField(
        label="Close the season now",
        required=False,
        help_text="This shows any hidden maps, and cannot be undone.",
    )

    def clean(self) -> None:
        if self.cleaned_data["close_now"]:
            self.cleaned_data["deadline"] = timezone.now()


class NewSeasonForm(_DeadlineForm):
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
        names = [each["name"] for each in (*season.maps, *season.hidden_maps)]
        twice = ", ".join(sorted({name for name in names if names.count(name) > 1}))
        faults = {
            "Allow at least one kit.": not season.kits,
            "Choose at least one map that is not hidden.": not season.maps,
            f"Choose at most {_MOST_MAPS} maps.": len(names) > _MOST_MAPS,
            f"Chosen twice: {twice}. Untick it under Maps, or under Hidden maps.": twice,
        }
        if found := [sentence for sentence, holds in faults.items() if holds]:
            raise forms.ValidationError(found)
