"""Armies: teams mixed from several others."""

from collections.abc import Sequence

from game.control.brains import fill_slots
from game.training.team import Team, TrainingSettings


def mix(name: str, parts: Sequence[tuple[Team, int]]) -> Team:
    """The best so many of each team, with all their milestones.

    They are interleaved, so that a battle which fields only the first few keeps the proportions.
    """
    ranked = [
        ((rank + 0.5) / count, genome)
        for team, count in parts
        for rank, genome in enumerate(fill_slots(count, team.genomes))
    ]
    genomes = tuple(genome for _, genome in sorted(ranked, key=lambda pair: pair[0]))
    milestones = tuple(milestone for team, count in parts if count for milestone in team.milestones)
    return Team(
        name=name,
        genomes=genomes,
        milestones=milestones,
        rivals={name: genomes for team, _ in parts for name, genomes in team.rivals.items()},
        settings=TrainingSettings(population=len(genomes)),
    )
