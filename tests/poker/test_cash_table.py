from collections import Counter
from decimal import Decimal
from itertools import pairwise
from statistics import fmean, stdev

import pytest
from scipy.stats import chisquare

from housesim.games import load_config
from housesim.games.poker import results
from housesim.games.poker.hand_log import steps_of
from housesim.games.poker.kernel.simulated_hand import button_after
from housesim.games.poker.kernel.state import Move
from housesim.games.poker.simulator import CashTableSimulator
from housesim.ledger import Transfer
from tests.support import simulate

pytestmark = pytest.mark.slow


def holdem(**changes):
    return {"extends": "holdem", **changes}


def hands_of(config, count, players=None):
    hands = []
    CashTableSimulator(load_config(config).game.settings, players or {}, hands.extend).open_chunk(1, 0).play(count)
    return hands


def by_seat(hand, amounts):
    return dict(zip(hand.seats, amounts, strict=True))


def test_the_button_moves_one_seat_a_hand():
    buttons = [hand.seats[-1] for hand in hands_of("holdem", 20)]
    assert all(after == (before + 1) % 6 for before, after in pairwise(buttons))


@pytest.mark.parametrize("leaver", range(3))
@pytest.mark.parametrize("big_blind", range(3))
def test_when_three_players_become_two_nobody_posts_the_big_blind_twice_running(big_blind, leaver):
    button, next_big_blind = button_after(0b111 ^ 1 << leaver, big_blind)
    assert next_big_blind != big_blind
    assert {button, next_big_blind, leaver} == {0, 1, 2}


def test_seats_empty_and_fill_but_the_game_never_breaks():
    hands = hands_of(holdem(table={"mean_stay": 5, "mean_vacancy": 10}), 3000)
    assert {len(hand.seats) for hand in hands} == {2, 3, 4, 5, 6}
    big_blinds = [hand.seats[hand.last_blind] for hand in hands]
    assert all(before != after for before, after in pairwise(big_blinds))


def test_stacks_carry_over_until_a_rebuy():
    rebuys = 0
    for before, after in pairwise(hands_of(holdem(table={"mean_stay": "10M"}), 3000)):
        for seat, stack in by_seat(before, before.finishing_stacks).items():
            rebuys += stack < 4000
            assert by_seat(after, after.starting_stacks)[seat] == (stack if stack >= 4000 else 20000)
    assert rebuys > 10


def test_horse_plays_eight_hands_of_each_game_with_its_own_forced_bets():
    hands = hands_of("horse", 48)
    assert [hand.variant for hand in hands] == [game for game in (0, 1, 2, 3, 4, 0) for _ in range(8)]
    assert [(sum(hand.blinds), sum(hand.antes)) for hand in hands[:40:8]] == [(1500, 0)] * 2 + [(0, 800)] * 3


def test_a_straddle_is_posted_left_of_the_big_blind():
    (hand,) = hands_of(holdem(stakes={"straddle": 4}), 1)
    assert hand.blinds == [100, 200, 400, 0, 0, 0]
    assert next(player for move, player, _ in hand.moves if move != Move.DEAL) == 3


def test_every_card_is_as_likely_in_every_place():
    hands = hands_of("holdem", 20_000)
    chances = [chisquare(list(Counter(hand.moves[place][2] for hand in hands).values())).pvalue for place in range(12)]
    assert min(chances) > 0.001 / 12
    assert len({hand.moves[11][2] for hand in hands}) == 52


def test_a_reshuffle_leaves_out_the_discards_of_the_draw_in_progress():
    def draw_three(turn):
        return turn.cards[:3] if turn.is_draw else "call"

    variant = load_config("triple-draw-27").game.settings.variant[0]
    for hand in hands_of("triple-draw-27", 20, dict.fromkeys(range(1, 7), draw_three)):
        steps = [step for step in steps_of(hand, variant) if step.move in (Move.DEAL, Move.DISCARD)][6:]
        assert len(steps) == 36
        assert Move.DEAL_BOARD not in {move for move, _, _ in hand.moves}
        for start in (0, 12, 24):
            discarded, drawn = (
                {card for step in steps[at : at + 6] for card in step.cards} for at in (start, start + 6)
            )
            assert (len(discarded), len(drawn), discarded & drawn) == (18, 18, set())


