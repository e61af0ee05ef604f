"""Converts TOML or parsed JSON to typed records, with errors that name the place and the cause."""

import contextlib
import re
import tomllib
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import inspect

from game.errors import InputError, unknown
from game.limits import check_count
from game.storage.json_parsing import MAX_TABLE_BYTES, MAX_TABLE_VALUES
from game.storage.text import read_text

T = TypeVar("T")
Count = Annotated[int, msgspec.Meta(ge=0, le=10**18)]

_LONGEST_CAUSE = 1_000  # characters; a message may quote a key or a value of any length
_TOO_LONG = re.compile(r"Expected `(\w+)` of length <= (\d+)")
_PLAIN_WORDS = {
    "`str` of length >= 1": "some text, but it is empty",
    "`float`": "a number",
    "`int`": "a whole number",
    "`str`": "text",
    "`bool`": "true or false",
    "`array`": "a list",
    "`object | null`": "a table",
    "`object`": "a table",
    "Object missing required field": "missing the key",
    "Object contains unknown field": "unknown key",
    "`": "'",
}
_TYPING_HINTS = {
    r"[\u2018\u2019\u201c\u201d]": "use straight quotes",
    r"=\s*[-+]?\d*,\d": "write decimals with a point, as in 0.4, not with a comma",
    r"[\u2212\u2013\u2014][\d.]": "use a plain hyphen for minus",
}
# A string that is never closed runs to the end, so that no text is scanned twice.
_STRING_OR_COMMENT = re.compile(
    r"""(
        "{3} (?: [^"\\]++ | \\. | "(?!"") )*+ "{0,5}
      | '{3} (?: [^']++ | '(?!'') )*+ '{0,5}
      | " (?: [^"\\\n]++ | \\. )*+ "?
      | ' [^'\n]*+ '?
      | \# [^\n]*+
    )""",
    re.VERBOSE | re.DOTALL,
)
_BOOLEAN = re.compile(r"(?i)=[ \t]*+(?:true|false)\b")
_DEEP_KEY = re.compile(r"(?:\.[^.,=\n]*+){10}")  # such as a.b.c, at a cost of its length squared
_type_info: Callable[[Any], inspect.Type] = cache(inspect.type_info)


@contextlib.contextmanager
def reading(place: object) -> Iterator[None]:
    """Turn any error about bad data in this block into an `InputError` that starts with `place`.

    Blocks may be nested, which gives messages such as "team.json: genome 3: links: ...".
    """
    try:
        yield
    except msgspec.ValidationError as error:
        raise InputError(f"{place}: {_reworded(_cause_of(error))}") from None
    except (InputError, ValueError, OverflowError) as error:
        raise InputError(f"{place}: {_cause_of(error)}") from None
    except RecursionError:
        raise InputError(f"{place}: the brackets are nested too deeply") from None


@contextlib.contextmanager
def reading_toml(path: Path) -> Iterator[dict[str, Any]]:
    """Yield a TOML file's table, with its top-level keys normalised by `folded`.

    Any error about bad data in the `with` block becomes an `InputError` that names the file.
    """
    text = read_text(path, MAX_TABLE_BYTES)
    with reading(path):
        yield folded_keys(_parse(text))


def convert(data: Any, kind: type[T]) -> T:
    """Convert parsed data to the type `kind`.

    Keys and enum values may be in any letter case. Unknown ones raise `ValueError`.
    """
    return msgspec.convert(_tidied(data, _type_info(kind), ""), kind)


def folded(word: str) -> str:
    """Return `word` stripped and in lower case, with underscores for its hyphens and spaces."""
    return word.strip().lower().replace("-", "_").replace(" ", "_")


def typing_hint(line: str) -> str:
    """Return "; " and some advice if `line` shows a common typing mistake, or else ""."""
    return next((f"; {hint}" for slip, hint in _TYPING_HINTS.items() if re.search(slip, line)), "")


