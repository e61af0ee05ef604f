"""What F1 says of the drill screen."""

from game.ui.views import viewport
from game.ui.widgets.layer import Help
from game.worlds.levels import Level, ScrimmageLevel

_TRAINING = (
    "Each soldier's life is scored by your sliders, and the worst keep being replaced by children "
    "of the best. Set a milestone to keep a skill, and press the drill's name to teach the same "
    "squad another. "
)
_DRILL = (
    "Soldiers live in small groups, and where something shoots back each pair has its own copy of "
    "it. Under Set-up, Shuffle redraws the arena and Senses takes senses away."
)
_SCRIMMAGE = (
    "In a scrimmage a life is one small battle, and several go on at once. They meet their own "
    "past champions, and any teams that you add under Opponents."
)
_KEYS = {
    "P": "Take or leave the enemy's seat",
    "Space, .": "Pause; advance one tick",
    "1 2 3 4": "Speed: 1×, 4×, 16×, flat out",
    "H": "Hide or show the panels",
    "E": "Evolution on or off",
    "M": "Set a milestone",
    "Ctrl+T": "Test the squad, and watch who fails",
    "T": "Trade-offs: train without weights",
    "Ctrl+S, Ctrl+O": "Save, load",
    "B, N": "Select the best, or the next by rank",
    "K, R": "Keep as a favourite; rename",
    "Y": "Then and now",
    "X, C": "Smite, converge",
    "F": "Follow the selected soldier",
    "Ctrl+Z": "Undo",
    "Delete": "Delete what the cursor is on",
    **viewport.KEYS,
}


def help_for(level: Level) -> Help:
    """On this level."""
    return Help(_TRAINING + (_SCRIMMAGE if isinstance(level, ScrimmageLevel) else _DRILL), _KEYS)
