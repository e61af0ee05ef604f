"""The Teams screen, where the player manages teams, exports them and mixes them into armies."""

import contextlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from pygame import FRect

from game.errors import InputError
from game.storage import files, library
from game.storage.places import home
from game.storage.roster import latest_squad
from game.storage.teams import load_team, save_team, team_warning
from game.training.ratings import Rating
from game.training.report_card import ReportCard
from game.training.rolling_exams import ExamRegistry
from game.training.team import SquadMilestone, Team, mix
from game.ui import theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens import pickers
from game.ui.screens.career import rating_text, show_career
from game.ui.screens.chrome import Screen
from game.ui.screens.dialogs import ask_name, errors_in_dialog, tell
from game.ui.screens.sharing import copy_code, open_teams_folder, paste_team, pick_import
from game.ui.screens.team_exam import examine
from game.ui.screens.trash import TrashDialog
from game.ui.views.chart import draw_grade
from game.ui.widgets.base import Callback, LayoutPart, Picture
from game.ui.widgets.cards import Gallery
from game.ui.widgets.controls import Button
from game.ui.widgets.layer import Help, Shortcuts
from game.ui.widgets.layout import Column, FixedWidth, Grid, Row, Stretch
from game.ui.widgets.panel import Panel
from game.ui.widgets.slider import Slider, SliderScale
from game.ui.widgets.text import heading, note, title
from game.worlds.arena.rules import TACTICAL_SIDE

_TESTING_TICKS = 100  # exam ticks per frame, which can be many as nothing else runs here
_MOST_PARTS = 6  # teams in one army
_MOST_GRADES = 8
_EMPTY_ARMY = "Choose a team and press “Add to the army”. Its best soldiers are taken first."


