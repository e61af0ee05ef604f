"""What decided a battle, and who did most in it, worked out from its events."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple, Self

import numpy as np

from game.modes.match import BattleResult
from game.modes.recording import Recording
from game.worlds.world import NOBODY, Event, EventKind

_DECISIVE = 1 / 3  # the share of the losers' falls that pits or the floor must cause to be named
_SHIELDED = 0.4  # the share of the hits on the winners that shields must block to be named
_OUTNUMBERED = 1.5  # the ratio of the sides' sizes from which numbers are mentioned
_BETTER_ARMOURED = 4  # the lead in suits of armour from which they are named
_TALLIED = EventKind.HIT, EventKind.BLOCK, EventKind.FALL, EventKind.PLUNGE, EventKind.ARMOUR


class BestSoldier(NamedTuple):
    """The soldier that did the most damage, chosen from the winners if any of them did damage."""

    side: int
    name: str
    kit: str
    deeds: str


class Debrief(NamedTuple):
    """A battle's summary: a sentence on `why` it ended as it did, and its best soldier."""

    why: str
    best: BestSoldier | None
    plunges: tuple[int, int]  # how many units of each side fell into a pit


class BattleTally:
    """Tallies a battle's events. `kits` has each unit's kit; the second side starts at `split`.

    `by_damage` says that at the time limit the rules count damage, and not who is standing.
    """

    def __init__(
        self,
        kits: Sequence[str],
        split: int,
        soldier_names: Sequence[str] = (),
        by_damage: bool = False,
    ) -> None:
        self._kits, self._split, self._by_damage = kits, split, by_damage
        self._soldiers = dict(enumerate(soldier_names))  # by unit; empty if they are not known
        self._fell_at: dict[int, int] = {}  # to tell a fall into a pit from a wreck that slides in
        self._damage, self._downed = Counter[int](), Counter[int]()  # by unit
        self._suits = [0, 0]  # of armour, taken by each side
        self._suffered = Counter[tuple[int, str]]()  # counts by (side, what happened to it)

    @classmethod
    def of(cls, recording: Recording) -> Self:
        """Return the tally of a whole recording."""
        by_damage = recording.level.rule_set.most_damage_wins
        tally = cls(recording.kits, recording.split, recording.soldier_names, by_damage)
        events = np.concatenate(recording.events)
        tally.add(events[np.isin(events[:, Event._fields.index("kind")], _TALLIED)].tolist())
        return tally

    def add(self, events: Iterable[Sequence[float]]) -> None:
        """Add events to the tally. Each event is a sequence of an `Event`'s fields."""
        for event in map(Event._make, events):
            side, by_foe = int(event.unit >= self._split), event.other != NOBODY
            by_foe &= (event.other >= self._split) != side
            if event.kind in (EventKind.HIT, EventKind.BLOCK):
                self._damage[event.other] += event.damage * by_foe
                self._suffered[side, "block"] += event.kind == EventKind.BLOCK
            elif event.kind == EventKind.FALL:
                self._downed[event.other] += by_foe
                self._suffered[side, "fall"] += 1
                self._fell_at[event.unit] = event.tick
                self._suffered[side, "floor"] += event.other == NOBODY
            elif event.kind == EventKind.ARMOUR:
                self._suits[side] += 1
            elif event.kind == EventKind.PLUNGE and self._fell_at.get(event.unit) == event.tick:
                self._suffered[side, "pit"] += 1
                self._suffered[side, "floor"] -= event.other == NOBODY

    def debrief(
        self,
        result: BattleResult,
        names: Sequence[str],
        own: int | None = None,
        leads: bool = False,
    ) -> Debrief:
        """Return the summary of a battle between the sides called `names`.

        `own` is the player's side, if they have one. `leads` says that the player fought in person,
        as that side's first unit.
        """
        plunges = self._suffered[0, "pit"], self._suffered[1, "pit"]
        return Debrief(self._why(result, names), self._best(result, names, own, leads), plunges)

    def _best(
        self, result: BattleResult, names: Sequence[str], own: int | None, leads: bool
    ) -> BestSoldier | None:
        hitters = [unit for unit, damage in self._damage.items() if damage > 0]
        winners = [unit for unit in hitters if (unit >= self._split) == result.winner]
        if (unit := max(winners or hitters, key=self._damage.__getitem__, default=None)) is None:
            return None
        side = int(unit >= self._split)
        number = unit - side * self._split + 1
        soldier = self._soldiers.get(unit, f"No. {number}")
        name = f"{soldier} of {'your side' if side == own else names[side]}"
        if side == own and leads and number == 1:
            name = "you"
        downed = self._downed[unit]
        enemies = f"{downed} enemies" if downed > 1 else f"{downed or 'no'} enemy"
        deeds = f"{self._damage[unit]:,} damage dealt, and {enemies} downed"
        return BestSoldier(side, name, self._kits[unit], deeds)

    def _why(self, result: BattleResult, names: Sequence[str]) -> str:
        if (winner := result.winner) is None:
            timed_out = all(result.survivors) or result.score is not None
            return (
                "Time ran out with neither side ahead."
                if timed_out
                else "The last of both sides fell together."
            )
        loser, suffered = 1 - winner, self._suffered
        sizes = self._split, len(self._kits) - self._split
        won, lost = names[winner], names[loser]
        if held := result.score:
            return f"{won} held the points for longer, and scored {held[winner]} to {held[loser]}."
        if all(result.survivors):
            by_count = result.survivors[winner] > result.survivors[loser] and not self._by_damage
            what, pair = (
                ("standing", result.survivors) if by_count else ("damage", result.damage_dealt)
            )
            return f"Time ran out, and {won} led on {what}: {pair[winner]} to {pair[loser]}."
        decisive = max(_DECISIVE * suffered[loser, "fall"], 1)
        if (sunk := suffered[loser, "pit"]) >= decisive:
            return f"Knockback decided it: {lost} lost {sunk} of {sizes[loser]} down a pit."
        if (burnt := suffered[loser, "floor"]) >= decisive:
            return (
                f"The closing floor decided it: {lost} lost {burnt} of {sizes[loser]} outside it."
            )
        if (blocks := suffered[winner, "block"]) >= max(_SHIELDED * result.hits[loser], 3):
            hits = max(result.hits[loser], blocks)
            return f"Shields decided it: {won} blunted {blocks} of {hits} hits."
        if (suits := self._suits)[winner] >= suits[loser] + _BETTER_ARMOURED:
            return f"{won} took {suits[winner]} suits of armour, and {lost} took {suits[loser]}."
        outnumbered = sizes[winner] >= _OUTNUMBERED * sizes[loser] > _OUTNUMBERED
        numbers = f"It was {sizes[winner]} against {sizes[loser]}. " * outnumbered
        return numbers + _widest_lead(result, winner, won, lost)


