"""Every file format, with the steps that upgrade each released version of it to the current one.

Nothing outside this package knows what an earlier version of a file looks like. To change a format
in a way that an earlier release could not read, append a step to the format, and add a file of the
previous version to `tests/fixtures`.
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
# Each team in an arms race is a whole team document, which `TEAM_FORMAT` upgrades.
ARMS_RACE_FORMAT = Format("arms race", "arms race", (player.drop_rival_notes,))
PLAN_FORMAT = Format("plan", "plan", ())
CODE_FORMAT = Format("code", "team code", ())
MEMBERSHIP_FORMAT = Format("membership", "club membership", ())
RECIPE_FORMAT = Format("recipe", "recipe", ())
