"""The built-in maps and teams of the `tactics` rules, in the order in which menus offer them."""

BATTLE_MAPS = ("parade", "depot", "causeway", "warren", "lumberyard", "rooftop")

EASY_TEAM = "rookies"
HARD_TEAMS = {"rifle": "rifles", "long-gun": "long-guns", "bat": "bats"}
"""The strongest with each kit."""

TACTICS_TEAMS = {
    "rookies": "Easy, rifles. They walk up and shoot, and never step aside.",
    "brutes": "Easy, bats. They run straight at you.",
    "stormers": "Medium, rifles. They rush in to point-blank range.",
    "flankers": "Medium, rifles. They fan out, and come at you from the sides.",
    "lurkers": "Medium, long guns. They stop at walls and crates, and fire from there.",
    "kiters": "Hard, rifles. They back away, and keep you at the end of their range.",
    "rifles": "Hard, rifles. They dodge, and lead their shots. Long guns beat them.",
    "long-guns": "Hard, long guns. They pick you off from afar. Bats beat them.",
    "bats": "Hard, bats. They swing, and step back to recover. Rifles beat them.",
    "wardens": "Rifles. They go to their flag and hold it. Made for territory battles.",
}
