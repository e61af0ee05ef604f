"""Kits, scrimmages, crates and pits, by the mouse."""

from game.storage.levels import levels_folder, load_level


def test_a_scrimmage_with_a_kit_an_opponent_and_another_field_shown_large(player):
    player.click("Scrimmage")
    player.click("Depot")
    player.click("Kit: bat")
    for name in "Long guns", "Long guns", "Rookies":
        player.click("Opponents")
        player.pick(name)
    player.click("Side")
    player.wait(10)
    player.click("Battle 3")
    player.assert_tidy()
    drill, view = player.drill, player.screen.pane.view
    assert (drill.team().kit, drill.level.against) == ("bat", ("Rookies", "Long guns"))
    assert (view.field, (~view.hidden()).sum()) == (2, 10)
    assert drill.squad.population.births > 0
    player.press("ctrl+z", "ctrl+z")
    assert (player.drill.level.side, player.drill.level.against) == (10, ("Rookies",))


def test_the_opponents_go_with_the_squad_to_another_map(player):
    player.click("Scrimmage")
    player.click("Depot")
    player.switch_to("Parade ground")
    assert (player.drill.level.name, player.drill.level.against) == ("Parade ground", ("Rookies",))


def test_a_milestone_rings_only_the_soldiers_of_the_field_on_show(player, monkeypatch):
    player.click("Scrimmage")
    player.click("Depot")
    player.drill.tick_for(1200)
    player.press("space")
    player.wait(0.1)
    view, rings = player.screen.pane.view, []
    monkeypatch.setattr(view.effects, "ring", lambda at, *_: rings.append(at))
    player.press("m")
    on_show = player.drill.arena.units[["x", "y"]][~view.hidden()].tolist()
    assert rings and set(rings) <= set(on_show)


def test_undo_keeps_the_sides_of_a_scrimmage_even(player):
    player.click("Scrimmage")
    player.click("Depot")
    player.click("Tool: crate")
    player.drag_in_arena((200, 200))
    player.click("Side")
    player.press("ctrl+z")
    assert (player.drill.level.side, len(player.drill.level.enemy_units())) == (10, 10)


def test_a_crate_and_a_pit_are_placed_in_a_drill_and_undone(drilling):
    drilling.click("Tool: crate")
    drilling.drag_in_arena((200, 200))
    drilling.click("Tool: pit")
    drilling.drag_in_arena((600, 600), (700, 720))
    drilling.wait(2)
    arena = drilling.drill.arena
    assert arena.crates.size and arena.level.pit_at((650, 650))
    drilling.press("ctrl+z", "ctrl+z")
    drilling.wait(1)
    assert not (arena.crates.size or arena.level.pit)


def test_the_level_editor_saves_crates_and_pits(player):
    player.click("Level editor")
    camera = player.top.find("Arena").viewport.camera
    player.click("Tool: crate")
    player.drag(camera.to_screen(200, 200))
    player.click("Tool: pit")
    player.drag(camera.to_screen(600, 300), camera.to_screen(700, 400))
    player.save_as("Yard")
    level = load_level(levels_folder() / "yard.toml")
    assert ([each.at for each in level.crate], level.pit_at((650, 350))) == ([(200, 200)], True)


def test_a_group_is_sent_to_another_station_before_a_battle(player):
    player.click("Battle")
    player.click("Blue: start 1")
    player.pick("Start in front")
    player.click("Start")
    units, [home, _] = player.top.playback.units, player.top.recording.level.spawn
    assert len(units) == 24 and units["x"][:12].mean() > home.at[0] + 60


def test_the_player_spars_with_any_kit(player):
    player.click("Spar")
    player.click("Your kit: bat")
    player.click("Start")
    assert player.top.sparring.match.world.loadouts[3].kit == "bat"
    player.click("Your kit: long-gun")
    player.hold("space")
    player.wait(8)
    me = player.top.sparring.match.world.units[3]
    assert me.weapon.range == 500 and player.top.sparring.match.world.life(3).shots > 0


def test_the_level_editor_warns_of_a_spawn_in_a_pit(player):
    player.click("Level editor")
    camera, (x, y) = player.top.find("Arena").viewport.camera, player.top.draft.level.spawn[0].at
    player.click("Tool: pit")
    player.drag(camera.to_screen(x - 75, y - 75), camera.to_screen(x + 75, y + 75))
    assert "A spawn is in a pit" in player.words()
