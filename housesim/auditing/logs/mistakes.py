"""Candidate explanations for repeated wrong payouts, each a variation on the table's own rules."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from itertools import product
from typing import Any

from housesim.banked.bets import ENVY, Bet, Line, Pay, PayKind
from housesim.banked.conditions import SHOWDOWNS, Conditions, Result
from housesim.banked.definition_reader import parse_qualifier
from housesim.banked.drawing import DrawingRules
from housesim.banked.rules import Rules
from housesim.banked.settings import pay_in_words
from housesim.banked.settlement import Situation
from housesim.banked.wagers import Payout, Spot
from housesim.cards.deck import RANK_NAMES, RANKS
from housesim.cards.rankings import Category
from housesim.core.money import Rounding
from housesim.core.words import with_article

_MAX_LINES_TRIED = 12
_PUSH, _LOSE, _EVEN_MONEY = Pay(PayKind.PUSH), Pay(PayKind.LOSE), Pay(PayKind.ODDS, Fraction(1))
_UNQUALIFIED = frozenset(each for each in SHOWDOWNS if not each.dealer_qualifies)
_FEW_CARDS = 3
_USUAL_QUALIFIERS = {"with a pair of fours": "4-4", "with any pair": "2-2", "with ace-king high": "A-K"}


@dataclass(frozen=True)
class PayoutMismatch:
    """A number of rows that were each paid `excess` more than the `payouts` due. It is negative if they were short."""

    situation: Situation
    payouts: Sequence[Payout]
    excess: int
    rows: int


@dataclass(frozen=True)
class Mistake:
    """A systematic error that a table may be making, as a change to its rules or to the payouts that they give.

    `changed` alters the rules and `repaid` the payouts. For the report, `subject` names the hands affected and `cause`
    the error.
    """

    subject: str
    cause: str
    changed: Callable[[Rules], Rules] = lambda rules: rules
    repaid: Callable[[Sequence[Payout]], Sequence[Payout]] = lambda payouts: payouts


def rule_mistakes(rules: Rules) -> Iterator[Mistake]:
    """The ways to misapply the rules on folds, the payout cap, progressives, ties, the qualifier and bonuses.

    Both sides of the fold and tie rules are tried, since a dated change may have made either the right one.
    """
    for bet in (each for each in rules.side_bets if each.spot in rules.spots and not rules.drawing):
        winners = f"folded {bet.label} winners"
        yield Mistake(winners, "the table applies the forfeit rule", partial(_with_bet, bet.name, is_forfeited=True))
        pays = f"the table pays the {bet.label} after a fold, which the rules forfeit"
        yield Mistake(winners, pays, partial(_with_bet, bet.name, is_forfeited=False))
    if rules.payout_cap is not None:
        yield Mistake("hands over the payout cap", "the cap is not applied", partial(replace, payout_cap=None))
    if rules.progressive:
        yield Mistake("hands due an envy prize", "the envy prize is not paid", repaid=partial(_without, ENVY))
        yield Mistake("progressive winners", "the bet is handed back on top of a prize for 1", repaid=_with_stake_back)
    if rules.drawing:
        yield from _shoe_mistakes(rules, rules.drawing)
        return
    if rules.definition.has_dealer:
        yield from _showdown_mistakes(rules)
    if withdrawable := [rules.bet(name).spot for name in rules.definition.opening_bets if _may_withdraw(rules, name)]:
        counted = "the log counts a withdrawn bet as handed back, but not as staked"
        repaid = partial(_with_withdrawn_bets, rules.base_bet.spot, withdrawable)
        yield Mistake("hands in which a bet was withdrawn", counted, repaid=repaid)
    for bonus in rules.bonuses:
        due, staked = f"hands due {with_article(bonus.label)}", rules.bet(str(bonus.figured_on)).spot
        yield Mistake(due, f"the {bonus.label} is not paid", repaid=partial(_without, bonus.spot))
        unpaid = "the bonus is not paid when the dealer wins"
        yield Mistake(f"losing {due}", unpaid, repaid=partial(_bonus_only_if, bonus.spot, staked, "paid"))
        for raised in map(rules.bet, rules.definition.bets_set_by_decisions):
            only = f"the bonus is paid only when the {raised.label} wins"
            yield Mistake(due, only, repaid=partial(_bonus_only_if, bonus.spot, raised.spot, "winnings"))
    yield from _fixed_line_mistakes(rules)


def _shoe_mistakes(rules: Rules, drawing: DrawingRules) -> Iterator[Mistake]:
    for bet in map(rules.bet, drawing.added_to_a_hand):
        cause = (
            f"the log counts it under {rules.base_bet.label}, which should hold the opening bet alone; "
            "or else it is neither paid nor handed back"
        )
        yield Mistake(f"hands with {with_article(bet.label)}", cause, repaid=partial(_without, bet.spot))
    for hands, cause, other in drawing.likely_mistakes():
        yield Mistake(hands, cause, partial(Rules.with_drawing, drawing=other))
    for direction, unit in product(Rounding, _usual_chips(rules)):
        way = "off" if direction is Rounding.NEAREST else direction
        rounded = f"the payout is rounded {way} to {rules.currency.format(unit)}"
        yield Mistake(
            "payouts at odds that are not whole", rounded, partial(replace, rounding=direction, rounded_to=unit)
        )
    for bet in (rules.bet(each.name) for each in drawing.own_bets()):
        for line in bet.lines:
            yield from _other_pays(_plural(line), bet, line, rules)


def _usual_chips(rules: Rules) -> list[int]:
    whole = 10**rules.currency.places
    return sorted({max(whole // share, 1) for share in (1, 2, 4)})


def _may_withdraw(rules: Rules, name: str) -> bool:
    return any((name, 0) in path.stakes for path in rules.definition.paths)


def _with_withdrawn_bets(opening: Spot, withdrawable: Sequence[Spot], payouts: Sequence[Payout]) -> list[Payout]:
    staked = {payout.spot: payout.staked for payout in payouts}
    withdrawn = (spot for spot in withdrawable if spot not in staked)
    return [*payouts, *(Payout(spot, "withdrawn", stake_returned=staked.get(opening, 0)) for spot in withdrawn)]


def _showdown_mistakes(rules: Rules) -> Iterator[Mistake]:
    ties = {
        Result.WIN: "the table pays a tie as a win",
        Result.TIE: "the table pushes a tie, which the rules give to the player",
        Result.LOSE: "the table takes a tie as a loss",
    }
    yield from (Mistake("ties", cause, partial(Rules.with_ties, result=result)) for result, cause in ties.items())
    for bet in reversed(rules.main_bets):
        for line in (each for each in bet.lines if each.pays and _is_of_unqualified_dealer(each)):
            yield from _other_pays("hands in which the dealer did not qualify", bet, line, rules)
        if not any(map(_is_of_unqualified_dealer, bet.lines)):
            lines = (Line("unqualified", "Unqualified", Conditions(showdowns=_UNQUALIFIED), _PUSH), *bet.lines)
            cause = f"the {bet.label} is pushed, where it should be settled on the hands"
            yield Mistake("hands in which the dealer did not qualify", cause, partial(_with_bet, bet.name, lines=lines))
    ranking, size = rules.definition.ranking, len(rules.qualifier.ranks)
    qualifiers = {f"with {RANK_NAMES[RANKS.index(rank)]} high": rank for rank in "JQKA"} | {"with any hand": "always"}
    # With larger hands a dealer seldom holds less than ace high, so many fit alike, and the first is named.
    for words, text in ((_USUAL_QUALIFIERS if size > _FEW_CARDS else {}) | qualifiers).items():
        changed = partial(replace, qualifier=parse_qualifier(text, ranking, size))
        yield Mistake("hands that turn on the qualifier", f"the dealer is taken to qualify {words}", changed)


def _is_of_unqualified_dealer(line: Line) -> bool:
    return not any(ended.dealer_qualifies for ended in line.conditions.showdowns)


def _fixed_line_mistakes(rules: Rules) -> Iterator[Mistake]:
    """The ways to get wrong a line of the game's own bets that asks nothing of the cards, but how the hand ended."""
    for bet in (each for each in rules.main_bets if each is rules.sharing_paytable(each)[0]):
        for line in (
            each for each in bet.lines if each.pays and not (each.conditions.tests or _is_of_unqualified_dealer(each))
        ):
            ended = f"hands in which the player {line.label_in_sentence}"
            yield from _other_pays(
                _plural(line) if line.is_named or not line.conditions.needs_showdown else ended, bet, line, rules
            )


