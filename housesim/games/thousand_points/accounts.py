"""The ledger of a run of matches, and the checks that it must pass."""

from collections import Counter
from collections.abc import Iterator

from housesim.core.words import Labeled
from housesim.engine.chunks import Tally
from housesim.games.thousand_points.settings import Losses, Settings
from housesim.games.thousand_points.terms import PLAYERS
from housesim.ledger import HOUSE, Books, Check, Ledger, Reconciliation, Transfer

LogTotals = Counter[str]
"""What a log adds up to: `deals`, `seat_fees`, and `seat_N_score` and `seat_N_net` for each seat."""

FEES, POOL = f"{HOUSE}:seat_fees", "table:settlements"

_SEATS = {f"players:seat_{seat}": f"Seat {seat}" for seat in range(1, PLAYERS + 1)}
_ACCOUNTS = {**_SEATS, POOL: "Settlements, passing between players", FEES: "Seat fees"}
_LOG = "deal log"


def books_of(settings: Settings, tally: Tally, matches: int, log: LogTotals | None) -> Books:
    """Posted from the config and the final scores alone."""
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
