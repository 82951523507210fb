"""Reads a bet and its lines from YAML."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial

from housesim.banked.bets import ANY_OTHER_HAND, Bet, Line, Pay, PayKind
from housesim.banked.conditions import (
    ANY_SHOWDOWN,
    BANKER,
    DEALER,
    EXTRA,
    NAMED_VALUES,
    PLAYER,
    RESULT_WORDS,
    SHOWDOWNS,
    CardTest,
    Conditions,
    Position,
    Ranges,
    Result,
    Showdown,
    Values,
    hand_positions,
)
from housesim.banked.drawing import DrawingRules
from housesim.banked.wagers import Spot
from housesim.cards.deck import DECK_SIZE, RANKS, SUIT_NAMES, SUITS, format_ranks, parse_ranks
from housesim.cards.packed import MAX_CARDS
from housesim.cards.rankings import RANKINGS, Category, Ranking
from housesim.config.fields import Section, parse_text
from housesim.config.keys import Keys
from housesim.config.nodes import Node
from housesim.core.money import Currency
from housesim.core.numbers import parse_count, parse_rate
from housesim.core.odds import parse_odds
from housesim.core.words import choose, choose_member, counted, listed, quoted, snake_case, squash, suggestion

MAX_LINES = 60
MAX_AND_DEPTH = 3
MAX_TESTS_IN_A_LINE = 8
MAX_CARDS_IN_A_TEST = 11
MAX_SUITED_CARDS_FROM_A_SHOE = 4

_MAX_POINTS = 1_000
_OPEN_END = 10**6
_SIDES = {"winner": (Result.WIN, Result.LOSE), "loser": (Result.LOSE, Result.WIN)}
"""The result after which the player's cards are meant, and that after which the dealer's are."""
_SUITS = {name: suit for suit, word in enumerate(SUIT_NAMES) for name in (word, word[:-1], SUITS[suit])}
_PAYTABLE_KEYS = ("version", "wager", "source")


@dataclass(frozen=True)
class Scope:
    """The cards, ranking and points that a line takes from its bet and its game, unless it names its own."""

    groups: Mapping[str, int]
    ranking: Ranking
    values: Values | None
    currency: Currency
    is_custom: bool = True
    cards: tuple[Position, ...] = ()
    side: str | None = None
    """`winner` or `loser`, whose cards are looked at besides `cards`."""
    drawing: DrawingRules | None = None
    named_groups: frozenset[str] = frozenset()
    """The groups that a `cards` key has named."""

    @property
    def sides(self) -> tuple[str, str]:
        """The player, and whom the player's hand is against."""
        return PLAYER, BANKER if BANKER in self.groups else DEALER

    def hand_of(self, side: str) -> tuple[Position, ...]:
        """The cards from which the player or the dealer makes a hand."""
        return hand_positions(self.groups, side)


def parse_pay(text: str, currency: Currency) -> Pay:
    """Read odds, `push`, `lose`, a fixed prize with its currency sign or code, or a share such as `10% of meter`."""
    if squash(text) in ("push", "lose"):
        return Pay(PayKind[squash(text).upper()])
    if share := re.fullmatch(
        r"(?:(.+?)\s+of\s+)?(?:the\s+)?(?:([^\W\d][\w -]{0,40}?)\s+)?meter", text.strip(), re.IGNORECASE
    ):
        if not (rate := parse_rate(share[1] or "100%")):
            raise ValueError(f"{quoted(text)} is nothing; write a share such as 10% of meter")
        return Pay(PayKind.METER, rate, squash(share[2] or ""))
    if currency.is_marked(text):
        return Pay(PayKind.PRIZE, Fraction(currency.parse(text)))
    return Pay(PayKind.ODDS, parse_odds(text))


def parse_key(text: str) -> str:
    """Read the name of a bet or a line, as scripts, accounts and log columns will have it."""
    key = snake_case(text)
    if not 0 < len(key) <= 60:
        raise ValueError(f"{quoted(text)} cannot be a key; write up to 60 letters, digits and underscores")
    if key in _PAYTABLE_KEYS or key.startswith("model_") or hasattr(Section, key):
        raise ValueError(f"{quoted(text)} is a word that housesim uses itself; choose another name")
    return key


