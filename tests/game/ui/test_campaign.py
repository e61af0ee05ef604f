from game.storage import campaign, library
from game.storage.campaign import mission_named
from game.storage.teams import save_team
from game.training.missions import Star
from game.ui.screens.campaign import CampaignScreen
from tests.game.ui.test_saving import saved_names
from tests.helpers import own, shipped


def open_map(player):
    """With every mission open."""
    campaign.award(mission_named("old-guard"), {Star.TWIST}, own("rookies", name="Winners"))
    player.click("Play")


def open_mission(player, name):
    open_map(player)
    player.click(name)
    player.click("Start with recruits")


def follow_the_lesson(player):
    player.click("Play")
    lesson = player.session.lesson
    player.wait(3)
    assert len(lesson) == 5  # it waits for the player
    assert controls(player) == {"Approach the enemy", "Skip", "Back", "Help", "Arena"}
    player.slide("Approach the enemy", 1)
    for _ in range(60):
        if len(lesson) > 3:
            player.wait(1)
    assert lesson[0].control == "Save"  # within a minute
    assert {"Save", "Play", "Max"} & controls(player) == {"Save", "Max"}
    player.save_as("First")
    player.click("Play")


def test_a_soldier_can_be_looked_into_during_the_first_lesson(player):
    player.click("Play")
    player.press("b")
    assert player.top.find("Favourite")
    player.assert_tidy()
    player.press("escape")
    assert not player.top.find("Page: Families")


def test_the_first_lesson_leads_to_three_stars_and_the_next_briefing(player):
    follow_the_lesson(player)
    player.hold("space")
    for _ in range(120):
        if player.top is player.screen:
            player.wait(1)
    player.release_input("space")
    assert (player.top.title, "First" in saved_names()) == ("Mission complete", True)
    births = player.session.squad.population.births
    player.click("Next")
    assert player.top.title == campaign.missions()[1].level.name

    player.restart()
    player.click("Play")
    assert isinstance(player.top, CampaignScreen)
    assert player.top.stars == {"lesson": set(Star)}
    player.click("3. The far target")
    player.press("escape")
    player.click("6. The wall")
    assert player.stack.message == "Beat “The rookies” to open it."
    player.click("1. First lesson")
    player.click("Carry on")
    assert player.session.squad.population.births == births


def test_dying_in_the_first_lesson_without_downing_anyone_earns_no_third_star(player):
    follow_the_lesson(player)
    before = player.drill.arena.tick
    player.wait(1)
    assert player.drill.arena.tick == before  # nobody moves until the player does
    player.hold("d")
    for _ in range(120):
        player.wait(1 * (player.top is player.screen))
    assert player.top is not player.screen
    assert campaign.load_stars() == {"lesson": {Star.GOAL, Star.PAR}}


def test_a_win_that_was_not_on_screen_can_be_watched(player):
    open_mission(player, "3. The far target")
    player.slide("Approach the enemy", 1)
    player.slide("Hit the enemy", 1)
    player.press("4")
    player.drawn = False
    player.wait_until(lambda: player.top is not player.screen)
    player.click("Watch the test")
    assert player.top.watched.exam.level.lifetime == 18  # and not the 6 s of the practice


def controls(player):
    return {widget.name for widget in player.top.widgets if widget.focusable}


def test_the_army_that_is_mustered_is_the_one_that_fights(player):
    for name in ("elite-rifles", "elite-long-guns"):
        library.add(own(name))
    open_mission(player, "17. A mixed army")
    session = player.session
    player.click("To battle")
    for name in ("elite-rifles", "elite-long-guns"):
        player.click("Call up veterans")
        player.pick(shipped(name).name)
    player.assert_tidy()
    sliders = [each.name for each in player.top.widgets if each.focusable][:3]
    player.slide(sliders[0], 0)
    player.slide(sliders[1], 6)
    player.click("To battle")
    recording = player.top.recording
    assert sorted(recording.kits[: recording.split]) == ["long-gun"] * 6 + ["rifle"] * 6
    assert player.top.pace.paused
    player.click("Max")
    player.wait_until(lambda: player.top.at_end)
    player.wait(0.1)
    while not session.series.over:
        player.press("return")
        player.click("Max")
        player.wait_until(lambda: player.top.at_end)
        player.wait(0.1)
    player.click("Done")
    player.wait(0.1)
    assert (player.top.title, Star.PAR in player.top.earned) == ("Boss beaten!", False)
    player.assert_tidy()


def test_a_lost_battle_is_drilled_with_one_key(player):
    open_mission(player, "5. The rookies")
    player.click("To battle")
    assert player.top.pace.paused
    player.click("Max")
    player.wait_until(lambda: player.top.at_end)
    player.wait(0.1)
    player.assert_tidy()
    player.press("d")
    player.wait(0.5)
    assert player.drill.level.name.startswith("The rookies at ")
    assert player.drill.learning
    player.press("ctrl+z")
    assert player.drill.level.name == "The rookies"


def test_a_built_in_team_is_turned_away_with_the_reason(player):
    library.add(shipped("challenger-2011"))
    open_map(player)
    player.click("21. The old guard")
    player.click("Bring veterans")
    player.pick(shipped("challenger-2011").name)
    assert "trained from recruits" in player.top.text


def test_a_campaign_squad_saved_as_squad_json_is_offered_as_veterans(player):
    save_team(
        own("skirmishers", name="Old hands"), campaign.progress_path().with_name("squad.json")
    )
    open_map(player)
    player.click("6. The wall")
    player.click("Bring veterans")
    player.pick("Old hands")
    assert (player.session.squad.name, player.drill.level.name) == ("Old hands", "The wall")


def test_the_last_boss_has_an_ending_of_its_own(player):
    stars = {each.key: set(Star) for each in campaign.missions()[:-1]}
    for key, earned in stars.items():
        campaign.award(mission_named(key), earned, own("rookies"))
    player.click("Play")
    player.click("21. The old guard")
    player.click("Start with recruits")
    player.session.attempt.stars = {Star.GOAL}
    player.wait(0.2)
    assert player.top.title == "The last boss is beaten!"
    player.assert_tidy()
    player.click("Next")
    assert player.top.stars["old-guard"] == {Star.GOAL}


def test_every_mission_has_a_tidy_briefing_screen_and_hint(player):
    player.drawn = False
    open_map(player)
    player.assert_tidy()
    for number, mission in enumerate(campaign.missions()[1:], 2):
        player.click(f"{number}. {mission.level.name}")
        assert player.top.text == mission.spec.briefing
        player.assert_tidy()
        player.click("Take command" if mission.issued else "Start with recruits")
        player.assert_tidy()
        player.click("Hint")
        sliders = {"win": bool(mission.opponent)} | mission.level.rewards
        assert ("Nothing is rewarded" in player.top.text) != any(sliders.values())
        player.press("escape", "escape")


def test_damaged_progress_is_left_alone_until_the_player_agrees(player, home):
    campaign.progress_path().parent.mkdir()
    campaign.progress_path().write_text("{")
    player.click("Play")
    assert str(campaign.progress_path()) in player.top.text
    player.click("Go on without it")
    assert [path.read_text() for path in (home / "trash").iterdir()] == ["{"]
