import pygame
import pytest

from game.worlds.measures import REWARDS
from game.worlds.pieces import Wall


def near(point):
    return pytest.approx(point, abs=3)


def assert_sliders_agree(player):
    sliders = (player.screen.find(reward.label) for reward in REWARDS.values())
    shown = [slider.get() if slider else 0.0 for slider in sliders]
    assert shown == player.session.squad.scorecard.weights.tolist()
    assert any(shown)


def test_shown_and_active_weights_agree_after_start_change_switch_and_load(drilling):
    assert_sliders_agree(drilling)
    drilling.slide("Spread out", -0.5)
    assert_sliders_agree(drilling)
    drilling.save_as("Mine")
    drilling.switch_to("Flag")
    assert_sliders_agree(drilling)
    drilling.click("Load")
    drilling.pick("Mine")
    drilling.click("Don't save")
    assert_sliders_agree(drilling)
    assert drilling.drill.level.rewards["disperse"] == -0.5


def test_pause_step_and_speeds(drilling):
    arena = drilling.drill.arena

    def ticks_in_a_second():
        before = arena.tick
        drilling.wait(1)
        return pytest.approx(arena.tick - before, abs=1)

    drilling.click("1×")
    assert ticks_in_a_second() == 30
    drilling.press("2")
    assert ticks_in_a_second() == 120
    drilling.press("space")
    before = arena.tick
    drilling.wait(1)
    drilling.click("Step")
    assert arena.tick == before + 1


def test_speed_and_inspection_never_change_the_outcome(player):
    outcomes = []
    for keys in (["1"], ["4", "b"]):
        player.click("Sentry")
        player.press(*keys)
        arena = player.drill.arena
        while arena.tick < 400:
            player.app.frame(0.1)
        while arena.tick < 2500:
            player.session.tick()
        outcomes.append(arena.units.tolist())
        player.session.close()  # or the next start may offer its autosave
        player.restart()
    assert outcomes[0] == outcomes[1]


def test_place_drag_delete_and_undo_while_training_runs(drilling):
    original = drilling.drill.level
    drilling.click("Tool: flag")
    drilling.drag_in_arena((600, 600))
    drilling.drag_in_arena((600, 600), (700, 500))
    drilling.click("Tool: wall")
    drilling.drag_in_arena((100, 700), (300, 600))
    drilling.press("escape")
    drilling.drag_in_arena((200, 650), (200, 550))
    drilling.drag_in_arena((300, 500), (350, 520))
    drilling.drag_in_arena((400, 440), (400, 100))
    drilling.wait(1)
    drilling.click("Tool: turret")
    drilling.drag_in_arena((700, 700))
    drilling.drag_in_arena((160, 200), button=3)
    drilling.wait(1)

    level = drilling.drill.arena.level
    assert (level.flag[0].at, level.spawn[0].at) == (near((700, 500)), near((400, 100)))
    assert (level.wall[0].start, level.wall[0].end) == (near((100, 600)), near((350, 520)))
    assert [enemy.kind for enemy in level.enemy] == ["turret"]
    drilling.press(*["ctrl+z"] * 8)
    assert drilling.drill.arena.level == original


def test_the_arena_can_be_edited_by_keyboard_alone(drilling):
    drilling.tab_to("Page: Build")
    drilling.press("return")
    drilling.tab_to("Tool: wall")
    drilling.press("return", "shift+up", "return", "shift+right", "shift+right", "return")
    [wall] = drilling.drill.level.wall
    assert isinstance(wall, Wall)
    assert wall.start[1] == wall.end[1] < 400 < wall.end[0]
    drilling.press("delete")
    assert drilling.drill.level.wall == ()


def test_the_last_spawn_cannot_be_deleted(drilling):
    drilling.drag_in_arena((400, 440), button=3)
    assert len(drilling.drill.level.spawn) == 1
    assert "somewhere to start" in drilling.stack.message


def test_a_tab_remembers_its_edits(drilling):
    drilling.drag_in_arena((160, 200), (700, 700))
    drilling.switch_to("Flag")
    drilling.switch_to("Enemy")
    assert drilling.drill.level.enemy[0].at == near((700, 700))


@pytest.mark.parametrize(("button", "changed"), [("Smite", 1), ("Converge", 49)])
def test_click_a_soldier_then_smite_or_converge_and_undo(drilling, button, changed):
    drilling.wait(1)
    drilling.press("space")
    soldiers = drilling.drill.arena.units[:50]
    slot = int((soldiers["x"] + soldiers["y"]).argmax())
    drilling.drag_in_arena((soldiers[slot].x, soldiers[slot].y))
    assert drilling.session.selected == slot
    before = list(drilling.drill.brains.genomes)
    drilling.click(button)
    assert (
        sum(a is not b for a, b in zip(before, drilling.drill.brains.genomes, strict=True))
        == changed
    )
    drilling.click("Undo")
    assert drilling.drill.brains.genomes == before


