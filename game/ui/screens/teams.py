"""The player's teams: tidy them, pass them on, and mix them into armies."""

import contextlib
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from pygame import FRect

from game.errors import InputError
from game.storage import files, library, trash
from game.storage.places import home
from game.storage.teams import load_team, save_team, team_warning
from game.training.report_card import ReportCard
from game.training.scoreboard import Scoreboard
from game.training.team import SquadMilestone, Team, mix
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens import pickers
from game.ui.screens.chrome import Screen
from game.ui.screens.dialogs import ask_name, pick, tell, telling
from game.ui.views.chart import draw_grade
from game.ui.widgets.base import Callback, Cutter, Picture, Widget, columns
from game.ui.widgets.controls import Button, aside, heading, label, panel, paragraph
from game.ui.widgets.layer import Help, Shortcuts
from game.ui.widgets.listing import Item, Listing
from game.ui.widgets.slider import Scale, Slider

_TESTING_TICKS = 100  # in a frame, as nothing else is running here
_MOST_PARTS = 6
_CARD_ROWS = 5
_EMPTY_ARMY = "Choose a team and press “Add to the army”. Its best soldiers are taken first."
_RESTORED = {
    "squad": "It is among your teams again. In a mission, Load brings its soldiers in.",
    "fighter": "It is among your fighters again, under Duel.",
    "nemesis": "It is your nemesis again. Any that it replaced is now in the trash.",
}


