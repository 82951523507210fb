import json

import pytest

import housesim
from housesim.engine import statistics
from tests.engine.test_interruption import interrupted_at
from tests.support import massachusetts, seat

pytestmark = pytest.mark.slow

Z = 1.959964


def test_it_deals_what_the_published_deviation_asks_for_and_says_so_first(cli, write):
    config = write("ante.yaml", "extends: massachusetts\nseats: [{bets: {ante: 5}}]\n")
    code, out, errors = cli("run", config, "--precision", "0.1%", "--json", "--out", "run")
    # The Ante and Play have a standard deviation of 1.64: (1.96 x 1.64 / 0.001) squared is 10.3 million.
    assert (code, json.loads(out)["hands"]) == (0, 10_400_000)
    assert "within ±0.1% at 95% takes 10,400,000 hands: about" in errors
    assert housesim.verify("run").ok


def test_every_wager_reaches_it():
    wagers = housesim.run("massachusetts", precision=0.002, report=False).wagers
    assert 0.00198 < max(Z * wager.standard_error for wager in wagers.values()) <= 0.002


def test_a_loose_precision_still_deals_enough_for_the_interval_to_hold():
    result = housesim.run(massachusetts(seats=[seat(pair_plus=1)]), precision="50%", report=False)
    assert result.wagers.pair_plus.verdict == "agrees"


@pytest.mark.parametrize("allowance", [1.5, 0.5], ids=["at once", "after falling short"])
def test_a_measured_figure_reaches_it_too(monkeypatch, allowance):
    allowances = iter([allowance, 1.5, 1.5, 1.5])
    count_for = statistics.MarginOfError.count_for

    def allowing(self, half_width):
        monkeypatch.setattr(statistics, "_ALLOWANCE", next(allowances))
        return count_for(self, half_width)

    monkeypatch.setattr(statistics.MarginOfError, "count_for", allowing)
    length = housesim.run("thousand-points", precision="1%").matches.length
    assert 0.006 < Z * length.standard_error / length.mean <= 0.01


def test_in_poker_it_is_a_share_of_the_take_or_of_the_duration():
    rake = housesim.run("holdem", precision="0.5%", report=False).rake
    assert 0.003 < Z * rake.standard_errors.per_hand / float(rake.per_hand) <= 0.005
    hours = housesim.run("sit-and-go", precision="2%", report=False).tournament.milestones.finish.hours
    assert 0.012 < Z * hours.standard_error / hours.mean <= 0.02


def test_such_a_run_resumes():
    with interrupted_at(0.5):
        housesim.run("massachusetts", precision="1%", out="run")
    assert housesim.run("massachusetts", precision="1%", out="run", resume=True).resumed_from


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"precision": "0%"}, "never be reached"),
        ({"precision": "-1%"}, "negative"),
        ({"precision": "tight"}, "precision: 'tight'"),
        ({"precision": "1%", "hands": 5}, "leave out --hands"),
    ],
)
def test_mistakes(options, words):
    with pytest.raises(housesim.InputError, match=words):
        housesim.run("massachusetts", **options)
