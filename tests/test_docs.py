"""The manual's examples are run, and its tables are held to the code."""

import re

import numpy as np
import pytest

import evolution
from evolution import mutation
from game.cli import lab, main, trainers
from game.cli.settings import setting_names
from game.control import scripts
from game.lab.hand_wired import wired
from game.modes.duel import BOTS
from game.storage.levels import built_in_levels, load_level
from game.storage.library import built_in_teams
from game.storage.teams import load_team
from game.training.curriculum import METHODS, CurriculumMethod
from game.training.learners import PAPER
from game.training.team import TrainingSettings
from game.training.trainers import trade_offs
from game.training.trainers.duel.kinds import DUEL_TRAINERS
from game.training.trainers.pack import PackSettings
from game.worlds import measures
from game.worlds.arena import rules, senses
from game.worlds.arena.rules import RULE_SETS
from game.worlds.levels import BattleMap
from game.worlds.measures import REWARDS, SKILLS
from game.worlds.pieces import Spawn
from tests.helpers import ROOT, match_of, new_drill, python, run_for, share_of, with_rifles

PAGES = [ROOT / "README.md", *(ROOT / "docs").glob("*.md")]


def examples(name, language):
    page = (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")
    return re.findall(f"```{language}\n(.*?)```", page, re.DOTALL)


@pytest.mark.parametrize(
    "code", examples("library", "python"), ids=["evolve", "vector", "nneat", "rtneat"]
)
def test_a_library_example_solves_its_task_without_the_game(code, tmp_path):
    assert len(code.splitlines()) < 25
    script = f"{code}\nimport sys; print('game' in sys.modules)"
    assert python("-c", script, cwd=tmp_path, PYTHONPATH=str(ROOT)).stdout == "True\nFalse\n"
    assert ("savefig" in code) == (tmp_path / "progress.png").exists()


@pytest.mark.parametrize(
    "code", examples("envs", "python"), ids=["gymnasium", "pettingzoo", "trial"]
)
def test_an_environment_example_does_what_it_says(code, capsys):
    pytest.importorskip("pettingzoo", reason="pettingzoo has no release for this Python")
    exec(code, {})
    assert capsys.readouterr().out == "True\n"


def test_one_definition_each_adds_a_sense_a_reward_and_an_algorithm(monkeypatch, rng):
    sense, reward, *_, trainer = examples("extending", "python")
    monkeypatch.setattr(senses, "SENSORS", (*senses.SENSORS, eval(sense, vars(senses))))
    monkeypatch.setitem(REWARDS, *eval(f"{{{reward}}}", vars(measures)).popitem())
    monkeypatch.setitem(trade_offs.EVOLVERS, *eval(f"{{{trainer}}}", {**vars(evolution)}).popitem())
    level = load_level("turret").changed(rewards={"waste_shots": -1.0})
    assert "fire" in new_drill(level).squad.genomes[0].actions
    drill = run_for(new_drill(level, learner=PAPER), 15)
    assert "self.health" in drill.squad.genomes[0].senses
    assert drill.squad.population.births > 0
    search = trade_offs.TradeOffTrainer(drill.team(), drill.level, drill.rewards, rng, "crowded")
    search.step()
    wasted = [each.measure("waste_shots") for each in search.candidates()]
    assert search.front()[0].measure("waste_shots") == min(wasted) < np.mean(wasted)


def test_one_definition_each_adds_a_weapon_and_a_controller(monkeypatch, rng):
    _, _, weapon, controller, *_ = examples("extending", "python")
    monkeypatch.setitem(RULE_SETS, *eval(f"{{{weapon}}}", vars(rules)).popitem())
    exec(controller, names := {**vars(scripts)})
    spawns = Spawn((100.0, 100.0)), Spawn((550.0, 100.0))

    def damage_dealt(rule_set):
        level = BattleMap(name="Range", rules=rule_set, spawn=spawns)
        match = match_of(level, *[with_rifles([wired()])] * 2, rng)
        match.take_over(names["Sentries"](), slice(0, 1))
        return match.finish().damage_dealt[0]

    assert (damage_dealt("drill"), damage_dealt("snipers")) == (0, 5)


def test_one_class_adds_a_trainer_to_the_command(monkeypatch, tmp_path):
    names = vars(trainers) | vars(trade_offs) | vars(mutation)
    exec(examples("extending", "python")[4], names)
    monkeypatch.setitem(trainers.SQUAD_TRAINERS, "hill", names["HillClimber"])
    shares = []
    for generations in (0, 20):
        out = tmp_path / f"{generations}.json"
        with pytest.raises(SystemExit, match="0"):
            main(
                [
                    *f"train flag --trainer hill --seed 1 --generations {generations}".split(),
                    f"--out={out}",
                ]
            )
        shares.append(share_of(load_team(out), load_level("flag"), "reached_flag"))
    assert shares[1] > shares[0] + 0.1


def test_the_level_example_loads(tmp_path):
    (tmp_path / "example.toml").write_text(examples("levels", "toml")[0], encoding="utf-8")
    assert load_level(tmp_path / "example.toml").name == "Crossing"


def test_every_name_that_a_user_can_type_is_in_the_manual():
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    names = [*REWARDS, *SKILLS, *built_in_levels(), *built_in_teams(), *RULE_SETS, *BOTS]
    names += [*METHODS, *trade_offs.EVOLVERS, *DUEL_TRAINERS, *evolution.__all__]
    names += [command.name for command in lab.app.registered_commands]
    duels = [trainer.defaults for trainer in DUEL_TRAINERS.values()]
    for settings in (
        TrainingSettings(),
        CurriculumMethod(),
        PackSettings(),
        *duels,
    ):
        names += setting_names(settings)
    assert [name for name in names if f"`{name}`" not in manual] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    for file, anchor in re.findall(r"\]\(([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / (file or page.name)
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8"))
            assert anchor in [each.lower().replace(" ", "-").replace("'", "") for each in headings]