def test_milestones_are_adjustable_listed_and_removable(drilling):
    population = drilling.session.squad.population
    drilling.click("Page: Milestones")
    drilling.slide("Most soldiers kept", 5)
    drilling.slide("Share of births", 0.6)
    drilling.press(*["m"] * 9)
    assert [(len(m.pool), m.chance) for m in population.milestones] == [(5, 0.6)] * 9
    drilling.click("Milestone 9")
    drilling.slide("Share of births", 0.1)
    drilling.click("Rehearse")
    drilling.click("Remove")
    drilling.click("Earlier")
    assert len(population.milestones) == 8
    drilling.press("ctrl+z")
    assert population.milestones[8].chance == 0.1
    assert not drilling.session.squad.milestones[8].rehearsed


def test_the_player_sees_a_grade_and_returns_to_a_milestone_with_or_without_its_soldiers(drilling):
    session = drilling.session
    drilling.slide("Lifetime", 4)
    drilling.press("m")
    drilling.switch_to("Flag")
    drilling.wait(5)
    [milestone], squad = session.squad.milestones, list(session.squad.genomes)
    assert session.scores.report_card.grade(milestone) is not None
    for choice, kept in [("Return to its drill", True), ("Bring back its soldiers", False)]:
        drilling.click("Milestone 1")
        drilling.click(choice)
        assert (drilling.drill.level.name, drilling.drill.level.lifetime) == ("Enemy", 4)
        assert drilling.drill.brains.genomes == session.squad.genomes
        assert (session.squad.genomes == squad) == kept
        drilling.press("ctrl+z")
        assert (drilling.drill.level.name, session.squad.genomes) == ("Flag", squad)


def test_a_milestone_needs_someone_judged(player):
    player.click("Enemy")
    player.click("Milestone")
    assert player.session.squad.milestones == ()
    assert "let a life end" in player.stack.message


def test_movement_keys_go_by_place_and_are_let_go_when_the_focus_is_lost(drilling):
    drilling.press("p")
    drilling.hold("z", scancode=pygame.KSCAN_W)  # a French keyboard
    drilling.wait(0.1)
    assert drilling.drill.person.intent.move == (0, -1)
    drilling.send(pygame.WINDOWFOCUSLOST)
    drilling.wait(0.1)
    assert drilling.drill.person.intent.move == (0, 0)


def test_the_mouse_aims_and_a_quick_click_fires(drilling):
    drilling.press("p")
    drilling.drag_in_arena((160, 20))
    drilling.wait(1)
    assert drilling.drill.arena.units[50].ahead_y == pytest.approx(-1, abs=0.01)
    assert drilling.drill.arena.life(50).shots == 1


def test_a_held_key_takes_the_seat_only_once(drilling):
    drilling.hold("p")
    drilling.hold("p")
    assert drilling.screen.playing
    drilling.press("escape")
    assert (drilling.screen.playing, drilling.screen.pace.speed) == (False, 4)


def test_undo_reaches_back_past_a_switch_of_tabs(drilling):
    builds = [tuple(genome.links["id"]) for genome in drilling.session.squad.genomes]
    drilling.press("space", "b", "c")
    drilling.switch_to("Fight")
    drilling.press("ctrl+z", "ctrl+z")
    restored = [tuple(genome.links["id"]) for genome in drilling.session.squad.genomes]
    assert drilling.drill.level.name == "Enemy"
    assert sum(old == new for old, new in zip(builds, restored, strict=True)) >= 49


def test_the_selection_ends_when_its_soldier_is_replaced(drilling):
    drilling.session.selected = drilling.session.squad.worst()
    drilling.wait(5)
    assert drilling.session.selected is None


def test_escape_puts_a_dragged_piece_back(drilling):
    camera, level = drilling.screen.pane.camera, drilling.drill.level
    drilling.send(pygame.MOUSEBUTTONDOWN, pos=camera.to_screen(400, 440), button=1)
    drilling.send(pygame.MOUSEMOTION, pos=camera.to_screen(700, 700))
    assert drilling.drill.level != level
    drilling.press("escape")
    assert drilling.drill.level == level


def test_shortcuts_work_on_a_russian_keyboard(drilling):
    drilling.send(pygame.KEYDOWN, key=0x437, scancode=pygame.KSCAN_P, mod=0)
    assert drilling.screen.playing


def test_the_top_row_of_a_french_keyboard_gives_its_digits(drilling):
    viewport = drilling.screen.pane.viewport
    whole = viewport.camera.zoom
    viewport.zoom_by(2)
    drilling.wait(1)
    assert viewport.camera.zoom > whole
    drilling.send(pygame.KEYDOWN, key=ord("à"), scancode=pygame.KSCAN_0, mod=0)
    drilling.wait(2)
    assert viewport.camera.zoom == pytest.approx(whole, rel=0.01)
