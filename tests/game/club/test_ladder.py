"""Entries, the queue of battles and the ratings."""

import gzip
import itertools
import os
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from datetime import timedelta

import numpy as np
import pytest
from django.core.management import call_command
from django.db import connections
from django.utils import timezone

from game.club.jobs import ClubJob, PairOfBattles, compile_kernels, run_in_time
from game.competition.ratings import ratings
from game.errors import InputError
from game.jobs.attempts import Failure, attempt_alone
from game.jobs.processes import ProcessPool
from game.modes.openings import opening_plan
from game.modes.plans import Plan
from game.storage.levels import built_in_map
from game.storage.uploads import decode_recipe, encode_line_up, encode_recipe
from game.training.team import same_soldiers
from tests.game.club.harness import small_map
from tests.helpers import new_drill, own, shipped


def send(client, upload):
    return client._ask(dict, "POST", "entries", upload)["entry"]


@pytest.mark.storage
def test_everybody_meets_everybody_on_every_map_in_both_colours(club):
    client, entry = club.enter("Ann")
    assert club.board().pending > 0
    board = club.settle()
    assert (board.pending, [row.games for row in board.standings]) == (0, [8, 8, 8])
    assert {row.member for row in board.standings} == {"Ann", None}
    assert [row.won for row in board.standings] == sorted(row.won for row in board.standings)[::-1]
    assert all(row.interval[0] < row.rating < row.interval[1] for row in board.standings)
    worst, best = client.match_ups(entry)
    assert worst.share <= best.share
    assert [best.colour_in(n) for n in range(4)] == ["blue", "orange"] * 2


@pytest.mark.storage
def test_an_entry_replaces_the_last_only_if_it_can_play(club):
    client, first = club.enter("Ann")
    club.settle()
    send(client, b"not a team")
    assert first in [row.entry for row in club.settle().standings]
    assert "not a Drillyard team" in client.account().sent.reason
    second = client.submit(own("kiters"), 0).entry
    board = club.settle()
    assert [row.entry for row in board.standings if row.member] == [second]
    assert [row.games for row in board.standings] == [8, 8, 8]
    assert client.account().sent is None
    assert "no longer count" in club.get(f"/teams/{first}/").text


@pytest.mark.storage
def test_the_later_of_two_uploads_stands_whichever_is_checked_first(club):
    from game.club import seasons

    client, first = club.enter("Ann")
    second = client.submit(own("kiters"), 0).entry
    referee = club.referee()
    checks = {job.row: job for job in referee._checks_due(seasons.present_season())}
    for entry in (second, first, second):
        seasons.settle_entry(entry, checks[entry].run())
    assert [row.entry for row in club.settle().standings if row.member] == [second]


@pytest.mark.storage
def test_a_result_that_arrives_many_times_at_once_counts_once(club):
    from game.club import models, seasons

    club.settle()
    pairing = models.Pairing.objects.get()
    models.Pairing.objects.update(results="", maps_played=0)

    def report(map_number):
        try:
            return seasons.record(pairing.pk, map_number, "WL")
        finally:
            connections.close_all()

    with ThreadPoolExecutor(8) as threads:
        assert [sum(threads.map(report, [number] * 16)) for number in (1, 0, 0, 1)] == [0, 1, 0, 1]
    assert models.Pairing.objects.get().results == "WLWL"


@pytest.mark.storage
def test_a_class_that_enters_at_once_loses_no_entry(club, monkeypatch):
    monkeypatch.setattr(PairOfBattles, "run", lambda _: "WL")
    clients = [club.member(f"Pupil {number}") for number in range(30)]
    upload = encode_line_up(own("rookies"), 3)
    with ThreadPoolExecutor(30) as threads:
        entries = set(threads.map(send, clients, itertools.repeat(upload)))
    rows = club.settle().standings
    assert {row.entry for row in rows if row.member} == entries and len(entries) == 30
    assert {row.games for row in rows} == {31 * 4}


