"""Reads one hand that a user wants settled."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations

from housesim.banked.conditions import DEALER, PLAYER, Deal, DrawnHand, cards_of
from housesim.banked.definition import Action
from housesim.banked.definition_reader import parse_group, parse_hands
from housesim.banked.drawing import DrawingRules, Fault
from housesim.banked.rules import BrokenRule, Rules
from housesim.banked.settlement import (
    SINGLE_SEAT,
    CannotSettleError,
    SettlementContext,
    Situation,
    meter_won,
    settle,
    situation_of,
)
from housesim.banked.shoes.hands import read_hands, settle_hands
from housesim.banked.wagers import Payout, Stakes
from housesim.cards.deck import format_cards, parse_cards
from housesim.core.errors import InputError, Problem, Problems
from housesim.core.words import choose, choose_member, squash

_EXAMPLE_CARDS = parse_cards("Js 8h 4c 9d 2s Kh 6c 3d Th Qc")


@dataclass(frozen=True)
class SettledHand:
    """One seat's hand, with what became of each bet."""

    deal: Deal
    action: str
    payouts: Sequence[Payout]
    warnings: Sequence[str] = ()
    split_hands: Sequence[DrawnHand] = ()
    """Every hand, where the seat split. `deal` and `action` are then those of the first."""
    faults: Sequence[Fault] = ()


def settled_hands(
    rules: Rules, shared: Deal, hands: Sequence[DrawnHand], stakes: Stakes, context: SettlementContext = SINGLE_SEAT
) -> SettledHand:
    """Settle one seat of a shoe game from its cards. Raises CannotSettleError."""
    played, deal = read_hands(rules, shared, hands, stakes), {**shared, PLAYER: hands[0].cards}
    faults = [fault for hand in played for fault in hand.situation.faults if not fault.bet or stakes.get(fault.bet)]
    payouts, split = settle_hands(rules, played, stakes, context), hands if len(hands) > 1 else ()
    return SettledHand(deal, hands[0].action or Action.PLAY, payouts, (), split, list(dict.fromkeys(faults)))


def settle_given_hand(rules: Rules, cards: Mapping[str, str], bets: Mapping[str, str], action: str) -> SettledHand:
    """Settle a hand as a user wrote it, with the cards by group. Raises one InputError with every mistake."""
    if rules.drawing:
        return _settle_given_round(rules, rules.drawing, cards, bets, action)
    problems = Problems()
    deal = _read_cards(rules, cards, problems)
    chosen = problems.parse("action", partial(choose_member, choices=Action), action)
    placed = _read_bets(rules, bets, chosen, problems)
    if chosen and PLAYER in deal:
        situation = situation_of(rules, deal, placed)
        problems.add(*_lacking_cards(rules, situation, chosen, placed, cards, deal))
    problems.raise_any()
    assert chosen is not None
    broken = [*rules.broken_limits(placed), *rules.broken_stakes(placed, chosen, situation.disallowed_paths)]
    context, warnings = _meter(rules, situation, chosen, placed)
    return SettledHand(
        deal, chosen, settle(rules, situation, chosen, placed, context), [*map(_as_warning, broken), *warnings]
    )


def _as_warning(broken: BrokenRule) -> str:
    return f"{broken.bet}: {broken.reason}; it is settled as placed"


def _meter(rules: Rules, situation: Situation, action: Action, bets: Stakes) -> tuple[SettlementContext, list[str]]:
    """The meter's reading where the hand wins it, with a warning if the config gives none."""
    if not (rules.progressive and (meter := meter_won(rules, situation, action, bets))):
        return SINGLE_SEAT, []
    advice = f"{rules.progressive.name}: {meter.in_words} is taken at its seed; set {meter.key}.meter to its reading"
    return SettlementContext(meter=meter.reading), [advice] * (meter.reading is None)


def _settle_given_round(
    rules: Rules, drawing: DrawingRules, cards: Mapping[str, str], bets: Mapping[str, str], action: str
) -> SettledHand:
    problems = Problems()
    shared = _read_cards(rules, {group: text for group, text in cards.items() if group != PLAYER}, problems)
    read = partial(parse_hands, definition=rules.definition)
    hands = problems.parse(PLAYER, partial(read, actions=""), cards[PLAYER]) or []
    hands = hands and (problems.parse("action", partial(read, cards[PLAYER]), action) or [])
    placed: Stakes = {name: units for name, units in _read_bets(rules, bets, None, problems).items() if units}
    dealt = Counter(card for each in (*shared.values(), *(hand.cards for hand in hands)) for card in each)
    if extra := [card for card, times in dealt.items() if times > drawing.decks]:
        problems.add(Problem(f"{format_cards(extra)} is dealt more often than the shoe holds it; check the cards"))
    if not (placed or problems.found):
        problems.add(Problem(f"bet: nothing is bet; give at least one, as in {rules.base_bet.name}=100"))
    problems.raise_any()
    try:
        placed, first_action = drawing.stakes(placed, hands[0].action)
        hands[0] = hands[0]._replace(action=first_action)
        context, warnings = _meter(rules, read_hands(rules, shared, hands, placed)[0].situation, Action.PLAY, placed)
        settled = settled_hands(rules, shared, hands, placed, context)
    except CannotSettleError as error:
        raise InputError(
            f"{error.missing_group}: what is due turns on {cards_of(str(error.missing_group))}; give all of them"
        ) from None
    except ValueError as error:
        raise InputError(f"action: {error}") from None
    if contradictions := [Problem(f"action: {each.message}") for each in settled.faults if each.is_contradiction]:
        raise InputError(*contradictions)
    broken = map(_as_warning, (*rules.broken_limits(placed), *rules.broken_stakes(placed, Action.PLAY)))
    faults = (f"{each.message}; the hand is settled as it was dealt" for each in settled.faults)
    return replace(settled, warnings=[*broken, *faults, *warnings])


