"""A table's rules and its seats' strategies in words."""

from collections.abc import Iterator
from itertools import groupby
from math import comb

import numpy as np

from housesim.banked.conditions import PLAYER, Result
from housesim.banked.definition import Action, Bet, DecisionPath, Line
from housesim.banked.rules import MeterRules, NamedStrategy, Rules, Seat
from housesim.banked.settings import hand_as_written, pay_in_words, qualifying_high_card
from housesim.banked.strategy import Strategy
from housesim.banked.table import HouseTable
from housesim.cards.deck import DECK_SIZE, RANK_NAMES, RED_SUITS, SUITS
from housesim.cards.rankings import Hand
from housesim.cards.sets import Numbers
from housesim.core.money import Rounding
from housesim.core.numbers import percent_text
from housesim.core.words import listed, with_article

_ROUNDINGS = {Rounding.DOWN: "down to", Rounding.UP: "up to", Rounding.NEAREST: "to the nearest"}
_MAX_EXCEPTIONS_NAMED = 12


def rules_in_words(rules: Rules) -> dict[str, str]:
    """Every rule and paytable, under a label that is the same for all tables that have it."""
    unit, money = rules.base_bet, rules.currency.format
    standard = [bet for bet in rules.side_bets if bet.is_always_listed]
    words = {
        "Dealer qualifies": _qualifier_in_words(rules),
        "Ties": "The player wins"
        if unit.tie_counts_as is Result.WIN
        else "As each bet's lines say"
        if unit.is_custom
        else "Push",
        **_play_in_words(rules),
    }
    for bet in standard:
        words |= _after_a_fold(bet, rules)
    for bet in (*(each for each in rules.main_bets if each.paytable or each.is_custom), *rules.bonuses, *standard):
        words |= _lines_in_words(bet, rules)
    for bet in (unit, *standard):
        words[f"{bet.label} limits"] = _limits_in_words(bet, rules)
    words["Fractional payouts"] = f"Rounded {_ROUNDINGS[rules.rounding]} {money(rules.rounded_to)}"
    for bet in (each for each in rules.side_bets if each.is_offered and not each.is_always_listed):
        words |= _lines_in_words(bet, rules) | _after_a_fold(bet, rules)
        if bet.is_progressive and rules.meter:
            words |= _meter_in_words(bet, rules.meter, rules)
        else:
            words[f"{bet.label} limits"] = _limits_in_words(bet, rules)
    if rules.payout_cap is not None:
        words["Payout cap"] = f"{money(rules.payout_cap)} in winnings on one deal, over all seats"
    return words


def paytable_sources(rules: Rules) -> dict[str, str]:
    """Where each paytable says that it comes from, by the label of its bet."""
    return {bet.label: bet.source for bet in rules.bets if bet.source}


def _qualifier_in_words(rules: Rules) -> str:
    qualifier, ranking = rules.qualifier, rules.definition.ranking
    if qualifier == ranking.weakest_from(ranking.hands[0], len(qualifier.ranks)):
        return "Always"
    high = qualifying_high_card(qualifier, ranking)
    return f"With {qualifier if high is None else RANK_NAMES[high] + ' high'} or better"


def _play_in_words(rules: Rules) -> dict[str, str]:
    """How a user's own game is dealt and played, since no reader can be expected to know it."""
    definition = rules.definition
    if not definition.is_custom:
        return {}
    cards = listed(f"{size} to the {group}" for group, size in definition.cards.items())
    seen = f"; the dealer's card {definition.seen_card[1] + 1} is face up" if definition.seen_card else ""
    return {
        "Cards": f"{cards}; {definition.ranking.name} ranking{seen}",
        "Opening bets": listed(rules.bet(name).label for name in definition.opening_bets),
        "Choices": "; ".join(_choice_in_words(path, rules) for path in definition.paths),
    }


