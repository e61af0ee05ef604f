"""The review of a battle, which fights it again with one thing changed each time.

Every change meets the same seeds as the battle as it stands, so that luck cancels out.
"""

import itertools
import math
import statistics
from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from game.modes.commands import Commander
from game.modes.match import Match
from game.modes.openings import OPENINGS, opening_plan, openings_for
from game.modes.plans import Plan
from game.modes.spec import MatchSpec
from game.training.forecast import WinRecord
from game.training.scheduled_jobs import ScheduledJob
from game.training.skills import BATTLE_SKILLS, BattleSkill, with_skill
from game.worlds.arena.kits import kit_noun, kits

OPENING = "opening"
# A battle is slow to review if its units, multiplied by its time limit in seconds, come to more.
_SLOW = 24 * 60
_BATTLES_PER_JOB = 5
_VICTORY = 0.25  # what a win adds to a battle's lead, in ranking the changes
# A change helps if it gains at least this lead, and this many standard errors.
_LEAST_GAIN, _SURENESS = 0.06, 2.0


class _Pass(NamedTuple):
    """How thoroughly a review tries every change."""

    scouting: int  # battles for each opening or way of lending a skill; only the best goes on
    stages: tuple[int, ...]  # battles for each change before each answer
    in_miniature: bool = False


_FULL = _Pass(3, (10, 10))
_QUICK = _Pass(0, (3,), in_miniature=True)  # gives a slow battle's first answer


class WhatIf(NamedTuple):
    """A battle with one thing changed."""

    change: str  # the name of a skill or a kit, or `OPENING`
    phrase: str  # such as "With good dodging"
    spec: MatchSpec


class Outcome(NamedTuple):
    """How one trial went for the side under review."""

    seed: int
    won: bool
    lead: float

    @property
    def score(self) -> float:
        """The lead, with something more for a win. A weak side's wins alone would all be 0."""
        return self.lead + _VICTORY * self.won


_Work = Iterator[ScheduledJob[list[Outcome]]]


class Finding(NamedTuple):
    """What one change was worth."""

    what_if: WhatIf
    record: WinRecord
    gain: float  # in `Outcome.score`, beside the battle as it stands
    helps: bool  # whether the gain is too large to be luck
    example: MatchSpec  # the changed battle, on the seed of its middling win, if it had any


