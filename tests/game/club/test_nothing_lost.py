"""The real commands, with processes killed, and backups."""

import json
import os
import sqlite3

import psutil
import pytest

from game.net.club_client import ClubClient
from game.storage.membership import load_membership
from tests.game.cli.test_cluster import local_cluster
from tests.game.club.harness import small_map, wait_for
from tests.helpers import own


def maps_played():
    from game.club.models import Pairing

    return sum(Pairing.objects.values_list("maps_played", flat=True))


def results():
    from game.club.models import Pairing

    return list(Pairing.objects.order_by("pk").values_list("maps_played", "results"))


def crowd(club):
    """Fill the queue with 28 pairings on 8 maps."""
    club.settle()
    club.open_season(maps=[small_map("depot") | {"name": f"Map {n}"} for n in range(8)])
    for team in ("rifles", "kiters", "brutes", "campers", "stormers"):
        club.enter(team, team)


def assert_each_battle_counted_once(club):
    """The results must be those that an undisturbed referee gets."""
    from game.club import models, seasons

    wait_for(lambda: not club.board().pending)
    board, disturbed = club.board(), results()
    assert [row.games for row in board.standings] == [7 * 16] * 8
    models.Pairing.objects.update(maps_played=0, results="")
    models.Season.objects.update(finished=False)
    seasons.amend_season(seasons.present_season())
    assert club.settle().standings == board.standings and results() == disturbed


def after_more_battles():
    before = maps_played()
    wait_for(lambda: maps_played() > before + 4)


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def spawned_by(process):
    return [each for each in process.children() if "spawn_main" in " ".join(each.cmdline())]


@pytest.mark.storage
@pytest.mark.slow
@pytest.mark.acceptance
def test_killing_a_worker_the_referee_and_the_server_loses_nothing(club):
    crowd(club)
    with club.real_server("--jobs=1") as (process, address):
        server = psutil.Process(process.pid)
        after_more_battles()
        spawned_by(*spawned_by(server))[0].kill()
        after_more_battles()
        spawned_by(server)[0].kill()
        after_more_battles()
        club.member("Last")
        late = ClubClient(address, load_membership().token).submit(own("flankers"), 0)
        family = server.children(recursive=True)
        server.kill()
    wait_for(lambda: all(map(has_ended, family)))
    assert club.board().pending
    with club.real_server("--jobs=1"):
        wait_for(lambda: not club.board().pending)
    assert late.entry in [row.entry for row in club.board().standings]
    assert_each_battle_counted_once(club)


@pytest.mark.slow
@pytest.mark.acceptance
@pytest.mark.filterwarnings("ignore")
def test_a_cluster_that_loses_a_worker_counts_each_battle_once(club):
    crowd(club)
    club.enter("Last", "flankers")
    with (
        local_cluster(n_workers=2) as cluster,
        club.real_server("--cluster", cluster.scheduler_address),
    ):
        wait_for(lambda: maps_played() > 10)
        busy = wait_for(
            lambda: [w.address for w in [*cluster.scheduler.workers.values()] if w.processing]
        )
        [nanny] = (each for each in cluster.workers.values() if each.worker_address == busy[0])
        os.kill(nanny.pid, 9)
        assert club.board().pending
        wait_for(lambda: not club.board().pending)
    assert_each_battle_counted_once(club)


@pytest.mark.storage
def test_a_backup_of_a_running_club_restores_it_whole(club, tmp_path):
    client, entry = club.enter("Ann")
    club.settle()
    club.get(f"/pairings/{client.match_ups(entry)[0].pairing}/0/")
    board, unused = club.settle(), club.invite()
    with club.refereed():
        done = club.command("backup", tmp_path / "a.backup", "--dir", club.folder)
    assert done.returncode == 0, done.stderr
    assert os.name == "nt" or (tmp_path / "a.backup").stat().st_mode & 0o077 == 0
    club.enter("Bob")
    assert club.settle() != board

    done = club.command("restore", tmp_path / "a.backup", "--dir", club.folder, "--json")
    assert done.returncode == 0, done.stderr
    assert club.board() == board and client.account().playing.entry == entry
    assert ClubClient(club.address).join(unused, "Bob") == "Bob"
    assert client.submit(own("bats"), 0).entry > entry
    for file, members in ((json.loads(done.stdout)["before"], 2), (tmp_path / "a.backup", 1)):
        counts = "SELECT (SELECT count(*) FROM club_member), count(*) FROM club_replay"
        assert sqlite3.connect(file).execute(counts).fetchone() == (members, 1)


def test_a_bad_backup_changes_nothing(club, tmp_path):
    from game.club.backups import back_up, restore
    from game.errors import InputError

    board = club.settle()
    back_up(good := tmp_path / "good")
    (tmp_path / "short").write_bytes(good.read_bytes()[:50_000])
    with sqlite3.connect(tmp_path / "other") as other, sqlite3.connect(good) as newer:
        other.execute("CREATE TABLE marks (name)")
        newer.execute("PRAGMA journal_mode=DELETE")
        newer.execute(
            "INSERT INTO django_migrations VALUES (999, 'club', '9999_later', '2030-01-01')"
        )
    for name, cause in (("short", "damaged"), ("other", "not a club's backup"), ("good", "newer")):
        with pytest.raises(InputError, match=cause):
            restore(tmp_path / name, club.folder)
    assert club.board() == board


def test_the_commands_take_a_member_from_an_invite_to_the_standings(busy_club, tmp_path):
    club = busy_club
    assert "no club yet" in club.command("standings").stderr
    lost = club.command("invite", "--dir", tmp_path / "typo")
    assert (lost.returncode, (tmp_path / "typo").exists()) == (2, False)
    invites = club.command("invite", "--dir", club.folder, "--count=2", "--json").stdout
    _, code = json.loads(invites)["invites"]
    assert "as Ann" in club.command("join", club.address, "--invite", code, "--name=Ann").stdout
    assert "Entered Kiters" in club.command("submit", "kiters").stdout
    wait_for(lambda: not club.board().pending)
    found = json.loads(club.command("standings", "--json").stdout)
    [row] = (row for row in found["standings"] if row["member"] == "Ann")
    assert (row["name"], row["games"], found["pending"]) == ("Kiters", 8, 0)


def test_a_running_club_keeps_out_a_second_server_and_a_restore(club, tmp_path):
    from game.club.backups import back_up
    from game.club.folder import sole_use

    back_up(tmp_path / "backup")
    with sole_use(club.folder):
        for words in (["serve", "--port=0"], ["restore", tmp_path / "backup"]):
            refused = club.command(*words, "--dir", club.folder)
            assert (refused.returncode, "is running" in refused.stderr) == (2, True)
