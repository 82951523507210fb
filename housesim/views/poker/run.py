"""The rake report that `run` gives for a cash table: what the house took, and how the players played and fared."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

from housesim.core.money import Currency
from housesim.core.words import Labeled, counted
from housesim.document.charts import Axis, BarChart, Series
from housesim.document.model import Block, Facts, Figure, Section, Verdict
from housesim.document.tables import Cell, Column, Kind, Table, Tone
from housesim.engine.statistics import Z_95
from housesim.games.poker.kernel.cash_state import POT_SIZE_BOUNDS
from housesim.games.poker.results import Mean, PokerRun, ratio
from housesim.views.poker.hand_names import class_names
from housesim.views.poker.rules import game_in_words, table_in_words
from housesim.views.run import RunView

_WHAT_BALANCES_MEAN = (
    "Buy-ins and rebuys equal the stacks, cash-outs, rake, fees and fund together. A stack's balance is what the seat "
    "held at the close of each sitting."
)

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
_MIN_CYCLES_IN_A_SITTING = 10

_HABIT_COLUMNS = (
    Column("style", "Style"),
    Column("seats", "Seats", Kind.COUNT),
    Column("played", "Hands played", Kind.SHARE),
    Column("raised", "Hands raised", Kind.SHARE),
    Column("flop_rate", "Saw the flop", Kind.SHARE),
    Column("showdown_rate", "Showed down", Kind.SHARE),
)
_RESULT_COLUMNS = (
    Column("style", "Style"),
    Column("before_rake", "Before rake", Kind.SCORE),
    Column("after_rake", "After rake", Kind.SCORE),
    Column("standard_error", "Its standard error", Kind.MEAN),
    Column("cost", "Cost of the rake", Kind.MEAN),
)
_VARIANT_COLUMNS = (
    Column("variant", "Game"),
    Column("hands", "Hands", Kind.COUNT),
    Column("flop_rate", "Flops", Kind.SHARE),
    Column("showdown_rate", "Showdowns", Kind.SHARE),
    Column("average_pot", "Average pot", Kind.MEAN),
    Column("rake_per_hand", "Pot rake per hand", Kind.NUMBER),
)
_SHOWDOWN_COLUMNS = (
    Column("hand", "Hand"),
    Column("shown", "Times shown", Kind.COUNT),
    Column("share", "Share", Kind.SHARE),
    Column("win_rate", "Won main pot", Kind.SHARE),
)
_HABITS = ("played", "raised", "saw_second_round", "showed_down")


class PokerRunView(RunView[PokerRun]):
    """The rake report of a cash table: what the house took, and how each style of player fared."""

    report_name = "Rake report"
    reconciliation_method = (
        "The ledger is posted from what each settlement says was bet, won and raked. The chip count is of the stacks "
        "and boxes themselves, which the kernel moves chips between."
    )
    caveats = (
        (
            "The rake figures rest on these simulated players. Real players who see more or fewer flops, or build "
            "other pots, will pay a different rake."
        ),
    )

    def game_in_words(self) -> str:
        return "Poker"

    def table_in_words(self) -> str:
        return f"{game_in_words(self.run.settings)} · {counted(len(self.run.settings.each_seat), 'seat')}"

    def rules(self) -> Mapping[str, str]:
        return table_in_words(self.run.settings)

    def game_data(self) -> dict[str, Any]:
        return {"rake": rake_data(self.run), **play_data(self.run), "jackpot": jackpot_data(self.run)}

    def figures(self) -> Sequence[Figure]:
        return _figures(self.run)

    def sections(self) -> Sequence[Section]:
        run = self.run
        return [
            rake_section(run),
            player_section(run),
            Section("Charts", [*pot_size_charts(run), result_chart(run)], in_terminal=False),
            *jackpot_sections(run),
            showdown_section(run),
            Section("The table", [Facts("", self.rules())], in_terminal=False),
        ]

    def ledger_note(self) -> str:
        return _WHAT_BALANCES_MEAN

    def findings(self) -> Verdict:
        return Verdict(Tone.GOOD, "The ledger reconciles: every chip is accounted for.")


def mean_figure(label: str, mean: Mean, run: PokerRun, is_hourly: bool = False) -> Figure:
    """A mean amount of money as a headline figure, with its 95% margin of error."""
    currency, error = run.settings.currency, mean.standard_error
    show = (lambda units: currency.format(round(units))) if is_hourly else currency.format_mean
    return Figure(
        label, show(mean.value), "too few hands for a margin" if error is None else f"± {show(Z_95 * error)} at 95%"
    )


def _figures(run: PokerRun) -> list[Figure]:
    has_cap = run.settings.rake and run.settings.rake.cap
    capped = f"; capped in {Kind.SHARE.show(run.cap_rate)} of hands" if has_cap else ""
    each_player = run.per_100_hands.value * run.hands / run.total("dealt_in")
    return [
        mean_figure("Rake per hand", run.per_hand, run),
        mean_figure("Rake per table-hour", run.per_hour, run, is_hourly=True),
        Figure(
            "Big blinds per 100 hands",
            Kind.MEAN.show(run.per_100_hands.value),
            f"{Kind.MEAN.show(each_player)} from each player",
        ),
        Figure("Effective rate", Kind.SHARE.show(run.effective_rate), f"of pots{capped}"),
    ]


def in_money(mean: Mean, currency: Currency) -> tuple[float, float | None]:
    """A mean and its standard error, converted from the smallest unit to whole currency."""
    error = mean.standard_error
    return currency.approximate(mean.value), None if error is None else currency.approximate(error)


def rake_means(run: PokerRun) -> dict[Labeled, tuple[float, float | None]]:
    """The house's take per hand, per table-hour and in big blinds per 100 hands, each with its standard error."""
    currency, per_100 = run.settings.currency, run.per_100_hands
    hour = f"Per table-hour of {run.settings.table.hands_per_hour:,} hands ({currency.code})"
    return {
        Labeled("per_hand", f"Per hand ({currency.code})"): in_money(run.per_hand, currency),
        Labeled("per_hour", hour): in_money(run.per_hour, currency),
        Labeled("big_blinds_per_100", "Big blinds per 100 hands"): (float(per_100.value), per_100.standard_error),
    }


