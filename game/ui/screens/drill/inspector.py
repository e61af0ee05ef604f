"""The right panel's page about one soldier, and the commands that select or replace one."""

import math
from functools import partial

from pygame import FRect

from game.control.reflexes import plain_words
from game.play.session import TrainingSession
from game.training.profiles import SoldierProfile
from game.ui import art, theme
from game.ui.canvas import Canvas
from game.ui.screen_stack import ScreenStack
from game.ui.screens.dialogs import ask_name, errors_in_toast
from game.ui.views.brain import draw_brain
from game.ui.views.families import draw_crest
from game.ui.views.robots import portrait
from game.ui.widgets.base import LayoutPart, Picture
from game.ui.widgets.controls import Button
from game.ui.widgets.layer import Shortcuts
from game.ui.widgets.layout import Column, Grid, Row, Stretch
from game.ui.widgets.text import Label, Paragraph, aside, note
from game.worlds.arena.kits import RIFLE
from game.worlds.measures import REWARDS

_LEGEND = (
    ("star", theme.YELLOW, "The best soldier"),
    ("cross", theme.PINK, "The next to be replaced"),
    ("heart", theme.PINK, "A favourite, never replaced"),
    (portrait(RIFLE, theme.OURS), theme.YOUNG, "Pale: newborn, not judged yet"),
)
_FULL_BAR = 3.0  # the largest score that one slider can give
_BRAIN_HEIGHT = 230
_REFRESH = 0.2  # seconds
_BIRTHS_PER_RANKING = 10  # the rank on show is refreshed after this many births
_SCORE_TIP = "Beside the squad's mean. In a good squad, a good soldier can be below it."
_WORDS_TIP = "Found by probing its network. It says nothing of your sliders."


