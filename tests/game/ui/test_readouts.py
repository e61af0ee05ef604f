"""What the screens say about a battle, and that their buttons stay put while they say it."""

import pytest

from game.modes.playback import Playback
from game.storage import library
from game.storage.levels import built_in_level
from game.storage.replays import load_replay
from game.training.drills.starting import as_drill
from game.training.missions import Star
from game.ui import theme
from game.ui.pace import Pace
from game.ui.views import props
from game.ui.views.arena import ArenaView
from game.ui.widgets.base import now
from tests.game.ui.test_arms_race import open_with
from tests.game.ui.test_campaign import open_mission
from tests.helpers import FIXTURES, new_drill, own, shipped


def places(player):
    player.top.refit(player.stack.canvas)
    return {each.name: tuple(each.rect) for each in player.top.widgets if each.focusable}


@pytest.mark.parametrize(
    "name", ["3. The far target", "5. The rookies", "9. Two skills", "11. Fight"]
)
def test_a_missions_buttons_stay_where_they_are(player, name):
    open_mission(player, name)
    session, before = player.session, places(player)
    session.scores.work(2000)
    if session.scores.forecast:
        session.scores.forecast.complete()
    assert "Testing…" not in player.words() and "No forecast" not in player.words()
    assert places(player) == before
    session.credit({Star.GOAL, Star.PAR})
    player.wait(0.1)
    assert "Twist" in player.words()
    assert places(player) == before
    player.assert_tidy()


def test_a_drills_buttons_stay_where_they_are(player):
    player.click("Enemy")
    player.session.switch_to(built_in_level("depot"))
    player.wait(0.1)
    before = places(player)
    player.session.scores.work(2000)
    assert "Testing…" not in player.words()
    assert places(player) == before


def test_the_army_dialog_forecasts_the_army_as_it_is_picked(player):
    library.add(own("long-guns"))
    open_mission(player, "5. The rookies")
    player.click("Army")
    player.click("Call up veterans")
    player.pick(shipped("long-guns").name)
    before, squad = places(player), next(each for each in player.top.widgets if each.focusable)
    player.slide(squad.name, 0)
    player.wait(0.1)
    wins, battles = player.session.scores.forecast.record
    assert f"You win {wins} of 20 full battles" in player.words()
    assert wins > battles / 2  # the mission's own recruits would win none
    assert places(player) == before


def test_arms_race_fields_previews_and_forecasts_a_newly_trained_kit(player):
    open_with(player, "long-guns")
    before = places(player)
    player.wait(0.1)
    assert "Your army wins 20 of 20 full battles" in player.words()
    player.click("Train: bat")
    player.slide("Hit the enemy", 1)
    player.wait(0.2)
    player.click("Done training")
    player.wait(0.1)
    previewed = player.top._preview.view.arena
    assert [each.kit for each in previewed.loadouts[: previewed.split]] == ["bat"] * 12
    assert "Your army wins 0 of 20 full battles" in player.words()
    assert before.items() <= places(player).items()


def test_the_player_can_train_while_the_rival_does(player):
    open_with(player, "long-guns", won=1, to_answer=own("long-guns"))
    screen, asked = player.top, []
    player.stack.errands["Arms race"].runner.advance = asked.append  # in place of a worker process
    assert "0 of at most 15 lessons" in player.words()
    assert not now(player.find("Fight").enabled)
    player.click("Train: bat")
    asked.clear()
    player.wait(0.1)
    assert (player.top is not screen, bool(asked)) == (True, True)
    assert player.session.scores.forecast.complete() is None


def test_every_start_in_a_drill_is_marked_in_the_players_colour(player, monkeypatch):
    def markers(scene):
        drawn, canvas = [], player.stack.canvas
        monkeypatch.setattr(props.art, "draw", lambda _, name, *a, **k: drawn.append((name, k)))
        ArenaView(scene, player.stack.motion_policy(Pace())).show(canvas, canvas.rect)
        return [options["paint"] for name, options in drawn if name == "yard/spawn"]

    depot = built_in_level("depot")
    assert (
        markers(new_drill(as_drill(depot).changed(spawn=depot.spawn * 2)).arena) == [theme.OURS] * 4
    )
    replay = load_replay(next(FIXTURES.rglob("replay-format-2.replay")))
    assert markers(Playback(replay)) == [theme.OURS, theme.THEIRS]


def watch_to_the_end(player):
    player.press("4")
    player.wait_until(lambda: player.top.at_end)
    player.wait(0.1)


def test_drill_this_from_the_battle_screen_forecasts_that_battle(player):
    player.click("Battle")
    player.click("Start")
    player.press("d")
    record = player.session.scores.forecast.complete()
    assert f"You win {record} full battles" in player.words()
    player.assert_tidy()


def test_a_missions_hint_reviews_its_battle_and_starts_the_lesson(player):
    open_mission(player, "5. The rookies")
    player.wait_until(player.session.hint)
    player.click("Hint")
    player.wait_until(lambda: now(player.find("Train that").enabled))
    player.assert_tidy()
    player.click("Train that")
    assert player.drill.level.rewards["win"] == 1 and "They now train" in player.stack.message
