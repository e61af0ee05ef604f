"""The scrimmage that judges sides: copies of one brain fight a whole battle, and share its result.

Training goes in rounds. In each, the sides of the newest brains all fight the same opponent on the
same seed, as scheduled jobs, and then the worst of the squad are replaced. The screen plays one of
those battles again for the player to watch, which has no effect on the training.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from evolution.crossover import blend
from game.control.brains import ArenaBrains, BrainActivity, Soldier
from game.modes.match import Match
from game.modes.plans import Plan
from game.modes.spec import MatchSpec, Side, draw_seed
from game.training.bouts import SideOutcome, fight, foes_in, side_of, side_size
from game.training.breeding import blending
from game.training.drills.arena import ArenaDrill
from game.training.learners import fully_linked, senses_to_learn
from game.training.line_ups import RECRUIT_TICKS, round_ticks
from game.training.naming import soldier_name
from game.training.profiles import SoldierProfile, SquadRoster
from game.training.rewiring import learn_actions, learn_senses
from game.training.scheduled_jobs import ScheduledJob
from game.training.squad import Squad
from game.training.team import Judge, ProvenLineUp
from game.worlds.levels import BattleMap, ScrimmageLevel
from game.worlds.pieces import SELF_PLAY
from game.worlds.world import TICKS_PER_SECOND

_BLENDED_SHARE = 0.2  # a challenger is the blend of this share of the squad, the best first
_RECENT_CHAMPIONS = 8  # self-play draws on this many, as older ones are too weak to teach anything
_CHAMPION_ROUNDS = 4  # the rounds between one champion and the next
_LEAST_INTEREST = 0.25  # an opponent's chance of being drawn is this plus its share of wins
# A squad that has stopped improving tries each of these sizes of mutation in turn: finer, to polish
# what it has, and then bolder, to find something else.
_STEPS = 2.0, 1.0, 3.0
# After an hour of scrimmage most changes do harm, and a squad drifts away from its line-up. From
# then on its steps are scaled down, and a few newborns of each round are the line-up's children.
_VETERAN_TICKS, _VETERAN_STEP, _HEIRS = 3_600 * TICKS_PER_SECOND, 0.65, 2
_REMEDIES = "Trying ordinary changes again.", "Trying finer changes.", "Trying bolder changes."
_YOUNG = 0.8  # scales the usual share of newborns, which is the share that fights in each round
_PAUSE = 30  # ticks from the end of one battle on screen to the start of the next


def why_not_sides(squad: Squad, level: ScrimmageLevel) -> str | None:
    """Return the reason why a squad cannot be judged as sides on a level, or None if it can."""
    if not level.starts_at_spawns:
        return "this drill starts in the middle of a battle"
    if len({role.kit for role in squad.roles}) > 1:
        return "its soldiers carry different kits"
    return "it has only one soldier" if len(squad) < 2 else None


def judges_sides(squad: Squad, level: ScrimmageLevel) -> bool:
    """Return whether a scrimmage should now judge this squad as sides."""
    ready = squad.judge == Judge.AUTO and squad.battle_ticks >= RECRUIT_TICKS
    return (ready or squad.judge == Judge.SIDE) and not why_not_sides(squad, level)


class Round(NamedTuple):
    """The battle that every entrant of one round fights."""

    level: BattleMap
    opponent: str  # the key in the squad's `rivals`
    foes: Side
    seed: int
    plan: Plan | None  # the entrants'

    def spec(self, entrant: Soldier) -> MatchSpec:
        """Return the battle between copies of `entrant` and the round's opponent."""
        ours = side_of("", [entrant], side_size(self.level)).under(self.plan, self.level)
        return MatchSpec(self.level, (ours, self.foes), self.seed)


