"""What the games with larger hands or a board add to the commands: shapes, strategies, settling and saved solutions."""

import contextlib
import csv
import os
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest
import yaml

import housesim
from housesim.banked.solvers import choosing, saved
from housesim.banked.solvers.no_dealer import NoDealerSolver
from housesim.core import work
from tests.support import CHECKOUT, problems_in

HOLDEM = {"player": "As Ks", "dealer": "7c 7d", "board": "Qs 8s 2s 9h 3d"}


def edited(game, **changes):
    definition = yaml.safe_load((CHECKOUT / f"configs/games/{game}.yaml").read_bytes()) | {"examples": None} | changes
    return {
        "game": {key: value for key, value in definition.items() if value is not None},
        "seats": [{"bets": {"ante": 10}}],
    }


def deciding(*sees, bet="raise"):
    return [{"sees": each, "choices": ["fold", {"bet": bet}]} for each in sees]


def with_ante_line(line, *others):
    return {"ante": {"lines": [line | {"pays": 2}]}, **{name: {"lines": [{"pays": 1}]} for name in others}}


@pytest.mark.parametrize(
    ("config", "reason"),
    [
        (edited("let-it-ride", cards={"player": 3, "board": 3}), "it deals 6 cards"),
        (edited("caribbean-stud", cards={"player": 6, "dealer": 5}), "the player has 6 cards"),
        (edited("caribbean-stud", cards={"player": 5, "dealer": 7}), "the dealer has 7 cards"),
        (edited("caribbean-stud", decisions=deciding(["player"], ["player", "dealer 1"])), "more than one decision"),
        (edited("caribbean-stud", decisions=deciding(["player 1-3"])), "without seeing the whole hand"),
        (edited("caribbean-stud", decisions=deciding(["player", "dealer 1-2"])), "more than one of the dealer's cards"),
        (
            edited("caribbean-stud", bets=with_ante_line({"cards": ["player", "dealer"], "ranks": "A-A"}, "raise")),
            "cannot count",
        ),
        (edited("casino-holdem", cards={"player": 3, "dealer": 3, "board": 5}), "two cards each and a board of five"),
        (
            edited("casino-holdem", decisions=deciding(["player", "board 1-4"], bet="call")),
            "decision 1 is not before the flop",
        ),
        (
            edited("casino-holdem", decisions=deciding(["player", "dealer 1"], bet="call")),
            "decision 1 is not before the flop",
        ),
        (edited("casino-holdem", decisions=deciding(["player", "board"], ["player"], bet="call")), "does not see more"),
        (edited("casino-holdem", bets=with_ante_line({"cards": "board 5", "ranks": "A"}, "call")), "cannot count"),
    ],
)
def test_a_shape_that_no_solver_covers_is_refused_with_the_reason(config, reason):
    (problem,) = problems_in(config)
    assert ("housesim has no solver for" in problem.message, reason in problem.message) == (True, True)


@pytest.mark.parametrize(
    ("game", "keys", "words"),
    [
        ("let-it-ride", {"rules": {"ties": "player"}}, "no dealer's hand"),
        ("let-it-ride", {"seats": [{"bets": {"ante": 1}, "strategy": "hole-card"}]}, "no dealer's hand"),
        ("let-it-ride", {"seats": [{"bets": {"ante": 1}, "mistaken_folds": "1%"}]}, "has no fold"),
        ("let-it-ride", {"seats": [{"bets": {"ante": 1, "bet_1": 1}}]}, "is placed by the strategy"),
        ("casino-holdem", {"seats": [{"bets": {"ante": 1}, "strategy": "hole-card"}]}, "in a game with a board"),
        ("casino-holdem", {"seats": [{"bets": {"ante": 1}, "strategy": "ignore-up-card"}]}, "is face up"),
        ("caribbean-stud", {"seats": [{"bets": {"ante": 1}, "count": 8}]}, "at most 7"),
    ],
)
def test_a_key_that_does_not_fit_the_game(game, keys, words):
    (problem,) = problems_in({"extends": game, **keys})
    assert words in problem.message


def test_bets_may_share_a_paytable_only_if_they_have_the_same_lines():
    bets = {
        name: {"paytable": "main", "lines": [{"hand": hand}]} for name, hand in (("ante", "flush"), ("raise", "pair"))
    }
    (problem,) = problems_in(edited("caribbean-stud", bets=bets))
    assert "they need the same lines" in problem.message


