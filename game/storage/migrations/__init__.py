"""Every stored format, with the chain of steps that brings each released version up to today's.

Nothing outside this package knows what an older file looked like. To change a format so that an
older release could not read it, append a step to its chain, and add a file of the old version to
`tests/fixtures`.
"""

from game.storage.migrations import levels, player, replays, teams
from game.storage.migrations.chain import Format, unchanged

TEAM_FORMAT = Format("squad", "team", (unchanged, teams.record_rules_and_kits))
LEVEL_FORMAT = Format("level", "level", (unchanged, levels.keep_one_set_of_rules))
REPLAY_FORMAT = Format("replay", "replay", (replays.add_props, replays.merge_props))
FIGHTER_FORMAT = Format("fighter", "fighter", (unchanged,))
NEMESIS_FORMAT = Format("nemesis", "nemesis", (unchanged,))
PROGRESS_FORMAT = Format("progress", "record of progress", (player.name_the_stars,))
SETTINGS_FORMAT = Format("settings", "settings file", (player.add_music_volume,))
LADDERS_FORMAT = Format("ladders", "record of ladders", ())
# Each team in a run is a whole team document, which goes through the team's own chain.
ARMS_RACE_FORMAT = Format("arms race", "arms race", (unchanged,))