class Inspector:
    """The Soldier page, which describes the selected soldier or says how to select one."""

    def __init__(self, stack: ScreenStack, session: TrainingSession) -> None:
        self._stack, self._session = stack, session
        self._cached_story: tuple[object, str] = None, ""

    def shortcuts(self) -> Shortcuts:
        """Return the keys for the commands that select, keep, rename or replace soldiers."""
        choosing = {"b": self._best, "n": self._next, "k": self._favour, "r": self._rename}
        return choosing | {"x": self._smite, "c": self._converge}

    def build(self) -> LayoutPart:
        """Return the page's contents."""
        session = self._session
        if (slot := session.selected) is None:
            text = note("Click a soldier to see its brain.")
            best = Button(
                "Show the best", self._best, tip="Select the best soldier (B)", size="small"
            )
            return Column(text, *(_legend_line(*line) for line in _LEGEND), best, gap=6)
        roster, genome = session.squad.roster, session.squad.genomes[slot]
        crest = Picture(
            lambda canvas, rect: draw_crest(canvas, roster[slot].family, rect.center, 9),
            (18, 18),
            f"The colours of the {roster[slot].family} family",
            math.inf,
        )
        keep = Button(
            "Favourite",
            self._favour,
            tip="A favourite is never replaced (K)",
            selected=lambda: roster[slot].favourite,
            icon="heart",
            paint=theme.PINK if roster[slot].favourite else theme.FAINT,
            size="small",
        )
        title = Row(crest, Stretch(Label(roster[slot].name, bold=True)), keep, gap=5)
        weights = zip(REWARDS.values(), session.squad.scorecard.weights, strict=True)
        scores = (
            Grid(
                [
                    aside(reward.label),
                    Picture(partial(self._paint_score, slot, number), (0, 0), _SCORE_TIP, _REFRESH),
                ],
                gap=0,
            )
            for number, (reward, weight) in enumerate(weights)
            if weight
        )
        brain = Picture(
            lambda c, rect: draw_brain(c, rect, session.drill.activity(slot)),
            (0, _BRAIN_HEIGHT),
            every=_REFRESH,
        )
        smite = Button(
            "Smite", self._smite, tip="Replace this soldier with a newborn now (X)", size="small"
        )
        tip = "Replace all the others with variations of this one (C)"
        converge = Button("Converge", self._converge, tip=tip, size="small")
        rename = Button("Rename", self._rename, tip="Name it, and keep it (R)", size="small")
        commands = Grid([rename, *[smite, converge] * (not session.drill.run)], gap=3)
        return Column(
            title,
            Paragraph(plain_words(genome), theme.SMALL, theme.YELLOW, tip=_WORDS_TIP),
            note(partial(self._story, slot)),
            Column(*scores, gap=0),
            brain,
            commands,
            gap=4,
        )

    def _story(self, slot: int) -> str:
        """Return a soldier's parents, rank and record as text.

        These change only when a life (one spell in the arena) ends, so the text is cached.
        """
        squad = self._session.squad
        profile = squad.roster[slot]
        cache_key = profile, squad.population.births // _BIRTHS_PER_RANKING
        if cache_key != self._cached_story[0]:
            judged = squad.scorecard.trials[slot] or self._session.drill.run
            rank = f"Rank {squad.ranking().index(slot) + 1}" if judged else "Not judged yet"
            origin = f"Child of {' and '.join(profile.parents)}" if profile.parents else "A recruit"
            self._cached_story = cache_key, f"{origin}. {rank}. {record_of(profile)}"
        return self._cached_story[1]

    def _paint_score(self, slot: int, reward: int, canvas: Canvas, rect: FRect) -> None:
        """Draw a soldier's score for one reward, as a number and a bar.

        The bar points right for a score above the squad's mean, and left for a score below it.
        """
        card = self._session.squad.scorecard
        score = float(card.contributions()[slot, reward]) if card.trials[slot] else None
        figure = "–" if score is None else f"{score:+.1f}".replace("-", "−")
        canvas.text(figure, rect.midright, theme.SMALL, anchor="midright")
        track = FRect(rect.left + 8, rect.centery - 3, rect.width - 40, 6)
        length = (score or 0.0) / _FULL_BAR * track.width / 2
        canvas.fill(track, theme.CONTROL)
        bar = FRect(track.centerx + min(length, 0), track.top, max(abs(length), 1), track.height)
        canvas.fill(bar.clip(track), theme.BLUE if length >= 0 else theme.ORANGE)

    def _best(self) -> None:
        self._session.selected = self._session.squad.ranking()[0]

    def _next(self) -> None:
        ranking, selected = self._session.squad.ranking(), self._session.selected
        place = -1 if selected is None else ranking.index(selected)
        self._session.selected = ranking[(place + 1) % len(ranking)]

    def _favour(self) -> None:
        if (slot := self._session.selected) is not None:
            with errors_in_toast(self._stack):
                profile = self._session.squad.roster[slot]
                self._session.favour(slot, not profile.favourite)
                fate = "can be replaced again" if profile.favourite else "will not be replaced"
                self._stack.toast(f"{profile.name} {fate}.")
                self._stack.top.rebuild()

    def _rename(self) -> None:
        def rename(slot: int, name: str) -> None:
            with errors_in_toast(self._stack):
                self._session.rename(slot, name)
                self._stack.top.rebuild()
                self._stack.toast(f"{name} is now a favourite, and will not be replaced.")

        if (slot := self._session.selected) is not None and not self._session.drill.person:
            name, text = self._session.squad.roster[slot].name, "It also becomes a favourite."
            ask_name(self._stack, "Rename", text, name, "Rename", partial(rename, slot))

    def _smite(self) -> None:
        if (slot := self._session.selected) in self._session.squad.roster.favourites:
            self._stack.toast("That soldier is a favourite. Press K first, if you mean it.")
        elif slot is not None and self._session.can_replace_soldiers:
            self._session.smite(slot)
            self._session.selected = None
            self._stack.toast("A newborn has taken its place. Ctrl+Z undoes that.")

    def _converge(self) -> None:
        if (slot := self._session.selected) is not None and self._session.can_replace_soldiers:
            self._session.converge(slot)
            self._stack.toast("The others are now its children. Ctrl+Z undoes that.")


def record_of(profile: SoldierProfile) -> str:
    """Return a sentence that lists what a soldier has done, or "" if it has done nothing yet."""
    deeds = {
        ("life", "lives"): profile.lives,
        ("flag", "flags"): profile.flags,
        ("hit", "hits"): profile.hits,
        ("downed", "downed"): profile.kills,
        ("battle won", "battles won"): profile.wins,
        ("child", "children"): profile.children,
    }
    listed = ", ".join(f"{n:,} {nouns[n > 1]}" for nouns, n in deeds.items() if n)
    return listed and f"{listed}."


def _legend_line(icon: str, colour: theme.Colour, meaning: str) -> LayoutPart:
    sign = Picture(
        lambda canvas, rect: art.icon(canvas, icon, rect.center, 16, colour),
        (18, 18),
        every=math.inf,
    )
    return Row(sign, aside(meaning))