@pytest.mark.parametrize(
    ("game", "hand", "net"),
    [
        ("ultimate-texas-holdem", {**HOLDEM, "bets": {"ante": 10, "play": 40}}, "65.00"),
        ("ultimate-texas-holdem", {**HOLDEM, "bets": {"ante": "0.05", "play": "0.10"}}, "0.22"),
        (
            "ultimate-texas-holdem",
            {**HOLDEM, "dealer": None, "bets": {"ante": 10, "trips": 5}, "action": "fold"},
            "15.00",
        ),
        ("mississippi-stud", {"player": "7h 2c", "bets": {"ante": 10}, "action": "fold"}, "-10.00"),
        (
            "mississippi-stud",
            {"player": "Ah 2c", "board": "7d", "bets": {"ante": 10, "third_street": 30}, "action": "fold"},
            "-40.00",
        ),
        ("let-it-ride", {"player": "Kd 4c 2d", "board": "Ks 7h", "bets": {"ante": 10, "bet_2": 10}}, "20.00"),
        ("let-it-ride", {"player": "Kd 4c 2d", "board": "Ks 7h", "bets": {"ante": 10}}, "10.00"),
        ("caribbean-stud", {"player": "9h 9c 6d 6s 5h", "dealer": "Ad Kc 4d 3c 2s", "bets": {"ante": 10}}, "50.00"),
    ],
)
def test_the_decisions_follow_from_the_bets_that_are_given(game, hand, net):
    assert str(housesim.settle(game, **hand).net) == net


@pytest.mark.parametrize(
    ("hand", "words"),
    [
        ({"bets": {"ante": 10}}, "bet play: the Play is 1, 2, 3 or 4 times the Ante; give its amount"),
        ({"bets": {"ante": 10, "play": 50}}, "bet play: the Play is 1, 2, 3 or 4 times the Ante; leave it out or"),
        ({"bets": {"ante": 10, "play": 10}, "action": "fold"}, "is placed only on a played hand"),
        (
            {"bets": {"ante": 10, "play": 20}, "board": "Qs 8s 2s"},
            "board: a played hand needs the board cards; give all",
        ),
        ({"bets": {"ante": 10, "play": 20}, "board": None}, "board: a played hand needs the board cards; give them"),
        ({"bets": {"ante": 10, "play": 20}, "board": "As 8s 2s 9h 3d"}, "both hold As"),
    ],
)
def test_a_hand_that_cannot_be_settled(hand, words):
    with pytest.raises(housesim.InputError, match=words):
        housesim.settle("ultimate-texas-holdem", **HOLDEM | hand)


def test_settle_takes_the_board_on_the_command_line_and_names_the_choices(cli):
    cards = [each for group, text in HOLDEM.items() for each in (f"--{group}", text)]
    code, out, _ = cli("settle", "ultimate-texas-holdem", *cards, "--bet", "ante=10", "play=20")
    assert (code, "Check, then Play 2x" in out, "wins $45.00" in out) == (0, True, True)