def _choice_in_words(path: DecisionPath, rules: Rules) -> str:
    if path.action is Action.FOLD:
        return "Fold"
    bets = [
        f"{label} {_size(choice.times)} the {rules.base_bet.label}" if choice.times else f"Withdraw the {label}"
        for choice in path.choices
        if choice.bet and (label := rules.bet(choice.bet).label)
    ]
    conditions = [f" (only with {choice.when_in_words})" for choice in path.choices if choice.when]
    return (", ".join(bets) or "Check") + "".join(conditions)


def _size(times: int) -> str:
    return "equal to" if times == 1 else f"of {times} times"


def _after_a_fold(bet: Bet, rules: Rules) -> dict[str, str]:
    unit = rules.base_bet.label
    words = {
        f"{bet.label} after a fold": f"Forfeited with the {unit}" if bet.is_forfeited else "Stays in action and is paid"
    }
    if bet.may_be_alone is not None:
        words[f"{bet.label} without {with_article(unit)}"] = "Allowed" if bet.may_be_alone else "Not allowed"
    return words


def _lines_in_words(bet: Bet, rules: Rules) -> dict[str, str]:
    def name(line: Line) -> str:
        is_unclear = bet.is_custom and line.conditions_in_words.lower() not in ("", line.label.lower())
        return f"{line.label_in_sentence} ({line.conditions_in_words})" if is_unclear else line.label_in_sentence

    lines = (line for line in bet.lines if line.pays and bet.is_offered and (bet.is_custom or not line.meter_share))
    pays = (
        "; ".join(f"{name(line)}{':' * bet.is_custom} {pay_in_words(bet, line, rules.currency)}" for line in lines)
        or "not offered"
    )
    cards = {f"{bet.label} cards": _sentence(bet.cards_in_words)} if bet.is_custom and bet.matcher.positions else {}
    return {**cards, f"{bet.label} pays": _sentence(pays)}


def _limits_in_words(bet: Bet, rules: Rules) -> str:
    bounds = zip(("at least", "at most"), bet.limit, strict=True)
    words = ", ".join(f"{bound} {rules.currency.format(units)}" for bound, units in bounds if units is not None)
    return _sentence(words) or "None"


def _meter_in_words(bet: Bet, meter: MeterRules, rules: Rules) -> dict[str, str]:
    money = rules.currency.format
    envy = "; ".join(
        f"{money(prize)} for {line.label_in_sentence}" for line in bet.lines if (prize := meter.envy.get(line.key))
    )
    winners = listed((line.label_in_sentence for line in bet.lines if line.meter_share), "or")
    growth = f"starts at {money(meter.seed)} and takes {percent_text(meter.contribution)} of each bet"
    return {
        f"{bet.label} bet": money(meter.bet),
        f"{bet.label} meter": f"Won by {winners}; {growth}",
        "Envy prizes": envy or "None",
    }


def _sentence(words: str) -> str:
    return words[:1].upper() + words[1:]


def strategy_name(seat: Seat) -> str:
    """The strategy as the config gives it."""
    name = f"play from {hand_as_written(seat.strategy)}" if isinstance(seat.strategy, Hand) else str(seat.strategy)
    return f"{name}, {percent_text(seat.mistaken_folds)} mistaken folds" if seat.mistaken_folds else name


def strategy_in_words(table: HouseTable, seat: int, rule: NamedStrategy | None = None) -> str:
    """What a seat's strategy does at this table, or what another would."""
    if not table.decides(seat):
        lack = f"With no {table.rules.base_bet.label} there" if len(table.definition.paths) > 1 else "There"
        return f"{lack} is no decision to make."
    strategy = table.strategy(seat, rule)
    words = " ".join(_StrategyWords(table, strategy).sentences())
    if strategy.mistaken_folds:
        words += f" Of the hands to be played, {percent_text(strategy.mistaken_folds)} are folded by mistake."
    return words


def hand_count(table: HouseTable) -> int:
    """How many different hands a player can be dealt."""
    return comb(DECK_SIZE, table.definition.cards[PLAYER])


