"""Gives rows the table, date and shift that stand only in a title, the sheet's name or the file's name."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

import numpy as np
import polars as pl

from housesim.core.words import listed, quoted
from housesim.records.sheets.headers import FIELDS_OF_A_TITLE, Header
from housesim.records.sheets.names import LABELS, UNCLEAR, fields_in, is_a_date
from housesim.records.sheets.options import ReadingOptions
from housesim.records.sheets.reader import TITLE, Taken
from housesim.records.sheets.row_classifier import TOTAL_LABEL
from housesim.records.sheets.rows import ABOVE_THE_HEADER, Rows, header_error, is_short, opening_of
from housesim.records.table_logs.cards_and_ids import STARTS_AS_CARDS
from housesim.records.text import UnreadableError

FILE_NAME = "the file's name"

_SHEET_NAME = "the sheet's name"
_TIME_OF_DAY = r"(?i)^\s*(1899-12-3[01][ T])?\d\d?:\d\d(:\d\d([.,]\d+)?)? ?([ap]\.?m\.?)?\s*$|^0[.,]\d+$"
_IS_A_NUMBER = r"^[^\p{L}]*\d[^\p{L}]*$"
_IS_A_FOOTER = re.compile(r"(?i)\W*(end|page|continued|note|printed|generated|signed)\b")
_ONE_COUNT = ("date", "shift", "table", "game", "pit")


@dataclass
class SheetNames:
    """What one sheet is called, and what was taken from that."""

    file: str
    """The file's name, without its folder or its extension."""
    sheet: str | None = None
    has_shifts: bool = False
    """Whether other files or sheets of the audit are named after shifts."""
    titles: list[str] = field(default_factory=list)
    """The lines above the first header."""
    taken: dict[str, Taken] = field(default_factory=dict)
    error: UnreadableError | None = None
    """Why the sheet's rows cannot be placed."""


