"""The club's addresses."""

from django.urls import include, path
from django.views.generic import RedirectView

from game.club import api, pages
from game.club.admin import site
from game.club.api import endpoint

_API = {
    "members": endpoint(POST=api.join),
    "account": endpoint(GET=api.account, DELETE=api.leave),
    "standings": endpoint(GET=api.standings),
    "maps": endpoint(GET=api.maps),
    "entries": endpoint(POST=api.submit),
    "entries/<int:entry>": endpoint(GET=api.own_entry),
    "entries/<int:entry>/open": endpoint(
        PUT=api.open_or_close_brains, DELETE=api.open_or_close_brains
    ),
    "entries/<int:entry>/match-ups": endpoint(GET=api.match_ups),
    "entries/<int:entry>/team": endpoint(GET=api.team),
    "pairings/<int:pairing>/<int:battle>.replay": endpoint(GET=api.replay),
}

urlpatterns = [
    path("", pages.standings),
    path("seasons/<int:season>/", pages.standings),
    path("seasons/<int:season>/head-to-head/", pages.head_to_head),
    path("seasons/<int:season>/maps/<int:number>.toml", pages.map_file),
    path("teams/<int:entry>/", pages.team),
    path("pairings/<int:pairing>/", pages.pairing),
    path("pairings/<int:pairing>/<int:battle>/", pages.battle),
    path("pairings/<int:pairing>/<int:battle>.js", pages.film),
    path("favicon.ico", RedirectView.as_view(url="/static/art/robot/head-round.svg")),
    path("api/", include([path(route, view) for route, view in _API.items()])),
    path("organiser/", site.urls),
]

handler404 = pages.missing
