"""A table log with a row for each wager: its name, its stake and its result."""

from collections.abc import Mapping
from dataclasses import replace

import polars as pl

from housesim.core.words import listed, quoted, squash
from housesim.records.long_form.joining import (
    IGNORED,
    Joined,
    Joiner,
    continued,
    entries_and_others,
    has_no_amount,
    kinds_of,
    plain,
    types_in,
)
from housesim.records.sheets.headers import Header
from housesim.records.sheets.options import ReadingOptions
from housesim.records.sheets.rows import Rows
from housesim.records.table_logs.cards_and_ids import cards_written
from housesim.records.table_logs.layout import PAID, LogColumns, spot_of
from housesim.records.text import UnreadableError

_SEAT = ("hand", "table", "shoe", "seat", "player", "split", "date", "gaming_day")
_OUTCOME_HEADINGS = ("win", "won", "result", "outcome")
_MIN_SEATS_ALIKE = 2
_CORRECTION = r"(?i)correction|adjustment"


def joined_wagers(rows: Rows, columns: LogColumns, options: ReadingOptions) -> Joined:
    """Join the wagers of each seat into one row. Raises UnreadableError if a bet needs cards that the log lacks."""
    header = rows.header
    kinds = kinds_of(types_in(rows, "wager"), columns.wager_names, options.types)
    played = {*kinds.values(), *map(spot_of, columns.needed_bets(header.places))}
    amounts: dict[str, tuple[str, str | None]] = {
        **{bet: ("stake", spot_of(bet)) for bet in columns.bets if spot_of(bet) in played},
        **{spot + PAID: ("paid", spot) for spot in columns.spots if spot in played and "paid" in header.places},
        **{name: (name, None) for name in ("paid", "net") if name in header.places},
    }
    if missing := columns.layout.missing({*header.places, *amounts}):
        line = next(iter(rows.header_lines), None)
        raise UnreadableError(f"this table log has no column for {listed(missing)}; export it again with that", line)
    entries, others = entries_and_others(rows, "wager", kinds, ("hand", "time", "seat", "player_cards"))
    agreeing, advice = ("dealer", "action", "currency"), listed([*columns.spots, IGNORED], "or")
    joiner = Joiner(header, columns.layout, "wager", amounts, agreeing, columns.spots, ("wager", "stake"), advice)
    entries = _without_totals_of_seats(_with_keys(entries, header, columns), header)
    joined = joiner.joined(
        rows, entries if options.blank_result_is_zero else _unknown_if_blank(entries, header), others
    )
    return replace(joined, lines=joined.lines.rename({"kind": "wager"}))


def _with_keys(entries: pl.DataFrame, header: Header, columns: LogColumns) -> pl.DataFrame:
    """The cards are part of a seat's key, since hand numbers may start again. The time is not: a raise comes later."""
    entries = continued(entries, header, ("hand", "seat", "player", "player_cards"), (*_SEAT, "time", *columns.cards))
    entries = entries.with_columns(key=pl.struct("sheet", *(plain(header.text(name)) for name in _SEAT)).rank("dense"))
    for name in (each for each in columns.cards if each in header.places):
        entries = _parted_by_cards(entries, header, name)
    is_a_correction = header.text("action").str.contains(_CORRECTION)
    when = pl.when(is_a_correction).then(header.text("time")).alias("when")
    is_unplaced = pl.any_horizontal(
        ~(has_one := header.text(name).str.contains(r"\w")) & (has_one.mean().over("sheet") > 0.5)
        for name in ("hand", "seat")
    )
    entries = entries.with_columns(key=pl.struct("key", when).rank("dense"), is_unplaced=is_unplaced)
    # The seat that lacks this wager may be anywhere in the sheet, but has the same cards.
    is_unplaced, cards = pl.col("is_unplaced"), [plain(header.text(name)) for name in columns.cards]
    is_its_seat = is_unplaced.any().over("sheet", *cards) & (plain(header.text("player_cards")) != "")
    fault = pl.coalesce(
        "fault",
        pl.when(is_unplaced).then(
            pl.lit("the hand or the seat is blank, so this wager cannot be joined to the others")
        ),
        pl.when(is_its_seat).then(pl.lit("a row with these cards has no hand or seat, and may belong to this one")),
    )
    return entries.with_columns(fault=fault)


