"""Reads one hand that a user wants settled."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from housesim.banked.changes import Surroundings
from housesim.banked.table import GivenHand
from housesim.banked.wagers import Bets
from housesim.core.cards import format_cards, parse_cards
from housesim.core.errors import Problem, Problems
from housesim.core.words import choose, choose_member, quoted, squash
from housesim.games.three_card_poker.hands import HAND_SIZE, SPADE_ROYAL, all_hands, number_of_sorted
from housesim.games.three_card_poker.outcomes import Action, Outcome, Showdown, showdown_of
from housesim.games.three_card_poker.settings import SeatBets, Settings
from housesim.games.three_card_poker.settlement import (
    ANTE,
    JACKPOT,
    PLAY,
    PRIME,
    SIDE_WAGERS,
    SIX_CARD_BONUS,
    broken_betting_rules,
    envied_hand,
    given_up,
)
from housesim.games.three_card_poker.six_cards import Colors, SixCardHand, colors_of, six_card_hand_of, six_card_tables
from housesim.games.three_card_poker.strategy import qualifier_strength
from housesim.games.three_card_poker.wording import hand_name


def read_hand(
    player: str, dealer: str | None, bets: Mapping[str, str], action: str, settings: Settings
) -> GivenHand[Outcome]:
    problems = Problems()
    own = problems.parse("player", _parse_hand, player) or ()
    dealers = () if dealer is None else problems.parse("dealer", _parse_hand, dealer) or ()
    chosen = problems.parse("action", partial(choose_member, choices=Action), action)
    placed = _read_bets(bets, chosen, settings, problems)
    if twice := set(own) & set(dealers):
        problems.add(Problem(f"the player and the dealer both hold {format_cards(sorted(twice))}; check the cards"))
    if dealer is None and chosen is Action.PLAY and ANTE.name in placed:
        problems.add(Problem("dealer: a played hand needs the dealer's cards; give them, as in 'Js 8h 4c'"))
    elif dealer is None and chosen and own:
        problems.add(*_side_bets_without_dealer(own, chosen, placed, settings))
    problems.raise_any()
    assert chosen is not None

    hands = all_hands()
    strength = hands.strength_of_cards(own)
    facts = {"player": _in_words(own, settings)}
    number, tables = number_of_sorted(*sorted(own)), six_card_tables()
    showdown, six_cards, colors = None, None, None if tables.color[number] else Colors.MIXED
    if dealers:
        facts["dealer"] = _in_words(dealers, settings)
        showdown = Showdown(showdown_of(strength, hands.strength_of_cards(dealers), qualifier_strength(settings)))
        against = number_of_sorted(*sorted(dealers))
        six_cards = SixCardHand(six_card_hand_of(number, against, tables))
        colors = Colors(colors_of(number, against, tables))
    facts["action"] = chosen.value
    broken = broken_betting_rules(placed, settings)
    warnings = [f"{wager}: {fault}; it is settled as placed" for wager, fault, _ in broken]
    outcome = Outcome(hands.rankings[strength][0], chosen, showdown, six_cards, colors, number == SPADE_ROYAL)
    if (progressive := settings.rules.progressive) and envied_hand(outcome, placed, settings) == JACKPOT:
        outcome = replace(outcome, surroundings=Surroundings(meter=progressive.meter))
        if progressive.meter is None:
            warnings.append("progressive: the meter is taken at its seed; set rules.progressive.meter to its reading")
    return GivenHand(outcome, placed, facts, warnings)


def _side_bets_without_dealer(own: tuple[int, ...], action: Action, bets: Bets, settings: Settings) -> list[Problem]:
    is_one_color = six_card_tables().color[number_of_sorted(*sorted(own))]
    return [
        Problem(f"dealer: the {spot.label} turns on the dealer's cards; give them, as in 'Js 8h 4c'")
        for spot in ((SIX_CARD_BONUS, PRIME) if is_one_color else (SIX_CARD_BONUS,))
        if spot.name in bets and not given_up(spot, action, ANTE.name in bets, settings)
    ]


def _parse_hand(text: str) -> tuple[int, ...]:
    cards = parse_cards(text)
    if len(cards) != HAND_SIZE:
        raise ValueError(f"{quoted(text)} is not three cards; write them in quotes, as in '5s 5h Kc'")
    if len(set(cards)) != HAND_SIZE:
        raise ValueError(f"{quoted(text)} holds a card twice; check the cards")
    return cards


def _read_bets(
    bets: Mapping[str, str], action: Action | None, settings: Settings, problems: Problems
) -> dict[str, int]:
    names = {name: name for name in (*SeatBets.model_fields, PLAY.name)}
    mistakes_before = len(problems.found)
    amounts: dict[str, int] = {}
    for written, amount in bets.items():
        if squash(written) == "antebonus":
            problems.add(Problem(f"bet: {SeatBets.advice['antebonus']}"))
        elif (name := problems.parse("bet", partial(choose, choices=names), written)) in amounts:
            problems.add(Problem(f"bet: {name} is given twice; keep one"))
        elif name:
            amounts[name] = problems.parse(f"bet {name}", settings.currency.parse, amount) or 0
    play = amounts.pop(PLAY.name, None)
    placed = {name: units for name, units in amounts.items() if units}
    if len(problems.found) == mistakes_before:
        if not placed:
            problems.add(Problem("bet: nothing is bet; give at least one, as in ante=100"))
        elif play not in (None, placed.get(ANTE.name, 0) if action is Action.PLAY else 0):
            problems.add(
                Problem("bet play: the Play equals the Ante, and is placed only on a played hand; leave it out")
            )
    for wager in SIDE_WAGERS:
        if wager.name in placed and settings.paytables.of(wager.name) is None:
            lack = f"this config has no {wager.label} paytable"
            problems.add(Problem(f"bet {wager.name}: {lack}; add one, or leave the bet out"))
    return placed


def _in_words(cards: tuple[int, ...], settings: Settings) -> str:
    hands = all_hands()
    category, _ = hands.rankings[hands.strength_of_cards(cards)]
    return f"{format_cards(cards)} ({hand_name(category, settings).lower()})"
