from pathlib import Path

import pytest

from game.storage.fighters import load_fighter


def test_a_seed_gives_one_result_however_many_jobs(drillyard):
    line = "duel mcts:8 script --fights 9 --seed 3 --json"
    result = drillyard(line).json
    assert result["won"] + result["tied"] + result["lost"] == 9
    assert result == drillyard(f"{line} --jobs 1").json


def test_the_champion_beats_lookahead_mostly_up_close(drillyard):
    result = drillyard("duel champion lookahead --fights 6 --seed 0 --json").json
    assert (result["won"] == 6, result["close_share"] > 1 / 3) == (True, True)


@pytest.mark.parametrize(
    ("options", "senses"),
    [("--set fights=1 --set frames=300", 7), ("--trainer champion --set children=3", 30)],
)
def test_a_fighter_is_trained_saved_trained_on_and_fought(drillyard, options, senses):
    line = f"train duel {options} --set population=4 --generations 2 --json"
    births = drillyard(f"{line} --out a").json["births"]
    drillyard(f"{line.replace('--trainer champion', '')} --from a --out b")
    fighter = load_fighter(Path("b"))
    assert (len(fighter.genomes[0].senses), fighter.evaluations) == (senses, 2 * births)
    assert drillyard("duel b random --json").status == 0


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("duel champoin random", "did you mean 'champion'"),
        ("duel mcts:0 random", "1 to 100,000 iterations"),
        ("duel random:5 random", "only a search takes a number"),
        ("evaluate chargers duel", "the duel is for fighters"),
        ("train duel --from annbot --trainer champion --out t", "another trainer"),
        ("train duel --from mcts --out t", "is a bot"),
        ("train duel --seconds 5 --out t", "takes --generations"),
    ],
)
def test_bad_input_is_refused(drillyard, tmp_path, line, message):
    status, _, err = drillyard(line)
    assert (status, message in err, list(tmp_path.iterdir())) == (2, True, [])


def test_the_lab_pairs_the_bots_and_both_networks(drillyard):
    pairs = drillyard("lab duel --runs 1 --json").json["pairs"]
    assert (pairs["mcts-v-random"]["won"], "annbot-v-lookahead" in pairs) == (1, True)
