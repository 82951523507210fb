"""Rows that tell of the same seat in the same hand: they count once if they agree, and conflict if they do not."""

import numpy as np
import polars as pl

from housesim.auditing.arrays import Numbers, changes, run_numbers, sorting_order
from housesim.auditing.findings import FindingKind
from housesim.auditing.logs.docket import Docket, State
from housesim.banked.conditions import BOARD, DEALER, EXTRA, PLAYER, card_column, cards_of
from housesim.cards.packed import NO_CARDS, in_order
from housesim.records.sheets.times import NO_TIME
from housesim.records.table_logs.log import NO_SEAT

_FIRST_KEY_OF_CARDS = 1 << 11
_TRAITS = {
    **{card_column(group): cards_of(group) for group in (PLAYER, DEALER, BOARD, EXTRA)},
    "bets": "the bets",
    "decision": "the action",
    "total": "what was paid",
    "player": "the player",
    "dealer": "the dealer",
}
_MAY_BE_LEFT_OUT = (*map(card_column, (DEALER, BOARD, EXTRA)), "player", "dealer")
_OPTIONAL = (*_MAY_BE_LEFT_OUT, "table", "seat", "time")
_MOST_ROWS_MATCHED_IN_PAIRS = 5_000


def find_repeats(docket: Docket) -> None:
    _find_overlaps(docket)
    rows = np.flatnonzero(docket.is_open & docket.has_id).astype(np.uint32)
    seats = _seat_keys(docket, rows)
    if (order := sorting_order(docket.deal[rows], seats)) is not None:
        rows, seats = rows[order], seats[order]
    is_first = changes(docket.deal[rows], seats)
    is_repeated = ~(is_first & np.append(is_first[1:], True))
    if not is_repeated.any():
        return
    rows, starts = rows[is_repeated], is_first[is_repeated]
    group = run_numbers(starts)
    traits = _traits(docket, rows)
    for name in traits.keys() & _MAY_BE_LEFT_OUT:
        known = np.maximum.reduceat(traits[name], np.flatnonzero(starts))[group]
        traits[name] = np.where(traits[name] == 0, known, traits[name])
    for shared in docket.shared_groups:
        # The copy that is kept may be the one that lacks them.
        docket.fill_in_cards(shared, rows, traits[card_column(shared)])
    first = np.flatnonzero(starts)[group]
    differs = {name: values != values[first] for name, values in traits.items()}
    is_other = np.logical_or.reduce(list(differs.values()))
    others = pl.DataFrame({name: values[is_other] for name, values in {"group": group, **traits}.items()})
    is_other[is_other] = others.select(pl.struct(pl.all()).is_first_distinct()).to_series().to_numpy()
    docket.state[rows[~starts & ~is_other]] = State.DUPLICATE
    if is_other.any():
        later, earlier = rows[is_other], rows[first[is_other]]
        words = (
            pl.when(pl.Series(differs[name][is_other])).then(pl.lit(words))
            for name, words in _TRAITS.items()
            if name in differs
        )
        subjects = pl.select(pl.concat_str(words, separator=", ", ignore_nulls=True)).to_series()
        message = "this hand and seat are also at " + docket.places(earlier, later) + ", which differs in " + subjects
        docket.report(FindingKind.CONFLICTING_RECORD, later, message)
        docket.is_in_conflict[earlier] = docket.is_in_conflict[later] = True
        docket.set_aside(np.union1d(earlier, later), "another row tells this hand otherwise, and either may be right")


