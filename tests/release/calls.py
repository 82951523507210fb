"""The commands and Python calls whose results are stored for each release, and the files that they read."""

import shutil
from datetime import datetime
from pathlib import Path

import openpyxl

from tests.auditing.logs import dealt, saved
from tests.histories.hands import OHH, PHH, STARS, raked
from tests.support import CHECKOUT

EVERY_FORMAT = "--format html,pdf,xlsx"

# In order: some read what an earlier one wrote.
COMMANDS = {
    "list": "list",
    "init": "init massachusetts --out copy.yaml",
    "edge": "edge in/table.yaml",
    "settle": "settle washington --player '5s 5h Kc' --bet ante=100 pair_plus=10 --action fold",
    "risk": (
        "risk massachusetts --hands-per-hour 40 --hours-per-shift 6 --hours-per-day 18 --days-per-month 28 --ruin 2%"
    ),
    "design": (
        "design massachusetts --wager pair_plus --edge 2%..4% --jurisdiction none --top 3 --choose 2 --out pp.yaml"
    ),
    "icm": "icm --stacks 5000,3000,2000 --prizes 50,30,20",
    "selftest": "selftest --seed 2",
    "bad-input": "edge holdem",
    "run-house": f"run massachusetts --hands 200 --seed 7 --log run-house/hands.csv --out run-house {EVERY_FORMAT}",
    "run-side-bets": "run side-bets --hands 100 --seed 7 --log run-side-bets/hands.parquet --out run-side-bets",
    "run-own-table": "run in/table.yaml --hands 300 --workers 2 --out run-own-table",
    "run-poker": "run holdem-jackpot --hands 40 --seed 7 --log run-poker/hands.phhs --out run-poker",
    "run-tournament": "run sit-and-go --events 2 --seed 7 --log run-tournament/hands.csv --out run-tournament",
    "run-match": "run thousand-points --events 2 --seed 7 --log run-match/hands.csv --out run-match",
    "compare-house": "compare massachusetts washington --hands 500 --out compare-house",
    "compare-poker": "compare holdem holdem-time-charge --hands 500 --out compare-poker",
    "compare-tournament": "compare sit-and-go tournament-100 --events 3 --out compare-tournament",
    "compare-match": "compare thousand-points in/match.yaml --events 5 --out compare-match",
    "check-house": f"check massachusetts --out check-house {EVERY_FORMAT}",
    "check-own-pack": "check massachusetts --jurisdiction in/pack.yaml --out check-own-pack",
    "check-poker": "check holdem --jurisdiction washington --out check-poker",
    "audit-pit": f"audit in/log.csv in/count.csv --rules in/rules.yaml --out audit-pit {EVERY_FORMAT}",
    "audit-workbook": "audit in/export.xlsx --rules massachusetts --columns in/columns.yaml --out audit-workbook",
    "audit-histories": "audit in/room --rules in/room.yaml --out audit-histories",
    "audit-subtotal": "audit in/subtotal.csv --out audit-subtotal",
    "audit-house-log": "audit run-side-bets/hands.parquet --rules side-bets --out audit-house-log",
    "audit-poker-log": "audit run-poker/hands.phhs --rules holdem-jackpot --out audit-poker-log",
    "replay-house": "replay run-house --hand 17",
    "replay-poker": "replay run-poker --hand 17",
    "replay-tournament": "replay run-tournament --hand 2:4",
    "replay-match": "replay run-match --hand 2:1",
    "replay-log": "replay in/log.csv --rules in/rules.yaml --line 5",
    "replay-history": "replay in/room/stars.txt --hand 1001",
    "verify": "verify run-house --workers 1",
}
VARIANTS = (
    "holdem omaha omaha-8 short-deck stud stud-8 razz draw single-draw-27 triple-draw-27 triple-draw-a5 badugi horse"
)
HOUSE_TABLES = ("massachusetts", "pennsylvania", "washington", "side-bets", "in/capped.yaml")
HAND = {"player": "As Ks Qs", "dealer": "Qh 7d 2c", "bets": {"ante": 25, "pair_plus": 5, "six_card_bonus": 5}}


def _run(config, suffix, **length):
    log = f"logs/{Path(config).stem}{suffix}"
    return "run", [config], {**length, "seed": 11, "log": log, "report": False}


