"""The view of `run`: the payout report."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from math import sqrt
from typing import Any

from housesim.banked.accounts import seat_account
from housesim.banked.exact import CombinedMath
from housesim.banked.self_check import SelfCheck
from housesim.banked.simulation import EdgeEstimate, Run
from housesim.banked.table import HouseTable
from housesim.banked.wagers import Wager
from housesim.core.errors import Problem
from housesim.core.words import counted, listed
from housesim.document.model import Figure, Section, Verdict, tables_only
from housesim.document.tables import Cell, Column, Kind, Status, Table, Tone, sampled, with_error
from housesim.engine.statistics import Z_999, Agreement
from housesim.views.house.cap import cap_part
from housesim.views.house.charts import chart_section
from housesim.views.house.counts import count_tables
from housesim.views.house.edge import exact_data, table_data, table_warnings
from housesim.views.house.odds import odds_section, placed_wagers
from housesim.views.house.par.sheet import method_section, rule_sections, strategy_sections
from housesim.views.house.par.wagers import shown_wagers, summary_table, wager_blocks
from housesim.views.house.payouts import payout_section
from housesim.views.house.progressive import progressive_part, seat_order_note
from housesim.views.house.rules import rules_in_words
from housesim.views.house.seats import alike_seats, before_cap, mean_in_words, seat_facts
from housesim.views.house.shoe import cut_card_sections, shoe_part
from housesim.views.run import RunView

_AGREEMENTS = {
    Agreement.AGREES: Status(Agreement.AGREES.value, "Agrees", Tone.GOOD),
    Agreement.DISAGREES: Status(Agreement.DISAGREES.value, "Disagrees", Tone.BAD),
    Agreement.TOO_FEW_HANDS: Status(Agreement.TOO_FEW_HANDS.value, "Too few hands", Tone.UNSURE),
    Agreement.CUT_CARD: Status(Agreement.CUT_CARD.value, "Not compared: cut card", Tone.UNSURE),
}
_ESTIMATE_COLUMNS = (
    Column("wager", "Wager"),
    Column("exact_house_edge", "Exact edge", Kind.RATE),
    Column("house_edge", "Simulated", Kind.RATE),
    Column("standard_error", "Standard error", Kind.RATE),
    Column("z_score", "z-score", Kind.SCORE),
    Column("verdict", "Verdict"),
)
_MAX_FAULTS_SHOWN = 5
HOW_EDGES_ARE_JUDGED = (
    "The z-score is the gap between the two edges, in standard errors. They agree when it is within "
    f"{Z_999:.2f} of zero, as it is in 999 sound runs of 1,000. "
    "The standard error allows for the cards that the seats share."
)


class HouseRunView(RunView[Run]):
    """The payout report of a house game: its simulated edges beside the exact ones, and all that was paid."""

    report_name = "Payout report"
    reconciliation_method = (
        "The ledger is posted from the number of hands that ended in each outcome. The chip count adds up the same "
        "payouts without the ledger. It shows that the postings are right, and not that each hand was paid rightly."
    )
    has_ledger_in_terminal = True

    def game_in_words(self) -> str:
        return self.run.table.definition.name

    def table_in_words(self) -> str:
        return f"{self.game_in_words()} · {counted(len(self.run.table.seats), 'seat')}"

    def rules(self) -> Mapping[str, str]:
        return rules_and_seats(self.run.table)

    def game_data(self) -> dict[str, Any]:
        run = self.run
        return {
            "wagers": {wager.name: _estimate_data(run, wager, estimate) for wager, estimate in run.estimates.items()},
            "table": table_data(run.math),
            **cap_part(run.math, run.cap).data,
            **progressive_part(run.table).data,
            **shoe_part(run.math).data,
            "self_check": _self_check_data(run.self_check),
        }

    def figures(self) -> Sequence[Figure]:
        return _figures(self.run)

    def sections(self) -> Sequence[Section]:
        run, counts = self.run, count_tables(self.run.math)
        wagers, repeated = (
            shown_wagers(run.math, run.cap),
            ("outcomes", *["wagers"] * (len(alike_seats(run.table)) == 1)),
        )
        detail = [
            *rule_sections(run.table),
            Section("The math of each wager", [block for each in wagers for block in wager_blocks(each)]),
            odds_section(placed_wagers(run.math)),
            *strategy_sections(run.math),
            method_section(run.math),
            Section(
                "Each seat's deals", [replace(each, is_detail=True) for each in counts if each.name not in repeated]
            ),
        ]
        return [
            Section("In short", [summary_table(wagers)]),
            Section("Simulated against exact", [estimate_table(run, note=HOW_EDGES_ARE_JUDGED)]),
            *cut_card_sections(run),
            *shoe_part(run.math).sections,
            *cap_part(run.math, run.cap).sections,
            *progressive_part(run.table).sections,
            payout_section(run),
            *(replace(each, in_terminal=False) for each in detail),
            tables_only((each for each in counts if each.name in repeated), "All the deals that a seat can meet"),
        ]

    def ledger_note(self) -> str:
        others = "the players' accounts" + " and the fund" * bool(self.run.table.progressive)
        return f"All but {others} add up to the house win, {self.settings.currency.format(self.run.house_win)}."

    def closing_sections(self) -> Sequence[Section]:
        checks = list(_self_check_in_words(self.run.self_check))
        return Section("Checks of the settlement", checks, in_terminal=False), chart_section(self.run)

    def warnings(self) -> Sequence[Problem]:
        return table_warnings(self.run.math)

    def findings(self) -> Verdict:
        run, details = self.run, list(_self_check_in_words(self.run.self_check))
        if not run.self_check.agrees:
            return Verdict(Tone.BAD, "Some hands are not settled as they should be. Do not rely on this run.", details)
        if astray := _wagers_judged(run, Agreement.DISAGREES):
            advice = (
                "Chance does this to a wager in one run of 1,000. If another seed does too, do not rely on the run."
            )
            headline = f"The ledger reconciles, but the simulated edge of {listed(astray)} is far from the exact one."
            return Verdict(Tone.BAD, headline, [advice, *details])
        if _wagers_judged(run, Agreement.TOO_FEW_HANDS):
            needed = max(estimate.hands_needed for estimate in run.estimates.values())
            headline = "The ledger reconciles, but there are too few hands to judge every simulated edge."
            return Verdict(Tone.UNSURE, headline, [f"Deal at least {needed:,} hands for a verdict.", *details])
        settled = "the worked examples and a sample of hands are paid as they should be"
        if run.self_check.examples.untested:
            settled = "a sample of hands settles the same from the cards"
        if _wagers_judged(run, Agreement.CUT_CARD):
            effect = "The exact edges are for a fresh shoe, so the simulation measures the cut card's effect on them."
            return Verdict(Tone.GOOD, f"The ledger reconciles, and {settled}.", [effect, *details])
        math = "the math" if run.math.is_sampled else "the exact math"
        return Verdict(Tone.GOOD, f"The ledger reconciles, {settled}, and the simulation agrees with {math}.", details)


def rules_and_seats(table: HouseTable) -> dict[str, str]:
    """All that a comparison lists of a table, in words."""
    seats = ". ".join(f"{label}: {words}" for label, words in seat_facts(table).items())
    return {**rules_in_words(table.rules), "Seats": seats}


def _edge_as_paid(run: Run, wager: Wager, estimate: EdgeEstimate) -> Fraction:
    return estimate.house_edge + run.shared_cap_gain(wager) / estimate.exact.first_bets


def _estimate_data(run: Run, wager: Wager, estimate: EdgeEstimate) -> Mapping[str, Any]:
    return {
        "house_edge": float(_edge_as_paid(run, wager, estimate)),
        "standard_error": estimate.standard_error,
        **exact_data(run.table, "house_edge", estimate.exact.house_edge, not estimate.exact.has_fractions),
        **({} if estimate.exact.has_fractions else {"house_edge_computed": float(estimate.exact.house_edge)}),
        **({"cut_card_effect": estimate.error} if estimate.has_cut_card else {}),
        "z_score": estimate.z_score,
        "verdict": estimate.agreement.value,
    }


def estimate_table(run: Run, title: str = "", note: str = "", **scope: Cell) -> Table:
    """The table of each wager's simulated edge beside the exact one, with its z-score and verdict."""
    rows = [
        (
            wager,
            sampled(each.exact.house_edge, each.exact.sampling_error),
            *with_error(each.house_edge, each.standard_error),
            each.z_score,
            _AGREEMENTS[each.agreement],
        )
        for wager, each in run.estimates.items()
    ]
    if measured := [wager.label for wager, each in run.estimates.items() if each.exact.is_sampled]:
        note = f"For {listed(measured)}, a separate sample stands in for the exact edge. {note}".strip()
    note = (note + seat_order_note(run.table)).strip()
    if run.table.is_cap_simulated:
        note = f"Both edges are before the payout cap. {note}".strip()
    return Table("edges", title, _ESTIMATE_COLUMNS, rows, note=note, scopes=[scope])


