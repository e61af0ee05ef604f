"""A tournament as one web page, to hand to a class."""

from collections import Counter
from collections.abc import Mapping, Sequence
from pathlib import Path
from xml.etree.ElementTree import Element, tostring

from game.bundle import bundled
from game.control.reflexes import plain_words
from game.errors import printable
from game.lab.tournament import Standing, Tournament
from game.storage.files import write_file
from game.storage.library import built_in_teams
from game.training.exam_results import wilson
from game.training.team import Team
from game.worlds.arena.kits import RIFLE, kits
from game.worlds.world import TICKS_PER_SECOND

_BUILT_IN = "built in"
_INTERVALS = (
    "A win is a point and a tie half of one. Among equals, the damage dealt less the damage taken "
    "decides. The bar is the 95% interval of the share of points: where two overlap much, more "
    "games might swap them. A lead of 400 in rating stands for ten wins to one."
)
_CAVEAT = (
    "Training time is what each file says, and a file can be edited by hand. "
    "Behaviour is found by probing the network of the best soldier with each kit."
)


def labels(teams: Mapping[int, Team], files: Sequence[Path]) -> dict[int, str]:
    """Each team's name. One that is shared gains the file's name, and then the entry's number."""
    names = {number: team.name for number, team in teams.items()}
    by_file = [f" ({name})" for name in _file_names(files)]
    for suffixes in (by_file, [f" #{n}" for n in range(len(files))]):
        uses = Counter(" ".join(name.casefold().split()) for name in names.values())
        names = {
            number: name + suffixes[number] * (uses[" ".join(name.casefold().split())] > 1)
            for number, name in names.items()
        }
    return names


def _file_names(files: Sequence[Path]) -> list[str]:
    """With the folder, for a name that is in several: a course's site gives each student one."""
    uses = Counter(file.name for file in set(files))
    names = ("/".join(file.parts[-2:]) if uses[file.name] > 1 else file.name for file in files)
    built_in = set(built_in_teams().values())
    return [_BUILT_IN if file in built_in else n for file, n in zip(files, names, strict=True)]


def write_report(
    contest: Tournament, files: Sequence[Path], rejected: Sequence[str], path: Path
) -> None:
    """`files` has every entry's, by its number. The page needs no other file, and has no script."""
    standings, names = contest.standings(), labels(contest.teams, files)
    title, played = f"Tournament on {contest.level.name}", len(contest.results)
    games = f"{played:,}" + f" of {len(contest.games):,}" * (played < len(contest.games))
    facts = f"{len(names)} teams · {games} games · {contest.size} a side · seed {contest.seed}"
    style = Element("style")
    style.text = (bundled("assets") / "report.css").read_text(encoding="utf-8")
    viewport = _tag("meta", name="viewport", content="width=device-width, initial-scale=1")
    head = _tag("head", _tag("meta", charset="utf-8"), viewport, _tag("title", title), style)
    sources = _file_names(files)
    cards = (
        _card(rank, names[row.entry], contest, row.entry, sources[row.entry])
        for rank, row in enumerate(standings, 1)
    )
    left_out = _tag("h2", "Left out"), _tag("ul", *(_tag("li", reason) for reason in rejected))
    body = _tag(
        "body",
        _tag("header", _tag("h1", title), _tag("p", facts)),
        *(_tag("h2", "Standings"), _standings(standings, names), _tag("p", _INTERVALS)),
        *(_tag("h2", "Head to head"), _grid(contest, [row.entry for row in standings], names)),
        _tag("p", "Games won and lost by the team in the row, against the team in the column."),
        *(_tag("h2", "The teams"), _tag("div", *cards, class_="cards"), _tag("p", _CAVEAT)),
        *(left_out if rejected else ()),
    )
    page = tostring(_tag("html", head, body, lang="en"), "unicode", method="html")
    write_file(path, f"<!doctype html>\n{page}\n")


def _tag(tag: str, *children: Element | str, **attributes: str) -> Element:
    """It may start with text, which stays text whatever is in it."""
    element = Element(tag, {key.rstrip("_"): printable(text) for key, text in attributes.items()})
    element.text = "".join(printable(child) for child in children if isinstance(child, str))
    element.extend(child for child in children if isinstance(child, Element))
    return element


