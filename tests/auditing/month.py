"""A made-up March for a small pit and its poker room, as several systems would export it.

Nothing here uses the package. `python -m tests.auditing.month examples/month-end` writes the example.
"""

import json
import random
import sys
from collections import Counter
from datetime import date, datetime, timedelta
from pathlib import Path

import xlsxwriter

from tests.auditing import logs, pit

SHIFTS = {"day": 8, "night": 20}
MARCH = [date(2026, 3, day) for day in range(1, 32)]
FEBRUARY = [date(2026, 2, day) for day in range(1, 29)]
TABLES = {
    "TC1": ("Three Card Poker", "A"),
    "CS1": ("Caribbean Stud", "A"),
    "BJ1": ("Blackjack", "B"),
    "RO1": ("Roulette", "B"),
}
POKER_DEALERS = ["E21", "E22", "E23", "E24", "E25"]
BANK = 20_000

RULES = {
    "three-card.yaml": """\
# The approved rules of Three Card Poker, and the casino's clock.
extends: massachusetts
audit:
  gaming_day_starts: "08:00"
  shifts: {day: "08:00", night: "20:00"}
  tables_without_hands: [Blackjack, Roulette]
  house_edges: {Roulette: 5.26%}
  closed:
    - {tables: [TC1, CS1], until: 2026-02-28}
""",
    "poker.yaml": """\
# The poker room's posted rake.
game: poker
rake: {percent: 10, cap: 3}
jackpot: {drop: 1}
""",
}


def poker_hand(number, time, rake):
    """Two players put in $15 each, and the small blind $1. The house takes the rake, and $1 for the jackpot."""
    return f"""[{number}]
variant = "NT"
currency = "USD"
antes = [0, 0, 0]
blinds_or_straddles = [1, 2, 0]
min_bet = 2
starting_stacks = [200, 200, 200]
actions = ["d dh p1 2s3d", "d dh p2 Ah7s", "d dh p3 4hQh", "p3 cbr 15", "p1 f", "p2 cc",
  "d db 6s6cJh", "p2 cc", "p3 cbr 20", "p2 f"]
finishing_stacks = [199, 185, {215 - rake}]
hand = {number}
table = "P1"
year = {time.year}
month = {time.month}
day = {time.day}
time = {time:%H:%M:%S}
_rake = {rake}
_jackpot_drop = 1

"""


