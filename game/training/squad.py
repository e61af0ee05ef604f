"""A squad in training. It holds no world, so it can move from one drill to the next.

A slot is a soldier's place in the squad. A life is one soldier's play from a spawn to the next. A
milestone is the best soldiers of an earlier drill, which are kept as parents.
"""

import math
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from evolution import Genome, RtNeat, RtNeatSettings, Scorecard
from evolution.kernels import Floats
from evolution.mutation import change_weights
from game.control.brains import Soldier, fill_slots
from game.training.bouts import SideOutcome
from game.training.breeding import SquadPopulation, spurred
from game.training.curriculum import CurriculumRun
from game.training.learners import (
    MIRROR,
    new_brain,
)
from game.training.profiles import Profiles, SoldierProfile, SquadRoster
from game.training.team import SquadMilestone, Team, TrainingSettings, soldiers_of
from game.worlds.arena.kits import RIFLE
from game.worlds.arena.rules import TACTICS
from game.worlds.levels import Level
from game.worlds.measures import REWARDS, WIN, Life, rates
from game.worlds.pieces import SELF_PLAY

_LIVES_FOR_HALF = 4  # in a scrimmage, a good score that rests on this many lives counts for half
_MOST_CHAMPIONS = 100
_FADE = 0.75  # the share of a side's score that is left after another round


class SoldierSnapshot(NamedTuple):
    """A soldier as it was before the player replaced it."""

    slot: int
    genome: Genome
    measures: Floats
    trials: int
    profile: SoldierProfile


