"""Settles one seat's hand. Exact math, runs and audits of a house game all take their payouts from `settle`.

It takes two steps. `situation_of` reads the cards, and `settle` turns what they decide into money.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from math import floor
from typing import NamedTuple

from housesim.banked.bets import ENVY, Bet, Line, LineMatch, Pay, PayKind
from housesim.banked.cap import capped
from housesim.banked.conditions import (
    DEALER,
    PLAYER,
    RESULT_WORDS,
    SHOWDOWNS,
    Deal,
    Result,
    Showdown,
    cards_of,
    showdown_number,
)
from housesim.banked.definition import Action, DecisionPath
from housesim.banked.drawing import Fault, Play
from housesim.banked.rules import Meter, Rules
from housesim.banked.wagers import Payout, Stakes
from housesim.cards.rankings import Category, Hand
from housesim.core.numbers import percent_text
from housesim.core.odds import format_odds
from housesim.core.words import with_article

_LOSE = Pay(PayKind.LOSE)
_AS_DEALT = Play()


class CannotSettleError(ValueError):
    """Too little is known of a hand to say what it is due. `missing_group` is the group of cards that would tell."""

    def __init__(self, message: str, bet: Bet | None = None, missing_group: str | None = None) -> None:
        super().__init__(message)
        self.bet, self.missing_group = bet, missing_group


class Situation(NamedTuple):
    """All that the cards decide for one seat: its hand, the showdown, and the lines that hold for each bet.

    A field is None where it is not known, or does not matter.
    """

    category: Category | None
    """The category of the player's hand."""
    showdown: Showdown | None
    matches: tuple[LineMatch | None, ...]
    """For each of the rules' bets, the lines that hold."""
    unknown_groups: tuple[str, ...] = ()
    """The groups whose cards are not known."""
    disallowed_paths: tuple[DecisionPath, ...] = ()
    """The ways of playing that these cards do not allow."""
    faults: tuple[Fault, ...] = ()
    """In a shoe game, what was wrong with the way the hand was drawn and played."""


@dataclass(frozen=True)
class Outcome:
    """All that decides what a seat is paid: what the cards were, and how the hand was played."""

    situation: Situation
    path: DecisionPath

    @property
    def hand_count(self) -> int:
        """How many hands the seat played, each with the opening bet."""
        return 1

    def settled(self, rules: Rules, stakes: Stakes, context: "SettlementContext | None" = None) -> list[Payout]:
        """The payouts of this outcome, for a seat that placed `stakes` before the deal."""
        stakes = {**stakes, **self.path.bets(stakes.get(rules.base_bet.name, 0))}
        return settle(rules, self.situation, self.path.action, stakes, context or SINGLE_SEAT)


@dataclass(frozen=True)
class SettlementContext:
    """The cap share, meter and envy prizes needed to settle one seat. The defaults are those of a seat alone."""

    cap_share: int | None = None
    meter: int | None = None
    """The reading of the meter that the hand wins. None takes it at its seed."""
    envied: tuple[str, ...] = ()
    """The keys of the lines that other seats hold, and that earn this one an envy prize."""


SINGLE_SEAT = SettlementContext()


def best_hand(rules: Rules, deal: Deal, side: str) -> Hand | None:
    """The player's or the dealer's hand. None if its cards are not known."""
    positions = rules.definition.hand_of(side)
    if not positions or any(index >= len(deal.get(group, ())) for group, index in positions):
        return None
    return rules.definition.ranking.best([deal[group][index] for group, index in positions])