class TeamsScreen(Screen):
    """A screen with the list of teams, the chosen team's report card, and an army being mixed.

    The Train button calls `train` with the path of the chosen team.
    """

    def __init__(self, stack: ScreenStack, train: Callable[[Path], object]) -> None:
        super().__init__(stack)
        self.chosen: Path | None = None
        self.parts: list[tuple[Team, int]] = []  # the army's teams, and how many soldiers of each
        self._train = train
        self._deleted: list[tuple[Path, Path]] = []  # (original path, path in the trash)
        self._list = Gallery("Teams", [], 3, 3)
        self._graded: tuple[Team, ReportCard] | None = None
        self._refresh(latest_squad())

    def open_file(self, path: Path) -> None:
        pickers.open_team(self._stack, path, self._add_to_library)

    def update(self, seconds: float) -> None:
        if self._graded:
            self._graded[1].hurry(self._graded[0].milestones, _TESTING_TICKS)

    def help(self) -> Help:
        about = "Choose a team to see its report card. Add several to an army to mix their best."
        about += " Trash brings back whatever was deleted, replaced or not saved."
        return Help(
            about,
            {
                "Ctrl+C, Ctrl+V": "Copy a team's code; paste one",
                "Ctrl+Z": "Bring back a deleted team",
            },
        )

    def shortcuts(self) -> Shortcuts:
        own: Shortcuts = {"ctrl+z": self._undo, "ctrl+c": self._copy_code}
        return (
            super().shortcuts() | own | {"ctrl+v": partial(paste_team, self._stack, self._refresh)}
        )

    def build(self, canvas: Canvas) -> LayoutPart:
        side = Column(Panel(self._chosen_team()), Stretch(), Panel(self._army()), gap=4)
        body = Row(Stretch(self._list), FixedWidth(320, side), gap=theme.PAD)
        undo = Button("Undo delete", self._undo, enabled=bool(self._deleted), size="small")
        tip = "Bring back what was deleted, replaced or not saved"
        tools = (
            Button(
                "Import",
                partial(pick_import, self._stack, self._refresh, self.open_file),
                size="small",
            ),
            Button("Open folder", partial(open_teams_folder, self._stack), size="small"),
            undo,
            Button("Trash", self._show_trash, tip=tip, size="small"),
        )
        hint = "Ctrl+V takes a friend's team code. You can also drop a team's file on this window."
        return self.page("Teams", body, *tools, hints=hint)

    def _chosen_team(self) -> LayoutPart:
        if self.chosen is None:
            return note(
                "Press a team's card to train it, test it, pass it on or add it to an army.",
                theme.BODY,
            )
        own = self.chosen.parent == library.teams_folder()
        actions: list[tuple[str, Callback, bool]] = [
            (
                "Add to the army",
                partial(self._with_team, self._add_to_army),
                len(self.parts) < _MOST_PARTS,
            ),
            ("Train", partial(self._train, self.chosen), True),
            ("Test", partial(self._with_team, partial(examine, self._stack)), True),
            ("Rate", partial(self._with_team, self._rate), True),
            ("Copy code", self._copy_code, True),
            ("Export", partial(self._with_team, self._export), True),
            ("Rename", partial(self._with_team, self._rename), own),
            ("Duplicate", partial(self._with_team, self._add_to_library), True),
            ("Delete", self._delete, own),
        ]
        buttons = [Button(name, action, enabled=can, size="small") for name, action, can in actions]
        saved = library.list_teams([self.chosen] * own)
        facts = [note(pickers.describe(entry)) for entry in saved]
        facts += [
            note(rating_text(each))
            for each in (self._graded[0].ratings[-1:] if self._graded else ())
        ]
        name = title(self._titles.get(self.chosen, ""))
        return Column(
            name,
            *facts,
            Row(Stretch(buttons[0], 2), Stretch(buttons[1]), Stretch(buttons[2]), gap=3),
            Grid(buttons[3:], 3, 3),
            *self._report_card(),
            gap=4,
        )

    def _report_card(self) -> list[LayoutPart]:
        if self._graded is None or not self._graded[0].milestones:
            return []
        team, card = self._graded

        def line(milestone: SquadMilestone) -> LayoutPart:
            def paint(canvas: Canvas, rect: FRect) -> None:
                draw_grade(canvas, rect, milestone.level.name, card.grade(milestone))

            return Picture(
                paint, (0, 26), lambda: grade.text if (grade := card.grade(milestone)) else ""
            )

        shown = team.milestones[-(_MOST_GRADES - len(self.parts)) :]
        total = len(team.milestones)
        some = f": the last {len(shown)} of {total}" if len(shown) < total else ""
        return [
            heading(f"Report card{some}", "How the team does each milestone's drill now."),
            *map(line, shown),
        ]

    def _army(self) -> LayoutPart:
        def part(index: int) -> LayoutPart:
            get, put = partial(self._count, index), partial(self._set_count, index)
            size = Slider(f"{index + 1}. {self.parts[index][0].name}", get, put, SliderScale(1, 50))
            return Row(
                Stretch(size),
                Button(
                    f"Remove {index + 1}",
                    partial(self._remove_from_army, index),
                    tip="Remove",
                    icon="cross",
                    size="small",
                ),
            )

        name = heading(
            lambda: f"A new army: {pickers.count(sum(n for _, n in self.parts), 'soldier')}"
        )
        save = Button("Save the army", self._name_army, primary=True, enabled=bool(self.parts))
        return Column(
            name, *(list(map(part, range(len(self.parts)))) or [note(_EMPTY_ARMY)]), save, gap=4
        )

    def shown_files(self) -> list[Path]:
        return [library.teams_folder()]

    def reload(self, path: Path) -> None:
        self._refresh(self.chosen)

    def _refresh(self, chosen: Path | None = None) -> None:
        rows = pickers.team_items(self._choose)
        self._titles: dict[Path | None, str] = {path: item.title for path, item in rows.items()}
        self._list.items = list(rows.values())
        self._list.show(list(rows).index(chosen) if chosen in rows else 0)
        self._choose(chosen)

    def _choose(self, path: Path | None) -> None:
        self.chosen, self._graded = path, None
        self._list.chosen = list(self._titles).index(path) if path in self._titles else None
        with contextlib.suppress(InputError):  # the team's card already shows the error
            if path:
                team = load_team(path)
                self._graded = team, ReportCard(ExamRegistry(lambda: team))
                if warning := team_warning(team):
                    self._stack.toast(warning)
        self.rebuild()

    def _with_team(self, action: Callable[[Team], object]) -> None:
        if self.chosen:
            pickers.open_team(self._stack, self.chosen, action)

    def _telling(self) -> contextlib.AbstractContextManager[None]:
        return errors_in_dialog(self._stack, "That did not work", "Nothing has been changed.")

    def _add_to_library(self, team: Team) -> None:
        if path := pickers.save_new(self._stack, team):
            self._refresh(path)

    def _copy_code(self) -> None:
        self._with_team(partial(copy_code, self._stack))

    def _rate(self, team: Team) -> None:
        path = self.chosen

        def keep(rating: Rating) -> None:
            if path is None or path.parent != library.teams_folder():
                self._stack.toast("Only a saved team keeps its ratings. Duplicate saves this one.")
                return
            with errors_in_dialog(self._stack, "The rating was not saved"):
                library.amend(path, lambda saved: saved.rated(rating))

        show_career(self._stack, team, keep)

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
        def refresh(restored_team: Path | None) -> None:
            self._deleted = [each for each in self._deleted if files.is_file(each[1])]
            self.rebuild()
            if restored_team:
                self._refresh(restored_team)

        self._stack.clear_toast()
        TrashDialog(self._stack, refresh).show()

    def _add_to_army(self, team: Team) -> None:
        """Add a team. Unless the player has changed its size, the army stays one usual side."""
        teams, places = [*(each for each, _ in self.parts), team], range(TACTICAL_SIDE)
        shares = [(each, len(places[n :: len(teams)])) for n, each in enumerate(teams)]
        resized = sum(count for _, count in self.parts) not in (0, TACTICAL_SIDE)
        self.parts[:] = [*self.parts, shares[-1]] if resized else shares
        self.rebuild()

    def _count(self, index: int) -> int:
        return self.parts[index][1]

    def _set_count(self, index: int, count: float) -> None:
        self.parts[index] = self.parts[index][0], int(count)

    def _remove_from_army(self, index: int) -> None:
        del self.parts[index]
        self.rebuild()

    def _name_army(self) -> None:
        def save(name: str) -> None:
            self._add_to_library(mix(name, self.parts))

        text = "It can fight, spar and train on like any other team."
        ask_name(self._stack, "Save the army", text, "Army", "Save", save)
