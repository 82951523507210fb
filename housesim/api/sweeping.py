"""Carries out `sweep`: read each key's values, and compute the table at each combination of them."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import partial
from itertools import product
from math import prod
from typing import Any

from housesim.api.arguments import Config, FilePath, overridden
from housesim.api.house import house_table
from housesim.api.outputs import provenance_of, report_folder, with_report
from housesim.api.result import Result
from housesim.banked.exact import TableMath
from housesim.banked.limits import bets_of, open_wagers, usual_bet, with_opening_bet
from housesim.banked.rules import Rules
from housesim.banked.table import HouseTable
from housesim.banked.wagers import Wager
from housesim.config.overrides import steps_of
from housesim.core.errors import Problem, Problems
from housesim.core.numbers import decimal_text, parse_number
from housesim.core.words import listed, quoted, squash
from housesim.core.work import in_parallel
from housesim.games import LoadedConfig, load_config
from housesim.views.house.sweep import SweepPoint, sweep_view

MAX_POINTS = 1_000

_RANGE = re.compile(r"(?P<low>[^.:]+(?:\.\d+%?)?)\.\.(?P<high>[^:]+)(?::(?P<step>.+))?")
_WITH_UNIT = re.compile(r"(?P<before>[^\d.]*)(?P<number>[\d.,]+)(?P<after>%?)")


def sweep_config(
    config: Config,
    vary: Mapping[str, str | Iterable[object]],
    out: FilePath | None,
    overwrite: bool,
    format: str,
    report: bool,
    labels: Mapping[str, list[str]] | None = None,
) -> Result:
    """Compute each point, and write the report. `labels` name the values, which a stored report gives in full."""
    problems = Problems()
    base, values = problems.attempt(partial(load_config, config)), _read_values(vary, problems)
    problems.raise_any()
    assert base is not None
    house_table(base)
    names = labels or {key: list(map(_label, each)) for key, each in values.items()}
    places = [dict(zip(values, each, strict=True)) for each in product(*(range(len(x)) for x in values.values()))]
    # Every point is read before any is solved, so that a mistake in the last wastes no time.
    loaded = [
        load_config(overridden(config, {key: values[key][at] for key, at in x.items()}, "--vary")) for x in places
    ]
    folder = report_folder(problems, out, overwrite, format, report, configs=[base, *loaded])
    problems.raise_any()
    tables = list(map(house_table, loaded))
    varied = _varied_wagers(tables)

    def solve(number: int) -> SweepPoint:
        table = tables[number]
        maths = [TableMath(each) for each in (table, *_tables_for_unplaced(table, varied))]
        return SweepPoint({key: names[key][at] for key, at in places[number].items()}, {x: x.cap for x in maths})

    points = list(in_parallel("Sweeping", solve, range(len(places)), 1))
    result = sweep_view(points).warned([*base.warnings, *_new_warnings(base, loaded, points)])
    stored = {
        key: [_standing_alone(key, at, values, places, loaded) for at in range(len(values[key]))] for key in values
    }
    provenance = partial(provenance_of, "sweep", [base], loaded, vary=stored, labels=names)
    return Result(with_report(result, folder, provenance, f"sweep-{base.short_name}"))


def _new_warnings(base: LoadedConfig, loaded: list[LoadedConfig], points: list[SweepPoint]) -> list[Problem]:
    """The warnings that the config as given does not have, each with the first point at which it comes."""
    firsts: dict[str, Problem] = {}
    for config, point in zip(loaded, points, strict=True):
        for warning in (each for each in config.warnings if each not in base.warnings):
            where = listed(f"{key}={value}" for key, value in point.values.items())
            firsts.setdefault(warning.message, Problem(f"{warning.message} (first at {where})"))
    return list(firsts.values())


def _read_values(vary: Mapping[str, str | Iterable[object]], problems: Problems) -> dict[str, list[object]]:
    if not isinstance(vary, Mapping) or not vary:
        problems.add(Problem("vary: name a dotted key of the config, with its values, as in rules.payout_cap=500,1000"))
        return {}
    values: dict[str, list[object]] = {}
    for key, given in vary.items():
        is_list = isinstance(given, Iterable) and not isinstance(given, str | Mapping)
        values[str(key)] = list(given) if is_list else list(problems.parse(f"vary {key}", _parse_values, given) or [""])
        if not values[str(key)]:
            problems.add(Problem(f"vary {key}: has no values; give at least one"))
    if (points := prod(map(len, values.values()))) > MAX_POINTS:
        problems.add(
            Problem(f"vary: makes {points:,} combinations, and the limit is {MAX_POINTS:,}; give fewer values")
        )
    return values


def _parse_values(text: str) -> list[str]:
    """Values are parted by commas. Where a value has commas of its own, semicolons part them, or currency signs."""
    sign = re.match(r"\s*([^\w\s.{\[])\d", text)
    parts = text.split(";") if ";" in text else re.split(rf",\s*(?={re.escape(sign[1])})" if sign else ",", text)
    if not all(part.strip() for part in parts):
        raise ValueError(f"{quoted(text)} has an empty value; write values such as 3,4,5 or 20..40:5")
    if not sign and ";" not in text and any(re.fullmatch(r"0\d\d", part) for part in parts):
        raise ValueError(f"{quoted(text)} is unclear; leave the commas out of thousands, or part the values with ;")
    return [value for part in parts for value in _expanded(part.strip())]


def _expanded(text: str) -> list[str]:
    """The values of a range such as `20..40:5` or `1%..5%:0.5%`. Any other text is one value."""
    if not (found := _RANGE.fullmatch(text)) or "/" in text or "\\" in text:
        return [text]
    ends = [_WITH_UNIT.fullmatch(each.strip()) for each in (found["low"], found["high"], found["step"] or "1")]
    if not all(ends):
        raise ValueError(f"{quoted(text)} is not a range of numbers; write LOW..HIGH:STEP, such as 20..40:5")
    low, high, step = (parse_number(each["number"], "a range such as 20..40:5", text) for each in filter(None, ends))
    before, after = (max(each[side] for each in filter(None, ends)) for side in ("before", "after"))
    if low > high or not step or "-" in before:
        raise ValueError(
            f"{quoted(text)} does not rise from zero or more; write the lower end first, and a step above zero"
        )
    if (count := (high - low) // step + 1) > MAX_POINTS:
        raise ValueError(f"{quoted(text)} has {count:,} values, and the limit is {MAX_POINTS:,}; take a larger step")
    return [f"{before}{decimal_text(Fraction(low + number * step))}{after}" for number in range(count)]


def _label(value: object) -> str:
    if isinstance(value, Mapping):
        return "-".join(map(_label, value.values()))
    return str(value).lower() if isinstance(value, bool) else str(value)


def _varied_wagers(tables: Sequence[HouseTable]) -> set[str]:
    """The names of the wagers that are not offered, placed and settled alike at all the tables."""
    first, *others = (
        {x.name: (x in table.placed_wagers, _terms_of(table.rules, x)) for x in open_wagers(table.rules)}
        for table in tables
    )
    return {name for each in others for name in (*first, *each) if first.get(name) != each.get(name)}


def _terms_of(rules: Rules, wager: Wager) -> list[object]:
    """All the rules that can move a wager's figures."""
    return [
        *(bets_of(rules, wager), rules.definition.as_yaml, rules.qualifier, rules.drawing),
        *(rules.rounding, rules.rounded_to, rules.meter if wager.spots[0].keeps_stake else rules.payout_cap),
    ]


def _tables_for_unplaced(table: HouseTable, names: Collection[str]) -> Iterator[HouseTable]:
    """A table of one seat for each of these wagers that no seat bets, so that the seats' own figures stay the same."""
    for wager in (each for each in open_wagers(table.rules) if each.name in names and each not in table.placed_wagers):
        yield table.seated(with_opening_bet(table.rules, {wager.spots[0].name: usual_bet(table.rules, wager)}))


def _standing_alone(
    key: str, at: int, values: Mapping[str, list[object]], places: list[dict[str, int]], loaded: list[LoadedConfig]
) -> object:
    """One value as a manifest holds it: with the content of any file that it names."""
    here: Any = next(config for config, place in zip(loaded, places, strict=True) if place[key] == at).resolved()
    for step in steps_of(key):
        if isinstance(here, list):
            here = here[int(step)]
        else:
            here = next((each for name, each in (here or {}).items() if squash(name) == squash(step)), None)
    return here if isinstance(here, dict | list) else str(values[key][at])
