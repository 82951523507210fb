"""What changed between releases, for reading an older report: additions, corrections and game definitions."""

import json
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from fnmatch import fnmatchcase
from typing import Any

from housesim.config.lookup import BundledKind
from housesim.core.version import __version__
from housesim.games import bundled_definition
from housesim.records.formats import HistoryFormat
from housesim.report.stored import Manifest

Json = Mapping[str, Any]


@dataclass(frozen=True)
class Correction:
    """A wrong result of one command that a release corrected, with the words that explain it."""

    command: str
    words: str
    shows_in: Callable[[Json, Json], bool]
    """Whether a stored result.json and the recomputed one show that the report had this error."""


@dataclass(frozen=True)
class Release:
    """What one release added to reports, and what it corrected."""

    version: str
    additions: Sequence[str]
    """Patterns for a new table, or for a new key or column after its file and a colon."""
    corrections: Sequence[Correction]


def _covers(*checks: str, status: str | None = None) -> Callable[[Json, Json], bool]:
    return lambda _, now: any(each["check"] in checks and status in (None, each["status"]) for each in now["coverage"])


def _finds_otherwise(kind: str, covered: Callable[[Json, Json], bool]) -> Callable[[Json, Json], bool]:
    def number(result: Json) -> int:
        return sum(each["kind"] == kind for each in result["findings"])

    return lambda then, now: number(then) != number(now) and covered(then, now)


def _notes(words: str) -> Callable[[Json, Json], bool]:
    return lambda _, now: any(words in note for note in now["notes"])


def _reads_otherwise(then: Json, now: Json) -> bool:
    pairs = zip(then["inputs"], now["inputs"], strict=False)
    return any(new["format"] in ("Parquet", "workbook") and old["records"] != new["records"] for old, new in pairs)


def _reads_a_new_file(then: Json, now: Json) -> bool:
    pairs = zip(then["inputs"], now["inputs"], strict=False)
    return any(new["records"]["read"] and not old["records"]["read"] for old, new in pairs)


def _has_poker_in_a_hold(_: Json, now: Json) -> bool:
    return any(Decimal(x["drop"]) and x["hold"] is None for each in now["count"].values() for x in each["by_table"])


def _either(*tests: Callable[[Json, Json], bool]) -> Callable[[Json, Json], bool]:
    return lambda then, now: any(test(then, now) for test in tests)


def _ignores_a_percentage(then: Json, now: Json) -> bool:
    is_unread = any(each["check"] == "other_columns" and "%" in each["message"] for each in now["coverage"])
    return is_unread and _finds_otherwise("count_variance", _covers("other_columns"))(then, now)


def _rejects_an_error_value(_: Json, now: Json) -> bool:
    return any("cannot be read; correct the cell" in each["message"] for each in now["findings"])


def _reads_hands_otherwise(then: Json, now: Json) -> bool:
    """Whether a hand history has other counts of hands, or other findings, than the report stored."""

    def outcome(result: Json, file: Json) -> object:
        found = (each for each in result["findings"] if each["file"] == file["file"])
        return file["records"], sorted((each["kind"], each["line"] or 0) for each in found)

    pairs = zip(then["inputs"], now["inputs"], strict=False)
    return any(new["format"] in tuple(HistoryFormat) and outcome(then, old) != outcome(now, new) for old, new in pairs)


def _has_in_poker_ledger(*keys: str) -> Callable[[Json, Json], bool]:
    return lambda _, now: any(
        Decimal(each["recorded"][key]) for each in now["histories"]["currencies"].values() for key in keys
    )


