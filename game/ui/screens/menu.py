"""The title screen: one way in for a newcomer, and every mode for anyone else."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from pygame import FRect

from game.play.safekeeping import WAY_BACK
from game.storage import autosave, campaign, files, replays
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens import drills, pickers
from game.ui.screens.battle import open_replay, pick_replay
from game.ui.screens.battle_setup import BattleSetup
from game.ui.screens.campaign import play_on
from game.ui.screens.chrome import Screen
from game.ui.screens.dialogs import Dialog, toasting
from game.ui.screens.duel.lobby import open_duel
from game.ui.screens.level_editor import LevelEditor
from game.ui.screens.melee_match import choose_opponent
from game.ui.screens.nemesis import open_nemesis
from game.ui.screens.settings import SettingsScreen
from game.ui.screens.teams import TeamsScreen
from game.ui.views.showcase import Backdrop
from game.ui.widgets.base import Callback, Cutter, Picture, Widget, columns
from game.ui.widgets.controls import Button, box, heading, label, paragraph
from game.ui.widgets.layer import Help, Layer, Shortcuts

_PITCH = "Fifty soldiers, fifty neural networks. You set the rewards, and they evolve."
_ABOUT = (
    "New here? Press Play: the first lesson takes two minutes. Every other mode is open from the "
    "start. A team, a level or a replay can be opened by dropping its file on this window."
)

Destination = tuple[str, str, Callback]
"""A button's name, its tip and what it does."""


class Menu(Screen):
    """A battle between built-in teams goes on behind it."""

    starts_focused = True

    def __init__(self, stack: ScreenStack) -> None:
        super().__init__(stack)
        self._backdrop = Backdrop(stack.rng.spawn(1)[0])
        self._orphans = autosave.recoverable()

    def build(self, canvas: Canvas) -> Iterator[Widget]:
        yield Picture(canvas.rect, self._backdrop.draw)
        frame = FRect(0, 0, 420, 516)
        frame.midleft = max(canvas.rect.width * 0.04, 25), canvas.rect.centery
        yield box(frame, theme.BACKDROP, theme.LINE, 16)
        page, stack = Cutter(frame, 26), self._stack
        yield label(page.top(52), "Drillyard", theme.TITLE, bold=True)
        yield paragraph(page.top(44, 12), _PITCH, 15)
        begun = files.is_file(campaign.progress_path())
        title = "Play the campaign" if begun else "Play"
        yield Button(page.top(54, 16), title, partial(play_on, stack), primary=True, name="Play")
        for group, places in self._places().items():
            yield heading(page.top(18, 4), group)
            across = 4 if len(places) == 4 else 3
            cells = [c for _ in places[::across] for c in columns(page.top(36, 6), across, 6)]
            for cell, (name, tip, action) in zip(cells, places, strict=False):
                yield Button(cell, name, action, tip=tip)
            page.top(8)
        keys = "Tab or the arrows choose  ·  Enter starts  ·  F1 helps"
        yield label(page.bottom(16), keys, theme.SMALL, theme.MUTED)

    def shortcuts(self) -> Shortcuts:
        return {"ctrl+o": partial(drills.choose_saved, self._stack)}

    def help(self) -> Help:
        return Help(_ABOUT, {"Ctrl+O": "Load a team"})

    def open_file(self, path: Path) -> None:
        stack = self._stack
        if path.name.lower().endswith(replays.SUFFIX):
            open_replay(stack, path)
        else:
            team, level = partial(drills.train_saved, stack), partial(drills.train_new, stack)
            pickers.open_dropped(stack, path, team, level)

    def update(self, seconds: float) -> None:
        if not self._stack.canvas.calm:
            self._backdrop.update(seconds)
        if self._orphans:
            entry = self._orphans.pop(0)
            choices: dict[str, Callback] = {
                "Recover": partial(drills.train_saved, self._stack, entry.path, recovered=True),
                "Discard": partial(self._discard, entry.path),
            }
            name = entry.summary.name if entry.summary else entry.path.name
            text = f"The game ended before “{name}” was saved.\n{pickers.describe(entry)}"
            Dialog(self._stack, "Recover your squad?", text, choices, dismiss="Later").show()

    def _discard(self, path: Path) -> None:
        with toasting(self._stack):
            autosave.discard(path)
            self._stack.toast(f"It is {WAY_BACK}")

    def _places(self) -> dict[str, list[Destination]]:
        stack = self._stack

        def to(screen: Callable[..., Layer], *more: object) -> Callback:
            return lambda: stack.show(screen(stack, *more))

        train = partial(drills.train_saved, stack)
        return {
            "Train": [
                ("Drills", "Train a squad on anything, with no goals", to(drills.Drills)),
                ("Scrimmage", "Train any kit in small battles", to(drills.Drills, True)),
                ("Teams", "Your saved teams, and armies mixed from them", to(TeamsScreen, train)),
                ("Level editor", "Make a drill or a map", to(LevelEditor)),
            ],
            "Fight": [
                ("Nemesis", "Waves that learn how you play", partial(open_nemesis, stack)),
                ("Duel", "A one-on-one fighting game", partial(open_duel, stack)),
                ("Spar", "You and any kit against any team", to(BattleSetup, "sparring")),
                ("Fight or Flight", "You and a bat against four", partial(choose_opponent, stack)),
                ("Battle", "Watch two teams fight it out", to(BattleSetup, "battle")),
                ("Territory", "Command platoons to hold points", to(BattleSetup, "territory")),
            ],
            "More": [
                ("Replays", "Saved battles", partial(pick_replay, stack)),
                ("Settings", "Keys, sound and picture", to(SettingsScreen)),
                ("Quit", "", stack.quit),
            ],
        }
