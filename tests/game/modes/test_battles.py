from dataclasses import replace

import numpy as np
import pytest

from game.control.brains import fill_slots
from game.lab.dodging_player import DodgingPlayer
from game.lab.hand_wired import wired
from game.modes.sparring import Sparring
from game.storage.levels import load_level
from game.storage.opennero import import_team
from game.storage.teams import load_team, save_team
from game.training.drills.soldiers import SoldierDrill
from game.training.sparring_partners import SparringPartners
from game.training.squad import Squad
from game.training.team import mix
from game.worlds.pieces import SELF_PLAY, Enemy, EnemyKind
from tests.game.storage.test_opennero import PLAIN
from tests.helpers import flag_team, match_of, new_drill, rivals_in, run_for, shipped, with_rifles

STATUE = wired(fire={"bias": -1.0})
HUNTER = wired(turn={"enemy.right": 5.0}, thrust={"bias": 3.0, "enemy.on_target": -3.0})


@pytest.mark.parametrize("side", [0, 1])
def test_a_battle_ends_by_elimination_whichever_side_the_better_brains_are_on(side, rng):
    sides = [with_rifles([HUNTER] * 3), with_rifles([STATUE] * 2)][:: 1 - 2 * side]
    result = match_of(load_level("field"), *sides, rng).finish()
    assert (result.winner, result.survivors[1 - side], result.shots[1 - side]) == (side, 0, 0)
    assert (result.damage_dealt[side], result.ticks < 1800) == (200, True)


@pytest.mark.parametrize(("name", "winner"), [("field", 1), ("nero-2011", None)])
def test_at_the_time_limit_most_survivors_win_but_in_2011_most_damage(name, winner, rng):
    level = load_level(name).changed(lifetime=0.1)
    result = match_of(level, with_rifles([STATUE]), with_rifles([STATUE] * 2), rng).finish()
    assert (result.winner, result.ticks) == (winner, 3)


def spar(name, rounds=8, allies=(), evolving=False):
    partners = SparringPartners(shipped(name), 3, rng := np.random.default_rng(0), evolving)
    sparring = Sparring(load_level("parade"), partners, allies, rng)
    for _ in range(rounds):
        player, arena = DodgingPlayer(), sparring.match.world
        while not sparring.match.over:
            sparring.person.intent = player.intent(arena, arena.split)
            sparring.tick()
        sparring.next_round()
    return sparring


def test_a_player_with_slow_reactions_beats_the_easy_team_and_loses_to_the_hard_one():
    easy, hard = spar("rookies"), spar("rifles")
    assert easy.won > easy.lost
    assert hard.lost > hard.won


def test_opponents_evolve_between_rounds_only_if_asked():
    before = shipped("chargers").births
    assert spar("chargers", 3).opponents.squad.population.births == before
    assert spar("chargers", 3, evolving=True).opponents.squad.population.births == before + 6


def test_the_player_can_lead_allies():
    sparring = spar("chargers", 0, allies=shipped("marksmen").soldiers[:4])
    assert sparring.match.survivors == (3, 5)


def test_an_army_keeps_its_proportions_from_the_top_and_trains_on(tmp_path, rng):
    (tmp_path / "old").write_text(PLAIN)
    veterans = import_team(tmp_path / "old").team
    army = mix("Army", [(flag_team(), 30), (veterans, 10)])
    assert [genome is veterans.genomes[0] for genome in army.genomes[:8]].count(True) == 2
    squad = run_for(SoldierDrill(Squad(army, rng), load_level("enemy")), 50).squad
    assert (len(squad), len(squad.milestones), squad.population.births > 30) == (40, 1, True)


def test_a_team_is_the_enemy_in_a_drill_and_is_saved_with_the_squad(tmp_path, rng):
    foes = Enemy((100, 100), 40, kind=EnemyKind.TEAM, team="hunters", count=4)
    level = load_level("enemy").changed(enemy=(foes,))
    drill = SoldierDrill(
        Squad(replace(flag_team(), rivals={"hunters": with_rifles([HUNTER])}), rng), level
    )
    assert sum(life.wounds for life in run_for(drill, 10).latest_lives()) > 10
    drill.set_playing(True)
    assert len(run_for(drill, 1).arena.units) == 55
    drill.set_playing(False)
    save_team(drill.team(), tmp_path / "t")
    loaded = load_team(tmp_path / "t")
    assert len(rivals_in(run_for(SoldierDrill(Squad(loaded, rng), loaded.level), 1))) == 4 * 13


def test_self_play_meets_a_growing_pool_of_champions():
    drill, leaders = new_drill("field", population=20), set()
    for _ in range(15):  # one soldier can stay the best for several lives
        drill.tick_for(drill.level.life_ticks)
        leaders.add(drill.squad.genomes[drill.squad.ranking()[0]])
    champions = {each.genome for each in drill.squad.rivals[SELF_PLAY]}
    assert len(leaders) > 2 and leaders <= champions
    assert set() < set(rivals_in(drill)) <= champions


def test_a_short_team_is_fielded_again_from_the_top():
    assert fill_slots(5, [STATUE, HUNTER]) == [STATUE, HUNTER, STATUE, HUNTER, STATUE]
