import csv
import gzip
import json
from pathlib import Path

import numpy as np
import pytest

from evolution import Brains
from game.competition.entries import enter
from game.competition.games import Terms
from game.competition.tournament import Tournament
from game.errors import InputError
from game.jobs.processes import ProcessPool
from game.storage.levels import load_level
from game.storage.opennero import import_team
from game.storage.teams import load_team, save_team
from tests.helpers import ROOT, match_of, same_genes, shipped

REAL = ROOT.parent / "shared" / "opennero"
needs_real_teams = pytest.mark.skipif(not REAL.exists(), reason="the real teams are absent")


def genome_text(*genes, hidden=(), outputs=(20, 21)):
    """`genes` are (source, target, weight), with enabled as an optional fourth."""
    lines = ["genomestart 1", "trait 1 0.1 0 0 0 0 0 0 0"]
    lines += [f"node {node} 1 1 {3 if node == 19 else 1} 0" for node in range(1, 20)]
    lines += [f"node {node} 1 0 2 0" for node in outputs] + [
        f"node {node} 1 0 0" for node in hidden
    ]
    lines += [f"gene 1 {a}\t{b}  {w} 0 0.0 0 {on[0] if on else 1}" for a, b, w, *on in genes]
    return "\n".join([*lines, "genomeend 1", ""])


PLAIN = genome_text((19, 20, 17_000), (12, 21, -2))


@pytest.fixture
def read(tmp_path):
    def read(content):
        (tmp_path / "Old team.pop.gz").write_bytes(
            content if isinstance(content, bytes) else content.encode()
        )
        return import_team(tmp_path / "Old team.pop.gz")

    return read


def outputs(genome, ticks=3, **inputs):
    brains, senses = Brains([genome], genome.senses, genome.actions), np.zeros((1, 18))
    for name, value in inputs.items():
        senses[0, int(name[1:]) - 1] = value
    return np.array([(brains.think(senses)[0] + 1) / 2 for _ in range(ticks)])


@pytest.mark.parametrize(
    "saved",
    [
        PLAIN.replace("\n", "\r\n"),
        gzip.compress(PLAIN.encode()),
        PLAIN.encode("utf-16"),
        f"/* champion */\nfactor 1 2\n{PLAIN}<message>gene pool</message>",
        json.dumps(
            {
                "team_ai": "rtneat",
                "agents": [{"agent_ai": "neat", "args": ["Organism #1", *PLAIN.split("\n")]}],
            }
        ),
    ],
    ids=range(5),
)
def test_every_form_gives_the_same_brain(read, saved):
    [expected], (team, skipped) = read(PLAIN).team.genomes, read(saved)
    assert (team.name, len(team.genomes), skipped) == ("Old team", 1, [])
    assert same_genes(team.genomes[0], expected)


def test_what_is_skipped_is_named_and_a_run_on_line_loses_nothing(read):
    damaged = PLAIN.replace("17000", "lots")
    learner = "22 serialization::archive 7 0 0 Approximator\n"
    team, skipped = read(
        PLAIN.rstrip() + PLAIN + learner + damaged + genome_text((1, 99, 1)) + PLAIN[:200]
    )
    assert len(team.genomes) == 2
    causes = ["Q-learning", "genome 3: line 76 is damaged", "genome 4", "no genomeend"]
    assert [cause in line for cause, line in zip(causes, skipped, strict=True)] == [True] * 4


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("hello", "no OpenNERO genome"),
        (PLAIN.replace("17000", "nan"), "has the weight nan"),
        (genome_text(outputs=[20]), "19 inputs and 1 outputs"),
        ('{"agents": [{"agent_ai": "qlearning"}]}', "1 qlearning soldiers"),
        (PLAIN * 2001, "2,001 genomes"),
    ],
    ids=range(5),
)
def test_a_file_with_no_usable_genome_is_refused(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)


def test_neurons_sleep_until_a_signal_reaches_them_and_the_first_tick_waits(read):
    chain = genome_text(
        (1, 31, 9), (31, 30, 9), (30, 20, 9), (32, 21, 9), (1, 21, 0), hidden=[30, 31, 32]
    )
    [genome] = read(chain).team.genomes
    # Three passes reach output 20. Neuron 32 never wakes, so output 21 sees 0 and not 0.5.
    assert outputs(genome, 1, n1=1)[0] == pytest.approx([0.9999, 0.5], abs=1e-3)


