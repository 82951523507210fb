"""Tells a sheet's records from its titles, totals, footers and empty rows."""

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import polars as pl

from housesim.core.words import squash
from housesim.records.sheets.headers import Header
from housesim.records.sheets.rows import ABOVE_THE_HEADER, DAMAGED_RECORD, Rows

_RUNNING = r"[wmqyp]-?t-?d|(week|month|quarter|year|period)[ -]to[ -]date|averages?|avg"
_TOTAL = r"(sub-?|grand-?)?totals?|sum|summe|summary|overall|combined|gesamt|all (tables|shifts|games)"
RUNNING_LABEL = rf"(?i)\b({_RUNNING})\b"
TOTAL_LABEL = rf"(?i)(^|[^\p{{L}}])({_TOTAL}|{_RUNNING})([^\p{{L}}]|$)"
ONLY_A_TOTAL = r"(?i)^\W*(\w+ )?(sub-?|grand-?)?totals?( (for|of) .*)?\W*$"
"""The label of a total, where a name or a reason may stand."""
ALL_TABLES = r"(?i)^\W*all\W*$"

_FOOTER = (
    r"(?i)^\W*(page \d|end of|continued|confidential|internal use|copyright|\d[\d,]* (rows?|records?|hands?)\b|"
    r"(report )?(printed|generated|exported|created|prepared|run|reviewed|approved|signed)\b|"
    r"(row|record|hand)s?( count)?:|signature|source:|notes?:|(table|dealer|shift|date|gaming day)\b.{0,40}$)"
)
_STATED_ROWS = (
    r"(?i)(?:^|[:;(] ?|- )(\d[\d,]{0,12}) (?:rows|records|hands)\b|"
    r"\b(?:rows|records|hands|(?:row|record|hand) count) ?: ?(\d[\d,]{0,12})(?: |$)"
)
_TOTAL_IN_WORDS = re.compile(r"(?i)\btotal ([a-z][a-z ]*?) ?[:=]? ?([-(]?[^\w\s]?\d(?:[\d.,']*\d)?\)?)(?=[;,]? |$)")
_IS_CUT_SHORT = r"(?i)\b(truncated|(first|top|limited to) \d[\d,]* (rows|records))\b"
_PAGE_OF = re.compile(r"(?i)\bpage (\d{1,6}) ?(?:of|/) ?(\d{1,6})\b")
_STARTS_AS_A_RECORD = r"^[^ ]*\d[^ ]*( [^ ]*\d|$)"
_MAX_TITLE_LINES = 10
_OF_ONE_RECORD = ("seat", "action")
_IDS = ("hand", "time", "date")
_NAMES = ("player", "dealer")


@dataclass(frozen=True)
class TotalRow:
    """A total or subtotal row: its line, its text, and its unparsed amounts by field."""

    line: int
    label: str
    amounts: dict[str, str]


class OtherRow(NamedTuple):
    """A row that is neither a record nor a total, with what its text looks like."""

    line: int
    text: str
    is_above: bool
    is_footer: bool
    starts_as_a_record: bool
    is_a_claim: bool
    stated_rows: int


