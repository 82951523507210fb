"""The results of a run of tournaments: their length, prizes and fees, and the ledger with the checks on it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from housesim.core.words import Labeled
from housesim.engine.chunks import Tally
from housesim.engine.statistics import Moments, Spread, ratio_error
from housesim.game_interface import SimulatedRun
from housesim.games.poker.settings import Settings
from housesim.games.poker.tournament.schedule import ScheduledLevel
from housesim.games.poker.tournament.settings import TournamentSettings
from housesim.games.poker.tournament.simulator import TournamentSimulator, cost_unit
from housesim.ledger import HOUSE, Books, Check, Ledger, Reconciliation, Transfer

_STYLE_COUNTS = (
    *("winnings", "winnings_squared", "cost", "cost_squared", "winnings_by_cost", "entries", "add_ons"),
    *("bounties_won", "finishes", "cashes", "wins", "doubled_places"),
)

LogTotals = Counter[str]
"""The totals of a tournament's hand log, by the names of its columns, and its number of `hands`."""

ENTRIES, LATE_ENTRIES, RE_ENTRIES = "players:entries", "players:late_entries", "players:re_entries"
ADD_ONS, PRIZES, BOUNTIES = "players:add_ons", "players:prizes", "players:bounties"
FEES, ADD_ON_FEES, OVERLAY = f"{HOUSE}:fees", f"{HOUSE}:add_on_fees", f"{HOUSE}:overlay"
POOL, BOUNTY_POOL, STAFF = "cashier:prize_pool", "cashier:bounty_pool", "staff:fees"

_LOG = "hand log"


@dataclass(frozen=True)
class LevelReached:
    """The players left and the average stack at the start of one level, over the events that reached it."""

    number: int
    level: ScheduledLevel
    players_left: Moments
    stack: Moments
    big_blind: int


@dataclass(frozen=True)
class StyleResult:
    """How one style of player, or one Python function, fared over a run of tournaments."""

    name: str
    entrants: int
    entries: Fraction
    """The mean number of entries in one event. `add_ons`, `won` and `bounties` are also for a mean event."""
    add_ons: Fraction
    won: Fraction
    """Prizes and bounties together."""
    bounties: Fraction
    return_on_entry: Fraction | None
    standard_error: float | None
    cash_rate: Fraction
    win_rate: Fraction
    mean_place: Fraction