def read_bet(keys: Keys, scope: Scope, is_side_bet: bool = False, figured_on: str | None = None) -> Bet | None:
    """The bet under one key of `bets`, `bonuses` or `side_bets`. None if it has a mistake, which is noted."""
    mistakes = len(keys.problems.found)
    name = keys.parse(replace(keys.node, value=keys.node.key), parse_key) or ""
    label = keys.read("name", parse_text) or name.replace("_", " ").title()
    extra = (
        keys.read("extra_cards", partial(parse_count, minimum=0, maximum=DECK_SIZE))
        if is_side_bet and not scope.drawing
        else None
    )
    scope = replace(scope, groups={**scope.groups, **({EXTRA: extra} if extra else {})}, cards=scope.hand_of(PLAYER))
    scope = _narrowed(keys, replace(scope, values=read_values(keys) or scope.values))
    paytable = keys.read("paytable", parse_key)
    lines = _read_lines(keys, scope) if len(keys.problems.found) == mistakes or not keys.child("lines") else ()
    has_paytable = is_side_bet or figured_on or any(line.conditions.tests or not line.pays for line in lines)
    bet = Bet(Spot(name, label, takes_stake=not figured_on), lines, is_side_bet, figured_on=figured_on)
    bet = replace(
        bet,
        paytable=paytable or (name if has_paytable else None),
        extra_cards=extra or 0,
        headings=tuple(keys.read_each("headings", parse_text)),
        cards_in_words=_scope_in_words(keys, scope),
        is_custom=scope.is_custom,
    )
    bet = _with_side_bet_keys(keys, bet) if is_side_bet else bet
    keys.reject_blank_keys("name", "headings")
    keys.reject_unknown_keys()
    if len(keys.problems.found) == mistakes:
        _check_bet(keys, bet)
    return bet if len(keys.problems.found) == mistakes else None


def _scope_in_words(keys: Keys, scope: Scope) -> str:
    named = [str(each.value) for each in keys.items(keys.child("cards"))] or list(dict(scope.cards))
    words = [listed(named), *[f"{scope.ranking.name} ranking"] * (not scope.drawing or bool(keys.child("ranking")))]
    if extra := scope.groups.get(EXTRA):
        words.append(counted(extra, "extra card"))
    if values := scope.values:
        points = ", ".join(f"{rank} {each}" for rank, each in zip(RANKS, values.points, strict=True))
        words.append(f"points {points}" if values.method == "sum" else f"points as in {values.method}")
    return "; ".join(words)


def _with_side_bet_keys(keys: Keys, bet: Bet) -> Bet:
    has_meter = any(line.meter_share for line in bet.lines)
    return replace(
        bet,
        spot=replace(bet.spot, is_capped=not has_meter, keeps_stake=has_meter),
        losing_label=keys.read("otherwise", parse_text) or bet.losing_label,
        is_always_listed=bool(keys.flag("standard")),
        is_optional=bool(keys.flag("optional")),
        may_be_alone=keys.flag("alone"),
    )


def _check_bet(keys: Keys, bet: Bet) -> None:
    if bet.extra_cards and (extra := keys.child("extra_cards")):
        if EXTRA not in bet.matcher.groups:
            keys.add_error(extra, "no line looks at them; add 'cards: [player, extra]'")
        elif bet.extra_cards > MAX_CARDS:
            keys.add_error(extra, f"{bet.extra_cards} is more cards than a bet may take from the deck; the limit is 10")
    for line in bet.lines:
        assert line.node is not None
        if not bet.is_progressive and (line.earns_envy or line.meter_share):
            keys.add_error(line.node, "a meter and envy prizes belong to a side bet that pays a share of the meter")


def _read_lines(keys: Keys, scope: Scope) -> tuple[Line, ...]:
    items = keys.groups("lines", "[{hand: flush, pays: 4}]")
    if len(items) > MAX_LINES:
        keys.add_error(items[MAX_LINES].node, f"lines: there are {len(items):,}, and a bet has at most {MAX_LINES}")
        return ()
    read = [_read_line(item, scope) for item in items]
    lines: dict[str, Line] = {}
    taken = {squash(line.key) for line in read}
    for item, line in zip(items, read, strict=True):
        key = line.key or _unused_key(line.label, taken)
        if first := lines.get(squash(key)):
            where = f"line {first.node.line}" if first.node and first.node.line else "an earlier line"
            keys.add_error(item.node, f"the key {key} is already that of {where}; give one of them a name")
        lines[squash(key)] = replace(line, key=key)
    return tuple(lines.values())


