"""Reads the TOML of one hand. Most is so plain that it can be read as JSON, which is ten times as fast."""

import json
import re
import tomllib
from decimal import Decimal, InvalidOperation
from typing import Any

from housesim.records.histories.hand import BadHandError
from housesim.records.histories.values import Memo

_JSON = json.JSONDecoder(parse_float=Decimal, parse_constant=int)
_BARE_KEY = re.compile(r"[A-Za-z0-9_-]+")
_ARE_BARE = Memo[tuple[str, ...], bool](lambda keys: all(map(_BARE_KEY.fullmatch, keys)))
_TIME_LINE = re.compile(r"^time = (\d\d:\d\d:\d\d)$", re.MULTILINE)
_PLACE = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)")


def toml_fields(text: str, first_line: int) -> dict[str, Any]:
    """A number with a point is a Decimal. A time of day may come back as its text."""
    if fields := _plain_fields(text.strip()):
        return fields
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        place = _PLACE.search(str(error))
        line = first_line + int(place[1]) - 1 if place and place[1] else None
        reason = _PLACE.sub("", str(error)).replace("Cannot overwrite a value", "a field is given twice")
        raise BadHandError(f"this is not valid TOML: {reason[:1].lower()}{reason[1:100]}", line) from None
    except (ValueError, RecursionError, InvalidOperation):
        raise BadHandError("a value is too long, or too deeply nested") from None


def _plain_fields(text: str) -> dict[str, Any] | None:
    """None unless each line is `key = value`, with a value that means the same in both languages."""
    if "\\" in text or "{" in text or "null" in text or ("'" in text and '"' in text):
        return None
    lines = text.count("\n") + 1
    if text.count(" = ") != lines:
        return None
    if "\ntime = " in text:
        text = _TIME_LINE.sub(r'time = "\1"', text)
    try:
        as_json = '{"' + text.replace("'", '"').replace(" = ", '":').replace("\n", '\n,"') + "}"
        fields, end = _JSON.raw_decode(as_json)
    except (ValueError, RecursionError, InvalidOperation):
        return None
    return fields if end == len(as_json) and len(fields) == lines and _ARE_BARE[tuple(fields)] else None
