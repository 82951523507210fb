"""The checks that only a shoe game's log needs: split hands, the drawing rules, and the cards of each shoe."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import polars as pl

from housesim.auditing.arrays import Flags, Numbers, changes, distinct, run_numbers, sorting_order
from housesim.auditing.findings import FindingKind, compared, out_of_scope
from housesim.auditing.logs.settled_rows import SettledRows, SettlementCase
from housesim.auditing.logs.settler import pair_codes
from housesim.auditing.logs.state import LogAuditState, RowStatus
from housesim.auditing.logs.versions import RuleVersions
from housesim.banked.drawing import Fault
from housesim.cards.deck import CARD_NAMES, DECK_SIZE
from housesim.cards.packed import MAX_CARDS, card_counts, pack, unpack_all
from housesim.core.words import counted
from housesim.records.table_logs.log import NO_SEAT, TableLog

_SHOES_AT_ONCE = 1 << 16
_SPLIT_IN_PART = "the log lacks some of the hands that this seat split, so what this one was due is not known"


def find_splits(state: LogAuditState) -> None:
    """Give each row its place among the hands of its seat, and their first cards. Set aside a partial split."""
    columns = state.rows
    rows = np.flatnonzero((state.status != RowStatus.DUPLICATE) & ~state.flags(lambda payment: payment.is_correction))
    if not len(rows) or not columns.split.any():
        return
    if (
        order := sorting_order(
            state.deal[rows], columns.seat[rows], columns.split[rows] * (columns.seat[rows] != NO_SEAT)
        )
    ) is not None:
        rows = rows[order]
    # In a seat that is named, a blank is the first hand.
    numbers = np.maximum(columns.split[rows], columns.seat[rows] != NO_SEAT).astype(np.int64)
    # Rows with no hand id are each a deal, so only their order tells that they go together.
    deals = np.where(state.has_id[rows], state.deal[rows], -1)
    is_first = changes(deals, columns.seat[rows]) | (np.diff(numbers, prepend=0) <= 0)
    is_first |= (columns.seat[rows] == NO_SEAT) & (np.append(0, numbers[:-1]) == NO_SEAT)
    starts, seat = np.flatnonzero(is_first), run_numbers(is_first)
    place, sizes = np.arange(len(rows)) - starts[seat], np.bincount(seat)
    first_cards = unpack_all(columns.player_cards[rows], 1)[0].astype(np.uint64)
    # A number is kept plus one, and a seat's hands may be counted from 0 or from 1.
    is_lacking = (numbers[starts][seat] > 2) | (numbers - numbers[starts][seat] != place) | (place >= MAX_CARDS)
    is_lacking |= (first_cards >= DECK_SIZE) & (sizes[seat] > 1)
    is_lacking |= _is_numbered_alone(columns.sheet[rows], columns.split[rows], sizes[seat] == 1)
    is_lacking = np.logical_or.reduceat(is_lacking, starts)[seat]
    state.mark_unchecked(rows[is_lacking], _SPLIT_IN_PART)
    is_split = (sizes[seat] > 1) & ~is_lacking
    packed = pack([first_cards * is_split]) * is_split << (place * is_split * 6).astype(np.uint64)
    state.split_place[rows], state.first_cards[rows] = place * is_split, np.bitwise_or.reduceat(packed, starts)[seat]

    is_played = is_split & ~np.logical_or.reduceat(state.flags(lambda each: each.is_void)[rows], starts)[seat]
    _check_split_stakes(state, rows[is_played], place[is_played])


def _is_numbered_alone(sheets: Numbers, numbers: Numbers, is_alone: Flags) -> Flags:
    """The hands that are alone in their seats, yet are numbered higher than most such hands on their sheet."""
    counts = np.zeros((int(sheets.max()) + 1, int(numbers.max()) + 1), np.int64)
    np.add.at(counts, (sheets[is_alone], numbers[is_alone]), 1)
    usual = counts.shape[1] - 1 - counts[:, ::-1].argmax(axis=1)
    return np.asarray(is_alone & (numbers > usual[sheets]))


def _check_split_stakes(state: LogAuditState, rows: Numbers, place: Numbers) -> None:
    """Each split hand has the opening bet again, and any other bet is made once for the seat."""
    drawing, opening, money = state.definition.drawing, state.definition.base_bet, state.currency.format
    assert drawing is not None
    first, labels = np.arange(len(rows)) - place, {bet.name: bet.label for bet in state.definition.bets}
    for name in (opening, *(each for each in labels if each not in drawing.bets_of_each_hand)):
        stakes = state.payments.stakes(name)[state.rows.row_amounts[rows]]
        earlier: Numbers = np.cumsum(stakes > 0) - (stakes > 0)
        wrong = np.flatnonzero(
            stakes != stakes[first] if name == opening else (stakes > 0) & (earlier > earlier[first])
        )
        messages = [
            f"{labels[name]}: {money(units)} is not the {money(due)} of the hand that this was split from"
            if name == opening
            else f"{labels[name]}: this seat has it on another of its hands too"
            for units, due in zip(stakes[wrong].tolist(), stakes[first[wrong]].tolist(), strict=True)
        ]
        words = pl.Series(messages, dtype=pl.String) + "; it is settled as placed"
        state.report(FindingKind.ILLEGAL_WAGER, "split_bet", rows[wrong], words, wager=name)


def tell_hands_by_shoe(log: TableLog) -> None:
    """Where each shoe numbers its hands anew, put the shoe in front of each hand's id."""
    rows = log.rows
    if not rows.shoe.any():
        return
    hands = pl.DataFrame({name: getattr(rows, name) for name in ("table", "series", "number", "shoe")})
    firsts = hands.filter(rows.digits != 0, rows.shoe != 0).group_by("table", "series", "shoe").agg(pl.min("number"))
    if firsts.select(pl.struct("table", "series", "number").is_duplicated().any()).item():
        pairs, rows.series = distinct(rows.shoe.astype(np.int64) * len(log.series) + rows.series)
        shoes, series = np.divmod(pairs, len(log.series))
        prefixes = (log.shoes.series(shoes) + "-").fill_null("") + log.series.gather(series)
        # A row with no id keeps the series 0.
        log.series, rows.series = (
            pl.concat([log.series[:1], prefixes]),
            (rows.series.astype(np.uint32) + 1) * (rows.digits != 0),
        )