class TitleFiller:
    """Adds columns to the rows of some sheets, for the fields that their headers lack and their titles or names give.

    A title between the rows holds for those below it.
    """

    def __init__(self, sheets: Sequence[SheetNames], options: ReadingOptions) -> None:
        self._sheets, self._options = sheets, options
        self._values: dict[str, dict[int, Taken]] = {}
        """By field: each value, by the line from which it holds."""
        self._headers: dict[tuple[Header, tuple[str, ...]], Header] = {}

    def filled(self, rows: Rows) -> Rows:
        """`rows` with the added columns. A sheet whose rows cannot be placed is given an `error`."""
        header, is_above = rows.header, rows.cells["fault"].eq_missing(ABOVE_THE_HEADER)
        if is_above.all() and not rows.header_lines:
            above = rows.cells.select("line", text=_text(header))
            for sheet, text in zip(rows.sheet_of(above["line"]).tolist(), above["text"], strict=True):
                self._sheets[sheet].titles.append(text)
            return rows
        if not (wanted := self._wanted(rows)):
            self._refuse_what_still_lacks(rows)
            return rows
        for name in (each for each in wanted if each not in self._values):
            starts = zip(rows.offsets, self._sheets, strict=True)
            self._values[name] = {offset: self._first_value(sheet, name) for offset, sheet in starts}
        rows = self._with_titles_noted(rows, wanted)
        columns = {
            name: self._column(rows, name) for name in wanted if any(x.value for x in self._values[name].values())
        }
        self._refuse_what_still_lacks(rows)
        if not columns:
            return rows
        if (key := (header, tuple(columns))) not in self._headers:
            self._headers[key] = header.extended([_field_for(header, name) for name in columns], fault=None, lacks=())
        cells = rows.cells.with_columns(
            **{str(n): each for n, each in enumerate(columns.values(), len(header.headings))}
        )
        return self._without_clashes(replace(rows, header=self._headers[key], cells=cells), list(columns))

    def _wanted(self, rows: Rows) -> list[str]:
        header = rows.header
        wanted = [
            name
            for name in FIELDS_OF_A_TITLE
            if name in header.layout.spellings and name not in header.places and self._options.columns.get(name) != ()
        ]
        # A log's columns say what its game is.
        wanted = [name for name in wanted if name != "game" or not header.layout.hand_size]
        if header.layout.hand_size and "date" in wanted:
            times = rows.cells.select(header.text("time")).to_series()
            is_dated = "time" in header.places and not times.str.contains(_TIME_OF_DAY).any()
            if is_dated or "gaming_day" in header.places or self._options.columns.get("time") == ():
                wanted.remove("date")
        return wanted

    def _first_value(self, sheet: SheetNames, name: str) -> Taken:
        order = self._options.date_order
        texts = {TITLE: " | ".join(sheet.titles), _SHEET_NAME: sheet.sheet, FILE_NAME: sheet.file}
        said = {
            source: fields[name]
            for source, text in texts.items()
            if text and name in (fields := fields_in(text, order, source != TITLE, sheet.has_shifts))
        }
        # A sheet that was copied from another may still have the other's title.
        title, own = said.get(TITLE), said.get(_SHEET_NAME)
        if title and own and _gist(title, name) != _gist(own, name):
            both = f"the title gives the {name} as {quoted(title)}, and the sheet's name as {quoted(own)}"
            sheet.error = UnreadableError(f"{both}; correct one, or add a column for the {name}")
        return next((Taken(value, source) for source, value in said.items()), Taken(UNCLEAR, TITLE))

    def _with_titles_noted(self, rows: Rows, wanted: Sequence[str]) -> Rows:
        header, cells = rows.header, rows.cells
        if header.layout.hand_size:
            cells = cells.filter(~header.text("player_cards").str.contains(STARTS_AS_CARDS))
        label = rf"(?i)\b({'|'.join(LABELS[name] for name in wanted)})\b"
        text, is_alone = pl.col("text"), _count(header, r"\S") == 1
        is_labeled = text.str.contains(label) & (_count(header, _IS_A_NUMBER) < 2)
        is_labeled &= is_alone | text.str.contains(f"(?i)^\\W*(gaming |business )?({'|'.join(LABELS.values())})\\b")
        is_labeled &= is_alone | text.str.contains("[:=]")
        candidates = cells.with_columns(text=_text(header)).filter(
            is_alone | is_labeled, ~text.str.contains(TOTAL_LABEL)
        )
        titles = []
        for line, words, has_label in candidates.select("line", "text", has_label=is_labeled).rows():
            said = {} if _IS_A_FOOTER.match(words) else fields_in(words, self._options.date_order, False)
            if "date" in said and not (has_label or is_a_date(words) or len(said) > 1):
                said = {}
            for name in said.keys() & wanted:
                self._values[name][line] = Taken(said[name], TITLE)
                # A bare code may be all that is left of a row, so the reader is left to judge it.
                titles += [line] if has_label or name == "date" else []
        fault = pl.when(pl.col("line").is_in(titles)).then(pl.lit(ABOVE_THE_HEADER)).otherwise("fault")
        return replace(rows, cells=rows.cells.with_columns(fault=fault)) if titles else rows

    def _column(self, rows: Rows, name: str) -> pl.Series:
        """A field's value in each row that may be a record, and a blank in the others."""
        header, starts = rows.header, sorted(self._values[name])
        values = [self._values[name][line] for line in starts]
        places = np.searchsorted(starts, rows.cells["line"].to_numpy()) - 1
        is_a_record = ((_count(header, _IS_A_NUMBER) > 0) | (_count(header, r"\S") * 2 > len(header.places))) & (
            ~_text(header).str.contains(TOTAL_LABEL) & pl.col("fault").ne_missing(ABOVE_THE_HEADER)
        )
        if header.layout.hand_size:
            has_cards = header.text("player_cards").str.contains(STARTS_AS_CARDS)
            is_a_record = has_cards | (is_a_record & header.text("hand").str.contains(r"\w"))
            if name == "date" and "time" in header.places:
                is_a_record &= header.text("time").str.contains(_TIME_OF_DAY)
        is_filled = rows.cells.select(is_a_record).to_series().to_numpy()
        for place in np.unique(places[is_filled]).tolist():
            if values[place].value:
                sheet = int(np.searchsorted(rows.offsets, starts[place], "right")) - 1
                self._sheets[sheet].taken.setdefault(name, values[place])
        return pl.Series([*(each.value for each in values), ""]).gather(np.where(is_filled, places, len(values)))

    def _refuse_what_still_lacks(self, rows: Rows) -> None:
        for sheet in self._sheets:
            if lacking := [name for name in rows.header.lacks if name not in sheet.taken]:
                more = f"; no title or name of this sheet clearly gives one {listed(lacking)}"
                line = next(iter(rows.header_lines), None)
                opening = opening_of(rows) if len(self._sheets) == 1 else ()
                sheet.error = header_error(rows.header, line, is_short(rows.cells.height), opening, more)

    def _without_clashes(self, rows: Rows, added: Sequence[str]) -> Rows:
        """Reject counts that the added fields make into one table's shift, since they must be of several."""
        header = rows.header
        if "opener" not in header.places or not (needed := [each for each in added if each != "shift"]):
            return rows
        key = pl.struct(*map(header.text, _ONE_COUNT), sheet=pl.Series(rows.sheet_of(rows.cells["line"])))
        is_counted = pl.all_horizontal(header.text(name).str.contains(r"\w") for name in ("date", "table", "opener"))
        is_counted &= ~_text(header).str.contains(TOTAL_LABEL)
        clashes = is_counted & (_text(header).filter(is_counted).n_unique().over(key) > 1)
        reason = f"other rows have the same table and shift, so the sheet needs a column for the {listed(needed, 'or')}"
        fault = pl.coalesce("fault", pl.when(clashes).then(pl.lit(reason)))
        return replace(rows, cells=rows.cells.with_columns(fault=fault))


def _field_for(header: Header, name: str) -> str:
    # A night's hands run past midnight, and still belong to the day that the file is named for.
    return "gaming_day" if name == "date" and header.layout.hand_size else name


def _gist(value: str, name: str) -> str:
    """Enough of a value to tell that two ways of writing it disagree: table 7 may be T07."""
    return re.sub(r"^\D*0*(?=\d)", "", value).casefold()[: 3 if name == "shift" else None]


def _cells(header: Header) -> Iterator[pl.Expr]:
    return (pl.col(str(place)) for place in range(len(header.headings)))


def _text(header: Header) -> pl.Expr:
    return pl.concat_str(_cells(header), separator=" ").str.replace_all(r"\s+", " ").str.strip_chars()


def _count(header: Header, pattern: str) -> pl.Expr:
    return pl.sum_horizontal(cell.str.contains(pattern) for cell in _cells(header))
