"""One plain sentence when training cannot work."""

import math

from game.training.drills.drill import Drill
from game.worlds.arena.detours import walk_to_flag
from game.worlds.arena.rules import RULE_SETS, TICKS_PER_SECOND
from game.worlds.levels import EnemyKind, Level
from game.worlds.measures import REACH, REWARDS, Needs

_LACKING = {
    Needs.FLAG: "there is no flag",
    Needs.ENEMY: "there is no enemy",
    Needs.DANGER: "nothing here can hurt them",
    Needs.BOT: "that is only for Fight or Flight",
    Needs.GUNS: "they have no guns here",
}
_FIXED = (EnemyKind.DUMMY, EnemyKind.TURRET)
_DAWDLING = 1.15  # nobody starts facing the right way and walks the perfect line


def advice(training: Drill) -> str | None:
    """What is most in the way, if anything is."""
    level, wanted = training.level, training.rewards
    if not training.evolving:
        return "Evolution is off, so nobody is being replaced."
    if training.squad.climbing:
        return None
    for name, weight in level.rewards.items():
        needs = REWARDS[name].needs
        if weight and name not in wanted and (not wanted or needs in (Needs.FLAG, Needs.ENEMY)):
            return f"“{REWARDS[name].label}” does nothing, as {_LACKING[needs]}."
    if not wanted:
        return (
            f"Nothing is rewarded yet. Drag “{REWARDS[first_reward(training)].label}” to the right."
        )
    if wanted.get("hit_target", 0) > 0 > wanted["hit_target"] + wanted.get("fire_rapidly", 0):
        return "Firing is punished more than hitting is rewarded, so they will hold their fire."
    return None if level.tasks else _out_of_reach(level, wanted, training.intent is not None)


def first_reward(training: Drill) -> str:
    """The slider to try, for a start."""
    return next(name for name, reward in REWARDS.items() if reward.needs in training.features)


def _out_of_reach(level: Level, wanted: dict[str, float], enemy_moves: bool) -> str | None:
    rules, spawn = RULE_SETS[level.rules], level.spawn[0]
    walks = {}
    if wanted.get("approach_flag", 0) > 0:
        scatter = max(flag.scatter for flag in level.flag)
        walks["reach the flag"] = walk_to_flag(level, spawn.at) - scatter - REACH
    if not enemy_moves and level.enemy and all(enemy.kind in _FIXED for enemy in level.enemy):
        away = min(math.dist(spawn.at, enemy.at) - enemy.scatter for enemy in level.enemy)
        if wanted.get("hit_target", 0) > 0:
            walks["get within range of the enemy"] = away - rules.gun_range
        elif wanted.get("approach_enemy", 0) > 0:
            walks["reach the enemy"] = away - REACH
    for errand, walk in walks.items():
        if math.isinf(walk):
            return "The walls leave no way from the spawn to the flag."
        seconds = math.ceil(_DAWDLING * (walk - spawn.scatter) / rules.speed / TICKS_PER_SECOND)
        if seconds > level.lifetime:
            return f"A life is too short to {errand}. Raise Lifetime to {seconds} s or more."
    return None
