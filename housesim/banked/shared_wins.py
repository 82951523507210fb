"""Whether several seats can win one meter in the same deal, as far as the wording of its lines shows."""

from fractions import Fraction
from math import comb

from housesim.banked.bets import Line
from housesim.banked.conditions import PLAYER, CardTest
from housesim.banked.rules import Meter, Rules
from housesim.cards.deck import DECK_SIZE


def may_be_won_together(rules: Rules, meter: Meter) -> bool:
    """False only if the one line that pays a meter needs a card in a seat's own hand that no other can have too."""
    lines = [line for line in rules.progressive.lines if rules.meter_won_by(line) == meter] if rules.progressive else []
    return len(lines) > 1 or (bool(lines) and not _is_for_one_seat(lines[0], rules))


def _is_for_one_seat(line: Line, rules: Rules) -> bool:
    if rules.drawing and (rules.drawing.decks > 1 or PLAYER in rules.drawing.shared_groups):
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
    is_shared = matcher.looks_at_other_cards or matcher.needs_showdown or (drawing and PLAYER in drawing.shared_groups)
    # A seat may fold by the cards that it shares, and so forfeit its bet when others do.
    if is_shared or rules.progressive.is_forfeited:
        return Fraction(1)
    # With one seat's cards gone there are fewer hands, and no more of them win.
    deck, held = DECK_SIZE * drawing.decks if drawing else rules.definition.deck_size, len(matcher.positions)
    return min(chance * comb(deck, held) / comb(deck - held, held), Fraction(1))
