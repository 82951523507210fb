"""Reads a game's definition from YAML, and the side bets and worked examples that a config adds to it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import zip_longest
from math import prod

from housesim.banked.bets import ENVY, Bet, Pay
from housesim.banked.conditions import BOARD, DEALER, PLAYER, DrawnHand, Position, Ties
from housesim.banked.definition import Action, Choice, Decision, Definition, Example
from housesim.banked.drawing import DrawingRules
from housesim.banked.line_reader import (
    MAX_LINES,
    Scope,
    parse_key,
    parse_pay,
    parse_range,
    read_bet,
    read_conditions,
    read_positions,
    read_values,
)
from housesim.cards.deck import DECK_SIZE, cards_in_words, format_cards, parse_cards
from housesim.cards.rankings import RANKINGS, Hand, Ranking
from housesim.config.fields import parse_text
from housesim.config.keys import Keys
from housesim.config.nodes import Node, from_python
from housesim.config.tree import NOTHING
from housesim.core.errors import InputError, Problems
from housesim.core.money import Currency
from housesim.core.numbers import parse_count
from housesim.core.words import choose, choose_member, counted, quoted, squash

DEFINITION_VERSION = 1
MAX_BETS = 20
MAX_EXAMPLES = 200

_MAX_SEATS = 9
_MAX_TIMES = 20
_MAX_CHOICES = MAX_LINES
_MAX_PATHS = 500
_USUAL_SEATS = 6
# A bet's name is also a column of a log, an account in the ledger and a wager in JSON.
_RESERVED = {
    *("hand", "time", "date", "gamingday", "table", "dealer", "seat", "player", "action", "paid", "net", "meter"),
    *("playercards", "dealercards", "board", "bankercards", "extracards", "currency", "fund", "untraced", ENVY.name),
}


def parse_qualifier(text: str, ranking: Ranking, cards: int) -> Hand:
    """Read the weakest hand with which a dealer of so many cards qualifies: ranks as in `at_least`, or `always`."""
    try:
        bound = ranking.hands[0] if squash(text) == "always" else ranking.parse_bound(text)
    except ValueError:
        hand = "a hand (Q-6-4)" if cards <= len("Q64") else "its highest cards (A-K), a pair (4-4)"
        raise ValueError(f"{quoted(text)} is no qualifier; write a high card (Q), {hand} or always") from None
    if (qualifier := ranking.weakest_from(bound, cards)) is None:
        raise ValueError(f"the dealer cannot make {quoted(text)} from {cards_in_words(cards)}; write a weaker hand")
    return qualifier


def read_definition(
    root: Node, currency: Currency, drawing_rules: Mapping[str, DrawingRules], is_custom: bool = True
) -> Definition:
    """Read a definition, or raise one InputError with every mistake. A shoe game names one of `drawing_rules`."""
    if not isinstance(root.value, dict) or not root.child("defines"):
        advice = "it starts with 'defines: NAME', and 'housesim init games/NAME' copies one to start from"
        raise InputError(root.problem(f"is not the definition of a game; {advice}"))
    keys = Keys(root, problems := Problems())
    keys.read_version(DEFINITION_VERSION)
    key = keys.read("defines", lambda text: parse_key(text).replace("_", "-"), "my-game") or ""
    if keys.node.child("drawing"):
        drawing = keys.read("drawing", partial(choose, choices=drawing_rules), next(iter(drawing_rules)))
        problems.raise_any()
        assert drawing is not None
        return _read_shoe_game(keys, key, drawing, currency, is_custom)
    seats = keys.read("seats", partial(parse_count, minimum=1, maximum=_MAX_SEATS)) or _USUAL_SEATS
    groups, ranking = _read_groups(keys), keys.read("ranking", partial(choose, choices=RANKINGS), "five-card")
    problems.raise_any()
    assert ranking is not None
    scope = Scope(groups, ranking, read_values(keys), currency, is_custom)
    own = _read_bets(keys.group("bets", "{ante: {lines: [{result: win, pays: 1}]}}"), scope)
    problems.raise_any()
    names = {bet.name: bet.name for bet in own}
    qualifier = partial(parse_qualifier, ranking=ranking, cards=len(scope.hand_of(DEALER)) or ranking.size)
    definition = Definition(
        key,
        keys.read("name", parse_text) or key.replace("-", " ").title(),
        seats,
        groups,
        ranking,
        keys.read("dealer_qualifies", qualifier) or qualifier("always"),
        tuple(dict.fromkeys(keys.read_each("opening_bets", partial(choose, choices=names), "[ante]"))),
        tuple(_read_decision(each, scope, names) for each in keys.groups("decisions")),
        (*own, *_read_bonuses(keys.group("bonuses"), scope, names), *_read_bets(keys.group("side_bets"), scope, True)),
        keys.read("wager", parse_key) or "main",
        (),
        _as_yaml(keys),
        is_custom,
        keys.read("ties", partial(choose_member, choices=Ties)) or Ties.PUSH,
    )
    for node in filter(None, map(keys.child, ("dealer_qualifies", "ties"))) if DEALER not in groups else ():
        keys.add_error(node, "this game has no dealer's hand; remove it")
    examples = keys.groups("examples")
    keys.reject_blank_keys("name", "decisions", "bonuses", "side_bets", "examples")
    keys.reject_unknown_keys()
    problems.raise_any()
    _check_decisions(keys, definition)
    _check_bets(keys, definition)
    definition = replace(definition, examples=read_examples(examples, definition, currency))
    problems.raise_any()
    return definition


def _as_yaml(keys: Keys) -> dict[str, object]:
    return {"version": DEFINITION_VERSION} | {each.key: each.as_written() for each in keys.children("version")}


def _read_shoe_game(keys: Keys, key: str, drawing: DrawingRules, currency: Currency, is_custom: bool) -> Definition:
    """Its drawing rules give its cards and its own bets, so its definition has only side bets and examples."""
    own, ranking = drawing.own_bets(), RANKINGS["three-card"]
    scope = Scope(drawing.cards, ranking, read_values(keys), currency, is_custom, drawing=drawing)
    name, bets = keys.read("name", parse_text), (*own, *_read_bets(keys.group("side_bets"), scope, is_side_bet=True))
    definition = Definition(
        key,
        name or key.replace("-", " ").title(),
        drawing.max_seats,
        drawing.cards,
        ranking,
        ranking.hands[0],
        (own[0].name,),
        (),
        bets,
        own[0].name,
        (),
        _as_yaml(keys),
        is_custom,
        drawing=drawing,
    )
    examples = keys.groups("examples")
    keys.reject_unknown_keys()
    _check_bets(keys, definition)
    keys.problems.raise_any()
    definition = replace(definition, examples=read_examples(examples, definition, currency))
    keys.problems.raise_any()
    return definition


def with_side_bets(definition: Definition, node: Node, currency: Currency, problems: Problems) -> Definition:
    """The game with the side bets of a config's `side_bets`. One that has the key of the game's own replaces it."""
    keys = Keys(replace(node, value={"sidebets": node}, key=""), problems)
    values = read_values(Keys(from_python(definition.as_yaml, node.source), problems))
    scope = Scope(definition.cards, definition.ranking, values, currency, drawing=definition.drawing)
    added = {squash(bet.name): bet for bet in _read_bets(keys.group("side_bets"), scope, is_side_bet=True)}
    kept = [
        _replaced(bet, added.pop(squash(bet.name), bet)) if bet.is_side_bet and bet.paytable else bet
        for bet in definition.bets
    ]
    definition = replace(definition, bets=(*kept, *added.values()))
    _check_bets(keys, definition)
    return definition


def _replaced(old: Bet, new: Bet) -> Bet:
    """The new bet keeps the old one's `alone`, since a config that this one extends may set that rule."""
    return replace(
        new,
        may_be_alone=old.may_be_alone if new.may_be_alone is None else new.may_be_alone,
        replaces_a_bet=new is not old,
    )


