import json
import statistics
from decimal import Decimal

import pandas as pd
import pytest

import housesim
from housesim.games.thousand_points import simulator
from tests.support import problems_in
from tests.thousand_points.support import deals_of, hubei, play, trump

pytestmark = pytest.mark.slow

SEATS = [f"seat_{seat}" for seat in range(1, 5)]


@pytest.mark.parametrize("name", ["thousand-points", "thousand-points-hubei"])
def test_a_bundled_config_runs_and_its_report_verifies(cli, name):
    code, out, _ = cli("run", name, "--events", "50", "--out", "run", "--format", "html,pdf,xlsx", "--json")
    result = json.loads(out)
    assert (code, result["events"], result["ledger"]["house_win"]) == (0, 50, "400.00")
    balances = {account: Decimal(balance) for account, balance in result["ledger"]["accounts"].items()}
    assert sum(balances[f"players:{seat}"] for seat in SEATS) == -400
    assert balances["table:settlements"] == 0
    assert housesim.verify("run").ok


def test_the_figures_are_those_of_the_logged_deals():
    result = play(trump(), 300, log="deals.csv")
    log = pd.read_csv("deals.csv")
    ends = log.dropna(subset="seat_fees")
    assert (result.hands, len(ends)) == (len(log), 300)
    made = (log.points >= log.bid).groupby(log.bid).agg(["size", "mean"])
    assert [(row.bid, row.deals, row.made_rate) for row in result.bids] == list(made.itertuples())
    assert {row.result: row.times for row in result.results if row.times} == log.result.value_counts().to_dict()
    assert result.matches.length.mean == pytest.approx(ends.deal.mean())
    assert result.matches.length.standard_deviation == pytest.approx(ends.deal.std())
    totals = ends[[f"{seat}_total" for seat in SEATS]]
    for seat, row in zip(SEATS, result.seats, strict=True):
        gain, net = totals[f"{seat}_total"] - totals.mean(axis=1), ends[f"{seat}_net"]
        assert (row.advantage, row.standard_error) == pytest.approx((gain.mean(), gain.sem()))
        assert (row.net, row.net_standard_error) == pytest.approx((net.mean(), net.sem()))
    scores = log[[f"{seat}_score" for seat in SEATS]].to_numpy()
    gains = scores[log.index, log.declarer - 1] - scores.mean(axis=1)
    roles = {row.role: row.advantage for row in result.roles}
    assert roles["declarer"] == pytest.approx(gains[log.partner.notna()].mean())
    assert roles["lone_declarer"] == pytest.approx(gains[log.partner.isna()].mean())
    nets = ends[[f"{seat}_net" for seat in SEATS]].stack() + 2
    settlements = {row.figure: row for row in result.matches.settlements}
    assert settlements["money_won"].mean == pytest.approx(nets[nets > 0].mean(), abs=0.01)
    assert settlements["money_owed"].most == pytest.approx(-nets.min())


def test_the_sweeps_are_those_of_the_logged_deals():
    result = play(hubei(), 20, log="deals.parquet")
    log = pd.read_parquet("deals.parquet")
    counted = pd.concat([log.result, log.sweep_1_3, log.sweep_2_4]).value_counts().to_dict()
    assert {row.result: row.times for row in result.results} == counted
    assert result.ledger.reconciled


def test_a_roles_standard_error_matches_its_spread_between_seeds():
    runs = [play(trump(), 60, seed=seed).roles[0] for seed in range(60)]
    spread = statistics.stdev(run.advantage for run in runs)
    assert 0.75 < spread / statistics.mean(run.standard_error for run in runs) < 1.3


def test_the_result_is_the_same_on_any_number_of_workers():
    one, two = (play(trump(), 2100, workers=workers).to_dict() for workers in (1, 2))
    assert one == two


@pytest.mark.parametrize(
    ("config", "field", "failures"),
    [
        (trump(), "purses", ["Seat 1"]),
        (trump(), "fee_box", ["Seat fees", "The players' loss"]),
        (trump(), "cards_counted", ["Cards dealt"]),
        (trump(), "taken", ["Card points dealt"]),
        (hubei(), "results", ["Card points less losses"]),
    ],
)
def test_one_unit_out_of_place_fails_the_reconciliation(monkeypatch, config, field, failures):
    tally_of = simulator.tally_of

    def tampered(outcomes, settings):
        outcomes[field].flat[0] += 1
        return tally_of(outcomes, settings)

    monkeypatch.setattr(simulator, "tally_of", tampered)
    result = play(config, 3)
    assert not result.ok
    assert [check.check for check in result.ledger.checks if not check.agrees] == failures


def test_a_match_that_nobody_can_win_is_cut_short_and_said_to_be():
    result = housesim.run(
        trump({"partners": "one-against-three", "bids": {"min": 80}}), events=2, format="html,pdf,xlsx"
    )
    assert (result.matches.cut_short, result.thrown_in, result.ledger.house_win) == (2, 4000, 16)
    assert "nobody reached 1,000 in 2,000 deals" in str(result)


def test_compare_names_the_setting_and_what_it_changes():
    result = housesim.compare(trump(), trump(rules={"match_points": 500}, seat_fee=3), hubei(), events=100)
    shorter, other_form = result.differences
    assert [rule.rule for rule in shorter.rules] == ["Match", "Seat fee"]
    assert (shorter.house_take, other_form.house_take) == (4, 0)
    assert shorter.deals < -10 * shorter.deals_standard_error
    assert "shortens a match" in result.summary[0]