def _unused_key(label: str, taken: set[str]) -> str:
    """A line with neither a name nor a hand is keyed by what it asks for, so that a paytable can set it too."""
    stem = snake_case(label)[:56].rstrip("_")
    key = next(each for each in (stem, *(f"{stem}_{n}" for n in range(2, MAX_LINES + 2))) if squash(each) not in taken)
    taken.add(squash(key))
    return key


def _read_line(keys: Keys, scope: Scope) -> Line:
    name, key = keys.read("name", parse_text), keys.read("key", parse_key)
    pays, earns_envy = keys.read("pays", partial(parse_pay, currency=scope.currency)), bool(keys.flag("envy"))
    is_optional = bool(keys.flag("optional"))
    conditions, words = read_conditions(keys, scope)
    if name and not key:
        key = keys.read("name", parse_key)
    elif not key and (hand := keys.child("hand")) and isinstance(hand.value, str) and conditions.tests:
        key = min(conditions.tests[0].categories, key=lambda category: category.is_royal, default=None)
    label = name or words[:1].upper() + words[1:] or ANY_OTHER_HAND
    return Line(str(key or ""), label, conditions, pays, earns_envy, is_optional, words, keys.node)


def read_conditions(keys: Keys, scope: Scope, depth: int = 0) -> tuple[Conditions, str]:
    """The conditions among a group of keys, and the same in words. Any other key that was not asked for is refused."""
    mistakes, own_scope = len(keys.problems.found), _narrowed(keys, scope)
    test, words = _read_test(keys, own_scope)
    if words and (own_scope.cards, own_scope.side) != (scope.cards, scope.side) and (cards := keys.child("cards")):
        words = f"{listed(str(each.value) for each in keys.items(cards))}: {words}"
    if words and own_scope.ranking != scope.ranking:
        words += f" ({own_scope.ranking.name} ranking)"
    showdowns, ending = _read_showdowns(keys, own_scope)
    tests, parts = [test] * bool(words), [words, ending]
    if own_scope.side:
        showdowns = {each for each in showdowns if each.result is not Result.TIE}
        tests = [
            replace(test, cards=tuple(sorted({*test.cards, *scope.hand_of(side)})), only_if_result=result)
            for test in tests
            for side, result in zip(scope.sides, _SIDES[own_scope.side], strict=True)
        ]
    for more in keys.groups("and"):
        if depth == MAX_AND_DEPTH:
            keys.add_error(more.node, f"conditions are nested more than {MAX_AND_DEPTH} deep; write them as one list")
            break
        conditions, more_words = read_conditions(more, own_scope, depth + 1)
        tests, showdowns, parts = [*tests, *conditions.tests], showdowns & conditions.showdowns, [*parts, more_words]
    keys.reject_blank_keys()
    if values := keys.node.child("values"):
        keys.add_error(values, "belongs to the bet, and not to one of its lines; move it up beside 'lines'")
    else:
        keys.reject_unknown_keys()
    is_expected = depth or keys.node.key or (keys.child("cards") and not own_scope.side)
    if is_expected and not any(parts) and len(keys.problems.found) == mistakes:
        keys.add_error(keys.node, "this asks nothing of the cards; add a condition such as 'hand: pair', or remove it")
    if not depth:
        _check_tests(keys, tests, scope)
        showdowns = set(ANY_SHOWDOWN if scope.drawing and showdowns == scope.drawing.showdowns else showdowns)
    return Conditions(tuple(tests), frozenset(showdowns)), ", ".join(filter(None, parts))


