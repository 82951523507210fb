"""Simulated logs, PokerKit's hands, and damaged files."""

import random
import tomllib
from contextlib import suppress
from pathlib import Path

import pokerkit
import pytest

import housesim
from housesim.auditing.histories.audit import audit_histories
from housesim.auditing.histories.replay import replay_history
from housesim.core.errors import InputError
from housesim.views.audit.history_replay import history_replay_view
from tests.histories.hands import FORMATS
from tests.histories.mutation import mutated
from tests.histories.other_sites import SITES
from tests.histories.rewriting import GAMES, AsOtherSite, AsStars
from tests.histories.support import FIVE_PERCENT, Audit, rule_book, saved
from tests.poker.support import BUNDLED

pytestmark = pytest.mark.slow

HANDS = 300
ROUGH_TABLE = {"seats": [{"style": "random", "count": 5}], "table": {"rebuy_below": 1}}


def audit_of_run(config):
    run = housesim.run(config, hands=HANDS, log="run.phhs", report=False)
    for rules in (None, config):
        audit = Audit(Path("run.phhs").read_bytes(), rules=rules).passes(HANDS)
        ledger = audit.ledger("recorded")
        assert (ledger["house_win"], ledger["rake"]) == (run.ledger.house_win, run.ledger.accounts["house:rake"])
        assert ledger["jackpot_fund"] == run.ledger.accounts["jackpot:fund"]
        assert (ledger, ledger["accounts"]["table:pot"]) == (audit.ledger("due"), 0)


@pytest.mark.parametrize("name", BUNDLED)
def test_a_runs_log_gives_its_house_win(name):
    audit_of_run({"extends": name} | ROUGH_TABLE)


@pytest.mark.parametrize(
    "more",
    [
        {"rake": {"taken_from": "each-pot", "cap": {2: 1, 5: 4}}, "jackpot": {"drop": 1, "bad_beat": "2-2-2-3-4"}},
        {"rake": {"method": "per-hand", "fee": 1, "no_flop_no_drop": False}, "stakes": {"straddle": 4, "ante": 1}},
        {"betting": "limit", "rules": {"most_bets": 6}, "seats": [{"style": "random", "count": 2}]},
        {"chip": 0.01, "rake": {"percent": 4.5, "round_down_to": 0.01, "rounding": "half-even"}},
    ],
)
def test_other_house_rules(more):
    audit_of_run({"extends": "holdem"} | ROUGH_TABLE | more)


@pytest.mark.parametrize("name", GAMES)
def test_a_run_as_one_player_would_see_it_on_a_site(name):
    config = (
        {"extends": name} | ROUGH_TABLE | {"seats": [{"style": "random", "count": 3}, {"style": "loose", "count": 3}]}
    )
    run = housesim.run(config, hands=HANDS, log="run.phhs", report=False)
    hands = tomllib.loads(Path("run.phhs").read_text()).values()
    audit = Audit("\n".join(AsStars(hand, GAMES[name]).text() for hand in hands), rules=config).passes(HANDS)
    assert audit.ledger("recorded")["house_win"] == run.ledger.house_win


WRITERS = {
    "partypoker": (AsOtherSite.party, "holdem omaha omaha-8 stud stud-8"),
    "888": (lambda hand: hand.party(is_888=True), "holdem omaha omaha-8"),
    "Winamax": (AsOtherSite.winamax, "holdem omaha omaha-8 stud stud-8 razz triple-draw-27"),
    "old iPoker": (lambda hand: hand.ipoker(14), "holdem omaha omaha-8 stud stud-8"),
    "new iPoker": (lambda hand: hand.ipoker(24), "holdem omaha-8"),
}


