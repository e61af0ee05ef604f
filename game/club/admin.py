"""The organiser's pages, which are Django's admin. It also keeps a log of what was done there."""

from http import HTTPStatus
from typing import Any, TypeVar
from urllib.parse import urlsplit

from django.contrib import admin
from django.db.models import Count, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import URLPattern, path
from django.utils.html import format_html
from django.utils.http import content_disposition_header

from game.club import guards, members, seasons, spreadsheets
from game.club.forms import ClosedSeasonForm, InviteForm, MemberForm, NewSeasonForm, OpenSeasonForm
from game.club.guards import RequestError
from game.club.models import Entry, Invite, Member, Season, Token
from game.club.pages import local_time, message_page
from game.club.standings import copies_in
from game.net.addresses import is_local
from game.storage.files import file_stem

Row = TypeVar("Row", Member, Entry, Season)

_TABLES = {"standings": spreadsheets.standings_csv, "battles": spreadsheets.battles_csv}


class OrganiserSite(admin.AdminSite):
    """The admin, with limits on who may try to sign in, and how often."""

    site_header = site_title = "Drillyard club"
    index_title = "Make invites, look after members and entries, and run seasons"

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        try:
            if not request.is_secure() and not is_local(request.META["REMOTE_ADDR"]):
                reason = "From outside the local network, you can sign in only over https"
                raise RequestError(HTTPStatus.FORBIDDEN, reason)
            if request.method == "POST":
                guards.count(guards.SIGN_INS, guards.address_of(request), "tries to sign in")
        except RequestError as error:
            return message_page(error)
        return super().login(request, extra_context)


site = OrganiserSite()


def _show_invites(request: HttpRequest, **values: object) -> HttpResponse:
    address = request.build_absolute_uri("/").rstrip("/")
    context = site.each_context(request) | {"title": "New invites", "address": address}
    context["only_here"] = urlsplit(address).hostname in ("localhost", "127.0.0.1", "::1")
    return render(request, "admin/club/invites.html", context | values)


class _Removable(admin.ModelAdmin[Row]):
    """A table whose rows take their battles with them when they are deleted."""

    def get_deleted_objects(self, objs: Any, request: HttpRequest) -> Any:
        return (
            [f"{row}, with all the battles and replays" for row in objs],
            {"To delete": len(objs)},
            set(),
            [],
        )

    def delete_model(self, request: HttpRequest, obj: Row) -> None:
        seasons.remove([obj])

    def delete_queryset(self, request: HttpRequest, queryset: QuerySet[Row]) -> None:
        seasons.remove(list(queryset))


@admin.register(Member, site=site)
class MemberAdmin(_Removable[Member]):
    """Lists the members, renames them, and shuts them out or lets them back in."""

    form = MemberForm
    list_display = ("name", "real_name", "joined", "computers_signed_in")
    search_fields = ("name", "real_name")
    actions = ("revoke", "invite_again")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def get_queryset(self, request: HttpRequest) -> QuerySet[Member]:
        return Member.objects.annotate(token_count=Count("tokens")).order_by("plain_name")

    def save_model(self, request: HttpRequest, obj: Member, form: Any, change: bool) -> None:
        seasons.redraw_pages()
        members.save_as(obj, obj.name)

    def computers_signed_in(self, member: Any) -> int:
        return int(member.token_count)

    @admin.action(description="Sign them out on every computer")
    def revoke(self, request: HttpRequest, chosen: QuerySet[Member]) -> None:
        Token.objects.filter(member__in=list(chosen)).delete()
        self.message_user(request, "They are signed out. Their entries stay on the ladder.")

    @admin.action(description="Make invites that let them back in")
    def invite_again(self, request: HttpRequest, chosen: QuerySet[Member]) -> HttpResponse:
        invites = [(*members.make_invites([each.real_name], each), each) for each in chosen]
        return _show_invites(request, invites=invites)


@admin.register(Invite, site=site)
class InviteAdmin(admin.ModelAdmin[Invite]):
    """Makes invites, and lists the unused ones. Deleting an invite withdraws it."""

    list_display = ("__str__", "real_name", "made", "member")
    list_display_links = None

    def has_change_permission(self, request: HttpRequest, obj: Invite | None = None) -> bool:
        return False

    def get_fields(self, request: HttpRequest, obj: Invite | None = None) -> Any:
        return ("made", "member")

    def add_view(self, request: HttpRequest, *_: Any, **__: Any) -> HttpResponse:
        if not (form := InviteForm(request.POST or None)).is_valid():
            return _show_invites(request, form=form)
        names = form.cleaned_data["people"] or [""] * form.cleaned_data["count"]
        return _show_invites(
            request, invites=[*zip(members.make_invites(names), names, strict=True)]
        )


