from collections import Counter
from decimal import Decimal

import polars as pl
import pytest

import housesim
from housesim.cards.compiled_rankings import Category, category_of, pairs_strength, strength_of
from housesim.games import load_config
from housesim.games.poker.kernel.draws import cards_to_keep
from housesim.games.poker.kernel.state import Move
from housesim.games.poker.scripted_hand import card_set
from housesim.games.poker.simulator import CashTableSimulator
from housesim.games.poker.variants import VARIANTS
from tests.poker.support import cards, rules
from tests.support import simulate

pytestmark = pytest.mark.slow

STYLES = ("tight", "loose", "passive", "aggressive", "random")


def one_of_each(variant, hands=40_000, **changes):
    result = simulate({"extends": variant, "seats": [{"style": style} for style in STYLES], **changes}, hands)
    return {style.style: style for style in result.styles}


@pytest.mark.parametrize("variant", VARIANTS)
def test_the_styles_earn_their_names_and_beat_random_play(variant):
    tight, loose, passive, aggressive, random = one_of_each(variant).values()
    assert tight.played < loose.played < random.played
    assert passive.raised < loose.raised < tight.raised < aggressive.raised
    assert random.before_rake < -4 * random.standard_error


def test_a_config_can_change_a_style_or_make_its_own():
    styles = {
        "tight": {"plays": "5%", "raises": "5%"},
        "Calling Station": {"based_on": "passive", "plays": "100%", "bet_size": "150%"},
    }
    seats = [{"style": "Tight", "count": 3}, {"style": "calling station", "count": 3}]
    rock, station = simulate({"extends": "holdem", "styles": styles, "seats": seats}).styles
    assert (rock.played < 0.06, station.played > 0.7) == (True, True)


@pytest.mark.parametrize(
    ("variant", "held", "draws_left", "kept"),
    [
        ("draw", "5c6d7h8s9c", 1, "5c6d7h8s9c"),
        ("draw", "KcKd7h4s2c", 1, "KcKd"),
        ("draw", "KcKd4h4s2c", 1, "KcKd4h4s"),
        ("draw", "Kc9c7c4c2d", 1, "Kc9c7c4c"),
        ("draw", "5c6d7h8sKc", 1, "5c6d7h8s"),
        ("draw", "AcQd7h4s2c", 1, "AcQd"),
        ("triple-draw-27", "8c6d4h3s2c", 3, "8c6d4h3s2c"),
        ("triple-draw-27", "Tc6d4h3s2c", 3, "6d4h3s2c"),
        ("triple-draw-27", "Tc6d4h3s2c", 1, "Tc6d4h3s2c"),
        ("triple-draw-27", "7c5c4c3c2c", 3, "5c4c3c2c"),
        ("triple-draw-27", "AcKd7h2s2c", 2, "7h2c"),
        ("single-draw-27", "Jc8d4h3s2c", 1, "Jc8d4h3s2c"),
        ("triple-draw-a5", "AcKd7h2s2c", 2, "Ac7h2c"),
        ("triple-draw-a5", "Ac2c3c4c5c", 3, "Ac2c3c4c5c"),
        ("badugi", "Ac2d3h9s", 3, "Ac2d3h9s"),
        ("badugi", "Ac2d3hKs", 3, "Ac2d3h"),
        ("badugi", "Ac2c3dQd", 3, "Ac3d"),
    ],
)
def test_players_draw_sensibly(variant, held, draws_left, kept):
    assert cards_to_keep(cards(held), rules(variant), draws_left) == cards(kept)


def test_a_function_that_always_folds_loses_its_blinds_at_most():
    def folder(turn):
        return "fold"

    result = simulate({"extends": "holdem", "rake": "none"}, 600, players={2: folder})
    (style,) = (style for style in result.styles if style.style == "folder()")
    assert style.played == 0
    assert -25 <= style.after_rake < -20
    assert (result.python_seats, result.ledger.reconciled) == ([2], True)


