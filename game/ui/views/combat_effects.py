"""Turns a world's combat events into visual effects, sounds and screen shake."""

import math
from collections.abc import Callable, Container
from typing import NamedTuple

from evolution.kernels import Table
from game.ui import theme
from game.ui.theme import Colour
from game.ui.views.effects import Effects
from game.ui.views.ground import Ground
from game.ui.views.motion_policy import MotionPolicy
from game.ui.views.robots import MUZZLES, TARGETS, portrait
from game.worlds.world import NOBODY, Event, EventKind, of_kind

_MOST_EVENTS = 10  # the most events of one kind that are shown in one frame
_HEAVY = 25  # the least damage that counts as a heavy hit
_MUZZLE = 23.0  # the usual distance from a robot's centre to its muzzle, in world units
_MISS_LENGTH = 70.0  # a miss's streak is cut to this length, or fifty guns would hide everything
_CROWD = 0.5  # the relative loudness of events that involve no person, except falls in a fight


class UnitLook(NamedTuple):
    """The robot model, colour and heading with which a unit is drawn."""

    model: str
    paint: Colour
    heading: float


class CombatEffects(NamedTuple):
    """Shows events as effects and sounds.

    `look_of` returns a unit's look from its index. `people` holds the indexes of the units that
    human players control.
    """

    effects: Effects
    ground: Ground
    motion_policy: MotionPolicy
    look_of: Callable[[int], UnitLook]
    people: Container[int]

    def show(self, events: Table) -> None:
        """Add the effects and play the sounds for one frame's events."""
        sunk = {each.unit for each in of_kind(events, EventKind.PLUNGE)}
        shows = {
            EventKind.SHOT: self._shot,
            EventKind.BOLT: self._bolt,
            EventKind.SWING: self._swing,
            EventKind.IMPACT: self._impact,
            EventKind.HIT: self._hit,
            EventKind.BLOCK: self._block,
            EventKind.FALL: lambda fall: fall.unit in sunk or self._fall(fall),
            EventKind.PLUNGE: self._plunge,
            EventKind.BIRTH: self._birth,
            EventKind.ARMOUR: self._armour,
        }
        present = set(events["kind"].tolist())
        for kind, show in shows.items():
            for event in of_kind(events, kind, _MOST_EVENTS) if kind in present else ():
                show(event)

    def _play(self, name: str, event: Event, loudness: float = 1.0) -> None:
        decisive = self.motion_policy.fighting and event.kind in (EventKind.FALL, EventKind.PLUNGE)
        share = 1.0 if decisive or self._involves_person(event) else _CROWD
        self.motion_policy.play_sound(name, event.x, loudness * share)

    def _involves_person(self, event: Event) -> bool:
        return event.unit in self.people or event.other in self.people

    def _shot(self, shot: Event) -> None:
        share = 1.0
        if shot.other == NOBODY and shot.unit not in self.people:
            share = min(
                share, _MISS_LENGTH / max(math.hypot(shot.to_x - shot.x, shot.to_y - shot.y), 1.0)
            )
        end = shot.x + (shot.to_x - shot.x) * share, shot.y + (shot.to_y - shot.y) * share
        self.effects.tracer((shot.x, shot.y), end, self.look_of(shot.unit).paint)
        self._bolt(shot)

    def _bolt(self, bolt: Event) -> None:
        model, _, heading = self.look_of(bolt.unit)
        long = model in MUZZLES
        self.effects.flash((bolt.x, bolt.y), heading, MUZZLES.get(model, _MUZZLE), 0.6 + 0.4 * long)
        self._play("long shot" if long else "shot", bolt, 0.7)

    def _swing(self, swing: Event) -> None:
        self.effects.swoosh((swing.x, swing.y), self.look_of(swing.unit).heading)
        self._play("swing", swing)

    def _impact(self, impact: Event) -> None:
        self.effects.dust((impact.x, impact.y))
        self._play("thud", impact, 0.5)

    def _hit(self, hit: Event) -> None:
        at, target = (hit.x, hit.y), self.look_of(hit.unit).model in TARGETS
        heavy = hit.damage >= _HEAVY and not target
        self.effects.spark(at, heavy)
        self._play("heavy hit" if heavy else "hit", hit)
        if heavy:
            self.effects.dust(at, 3)
            self.motion_policy.jolt(1.0 if self._involves_person(hit) else 0.35)
        elif hit.unit in self.people:
            self.motion_policy.jolt(0.5)

    def _block(self, block: Event) -> None:
        heading = self.look_of(block.unit).heading
        self.effects.glint((block.x + 16 * math.cos(heading), block.y + 16 * math.sin(heading)))
        self._play("block", block)

    def _fall(self, fall: Event) -> None:
        model, paint, heading = self.look_of(fall.unit)
        self.effects.topple((fall.x, fall.y), portrait(model, paint), paint, heading)
        self.ground.scorch((fall.x, fall.y))
        self._play("fall", fall)
        self.motion_policy.jolt(1.0)

    def _plunge(self, plunge: Event) -> None:
        model, paint, heading = self.look_of(plunge.unit)
        at, bottom = (plunge.x, plunge.y), (plunge.to_x, plunge.to_y)
        self.effects.plunge(at, bottom, portrait(model, paint), paint, heading)
        self._play("plunge", plunge)
        self.motion_policy.jolt(1.0)

    def _birth(self, birth: Event) -> None:
        self.effects.birth((birth.x, birth.y))
        if self.motion_policy.pace.speed == 1:
            self._play("birth", birth)

    def _armour(self, suit: Event) -> None:
        self.effects.ring((suit.x, suit.y), theme.GREEN, 30)
        self._play("block", suit)