_RESTARTS = _notes("Hand numbers start again")
_AUDIT_CORRECTIONS = {
    "a row that adds up others is a total, and is not counted as a table": _covers("unlabeled_totals"),
    "a total in words is checked, and an average or a total to date is no table": _either(
        _covers("footers"), _finds_otherwise("conflicting_record", _covers("totals"))
    ),
    "a shift with no amounts is one in which the table was closed": _covers("closed_shifts"),
    "a column of percentages is not the win": _ignores_a_percentage,
    "a cell with an error value is not read as a name": _rejects_an_error_value,
    "markers count in the win": _covers("markers"),
    "tables of different games or pits may have the same number": _covers("shared_numbers"),
    "a poker table's count is checked against the rake of its hands": _covers("count_against_rake"),
    "differences that are each within their threshold are added up": _finds_otherwise(
        "count_variance", _covers("opener_drift", "win_drift")
    ),
    "a losing seat voided in a hand that stood is a finding": _finds_otherwise("illegal_action", _covers("voids")),
    "gaps are found truly where hand numbers start again": _finds_otherwise("gap", _RESTARTS),
    "a number used again with the same dealer's cards is a new hand": _finds_otherwise("conflicting_record", _RESTARTS),
    "what was given and not compared, or is missing, makes an audit incomplete": _covers(
        *("unread_money", "absent_heading", "missing_shifts", "queried_rows", "count_without_hands"),
        *("hands_without_count", "stated_rows", "totals", "unused_rules", "unread_voids"),
        status="not_compared",
    ),
    "poker is in no hold": _has_poker_in_a_hold,
    "a table's hold is compared with its earlier months": _finds_otherwise("statistical", _covers("hold")),
    "a table, a date or a shift is taken from a title or a name": _notes("With no column for it"),
    "more formats and kinds of sheet are read": _reads_a_new_file,
    "more of what is valid in a Parquet file or a workbook is read": _reads_otherwise,
    "a poker hand is judged by its site's habits, and by all of its record": _reads_hands_otherwise,
    "cash-out fees, promotions and bonuses are in the poker ledger": _has_in_poker_ledger(
        "cash_out_fees", "promotions"
    ),
    "of the rake schedules that fit equally well, the roundest is inferred": lambda then, now: (
        then["histories"]["schedules"] != now["histories"]["schedules"]
    ),
    "a workbook's dates are read in its own date system": _notes("1904"),
}


def _judges_otherwise(then: Json, now: Json) -> bool:
    """Whether a rule on a wager's edge or on a cap has another result."""
    then, now = (each.get("compliance") or each for each in (then, now))
    stored = {each["id"]: each for each in then["checks"]}
    return any(
        (each["worst_case"] or "cap" in each["actual"]) and any(each[key] != stored[each["id"]][key] for key in _RULING)
        for each in now["checks"]
        if each["id"] in stored
    )


def _lists_a_progressive(then: Json, now: Json) -> bool:
    """Whether a progressive's settings were listed as having no rule, and are not now."""
    then, now = (each.get("compliance") or each for each in (then, now))
    return str(then["checks"]).count("rules.progressive") > str(now["checks"]).count("rules.progressive")


def _lists_a_rake(then: Json, now: Json) -> bool:
    """Whether a limit on the rake was listed as not known for a tournament, and is now listed as not applying."""
    then, now = (each.get("compliance") or each for each in (then, now))
    dropped = set(now["not_applicable"]) - set(then["not_applicable"])
    return any(each["id"] in dropped and each["actual"] == "None" for each in then["checks"])


_RULING = ("status", "expected", "actual")
_CHECK_CORRECTIONS = {
    "a rule is judged at the worst bet and number of seats that the table allows": _judges_otherwise,
    "a meter's reading needs no rule, and a rule on a progressive's edge covers its terms": _lists_a_progressive,
}

