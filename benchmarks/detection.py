"""Measures the audit's statistics: how often they accuse an honest table, and how often they catch a crooked one."""

import argparse
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import polars as pl

import housesim
from housesim.banked.conditions import SHOWDOWNS, showdown_number
from housesim.banked.definition import Action
from housesim.banked.settlement import settle, situation_of
from housesim.cards.deck import CARD_NAMES, DECK_SIZE, RANKS, parse_cards
from housesim.cards.strengths import category_indexes, strengths
from housesim.games import load_config

RULES = load_config("massachusetts").game.table.rules
RANKING = RULES.definition.ranking
ANTE, PAIR_PLUS = 10, 5

Strategy = Callable[[np.ndarray, np.ndarray, np.random.Generator], np.ndarray]


def strength(hands: np.ndarray) -> np.ndarray:
    return strengths(RANKING, hands.T)


def strength_of(names: str) -> int:
    return strength(np.array([parse_cards(names)]))[0]


def paid_for(own: np.ndarray, dealers: np.ndarray, plays: np.ndarray) -> np.ndarray:
    """What each hand is paid, in dollars. Hands with the same category, showdown and action are settled once."""
    showdowns = showdown_number(strength(own), strength(dealers), RANKING.strength(RULES.qualifier))
    cases = (category_indexes(RANKING)[strength(own)].astype(int) * len(SHOWDOWNS) + showdowns) * 2 + plays
    _, examples, case_of_hand = np.unique(cases, return_index=True, return_inverse=True)
    paid = []
    for hand in examples:
        situation = situation_of(RULES, {"player": tuple(own[hand].tolist()), "dealer": tuple(dealers[hand].tolist())})
        stakes = {"ante": ANTE, "play": ANTE * int(plays[hand]), "pair_plus": PAIR_PLUS}
        payouts = settle(RULES, situation, Action.PLAY if plays[hand] else Action.FOLD, stakes)
        paid.append(sum(payout.paid for payout in payouts))
    return np.array(paid)[case_of_hand]


def best(own: np.ndarray, _dealers: np.ndarray, _chance: np.random.Generator) -> np.ndarray:
    return strength(own) >= strength_of("Qs 6h 4d")


def careless(own: np.ndarray, dealers: np.ndarray, chance: np.random.Generator) -> np.ndarray:
    return best(own, dealers, chance) ^ (chance.random(len(own)) < 0.2)


def bold(own: np.ndarray, _dealers: np.ndarray, _chance: np.random.Generator) -> np.ndarray:
    return np.ones(len(own), bool)


def peeking(own: np.ndarray, dealers: np.ndarray, _chance: np.random.Generator) -> np.ndarray:
    """Plays anything against a card under a queen, and otherwise that card with a nine, or better."""
    needed = np.array([strength_of(f"{rank}s 9h 2d") if rank in "QKA" else 0 for rank in RANKS])
    return strength(own) >= needed[dealers[:, 0] // 4]


def table_log(deals: int, strategies: list[Strategy], deck_size: int, chance: np.random.Generator) -> pl.DataFrame:
    """The deck's last card is the ace of spades."""
    cards = chance.permuted(np.tile(np.arange(deck_size), (deals, 1)), axis=1)
    names, dealers, seats = pl.Series(CARD_NAMES), cards[:, :3], []
    for seat, strategy in enumerate(strategies, 1):
        own = cards[:, 3 * seat : 3 * seat + 3]
        plays = strategy(own, dealers, chance).astype(int)
        texts = [pl.concat_str([names.gather(each) for each in hand.T], separator=" ") for hand in (own, dealers)]
        rows = pl.DataFrame({"hand": np.arange(deals) + 1, "play": plays * ANTE, "paid": paid_for(own, dealers, plays)})
        who = {"seat": seat, "player": pl.lit(f"P{seat}"), "dealer": pl.format("D{}", pl.col("hand") // 40 % 3)}
        seats.append(
            rows.with_columns(**who, player_cards=texts[0], dealer_cards=texts[1], ante=ANTE, pair_plus=PAIR_PLUS)
        )
    return pl.concat(seats)


def alarms(logs: int, deals: int, strategies: list[Strategy], deck_size: int = DECK_SIZE) -> tuple[int, int]:
    """How many logs have a finding, and how many a finding or a weak sign."""
    chance, findings, signs = np.random.default_rng([deals, len(strategies), deck_size]), 0, 0
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "log.parquet")
        for _ in range(logs):
            table_log(deals, strategies, deck_size, chance).write_parquet(path)
            result = housesim.audit(path, rules="massachusetts", report=False)
            if {finding.kind for finding in result.findings} - {"statistical"}:
                raise SystemExit("a log that was paid rightly has another kind of finding")
            findings += bool(result.findings)
            signs += any(test.status != "as_expected" for test in result.statistics.tests)
    return findings, signs


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.detection", description=__doc__)
    parser.add_argument("--honest-logs", type=int, default=1000, help="of each size")
    parser.add_argument("--crooked-logs", type=int, default=50, help="of each size")
    sizes = parser.parse_args()
    mixed = [best, best, best, bold, careless, careless]
    print("Honest logs with a finding, and with a finding or a weak sign")
    for deals, strategies in ((150, [careless]), (150, mixed), (2000, mixed)):
        findings, signs = alarms(sizes.honest_logs, deals, strategies)
        print(f"  {len(strategies)} seats, {deals:5} deals: {findings} and {signs} of {sizes.honest_logs}", flush=True)
    for title, deck_size, cases in (
        ("A deck short of one ace", DECK_SIZE - 1, [(100, mixed), (100, [best]), (125, [best]), (150, [best])]),
        (
            "A player who sees one dealer's card",
            DECK_SIZE,
            [(deals, [peeking, *mixed[1:]]) for deals in (400, 700, 1000, 1500)],
        ),
    ):
        print(f"{title}: logs with a finding")
        for deals, strategies in cases:
            findings, _ = alarms(sizes.crooked_logs, deals, strategies, deck_size)
            print(f"  {len(strategies)} seats, {deals:5} deals: {findings} of {sizes.crooked_logs}", flush=True)


if __name__ == "__main__":
    main()