def test_a_newcomer_plays_first_and_in_a_large_club_meets_a_sample(club, monkeypatch):
    played = []
    monkeypatch.setattr(PairOfBattles, "run", lambda job: played.append(job.row) or "WW")
    monkeypatch.setattr("game.club.seasons.MOST_OPPONENTS", 4)
    for name in "ABCDEF":
        club.enter(name, "rookies")
    referee = club.referee()
    while len(played) < 26:  # 22 pairings have now played the first map
        referee.step()
    client, entry = club.enter("New", "rookies")
    while not client.account().playing or not client.match_ups(entry):
        referee.step()
    assert len(played) <= 26 + 6
    [row] = (row for row in club.board().standings if row.entry == entry)
    assert row.rank == 1 + sum(each.rating > row.rating for each in club.board().standings)
    assert row.provisional and "Provisional ranks" in club.get("/").text
    club.settle()
    assert (len(match_ups := client.match_ups(entry)), len(match_ups[0].results)) == (4, 4)


@pytest.mark.storage
def test_hidden_maps_are_neither_shown_nor_played_before_the_deadline(club):
    hidden = small_map("quarry") | {"name": "The secret"}
    club.open_season(hidden_maps=[hidden], deadline=timezone.now() + timedelta(days=1))
    client, entry = club.enter("Ann")
    assert {row.games for row in club.settle().standings} == {8}
    pairing = client.match_ups(entry)[0].pairing
    paths = "/", "/api/standings", "/api/maps", f"/teams/{entry}/", f"/pairings/{pairing}/"
    paths += "/seasons/2/maps/2.toml", f"/pairings/{pairing}/4/"
    assert not [path for path in paths if "The secret" in club.get(path).text]

    club.close_season()
    assert club.board().pending > 0
    club.referee().step()
    assert all(row.provisional for row in club.board().standings)
    assert "These ranks are provisional" in club.get("/").text
    with pytest.raises(InputError, match="Spring is closed"):
        client.submit(own("bats"), 0)
    board = club.settle()
    assert ({row.games for row in board.standings}, board.pending) == ({12}, 0)
    assert sum(int(club.marks()["Ann"][f"hidden_{key}"]) for key in ("won", "tied", "lost")) == 4
    assert [level.name for level in client.maps()][-1] == "The secret"
    assert 'name = "The secret"' in club.get("/seasons/2/maps/2.toml").text


def test_the_marks_name_copies_of_a_built_in_team_and_of_a_classmates(club):
    for name, team in {"Ann": "rifles", "Bob": "rifles", "Cy": "bats"}.items():
        club.enter(name, team)
    club.settle()
    copies = {name: row["copy_of"] for name, row in club.marks().items()}
    assert copies == {"Ann": "", "Bob": "Ann's team (Ann)", "Cy": "Bats (built in)"}


@pytest.mark.storage
def test_a_member_who_leaves_a_finished_season_changes_nobody_elses_result(club):
    club.enter("Ann", "rookies")
    leader, _ = club.enter("Bob", "rifles")
    club.close_season()
    before = club.settle().standings
    leader.leave()
    assert club.settle().standings == tuple(row for row in before if row.member != "Bob")


def test_removing_an_entry_removes_its_earlier_namesakes(club):
    from game.club import models, seasons

    client, first = club.enter("Ann")
    club.settle()
    second = client.submit(own("bats", name="Ann's team"), 0).entry
    club.settle()
    seasons.remove([models.Entry.objects.get(pk=second)])
    assert club.get(f"/teams/{first}/").status_code == 404


def test_a_season_refuses_other_kits_and_leaves_out_their_yardsticks(club):
    club.open_season(kits=["rifle"])
    client, _ = club.enter("Ann", "bats")
    assert [row.name for row in club.settle().standings] == ["Rookies"]
    assert client.account().sent.reason == "this season does not allow the bat and shield"


def test_a_replay_is_the_battle_that_counted_with_the_teams_plan(busy_club):
    team, level = own("rifles"), built_in_map("depot")
    soldiers = team.line_up(3)
    plan = opening_plan("pincer", level, Plan.by_groups(soldiers), soldiers)
    client = busy_club.member("Ann")
    entry = client.submit(team.with_plan(level, plan), 0).entry
    while client.standings().pending:
        time.sleep(0.05)
    for match_up, battle in itertools.product(client.match_ups(entry), range(4)):
        recording = client.replay(match_up.pairing, battle)
        side = ("blue", "orange").index(match_up.colour_in(battle))
        assert recording.names[side] == team.name
        assert (recording.result.winner == side) == (match_up.results[battle] == "W")
        assert any(c.side == side and c.order.route for c in recording.commands) == (battle > 1)