@pytest.mark.parametrize("config", [trump(), hubei()])
def test_replay_shows_a_deal_trick_by_trick(config):
    housesim.run(config, events=3, out="run")
    deals = deals_of(config, 3)
    last = housesim.replay("run", hand=len(deals))
    assert last.to_dict() == housesim.replay("run", hand=f"3:{deals[-1].number}").to_dict()
    assert [row.points for row in last.tricks if row.winner] == [trick.points for trick in deals[-1].tricks]
    assert [row.total for row in last.scores] == deals[-1].totals
    assert sum(row.net for row in last.settlement) == -8
    for hand, message in [(len(deals) + 1, f"only {len(deals)} deals"), ("3:99", "match 3 had only"), ("4:1", "3")]:
        with pytest.raises(housesim.InputError, match=message):
            housesim.replay("run", hand=hand)


def test_replay_finds_a_match_in_a_later_chunk():
    housesim.run(trump(rules={"match_points": 1}), events=1003, out="run", log="deals.csv")
    logged = pd.read_csv("deals.csv").iloc[-1]
    assert housesim.replay("run", hand="1003:1").hands[0].cards == logged.seat_1_cards


@pytest.mark.parametrize(
    ("lines", "line", "message"),
    [
        ("seats: [{style: steady, count: 3}]", 2, "the game is for 4, not 3 players"),
        ("seats: [bold, bold, bold, bold, bold]", 2, "not 5 players"),
        ("seats: []", 2, "not 0 players"),
        ("players: 3", 2, "always for 4"),
        ("seats: [bold, bolt, bold, bold]", 2, "did you mean bold?"),
        ("trump:\n  bids:\n    max: 85", 4, "a bid of 85 cannot be made, since the deck holds 80"),
        ("trump:\n  bids:\n    min: 90", 4, "a bid of 90 cannot be made"),
        ("trump:\n  bids: {min: 60, max: 50}", 3, "the minimum, 60, is above the maximum, 50"),
        ("trump:\n  bids: {max: 35}", 3, "the minimum, 40, is above the maximum, 35"),
        ("trump:\n  bids: {min: 42}", 3, "write 40 or 45"),
        ("trump:\n  bids: {min: 0}", 3, "5"),
        ("trump:\n  bids: {step: 15}", 3, "steps of 15 from 40 never reach 80"),
        ("rules: {king: 7}", 2, "write 5 or 10"),
        ("partners: fixed", 2, "it belongs under trump"),
        ("stake_per_point: 1,000,001", 2, "at most $1,000,000.00"),
        ("seat_fee: -1", 2, "negative"),
    ],
)
def test_a_mistake_is_named_with_its_line(write, lines, line, message):
    (problem,) = problems_in(write("mine.yaml", f"extends: thousand-points\n{lines}\n"))
    assert (problem.file, problem.line) == ("mine.yaml", line)
    assert message in problem.message


def test_the_other_forms_settings_are_said_to_be_unused():
    (warning,) = play(trump(hubei={"jokers": "equal"}), 1).warnings
    assert "hubei: is not used" in warning


def test_commands_for_other_games_say_so(cli, write):
    for arguments, message in [
        (["edge", "thousand-points"], "no house edge"),
        (["run", "thousand-points", "--hands", "5"], "use --events"),
        (["audit", write("log.csv", "hand\n1\n"), "--rules", "thousand-points"], "audits no records"),
    ]:
        code, _, errors = cli(*arguments)
        assert code == 2
        assert message in errors


def test_a_rule_pack_can_rule_on_it_and_none_that_is_bundled_does(write):
    unknown = housesim.check("thousand-points", jurisdiction="massachusetts")
    assert [(check.id, check.status) for check in unknown.checks] == [("seat_fee", "not_checked")]
    rule = "{id: fee, game: thousand-points, kind: KIND, says: No fee., citation: Ours, evidence: primary"
    required = rule.replace("KIND", "setting") + ", setting: seat_fee, must_be: 0}"
    pack = write("ours.yaml", f"name: Ours\nrules: [{required}]\n")
    assert housesim.check("thousand-points", jurisdiction=pack).status == "fail"
    pack = write("wrong.yaml", f"name: Ours\nrules: [{rule.replace('KIND', 'jackpot-fund')}}}]\n")
    with pytest.raises(housesim.InputError, match="thousand-points has no such rule"):
        housesim.check("thousand-points", jurisdiction=pack)


@pytest.mark.parametrize(("config", "side"), [(trump(), 1), (trump({"partners": "fixed"}), 2), (hubei(), 2)])
def test_a_win_is_shared_only_between_rivals(config, side):
    totals = [deal.totals for deal in deals_of(config, 150) if deal.ends_match]
    tied = sum(each.count(max(each)) > side for each in totals)
    assert play(config, 150).matches.shared_win_rate == pytest.approx(tied / 150)


def test_the_report_says_what_its_hours_and_sweeps_count():
    alone = play(trump({"partners": "one-against-three"}), 5)
    assert f"No time is allowed for the {alone.thrown_in} deals thrown in" in str(alone)
    assert "sweep" not in str(alone)
    assert "If both sides are swept, it counts twice" in str(play(hubei(), 1))


def test_compare_claims_no_change_that_is_within_its_margin():
    result = housesim.compare(trump(), trump({"opener_if_in_kitty": "lowest-diamond"}), events=200)
    assert 0 < abs(result.differences[0].deals) < result.differences[0].deals_standard_error
    assert "no clear difference" in result.summary[0]


def test_compare_gives_no_hourly_take_where_no_deal_was_played():
    result = housesim.compare(trump(), trump({"bids": {"min": 80}}), events=1)
    assert "per table-hour cannot be compared" in result.summary[1]