def _other_pays(hands: str, bet: Bet, line: Line, rules: Rules) -> Iterator[Mistake]:
    """The mistakes of paying a line even money, of pushing it, of taking it, and of passing over it."""
    assert line.pays is not None
    due = {PayKind.PUSH: "push", PayKind.LOSE: "lose", PayKind.LOSE_HALF: "lose half"}.get(
        line.pays.kind
    ) or f"win {pay_in_words(bet, line, rules.currency)}"
    later = bet.lines[bet.lines.index(line) + 1 :]
    by_later = "is paid by the paytable" if any(each.conditions.tests for each in later) else "is settled on the hands"
    others: dict[Pay | None, str] = {_EVEN_MONEY: "is paid 1 to 1", _PUSH: "is pushed", _LOSE: "is taken"}
    if later and not rules.drawing:
        others[None] = by_later
    for pay, words in (each for each in others.items() if each[0] != line.pays):
        cause = f"the {rules.paytable_label(bet)} {words}, where it should {due}"
        yield Mistake(hands, cause, partial(_paying, bet.name, line.key, pay))


def paytable_mistakes(mismatches: Sequence[PayoutMismatch], rules: Rules) -> Iterator[Mistake]:
    """The changes to one paytable line that would account for the wrong payouts, those that fit most rows first."""
    bets = [*rules.side_bets, *rules.bonuses, *(bet for bet in rules.main_bets if bet.paytable_lines)]
    bets = [bet for bet in bets if bet is rules.sharing_paytable(bet)[0]]
    votes: Counter[tuple[int, int, Pay | None]] = Counter()
    for mismatch in mismatches:
        for number, bet in enumerate(bets):
            for place, pay in _pays_that_fit(mismatch, bet, rules):
                votes[number, place, pay] += mismatch.rows
    ranked = sorted(votes, key=lambda vote: (-votes[vote], vote[0], -vote[1], vote[2].value if vote[2] else 0))
    for number, place, pay in ranked[:_MAX_LINES_TRIED]:
        bet = bets[number]
        hands, paid_at = _plural(bet.lines[place]), "were not paid"
        if pay and not pay.value and pay != _LOSE and not bet.spot.keeps_stake:
            paid_at = "were pushed"
        elif pay and pay != _LOSE:
            is_prize = pay.kind is PayKind.PRIZE
            paid_at = (
                f"were paid {rules.currency.format(int(pay.value)) if is_prize else bet.spot.odds_in_words(pay.value)}"
            )
        yield Mistake(
            hands,
            f"{hands} {paid_at} on the {rules.paytable_label(bet)}",
            partial(_paying, bet.name, bet.lines[place].key, pay),
        )