def situation_of(rules: Rules, deal: Deal, stakes: Stakes | None = None, play: Play = _AS_DEALT) -> Situation:
    """Read a deal's cards into a Situation. Given `stakes`, it leaves out the side bets that are not among them."""
    is_wanted = [
        not bet.is_side_bet or (bet.is_offered and (stakes is None or bet.name in stakes)) for bet in rules.bets
    ]

    def matches(cards: Deal, showdown: Showdown | None) -> tuple[LineMatch | None, ...]:
        pairs = zip(rules.bets, is_wanted, strict=True)
        return tuple(bet.matcher.match(cards, showdown) if wanted else None for bet, wanted in pairs)

    if rules.drawing:
        (showdown, faults), cards = rules.drawing.read(deal, play), rules.drawing.cards_for_lines(deal, play)
        unknown = tuple(group for group, size in rules.definition.groups.items() if len(cards.get(group, ())) < size)
        return Situation(
            None, showdown and Showdown(True, showdown.result), matches(cards, showdown), unknown, (), faults
        )
    player, dealer = best_hand(rules, deal, PLAYER), best_hand(rules, deal, DEALER)
    showdown = SHOWDOWNS[showdown_number(player, dealer, rules.qualifier)] if player and dealer else None
    return Situation(
        player.category if player else None,
        showdown,
        matches(deal, showdown),
        tuple(group for group, size in rules.definition.groups.items() if len(deal.get(group, ())) < size),
        tuple(path for path in rules.definition.paths if path.conditions.hold(deal, showdown) is False),
    )


def settle(
    rules: Rules, situation: Situation, action: Action, stakes: Stakes, context: SettlementContext = SINGLE_SEAT
) -> list[Payout]:
    """What becomes of each bet. `stakes` has all that was finally at stake, raises too. Raises CannotSettleError."""
    payouts: list[Payout] = []
    for bet in rules.bets:
        if not (stake := stakes.get(bet.figured_on or bet.name)):
            continue
        if reason := lost_whatever_the_cards(rules, bet, action, stakes):
            payouts += [] if bet.figured_on else [Payout(bet.spot, reason, stake)]
        elif bet.figured_on:
            payouts += _settle_bonus(rules, bet, situation, stake)
        else:
            payouts.append(_settle_bet(rules, bet, situation, stake, context))
    payouts += _envy_prizes(rules, stakes, context)
    if rules.payout_cap is None:
        return payouts
    return capped(payouts, rules.payout_cap if context.cap_share is None else context.cap_share, rules.currency)


def lost_whatever_the_cards(rules: Rules, bet: Bet, action: Action, stakes: Stakes) -> str | None:
    """Why the player's action loses this bet, if it does."""
    if bet.is_side_bet and not bet.is_offered:
        raise CannotSettleError(f"the rules have no {bet.label} paytable")
    if action is Action.ABANDON:
        return "lost: abandoned"
    if action is Action.PLAY:
        return None
    if not bet.is_side_bet:
        return "lost on a fold"
    # With no opening bet there is no decision, so nothing is folded.
    return "forfeited on a fold" if bet.is_forfeited and stakes.get(rules.base_bet.name) else None


def progressive_match(rules: Rules, situation: Situation, action: Action, stakes: Stakes) -> LineMatch | None:
    """The lines that hold for the seat's progressive bet. None if it has none in action."""
    bet = rules.progressive
    if bet is None or not stakes.get(bet.name) or lost_whatever_the_cards(rules, bet, action, stakes):
        return None
    return situation.matches[rules.bet_indexes[bet.name]]


def meter_won(rules: Rules, situation: Situation, action: Action, stakes: Stakes) -> Meter | None:
    """The meter that the seat's hand wins a share of, if any."""
    bet, match = rules.progressive, progressive_match(rules, situation, action, stakes)
    return rules.meter_won_by(bet.line_at(match.paid)) if bet and match else None


def meter_prize(share: Fraction, reading: int) -> int:
    """What a share of the meter pays at a reading. A fraction of the smallest unit of money is not paid."""
    return floor(share * reading)


def _paid_line(rules: Rules, bet: Bet, situation: Situation) -> Line | None:
    if (match := situation.matches[rules.bet_indexes[bet.name]]) is None:
        return None
    line = bet.line_at(match.paid)
    if any(bet.lines[index].pays not in (None, line.pays if line else _LOSE) for index in match.undecided):
        needed = {*bet.matcher.groups, *(rules.definition.cards if bet.matcher.needs_showdown else ())}
        group = next(each for each in situation.unknown_groups if each in needed)
        raise CannotSettleError(f"{cards_of(group)} are not recorded, and what was due depends on them", bet, group)
    return line


