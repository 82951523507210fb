"""Writes table-log.csv and count-sheet.csv: one made-up evening at two tables, with errors planted in it."""

import csv
import random
import sys
from collections import Counter
from datetime import datetime, timedelta
from pathlib import Path

import housesim

HANDS = 200
SEATS = 3
DEALERS = {"T1": ("D3", "D7"), "T2": ("D4", "D9")}
DECK = [rank + suit for rank in "23456789TJQKA" for suit in "cdhs"]
# From hand 121 on, T2 pays a flush 4 to 1, where its approved paytable has 3 to 1.
WRONG_PAYTABLE = {
    "extends": "massachusetts",
    "paytables": {"pair_plus": {"straight_flush": 35, "three_of_a_kind": 25, "straight": 5, "flush": 4, "pair": 1}},
}

Row = dict[str, object]


def dealt_rows(table: str, chance: random.Random) -> list[Row]:
    rows: list[Row] = []
    for hand in range(1, HANDS + 1):
        cards = chance.sample(DECK, 3 * SEATS + 3)
        dealers = " ".join(cards[:3])
        for seat in range(1, SEATS + 1):
            own = cards[3 * seat : 3 * seat + 3]
            bets = {"ante": chance.choice([10, 25, 25, 50]), "pair_plus": chance.choice([5, 5, 10])}
            ranks, suits = ({card[place] for card in own} for place in (0, 1))
            action = "play" if ranks & set("QKA") or len(ranks) < 3 or len(suits) == 1 else "fold"
            rules = WRONG_PAYTABLE if table == "T2" and hand > 120 else "massachusetts"
            paid = housesim.settle(rules, player=" ".join(own), dealer=dealers, bets=bets, action=action).returned
            time = datetime(2026, 3, 14, 18) + timedelta(seconds=100 * hand)
            place = {"hand": hand, "time": time.isoformat(), "table": table, "dealer": DEALERS[table][hand // 50 % 2]}
            play = bets["ante"] if action == "play" else 0
            rows.append(
                {
                    **place,
                    "seat": seat,
                    "player": f"P{table[1]}{seat}",
                    "player_cards": " ".join(own),
                    "dealer_cards": dealers,
                }
                | {
                    "ante": bets["ante"],
                    "play": play,
                    "pair_plus": bets["pair_plus"],
                    "action": action,
                    "paid": int(paid),
                }
            )
    return rows


def plant_errors(rows: list[Row]) -> list[Row]:
    winners = [row for row in rows if row["dealer"] == "D7" and row["paid"]]
    for row, short in zip(winners[5::20], (2, 7, 3, 12, 1, 4, 6, 8), strict=False):
        row["paid"] -= short
    slip = winners[0]
    slip["paid"] -= 25
    rows.insert(
        rows.index(slip) + 1, slip | {"action": "correction", "paid": 25, "ante": "", "play": "", "pair_plus": ""}
    )
    misread = next(row for row in rows if (row["table"], row["hand"], row["seat"]) == ("T2", 33, 2))
    misread["player_cards"] = misread["dealer_cards"][:2] + misread["player_cards"][2:]
    return rows


def counts_of(rows: list[Row]) -> list[Row]:
    """T1's second opener is $100 short of the closer before it."""
    wins: Counter[tuple[str, str]] = Counter()
    for row in rows:
        staked = sum(row[bet] or 0 for bet in ("ante", "play", "pair_plus"))
        wins[row["table"], "swing" if row["time"] < "2026-03-14T22" else "grave"] += staked - row["paid"]
    counts, opener = [], 0
    for (table, shift), win in wins.items():
        opener = 20_000 if shift == "swing" else opener - 100 * (table == "T1")
        drop, fills = (4_200, 3_000) if shift == "swing" else (1_900, 1_000)
        closer = opener + fills - drop + win
        counts.append({"date": "2026-03-14", "shift": shift, "table": table, "opener": opener, "closer": closer})
        counts[-1] |= {"fills": fills, "credits": 0, "drop": drop}
        opener = closer
    return counts


def write_examples(folder: Path) -> None:
    chance = random.Random(2026)
    rows = plant_errors([row for table in DEALERS for row in dealt_rows(table, chance)])
    for name, records in (("table-log.csv", rows), ("count-sheet.csv", counts_of(rows))):
        with (folder / name).open("w", encoding="utf-8", newline="") as file:
            writer = csv.DictWriter(file, records[0], lineterminator="\n")
            writer.writeheader()
            writer.writerows(records)


if __name__ == "__main__":
    write_examples(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).parent)