def _read_cards(rules: Rules, cards: Mapping[str, str], problems: Problems) -> Deal:
    groups, deal = rules.definition.groups, {}
    for group, text in cards.items():
        if group not in groups:
            problems.add(Problem(f"{group}: this game has no such cards; leave it out"))
        elif read := problems.parse(group, partial(parse_group, definition=rules.definition, group=group), text):
            deal[group] = read
    if rules.drawing:
        return deal
    for pair in combinations(deal, 2):
        if twice := set(deal[pair[0]]) & set(deal[pair[1]]):
            one, other = (f"the {each}" if each in (PLAYER, DEALER) else f"the {each} cards" for each in pair)
            problems.add(Problem(f"{one} and {other} both hold {format_cards(sorted(twice))}; check the cards"))
    return {} if len(set().union(*deal.values())) < sum(map(len, deal.values())) else deal


def _read_bets(rules: Rules, bets: Mapping[str, str], action: Action | None, problems: Problems) -> Stakes:
    names = {bet.name: bet.name for bet in rules.bets if bet.spot.takes_stake}
    bonuses, mistakes_before = {squash(bet.name): bet for bet in rules.bonuses}, len(problems.found)
    amounts: dict[str, int] = {}
    for written, amount in bets.items():
        if bonus := bonuses.get(squash(written)):
            problems.add(Problem(f"bet: {rules.why_not_placed(bonus)}"))
        elif (name := problems.parse("bet", partial(choose, choices=names), written)) in amounts:
            problems.add(Problem(f"bet: {name} is given twice; keep one"))
        elif name:
            amounts[name] = problems.parse(f"bet {name}", rules.currency.parse, amount) or 0
    for bet in (each for each in rules.side_bets if amounts.get(each.name) and not each.is_offered):
        problems.add(Problem(f"bet {bet.name}: this config has no {bet.label} paytable; add one, or leave the bet out"))
        del amounts[bet.name]
    if len(problems.found) == mistakes_before and action:
        if not any(amounts.get(bet.name) for bet in (rules.base_bet, *rules.side_bets)):
            problems.add(Problem(f"bet: nothing is bet; give at least one, as in {rules.base_bet.name}=100"))
        else:
            problems.attempt(partial(_check_stakes, rules, amounts, action))
    return {name: units for name, units in rules.with_stakes(amounts, action or Action.PLAY).items() if units}


def _check_stakes(rules: Rules, amounts: Stakes, action: Action) -> None:
    """The game's own bets must be those of one way to play the hand, and of only one."""
    if not rules.paths_with(action):
        raise InputError("action: this game has no fold; leave it out")
    opening = amounts.get(rules.base_bet.name, 0)
    given = [bet for bet in rules.main_bets if bet.name in amounts]
    stakes = (path.bets(opening) for path in rules.paths_with(action))
    fitting = [each for each in stakes if all(each.get(bet.name, 0) == amounts[bet.name] for bet in given)]
    if not fitting:
        bet = rules.bet(next(rules.broken_stakes(rules.with_stakes(amounts, action), action)).bet)
        is_ever_placed = any(bet.name in path.bets(1) for path in rules.paths_with(action))
        fault = rules.stake_in_words(bet) + ", and is placed only on a played hand" * (
            not is_ever_placed or not opening
        )
        raise InputError(f"bet {bet.name}: {fault}; leave it out or correct it")
    left_out = set(rules.definition.bets_set_by_decisions) - amounts.keys()
    fitting = [each for each in fitting if not left_out & each.keys()] or fitting
    if any(each != fitting[0] for each in fitting):
        bet = next(each for each in rules.main_bets if len({stake.get(each.name) for stake in fitting}) > 1)
        raise InputError(f"bet {bet.name}: {rules.stake_in_words(bet)}; give its amount, or the action fold")


def _lacking_cards(
    rules: Rules, situation: Situation, action: Action, bets: Stakes, given: Mapping[str, str], deal: Deal
) -> Iterator[Problem]:
    main = {name: units for name, units in bets.items() if not rules.bet(name).is_side_bet}
    for some in (main, *({rules.base_bet.name: 0, **main, name: bets[name]} for name in bets.keys() - main)):
        try:
            settle(rules, situation, action, some)
        except CannotSettleError as error:
            if error.bet is None:
                raise
            group, size = str(error.missing_group), rules.definition.groups[str(error.missing_group)]
            needs = f"the {error.bet.label} turns on" if error.bet.is_side_bet else "a played hand needs"
            size = error.bet.extra_cards if group not in rules.definition.cards else size
            if group not in given or group in deal:
                example = format_cards(_EXAMPLE_CARDS[:size])
                yield Problem(
                    f"{group}: {needs} {cards_of(group)}; give {'all of ' * (group in deal)}them, as in '{example}'"
                )
