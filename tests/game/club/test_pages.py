"""The pages and the replay player, in a real browser."""

import csv
import io
import re
import time

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from game.cli import main
from game.modes.playback import Playback
from game.storage.levels import built_in_levels
from game.storage.replays import load_replay
from tests.game.club.harness import wait_for
from tests.helpers import own

NASTY = '<img src=x onerror="alert(1)">&Ünï'
expect.set_options(timeout=90_000)


def picture(page):
    return np.asarray(Image.open(io.BytesIO(page.locator("canvas").screenshot())), float)


def sign_in(page, club):
    page.goto(f"{club.address}/organiser/")
    page.get_by_label("Username").fill("organiser")
    page.get_by_label("Password").fill(club.password)
    page.get_by_role("button", name="Log in").click()


def tab_to(page, text):
    for _ in range(40):
        page.keyboard.press("Tab")
        if text in page.evaluate("document.activeElement.innerText"):
            with page.expect_navigation():
                return page.keyboard.press("Enter")
    raise AssertionError(f"Tab never reaches {text}")


@pytest.fixture
def new_york():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "EST5EDT,M3.2.0,M11.1.0")
        time.tzset()
        yield
    time.tzset()


def test_a_visitor_gets_from_the_standings_to_a_battle_by_keyboard_on_a_phone(busy_club, page):
    busy_club.member(NASTY).submit(own("rifles", name=NASTY + "w" * 150), 0)
    wait_for(lambda: not busy_club.board().pending)
    page.set_viewport_size({"width": 360, "height": 640})
    page.goto(busy_club.address)
    for link in ("Head to head", "Ünï", "Watch", "Won|Lost"):
        assert page.evaluate("document.documentElement.scrollWidth") == 360
        assert NASTY in page.inner_text("body") and not page.locator("img").count()
        verdict = re.search(link, page.inner_text("main" if "|" in link else "body"))[0]
        tab_to(page, verdict)
    expect(page.get_by_role("button")).to_have_text("Pause")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.get_by_label("Speed").select_option("4")
    expect(page.locator("p[role=status]")).to_contain_text("The winner is")
    assert (NASTY in page.inner_text("p[role=status]")) == (verdict == "Won")


def test_a_link_to_a_moment_opens_paused_on_the_same_picture(busy_club, page):
    wait_for(lambda: not busy_club.board().pending)
    page.goto(f"{busy_club.address}/pairings/1/0/?t=0")
    expect(page.locator("p[role=status]")).to_have_text("")
    start = picture(page)
    for _ in range(3):
        page.locator("canvas").press("ArrowRight")
    page.get_by_text("Link to this moment").click()
    moment = picture(page)
    assert page.url.endswith("?t=3.00")
    page.reload()
    expect(page.get_by_role("timer")).to_have_text("0:03")
    assert page.inner_text("button") == "Play"
    changed = [np.mean(abs(picture(page) - each) > 60) for each in (moment, start)]
    assert changed[0] < changed[1] / 10
    page.emulate_media(media="print")
    assert page.locator("canvas").is_visible() and not page.locator("button").is_visible()


def test_on_paper_no_table_is_cut_off(club, page):
    for number in range(11):
        club.enter(f"A pupil with a long name, number {number}", "rookies")
    club.settle()
    page.emulate_media(media="print")
    page.set_viewport_size({"width": 703, "height": 1000})  # A4, less its margins
    for path in ("/", "/seasons/1/head-to-head/", "/teams/3/"):
        page.goto(club.address + path)
        assert page.evaluate("document.documentElement.scrollWidth") == 703


@pytest.mark.parametrize("level", ["quarry", "outposts", "nero-2011"])
def test_the_offline_report_plays_a_game_as_the_game_does(page, tmp_path, level):
    with pytest.raises(SystemExit, match="0"):
        main(
            [
                *f"tournament bats wardens --level {level} --size 4 --seed 1 --out".split(),
                str(tmp_path),
            ]
        )
    page.goto((tmp_path / "report.html").as_uri())
    page.locator(".games a").first.click()
    expect(page.get_by_role("button")).to_have_text("Pause")
    page.get_by_role("button").click()
    recording = load_replay(tmp_path / page.get_attribute(".download", "href"))
    playback = Playback(recording)
    for tick in np.linspace(0, recording.result.ticks - 1, 6, dtype=int).tolist():
        playback.seek(tick)
        page.get_by_role("slider").fill(str(tick))
        tally = playback.points.score if playback.points else playback.survivors
        assert tuple(map(int, page.locator(".score span").all_inner_texts())) == tally


