"""What a row says was staked and paid, whichever columns it uses to say so."""

from dataclasses import dataclass, replace
from functools import cached_property

from housesim.auditing.logs.referee import Referee
from housesim.records.table_logs.terms import LogAction, Terms

Amounts = tuple[tuple[str, int], ...]


@dataclass(frozen=True)
class Payment:
    bets: Amounts
    decision: str
    total: int | None
    """All that was handed back, stakes included. None if the row does not say."""
    by_spot: Amounts = ()
    contradiction: str | None = None
    is_from_net: bool = False

    @cached_property
    def staked(self) -> int:
        return sum(units for _, units in self.bets)

    @property
    def is_void(self) -> bool:
        return self.decision == LogAction.VOID

    @property
    def is_correction(self) -> bool:
        return self.decision == LogAction.CORRECTION

    def corrected(self, correction: "Payment", restates: bool) -> "Payment":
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


def payment_of(terms: Terms, referee: Referee) -> Payment:
    money = referee.rules.currency.format
    bets, decision, contradiction = dict(terms.bets), str(terms.action), None
    if terms.action is LogAction.CORRECTION:
        # It may repeat the bets of the row that it corrects, but stakes nothing.
        bets = {}
    elif terms.action is not LogAction.VOID:
        try:
            placed, decision = referee.as_placed(bets, terms.action)
            bets = dict(placed)
        except ValueError as error:
            contradiction = str(error)
    paid, net, by_spot = terms.amounts.get("paid"), terms.amounts.get("net"), terms.paid_by_spot
    totals = {"paid": paid, "net": None if net is None else net + sum(bets.values())}
    is_whole = all(
        spot.name in by_spot or (spot.takes_stake and not bets.get(spot.name)) for spot in referee.rules.spots
    )
    covers_the_bets = all(name in by_spot for name, units in bets.items() if units)
    if by_spot and covers_the_bets and (is_whole or (paid is None and net is None)):
        totals["the wagers' own columns"] = sum(by_spot.values())
    stated = {source: units for source, units in totals.items() if units is not None}
    if len(set(stated.values())) > 1:
        accounts = " but ".join(f"{money(units)} by {source}" for source, units in stated.items())
        contradiction = f"the row disagrees with itself on what was handed back: {accounts}"
    total = next(iter(stated.values()), None)
    is_from_net = next(iter(stated), None) == "net"
    return Payment(tuple(sorted(bets.items())), decision, total, tuple(by_spot.items()), contradiction, is_from_net)
