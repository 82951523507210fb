"""Table logs dealt by `random` and paid by the slow reference, so that nothing in them comes from the package."""

import csv
import io
import random
from datetime import datetime, timedelta
from pathlib import Path

import housesim
from tests.three_card_poker.reference import DECK, handed_back, score

ANTE_BONUS = {"straight_flush": 5, "three_of_a_kind": 4, "straight": 1}
PAIR_PLUS = {"straight_flush": 35, "three_of_a_kind": 25, "straight": 5, "flush": 3, "pair": 1}
WEAKEST_PLAYED = score(("Qs", "6h", "4d"))
HEADER = "hand,time,table,dealer,seat,player,player_cards,dealer_cards,ante,play,pair_plus,action,paid"


def cards_of(row, who="player"):
    return tuple(row[f"{who}_cards"].split())


def paid_for(row, pair_plus_pays=PAIR_PLUS, ante_bonus_pays=ANTE_BONUS, forfeits=False):
    is_played = row["action"] == "play"
    own, dealers = cards_of(row), cards_of(row, "dealer")
    return handed_back(
        own, dealers, is_played, row["ante"], row["pair_plus"], ante_bonus_pays, pair_plus_pays, forfeits
    )


def best_play(own, _dealers):
    return score(own) >= WEAKEST_PLAYED


def dealt(hands=20, seats=3, seed=1, table="T1", first_hand=1, deck=DECK, plays=best_play, start=None):
    """Whole dollars. A hand takes a minute, and the dealer changes every 40."""
    shuffler = random.Random(seed)
    rows = []
    for number in range(hands):
        cards = shuffler.sample(deck, 3 * seats + 3)
        time = (start or datetime(2026, 3, 14, 20)) + timedelta(minutes=number)
        for seat in range(1, seats + 1):
            own, ante = tuple(cards[3 * seat : 3 * seat + 3]), shuffler.choice([10, 25, 100])
            is_played = (plays[seat - 1] if isinstance(plays, list) else plays)(own, tuple(cards[:3]))
            row = {
                "hand": first_hand + number,
                "time": time.isoformat(),
                "table": table,
                "dealer": f"D{number // 40 % 4 + 1}",
                "seat": seat,
                "player": f"{table}-P{seat}",
                "player_cards": " ".join(own),
                "dealer_cards": " ".join(cards[:3]),
                "ante": ante,
                "play": ante * is_played,
                "pair_plus": shuffler.choice([0, 5, 10]),
                "action": "play" if is_played else "fold",
            }
            rows.append({**row, "paid": paid_for(row)})
    return rows


def without(rows, *columns):
    return [{key: value for key, value in row.items() if key not in columns} for row in rows]


def as_text(rows, **dialect):
    text = io.StringIO()
    writer = csv.writer(text, **{"lineterminator": "\n", **dialect})
    writer.writerows([rows[0].keys(), *(row.values() for row in rows)])
    return text.getvalue()


def saved(rows, name="log.csv"):
    """`rows` are dictionaries, text or bytes."""
    content = as_text(rows) if isinstance(rows, list) else rows
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_bytes(content.encode() if isinstance(content, str) else content)
    return name


def audit(*logs, rules="massachusetts", **options):
    """Each of `logs` is a path, or what `saved` takes."""
    paths = [log if isinstance(log, Path) else saved(log, f"log{number}.csv") for number, log in enumerate(logs, 1)]
    return housesim.audit(*paths, rules=rules, report=False, **options).to_dict()


def found(result, *keys):
    return [tuple(finding[key] for key in ("kind", *keys)) for finding in result["findings"]]


def counts(checked=0, unchecked=0, rejected=0, duplicate=0):
    parts = {"checked": checked, "unchecked": unchecked, "rejected": rejected, "duplicate": duplicate}
    return {"read": sum(parts.values()), **parts}


def one_row(player="4s 5h 6c", dealer="9c 9d 9h", ante=100, play=100, pair_plus=10, action="play", paid=160, **more):
    """By default, a straight that loses to the dealer: $100 of Ante Bonus, and $60 on the Pair Plus."""
    place = {"hand": 1, "time": "2026-03-01T20:00:00", "table": "T1", "dealer": "D7", "seat": 1, "player": "P19"}
    cards = {"player_cards": player, "dealer_cards": dealer}
    return {
        **place,
        **cards,
        "ante": ante,
        "play": play,
        "pair_plus": pair_plus,
        "action": action,
        "paid": paid,
        **more,
    }