def _check_tests(keys: Keys, tests: Sequence[CardTest], scope: Scope) -> None:
    if sum(test.only_if_result is not Result.LOSE for test in tests) > MAX_TESTS_IN_A_LINE:
        keys.add_error(keys.node, f"this line tests more than {MAX_TESTS_IN_A_LINE} sets of cards; split it")
    if (most := max((len(test.cards) for test in tests), default=0)) > MAX_CARDS_IN_A_TEST:
        keys.add_error(keys.node, f"this line looks at {most} cards at once, and the limit is {MAX_CARDS_IN_A_TEST}")
    large = (test for test in tests if len(test.cards) > MAX_SUITED_CARDS_FROM_A_SHOE)
    if scope.drawing and any(test.tells_suits or test.categories or test.at_least for test in large):
        limit = f"may look at up to {MAX_SUITED_CARDS_FROM_A_SHOE} cards; test each hand by itself, under 'and'"
        keys.add_error(keys.node, f"in a shoe game, a test of suits or of a poker hand {limit}")


def _narrowed(keys: Keys, scope: Scope) -> Scope:
    scope = replace(scope, ranking=keys.read("ranking", partial(choose, choices=RANKINGS)) or scope.ranking)
    if not (node := keys.child("cards")):
        return scope
    sides = [side for side in _SIDES for each in keys.items(node) if squash(str(each.value)) == side]
    if len(sides) > 1 or (sides and (scope.sides[1] not in scope.groups or (scope.drawing and scope.drawing.actions))):
        keys.add_error(node, "takes winner or loser, not both, and only where a dealer's hand or a banker's decides")
    others = [each for each in keys.items(node) if squash(str(each.value)) not in _SIDES]
    cards = read_positions(keys, others, scope.groups)
    return replace(scope, cards=cards, side=next(iter(sides), None), named_groups=frozenset(dict(cards)))


def read_positions(keys: Keys, nodes: Sequence[Node], groups: Mapping[str, int]) -> tuple[Position, ...]:
    """The cards that some names stand for, such as `player`, `dealer 1` and `board 1-3`."""

    def parse(text: str) -> list[Position]:
        match = re.fullmatch(r"\s*(.*?)\s*(?:(\d{1,3})\s*(?:(?:-|\.\.)\s*(\d{1,3}))?)?\s*", text, re.DOTALL)
        assert match is not None
        if (group := squash(match[1])) not in groups:
            advice = (
                "add 'extra_cards: 2' to the bet, which must be a side bet"
                if group == EXTRA
                else suggestion(match[1], list(groups))
            )
            raise ValueError(f"this game has no cards called {quoted(match[1] or text)}; {advice}")
        first, last = int(match[2] or 1), int(match[3] or match[2] or groups[group])
        if not 1 <= first <= last <= groups[group]:
            raise ValueError(f"{quoted(text)} is not among those cards; they are numbered from 1 to {groups[group]}")
        return [(group, index) for index in range(first - 1, last)]

    return tuple(sorted({position for node in nodes for position in keys.parse(node, parse) or ()}))


def read_values(keys: Keys) -> Values | None:
    """The points of each rank, under the key `values`."""
    if not (node := keys.child("values")):
        return None
    if not isinstance(node.value, dict):
        return keys.parse(node, partial(choose, choices=NAMED_VALUES))
    points = {rank: rank + 2 for rank in range(RANKS.index("J"))}
    for child in node.value.values():
        ranks = keys.parse(replace(child, value=child.key), parse_ranks) or ()
        points |= dict.fromkeys(ranks, keys.parse(child, partial(parse_count, minimum=0, maximum=_MAX_POINTS)) or 0)
    if lacking := [name for rank, name in enumerate(RANKS) if rank not in points]:
        keys.add_error(node, f"has no points for {listed(lacking)}; write them as in {{A: 1, J: 10, Q: 10, K: 10}}")
    return Values(tuple(points.get(rank, 0) for rank in range(len(RANKS))))


