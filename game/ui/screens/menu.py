"""The title screen, with a button for each part of the game."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from pygame import FRect

from game.play.backups import WAY_BACK
from game.storage import autosave, campaign, files, replays
from game.training import warmup
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens import drills, level_pickers, pickers
from game.ui.screens.arms_race import open_race
from game.ui.screens.campaign import open_campaign
from game.ui.screens.chrome import Screen
from game.ui.screens.club import open_club
from game.ui.screens.dialogs import Dialog, errors_in_toast
from game.ui.screens.fights import FightMenu
from game.ui.screens.level_editor import LevelEditor
from game.ui.screens.live.friends import FriendsScreen
from game.ui.screens.loading import EmptyYard, logo, once_ready
from game.ui.screens.replays import open_replay, pick_replay
from game.ui.screens.settings import SettingsScreen
from game.ui.screens.teams import TeamsScreen
from game.ui.views.showcase import BattleShow, title_battle
from game.ui.widgets.base import Callback, LayoutPart, Picture
from game.ui.widgets.controls import Button
from game.ui.widgets.layer import Help, Layer, Shortcuts
from game.ui.widgets.layout import Column, FixedWidth, Grid, Overlay, Padded, Pinned, Stretch
from game.ui.widgets.panel import Panel
from game.ui.widgets.text import Label, aside

_PITCH = "Every soldier has a neural network. You set the rewards, and they evolve."
_ABOUT = (
    "New here? Press Play: the first lesson takes two minutes, and the campaign teaches the rest. "
    "After its first boss, try Arms race. When you have saved a team, take it to a Friend or a "
    "Club. You can drop a team's, a level's or a replay's file on this window."
)


class MenuScreen(Screen):
    """The main menu, drawn over a battle between built-in teams."""

    starts_focused = True

    def __init__(self, stack: ScreenStack) -> None:
        super().__init__(stack)
        self._yard, self._battle = EmptyYard(), self._start_battle()
        self._recoverable = autosave.recoverable()
        for name in autosave.recover_fighters():
            stack.notify(f"The game ended while a fighter trained. It is under Duel, as “{name}”.")

    def build(self, canvas: Canvas) -> LayoutPart:
        stack, begun = self._stack, files.is_file(campaign.progress_path())

        def to(screen: Callable[..., Layer], *arguments: object) -> Callback:
            return lambda: stack.show(screen(stack, *arguments))

        def when_ready(name: str, action: Callback) -> Callback:
            """Make a button's `action` wait for the kernels that it needs."""
            if name in ("Settings", "Quit"):
                return action
            lesson = name == "Play" and not begun
            parts = warmup.FIRST_LESSON if lesson else warmup.MOST_MODES
            return partial(once_ready, stack, action, parts)

        def caption(name: str, usual: str) -> str:
            return stack.errands[name].status() if name in stack.errands else usual

        train_saved = partial(drills.train_saved, stack)
        main_modes: dict[str, tuple[str, Callback]] = {
            "Play": (
                "Carry on the campaign" if begun else "Start with a short lesson",
                partial(open_campaign, stack),
            ),
            "Arms race": ("Beat rivals who learn", partial(open_race, stack)),
            "Train": ("Raise a squad your way", to(drills.DrillMenu)),
            "Fight": ("Take a team to battle", to(FightMenu)),
        }
        others: dict[str, tuple[str, Callback]] = {
            "Teams": ("Rate, mix and share saved teams", to(TeamsScreen, train_saved)),
            "Friend": ("Play somebody live, over a network", to(FriendsScreen)),
            "Club": ("Enter a team on a class's ladder", partial(open_club, stack)),
            "Level editor": ("Make your own drills and maps", to(LevelEditor)),
            "Replays": ("Watch the battles that you have saved", partial(pick_replay, stack)),
            "Settings": ("Sound, picture and keys", to(SettingsScreen)),
            "Quit": ("", stack.quit),
        }
        large = (
            Column(
                Button(name, when_ready(name, action), primary=name == "Play", size="large"),
                aside(partial(caption, name, about), "center"),
                gap=4,
            )
            for name, (about, action) in main_modes.items()
        )
        small = (
            Button(name, when_ready(name, action), tip=tip, size="small")
            for name, (tip, action) in others.items()
        )
        pitch = Label(_PITCH, 15, bold=True, anchor="center")
        menu = Panel(Column(pitch, Grid(large, gap=10), Grid(small), gap=theme.PAD), 16)
        column = Column(logo(), Stretch(), Pinned("midbottom", FixedWidth(780, menu)))
        return Overlay(Picture(self._paint_battle), Padded(column, 22))

    def shortcuts(self) -> Shortcuts:
        return {
            "ctrl+o": partial(once_ready, self._stack, partial(drills.choose_saved, self._stack))
        }

    def help(self) -> Help:
        return Help(_ABOUT, {"Ctrl+O": "Load a team"})

    def open_file(self, path: Path) -> None:
        stack = self._stack
        if path.name.lower().endswith(replays.SUFFIX):
            once_ready(stack, partial(open_replay, stack, path))
        else:
            team, level = partial(drills.train_saved, stack), partial(drills.train_new, stack)
            once_ready(stack, partial(level_pickers.open_dropped, stack, path, team, level))

    def update(self, seconds: float) -> None:
        self._battle = self._battle or self._start_battle()
        if self._battle and not self._stack.canvas.calm:
            self._battle.update(seconds)
        if self._recoverable:
            entry = self._recoverable.pop(0)
            recover = partial(drills.train_saved, self._stack, entry.path, recovered=True)
            choices: dict[str, Callback] = {
                "Recover": partial(once_ready, self._stack, recover),
                "Discard": partial(self._discard, entry.path),
            }
            name = entry.summary.name if entry.summary else entry.path.name
            text = f"The game ended before “{name}” was saved.\n{pickers.describe(entry)}"
            Dialog(self._stack, "Recover your squad?", text, choices, dismiss="Later").show()

    def _start_battle(self) -> BattleShow | None:
        return title_battle() if self._stack.kernel_loader.has() else None

    def _paint_battle(self, canvas: Canvas, rect: FRect) -> None:
        if not self._battle:
            self._yard.draw(canvas, rect)
            return
        view = self._battle.view
        view.viewport.room = rect.scale_by(1.22)  # enlarged, so that the walls are off screen
        view.draw(canvas, rect)

    def _discard(self, path: Path) -> None:
        with errors_in_toast(self._stack):
            autosave.discard(path)
            self._stack.toast(f"It is {WAY_BACK}")