def _faults(check: SelfCheck) -> list[str]:
    faults = [*map(str, check.examples.failures), *check.differences]
    more = [f"And {len(faults) - _MAX_FAULTS_SHOWN:,} more."] * (len(faults) > _MAX_FAULTS_SHOWN)
    return [
        *(
            f"{each[0].upper()}{each[1:]}." if each in check.differences else f"{each}."
            for each in faults[:_MAX_FAULTS_SHOWN]
        ),
        *more,
    ]


def _self_check_in_words(check: SelfCheck) -> Iterator[str]:
    if not check.agrees:
        yield from _faults(check)
        return
    if check.examples.count:
        yield f"{counted(check.examples.count, 'worked example')} settled as written."
    if untested := [f"{bet.label} ({line.label_in_sentence})" for bet, line in check.examples.untested]:
        yield f"No worked example is paid on these lines, so they were not checked: {listed(untested)}."
    yield f"{counted(check.hands, 'dealt hand')} settled again from the cards, each to the same amounts."


def _self_check_data(check: SelfCheck) -> dict[str, Any]:
    return {
        "agrees": check.agrees,
        "examples": check.examples.count,
        "failed_examples": [each.message for each in check.examples.failures],
        "lines_without_an_example": [f"{bet.name}.{line.key}" for bet, line in check.examples.untested],
        "hands_settled_again": check.hands,
        "differences": list(check.differences),
    }