@admin.register(Entry, site=site)
class EntryAdmin(_Removable[Entry]):
    """Lists the entries. Not even the organiser is shown their brains."""

    list_display = ("__str__", "member", "season", "status", "sent")
    list_filter = ("season", "status")
    list_select_related = ("member", "season")
    fields = ("name", "member", "season", "status", "reason", "recipe", "copy_of", "sent")
    search_fields = ("name", "member__name")

    def has_add_permission(self, request: HttpRequest) -> bool:
        return False

    def has_change_permission(self, request: HttpRequest, obj: Entry | None = None) -> bool:
        return False

    def copy_of(self, entry: Entry) -> str:
        return copies_in(entry.season).get(entry.pk, "")

    def get_queryset(self, request: HttpRequest) -> QuerySet[Entry]:
        return Entry.objects.defer("upload", "line_up", "season__ratings", "season__maps")


@admin.register(Season, site=site)
class SeasonAdmin(_Removable[Season]):
    """Opens seasons, moves their deadlines, and hands out their results."""

    list_display = ("name", "state", "results")
    actions = None

    def state(self, season: Season) -> str:
        if not season.deadline:
            return "Open"
        if not season.closed:
            return f"Open until {local_time(season.deadline)}"
        rest = "Finished" if season.finished else "Battles are still being played"
        return f"Closed on {local_time(season.deadline)}. {rest}."

    def results(self, season: Season) -> str:
        links = (
            '<a href="/seasons/{0}/">Page</a> · <a href="/organiser/club/season/{0}/standings.csv">'
            'standings.csv</a> · <a href="/organiser/club/season/{0}/battles.csv">battles.csv</a>'
        )
        return format_html(links, season.pk)

    def terms(self, season: Season) -> str:
        known, hidden = (", ".join(t["name"] for t in m) for m in (season.maps, season.hidden_maps))
        takes = (
            f"recipes, to train for {season.recipe_seconds} s" if season.recipe_seconds else "teams"
        )
        kits = ", ".join(season.kits)
        return f"Maps: {known}. Hidden: {hidden or 'none'}. Kits: {kits}. Members enter {takes}."

    def get_form(
        self, request: HttpRequest, obj: Any = None, change: bool = False, **options: Any
    ) -> Any:
        form = NewSeasonForm if not obj else ClosedSeasonForm if obj.closed else OpenSeasonForm
        return super().get_form(request, obj, change, **options | {"form": form})

    def get_fieldsets(self, request: HttpRequest, obj: Season | None = None) -> Any:
        if obj and obj.closed:  # it has shown its hidden maps, so it must not open again
            late = "To take a late entry, tick “May enter late” on that member's page."
            return [(None, {"description": late, "fields": ("name", "state", "terms", "results")})]
        if obj:
            return [(None, {"fields": ("name", "deadline", "close_now", "terms", "results")})]
        sections = {
            None: ("Saving this closes the present season.", "name", "deadline", "allowed_kits"),
            "Maps": ("Members see these from the start.", "known", "known_files"),
            "Hidden maps": (
                "These are shown and played after the deadline.",
                "hidden",
                "hidden_files",
            ),
            "Recipes": (
                "The club can train every entry itself, so that nobody edits weights.",
                "budget",
            ),
        }
        return [(n, {"description": d, "fields": fields}) for n, (d, *fields) in sections.items()]

    def get_readonly_fields(self, request: HttpRequest, obj: Season | None = None) -> Any:
        return ("state", "terms", "results") if obj else ()

    def has_delete_permission(self, request: HttpRequest, obj: Season | None = None) -> bool:
        return obj != seasons.present_season()

    def save_model(self, request: HttpRequest, obj: Season, form: Any, change: bool) -> None:
        (seasons.amend_season if change else seasons.open_season)(obj)

    def get_urls(self) -> list[URLPattern]:
        view = site.admin_view(self.spreadsheet)
        own = [path(f"<int:number>/{name}.csv", view, {"table": name}) for name in _TABLES]
        return own + super().get_urls()

    def spreadsheet(self, request: HttpRequest, number: int, table: str) -> HttpResponse:
        season = get_object_or_404(Season, pk=number)
        saved_as = content_disposition_header(True, f"{file_stem(season.name)}-{table}.csv")
        headers = {"Content-Disposition": saved_as}
        return HttpResponse(_TABLES[table](season), "text/csv; charset=utf-8", headers=headers)