def _read_test(keys: Keys, scope: Scope) -> tuple[CardTest, str]:
    ranking, named = scope.ranking, keys.read_each("hand", scope.ranking.parse_category)
    royal = [each for each in ranking.categories if each.is_royal and Category.STRAIGHT_FLUSH in named]
    test = CardTest(
        scope.cards,
        ranking,
        categories=frozenset([*named, *royal]),
        at_least=keys.read("at_least", ranking.parse_bound),
        ranks=tuple(rank for each in keys.read_each("ranks", parse_ranks) for rank in each),
        only_ranks=frozenset(rank for each in keys.read_each("only_ranks", parse_ranks) for rank in each),
        suit=keys.read("suit", partial(choose, choices=_SUITS)),
        suited=keys.flag("suited"),
        same_color=keys.flag("same_color"),
        same_rank=keys.flag("same_rank"),
        total=tuple(keys.read_each("total", parse_range)),
        count=tuple(keys.read_each("count", parse_range)),
    )
    if test.total and not scope.values:
        keys.add_error(keys.child("total") or keys.node, "needs points; add 'values: blackjack' or others to the bet")
    size = len(scope.cards) + (max(len(scope.hand_of(side)) for side in scope.sides) if scope.side else 0)
    if (size and len(test.ranks) > size) or (
        not scope.drawing and max(Counter(test.ranks).values(), default=0) > len(SUITS)
    ):
        fault = "more cards than the line looks at" if len(test.ranks) > size else "more of a rank than the deck has"
        keys.add_error(keys.child("ranks") or keys.node, f"{format_ranks(test.ranks)} is {fault}")
    return replace(test, values=scope.values if test.total else None), ", ".join(_test_in_words(test, named))


def parse_range(text: str) -> tuple[int, int]:
    """Read a whole number, or a range such as `3..6`, of which either end may be left out."""
    if not (match := re.fullmatch(r"\s*([0-9]{1,6})?\s*(\.\.)?\s*([0-9]{1,6})?\s*", text)) or not (
        (match[1] or match[3]) and (match[2] or not match[3])
    ):
        raise ValueError(f"{quoted(text)} is no whole number or range; write one such as 21 or 3..6")
    low, high = int(match[1] or 0), int(match[3] or (_OPEN_END if match[2] else match[1]))
    if low > high:
        raise ValueError(f"{quoted(text)} runs backwards; write the lower end first")
    return low, high


def _read_showdowns(keys: Keys, scope: Scope) -> tuple[set[Showdown], str]:
    if scope.drawing:
        showdowns, ending = scope.drawing.read_showdowns(keys, scope.named_groups)
        return set(showdowns), ending
    results = keys.read_each("result", partial(choose_member, choices=Result))
    qualifies = keys.flag("dealer_qualifies")
    if DEALER not in scope.groups and (node := keys.child("result") or keys.child("dealer_qualifies")):
        keys.add_error(node, "this game has no dealer's hand; remove it")
    words = [listed((RESULT_WORDS[each] for each in results), "or")] if results else []
    words += [] if qualifies is None else ["dealer qualifies" if qualifies else "dealer does not qualify"]
    ended = (each for each in SHOWDOWNS if each.result in (results or Result))
    return {each for each in ended if qualifies in (None, each.dealer_qualifies)}, ", ".join(words)


def _test_in_words(test: CardTest, named: Sequence[Category]) -> Iterator[str]:
    if named:
        yield listed((each.label.lower() for each in named), "or")
    if bound := test.at_least:
        weakest = format_ranks(bound.ranks) or bound.category.label.lower()
        yield f"{weakest} high or better" if len(bound.ranks) == 1 else f"{weakest} or better"
    if test.ranks:
        yield format_ranks(test.ranks)
    if test.only_ranks:
        yield f"only {listed((RANKS[rank] for rank in sorted(test.only_ranks)), 'or')}"
    if test.suit is not None:
        yield f"in {SUIT_NAMES[test.suit]}"
    for is_true, words in ((test.suited, "suited"), (test.same_color, "one color"), (test.same_rank, "one rank")):
        if is_true is not None:
            yield words if is_true else f"not {words}"
    if test.total:
        yield f"total {ranges_in_words(test.total)}"
    if test.count:
        yield f"{ranges_in_words(test.count)} cards"


def ranges_in_words(ranges: Ranges) -> str:
    """Some ranges of whole numbers, as in `3 to 6 or 9`."""
    return listed(
        (
            str(low) if low == high else f"{low} or more" if high == _OPEN_END else f"{low} to {high}"
            for low, high in ranges
        ),
        "or",
    )
