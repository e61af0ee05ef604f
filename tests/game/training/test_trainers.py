"""What must hold of every trainer. A new one fails here until it has a case."""

import inspect
import pickle
import time
from dataclasses import replace
from functools import partial

import numpy as np
import pytest

from game.cli.request import Request, Start
from game.cli.trainers import duel_trainer, squad_trainer
from game.jobs.background import BackgroundRunner
from game.play.arms_race import new_race
from game.storage.levels import load_level
from game.training.rival_styles import LATER_RIVALS
from game.training.team import mix
from game.training.trainers.nemesis import NemesisTrainer
from game.training.trainers.rival import RivalTrainer
from game.training.trainers.trainer import Trainer
from tests.game.training.test_nemesis import met
from tests.helpers import same_genes, shipped, slow_but_for

REQUEST = Request(
    "", "Test", None, 2, [], [], "", "", "", [], "", False, None, [], [], False, True, 0, True
)
PACK = ["pairs=2", "habits=4", "tries=6"]


def for_squad(level, **options):
    return squad_trainer(REQUEST._replace(**options), Start(load_level(level), {}, None))


def rival():
    level, rng = load_level("parade"), np.random.default_rng(0)
    trainer = RivalTrainer(
        new_race(0).rival.fielding({"rifle": 3}),
        LATER_RIVALS[0],
        shipped("rookies").side(3),
        level,
        3,
        rng,
    )
    trainer.budget, trainer.lesson = 3, 15
    return trainer


def genomes_of(trainer):
    result = trainer.result()
    return (result.squads["rifle"] if isinstance(trainer, RivalTrainer) else result).genomes


CASES = {
    "RivalTrainer": rival,
    "LiveTrainer": lambda: for_squad("flag", generations=None, seconds=15),
    "CurriculumTrainer": lambda: for_squad("fight", trainer="best", changes=["population=4"]),
    "TradeOffTrainer": lambda: for_squad("flag", trainer="mneat", changes=["population=4"]),
    "AnnBotTrainer": lambda: duel_trainer(
        REQUEST._replace(changes=["population=4", "fights=1", "frames=300"]), None
    ),
    "ChampionTrainer": lambda: duel_trainer(
        REQUEST._replace(trainer="champion", changes=["population=2", "children=3"]), None
    ),
    "GrandmasterTrainer": lambda: duel_trainer(
        REQUEST._replace(trainer="grandmaster", changes=["population=2", "children=3", "tries=6"]),
        None,
    ),
    "PackTrainer": lambda: for_squad("fight-or-flight", trainer="pack", changes=PACK),
    "NemesisTrainer": lambda: NemesisTrainer(replace(met("charger", waves=1), owed=2)),
}


@pytest.fixture(scope="module")
def runner():
    runner = BackgroundRunner(lambda: pytest.fail("the worker died"))
    yield runner
    runner.stop()


def eventually(get):
    """For work in another process. The limit only keeps a fault from hanging the tests."""
    for _ in range(30_000):
        if value := get():
            return value
        time.sleep(0.01)
    raise AssertionError("it never happened")


def test_every_trainer_has_a_case():
    def kinds(kind):
        return {kind}.union(*map(kinds, kind.__subclasses__()))

    whole = [kind for kind in kinds(Trainer) if not inspect.isabstract(kind)]
    ours = {kind.__name__ for kind in whole if kind.__module__.startswith("game.")}
    assert ours == set(CASES)


LONGEST = {"GrandmasterTrainer"}  # the command line's tests also step it


@pytest.mark.parametrize("name", slow_but_for(CASES.keys() - LONGEST, CASES))
def test_it_has_a_result_from_the_start_and_changes_it_within_its_budget(name):
    trainer = CASES[name]()
    before = genomes_of(trainer)
    while not trainer.finished:
        trainer.step()
        assert len(trainer.log_row() or trainer.log_columns) == len(trainer.log_columns)
    trainer.finish()
    assert (type(trainer).__name__, trainer.steps) == (name, trainer.budget)
    assert not all(map(same_genes, before, genomes_of(trainer)))


@pytest.mark.parametrize("name", slow_but_for(["LiveTrainer", "TradeOffTrainer"], CASES))
def test_the_background_runner_gets_what_stepping_here_does(name, runner):
    there = CASES[name]()
    here = pickle.loads(pickle.dumps(there))
    while not there.finished:
        there = eventually(partial(runner.advance, there))
    while not here.finished:
        here.step()
    here.finish()
    assert there.summary() == here.summary()
    assert all(map(same_genes, genomes_of(there), genomes_of(here)))


def test_a_borrowed_team_stays_borrowed():
    start = Start(load_level("flag"), {}, replace(shipped("chargers"), borrowed=True))
    request = REQUEST._replace(trainer="mneat")
    assert squad_trainer(request, start).result().borrowed


def test_an_army_keeps_a_kit_for_each_soldier_through_the_trade_offs():
    army = mix("Army", [(shipped("rifles"), 3), (shipped("bats"), 3)])
    request = REQUEST._replace(trainer="mneat", changes=["population=4"])
    trainer = squad_trainer(request, Start(load_level("flag"), {}, army))
    trainer.step()
    team = trainer.result()
    assert len(team.roles) == len(team.genomes)
    assert {soldier.kit for soldier in team.soldiers} == {"rifle", "bat"}