class Review:
    """Reviews one `side` of the battle `spec`, in scheduled jobs. Live orders are left out.

    `other_kits` are the kits that the side could take, and by default are all of them.
    """

    def __init__(
        self, spec: MatchSpec, side: int, other_kits: Collection[str] | None = None
    ) -> None:
        if spec.sides[side].commander == Commander.PLAYER:
            spec = spec.with_side(side, commander=Commander.AUTO)
        self.spec, self.side = spec, side
        self.record: WinRecord | None = None
        """The side's wins as it is, or None until the first answer."""
        self.findings: list[Finding] = []
        """A finding for each change, the most helpful first."""
        self.finished = False
        self._fought = 0
        self._seeds = itertools.count(spec.seed + 1)
        self._work = self._reviewing(kits() if other_kits is None else other_kits)

    def advance(self) -> None:
        """Collect a job, unless a worker still has it, and schedule any more that are due."""
        self.finished = self.finished or next(self._work, None) is None

    def complete(self) -> "Review":
        """Finish the review now, and return it."""
        while (job := next(self._work, None)) is not None:
            job.wait()
        self.finished = True
        return self

    @property
    def helpful(self) -> list[Finding]:
        """The findings that help: the best of all, then the skills, and then the rest.

        So the first two answers always name something to train, if any skill would help.
        """
        found = [each for each in self.findings if each.helps]
        return found[:1] + sorted(found[1:], key=lambda f: f.what_if.change not in BATTLE_SKILLS)

    @property
    def calls_for_training(self) -> bool:
        """Whether the battle is usually lost as things are, and some change would help."""
        return bool(self.helpful and self.record and 2 * self.record.wins < self.record.battles)

    def verdict(self) -> str:
        """Return the review's answer in a sentence or two."""
        if self.record is None:
            return f"Looking for what would have helped. Battles tried so far: {self._fought}."
        if self.helpful:
            wins = self.record.wins or "none"
            return f"{self.sentence(self.helpful[0])} As things are, you win {wins}."
        if not self.finished:
            return f"You win {self.record} such battles so far. The search for a remedy goes on…"
        if 2 * self.record.wins >= self.record.battles:
            return f"You win {self.record} such battles, and no single change does clearly better."
        return f"You win {self.record} such battles, and no single change would clearly help."

    def sentence(self, finding: Finding) -> str:
        """Return a sentence on what a helpful change would do."""
        if self.record and finding.record.wins > self.record.wins:
            return f"{finding.what_if.phrase} you would win {finding.record}."
        better = (
            "win by more" if 2 * finding.record.wins > finding.record.battles else "come closer"
        )
        return f"{finding.what_if.phrase} you would {better}."

    def _reviewing(self, other_kits: Collection[str]) -> _Work:
        """Do the whole review. Yield the job that is next, until it can be collected."""
        changes = [*self._skills(), *self._kits(other_kits), list(self._openings())]
        slow = sum(side.size for side in self.spec.sides) * self.spec.level.lifetime > _SLOW
        for effort in (_QUICK, _FULL) if slow else (_FULL,):
            yield from self._comparing([choices for choices in changes if choices], effort)

    def _comparing(self, changes: Sequence[Sequence[WhatIf]], effort: _Pass) -> _Work:
        """Find the best of each change's choices, and compare it with the battle as it stands."""
        what_ifs = []
        for choices in changes:
            scouted: list[list[Outcome]] = [[] for _ in choices]
            if len(choices) > 1:
                yield from self._trying([each.spec for each in choices], effort.scouting, scouted)
            totals = [sum(each.score for each in outcomes) for outcomes in scouted]
            what_ifs.append(choices[totals.index(max(totals))])
        specs = [self.spec, *(each.spec for each in what_ifs)]
        specs = [spec.in_miniature() if effort.in_miniature else spec for spec in specs]
        outcomes: list[list[Outcome]] = [[] for _ in specs]
        for battles in effort.stages:
            yield from self._trying(specs, battles, outcomes)
            control, *changed = outcomes
            found = (_finding(*pair, control) for pair in zip(what_ifs, changed, strict=True))
            self.record, self.findings = _record(control), sorted(found, key=lambda f: -f.gain)

    def _trying(
        self, specs: Sequence[MatchSpec], battles: int, outcomes: list[list[Outcome]]
    ) -> _Work:
        """Play each of `specs` on the same new seeds, and add to its list in `outcomes`."""
        seeds = list(itertools.islice(self._seeds, battles))
        jobs = [
            (
                own,
                ScheduledJob(play_trials, spec, self.side, seeds[start : start + _BATTLES_PER_JOB]),
            )
            for spec, own in zip(specs, outcomes, strict=True)
            for start in range(0, battles, _BATTLES_PER_JOB)
        ]
        for own, job in jobs:
            yield job
            while job.away:
                yield job
            own += (outcomes_of_job := job.result())
            self._fought += len(outcomes_of_job)

    def _skills(self) -> Iterator[list[WhatIf]]:
        """Yield the ways of lending each skill."""
        soldiers = self.spec.sides[self.side].soldiers

        def lending(skill: BattleSkill, way: str) -> MatchSpec:
            lent = {each.genome: with_skill(each.genome, skill, way) for each in set(soldiers)}
            changed = tuple(each._replace(genome=lent[each.genome]) for each in soldiers)
            return self.spec.with_side(self.side, soldiers=changed)

        for name, skill in BATTLE_SKILLS.items():
            yield [WhatIf(name, f"With good {skill.noun}", lending(skill, w)) for w in skill.ways]

    def _kits(self, offered: Collection[str]) -> Iterator[list[WhatIf]]:
        soldiers = self.spec.sides[self.side].soldiers
        for kit in offered if self.spec.level.rule_set.tactical else ():
            if any(each.kit != kit for each in soldiers):
                changed = tuple(each._replace(kit=kit) for each in soldiers)
                spec = self.spec.with_side(self.side, soldiers=changed)
                yield [WhatIf(kit, f"With {kit_noun(kit)}s", spec)]

    def _openings(self) -> Iterator[WhatIf]:
        level, side = self.spec.level, self.spec.sides[self.side]
        split = side.plan or Plan.by_groups(side.soldiers)
        for name in openings_for(level):
            if (plan := opening_plan(name, level, split, side.soldiers)) != side.plan:
                phrase = f"With the opening “{OPENINGS[name].label}”"
                yield WhatIf(OPENING, phrase, self.spec.with_side(self.side, plan=plan))


def play_trials(spec: MatchSpec, side: int, seeds: Sequence[int]) -> list[Outcome]:
    """Fight a battle on each of some seeds, and return how each went for one side."""
    matches = (Match(spec.with_seed(seed)) for seed in seeds)
    return [
        Outcome(match.spec.seed, match.finish().winner == side, match.lead * (1 - 2 * side))
        for match in matches
    ]


def _record(outcomes: Sequence[Outcome]) -> WinRecord:
    return WinRecord(sum(each.won for each in outcomes), len(outcomes))


def _finding(what_if: WhatIf, outcomes: Sequence[Outcome], control: Sequence[Outcome]) -> Finding:
    gains = [ours.score - theirs.score for ours, theirs in zip(outcomes, control, strict=True)]
    gain, error = statistics.fmean(gains), statistics.stdev(gains) / math.sqrt(len(gains))
    shown = sorted([each for each in outcomes if each.won] or outcomes, key=lambda each: each.score)
    middling = shown[len(shown) // 2]
    helps = gain >= max(_LEAST_GAIN, _SURENESS * error)
    return Finding(what_if, _record(outcomes), gain, helps, what_if.spec.with_seed(middling.seed))