class TournamentRun(SimulatedRun):
    """The results of a run of tournaments."""

    settings: Settings

    def __init__(
        self, simulator: TournamentSimulator, events: int, seed: int, tally: Tally, log: LogTotals | None
    ) -> None:
        self.simulator, self.events, self.seed, self._tally = simulator, events, seed, tally
        self.settings, self.event, self.hands = simulator.settings, simulator.event, int(tally["hands"].sum())
        self.count, self.python_seats, event = events, sorted(simulator.players), simulator.event
        totals = Counter({name: int(counters.sum()) for name, counters in tally.items()})
        self.books = books_of(simulator, totals, events, log)
        self.entries, self.add_ons = (Fraction(totals[name], events) for name in ("entries", "add_ons"))
        self.prize_pool, self.overlay, self.take = (
            Moments(events, totals[name], totals[f"{name}_squared"]) for name in ("prize_pool", "overlay", "take")
        )
        self.overlay_rate = Fraction(totals["events_with_overlay"], events)
        self.fees = self.take.mean + self.overlay.mean
        self.staff_fee = self.entries * event.entry_payment.staff_fee + Fraction(totals["withheld"], events)
        self.bounties = self.entries * event.entry_payment.bounty
        self.own_bounty = Fraction(totals["own_bounty"], events)
        self.table_hours = Fraction(self.hands, events * event.hands_per_hour)
        self.take_per_table_hour = self.take.mean / self.table_hours

    def hours_until(self, milestone: str) -> Spread:
        """The distribution of the hours to `rounds` (the finish), `rounds_to_money` or `rounds_to_final_table`."""
        return Spread.of_histogram(self._tally[milestone]).mapped(
            lambda each: self.simulator.schedule.minutes_after(each) / 60
        )

    def level_at(self, milestone: str) -> Spread:
        """The distribution of the level in which a milestone was reached. Milestones are as for `hours_until`."""
        return Spread.of_histogram(self._tally[milestone]).mapped(self.simulator.schedule.level_after)

    @cached_property
    def prizes(self) -> list[int]:
        """The mean prize for each place, rounded down. First place gets what that leaves of the mean pool."""
        _, *rest = (total // self.events for total in self._tally["prizes"])
        return [round(self.prize_pool.mean) - sum(rest), *rest]

    @cached_property
    def levels(self) -> list[LevelReached]:
        """Each level that any event reached."""
        tally, reached = self._tally, []
        for index, (running, level) in enumerate(zip(tally["running"], self.simulator.schedule.levels, strict=False)):
            left, stack = (
                Moments(running, tally[name][index], tally[f"{name}_squared"][index]) for name in ("left", "stack")
            )
            reached.append(LevelReached(index + 1, level, left, stack, self.settings.at_level(level.stakes).big_blind))
        return reached

    @cached_property
    def styles(self) -> list[StyleResult]:
        """The results of each group of entrants."""
        return [self._style_result(index, group.name) for index, group in enumerate(self.simulator.groups)]

    def _style_result(self, index: int, name: str) -> StyleResult:
        counts = {key: counters[index] for key, counters in self._tally.items() if key in _STYLE_COUNTS}
        won, cost = (Moments(self.events, counts[key], counts[f"{key}_squared"]) for key in ("winnings", "cost"))
        unit, finishes = cost_unit(self.event), counts["finishes"]
        error = ratio_error(won, cost, counts["winnings_by_cost"])
        return StyleResult(
            name,
            finishes // self.events,
            Fraction(counts["entries"], self.events),
            Fraction(counts["add_ons"], self.events),
            won.mean,
            Fraction(counts["bounties_won"], self.events),
            won.mean / (cost.mean * unit) - 1 if cost.total else None,
            None if error is None else error / unit,
            Fraction(counts["cashes"], finishes),
            Fraction(counts["wins"], self.events),
            Fraction(counts["doubled_places"], 2 * finishes),
        )


def books_of(simulator: TournamentSimulator, totals: Counter[str], events: int, log: LogTotals | None) -> Books:
    """The ledger of a run of tournaments, checked against the simulated cashier and any hand log."""
    event = simulator.event
    accounts = _accounts_of(event)
    ledger, entries = Ledger(each.name for each in accounts), events * event.field_size + totals["re_entries"]
    for transfer, times in _transfers(event, totals, events):
        # An account that the structure does not use is not in the ledger.
        if transfer.units and times:
            ledger.post(transfer, times)
    checks = [*_checks_of_money(event, ledger, totals), *_checks_of_play(event, totals, events, entries)]
    if log is not None:
        checks += _checks_of_log(event, ledger, totals, events, log)
    return Books(simulator.settings.currency, accounts, ledger, Reconciliation(tuple(checks)))


def _accounts_of(event: TournamentSettings) -> list[Labeled]:
    accounts = (
        (ENTRIES, "Entries", True),
        (LATE_ENTRIES, "Late entries", event.late_registration),
        (RE_ENTRIES, "Re-entries", True),
        (ADD_ONS, "Add-ons", event.add_on),
        (OVERLAY, "Overlay on the guarantee", True),
        (POOL, "Prize pool", True),
        (BOUNTY_POOL, "Bounty pool", event.bounty),
        (FEES, "Fees", True),
        (ADD_ON_FEES, "Fees on add-ons", event.add_on),
        (STAFF, "Staff fee", event.staff_fee),
        (PRIZES, "Prizes", True),
        (BOUNTIES, "Bounties", event.bounty),
    )
    return [Labeled(name, label) for name, label, is_used in accounts if is_used]


def _transfers(event: TournamentSettings, totals: Counter[str], events: int) -> Iterator[tuple[Transfer, int]]:
    """Each transfer, and how often it is made. They follow from the config and the entries and add-ons sold."""
    entry, add_on, late = event.entry_payment, event.add_on_payment, events * event.late_entrants
    payers = {ENTRIES: events * event.field_size - late, LATE_ENTRIES: late, RE_ENTRIES: totals["re_entries"]}
    for payer, count in payers.items():
        yield Transfer(payer, FEES, entry.fee, "fee"), count
        yield Transfer(payer, STAFF, entry.staff_fee, "staff fee"), count
        yield Transfer(payer, BOUNTY_POOL, entry.bounty, "bounty"), count
        yield Transfer(payer, POOL, entry.prize_pool, "entry"), count
    yield Transfer(ADD_ONS, ADD_ON_FEES, add_on.fee, "fee"), totals["add_ons"]
    yield Transfer(ADD_ONS, POOL, add_on.prize_pool, "add-on"), totals["add_ons"]
    yield Transfer(POOL, STAFF, totals["withheld"], "staff fee"), 1
    yield Transfer(OVERLAY, POOL, totals["overlay"], "overlay"), 1
    yield Transfer(POOL, PRIZES, totals["prizes"], "prizes"), 1
    yield Transfer(BOUNTY_POOL, BOUNTIES, entry.bounty, "bounty"), sum(payers.values())


def _checks_of_money(event: TournamentSettings, ledger: Ledger, totals: Counter[str]) -> Iterator[Check]:
    paid_in = sum(ledger.debits.get(account, 0) for account in (ENTRIES, LATE_ENTRIES, RE_ENTRIES, ADD_ONS, OVERLAY))
    paid_out = sum(totals[name] for name in ("fee_box", "add_on_fee_box", "staff_box", "won", "bounties_won"))
    sources, uses = (" + ".join(names) for names in sources_and_uses(event))
    yield Check(sources, f"{uses} handed out", paid_in, paid_out)
    yield Check("Fees", "fee box", ledger.balance(FEES), totals["fee_box"])
    yield Check("Overlay", "what the cashier drew", ledger.debits[OVERLAY], totals["overlay_drawn"])
    yield Check("Prizes", "handed to finishers", ledger.balance(PRIZES), totals["won"])
    yield Check("Left in the prize pool", "cashier's drawer", ledger.balance(POOL), totals["cashier"])
    if event.late_registration:
        taken = totals["late_entries"] * (event.entry or 0)
        yield Check("Late entries", "taken after the start", ledger.debits[LATE_ENTRIES], taken)
    if event.add_on:
        yield Check("Fees on add-ons", "add-on fee box", ledger.balance(ADD_ON_FEES), totals["add_on_fee_box"])
    if event.staff_fee:
        yield Check("Staff fee", "staff's box", ledger.balance(STAFF), totals["staff_box"])
    if event.bounty:
        yield Check("Bounties", "handed to players", ledger.balance(BOUNTIES), totals["bounties_won"])
        yield Check("Left in the bounty pool", "bounty box", ledger.balance(BOUNTY_POOL), totals["bounty_box"])


def sources_and_uses(event: TournamentSettings) -> tuple[list[str], list[str]]:
    """The names of the two sides of a tournament's money, which are equal: what comes in, and what goes out."""
    sources = ["Entries", *["add-ons"] * bool(event.add_on), "overlay"]
    return sources, ["fees", *["staff fee"] * bool(event.staff_fee), "prizes", *["bounties"] * bool(event.bounty)]


def _checks_of_play(event: TournamentSettings, totals: Counter[str], events: int, entries: int) -> Iterator[Check]:
    size, chips = event.field_size, entries * (event.starting_chips or 0) + totals["add_ons"] * event.add_on_chips
    figures = [
        ("Tournament chips issued", "winners' stacks", chips, "winning_stack"),
        ("Events", "winners who held every chip", events, "whole_stacks"),
        ("Entrants", "players given a place", events * size, "finishes"),
        ("Twice the sum of the places", "places given", events * size * (size + 1), "doubled_places"),
    ]
    if event.bounty:
        figures.append(("Entries that did not win", "knockouts paid", entries - events, "knockouts"))
    for subject, source, due, counted in figures:
        yield Check(subject, source, due, totals[counted], is_money=False)


def _checks_of_log(
    event: TournamentSettings, ledger: Ledger, totals: Counter[str], events: int, log: LogTotals
) -> Iterator[Check]:
    yield Check("Hands played", _LOG, totals["hands"], log["hands"], is_money=False)
    yield Check("Places given", _LOG, events * event.field_size, log["finishers"], is_money=False)
    yield Check("Re-entries", _LOG, totals["re_entries"], log["re_entries"], is_money=False)
    yield Check("Prizes", _LOG, ledger.balance(PRIZES), log["prizes"])
    if event.late_registration:
        yield Check("Late entries", _LOG, events * event.late_entrants, log["late_entries"], is_money=False)
    if event.add_on:
        yield Check("Add-ons", _LOG, totals["add_ons"], log["add_ons"], is_money=False)
    if event.bounty:
        yield Check("Bounties", _LOG, ledger.balance(BOUNTIES), log["bounties_won"])
