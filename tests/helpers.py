"""What several test modules share."""

import dataclasses
import functools
import os
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from evolution import Genome, MutationSettings, mutate
from game.control.brains import Soldier
from game.lab.hand_wired import wired as wired
from game.modes.match import Match
from game.modes.spec import MatchSpec, Side, draw_seed
from game.storage.levels import load_level
from game.storage.library import built_in_teams
from game.storage.teams import load_team
from game.training.drills.starting import drill_recruits
from game.training.evaluation import evaluate
from game.training.learners import MIRRORED
from game.worlds.levels import DrillLevel
from game.worlds.pieces import Enemy, EnemyKind, Spawn

ROOT = Path(__file__).parents[1]
FIXTURES = ROOT / "tests" / "fixtures"
RESTLESS = MutationSettings(add_neuron=0.25, add_link=0.5, delayed_share=0.3)


def grown(rng, steps=30, senses=("a", "b", "c"), actions=("x", "y"), **options):
    """A genome with hidden neurons, delayed links and disabled links."""
    genome = Genome.dense(senses, actions, rng, **options)
    for _ in range(steps):
        genome = mutate(genome, rng, RESTLESS)
    return genome


def same_genes(first, second):
    return (
        (first.senses, set(first.actions), first.activation)
        == (second.senses, set(second.actions), second.activation)
        and first.neuron_genes() == second.neuron_genes()
        and first.link_genes() == second.link_genes()
    )


def level_with(**fields):
    return DrillLevel(**{"name": "Test", "spawn": (Spawn((400.0, 400.0)),), **fields})


def enemy(kind, x, y, scatter=0.0):
    return Enemy((float(x), float(y)), scatter, kind=EnemyKind(kind))


def new_drill(level, seed=0, learner=MIRRORED, **settings):
    level = load_level(level) if isinstance(level, str) else level
    rng = np.random.default_rng(seed)
    return drill_recruits("Test", level, replace(learner, **settings), rng)


def with_rifles(genomes):
    return list(map(Soldier, genomes))


def match_of(level, first, second, rng):
    """A battle between two lists of soldiers, who have no names of their own."""
    sides = Side("A", tuple(first)), Side("B", tuple(second))
    return Match(MatchSpec(level, sides, draw_seed(rng)))


def rivals_in(drill):
    """The brains of a drill's enemy teams."""
    teams = [each for each in drill.simulation.controllers[1:] if hasattr(each, "genomes")]
    return [genome for team in teams for genome in team.genomes]


def run_for(drill, seconds):
    for _ in range(round(30 * seconds)):
        drill.tick()
    return drill


@functools.cache
def flag_team():
    """A squad that has learned the flag drill, with a milestone."""
    drill = run_for(new_drill("flag"), 150)
    drill.squad.set_milestone(drill.level)
    return drill.team()


@functools.cache
def shipped(name):
    return load_team(built_in_teams()[name])


def own(built_in, **fields):
    """A built-in team, as if the player had trained it."""
    return dataclasses.replace(shipped(built_in), borrowed=False, **fields)


def share_of(team, level, field):
    level = load_level(level) if isinstance(level, str) else level
    lives = evaluate(team, level, np.random.default_rng(1))
    return np.mean([getattr(life, field) for life in lives])


def python(*arguments, cwd=ROOT, **environment):
    """Run this Python in a new process. A value of None unsets a variable."""
    merged = {k: v for k, v in (os.environ | environment).items() if v is not None}
    command = [sys.executable, *map(str, arguments)]
    return subprocess.run(command, cwd=cwd, env=merged, capture_output=True, text=True, timeout=600)


def slow_but_for(quick, cases):
    """Parameters for a test, of which only the `quick` ones run unless `-m slow` is given."""
    return [
        pytest.param(
            *(case if isinstance(case, tuple) else [case]),
            marks=[pytest.mark.slow] * (case not in quick),
        )
        for case in cases
    ]


def has_orders(plan):
    return any(team.route for team in plan.fire_teams)
