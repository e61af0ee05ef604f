"""A real club on loopback, whose referee works only when a test tells it to."""

import contextlib
import os
import secrets
import shutil

import psycopg
import pytest
from django.conf import settings
from django.db import connections

from game.club import folder as club_folder
from game.club import guards, server
from game.net.addresses import address_of, listen
from tests.game.club.harness import Club

POSTGRES = os.environ.get("DRILLYARD_TEST_POSTGRES")
NO_POSTGRES = "needs a PostgreSQL server: set DRILLYARD_TEST_POSTGRES to postgresql://USER@HOST"


def pytest_generate_tests(metafunc):
    if "database_url" in metafunc.fixturenames and metafunc.definition.get_closest_marker(
        "storage"
    ):
        metafunc.parametrize("database_url", ["sqlite", "postgresql"], indirect=True)


@pytest.fixture
def database_url(request, monkeypatch):
    monkeypatch.delenv("DATABASE_URL", raising=False)
    if getattr(request, "param", "sqlite") == "postgresql":
        if not POSTGRES:
            pytest.skip(NO_POSTGRES)
        name = f"club_{secrets.token_hex(6)}"
        with psycopg.connect(f"{POSTGRES}/postgres", autocommit=True) as admin:
            admin.execute(f"CREATE DATABASE {name}")
            monkeypatch.setenv("DATABASE_URL", f"{POSTGRES}/{name}")
            yield
            admin.execute(f"DROP DATABASE {name} WITH (FORCE)")
    else:
        yield


@pytest.fixture
def club(database_url, tmp_path, monkeypatch):
    """A club whose season has two small maps, and the rookies and the bats as yardsticks."""
    folder = tmp_path / "club"
    if not settings.configured:
        club_folder.open_club(tmp_path / "first club")
    folder.mkdir()
    # Django is set up once in a process, so each test points it at a new database.
    connections.close_all()
    connections.settings = connections.configure_settings(
        {"default": club_folder.database_of(folder)}
    )
    with contextlib.suppress(AttributeError):
        del connections["default"]
    (folder / club_folder.KEY).write_text(settings.SECRET_KEY)
    monkeypatch.setattr("game.club.seasons.LADDER_TEAMS", ("rookies", "bats"))
    monkeypatch.setattr("game.club.seasons.first_season", Club.small_season)
    monkeypatch.setattr("game.club.referee.run_in_time", lambda job: job.run())
    monkeypatch.setattr("game.club.referee._REST", 0.01)
    monkeypatch.setattr("game.club.referee._SHORTEST_REFIT_GAP", 0)
    monkeypatch.setattr("game.club.referee._REFIT_GAP_FACTOR", 0)
    monkeypatch.setattr("game.net.club_client._PATIENCE", 0)
    guards._limiter.storage.reset()
    from game.club import api, pages, standings

    for cached in (api._standings_json, pages._standings_html, standings.standings_of):
        cached.cache_clear()
    password = server.prepare()
    with server.serving(listener := listen("127.0.0.1", 0), proxied=False):
        yield Club(folder, f"http://{address_of(listener)}", password)
    connections.close_all()


@pytest.fixture
def busy_club(club, monkeypatch):
    """The same club, with its referee at work in a thread."""
    monkeypatch.setattr("game.net.club_client._PATIENCE", 120)
    with club.refereed():
        yield club


@pytest.fixture(scope="module")
def browser():
    if not (program := shutil.which("chromium")):
        pytest.skip("needs Chromium on the PATH")
    from playwright.sync_api import sync_playwright

    # Playwright keeps an event loop in this thread, which Django mistakes for asynchronous code.
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        quiet = [
            "--disable-background-networking",
            "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
        ]
        yield playwright.chromium.launch(executable_path=program, args=quiet)


@pytest.fixture
def page(browser):
    """A page that fails its test if it logs an error, or asks another host for anything."""
    page, faults = browser.new_page(), []
    own = "http://127.0.0.1:", "file:", "data:"
    page.set_default_timeout(90_000)
    page.on("pageerror", faults.append)
    page.on("console", lambda line: line.type == "error" and faults.append(line.text))
    page.on("request", lambda request: request.url.startswith(own) or faults.append(request.url))
    yield page
    page.close()
    assert faults == []