_RELEASES = (
    Release(
        "0.2.0",
        additions=(
            *("result.json: coverage", "tables/coverage.csv"),
            *("result.json: voids", "tables/voids.csv", "tables/voids_by.csv"),
            "result.json: count.*.markers_*",
            *("result.json: histories.*cash_out_fees", "result.json: histories.*promotions"),
            *("tables/decisions.csv", "tables/wagers.csv: *mean_bet"),
            *(
                f"{place}{key}"
                for place in (
                    "result.json: findings*.",
                    "result.json: unchecked*.",
                    "tables/findings.csv: *",
                    "tables/unchecked.csv: *",
                )
                for key in ("day", "shift", "cards", "check")
            ),
            *("result.json: findings*.id", "result.json: findings*.resolution"),
            *("tables/findings.csv: *id", "tables/findings.csv: *resolution"),
            *("result.json: exceptions", "tables/exceptions.csv", "result.json: period"),
            *("result.json: win_by_game", "tables/win_by_game.csv"),
            *(
                f"result.json: count.*.{key}"
                for key in (
                    *("opener", "closer", "between_shifts", "front_money", "coupons"),
                    *("by_game", "by_pit", "by_table_and_day", "by_table_and_year", "by_game_and_*"),
                    *("against_earlier_hold", "against_theoretical"),
                )
            ),
            *("tables/count_by_*.csv", "tables/hold.csv", "tables/theoretical_win.csv"),
            *("result.json: self_check", "result.json: configs*.self_check"),
            *(
                "tables/wager_summary.csv",
                "tables/bet_lines.csv",
                "tables/paytables.csv",
                "tables/closest_decisions.csv",
            ),
            *("result.json: *checks*.worst_case", "result.json: *not_in_force", "result.json: *rules_in_force_on"),
            *("result.json: *payout_cap.at_limits", "result.json: *payout_cap.wagers.*.standard_error"),
            *("result.json: *progressive.fixed_return*", "result.json: *progressive.tables"),
            *("result.json: *progressive.meters", "result.json: *progressive.seats*.break_even_meter_exact"),
        ),
        corrections=[
            *(Correction("audit", f"{words}.", shows) for words, shows in _AUDIT_CORRECTIONS.items()),
            *(
                Correction(command, f"{words}.", shows)
                for command in ("check", "run")
                for words, shows in _CHECK_CORRECTIONS.items()
            ),
            *(
                Correction(command, "a rule on the rake does not apply to a tournament.", _lists_a_rake)
                for command in ("check", "run", "audit")
            ),
        ],
    ),
)


def was_added_since(version: str, file: str, where: str | None = None) -> bool:
    """Whether a report's file, or the key `where` in it, is new since `version`.

    The additions of `version` itself count, since a build on the way to a release has its number and may lack them.
    """
    place = file if where is None else f"{file}: {where}"
    later = (each for each in _RELEASES if _version_key(each.version) >= _version_key(version))
    return any(fnmatchcase(place, pattern) for each in later for pattern in each.additions)


def corrections_since(version: str, command: str, stored: Json, recomputed: Json) -> list[tuple[str, str]]:
    """The release and the words of each correction that this report shows."""
    found = []
    for release in (each for each in _RELEASES if _version_key(each.version) > _version_key(version)):
        for correction in release.corrections:
            # The stored file may have any shape.
            with suppress(LookupError, TypeError, AttributeError):
                if correction.command == command and correction.shows_in(stored, recomputed):
                    found.append((release.version, correction.words))
    return found


def changed_definitions(manifest: Manifest) -> dict[str, Any]:
    """The definitions in another build's manifest that differ from today's bundled ones, by the game's name.

    A report was true to the definition of its day, so that is the one to recompute it with.
    """
    stored = manifest.details.get("definitions")
    if manifest.is_of_this_build or not isinstance(stored, dict):
        return {}
    # Compared as text, since the order of a definition's bets matters.
    return {
        name: stored[name]
        for name in BundledKind.GAMES.files()
        if name in stored and json.dumps(stored[name]) != json.dumps(bundled_definition(name).as_yaml)
    }


def is_later(version: str) -> bool:
    """Whether `version` is newer than this housesim."""
    return _version_key(version) > _version_key(__version__)


def _version_key(version: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall(r"[0-9]{1,9}", version)))
