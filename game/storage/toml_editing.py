"""Changes the values in a TOML file that a person typed, and keeps its comments and layout."""

import difflib
import re
from collections.abc import Mapping, MutableMapping, MutableSequence, Sequence
from typing import Any, NamedTuple

import tomlkit

from game.storage.decoding import folded

_STRING = r'''"""(?:\\.|[^\\])*?"{3,5}|'{3}.*?'{3,5}|"(?:\\.|[^"\\])*"|'[^']*\''''
_LINE = re.compile(rf"""((?:{_STRING}|[^#\n"'])*)(#[^\n]*)?\n""", re.DOTALL)
# The game's reader forgives `True` and no-break spaces, but tomlkit does not.
_STRING_OR_SLIP = re.compile(rf"({_STRING})|\b(?:true|false)\b|\xa0", re.DOTALL | re.IGNORECASE)


class _Remarks(NamedTuple):
    """The comments that belong to one line of TOML."""

    above: list[str]  # whole lines, including blank ones
    after: str  # the end of the line itself, including the space before its comment


class TomlEditor:
    """Edits TOML text, whose keys may be in any letter case.

    tomlkit counts the comments above a table as the end of the table before, and would move or
    delete them with that one. So while tomlkit has the text, each line carries only a numbered tag
    as its comment, and `text` puts the real comments back round the tags.
    """

    def __init__(self, text: str) -> None:
        self._remarks: list[_Remarks] = []
        tagged, above = [], list[str]()
        for code, comment in _LINE.findall(text.rstrip("\n") + "\n"):
            if bare := code.rstrip():
                tagged.append(f"{_STRING_OR_SLIP.sub(_mended, bare)} #{len(self._remarks)}\n")
                self._remarks.append(_Remarks(above, comment and code[len(bare) :] + comment))
                above = []
            else:
                above.append(comment and code.replace("\xa0", " ") + comment)
        self._remarks.append(_Remarks(above, ""))  # the comments at the end of the file
        self._document = tomlkit.parse("".join(tagged))

    def change(self, before: Mapping[str, Any], after: Mapping[str, Any]) -> None:
        """Make the changes that turn `before` into `after`, and leave all else as it was typed."""
        _change_table(self._document, before, after)

    def text(self) -> str:
        """Return the edited text. A deleted line's comments stay near where the line was."""
        return self._with_comments(self._document.as_string())

    def rewritten(self, table: Mapping[str, Any]) -> str:
        """Return `table` in a fresh layout, with all the comments at its end."""
        return self._with_comments(tomlkit.dumps(table))

    def _with_comments(self, tagged: str) -> str:
        found = _LINE.findall(tagged.rstrip("\n") + "\n")
        deleted = sorted({*range(len(self._remarks))} - {int(tag[1:]) for _, tag in found if tag})
        lines: list[str] = []
        for code, tag in found:
            starts_table = code.startswith("[")
            if not tag:  # a new line
                lines += ["", code] if starts_table and any(lines[-1:]) else [code]
                continue
            above, after = self._remarks[number := int(tag[1:])]
            orphans = self._comments_of([each for each in deleted if each < number])
            orphans += [""] if orphans and starts_table else []
            deleted = [each for each in deleted if each > number]
            if above[:1] == [""] and lines[-1:] == [""]:  # tomlkit adds blank lines of its own
                lines.pop()
            gap = [""] if above[:1] == [""] else []
            lines += [*gap, *orphans, *above[len(gap) :], code.rstrip() + after]
        ending = self._comments_of(deleted)
        return "\n".join([*lines, *[""] * bool(ending), *ending]) + "\n"

    def _comments_of(self, numbers: list[int]) -> list[str]:
        remarks = (self._remarks[number] for number in numbers)
        return [line for above, after in remarks for line in (*above, after.strip()) if line]


def _mended(match: re.Match[str]) -> str:
    return match[1] or match[0].lower().replace("\xa0", " ")


def _change_table(
    table: MutableMapping[str, Any], before: Mapping[str, Any], after: Mapping[str, Any]
) -> None:
    as_typed = {folded(key): key for key in table}
    for key in before.keys() - after.keys():
        table.pop(as_typed.get(key, key), None)
    for key, new in after.items():
        old, typed = before.get(key), table.get(as_typed.get(key, key), ())
        if old == new:
            continue
        if all(isinstance(each, Mapping) for each in (typed, old, new)):
            _change_table(typed, before[key], new)
        elif all(map(_is_list_of_tables, (typed, old, new))):
            _change_tables(typed, before[key], new)
        else:
            table[as_typed.get(key, key)] = new


def _change_tables(
    tables: MutableSequence[Any], before: Sequence[Any], after: Sequence[Any]
) -> None:
    if len(tables) != len(before):
        raise ValueError("the tables are spread over more than one key")
    matcher = difflib.SequenceMatcher(None, [*map(repr, before)], [*map(repr, after)], False)
    for _, start, end, new_start, new_end in reversed(matcher.get_opcodes()):
        paired = min(end - start, new_end - new_start)
        for offset in range(paired):
            _change_table(tables[start + offset], before[start + offset], after[new_start + offset])
        for index in reversed(range(start + paired, end)):
            del tables[index]
        for offset in range(paired, new_end - new_start):
            tables.insert(start + offset, after[new_start + offset])


def _is_list_of_tables(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, Mapping) for v in value)
