"""A cap on the winnings that one deal pays, over all its seats. Stakes are handed back in full."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from housesim.banked.changes import Changes, exact_sum
from housesim.banked.table import AnyTable
from housesim.banked.wagers import Line
from housesim.core.money import Currency
from housesim.engine.chunks import Tally

Units = NDArray[np.int64]


def apportion(claims: Units, limits: Any) -> Units:
    """Each row of `claims`, cut in proportion to add up to its limit if it is over.

    The units left by rounding down go to the largest remainders, and among equals to the first.
    """
    totals = claims.sum(axis=1, keepdims=True)
    paid, divisors = np.minimum(totals, np.reshape(limits, (-1, 1))), np.maximum(totals, 1)
    products = (claims if int(totals.max(initial=0)) ** 2 < 2**63 else claims.astype(object)) * paid
    shares, remainders = (np.asarray(each, np.int64) for each in (products // divisors, products % divisors))
    places = np.argsort(-remainders, axis=1, kind="stable").argsort(axis=1)
    return np.asarray(shares + (places < paid - shares.sum(axis=1, keepdims=True)))


def claim_of(lines: Sequence[Line]) -> int:
    return sum(line.winnings for line in lines if line.spot.is_capped)


def capped(lines: list[Line], allowance: int, currency: Currency) -> list[Line]:
    """One seat's lines, with no more than `allowance` in winnings."""
    if claim_of(lines) <= allowance:
        return lines
    (shares,) = apportion(np.array([[claim_of([line]) for line in lines]]), allowance).tolist()
    return [
        replace(line, winnings=share, reason=f"{line.reason} ({currency.format(line.winnings)}, cut by the cap)")
        if share < claim_of([line])
        else line
        for line, share in zip(lines, shares, strict=True)
    ]


class SharedCap:
    """Applies the cap to dealt hands at a table whose seats share it."""

    def __init__(self, table: AnyTable) -> None:
        self._cap = table.payout_cap
        self._by_spot = np.array(
            [
                [[claim_of([line for line in lines if line.spot == spot]) for spot in table.spots] for lines in seat]
                for seat in table.settlements
            ],
            np.int64,
        )
        self._claims = self._by_spot.sum(axis=2)

    def apply(self, outcomes: NDArray[Any]) -> tuple[Changes, Tally]:
        """What is withheld, and a count of the deals' totals, to hold the ledger against."""
        totals = np.sum([claims.take(dealt) for claims, dealt in zip(self._claims, outcomes, strict=True)], axis=0)
        hands = np.flatnonzero(totals > self._cap)
        by_spot = self._by_spot[np.arange(len(outcomes)), outcomes[:, hands].T]
        claims = by_spot.sum(axis=2)
        allowances = apportion(claims, self._cap)
        is_cut, changes = allowances < claims, np.zeros_like(by_spot)
        changes[is_cut] = apportion(by_spot[is_cut], allowances[is_cut]) - by_spot[is_cut]
        paid = exact_sum(np.minimum(totals, self._cap or 0)[:, None])
        return Changes(hands, changes), {"capped_deals": np.array([len(hands)]), "paid_under_cap": paid}
