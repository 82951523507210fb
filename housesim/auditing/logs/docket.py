"""A table log under audit: the state of each row, and what has been found so far."""

from collections.abc import Callable, Sequence
from enum import IntEnum
from typing import Any, cast

import numpy as np
import polars as pl

from housesim.auditing.arrays import Flags, Numbers
from housesim.auditing.coverage import Coverage
from housesim.auditing.findings import FindingKind, findings_at
from housesim.auditing.logs.payments import Payment, payment_of
from housesim.auditing.logs.referee import Referee
from housesim.banked.conditions import PLAYER, card_column
from housesim.banked.settlement import ALONE, SettlementContext
from housesim.cards.packed import NO_CARDS, in_order, packed_type
from housesim.records.table_logs.log import TableLog


class State(IntEnum):
    CHECKED = 0
    """Or still to be."""
    UNCHECKED = 1
    DUPLICATE = 2


class Docket:
    def __init__(self, log: TableLog, referee: Referee) -> None:
        self.log, self.rows = log, log.rows
        self.currency = referee.rules.currency
        self.groups = referee.definition.groups
        """How many cards each group has."""
        self._ordered = referee.definition.ordered_groups
        self.payments: list[Payment] = []
        self._codes: dict[Payment, int] = {}
        codes = [self.code_of(payment_of(terms, referee)) for terms in log.terms]
        # From here on a row's terms are a code into `payments`.
        self.rows.terms = np.array(codes, np.uint32)[self.rows.terms]
        self.state = np.zeros(len(self.rows), np.uint8)
        self.deal: Numbers = np.zeros(len(self.rows), np.int32)
        """Numbered from 0, in the order of the rows."""
        self.is_impossible = np.zeros(len(self.rows), np.bool_)
        """Whether a row's deal has cards that no deck could give."""
        self.is_in_conflict = np.zeros(len(self.rows), np.bool_)
        """Whether another row tells the same seat's hand otherwise."""
        self.contexts: list[SettlementContext] = [ALONE]
        self.context_of_row: Numbers | None = None
        """Places in `contexts`, under rules that need them."""
        self.found: list[pl.DataFrame] = []
        self.notes: list[str] = []
        self.coverage: list[Coverage] = []
        self.diagnosis: list[str] = []

    def code_of(self, payment: Payment) -> int:
        if payment not in self._codes:
            self._codes[payment] = len(self.payments)
            self.payments.append(payment)
        return self._codes[payment]

    @property
    def shared_groups(self) -> list[str]:
        """Those whose cards are the same for every seat of a deal."""
        return [group for group in self.groups if group != PLAYER]

    def cards(self, group: str) -> Numbers:
        """One group's packed cards in every row."""
        return cast(Numbers, getattr(self.rows, card_column(group)))

    def cards_at(self, rows: Numbers) -> dict[str, Numbers]:
        """Every group's packed cards in some rows."""
        return {group: self.cards(group)[rows] for group in self.groups}

    def comparable_cards(self, group: str, rows: Numbers) -> Numbers:
        """The same cards give the same number, in any order unless a bet turns on that."""
        return self.cards(group)[rows] if group in self._ordered else in_order(self.cards(group)[rows])

    def fill_in_cards(self, group: str, rows: Numbers, known: Numbers) -> None:
        """Give those of these rows that lack a group's cards the ones that are `known` from other rows."""
        is_lacking = (self.cards(group)[rows] == NO_CARDS) & (known != NO_CARDS)
        if is_lacking.any():
            cards = self.cards(group).astype(packed_type(self.groups[group]))
            cards[rows[is_lacking]] = known[is_lacking]
            setattr(self.rows, card_column(group), cards)

    def flags(self, test: Callable[[Payment], bool]) -> Flags:
        return np.array([test(payment) for payment in self.payments], np.bool_)[self.rows.terms]

    @property
    def has_id(self) -> Flags:
        return np.asarray((self.rows.series != 0) | (self.rows.digits != 0))

    @property
    def is_open(self) -> Flags:
        """Whether each row is a seat's hand that nothing has yet ruled out."""
        return np.asarray((self.state == State.CHECKED) & ~self.flags(lambda payment: payment.is_correction))

    def report(self, kind: FindingKind, rows: Numbers | Sequence[int], message: str | pl.Series, **more: Any) -> None:
        if len(rows):
            columns = {name: pl.lit(value) for name, value in {"message": message, **more}.items()}
            self.found.append(findings_at(self.log.describe(rows).with_columns(**columns), kind))

    def set_aside(self, rows: Numbers | Sequence[int], reason: str | pl.Series) -> None:
        chosen = np.asarray(rows, np.intp)
        is_new = self.state[chosen] == State.CHECKED
        self.state[chosen[is_new]] = State.UNCHECKED
        self.report(FindingKind.UNCHECKED, chosen[is_new], reason if isinstance(reason, str) else reason.filter(is_new))

    def places(self, rows: Numbers, seen_from: Numbers) -> pl.Series:
        """Where each of `rows` is, as the message about the matching row of `seen_from` would say it."""
        sheets = pl.Series([f" of {sheet.title}" for sheet in self.log.sheets]).gather(self.rows.sheet[rows])
        elsewhere = pl.Series(self.rows.sheet[rows] != self.rows.sheet[seen_from])
        line = pl.Series(self.rows.line[rows]).cast(pl.String)
        return pl.select("line " + line + pl.when(elsewhere).then(sheets).otherwise(pl.lit(""))).to_series()
