"""Deals at a table whose seats are tied together, by a cap that they share or by a progressive."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from housesim.banked.cap import SharedCap, claim_of
from housesim.banked.changes import Change, Surroundings
from housesim.banked.table import Dealer, DealtHands
from housesim.games.three_card_poker.progressive import Progressive
from housesim.games.three_card_poker.settlement import envied_hand

if TYPE_CHECKING:
    from housesim.games.three_card_poker.table import ThreeCardTable


class WholeDeals:
    def __init__(self, dealer: Dealer, cap: SharedCap | None, progressive: Progressive | None) -> None:
        self._dealer, self._cap, self._progressive = dealer, cap, progressive
        self._meter = progressive.rules.seed if progressive else 0

    def deal(self, hands: int) -> DealtHands:
        dealt = self._dealer.deal(hands)
        if self._cap:
            withheld, counters = self._cap.apply(dealt.outcomes)
            dealt = replace(dealt, changes={Change.WITHHELD: withheld}, counters=counters)
        if self._progressive:
            changes, meter = self._progressive.apply(dealt.outcomes, self._meter)
            self._meter = int(meter.at(np.array([hands]))[0]) - meter.step
            counters = {**dealt.counters, "meter_rise": np.array([self._meter - meter.opening])}
            dealt = replace(dealt, changes={**dealt.changes, **changes}, counters=counters, meter=meter)
        return dealt


def surroundings_in(table: "ThreeCardTable", dealt: DealtHands, seat: int) -> Surroundings:
    """In the first of some dealt hands."""
    outcomes, withheld = dealt.outcomes[:, 0], dealt.changes.get(Change.WITHHELD)
    allowance = None
    if withheld and 0 in withheld.hands:
        allowance = claim_of(table.settlements[seat][outcomes[seat]]) + int(withheld.winnings[0, seat].sum())
    if dealt.meter is None:
        return Surroundings(allowance)
    others = (other for other in table.seats if other != seat)
    held = (envied_hand(table.outcomes[outcomes[each]], table.seat_bets[each], table.settings) for each in others)
    return Surroundings(allowance, int(dealt.meter.at(np.array([0]))[0]), tuple(filter(None, held)))