def test_twin_links_add_up_and_the_bias_is_0_3(read):
    [genome] = read(genome_text((19, 20, 2), (19, 20, 3), (19, 20, 50, 0), (1, 21, 0))).team.genomes
    assert outputs(genome, 1)[0, 0] == pytest.approx(1 / (1 + np.exp(-1.5)))


def test_an_import_is_saved_whole_and_fights_on_any_map(read, tmp_path, rng):
    team = read(PLAIN + genome_text((19, 20, 9), (19, 23, 9), outputs=range(20, 24))).team
    save_team(team, tmp_path / "t")
    assert all(map(same_genes, load_team(tmp_path / "t").genomes, team.genomes))
    assert match_of(load_level("gates"), team.soldiers, team.soldiers, rng).finish().ticks > 0


@needs_real_teams
@pytest.mark.parametrize(
    ("file", "expected"),
    [
        ("2011/synth.pop.txt.gz", [0.9999, 0.9924, 0.9999, 0.5, 0.9999, 0.9924]),
        ("2011/me_-_Rambo.txt.gz", [0.9797, 0.8484, 0.985, 0.8316, 0.985, 0.8316]),
        ("other/SampleTeam.pop", [0.9918, 0.8303, 0.9953, 0.6113, 0.9951, 0.6041]),
        (
            "other/practice_team3.txt",
            [
                0.8128,
                0.4235,
                0.5496,
                0.8109,
                0.8026,
                0.5453,
                0.752,
                0.8265,
                0.8027,
                0.5455,
                0.7431,
                0.8265,
            ],
        ),
    ],
)
def test_real_networks_give_the_reference_outputs(file, expected):
    genome = import_team(REAL / file).team.genomes[0]
    rays = {f"n{ray}": 1 for ray in range(1, 6) if len(genome.actions) == 2}
    assert outputs(genome, n11=0.5, **rays).ravel() == pytest.approx(expected, abs=6e-5)


def real_entries():
    return {path.name: import_team(path).team for path in sorted((REAL / "2011").iterdir())}


@needs_real_teams
def test_the_challenger_beats_the_2011_winner_in_both_colours(rng):
    sides = (
        shipped("challenger-2011").line_up(50),
        real_entries()["synth.pop.txt.gz"].line_up(50),
    )
    level = load_level("nero-2011")
    assert [match_of(level, *order, rng).finish().winner for order in (sides, sides[::-1])] == [
        0,
        1,
    ]


@needs_real_teams
@pytest.mark.slow
@pytest.mark.acceptance
def test_the_challenger_wins_four_games_in_five_against_the_real_entries(rng):
    ours, level, wins = (
        shipped("challenger-2011").line_up(50),
        load_level("nero-2011"),
        [],
    )
    for team in list(real_entries().values()) * 3:
        theirs = team.line_up(50)
        wins.append(match_of(level, ours, theirs, rng).finish().winner == 0)
        wins.append(match_of(level, theirs, ours, rng).finish().winner == 1)
    print(f"won {sum(wins)} of {len(wins)}")
    assert np.mean(wins) >= 0.8


@needs_real_teams
@pytest.mark.slow
@pytest.mark.acceptance
def test_a_replay_of_the_2011_tournament_picks_the_real_winners():
    entries = real_entries()
    number = {name: index for index, name in enumerate(entries)}
    with (REAL / "results-2011.tsv").open(encoding="utf-8") as file:
        real = {
            (number[row["blue"]], number[row["red"]]): int(row["blue_damage"])
            - int(row["red_damage"])
            for row in csv.DictReader(file, delimiter="\t")
        }
    level = load_level("nero-2011")
    entered = [enter(number[name], Path(name), team, level, 50) for name, team in entries.items()]
    contest = Tournament(entered, Terms(level, seed=0), rounds=5)
    with ProcessPool() as pool:
        contest.play(pool, lambda: None)
    lead = {
        (*game.entries, game.round): np.subtract(*played.result.damage_dealt)
        for game, played in contest.results
    }
    games = [np.sign(lead[a, b, n]) == np.sign(real[a, b]) for a, b, n in lead]
    pairs = [
        lead[a, b, n] > lead[b, a, n]
        for a, b, n in lead
        if real[a, b] >= 200 and real[b, a] <= -200
    ]
    print(f"same winner {np.mean(games):.1%}, decisive pairs {np.mean(pairs):.1%}")
    assert np.mean(games) >= 0.8
    assert np.mean(pairs) >= 0.92