def _parted_by_cards(entries: pl.DataFrame, header: Header, name: str) -> pl.DataFrame:
    """Part the rows of a key that have different cards in one column. Cards that cannot be read part nothing."""
    written, cards = header.text(name), plain(header.text(name)).replace("", None)
    differs = cards.drop_nulls().n_unique().over("key") > 1
    texts = entries.filter(differs & cards.is_not_null()).select(written.unique()).to_series()
    is_damaged = written.is_in([text for text in texts if not cards_written(text)]) & differs
    reason = pl.format(f"{name}: '{{}}' cannot be read as cards", written.str.head(60))
    entries = entries.with_columns(
        fault=pl.coalesce("fault", pl.when(is_damaged).then(reason)), known=pl.when(~is_damaged).then(cards)
    )
    known = pl.col("known").forward_fill().backward_fill().over("key").fill_null("")
    return entries.with_columns(key=pl.struct("key", known).rank("dense")).drop("known")


def _without_totals_of_seats(entries: pl.DataFrame, header: Header) -> pl.DataFrame:
    """Reject a sheet's rows if each repeats the result of its whole seat, which a sum would multiply."""
    for name in (each for each in ("paid", "net") if each in header.places):
        result, stake = plain(header.text(name)), plain(header.text("stake"))
        # A bet that wins even money and one of twice its size that pushes rightly get the same.
        has_no_push = (result != stake).all().over("key")
        marked = entries.with_columns(
            is_same=result.n_unique().over("key") == 1,
            is_telling=result.str.contains("[1-9]") & (stake.n_unique().over("key") > 1) & has_no_push,
        )
        is_repeated = pl.col("is_same").all() & (
            pl.col("key").filter(pl.col("is_telling")).n_unique() >= _MIN_SEATS_ALIKE
        )
        reason = f"{name}: is the same for every wager of a seat, so it may be their total; export each wager's own"
        entries = marked.with_columns(
            fault=pl.coalesce("fault", pl.when(is_repeated.over("sheet")).then(pl.lit(reason)))
        ).drop("is_same", "is_telling")
    return entries


def _unknown_if_blank(entries: pl.DataFrame, header: Header) -> pl.DataFrame:
    """Blank a seat's whole result where that of one stake is blank, since a sum would take it for zero."""
    is_staked = header.text("stake").str.contains("[1-9]") & pl.col("kind").ne_missing(IGNORED)
    is_staked &= ~header.text("action").str.contains(_CORRECTION)
    return entries.with_columns(
        pl.when((is_staked & has_no_amount(header.text(name))).any().over("key"))
        .then(pl.lit(""))
        .otherwise(str(place))
        .alias(str(place))
        for name in ("paid", "net")
        for place in header.places.get(name, ())
    )


def refuse_wagers_read_as_seats(rows: Rows, columns: LogColumns, named: Mapping[str, tuple[str, ...]]) -> None:
    """Raise UnreadableError if a columns file gives one bet the stakes of a log that has a row for each wager."""
    header = rows.header
    bets = [bet for bet in columns.bets if bet in header.places]
    if not bets or len({header.places[bet] for bet in bets}) > 1 or not named.get(bets[0]):
        return
    for place, heading in header.unread_places.items():
        spots = set(kinds_of(rows.cells[str(place)].unique().to_list(), columns.wager_names, {}).values())
        if len(spots) > 1 and not any(word in squash(heading) for word in _OUTCOME_HEADINGS):
            stake = header.headings[header.places[bets[0]][0]]
            raise UnreadableError(
                f"has a row for each wager, which {quoted(heading)} names; in the --columns file, write "
                f"'wager: {heading}' and 'stake: {stake}' in place of the line for {bets[0]}",
                next(iter(rows.header_lines), None),
            )
