"""Random structures, followed hand by hand by a plain referee that knows nothing of the kernel."""

import math
from collections import Counter
from itertools import groupby, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chi2

from housesim.games.poker.kernel.state import Move
from housesim.games.poker.variants import GAMES
from tests.tournaments.support import all_hands, play, recorded, shove, structure

pytestmark = pytest.mark.slow

LADDERS = [[100], [65, 35], [50, 30, 20], [40, 25, 15, 10, 10], [34, 33, 33]]


@st.composite
def structures(draw):
    variant = draw(st.sampled_from(list(GAMES)))
    entrants, blind = draw(st.integers(2, 40)), draw(st.sampled_from([1, 5, 25]))
    level = {"small_blind": blind, "big_blind": 2 * blind}
    if any(each.is_stud for each in GAMES[variant]):
        level = {"ante": blind, "bring_in": blind, "small_bet": 2 * blind} | (level if variant == "horse" else {})
    else:
        level |= draw(st.sampled_from([{}, {"ante": blind}, {"big_blind_ante": 2 * blind}]))
    re_entry = {"until_level": 1, "most": draw(st.integers(1, 3)), "chance": f"{draw(st.integers(0, 100))}%"}
    return structure(
        variant,
        [{"style": style} for style in draw(st.lists(st.sampled_from(["random", "tight", "loose"]), min_size=1))],
        entrants=entrants,
        entry=f"{draw(st.integers(100, 99_999)) / 100:.2f}",
        fee=f"{draw(st.integers(0, 200)) / 10}%",
        guarantee=draw(st.integers(0, 10_000)),
        prizes=draw(st.sampled_from([each for each in LADDERS if len(each) <= entrants])),
        table_size=draw(st.integers(2, min(each.max_seats for each in GAMES[variant]))),
        starting_chips=draw(st.integers(1, 60)) * blind,
        levels=[level],
        re_entry=draw(st.sampled_from(["none", re_entry])),
    )


