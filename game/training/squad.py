"""A squad in training. It knows no arena, so it moves freely from one drill to the next."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple, Self

import numpy as np

from evolution import Genome, RtNeat, Scorecard
from evolution.kernels import Floats
from evolution.mutation import change_weights, remove_senses
from game.control.brains import Soldier, fill_slots
from game.training.curriculum import CurriculumRun
from game.training.learners import MIRROR, new_brain, spurred, widened, with_sidestep, with_trigger
from game.training.profiles import Profiles, SoldierProfile, SquadRoster
from game.training.team import SquadMilestone, Team, TrainingSettings, soldiers_of
from game.worlds.arena.kits import RIFLE
from game.worlds.arena.rules import TACTICS
from game.worlds.arena.sense_groups import senses_in
from game.worlds.levels import Level
from game.worlds.measures import REWARDS, Life, rates
from game.worlds.pieces import SELF_PLAY

_DOUBT = 4  # in a scrimmage, a good score counts for half after so many lives
_MOST_CHAMPIONS = 100


class SoldierSnapshot(NamedTuple):
    """A soldier as it was before the player replaced it."""

    slot: int
    genome: Genome
    measures: Floats
    trials: int
    profile: SoldierProfile


class Squad:
    """An rtNEAT population with its scorecard and milestones.

    Whenever a slot gets another genome it is added to `arrivals`, for the drill to field.
    """

    def __init__(self, team: Team, rng: np.random.Generator) -> None:
        self.name = team.name
        self.settings = team.settings
        self.kit, self.rules, self.borrowed = team.kit, team.rules, team.borrowed
        self.roles = tuple(fill_slots(team.settings.population, team.roles))
        """In an army, each slot's kit and group, which pass to whoever is born into it."""
        self.rng = rng
        self.ticks = team.ticks
        genomes = fill_slots(team.settings.population, team.genomes)
        self.population = RtNeat(
            genomes, rng, team.settings.rtneat, MIRROR if team.settings.mirrored else None
        )
        self.population.births = team.births
        self._rebuild_roster(team.profiles)
        self.spur(0.5)
        if team.species_threshold is not None:
            self.population.species.threshold = team.species_threshold
            self.population.species.regroup()
        self.scorecard = Scorecard(len(self), len(REWARDS), memory=team.settings.lives_remembered)
        self.rehearsed: Sequence[Scorecard] = ()
        """The scores from the milestones' drills, while those are being rehearsed."""
        self.milestones = team.milestones
        self.other_levels = {level.name: level for level in team.other_levels}
        self.rivals = dict(team.rivals)
        """The soldiers of each enemy team, by name. Under `SELF_PLAY` are its past champions."""
        self.stages = dict(team.stages)
        self.past_run = team.run or team.past_run
        self.arrivals: list[int] = []
        self._birth_clock, self._in_battle = 0.0, False
        # The order from before the scores were last cleared; a loaded team is best first.
        self._seniority = np.arange(len(self))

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
        """A squad of random brains."""
        genomes = tuple(new_brain(senses, settings, rng) for _ in range(settings.population))
        return cls(Team(name=name, genomes=genomes, kit=kit, rules=rules, settings=settings), rng)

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
        """Who has each brain."""
        return self.roster.by_genome(self.genomes)

    @property
    def judged(self) -> int:
        """How many have finished a life, and one in each rehearsal."""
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
        """Count these scores too. The rehearsed milestones then share one milestone's births.

        At their full chances, three pools would parent two births in three, and undo the new skill.
        """
        self.rehearsed = cards
        pools = [(each.ancestors, max(len(cards) * each.rehearsed, 1)) for each in self._milestones]
        self.population.milestones = [replace(pool, chance=pool.chance / n) for pool, n in pools]

    def scores(self) -> Floats:
        """(slots,): the sum over the drill and its rehearsals. NaN until all have judged a slot."""
        if not self.rehearsed:
            return self._proven(self.scorecard.scores())
        cards = [self.scorecard, *self.rehearsed]
        # Each counts alike, however far its sliders were pushed.
        skills = [card.scores() / (np.abs(card.weights).sum() or 1.0) for card in cards]
        return np.asarray(np.sum(skills, axis=0))

    def set_rewards(self, rewards: Mapping[str, float]) -> None:
        """Rank everyone by these weights from now on, their past lives included."""
        self.scorecard.weights[:] = [rewards.get(name, 0.0) for name in REWARDS]

    def record(
        self, lives: Mapping[int, Life], relative: bool = False, in_battle: bool = False
    ) -> None:
        """Score finished lives by slot; if `relative`, by how far each is above their mean."""
        self._in_battle = in_battle
        measures = np.array([rates(life, in_battle) for life in lives.values()])
        if relative and lives:
            measures -= measures.mean(axis=0)
        for slot, row in zip(lives, measures, strict=True):
            self.scorecard.record(slot, row)
            self.roster.add_life(slot, lives[slot])

    def forget_scores(self) -> None:
        """Start judging afresh, as the old lives say nothing about a new task."""
        self._seniority = np.argsort(self.ranking())
        self.scorecard.clear()

    def learn_senses(self, senses: Sequence[str], linked: bool = True) -> None:
        """Give every brain the senses it lacks; `linked`, as add-link mutations are slow.

        A mirrored brain's new links are strong enough to spoil a skill, so half go without.
        """

        def wider(slot: int, genome: Genome) -> Genome:
            if not linked or (self.settings.mirrored and slot % 2):
                return genome.aware_of(senses)
            return widened(genome, senses, self.settings, self.rng)

        self._rewire(wider)
        self.population.species.regroup()

    def lose_senses(self, groups: Collection[str]) -> None:
        """Cut every link from some of the `SENSE_GROUPS`. Whoever had one is judged afresh."""
        for slot, genome in enumerate(self.genomes):
            if (blind := remove_senses(genome, senses_in(groups, genome.senses))) is not genome:
                self.enlist(slot, blind)

    def learn_to_fire(self) -> None:
        """Give a trigger to every mirrored brain that lacks one, wired to fire as it has done."""
        if self.settings.mirrored:
            self._rewire(lambda _, genome: with_trigger(genome))

    def learn_to_sidestep(self) -> None:
        """Give `strafe` to every brain that lacks it."""
        self._rewire(lambda _, genome: with_sidestep(genome, self.rng))

    def spur(self, failing: float) -> None:
        """Say what share of the squad fails. The larger it is, the bolder the breeding."""
        self.population.settings = spurred(self.settings, failing)

    def renew(self, slots: Collection[int]) -> None:
        """Replace those of `slots` that the law of eligibility has no room for."""
        for slot in self._ranked().surplus():
            if slot in slots:
                self._bear(slot)

    def evolve(self, life_ticks: int) -> None:
        """Let one tick pass, and replace the worst as often as the law of eligibility allows."""
        self._birth_clock += 1.0
        interval = self.population.interval(life_ticks)
        while self._birth_clock >= interval:
            # A shortened lifetime must not turn the time already waited into a flood of births.
            self._birth_clock = min(self._birth_clock - interval, 1.0)
            self._bear(self.worst())

    def keep_young(self) -> None:
        """The law of eligibility for lives of no set length: breed while too few are young."""
        for _ in range(self.judged - self.population.most_judged):
            self._bear(self.worst())

    def follow(self, run: CurriculumRun, genomes: Sequence[Genome], since: CurriculumRun) -> None:
        """Become a generational run's parents, best first, and count its work `since` then."""
        self.population.births += len(self) * (run.generation - since.generation)
        self.ticks += (run.steps - since.steps) // len(self)
        self.past_run, known = run, self.profiles
        for slot, genome in enumerate(fill_slots(len(self), genomes)):
            self.population.replace(slot, genome)
        self._rebuild_roster(known)
        self.scorecard.clear()
        self._seniority = np.arange(len(self))

    def crown(self) -> None:
        """Add the best to the champions. A full pool drops every other one, to span all time."""
        champions, best = self.rivals.get(SELF_PLAY, ()), self.soldiers[self.ranking()[0]]
        if best not in champions:
            kept = champions[::2] if len(champions) >= _MOST_CHAMPIONS else champions
            self.rivals[SELF_PLAY] = (*kept, best)

    def best(self) -> int | None:
        """The judged soldier with the highest score."""
        return self._ranked().best()

    def worst(self) -> int | None:
        """The soldier who will be replaced next."""
        return self._ranked().worst()

    def ranking(self) -> list[int]:
        """The slots, best first. Those not yet judged come last."""
        order: list[int] = np.lexsort((self._seniority, -self.scores())).tolist()
        return order

    def smite(self, slot: int) -> list[SoldierSnapshot]:
        """Replace one soldier at once. Returns what `restore` needs to undo that."""
        before = self.snapshots([slot])
        self._ranked()
        self._bear(slot)
        return before

    def favour(self, slot: int, favourite: bool) -> None:
        """Keep a soldier from being replaced, or stop doing so."""
        self.roster.amend(slot, favourite=favourite)
        self.population.spared = self.roster.favourites

    def converge(self, chosen: int) -> list[SoldierSnapshot]:
        """Replace all but the favourites with variations of one. Returns what `restore` needs."""
        kept = {chosen, *self.roster.favourites}
        before = self.snapshots(slot for slot in range(len(self)) if slot not in kept)
        for slot, *_ in before:
            mutation = self.settings.rtneat.mutation
            self.enlist(slot, change_weights(self.genomes[chosen], self.rng, mutation))
            self.roster.add_child(slot, self.genomes[slot], [chosen])
        return before

    def refill(self, genomes: Sequence[Genome], known: Profiles) -> list[SoldierSnapshot]:
        """Replace everyone with these, repeated if need be. Returns what `restore` needs."""
        before, known = self.snapshots(range(len(self))), {**known, **self.profiles}
        for slot, genome in enumerate(fill_slots(len(self), genomes)):
            self.enlist(slot, genome)
        self._rebuild_roster(known)
        return before

    def enlist(self, slot: int, genome: Genome) -> None:
        """Give a slot's soldier another genome, to be judged afresh."""
        self.population.replace(slot, genome)
        self._welcome(slot)

    def snapshots(self, slots: Iterable[int]) -> list[SoldierSnapshot]:
        """What `restore` needs to bring these soldiers back."""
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
        """Set the best soldiers aside. If none has a score, the squad's order stands in."""
        self.population.tell(self.scores() if self.judged else -self._seniority.astype(float))
        settings = self.settings
        ancestors = self.population.add_milestone(
            settings.milestone_pool, settings.milestone_chance
        )
        pool = {genome: each for genome, each in self.profiles.items() if genome in ancestors.pool}
        self.milestones = (*self.milestones, SquadMilestone(ancestors, level, profiles=pool))
        return self.milestones[-1]

    def set_chance(self, index: int, chance: float) -> None:
        """Change how often one milestone parents a birth."""
        milestone = self.milestones[index]
        self._revise(
            index, replace(milestone, ancestors=replace(milestone.ancestors, chance=chance))
        )

    def set_rehearsed(self, index: int, rehearsed: bool) -> None:
        """Switch the rehearsal of one milestone on or off."""
        self._revise(index, replace(self.milestones[index], rehearsed=rehearsed))

    def team(self, level: Level | None) -> Team:
        """The squad as it stands, to save."""
        ranking = self.ranking()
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
            species_threshold=self.population.species.threshold,
            ticks=self.ticks,
            births=self.population.births,
            rivals=dict(self.rivals),
            stages=dict(self.stages),
            past_run=self.past_run,
        )

    def _rewire(self, change: Callable[[int, Genome], Genome]) -> None:
        """Change each slot's brain. It is the same soldier, and keeps its scores."""
        for slot, genome in enumerate(self.genomes):
            if (changed := change(slot, genome)) is not genome:
                self.population.replace(slot, changed)

    def _proven(self, scores: Floats) -> Floats:
        """One battle is mostly luck, so there a good score counts more with each life behind it."""
        if not self._in_battle:
            return scores
        lives = self.scorecard.trials
        return np.minimum(scores, scores * lives / (lives + _DOUBT))

    def _revise(self, index: int, milestone: SquadMilestone) -> None:
        self.milestones = (*self.milestones[:index], milestone, *self.milestones[index + 1 :])

    def _ranked(self) -> RtNeat:
        self.population.tell(self.scores())
        return self.population

    def _rebuild_roster(self, known: Profiles) -> None:
        self.roster = SquadRoster(self.genomes, known)
        self.population.spared = self.roster.favourites

    def _bear(self, slot: int | None) -> None:
        """Breed a child for a slot, if there is one, by the scores that were last told."""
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
        self._welcome(slot)

    def _welcome(self, slot: int) -> None:
        self.scorecard.clear(slot)
        self._seniority[slot] = len(self)
        self.arrivals.append(slot)
