"""Rules, outcomes and strategies in words."""

import numpy as np

from housesim.banked.table import Wager
from housesim.core.cards import RANK_NAMES, format_ranks
from housesim.core.money import Currency, Rounding
from housesim.core.numbers import percent_text
from housesim.core.odds import format_odds
from housesim.core.words import listed
from housesim.games.three_card_poker.hands import HAND_COUNT, Category, all_hands, ranking_in_words
from housesim.games.three_card_poker.outcomes import Action, Outcome, Showdown
from housesim.games.three_card_poker.settings import (
    FoldRule,
    Limit,
    NamedStrategy,
    Paytable,
    Seat,
    Settings,
    Ties,
    qualifying_high_card,
)
from housesim.games.three_card_poker.settlement import MAIN_WAGER
from housesim.games.three_card_poker.strategy import Player, Plays

NO_DECISION = "With no Ante there is no decision to make."

_ENDINGS = {
    Showdown.NOT_QUALIFIED: "dealer does not qualify",
    Showdown.WIN: "beats the dealer",
    Showdown.TIE: "ties the dealer",
    Showdown.LOSE: "loses to the dealer",
    None: "folded",
}
_FOLD_RULES = {FoldRule.STAYS: "Stays in action and is paid", FoldRule.FORFEITED: "Forfeited with the Ante"}
_ROUNDINGS = {Rounding.DOWN: "down to", Rounding.UP: "up to", Rounding.NEAREST: "to the nearest"}


def hand_name(category: Category, settings: Settings) -> str:
    paytables = (paytable for _, paytable in settings.paytables if paytable)
    if category is Category.MINI_ROYAL and all(paytable.mini_royal is None for paytable in paytables):
        return Category.STRAIGHT_FLUSH.label
    return category.label


def ending(outcome: Outcome) -> str:
    return _ENDINGS[outcome.showdown].capitalize()


def sheet_row(wager: Wager, outcome: Outcome, settings: Settings) -> str:
    paytable = settings.paytables.ante_bonus if wager == MAIN_WAGER else settings.paytables.pair_plus
    line = paytable.line_for(outcome.category) if paytable else None
    if wager == MAIN_WAGER:
        if outcome.action is Action.FOLD or paytable is None:
            return ending(outcome)
        return f"{'No bonus' if line is None else line.label}, {_ENDINGS[outcome.showdown]}"
    if line is None:
        return "No winning hand"
    forfeited = outcome.action is Action.FOLD and settings.rules.on_fold.pair_plus is FoldRule.FORFEITED
    return f"{line.label}, folded and forfeited" if forfeited else line.label


def rules_in_words(settings: Settings) -> dict[str, str]:
    rules, currency = settings.rules, settings.currency
    return {
        "Dealer qualifies": _qualifier_in_words(settings),
        "Ties": "Push" if rules.ties is Ties.PUSH else "The player wins",
        "Pair Plus after a fold": _FOLD_RULES[rules.on_fold.pair_plus],
        "Pair Plus without an Ante": "Allowed" if rules.pair_plus_alone else "Not allowed",
        "Ante Bonus pays": _paytable_in_words(settings.paytables.ante_bonus),
        "Pair Plus pays": _paytable_in_words(settings.paytables.pair_plus),
        "Ante limits": _limit_in_words(rules.limits.ante, currency),
        "Pair Plus limits": _limit_in_words(rules.limits.pair_plus, currency),
        "Fractional payouts": f"Rounded {_ROUNDINGS[rules.rounding.direction]} {currency.format(rules.rounding.to)}",
    }


def strategy_name(seat: Seat) -> str:
    threshold = seat.strategy.play_from
    name = f"play from {format_ranks(threshold[1])}" if threshold else str(seat.strategy.name or NamedStrategy.OPTIMAL)
    return f"{name}, {percent_text(seat.mistaken_folds)} mistaken folds" if seat.mistaken_folds else name


def player_in_words(player: Player) -> str:
    words = plays_in_words(player.plays)
    if player.mistaken_folds:
        words += f" Of the hands to be played, {percent_text(player.mistaken_folds)} are folded by mistake."
    return words


def plays_in_words(plays: Plays) -> str:
    """A threshold and, since removing cards from the deck can blur one, any weaker hands that are also played."""
    if plays.all():
        return "Play every hand."
    hands = all_hands()
    dealt = np.bincount(hands.strength)
    played = np.bincount(hands.strength[plays], minlength=len(dealt))
    threshold = int(np.flatnonzero(played < dealt).max()) + 1
    words = f"Play {ranking_in_words(hands.rankings[threshold])} or better"
    weaker = [
        ranking_in_words(hands.rankings[strength])
        + ("" if played[strength] == dealt[strength] else f" (in {played[strength]} of its {dealt[strength]} suitings)")
        for strength in np.flatnonzero(played[:threshold])[::-1]
    ]
    if weaker:
        words += f", and also {listed(weaker)}"
    return f"{words}; fold the rest. That plays {plays.sum():,} of the {HAND_COUNT:,} hands."


def _qualifier_in_words(settings: Settings) -> str:
    qualifier = settings.rules.dealer_qualifies
    if qualifier == all_hands().rankings[0]:
        return "Always"
    high = qualifying_high_card(qualifier)
    return f"With {ranking_in_words(qualifier) if high is None else RANK_NAMES[high] + ' high'} or better"


def _paytable_in_words(paytable: Paytable | None) -> str:
    if paytable is None:
        return "Not offered"
    return "; ".join(f"{line.label.lower()} {format_odds(odds)}" for line, odds in paytable.lines.items()).capitalize()


def _limit_in_words(limit: Limit, currency: Currency) -> str:
    bounds = (("at least", limit.min), ("at most", limit.max))
    words = ", ".join(f"{bound} {currency.format(units)}" for bound, units in bounds if units is not None)
    return words[:1].upper() + words[1:] or "None"