def _seat_keys(docket: Docket, rows: Numbers) -> Numbers:
    """A seat's number or, in a log without them, its cards: one player may sit in two seats."""
    columns = docket.rows
    seats = columns.seat[rows]
    if (seats != NO_SEAT).all():
        return seats
    own = in_order(columns.player_cards[rows])
    if seats.any():
        seated = pl.DataFrame({"deal": docket.deal[rows], "own": own, "seat": seats})
        shared = seated.select(pl.col("seat").max().over("deal", "own")).to_series().to_numpy()
        seats = np.where((seats == NO_SEAT) & (own != NO_CARDS), shared, seats)
    # With neither a seat nor cards, nothing but its place tells a row from the next.
    by_cards = np.where(own != NO_CARDS, own.astype(np.int32) + _FIRST_KEY_OF_CARDS, -_place_in_deal(docket, rows))
    return np.where(seats != NO_SEAT, seats, by_cards)


def _place_in_deal(docket: Docket, rows: Numbers) -> Numbers:
    """From 1, among the rows that one sheet has of a deal."""
    starts = changes(docket.deal[rows], docket.rows.sheet[rows])
    return np.asarray(np.arange(1, len(rows) + 1) - np.flatnonzero(starts)[run_numbers(starts)], np.int32)


def _traits(docket: Docket, rows: Numbers) -> dict[str, Numbers]:
    columns = docket.rows
    traits = {
        **{card_column(group): docket.comparable_cards(group, rows) for group in docket.groups},
        "player": columns.player[rows],
        "dealer": columns.dealer[rows],
    }
    for name in ("bets", "decision", "total"):
        codes: dict[object, int] = {}
        values = [getattr(payment, name) for payment in docket.payments]
        values = [tuple(bet for bet in value if bet[1]) for value in values] if name == "bets" else values
        traits[name] = np.array([codes.setdefault(value, len(codes)) for value in values], np.uint32)[
            columns.terms[rows]
        ]
    return traits


def _find_overlaps(docket: Docket) -> None:
    """Without ids, a row repeats another if both have one time, or if its neighbours are repeated beside it."""
    columns = docket.rows
    rows = np.flatnonzero(docket.is_open & ~docket.has_id)
    sheets = columns.sheet[rows]
    is_timed = (columns.time[rows] != NO_TIME) & (columns.player_cards[rows] != NO_CARDS)
    is_timed &= ~np.array([sheet.has_dates_alone for sheet in docket.log.sheets], np.bool_)[sheets]
    if not len(rows) or (sheets.min() == sheets.max() and not is_timed.any()):
        return
    traits = _traits(docket, rows) | {name: getattr(columns, name)[rows] for name in ("table", "seat", "time")}
    is_repeat = is_timed & ~pl.DataFrame(traits).hash_rows().is_first_distinct().to_numpy()
    if sheets.min() < sheets.max():
        # One copy may have lost its seconds to a spreadsheet, or a whole column to the export.
        traits["time"] = traits["time"] // 60 * is_timed
        in_all = {
            name: each for name, each in traits.items() if _is_in_every_sheet(each, sheets) or name not in _OPTIONAL
        }
        is_repeat |= _is_in_a_repeated_run(pl.DataFrame(in_all).hash_rows(), sheets)
    docket.state[rows[is_repeat]] = State.DUPLICATE


def _is_in_every_sheet(values: Numbers, sheets: Numbers) -> bool:
    return len(np.unique(sheets[values != 0])) == len(np.unique(sheets))


def _is_in_a_repeated_run(marks: pl.Series, sheets: Numbers) -> Numbers:
    """Among very many rows, two neighbours may match by chance, so the run must be longer."""
    length = 2 if len(marks) <= _MOST_ROWS_MATCHED_IN_PAIRS else 4
    runs = pl.DataFrame({f"mark{step}": marks.shift(-step) for step in range(length)}).hash_rows()
    is_whole = np.roll(sheets, 1 - length) == sheets
    is_whole[1 - length :] = False
    first_met = pl.DataFrame({"run": runs, "is_whole": is_whole, "sheet": sheets}).select(
        pl.col("sheet").min().over("run", "is_whole")
    )
    is_start = is_whole & (first_met.to_series().to_numpy() < sheets)
    return np.asarray(np.logical_or.reduce([np.roll(is_start, step) for step in range(length)]))