@pytest.mark.parametrize("name", sorted({name for _, names in WRITERS.values() for name in names.split()}))
def test_a_run_as_the_other_sites_would_write_it(name):
    seats = [{"style": "random", "count": 3}, {"style": "loose", "count": 3}]
    config = {"extends": name} | ROUGH_TABLE | {"seats": seats}
    run = housesim.run(config, hands=HANDS, log="run.phhs", report=False)
    hands = [AsOtherSite(hand, GAMES[name]) for hand in tomllib.loads(Path("run.phhs").read_text()).values()]
    for site, (write, _) in ((site, each) for site, each in WRITERS.items() if name in each[1].split()):
        currency = "EUR" if site == "Winamax" else "USD"
        audit = Audit("\n".join(map(write, hands)), rules=config | {"currency": currency}).passes(HANDS)
        assert audit.ledger("recorded", currency)["house_win"] == run.ledger.house_win, site


AUTOMATIC = tuple(set(pokerkit.Automation) - {pokerkit.Automation.RUNOUT_COUNT_SELECTION})
BLINDS, STUD = (AUTOMATIC, True, 1, (1, 2)), (AUTOMATIC, True, 1, 1, 2, 4)
POKERKIT_GAMES = [
    pokerkit.NoLimitTexasHoldem(*BLINDS, 2),
    pokerkit.NoLimitShortDeckHoldem(*BLINDS, 2),
    pokerkit.PotLimitOmahaHoldem(*BLINDS, 2),
    pokerkit.NoLimitDeuceToSevenLowballSingleDraw(*BLINDS, 2),
    pokerkit.FixedLimitTexasHoldem(*BLINDS, 2, 4),
    pokerkit.FixedLimitOmahaHoldemHighLowSplitEightOrBetter(*BLINDS, 2, 4),
    pokerkit.FixedLimitDeuceToSevenLowballTripleDraw(*BLINDS, 2, 4),
    pokerkit.FixedLimitBadugi(*BLINDS, 2, 4),
    pokerkit.FixedLimitSevenCardStud(*STUD),
    pokerkit.FixedLimitSevenCardStudHighLowSplitEightOrBetter(*STUD),
    pokerkit.FixedLimitRazz(*STUD),
]


def pokerkit_hand(game, number):
    """Stacks are equal, because PokerKit departs from the rules when a player is short."""
    random.seed(number)
    players = random.randint(2, 4)
    state = game(200, players)
    while state.status:
        roll = random.random()
        if state.can_stand_pat_or_discard():
            held = state.hole_cards[state.stand_patter_or_discarder_index]
            state.stand_pat_or_discard(random.sample(held, random.randint(0, 2)))
        elif state.can_post_bring_in():
            state.post_bring_in()
        elif roll < 0.25 and state.completion_betting_or_raising_count < 3 and state.can_complete_bet_or_raise_to():
            is_largest = roll < 0.03 and not type(game).__name__.startswith("FixedLimit")
            state.complete_bet_or_raise_to(state.max_completion_betting_or_raising_to_amount if is_largest else None)
        elif roll > 0.85 and state.checking_or_calling_amount:
            state.fold()
        else:
            state.check_or_call()
    return pokerkit.HandHistory.from_game_state(game, state, hand=number, finishing_stacks=state.stacks)


@pytest.mark.parametrize("game", POKERKIT_GAMES, ids=lambda game: type(game).__name__)
def test_hands_that_pokerkit_plays_and_writes(game):
    text = pokerkit.HandHistory.dumps_all([pokerkit_hand(game, number) for number in range(25)])
    assert Audit(text).passes(25).result.rake == {"chips": 0}


@pytest.mark.parametrize("name", FORMATS | SITES)
def test_damaged_files_are_accounted_for(name):
    sound = (FORMATS | SITES)[name]
    dice, file, rules = random.Random(1), saved(sound), rule_book(FIVE_PERCENT)
    outcomes = set()
    for _ in range(250):
        file.path.write_text(mutated(sound, dice), encoding="utf-8")
        result = audit_histories([file], rules, lambda _: None)
        counts = result.counts[file.label]
        assert counts.read == counts.checked + counts.unchecked + counts.rejected + counts.duplicate
        assert counts.checked or result.findings.height
        outcomes.update(result.findings["kind"])
        with suppress(InputError):
            answer = history_replay_view(replay_history(file, rules, hand=None, line=None, table=None))
            assert answer.ok == result.findings.is_empty()
    assert outcomes >= {"unreadable", "illegal_action", "impossible_cards"}