def strategy_rows(config):
    assert (
        housesim.edge(config, strategy="strategy.csv", overwrite=True).strategy_file == Path("strategy.csv").absolute()
    )
    with Path("strategy.csv").open(newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.slow
def test_the_whole_strategy_of_let_it_ride_has_the_published_counts():
    rows, riding = strategy_rows("let-it-ride"), [0, 0]
    first = {row["player"]: row["choice"] for row in rows if row["decision"] == "1"}
    listed = dict.fromkeys(first, 0)
    for row in rows:
        rides = int(row["suit_variants"]) * (row["choice"] == "Leave the bets")
        if row["decision"] == "1":
            riding[0] += rides * 49 * 48
        elif row["earlier_choices"] == first[row["player"]]:
            cards = 49 - listed[row["player"]] if row["board_1"].startswith("any") else len(row["board_1"].split())
            listed[row["player"]] += cards
            riding[1] += rides * cards * 48
    assert (len(first), riding) == (1755, [3_782_016, 8_281_536])


@pytest.mark.slow
def test_the_whole_strategy_of_three_card_poker_plays_from_queen_six_four():
    rows = strategy_rows("massachusetts")
    choices = {
        "".join(card[0] for card in row["player"].split()): row["choice"]
        for row in rows
        if row["suit_variants"] == "24"
    }
    played = sum(int(row["suit_variants"]) for row in rows if row["choice"] == "Play 1x")
    assert (choices["Q64"], choices["Q63"], played) == ("Play 1x", "Fold", 14_900)
    with pytest.raises(housesim.InputError, match="already exists; choose another name with --strategy"):
        housesim.edge("massachusetts", strategy="strategy.csv")


def page_of(config):
    return [" ".join(line.split()) for line in str(housesim.edge(config)).splitlines()]


@pytest.mark.slow
def test_a_strategy_is_shown_as_a_player_would_read_it():
    """Each of these is in the published strategies."""
    stud, ride, caribbean = map(page_of, ("mississippi-stud", "let-it-ride", "caribbean-stud"))
    assert {"6 1x 1x 1x 1x 1x 1x 1x 1x 3x 1x F F F", "5 1x 1x 1x 1x F F F F F 3x F F F"} <= set(stud)
    assert {"Nothing A pair of tens or better 100.00%", "Royal flush Any 100.00%"} <= set(ride)
    assert "A pair of twos or better" + " 2x" * 13 in caribbean
    assert "Seven high to ace-queen high" + " F" * 13 in caribbean


@pytest.mark.slow
def test_a_seat_that_sees_one_of_five_hidden_cards_gains_what_the_bundled_game_gives_everyone():
    config = edited(
        "caribbean-stud", decisions=[{"sees": ["player"], "choices": ["fold", {"bet": "raise", "times": 2}]}]
    )
    config["paytables"] = {"raise": "caribbean-stud-raise-100-50-20-7-5-4-3-2"}
    config["seats"] = [{"bets": {"ante": 10}, "strategy": each} for each in ("hole-card", "optimal")]
    seeing, blind = (seat.wagers.main.house_edge_exact for seat in housesim.edge(config).seats)
    # With no card seen, the best that can be done is close to raising from A-K-J-8-3.
    assert seeing == Fraction(142031221, 2718662100) < blind <= Fraction(1_059_715_400_580, 19_933_230_517_200)


@pytest.mark.slow
def test_a_forfeited_side_bet_changes_how_a_hand_is_played():
    config = {"extends": "mississippi-stud", "seats": [{"bets": {"ante": 1, "three_card_bonus": 100}}]}
    stays, forfeited = (
        housesim.edge(config | {"rules": {"on_fold": {"three_card_bonus": each}}}).seats[0]
        for each in ("stays", "forfeited")
    )
    assert (stays.decisions[0].choices[0].combinations, forfeited.decisions[0].choices[0].combinations) == (
        48_451_200,
        0,
    )


@pytest.mark.slow
@pytest.mark.parametrize(
    ("game", "wager", "goal"), [("mississippi-stud", "main", "1.0%..1.1%"), ("four-card-poker", "aces_up", "5%..6%")]
)
def test_design_keeps_a_push_and_the_order_of_the_hands_and_allows_for_the_play(game, wager, goal):
    found = housesim.design(game, wager=wager, edge=goal, top=1, out="found.yaml").candidates[0]
    low, high = (Fraction(each.rstrip("%")) / 100 for each in goal.split(".."))
    edge = housesim.edge({"extends": game, "paytables": {wager: "found.yaml"}}).seats[0].wagers[wager].house_edge_exact
    assert low <= edge == found.house_edge_exact <= high
    pays = [each for each in yaml.safe_load(Path("found.yaml").read_bytes()).values() if str(each).endswith(" to 1")]
    assert pays == sorted(pays, key=lambda each: -int(each.split()[0].replace(",", "")))
    assert ("sixes_to_tens: push" in Path("found.yaml").read_text(encoding="utf-8")) == (wager == "main")


@pytest.mark.slow
class TestSavedSolutions:
    @pytest.fixture(autouse=True)
    def solved(self, tmp_path, monkeypatch):
        """An empty cache of solutions, and a list with an entry for each time that the game is solved."""
        self.folder, solved, solve = tmp_path / "cache", [], NoDealerSolver._solve
        self.folder.mkdir()
        monkeypatch.setattr(saved, "cache_folder", lambda _: self.folder)
        monkeypatch.setattr(NoDealerSolver, "_solve", lambda *arguments: solved.append(1) or solve(*arguments))
        yield solved
        choosing._staged_solver.cache_clear()

    @staticmethod
    def edge(**keys):
        """As a new command would, with nothing left in memory."""
        choosing._staged_solver.cache_clear()
        return housesim.edge({"extends": "let-it-ride", **keys}).seats[0].wagers.main.house_edge_exact

    def test_a_table_is_solved_once_whatever_its_stakes_and_again_for_other_odds(self, solved):
        assert self.edge() == self.edge(seats=[{"bets": {"ante": 25}}]) == Fraction(37963, 1082900)
        assert len(solved) == 1
        assert self.edge(paytables={"main": "let-it-ride-main-500-100-25-15-10-5-3-2-1"}) == Fraction(1427, 41650)
        assert len(solved) == 2

    def test_other_code_solves_again(self, solved, monkeypatch):
        self.edge()
        monkeypatch.setattr(saved, "_code_hash", lambda: "a later release")
        self.edge()
        assert len(solved) == 2

    @pytest.mark.parametrize("damage", ["emptied", "cut short", "one byte", "swapped"])
    def test_a_damaged_file_only_costs_time(self, damage):
        self.edge()
        paths = list(self.folder.glob("*.npz"))
        contents = [bytearray(path.read_bytes()) for path in paths]
        for path, content, other in zip(paths, contents, contents[::-1], strict=True):
            changed = content[:200] + bytes([content[200] ^ 1]) + content[201:]
            path.write_bytes(
                {"emptied": b"", "cut short": content[:-40], "one byte": changed, "swapped": other}[damage]
            )
        assert self.edge() == Fraction(37963, 1082900)

    def test_verify_does_not_trust_a_saved_solution(self):
        self.edge()
        path = max(self.folder.glob("*.npz"), key=os.path.getsize)
        with np.load(path) as file:
            digest, deals, *rest = file.values()
        np.savez(path, digest, np.roll(deals, 1, axis=1), *rest)
        assert self.edge() != Fraction(37963, 1082900)
        housesim.run("let-it-ride", hands=1000, out="run")
        assert housesim.verify("run").figures == "fail"
        assert self.edge() == Fraction(37963, 1082900)

    def test_the_solutions_that_were_used_longest_ago_are_removed(self, monkeypatch):
        (old := self.folder / "old.npz").write_bytes(bytes(900_000))
        os.utime(old, (0, 0))
        monkeypatch.setattr(saved, "MAX_BYTES", 900_000)
        self.edge()
        assert (old.exists(), len(list(self.folder.glob("*.npz")))) == (False, 2)

    def test_one_thread_finds_what_several_do_and_progress_is_shown(self):
        steps, several = [], housesim.edge("mississippi-stud").to_dict()
        for path in self.folder.glob("*.npz"):
            path.unlink()
        choosing._staged_solver.cache_clear()

        def bar(_, size):
            steps.append(-size)
            return contextlib.nullcontext(steps.append)

        with work.using_workers(1), work.showing_progress(bar):
            assert housesim.edge("mississippi-stud").to_dict() == several
        assert (sum(steps), len(steps) > 10) == (0, True)


SOLO = {
    "defines": "solo",
    "cards": {"player": 3},
    "ranking": "three-card",
    "opening_bets": ["ante"],
    "bets": {"ante": {"lines": [{"at_least": "pair", "pays": 2}]}},
}


def test_seats_that_share_nothing_but_the_deck():
    result = housesim.edge({"game": SOLO, "seats": [{"bets": {"ante": 10}, "count": 2}]})
    assert result.seats[1].wagers.main.house_edge_exact == Fraction(16_440 - 2 * 5_660, 22_100)
    assert "allowing for the deck" in str(result)


def test_a_decision_that_is_never_reached_is_refused():
    decisions = [
        {"sees": ["player"], "choices": ["fold", {"bet": "third_street", "last": True}]},
        {"sees": ["player", "board 1"], "choices": [{"bet": "fourth_street"}, {"bet": "fifth_street"}]},
    ]
    with pytest.raises(housesim.InputError, match="decision 2 is never reached"):
        housesim.edge(edited("mississippi-stud", decisions=decisions))


def test_a_hand_of_three_cards_may_be_played_from_a_category():
    seats = [{"bets": {"ante": 10}, "strategy": {"play_from": "pair"}}]
    assert housesim.edge({"extends": "massachusetts", "seats": seats}).seats[0].play_rate == 5_660 / 22_100


@pytest.mark.slow
def test_optimal_play_allows_for_a_forfeited_bet_that_names_two_suits():
    lines = [{"suit": "spades", "pays": 8}, {"suit": "hearts", "pays": 6}]
    config = {
        "extends": "mississippi-stud",
        "side_bets": {"majors": {"cards": "player", "lines": lines}},
        "rules": {"on_fold": {"majors": "forfeited"}},
        "seats": [{"bets": {"ante": 10, "majors": 10}}],
    }
    # From a separate count of all 155,937,600 deals.
    assert round(float(housesim.edge(config).table.house_win_exact), 4) == 1.3275