def rows_in_doubt(state: LogAuditState, cases: SettledRows) -> Iterator[tuple[Flags, str]]:
    """The rows that seem to be paid wrongly but may not be, since the log does not tell all of a split."""
    if not state.rows.split.any():
        return
    is_wrong, sides = cases.values(lambda case: bool(case.differences)), state.definition.wagers[1:]
    has_side_bet = cases.values(lambda case: any(wager.first_bet(dict(case.payment.bets)) for wager in sides))
    unknown = "after a resplit, the log does not tell which two cards the side bets were on"
    yield is_wrong & has_side_bet & (card_counts(state.first_cards[cases.rows]) > 2), unknown
    yield _evens_out(state, cases, is_wrong), "the seat's split hands are paid rightly in all, but not hand by hand"
    rejected = state.log.rejected["number"].drop_nulls().to_numpy()
    if state.context_of_row is not None:
        is_capped = np.array([each.cap_share is not None for each in state.contexts])[state.context_of_row[cases.rows]]
        shared = "the log does not tell how the payout cap was shared among split hands"
        yield is_wrong & is_capped & np.isin(state.deal[cases.rows], state.deal[state.split_place > 0]), shared
    yield (
        is_wrong & np.isin(state.rows.number[cases.rows], rejected),
        "a row of this hand cannot be read, and may be a split of this one",
    )


def _evens_out(state: LogAuditState, cases: SettledRows, is_wrong: Flags) -> Flags:
    """The wrong payouts of split hands that cancel within their seat, as when a refund is on another hand's row."""
    places = np.flatnonzero(is_wrong & (state.first_cards[cases.rows] != 0) & state.has_id[cases.rows])
    rows, result = cases.rows[places], np.zeros(len(is_wrong), np.bool_)
    if len(rows):
        seats, seat = distinct(pair_codes(state.deal[rows], state.rows.seat[rows]))
        totals = cases.only(places).sums(seat, len(seats), lambda case: case.overpaid - case.underpaid)
        result[places] = (np.array(totals) == 0)[seat] & (np.bincount(seat) > 1)[seat]
    return result