def test_eight_badugi_players_can_all_draw_four():
    players = dict.fromkeys(range(1, 9), lambda turn: turn.cards if turn.is_draw else "call")
    result = simulate({"extends": "badugi", "seats": [{"count": 8}]}, 20, players=players)
    assert (result.play.showdown_rate, result.ledger.reconciled) == (1, True)


@pytest.mark.parametrize(
    ("rake", "hands", "total"),
    [
        ({"method": "per-hand", "fee": 1}, 1000, 6 * 1000),
        ({"method": "time", "fee": 6, "minutes": 30}, 1500, 6 * 6 * 100),
        ({"method": "time", "fee": 6, "minutes": 30}, 1501, 6 * 6 * 101),
        ({"method": "time", "fee": 5, "minutes": 25}, 1250, 6 * 5 * 100),
        ("none", 1000, 0),
    ],
)
def test_fees_are_what_the_clock_and_the_seats_make_them(rake, hands, total):
    result = simulate(holdem(rake=rake, table={"sitting_hands": 1000}), hands)
    assert (result.rake.total, result.rake.from_pots, result.ledger.house_win) == (total, 0, total)
    assert result.rake.standard_errors.per_hand == 0
    assert result.rake.per_hour == pytest.approx(30 * total / hands)
    assert result.rake.big_blinds_per_100 == pytest.approx(50 * total / hands)