# The function, its arguments and its keyword arguments.
CALLS = {
    **{f"edge-{Path(table).stem}": ("edge", [table], {}) for table in HOUSE_TABLES},
    **{f"run-{Path(table).stem}": _run(table, ".csv", hands=100) for table in HOUSE_TABLES},
    **{f"run-{variant}": _run(variant, ".phhs", hands=25) for variant in VARIANTS.split()},
    "run-holdem-time-charge": _run("holdem-time-charge", ".csv", hands=60),
    "run-tournament-horse": _run("tournament-horse", ".parquet", events=1),
    "run-thousand-points-hubei": _run("thousand-points-hubei", ".csv", events=1),
    # Past the first chunk, which each worker seeds for itself.
    "run-long": ("run", ["massachusetts"], {"hands": 3_000_000, "seed": 2**64 - 1, "report": False}),
    "run-long-poker": ("run", ["holdem"], {"hands": 100_000, "seed": 0, "report": False}),
    "run-to-a-precision": ("run", ["massachusetts"], {"precision": "1%", "report": False}),
    "settle": ("settle", ["side-bets"], HAND),
    "risk": ("risk", ["pennsylvania"], {}),
    "design": ("design", ["massachusetts"], {"wager": "ante_bonus", "edge": [0.03, 0.05], "top": 2}),
    "icm": ("icm", [], {"stacks": list(range(100, 2100, 100)), "prizes": [50, 30, 20], "samples": 1000}),
    "check-tournament": ("check", ["sit-and-go"], {"jurisdiction": "washington", "report": False}),
    "replay": ("replay", ["run-poker"], {"hand": 3}),
    "verify": ("verify", ["check-house"], {}),
}

_YAML = {
    "table": """
        version: 1
        extends: massachusetts
        currency: EUR
        jurisdiction: none
        rules: {on_fold: {pair_plus: forfeited}, rounding: {to: 0.25}}
        paytables: {pair_plus: paytable.yaml}
        seats:
          - {bets: {ante: 10, pair_plus: 5.05}, strategy: {play_from: 8-8-2}, mistaken_folds: 2%}
          - {bets: {ante: 25}, strategy: mimic-dealer}
    """,
    "paytable": "{version: 1, straight_flush: 40, three_of_a_kind: 30, straight: 6, flush: '7:2', pair: 1}",
    "capped": "{extends: massachusetts, rules: {payout_cap: 500}}",
    "match": "{extends: thousand-points, name: Another table}",
    "rules": """
        extends: massachusetts
        audit: {shifts: {day: '06:00', swing: '14:00', grave: '22:00'}, time_zone: America/New_York}
        changes:
          - {from: 2026-03-14 22:30, paytables: {pair_plus: pair-plus-40-30-6-3-1}}
    """,
    "columns": "{version: 1, paid: Amount Out, date_order: day-first}",
    "room": "{game: poker, rake: {percent: 5, cap: 3}}",
}


def write_inputs():
    """Into `in`, under the working folder."""
    for name, text in _YAML.items():
        saved("\n".join(line.removeprefix(" " * 8) for line in text.strip("\n").splitlines()), f"in/{name}.yaml")
    shutil.copy(CHECKOUT / "configs/jurisdictions/pennsylvania.yaml", "in/pack.yaml")

    rows = dealt(200)
    rows[3]["paid"] += 5
    rows[40]["paid"] = "?"
    del rows[90:93]
    saved([*rows, rows[0], rows[3] | {"action": "correction", "paid": -5}], "in/log.csv")
    heading = "date,shift,table,opener,closer,fills,credits,drop\n"
    saved(
        f"{heading}2026-03-14,swing,T1,20000,19000,500,0,2000\n2026-03-14,grave,T1,18900,20000,0,0,900\n",
        "in/count.csv",
    )
    table = "2026-10-05,Day,{},20000,15000,5000,1000,12000\n"
    pit = "2026-10-05,Day,Pit 1,40000,30000,10000,2000,24000\n"
    saved(heading + table.format("BJ1") + table.format("BJ2") + pit, "in/subtotal.csv")

    book, rows = openpyxl.Workbook(), dealt(5)
    book.active.append([*list(rows[0])[:-1], "Amount Out"])
    for row in rows:
        book.active.append(list((row | {"time": datetime.fromisoformat(row["time"])}).values()))
    book.save("in/export.xlsx")

    saved(STARS + "\n" + raked(1002, 40, 250) + "\n" + raked(1003, 40, 200), "in/room/stars.txt")
    saved(PHH, "in/room/hand.phh")
    saved(OHH, "in/room/hand.ohh")
