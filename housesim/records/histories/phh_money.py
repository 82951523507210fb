"""The amounts in the fields of a Poker Hand History."""

from decimal import Decimal
from functools import partial
from typing import Any

from housesim.core.money import CURRENCIES, Currency
from housesim.records.histories.hand import BadHandError, Results
from housesim.records.histories.values import LARGEST_UNITS, Memo, units_of

_UNKNOWN_STACK = Decimal("Infinity")
_NUMBERS = {int, Decimal}
_UNITS = {
    code: Memo[object, int](partial(units_of, currency=currency, name="")) for code, currency in CURRENCIES.items()
}


def amount_in(fields: dict[str, Any], key: str, currency: Currency) -> int:
    """One that must be there, and above zero."""
    if key not in fields:
        raise BadHandError(f"{key} is missing")
    if units := units_of(fields[key], currency, key):
        return units
    raise BadHandError(f"{key}: cannot be zero")


def starting_stacks(stacks: list[Any], currency: Currency) -> list[int]:
    """A stack that is not known is taken as the largest amount."""
    try:
        units = _amounts(stacks, currency, "starting_stacks")
    except BadHandError:
        units = [
            LARGEST_UNITS if each == _UNKNOWN_STACK else units_of(each, currency, "starting_stacks") for each in stacks
        ]
    if 0 in units:
        raise BadHandError("starting_stacks: a player has no chips")
    return units


def forced_bets(fields: dict[str, Any], currency: Currency, players: int) -> tuple[list[int], list[int], int]:
    """The antes, the blinds, and the player to whose left the betting starts."""
    antes, written = fields.get("antes"), fields.get("blinds_or_straddles", [])
    if antes is None:
        raise BadHandError("antes is missing")
    antes = _padded(antes if type(antes) is list else [antes] * players, players, "antes")
    written = _padded(written, players, "blinds_or_straddles")
    antes = _amounts(antes, currency, "antes")
    try:
        blinds = in_turn = _amounts(written, currency, "blinds_or_straddles")
    except BadHandError:
        # A negative blind is a newcomer's post: it is live, but does not move the first turn.
        is_post = [type(each) in (int, Decimal) and Decimal(each).is_signed() for each in written]
        sizes = [Decimal(each).copy_abs() if post else each for each, post in zip(written, is_post, strict=True)]
        blinds = _amounts(sizes, currency, "blinds_or_straddles")
        in_turn = [0 if post else blind for blind, post in zip(blinds, is_post, strict=True)]
    last_blind = players - 1 - in_turn[::-1].index(max(in_turn))
    if players == 2:
        antes, blinds, last_blind = antes[::-1], blinds[::-1], 1 - last_blind if any(in_turn) else 1
    return antes, blinds, last_blind


def results_of(fields: dict[str, Any], currency: Currency, stacks: list[int]) -> Results:
    results, players = Results(), len(stacks)
    if "winnings" in fields:
        results.collected = _shares(fields, "winnings", currency, players)
    if "finishing_stacks" in fields and LARGEST_UNITS not in stacks:
        results.finishing_stacks = _shares(fields, "finishing_stacks", currency, players)
    if "_rake" in fields:
        results.rake = units_of(fields["_rake"], currency, "_rake")
    if "_jackpot_drop" in fields:
        results.jackpot_drop = units_of(fields["_jackpot_drop"], currency, "_jackpot_drop")
    if "_fees" in fields:
        results.fees = _shares(fields, "_fees", currency, players)
    if "_jackpot_paid" in fields:
        results.jackpot_paid = sum(_shares(fields, "_jackpot_paid", currency, players))
    return results


def _padded(numbers: object, players: int, key: str) -> list[Any]:
    if type(numbers) is not list or len(numbers) > players:
        raise BadHandError(f"{key}: is not a list of {players} amounts")
    return numbers + [0] * (players - len(numbers))


def _amounts(numbers: list[Any], currency: Currency, key: str) -> list[int]:
    # A flag equals 0 or 1, and would be taken for it.
    if _NUMBERS.issuperset(map(type, numbers)):
        try:
            return list(map(_UNITS[currency.code].__getitem__, numbers))
        except BadHandError:
            pass
    return [units_of(number, currency, key) for number in numbers]


def _shares(fields: dict[str, Any], key: str, currency: Currency, players: int) -> list[int]:
    """A pot split in exact thirds is brought to whole units with the same total."""
    numbers = fields[key]
    if type(numbers) is not list or len(numbers) != players:
        raise BadHandError(f"{key}: is not a list of {players} amounts")
    try:
        return _amounts(numbers, currency, key)
    except BadHandError:
        scale = 10**currency.places
        if not all(type(each) in (int, Decimal) and Decimal(each).is_finite() for each in numbers):
            raise
        if not all(0 <= each <= LARGEST_UNITS // scale for each in numbers):
            raise
        total = units_of(sum(numbers), currency, f"the sum of {key}")
    shares = [int(each * scale) for each in numbers]
    by_remainder = sorted(range(players), key=lambda player: shares[player] - numbers[player] * scale)
    for player in by_remainder[: total - sum(shares)]:
        shares[player] += 1
    return shares
