"""Tells a sheet's records from its titles, totals, footers and empty rows."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import polars as pl

from housesim.core.words import squash
from housesim.records.sheets.headers import Header
from housesim.records.sheets.rows import ABOVE_THE_HEADER, Rows

_RUNNING = r"[wmqyp]-?t-?d|(week|month|quarter|year|period)[ -]to[ -]date|averages?|avg"
_TOTAL = r"(sub-?|grand-?)?totals?|sum|summe|summary|overall|combined|gesamt|all (tables|shifts|games)"
RUNNING_LABEL = rf"(?i)\b({_RUNNING})\b"
TOTAL_LABEL = rf"(?i)(^|[^\p{{L}}])({_TOTAL}|{_RUNNING})([^\p{{L}}]|$)"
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
_PAGE_OF = r"(?i)\bpage (\d{1,6}) ?(?:of|/) ?(\d{1,6})\b"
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


class RowClassifier:
    """Separates a sheet's records from its totals, titles and footers, and keeps the latter for checking.

    `money` are the fields that a total adds up, and `identity` those that an unlabeled total leaves blank.
    """

    def __init__(self, money: Sequence[str], identity: Sequence[str]) -> None:
        self._money, self._identity = money, identity
        self.totals: list[TotalRow] = []
        self.header_lines: list[int] = []
        self._others = [pl.DataFrame(schema={"line": pl.UInt32, "text": pl.String, "is_above": pl.Boolean})]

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
        others = others.filter(pl.col("text").str.contains(r"[\p{L}\p{N}]"))
        totals = others.filter("is_total").select("line", "text", *map(header.text, money))
        self.totals += [
            TotalRow(line, text, dict(zip(money, rest, strict=True))) for line, text, *rest in totals.rows()
        ]
        rest = others.filter(~pl.col("is_total"), ~pl.col("is_record"))
        in_words = rest.filter(pl.col("text").str.contains(TOTAL_LABEL)).select("line", "text").rows()
        stated = [TotalRow(line, text, amounts) for line, text in in_words if (amounts := _stated(text, header, money))]
        self.totals += stated
        rest = rest.filter(~pl.col("line").is_in([each.line for each in stated]))
        self._others.append(rest.select(self._others[0].columns))
        return pl.concat([rows.cells.filter(sure), others.filter("is_record").select(rows.cells.columns)]).sort("line")

    def stated_rows(self) -> int:
        """The largest number of records that a title or a footer gives, as in `Row count: 500`."""
        groups = pl.concat(self._others)["text"].str.extract_groups(_STATED_ROWS).struct.unnest()
        numbers = groups.select(pl.coalesce(pl.all()).str.replace_all(",", "").cast(pl.Int64).max())
        return int(numbers.item() or 0)

    def claims(self) -> list[str]:
        """The titles and footers that give a total of something else, or say that the export is not whole."""
        texts = pl.concat(self._others).sort("line")["text"]
        is_a_total = texts.str.contains(rf"{TOTAL_LABEL}\D{{0,30}}[:=]\D{{0,4}}\d") & ~texts.str.contains(_STATED_ROWS)
        last_page = texts.filter(texts.str.contains(_PAGE_OF)).tail(1)
        early = [text for text in last_page if (page := re.search(_PAGE_OF, text)) and int(page[1]) < int(page[2])]
        return [*texts.filter(is_a_total | texts.str.contains(_IS_CUT_SHORT)).unique(maintain_order=True), *early]

    def unrecognized(self) -> tuple[pl.DataFrame, int]:
        """The `line` and `text` of each row that could not be classified, and the number of titles and footers."""
        others = pl.concat(self._others).sort("line")
        if not others.height:
            return others, 0
        headers = pl.DataFrame({"header": self.header_lines}, {"header": pl.UInt32}).sort("header")
        others = others.join_asof(headers, left_on="line", right_on="header", strategy="forward")
        # A page's titles run up to its header, with at most empty rows between.
        lines_to_header = pl.col("header") - pl.col("line") - pl.int_range(pl.len(), 0, -1).over("header")
        leads_to_header = (pl.col("header") - pl.col("line") <= _MAX_TITLE_LINES) & (lines_to_header < 3)
        is_title = pl.col("is_above") | (leads_to_header & ~pl.col("text").str.contains(_STARTS_AS_A_RECORD))
        titles = others.filter(is_title)["text"].implode()
        text = pl.col("text")
        unrecognized = others.filter(
            ~(text.is_in(titles) | text.str.contains(_FOOTER) | text.str.contains(TOTAL_LABEL))
        )
        return unrecognized, others.height - unrecognized.height


def _stated(text: str, header: Header, money: Sequence[str]) -> dict[str, str]:
    """The amounts of a line such as `Total drop: $9,000`."""
    fields = {spelling: field for field in money for spelling in header.layout.spellings[field]}
    return {fields[squash(name)]: amount for name, amount in _TOTAL_IN_WORDS.findall(text) if squash(name) in fields}


def _is_labeled(header: Header, cells: Sequence[pl.Expr], has_identity: pl.Expr) -> pl.Expr:
    """Whether a row is labeled as a total, given that a player may be called Sum and a remark may mention a total."""

    def has_label(field: str) -> pl.Expr:
        return header.text(field).str.contains(TOTAL_LABEL)

    in_a_field = pl.any_horizontal(has_label(field) for field in header.places if field not in _NAMES)
    is_of_all_tables = header.text("table").str.contains(ALL_TABLES)
    elsewhere = pl.any_horizontal(cell.str.contains(TOTAL_LABEL) for cell in cells) & ~has_identity
    is_one_record = pl.any_horizontal(
        header.text(field).str.contains(r"\w") & ~has_label(field) for field in _OF_ONE_RECORD
    )
    # A total may add up the seats too, but no record has Total for its hand or its time.
    is_in_place_of_an_id = pl.any_horizontal(has_label(field) for field in _IDS)
    return (in_a_field | is_of_all_tables | elsewhere) & (is_in_place_of_an_id | ~is_one_record)
