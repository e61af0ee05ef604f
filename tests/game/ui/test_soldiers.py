from game.control.reflexes import plain_words
from game.ui.screens.then_and_now import ThenAndNowScreen


def test_a_selected_soldier_is_explained_renamed_and_then_kept(drilling):
    player = drilling
    player.press("space", "b")
    slot, squad = player.session.selected, player.session.squad
    assert squad.roster[slot].name in player.words()
    assert plain_words(squad.genomes[slot]) in player.words()
    player.click("Rename")
    player.type("Sir Bolt")
    player.press("return", "x", "c", "4")
    player.wait(1)
    player.assert_tidy()
    assert (player.session.selected, "Sir Bolt" in player.words()) == (slot, True)
    assert "replaced" not in player.stack.message


def test_converging_does_not_say_that_the_chosen_soldier_was_replaced(drilling):
    drilling.press("space", "b", "c")
    drilling.wait(0.2)
    assert drilling.session.selected is not None
    assert drilling.stack.message.startswith("The others are now its children. Ctrl+Z undoes that.")


def test_then_and_now_shows_the_milestone_beside_a_squad_that_has_changed(drilling):
    player = drilling
    for _ in range(30 * 60):
        player.session.tick()
    player.press("m")
    player.slide("Approach the enemy", -1)
    player.session.squad.set_rehearsed(0, False)
    player.session.squad.set_chance(0, 0.0)
    for _ in range(30 * 120):
        player.session.tick()
    player.click("Then and now")
    assert isinstance(player.top, ThenAndNowScreen)
    player.press("4")
    player.wait_until(lambda: "%" in player.top.halves[1].reading)
    then, now = (int(half.reading.partition("%")[0]) for half in player.top.halves)
    assert then > 80 > 30 > now
    player.assert_tidy()
    player.click("Compare with…")
    player.pick("The squad as recruits")
    player.wait(0.1)
    assert "Then: as recruits" in player.words()