def _settle_bet(rules: Rules, bet: Bet, situation: Situation, stake: int, context: SettlementContext) -> Payout:
    line = _paid_line(rules, bet, situation)
    if line is None or line.pays is None or line.pays.kind is PayKind.LOSE:
        named = f"lost: {line.label_in_sentence if line else bet.losing_label.lower()}"
        return Payout(bet.spot, named if rules.drawing else _why_lost(bet, line, situation.showdown), stake)
    cause, (kind, value, _) = _cause(bet, line, situation.showdown), line.pays
    if kind is PayKind.LOSE_HALF:
        return Payout(bet.spot, f"loses half: {cause}", stake, min(_winnings(rules, stake, Fraction(1, 2)), stake))
    if kind is PayKind.METER:
        meter = rules.meter_won_by(line)
        assert meter is not None
        share = f"{percent_text(value)} of " * (value != 1) + meter.in_words
        prize = meter_prize(value, context.meter or meter.seed)
        return Payout(bet.spot, f"wins {share}: {cause}", stake, 0, prize)
    if kind is PayKind.PRIZE:
        reason = f"wins {rules.currency.format(int(value))}: {cause}"
        return Payout(bet.spot, reason, stake, 0 if bet.is_progressive else stake, int(value))
    reason = f"returned: {cause}" if kind is PayKind.PUSH else f"wins {bet.spot.odds_in_words(value)}: {cause}"
    winnings = _winnings(rules, stake, value)
    if bet.is_progressive:
        return Payout(bet.spot, reason, stake, 0, stake + winnings)
    return Payout(bet.spot, reason, stake, stake, winnings)


def _settle_bonus(rules: Rules, bonus: Bet, situation: Situation, stake: int) -> Iterator[Payout]:
    line = _paid_line(rules, bonus, situation)
    if line and line.pays and line.pays.kind is PayKind.PRIZE:
        prize = int(line.pays.value)
        yield Payout(bonus.spot, f"pays {rules.currency.format(prize)}: {line.label_in_sentence}", winnings=prize)
    elif line and line.pays and line.pays.kind is PayKind.ODDS:
        base = rules.bet(str(bonus.figured_on))
        reason = f"pays {format_odds(line.pays.value)} on the {base.label}: {line.label_in_sentence}"
        yield Payout(bonus.spot, reason, winnings=_winnings(rules, stake, line.pays.value))


def _envy_prizes(rules: Rules, stakes: Stakes, context: SettlementContext) -> Iterator[Payout]:
    if rules.meter and rules.progressive and stakes.get(rules.progressive.name):
        labels = {line.key: line.label_in_sentence for line in rules.progressive.lines}
        for key in context.envied:
            if prize := rules.meter.envy.get(key):
                hand = with_article(labels[key]) if key in tuple(Category) else labels[key]
                yield Payout(ENVY, f"paid: another seat has {hand}", winnings=prize)


def _winnings(rules: Rules, stake: int, odds: Fraction) -> int:
    """Whole odds are paid in chips that match the bet, so only other odds are rounded."""
    units = stake * odds.numerator
    return units if odds.denominator == 1 else rules.rounding.divide(units, odds.denominator, rules.rounded_to)


def _cause(bet: Bet, line: Line, showdown: Showdown | None) -> str:
    """Why a line holds: its name, unless it is one of the game's own that asks only how the showdown went."""
    if bet.is_side_bet or line.conditions.tests or line.is_named or showdown is None:
        return line.label_in_sentence
    if not any(each.dealer_qualifies for each in line.conditions.showdowns):
        return "the dealer does not qualify"
    if showdown.result is Result.TIE and line.conditions.needs_showdown:
        if line.pays and line.pays.kind is PayKind.PUSH:
            return "a tie pushes"
        return "a tie goes to the player"
    return RESULT_WORDS[showdown.result]


def _why_lost(bet: Bet, line: Line | None, showdown: Showdown | None) -> str:
    if not bet.is_side_bet and showdown and showdown.result is Result.LOSE and not (line and line.conditions.tests):
        return "lost to the dealer"
    return f"lost: {line.label_in_sentence}" if line else "lost: no winning hand"