class Referee:
    def __init__(self, keys):
        self.keys, self.entries = keys, Counter(range(keys["entrants"]))
        self.stacks = dict.fromkeys(self.entries, keys["starting_chips"])
        self.finishes = []

    def watch(self, hands):
        self.check_seating(hands)
        out = []
        for each in hands:
            hand = each.hand
            assert hand.starting_stacks == [self.stacks[entrant] for entrant in each.entrants]
            assert sum(hand.finishing_stacks) == sum(hand.starting_stacks)
            assert min(hand.finishing_stacks) >= 0
            for player, entrant in enumerate(each.entrants):
                self.stacks[entrant] = hand.finishing_stacks[player]
                if each.re_entries[player]:
                    assert (self.stacks[entrant], each.level) == (0, 0)
                    self.stacks[entrant] = self.keys["starting_chips"]
                    self.entries[entrant] += 1
                elif not self.stacks[entrant] or each.places[player]:
                    rank = math.inf if self.stacks[entrant] else hand.starting_stacks[player]
                    out.append((rank, entrant, each.places[player], each.prizes[player]))
        assert sum(self.stacks.values()) == self.entries.total() * self.keys["starting_chips"]
        for _, alike in groupby(sorted(out), key=lambda finish: finish[0]):
            _, entrants, places, prizes = zip(*alike, strict=True)
            assert set(places) == {len(self.stacks) - len(entrants) + 1}
            self.finishes.append((places[0], prizes))
            self.stacks = {entrant: stack for entrant, stack in self.stacks.items() if entrant not in entrants}

    def check_seating(self, hands):
        size, sizes = self.keys["table_size"], [len(each.entrants) for each in hands]
        seated = [entrant for each in hands for entrant in each.entrants]
        byes = len(self.stacks) % 2 if size == 2 else 0
        assert len(set(seated)) == len(seated) == len(self.stacks) - byes
        assert len(hands) + byes == math.ceil(len(self.stacks) / size)
        assert max(sizes) - min(sizes) <= 1
        assert all(max(each.hand.seats) < size for each in hands)

    def check_prizes(self):
        """Gives the pool and the fees, in cents."""
        keys, entries = self.keys, self.entries.total()
        entry = int(keys["entry"].replace(".", ""))
        fee = entry * int(keys["fee"].replace(".", "").rstrip("%")) // 1000
        pool = max(100 * keys["guarantee"], entries * (entry - fee))
        ladder = [pool * share // 100 for share in keys["prizes"]]
        ladder[0] += pool - sum(ladder)
        assert not self.stacks
        for place, prizes in self.finishes:
            each, odd = divmod(sum(ladder[place - 1 : place - 1 + len(prizes)]), len(prizes))
            assert prizes == (each + 1,) * odd + (each,) * (len(prizes) - odd)
        assert max(self.entries.values()) <= 1 + (0 if keys["re_entry"] == "none" else keys["re_entry"]["most"])
        return pool, entries * fee


@given(structures())
def test_chips_money_seating_and_places_hold_in_any_structure(config):
    pools = fees = 0
    for rounds in recorded(config, events=3):
        referee = Referee(config["tournament"])
        for hands in rounds:
            referee.watch(hands)
        pool, fee = referee.check_prizes()
        pools, fees = pools + pool, fees + fee
    ledger = play(config, events=3).ledger
    assert ledger.reconciled
    assert (100 * ledger.accounts["players:prizes"], 100 * ledger.accounts["house:fees"]) == (pools, fees)


def test_equal_players_finish_in_each_place_equally_often():
    size, events = 7, 1400
    config = structure(entrants=size, table_size=3, starting_chips=200)
    finishes = Counter()
    for each in all_hands(recorded(config, events)):
        finishes.update((entrant, place) for entrant, place in zip(each.entrants, each.places, strict=True) if place)
    expected = {place: sum(finishes[entrant, place] for entrant in range(size)) / size for place in range(1, size + 1)}
    cells = [(finishes[entrant, place], mean) for entrant in range(size) for place, mean in expected.items()]
    # Each event is a permutation, which scales the statistic.
    statistic = sum((seen - mean) ** 2 / mean for seen, mean in cells) * (size - 1) / size
    assert finishes.total() == size * events
    assert 0.001 < chi2.sf(statistic, (size - 1) ** 2) < 0.999


def test_equal_stacks_that_bust_together_share_the_prizes_to_the_cent():
    """100.00 pays 50.00, 30.00 and 20.00. Three who tie for second share 50.00."""
    config = structure(entrants=4, entry=25)
    events = recorded(config, 20, players=dict.fromkeys(range(1, 5), shove))
    last = next(rounds[0][0] for rounds in events if len(rounds) == 1)
    losers = [(place, prize) for _, place, prize in sorted(zip(last.entrants, last.places, last.prizes, strict=True))]
    losers.remove((1, 5000))
    assert losers == [(2, 1667), (2, 1667), (2, 1666)]


def test_the_larger_stack_of_two_that_bust_together_finishes_higher():
    config = structure(seats=[{"style": "random"}])
    pairs = [
        sorted((stack, place) for stack, place in zip(each.hand.starting_stacks, each.places, strict=True) if place > 1)
        for each in all_hands(recorded(config, 30))
    ]
    unequal = [(one, other) for busted in pairs for one, other in pairwise(busted) if one[0] < other[0]]
    assert len(unequal) > 10
    assert all(smaller[1] > larger[1] for smaller, larger in unequal)


def test_at_one_table_nobody_posts_the_same_blind_twice_running():
    dead_small_blinds = 0
    for rounds in recorded(structure(levels=["10/20"], level_minutes=1000), 10):
        for (before,), (after,) in pairwise(hands for hands in rounds if hands[0].level == 0):
            was, now = (dict(zip(each.hand.blinds, each.entrants, strict=True)) for each in (before, after))
            assert now[20] != was[20]
            if len(after.entrants) > 2:
                assert now.get(10) == (was[20] if was[20] in after.entrants else None)
                dead_small_blinds += 10 not in now
    assert dead_small_blinds


def test_the_player_moved_to_balance_is_the_next_big_blind_and_nobody_else_moves():
    moves = 0
    for rounds in recorded(structure(entrants=18, levels=["10/20"], level_minutes=1000), 10):
        for before, after in pairwise(hands for hands in rounds if len(hands) == 2):
            stayers = [
                [e for e, stack in zip(h.entrants, h.hand.finishing_stacks, strict=True) if stack] for h in before
            ]
            moved = [entrant for table in (0, 1) for entrant in stayers[table] if entrant not in after[table].entrants]
            assert len(moved) == abs(len(stayers[0]) - len(stayers[1])) // 2
            if len(moved) == 1:
                source = next(hand for hand in before if moved[0] in hand.entrants)
                due = [*source.entrants[source.hand.last_blind + 1 :], *source.entrants]
                assert moved[0] == next(entrant for entrant in due if entrant in stayers[source.table])
                moves += 1
    assert moves > 5


def test_a_big_blind_ante_is_posted_after_the_blind():
    level = {"small_blind": 50, "big_blind": 100, "big_blind_ante": 100}
    hands = [
        each.hand for each in all_hands(recorded(structure(levels=[level], starting_chips=350, level_minutes=1000), 30))
    ]
    for hand in hands:
        stack = hand.starting_stacks[hand.last_blind]
        assert sum(hand.antes) == hand.antes[hand.last_blind] == (100 if stack >= 200 else max(0, stack - 100))
    assert {sum(hand.antes) for hand in hands} >= {0, 50, 100}


def test_a_mixed_game_rotates_at_every_table_at_once():
    (rounds,) = recorded({"extends": "tournament-horse"})
    for number, hands in enumerate(rounds):
        assert {each.hand.variant for each in hands} == {number // 8 % 5}


def first_moves(big_blinds, entrants, **keys):
    """Of the first to act, with equal stacks."""
    config = structure(entrants=entrants, prizes=[100], starting_chips=20 * big_blinds, **keys)
    hands = [rounds[0][0].hand for rounds in recorded(config, 400)]
    return Counter(next((move, total) for move, _, total in hand.moves if move <= Move.RAISE) for hand in hands)


@pytest.mark.parametrize(
    ("big_blinds", "entrants", "least", "most"), [(10, 2, 200, 270), (4, 2, 330, 400), (10, 9, 30, 75)]
)
def test_a_short_stack_is_all_in_or_out(big_blinds, entrants, least, most):
    moves = first_moves(big_blinds, entrants)
    assert moves.keys() == {(Move.FOLD, 0), (Move.RAISE, 20 * big_blinds)}
    assert least <= moves[Move.RAISE, 20 * big_blinds] <= most


def test_a_stack_that_is_not_short_raises_small():
    assert {total for _, total in first_moves(10, 2, short_stack=9)} == {0, 45}


def test_players_who_always_fold_still_finish():
    config = structure(entrants=3, starting_chips=100, levels=["1/2"], level_minutes=1, growth="100%")
    assert play(config, 3, players=dict.fromkeys((1, 2, 3), lambda turn: "fold" if turn.to_call else "check")).ok
