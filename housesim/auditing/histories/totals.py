"""Adds up the money of poker hands as they are checked: by currency, by table and over time."""

from collections import Counter, defaultdict
from dataclasses import astuple, dataclass, field
from datetime import date
from operator import add

from housesim.auditing.histories.results import Payout, Settlement
from housesim.core.money import Currency
from housesim.ledger import HOUSE, Ledger, Transfer
from housesim.records.histories.hand import HandRecord

PLAYERS, POT, FUND = "players", "table:pot", "jackpot:fund"
RAKE, UNSETTLED, FEES, CASH_OUTS = (f"{HOUSE}:{name}" for name in ("rake", "unsettled_rake", "fees", "cash_outs"))
CASH_OUT_FEES, PROMOTIONS = f"{HOUSE}:cash_out_fees", f"{HOUSE}:promotions"
ACCOUNTS = {
    PLAYERS: "Players",
    POT: "Left in the pot",
    RAKE: "Rake from pots",
    UNSETTLED: "Rake recorded in hands that could not be settled",
    FEES: "Seat fees",
    CASH_OUTS: "Cash-outs, less the pots kept for them",
    CASH_OUT_FEES: "Cash-out fees",
    PROMOTIONS: "Promotions and bonuses",
    FUND: "Jackpot fund, owed to players",
}
HANDS_PER_BUCKET = 10


RakedPots = Counter[tuple[int, int, bool, int]]
"""Hands by their pot, their number of players, whether they saw a second round, and their rake."""


@dataclass(slots=True)
class RakeSum:
    """Totals over some hands: how many there were, their pots, and their rake as recorded and as due."""

    hands: int = 0
    pots: int = 0
    recorded: int = 0
    due: int = 0

    def add(self, other: "RakeSum") -> None:
        """Add another set of totals to this one."""
        self.hands += other.hands
        self.pots += other.pots
        self.recorded += other.recorded
        self.due += other.due


@dataclass(slots=True)
class _Flows:
    to_players: int = 0
    rake: int = 0
    jackpot_drop: int = 0
    fees: int = 0
    kept: int = 0

    def add(self, payout: Payout) -> None:
        self.to_players += sum(payout.to_players)
        self.rake += payout.rake
        self.jackpot_drop += payout.jackpot_drop
        self.fees += payout.fees
        self.kept += payout.kept_for_cash_outs


@dataclass(slots=True)
class CurrencyTotals:
    """Running totals of the money in all the poker hands of one currency."""

    currency: Currency
    settled: int = 0
    has_cash_games: bool = False
    put_in: int = 0
    cash_outs: int = 0
    cash_out_fees: int = 0
    promotions: int = 0
    bonuses: int = 0
    jackpots_paid: int = 0
    unsettled_rake: int = 0
    _agreed: _Flows = field(default_factory=_Flows)
    _recorded: _Flows = field(default_factory=_Flows)
    _due: _Flows = field(default_factory=_Flows)
    sums: dict[tuple[str | None, tuple[date, int] | int], RakeSum] = field(default_factory=lambda: defaultdict(RakeSum))
    """The rake by table, and by day and hour or, for hands with no time, by block of HANDS_PER_BUCKET hands."""
    pots: dict[tuple[str, str, int, int], RakedPots] = field(default_factory=lambda: defaultdict(Counter))
    """The pots and their rakes, by game and stakes, for inferring a schedule. Tournaments are left out."""

    def add(self, record: HandRecord, settlement: Settlement | None) -> None:
        """Add one hand's money. A hand with no settlement adds only its recorded rake."""
        self.has_cash_games |= not record.is_tournament
        if settlement is None:
            self.unsettled_rake += record.results.rake or 0
            return
        put_in, pot, saw_second_round, recorded, due, _ = settlement
        time = record.time
        total = self.sums[record.table, (time.date(), time.hour) if time else self.settled // HANDS_PER_BUCKET]
        total.hands += 1
        total.pots += pot
        total.recorded += recorded.rake
        total.due += due.rake
        self.settled += 1
        self.put_in += sum(put_in)
        self.cash_outs += record.results.cash_outs
        self.cash_out_fees += record.results.cash_out_fees
        self.promotions += record.seating.promotion
        self.bonuses += record.results.bonuses
        self.jackpots_paid += record.results.jackpot_paid
        if due is recorded:
            self._agreed.add(recorded)
        else:
            self._recorded.add(recorded)
            self._due.add(due)
        if not record.is_tournament:
            self.pots[record.game[:4]][pot, len(put_in), saw_second_round, recorded.rake] += 1

    @property
    def rake(self) -> int:
        """The total rake as recorded, including that of hands that could not be settled."""
        return self._agreed.rake + self._recorded.rake + self.unsettled_rake

    @property
    def rake_due(self) -> int:
        """The total rake that was due. Where a hand's rake could not be checked, it counts as recorded."""
        return self._agreed.rake + self._due.rake + self.unsettled_rake

    def ledgers(self) -> tuple[Ledger, Ledger]:
        """Two double-entry ledgers of these hands: as recorded, and as due."""
        return self._ledger(self._recorded), self._ledger(self._due)

    def _ledger(self, disputed: _Flows) -> Ledger:
        flows = _Flows(*map(add, astuple(self._agreed), astuple(disputed)))
        ledger = Ledger(ACCOUNTS)
        for debit, credit, units, reason in (
            (PLAYERS, POT, self.put_in, "bets"),
            (POT, PLAYERS, flows.to_players, "winnings and uncalled bets"),
            (POT, RAKE, flows.rake, "rake"),
            (POT, FUND, flows.jackpot_drop, "jackpot drop"),
            (POT, CASH_OUTS, flows.kept, "pots won after a cash-out"),
            (CASH_OUTS, PLAYERS, self.cash_outs, "cash-outs"),
            (PLAYERS, CASH_OUT_FEES, self.cash_out_fees, "cash-out fees"),
            (PROMOTIONS, POT, self.promotions, "money added to pots"),
            (PROMOTIONS, PLAYERS, self.bonuses, "bonuses"),
            (FUND, PLAYERS, self.jackpots_paid, "jackpots"),
            (PLAYERS, FEES, flows.fees, "seat fees"),
            (PLAYERS, UNSETTLED, self.unsettled_rake, "rake"),
        ):
            ledger.post(
                Transfer(debit, credit, units, reason) if units >= 0 else Transfer(credit, debit, -units, reason)
            )
        return ledger
