"""Describes in plain words what a brain does, purely by feeding test inputs to its network."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from evolution import Brains, Genome
from evolution.kernels import Flags, Floats
from game.control.cues import CUES, Cue
from game.worlds.arena.senses import SENSE_LABELS, SIDEWAYS

PROBED_ACTIONS = ("thrust", "turn", "strafe", "fire")

_BACKGROUNDS = 48  # the number of random situations over which a response is averaged
_SETTLING_TICKS = 3  # long enough for a signal to pass through delayed links
_NOTICEABLE = 0.25  # the smallest effect worth reporting; an action runs from -1 to 1
_MOST_REFLEXES = 4
# The share of backgrounds in which each thing that can be sensed is present at all.
_USUALLY_THERE = dict.fromkeys(("foe", "enemy", "enemies", "quarry", "flag", "bot", "friends"), 0.7)
_SELDOM_THERE = 0.25
_VERBS = {"turn": "turns", "strafe": "sidesteps"}


class Reflex(NamedTuple):
    """A brain's response to something that it notices: the `cue` changes `action` by `effect`.

    For a sided cue, a positive turn or sidestep is towards the side that the cue is on.
    """

    text: str
    cue: Cue
    action: str
    effect: float


@lru_cache(256)
def reflexes(genome: Genome) -> tuple[Reflex, ...]:
    """Return the genome's few strongest reflexes, strongest first.

    Where several reflexes have the same senses and the same action, only the strongest is kept.
    """
    told: list[Reflex] = []
    for new in sorted(_Probe(genome).reflexes(), key=lambda r: -abs(r.effect) * r.cue.weight):
        if not any(old.action == new.action and old.cue.senses == new.cue.senses for old in told):
            told.append(new)
    return tuple(told[:_MOST_REFLEXES])


@lru_cache(256)
def plain_words(genome: Genome) -> str:
    """Describe the genome's `reflexes`, and what it does when it senses nothing, in a sentence."""
    idle = dict(zip(PROBED_ACTIONS, _Probe(genome).idle().tolist(), strict=True))
    pace = "marches on" if idle["thrust"] > 0 else "walks backwards"
    habits = [pace] * (abs(idle["thrust"]) > _NOTICEABLE) + [
        f"keeps {doing} {_side(idle[action])}"
        for action, doing in (("turn", "turning"), ("strafe", "stepping"))
        if abs(idle[action]) > _NOTICEABLE
    ]
    said, rest = [each.text for each in reflexes(genome)], " and ".join(habits) or "stands still"
    text = "; ".join([*said, f"otherwise {rest}"]) if said else f"{rest}, whatever happens"
    return f"{text[0].upper()}{text[1:]}."


class _Probe:
    """Runs copies of one network, each on a different background of plausible random readings."""

    def __init__(self, genome: Genome) -> None:
        self._senses = [name for name in genome.senses if name in SENSE_LABELS]
        self._brains = Brains([genome] * _BACKGROUNDS, self._senses, PROBED_ACTIONS, quiet=True)
        self._linked = {
            n for n, read in zip(self._senses, self._brains.reads(0), strict=True) if read
        }
        rng, there = np.random.default_rng(0), dict[str, Flags]()
        self._backgrounds = np.zeros((_BACKGROUNDS, len(self._senses)))
        for name in sorted(self._linked):
            subject, chance = name.partition(".")[0], rng.random(_BACKGROUNDS)
            there.setdefault(subject, chance < _USUALLY_THERE.get(subject, _SELDOM_THERE))
            values = rng.uniform(*_usual_range(name), _BACKGROUNDS)
            self._backgrounds[:, self._senses.index(name)] = there[subject] * values

    def idle(self) -> Floats:
        """Return the value of each of the `PROBED_ACTIONS` while every sense reads 0."""
        return self._respond(dict.fromkeys(self._senses, 0.0))

    def reflexes(self) -> Iterator[Reflex]:
        """Yield every reflex whose effect is large enough to notice."""
        for cue in (cue for cue in CUES if cue.senses & self._linked):
            blank = dict.fromkeys(cue.senses, 0.0)
            off, on = self._respond(blank), self._respond(blank | dict(cue.readings))
            effects = (on - self._respond(blank | cue.mirrored)) / 2 if cue.sided else on - off
            for action, effect, level in zip(
                PROBED_ACTIONS, effects.tolist(), on.tolist(), strict=True
            ):
                if abs(effect) >= _NOTICEABLE:
                    yield Reflex(_sentence(cue, action, effect, level), cue, action, effect)

    def _respond(self, readings: Mapping[str, float]) -> Floats:
        """Return each action's mean over the backgrounds, with `readings` set in all of them."""
        seen = self._backgrounds.copy()
        for column, name in enumerate(self._senses):
            if name in readings:
                seen[:, column] = readings[name]
        for slot in range(_BACKGROUNDS):
            self._brains.reset(slot)
        for _ in range(_SETTLING_TICKS):
            actions = self._brains.think(seen)
        return np.asarray(actions.mean(axis=0))


def _usual_range(sense: str) -> tuple[float, float]:
    if sense in SIDEWAYS or sense.endswith((".far", "out_ahead")):
        return -0.5, 0.5
    return (0.3, 1.0) if sense.endswith("ahead") else (0.0, 0.7)


def _side(value: float) -> str:
    return "right" if value > 0 else "left"


def _sentence(cue: Cue, action: str, effect: float, level: float) -> str:
    """Return the wording of a reflex. `level` is the action's value while the cue is present."""
    if action in cue.idioms:
        return cue.idioms[action][effect < 0]
    if cue.sided and action in _VERBS:
        return f"{_VERBS[action]} {'towards' if effect > 0 else 'away from'} {cue.words}"
    when = f"with {cue.words} on its right" if cue.sided else cue.words
    if action in _VERBS:
        against = effect * level < 0  # the cue only weakens a movement in the other direction
        return f"{_VERBS[action]} {'less ' * against}to the {_side(level)} {when}"
    if action == "fire":
        return f"{'fires' if effect > 0 else 'holds its fire'} {when}"
    if abs(level) < _NOTICEABLE:
        return f"stops {when}"
    if effect > 0:
        return f"{'presses on' if level > 0 else 'gives less ground'} {when}"
    return f"{'slows down' if level > 0 else 'backs off'} {when}"