class _StrategyWords:
    def __init__(self, table: HouseTable, strategy: Strategy) -> None:
        self._table, self._solver, self._sees_a_card = table, table.solver, strategy.sees_a_card
        self._choices, self._cards = strategy.by_hand(table.solver), table.solver.player.hands.cards

    def sentences(self) -> Iterator[str]:
        paths, rules = self._table.definition.paths, self._table.rules
        if [path.action for path in paths] == [Action.PLAY, Action.FOLD]:
            is_played = self._choices == 0
            yield self._by_card_seen(is_played) if self._sees_a_card else self._play_or_fold(is_played[:, 0])
            return
        is_possible = self._is_possible if self._sees_a_card else np.ones_like(self._choices, np.bool_)
        strengths = np.broadcast_to(self._solver.strengths[:, None], is_possible.shape)[is_possible]
        choices, hands = self._choices[is_possible], self._table.definition.ranking.hands
        for place in np.unique(choices).tolist():
            held = strengths[choices == place]
            is_range = (choices[(held.min() <= strengths) & (strengths <= held.max())] == place).all()
            some = "every hand" if is_range else "some hands"
            span = f"{some} from {hands[held.min()]} to {hands[held.max()]}"
            yield f"{_choice_in_words(paths[place], rules)}: {span}, {len(held) / len(choices):.2%} of all."

    def _play_or_fold(self, paths: Numbers) -> str:
        if paths.all():
            return "Play every hand."
        strengths, is_red = self._solver.strengths, np.isin(self._cards % len(SUITS), RED_SUITS)
        is_one_color, words = is_red.all(axis=0) | ~is_red.any(axis=0), self._threshold(strengths, paths)
        # A bet on colors that a fold would forfeit makes hands of one color worth playing.
        if (
            paths[is_one_color].all()
            and (others := self._threshold(strengths[~is_one_color], paths[~is_one_color])) != words
        ):
            words = f"every hand of one color, and otherwise {others}"
        hands = hand_count(self._table)
        return f"Play {words}; fold the rest. That plays {paths.mean() * hands:,.0f} of the {hands:,} hands."

    @property
    def _is_possible(self) -> Numbers:
        """`[hand, card]`: whether the dealer can hold that card."""
        return np.asarray((self._cards[:, :, None] != np.arange(DECK_SIZE)).all(axis=0))

    def _by_card_seen(self, paths: Numbers) -> str:
        is_possible, rules = self._is_possible, []
        for cards in np.arange(DECK_SIZE).reshape(-1, len(SUITS)):
            hand, card = np.nonzero(is_possible[:, cards])
            rules.append(
                self._threshold(self._solver.strengths[hand], paths[hand, cards[card]], "pairings with that card")
            )
        parts = []
        for rule, alike in groupby(zip(RANK_NAMES, rules, strict=True), lambda each: each[1]):
            low, *higher = (name for name, _ in alike)
            parts.append(f"{low}{f' to {higher[-1]}' if higher else ''}, play {rule}")
        share = paths[is_possible].mean()
        return f"By the dealer's card that is seen: {'; '.join(parts)}. That plays {share:.2%} of hands."

    def _threshold(self, strengths: Numbers, paths: Numbers, unit: str = "suitings") -> str:
        """A threshold and, since removing cards from the deck can blur one, any weaker hands that are also played."""
        if paths.all() or not paths.any():
            return "every hand" if paths.all() else "no hand"
        hands = self._table.definition.ranking.hands
        dealt, played = (np.bincount(each, minlength=len(hands)) for each in (strengths, strengths[paths]))
        stop = int(np.flatnonzero(played < dealt).max()) + 1
        always = [f"{hands[stop + each]} or better" for each in np.flatnonzero(dealt[stop:])[:1]]
        weaker = [
            str(hands[each])
            + ("" if played[each] == dealt[each] else f" (in {played[each]} of its {dealt[each]} {unit})")
            for each in np.flatnonzero(played[:stop])[::-1]
        ]
        if len(weaker) > _MAX_EXCEPTIONS_NAMED:
            share = played[:stop].sum() / dealt[:stop].sum()
            return ", and ".join(
                [*always, f"the {share:.1%} of {'weaker' if always else 'all'} hands that these bets make worth it"]
            )
        return ", and also ".join([*always, *([listed(weaker)] if weaker else [])])
