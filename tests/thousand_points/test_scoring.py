"""Each row of both scoring tables, the order of the Hubei plays, and the settlement, worked from the rules."""

import pytest

from housesim.core.structs import new
from housesim.games.thousand_points.constants import TrumpResult
from housesim.games.thousand_points.kernel import hubei_deal, hubei_state
from housesim.games.thousand_points.kernel.hubei_state import ORDER, Cards, HubeiDeal, Options
from housesim.games.thousand_points.kernel.trump_deal import score_of
from housesim.games.thousand_points.settlement import settle
from housesim.games.thousand_points.simulator import hubei_rules_of
from tests.thousand_points.support import hubei, settings_of, trump


@pytest.mark.parametrize(
    ("bid", "points", "in_deck", "result", "score"),
    [
        pytest.param(50, 50, 80, TrumpResult.EXACT, 100, id="made exactly"),
        pytest.param(50, 65, 80, TrumpResult.PASSED, 115, id="passed by 15"),
        pytest.param(50, 80, 80, TrumpResult.EVERY_POINT, 200, id="every point"),
        pytest.param(80, 80, 80, TrumpResult.EVERY_POINT, 200, id="every point, as bid"),
        pytest.param(50, 80, 100, TrumpResult.PASSED, 130, id="80 is not every point when kings count 10"),
        pytest.param(50, 45, 80, TrumpResult.MISSED, 100, id="missed by 5"),
        pytest.param(60, 35, 80, TrumpResult.MISSED, 120, id="missed by 25"),
        pytest.param(40, 0, 80, TrumpResult.NOTHING, 200, id="nothing"),
    ],
)
def test_the_trump_games_scores(bid, points, in_deck, result, score):
    assert score_of(bid, points, in_deck) == (result, score)


@pytest.mark.parametrize(
    ("order", "points", "rules", "scores"),
    [
        pytest.param([1, 3, 2], [60, 100], {}, [60, 40], id="first and second"),
        pytest.param([1, 2, 3], [60, 100], {}, [60, 70], id="first and third"),
        pytest.param([1, 2, 4], [60, 100], {}, [60, 100], id="first and fourth"),
        pytest.param([2, 1, 3], [60, 100], {}, [60, 100], id="second and third"),
        pytest.param([4, 2], [100, 60], {}, [40, 60], id="first and second, for the other side"),
        pytest.param([1, 3, 2], [100, 60], {}, [100, -60], id="big sweep, at zero"),
        pytest.param([1, 3, 2], [140, 20], {}, [140, -100], id="big sweep, unable to cover the loss"),
        pytest.param([1, 2, 4], [0, 160], {}, [-60, 160], id="big sweep of the side that was first out"),
        pytest.param([1, 2, 3], [105, 55], {}, [105, -5], id="small sweep, at 25"),
        pytest.param([1, 2, 3], [100, 60], {}, [100, 30], id="no sweep at 30"),
        pytest.param([1, 2, 4], [105, 55], {"small_sweep_under": 60}, [105, 25], id="small sweep under 60"),
        pytest.param([1, 3, 2], [80, 80], {"losses": "paid-over"}, [170, -10], id="losses paid over"),
    ],
)
def test_the_hubei_forms_scores(order, points, rules, scores):
    deal = new(HubeiDeal, order=[seat - 1 for seat in order], gone_out=len(order), points=points)
    hubei_deal.score(hubei_rules_of(settings_of(hubei(rules))), deal)
    assert deal.line.scores.tolist() == scores * 2


def set_of(text):
    return hubei_state.set_of([*ORDER, "B", "R"].index(text[0]), len(text))


def test_each_hubei_play_beats_those_before_it_and_no_other():
    rules = hubei_rules_of(settings_of(hubei()))
    cutting = [*map(hubei_state.five_ten_king, (False, True)), *map(set_of, ["3333", "2222", "33333", "3" * 8])]
    kinds = [
        list(map(set_of, sets))
        for sets in (["3", "K", "A", "2", "B", "R"], ["33", "AA", "22", "BB", "RR"], ["333", "222"])
    ]
    for kind in kinds:
        ladder = [*kind, *cutting]
        for place, play in enumerate(ladder):
            assert [last for last in ladder if hubei_state.beats(rules, play, last)] == ladder[:place]
        others = [last for other in kinds if other is not kind for last in other]
        assert not any(hubei_state.beats(rules, play, last) for play in kind for last in others)


@pytest.mark.parametrize(
    ("jokers", "plays"), [(4 * len(ORDER) + 1, ["B", "BB"]), (4 * len(ORDER) + 4, ["B", "BB", "R", "RR"])]
)
def test_four_jokers_are_played_only_as_singles_and_pairs(jokers, plays):
    cards, options = 1 << 4 * len(ORDER) | 1 << jokers, new(Options)
    hubei_state.list_options(hubei_rules_of(settings_of(hubei())), new(Cards, one=cards, two=cards), 0, options)
    assert options.plays[: options.number].tolist() == list(map(set_of, plays))


def test_all_eight_of_a_rank_make_every_set_and_bomb():
    options = new(Options)
    hubei_state.list_options(hubei_rules_of(settings_of(hubei())), new(Cards, one=15, two=15), 0, options)
    assert options.plays[: options.number].tolist() == [set_of("3" * size) for size in range(1, 9)]


@pytest.mark.parametrize(
    ("scores", "stake", "tied", "cents"),
    [
        pytest.param([1010, 800, 500, 1000], "0.05", "share", [3650, -1050, -2550, -50], id="one leader"),
        pytest.param([1000, 700, 1000, 700], "0.05", "share", [1500, -1500, 1500, -1500], id="tied leaders"),
        pytest.param([1000, 700, 1000, 700], "0.05", "each-paid", [3000, -3000, 3000, -3000], id="each paid"),
        pytest.param([995, 1000, 1000, 1000], "0.01", "share", [-5, 2, 2, 1], id="odd cents"),
        pytest.param([1020, -60, 1020, -60], "1", "share", [108_000, -108_000] * 2, id="below zero"),
    ],
)
def test_each_other_player_owes_the_leader_the_difference(scores, stake, tied, cents):
    settled = settle(settings_of(trump(stake_per_point=stake, rules={"tied_leaders": tied})), scores)
    assert (settled.received - settled.paid).tolist() == [cents]