def test_a_replay_that_comes_out_otherwise_says_so_and_is_then_kept(club, monkeypatch):
    from game.club.models import Pairing

    club.settle()
    pairing = Pairing.objects.get()
    Pairing.objects.update(results="T" + pairing.results[1:])
    pages = [f"/pairings/{pairing.pk}/{battle}/" for battle in (0, 1)]
    assert [club.get(path).status_code for path in pages] == [202, 202]
    club.settle()
    monkeypatch.delattr(PairOfBattles, "battle")
    assert ["not the battle that counted" in club.get(path).text for path in pages] == [True, False]


def test_a_season_of_recipes_trains_each_entry_itself(club):
    club.open_season(recipe_seconds=20)
    level = built_in_map("parade").changed(rewards={"hit_target": 1.0}, group=3)
    team = replace(own("elite-rifles"), level=new_drill(level).level)
    clients = [club.member(name) for name in "ABC"]
    entries = [
        client.submit(team, seed).entry for client, seed in zip(clients, (7, 7, 8), strict=True)
    ]
    send(cheat := club.member("D"), encode_line_up(team, 3))
    club.settle()
    first, again, other = (c.team(entry) for c, entry in zip(clients, entries, strict=True))
    assert first.ticks == 20 * 30 and not same_soldiers(first.soldiers, team.line_up(3))
    assert same_soldiers(first.soldiers, again.soldiers)
    assert not same_soldiers(first.soldiers, other.soldiers)
    assert "only a 'recipe' can be used here" in cheat.account().sent.reason


def test_a_recipe_can_name_only_built_in_teams(tmp_path):
    level = new_drill("parade").level.changed(against=("Foes",))
    team = replace(own("rifles"), level=level, rivals={"Foes": shipped("bats").fighters})
    recipe, rivals = decode_recipe(upload := encode_recipe(team, 3), 10**6)
    assert (recipe.level.against, [*rivals]) == (("bats",), ["bats"])
    with pytest.raises(InputError, match="last trained against Foes"):
        encode_recipe(replace(team, rivals={"Foes": shipped("bats").fighters[:1] * 99}), 3)
    with pytest.raises(InputError, match="unknown built-in team"):
        decode_recipe(gzip.decompress(upload).replace(b'"bats"', b'"../mine.json"'), 10**6)


def test_battles_that_keep_failing_are_void_and_the_rest_go_on(club, monkeypatch):
    run = PairOfBattles.run
    monkeypatch.setattr(PairOfBattles, "run", lambda job: run(job) if job.map_number else 1 / 0)
    board = club.settle()
    assert (board.pending, [row.games for row in board.standings]) == (0, [2, 2])


@dataclass(frozen=True)
class Sleep(ClubJob):
    usual_limit = 0.5

    def run(self):
        time.sleep(self.row)
        return os.getpid()


def test_a_job_that_passes_its_time_limit_ends_its_worker():
    compile_kernels()
    with ProcessPool(1) as pool:
        assert attempt_alone(pool, run_in_time, Sleep(0, 0)) != os.getpid()
        assert isinstance(attempt_alone(pool, run_in_time, Sleep(600, 0)), Failure)


def test_the_intervals_of_ratings_hold_the_true_strengths(rng):
    true = rng.normal(0, 150, 100)
    chance = 1 / (1 + 10 ** ((true - true[:, None]) / 400))
    wins = np.triu(rng.binomial(4, chance), 1)
    fitted, margins = map(np.array, ratings(wins + np.tril(4 - wins.T, -1)))
    errors = abs(fitted - fitted.mean() - true + true.mean())
    assert 0.88 <= np.mean(errors < margins) < 1


def test_the_migrations_lead_to_the_models(club, capsys):
    call_command("makemigrations", check=True, dry_run=True)
    assert "No changes" in capsys.readouterr().out
