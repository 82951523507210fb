"""The file given as `--columns`: which heading holds which field, and what else a sheet leaves unsaid."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from housesim.config.nodes import Node, Source, from_python
from housesim.config.yaml_tree import parse_yaml, read_text
from housesim.core.errors import InputError, Problems
from housesim.core.words import choose, quoted, squash, suggestion
from housesim.records.count_sheet import COUNT_SHEET
from housesim.records.entry_sheets import ENTRY_SHEETS
from housesim.records.long_form.joining import IGNORED
from housesim.records.long_form.transactions import TRANSACTIONS, TYPE_NAMES
from housesim.records.sheets.options import DateOrder, DecimalMark, ReadingOptions
from housesim.records.table_logs.layout import LogColumns

COLUMNS_VERSION = 1

_LATER_FIELDS = {
    *("game", "pit", "markers", "markersissued", "markerspaid", "frontmoney", "coupons", "handle", "averagebet"),
    *("wager", "stake", "denomination"),
    *(squash(field) for layout in ENTRY_SHEETS for field in layout.spellings),
} - {"date", "shift", "table", "dealer", "fills", "credits"}
_DATE_ORDERS = {**{each.value: each for each in DateOrder}, "dmy": DateOrder.DAY_FIRST, "mdy": DateOrder.MONTH_FIRST}
_MARKS = {".": DecimalMark.POINT, ",": DecimalMark.COMMA}


def parse_date_order(text: str) -> DateOrder:
    """The date order that an option names, such as `dmy` or `mdy`. Raises ValueError if it names none."""
    return choose(text, _DATE_ORDERS)


def parse_decimal_mark(text: str) -> DecimalMark:
    """The decimal mark given as `.` or `,`, or by name. Raises ValueError for anything else."""
    return _MARKS.get(text) or choose(text, {**{each.value: each for each in DecimalMark}, "dot": DecimalMark.POINT})


_SETTINGS: Mapping[str, tuple[str, Any]] = {
    "dateorder": ("date_order", parse_date_order),
    "decimalmark": ("decimal_mark", parse_decimal_mark),
    "blankresult": ("blank_result_is_zero", partial(choose, choices={"unknown": False, "zero": True})),
    "corrections": ("corrections_restate", partial(choose, choices={"adjust": False, "restate": True})),
    "paidis": ("paid_is_winnings", partial(choose, choices={"everything": False, "winnings": True})),
    "netis": ("net_is_the_houses", partial(choose, choices={"player": False, "house": True})),
}


def read_column_file(
    given: str | os.PathLike[str] | Mapping[str, Any], logs: Sequence[LogColumns]
) -> tuple[ReadingOptions, Source]:
    """Read a `--columns` file, or a mapping like one, and return its reading options and its source.

    `logs` have the fields of a table log of each game under audit. Raises InputError with every problem found.
    """
    problems = Problems()
    if isinstance(given, Mapping):
        root = from_python(given, Source("columns"))
    else:
        root = parse_yaml(*read_text(Path(given), os.fspath(given)), problems)
    if not isinstance(root.value, dict):
        raise InputError(root.problem("names no columns; write a line for each, as in 'paid: Amount Out'"))
    entries = dict(root.value)
    if (version := entries.pop("version", None)) and version.value != str(COLUMNS_VERSION):
        problems.add(version.problem(f"version: this release reads version {COLUMNS_VERSION}; upgrade housesim"))
    settings = _settings(entries, logs, problems)
    nested = entries.get("columns")
    if nested and isinstance(nested.value, dict):
        entries = {**{key: node for key, node in entries.items() if node is not nested}, **nested.value}
    columns = _columns(list(entries.values()), logs, problems)
    if settings.get("paid_is_winnings") and columns.setdefault("net", ()):
        problems.add(root.problem("net: cannot be read beside 'paid_is: winnings'; keep one of the two lines"))
    problems.raise_any()
    return replace(ReadingOptions(columns), **settings), root.source


def as_a_columns_file(reading: Mapping[str, Any]) -> dict[str, Any]:
    """The keys of a columns file, from the fields of a ReadingOptions. Any that are left out have their defaults."""
    return {
        "columns": reading.get("columns", {}),
        "ignore": reading.get("ignored", []),
        "blank_result": "zero" if reading.get("blank_result_is_zero") else "unknown",
        "corrections": "restate" if reading.get("corrections_restate") else "adjust",
        "paid_is": "winnings" if reading.get("paid_is_winnings") else "everything",
        "net_is": "house" if reading.get("net_is_the_houses") else "player",
        "types": reading.get("types", {}),
        **{key: reading[key] for key in ("date_order", "decimal_mark") if reading.get(key)},
    }


def _settings(entries: dict[str, Node], logs: Sequence[LogColumns], problems: Problems) -> dict[str, Any]:
    """Take the lines that name no field out of `entries`, and give them as arguments of ReadingOptions."""
    settings: dict[str, Any] = {}
    for key, (name, parse) in _SETTINGS.items():
        if node := entries.pop(key, None):
            try:
                settings[name] = parse(str(node.plain()))
            except ValueError as error:
                problems.add(node.problem(f"{node.key}: {error}"))
    if node := entries.pop("ignore", None):
        headings = node.plain() if isinstance(node.value, list) else [node.plain()]
        if all(isinstance(each, str) and each.strip() for each in headings):
            settings["ignored"] = tuple(headings)
        else:
            problems.add(node.problem(f"{node.key}: takes the headings of columns; write [Tips, Average Bet]"))
    if (node := entries.get("types")) and isinstance(node.value, dict):
        settings["types"] = _types(entries.pop("types"), logs, problems)
    return settings


def _types(node: Node, logs: Sequence[LogColumns], problems: Problems) -> dict[str, str]:
    """The wager or the amount that each of the user's own words stands for."""
    assert isinstance(node.value, dict)
    names = {squash(name): name for name in (*(spot for log in logs for spot in log.spots), *TYPE_NAMES, IGNORED)}
    types = {}
    for each in node.value.values():
        if name := names.get(squash(given := str(each.plain()))):
            types[each.key] = name
        else:
            advice = suggestion(given, list(names.values()))
            problems.add(each.problem(f"{each.key}: {quoted(given)} is no wager or amount; {advice}"))
    return types


