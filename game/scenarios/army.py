"""Armies: teams mixed from several others."""

from collections.abc import Sequence

from game.scenarios.crew import first
from game.scenarios.team import Team, TrainingSettings


def mix(name: str, parts: Sequence[tuple[Team, int]]) -> Team:
    """The best so many of each team, with all their milestones.

    They are interleaved, so that a battle which fields only the first few keeps the proportions.
    """
    ranked = [
        ((rank + 0.5) / count, genome)
        for team, count in parts
        for rank, genome in enumerate(first(count, team.genomes))
    ]
    genomes = tuple(genome for _, genome in sorted(ranked, key=lambda pair: pair[0]))
    lessons = tuple(lesson for team, count in parts if count for lesson in team.lessons)
    return Team(
        name=name,
        genomes=genomes,
        lessons=lessons,
        rivals={name: genomes for team, _ in parts for name, genomes in team.rivals.items()},
        settings=TrainingSettings(population=len(genomes)),
    )
