"""Every house game through every command: each bundled config, and games and bets that a user might write."""

import json
from decimal import Decimal
from pathlib import Path

import polars as pl
import pytest
import yaml

import housesim
from housesim.config.lookup import BundledKind
from housesim.games import load_config
from tests.support import massachusetts, table_of

pytestmark = pytest.mark.slow

HANDS = 4_000
TWO_CARD_STUD = {
    "defines": "two-card-stud",
    "cards": {"player": 2, "dealer": 2},
    "ranking": "three-card",
    "dealer_qualifies": "9",
    "opening_bets": ["stake", "blind"],
    "decisions": [
        {
            "sees": ["player", "dealer 1"],
            "choices": ["fold", {"bet": "raise"}, {"bet": "raise", "times": 3, "when": {"hand": "pair"}}],
        }
    ],
    "bets": {
        "stake": {"lines": [{"dealer_qualifies": False, "pays": "push"}, {"result": "win", "pays": 1}]},
        "raise": {"lines": [{"result": "win", "pays": 1}, {"result": "tie", "pays": "push"}]},
        "blind": {"lines": [{"result": "lose", "pays": "lose"}, {"hand": "pair", "pays": 1.5}, {"pays": "push"}]},
    },
    "bonuses": {"aces": {"on": "stake", "lines": [{"ranks": "A-A", "pays": 5}]}},
    "side_bets": {"duo": {"lines": [{"hand": "pair", "pays": 8}, {"name": "Suited", "suited": True, "pays": 1}]}},
}
FIVE_CARDS = {
    "cards": ["player", "extra"],
    "extra_cards": 2,
    "ranking": "five-card",
    "lines": [
        {"name": "Big", "at_least": "straight", "pays": 40},
        {"name": "Small", "at_least": "two_pair", "pays": 6},
    ],
}
FOUR_CARD_DRAW = {
    "defines": "one-more",
    "cards": {"player": 3, "board": 1},
    "ranking": "four-card",
    "opening_bets": ["stake"],
    "decisions": [
        {"sees": ["player"], "choices": ["fold", "check", {"bet": "more", "times": 2, "when": {"at_least": "K"}}]}
    ],
    "bets": {
        "stake": {"lines": [{"at_least": "two_pair", "pays": 4}, {"hand": "pair", "pays": "push"}]},
        "more": {"lines": [{"at_least": "straight", "pays": 2.5}, {"at_least": "9-9", "pays": 1}]},
    },
    "side_bets": {"last": {"cards": "board", "lines": [{"name": "Ace", "ranks": "A", "pays": 10}]}},
}
HIGH_THREE = {
    "defines": "high-three",
    "cards": {"player": 3, "dealer": 4},
    "ranking": "three-card",
    "dealer_qualifies": "K",
    "opening_bets": ["stake", "blind"],
    "decisions": [{"sees": ["player", "dealer 1"], "choices": ["fold", {"bet": "raise", "times": "1..2"}]}],
    "bets": TWO_CARD_STUD["bets"],
    "side_bets": {"beat": {"cards": "loser", "lines": [{"name": "Big", "at_least": "flush", "pays": 30}]}},
}
CONFIGS = {
    **{name: {"extends": name} for name in BundledKind.CONFIGS.files() if hasattr(load_config(name).game, "table")},
    "a game of the user's": {"game": TWO_CARD_STUD, "seats": [{"bets": {"stake": 10, "duo": 5}, "count": 2}]},
    "a user's game with no dealer": {"game": FOUR_CARD_DRAW, "seats": [{"bets": {"stake": 10, "last": 5}, "count": 3}]},
    "a user's game of larger hands": {"game": HIGH_THREE, "seats": [{"bets": {"stake": 10, "beat": 5}, "count": 6}]},
    "a full blackjack table with a cut card": {
        "extends": "blackjack",
        "rules": {"decks": 2, "penetration": "65%", "surrender": "late", "hole_card": "none"},
        "seats": [
            {"bets": {"main": 15, "perfect_pairs": 5}, "insurance": "always"},
            {"bets": {"main": 10}, "count": 6},
        ],
    },
    "extra cards, forfeited and capped": massachusetts(
        side_bets={"five": FIVE_CARDS},
        rules={"on_fold": {"five": "forfeited"}, "payout_cap": 150, "limits": {"five": {"max": 5}}},
        seats=[{"bets": {"ante": 10, "five": 5}}],
    ),
}