def _read_groups(keys: Keys) -> dict[str, int]:
    if not (cards := keys.group("cards", "{player: 3, dealer: 3}")):
        return {}
    parse = partial(parse_count, minimum=1, maximum=DECK_SIZE)
    sizes = {group: cards.read(group, parse, "3" * (group == PLAYER)) for group in (PLAYER, DEALER, BOARD)}
    cards.reject_blank_keys()
    cards.reject_unknown_keys()
    return {group: size for group, size in sizes.items() if size}


def _read_bets(group: Keys | None, scope: Scope, is_side_bet: bool = False) -> list[Bet]:
    return [bet for keys in _each_bet(group) if (bet := read_bet(keys, scope, is_side_bet))]


def _read_bonuses(group: Keys | None, scope: Scope, names: Mapping[str, str]) -> Iterator[Bet]:
    for keys in _each_bet(group):
        figured_on = keys.read("on", partial(choose, choices=names), next(iter(names)))
        if bet := read_bet(keys, scope, figured_on=figured_on or next(iter(names))):
            yield bet


def _each_bet(group: Keys | None) -> Iterator[Keys]:
    nodes = [each for each in (group.children() if group else ()) if str(each.value).lower() not in NOTHING[1:]]
    for number, node in enumerate(nodes):
        assert group is not None
        if number == MAX_BETS:
            group.add_error(node, f"is one bet too many; a game has at most {MAX_BETS}")
            return
        if isinstance(node.value, dict):
            yield Keys(node, group.problems)
        else:
            group.add_error(node, "takes keys and values; write 'lines:' below it, with a line for each winning hand")


