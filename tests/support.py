import csv
from pathlib import Path

import pytest

import housesim
from housesim.banked.dealer import SimulatedTable
from housesim.games import load_config

CHECKOUT = Path(__file__).parent.parent


def csv_rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def massachusetts(**changes):
    return {"extends": "massachusetts", **changes}


def seat(strategy="optimal", mistaken_folds="0%", count=1, **bets):
    return {"bets": bets, "strategy": strategy, "mistaken_folds": mistaken_folds, "count": count}


MIXED_TABLE = massachusetts(
    rules={"on_fold": {"pair_plus": "forfeited"}, "rounding": {"to": "0.25"}},
    paytables={
        "pair_plus": {
            "mini_royal": 200,
            "straight_flush": 40,
            "three_of_a_kind": 30,
            "straight": 6,
            "flush": "7:2",
            "pair": 1,
        }
    },
    seats=[
        seat(ante=100, pair_plus=10),
        seat("always-play", ante=25),
        seat("mimic-dealer", "10%", ante=5, pair_plus="5.05"),
        seat({"play_from": "8-8-2"}, ante=50, pair_plus=50),
        seat(pair_plus=15),
        seat("optimal", "2.5%", count=2, ante=10, pair_plus=1),
    ],
)


def with_side_bets(*seats, forfeits=(), **rules):
    paytables = {"six_card_bonus": "six-card-bonus-1000-200-50-25-20-10-5", "prime": "prime-4-3"}
    on_fold = {"on_fold": dict.fromkeys(forfeits, "forfeited")}
    return massachusetts(paytables=paytables, rules=on_fold | rules, **({"seats": list(seats)} if seats else {}))


def with_progressive(*seats, progressive=(), **rules):
    nevada = {"bet": 1, "seed": 1000, "contribution": "17%", "envy": {"jackpot": 100, "mini_royal": 25}}
    return massachusetts(
        paytables={"progressive": "progressive-500-70-60-6"},
        rules={"progressive": nevada | dict(progressive), **rules},
        **({"seats": list(seats)} if seats else {}),
    )


def table_of(config):
    return load_config(config).game.table


def dealer_of(config, seed):
    return SimulatedTable(table_of(config)).open_chunk(seed, 0)


def simulate(config, hands=20_000, **options):
    return housesim.run(config, hands=hands, report=False, **options)


def on_disk(root="."):
    return {path.relative_to(root).as_posix(): path.read_bytes() for path in Path(root).rglob("*") if path.is_file()}


def problems_in(config):
    with pytest.raises(housesim.InputError) as refusal:
        housesim.edge(config)
    return refusal.value.problems