def rake_data(run: PokerRun) -> dict[str, Any]:
    """The JSON under `rake`: the house's take in total and as means, and its rates."""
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
    """The report's section on the rake: its means, and its breakdown by pot size."""
    rows = [(term, *figures) for term, figures in rake_means(run).items()]
    means = Table("rake", "", MEAN_COLUMNS, rows, note=HOW_ERRORS_ARE_FOUND)
    return Section("Rake", [means, pot_size_table(run, "Rake by pot size")])


def pot_size_table(run: PokerRun, title: str, **scope: Cell) -> Table:
    """The table of hands and rake by the size of the pot."""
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
    """The charts of the rake by pot size, or none if no pot was raked."""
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
    """The JSON under `jackpot`: the fund's roll-forward, and the number of bad beats."""
    money, drop, paid = run.settings.currency.decimal, run.total("jackpot_drop"), run.total("jackpot_won")
    kept = run.total("jackpot_to_house")
    amounts = {"opening": 0, "drop": drop, "paid": paid, "to_house": kept, "closing": drop - paid - kept}
    return {**{key: money(units) for key, units in amounts.items()}, "bad_beats": run.total("bad_beats")}


def jackpot_sections(run: PokerRun) -> list[Section]:
    """The report's section on the jackpot fund, or none if the table has no jackpot."""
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
    if beats < _MIN_CYCLES_IN_A_SITTING * sittings:
        blocks.append(
            "A sitting is not long against the jackpot's cycle. Each starts with an empty fund, so the payouts are "
            "smaller, and the closing fund larger, than a room would see. Raise table.sitting_hands and the hands."
        )
    return [Section("Jackpot fund", blocks)]