def _check_bets(keys: Keys, definition: Definition) -> None:
    taken, paytables = {*_RESERVED, squash(definition.main_wager_name)}, dict[str | None, Bet]()
    taken |= {"shoe", "split", "playerbet"} if definition.drawing else set()
    taken -= {
        squash(bet.name) for bet in definition.bets if bet.name == definition.main_wager_name == definition.base_bet
    }
    dealt = sum(definition.cards.values()) + (definition.max_seats - 1) * definition.cards[PLAYER]
    for number, bet in enumerate(definition.bets):
        candidates = (keys.node.along((group, bet.name))[-1] for group in ("side_bets", "bonuses", "bets"))
        node = next((each for each in candidates if squash(each.key) == squash(bet.name)), keys.node)
        if squash(bet.name) in taken or bet.name.endswith("_paid"):
            keys.add_error(node, "this name is already that of a bet, or of a column of a log; choose another")
        elif bet.paytable and not _may_share_a_paytable(bet, paytables.setdefault(bet.paytable, bet)):
            advice = "give each its own, since only the game's own bets may share one, and they need the same lines"
            keys.add_error(node, f"another bet has the paytable {bet.paytable}; {advice}")
        elif number == MAX_BETS:
            keys.add_error(node, f"is one bet too many; a game has at most {MAX_BETS}, with those that it comes with")
        elif (bet.extra_cards or not number) and not definition.drawing and dealt + bet.extra_cards > DECK_SIZE:
            needed = f"{counted(definition.max_seats, 'seat')} would need {dealt + bet.extra_cards} cards"
            where = node.child("extra_cards") or keys.node.child("cards") or node
            keys.add_error(where, f"{needed}, and the deck has {DECK_SIZE}; deal fewer")
        taken.add(squash(bet.name))


def _may_share_a_paytable(bet: Bet, first: Bet) -> bool:
    are_main_bets = not any(each.is_side_bet or each.figured_on for each in (bet, first))
    return bet is first or (are_main_bets and bet.lines == first.lines)


