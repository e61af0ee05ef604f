"""What members and strangers can and cannot do."""

import gzip
import os
import re
import socket

import httpx
import pytest

from game.errors import InputError
from game.net.club_client import ClubClient, ClubUnreachableError
from game.storage.membership import load_membership, membership_path
from game.training.team import same_soldiers
from tests.helpers import own, python


@pytest.mark.storage
def test_an_invite_works_once_however_it_is_typed_and_a_bad_name_does_not_use_it(club):
    club.member("Ann")
    code, client = club.invite(), ClubClient(club.address)
    for name, cause in (
        ("A N N!", "is taken"),
        ("Built-in", "is taken"),
        ("x" * 41, "40"),
        (" ", "40"),
    ):
        with pytest.raises(InputError, match=cause):
            client.join(code, name)
    assert client.join(f" {code.upper().replace('-', ' ')}\n", "Bo\0b") == "Bo\ufffdb"
    with pytest.raises(InputError, match="not valid"):
        client.join(code, "Cy")
    assert load_membership().member == "Bo\ufffdb"


def test_no_secret_is_stored_in_the_club_and_the_token_is_private_at_home(club):
    unused = club.invite()
    club.member("Ann")
    stored = b"".join(path.read_bytes() for path in club.folder.iterdir())
    assert b"Ann" in stored
    for secret in (unused, unused.replace("-", ""), load_membership().token, club.password):
        assert secret.encode() not in stored
    assert os.name == "nt" or membership_path().stat().st_mode & 0o077 == 0


@pytest.mark.storage
def test_no_member_can_touch_anothers_entry_or_read_a_private_brain(club):
    (ann, entry), (bob, _), stranger = (
        club.enter("Ann"),
        club.enter("Bob"),
        ClubClient(club.address),
    )
    club.settle()
    assert same_soldiers(ann.team(entry).soldiers, own("rifles").fighters[:3])
    with pytest.raises(InputError, match="private"):
        bob.team(entry)
    with pytest.raises(InputError, match="no such entry of yours"):
        bob.set_brains_open(entry, True)
    assert "steps" not in club.get(f"/teams/{entry}/").text

    ann.set_brains_open(entry, True)
    assert bob.team(entry).name == "Ann's team"
    for request in (
        stranger.leave,
        lambda: stranger.team(entry),
        lambda: stranger.submit(own("bats"), 0),
    ):
        with pytest.raises(InputError, match="no longer knows you"):
            request()
    ann.submit(own("bats"), 0)
    club.settle()
    with pytest.raises(InputError, match="private"):
        bob.team(entry)


@pytest.mark.storage
def test_a_member_who_leaves_is_gone_from_every_page_at_once(club):
    from game.club import models

    ann, entry = club.enter("Annabel")
    club.settle()
    battle = f"/pairings/{ann.match_ups(entry)[0].pairing}/0/"
    club.get(battle)
    club.settle()
    assert "Annabel" in club.get("/").text
    ann.leave()
    assert "Annabel" not in club.get("/").text + club.get("/seasons/1/head-to-head/").text
    assert [club.get(path).status_code for path in (battle, f"/teams/{entry}/")] == [404, 404]
    assert (models.Replay.objects.count(), load_membership()) == (0, None)
    assert [row.games for row in club.settle().standings] == [4, 4]


def test_uploads_are_limited_in_size_and_in_number(club):
    client = club.member("Ann")
    with pytest.raises(InputError, match="at most 256 kB"):
        client._send("POST", "entries", bytes(300_000))
    client._send("POST", "entries", gzip.compress(b" " * 100_000_000))
    club.settle()
    assert "limit of 2 MB" in client.account().sent.reason
    for _ in range(11):
        client._send("POST", "entries", b"{}")
    with pytest.raises(InputError, match="12 entries from each member in 60 minutes"):
        client._send("POST", "entries", b"{}")
    assert club.enter("Bob")


def test_guesses_at_an_invite_or_the_password_are_limited(club, monkeypatch):
    monkeypatch.setattr("django.contrib.auth.hashers.PBKDF2PasswordHasher.iterations", 1)
    with httpx.Client(base_url=club.address, trust_env=False) as web:
        guesses = [web.post("/api/members", json={"invite": "x", "name": "A"}) for _ in range(61)]
        assert [each.status_code for each in guesses] == [400] * 60 + [429]
        form = {"username": "nobody", "password": "guess"}
        form["csrfmiddlewaretoken"] = web.get("/organiser/login/").cookies["csrftoken"]
        tries = [web.post("/organiser/login/", data=form).status_code for _ in range(11)]
    assert tries == [200] * 10 + [429]


def test_the_organisers_pages_need_the_organiser(club):
    paths = (
        "club/invite/add/",
        "club/season/1/standings.csv",
        "club/member/",
        "club/entry/1/delete/",
    )
    for path in paths:
        assert "/organiser/login/" in club.get(f"/organiser/{path}").headers["location"]


def test_another_version_is_told_which_one_it_needs(club, monkeypatch):
    monkeypatch.setattr("game.net.club_client.VERSION", "9.9")
    with pytest.raises(
        InputError, match=r"needs version 0\.\d\.\d of Drillyard, and yours is 9\.9"
    ):
        club.member("Ann")


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        ("192.168.1.5:8000", "http://192.168.1.5:8000"),
        (" http://Teacher:8000/teams/3/ ", "http://teacher:8000"),
        ("lab.local", "http://lab.local"),
        ("http://[::1]:80/", "http://[::1]"),
        ("club.example.org", "https://club.example.org"),
        ("http://club.example.org", "outside the local network"),
        ("http://203.0.113.5", "outside the local network"),
        ("http://3405803781", "outside the local network"),
        ("http://localhost@club.example.org", "outside the local network"),
        ("ftp://teacher", "not a club's address"),
        ("http://a b", "not a club's address"),
        ("", "not a club's address"),
    ],
)
def test_a_token_never_travels_in_the_clear_outside_the_local_network(typed, address):
    if address.startswith("http"):
        assert ClubClient(typed).address == address
    else:
        with pytest.raises(InputError, match=address):
            ClubClient(typed)


def test_a_club_that_is_down_is_reported_as_unreachable():
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with pytest.raises(ClubUnreachableError, match="cannot be reached"):
            ClubClient(f"127.0.0.1:{deaf.getsockname()[1]}").standings()


@pytest.mark.storage
def test_no_odd_address_makes_the_server_fail(club):
    from game.club.urls import _API, urlpatterns

    club.settle()
    routes = [f"api/{route}" for route in _API] + [str(each.pattern) for each in urlpatterns]
    for route in routes:
        for number in ("0", "1", "9" * 30):
            path = "/" + re.sub("<.*?>", number, route)
            for query in ("", "?page=-1&rows=x&columns=%00&team=²", f"?page={'9' * 5_000}"):
                assert club.get(path + query).status_code < 500, path + query


def test_djangos_deployment_checks_pass_behind_a_proxy(tmp_path):
    code = (
        "import pathlib, sys; from game.club.folder import *;"
        "open_club(pathlib.Path(sys.argv[1]), public_url=sys.argv[2]);"
        "call_command('check', deploy=True, fail_level='WARNING')"
    )
    assert "no issues" in python("-c", code, tmp_path, "https://club.example.org").stdout
    assert "security.W0" in python("-c", code, tmp_path, "").stderr