def test_a_function_that_defers_to_its_style_changes_nothing():
    assert simulate("horse", 200, players={1: lambda turn: None}).ledger == simulate("horse", 200).ledger


def test_a_function_sees_its_own_cards_and_only_the_up_cards_of_others():
    turns = []
    simulate("stud", 1, players=dict.fromkeys(range(1, 9), turns.append))
    first = turns[0]
    assert (first.variant, first.street, first.must_bring_in, first.pot) == ("stud", 0, True, 8)
    assert (first.min_raise_to, first.max_raise_to, set(first.stacks.values())) == (10, 10, {Decimal(999)})
    assert first.up_cards[first.seat] == first.cards[2:]
    assert {len(up) for up in first.up_cards.values()} == {1}


def test_a_function_can_raise():
    def shove(turn):
        return ("raise", turn.max_raise_to) if turn.max_raise_to else "call"

    assert simulate("holdem", 300, players={1: shove}).styles[0].raised > 0.8


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (("raise", 3), r"is to at least \$4.00"),
        (("raise", "4.50"), "chips of"),
        ("check", r"there is \$2.00 to call"),
        ("raise", "a bet is answered with"),
        ("cal", "did you mean call"),
    ],
)
def test_an_illegal_answer_is_explained(answer, reason):
    with pytest.raises(housesim.InputError, match=f"seat [1-6], hand 1: .*{reason}"):
        simulate("holdem", 10, players=dict.fromkeys(range(1, 7), lambda turn: answer))


@pytest.mark.parametrize(
    ("config", "players"), [("holdem", {7: print}), ("holdem", {1: "tight"}), ("massachusetts", {1: print})]
)
def test_players_that_cannot_be_seated(config, players):
    with pytest.raises(housesim.InputError, match="players: "):
        simulate(config, 10, players=players)


def later_moves(variant, hands):
    """Each bet, call or fold after the first street, with the category of the player's hand and of the board."""
    settings, recorded = load_config(variant).game.settings, []
    CashTableSimulator(settings, {}, recorded.extend).open_chunk(1, 0).play(hands)
    game = rules(variant)
    for hand in recorded:
        held, board = [0] * len(hand.seats), 0
        for move, player, value in hand.moves:
            if move == Move.DEAL:
                held[player] |= card_set([value])
            elif move == Move.DEAL_BOARD:
                board |= card_set([value])
            elif (held[player] | board).bit_count() >= 5 and move <= Move.RAISE:
                yield (
                    Move(move),
                    category_of(strength_of(held[player], board, game)),
                    category_of(pairs_strength(board)),
                )


@pytest.mark.parametrize("variant", ["holdem", "stud"])
def test_nobody_folds_four_of_a_kind_or_a_straight_flush(variant):
    moves = Counter(
        move for move, own, shared in later_moves(variant, 40_000) if own >= Category.FOUR_OF_A_KIND > shared
    )
    assert moves[Move.FOLD] == 0
    assert moves[Move.RAISE] > 50


def test_a_run_with_a_function_is_replayed_with_it():
    players = {1: lambda turn: "call"}
    housesim.run("holdem", hands=50, players=players, out="run", log="hands.csv")
    logged = pl.read_csv("hands.csv")["seat_1_net"][49]
    assert [seat.net for seat in housesim.replay("run", hand=50, players=players).seats if seat.seat == 1] == [logged]


@pytest.mark.parametrize("variant", ["holdem", "omaha-8", "stud", "razz", "triple-draw-27", "single-draw-27"])
def test_an_audit_finds_every_move_of_every_style_legal(variant):
    """The kernel does not vet these moves as they are made. Short stacks make the awkward cases common."""
    seats = [{"style": style, "buy_in": 9 + 4 * seat} for seat, style in enumerate(STYLES)]
    simulate({"extends": variant, "seats": seats, "buy_in": {"min": 9, "max": 200}}, 1500, log="hands.phhs")
    audit = housesim.audit("hands.phhs", report=False)
    assert (audit.status, audit.records.checked) == ("pass", 1500)
