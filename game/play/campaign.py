"""Playing a mission with the campaign's squad."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import numpy as np

from game.control.brains import fill_slots
from game.errors import InputError
from game.modes.recording import Recorder
from game.play.scorekeeper import MissionScorekeeper
from game.play.session import TrainingSession, new_squad
from game.storage import campaign
from game.training.drills.starting import start_drill
from game.training.missions import Attempt, Mission
from game.training.squad import Squad
from game.training.team import Team

_LESSON_KILLS = 20


class Instruction(NamedTuple):
    """One step of the first lesson, which waits until the player has done it."""

    text: str  # with places for the keys that are `moving`, and the one for `attack`
    control: str  # the name of the one to point at
    done: Callable[["MissionSession"], object]
    reveals: str = ""  # a part of the screen that has been hidden until now


FIRST_LESSON = (
    Instruction(
        "Each soldier has a tiny random brain, so they wander. To tell them what you want, "
        "drag “Approach the enemy” to the right.",
        "Approach the enemy",
        lambda session: session.drill.rewards.get("approach_enemy", 0) > 0,
    ),
    Instruction(
        "Now watch. The worst soldier (the cross) keeps being replaced by a child of the best "
        "(the star). Nobody tells them how to do it.",
        "",
        lambda session: session.attempt.stars,
        "Progress",
    ),
    Instruction(
        "They have learned to hunt. Press Save to keep this team.",
        "Save",
        lambda session: session.path,
        "Save",
    ),
    Instruction(
        "Now meet what you made. Press “Play the enemy”.",
        "Play",
        lambda session: session.drill.person,
        "Play",
    ),
    Instruction(
        f"You are in the yellow ring. {{moving}}, and {{attack}} shoots. "
        f"Down {_LESSON_KILLS} of them.",
        "",
        lambda session: session.drill.player_kills >= _LESSON_KILLS or session.drill.player_deaths,
    ),
)


class MissionSession(TrainingSession):
    """A training session whose squad is examined as it goes. With no `team` it has recruits."""

    def __init__(self, mission: Mission, team: Team | None, rng: np.random.Generator) -> None:
        if team is None:
            super().__init__(new_squad(mission.drill, rng, mission.rivals))
        else:
            squad = Squad(replace(team, rivals=team.rivals | mission.rivals), rng.spawn(1)[0])
            super().__init__(start_drill(squad, mission.drill))
            self._keeper.own(campaign.squad_path(), team.births)
        self.mission = mission
        self.scores: MissionScorekeeper = MissionScorekeeper(lambda: self.drill, mission)
        self.attempt: Attempt = self.scores.attempt
        self.lesson = list(FIRST_LESSON if mission.spec.lesson else ())
        """The instructions that are still to be followed."""
        self.awarded = 0
        """The stars that `award` has given so far."""

    def follow_lesson(self) -> bool:
        """Move on if the present instruction has been done, and say whether it had."""
        if done := bool(self.lesson and self.lesson[0].done(self)):
            del self.lesson[0]
        return done

    def revealed(self, part: str) -> bool:
        """Whether the lesson has got as far as a part of the screen. At its end, all of it is."""
        reached = FIRST_LESSON[: len(FIRST_LESSON) - len(self.lesson) + 1]
        return not self.lesson or any(step.reveals == part for step in reached)

    @property
    def stars_due(self) -> bool:
        """Whether there is anything to `award`. Stars wait for the end of the lesson."""
        return self.attempt.stars > self.awarded and not self.lesson

    def award(self) -> str | None:
        """Give the stars earned, and `keep` them."""
        self.awarded = self.attempt.stars
        return self.keep()

    def keep(self) -> str | None:
        """Save the squad and the stars, or raise `InputError`. Names any team that a win saved."""
        self._keeper.save(team := self.drill.team(), campaign.squad_path(), routine=True)
        return campaign.award(self.mission, self.attempt.stars, team)

    def rescue(self) -> list[Path]:
        """The game is about to die: save as on leaving the mission, or failing that autosave."""
        try:
            self.keep()
        except InputError:
            return super().rescue()
        self.close()
        return [campaign.squad_path()]

    def enlist(self, team: Team) -> None:
        """Give the squad's places to a team's soldiers, and if it has no milestones, the team's."""
        squad, carried = self.squad, (self.squad.kit, self.squad.roles)
        if team.kit:
            squad.kit, squad.roles = team.kit, tuple(fill_slots(len(squad), team.roles))
        self.refill(f"loading {team.name}", team.genomes)
        lent = () if squad.milestones else team.milestones
        if lent:
            squad.milestones = lent
            squad.rivals |= team.rivals | squad.rivals
        what, bring_back = self.undoable.pop()

        def undo() -> None:
            bring_back()
            squad.milestones = (each for each in squad.milestones if each not in lent)
            self._issue(*carried)

        self.undoable.append((what, undo))

    def start_battle(self, rng: np.random.Generator) -> Recorder:
        """A battle against the mission's opponent. It counts as soon as it ends."""
        team, mission = self.drill.team(), self.mission
        names = team.name, mission.opponent.name if mission.opponent else ""
        battle = mission.battle(team, rng)
        return Recorder(battle, names, lambda result: self.attempt.record(mission.verdict(result)))
