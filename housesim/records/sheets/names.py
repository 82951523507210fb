"""Finds the table, date, shift and game that a title, a sheet's name or a file's name gives."""

import re
from functools import lru_cache

from housesim.core.words import squash
from housesim.records.sheets.options import DateOrder
from housesim.records.sheets.times import date_readings
from housesim.records.shifts import shift_key

UNCLEAR = ""
"""Stands for a field that a text gives in more than one way, as a range of dates does."""
LABELS = {"table": "table|tbl", "date": "date|day", "shift": "shift", "game": "game"}

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAY = r"\d\d?(?:st|nd|rd|th)?"
_DATE_FORMS = (
    r"\d{4}(?P<gap>[-/. ])\d\d?(?P=gap)\d\d?",
    r"\d\d?(?P<mark>[-/.])\d\d?(?P=mark)(?:\d{4}|\d\d)",
    r"20\d{6}|\d\d \d\d \d{4}",
    rf"\b{_DAY}[- ]?{_MONTH}[-, ]*\d{{4}}|\b\d\d?-{_MONTH}-\d\d",
    rf"\b{_MONTH}[- ]?{_DAY}[-, ]+\d{{4}}",
)
_DATE = re.compile(rf"(?<!\d)(?:{'|'.join(_DATE_FORMS)})(?!\d)", re.IGNORECASE)
_OF_THE_EXPORT = re.compile(
    r"\b(print(ed)?|generated|export(ed)?|created|prepared|run|saved|backup|download(ed)?|revised|signed)"
    r"\W*((on|at|date|by \w+( \w+)?)\W*)*$",
    re.IGNORECASE,
)
_TIME_STAMP = re.compile(r"[ T-]?\d\d[-. ]?\d\d[-. ]?\d\d(?!\d)")
_OF_A_PERIOD = re.compile(
    r"\b(summary|totals?|month(ly)?|week(ly)?|year(ly)?|period|[mwqy]td|through|thru|from|since|until)\b"
    rf"|\b{_DAY} ?(-|to|\u2013) ?{_DAY} {_MONTH}",
    re.IGNORECASE,
)
_NAMED_TABLE = re.compile(
    r"\b(?:table|tbl)(?: ?(?:no|number|id|name|code)\b)?[ :#=.-]*([a-z]{0,8}-?\d{1,4}(?:-\d{1,3})?[a-z]?)(?![\w/])"
    r"|\b(?:table|tbl)(?: ?(?:no|number|id|name|code))? ?[:=] ?([a-z]{1,12} \d{1,4}|[a-z]+\b(?! ?:))",
    re.IGNORECASE,
)
_TABLE_CODE = re.compile(r"(?<![^\W_])(?:\d?[A-Z]{1,4}-?|t)\d{1,3}(?![^\W_])")
# Quarters, weeks, versions, parts, dealers and the like are numbered in the same way as tables.
_NO_TABLE = re.compile(
    rf"([ADEHMQSVWXY]|FY|WK|PT|NO|PG|REV|VER|LOG|DAY|PIT|RUN|TAB|CSV|UTF|ISO|PART|PAGE|WEEK|COPY|FILE|DATA|TEST|BOOK"
    rf"|SHOE|SEAT|ZONE|{_MONTH})-?\d+",
    re.IGNORECASE,
)
_NAMED_GAME = re.compile(r"\bgame ?: ?((?:(?! \w+ ?:)[^|,;:])+)", re.IGNORECASE)
_SURE_SHIFTS = "swing|grave|graveyard"
_SHIFTS = f"{_SURE_SHIFTS}|day|night|morning|afternoon|evening"
_MORE_SHIFTS = f"{_SHIFTS}|early|late|first|second|third|am|pm"
_NAMED_SHIFT = re.compile(
    rf"\b({_MORE_SHIFTS})[ -]?shift\b(?! ?:)|\bshift[ :=#-]*({_MORE_SHIFTS}|[1-4A-C])\b|\b({_SURE_SHIFTS})\b",
    re.IGNORECASE,
)
_BARE_SHIFT = re.compile(rf"\b({_SHIFTS})\b(?![ -]?(\d\d?\b|end\b|audit\b|:))", re.IGNORECASE)
_WHOLE_DAY = re.compile(r"\b(gaming|business|trading|per|by|of|all|full|whole|each)[ -]day\b", re.IGNORECASE)
_LONGEST_TEXT = 2_000
_MARK = "\0"


def names_a_shift(name: str) -> bool:
    """Whether a name holds that of a shift other than the day shift, which shows that Day is a shift too."""
    return any(each[1].casefold() != "day" for each in _BARE_SHIFT.finditer(name.replace("_", " ")))


@lru_cache(maxsize=4096)
def fields_in(text: str, order: DateOrder | None, is_a_name: bool, has_shifts: bool = False) -> dict[str, str]:
    """The `table`, `date`, `shift` and `game` that a text gives, each only if it does. One that is in doubt is UNCLEAR.

    `has_shifts` says that other names of the same audit are those of shifts.
    """
    text = text[:_LONGEST_TEXT].replace("_", " ")
    rest = _DATE.sub(lambda date: f" {_MARK} " if date_readings(date[0]) else date[0], text)
    found = {
        "table": _tables(rest, is_a_name),
        "date": _dates(text, order, is_a_name),
        "shift": _shifts(_WHOLE_DAY.sub(" ", rest), has_shifts),
        "game": list(dict.fromkeys(each.strip() for each in _NAMED_GAME.findall(text) if squash(each) != "all")),
    }
    return {field: values[0] if len(values) == 1 else UNCLEAR for field, values in found.items() if values}


def is_a_date(text: str) -> bool:
    """Whether a text is a date and nothing else."""
    return bool(_DATE.fullmatch(text))


def _tables(text: str, is_a_name: bool) -> list[str]:
    names = [each[1] or each[2] for each in _NAMED_TABLE.finditer(text)]
    # A title may hold any code, so a bare one counts only where it opens the title.
    codes = [each for each in _TABLE_CODE.finditer(text) if is_a_name or not text[: each.start()].strip(f" {_MARK}")]
    names = names or [each[0] for each in codes if not _NO_TABLE.fullmatch(each[0])]
    return list({name.casefold(): UNCLEAR if name.casefold() == "all" else name for name in names}.values())


def _dates(text: str, order: DateOrder | None, is_a_name: bool) -> list[str]:
    if _OF_A_PERIOD.search(text):
        return [UNCLEAR]
    days = []
    for date in _DATE.finditer(text):
        if _OF_THE_EXPORT.search(text, 0, date.start()) or (is_a_name and _TIME_STAMP.match(text, date.end())):
            continue
        readings = date_readings(date[0])
        choices = {readings[order]} if order in readings else set(readings.values())
        days += [day.isoformat() for day in choices]
    return list(dict.fromkeys(days))


def _shifts(text: str, has_shifts: bool) -> list[str]:
    names = [each[1] or each[2] or each[3] for each in _NAMED_SHIFT.finditer(text)]
    for each in _BARE_SHIFT.finditer(text):
        before = text[: each.start()].rstrip(" -,")
        if has_shifts or before.endswith(_MARK) or not (before or text[each.end() :].strip()):
            names.append(each[1])
    return list({shift_key(name): name for name in names}.values())
