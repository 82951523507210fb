"""Puts the rows in order of play, and tells which belong to one deal."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from housesim.auditing.arrays import Numbers, at_rows, changes, reduce_runs, rows_where, run_numbers, sorting_order
from housesim.auditing.findings import FindingKind
from housesim.auditing.logs.payments import Payment
from housesim.auditing.logs.state import LogAuditState, RowStatus
from housesim.banked.conditions import BANKER, BOARD, DEALER, EXTRA, PLAYER, card_column, cards_of
from housesim.cards.packed import NO_CARDS, in_order
from housesim.records.sheets.coded import take
from housesim.records.sheets.times import NO_TIME
from housesim.records.table_logs.log import NO_SEAT

_LONGEST_DEAL_SECONDS = 3600
_FIRST_KEY_OF_CARDS = 1 << 11
_FIELD_WORDS = {
    **{card_column(group): cards_of(group) for group in (PLAYER, DEALER, BANKER, BOARD, EXTRA)},
    "bets": "the bets",
    "decision": "the action",
    "total": "what was paid",
    "player": "the player",
    "dealer": "the dealer",
}
_MAY_BE_LEFT_OUT = (*map(card_column, (DEALER, BANKER, BOARD, EXTRA)), "player", "dealer")
_OPTIONAL = (*_MAY_BE_LEFT_OUT, "table", "seat", "time")
_MAX_ROWS_MATCHED_IN_PAIRS = 5_000


def group_into_deals(state: LogAuditState) -> bool:
    """Sort the rows by table and hand id and number the deals. Return whether any table's hand numbers restart.

    Rows keep their written order within a deal.
    """
    rows = state.rows
    if (order := sorting_order(rows.table, rows.series, rows.number)) is not None:
        rows.keep(order)
    state.deal = run_numbers(changes(rows.table, rows.series, rows.number) | ~state.has_id)
    earlier_uses = _times_id_was_used(state)
    if earlier_uses is not None:
        if (order := sorting_order(state.deal, earlier_uses)) is not None:
            rows.keep(order)
            earlier_uses = earlier_uses[order]
        state.deal = run_numbers(changes(state.deal, earlier_uses))
    return earlier_uses is not None


def _times_id_was_used(state: LogAuditState) -> Numbers | None:
    """For each row, how many earlier deals had its id. None if no id is used again for other cards, hours later."""
    rows, deal = state.rows, state.deal
    is_separate = (deal[1:] == deal[:-1]) & (rows.time[1:] != rows.time[:-1])
    if not is_separate.any():
        return None
    starts = rows_where(changes(deal))
    spread = reduce_runs(np.maximum, rows.time, starts) - reduce_runs(np.minimum, rows.time, starts)
    chosen = np.flatnonzero((spread > _LONGEST_DEAL_SECONDS)[deal] & (rows.time != NO_TIME))
    is_correction = state.flags(lambda payment: payment.is_correction)[chosen]
    order = np.lexsort([is_correction, rows.time[chosen], deal[chosen]])
    chosen, is_hand = chosen[order], ~is_correction[order]
    hands = chosen[is_hand]
    own, dealers = in_order(rows.player_cards[hands]), state.deal_cards(hands)
    is_later = (np.diff(rows.time[hands], prepend=0) > _LONGEST_DEAL_SECONDS) & ~changes(deal[hands])
    is_other = is_later & changes(own, dealers)
    is_new = is_other & (changes(dealers) | (dealers == 0))
    # The dealer's cards come again by chance. Such a hand is new if the one before or after it is new in that hour.
    if len(unsure := np.flatnonzero(is_other & ~is_new)):
        # `marks` has the deal in the high bits and the hour in the low, so a neighbor's is a fixed step away.
        marks = (deal[hands].astype(np.int64) << 32) + rows.time[hands] // _LONGEST_DEAL_SECONDS
        steps = [(step << 32) + hours for step in (-1, 1) for hours in (-1, 0, 1)]
        is_new[unsure] = np.isin(marks[unsure, None] + steps, marks[is_new]).any(axis=1)
    # A numbering that starts again reuses a run of numbers. One number alone, used twice, is a conflict.
    reused = np.unique(deal[hands[is_new]])
    is_new &= np.isin(deal[hands], reused[np.isin(reused - 1, reused) | np.isin(reused + 1, reused)]) | (deal[-1] == 0)
    if not is_new.any():
        return None
    opens = np.zeros(len(chosen), np.int32)
    opens[is_hand] = is_new
    earlier_uses = np.zeros(len(deal), np.int32)
    counted = pl.DataFrame({"deal": deal[chosen], "opens": opens}).select(pl.col("opens").cum_sum().over("deal"))
    earlier_uses[chosen] = counted.to_series().to_numpy()
    return earlier_uses


def find_duplicates(state: LogAuditState) -> None:
    """Mark the rows that repeat another as duplicates, and report those of one hand and seat that differ."""
    _find_overlaps(state)
    rows = rows_where(state.is_pending & state.has_id)
    deals, seats = at_rows(state.deal, rows), _seat_keys(state, rows)
    if (order := sorting_order(deals, seats)) is not None:
        rows, deals, seats = (take(each, order) for each in (rows, deals, seats))
    is_first = changes(deals, seats)
    is_repeated = ~(is_first & np.append(is_first[1:], True))
    if not is_repeated.any():
        return
    rows, starts = rows[is_repeated], is_first[is_repeated]
    group = run_numbers(starts)
    traits = _compared_fields(state, rows)
    for name in traits.keys() & _MAY_BE_LEFT_OUT:
        known = np.maximum.reduceat(traits[name], np.flatnonzero(starts))[group]
        traits[name] = np.where(traits[name] == 0, known, traits[name])
    for shared in state.shared_groups:
        # The copy that is kept may be the one that lacks them.
        state.fill_in_cards(shared, rows, traits[card_column(shared)])
    first = np.flatnonzero(starts)[group]
    differs = {name: values != values[first] for name, values in traits.items()}
    is_other = np.logical_or.reduce(list(differs.values()))
    others = pl.DataFrame({name: values[is_other] for name, values in {"group": group, **traits}.items()})
    is_other[is_other] = others.select(pl.struct(pl.all()).is_first_distinct()).to_series().to_numpy()
    state.status[rows[~starts & ~is_other]] = RowStatus.DUPLICATE
    if is_other.any():
        later, earlier = rows[is_other], rows[first[is_other]]
        words = (
            pl.when(pl.Series(differs[name][is_other])).then(pl.lit(words))
            for name, words in _FIELD_WORDS.items()
            if name in differs
        )
        subjects = pl.select(pl.concat_str(words, separator=", ", ignore_nulls=True)).to_series()
        message = "this hand and seat are also at " + state.places(earlier, later) + ", which differs in " + subjects
        state.report(FindingKind.CONFLICTING_RECORD, "copies", later, message)
        state.is_in_conflict[earlier] = state.is_in_conflict[later] = True
        state.mark_unchecked(
            np.union1d(earlier, later), "another row gives this hand differently, and either may be right"
        )


def _seat_keys(state: LogAuditState, rows: Numbers) -> Numbers:
    """A seat's number or, in a log without them, its cards: one player may sit in two seats."""
    columns = state.rows
    seats = at_rows(columns.seat, rows)
    if state.definition.drawing:
        # Seats may have the same cards here, and each split hand has a row.
        with_split = seats.astype(np.int64) * _FIRST_KEY_OF_CARDS + columns.split[rows]
        return np.where(seats != NO_SEAT, with_split, -_place_in_deal(state, rows))
    if (seats != NO_SEAT).all():
        return seats
    own = in_order(columns.player_cards[rows])
    if seats.any():
        seated = pl.DataFrame({"deal": state.deal[rows], "own": own, "seat": seats})
        shared = seated.select(pl.col("seat").max().over("deal", "own")).to_series().to_numpy()
        seats = np.where((seats == NO_SEAT) & (own != NO_CARDS), shared, seats)
    # With neither a seat nor cards, nothing but its place tells a row from the next.
    by_cards = np.where(own != NO_CARDS, own.astype(np.int32) + _FIRST_KEY_OF_CARDS, -_place_in_deal(state, rows))
    return np.where(seats != NO_SEAT, seats, by_cards)


