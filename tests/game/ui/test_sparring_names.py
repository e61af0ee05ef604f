import pytest

from game.worlds.world import Event, EventKind


@pytest.mark.parametrize("best", ["an opponent", "an ally"])
def test_a_sparring_result_calls_the_best_soldier_by_its_name(player, best):
    player.click("Spar")
    player.slide("Your allies: soldiers", 2)
    allies = player.top.teams[1].profiles_in_order(2)
    player.click("Start")
    screen, match = player.top, player.top.sparring.match
    unit, victim, name = 5, 0, f"{allies[1].name} of your side"
    if best == "an opponent":
        squad, genome = screen.partners.squad, match.spec.sides[0].soldiers[2].genome
        unit, victim, name = 2, 3, f"{squad.roster[squad.genomes.index(genome)].name} of Rookies"
    screen._tally.add([Event(EventKind.HIT, 0, victim, unit, 0, 0, damage=10)])
    match.time_limit = 2
    player.press("w")
    player.wait(0.5)
    assert f"Best soldier: {name}" in player.words()
