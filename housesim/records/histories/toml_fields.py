"""Reads the TOML of one hand. Most values are so plain that they can be read as JSON, which is ten times as fast."""

import json
import re
import tomllib
from decimal import Decimal, InvalidOperation
from typing import Any

from housesim.records.histories.hand import BadHandError

_JSON = json.JSONDecoder(parse_float=Decimal, parse_constant=int)
_TIME = re.compile(r"\d\d:\d\d:\d\d")
_PLAIN_LINE = re.compile(r"^([A-Za-z0-9_-]+) = (.*)", re.MULTILINE)
_ENDLESS_NUMBER = re.compile(r"\b0[xob]\w{1000}")
_PLACE = re.compile(r" \(at (?:line (\d+), column \d+|end of document)\)")


def toml_fields(text: str, first_line: int) -> dict[str, Any]:
    """A number with a point is a Decimal. A time of day may come back as its text."""
    lines = _PLAIN_LINE.findall(text)
    if len(lines) == text.strip().count("\n") + 1 and (fields := plain_values(*map(list, zip(*lines, strict=True)))):
        return fields
    if _ENDLESS_NUMBER.search(text):
        raise BadHandError("a number is too long")
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except tomllib.TOMLDecodeError as error:
        place = _PLACE.search(str(error))
        line = first_line + int(place[1]) - 1 if place and place[1] else None
        reason = _PLACE.sub("", str(error)).replace("Cannot overwrite a value", "a field is given twice")
        raise BadHandError(f"this is not valid TOML: {reason[:1].lower()}{reason[1:100]}", line) from None
    except (ValueError, RecursionError, InvalidOperation):
        raise BadHandError("a value is too long, or too deeply nested") from None


def plain_values(keys: list[str], values: list[str]) -> dict[str, Any]:
    """Empty unless each key comes once, with one value that means the same in both languages."""
    if "time" in keys and _TIME.fullmatch(values[at := keys.index("time")]):
        values[at] = f'"{values[at]}"' if '"' in "".join(values) else f"'{values[at]}'"
    # Each in brackets of its own, so that no value can run into the next.
    text = "[[" + "],\n[".join(values) + "]]"
    if "\\" in text or "{" in text or "null" in text or ("'" in text and '"' in text):
        return {}
    try:
        wrapped, end = _JSON.raw_decode(text.replace("'", '"'))
        fields = {key: value for key, (value,) in zip(keys, wrapped, strict=True)}
    except (ValueError, TypeError, RecursionError, InvalidOperation):
        return {}
    return fields if end == len(text) and len(fields) == len(keys) else {}
