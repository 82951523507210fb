"""A cap on the winnings that one deal pays, over all its seats. Stakes are handed back in full."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from housesim.banked.wagers import Payout, PayoutAdjustments, Spot, exact_sum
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
    place_in_line = np.argsort(-remainders, axis=1, kind="stable").argsort(axis=1)
    return np.asarray(shares + (place_in_line < paid - shares.sum(axis=1, keepdims=True)))


def winnings_under_cap(payouts: Sequence[Payout]) -> int:
    """The winnings among these payouts that count toward the cap."""
    return sum(payout.winnings for payout in payouts if payout.spot.is_capped)


def capped(payouts: list[Payout], allowance: int, currency: Currency) -> list[Payout]:
    """One seat's payouts, with no more than `allowance` in winnings."""
    if winnings_under_cap(payouts) <= allowance:
        return payouts
    (shares,) = apportion(np.array([[winnings_under_cap([payout]) for payout in payouts]]), allowance).tolist()
    return [
        replace(payout, winnings=share, reason=f"{payout.reason} ({currency.format(payout.winnings)}, cut by the cap)")
        if share < winnings_under_cap([payout])
        else payout
        for payout, share in zip(payouts, shares, strict=True)
    ]


class SharedCap:
    """Applies the cap to dealt hands at a table whose seats share it."""

    def __init__(self, cap: int, settlements: Sequence[Sequence[Sequence[Payout]]], spots: Sequence[Spot]) -> None:
        self._cap = cap
        self._by_spot = np.array(
            [
                [
                    [winnings_under_cap([payout for payout in payouts if payout.spot == spot]) for spot in spots]
                    for payouts in seat
                ]
                for seat in settlements
            ],
            np.int64,
        )
        self._claims = self._by_spot.sum(axis=2)

    def apply(self, outcomes: NDArray[Any]) -> tuple[PayoutAdjustments, Tally]:
        """What is withheld, and the sum of the deals' totals, to check the ledger against."""
        totals = np.sum([claims.take(dealt) for claims, dealt in zip(self._claims, outcomes, strict=True)], axis=0)
        hands = np.flatnonzero(totals > self._cap)
        by_spot = self._by_spot[np.arange(len(outcomes)), outcomes[:, hands].T]
        claims = by_spot.sum(axis=2)
        allowances = apportion(claims, self._cap)
        is_cut, changes = allowances < claims, np.zeros_like(by_spot)
        changes[is_cut] = apportion(by_spot[is_cut], allowances[is_cut]) - by_spot[is_cut]
        paid = exact_sum(np.minimum(totals, self._cap)[:, None])
        return PayoutAdjustments(hands, changes), {"capped_deals": np.array([len(hands)]), "paid_under_cap": paid}
