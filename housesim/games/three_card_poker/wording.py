"""Rules and outcomes in words."""

from fractions import Fraction

from housesim.banked.wagers import Spot, Wager
from housesim.core.cards import RANK_NAMES
from housesim.core.money import Currency, Rounding
from housesim.core.numbers import percent_text
from housesim.games.three_card_poker.hands import Category, all_hands, ranking_in_words
from housesim.games.three_card_poker.outcomes import Action, Outcome, Showdown
from housesim.games.three_card_poker.paytables import Paytable
from housesim.games.three_card_poker.settings import (
    FoldRule,
    Limit,
    ProgressiveRules,
    Settings,
    Ties,
    qualifying_high_card,
)
from housesim.games.three_card_poker.settlement import (
    ANTE_BONUS,
    ENVIED_HANDS,
    JACKPOT,
    MAIN_WAGER,
    PAIR_PLUS,
    PAIR_PLUS_WAGER,
    PROGRESSIVE,
    PROGRESSIVE_WAGER,
    SIDE_WAGERS,
    given_up,
)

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
    paytables = (paytable for _, paytable in settings.paytables if isinstance(paytable, Paytable))
    if category is Category.MINI_ROYAL and all(paytable.mini_royal is None for paytable in paytables):
        return Category.STRAIGHT_FLUSH.label
    return category.label


def ending(outcome: Outcome) -> str:
    return _ENDINGS[outcome.showdown].capitalize()


def payout_row(spot: Spot, outcome: Outcome, settings: Settings) -> str:
    if spot == PROGRESSIVE and outcome.is_spade_royal:
        return ENVIED_HANDS[JACKPOT]
    hand = settings.paytables.or_empty(spot.name).hand_in(outcome)
    return hand_name(outcome.category, settings) if hand is None or isinstance(hand, Category) else hand.label


def sheet_row(wager: Wager, outcome: Outcome, settings: Settings) -> str:
    paytable = settings.paytables.of("ante_bonus" if wager == MAIN_WAGER else wager.name)
    line = paytable.line_for(paytable.hand_in(outcome)) if paytable else None
    if wager == MAIN_WAGER:
        if outcome.action is Action.FOLD or paytable is None:
            return ending(outcome)
        return f"{'No bonus' if line is None else line.label}, {_ENDINGS[outcome.showdown]}"
    is_jackpot = wager == PROGRESSIVE_WAGER and outcome.is_spade_royal
    if not (label := f"{ENVIED_HANDS[JACKPOT]}, at the seed" if is_jackpot else line and line.label):
        return "No winning hand"
    return f"{label}, folded and forfeited" if given_up(wager.spots[0], outcome.action, True, settings) else label


def rules_in_words(settings: Settings) -> dict[str, str]:
    rules, currency = settings.rules, settings.currency
    words = {
        "Dealer qualifies": _qualifier_in_words(settings),
        "Ties": "Push" if rules.ties is Ties.PUSH else "The player wins",
        "Pair Plus after a fold": _FOLD_RULES[rules.on_fold.pair_plus],
        "Pair Plus without an Ante": "Allowed" if rules.pair_plus_alone else "Not allowed",
        "Ante Bonus pays": _paytable_in_words(ANTE_BONUS, settings),
        "Pair Plus pays": _paytable_in_words(PAIR_PLUS, settings),
        "Ante limits": _limit_in_words(rules.limits.ante, currency),
        "Pair Plus limits": _limit_in_words(rules.limits.pair_plus, currency),
        "Fractional payouts": f"Rounded {_ROUNDINGS[rules.rounding.direction]} {currency.format(rules.rounding.to)}",
    }
    for wager in SIDE_WAGERS:
        if wager != PAIR_PLUS_WAGER and settings.paytables.of(wager.name):
            words[f"{wager.label} pays"] = _paytable_in_words(wager.spots[0], settings)
            words[f"{wager.label} after a fold"] = _FOLD_RULES[rules.on_fold.of(wager.name)]
            if wager != PROGRESSIVE_WAGER:
                words[f"{wager.label} limits"] = _limit_in_words(getattr(rules.limits, wager.name), currency)
            elif rules.progressive:
                words |= _progressive_in_words(rules.progressive, currency)
    if rules.payout_cap is not None:
        words["Payout cap"] = f"{currency.format(rules.payout_cap)} in winnings on one deal, over all seats"
    return words


def _progressive_in_words(rules: ProgressiveRules, currency: Currency) -> dict[str, str]:
    money = currency.format
    envy = "; ".join(f"{money(prize)} for {ENVIED_HANDS[hand]}" for hand, prize in rules.envy if prize)
    growth = f"starts at {money(rules.seed)} and takes {percent_text(rules.contribution or Fraction())} of each bet"
    return {
        "Progressive bet": money(rules.bet),
        "Progressive meter": f"Won by {ENVIED_HANDS[JACKPOT]}; {growth}",
        "Envy prizes": envy or "None",
    }


def _qualifier_in_words(settings: Settings) -> str:
    qualifier = settings.rules.dealer_qualifies
    if qualifier == all_hands().rankings[0]:
        return "Always"
    high = qualifying_high_card(qualifier)
    return f"With {ranking_in_words(qualifier) if high is None else RANK_NAMES[high] + ' high'} or better"


def _paytable_in_words(spot: Spot, settings: Settings) -> str:
    if (paytable := settings.paytables.of(spot.name)) is None:
        return "Not offered"
    return "; ".join(f"{line.label} {spot.odds_in_words(odds)}" for line, odds in paytable.lines.items()).capitalize()


def _limit_in_words(limit: Limit, currency: Currency) -> str:
    bounds = (("at least", limit.min), ("at most", limit.max))
    words = ", ".join(f"{bound} {currency.format(units)}" for bound, units in bounds if units is not None)
    return words[:1].upper() + words[1:] or "None"
