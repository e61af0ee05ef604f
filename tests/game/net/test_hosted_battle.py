from game.modes.spec import MatchSpec
from game.net.live.hosted_battle import COUNTDOWN, HostedBattle
from game.storage.levels import built_in_map
from game.storage.library import built_in_team


def test_a_guest_who_confirms_a_moment_late_still_gets_the_whole_countdown():
    side = built_in_team("rifles").side(3)
    battle = HostedBattle(1, MatchSpec(built_in_map("parade"), (side, side), 0), 0.0, False)
    battle.advance(0.01, missing=[1])
    battle.advance(0.2, missing=[])
    assert (battle.tick, battle.countdown(0.2)) == (0, COUNTDOWN)
    battle.advance(COUNTDOWN + 0.01, missing=[])
    assert battle.tick == 1
