"""Every bundled game, played at a full table of short stacks with random legal moves."""

from functools import cache

import pytest

from housesim.core.money import USD
from housesim.games import load_config
from housesim.games.poker.hand_log import phh_action, steps_of
from housesim.games.poker.kernel.state import Move
from housesim.games.poker.kernel_inputs import rake_of, rules_of
from housesim.games.poker.scripted_hand import ScriptedHand, play_action
from housesim.games.poker.simulator import CashTableSimulator
from tests.poker.support import BUNDLED
from tests.support import simulate

pytestmark = pytest.mark.slow

pytestmark = pytest.mark.parametrize("name", BUNDLED)


def random_table(name):
    seats = min(variant.max_seats for variant in load_config(name).game.settings.variant)
    table = {"rebuy_below": 1, "mean_stay": 30, "mean_vacancy": 10, "sitting_hands": 1000}
    return {
        "extends": name,
        "seats": [{"style": "random", "count": seats}],
        "buy_in": {"min": 20, "max": 87},
        "table": table,
    }


@cache
def played(name):
    settings, hands = load_config(random_table(name)).game.settings, []
    CashTableSimulator(settings, {}, hands.extend).open_chunk(1, 0).play(1000)
    return settings, hands


def test_chips_are_conserved_and_whole_and_no_stack_is_negative(name):
    settings, hands = played(name)
    for hand in hands:
        assert sum(hand.starting_stacks) == sum(hand.finishing_stacks) + hand.rake + hand.jackpot_drop
        assert sum(hand.winnings) + hand.rake + hand.jackpot_drop == hand.pot
        assert min(hand.starting_stacks) > 0 <= min(hand.finishing_stacks)
        assert all(stack % settings.chip == 0 for stack in hand.finishing_stacks)
        for start, finish in zip(hand.starting_stacks, hand.finishing_stacks, strict=True):
            assert finish <= sum(min(start, other) for other in hand.starting_stacks), (
                "nobody wins more than he matched"
            )


def test_no_card_is_in_two_places(name):
    settings, hands = played(name)
    for hand in hands:
        variant = settings.variant[hand.variant]
        places, just_discarded, dealt = {}, {}, []
        for move, player, cards, _ in steps_of(hand, variant):
            if move in (Move.DEAL, Move.DEAL_BOARD):
                assert not set(cards) & {*places, *just_discarded.pop(player, ())}
                places |= dict.fromkeys(cards, player if move is Move.DEAL else "board")
                dealt += cards
            elif move is Move.DISCARD:
                just_discarded[player] = cards
                assert {places.pop(card) for card in cards} <= {player}
            elif move is Move.FOLD:
                places = {card: place for card, place in places.items() if place != player}
        # The muck comes back only in a draw, and only after the stub, less three burns, has run out.
        before_any_reshuffle = dealt[:49] if variant.has_draws else dealt
        assert len(set(before_any_reshuffle)) == len(before_any_reshuffle)


def test_the_logged_actions_are_legal_and_settle_the_same(name):
    settings, hands = played(name)
    for hand in hands[:150]:
        variant = settings.variant[hand.variant]
        given = ScriptedHand(rules_of(settings, variant), USD, hand.starting_stacks, hand.antes, hand.blinds)
        for step in steps_of(hand, variant):
            action = phh_action(step, lambda units: str(USD.decimal(units)))
            play_action(given, action, USD)
        given.settle(rake_of(settings))
        assert given.stacks == hand.finishing_stacks


def test_the_same_seed_gives_the_same_reconciled_result_with_any_workers(name):
    one, three = (simulate(random_table(name), 5_500, workers=workers) for workers in (1, 3))
    assert one.to_dict() == three.to_dict()
    assert one.ledger.reconciled
    assert one.ledger.accounts != simulate(random_table(name), 5_500, seed=2).ledger.accounts


def test_a_showdown_has_the_variants_own_number_of_cards(name):
    settings, hands = played(name)
    for hand in hands:
        variant = settings.variant[hand.variant]
        steps = steps_of(hand, variant)
        board = sum(len(step.cards) for step in steps if step.move is Move.DEAL_BOARD)
        shown = {step.player: len(step.cards) for step in steps if step.move is Move.SHOW}
        own, common = sum(each.down + each.up for each in variant.streets), sum(each.board for each in variant.streets)
        allowed = {(own, common), *([(6, 1)] if variant.is_stud else [])}
        assert {(cards, board) for cards in shown.values()} <= allowed