def check_shoes(state: LogAuditState, versions: RuleVersions) -> None:
    """Report each card that comes more often than a shoe holds it: in a shoe that the log names, or in one deal."""
    columns, drawing = state.rows, state.definition.drawing
    assert drawing is not None
    is_dealt = (state.status != RowStatus.DUPLICATE) & ~state.is_in_conflict & ~state.is_impossible
    rows = np.flatnonzero(is_dealt & ~state.flags(lambda payment: payment.is_void or payment.is_correction))
    if not len(rows):
        return
    is_new_deal, is_named = changes(state.deal[rows]), (columns.shoe[rows] != 0) & state.has_id[rows]
    is_new = changes(columns.table[rows], columns.shoe[rows]) | (is_new_deal & ~is_named)
    decks = np.array([each.rules.drawing.decks for each in versions.settlers if each.rules.drawing])[
        versions.of_row[rows]
    ]
    held = [state.cards(group)[rows] * (is_new_deal | (group not in drawing.shared_groups)) for group in state.groups]
    edges, shoe = np.append(np.flatnonzero(is_new), len(rows)), run_numbers(is_new)
    for first in range(0, len(edges) - 1, _SHOES_AT_ONCE):
        block = slice(edges[first], edges[min(first + _SHOES_AT_ONCE, len(edges) - 1)])
        cards = np.concatenate(
            [unpack_all(each[block], max(int(card_counts(each[block]).max()), 1)) for each in held]
        ).T
        _report_extra_cards(state, rows[block], shoe[block] - first, cards, decks[block], is_named[block])
    if shoes := int(np.count_nonzero(is_new & is_named)):
        state.coverage.append(compared("shoes", f"The cards of {counted(shoes, 'shoe')}, with what a shoe holds."))
    else:
        state.coverage.append(out_of_scope("shoes", "The cards of a whole shoe: the log has no column for the shoe."))


def _report_extra_cards(
    state: LogAuditState, rows: Numbers, shoe: Numbers, cards: Numbers, decks: Numbers, is_named: Flags
) -> None:
    """`cards[row, position]` are those that each row adds to its shoe. A finding is at the first copy too many."""
    row, position = np.nonzero(cards < DECK_SIZE)
    keys = shoe[row].astype(np.int64) * DECK_SIZE + cards[row, position]
    times = np.bincount(keys)[keys] if len(keys) else keys
    if not (is_over := times > decks[row]).any():
        return
    size = np.bincount(shoe[row])[shoe[row]]
    found = pl.DataFrame({"key": keys, "row": row, "times": times, "size": size, "decks": decks[row]}).filter(is_over)
    found = found.filter(pl.int_range(pl.len()).over("key") == pl.col("decks"))
    # A shoe with more cards than it can hold is one fault, and not one for each card.
    is_too_long = pl.col("size") > pl.col("decks") * DECK_SIZE
    found = found.filter(~is_too_long | (pl.col("key") // DECK_SIZE).is_first_distinct())
    messages = [
        f"this shoe deals {size:,} cards, and holds {holds * DECK_SIZE}; if that column does not number the shoes, "
        "write 'shoe: none' in a --columns file"
        if size > holds * DECK_SIZE
        else f"{CARD_NAMES[key % DECK_SIZE]} is dealt {count} times in this {'shoe' if is_named[place] else 'hand'}, "
        f"and the shoe holds {holds}"
        for key, place, count, size, holds in found.rows()
    ]
    state.report(FindingKind.IMPOSSIBLE_CARDS, "shoe", rows[found["row"].to_numpy()], pl.Series(messages))


def _faults(case: SettlementCase) -> list[Fault]:
    faults = () if case.payment.is_void else case.situation.faults
    return [fault for fault in faults if not fault.bet or dict(case.payment.bets).get(fault.bet)]


def check_play(state: LogAuditState, cases: SettledRows) -> None:
    """Report each hand that was not drawn or played by the rules, and note the rows of each habit for the diagnosis."""
    by_fault: defaultdict[Fault, list[int]] = defaultdict(list)
    for part, faults in sorted(cases.results(_faults), key=lambda each: each[0][0]):
        for fault in faults:
            by_fault[fault] += part.tolist()
    faulty = cases.only(np.isin(cases.of_row, [code for codes in by_fault.values() for code in codes]))
    for fault, codes in by_fault.items():
        rows = faulty.rows[np.isin(faulty.of_row, codes)]
        if fault.is_contradiction:
            state.report(FindingKind.CONFLICTING_RECORD, fault.check, rows, fault.message)
            state.mark_unchecked(rows, "the row disagrees with itself")
        else:
            kind = FindingKind.ILLEGAL_WAGER if fault.bet else FindingKind.ILLEGAL_ACTION
            state.report(kind, fault.check, rows, f"{fault.message}; it is settled as it was dealt", wager=fault.bet)
            state.habits[fault.cause] = np.union1d(state.habits.get(fault.cause, rows), rows)
    state.coverage.append(compared("play", "Each hand's draws and the player's moves, with the rules."))