def _place_in_deal(state: LogAuditState, rows: Numbers) -> Numbers:
    """Each row's position, from 1, among the rows that its sheet has for its deal."""
    starts = changes(state.deal[rows], state.rows.sheet[rows])
    return np.asarray(np.arange(1, len(rows) + 1) - np.flatnonzero(starts)[run_numbers(starts)], np.int32)


def _compared_fields(state: LogAuditState, rows: Numbers) -> dict[str, Numbers]:
    """The fields on which two rows must agree to be duplicates, each as an array of codes."""
    columns = state.rows
    traits = {
        **{card_column(group): state.comparable_cards(group, rows) for group in state.groups},
        "player": columns.player[rows],
        "dealer": columns.dealer[rows],
    }
    payments = state.payments
    totals = np.unique(payments.totals, return_inverse=True)[1] + 1
    by_payment = {
        "bets": payments.bet_codes(),
        "decision": np.unique([form.decision for form in payments.forms], return_inverse=True)[1][payments.form],
        "total": totals * payments.flags(lambda payment: payment.total is not None),
    }
    return traits | {name: codes.astype(np.uint32)[columns.row_amounts[rows]] for name, codes in by_payment.items()}


def _find_overlaps(state: LogAuditState) -> None:
    """Mark duplicates among rows with no hand id: equal rows with one time, or a run that an earlier sheet has."""
    columns = state.rows
    rows = np.flatnonzero(state.is_pending & ~state.has_id)
    sheets = columns.sheet[rows]
    is_timed = (columns.time[rows] != NO_TIME) & (columns.player_cards[rows] != NO_CARDS)
    # Two seats of a shoe game may well have the same cards, bets and time.
    is_timed &= (columns.seat[rows] != NO_SEAT) | (state.definition.drawing is None)
    is_timed &= ~np.array([sheet.has_only_dates for sheet in state.log.sheets], np.bool_)[sheets]
    if not len(rows) or (sheets.min() == sheets.max() and not is_timed.any()):
        return
    traits = _compared_fields(state, rows) | {
        name: getattr(columns, name)[rows] for name in ("table", "seat", "split", "time")
    }
    is_repeat = is_timed & ~pl.DataFrame(traits).hash_rows().is_first_distinct().to_numpy()
    if sheets.min() < sheets.max():
        # One copy may have lost its seconds to a spreadsheet, or a whole column to the export.
        traits["time"] = traits["time"] // 60 * is_timed
        in_all = {
            name: each for name, each in traits.items() if _is_in_every_sheet(each, sheets) or name not in _OPTIONAL
        }
        is_repeat |= _is_in_a_repeated_run(pl.DataFrame(in_all).hash_rows(), sheets)
    state.status[rows[is_repeat]] = RowStatus.DUPLICATE


