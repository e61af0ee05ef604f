"""The duel's trainers by name."""

from game.training.trainers.duel.annbot import AnnBotTrainer
from game.training.trainers.duel.champion import ChampionTrainer, GrandmasterTrainer
from game.training.trainers.duel.trainer import DuelTrainer, FighterPopulation

DUEL_TRAINERS: dict[str, type[DuelTrainer]] = {
    "annbot": AnnBotTrainer,
    "champion": ChampionTrainer,
    "grandmaster": GrandmasterTrainer,
}


def trainer_of(fighter: FighterPopulation) -> str:
    """Return the name of the trainer whose networks have the same controls as this fighter."""
    style = fighter.contender.style
    return next(name for name, trainer in DUEL_TRAINERS.items() if trainer.style == style)
