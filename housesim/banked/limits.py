"""What a table's posted limits allow: the bets that can be placed, and the most that they can win."""

from collections.abc import Iterable
from math import lcm
from typing import NamedTuple

from housesim.banked.bets import Bet, Limit, PayKind
from housesim.banked.cap import winnings_under_cap
from housesim.banked.exact import SeatMath
from housesim.banked.rules import Rules
from housesim.banked.table import HouseTable
from housesim.banked.wagers import Stakes, Wager, net_of

_USUAL_BET = 10


def limit_of(rules: Rules, wager: Wager) -> Limit:
    """The limits of a wager's first bet. A progressive has one amount."""
    bet = rules.bet(wager.spots[0].name)
    return Limit(rules.meter.bet, rules.meter.bet) if bet.is_progressive and rules.meter else bet.limit


def open_wagers(rules: Rules) -> list[Wager]:
    """The wagers that a player can make: those that are offered, unless a maximum of zero shuts them."""
    return [x for x in rules.wagers if rules.bet(x.spots[0].name).is_offered and limit_of(rules, x).max != 0]


def bets_of(rules: Rules, wager: Wager) -> list[Bet]:
    """The bets and bonuses of a wager that the table offers."""
    return [bet for bet in rules.bets if bet.spot in wager.spots and bet.is_offered]


def unrounded_step(rules: Rules, wager: Wager) -> int:
    """The least bet on a wager whose multiples are all paid with no rounding."""
    pays = [line.pays for bet in bets_of(rules, wager) for _, line in bet.lines_in_force if line.pays]
    parts = lcm(
        *(2 if x.kind is PayKind.LOSE_HALF else x.value.denominator if x.kind is PayKind.ODDS else 1 for x in pays)
    )
    return parts * rules.rounded_to if parts > 1 else 1


def usual_bet(rules: Rules, wager: Wager) -> int:
    """A bet within a wager's limits: the minimum if there is one, or the nearest that is paid with no rounding."""
    (least, most), step = limit_of(rules, wager), unrounded_step(rules, wager)
    wanted = least or min(_USUAL_BET * 10**rules.currency.places, most or _USUAL_BET * 10**rules.currency.places)
    fitting = (x for x in (-(-wanted // step) * step, wanted // step * step) if (least or 1) <= x <= (most or x))
    return next(fitting, wanted)


def with_opening_bet(rules: Rules, bets: Stakes) -> Stakes:
    """Some side bets, with the game's own bet beside them unless a shoe game lets them be counted alone.

    A game with decisions has been solved for its own bet already, and would have to be solved again without it.
    """
    main = rules.wagers[0]
    is_needed = not rules.drawing or any(rules.bet(name).may_be_alone is False for name in bets)
    return {rules.base_bet.name: usual_bet(rules, main), **bets} if is_needed else bets


def most_won(table: HouseTable, wager: Wager, bet: int) -> int:
    """The largest net win that one bet of this size can have on a wager, however the hand is played."""
    stakes = {wager.spots[0].name: bet}
    return max(net_of(wager.own_payouts(each.settled(table.rules, stakes))) for each in table.possible_outcomes)


class CapAtLimits(NamedTuple):
    """What a payout cap does to a player who bets the posted maximum on every wager under it."""

    most_won: int
    """The largest winnings of that one seat, before the cap."""
    unlimited: list[Wager]
    """The wagers that have no maximum, which the other figures leave out."""
    binds: bool | None
    """Whether one seat can reach the cap. None if only several can, or only a bet that has no maximum."""


def cap_at_limits(table: HouseTable) -> CapAtLimits:
    """Whether the table's payout cap can cut a prize at the posted limits."""
    rules, cap = table.rules, table.payout_cap or 0
    capped = [wager for wager in open_wagers(rules) if wager.spots[0].is_capped]
    bets = {wager.spots[0].name: most for wager in capped if (most := limit_of(rules, wager).max)}
    unlimited = [wager for wager in capped if wager.spots[0].name not in bets]
    tops = [top_winnings(table, {name: units}) for name, units in bets.items()]
    top = max(tops, default=0)
    # Prizes that need the same cards may not come together, so their sum is not enough to tell.
    if (
        len(bets) > 1
        and top <= cap < sum(tops)
        and (whole := table.seated(with_opening_bet(rules, bets))).is_joint_exact(0)
    ):
        top = top_winnings(whole, bets)
    is_out_of_reach = not unlimited and sum(tops) * rules.definition.max_seats <= cap
    return CapAtLimits(top, unlimited, True if top > cap else False if is_out_of_reach else None)


def top_winnings(table: HouseTable, bets: Stakes, paid_by: Rules | None = None) -> int:
    """The most that one seat can win on these bets and their raises, before a cap. `paid_by` may have other odds."""
    rules = table.rules.without_cap
    counted = table if _places(table, bets) else table.with_rules(rules).seated(with_opening_bet(rules, bets))
    return max(
        winnings_under_cap(each.settled((paid_by or rules).without_cap, bets)) for each in counted.possible_outcomes
    )


def _places(table: HouseTable, names: Iterable[str]) -> bool:
    return {name for bets in table.seat_bets for name in bets} >= set(names)


def math_alone(table: HouseTable, wager: Wager) -> tuple[HouseTable, SeatMath]:
    """A table at which one seat makes the usual bet on a wager and plays optimally, with no cap; and its figures."""
    rules = table.rules.without_cap
    alone = table.with_rules(rules).seated(with_opening_bet(rules, {wager.spots[0].name: usual_bet(rules, wager)}))
    return alone, SeatMath(alone, 0)
