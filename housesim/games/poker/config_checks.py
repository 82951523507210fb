"""Finds the mistakes in a cash table's config that span several keys. A tournament shares some of these checks."""

import math
from collections.abc import Iterator

from housesim.config.nodes import KeyPath
from housesim.config.tree import ConfigTree
from housesim.core.words import listed, quoted, squash, suggestion
from housesim.games.poker.kernel.state import MAX_RAKE_STEPS
from housesim.games.poker.settings import (
    LARGEST_AMOUNT_IN_UNITS,
    BuiltInStyle,
    RakeMethod,
    RakeSettings,
    Settings,
    style_parameters,
)
from housesim.games.poker.variants import GAMES, Betting, Variant

_RAKE_KEYS = {
    RakeMethod.PERCENTAGE: (("percent",), ("round_down_to", "rounding", "cap")),
    RakeMethod.INCREMENTAL: (("steps",), ("cap",)),
    RakeMethod.PER_HAND: (("fee",), ()),
    RakeMethod.TIME: (("fee", "minutes"), ()),
}
_METHOD_KEYS = ("percent", "round_down_to", "rounding", "steps", "cap", "fee", "minutes")


def check_settings(settings: Settings, tree: ConfigTree) -> None:
    """Report to `tree` the mistakes in a cash table's seats, stakes, buy-ins, rake and jackpot."""
    _check_amounts(settings, tree)
    if not tree.rules_only:
        _check_table(settings, tree)
    if settings.rake and tree.is_valid("rake", "method"):
        _check_rake(settings.rake, tree)
    _check_jackpot(settings, tree)


def _check_table(settings: Settings, tree: ConfigTree) -> None:
    """Check the variant, seats, stakes and buy-ins. An audit skips this, since it takes them from the records."""
    check_game_and_styles(settings, tree)
    _check_seats(settings, tree)
    if tree.is_valid("stakes") and tree.is_valid("betting"):
        check_stakes(settings, ("stakes",), tree)
    if tree.is_valid("buy_in"):
        _check_buy_ins(settings, tree)


def _check_seats(settings: Settings, tree: ConfigTree) -> None:
    seats = sum(seat.count for seat in settings.seats)
    if seats < 2 and tree.is_valid("seats"):
        tree.add_error(
            ("seats",), "poker needs at least two seats; add some, as in 'seats: [{style: tight, count: 6}]'"
        )
    limiting = min(settings.variant, key=lambda variant: variant.max_seats, default=None)
    if limiting and seats > limiting.max_seats:
        fault = f"seats: there are {seats}, and the deck serves at most {limiting.max_seats} in {limiting.title}"
        last = ("seats", len(settings.seats) - 1, "count")
        tree.add_conflict([last, ("variant",)], f"{fault}; remove {seats - limiting.max_seats}")


def _amounts(settings: Settings) -> Iterator[tuple[KeyPath, int | None]]:
    """Every amount that has to be put on the table in chips."""
    yield from ((("stakes", name), units) for name, units in settings.stakes)
    yield from ((("buy_in", name), units) for name, units in settings.buy_in)
    yield from ((("seats", index, "buy_in"), seat.buy_in) for index, seat in enumerate(settings.seats))
    if rake := settings.rake:
        yield from ((("rake", name), getattr(rake, name)) for name in ("round_down_to", "fee"))
        yield from ((("rake", "cap"), units) for units in (rake.cap or {}).values())
        yield from ((("rake", "steps", index, "take"), step.take) for index, step in enumerate(rake.steps or ()))
    if settings.jackpot:
        yield ("jackpot", "drop"), settings.jackpot.drop


def _check_amounts(settings: Settings, tree: ConfigTree) -> None:
    money = settings.currency.format
    if settings.chip == 0:
        tree.add_error(("chip",), "chip: cannot be zero; write the smallest chip on the table")
        return
    for path, units in _amounts(settings):
        if units and units > LARGEST_AMOUNT_IN_UNITS:
            tree.add_error(
                path, f"{path[-1]}: {money(units)} is over the limit; write at most {money(LARGEST_AMOUNT_IN_UNITS)}"
            )
        elif units and units % settings.chip:
            fault = f"{path[-1]}: {money(units)} cannot be made from chips of {money(settings.chip)}"
            tree.add_conflict([path, ("chip",)], f"{fault}; change it or the chip")