def _pays_that_fit(mismatch: PayoutMismatch, bet: Bet, rules: Rules) -> Iterator[tuple[int, Pay | None]]:
    names = [each.name for each in rules.sharing_paytable(bet)]
    match = mismatch.situation.matches[rules.bet_indexes[bet.name]]
    stakes = [
        each.staked for each in mismatch.payouts if each.spot.name in ([bet.figured_on] if bet.figured_on else names)
    ]
    if not (match and stakes):
        return
    paid = sum(each.paid for each in mismatch.payouts if each.spot.name in names) + mismatch.excess
    odds = Fraction(paid, sum(stakes)) - bet.spot.takes_stake
    for place in {match.first, match.paid}:
        if place is None or (line := bet.lines[place]) not in bet.paytable_lines:
            continue
        if paid == 0:
            # A line that is skipped lets a wider one pay, so where there is one it must lose instead.
            yield (
                place,
                _LOSE if line.pays and bet.wider_lines(line) and (bet.is_custom or bet in rules.main_bets) else None,
            )
        elif line.pays and line.pays.kind is PayKind.PRIZE:
            prize = paid - sum(stakes) * (bet.spot.takes_stake and not bet.is_progressive)
            yield from [(place, Pay(PayKind.PRIZE, Fraction(prize)))] * (prize > 0)
        elif odds >= 0 and odds.denominator <= 2:
            yield place, Pay(PayKind.ODDS, odds)


def _plural(line: Line) -> str:
    if line.key not in tuple(Category):
        return f"“{line.label}” hands"
    first, of, rest = line.key.replace("_", " ").partition(" of ")
    return f"{first}{'es' if first.endswith('sh') else 's'}{of}{rest}"


def _with_bet(name: str, rules: Rules, **changes: Any) -> Rules:
    return rules.with_bets(replace(rules.bet(name), **changes))


def _paying(name: str, key: str, pay: Pay | None, rules: Rules) -> Rules:
    return rules.with_bets(*(bet.with_pays({key: pay}) for bet in rules.sharing_paytable(rules.bet(name))))


def _without(spot: Spot, payouts: Sequence[Payout]) -> list[Payout]:
    return [payout for payout in payouts if payout.spot != spot]


def _with_stake_back(payouts: Sequence[Payout]) -> list[Payout]:
    return [
        replace(each, stake_returned=each.staked) if each.spot.keeps_stake and each.winnings else each
        for each in payouts
    ]


def _bonus_only_if(bonus: Spot, spot: Spot, amount: str, payouts: Sequence[Payout]) -> Sequence[Payout]:
    is_paid = any(payout.spot == spot and getattr(payout, amount) for payout in payouts)
    return payouts if is_paid else _without(bonus, payouts)
