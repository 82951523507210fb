"""The working state of a table log's audit, and what each row says was staked and paid."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from typing import Any, cast

import numpy as np
import polars as pl

from housesim.auditing.arrays import Flags, Numbers
from housesim.auditing.findings import Coverage, FindingKind, findings_at
from housesim.auditing.logs.settler import ACTION, FIRST_CARDS, SPLIT, RowSettler
from housesim.banked.conditions import BOARD, EXTRA, PLAYER, card_column
from housesim.banked.settlement import SINGLE_SEAT, SettlementContext
from housesim.cards.packed import NO_CARDS, in_order, packed_type, starts_with
from housesim.records.table_logs.log import LogAction, RowAmounts, TableLog

Amounts = tuple[tuple[str, int], ...]


@dataclass(frozen=True)
class Payment:
    """What one log row says was bet, decided and paid, whichever columns it uses. Amounts are in minor units."""

    bets: Amounts
    decision: str
    total: int | None
    """All that was handed back, stakes included. None if the row does not say."""
    by_spot: Amounts = ()
    """What was paid on each betting spot that has a column of its own."""
    contradiction: str | None = None
    """How the row contradicts itself, if it does."""
    is_from_net: bool = False
    """Whether `total` was worked out from a column of net results."""

    @cached_property
    def staked(self) -> int:
        """The sum of the row's bets."""
        return sum(units for _, units in self.bets)

    @property
    def is_void(self) -> bool:
        """Whether the row records a voided hand."""
        return self.decision == LogAction.VOID

    @property
    def is_correction(self) -> bool:
        """Whether the row corrects the payout of another row, and is no hand itself."""
        return self.decision == LogAction.CORRECTION

    def corrected(self, correction: "Payment", restates: bool) -> "Payment":
        """This payment after a correction, whose amount replaces the payout if `restates`, or else adds to it."""
        assert correction.total is not None
        if restates:
            total = correction.total + self.staked * correction.is_from_net
            return replace(self, total=total, by_spot=correction.by_spot)
        if self.total is None:
            return self
        changes, before = dict(correction.by_spot), dict(self.by_spot)
        by_spot = (
            [(spot, units + changes[spot]) for spot, units in self.by_spot] if changes.keys() == before.keys() else []
        )
        return replace(self, total=self.total + correction.total, by_spot=tuple(by_spot))


