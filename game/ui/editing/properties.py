"""The level editor's panel: everything about a level but where its pieces stand."""

from collections.abc import Callable, Iterator
from functools import partial

from msgspec.structs import replace
from pygame import FRect

from game.play.level_draft import LevelDraft, converted
from game.training.learners import sensed_by_recruits
from game.ui import theme
from game.ui.screen_stack import ScreenStack
from game.ui.screens.dialogs import DialogBody, ask_name, show_sheet
from game.ui.screens.senses import show_senses
from game.ui.widgets.base import Cutter, Widget, columns, grid
from game.ui.widgets.controls import Button, Switch, heading, paragraph
from game.ui.widgets.slider import SECONDS, SHARE, WEIGHT, Scale, Slider
from game.worlds.levels import ArenaLevel, BattleMap, DrillLevel, Goal, TerritoryMap
from game.worlds.measures import REWARDS, SKILLS, Needs
from game.worlds.pieces import Enemy, Flag, Spawn

Change = Callable[[str, Callable[[ArenaLevel], ArenaLevel]], object]
"""Takes a name for undo, and what to make of the level."""

SHUFFLE_TIP = (
    "While on, the walls and places are drawn afresh for every life, so that the squad learns a "
    "skill and not one route."
)
FRIENDLY_FIRE_TIP = "While on, a friend in the way takes the hit. While off, it is only counted."
_ABOUT_SENSES = "What a squad can sense on this level, if there is any such thing in it."


def build(
    column: Cutter, stack: ScreenStack, draft: LevelDraft, change: Change
) -> Iterator[Widget]:
    """The panel's widgets, cut from `column`. Every edit of `draft` goes through `change`."""

    def setting(what: str, **fields: object) -> None:
        change(what, lambda level: level.changed(**fields))

    def set_lifetime(seconds: float) -> None:
        setting("the time", lifetime=seconds)

    yield heading(column.top(16, 6), "Kind")
    for cell, kind in zip(columns(column.top(30, 14), 3, 4), _KINDS, strict=True):
        name = str(kind.__struct_config__.tag)
        convert = partial(change, f"making it a {name}", partial(converted, kind))
        yield Button(cell, name.title(), convert, selected=type(draft.level) is kind)
    for axis, name in enumerate(("Width", "Height")):
        get = partial(lambda axis: draft.level.size[axis], axis)
        put = partial(lambda axis, side: change("the size", partial(_sized, axis, side)), axis)
        yield Slider(column.top(33, 8), name, get, put, Scale(300, 2_000, 50))
    drill = isinstance(draft.level, DrillLevel)
    name = "Lifetime" if drill else "Time limit"
    scale = Scale(2, 60, 1, SECONDS) if drill else Scale(10, 300, 5, SECONDS)
    yield Slider(column.top(33, 8), name, lambda: draft.level.lifetime, set_lifetime, scale)
    yield _scatter_slider(column.top(33, 14), draft, change)

    def set_sensing(group: str, on: bool) -> None:
        change("the senses", lambda level: level.sensing([group], on))

    def describe() -> None:
        about, text = draft.level.about, "One line, for the lists."
        ask_name(stack, "Description", text, about, "OK", lambda a: setting("the text", about=a))

    yield Button(column.top(30, 6), "Description…", describe)
    rewards, goal = partial(_rewards, draft, setting), partial(_goal, draft, setting)
    bodies = {"Starting sliders": DialogBody(rewards, 315), "Goal": DialogBody(goal, 215)}
    for title, body in bodies.items():
        show = partial(show_sheet, stack, title, "", body)
        yield Button(column.top(30, 6), f"{title}…", show, enabled=drill or title != "Goal")
    senses = partial(
        show_senses, stack, _ABOUT_SENSES, lambda: sensed_by_recruits(draft.level), set_sensing
    )
    yield Button(column.top(30, 6), "Senses…", senses, enabled=drill)
    if drill:
        shuffle = column.top(28), "Shuffle", lambda: draft.level.shuffle
        yield Switch(*shuffle, lambda on: setting("Shuffle", shuffle=on), SHUFFLE_TIP)
    hurts = column.top(28), "Friendly fire", lambda: draft.level.rule_set.friendly_fire
    yield Switch(*hurts, lambda on: setting("friendly fire", friendly_fire=on), FRIENDLY_FIRE_TIP)
    column.top(4)
    yield paragraph(column.rest, _KINDS[DrillLevel if drill else type(draft.level)], theme.SMALL)


_KINDS: dict[type[ArenaLevel], str] = {
    DrillLevel: "A place to train: one spawn, and any flags, enemies and walls.",
    BattleMap: "A map for battles and sparring: two spawns, walls, crates and pits.",
    TerritoryMap: "A map with points to take and hold: two spawns, points and walls.",
}


def _sized(axis: int, side: float, level: ArenaLevel) -> ArenaLevel:
    return level.changed(size=(side, level.size[1]) if axis == 0 else (level.size[0], side))


def _scatter_slider(rect: FRect, draft: LevelDraft, change: Change) -> Slider:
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
    scale = Scale(0, 400, 10)
    return Slider(rect, "Scatter", get, put, scale, tip=tip, enabled=lambda: touched() is not None)


def _rewards(draft: LevelDraft, setting: Callable[..., None], rect: FRect) -> Iterator[Widget]:
    def put(name: str, weight: float) -> None:
        rewards = draft.level.rewards | {name: weight}
        setting("the sliders", rewards={name: rewards[name] for name in rewards if rewards[name]})

    cells = grid(rect, 2, -(-len(REWARDS) // 2), 14)
    for cell, (name, reward) in zip(cells, REWARDS.items(), strict=False):
        get = partial(lambda name: draft.level.rewards.get(name, 0.0), name)
        yield Slider(cell, reward.label, get, partial(put, name), WEIGHT)


def _goal(draft: LevelDraft, setting: Callable[..., None], rect: FRect) -> Iterator[Widget]:
    def skills() -> tuple[str, ...]:
        return draft.level.goal.skills if draft.level.goal else ()

    def share() -> float:
        return draft.level.goal.share if draft.level.goal else 0.8

    def put(name: str, on: bool) -> None:
        chosen = tuple(each for each in SKILLS if (on if each == name else each in skills()))
        setting("the goal", goal=Goal(chosen, share()) if chosen else None)

    def set_share(value: float) -> None:
        setting("the goal", goal=Goal(skills(), value))

    rows = Cutter(rect)
    for name, skill in SKILLS.items():
        if skill.needs == Needs.BATTLE:
            continue
        wanted = partial(lambda name: name in skills(), name)
        yield Switch(rows.top(30, 4), f"They must {skill.phrase}", wanted, partial(put, name))
    cell, scale = rows.bottom(33), SHARE._replace(low=0.05)
    yield Slider(cell, "Share of the squad", share, set_share, scale, enabled=lambda: any(skills()))