class TeamsScreen(Screen):
    """The list of teams, a report card, and an army being mixed. `train` takes a team's file."""

    def __init__(self, stack: ScreenStack, train: Callable[[Path], object]) -> None:
        super().__init__(stack)
        self.chosen: Path | None = None
        self.parts: list[tuple[Team, int]] = []
        self._train = train
        self._deleted: list[tuple[Path, Path]] = []
        self._list = Listing("Teams", [], "")
        self._graded: tuple[Team, ReportCard] | None = None
        self._refresh()

    def open_file(self, path: Path) -> None:
        pickers.open_team(self._stack, path, self._add_to_library)

    def update(self, seconds: float) -> None:
        if self._graded:
            self._graded[1].work(_TESTING_TICKS)

    def help(self) -> Help:
        about = "Choose a team to see its report card. Add several to an army to mix their best."
        about += " Trash brings back whatever was deleted, replaced or not saved."
        return Help(about, {"Ctrl+Z": "Bring back a deleted team"})

    def shortcuts(self) -> Shortcuts:
        return super().shortcuts() | {"ctrl+z": self._undo}

    def build(self, canvas: Canvas) -> Iterator[Widget]:
        page = Cutter(canvas.rect)
        side = page.right(340)
        left = Cutter(page.rest, 20)
        top = Cutter(left.top(36, 4))
        back, tip = top.right(80, 8), "Bring back what was deleted, replaced or not saved"
        yield Button(top.right(80), "Trash", self._show_trash, tip=tip)
        yield Button(back, "Back", self.leave)
        yield label(top.rest, "Teams", 28, bold=True)
        hint = (
            "To import a team, drop its file on this window: one of Drillyard's, or of OpenNERO's."
        )
        yield label(left.top(22, 8), hint, colour=theme.MUTED)
        lower, upper, title = left.bottom(32, 8), left.bottom(32, 6), left.bottom(22, 6)
        self._list.rect = left.rest
        yield self._list
        name = self._titles.get(self.chosen, "Click a team, or press Enter on it")
        yield label(title, name, bold=True)
        chosen = self.chosen is not None
        own = self.chosen is not None and self.chosen.parent == library.teams_folder()
        can_enlist = chosen and len(self.parts) < _MOST_PARTS
        actions: list[tuple[str, Callback, bool]] = [
            ("Add to the army", partial(self._with_team, self._enlist), can_enlist),
            ("Train", lambda: self.chosen and self._train(self.chosen), chosen),
            ("Export", partial(self._with_team, self._export), chosen),
            ("Rename", partial(self._with_team, self._rename), own),
            ("Copy", partial(self._with_team, self._add_to_library), chosen),
            ("Delete", self._delete, own),
            ("Undo delete", self._undo, bool(self._deleted)),
        ]
        cells = columns(upper, 3, 8) + columns(lower, 4, 8)
        for cell, (name, action, enabled) in zip(cells, actions, strict=True):
            yield Button(cell, name, action, enabled=enabled)
        yield panel(side)
        column = Cutter(side, 20)
        yield from self._report_card(Cutter(column.top(_CARD_ROWS * 28 + 28, 10)))
        yield from self._army(column)

    def _report_card(self, column: Cutter) -> Iterator[Widget]:
        title = column.top(20, 6)
        yield heading(title, "Report card", "How the team does each milestone's drill now.")
        if self._graded is None or not self._graded[0].milestones:
            note = "This team has no milestones." if self.chosen else "Choose a team to test it."
            yield paragraph(column.rest, note)
            return
        (team, card), across = self._graded, -(-len(self._graded[0].milestones) // _CARD_ROWS)
        cells = [c for _ in range(_CARD_ROWS) for c in columns(column.top(28), min(across, 3), 12)]
        if len(team.milestones) > len(cells):
            note = f"the last {len(cells)} of {len(team.milestones)}"
            yield aside(title, note)

        def paint(milestone: SquadMilestone, canvas: Canvas, rect: FRect) -> None:
            draw_grade(canvas, rect, milestone.level.name, card.grade(milestone))

        def tip(milestone: SquadMilestone) -> str:
            return grade.text if (grade := card.grade(milestone)) else ""

        for cell, milestone in zip(cells, team.milestones[-len(cells) :], strict=False):
            yield Picture(cell, partial(paint, milestone), partial(tip, milestone))

    def _army(self, column: Cutter) -> Iterator[Widget]:
        def total() -> int:
            return sum(count for _, count in self.parts)

        yield heading(column.top(20, 8), lambda: f"A new army: {pickers.count(total(), 'soldier')}")
        if not self.parts:
            yield paragraph(column.top(80), _EMPTY_ARMY)
        for index, (team, _) in enumerate(self.parts):
            row = Cutter(column.top(34, 14))
            remove = row.right(70, 12)
            get, put = partial(self._count, index), partial(self._set_count, index)
            yield Slider(row.rest, f"{index + 1}. {team.name}", get, put, Scale(1, 50))
            dismiss = partial(self._dismiss, index)
            yield Button(remove, "Remove", dismiss, name=f"Remove {index + 1}")
        cell = column.bottom(38)
        yield Button(cell, "Save the army", self._name_army, primary=True, enabled=bool(self.parts))

    def _refresh(self, chosen: Path | None = None) -> None:
        rows = pickers.team_items(self._choose)
        self._titles: dict[Path | None, str] = {path: item.title for path, item in rows.items()}
        self._list.items = list(rows.values())
        self._list.show(list(rows).index(chosen) if chosen in rows else 0)
        self._choose(chosen)

    def _choose(self, path: Path | None) -> None:
        self.chosen, self._graded = path, None
        with contextlib.suppress(InputError):  # its row already says why it does not open
            if path:
                team = load_team(path)
                self._graded = team, ReportCard(Scoreboard(lambda: team))
                if warning := team_warning(team):
                    self._stack.toast(warning)
        self.rebuild()

    def _with_team(self, action: Callable[[Team], object]) -> None:
        if self.chosen:
            pickers.open_team(self._stack, self.chosen, action)

    def _telling(self) -> contextlib.AbstractContextManager[None]:
        return telling(self._stack, "That did not work", "Nothing has been changed.")

    def _add_to_library(self, team: Team) -> None:
        if path := pickers.save_new(self._stack, team):
            self._refresh(path)

    def _export(self, team: Team) -> None:
        with self._telling():
            save_team(team, path := files.free_path(home() / "exports", team.name, ".json"))
            tell(self._stack, "Exported", f"Send this file to a friend:\n{path}")

    def _rename(self, team: Team) -> None:
        if (path := self.chosen) is None:
            return

        def rename(name: str) -> None:
            with self._telling():
                if library.saved_as(name) not in (None, path):
                    raise InputError(f"You already have a team called “{name}”.")
                save_team(replace(team, name=name), path)
                self._refresh(path)

        ask_name(self._stack, "Rename the team", "", team.name, "Rename", rename)

    def _delete(self) -> None:
        if self.chosen:
            with self._telling():
                self._deleted.append((self.chosen, library.discard(self.chosen)))
                self._stack.toast(f"Deleted “{self._titles[self.chosen]}”. Ctrl+Z brings it back.")
                self._refresh()

    def _undo(self) -> None:
        if self._deleted:
            with self._telling():
                original, trashed = self._deleted[-1]
                files.move(trashed, path := library.free_path(original.stem))
                self._deleted.pop()
                self._refresh(path)

    def _show_trash(self) -> None:
        def row(item: trash.Trashed) -> Item:
            entry = item.listing
            other = f"A {item.kind}  ·  {pickers.date_of(entry)}"
            detail = pickers.describe(entry) if entry.summary else other
            return Item(item.name, detail, partial(self._restore, item))

        empty = "Nothing yet. Squads, fighters and nemeses come here when deleted or replaced."
        self._stack.clear_toast()
        text = "Choose one to bring it back. The latest is first."
        pick(self._stack, "Trash", list(map(row, trash.contents())), empty, text)

    def _restore(self, item: trash.Trashed) -> None:
        with self._telling():
            path = trash.restore(item)
            self._deleted = [each for each in self._deleted if each[1] != item.listing.path]
            self._stack.clear_toast()
            self._stack.toast(_RESTORED[item.kind])
            self._refresh(path if item.kind == "squad" else self.chosen)

    def _enlist(self, team: Team) -> None:
        self.parts.append((team, 4 if team.kit else 25))
        self.rebuild()

    def _count(self, index: int) -> int:
        return self.parts[index][1]

    def _set_count(self, index: int, count: float) -> None:
        self.parts[index] = self.parts[index][0], int(count)

    def _dismiss(self, index: int) -> None:
        del self.parts[index]
        self.rebuild()

    def _name_army(self) -> None:
        def save(name: str) -> None:
            self._add_to_library(mix(name, self.parts))

        text = "It can fight, spar and train on like any other team."
        ask_name(self._stack, "Save the army", text, "Army", "Save", save)
