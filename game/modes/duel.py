"""A duel: the rounds of one fight between two contenders, and their scores."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from game.control.controller import Seating, Simulation
from game.control.duel.contenders import Contender, ContenderKind, DuelAI
from game.control.duel.pad import FighterInput
from game.worlds.duel.engine import striking
from game.worlds.duel.moves import MoveSet
from game.worlds.duel.state import FRAMES_PER_SECOND, airborne, body_height
from game.worlds.duel.world import DuelWorld

HEALTH = 400  # the damage that knocks a fighter out
ROUND_FRAMES = 60 * FRAMES_PER_SECOND
_MOST_OFFSET = 130  # each fighter starts a round up to this many pixels nearer the middle
_FULL_DAMAGE = 1_000  # the damage in a full round at which `FightScore.objectives` are capped

BOTS = {
    name: Contender(name, style)
    for name, style in {
        "random": ContenderKind.RANDOM,
        "script": ContenderKind.SCRIPT,
        "predictor": ContenderKind.PREDICTOR,
        "mcts": ContenderKind.MCTS,
        "mcts-ranged": ContenderKind.RANGED_MCTS,
        "lookahead": ContenderKind.LOOKAHEAD,
    }.items()
}


@dataclass(frozen=True)
class FightTerms:
    """The length of a fight, and whether it has knock-outs.

    The defaults are the ANNBot paper's: three full rounds, each won by taking less damage.
    """

    rounds: int = 3
    frames: int = ROUND_FRAMES  # in each round
    # If true, a round ends at `HEALTH` damage, and the fight ends as soon as its winner is certain.
    knock_out: bool = False


class FightScore(NamedTuple):
    """One side's totals in a fight. The scores of several fights can be added with `plus`."""

    rounds: int = 0
    rounds_won: int = 0
    rounds_lost: int = 0
    dealt: int = 0  # damage dealt
    taken: int = 0  # damage taken
    close_damage: int = 0
    close_attacks: int = 0

    @property
    def outcome(self) -> int:
        """The fight's result by rounds: 1 for a win, 0 for a tie and -1 for a loss."""
        return (self.rounds_won > self.rounds_lost) - (self.rounds_won < self.rounds_lost)

    def plus(self, other: "FightScore") -> "FightScore":
        """Return the sum of the two scores, field by field."""
        return FightScore._make(map(sum, zip(self, other, strict=True)))

    def objectives(self, frames: int = ROUND_FRAMES) -> tuple[float, float, float, float]:
        """Return the ANNBot paper's four objectives, for rounds that are `frames` long.

        They measure rounds won, damage dealt, damage taken and close attacks. Each runs from 0 to
        1, and lower is better.
        """
        full = self.rounds * _FULL_DAMAGE * frames / ROUND_FRAMES
        return (
            1.0 if self.outcome < 0 else 1 - self.rounds_won / self.rounds,
            1 - min(self.dealt / full, 1.0),
            min(self.taken / full, 1.0),
            1 / (self.close_attacks + 1),
        )


class Duel(Simulation[DuelWorld]):
    """One fight. Call `tick` until `round_over`, then `next_round`, and repeat until `over`."""

    def __init__(
        self, moves: MoveSet, sides: tuple[Contender, Contender], terms: FightTerms, seed: int
    ) -> None:
        self.sides, self.terms = sides, terms
        self.scores = FightScore(), FightScore()
        """Each side's totals over the finished rounds."""
        self._rng = np.random.default_rng([seed, 1])
        self.pads = {
            n: FighterInput(moves) for n in (0, 1) if sides[n].style == ContenderKind.PERSON
        }
        """The controller of each side that is a person."""
        self._ai = DuelAI(sides, seed)
        self._health = HEALTH if terms.knock_out else 2**31
        people: Seating[DuelWorld] = {pad: slice(side, side + 1) for side, pad in self.pads.items()}
        super().__init__(DuelWorld(moves), {self._ai: slice(0, 2), **people})
        self.next_round()

    @property
    def over(self) -> bool:
        """Whether the fight has ended: all rounds are played, or with knock-outs it is decided."""
        score, left = self.scores[0], self.terms.rounds - self.scores[0].rounds
        decided = self.terms.knock_out and abs(score.rounds_won - score.rounds_lost) > left
        return decided or not left

    def next_round(self) -> None:
        """Line both fighters up, a random distance apart."""
        self.world.line_up(int(self._rng.integers(_MOST_OFFSET)))
        self.round_over = False
        for side in (0, 1):
            self.reset(side)

    def tick(self) -> None:
        """Play one frame, unless the round is over."""
        if not self.round_over:
            super().tick()
            self._judge_round()

    def finish(self) -> None:
        """Play the whole fight at once. No person can take part, and no events are logged."""
        while not self.over:
            self._ai.play(self.terms.frames, self._health)
            self._judge_round()
            self.next_round()

    def _judge_round(self) -> None:
        """Set `round_over`, and add the round to the scores if it has ended."""
        knocked_out = self.world.units["hurt"].max() >= self._health
        self.round_over = self.world.tick >= self.terms.frames or bool(knocked_out)
        if self.round_over:
            self.scores = self._with_round(0), self._with_round(1)

    def _with_round(self, side: int) -> FightScore:
        """Return one side's score with the present round added."""
        me, foe = self.world.fighters()[:: 1 - 2 * side]
        won, lost = me.hurt < foe.hurt, me.hurt > foe.hurt
        latest = FightScore(1, won, lost, foe.hurt, me.hurt, me.close_damage, me.close_attacks)
        return self.scores[side].plus(latest)


class DuelJob(NamedTuple):
    """A fight that can be sent to a worker process. An odd seed puts `contender` on the right."""

    moves: MoveSet
    contender: Contender
    opponent: Contender
    terms: FightTerms
    seed: int

    def fight(self) -> FightScore:
        """Play the fight, and return the score of `contender`."""
        side = self.seed % 2
        sides = (self.opponent, self.contender) if side else (self.contender, self.opponent)
        duel = Duel(self.moves, sides, self.terms, self.seed)
        duel.finish()
        return duel.scores[side]


def tally(scores: Sequence[FightScore]) -> dict[str, Any]:
    """Summarise several fights.

    Return the numbers won, tied and lost, the mean damage dealt and taken in a round, and the share
    of the damage dealt that came from close attacks.
    """
    outcomes = [score.outcome for score in scores]
    total = reduce(FightScore.plus, scores, FightScore())
    return {
        "won": outcomes.count(1),
        "tied": outcomes.count(0),
        "lost": outcomes.count(-1),
        "dealt": total.dealt / max(total.rounds, 1),
        "taken": total.taken / max(total.rounds, 1),
        "close_share": total.close_damage / max(total.dealt, 1),
    }


def warm_up_duel(moves: MoveSet, watched: bool = False) -> Iterator[str]:
    """Compile the duel's kernels, after yielding a caption for the loading screen.

    With `watched`, compile those for fights that are ticked and drawn in the window. Otherwise
    compile those for fights that are played all at once.
    """
    yield "Chalking the ring"
    duel = Duel(moves, (BOTS["random"], BOTS["random"]), FightTerms(1, 1), 0)
    duel.tick() if watched else duel.finish()
    for fighter in duel.world.units if watched else ():  # the window calls these kernels directly
        airborne(fighter), body_height(fighter), striking(fighter, moves.table)
