"""The results of a run of Thousand Points matches: its tally, its ledger with the checks on it, and its estimates."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from housesim.core.words import Labeled
from housesim.engine.chunks import Tally
from housesim.engine.statistics import MIN_EVENTS, Exact, Moments, Spread, ratio_error
from housesim.game_interface import SimulatedRun
from housesim.games.thousand_points.constants import PLAYERS, POINT_STEP
from housesim.games.thousand_points.settings import Losses, Settings
from housesim.games.thousand_points.settlement import settle
from housesim.ledger import HOUSE, Books, Check, Ledger, Reconciliation, Transfer

_TOTALS = ("thrown_in", "is_cut_short", "cards_counted", "points_left", "scores", "purses", "fee_box")
_RATIOS = {
    "results": "played",
    "plays": "played",
    "taken": "played",
    "role_wins": "role_deals",
    "role_gains": "role_deals",
    "role_firsts": "role_deals",
    "bids_made": "bids",
    "bid_points": "bids",
    "doubles_made": "doubles",
    "wins": "matches",
    "points_won": "matches",
    "net": "matches",
}
MOMENTS = ("top", "bottom", "top_squared", "bottom_squared", "products")
"""The sums that the tally keeps for each ratio. `top` is its numerator, and `bottom` its denominator."""

LogTotals = Counter[str]
"""The totals of a deal log: `deals`, `seat_fees`, and `seat_N_score` and `seat_N_net` for each seat."""

FEES, POOL = f"{HOUSE}:seat_fees", "table:settlements"

_SEATS = {f"players:seat_{seat}": f"Seat {seat}" for seat in range(1, PLAYERS + 1)}
_ACCOUNTS = {**_SEATS, POOL: "Settlements, passing between players", FEES: "Seat fees"}
_LOG = "deal log"


def tally_of(outcomes: NDArray[Any], settings: Settings) -> Tally:
    """The engine's tally of some matches' outcomes.

    Each ratio keeps its sums over whole matches, because matches are independent and the deals of one match are not.
    """
    settled, matches = settle(settings, outcomes["scores"]), len(outcomes)
    by_match = {name: outcomes[name].reshape(matches, -1) for name in outcomes.dtype.names or ()}
    scores, leaders = by_match["scores"], settled.leads.sum(axis=1)
    by_match |= {
        "matches": np.ones((matches, 1), np.int64),
        "played": by_match["deals"] - by_match["thrown_in"],
        "wins": settled.leads.astype(np.int64),
        "points_won": PLAYERS * scores - scores.sum(axis=1, keepdims=True),
        # The square of an amount can pass 64 bits.
        "net": (settled.received - settled.paid - settings.seat_fee).astype(object),
    }
    tally = {name: by_match[name].sum(axis=0) for name in _TOTALS}
    for name, over in _RATIOS.items():
        top, bottom = np.broadcast_arrays(by_match[name], by_match[over])
        sums = (top, bottom, top * top, bottom * bottom, top * bottom)
        tally |= {f"{name}:{moment}": each.sum(axis=0) for moment, each in zip(MOMENTS, sums, strict=True)}
    steps = settled.points_owed // POINT_STEP
    return tally | {
        "hands": by_match["deals"].sum(axis=0),
        "paid": settled.paid.sum(axis=0),
        "received": settled.received.sum(axis=0),
        "length": np.bincount(by_match["played"][:, 0]),
        "owed": np.bincount(steps[~settled.leads]),
        **{f"won_by_{tied}": np.bincount(steps.sum(axis=1)[leaders == tied]) for tied in range(1, PLAYERS + 1)},
    }


def books_of(settings: Settings, tally: Tally, matches: int, log: LogTotals | None) -> Books:
    """The ledger of a run of matches, checked against the simulated payments and any deal log.

    It is posted from the config and the final scores alone.
    """
    ledger = Ledger(_ACCOUNTS)
    for seat, paid, received in zip(_SEATS, tally["paid"], tally["received"], strict=True):
        ledger.post(Transfer(seat, FEES, settings.seat_fee, "seat fee"), matches)
        ledger.post(Transfer(seat, POOL, paid, "points owed"))
        ledger.post(Transfer(POOL, seat, received, "points won"))
    deals = tally["hands"][0]
    checks = [*_checks_of_money(ledger, tally), *_checks_of_play(settings, tally, deals)]
    checks += _checks_of_log(ledger, tally, deals, log) if log is not None else ()
    accounts = [Labeled(name, label) for name, label in _ACCOUNTS.items()]
    return Books(settings.currency, accounts, ledger, Reconciliation(tuple(checks)))


def _checks_of_money(ledger: Ledger, tally: Tally) -> Iterator[Check]:
    for (seat, label), purse in zip(_SEATS.items(), tally["purses"], strict=True):
        yield Check(label, "the player's purse", ledger.balance(seat), purse)
    yield Check("Seat fees", "fee box", ledger.balance(FEES), tally["fee_box"][0])
    yield Check("The players' loss", "fee box", -ledger.total("players"), tally["fee_box"][0])


def _checks_of_play(settings: Settings, tally: Tally, deals: int) -> Iterator[Check]:
    played = deals - tally["thrown_in"][0]
    points, cards = played * settings.points_in_deck, played * (108 if settings.is_hubei else 52)
    taken = tally["taken:top"].sum() + tally["points_left"][0]
    yield Check("Cards dealt", "played or left over, once each", cards, tally["cards_counted"][0], is_money=False)
    yield Check("Card points dealt", "taken", points, taken, is_money=False)
    if settings.is_hubei:
        rules = settings.hubei
        losses = (rules.first_and_second, rules.first_and_third, 0, rules.big_sweep, rules.small_sweep)
        lost = sum(tally["results:top"] * losses) if rules.losses is Losses.STRUCK_OFF else 0
        yield Check(
            "Card points less losses", "sides' scores", points - lost, tally["scores"][:2].sum(), is_money=False
        )


def _checks_of_log(ledger: Ledger, tally: Tally, deals: int, log: LogTotals) -> Iterator[Check]:
    yield Check("Deals", _LOG, deals, log["deals"], is_money=False)
    yield Check("Seat fees", _LOG, ledger.balance(FEES), log["seat_fees"])
    for number, (seat, label) in enumerate(_SEATS.items(), 1):
        yield Check(label, _LOG, ledger.balance(seat), log[f"seat_{number}_net"])
        yield Check(f"{label}'s score", _LOG, tally["scores"][number - 1], log[f"seat_{number}_score"], is_money=False)


@dataclass(frozen=True)
class Estimate:
    """A simulated ratio, `total` over `out_of`, with its standard error. Either is None if there is too little data."""

    total: int
    out_of: int
    mean: Fraction | None
    standard_error: float | None

    @property
    def cells(self) -> tuple[Fraction | None, float | None]:
        """The mean and its standard error, as two cells of a table."""
        return self.mean, self.standard_error


class MatchRun(SimulatedRun):
    """The results of a run of Thousand Points matches."""

    settings: Settings

    def __init__(self, settings: Settings, matches: int, seed: int, tally: Tally, log: LogTotals | None) -> None:
        self.settings, self.matches, self.seed, self._tally = settings, matches, seed, tally
        self.count = matches
        self.books = books_of(settings, tally, matches, log)
        self.length = Spread.of_histogram(tally["length"])
        """In deals that were played out."""
        self.deals = int(tally["hands"][0])
        self.thrown_in, self.cut_short = int(tally["thrown_in"][0]), int(tally["is_cut_short"][0])
        self.played = self.deals - self.thrown_in
        self.hours = self.length.mapped(lambda deals: Fraction(deals, settings.deals_per_hour))
        self.take = PLAYERS * settings.seat_fee
        self.take_per_table_hour = self.take / self.hours.mean if self.hours.mean else None

    def estimate(self, name: str, index: int, scale: Exact = 1) -> Estimate:
        """One of the tally's ratios, for the seat, role or bid at `index`. Its error comes from whole matches."""
        top, bottom, top_squared, bottom_squared, products = (self._tally[f"{name}:{each}"][index] for each in MOMENTS)
        error = ratio_error(
            Moments(self.matches, top, top_squared), Moments(self.matches, bottom, bottom_squared), products
        )
        shown_error = None if error is None or bottom < MIN_EVENTS else error * scale
        return Estimate(top, bottom, Fraction(top, bottom) * scale if bottom else None, shown_error)

    @cached_property
    def points_owed(self) -> Spread:
        """The distribution of the points owed by each player who did not win a match."""
        return Spread.of_histogram(self._tally["owed"]).mapped(lambda steps: steps * POINT_STEP)

    @cached_property
    def points_won(self) -> Spread:
        """The distribution of the points won by each leader of a match."""
        times: Counter[Fraction] = Counter()
        for tied in range(1, PLAYERS + 1):
            for steps, matches in Spread.of_histogram(self._tally[f"won_by_{tied}"]).times.items():
                times[Fraction(steps * POINT_STEP, tied)] += tied * matches
        return Spread(times)

    @cached_property
    def points_settled(self) -> Spread:
        """The distribution of each player's points won or owed in a match, with those owed negative."""
        return Spread(Counter(self.points_won.times) + Counter(self.points_owed.mapped(lambda owed: -owed).times))

    @property
    def shared_wins(self) -> Fraction:
        """The share of matches that ended in a tie for the lead. With fixed partners, that is a tie between sides."""
        outright = self._tally["won_by_2" if self.settings.has_fixed_partners else "won_by_1"]
        return 1 - Fraction(int(outright.sum()), self.matches)