def test_the_rake_figures_are_those_of_the_hands():
    hands, result = hands_of("holdem", 5000), simulate("holdem", 5000)
    flops = [any(move == Move.DEAL_BOARD for move, _, _ in hand.moves) for hand in hands]
    rakes = [min(5, hand.pot // 1000) * flop for hand, flop in zip(hands, flops, strict=True)]
    assert [hand.rake for hand in hands] == [100 * rake for rake in rakes]
    assert (result.rake.total, result.rake.cap_rate) == (sum(rakes), rakes.count(5) / 5000)
    assert result.rake.effective_rate == pytest.approx(100 * sum(rakes) / sum(hand.pot for hand in hands))
    assert result.play.flop_rate == fmean(flops)
    assert result.tables["rake_by_pot"]["hands"][0] == sum(hand.pot < 600 for hand in hands)


def test_before_the_rake_the_styles_results_cancel_and_after_it_they_pay_it():
    result = simulate("holdem-jackpot", 50_000)
    assert sum(style.before_rake * style.seats for style in result.styles) == pytest.approx(0, abs=1e-9)
    taken = float(result.rake.total + result.jackpot.closing) / 2 / 500
    assert sum(style.after_rake * style.seats for style in result.styles) == pytest.approx(-taken)


def test_the_standard_error_is_the_spread_between_runs():
    runs = [simulate("holdem", 20_000, seed=seed).rake for seed in range(40)]
    assert fmean(run.standard_errors.per_hand for run in runs) == pytest.approx(
        stdev(run.per_hand for run in runs), rel=0.25
    )


def test_a_bad_beat_pays_half_to_the_loser_and_a_quarter_each_to_the_winner_and_the_rest():
    fund, beats = 0, 0
    for hand in hands_of({"extends": "holdem-jackpot", "jackpot": {"bad_beat": "full house"}}, 20_000):
        fund += hand.jackpot_drop
        if (
            any(hand.jackpot_won)
            and sum(map(bool, hand.winnings)) == 1
            and hand.jackpot_won.count(max(hand.jackpot_won)) == 1
        ):
            beats += 1
            assert sorted(hand.jackpot_won) == [fund // 1600 * 100] * 4 + [fund // 400 * 100, fund // 200 * 100]
            assert hand.winnings[hand.jackpot_won.index(max(hand.jackpot_won))] == 0
        fund -= sum(hand.jackpot_won)
    assert beats > 10


def test_the_fund_is_owed_to_players_and_is_no_revenue():
    result = simulate("holdem-jackpot", 200_000)
    jackpot, ledger = result.jackpot, result.ledger
    assert jackpot.paid > 0
    assert ledger.accounts["jackpot:fund"] == jackpot.closing == jackpot.drop - jackpot.paid
    assert ledger.house_win == result.rake.total == ledger.accounts["house:rake"]


def test_asking_both_cards_to_play_makes_bad_beats_rarer():
    tables = (
        {"extends": "holdem-jackpot", "jackpot": {"bad_beat": "full house", "both_cards_play": both}}
        for both in (True, False)
    )
    strict, easy = (simulate(table, 50_000).jackpot.bad_beats for table in tables)
    assert 0 < strict < easy


def test_a_sitting_that_is_short_against_the_jackpots_cycle_is_pointed_out():
    assert "not long against" in str(simulate({"extends": "holdem-jackpot", "jackpot": {"bad_beat": "quads"}}, 5000))


@pytest.mark.parametrize(
    ("debit", "credit"),
    [
        ("table:pot", "house:rake"),
        ("house:rake", "jackpot:fund"),
        ("player:seat_1", "player:seat_2"),
        ("player:seat_1", "cashier:cash_outs"),
        ("cashier:buy_ins", "cashier:cash_outs"),
    ],
)
def test_one_cent_wrong_fails_the_reconciliation(monkeypatch, debit, credit):
    honest = results.post_counts

    def one_cent_wrong(*arguments):
        ledger = honest(*arguments)
        ledger.post(Transfer(debit, credit, 1, "a slip"))
        return ledger

    monkeypatch.setattr(results, "post_counts", one_cent_wrong)
    result = simulate("holdem-jackpot", 1000)
    assert not result.ok
    assert {abs(check.difference) for check in result.ledger.checks if not check.agrees} == {Decimal("0.01")}


def test_the_largest_stakes_stay_exact():
    stakes, buy_in = {"small_blind": 10**6, "big_blind": 2 * 10**6}, {"min": "10,000,000", "max": "10,000,000"}
    table = holdem(
        stakes=stakes,
        buy_in=buy_in,
        rake={"percent": 100, "cap": "none", "taken_from": "each-pot"},
        seats=[{"style": "random", "count": 10}],
    )
    result = simulate(table, 30_000)
    assert result.ledger.reconciled
    assert result.rake.effective_rate == pytest.approx(1, abs=0.01)


@pytest.mark.parametrize("seats", [2, 5, 6])
def test_a_mixed_game_shares_the_blinds_equally(seats):
    hands = hands_of({"extends": "horse", "seats": [{"count": seats}], "rules": {"hands_per_variant": 3}}, 450)
    posted = Counter(hand.seats[hand.last_blind] for hand in hands if any(hand.blinds))
    assert posted == dict.fromkeys(range(seats), 180 // seats)


def test_a_low_is_counted_only_at_a_showdown():
    table = {
        "extends": "omaha-8",
        "stakes": {"small_blind": 0},
        "seats": [{"count": 2}],
        "styles": {"tight": {"plays": "9%", "raises": "5%"}},
    }
    tally = CashTableSimulator(load_config(table).game.settings, {}).open_chunk(1, 0).play(20_000)
    assert 0 < tally["low_showdowns"][0] < tally["showdowns"][0]


def test_a_blind_that_stud_does_not_use_is_not_its_unit():
    plain, stray = (simulate({"extends": "stud", "stakes": stakes}, 1000).rake for stakes in ({}, {"big_blind": 1}))
    assert plain == stray
