import multiprocessing

from game.modes.pack_match import RoundOutcome
from game.storage.ladders import best_wins
from game.ui.widgets.slider import Slider
from game.worlds.melee.state import BOT, Task


def test_play_a_match_round_by_round_and_see_the_wins_on_the_card(player):
    player.click("Fight")
    player.click("Fight or Flight")
    player.pick("Jackals")
    player.wait(1)
    screen = player.top
    assert screen.round.trial.tick == 0  # it waits for the first key
    while not screen.match.over:
        keys = ["space"] if screen.round.task == Task.FIGHT else ["d", "s"]
        for key in keys:
            player.hold(key)
        player.wait(0.2)
        while not screen.over:  # most of a round is played without drawing it
            screen.update(0.2)
        for key in keys:
            player.release_input(key)
        finished = screen.round
        player.press("space")  # a late swing presses no button
        assert screen.round is finished
        player.assert_tidy()
        if not screen.match.over:
            player.press("return")
            assert screen.round.task != finished.task
    assert screen.match.rounds[1].outcome == RoundOutcome.WON
    assert ("jackals" in best_wins("pack")) == screen.match.won
    player.press("r")
    assert (len(screen.match.rounds), screen.round.health) == (1, screen.round.terms.health)
    player.click("Change opponent")
    assert "Flight" in player.top.find("List").items[0].title


def test_the_same_squad_goes_to_fight_and_back_with_the_right_sliders(drilling):
    squad = drilling.session.squad
    drilling.switch_to("Flight")
    shown = {each.name for each in drilling.screen.widgets if isinstance(each, Slider)}
    assert shown == {"Approach the enemy", "Hit the enemy", "Surround", "Keep moving", "Spread out"}
    drilling.slide("Bot's speed", 0.6)
    drilling.wait(5)
    drilling.press("m", "space")
    drilling.drag(drilling.screen.pane.thumbnails.cells()[20].center)
    assert (drilling.session.selected, drilling.drill.bot_speed) == (20, 0.6)
    drilling.assert_tidy()
    drilling.switch_to("Enemy")
    assert (drilling.session.squad, squad.milestones[0].level.bot_speed) == (squad, 0.6)


def test_the_player_takes_the_bots_seat_in_the_large_arena(player):
    player.click("Train")
    player.click("Fight")
    player.press("p")
    player.hold("a")
    player.wait(0.3)
    assert player.drill.world.units[player.drill.player_field, BOT].x < -10


def wait_for_generation(player, generation):
    player.wait_until(lambda: player.drill.run.generation >= generation)
    assert player.drill.run.generation == generation


def test_a_generational_run_can_be_stopped_saved_resumed_and_undone(player):
    player.click("Flight")
    before = list(player.session.squad.genomes)
    player.click("Trainer")
    player.pick("Growing modes")
    player.click("New brains")
    wait_for_generation(player, 2)
    player.press("e", "b")
    stopped = player.drill.run
    player.save_as("Run")
    player.press("ctrl+z")
    assert (player.session.squad.genomes, player.drill.run) == (before, None)

    player.click("Load")
    player.pick("Run")
    player.click("Don't save")
    wait_for_generation(player, 3)
    assert player.drill.run.goals == stopped.next_generation().goals


def test_a_killed_worker_is_reported_and_the_run_carries_on_from_where_it_was(player):
    others = set(multiprocessing.active_children())
    player.click("Flight")
    player.click("Trainer")
    player.pick("One mode")
    player.click("New brains")
    wait_for_generation(player, 1)
    player.app.frame(0.01)
    [worker] = set(multiprocessing.active_children()) - others
    worker.kill()
    player.wait_until(lambda: "The training process died" in player.stack.message)
    reached = player.drill.run.generation
    player.press("e")
    wait_for_generation(player, reached + 1)