def _check_buy_ins(settings: Settings, tree: ConfigTree) -> None:
    money, minimum, maximum = settings.currency.format, settings.min_buy_in, settings.buy_in.max
    if maximum is not None and minimum > maximum:
        tree.add_error(("buy_in",), "buy_in: min is above max; swap or correct them")
        return
    every = [settings.stakes_of(variant) for variant in settings.variant]
    forced = max(
        (each.ante + max(each.big_blind, each.straddle, each.button_blind, each.bring_in) for each in every), default=0
    )
    forced += _largest_fee(settings)
    if minimum < forced and settings.big_blind:
        fault = f"buy_in: {money(minimum)} is below the {money(forced)} that blinds, antes and fees can cost"
        cause = ("rake", "fee") if _largest_fee(settings) >= minimum else ("stakes",)
        tree.add_conflict(
            [cause] if settings.buy_in.min is None else [("buy_in", "min"), cause], f"{fault}; raise buy_in.min"
        )
    for index, seat in enumerate(settings.seats):
        if seat.buy_in is not None and not minimum <= seat.buy_in <= (maximum or seat.buy_in):
            limits = f"from {money(minimum)}" + (f" to {money(maximum)}" if maximum else "")
            tree.add_error(
                ("seats", index, "buy_in"), f"buy_in: {money(seat.buy_in)} is outside the limits; write one {limits}"
            )
        elif settings.rebuy_level_of(seat) > settings.buy_in_of(seat) > 0:
            tree.add_error(("table", "rebuy_below"), "rebuy_below: is above what a player buys in for; lower it")


def _largest_fee(settings: Settings) -> int:
    rake = settings.rake
    if not (rake and rake.fee):
        return 0
    return rake.fee * (math.ceil(60 / (rake.minutes * settings.table.hands_per_hour)) if rake.minutes else 1)


def _check_rake(rake: RakeSettings, tree: ConfigTree) -> None:
    needed, optional = _RAKE_KEYS[rake.method]
    for name in _METHOD_KEYS:
        if name in needed and getattr(rake, name) in (None, ()) and tree.is_valid("rake", name):
            tree.add_error(
                ("rake", "method"), f"rake: the {rake.method} method needs {name}; add it, or name another method"
            )
        elif name not in needed + optional and getattr(rake, name) is not None:
            tree.add_error(
                ("rake", name), f"{name}: is no part of the {rake.method} method; remove it, or name another"
            )
    if rake.fee and rake.no_flop_no_drop:
        tree.warn(
            ("rake", "no_flop_no_drop"), "no_flop_no_drop: spares only what is taken from a pot, not a seat's fee"
        )
    if rake.round_down_to == 0:
        tree.add_error(
            ("rake", "round_down_to"), "round_down_to: cannot be zero; write the smallest amount that is raked"
        )
    if len(rake.steps or ()) > MAX_RAKE_STEPS:
        tree.add_error(("rake", "steps"), f"steps: there are more than {MAX_RAKE_STEPS}; remove some")
    taken, level = 0, 0
    for index, step in enumerate(rake.steps or () if tree.is_valid("rake", "steps") else ()):
        taken += step.take
        if not step.take or step.pot <= level:
            tree.add_error(
                ("rake", "steps", index), "steps: each needs a take and a pot above the last; write {pot: 10, take: 1}"
            )
        elif taken > step.pot:
            tree.add_error(("rake", "steps", index), "steps: by this step the rake is over 100% of the pot; lower it")
        level = step.pot


