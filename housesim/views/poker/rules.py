"""A poker table's rules in words."""

from itertools import groupby

from housesim.core.numbers import percent_text
from housesim.core.words import counted, listed
from housesim.games.poker.charges import jackpot_in_words, rake_in_words
from housesim.games.poker.settings import Settings, style_parameters
from housesim.games.poker.variants import Betting


def game_in_words(settings: Settings) -> str:
    """A config's variant and betting structure, such as "Hold'em, no-limit"."""
    bettings = dict.fromkeys(settings.betting_of(variant) for variant in settings.variant)
    return f"{settings.title}, {listed(bettings)}"


def table_in_words(settings: Settings) -> dict[str, str]:
    """All of a cash table's settings in words, by label."""
    money, table = settings.currency.format, settings.table
    used = {name: units for each in settings.variant for name, units in settings.stakes_of(each) if units}
    maximum = settings.buy_in.max
    seats = (f"{seat.style}, buying in for {money(settings.buy_in_of(seat))}" for seat in settings.each_seat)
    levels = dict.fromkeys(money(settings.rebuy_level_of(seat)) for seat in settings.seats)
    stay = f"A player stays {counted(table.mean_stay, 'hand')} on average and rebuys below {listed(levels, 'or')}"
    vacancy = f"; a seat then stands empty for {counted(table.mean_vacancy, 'hand')}" if table.mean_vacancy else ""
    return {
        "Game": game_in_words(settings),
        "Stakes": ", ".join(f"{name.replace('_', ' ')} {money(units)}" for name, units in used.items()).capitalize(),
        **house_rules_in_words(settings),
        "Smallest chip": money(settings.chip),
        "Buy-in": f"From {money(settings.min_buy_in)}" + (f" to {money(maximum)}" if maximum else ""),
        "Rake": rake_in_words(settings),
        "Jackpot": jackpot_in_words(settings),
        "Seats": "; ".join(f"{len(list(alike))} {words}" for words, alike in groupby(seats)),
        "Comings and goings": stay + vacancy,
        "Pace": f"{counted(table.hands_per_hour, 'hand')} an hour, in sittings of {table.sitting_hands:,} hands",
        **styles_in_words(settings),
    }


def styles_in_words(settings: Settings) -> dict[str, str]:
    """The parameters of each seated style in words, by label."""
    return {f"Settings of {seat.style}": _style_in_words(seat.style, settings) for seat in settings.seats}


def house_rules_in_words(settings: Settings) -> dict[str, str]:
    """The house rules that apply to a config's variants, as one labeled line, or none if none apply."""
    rules, variants = settings.rules, settings.variant
    words = []
    if any(settings.betting_of(variant) is Betting.LIMIT for variant in variants):
        words.append(f"{counted(rules.most_bets, 'bet')} cap a round")
    if any(variant.open_pair_doubles for variant in variants):
        words.append(f"an open pair {'allows' if rules.open_pair_doubles else 'does not allow'} the big bet")
    if any(variant.name == "short-deck" for variant in variants):
        words.append(f"a straight {'beats' if rules.straight_beats_three_of_a_kind else 'loses to'} three of a kind")
    if len(variants) > 1:
        words.append(f"{counted(rules.hands_per_variant, 'hand')} of each variant")
    return {"House rules": "; ".join(words).capitalize()} if words else {}


def _style_in_words(name: str, settings: Settings) -> str:
    parameters = style_parameters(name, settings.styles)
    if parameters is None:
        return "Any legal move, at random"
    return ", ".join(f"{key.replace('_', ' ')} {percent_text(rate)}" for key, rate in parameters.items()).capitalize()