def _columns(nodes: list[Node], logs: Sequence[LogColumns], problems: Problems) -> dict[str, tuple[str, ...]]:
    """The headings for each field. Lines may read `field: heading` or `heading: field`.

    A line that could be either is read the same way as most of the others.
    """
    fields = {
        squash(field): field
        for layout in (
            *(x for log in logs for x in (log.layout, log.long_layout)),
            COUNT_SHEET,
            *ENTRY_SHEETS,
            TRANSACTIONS,
        )
        for field in layout.spellings
    }
    fields["markers"] = "markers_issued"
    is_forward = [squash(node.key) in fields for node in nodes]
    is_backward = [isinstance(node.value, str) and squash(node.value) in fields for node in nodes]
    for place, node in enumerate(nodes):
        # `Game: hand` is older than the field `game`, and still means that the column Game holds the hand.
        if is_forward[place] and is_backward[place]:
            is_later = [squash(text) in _LATER_FIELDS for text in (node.key, str(node.value))]
            is_forward[place], is_backward[place] = is_later != [True, False], is_later != [False, True]
    columns: dict[str, tuple[str, ...]] = {}
    lines: dict[str, Node] = {}
    for node, forward, backward in zip(nodes, is_forward, is_backward, strict=True):
        value = node.plain()
        headings = value if isinstance(value, list) else [value]
        if backward and not (forward and sum(is_forward) >= sum(is_backward)):
            field, headings = fields[squash(value)], [node.key]
        elif not forward:
            problems.add(
                node.problem(
                    f"{quoted(node.key)} is no field; {suggestion(node.key, list(dict.fromkeys(fields.values())))}"
                )
            )
            continue
        elif all(isinstance(each, str) and each.strip() for each in headings):
            field, headings = fields[squash(node.key)], [] if value == "none" else headings
        else:
            problems.add(node.problem(f"{node.key}: takes the heading of a column, or none"))
            continue
        columns[field], lines[field] = (*columns.get(field, ()), *headings), node
    money = {"stake", "amount", *TYPE_NAMES, *(field for log in logs for field in log.money)}
    for field, named in columns.items():
        if field in money and len(set(map(squash, named))) < len(named):
            problems.add(lines[field].problem(f"{field}: names a column twice, which would be added up twice"))
        elif len(named) > 1 and field not in money and not any(log.may_spread(field, len(named)) for log in logs):
            problems.add(lines[field].problem(f"{field}: has {len(named)} columns; name one, or one for each card"))
    return columns
