"""The answer to `run`: the rake report."""

from collections.abc import Mapping, Sequence
from typing import Any

from housesim.core.words import counted
from housesim.document.model import Facts, Figure, Section, Verdict
from housesim.document.tables import Kind, Tone
from housesim.engine.statistics import Z_95
from housesim.games.poker.figures import Mean, PokerRun
from housesim.views.poker.play import play_data, player_section, result_chart, showdown_section
from housesim.views.poker.rake import jackpot_data, jackpot_sections, pot_size_charts, rake_data, rake_section
from housesim.views.poker.rules import game_in_words, table_in_words
from housesim.views.run import RunView

_WHAT_BALANCES_MEAN = (
    "Buy-ins and rebuys equal the stacks, cash-outs, rake, fees and fund together. A stack's balance is what the seat "
    "held at the close of each sitting."
)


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
