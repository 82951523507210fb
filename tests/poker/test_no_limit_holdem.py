"""The copy of the cash table's kernel that has the rules of no-limit hold'em as constants."""

import pytest

import housesim
from housesim.games.poker import simulator
from housesim.games.poker.kernel.cash_play import play_until
from housesim.games.poker.kernel.no_limit_holdem import kernel_for

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("config", "uses_the_copy"),
    [
        ("holdem", True),
        ("holdem-jackpot", True),
        ("holdem-time-charge", True),
        ({"extends": "holdem", "table": {"mean_stay": 20, "mean_vacancy": 10}}, True),
        ({"extends": "holdem", "seats": [{"style": "loose", "count": 9}]}, True),
        ({"extends": "holdem", "betting": "pot-limit"}, False),
        ({"extends": "holdem", "seats": [{"style": "tight"}, {"style": "random"}]}, False),
        ("short-deck", False),
        ("omaha", False),
        ("single-draw-27", False),
        ("horse", False),
    ],
)
def test_the_copy_is_used_where_it_fits_and_plays_as_the_general_kernel_does(monkeypatch, config, uses_the_copy):
    def result_with(choose_kernel):
        monkeypatch.setattr(simulator, "kernel_for", choose_kernel)
        return housesim.run(config, hands=20_000, report=False).to_dict()

    def choose_and_check(table):
        assert (kernel_for(table) is not play_until) == uses_the_copy
        return kernel_for(table)

    assert result_with(choose_and_check) == result_with(lambda table: play_until)
