"""Whether several seats can win one meter in the same deal, as far as the wording of its lines shows."""

from fractions import Fraction
from math import comb

from housesim.banked.bets import Line
from housesim.banked.conditions import PLAYER, CardTest
from housesim.banked.rules import Meter, Rules
from housesim.cards.deck import DECK_SIZE


def may_be_won_together(rules: Rules, meter: Meter) -> bool:
    """False only if the one line that pays a meter needs a card in a seat's own hand that no other can have too."""
    lines = _lines_that_pay(rules, meter)
    return len(lines) > 1 or (bool(lines) and not _is_for_one_seat(lines[0], rules))


def is_won_as_one(rules: Rules) -> bool:
    """Whether every seat's progressive bet ends alike, since it looks at nothing but the cards that they share."""
    assert rules.progressive is not None
    matcher = rules.progressive.matcher
    if rules.progressive.is_forfeited:
        return False
    return _is_player_shared(rules) or not (PLAYER in matcher.groups or matcher.needs_showdown)


def may_be_won_by_all(rules: Rules, meter: Meter) -> bool:
    """Whether the cards that the seats share may be enough, on their own, for a line that pays a meter."""
    tests = (line.conditions.tests for line in _lines_that_pay(rules, meter))
    return _is_player_shared(rules) or any(each and all(map(_may_hold_on_shared_cards, each)) for each in tests)


def _may_hold_on_shared_cards(test: CardTest) -> bool:
    return sum(group != PLAYER for group, _ in test.cards) >= min(len(test.cards), test.ranking.size)


def _lines_that_pay(rules: Rules, meter: Meter) -> list[Line]:
    return [line for line in rules.progressive.lines if rules.meter_won_by(line) == meter] if rules.progressive else []


def _is_player_shared(rules: Rules) -> bool:
    return rules.drawing is not None and PLAYER in rules.drawing.shared_groups


def _is_for_one_seat(line: Line, rules: Rules) -> bool:
    if _is_player_shared(rules) or (rules.drawing and rules.drawing.decks > 1):
        return False
    return any(_needs_a_card_of_its_own(test) for test in line.conditions.tests if not test.only_if_result)


def _needs_a_card_of_its_own(test: CardTest) -> bool:
    """Whether a test asks for more particular cards than the cards that all seats share can supply."""
    shared = sum(group != PLAYER for group, _ in test.cards)
    is_royal = bool(test.categories) and all(each.is_royal for each in test.categories)
    # Where every card is part of the royal, a shared one fixes its suit.
    if is_royal and (test.suit is not None or (shared and len(test.cards) == test.ranking.size)):
        return test.ranking.size > shared
    return test.suit is not None and len(test.ranks) > shared


def chance_of_a_rival(rules: Rules, chance: Fraction) -> Fraction:
    """At most how often another seat wins when one does, where each wins with this chance. It is 1 on shared cards."""
    assert rules.progressive is not None
    matcher, drawing = rules.progressive.matcher, rules.drawing
    is_shared = matcher.looks_at_other_cards or matcher.needs_showdown or _is_player_shared(rules)
    # A seat may fold by the cards that it shares, and so forfeit its bet when others do.
    if is_shared or rules.progressive.is_forfeited:
        return Fraction(1)
    # With one seat's cards gone there are fewer hands, and no more of them win.
    deck, held = DECK_SIZE * drawing.decks if drawing else rules.definition.deck_size, len(matcher.positions)
    return min(chance * comb(deck, held) / comb(deck - held, held), Fraction(1))