class Month:
    """The records of the month, in whole dollars. `planted` has each fault as kind, table and difference.

    `revenue` is what the house won in March by game, and is kept as the records are made, not read back from them.
    """

    def __init__(self, hands=2, seed=1, has_faults=True):
        self.chance, self.hands, self.has_faults = random.Random(seed), hands, has_faults
        self.planted, self.revenue, self.coupons = [], Counter(), 0
        self.logs = {"TC1": [], "CS1": []}
        self.count, self.slips, self.drop, self.histories = [], [], [], []
        self._chips = dict.fromkeys(TABLES, BANK)
        for day in FEBRUARY + MARCH:
            for shift, hour in SHIFTS.items():
                start = datetime(day.year, day.month, day.day, hour)
                for table in (each for each in TABLES if day in MARCH or each not in self.logs):
                    self._count(table, day, shift, self._logged_win(table, start) if table in self.logs else None)
                if day in MARCH:
                    self._poker(day, shift, start)
        self._spoil_the_slips()
        self.fund = self._fund()
        self.tournaments = [
            {
                "Date": "2026-03-07",
                "Tournament": "Saturday 100",
                "Entries": 40,
                "Buy-ins": 4000,
                "Fees": 600,
                "Prizes": 4000,
            },
            {
                "Date": "2026-03-21",
                "Tournament": "Spring 250",
                "Entries": 36,
                "Buy-ins": 9000,
                "Fees": 1080,
                "Prizes": 9000,
            },
        ]
        self.adjustments = [
            {"Date": "2026-03-18", "Table": "BJ1", "Adjustment": -100, "Reason": "Counterfeit note in the drop"}
        ]
        self.revenue.update({"Tournaments": 1680, "Blackjack": -100})

    def plant(self, is_here, kind, table, difference=None):
        """Gives the difference to make, or 1 for a fault that has none, if the fault is to be planted here."""
        if not (is_here and self.has_faults):
            return 0
        self.planted.append((kind, table, difference))
        return difference or 1

    def _logged_win(self, table, start):
        seed, first, when = self.chance.random(), len(self.logs[table]) // 2 + 1, (start.day, start.hour)
        if table == "TC1":
            rows = logs.dealt(self.hands, 2, seed, table, first, start=start)
        else:
            rows = pit.dealt("caribbean-stud", self.hands, 2, seed, table=table)
        for place, row in enumerate(rows):
            time = start + timedelta(minutes=5 + place // 2)
            row.update(
                hand=first + place // 2,
                time=str(time),
                dealer=f"E1{self.chance.randrange(4) if place < 1 else rows[0]['dealer'][2]}",
            )
        rows[0]["paid"] += self.plant(table == "TC1" and when == (9, 8), "overpaid", table, 5)
        rows[0]["paid"] += self.plant(table == "CS1" and when == (12, 20), "overpaid", table, 40)
        if table == "TC1" and start.day > 19 and not any(kind == "underpaid" for kind, _, _ in self.planted):
            rows[0]["paid"] += self.plant(rows[0]["paid"] >= 20, "underpaid", table, -20)
        self.logs[table] += rows
        return sum(row.get(bet, 0) for row in rows for bet in ("ante", "play", "pair_plus", "raise")) - sum(
            row["paid"] for row in rows
        )

    def _count(self, table, day, shift, win):
        game, chance, here = TABLES[table][0], self.chance, (table, day.month, day.day, shift)
        drop = 100 * chance.randint(4, 9) if win is not None else 100 * chance.randint(60, 120)
        win = round(chance.gauss(0.18 * drop, 900)) if win is None else win
        if table == "RO1" and day in MARCH and self.has_faults:
            win -= 1_300
        markers = 1000 * chance.choice([0, 0, 0, 0, 2]) * (table == "BJ1")
        coupons = 25 * chance.choice([0, 0, 1, 2]) * (table == "BJ1")
        opener = self._chips[table] + self.plant(here == ("BJ1", 3, 5, "night"), "count_variance", table, -100)
        chips = opener + win - drop - markers
        fills, credits = max(BANK - chips, 0) // 1000 * 1000, 0
        if day.day % 10 == 0 and shift == "day":
            fills, credits = fills + 1000, 1000
        self._chips[table] = closer = chips + fills - credits
        for kind, amount in (("Fill", fills), ("Credit", credits), ("Marker", markers)):
            if amount:
                number = 40_001 + len(self.slips)
                self.slips.append(
                    {"Slip No": number, "Date": day, "Shift": shift, "Table": table, "Type": kind, "Amount": amount}
                )
        # The count room finds less in one box than the hands won, and one fill is written down wrongly.
        short = self.plant(here == ("TC1", 3, 14, "night"), "count_variance", table, -250)
        unwritten = self.plant(here == ("BJ1", 3, 10, "day"), "count_variance", table, 2_500)
        row = {
            "Gaming Day": day,
            "Shift": shift,
            "Pit": TABLES[table][1],
            "Game": game,
            "Table": table,
            "Opener": opener,
        }
        row |= {"Closer": closer, "Fills": fills + unwritten, "Credits": credits, "Drop": drop + short}
        self.count.append(
            row | {"Markers": markers, "Coupons": coupons, "Handle": 3 * drop if table == "RO1" else None}
        )
        if day in MARCH:
            self.revenue[game] += win + short - unwritten
            self.coupons += coupons

    def _spoil_the_slips(self):
        """One spoiled slip is listed as void, and another is not listed at all."""
        void = {"Type": "Void", "Table": "", "Amount": ""}
        self.slips.insert(20, self.slips[20] | void)
        lost = len(self.slips) - 30
        skipped = self.plant(True, "gap", None)
        for place, slip in enumerate(self.slips):
            slip["Slip No"] = 40_001 + place + skipped * (place >= lost)
        self.plant(True, "statistical", "RO1")

    def _poker(self, day, shift, start):
        rake = 0
        for minute in range(self.hands):
            taken = 3 + self.plant((day.day, shift, minute) == (3, "day", 0), "wrong_rake", "P1", -1)
            self.histories.append(poker_hand(len(self.histories) + 1, start + timedelta(minutes=minute), taken))
            rake += taken
        rake += self.plant((day.day, shift) == (22, "night"), "count_variance", "P1", -4)
        boxes = [("P1", "", self.hands, rake, self.hands)]
        for table, dealer in zip(("P2", "P3"), self.chance.sample(POKER_DEALERS, 2), strict=True):
            hands = self.chance.randint(180, 260)
            takes = [self.chance.choice([0, 1, 2, 3, 3, 3]) for _ in range(hands)]
            skim = hands // 4 * (dealer == "E23" and self.has_faults)
            boxes.append((table, dealer, hands, sum(takes) - skim, takes.count(3)))
        for table, dealer, hands, rake, jackpot in boxes:
            row = {"date": day, "shift": shift, "table": table, "dealer": dealer, "hands": hands}
            self.drop.append(row | {"rake_drop": rake, "jackpot_drop": jackpot})
            self.revenue["Poker"] += rake

    def _fund(self):
        self.plant(True, "statistical", None)
        rows, balance, last = [], 18_000, date(2026, 2, 28)
        for day in (date(2026, 3, 10), date(2026, 3, 20), date(2026, 3, 31)):
            opening, paid = balance, 5_000 * (day.day == 20)
            balance += sum(row["jackpot_drop"] for row in self.drop if last < row["date"] <= day) - paid
            balance += self.plant(day.day == 31, "count_variance", None, -300)
            rows.append({"Date": day, "Opening Balance": opening, "Jackpots Paid": paid, "Closing Balance": balance})
            last = day
        return rows

    def write(self, folder):
        """The rules go beside `records`, and each system's export into it."""
        records = Path(folder, "records")
        for name, text in RULES.items():
            logs.saved(text, Path(folder, name))
        sheets = {"slips": self.slips, "poker-drop": self.drop, "jackpot-fund": self.fund}
        for name, rows in (sheets | {"tournaments": self.tournaments, "adjustments": self.adjustments}).items():
            logs.saved(rows, records / f"{name}.csv")
        logs.saved("".join(self.histories), records / "poker-hands.phhs")
        logs.saved("".join(json.dumps(row) + "\n" for row in self.logs["CS1"]), records / "caribbean-stud.jsonl")
        logs.saved([bet for row in self.logs["TC1"] for bet in one_row_for_each_bet(row)], records / "three-card.csv")
        self._write_the_count(records / "count.xlsx")
        return records

    def _write_the_count(self, path):
        """A sheet for each table, which only the sheet's name and its title give."""
        with xlsxwriter.Workbook(path, {"default_date_format": "yyyy-mm-dd"}) as book:
            book.set_properties({"created": datetime(2026, 4, 1)})
            for table in TABLES:
                rows = logs.without([row for row in self.count if row["Table"] == table], "Table")
                sheet = book.add_worksheet(table)
                sheet.set_column(0, len(rows[0]), 14)
                sheet.write(0, 0, f"Table {table}")
                for line, cells in enumerate([rows[0].keys(), *(row.values() for row in rows)], 2):
                    sheet.write_row(line, 0, list(cells))


def one_row_for_each_bet(row):
    """The Ante's row has the Ante Bonus, and any error in the payout."""
    on_pair_plus = logs.paid_for(row) - logs.paid_for(row | {"pair_plus": 0})
    main = logs.paid_for(row | {"pair_plus": 0}, ante_bonus_pays={})
    on_play = {0: 0, 2: row["play"], 3: row["play"], 4: 2 * row["play"]}[main // row["ante"]]
    bets = {"Ante": (row["ante"], row["paid"] - on_play - on_pair_plus), "Play": (row["play"], on_play)}
    names = {
        "Round ID": "hand",
        "Timestamp": "time",
        "Table": "table",
        "Dealer": "dealer",
        "Seat": "seat",
        "Player ID": "player",
    }
    place = {
        heading: row[key]
        for heading, key in (names | {"Player Cards": "player_cards", "Dealer Cards": "dealer_cards"}).items()
    }
    return [
        place | {"Bet Type": name, "Stake": stake, "Payout": paid}
        for name, (stake, paid) in (bets | {"Pair Plus": (row["pair_plus"], on_pair_plus)}).items()
        if stake
    ]


if __name__ == "__main__":
    Month().write(sys.argv[1])
