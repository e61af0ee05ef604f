"""The coach, who gives a sentence of advice when training cannot work."""

import math

from game.training.drills.drill import Drill
from game.training.drills.field import as_fielded
from game.training.drills.starting import as_drill
from game.worlds.arena.detours import walk_to_flag
from game.worlds.arena.kits import SOLDIER, outfit
from game.worlds.levels import ArenaLevel, BattleMap, Level
from game.worlds.measures import REACH, REWARDS, SKILLS, Needs
from game.worlds.physics.sightlines import inner_sightlines
from game.worlds.pieces import EnemyKind
from game.worlds.world import TICKS_PER_SECOND

_LACKING = {
    Needs.FLAG: "there is no flag",
    Needs.ENEMY: "there is no enemy",
    Needs.DANGER: "nothing here can hurt them",
    Needs.BOT: "that is only for Fight or Flight",
    Needs.GUNS: "they have no guns here",
    Needs.TACTICS: "they play by the papers' rules here",
    Needs.COVER: "there is no wall or crate",
    Needs.BATTLE: "that is only for a scrimmage",
}
_FIXED = (EnemyKind.DUMMY, EnemyKind.TURRET)
# A walk takes this many times the ideal, as nobody starts facing the right way and walks straight.
_DAWDLING = 1.15


def advice(drill: Drill) -> str | None:
    """Return a sentence on the biggest obstacle to training in `drill`, or None if it has none."""
    level, wanted = drill.level, drill.rewards
    if not drill.evolving:
        return "Evolution is off, so nobody is being replaced."
    if not drill.sliders:
        return None
    for name, sentence in idle_rewards(drill).items():
        if not wanted or REWARDS[name].needs in (Needs.FLAG, Needs.ENEMY):
            return sentence
    if fault := level_fault(level, drill.features):
        return fault
    if not wanted:
        return f"Nothing is rewarded yet. Drag “{REWARDS[drill.sliders[0]].label}” to the right."
    if wanted.get("hit_target", 0) > 0 > wanted["hit_target"] + wanted.get("fire_rapidly", 0):
        return "Firing is punished more than hitting is rewarded, so they will hold their fire."
    if isinstance(level, ArenaLevel):
        if len({soldier.kit for soldier in drill.squad.soldiers}) > 1:
            return "This army's kits breed together here. Pick one kit, or train its teams apart."
        fielded = as_fielded(level, drill.squad.rules)
        return _out_of_reach(fielded, drill.squad.kit, wanted, bool(drill.person))
    return None


def idle_rewards(drill: Drill) -> dict[str, str]:
    """Return a sentence for each reward that is set but has nothing to measure, keyed by name."""
    return {
        name: f"“{each.label}” does nothing, as {_lacking(each.needs, drill.features)}."
        for name, each in REWARDS.items()
        if drill.level.rewards.get(name) and each.needs not in drill.features
    }


def level_fault(level: Level, features: Needs) -> str | None:
    """Return a sentence on any flaw in a level with these `features`, whatever its rewards."""
    if not isinstance(level, ArenaLevel):
        return None
    walls = inner_sightlines(level)
    for name, posts in (("spawn", level.spawn), ("flag", level.flag)):
        if any(walls.touches_wall(post.at, 0.0) and not post.scatter for post in posts):
            return f"A {name} is inside a wall. Move one or the other."
    for name, standing in (
        ("A spawn", level.spawn),
        ("A flag", level.flag),
        ("An enemy", level.enemy),
    ):
        if any(level.pit_at(post.at) for post in standing):
            return f"{name} is in a pit. Move one or the other."
    for skill in map(SKILLS.__getitem__, level.goal.skills if level.goal else ()):
        if skill.needs not in features and skill.needs != Needs.DANGER:
            return f"The goal is to {skill.phrase}, but {_lacking(skill.needs, features)}."
    return None


def battle_warning(level: BattleMap) -> str | None:
    """Return a sentence about anything that would spoil a battle on this map."""
    return level_fault(level, as_drill(level).features)


def _lacking(needs: Needs, features: Needs) -> str:
    return _LACKING[next(iter(needs & ~features))]


def _out_of_reach(
    level: ArenaLevel, kit: str, wanted: dict[str, float], enemy_moves: bool
) -> str | None:
    """Return a warning if the soldiers cannot walk to what is rewarded within one life."""
    (body, weapon), spawn = outfit(level.rule_set, SOLDIER._replace(kit=kit)), level.spawn[0]
    pace, walks = body.speed * TICKS_PER_SECOND, {}
    if wanted.get("approach_flag", 0) > 0:
        scatter = max(flag.scatter for flag in level.flag)
        walks["reach the flag"] = walk_to_flag(level, spawn.at) - scatter - REACH
    if not enemy_moves and level.enemy and all(enemy.kind in _FIXED for enemy in level.enemy):
        away = min(math.dist(spawn.at, enemy.at) - enemy.scatter for enemy in level.enemy)
        if wanted.get("hit_target", 0) > 0:
            walks["get within range of the enemy"] = away - weapon.range
        elif wanted.get("approach_enemy", 0) > 0:
            walks["reach the enemy"] = away - REACH
    for job, walk in walks.items():
        if math.isinf(walk):
            return "The walls leave no way from the spawn to the flag."
        seconds = math.ceil(_DAWDLING * (walk - spawn.scatter) / pace)
        if seconds > level.lifetime:
            return f"A life is too short for most to {job}. Raise Lifetime to {seconds} s or more."
    return None