@pytest.fixture(scope="module", params=CONFIGS)
def run(request, tmp_path_factory):
    """A config's file, and a run of it with a log."""
    folder = tmp_path_factory.mktemp("table")
    (path := folder / "table.yaml").write_text(yaml.safe_dump(CONFIGS[request.param], sort_keys=False))
    return path, housesim.run(path, hands=HANDS, log=folder / "hands.csv", out=folder / "run")


def rows_of(result):
    return pl.read_csv(result.log, infer_schema=False)


def test_edge_adds_up_and_is_what_the_run_is_checked_against(run):
    path, result = run
    seat = housesim.edge(path).seats[0]
    assert sum(each.probability_exact or each.probability for each in seat.distribution) == pytest.approx(1, abs=1e-12)
    assert seat.house_win_exact is None or sum(each.probability_exact for each in seat.distribution) == 1
    exact = {name: each.house_edge_exact for name, each in result.wagers.items()}
    if (progressive := table_of(path).progressive) and progressive.contested_meters:
        # A run's edge is the whole table's, which is exact. One seat is given that mean, and no fraction of its own.
        assert seat.wagers[progressive.bet.name].house_edge == float(exact[progressive.bet.name])
        exact[progressive.bet.name] = None
    assert {name: each.house_edge_exact for name, each in seat.wagers.items()} == exact
    assert (result.ok, result.ledger.reconciled, result.self_check.agrees) == (True, True, True)


def test_settle_and_replay_pay_what_the_log_has(run):
    path, result = run
    staked, log = [spot.name for spot in table_of(path).spots if spot.takes_stake], rows_of(result)
    if "split" in log.columns:
        log = log.filter(pl.len().over("hand", "seat") == 1)
    for row in log.unique("paid", keep="first", maintain_order=True)[:4].to_dicts():
        cards = {group: row.get(f"{group}_cards") for group in ("player", "dealer", "banker", "extra")}
        bets = {name: row.get(f"{name}_bet") or row[name] for name in staked}
        settled = housesim.settle(path, **cards, board=row.get("board"), bets=bets, action=row.get("action", "play"))
        replayed = housesim.replay(result.report.parent, hand=row["hand"]).seats[int(row["seat"]) - 1]
        recorded = housesim.replay(result.log, hand=row["hand"], rules=path).seats[int(row["seat"]) - 1]
        assert settled.returned == replayed.returned == recorded.returned == Decimal(row["paid"])


def test_an_audit_passes_the_log_and_finds_a_wrong_cent(run):
    path, result = run
    honest = housesim.audit(result.log, rules=path, report=False)
    assert (honest.status, honest.records.checked) == ("pass", rows_of(result).height)
    rows = rows_of(result).to_dicts()
    rows[77]["paid"] = str(Decimal(rows[77]["paid"]) + Decimal("0.01"))
    pl.DataFrame(rows).write_csv("wrong.csv")
    audit = housesim.audit("wrong.csv", rules=path)
    assert [(each.kind, each.line) for each in audit.findings] == [("overpaid", 79)]
    assert housesim.verify(audit.report.parent).status == "pass"


def test_verify_passes_the_run_and_fails_a_changed_cent(run):
    folder = run[1].report.parent
    assert housesim.verify(folder).status == "pass"
    stored = (folder / "result.json").read_text(encoding="utf-8")
    win = run[1].ledger.house_win
    (folder / "result.json").write_text(stored.replace(f'"{win}"', f'"{win + Decimal("0.01")}"'), encoding="utf-8")
    assert housesim.verify(folder).figures == "fail"
    (folder / "result.json").write_text(stored, encoding="utf-8")


def house_win(config):
    table = housesim.edge(config).table
    return table.house_win if table.house_win_exact is None else float(table.house_win_exact)


def _prices_another_shoe(path):
    other = {"extends": str(path), "rules": {"decks": 4}}
    (difference,) = housesim.compare(path, other, hands=HANDS, report=False).differences
    (effect,) = difference.rule_effects
    assert (effect.rule, [each.rule for each in difference.rules]) == ("decks", ["Decks"])
    assert 0 != effect.house_win == pytest.approx(house_win(other) - house_win(path))