class SideDrill(ArenaDrill):
    """A scrimmage in which each brain is judged by how a whole side of its copies does."""

    level: ScrimmageLevel
    simulation: Match  # the battle on show

    def __init__(self, squad: Squad, level: ScrimmageLevel, evolving: bool) -> None:
        super().__init__(squad, level, evolving)
        self.watched = False
        """Whether to play the battles on show. Training does not need them."""
        self.rounds = 0
        self.results: dict[int, SideOutcome] = {}
        """How each entrant of the last finished round did, by slot."""
        self._jobs: dict[int, tuple[Soldier, ScheduledJob[SideOutcome]]] = {}
        self._lost_to = defaultdict[str, float](lambda: 0.5)  # each opponent's last share of wins
        self._ticks_left = self._pause = 0
        self._rng = squad.rng.spawn(1)[0]
        self.contest.open()  # before any brain is rewired
        squad.forget_scores()
        self._wire_brains()
        self._apply_rewards()
        self._start_round()
        self.show(squad.ranking()[0])

    @property
    def waiting(self) -> bool:
        due = self._ticks_left <= 1 and any(job.away for _, job in self._jobs.values())
        return due or super().waiting

    @property
    def remedy(self) -> str:
        """A sentence on what the squad is doing about having stopped improving."""
        return _REMEDIES[self.contest.stalls % len(_STEPS)]

    @property
    def shown(self) -> int | None:
        """The slot whose side is on show, or None if that brain has since been replaced."""
        return self._shown if self.squad.genomes[self._shown] is self._shown_genome else None

    def slots_on_show(self) -> Sequence[int]:
        return [self._shown] * self.arena.split

    def unit_of(self, slot: int) -> int | None:
        standing = self.arena.units["health"][: self.arena.split] > 0
        return int(standing.argmax()) if slot == self.shown else None

    def show(self, slot: int) -> None:
        """Put on show the battle that the brain in `slot` fights, or would fight, in this round."""
        soldier = self.squad.soldiers[slot]
        self._shown, self._shown_genome, self._pause = slot, soldier.genome, _PAUSE
        self.simulation = Match(self.round.spec(soldier))
        self.arena, [brains, *_] = self.simulation.world, self.simulation.controllers
        assert isinstance(brains, ArenaBrains)
        self.brains = brains

    def play(self, ticks: int = 1) -> int:
        if self.watched:
            self._play_battle_on_show()
            ticks = 1
        self._ticks_left -= ticks
        return ticks

    def activity(self, slot: int) -> BrainActivity:
        if (unit := self.unit_of(slot)) is not None:
            return self.brains.activity(unit)
        return BrainActivity(self.squad.genomes[slot], self.squad.genomes[slot].senses, {}, 0)

    def as_played(self) -> ScrimmageLevel:
        return self.level

    def challenger(self, size: int) -> ProvenLineUp:
        """Return a line-up of copies of one brain, which is the blend of the squad's best."""
        squad = self.squad
        best = squad.ranking()[: max(round(_BLENDED_SHARE * len(squad)), 1)]
        genome, first = blend([squad.genomes[slot] for slot in best]), squad.roster[best[0]]
        parents = tuple(squad.roster[slot].name for slot in best[:2])
        name = soldier_name(genome, first.family, [each.name for each in squad.roster.profiles])
        soldier = squad.soldiers[best[0]]._replace(genome=genome)
        return ProvenLineUp((soldier,), {genome: SoldierProfile(name, first.family, parents)})

    @property
    def _veteran(self) -> bool:
        return self.squad.battle_ticks > _VETERAN_TICKS

    def _play_battle_on_show(self) -> None:
        if not self.simulation.over:
            self.simulation.tick()
        elif self._pause:
            self._pause -= 1
        else:
            self.show(self._next_to_show())

    def _ticks_to_next_life(self) -> int:
        return self._ticks_left

    def _next_to_show(self) -> int:
        return next(iter(self._jobs), self.squad.ranking()[0])

    def _follow_level(self) -> None:
        self._wire_brains()
        if self._terms() != self._started_under and not why_not_sides(self.squad, self.level):
            # Edits come in bursts, so the next round's battles are not sent out just yet.
            self._jobs, self._ticks_left = {}, _PAUSE
            self._draw_round()
            self.show(self._shown)

    def _terms(self) -> object:
        """Return a key that changes whenever the round in progress no longer fits the level."""
        return self.level.whole_battle(), self.level.rivals, self.plan

    def _senses_to_learn(self) -> list[str]:
        with_mates = self.level.sensing(["mates"], "mates" not in self.level.without)
        return senses_to_learn(with_mates, self.squad.settings)

    def _wire_brains(self) -> None:
        if self.evolving:
            learn_senses(self.squad, self._senses_to_learn(), linked=False)
            learn_actions(self.squad, self.level, blending=True)

    def _end_lives(self) -> None:
        if self._ticks_left > 0:
            return
        squad, jobs, self._jobs = self.squad, self._jobs.items(), {}
        present = {n: job for n, (soldier, job) in jobs if soldier.genome is squad.genomes[n]}
        if self.learning and len(present) > 1:
            self.results = {slot: job.result() for slot, job in present.items()}
            squad.record_sides(self.results)
            for slot, outcome in self.results.items():
                self.last_lives[slot] = outcome.life
            lost = sum(not outcome.life.won for outcome in self.results.values())
            self._lost_to[self.round.opponent] = lost / len(present)
            self.rounds += 1
            if self.rounds % _CHAMPION_ROUNDS == 0:
                squad.add_champion(self.challenger(1).soldiers[0])
        if not self.learning:
            self._start_round()

    def _breed(self, rehearsal_ticks: int) -> None:
        if self._ticks_left <= 0:
            self.squad.renew(range(len(self.squad)))
            if self._veteran and self.squad.proven:
                self._breed_heirs(self.squad.proven)
            self._start_round()

    def _breed_heirs(self, line_up: ProvenLineUp) -> None:
        """Make a few of this round's newborns children of the line-up's first soldier."""
        squad, parent = self.squad, line_up.soldiers[0].genome
        wired = fully_linked(parent.aware_of(self._senses_to_learn()), squad.settings)
        profiles = SquadRoster([parent], line_up.profiles).profiles
        for slot in squad.arrivals[:_HEIRS]:
            squad.enlist(slot, squad.population.vary_blend(wired))
            squad.roster.add_child(slot, squad.genomes[slot], profiles)

    def _start_round(self) -> None:
        """Draw the next round's battle, and send out the sides of the least-tried brains."""
        squad, self._ticks_left = self.squad, round_ticks(self.level)
        step = _STEPS[self.contest.stalls % len(_STEPS)] * (_VETERAN_STEP if self._veteran else 1)
        squad.breed_by(blending(squad.settings, _YOUNG, step))
        self._draw_round()
        count = max(len(squad) - squad.population.most_judged, 2) if self.learning else 0
        least_tried = sorted(squad.ranking(), key=lambda slot: squad.scorecard.trials[slot])
        entrants = ((slot, squad.soldiers[slot]) for slot in least_tried[:count])
        self._jobs = {n: (each, ScheduledJob(fight, self.round.spec(each))) for n, each in entrants}

    def _draw_round(self) -> None:
        level, opponent = self.level.whole_battle(), self._draw_opponent()
        assert level is not None
        foes = foes_in(self.level, opponent, self._soldiers_of(opponent))
        self.round = Round(level, opponent, foes, draw_seed(self._rng), self.plan)
        self._started_under = self._terms()

    def _draw_opponent(self) -> str:
        """Draw one of the level's opponents. Those that beat the squad most are drawn most."""
        names = self.level.rivals
        interest = [_LEAST_INTEREST + self._lost_to[name] for name in names]
        return names[self._rng.choice(len(names), p=[each / sum(interest) for each in interest])]

    def _soldiers_of(self, opponent: str) -> Sequence[Soldier]:
        """Return an opponent's soldiers. In self-play they are the line-up or a recent champion."""
        squad = self.squad
        if opponent != SELF_PLAY:
            return squad.rivals[opponent]
        champions = squad.rivals.get(SELF_PLAY, ())[-_RECENT_CHAMPIONS:]
        if champions and (not squad.proven or self._rng.random() < 0.5):
            return [champions[self._rng.integers(len(champions))]]
        return squad.proven.soldiers if squad.proven else squad.team(None).soldiers

    def _seat_player(self, playing: bool) -> None:
        """Do nothing. A player joins a scrimmage of soldiers, which the session starts for that."""

    def _start_newcomer(self, slot: int) -> None:
        """Do nothing, since a newcomer waits for the next round."""