def test_the_organiser_runs_a_season_in_the_browser(club, page, tmp_path):
    from game.net.club_client import ClubClient

    sign_in(page, club)
    page.goto(f"{club.address}/organiser/club/invite/add/")
    page.get_by_label("Who they are for").fill("Pupil one\r\n\r\nZoë\tYear 9\r\nPupil three")
    page.get_by_role("button", name="Make them").click()
    idle, code, _ = page.locator("code").all_inner_texts()
    ClubClient(club.address).join(idle, "Idle")
    (client := ClubClient(club.address)).join(code, "=1+1")

    page.goto(f"{club.address}/organiser/club/season/add/")
    page.get_by_label("Name").fill("The final")
    page.get_by_label("Bat and shield").uncheck()
    for box in page.locator("[name=known]:checked").all()[:0:-1]:
        box.uncheck()
    page.set_input_files("[name=hidden_files]", built_in_levels()["flag"])
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".errorlist")).to_contain_text("flag.toml: not a battle map")
    page.set_input_files("[name=hidden_files]", built_in_levels()["gates"])
    page.fill("[name=deadline]", "2999-01-01T12:00")
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator("#result_list")).to_contain_text("Closed")
    season = client.standings().season
    assert (season.maps, season.hidden_maps, season.kits) == (
        ("Parade ground",),
        1,
        ("rifle", "long-gun"),
    )

    client.submit(own("rifles"), 0)
    club.settle()
    tables = []
    for name in ("standings.csv", "battles.csv"):
        with page.expect_download() as download:
            page.get_by_text(name).first.click()
        tables.append(
            list(csv.DictReader(io.StringIO(download.value.path().read_text("utf-8-sig"))))
        )
    leader = tables[0][0]
    assert (leader["member"], leader["won"]) == ("'=1+1", "2")
    assert (leader["real_name"], leader["member_rank"]) == ("Zoë Year 9", "1")
    assert [tables[0][-1][key] for key in ("real_name", "rank")] == ["Pupil one", ""]
    assert [row["winner_entry"] for row in tables[1]] == [leader["entry"]] * 2
    assert "Zoë" not in club.get("/").text + club.get("/api/standings").text


def test_a_deadline_is_in_local_time_and_only_a_tick_closes_a_season_early(club, page, new_york):
    def save(**fields):
        page.goto(f"{club.address}/organiser/club/season/1/change/")
        for name, text in fields.items():
            page.check(f"[name={name}]") if text is True else page.fill(f"[name={name}]", text)
        with page.expect_navigation():
            page.get_by_role("button", name="Save", exact=True).click()
        return club.board().season

    sign_in(page, club)
    assert not save(deadline="2020-07-01T15:00").closed
    expect(page.locator(".errorlist")).to_contain_text("already passed")
    assert save(deadline="2090-07-01T15:00").deadline.hour == 19
    assert save(name="Summer").deadline.hour == 19 and "15:00 EDT" in club.get("/").text
    assert save(close_now=True).closed
    assert save(name="Over").name == "Over"


def test_the_organiser_renames_a_member_and_takes_one_late_entry_from_them(club, page):
    from game.club import models
    from game.errors import InputError

    club.enter("Ann")
    late = club.member("Rude")
    club.close_season()
    sign_in(page, club)
    page.goto(f"{club.address}/organiser/club/member/{models.Member.objects.last().pk}/change/")
    page.get_by_label("May enter late").check()
    for name in ("ann", "Bob"):
        page.fill("[name=name]", name)
        with page.expect_navigation():
            page.get_by_role("button", name="Save", exact=True).click()
        assert late.account().member == {"ann": "Rude", "Bob": "Bob"}[name]
    late.submit(own("bats"), 0)
    assert {row.member: row.games for row in club.settle().standings}["Bob"] == 12
    with pytest.raises(InputError, match="is closed"):
        late.submit(own("rifles"), 0)


def test_the_organiser_signs_a_member_out_lets_them_back_and_removes_them(club, page):
    from game.errors import InputError

    client, entry = club.enter(NASTY)
    club.settle()
    sign_in(page, club)

    def act(table, action):
        page.goto(f"{club.address}/organiser/club/{table}/")
        page.locator(".action-select").first.check()
        page.select_option("[name=action]", action)
        with page.expect_navigation():
            page.get_by_role("button", name="Go").click()

    act("member", "revoke")
    with pytest.raises(InputError, match="no longer knows"):
        client.account()
    act("member", "invite_again")
    assert client.join(page.inner_text("code"), "Anything") == NASTY
    assert client.account().playing.entry == entry
    for table in ("entry", "member"):
        act(table, "delete_selected")
        with page.expect_navigation():
            page.get_by_role("button", name="Yes").click()
        assert len(club.board().standings) == 2
    with pytest.raises(InputError, match="no longer knows"):
        client.account()
