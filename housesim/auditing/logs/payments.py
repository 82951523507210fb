"""What each row of a table log says was staked and paid."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce

import numpy as np

from housesim.auditing.arrays import Flags, Numbers, distinct
from housesim.auditing.batches import as_amount, in_batches, values_of
from housesim.auditing.logs.settler import RowSettler, pair_codes
from housesim.records.table_logs.log import LogAction, RowAmounts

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
    total = next(iter(stated.values()), None)
    if any(units != total for units in stated.values()):
        accounts = " but ".join(f"{money(units)} by {source}" for source, units in stated.items())
        contradiction = f"the row disagrees with itself on what was handed back: {accounts}"
    is_from_net = next(iter(stated), None) == "net"
    return Payment(tuple(sorted(bets.items())), decision, total, tuple(by_spot.items()), contradiction, is_from_net)


class Payments:
    """A log's payments by their codes, with the amounts in arrays, since there may be as many as it has rows.

    A payment's form is all of it but the amounts: it has 1 for each bet that was made, and 0 for any other amount.
    """

    def __init__(self, row_amounts: Sequence[RowAmounts], settler: RowSettler) -> None:
        self.forms: list[Payment] = []
        self._form_codes: dict[Payment, int] = {}
        self._size = len(row_amounts)
        self._form = np.zeros(self._size, np.uint32)
        self._places = {spot.name: place for place, spot in enumerate(settler.spots)}
        # A column for the stake on each spot, then one for the total, and then those of `by_spot` in its order.
        self._amounts = np.zeros((self._size, 2 * len(self._places) + 1), np.int64, order="F")
        alike = defaultdict(list)
        for code, each in enumerate(row_amounts):
            alike[each.action, *[(name, units is None) for name, units in each.written]].append(code)
        for codes in alike.values():
            cells = np.array([units or 0 for code in codes for _, units in row_amounts[code].written], np.int64)
            read = partial(_read, row_amounts[codes[0]], cells.reshape(len(codes), -1), settler)
            all_codes = np.array(codes)
            for part, (form, payment) in in_batches(np.arange(len(codes)), read):
                self._store(all_codes[part], form, payment)

    def __len__(self) -> int:
        return self._size

    def __getitem__(self, code: int) -> Payment:
        return self.at(np.array([code]))

    def at(self, codes: Numbers) -> Payment:
        """Some payments of one form as one, whose amounts are batches."""
        form, columns, total = self.forms[self._form[codes[0]]], self._amounts.T, len(self._places)
        return Payment(
            tuple((name, is_made and as_amount(columns[self._places[name]][codes])) for name, is_made in form.bets),
            form.decision,
            None if form.total is None else as_amount(columns[total][codes]),
            tuple((name, as_amount(columns[place][codes])) for place, (name, _) in enumerate(form.by_spot, total + 1)),
            form.contradiction,
            form.is_from_net,
        )

    def add(self, payment: Payment, count: int = 1) -> int:
        """Add a payment, or a batch of `count`, and return the first of their codes."""
        if self._size + count > len(self._form):
            more = self._size // 8 + count
            self._form, self._amounts = np.pad(self._form, (0, more)), np.pad(self._amounts, ((0, more), (0, 0)))
        self._store(np.arange(self._size, self._size + count), _form_of(payment), payment)
        self._size += count
        return self._size - count

    def _store(self, codes: Numbers, form: Payment, payment: Payment) -> None:
        if self._form_codes.setdefault(form, len(self.forms)) == len(self.forms):
            self.forms.append(form)
        self._form[codes] = self._form_codes[form]
        results = [0 if payment.total is None else payment.total, *(units for _, units in payment.by_spot)]
        stakes = [(self._places[name], units) for name, units in payment.bets]
        for place, units in (*stakes, *enumerate(results, len(self._places))):
            self._amounts[codes, place] = values_of(units)

    @property
    def form(self) -> Numbers:
        """Each payment's index into `forms`."""
        return self._form[: self._size]

    def flags(self, test: Callable[[Payment], bool]) -> Flags:
        """For each payment, whether its form passes `test`."""
        return np.array([test(form) for form in self.forms], np.bool_)[self.form]

    def stakes(self, name: str) -> Numbers:
        """What each payment staked on one bet."""
        return self._amounts[: self._size, self._places[name]]

    @property
    def staked(self) -> Numbers:
        """The sum of each payment's bets."""
        return np.asarray(self._amounts[: self._size, : len(self._places)].sum(axis=1))

    @property
    def totals(self) -> Numbers:
        """All that each payment handed back, or zero if it does not say."""
        return self._amounts[: self._size, len(self._places)]

    def bet_codes(self) -> Numbers:
        """A number for each payment, which is the same for those with the same stakes."""
        return reduce(pair_codes, (distinct(self.stakes(name))[1] for name in self._places))


def _read(like: RowAmounts, cells: Numbers, settler: RowSettler, part: Numbers) -> tuple[Payment, Payment]:
    """The form and the payment of some rows of `cells`, which have the action, columns and blanks of `like`."""
    written = tuple(
        (name, None if units is None else as_amount(cells[part, place]))
        for place, (name, units) in enumerate(like.written)
    )
    payment = payment_of(replace(like, written=written), settler)
    return _form_of(payment), payment


def _form_of(payment: Payment) -> Payment:
    return replace(
        payment,
        bets=tuple((name, int(units != 0)) for name, units in payment.bets),
        total=None if payment.total is None else 0,
        by_spot=tuple((name, 0) for name, _ in payment.by_spot),
    )