class RowClassifier:
    """Separates a sheet's records from its totals, titles and footers, and keeps the latter for checking.

    `money` are the fields that a total adds up, and `identity` those that an unlabeled total leaves blank.
    """

    def __init__(self, money: Sequence[str], identity: Sequence[str]) -> None:
        self._money, self._identity = money, identity
        self.totals: list[TotalRow] = []
        self.header_lines: list[int] = []
        self._others: list[OtherRow] = []

    def parts(self, offsets: Sequence[int]) -> list["RowClassifier"]:
        """One for each of several sheets whose rows were added together. `offsets` were added to their lines."""
        parts = [RowClassifier(self._money, self._identity) for _ in offsets]

        def placed(line: int) -> tuple[RowClassifier, int]:
            sheet = bisect_left(offsets, line) - 1
            return parts[sheet], line - offsets[sheet]

        for part, line in map(placed, self.header_lines):
            part.header_lines.append(line)
        for total in self.totals:
            part, line = placed(total.line)
            part.totals.append(replace(total, line=line))
        for other in self._others:
            part, line = placed(other.line)
            part._others.append(other._replace(line=line))
        return parts

    def records(self, rows: Rows, is_sure: pl.Expr) -> pl.DataFrame:
        """The rows that are records: those that `is_sure` selects, and any others that look enough like one.

        Total rows are added to `totals`.
        """
        self.header_lines += rows.header_lines
        sure = rows.cells.select(is_sure).to_series()
        if sure.all():
            return rows.cells
        header = rows.header
        cells = [pl.col(str(place)).str.strip_chars() for place in range(len(header.headings))]
        money = [field for field in self._money if field in header.places]
        has_money = pl.any_horizontal(header.text(field).str.contains(r"\d") for field in money)
        has_identity = pl.any_horizontal(header.text(field).str.contains(r"\w") for field in self._identity)
        is_labeled = _is_labeled(header, cells, has_identity)
        is_full = pl.sum_horizontal(cell != "" for cell in cells) * 2 > len(header.places)
        is_above = pl.col("fault").eq_missing(ABOVE_THE_HEADER)
        text = pl.concat_str(cells, separator=" ").str.replace_all(r"\s+", " ").str.strip_chars()
        has_cards = text.str.contains(header.hand_pattern)
        others = rows.cells.filter(~sure).with_columns(
            text=text,
            is_total=~has_cards & has_money & (is_labeled | ~(has_identity | is_above)),
            is_record=has_cards | (has_identity & (has_money | is_full) & ~is_labeled & ~is_above),
            is_above=is_above,
        )
        is_damaged = pl.col("fault").str.starts_with(DAMAGED_RECORD).fill_null(False)
        others = others.with_columns(
            is_total=pl.col("is_total") & ~is_damaged, is_record=pl.col("is_record") | is_damaged
        )
        others = others.filter(pl.col("text").str.contains(r"[\p{L}\p{N}]") | is_damaged)
        totals = others.filter("is_total").select("line", "text", *map(header.text, money))
        self.totals += [
            TotalRow(line, text, dict(zip(money, rest, strict=True))) for line, text, *rest in totals.rows()
        ]
        rest = others.filter(~pl.col("is_total"), ~pl.col("is_record"))
        in_words = rest.filter(pl.col("text").str.contains(TOTAL_LABEL)).select("line", "text").rows()
        stated = [TotalRow(line, text, amounts) for line, text in in_words if (amounts := _stated(text, header, money))]
        self.totals += stated
        rest = rest.filter(~pl.col("line").is_in([each.line for each in stated]))
        self._others += _described(rest)
        return pl.concat([rows.cells.filter(sure), others.filter("is_record").select(rows.cells.columns)]).sort("line")

    def stated_rows(self) -> int:
        """The largest number of records that a title or a footer gives, as in `Row count: 500`."""
        return max((each.stated_rows for each in self._others), default=0)

    def claims(self) -> list[str]:
        """The titles and footers that give a total of something else, or say that the export is not whole."""
        others = sorted(self._others)
        pages = [(each.text, page) for each in others if (page := _PAGE_OF.search(each.text))]
        early = [text for text, page in pages[-1:] if int(page[1]) < int(page[2])]
        return [*dict.fromkeys(each.text for each in others if each.is_a_claim), *early]

    def unrecognized(self) -> tuple[list[OtherRow], int]:
        """The rows that could not be classified, and the number of titles and footers."""
        others, headers = sorted(self._others), sorted(self.header_lines)
        titles, rows_before = set(), Counter[int]()
        for each in reversed(others):
            next_header = bisect_left(headers, each.line)
            rows_before[next_header] += 1
            distance = headers[next_header] - each.line if next_header < len(headers) else _MAX_TITLE_LINES + 1
            # A page's titles run up to its header, with at most empty rows between.
            leads_to_header = distance <= _MAX_TITLE_LINES and distance - rows_before[next_header] < 3
            if each.is_above or (leads_to_header and not each.starts_as_a_record):
                titles.add(each.text)
        unrecognized = [each for each in others if not (each.text in titles or each.is_footer)]
        return unrecognized, len(others) - len(unrecognized)


def _described(rows: pl.DataFrame) -> list[OtherRow]:
    text = pl.col("text")
    is_a_total = text.str.contains(rf"{TOTAL_LABEL}\D{{0,30}}[:=]\D{{0,4}}\d") & ~text.str.contains(_STATED_ROWS)
    stated = pl.coalesce(text.str.extract(_STATED_ROWS, group) for group in (1, 2))
    described = rows.select(
        "line",
        "text",
        "is_above",
        is_footer=text.str.contains(_FOOTER) | text.str.contains(TOTAL_LABEL),
        starts_as_a_record=text.str.contains(_STARTS_AS_A_RECORD),
        is_a_claim=is_a_total | text.str.contains(_IS_CUT_SHORT),
        stated_rows=stated.str.replace_all(",", "").cast(pl.Int64, strict=False).fill_null(0),
    )
    return list(map(OtherRow._make, described.iter_rows()))


def _stated(text: str, header: Header, money: Sequence[str]) -> dict[str, str]:
    """The amounts of a line such as `Total drop: $9,000`."""
    fields = {spelling: field for field in money for spelling in header.layout.spellings[field]}
    return {fields[squash(name)]: amount for name, amount in _TOTAL_IN_WORDS.findall(text) if squash(name) in fields}


def _is_labeled(header: Header, cells: Sequence[pl.Expr], has_identity: pl.Expr) -> pl.Expr:
    """Whether a row is labeled as a total, given that a player may be called Sum and a remark may mention a total."""

    def has_label(field: str) -> pl.Expr:
        return header.text(field).str.contains(TOTAL_LABEL)

    in_a_field = pl.any_horizontal(has_label(field) for field in header.places if field not in _NAMES)
    in_a_field |= header.text("dealer").str.contains(ONLY_A_TOTAL)
    is_of_all_tables = header.text("table").str.contains(ALL_TABLES)
    elsewhere = pl.any_horizontal(cell.str.contains(TOTAL_LABEL) for cell in cells) & ~has_identity
    is_one_record = pl.any_horizontal(
        header.text(field).str.contains(r"\w") & ~has_label(field) for field in _OF_ONE_RECORD
    )
    # A total may add up the seats too, but no record has Total for its hand or its time.
    is_in_place_of_an_id = pl.any_horizontal(has_label(field) for field in _IDS)
    return (in_a_field | is_of_all_tables | elsewhere) & (is_in_place_of_an_id | ~is_one_record)