class Squad:
    """An rtNEAT population with its scorecard and milestones.

    Whenever a slot gets a new genome, the slot is added to `arrivals`, so that the drill can put
    the genome into the world.
    """

    def __init__(self, team: Team, rng: np.random.Generator) -> None:
        self.name = team.name
        self.settings = team.settings
        self.kit, self.rules, self.borrowed = team.kit, team.rules, team.borrowed
        self.roles = tuple(fill_slots(team.settings.population, team.roles))
        """Each slot's kit and group, which a newborn inherits. Empty unless this is an army."""
        self.rng = rng
        self.ticks, self.battle_ticks, self.judge = team.ticks, team.battle_ticks, team.judge
        self.proven, self.plans, self.ratings = team.proven, team.plans, team.ratings
        self.raw = False
        """Whether the squad began as random brains, and has not been loaded from a team since."""
        genomes = fill_slots(team.settings.population, team.genomes)
        self.population = SquadPopulation(
            genomes, rng, team.settings.rtneat, MIRROR if team.settings.mirrored else None
        )
        self.population.births = team.births
        self._rebuild_roster(team.profiles)
        self.set_failing_share(0.5)
        if team.species_threshold is not None:
            self.population.species.threshold = team.species_threshold
            self.population.species.regroup()
        self.scorecard = Scorecard(len(self), len(REWARDS), memory=team.settings.lives_remembered)
        self.rehearsed: Sequence[Scorecard] = ()
        """A scorecard for each milestone's drill that is being rehearsed (played off screen)."""
        self.milestones = team.milestones
        self.other_levels = {level.name: level for level in team.other_levels}
        self.rivals = dict(team.rivals)
        """The soldiers of each enemy team, by name. `SELF_PLAY` holds this squad's champions."""
        self.stages = dict(team.stages)
        self.past_run = team.run or team.past_run
        self.arrivals: list[int] = []
        self._birth_clock, self._in_battle = 0.0, False
        # Each slot's rank before the scores were last cleared. A loaded team is already best first.
        self._last_ranks = np.arange(len(self))

    @classmethod
    def recruit(
        cls,
        name: str,
        senses: Sequence[str],
        settings: TrainingSettings,
        rng: np.random.Generator,
        kit: str = RIFLE,
        rules: str = TACTICS,
    ) -> Self:
        """Return a squad of random brains."""
        genomes = tuple(new_brain(senses, settings, rng) for _ in range(settings.population))
        squad = cls(Team(name=name, genomes=genomes, kit=kit, rules=rules, settings=settings), rng)
        squad.raw = True
        return squad

    def __len__(self) -> int:
        return len(self.population.genomes)

    @property
    def genomes(self) -> list[Genome]:
        """The brain in each slot."""
        return self.population.genomes

    @property
    def soldiers(self) -> tuple[Soldier, ...]:
        """The brain and the kit in each slot."""
        return soldiers_of(self.genomes, self.kit, self.roles)

    @property
    def profiles(self) -> Profiles:
        """The soldiers' profiles, keyed by genome."""
        return self.roster.by_genome(self.genomes)

    @property
    def judged(self) -> int:
        """The number of soldiers that have been scored in the drill and in every rehearsal."""
        return int(np.count_nonzero(~np.isnan(self.scores())))

    @property
    def milestones(self) -> tuple[SquadMilestone, ...]:
        """The milestones, oldest first."""
        return self._milestones

    @milestones.setter
    def milestones(self, milestones: Iterable[SquadMilestone]) -> None:
        self._milestones = tuple(milestones)
        self.rehearse(self.rehearsed)

    def rehearse(self, cards: Sequence[Scorecard]) -> None:
        """Add the rehearsals' `cards` to the scores, in place of any earlier cards.

        Each rehearsed milestone's chance of being a parent is divided by the number of cards. At
        their full chances, three milestones would parent two births in three, and undo the new
        skill.
        """
        self.rehearsed = cards
        pools = [(each.ancestors, max(len(cards) * each.rehearsed, 1)) for each in self._milestones]
        self.population.milestones = [replace(pool, chance=pool.chance / n) for pool, n in pools]

    def scores(self) -> Floats:
        """Return each slot's score, summed over the drill and its rehearsals, with shape (slots,).

        A slot's score is NaN until the drill and every rehearsal have scored it.
        """
        if not self.rehearsed:
            return self._discounted(self.scorecard.scores())
        cards = [self.scorecard, *self.rehearsed]
        # Every scorecard counts equally, however large its weights are.
        skills = [card.scores() / (np.abs(card.weights).sum() or 1.0) for card in cards]
        return np.asarray(np.sum(skills, axis=0))

    def set_rewards(self, rewards: Mapping[str, float]) -> None:
        """Set the rewards' weights. They also apply to the lives that are already recorded."""
        self.scorecard.weights[:] = [rewards.get(name, 0.0) for name in REWARDS]

    def record(
        self, lives: Mapping[int, Life], relative: bool = False, in_battle: bool = False
    ) -> None:
        """Record finished `lives`, which are keyed by slot.

        With `relative`, each is measured from the mean of these lives. `in_battle` says that they
        were played on one side of a battle, whose result they share and which therefore counts in
        full.
        """
        self._in_battle = in_battle
        measures = np.array([rates(life, in_battle) for life in lives.values()])
        if relative and lives:
            measures -= measures.mean(axis=0) * [name != WIN for name in REWARDS]
        for slot, row in zip(lives, measures, strict=True):
            self.scorecard.record(slot, row)
            self.roster.add_life(slot, lives[slot])

    def record_sides(self, sides: Mapping[int, SideOutcome]) -> None:
        """Record a round in which copies of each slot's brain met the same opponents."""
        measures = np.array([side.measures for side in sides.values()])
        self._in_battle = False  # every side has one battle, so no score needs a discount
        self.scorecard.fade(_FADE)
        for slot, row in zip(sides, measures - measures.mean(axis=0), strict=True):
            self.scorecard.record(slot, row)
            self.roster.add_life(slot, sides[slot].life)

    def forget_scores(self) -> None:
        """Clear all the scores, because earlier lives say nothing about a new task."""
        self._last_ranks = np.argsort(self.ranking())
        self.scorecard.clear()

    def rewire(self, change: Callable[[int, Genome], Genome]) -> None:
        """Replace each genome with `change(slot, genome)`. Soldiers keep their names and scores."""
        for slot, genome in enumerate(self.genomes):
            if (changed := change(slot, genome)) is not genome:
                self.population.replace(slot, changed)

    def set_failing_share(self, failing: float) -> None:
        """Set the mutation rates, which rise with the share of the squad that is `failing`."""
        self.breed_by(spurred(self.settings, failing))

    def breed_by(self, settings: RtNeatSettings) -> None:
        """Change how rtNEAT breeds. A blend draws on the whole squad, which is then one species."""
        self.population.settings, species = settings, self.population.species
        if (blending := settings.blended_parents > 1) != math.isinf(species.threshold):
            species.threshold = math.inf if blending else settings.species.first_threshold
            species.regroup()

    def renew(self, slots: Collection[int]) -> None:
        """Replace any of `slots` that are among the worst, to keep enough of the squad young.

        This is rtNEAT's law of eligibility, for a drill that can replace only between lives.
        """
        for slot in self._scored_population().surplus():
            if slot in slots:
                self._breed_into(slot)

    def evolve(self, life_ticks: int) -> None:
        """Advance by one tick, and replace the worst soldier whenever a birth is due.

        rtNEAT's law of eligibility sets the birth rate from `life_ticks`, the age at which a
        soldier is first scored.
        """
        self._birth_clock += 1.0
        interval = self.population.interval(life_ticks)
        while self._birth_clock >= interval:
            # A shortened lifetime must not turn the time already waited into a flood of births.
            self._birth_clock = min(self._birth_clock - interval, 1.0)
            self._breed_into(self.worst())

    def keep_young(self) -> None:
        """Replace the worst soldiers until enough of the squad is too young to have a score.

        This is rtNEAT's law of eligibility, for lives that have no fixed length.
        """
        for _ in range(self.judged - self.population.most_judged):
            self._breed_into(self.worst())

    def follow(self, run: CurriculumRun, genomes: Sequence[Genome], since: CurriculumRun) -> None:
        """Replace the squad with `genomes`, which are the parents of a generational `run`.

        They must be best first. The births and ticks between the earlier state `since` and `run`
        are added to the squad's totals.
        """
        self.population.births += len(self) * (run.generation - since.generation)
        self.ticks += (run.steps - since.steps) // len(self)
        self.past_run, known = run, self.profiles
        for slot, genome in enumerate(fill_slots(len(self), genomes)):
            self.population.replace(slot, genome)
        self._rebuild_roster(known)
        self.scorecard.clear()
        self._last_ranks = np.arange(len(self))

    def add_champion(self, best: Soldier) -> None:
        """Add a soldier to the champions that the squad meets in self-play.

        A full list drops every second champion, so that it still spans the whole of training.
        """
        champions = self.rivals.get(SELF_PLAY, ())
        if best not in champions:
            kept = champions[::2] if len(champions) >= _MOST_CHAMPIONS else champions
            self.rivals[SELF_PLAY] = (*kept, best)

    def best(self) -> int | None:
        """Return the slot with the highest score, or None if no slot has a score."""
        return self._scored_population().best()

    def worst(self) -> int | None:
        """Return the slot that will be replaced next, or None if no slot can be."""
        return self._scored_population().worst()

    def ranking(self) -> list[int]:
        """Return the slots, best first. Slots that have no score yet come last."""
        order: list[int] = np.lexsort((self._last_ranks, -self.scores())).tolist()
        return order

    def smite(self, slot: int) -> list[SoldierSnapshot]:
        """Replace one soldier with a newborn at once, and return snapshots for `restore`."""
        before = self.snapshots([slot])
        self._scored_population()
        self._breed_into(slot)
        return before

    def favour(self, slot: int, favourite: bool) -> None:
        """Set whether a soldier is a favourite. Evolution never replaces a favourite."""
        self.roster.amend(slot, favourite=favourite)
        self.population.spared = self.roster.favourites

    def converge(self, chosen: int) -> list[SoldierSnapshot]:
        """Replace everyone but `chosen` and the favourites with mutated copies of `chosen`.

        Return snapshots of the replaced soldiers, for `restore`.
        """
        kept = {chosen, *self.roster.favourites}
        before = self.snapshots(slot for slot in range(len(self)) if slot not in kept)
        for slot, *_ in before:
            mutation = self.settings.rtneat.mutation
            self.enlist(slot, change_weights(self.genomes[chosen], self.rng, mutation))
            self.roster.add_child(slot, self.genomes[slot], [chosen])
        return before

    def refill(self, genomes: Sequence[Genome], known: Profiles) -> list[SoldierSnapshot]:
        """Replace everyone with `genomes`, repeated if need be, and return snapshots for `restore`.

        `known` holds any profiles that the new genomes already have.
        """
        before, known = self.snapshots(range(len(self))), {**known, **self.profiles}
        for slot, genome in enumerate(fill_slots(len(self), genomes)):
            self.enlist(slot, genome)
        self._rebuild_roster(known)
        return before

    def enlist(self, slot: int, genome: Genome) -> None:
        """Give a slot's soldier another genome, and clear its score."""
        self.population.replace(slot, genome)
        self._note_arrival(slot)

    def snapshots(self, slots: Iterable[int]) -> list[SoldierSnapshot]:
        """Return snapshots of the soldiers in `slots`, from which `restore` can bring them back."""
        genomes, measures, trials = self.genomes, self.scorecard.measures, self.scorecard.trials
        return [
            SoldierSnapshot(n, genomes[n], measures[n].copy(), int(trials[n]), self.roster[n])
            for n in slots
        ]

    def restore(self, snapshots: Iterable[SoldierSnapshot]) -> None:
        """Bring soldiers back, with their scores."""
        for slot, genome, measures, trials, profile in snapshots:
            self.roster.profiles[slot] = profile
            self.population.replace(slot, genome)
            self.scorecard.measures[slot], self.scorecard.trials[slot] = measures, trials
            self.arrivals.append(slot)
        self.population.spared = self.roster.favourites

    def set_milestone(self, level: Level) -> SquadMilestone:
        """Keep the best soldiers as a new milestone for `level`, and return the milestone.

        If nobody has a score, the squad's last known order is used.
        """
        self.population.tell(self.scores() if self.judged else -self._last_ranks.astype(float))
        settings = self.settings
        ancestors = self.population.add_milestone(
            settings.milestone_pool, settings.milestone_chance
        )
        pool = {genome: each for genome, each in self.profiles.items() if genome in ancestors.pool}
        self.milestones = (*self.milestones, SquadMilestone(ancestors, level, profiles=pool))
        return self.milestones[-1]

    def set_chance(self, index: int, chance: float) -> None:
        """Set the chance that a birth has a parent from the milestone at `index`."""
        milestone = self.milestones[index]
        self._revise(
            index, replace(milestone, ancestors=replace(milestone.ancestors, chance=chance))
        )

    def set_rehearsed(self, index: int, rehearsed: bool) -> None:
        """Switch the rehearsal of one milestone on or off."""
        self._revise(index, replace(self.milestones[index], rehearsed=rehearsed))

    def team(self, level: Level | None) -> Team:
        """Return the squad as a team that can be saved, with its best soldier first."""
        ranking, threshold = self.ranking(), self.population.species.threshold
        return Team(
            name=self.name,
            genomes=tuple(self.genomes[slot] for slot in ranking),
            kit=self.kit,
            rules=self.rules,
            roles=tuple(self.roles[slot] for slot in ranking if self.roles),
            profiles=self.profiles,
            borrowed=self.borrowed,
            level=level,
            other_levels=tuple(self.other_levels.values()),
            milestones=self.milestones,
            settings=self.settings,
            species_threshold=threshold if math.isfinite(threshold) else None,
            ticks=self.ticks,
            battle_ticks=self.battle_ticks,
            judge=self.judge,
            proven=self.proven,
            plans=self.plans,
            ratings=self.ratings,
            births=self.population.births,
            rivals=dict(self.rivals),
            stages=dict(self.stages),
            past_run=self.past_run,
        )

    def _discounted(self, scores: Floats) -> Floats:
        """Return `scores`, but in a scrimmage shrink the positive ones that rest on few lives.

        One battle is mostly luck, so a good score counts for more with each life behind it.
        """
        if not self._in_battle:
            return scores
        lives = self.scorecard.trials
        return np.minimum(scores, scores * lives / (lives + _LIVES_FOR_HALF))

    def _revise(self, index: int, milestone: SquadMilestone) -> None:
        self.milestones = (*self.milestones[:index], milestone, *self.milestones[index + 1 :])

    def _scored_population(self) -> RtNeat:
        """Tell the population the present scores, and return it."""
        self.population.tell(self.scores())
        return self.population

    def _rebuild_roster(self, known: Profiles) -> None:
        self.roster = SquadRoster(self.genomes, known)
        self.population.spared = self.roster.favourites

    def _breed_into(self, slot: int | None) -> None:
        """Breed a child into `slot`, unless it is None, by the scores that rtNEAT was last told."""
        if slot is None:
            return
        before = self.genomes.copy()
        self.population.ask(slot)
        parents: list[int | SoldierProfile] = []
        for parent in self.population.parents:
            if parent in before:
                parents.append(before.index(parent))
            else:
                parents += [m.profiles[parent] for m in self.milestones if parent in m.profiles][:1]
        self.roster.add_child(slot, self.genomes[slot], parents)
        self._note_arrival(slot)

    def _note_arrival(self, slot: int) -> None:
        self.scorecard.clear(slot)
        self._last_ranks[slot] = len(self)
        self.arrivals.append(slot)
