"""The help that F1 shows for the drill screen."""

from game.play.session import TrainingSession
from game.ui.views import viewport
from game.ui.widgets.layer import Help
from game.ui.widgets.time_controls import TIME_KEYS
from game.worlds.levels import MeleeLevel, ScrimmageLevel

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
    "In a scrimmage they meet their own past champions, and any teams that you add under "
    "Opponents. Recruits are judged as soldiers, and later as whole sides of one brain. Battles "
    "field the proven line-up, which a challenger must beat."
)
_MELEE = (
    "Here each brain commands a team of four against the bot. In Fight it swings a bat, and in "
    "Flight it tries to get away. The row under Progress is its speed, which rises as they improve."
)
_KEYS = {
    "P": "Take or leave the enemy's seat",
    **TIME_KEYS,
    "H": "Hide or show the panels",
    "E": "Evolution on or off",
    "M": "Set a milestone",
    "Ctrl+T": "Test the squad, and watch who fails",
    "T": "Trade-offs: train without weights",
    "Ctrl+S, Ctrl+O": "Save, load",
    "B, N": "Select the best, or the next by rank",
    "K, R": "Keep as a favourite; rename",
    "Y": "Compare the squad with how it began",
    "X, C": "Replace this soldier; copy it to all",
    "Ctrl+Z": "Undo",
}
_ARENA_KEYS = {
    "F": "Follow the selected soldier",
    "Delete": "Delete what the cursor is on",
    **viewport.KEYS,
}


def help_for(session: TrainingSession) -> Help:
    """Return the help for the session's current drill, listing only the keys that work in it."""
    level = session.drill.level
    keys = {key: does for key, does in _KEYS.items() if not (key == "T" and session.timed)}
    if isinstance(level, MeleeLevel):
        return Help(_TRAINING + _MELEE, keys)
    about = _SCRIMMAGE if isinstance(level, ScrimmageLevel) else _DRILL
    return Help(_TRAINING + about, keys | _ARENA_KEYS)
