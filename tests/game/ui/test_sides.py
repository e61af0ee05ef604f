"""The drill screen while sides are judged."""

from game.play.session import TrainingSession
from game.storage.levels import load_level
from game.training.drills.sides import SideDrill
from game.training.drills.starting import start_drill
from game.training.line_ups import round_ticks
from game.training.squad import Squad
from game.ui.screens.drill.screen import DrillScreen
from tests.helpers import own


def test_the_player_watches_any_side_and_chooses_what_is_judged(player, rng):
    level = load_level("depot").changed(group=3)
    session = TrainingSession(start_drill(Squad(own("rifles"), rng), level))
    player.stack.show(DrillScreen(player.stack, session))
    drill = session.drill
    drill.tick_for(round_ticks(drill.level))
    player.press("space")
    assert "of 12 new brains won" in player.words()
    player.assert_tidy()
    player.click("Side 12")
    assert (
        session.selected
        == drill.shown
        == min(drill.results, key=lambda n: drill.results[n].life.lead)
    )
    assert player.top.pane.view.arena is drill.arena
    player.click("Judge")
    player.pick("Soldiers")
    assert not isinstance(session.drill, SideDrill) and "won" not in player.words()
