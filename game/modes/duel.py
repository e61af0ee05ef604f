"""A fight: rounds in the ring, and who won."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from typing import Any, NamedTuple

import numpy as np

from game.control.duel.contenders import Contender, Ring, Style
from game.worlds.duel.engine import striking
from game.worlds.duel.moves import MoveSet
from game.worlds.duel.state import FRAMES_PER_SECOND, Fighter, airborne, tallness

HEALTH = 400
ROUND_FRAMES = 60 * FRAMES_PER_SECOND
_MOST_OFFSET = 130
_FULL_DAMAGE = 1_000  # in a round, for the paper's objectives

BOTS = {
    name: Contender(name, style)
    for name, style in {
        "random": Style.RANDOM,
        "script": Style.SCRIPT,
        "predictor": Style.PREDICTOR,
        "mcts": Style.MCTS,
        "mcts-ranged": Style.RANGED_MCTS,
        "lookahead": Style.LOOKAHEAD,
    }.items()
}


@dataclass(frozen=True)
class FightTerms:
    """By default the paper's: three full rounds, each won by taking less damage."""

    rounds: int = 3
    frames: int = ROUND_FRAMES
    knock_out: bool = False  # a round ends at `HEALTH` damage, and the fight once it is decided


class FightScore(NamedTuple):
    """One side's part in a fight. Scores add up over several fights."""

    rounds: int = 0
    rounds_won: int = 0
    rounds_lost: int = 0
    dealt: int = 0
    taken: int = 0
    close_damage: int = 0
    close_attacks: int = 0

    @property
    def outcome(self) -> int:
        """1 for a win, 0 for a tie and -1 for a loss."""
        return (self.rounds_won > self.rounds_lost) - (self.rounds_won < self.rounds_lost)

    def plus(self, other: "FightScore") -> "FightScore":
        """The two together."""
        return FightScore._make(map(sum, zip(self, other, strict=True)))

    def objectives(self, frames: int = ROUND_FRAMES) -> tuple[float, float, float, float]:
        """The paper's four, all minimised: rounds, damage dealt, damage taken, close attacks."""
        full = self.rounds * _FULL_DAMAGE * frames / ROUND_FRAMES
        return (
            1.0 if self.outcome < 0 else 1 - self.rounds_won / self.rounds,
            1 - min(self.dealt / full, 1.0),
            min(self.taken / full, 1.0),
            1 / (self.close_attacks + 1),
        )


class Duel:
    """`advance` it until the round is over, and call `next_round` until the fight is."""

    def __init__(
        self, moves: MoveSet, sides: tuple[Contender, Contender], terms: FightTerms, seed: int
    ) -> None:
        self.sides, self.terms = sides, terms
        self.scores = FightScore(), FightScore()
        """Of the rounds that are over."""
        self._rng = np.random.default_rng([seed, 1])
        self.ring = Ring(moves, sides, seed)
        self.next_round()

    @property
    def over(self) -> bool:
        """Whether no round is left that could matter."""
        score, left = self.scores[0], self.terms.rounds - self.scores[0].rounds
        decided = self.terms.knock_out and abs(score.rounds_won - score.rounds_lost) > left
        return decided or not left

    def next_round(self) -> None:
        """Line both up, a random way apart."""
        self.ring.line_up(int(self._rng.integers(_MOST_OFFSET)))
        self.round_over = False

    def advance(self, frames: int) -> None:
        """Play so many frames of the round, if it has them left."""
        if self.round_over:
            return
        ring, health = self.ring, HEALTH if self.terms.knock_out else 2**31
        ring.run(min(frames, self.terms.frames - ring.frame), health)
        hurt = ring.moment.fighters["hurt"].tolist()
        self.round_over = ring.frame >= self.terms.frames or max(hurt) >= health
        if self.round_over:
            self.scores = self._with_round(0), self._with_round(1)

    def _with_round(self, side: int) -> FightScore:
        me, foe = (Fighter._make(self.ring.moment.fighters[n].item()) for n in (side, 1 - side))
        won, lost = me.hurt < foe.hurt, me.hurt > foe.hurt
        latest = FightScore(1, won, lost, foe.hurt, me.hurt, me.close_damage, me.close_attacks)
        return self.scores[side].plus(latest)


class Pairing(NamedTuple):
    """One fight as a job. With an odd seed, the two change sides."""

    moves: MoveSet
    contender: Contender
    opponent: Contender
    terms: FightTerms
    seed: int

    def fight(self) -> FightScore:
        """The contender's score."""
        side = self.seed % 2
        sides = (self.opponent, self.contender) if side else (self.contender, self.opponent)
        duel = Duel(self.moves, sides, self.terms, self.seed)
        while not duel.over:
            duel.advance(self.terms.frames)
            duel.next_round()
        return duel.scores[side]


def tally(scores: Sequence[FightScore]) -> dict[str, Any]:
    """Fights won, tied and lost, the damage in a mean round, and the share of it dealt up close."""
    outcomes, total = (
        [score.outcome for score in scores],
        reduce(FightScore.plus, scores, FightScore()),
    )
    return {
        "won": outcomes.count(1),
        "tied": outcomes.count(0),
        "lost": outcomes.count(-1),
        "dealt": total.dealt / max(total.rounds, 1),
        "taken": total.taken / max(total.rounds, 1),
        "close_share": total.close_damage / max(total.dealt, 1),
    }


def warm_up_duel(moves: MoveSet) -> Iterator[str]:
    """Compile the duel's kernels, which the rest of the game does not wait for."""
    yield "Chalking the ring"
    ring = Ring(moves, (BOTS["random"], BOTS["random"]), 0)
    ring.run(1)
    for fighter in ring.moment.fighters:  # what the window asks about them
        airborne(fighter), tallness(fighter), striking(fighter, moves.table)
