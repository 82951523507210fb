"""A number that may be a fraction or a percentage."""

import pytest

import housesim


@pytest.mark.parametrize(
    ("config", "key"),
    [("massachusetts", "audit.house_edges.Roulette"), ("tournament-bounty", "tournament.bounty.cash_share")],
)
def test_it_is_refused_without_its_sign(config, key):
    with pytest.raises(housesim.InputError, match="write it with its % sign"):
        housesim.run(config, overrides={key: "0.5"}, report=False)