def _wagers_judged(run: Run, agreement: Agreement) -> Sequence[str]:
    return [wager.label for wager, estimate in run.estimates.items() if estimate.agreement is agreement]


def _basis(figures: CombinedMath) -> str:
    return "sampled" if figures.is_sampled else "exact"


def _figures(run: Run) -> list[Figure]:
    currency = run.table.currency
    staked = sum(run.ledger.debits[seat_account(seat)] for seat in run.table.seats)
    percent, total = Kind.RATE.show, run.math.total
    before, after = before_cap(run.table), " with it" * run.table.is_cap_simulated
    before += " for a fresh shoe" * any(each.has_cut_card for each in run.estimates.values())
    blend = ", over all seats' bets" if len(alike_seats(run.table)) > 1 else ""
    per_hand = mean_in_words(currency, run.house_win / run.hands, total.deviation / sqrt(run.hands))
    return [
        *(
            Figure(
                f"House edge, {wager.label}",
                percent(sampled(each.exact.house_edge, each.exact.sampling_error)),
                f"{_basis(each.exact)}{before}{blend}; "
                f"simulated {percent(sampled(_edge_as_paid(run, wager, each), each.standard_error))}{after}",
            )
            for wager, each in run.estimates.items()
        ),
        Figure(
            "House win per hand",
            mean_in_words(currency, run.math.house_win, total.sampling_error * total.first_bets),
            f"{_basis(total)}{before}; simulated {per_hand}{after}",
        ),
        Figure("House win in this run", currency.format(run.house_win), f"on {currency.format(staked)} staked"),
    ]
