"""What the house took: in all, by the size of the pot, and for the jackpot."""

import math
from itertools import pairwise
from typing import Any

from housesim.core.money import Currency
from housesim.core.words import Labeled, counted
from housesim.document.charts import Axis, BarChart, Series
from housesim.document.model import Block, Section
from housesim.document.tables import Cell, Column, Kind, Table
from housesim.games.poker.figures import Mean, PokerRun, ratio
from housesim.games.poker.kernel.table_state import POT_SIZE_BOUNDS

MEAN_COLUMNS = (
    Column("figure", "The house's take"),
    Column("value", "Mean", Kind.NUMBER),
    Column("standard_error", "Standard error", Kind.NUMBER),
)
HOW_ERRORS_ARE_FOUND = (
    "Standard errors come from 100 batches of hands, and so allow for stacks carrying over. They measure the luck of "
    "the cards, not how far real players differ from these."
)
_POT_COLUMNS = (
    Column("pot", "Pot"),
    Column("hands", "Hands", Kind.COUNT),
    Column("share_of_hands", "Share of hands", Kind.SHARE),
    Column("pots", "In pots", Kind.MONEY),
    Column("rake", "Rake", Kind.MONEY),
    Column("effective_rate", "Effective rate", Kind.SHARE),
    Column("cap_rate", "At the cap", Kind.SHARE),
)
_FEWEST_CYCLES_IN_A_SITTING = 10


def in_money(mean: Mean, currency: Currency) -> tuple[float, float | None]:
    error = mean.standard_error
    return currency.approximate(mean.value), None if error is None else currency.approximate(error)


def rake_means(run: PokerRun) -> dict[Labeled, tuple[float, float | None]]:
    currency, per_100 = run.settings.currency, run.per_100_hands
    hour = f"Per table-hour of {run.settings.table.hands_per_hour:,} hands ({currency.code})"
    return {
        Labeled("per_hand", f"Per hand ({currency.code})"): in_money(run.per_hand, currency),
        Labeled("per_hour", hour): in_money(run.per_hour, currency),
        Labeled("big_blinds_per_100", "Big blinds per 100 hands"): (float(per_100.value), per_100.standard_error),
    }


def rake_data(run: PokerRun) -> dict[str, Any]:
    money, means = run.settings.currency.decimal, rake_means(run)
    return {
        "total": money(run.books.house_win),
        "from_pots": money(run.total("rake")),
        "fees": money(run.total("fees")),
        **{term.name: value for term, (value, _) in means.items()},
        "standard_errors": {term.name: error for term, (_, error) in means.items()},
        "effective_rate": float(run.effective_rate or 0),
        "cap_rate": float(run.cap_rate),
    }


def rake_section(run: PokerRun) -> Section:
    rows = [(term, *figures) for term, figures in rake_means(run).items()]
    means = Table("rake", "", MEAN_COLUMNS, rows, note=HOW_ERRORS_ARE_FOUND)
    return Section("Rake", [means, pot_size_table(run, "Rake by pot size")])


def pot_size_table(run: PokerRun, title: str, **scope: Cell) -> Table:
    currency, tally = run.settings.currency, run.tally

    def row(label: str, hands: int, pots: int, rake: int, capped: int) -> tuple[Cell, ...]:
        money = currency.decimal(pots), currency.decimal(rake)
        return label, hands, ratio(hands, run.hands), *money, ratio(rake, pots), ratio(capped, hands)

    columns = [tally[f"{name}_by_pot"] for name in ("hands", "pots", "rake", "capped")]
    rows = [row(label, *counts) for label, *counts in zip(_pot_sizes(run), *columns, strict=True) if counts[0]]
    note = "A pot leaves out any uncalled bet." + (" Seat fees are not in this table." if run.total("fees") else "")
    return Table("rake_by_pot", title, _POT_COLUMNS, rows, row("Total", *map(sum, columns)), note, [scope])


def _pot_sizes(run: PokerRun) -> list[str]:
    bounds = [
        run.settings.currency.format(bound * run.settings.big_blind).replace(".00", "") for bound in POT_SIZE_BOUNDS
    ]
    return [f"Under {bounds[0]}", *(f"{low} to under {high}" for low, high in pairwise(bounds)), f"{bounds[-1]} and up"]


def pot_size_charts(run: PokerRun) -> list[BarChart]:
    if not run.total("rake"):
        return []
    records = pot_size_table(run, "").records()
    sizes = [str(record["pot"]) for record in records]
    rake, pots, hands = (
        [each for each, dealt in zip(run.tally[name], run.tally["hands_by_pot"], strict=True) if dealt]
        for name in ("rake_by_pot", "pots_by_pot", "hands_by_pot")
    )
    return [
        BarChart(
            "Where the rake comes from",
            "Each size of pot's share of the rake, against its share of the hands.",
            "",
            Axis("Share", is_rate=True),
            sizes,
            Series("Of the rake", [each / sum(rake) for each in rake]),
            Series("Of the hands", [each / run.hands for each in hands]),
        ),
        BarChart(
            "Effective rate by pot size",
            "The rake as a share of the pot. Rounding lowers it in small pots, and a cap in large ones.",
            "",
            Axis("Rake as a share of the pot", is_rate=True),
            sizes,
            Series("Effective rate", [taken / pot if pot else 0 for taken, pot in zip(rake, pots, strict=True)]),
        ),
    ]


def jackpot_data(run: PokerRun) -> dict[str, Any]:
    money, drop, paid = run.settings.currency.decimal, run.total("jackpot_drop"), run.total("jackpot_won")
    kept = run.total("jackpot_to_house")
    amounts = {"opening": 0, "drop": drop, "paid": paid, "to_house": kept, "closing": drop - paid - kept}
    return {**{key: money(units) for key, units in amounts.items()}, "bad_beats": run.total("bad_beats")}


def jackpot_sections(run: PokerRun) -> list[Section]:
    if run.settings.jackpot is None:
        return []
    data, beats = jackpot_data(run), run.total("bad_beats")
    labels = {"opening": "Opening fund", "drop": "Add: drop", "paid": "Less: bad beats paid"}
    owner = "The fund is owed to players, and is no part of the house's take."
    if run.settings.jackpot.shares.house:
        labels["to_house"] = "Less: the house's share"
        owner = "The house's share of each bad beat is part of its take. The rest of the fund is owed to players."
    labels["closing"] = "Closing fund"
    rows = [(Labeled(key, label), data[key]) for key, label in labels.items()]
    sittings = math.ceil(run.hands / run.settings.table.sitting_hands)
    often = (
        f"It paid {counted(beats, 'bad beat')}, one in {run.hands // beats:,} hands."
        if beats
        else "No bad beat was dealt."
    )
    blocks: list[Block] = [
        f"{owner} {often}",
        Table("jackpot", "", (Column("line", "Roll-forward"), Column("amount", "Amount", Kind.MONEY)), rows),
    ]
    if beats < _FEWEST_CYCLES_IN_A_SITTING * sittings:
        blocks.append(
            "A sitting is not long against the jackpot's cycle. Each starts with an empty fund, so the payouts are "
            "smaller, and the closing fund larger, than a room would see. Raise table.sitting_hands and the hands."
        )
    return [Section("Jackpot fund", blocks)]