def _widest_lead(result: BattleResult, winner: int, won: str, lost: str) -> str:
    """Return a sentence on the factor of damage in which the winner led by the most.

    Damage is the number of attacks, times the share that land, times the damage of each hit.
    """
    order = winner, 1 - winner
    shots, hits = ([pair[side] for side in order] for pair in (result.shots, result.hits))
    if not hits[1]:
        attacks = f"{shots[1]:,} attack{'s' * (shots[1] != 1)}"
        return (
            f"{lost} never landed a hit, in {attacks}." if shots[1] else f"{lost} never attacked."
        )
    aim = [min(hit / max(shot, 1), 1) for hit, shot in zip(hits, shots, strict=True)]
    per_hit = [
        result.damage_dealt[side] / max(hit, 1) for side, hit in zip(order, hits, strict=True)
    ]
    leads: dict[str, Sequence[float]] = {
        f"{won} kept up the pressure, with {shots[0]:,} attacks to {shots[1]:,}.": shots,
        f"{won} aimed and dodged better: {aim[0]:.0%} of attacks hit, against {aim[1]:.0%}.": aim,
        f"{won} hit harder: {per_hit[0]:.0f} damage a hit, against {per_hit[1]:.0f}.": per_hit,
    }
    return max(leads, key=lambda sentence: leads[sentence][0] / max(leads[sentence][1], 1e-9))