def _check_jackpot(settings: Settings, tree: ConfigTree) -> None:
    jackpot = settings.jackpot
    if jackpot is None or not tree.is_valid("jackpot"):
        return
    if not jackpot.drop:
        tree.add_error(("jackpot",), "jackpot: needs a drop; add one, as in 'drop: 1'")
    if sum(share for _, share in jackpot.shares) > 1:
        tree.add_error(("jackpot", "shares"), "shares: add up to more than 100% of the fund; lower them")
    if settings.variant and not any(variant.ranks_high for variant in settings.variant):
        tree.add_conflict([("jackpot",), ("variant",)], "jackpot: a bad beat needs a game that is won high; remove it")


def check_game_and_styles(settings: Settings, tree: ConfigTree) -> None:
    """Report to `tree` a missing variant, and player styles that are unknown, unused or inconsistent."""
    if not settings.variant and tree.is_valid("variant"):
        tree.add_error(("variant",), f"the variant is not named; add 'variant: NAME' with {listed(GAMES, 'or')}")
    known = [*BuiltInStyle, *settings.styles]
    for index, seat in enumerate(settings.seats):
        if squash(seat.style) not in known and tree.is_valid("styles", seat.style):
            advice = suggestion(seat.style, known)
            tree.add_error(("seats", index, "style"), f"style: {quoted(seat.style)} is not known; {advice}")
    for name, style in settings.styles.items():
        if all(squash(seat.style) != name for seat in settings.seats):
            tree.warn(("styles", name), f"styles: no seat has the style {quoted(name)}")
        parameters = style_parameters(name, settings.styles)
        if parameters and parameters["raises"] > parameters["plays"]:
            tree.warn(("styles", name), f"styles: {quoted(name)} raises more hands than it plays, so it plays them all")
        if parameters is None and style.model_dump(exclude_none=True, exclude={"based_on"}):
            tree.add_error(("styles", name), "styles: the random style has no parameters; remove them")


def _check_stakes(settings: Settings, variant: Variant, path: KeyPath, tree: ConfigTree) -> None:
    betting, stakes = settings.betting_of(variant), settings.stakes_of(variant)
    if betting not in variant.bettings:
        fault = f"betting: {variant.title} is not played {betting}; use {listed(variant.bettings, 'or')}"
        tree.add_conflict([("betting",), ("variant",)], fault)
        return
    needed = ("bring_in", "small_bet") if variant.is_stud else () if stakes.button_blind else ("big_blind",)
    if missing := [name for name in needed if not getattr(stakes, name)]:
        key = next(step for step in reversed(path) if isinstance(step, str))
        tree.add_conflict([path, ("variant",)], f"{key}: this game needs {listed(missing)}; add it")
        return
    blind = "button_blind" if stakes.button_blind else "big_blind"
    if betting is Betting.LIMIT and getattr(stakes, blind) > stakes.small_bet:
        tree.add_error((*path, blind), f"{blind}: is above the small bet; lower it")
    faults = {
        "bring_in": stakes.bring_in > stakes.small_bet and "is above the small bet; lower it",
        "small_blind": stakes.small_blind > stakes.big_blind and "is above the big blind; lower it",
        "big_bet": stakes.big_bet < stakes.small_bet and "is below the small bet; raise it",
        "straddle": 0 < stakes.straddle < 2 * stakes.big_blind and "is under twice the big blind; raise it",
        "button_blind": stakes.button_blind
        and (stakes.big_blind or stakes.straddle)
        and "replaces the other blinds; remove it or them",
    }
    for name, words in faults.items():
        if words:
            tree.add_error((*path, name), f"{name}: {settings.currency.format(getattr(stakes, name))} {words}")


def check_stakes(settings: Settings, path: KeyPath, tree: ConfigTree) -> None:
    """Report to `tree` the blinds and bets that do not suit the variant. `path` is `stakes` or a tournament level."""
    for variant in settings.variant:
        _check_stakes(settings, variant, path, tree)
    for name, units in settings.stakes:
        if units and not any(getattr(settings.stakes_of(variant), name) for variant in settings.variant):
            tree.warn((*path, name), f"{name}: is not used in this game")