def payment_of(row_amounts: RowAmounts, settler: RowSettler) -> Payment:
    """Read a row's money columns and action as a Payment, noting any contradiction between them."""
    money = settler.rules.currency.format
    bets, decision, contradiction = dict(row_amounts.bets), str(row_amounts.action), None
    if row_amounts.action is LogAction.CORRECTION:
        # It may repeat the bets of the row that it corrects, but stakes nothing.
        bets = {}
    elif row_amounts.action is not LogAction.VOID:
        try:
            placed, decision = settler.as_placed(bets, row_amounts.action)
            bets = dict(placed)
        except ValueError as error:
            contradiction = str(error)
    if settler.definition.drawing and row_amounts.by_field.get(str(row_amounts.action)) == 0:
        contradiction = f"the action is {row_amounts.action}, yet that bet is recorded as zero"
    paid, net, by_spot = row_amounts.by_field.get("paid"), row_amounts.by_field.get("net"), row_amounts.paid_by_spot
    totals = {"paid": paid, "net": None if net is None else net + sum(bets.values())}
    is_whole = all(
        spot.name in by_spot or (spot.takes_stake and not bets.get(spot.name)) for spot in settler.rules.spots
    )
    # Where a double has no result of its own, that of the opening bet may hold it.
    opening, drawing = settler.definition.base_bet, settler.definition.drawing
    added = drawing.added_to_a_hand if drawing and opening in by_spot else []
    joined = [name for name in added if bets.get(name) and name not in by_spot]
    covers_the_bets = all(name in by_spot or name in joined for name, units in bets.items() if units)
    if by_spot and covers_the_bets and (is_whole or (paid is None and net is None)):
        totals["the wagers' own columns"] = sum(by_spot.values())
    if joined:
        by_spot = {name: units for name, units in by_spot.items() if name != opening}
    stated = {source: units for source, units in totals.items() if units is not None}
    if len(set(stated.values())) > 1:
        accounts = " but ".join(f"{money(units)} by {source}" for source, units in stated.items())
        contradiction = f"the row disagrees with itself on what was handed back: {accounts}"
    total = next(iter(stated.values()), None)
    is_from_net = next(iter(stated), None) == "net"
    return Payment(tuple(sorted(bets.items())), decision, total, tuple(by_spot.items()), contradiction, is_from_net)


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
        self.payments: list[Payment] = []
        self._codes: dict[Payment, int] = {}
        codes = [self.code_of(payment_of(row_amounts, settler)) for row_amounts in log.row_amounts]
        # From here on a row's `row_amounts` is an index into `payments`.
        self.rows.row_amounts = np.array(codes, np.uint32)[self.rows.row_amounts]
        self.status = np.zeros(len(self.rows), np.uint8)
        self.deal: Numbers = np.zeros(len(self.rows), np.int32)
        """The deal that each row belongs to, numbered from 0 in row order."""
        self.is_impossible = np.zeros(len(self.rows), np.bool_)
        """Whether a row's deal has cards that no deck could give."""
        self.is_in_conflict = np.zeros(len(self.rows), np.bool_)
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

    def code_of(self, payment: Payment) -> int:
        """The index of a payment in `payments`, to which it is added if it is new."""
        if payment not in self._codes:
            self._codes[payment] = len(self.payments)
            self.payments.append(payment)
        return self._codes[payment]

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
        cards = {group: self.cards(group)[rows] for group in self.groups}
        if not self.definition.drawing:
            return cards
        actions = {action: number for number, action in enumerate(self.definition.drawing.actions, 1)}
        taken = np.array([actions.get(each.decision, 0) for each in self.payments], np.uint8)[
            self.rows.row_amounts[rows]
        ]
        return cards | {ACTION: taken, SPLIT: self.split_place[rows], FIRST_CARDS: self.first_cards[rows]}

    def comparable_cards(self, group: str, rows: Numbers) -> Numbers:
        """One group's packed cards in some rows, sorted so that equal hands match, unless a bet depends on order."""
        return self.cards(group)[rows] if group in self._ordered else in_order(self.cards(group)[rows])

    def fill_in_cards(self, group: str, rows: Numbers, known: Numbers) -> None:
        """Give those of these rows that lack a group's cards, or its last ones, those `known` from other rows."""
        own = self.cards(group)[rows]
        is_start = starts_with(known, own) if len(self.definition.sizes_recorded(group)) > 1 else own == NO_CARDS
        is_lacking = is_start & (known != own)
        if is_lacking.any():
            cards = self.cards(group).astype(packed_type(self.groups[group]))
            cards[rows[is_lacking]] = known[is_lacking]
            setattr(self.rows, card_column(group), cards)

    def flags(self, test: Callable[[Payment], bool]) -> Flags:
        """For each row, whether its payment passes `test`."""
        return np.array([test(payment) for payment in self.payments], np.bool_)[self.rows.row_amounts]

    @property
    def has_id(self) -> Flags:
        """Whether each row has a hand id."""
        return np.asarray((self.rows.series != 0) | (self.rows.digits != 0))

    @property
    def is_pending(self) -> Flags:
        """Whether each row is a seat's hand that nothing has yet ruled out."""
        return np.asarray((self.status == RowStatus.CHECKED) & ~self.flags(lambda payment: payment.is_correction))

    def report(self, kind: FindingKind, rows: Numbers | Sequence[int], message: str | pl.Series, **more: Any) -> None:
        """Add a finding for each of `rows`. `more` sets other fields of the findings."""
        if len(rows):
            columns = {name: pl.lit(value) for name, value in {"message": message, **more}.items()}
            self.found.append(findings_at(self.log.describe(rows).with_columns(**columns), kind))

    def mark_unchecked(self, rows: Numbers | Sequence[int], reason: str | pl.Series) -> None:
        """Set rows aside as unchecked and list them with the reason. Duplicates and unchecked rows are skipped."""
        chosen = np.asarray(rows, np.intp)
        is_new = self.status[chosen] == RowStatus.CHECKED
        self.status[chosen[is_new]] = RowStatus.UNCHECKED
        self.report(FindingKind.UNCHECKED, chosen[is_new], reason if isinstance(reason, str) else reason.filter(is_new))

    def places(self, rows: Numbers, seen_from: Numbers) -> pl.Series:
        """The words `line N` for each of `rows`, with its sheet's title if its row in `seen_from` is on another."""
        sheets = pl.Series([f" of {sheet.title}" for sheet in self.log.sheets]).gather(self.rows.sheet[rows])
        elsewhere = pl.Series(self.rows.sheet[rows] != self.rows.sheet[seen_from])
        line = pl.Series(self.rows.line[rows]).cast(pl.String)
        return pl.select("line " + line + pl.when(elsewhere).then(sheets).otherwise(pl.lit(""))).to_series()