def _name(entry: int, name: str) -> Element:
    return _tag("th", _tag("a", _tag("bdi", name), href=f"#team-{entry}"), scope="row")


def _table(header: Sequence[Element], rows: Sequence[Element], kind: str) -> Element:
    table = _tag("table", _tag("thead", _tag("tr", *header)), _tag("tbody", *rows), class_=kind)
    return _tag("div", table, class_="sheet")


def _standings(standings: Sequence[Standing], names: Mapping[int, str]) -> Element:
    rows = []
    for rank, row in enumerate(standings, 1):
        games = row.won + row.tied + row.lost
        low, high = wilson(share := row.points / max(games, 1), games)
        bar = _tag("i", style=f"left: {low:.1%}; right: {1 - high:.1%}")
        counts = (_tag("td", f"{n:,}") for n in (row.won, row.tied, row.lost))
        rows.append(
            _tag(
                "tr",
                *(_tag("td", str(rank)), _name(row.entry, names[row.entry]), *counts),
                _tag("td", f"{share:.0%}"),
                _tag("td", _tag("span", bar, _tag("b", style=f"left: {share:.1%}"), class_="bar")),
                *(_tag("td", f"{low:.0%} to {high:.0%}"), _tag("td", str(row.rating))),
                _tag("td", f"{row.damage_dealt - row.damage_taken:+,}"),
            )
        )
    header = "", "Team", "Won", "Tied", "Lost", "Points", "", "Interval", "Rating", "Damage"
    return _table([_tag("th", text) for text in header], rows, "standings")


def _grid(contest: Tournament, order: Sequence[int], names: Mapping[int, str]) -> Element:
    def cell(mine: int, theirs: int) -> Element:
        won, tied, lost = contest.record(mine, theirs)
        if not (games := won + tied + lost):
            return _tag("td", class_="blank")
        lead = (won - lost) / games
        tint = (
            f"background: rgb({'30 106 214' if lead > 0 else '217 115 13'} / {abs(lead) / 2:.2f})"
        )
        told = f"{names[mine]} won {won}, tied {tied} and lost {lost} against {names[theirs]}"
        return _tag("td", f"{won}–{lost}", style=tint, title=told)

    ranks = [_tag("th", str(rank), title=names[entry]) for rank, entry in enumerate(order, 1)]
    rows = [
        _tag("tr", _tag("td", str(rank)), _name(mine, names[mine]), *(cell(mine, n) for n in order))
        for rank, mine in enumerate(order, 1)
    ]
    return _table([_tag("th"), _tag("th", "Team"), *ranks], rows, "grid")


def _card(rank: int, name: str, contest: Tournament, entry: int, file: str) -> Element:
    team = contest.teams[entry]
    side, issued = team.line_up(contest.size), contest.level.rule_set.tactical
    carried = [kits()[each.kit or RIFLE].label if issued else "The old gun" for each in side]
    minutes, seconds = divmod(team.ticks // TICKS_PER_SECOND, 60)
    spent = f"{minutes:,} min " * bool(minutes) + f"{seconds} s " * bool(seconds or not minutes)
    trained = f"{spent}of game time, in a squad of {len(team.genomes):,}"
    borrowed = team.borrowed and file != _BUILT_IN
    facts = {
        "File": file,
        "Kit": ", ".join(f"{kit} × {count}" for kit, count in Counter(carried).items()),
        "Training": (trained if team.ticks else "None recorded")
        + ", starting from a built-in or imported team" * borrowed,
    }
    mixed = len(set(carried)) > 1
    does = (
        _tag("p", f"{kit}: " * mixed + plain_words(side[carried.index(kit)].genome))
        for kit in dict.fromkeys(carried)
    )
    terms = (
        _tag(tag, text)
        for fact in facts.items()
        for tag, text in zip(("dt", "dd"), fact, strict=True)
    )
    heading = _tag("h3", _tag("span", str(rank)), _tag("bdi", name))
    return _tag("article", heading, _tag("dl", *terms), *does, id=f"team-{entry}")
