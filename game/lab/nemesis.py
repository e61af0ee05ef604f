"""A study of the Nemesis mode, in which enemies train against a model of the player.

It measures whether a nemesis improves from wave to wave, and whether it does best against the
player that it trained on.
"""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from game.control import imitation
from game.control.person import KEYS, PlayerIntent
from game.lab.experiment import ConditionRuns, Experiment, Figure, Findings, Run, panels
from game.modes.upgrades import STARTING_HEALTH
from game.modes.waves import Wave
from game.storage.nemeses import new_nemesis
from game.training import warmup
from game.training.nemesis import Nemesis
from game.training.trainers.nemesis import NemesisTrainer
from game.worlds.melee.state import RULES

_WAVES = 5
_TESTS = 12  # test waves averaged for each figure; the nemesis does not learn from them
_REACTION = 4  # ticks
_BEAT = 20  # ticks that each move of a loop lasts; it varies by up to 10% from wave to wave
_SLIPS = 0.1  # the share of the time that the player presses random keys
_SCALES = {"bat": 1.0, "gun": 4.0}  # a player's distances are multiplied by this, by weapon


class ScriptedPlayer(NamedTuple):
    """A script that stands in for a person with a simple habit.

    `when_near` and `when_far` are directions to move in, in degrees from the direction of the
    nearest foe. None means standing still.
    """

    near: float  # a foe that is closer than this counts as near
    when_near: float | None
    when_far: float | None
    attacks_within: float
    # If given, the player cycles through these moves (indexes of `KEYS`), whatever it sees.
    loop: tuple[int, ...] = ()

    def fight(self, wave: Wave, scale: float, rng: np.random.Generator) -> Wave:
        """Play `wave` to its end and return it, moving in eight directions, late and with slips.

        The player's distances are multiplied by `scale`.
        """
        delayed, slip = deque([PlayerIntent()] * _REACTION), None
        beat = _BEAT * rng.uniform(0.9, 1.1)
        while not wave.over:
            me, foes = wave.sides
            foes = foes[foes["health"] > 0]
            offsets = zip((foes["x"] - me.x).tolist(), (foes["y"] - me.y).tolist(), strict=True)
            x, y = min(offsets, key=lambda offset: math.hypot(*offset))
            away = math.hypot(x, y) / scale
            angle = self.when_near if away < self.near else self.when_far
            if wave.ticks % 6 == 0:
                slip = int(rng.integers(len(KEYS))) if rng.random() < _SLIPS else None
            move = (
                0 if angle is None else 1 + round((math.degrees(math.atan2(y, x)) + angle) / 45) % 8
            )
            if self.loop:
                move = self.loop[int(wave.ticks / beat) % len(self.loop)]
            delayed.append(
                PlayerIntent(KEYS[move if slip is None else slip], away < self.attacks_within)
            )
            wave.tick(delayed.popleft())
        return wave


PLAYERS = {
    "charger": ScriptedPlayer(near=0, when_near=0, when_far=0, attacks_within=math.inf),
    "coward": ScriptedPlayer(near=70, when_near=180, when_far=None, attacks_within=90),
    "circler": ScriptedPlayer(near=55, when_near=100, when_far=50, attacks_within=70),
    "looper": ScriptedPlayer(0, None, None, attacks_within=math.inf, loop=(1, 3, 5, 7)),
    "camper": ScriptedPlayer(0, None, None, attacks_within=math.inf),
}


@dataclass(frozen=True)
class NemesisStudy(Experiment):
    """Trains a nemesis against each scripted player, and then tests it on the other players."""

    name = "nemesis"
    weapon: str

    def warm_up(self) -> None:
        list(warmup.warm_up())
        list(warmup.warm_up_nemesis())

    @property
    def conditions(self) -> Sequence[str]:
        return [self.weapon]

    def run(self, condition: str, seed: int) -> Run:
        rng, scale = np.random.default_rng(seed), _SCALES[self.weapon]

        def damage(nemesis: Nemesis, player: ScriptedPlayer) -> float:
            waves = (player.fight(nemesis.wave(rng), scale, rng) for _ in range(_TESTS))
            return RULES.damage * float(np.mean([wave.hits for wave in waves]))

        result: Run = {}
        trained = {}
        for name, player in PLAYERS.items():
            nemesis, curve, accuracies = new_nemesis(self.weapon, seed), [], []
            for number in range(1, _WAVES + 1):
                curve.append(damage(nemesis, player))
                wave = player.fight(nemesis.wave(rng), scale, rng)
                if nemesis.habits is not None:
                    accuracies.append(imitation.prediction_accuracy(nemesis.habits, wave.footage))
                if number < _WAVES:  # heal the player, so that each wave can do equal damage
                    nemesis = replace(nemesis.after(wave), health=STARTING_HEALTH)
                trainer = NemesisTrainer(nemesis)
                while not trainer.finished:
                    trainer.step()
                nemesis = trainer.result()
            trained[name], (predicted, commonest) = nemesis, np.mean(accuracies, axis=0).tolist()
            figures = {"first_wave": curve[0], "fifth_wave": curve[-1], "curve": curve}
            figures |= {"predicted": predicted, "commonest": commonest}
            result |= {f"{name}_{key}": value for key, value in figures.items()}
        for name, player in PLAYERS.items():
            others = [damage(trained[other], player) for other in PLAYERS if other != name]
            result[f"{name}_fifth_wave_trained_on_others"] = float(np.mean(others))
        return result

    def summarise(self, runs: dict[str, ConditionRuns]) -> Findings:
        shares, damages = ("predicted", "commonest"), ("first_wave", "fifth_wave")
        keys, group = (*shares, *damages, "fifth_wave_trained_on_others"), runs[self.weapon]
        table = [["Mean", "Moves predicted", "By the commonest", "First wave", "Fifth wave"]]
        table[0].append("Fifth, trained on the others")
        table[0].append("p")
        players = []
        for name in PLAYERS:
            means = {key: group.mean(f"{name}_{key}") for key in keys}
            p = _paired_p(*(group.column(f"{name}_{key}") for key in keys[-2:]))
            players.append({"name": name, **means, "p": p})
            cells = (f"{v:.0%}" if k in shares else f"{v:.0f}" for k, v in means.items())
            table.append([name, *cells, "" if p is None else f"{p:.2g}"])
        note = "p is a paired t-test, over the seeds, of the last two columns."
        return Findings({"players": players}, table, [note])

    def plot(self, runs: dict[str, ConditionRuns], figure: Figure) -> None:
        group = runs[self.weapon]
        for axes, name in panels(figure, PLAYERS):
            curves = np.array(group.column(f"{name}_curve"))
            others = group.mean(f"{name}_fifth_wave_trained_on_others")
            waves = range(1, _WAVES + 1)
            axes.plot(waves, curves.T, color="0.85")
            axes.plot(waves, curves.mean(axis=0), "o-", label="its own nemesis")
            axes.plot(_WAVES, others, "x", label="the others'")
            axes.set(title=name, xlabel="Wave", ylabel="Damage", xticks=waves, ylim=(0, 505))
        axes.legend()


def _paired_p(ours: list[float], theirs: list[float]) -> float | None:
    """Return the p-value of a paired t-test, or None if every pair differs by the same amount."""
    from scipy import stats  # needs the `lab` extra

    varies = len({a - b for a, b in zip(ours, theirs, strict=True)}) > 1
    return float(stats.ttest_rel(ours, theirs).pvalue) if varies else None
