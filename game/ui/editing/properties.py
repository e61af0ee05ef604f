"""The level editor's panel, which edits everything about a level except its pieces' positions."""

from collections.abc import Callable
from functools import partial

from msgspec.structs import replace

from game.limits import MAX_DESCRIPTION
from game.play.level_draft import LevelDraft, converted
from game.training.learners import sensed_by_recruits
from game.ui.screen_stack import ScreenStack
from game.ui.screens.dialogs import ask_text, show_sheet
from game.ui.screens.senses import show_senses
from game.ui.widgets.base import Callback, LayoutPart
from game.ui.widgets.controls import Button, Switch
from game.ui.widgets.layout import Column, Grid
from game.ui.widgets.slider import SECONDS, SHARE, WEIGHT, Slider, SliderScale
from game.ui.widgets.text import note
from game.ui.widgets.text_field import TextField
from game.worlds.levels import ArenaLevel, BattleMap, DrillLevel, Goal, TerritoryMap
from game.worlds.measures import REWARDS, SKILLS, Needs
from game.worlds.pieces import Enemy, Flag, Spawn

Change = Callable[[str, Callable[[ArenaLevel], ArenaLevel]], object]
"""A callback that makes an edit, given its name for undo and a function that changes the level."""

SHUFFLE_TIP = (
    "While on, the walls and places are drawn afresh for every life, so that the squad learns a "
    "skill and not one route."
)
FRIENDLY_FIRE_TIP = "While on, a friend in the way takes the hit. While off, it is only counted."
_ABOUT_SENSES = "What a squad can sense on this level, if there is any such thing in it."


def page(stack: ScreenStack, draft: LevelDraft, change: Change) -> LayoutPart:
    """Build the panel's controls. They make every edit of `draft` by calling `change`."""
    drill = isinstance(draft.level, DrillLevel)

    def set_fields(undo_label: str, **fields: object) -> None:
        change(undo_label, lambda level: level.changed(**fields))

    def kind_button(kind: type[ArenaLevel]) -> LayoutPart:
        name = str(kind.__struct_config__.tag)
        convert = partial(change, f"making it a {name}", partial(converted, kind))
        return Button(name.title(), convert, selected=type(draft.level) is kind, size="small")

    def size_slider(axis: int, name: str) -> LayoutPart:
        def put(side: float) -> None:
            change("the size", partial(_resized, axis, side))

        return Slider(name, lambda: draft.level.size[axis], put, SliderScale(300, 2_000, 50))

    def set_sensing(group: str, on: bool) -> None:
        change("the senses", lambda level: level.sensing([group], on))

    def describe() -> None:
        def accept(text: str) -> None:
            set_fields(f"the text “{text}”", about=text)

        about = draft.level.about
        field = partial(TextField, "Description", about, longest=MAX_DESCRIPTION, rows=5)
        ask_text(stack, "Description", "The level's card shows how it begins.", field, "OK", accept)

    sheets: dict[str, Callback] = {
        "Description…": describe,
        "Starting sliders…": lambda: show_sheet(
            stack, "Starting sliders", "", _reward_sliders(draft, set_fields)
        ),
        "Goal…": lambda: show_sheet(stack, "Goal", "", _goal_controls(draft, set_fields)),
        "Senses…": partial(
            show_senses, stack, _ABOUT_SENSES, lambda: sensed_by_recruits(draft.level), set_sensing
        ),
    }
    shuffle = Switch(
        "Shuffle",
        lambda: draft.level.shuffle,
        lambda on: set_fields("Shuffle", shuffle=on),
        SHUFFLE_TIP,
    )
    return Column(
        Grid(map(kind_button, _KINDS), gap=3),
        note(_KINDS[DrillLevel if drill else type(draft.level)]),
        size_slider(0, "Width"),
        size_slider(1, "Height"),
        Slider(
            "Lifetime" if drill else "Time limit",
            lambda: draft.level.lifetime,
            lambda seconds: set_fields("the time", lifetime=seconds),
            SliderScale(2, 60, 1, SECONDS) if drill else SliderScale(10, 300, 5, SECONDS),
        ),
        _scatter_slider(draft, change),
        shuffle if drill else None,
        Switch(
            "Friendly fire",
            lambda: draft.level.rule_set.friendly_fire,
            lambda on: set_fields("friendly fire", friendly_fire=on),
            FRIENDLY_FIRE_TIP,
        ),
        Grid(
            (
                Button(name, show, size="small")
                for name, show in [*sheets.items()][: None if drill else 2]
            ),
            2,
            3,
        ),
        gap=6,
    )


_KINDS: dict[type[ArenaLevel], str] = {
    DrillLevel: "A place to train: one spawn, and any flags, enemies and walls.",
    BattleMap: "A map for battles and sparring: two spawns, walls, crates, pits and armouries.",
    TerritoryMap: "A map with points to take and hold: two spawns, points and walls.",
}


def _resized(axis: int, side: float, level: ArenaLevel) -> ArenaLevel:
    return level.changed(size=(side, level.size[1]) if axis == 0 else (level.size[0], side))


def _scatter_slider(draft: LevelDraft, change: Change) -> Slider:
    """Build the slider for how far the last-touched piece may start from its position."""

    def touched() -> Spawn | Flag | Enemy | None:
        piece = draft.editor.touched
        there = piece in list(draft.level.pieces())
        return piece if there and isinstance(piece, Spawn | Flag | Enemy) else None

    def put(scatter: float) -> None:
        if old := touched():
            draft.editor.touched = new = replace(old, scatter=scatter)
            change("the scatter", lambda level: level.swap(old, new))

    def get() -> float:
        return piece.scatter if (piece := touched()) else 0.0

    tip = "Of the spawn, flag or enemy that you last touched: how far off its place is drawn."
    scale = SliderScale(0, 400, 10)
    return Slider("Scatter", get, put, scale, tip=tip, enabled=lambda: touched() is not None)


def _reward_sliders(draft: LevelDraft, set_fields: Callable[..., None]) -> LayoutPart:
    def put(name: str, weight: float) -> None:
        rewards = draft.level.rewards | {name: weight}
        set_fields(
            "the sliders", rewards={name: rewards[name] for name in rewards if rewards[name]}
        )

    def slider(name: str) -> LayoutPart:
        return Slider(
            REWARDS[name].label,
            lambda: draft.level.rewards.get(name, 0.0),
            partial(put, name),
            WEIGHT,
        )

    return Grid(map(slider, REWARDS), 2, 12)


def _goal_controls(draft: LevelDraft, set_fields: Callable[..., None]) -> LayoutPart:
    def skills() -> tuple[str, ...]:
        return draft.level.goal.skills if draft.level.goal else ()

    def share() -> float:
        return draft.level.goal.share if draft.level.goal else 0.8

    def put(name: str, on: bool) -> None:
        chosen = tuple(each for each in SKILLS if (on if each == name else each in skills()))
        set_fields("the goal", goal=Goal(chosen, share()) if chosen else None)

    def set_share(value: float) -> None:
        set_fields("the goal", goal=Goal(skills(), value))

    def switch(name: str) -> LayoutPart:
        return Switch(
            f"They must {SKILLS[name].phrase}", lambda: name in skills(), partial(put, name)
        )

    switches = (switch(name) for name, skill in SKILLS.items() if skill.needs != Needs.BATTLE)
    scale = SHARE._replace(low=0.05)
    return Column(
        *switches,
        Slider("Share of the squad", share, set_share, scale, enabled=lambda: any(skills())),
    )
