"""The built-in levels and teams, in the order in which menus offer them."""

from typing import NamedTuple

DRILLS = (
    *("flag", "enemy", "wall", "maze", "range", "gauntlet", "sentry", "crossfire", "hold"),
    *("fight", "flight", "fight-or-flight"),
)
BATTLE_MAPS = ("parade", "depot", "causeway", "warren", "lumberyard", "rooftop")
"""The maps that Arms race and `lab tactics` go round."""
MAPS = (
    *(*BATTLE_MAPS, "field", "pillars", "gates", "crossroads"),
    *("outposts", "three-hills", "bridges", "nero-2011"),
)

EASY_TEAM = "rookies"
HARD_TEAMS = {"rifle": "rifles", "long-gun": "long-guns", "bat": "bats"}
"""The strongest with each kit."""


class OpponentLabel(NamedTuple):
    """How a menu presents an opponent."""

    rank: str
    about: str


TACTICS_TEAMS = {
    "rookies": OpponentLabel("Easy", "They walk up and shoot, and never step aside."),
    "brutes": OpponentLabel("Easy", "They run straight at you with bats."),
    "stormers": OpponentLabel("Medium", "They rush in to point-blank range."),
    "flankers": OpponentLabel("Medium", "They fan out, and come at you from the sides."),
    "lurkers": OpponentLabel("Medium", "They stop at walls and crates, and fire from there."),
    "kiters": OpponentLabel("Hard", "They back away, and keep you at the end of their range."),
    "rifles": OpponentLabel("Hard", "They dodge, and lead their shots. Long guns beat them."),
    "long-guns": OpponentLabel("Hard", "They pick you off from afar. Bats beat them."),
    "bats": OpponentLabel("Hard", "They swing, and step back to recover. Rifles beat them."),
    "wardens": OpponentLabel("Territory", "They go to their flag and hold it."),
    "chargers": OpponentLabel("Easy", "They run straight at you, firing wildly."),
    "skirmishers": OpponentLabel("Medium", "They keep moving, and spread out."),
    "marksmen": OpponentLabel("Easy", "They hunt you down, but neither lead nor dodge."),
    "sentinels": OpponentLabel("Territory", "They go to their flag, stay there, and shoot."),
    "challenger-2011": OpponentLabel("2011 rules", "One brain, bred in a league on the 2011 map."),
}
PACKS = {
    "cubs": OpponentLabel("Easy pack", "They have only ever met a foe who stands still."),
    "jackals": OpponentLabel("Medium pack", "They rush you, and do not mind being hit."),
    "wolves": OpponentLabel(
        "Baiting pack", "One baits you, and the rest come from behind. Easy to outrun."
    ),
    "dingoes": OpponentLabel(
        "Hard pack", "They back away from a bat, and cut off anyone who runs."
    ),
    "hyenas": OpponentLabel("Hardest pack", "They close in from all sides. No escape is known."),
}
"""For Fight or Flight."""

PACK_LADDERS = {
    "fight": ("cubs", "jackals", "dingoes", "hyenas"),
    "flight": ("cubs", "wolves", "jackals", "dingoes"),
}
"""By task, those who can be beaten, easiest first. In Fight, wolves scatter before they fall."""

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
"""The duel's opponents by their names on the command line, each with its name in the window."""

DUEL_LADDER = tuple(key for key in DUELLISTS if key != "annbot")
"""In order of how many of a person's habits they beat."""