def _read_decision(keys: Keys, scope: Scope, names: Mapping[str, str]) -> Decision:
    sees = read_positions(keys, keys.items(keys.child("sees", "[player]")), scope.groups)
    nodes = keys.items(keys.child("choices", "[fold, {bet: play, times: 1}]"))
    keys.reject_unknown_keys()
    choices = [each for node in nodes for each in _read_choices(Keys(node, keys.problems), scope, names, sees)]
    if choices and all(choice.when for choice in choices):
        keys.add_error(keys.node, "every choice here has a 'when', so some hands would have none; add fold or check")
    if len(choices := list(dict.fromkeys(choices))) > _MAX_CHOICES:
        keys.add_error(keys.node, f"this decision has {len(choices)} choices, and the limit is {_MAX_CHOICES}")
    return Decision(sees, tuple(choices))


def _read_choices(keys: Keys, scope: Scope, names: Mapping[str, str], sees: tuple[Position, ...]) -> list[Choice]:
    """A bet that may be of several sizes is a choice for each."""
    if not isinstance(keys.node.value, dict):
        plain = keys.parse(keys.node, partial(choose, choices={"fold": Choice(folds=True), "check": Choice()}))
        return [plain] if plain else []
    parse_name, when, words = partial(choose, choices=names), None, ""
    withdrawn = keys.read("withdraw", parse_name)
    name = withdrawn or keys.read("bet", parse_name, None if keys.child("withdraw") else "play")
    ranges = [(0, 0)] if withdrawn else keys.read_each("times", _parse_times) or [(1, 1)]
    if group := keys.group("when"):
        when, words = read_conditions(group, replace(scope, cards=tuple(each for each in sees if each[0] != DEALER)))
        if when.needs_showdown or not when.positions <= set(sees):
            keys.add_error(group.node, "asks about cards that the player has not seen; keep to those under 'sees'")
    is_last = bool(keys.flag("last"))
    keys.reject_blank_keys()
    keys.reject_unknown_keys()
    sizes = sorted({times for low, high in ranges for times in range(low, high + 1)})
    return [Choice(False, name, times, is_last, when, words) for times in sizes]


def _parse_times(text: str) -> tuple[int, int]:
    low, high = parse_range(text)
    if low < 1 or high > _MAX_TIMES:
        raise ValueError(f"{quoted(text)} is out of range; a bet is from 1 to {_MAX_TIMES} times the opening bet")
    return low, high


def _check_decisions(keys: Keys, definition: Definition) -> None:
    node, decisions = keys.child("decisions") or keys.node, definition.decisions
    if prod(len(each.choices) for each in decisions) > _MAX_PATHS:
        keys.add_error(node, f"there are more than {_MAX_PATHS} ways to play a hand; offer fewer choices")
        keys.problems.raise_any()
    for number, decision in enumerate(decisions[:-1], 1):
        if all(choice.folds or choice.is_last for choice in decision.choices):
            advice = f"each choice of decision {number} is a fold or is last; add a check, or remove what follows"
            keys.add_error(keys.items(node)[number], f"decision {number + 1} is never reached: {advice}")
    choices = [choice for each in decisions for choice in each.choices if choice.bet]
    if any(choice.bet == definition.base_bet for choice in choices):
        keys.add_error(node, f"{definition.base_bet} is the unit of the house edge, so no choice may change it")
    for choice in (each for each in choices if not each.times and each.bet not in definition.opening_bets):
        keys.add_error(node, f"{choice.bet} is no opening bet, so it cannot be withdrawn")
    placed = {*definition.opening_bets, *(choice.bet for choice in choices)}
    for bet in (each for each in definition.bets if each.spot.takes_stake and not each.is_side_bet):
        if bet.name not in placed:
            where = keys.node.along(("bets", bet.name))[-1]
            keys.add_error(where, "is never placed; name it under opening_bets, or in a choice of a decision")


def read_examples(items: Sequence[Keys], definition: Definition, currency: Currency) -> tuple[Example, ...]:
    """The worked hands of a definition or a config."""
    if len(items) > MAX_EXAMPLES:
        items[0].add_error(items[MAX_EXAMPLES].node, f"examples: there are more than {MAX_EXAMPLES}; keep fewer")
        return ()
    return tuple(_read_example(keys, definition, currency) for keys in items)


