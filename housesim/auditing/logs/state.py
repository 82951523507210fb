"""The working state of a table log's audit."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import Any, cast

import numpy as np
import polars as pl

from housesim.auditing.arrays import Flags, Numbers, at_rows
from housesim.auditing.findings import Coverage, FindingKind, findings_at
from housesim.auditing.logs.payments import Payment, Payments
from housesim.auditing.logs.settler import ACTION, FIRST_CARDS, SPLIT, RowSettler
from housesim.banked.conditions import BOARD, EXTRA, PLAYER, card_column
from housesim.banked.settlement import SINGLE_SEAT, SettlementContext
from housesim.cards.deck import CARD_NAMES, DECK_SIZE
from housesim.cards.packed import NO_CARDS, card_counts, in_order, packed_type, starts_with, unpack_all
from housesim.records.sheets.coded import take, untouched_zeros
from housesim.records.table_logs.log import TableLog


class RowStatus(IntEnum):
    """What the audit did with a log row: checked it, could not check it, or dropped it as a duplicate."""

    CHECKED = 0
    """Every row starts with this status, and keeps it unless a check sets the row aside."""
    UNCHECKED = 1
    DUPLICATE = 2


class LogAuditState:
    """A table log's rows, with the statuses, findings and notes that the checks add as they run.

    A group is a set of cards in the game: the player's, the dealer's, the board or the extra cards. A deal is one round
    at one table, with a row for each seat. Arguments named `rows` are arrays of row indexes.
    """

    def __init__(self, log: TableLog, settler: RowSettler) -> None:
        self.log, self.rows = log, log.rows
        self.currency, self.definition = settler.rules.currency, settler.definition
        self.groups = settler.definition.groups
        """How many cards each group has."""
        self._ordered = settler.definition.ordered_groups
        self.payments = Payments(log.row_amounts, settler)
        # From here on a row's `row_amounts` is a code of `payments`, to which each correction may add one.
        most = len(self.payments) + np.count_nonzero(self.flags(lambda payment: payment.is_correction))
        self.rows.row_amounts = self.rows.row_amounts.astype(np.min_scalar_type(most))
        self.status = untouched_zeros(len(self.rows), np.uint8)
        self.deal: Numbers = np.zeros(len(self.rows), np.int32)
        """The deal that each row belongs to, numbered from 0 in row order."""
        self.is_impossible = untouched_zeros(len(self.rows), np.bool_)
        """Whether a row's deal has cards that no deck could give."""
        self.is_in_conflict = untouched_zeros(len(self.rows), np.bool_)
        """Whether another row gives a different account of the same hand and seat."""
        self.contexts: list[SettlementContext] = [SINGLE_SEAT]
        self.context_of_row: Numbers | None = None
        """Each row's index into `contexts`. None unless the rules have a payout cap or a progressive."""
        self.split_place = self.first_cards = np.zeros(0, np.uint8)
        if self.definition.drawing:
            self.split_place, self.first_cards = np.zeros(len(self.rows), np.uint8), np.zeros(len(self.rows), np.uint64)
        self.habits: dict[str, Numbers] = {}
        """The rows that were not played by the rules, by the habit that they show."""
        self.found: list[pl.DataFrame] = []
        self.notes: list[str] = []
        self.coverage: list[Coverage] = []
        self.diagnosis: list[str] = []

    @property
    def shared_groups(self) -> list[str]:
        """The card groups that are the same for every seat of a deal: as a rule, all but the player's."""
        if self.definition.drawing:
            return list(self.definition.drawing.shared_groups)
        return [group for group in self.groups if group != PLAYER]

    def deal_cards(self, rows: Numbers) -> Numbers:
        """In some rows, the dealer's cards or else the board's, sorted. All seats of a deal have the same."""
        shared = [group for group in self.shared_groups if group not in (PLAYER, EXTRA)]
        return in_order(self.cards(shared[0] if shared else BOARD)[rows])

    def cards(self, group: str) -> Numbers:
        """One group's packed cards in every row."""
        return cast(Numbers, getattr(self.rows, card_column(group)))

    def cards_at(self, rows: Numbers) -> dict[str, Numbers]:
        """Every group's packed cards in some rows; and in a shoe game, how each was played."""
        cards = {group: at_rows(self.cards(group), rows) for group in self.groups}
        if not self.definition.drawing:
            return cards
        actions = {action: number for number, action in enumerate(self.definition.drawing.actions, 1)}
        by_form = np.array([actions.get(each.decision, 0) for each in self.payments.forms], np.uint8)
        taken = by_form[self.payments.form][self.rows.row_amounts[rows]]
        return cards | {ACTION: taken, SPLIT: self.split_place[rows], FIRST_CARDS: self.first_cards[rows]}

    def comparable_cards(self, group: str, rows: Numbers) -> Numbers:
        """One group's packed cards in some rows, sorted so that equal hands match, unless a bet depends on order."""
        cards = at_rows(self.cards(group), rows)
        return cards if group in self._ordered else in_order(cards)

    def fill_in_cards(self, group: str, rows: Numbers, known: Numbers) -> None:
        """Give those of these rows that lack a group's cards, or its last ones, those `known` from other rows."""
        own = at_rows(self.cards(group), rows)
        is_start = starts_with(known, own) if len(self.definition.sizes_recorded(group)) > 1 else own == NO_CARDS
        is_lacking = is_start & (known != own)
        if is_lacking.any():
            cards = self.cards(group).astype(packed_type(self.groups[group]))
            cards[rows[is_lacking]] = known[is_lacking]
            setattr(self.rows, card_column(group), cards)

    def flags(self, test: Callable[[Payment], bool]) -> Flags:
        """For each row, whether its payment passes `test`, which is given the payment's form and not its amounts."""
        passes = self.payments.flags(test)
        return take(passes, self.rows.row_amounts) if passes.any() else np.zeros(len(self.rows), np.bool_)

    @property
    def has_id(self) -> Flags:
        """Whether each row has a hand id."""
        return np.asarray((self.rows.series != 0) | (self.rows.digits != 0))

    @property
    def is_pending(self) -> Flags:
        """Whether each row is a seat's hand that nothing has yet ruled out."""
        return np.asarray((self.status == RowStatus.CHECKED) & ~self.flags(lambda payment: payment.is_correction))

    def report(self, kind: FindingKind, check: str, rows: Numbers, message: str | pl.Series, **more: Any) -> None:
        """Add a finding for each of `rows`. `check` goes into their ids, and `more` sets other fields of theirs."""
        if len(rows):
            self._add(kind, rows, **{"message": message, "check": check, "cards": self._all_cards(rows), **more})

    def _add(self, kind: FindingKind, rows: Numbers, **fields: Any) -> None:
        places = self.log.describe(rows).with_columns(**{name: pl.lit(value) for name, value in fields.items()})
        # A row with only a date is given the start of its gaming day, which tells nothing of its shift.
        is_dated = pl.Series([sheet.has_only_dates for sheet in self.log.sheets]).gather(self.rows.sheet[rows])
        places = places.with_columns(day=pl.when(is_dated).then(pl.col("time").dt.date()))
        self.found.append(findings_at(self.log.at_wager_lines(places), kind))

    def _all_cards(self, rows: Numbers) -> pl.Series:
        """Each row's cards, as in `Player Qc As 3c; dealer Jd Th 4c`, or null if it has none."""
        groups = (f"{group} " + card_names(self.cards(group)[rows]) for group in self.groups)
        words = pl.concat_str(map(pl.lit, groups), separator="; ", ignore_nulls=True).replace("", None)
        return pl.select(words.str.head(1).str.to_uppercase() + words.str.slice(1)).to_series()

    def mark_unchecked(self, rows: Numbers | Sequence[int], reason: str | pl.Series) -> None:
        """Set rows aside as unchecked and list them with the reason. Duplicates and unchecked rows are skipped."""
        chosen = np.asarray(rows, np.intp)
        is_new = self.status[chosen] == RowStatus.CHECKED
        if is_new.any():
            self.status[chosen[is_new]] = RowStatus.UNCHECKED
            message = reason if isinstance(reason, str) else reason.filter(is_new)
            self._add(FindingKind.UNCHECKED, chosen[is_new], message=message)

    def places(self, rows: Numbers, seen_from: Numbers) -> pl.Series:
        """The words `line N` for each of `rows`, with its sheet's title if its row in `seen_from` is on another."""
        sheets = pl.Series([f" of {sheet.title}" for sheet in self.log.sheets]).gather(self.rows.sheet[rows])
        elsewhere = pl.Series(self.rows.sheet[rows] != self.rows.sheet[seen_from])
        line = pl.Series(self.rows.line[rows]).cast(pl.String)
        return pl.select("line " + line + pl.when(elsewhere).then(sheets).otherwise(pl.lit(""))).to_series()


def card_names(packed: Numbers) -> pl.Series:
    """Each hand's cards as text, such as `Ah Td 2c`, or null if it has none."""
    names, cards = pl.Series([*CARD_NAMES, None]), unpack_all(packed, int(card_counts(packed).max(initial=1)))
    by_position = (pl.lit(names.gather(np.minimum(each, DECK_SIZE))) for each in cards)
    return pl.select(pl.concat_str(by_position, separator=" ", ignore_nulls=True).replace("", None)).to_series()