def _is_in_every_sheet(values: Numbers, sheets: Numbers) -> bool:
    return len(np.unique(sheets[values != 0])) == len(np.unique(sheets))


def _is_in_a_repeated_run(marks: pl.Series, sheets: Numbers) -> Numbers:
    """Whether each row is in a run of rows that an earlier sheet has too. `marks` are hashes of the rows.

    Among very many rows, two neighbors may match by chance, so the run must be longer.
    """
    length = 2 if len(marks) <= _MAX_ROWS_MATCHED_IN_PAIRS else 4
    runs = pl.DataFrame({f"mark{step}": marks.shift(-step) for step in range(length)}).hash_rows()
    is_whole = np.roll(sheets, 1 - length) == sheets
    is_whole[1 - length :] = False
    first_met = pl.DataFrame({"run": runs, "is_whole": is_whole, "sheet": sheets}).select(
        pl.col("sheet").min().over("run", "is_whole")
    )
    is_start = is_whole & (first_met.to_series().to_numpy() < sheets)
    return np.asarray(np.logical_or.reduce([np.roll(is_start, step) for step in range(length)]))


@dataclass(frozen=True)
class Correction:
    """A correction that was applied: its own row, the `target` row, and the target's payment before and after."""

    row: int
    target: int
    before: Payment
    after: Payment


def apply_corrections(state: LogAuditState, restate: bool) -> list[Correction]:
    """Apply each correction row to the hand that it corrects, in time order, and return those applied.

    With `restate`, a correction's amount replaces the payout; otherwise it is added. One that cannot be applied is
    marked unchecked.
    """
    rows = state.rows
    is_correction = state.flags(lambda payment: payment.is_correction)
    chosen = np.flatnonzero(is_correction)
    chosen = chosen[np.argsort(rows.time[chosen], kind="stable")]
    bounds = (np.searchsorted(state.deal, state.deal[chosen], side).tolist() for side in ("left", "right"))
    is_target = ~is_correction & (state.status != RowStatus.DUPLICATE)
    applied, seen = [], set()
    failed: dict[str, list[int]] = {}
    for row, start, stop in zip(chosen.tolist(), *bounds, strict=True):
        correction = state.payments[rows.row_amounts[row]]
        target = _target(state, row, start + np.flatnonzero(is_target[start:stop]))
        mark = (start, target, rows.seat[row], rows.time[row], correction.total)
        if mark in seen:
            state.status[row] = RowStatus.DUPLICATE
        elif target is None:
            failed.setdefault("this corrects a hand and seat that no one row of the log has", []).append(row)
        elif correction.total is None or correction.contradiction:
            reason = correction.contradiction or "it gives no amount"
            failed.setdefault(f"the correction of this hand cannot be applied: {reason}", []).extend((row, target))
        else:
            before = state.payments[rows.row_amounts[target]]
            applied.append(Correction(row, target, before, before.corrected(correction, restate)))
            rows.row_amounts[target] = state.payments.add(applied[-1].after)
        seen.add(mark)
    for reason, unapplied in failed.items():
        state.mark_unchecked(np.unique(unapplied), reason)
    return applied


def _target(state: LogAuditState, row: int, candidates: np.ndarray) -> int | None:
    """The one row of the deal that has the correction's seat or else, as far as both have them, cards and player."""
    rows = state.rows
    traits = (
        (rows.seat[candidates], rows.seat[row]),
        (in_order(rows.player_cards[candidates]), in_order(rows.player_cards[row])),
        (rows.player[candidates], rows.player[row]),
    )
    for theirs, own in traits:
        if own and theirs.any():
            candidates = candidates[theirs == own]
            break
    if rows.split[row]:
        candidates = candidates[rows.split[candidates] == rows.split[row]]
    return int(candidates[0]) if len(candidates) == 1 else None