def _read_example(keys: Keys, definition: Definition, currency: Currency) -> Example:
    drawing, hands = definition.drawing, list[DrawnHand]()
    deal = {
        group: cards
        for group in (drawing.shared_groups if drawing else definition.groups)
        if (cards := keys.read(group, partial(parse_group, definition=definition, group=group)))
    }
    if drawing:
        written_hands, actions = (keys.read(name, str) or "" for name in (PLAYER, "action"))
        try:
            hands = parse_hands(written_hands, actions, definition)
        except ValueError as error:
            keys.add_error(keys.node, str(error))
    elif twice := repeated_cards(deal):
        keys.add_error(keys.node, f"this example deals {twice} twice; check the cards")
    bets = {}
    if written := keys.group("bets", "{ante: 10}"):
        staked = (bet.name for bet in definition.bets if bet.spot.takes_stake)
        bets = {name: units for name in staked if (units := written.read(name, currency.parse)) is not None}
        written.reject_unknown_keys()
    paytables: dict[str, dict[str, Pay]] = {}
    if written := keys.group("paytables"):
        for bet in (each for each in definition.bets if each.paytable):
            if lines := written.group(str(bet.paytable)):
                parse = partial(parse_pay, currency=currency)
                paytables[bet.name] = {each.key: pay for each in bet.lines if (pay := lines.read(each.key, parse))}
                lines.reject_unknown_keys()
        written.reject_unknown_keys()
    action = (None if drawing else keys.read("action", partial(choose_member, choices=Action))) or Action.PLAY
    meter, net = keys.read("meter", currency.parse), keys.read("net", partial(_parse_net, currency=currency), "10")
    keys.reject_unknown_keys()
    return Example(deal, bets, action, paytables, meter, net or 0, keys.node, tuple(hands))


def _parse_net(text: str, currency: Currency) -> int:
    digits = text.strip()
    return -currency.parse(digits[1:]) if digits.startswith(("-", "\u2212")) else currency.parse(digits)


def parse_hands(cards: str, actions: str, definition: Definition) -> list[DrawnHand]:
    """Read a seat's hands in a shoe game. Split hands, and their actions, are parted by slashes."""
    assert definition.drawing is not None
    known = {"play": "", **{str(each): str(each) for each in definition.drawing.actions}}
    hands = [
        parse_group(each, definition, PLAYER) for each in (cards.split("/") if definition.drawing.actions else [cards])
    ]
    taken = [choose(each.strip() or "play", known) for each in actions.split("/")]
    if taken != [""] and len(taken) != len(hands):
        raise ValueError(
            f"there are {counted(len(hands), 'hand')} and {counted(len(taken), 'action')}; give one for each"
        )
    return [DrawnHand(*each) for each in zip_longest(hands, taken, fillvalue="")]  # type: ignore[arg-type]


def parse_group(text: str, definition: Definition, group: str) -> tuple[int, ...]:
    """Read the cards of one group, of which a record may give as many as the game allows."""
    cards, sizes = parse_cards(text), definition.sizes_recorded(group)
    size = sizes[-1]
    if definition.drawing:
        if len(cards) not in sizes:
            raise ValueError(f"{quoted(text)} is not {sizes[0]} to {size} cards; write them in quotes, as in '5s Kc'")
        return cards
    if len(cards) not in sizes:
        example = format_cards(parse_cards("5s 5h Kc 9d 2c Ah 7d Js 3h Tc")[:size])
        raise ValueError(f"{quoted(text)} is not {cards_in_words(size)}; write them in quotes, as in '{example}'")
    if len(set(cards)) < len(cards):
        raise ValueError(f"{quoted(text)} holds a card twice; check the cards")
    return cards


def repeated_cards(deal: Mapping[str, Sequence[int]]) -> str:
    """The names of any cards that are in more than one group."""
    cards = [card for group in deal.values() for card in group]
    return format_cards(sorted({card for card in cards if cards.count(card) > 1}))