def folded_keys(table: dict[str, Any], place: str = "") -> dict[str, Any]:
    """Return a copy of `table` whose keys are normalised by `folded`.

    If two keys become equal and both hold lists of tables, the lists are joined. Any other clash
    raises `ValueError`, with a message that starts with `place`.
    """
    result: dict[str, Any] = {}
    for key, value in table.items():
        earlier = result.get(folded(key))
        if _is_list_of_tables(earlier) and _is_list_of_tables(value):
            value = earlier + value
        elif earlier is not None:
            raise ValueError(f"{place}the key {folded(key)!r} is given twice")
        result[folded(key)] = value
    return result


def _is_list_of_tables(value: Any) -> bool:
    return isinstance(value, list) and all(isinstance(item, dict) for item in value)


def _tidied(value: Any, kind: inspect.Type, path: str) -> Any:
    """Return `value` with its keys and enum values spelt as `kind` expects, at any depth.

    `path` says where the value is in the file, for error messages.
    """
    place = f"{path}: " if path else ""
    match kind, value:
        case inspect.UnionType(), dict() | str():
            return _tidied(value, kind.types[0], path)
        case inspect.StructType() | inspect.DataclassType(), dict():
            fields = {field.encode_name: field.type for field in kind.fields}
            table = folded_keys(value, place)
            for key in table:
                if key not in fields:
                    raise ValueError(place + unknown("key", key, fields))
            prefix = f"{path}, " if path else ""
            return {key: _tidied(item, fields[key], prefix + key) for key, item in table.items()}
        case inspect.DictType(), dict():
            return folded_keys(value, place)
        case inspect.VarTupleType(), list():
            return [_tidied(item, kind.item_type, f"{path} {i}") for i, item in enumerate(value, 1)]
        case inspect.VarTupleType(), dict() | str():
            # Accept [flag] in place of [[flag]], and a single name in place of a list of names.
            return _tidied([value], kind, path)
        case inspect.EnumType(), str():
            names = [member.value for member in kind.cls]
            if folded(value) not in names:
                raise ValueError(place + unknown("value", value, names))
            return folded(value)
    return value


def _cause_of(error: Exception) -> str:
    """Return an error's message, without its middle if it is very long."""
    message, half = str(error), _LONGEST_CAUSE // 2
    return message if len(message) <= _LONGEST_CAUSE else f"{message[:half]}...{message[-half:]}"


def _reworded(message: str) -> str:
    """Rewrite a msgspec error message in a player's words.

    For example, "Expected `float` - at `$.wall[1].from`" becomes "wall 2, from: expected a number".
    """
    cause, _, path = message.replace(" - at `key` in `$", " - at `$").partition(" - at `$")
    if over := _TOO_LONG.fullmatch(cause):
        unit = "characters" if over[1] == "str" else "entries"
        cause = f"longer than the limit of {int(over[2]):,} {unit}"
    for theirs, ours in _PLAIN_WORDS.items():
        cause = cause.replace(theirs, ours)
    place = re.sub(r"\[(\d+)\]", lambda index: f" {int(index[1]) + 1}", path.strip("`."))
    place = place.replace("[...]", "").replace(".", ", ").strip()
    cause = cause[:1].lower() + cause[1:]
    return f"{place}: {cause}" if place else cause


def _parse(text: str) -> dict[str, Any]:
    """Parse TOML as people type it. Raises `ValueError` if it is malformed or too large."""
    parts = _STRING_OR_COMMENT.split(text)
    # Web pages and word processors indent with no-break spaces, and spreadsheets write TRUE.
    parts[::2] = (
        _BOOLEAN.sub(lambda value: value[0].lower(), part.replace("\xa0", " "))
        for part in parts[::2]
    )
    code = "".join(parts[::2])  # everything but the strings and comments
    check_count(sum(map(code.count, ",[{=.")), MAX_TABLE_VALUES, "values")
    if _DEEP_KEY.search(code):
        raise ValueError("a key or a number has too many dots in it")
    try:
        return tomllib.loads("".join(parts))
    except tomllib.TOMLDecodeError as error:
        where = re.search(r"at line (\d+), column \d+\)$", str(error))
        line = text.split("\n")[int(where[1]) - 1 if where else -1]
        quoted = f": {line.strip()[:80]!r}" if line.strip() else ""
        raise ValueError(f"not valid TOML: {error}{quoted}{typing_hint(line)}") from None
