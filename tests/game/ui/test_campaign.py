from game.storage import campaign
from game.training.missions import MissionScore
from game.ui.screens.campaign import CampaignScreen
from tests.game.ui.test_saving import saved_names


def test_the_first_lesson_leads_to_a_star_and_the_squad_goes_on_to_the_next_mission(player):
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
    player.hold("space")
    for _ in range(120):
        if player.top is player.screen:
            player.wait(1)
    player.let_go("space")
    assert (player.top.title, "First" in saved_names()) == ("Mission complete", True)

    births = player.session.squad.population.births
    player.click("Next mission")
    assert player.screen.mission is campaign.missions()[1]
    assert player.session.squad.population.births == births

    player.restart()
    player.click("Play")
    assert isinstance(player.top, CampaignScreen)
    assert list(player.top.stars) == [campaign.missions()[0].key]


def controls(player):
    return {widget.name for widget in player.top.widgets if widget.focusable}


def test_the_last_boss_has_an_ending_of_its_own(player):
    player.click("Play")
    player.press("escape")
    player.click("13. Boss: challenger")
    player.click("Go")
    player.session.attempt.record(MissionScore(1.0, 3, "Won"))
    player.wait(0.2)
    assert (player.top.title, player.top.stars) == ("The last boss is beaten!", 3)
    player.assert_tidy()
    player.click("To the campaign")
    assert player.top.stars == {"challenger": 3}


def test_every_mission_opens_with_its_briefing_and_hints_and_none_is_locked(player):
    player.drawn = False
    player.click("Play")
    player.press("escape")
    for number, mission in enumerate(campaign.missions()[1:], 2):
        player.click(f"{number}. {mission.level.name}")
        assert mission.spec.briefing in player.top.text
        player.click("Go")
        player.assert_tidy()
        player.click("Hint")
        assert player.top.text == mission.spec.hints[0]
        player.press("escape", "escape")


def test_damaged_progress_is_left_alone_until_the_player_agrees(player, home):
    campaign.progress_path().parent.mkdir()
    campaign.progress_path().write_text("{")
    player.click("Play")
    assert str(campaign.progress_path()) in player.top.text
    player.click("Go on without it")
    assert [path.read_text() for path in (home / "trash").iterdir()] == ["{"]


def test_a_platoon_is_sent_to_a_point_and_takes_it(player):
    player.click("Territory")
    player.slide("The enemy: soldiers", 1)
    player.click("Start")
    battle = player.top.battle
    player.press("1", "c", "2", "c", "3", "c", "space")
    player.wait(25)
    assert (battle.holders[2], battle.score[0] > 0) == (0, True)
