"""How the simulated players played, and how they fared."""

from collections.abc import Iterator
from typing import Any

from housesim.core.words import Labeled
from housesim.document.charts import Axis, BarChart, Series
from housesim.document.model import Section
from housesim.document.tables import Cell, Column, Kind, Table
from housesim.games.poker.figures import PokerRun, ratio
from housesim.games.poker.hand_names import class_names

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


def habit_table(run: PokerRun) -> Table:
    rows: list[tuple[Cell, ...]] = [
        (name, len(seats), *(run.share_of_hands(each, seats) for each in _HABITS)) for name, seats in run.styles.items()
    ]
    note = (
        "A hand is played if chips are put in by choice in the first round, and raised if they raise. In stud and draw "
        "games, the flop stands for the second betting round."
    )
    return Table("styles", "How each style plays", _HABIT_COLUMNS, rows, note=note)


def result_table(run: PokerRun, title: str, **scope: Cell) -> Table:
    rows = []
    for name, seats in run.styles.items():
        before, after = run.result(seats, after_rake=False), run.result(seats, after_rake=True)
        rows.append((name, before.value, after.value, after.standard_error, before.value - after.value))
    note = "In big blinds per 100 hands, for one player. The cost takes in fees and the jackpot drop, less its payouts."
    return Table("style_results", title, _RESULT_COLUMNS, rows, note=note, scopes=[scope])


def play_data(run: PokerRun) -> dict[str, Any]:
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