def test_compare_prices_a_changed_rule(run):
    path, definition = run[0], table_of(run[0]).definition
    if definition.drawing:
        _prices_another_shoe(path)
        return
    ties = {"ties": "push" if definition.ties == "player" else "player"}
    rules, label = (ties, "Ties") if definition.has_dealer else ({"payout_cap": 50}, "Payout cap")
    one_seat = {} if definition.has_dealer else {"seats": [{"bets": {definition.base_bet: 10}}]}
    base, other = {"extends": str(path), **one_seat}, {"extends": str(path), "rules": rules, **one_seat}
    (difference,) = housesim.compare(base, other, hands=HANDS, report=False).differences
    before, after = (housesim.edge(each).table.house_win_exact for each in (base, other))
    assert difference.effects_exact == {"fold_rule": 0, "paytables": 0, "other_rules": after - before, "seats": 0}
    # Where a sheet spells out the bets' lines, those for a tie come and go with the rule.
    changed = [each.rule for each in difference.rules if "ties the dealer" not in each.base + each.config]
    assert (after < before, changed) == (rules == {"ties": "player"}, [label])
    assert after != before


def test_risk_expects_the_exact_win(run):
    shift = housesim.risk(run[0]).periods.shift
    assert shift.expected == pytest.approx(400 * house_win(run[0]))
    assert shift.worst < shift.low < shift.high


def edge_of(run, wager):
    figures = run[1].wagers[wager]
    return figures.house_edge_computed if figures.house_edge_exact is None else figures.house_edge_exact


def last_side_bet(path):
    """Or the game's own wager, if its only side bet is a progressive."""
    table = table_of(path)
    return [wager.name for wager in table.placed_wagers if not wager.spots[0].keeps_stake][-1]


def test_check_holds_a_side_bet_to_a_rule(run):
    path, wager = run[0], last_side_bet(run[0])
    edge = float(edge_of(run, wager))
    # With no minimum, a bet could be so small that the rounding of 3 to 2 decides its edge.
    limits = {f"rules.limits.{wager}.min": 10} if wager == "main" and run[1].game == "blackjack" else {}
    within, table = "pass", table_of(path)
    if table.payout_cap:
        # The limits allow only the seat's own bets. Other seats can still share the cap, so no maximum edge passes.
        bets = table.seat_bets[0].items()
        limits = {f"rules.limits.{x}.{end}": table.currency.decimal(bet) for x, bet in bets for end in ("min", "max")}
        within = "not_checked"
    for margin, status in ((0.01, within), (-0.01, "fail")):
        rule = {"id": "edge", "kind": "house-edge", "wager": wager, "max": f"{edge + margin:.2%}"}
        rule |= {"game": run[1].game, "says": "The edge is limited.", "citation": "House policy", "evidence": "primary"}
        result = housesim.check(path, jurisdiction={"name": "Ours", "rules": [rule]}, overrides=limits, report=False)
        assert [each.status for each in result.checks if each.id == "edge"] == [status]


def test_design_finds_a_paytable_that_has_the_edge_that_it_claims(run):
    path, wager = run[0], last_side_bet(run[0])
    rules = table_of(path).rules
    if rules.drawing and not rules.bet(wager).paytable:
        # A shoe game's own bets are set by its rules, so the table takes on a side bet that has a paytable.
        wager, seats = rules.bets[-1].name, [{"bets": {rules.bets[-1].name: 10}}]
        (path := Path("side-bet.yaml").absolute()).write_text(yaml.safe_dump({"extends": str(run[0]), "seats": seats}))
    edge = housesim.edge(path).seats[0].wagers[wager].house_edge_exact
    goal = (f"{float(edge) + 0.001:.2%}", f"{float(edge) + 0.3:.2%}")
    found = housesim.design(path, wager=wager, edge=goal, jurisdiction="none", top=1, out="found.yaml")
    config = {
        "extends": str(path),
        "paytables": {yaml.safe_load(Path("found.yaml").read_bytes())["wager"]: str(Path("found.yaml").absolute())},
    }
    assert housesim.edge(config).seats[0].wagers[wager].house_edge_exact == found.candidates[0].house_edge_exact > edge


def test_the_report_stands_alone(run):
    folder = run[1].report.parent
    again = housesim.run(folder / "resolved-config.yaml", report=False)
    assert (
        again.to_dict()["ledger"]["accounts"] == json.loads((folder / "result.json").read_bytes())["ledger"]["accounts"]
    )