def habit_table(run: PokerRun) -> Table:
    """The table of how often each style plays, raises, sees the flop and shows down."""
    rows: list[tuple[Cell, ...]] = [
        (name, len(seats), *(run.share_of_hands(each, seats) for each in _HABITS)) for name, seats in run.styles.items()
    ]
    note = (
        "A hand is played if chips are put in by choice in the first round, and raised if they raise. In stud and draw "
        "games, the flop stands for the second betting round."
    )
    return Table("styles", "How each style plays", _HABIT_COLUMNS, rows, note=note)


def result_table(run: PokerRun, title: str, **scope: Cell) -> Table:
    """The table of each style's win rate before and after the rake."""
    rows = []
    for name, seats in run.styles.items():
        before, after = run.result(seats, after_rake=False), run.result(seats, after_rake=True)
        rows.append((name, before.value, after.value, after.standard_error, before.value - after.value))
    note = "In big blinds per 100 hands, for one player. The cost includes fees and the jackpot drop, less its payouts."
    return Table("style_results", title, _RESULT_COLUMNS, rows, note=note, scopes=[scope])


def play_data(run: PokerRun) -> dict[str, Any]:
    """The JSON under `play` and `styles`: how the hands went, and how each style played and fared."""
    styles = zip(habit_table(run).records(), result_table(run, "").records(), strict=True)
    return {
        "play": {
            "flop_rate": float(run.share_of_hands("second_rounds")),
            "showdown_rate": float(run.share_of_hands("showdowns")),
            "side_pot_rate": float(run.share_of_hands("side_pot_hands")),
            "average_pot": run.settings.currency.approximate(run.share_of_hands("pots")),
        },
        "styles": [habits | results for habits, results in styles],
    }


def player_section(run: PokerRun) -> Section:
    """The report's section on how the hands went in each variant, and how each style played and fared."""
    currency, rows = run.settings.currency, []
    counts = (run.tally[name] for name in ("hands", "second_rounds", "showdowns", "pots", "rake"))
    for variant, hands, flops, showdowns, pots, rake in zip(run.settings.variant, *counts, strict=False):
        if hands:
            money = (currency.exact(units) / hands for units in (pots, rake))
            rows.append(
                (Labeled(variant.name, variant.title), hands, ratio(flops, hands), ratio(showdowns, hands), *money)
            )
    variants = Table("variants", "How the hands go", _VARIANT_COLUMNS, rows)
    return Section("The players", [variants, habit_table(run), result_table(run, "Results by style")])


def result_chart(run: PokerRun) -> BarChart:
    """The chart of each style's win rate before and after the rake."""
    before, after = (
        [float(run.result(seats, raked).value) for seats in run.styles.values()] for raked in (False, True)
    )
    return BarChart(
        "Results by style",
        "What one player of each style wins or loses.",
        "",
        Axis("Big blinds per 100 hands"),
        list(run.styles),
        Series("After rake", after),
        Series("Before rake", before),
    )


def showdown_section(run: PokerRun) -> Section:
    """The report's section on the hands shown down in each variant, and how often each class of hand won."""
    return Section("Showdowns", [*_showdown_tables(run)] or ["No hand reached a showdown."], in_terminal=False)


def _showdown_tables(run: PokerRun) -> Iterator[Table]:
    for index, variant in enumerate(run.settings.variant):
        shown, won, showdowns = (run.tally[name][index] for name in ("shown", "shown_winners", "showdowns"))
        rows = [
            (name, shown[place], ratio(shown[place], shown.sum()), ratio(won[place], shown[place]))
            for place, name in class_names(variant.ranking).items()
            if shown[place]
        ]
        if rows:
            lows = Kind.SHARE.show(ratio(run.tally["low_showdowns"][index], showdowns))
            note = (
                f"These are the high hands. A low took half in {lows} of showdowns." if variant.splits_with_low else ""
            )
            yield Table(
                "showdowns", variant.title, _SHOWDOWN_COLUMNS, rows, note=note, scopes=[{"variant": variant.name}]
            )
