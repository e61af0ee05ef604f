"""The manual's examples are run, and its tables are held to the code."""

import re

import numpy as np
import pytest

import evolution
from game.cli import lab
from game.cli.arguments import setting_names
from game.modes.duel import BOTS
from game.storage.levels import built_in_levels, load_level
from game.storage.library import built_in_teams
from game.training.curriculum import METHODS, CurriculumMethod
from game.training.team import TrainingSettings
from game.training.trainers import trade_offs
from game.training.trainers.duel import DUEL_TRAINERS
from game.training.trainers.league import LeagueSettings
from game.worlds import measures
from game.worlds.arena import senses
from game.worlds.arena.rules import RULE_SETS
from game.worlds.measures import REWARDS, SKILLS
from tests.helpers import ROOT, new_drill, python, run_for

PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]


def examples(name, language):
    page = (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")
    return re.findall(f"```{language}\n(.*?)```", page, re.DOTALL)


@pytest.mark.parametrize("code", examples("library", "python"), ids=["nneat", "rtneat"])
def test_a_library_example_solves_its_task_without_the_game(code):
    assert len(code.splitlines()) < 20
    check = "import sys; print('game' in sys.modules)"
    assert python("-c", f"{code}\n{check}").stdout == "True\nFalse\n"


def test_one_definition_each_adds_a_sense_a_reward_and_a_trainer(monkeypatch, rng):
    sense, reward, trainer = examples("extending", "python")
    monkeypatch.setattr(senses, "SENSORS", (*senses.SENSORS, eval(sense, vars(senses))))
    monkeypatch.setitem(REWARDS, *eval(f"{{{reward}}}", vars(measures)).popitem())
    monkeypatch.setitem(trade_offs.EVOLVERS, *eval(f"{{{trainer}}}", {**vars(evolution)}).popitem())
    drill = run_for(new_drill(load_level("turret").changed(rewards={"waste_shots": -1.0})), 15)
    assert "self.health" in drill.squad.genomes[0].senses
    assert drill.squad.population.births > 0
    search = trade_offs.TradeOffTrainer(drill.team(), drill.level, drill.rewards, rng, "crowded")
    search.step()
    wasted = [each.measure("waste_shots") for each in search.candidates()]
    assert search.front()[0].measure("waste_shots") == min(wasted) < np.mean(wasted)


def test_the_level_example_loads(tmp_path):
    (tmp_path / "example.toml").write_text(examples("levels", "toml")[0], encoding="utf-8")
    assert load_level(tmp_path / "example.toml").name == "Crossing"


def test_every_name_that_a_user_can_type_is_in_the_manual():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    names = [*REWARDS, *SKILLS, *built_in_levels(), *built_in_teams(), *RULE_SETS, *BOTS]
    names += [*METHODS, *trade_offs.EVOLVERS, *DUEL_TRAINERS, *evolution.__all__]
    names += [command.name for command in lab.app.registered_commands]
    trainers = [trainer.defaults for trainer in DUEL_TRAINERS.values()]
    for settings in (TrainingSettings(), CurriculumMethod(), LeagueSettings(), *trainers):
        names += setting_names(settings)
    assert [name for name in names if f"`{name}`" not in manual] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / (file or page.name)
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [each.lower().replace(" ", "-") for each in headings]
