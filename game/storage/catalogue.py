"""The built-in levels and teams, in the order in which menus offer them."""

from typing import NamedTuple

DRILLS = (
    *("flag", "enemy", "wall", "maze", "range", "gauntlet", "sentry", "crossfire", "hold"),
    *("turret", "two-turrets", "rovers"),
    *("fight", "flight", "fight-or-flight"),
)
BATTLE_MAPS = ("parade", "depot", "causeway", "warren", "lumberyard", "rooftop")
"""The maps that `lab tactics` and `lab review` cycle through."""
SCRIMMAGE_MAPS = (*BATTLE_MAPS, "three-lanes", "quarry")
"""The maps of the Scrimmage page and of Arms race."""
MAPS = (
    *(*SCRIMMAGE_MAPS, "field", "pillars", "gates", "crossroads"),
    *("outposts", "three-hills", "bridges", "nero-2011"),
)

EASY_TEAM = "rookies"
HARD_TEAMS = {"rifle": "rifles", "long-gun": "long-guns", "bat": "bats"}
"""A strong built-in team for each kit. Only the elite team of that kit is stronger."""


class OpponentLabel(NamedTuple):
    """The text that a menu shows for an opponent: a tag such as "Easy", and a description."""

    rank: str
    about: str


TACTICS_TEAMS = {
    "rookies": OpponentLabel("Easy", "They walk up and shoot, and never step aside."),
    "brutes": OpponentLabel("Easy", "They run straight at you with bats."),
    "stormers": OpponentLabel("Medium", "They rush in to point-blank range."),
    "flankers": OpponentLabel("Medium", "They fan out, and come at you from the sides."),
    "lurkers": OpponentLabel("Medium", "They stop at walls and crates, and fire from there."),
    "kiters": OpponentLabel("Hard", "They back away, and keep you at the end of their range."),
    "campers": OpponentLabel("Medium", "They wait for you, and move only when they must."),
    "rifles": OpponentLabel("Hard", "They dodge, lead their shots, and hold a line."),
    "long-guns": OpponentLabel("Hard", "They pick you off from afar."),
    "bats": OpponentLabel("Hard", "They close in behind their shields, and swing."),
    "elite-rifles": OpponentLabel("Hardest", "Rifles with five hours of training."),
    "elite-long-guns": OpponentLabel("Hardest", "Long guns that have trained among walls too."),
    "elite-bats": OpponentLabel("Hardest", "Bats that have trained against every kit."),
    "wardens": OpponentLabel("Territory", "They go to their flag and hold it."),
    "chargers": OpponentLabel("Easy", "They run straight at you, firing wildly."),
    "skirmishers": OpponentLabel("Medium", "They keep moving, and spread out."),
    "marksmen": OpponentLabel("Easy", "They hunt you down, but never dodge."),
    "sentinels": OpponentLabel("Territory", "They go to their flag, stay there, and shoot."),
    "challenger-2011": OpponentLabel("2011 rules", "Copies of one brain, trained on the 2011 map."),
}
LADDER_TEAMS = tuple(TACTICS_TEAMS)[:13]
"""The teams that take part in a club's seasons as yardsticks, from the easy to the hardest."""

PACKS = {
    "jackals": OpponentLabel("Easy pack", "They do not mind being hit, and are easy to outrun."),
    "coyotes": OpponentLabel("Medium pack", "They cut off anyone who runs in a straight line."),
    "dingoes": OpponentLabel("Hard pack", "Running for the widest gap will not get you out."),
    "hyenas": OpponentLabel("Hardest pack", "They close in from all sides, and leave few gaps."),
    "cubs": OpponentLabel("Harmless pack", "They have only ever met a foe who stands still."),
    "wolves": OpponentLabel(
        "Baiting pack", "One baits you, and the rest come from behind. Easy to outrun."
    ),
}
"""The built-in teams for Fight or Flight, which are called packs."""

PACK_LADDER = "jackals", "coyotes", "dingoes", "hyenas"
"""The packs that are meant for a person to beat, easiest first."""

DUELLISTS = {
    "brawler": (
        "Brawler",
        OpponentLabel("Easy", "A tiny brain that crouches and waits. Walk up to it."),
    ),
    "script": ("Jumper", OpponentLabel("Easy", "Jumps in and kicks, always the same way.")),
    "random": (
        "Button masher",
        OpponentLabel("Easy", "Presses buttons. Guard, and then hit back."),
    ),
    "champion": (
        "Champion",
        OpponentLabel("Medium", "Bred against bots, so simple tricks can beat it."),
    ),
    "predictor": (
        "Mind reader",
        OpponentLabel("Medium", "Remembers what you did at each distance."),
    ),
    "lookahead": ("Punisher", OpponentLabel("Hard", "Takes every sure hit that you offer.")),
    "mcts": ("Planner", OpponentLabel("Hard", "Tries out many futures before each move.")),
    "mcts-ranged": (
        "Tactician",
        OpponentLabel("Hard", "Plans by distance, and jumps out of corners."),
    ),
    "grandmaster": (
        "Grandmaster",
        OpponentLabel("Hardest", "Reads your habits. Mix your moves up."),
    ),
    "annbot": (
        "Novice",
        OpponentLabel("Practice", "A tiny brain that never learned to fight."),
    ),
}
"""The duel's opponents, keyed by command-line name. Each has its name in the window and a label."""

DUEL_LADDER = tuple(key for key in DUELLISTS if key != "annbot")
"""The duel's opponents from easiest to hardest, by how many typical player habits they beat."""
